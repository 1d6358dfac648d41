//! The game in which the defender only blocks. If that is enough for him, his own sets do not matter.
//!
//! A win for the attacker comes with a zone: cells in which he wins even if the defender has all
//! the rest. So once a defence has failed, only those in its zone need to be tried.

use super::{FreeSearch, List, Node, ONE, Step, Summary};
use outplay_base::graph::set::Set;

impl<S: Set> FreeSearch<S> {
    /// The zone, if the attacker wins.
    pub(super) fn beats_blocking(&mut self, node: &Node<S>, attacks: bool) -> Step<Option<S>> {
        self.simd.run_narrow(
            #[inline(always)]
            || {
                let top = node.top();
                let node = Node {
                    free: node.free.clone(),
                    lists: [node.lists[0], List { start: top, end: top }],
                };
                self.tick(&node)?;
                self.simplify(node, attacks)
            },
        )
    }

    /// Makes the moves that are forced or cannot hurt, and drops the sets that can be paired off.
    #[inline(always)]
    fn simplify(&mut self, mut node: Node<S>, mut attacks: bool) -> Step<Option<S>> {
        let mut used = self.none();
        loop {
            let summary = self.summary(&node, 0);
            if let Some(cell) = summary.hot.first() {
                used.insert(cell);
                if attacks || summary.hot.count() > 1 {
                    return Ok(Some(
                        summary.hot.last().into_iter().fold(used, |zone, other| zone.with(other)),
                    ));
                }
                (node, attacks) = (self.after(&node, 1, cell)?, true);
                continue;
            }
            // The theorem of Erdős and Selfridge.
            if summary.potential < if attacks { ONE / 2 } else { ONE } {
                return Ok(None);
            }
            let live = summary.cells.and(&node.free);
            self.survey(&node, &live)?;
            let (mut twins, mut dominated) = (self.none(), self.none());
            for cell in live.members() {
                let others = self.companions[cell].without(cell);
                dominated = dominated.or(&self.none().with(cell).only_if(!others.is_empty()));
                if others.members().any(|other| self.companions[other].has(cell)) {
                    twins.insert(cell);
                }
            }
            if !twins.is_empty() {
                node.lists[0] =
                    self.filtered(node.lists[0], node.top(), |set| !set.meets(&twins))?;
                continue;
            }
            // A threat whose answer is a cell that is in no other set costs the attacker nothing.
            let is_cheap =
                |set: &&S| attacks & (set.and(&live).count() == 2) & set.meets(&dominated);
            let threat = self.sets(node.lists[0]).iter().find(is_cheap);
            if let Some(cell) = threat.and_then(|set| set.and(&live).minus(&dominated).first()) {
                used.insert(cell);
                (node, attacks) = (self.after_attack(&node, cell)?, false);
                continue;
            }
            let key = ([summary.cells.clone(), live.clone()], attacks);
            let zone = match self.blocking.get(&key) {
                Some(zone) => zone.clone(),
                None => {
                    let (moves, before) = (live.minus(&dominated), self.positions);
                    let distinct = self.rest.distinct(moves.clone(), &node.free, &key.0);
                    let zone = match attacks {
                        true => self.break_through(&node, &summary, &distinct)?,
                        false => self
                            .block(&node, &distinct)?
                            .map(|zone| if distinct == moves { zone } else { live }),
                    };
                    let slot = self.blocking.entry(key, self.worth_since(before))?;
                    *slot = zone.unwrap_or_else(|| used.only_if(false));
                    slot.clone()
                }
            };
            return Ok((!zone.is_empty()).then(|| zone.or(&used)));
        }
    }

    #[inline(always)]
    fn break_through(
        &mut self,
        node: &Node<S>,
        summary: &Summary<S>,
        moves: &S,
    ) -> Step<Option<S>> {
        let live = summary.cells.and(&node.free);
        if self.has_pairing(node, &live) {
            return Ok(None);
        }
        // With the move, he wins only if he wins in one of the components.
        let component = self.component(node, &live);
        if component != live {
            for part in [component.clone(), live.minus(&component)] {
                let mut next = node.clone();
                next.lists[0] = self.filtered(node.lists[0], node.top(), |set| set.meets(&part))?;
                if let Some(zone) = self.beats_blocking(&next, true)? {
                    return Ok(Some(zone));
                }
            }
            return Ok(None);
        }
        for (weight, cell) in self.in_order(moves) {
            if summary.potential + weight < ONE {
                break;
            }
            let next = self.after_attack(node, cell.into())?;
            if let Some(zone) = self.beats_blocking(&next, false)? {
                return Ok(Some(zone.with(cell.into())));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn block(&mut self, node: &Node<S>, moves: &S) -> Step<Option<S>> {
        let (mut whole, mut left) = (self.none(), moves.clone());
        for (_, cell) in self.in_order(moves) {
            if left.has(cell.into()) {
                let next = self.after(node, 1, cell.into())?;
                let Some(zone) = self.beats_blocking(&next, true)? else { return Ok(None) };
                (left, whole) = (left.and(&zone), whole.or(&zone));
            }
        }
        Ok(Some(whole))
    }

    /// The free cells that the sets join to the first one. A very long chain counts as the whole.
    #[inline(always)]
    fn component(&self, node: &Node<S>, live: &S) -> S {
        let sets = self.sets(node.lists[0]);
        let mut found = sets[0].and(live);
        for _ in 0..16 {
            let more = sets.iter().fold(found.clone(), |found, set| {
                found.or(&set.and(live).only_if(set.meets(&found)))
            });
            if more == found || more == *live {
                return more;
            }
            found = more;
        }
        live.clone()
    }
}
