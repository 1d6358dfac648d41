//! The length of the domination game and of the connected one.
//!
//! Each search asks only whether the game can be ended within so many moves.
//!
//! Source: B. Brešar, S. Klavžar and D. F. Rall, Domination game and an imagination strategy, 2010,
//! for the game.

mod connected;
mod free;
mod last_moves;
pub mod plain;
#[cfg(test)]
mod tests;

use super::symmetry::symmetries;
use super::table::TranspositionTable;
use outplay_base::graph::Graph;
use outplay_base::graph::set::{Set, Wide};
use outplay_base::simd::Simd;
use outplay_base::{Budget, Lease, Result, Ticker};

/// Smaller graphs are solved sooner than their symmetries are found.
const SYMMETRIC_FROM: usize = 24;

#[derive(Clone, Copy)]
pub struct DominationRules {
    /// Every pick after the first is next to an earlier one.
    pub is_connected: bool,
    pub staller_starts: bool,
}

pub struct DominationSolver {
    narrow: BoundSearch<u64>,
    wide: BoundSearch<Wide>,
}

impl DominationSolver {
    pub fn new(rules: DominationRules, simd: Simd, budget: &Budget) -> Self {
        Self {
            narrow: BoundSearch::new(rules, simd, budget),
            wide: BoundSearch::new(rules, simd, budget),
        }
    }

    /// The number of moves under best play; None if the game cannot be finished.
    pub fn length(&mut self, graph: &Graph, dominated: &[usize]) -> Result<Option<usize>> {
        if graph.order() <= 64 {
            self.narrow.length(graph, dominated)
        } else {
            self.wide.length(graph, dominated)
        }
    }

    /// The length, and the first picks that achieve it.
    pub fn best_moves(
        &mut self,
        graph: &Graph,
        dominated: &[usize],
    ) -> Result<(Option<usize>, Vec<usize>)> {
        if graph.order() <= 64 {
            self.narrow.best_moves(graph, dominated)
        } else {
            self.wide.best_moves(graph, dominated)
        }
    }
}

#[derive(Clone)]
struct Position<S> {
    /// The vertices that are not dominated.
    open: S,
    /// In the connected game, the picks so far and their neighbours; otherwise every vertex.
    reach: S,
    is_stallers: bool,
}

#[derive(Clone, Default)]
struct Bounds<S> {
    /// The game lasts at least this long, even if only `core` is open.
    least: u16,
    core: S,
    /// It ends within this many moves; 0 if that is not known.
    most: u16,
}

struct BoundSearch<S> {
    rules: DominationRules,
    simd: Simd,
    /// The closed neighbourhood of each vertex.
    closed: Vec<S>,
    /// The vertices within two steps of each.
    near: Vec<S>,
    all: S,
    /// Whether a pick is legal for as long as a vertex is open.
    always_ends: bool,
    table: TranspositionTable<(S, bool), Bounds<S>>,
    positions: u64,
    ticker: Ticker,
    lease: Lease,
}

impl<S: Set> BoundSearch<S> {
    fn new(rules: DominationRules, simd: Simd, budget: &Budget) -> Self {
        Self {
            rules,
            simd,
            closed: Vec::new(),
            near: Vec::new(),
            all: S::default(),
            always_ends: false,
            table: TranspositionTable::new(budget),
            positions: 0,
            ticker: budget.ticker("positions", None),
            lease: budget.lease("the search"),
        }
    }

    #[inline(always)]
    fn start(&mut self, graph: &Graph, dominated: &[usize]) -> Result<Position<S>> {
        let order = graph.order();
        if S::heap_bytes(order) > 0 {
            // The neighbourhoods, and the sets of one line of play.
            self.lease.shrink(u64::MAX);
            self.lease.grow((12 * order * S::heap_bytes(order)) as u128)?;
        }
        self.closed.resize(order, S::default());
        for (v, closed) in self.closed.iter_mut().enumerate() {
            *closed = S::from_words(graph.row(v)).with(v);
        }
        self.all = S::full(order);
        self.near.clear();
        self.always_ends = !self.rules.is_connected;
        Ok(Position {
            open: self.all.minus(&S::of(order, dominated.iter().copied())),
            reach: if self.rules.is_connected { S::empty(order) } else { self.all.clone() },
            is_stallers: self.rules.staller_starts,
        })
    }

