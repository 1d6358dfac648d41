//! The exhaustive search of the game in which the defender may complete a set first.

use super::{FreeSearch, Moves, Node, ONE, Step};
use outplay_base::graph::set::Set;

/// The free cells that are in a live set, and the cells of each side's live sets.
pub(super) type Key<S> = [S; 3];

/// What the threats on the board leave to the mover.
pub(super) enum Choice<S> {
    /// Whether the attacker wins.
    Decided(bool),
    Forced(usize),
    Open(Key<S>),
}

impl<S: Set> FreeSearch<S> {
    #[inline(always)]
    pub(super) fn choice(&self, node: &Node<S>, mover: usize) -> Choice<S> {
        let sides = [self.summary(node, 0), self.summary(node, 1)];
        let (own, threats) = (&sides[mover].hot, &sides[1 - mover].hot);
        match threats.first() {
            _ if !own.is_empty() => Choice::Decided(mover == 0),
            _ if threats.count() > 1 => Choice::Decided(mover == 1),
            _ if sides[0].potential < ONE >> (1 - mover) => Choice::Decided(false),
            Some(cell) => Choice::Forced(cell),
            None => {
                let [attack, defence] = sides.map(|side| side.cells);
                Choice::Open([attack.or(&defence).and(&node.free), attack, defence])
            }
        }
    }

    #[inline(always)]
    pub(super) fn moves(&mut self, node: &Node<S>, key: &Key<S>) -> Step<Moves> {
        self.survey(node, &key[0])?;
        Ok(self.in_order(&self.rest.distinct(self.undominated(&key[0]), &node.free, key)))
    }

    /// Whether the attacker wins.
    pub(super) fn race(&mut self, node: &Node<S>, mover: usize) -> Step<bool> {
        self.simd.run_narrow(
            #[inline(always)]
            || {
                self.tick(node)?;
                let key = match self.choice(node, mover) {
                    Choice::Decided(wins) => return Ok(wins),
                    Choice::Forced(cell) => return self.race_after(node, mover, cell),
                    Choice::Open(key) => (key, mover == 0),
                };
                if let Some(&wins) = self.races.get(&key) {
                    return Ok(wins);
                }
                let (before, attacks, only_blocks) =
                    (self.positions, mover == 0, key.0[2].is_empty());
                let mut wins = self.estimate(node, mover, 0)? == 0;
                if !wins && self.beats_blocking(node, attacks)?.is_some() {
                    wins = only_blocks || self.has_good_move(node, mover, &key.0)? == attacks;
                }
                *self.races.entry(key, self.worth_since(before))? = wins;
                Ok(wins)
            },
        )
    }

    #[inline(always)]
    fn has_good_move(&mut self, node: &Node<S>, mover: usize, key: &Key<S>) -> Step<bool> {
        for (_, cell) in self.moves(node, key)? {
            if self.race_after(node, mover, cell.into())? == (mover == 0) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn race_after(&mut self, node: &Node<S>, mover: usize, cell: usize) -> Step<bool> {
        let next = self.after_move(node, mover, cell)?;
        self.race(&next, 1 - mover)
    }
}
