//! What the solvers share: a zone for each vertex, attractors between zones, and a count of work.
//!
//! Between solvers every vertex is `FREE` or won, and each player's winnings are closed under
//! that player's attractor, so any solver can go on from where another stopped.

use super::{Arena, Solution};
use crate::arena::{Edges, NONE};
use outplay_base::{Budget, Lease, Result, Ticker};

/// One bit, so that a set of zones is a mask. Bit 0 is left for the owner.
pub type Zone = u8;
pub const FREE: Zone = 2;
/// Set aside for a higher priority.
pub const HELD: Zone = 4;
/// In the set that is being built.
pub const REGION: Zone = 8;
/// In the part of a region from which the opponent can get out.
pub const LEAKING: Zone = 64;

pub const fn won_by(player: u8) -> Zone {
    16 << player
}

/// Vertices whose edges are fetched together, so that their cache misses overlap.
const BATCH: usize = 128;
/// A longer list of edges is searched from where the last search ended.
const SHORT_LIST: usize = 8;

pub struct Board<'a> {
    pub arena: &'a Arena,
    pub budget: &'a Budget,
    pub moves: Vec<u32>,
    /// All vertices, highest priority first.
    pub descending: Vec<u32>,
    pub unsolved: usize,
    /// Zone and owner.
    marks: Vec<u8>,
    sources: Edges,
    bookmarks: Vec<u32>,
    /// Scratch: a vertex that may be attracted, and its successor in the set.
    candidates: Vec<(u32, u32)>,
    allowance: u64,
    ticker: Ticker,
    _lease: Lease,
}

/// The board as a solver left it when its allowance ran out.
pub struct Snapshot {
    marks: Vec<u8>,
    moves: Vec<u32>,
    unsolved: usize,
    _lease: Lease,
}

/// What a solver keeps between its turns.
pub type Paused<T> = Option<(Snapshot, T)>;

impl<'a> Board<'a> {
    pub fn new(arena: &'a Arena, budget: &'a Budget) -> Result<Self> {
        let (count, mut lease) = (arena.owners.len(), budget.lease("solving the game"));
        // This also pays for the lists of vertices that the solvers keep.
        lease.grow(25 * count as u128)?;
        let top = arena.priorities.iter().copied().max().unwrap_or(0);
        let depths = Vec::from_iter(arena.priorities.iter().map(|priority| top - priority));
        let descending = Edges::gather(top as usize + 1, &depths, 0.., &mut lease)?.targets;
        drop(depths);
        Ok(Self {
            arena,
            budget,
            moves: vec![0; count],
            descending,
            unsolved: count,
            marks: arena.owners.iter().map(|owner| FREE | owner).collect(),
            sources: arena.edges.reversed(&mut lease)?,
            bookmarks: vec![0; count],
            candidates: Vec::new(),
            allowance: u64::MAX,
            ticker: budget.ticker("vertices", Some(count as u64)),
            _lease: lease,
        })
    }

    pub fn into_solution(self) -> Result<Solution> {
        let Self { mut marks, mut moves, budget, _lease, .. } = self;
        drop(_lease);
        for (mark, chosen) in marks.iter_mut().zip(&mut moves) {
            let winner = u8::from(*mark & won_by(1) != 0);
            *chosen = if winner == *mark & 1 { *chosen } else { NONE };
            *mark = winner;
        }
        let mut lease = budget.lease("the solution");
        lease.grow(5 * marks.len() as u128)?;
        Ok(Solution { winners: marks, moves, _lease: lease })
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let (unsolved, mut lease) = (self.unsolved, self.budget.lease("solving the game"));
        lease.grow(5 * self.marks.len() as u128)?;
        Ok(Snapshot {
            marks: self.marks.clone(),
            moves: self.moves.clone(),
            unsolved,
            _lease: lease,
        })
    }

    /// Goes back to where a solver paused, unless more has been solved since.
    pub fn resume<T>(&mut self, paused: &mut Paused<T>) -> Option<T> {
        let (snapshot, solver) = paused.take().filter(|(old, _)| old.unsolved == self.unsolved)?;
        (self.marks, self.moves) = (snapshot.marks, snapshot.moves);
        Some(solver)
    }

