//! Looks for a win, best first by proof numbers: how many defences are still to be refuted.
//!
//! It tries every defence but not every attack, so an estimate of 0 is a proof and no other says anything.
//!
//! Source: L. V. Allis, M. van der Meulen and H. J. van den Herik, Proof-number search, 1994.

use super::race::{Choice, Key};
use super::{FreeSearch, Node, Step};
use outplay_base::graph::set::Set;

pub const HOPELESS: u32 = 1 << 30;
/// So many of the attacker's moves are tried.
const WIDTH: usize = 8;

impl<S: Set> FreeSearch<S> {
    /// Searches until the estimate is 0 or reaches `bound`.
    pub(super) fn estimate(&mut self, node: &Node<S>, mover: usize, bound: u32) -> Step<u32> {
        self.simd.run_narrow(
            #[inline(always)]
            || {
                self.tick(node)?;
                let key = match self.choice(node, mover) {
                    Choice::Decided(wins) => return Ok(if wins { 0 } else { HOPELESS }),
                    Choice::Forced(cell) => return self.estimate_after(node, mover, cell, bound),
                    Choice::Open(key) => (key, mover == 0),
                };
                let (before, known) = (self.positions, self.estimates.get(&key).copied());
                let mut estimate = match known {
                    Some(known) if known == 0 || known >= bound => return Ok(known),
                    None if mover == 1 && bound == 0 => return Ok(1),
                    None if mover == 0 && self.wins_by_threats(node)? => 0,
                    _ => 1,
                };
                if (1..bound).contains(&estimate) {
                    estimate = if mover == 0 {
                        self.best_attack(node, &key.0, bound)?
                    } else {
                        self.every_defence(node, &key.0, bound)?
                    };
                }
                *self.estimates.entry(key, self.worth_since(before))? = estimate;
                Ok(estimate)
            },
        )
    }

    #[inline(always)]
    fn estimate_after(
        &mut self,
        node: &Node<S>,
        mover: usize,
        cell: usize,
        bound: u32,
    ) -> Step<u32> {
        let next = self.after_move(node, mover, cell)?;
        self.estimate(&next, 1 - mover, bound)
    }

    /// Threats are left to the search for them: each has one answer, so they would always look best.
    #[inline(always)]
    fn best_attack(&mut self, node: &Node<S>, key: &Key<S>, bound: u32) -> Step<u32> {
        let missing = self.sets(node.lists[0]).iter().map(|set| set.and(&node.free));
        let threats = missing.fold(self.none(), |threats, missing| {
            threats.or(&missing.only_if(missing.count() == 2))
        });
        let quiet = self
            .moves(node, key)?
            .into_iter()
            .map(|(_, cell)| usize::from(cell))
            .filter(|&cell| !threats.has(cell));
        // Each has its estimate with a handicap for its place in the order, that handicap, and its cell.
        let mut attacks = Vec::new();
        for (place, cell) in (0..).zip(quiet.take(WIDTH)) {
            let handicap = place;
            match self.estimate_after(node, 0, cell, 0)? {
                0 => return Ok(0),
                estimate => attacks.push((estimate + handicap, handicap, cell)),
            }
        }
        loop {
            attacks.sort_unstable();
            let Some(&(least, handicap, cell)) = attacks.first() else { return Ok(HOPELESS) };
            if least >= bound {
                return Ok(least.min(HOPELESS));
            }
            // Some slack keeps the search from changing its mind too often.
            let rival = attacks.get(1).map_or(HOPELESS, |rival| rival.0.min(HOPELESS));
            match self.estimate_after(node, 0, cell, bound.min(2 * rival) - handicap)? {
                0 => return Ok(0),
                estimate => attacks[0].0 = estimate + handicap,
            }
        }
    }

    #[inline(always)]
    fn every_defence(&mut self, node: &Node<S>, key: &Key<S>, bound: u32) -> Step<u32> {
        let (mut defences, mut total) = (Vec::new(), 0);
        for (_, cell) in self.moves(node, key)? {
            let estimate = self.estimate_after(node, 1, cell.into(), 0)?;
            defences.extend((estimate > 0).then_some((cell, estimate)));
            total += estimate;
            if total >= HOPELESS {
                return Ok(HOPELESS);
            }
        }
        for (cell, estimate) in defences {
            if total < bound {
                let others = total - estimate;
                total = others + self.estimate_after(node, 1, cell.into(), bound - others)?;
            }
        }
        Ok(total.min(HOPELESS))
    }
}
