//! Wins in which each move of the attacker threatens to complete a set, and so has one answer.

use super::{FreeSearch, Node, Step};
use outplay_base::graph::set::Set;
use smallvec::SmallVec;

/// How often a sequence may go on with a threat that its last move did not prepare.
const JUMPS: usize = 1;
/// A try is given up after so many positions.
const MOST_POSITIONS: u64 = 2000;

impl<S: Set> FreeSearch<S> {
    /// The attacker is to move, and neither side has a threat. A win may be missed.
    #[inline(always)]
    pub(super) fn wins_by_threats(&mut self, node: &Node<S>) -> Step<bool> {
        self.threaten(node, None, JUMPS, self.positions + MOST_POSITIONS)
    }

    fn threaten(
        &mut self,
        node: &Node<S>,
        last: Option<usize>,
        jumps: usize,
        deadline: u64,
    ) -> Step<bool> {
        self.simd.run_narrow(
            #[inline(always)]
            || {
                self.tick(node)?;
                let (mut pairs, mut promising) = (SmallVec::<[S; 16]>::new(), self.none());
                for set in self.sets(node.lists[0]) {
                    let missing = set.and(&node.free);
                    promising = promising.or(&missing.only_if(missing.count() == 3));
                    if missing.count() == 2 {
                        pairs.push(set.clone());
                    }
                }
                let hot = |hot: S, set: &S| {
                    hot.or(&set.and(&node.free).only_if(set.and(&node.free).count() == 1))
                };
                let blocks = self.sets(node.lists[1]).iter().fold(self.none(), hot);
                if blocks.count() > 1 {
                    return Ok(false);
                }
                let allowed = if blocks.is_empty() { &node.free } else { &blocks };
                let mut seen = self.none();
                for pair in pairs.iter().map(|pair| pair.and(&node.free)) {
                    let is_fork = |cell: usize| {
                        pairs.iter().any(|other| other.has(cell) && !pair.is_within(other))
                    };
                    if pair.and(&seen).and(allowed).members().any(is_fork) {
                        return Ok(true);
                    }
                    seen = seen.or(&pair);
                }
                let tried = if blocks.is_empty() { promising } else { blocks.clone() };
                for is_jump in [false, true] {
                    let Some(jumps) = jumps.checked_sub(is_jump.into()) else { break };
                    let follows =
                        |pair: &S| !blocks.is_empty() || last.is_none_or(|last| pair.has(last));
                    for pair in pairs
                        .iter()
                        .filter(|pair| follows(pair) != is_jump)
                        .map(|pair| pair.and(&node.free))
                    {
                        for cell in pair.and(&tried).members() {
                            let Some(answer) =
                                pair.without(cell).first().filter(|_| self.positions < deadline)
                            else {
                                return Ok(false);
                            };
                            let next = self.after(node, 0, cell)?;
                            let next = self.after(&next, 1, answer)?;
                            if self.threaten(&next, Some(cell), jumps, deadline)? {
                                return Ok(true);
                            }
                        }
                    }
                }
                Ok(false)
            },
        )
    }
}
