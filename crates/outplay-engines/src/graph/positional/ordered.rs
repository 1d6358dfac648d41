//! The search where a claim can hurt: cells that wait for others, or misère play.
//!
//! No potential or pairing holds here, and an idle cell still counts as a move.

use super::{AttackProver, PositionalRules, Remainder};
use crate::graph::table::TranspositionTable;
use outplay_base::graph::set::Set;
use outplay_base::simd::Simd;
use outplay_base::{Budget, Lease, Result, Ticker};
use smallvec::SmallVec;

/// Side 0 is the attacker's.
pub struct OrderedSearch<S> {
    rest: Remainder,
    is_misere: bool,
    sets: [Vec<S>; 2],
    supports: Vec<S>,
    /// For each cell, those that wait for it.
    above: Vec<Vec<u16>>,
    weights: Vec<u32>,
    /// By the free cells, and the cells of each side's live sets.
    table: TranspositionTable<[S; 3], bool>,
    simd: Simd,
    positions: u64,
    ticker: Ticker,
    _lease: Lease,
}

#[derive(Clone)]
struct Node<S> {
    owned: [S; 2],
    free: S,
    legal: S,
    mover: usize,
}

impl<S: Set> OrderedSearch<S> {
    pub fn new(
        rest: Remainder,
        rules: PositionalRules,
        simd: Simd,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut lease, mut table) = (rest.lease.another(), TranspositionTable::new(budget));
        // One line of play, with its lists of moves.
        lease.grow((rest.cells * (12 * S::heap_bytes(rest.cells) + 8 * rest.cells)) as u128)?;
        table.clear(3 * S::heap_bytes(rest.cells));
        let mut above = vec![Vec::new(); rest.cells];
        for (cell, supports) in (0..).zip(&rest.supports) {
            supports.iter().for_each(|&below| above[usize::from(below)].push(cell));
        }
        Ok(Self {
            is_misere: rules.is_misere,
            sets: [
                rest.as_bits(&rest.sets[0], &mut lease)?,
                rest.as_bits(&rest.sets[1], &mut lease)?,
            ],
            supports: rest.as_bits(&rest.supports, &mut lease)?,
            above,
            weights: vec![0; rest.cells],
            table,
            simd,
            positions: 0,
            ticker: budget.ticker("positions", None),
            rest,
            _lease: lease,
        })
    }

    #[inline(always)]
    fn after(&self, node: &Node<S>, cell: usize) -> Node<S> {
        let mut next = Node {
            free: node.free.without(cell),
            legal: node.legal.without(cell),
            mover: 1 - node.mover,
            owned: node.owned.clone(),
        };
        next.owned[node.mover].insert(cell);
        for &above in &self.above[cell] {
            if !self.supports[usize::from(above)].meets(&next.free) {
                next.legal.insert(above.into());
            }
        }
        next
    }

    /// The cells of the sets that a side has the time to complete, and those that would complete one.
    #[inline(always)]
    fn survey(&self, node: &Node<S>, side: usize) -> (S, S) {
        let moves_left = (node.free.count() + usize::from(side == node.mover)) / 2;
        let (mut live, mut hot) = (S::empty(self.rest.cells), S::empty(self.rest.cells));
        for set in &self.sets[side] {
            let missing = set.minus(&node.owned[side]);
            let is_live = missing.is_within(&node.free) & (missing.count() <= moves_left);
            live = live.or(&set.only_if(is_live));
            hot = hot.or(&missing.only_if(is_live & (missing.count() == 1)));
        }
        (live, hot)
    }

    /// Best first: the cells in many short sets, or in misère play those in few.
    #[inline(always)]
    fn in_order(&mut self, node: &Node<S>, moves: &S) -> SmallVec<[(u32, u16); 16]> {
        moves.members().for_each(|cell| self.weights[cell] = 0);
        for (side, sets) in self.sets.iter().enumerate() {
            for set in
                sets.iter().filter(|set| set.meets(moves) & !set.meets(&node.owned[1 - side]))
            {
                let weight = (2 + u32::from(side == node.mover)) << 8
                    >> (2 * set.and(&node.free).count()).min(9);
                set.and(moves).members().for_each(|cell| self.weights[cell] += weight);
            }
        }
        let rank = |cell: usize| {
            (if self.is_misere { self.weights[cell] } else { !self.weights[cell] }, cell as u16)
        };
        let mut ranked = SmallVec::from_iter(moves.members().map(rank));
        ranked.sort_unstable();
        ranked
    }

    fn wins_from(&mut self, node: &Node<S>) -> Result<bool> {
        self.simd.run_narrow(
            #[inline(always)]
            || {
                self.positions += 1;
                let work = (self.sets[0].len() + self.sets[1].len() + 16) * node.free.words().len();
                self.ticker.tick(work as u64, self.positions)?;
                let ((attack, attack_hot), (defence, defence_hot)) =
                    (self.survey(node, 0), self.survey(node, 1));
                if (if self.is_misere { &defence } else { &attack }).is_empty() {
                    return Ok(false);
                }
                let (attacks, hot) = (node.mover == 0, [attack_hot, defence_hot]);
                let (own_hot, blocks) = (&hot[node.mover], hot[1 - node.mover].and(&node.legal));
                let mut moves = node.legal.minus(own_hot);
                if self.is_misere {
                    // Cells that are in no live set and support nothing are all alike.
                    let idle = moves.minus(&attack).minus(&defence);
                    idle.members()
                        .filter(|&cell| self.above[cell].is_empty())
                        .skip(1)
                        .for_each(|cell| moves.remove(cell));
                } else if own_hot.meets(&node.legal) {
                    return Ok(attacks);
                } else if let Some(cell) = blocks.first() {
                    return self.wins_from(&self.after(node, cell));
                }
                let key = [node.free.clone(), attack, defence];
                if let Some(&wins) = self.table.get(&key) {
                    return Ok(wins);
                }
                let mut wins = !attacks;
                for (_, cell) in self.in_order(node, &self.rest.distinct(moves, &node.free, &key)) {
                    if self.wins_from(&self.after(node, cell.into()))? == attacks {
                        wins = attacks;
                        break;
                    }
                }
                *self.table.entry(key, node.free.count())? = wins;
                Ok(wins)
            },
        )
    }
}

impl<S: Set> AttackProver for OrderedSearch<S> {
    fn wins(&mut self, cell: Option<usize>) -> Result<bool> {
        let cells = self.rest.cells;
        let start = Node {
            owned: [S::empty(cells), S::empty(cells)],
            free: S::full(cells),
            legal: S::of(cells, (0..cells).filter(|&cell| self.supports[cell].is_empty())),
            mover: usize::from(!self.rest.attacker_moves),
        };
        match cell.and_then(|cell| self.rest.numbers[cell]) {
            Some(cell) => self.wins_from(&self.after(&start, cell.into())),
            None => self.wins_from(&start),
        }
    }
}