    pub fn allow(&mut self, work: u64) {
        self.allowance = work;
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.allowance = self.allowance.saturating_sub(work as u64);
        self.ticker.tick(4 * work as u64, (self.marks.len() - self.unsolved) as u64)
    }

    pub fn is_spent(&self) -> bool {
        self.allowance == 0
    }

    #[inline]
    pub fn is_in(&self, vertex: u32, zones: Zone) -> bool {
        self.marks[vertex as usize] & zones != 0
    }

    #[inline]
    pub fn put(&mut self, vertex: u32, zone: Zone) {
        let mark = &mut self.marks[vertex as usize];
        *mark = *mark & 1 | zone;
    }

    #[inline]
    pub fn owner(&self, vertex: u32) -> u8 {
        self.marks[vertex as usize] & 1
    }

    #[inline]
    pub fn priority(&self, vertex: u32) -> u32 {
        self.arena.priorities[vertex as usize]
    }

    /// The player whom the vertex's priority favours.
    #[inline]
    pub fn parity(&self, vertex: u32) -> u8 {
        self.priority(vertex) as u8 & 1
    }

    /// The unsolved vertices, highest priority first.
    pub fn free_vertices(&self) -> Vec<u32> {
        self.descending.iter().copied().filter(|&vertex| self.is_in(vertex, FREE)).collect()
    }

    #[inline]
    pub fn successor_in(&mut self, vertex: u32, zones: Zone) -> Option<u32> {
        let successors = self.arena.edges.of(vertex);
        if successors.len() <= SHORT_LIST {
            return successors.iter().copied().find(|&next| self.is_in(next, zones));
        }
        let bookmark = self.bookmarks[vertex as usize] as usize;
        let mut places = (bookmark..successors.len()).chain(0..bookmark);
        let place = places.find(|&place| self.is_in(successors[place], zones))?;
        self.bookmarks[vertex as usize] = place as u32;
        Some(successors[place])
    }

    /// Extends `set[done..]` to `player`'s attractor, moving vertices from one zone to another.
    /// The opponent's vertices resist while they have a successor in `from`.
    pub fn attract(
        &mut self,
        player: u8,
        (from, to): (Zone, Zone),
        set: &mut Vec<u32>,
        mut done: usize,
    ) -> Result<()> {
        let mut candidates = std::mem::take(&mut self.candidates);
        while done < set.len() {
            let batch = &set[done..set.len().min(done + BATCH)];
            done += batch.len();
            let edges = fetch(&self.sources, batch.iter().copied());
            if candidates.len() < edges {
                self._lease.grow(8 * (edges - candidates.len()) as u128)?;
                candidates.resize(edges, (0, 0));
            }
            let mut count = 0;
            for &vertex in batch {
                for &source in self.sources.of(vertex) {
                    candidates[count] = (source, vertex);
                    count += usize::from(self.is_in(source, from));
                }
            }
            self.spend(batch.len() + edges)?;
            fetch(&self.arena.edges, candidates[..count].iter().map(|pair| pair.0));
            for &(source, vertex) in &candidates[..count] {
                if self.is_in(source, from)
                    && (self.owner(source) == player || self.successor_in(source, from).is_none())
                {
                    self.moves[source as usize] = vertex;
                    self.put(source, to);
                    set.push(source);
                }
            }
        }
        self.candidates = candidates;
        Ok(())
    }

    /// Gives `player` a set on which the moves already win, and its attractor.
    pub fn award(&mut self, player: u8, mut set: Vec<u32>) -> Result<()> {
        set.iter().for_each(|&vertex| self.put(vertex, won_by(player)));
        self.attract(player, (FREE, won_by(player)), &mut set, 0)?;
        self.unsolved -= set.len();
        Ok(())
    }
}

/// Brings the vertices' edges into the cache by a loop that never branches on them; counts them.
#[inline]
fn fetch(edges: &Edges, vertices: impl Iterator<Item = u32>) -> usize {
    let (mut count, mut seen) = (0, 0);
    for span in vertices.map(|vertex| edges.span(vertex)) {
        seen ^= edges.targets.get(span.start).copied().unwrap_or(0);
        count += span.end - span.start;
    }
    std::hint::black_box(seen);
    count
}