    #[inline(always)]
    fn after(&self, position: &Position<S>, pick: usize) -> Position<S> {
        let closed = &self.closed[pick];
        Position {
            open: position.open.minus(closed),
            reach: position.reach.or(closed),
            is_stallers: !position.is_stallers,
        }
    }

    /// The vertices whose pick would dominate one of these.
    #[inline(always)]
    fn around(&self, vertices: &S) -> S {
        vertices.members().fold(S::empty(self.closed.len()), |found, v| found.or(&self.closed[v]))
    }

    /// The vertices whose pick would dominate all of these.
    #[inline(always)]
    fn covering(&self, vertices: &S) -> S {
        vertices.members().fold(self.all.clone(), |found, v| found.and(&self.closed[v]))
    }

    #[inline(always)]
    fn tick(&mut self) -> Result<()> {
        self.positions += 1;
        self.ticker.tick((self.closed.len() * self.all.words().len()) as u64, self.positions)
    }

    fn length(&mut self, graph: &Graph, dominated: &[usize]) -> Result<Option<usize>> {
        let start = self.start(graph, dominated)?;
        if let Some(length) = self.simd.run_narrow(
            #[inline(always)]
            || self.short_length(&start),
        ) {
            return Ok(Some(length));
        }
        self.prepare(graph, dominated)?;
        let (picks, most) = (self.distinct_picks(&start), start.open.count());
        if !self.always_ends && (dominated.is_empty() || !self.ends_within(&start, &picks, most)?) {
            return Ok(None);
        }
        for moves in self.searched_from()..most {
            if self.ends_within(&start, &picks, moves)? {
                return Ok(Some(moves));
            }
        }
        Ok(Some(most))
    }

    fn prepare(&mut self, graph: &Graph, dominated: &[usize]) -> Result<()> {
        self.table.clear(2 * S::heap_bytes(graph.order()));
        if self.rules.is_connected {
            self.always_ends = dominated.is_empty() && graph.is_connected();
            return Ok(());
        }
        for v in 0..graph.order() {
            self.tick()?;
            self.near.push(self.around(&self.closed[v]));
        }
        Ok(())
    }

    /// First picks that stand for all the others, by symmetry.
    fn distinct_picks(&self, start: &Position<S>) -> S {
        let order = self.closed.len();
        if order < SYMMETRIC_FROM {
            return self.all.clone();
        }
        let colour = |u: usize, v: usize| {
            self.closed[u].and(&self.closed[v]).count() as u32 * 4
                + u32::from(self.closed[u].has(v)) * 2
                + u32::from(start.open.has(u))
        };
        let found = symmetries(order, &colour, &|_| true);
        S::of(order, (0..order).filter(|&v| found.iter().all(|images| usize::from(images[v]) >= v)))
    }

    /// The first move is one of `picks`, of which one at least is legal.
    fn ends_within(&mut self, start: &Position<S>, picks: &S, moves: usize) -> Result<bool> {
        if self.rules.is_connected {
            self.connected_picks_end(start, picks, moves)
        } else {
            Ok(self
                .core_after_picks(
                    &start.open,
                    start.is_stallers,
                    picks,
                    moves,
                    &S::empty(self.closed.len()),
                )?
                .is_none())
        }
    }

    fn best_moves(
        &mut self,
        graph: &Graph,
        dominated: &[usize],
    ) -> Result<(Option<usize>, Vec<usize>)> {
        let length = self.length(graph, dominated)?;
        let open = S::full(graph.order()).minus(&S::of(graph.order(), dominated.iter().copied()));
        if length.is_some_and(|length| length < self.searched_from()) {
            self.prepare(graph, dominated)?;
        }
        let reach =
            if self.rules.is_connected { S::empty(graph.order()) } else { self.all.clone() };
        let start = Position { open, reach, is_stallers: self.rules.staller_starts };
        let mut best = Vec::new();
        for pick in self.around(&start.open).members() {
            let only = S::empty(graph.order()).with(pick);
            let is_best = match (length, start.is_stallers) {
                (Some(1), true) | (None, false) => true,
                (Some(length), false) => self.ends_within(&start, &only, length)?,
                (Some(length), true) => !self.ends_within(&start, &only, length - 1)?,
                (None, true) => {
                    dominated.is_empty() || !self.ends_within(&start, &only, start.open.count())?
                }
            };
            best.extend(is_best.then_some(pick));
        }
        Ok((length, best))
    }
}
