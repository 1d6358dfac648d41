//! The moves that win, or that keep the best margin.

use super::solution::{Demand, Found, Solution};
use super::{Front, Placed, Summand};
use crate::component::{Listing, MoveBuffer, Need, Part, Step};
use crate::move_list::{MAX_LISTED, MoveList};
use outplay_base::{Budget, Result, UBig};
use outplay_engines::states::{self, LOSS, WIN};
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// Puts the moves in different parts in the order of listing.
    rank: usize,
    pub step: Step,
    /// The part that is moved in.
    pub place: usize,
}

impl Move {
    /// What it leaves of a sum, in no order.
    pub fn parts_left<'a>(&'a self, from: &'a [Placed]) -> Vec<&'a Part> {
        let others = from[..self.place].iter().chain(&from[self.place + 1..]);
        others.map(|it| &it.part).chain(&self.step.left).collect()
    }
}

/// As many of a part's moves as can be judged.
pub struct Sample {
    pub moves: MoveBuffer,
    pub is_whole: bool,
    are_distinct: bool,
    budget: Budget,
}

impl Sample {
    /// The distinct moves that pass a test.
    pub fn keep(
        self,
        mut passes: impl FnMut(states::Move) -> Result<bool>,
    ) -> Result<MoveList<Step>> {
        let (mut lease, mut ticker) =
            (self.budget.lease("the list of moves"), self.budget.ticker("moves", None));
        let (mut found, mut unlisted) = (BTreeMap::new(), 0);
        for (done, option) in self.moves.options.iter().enumerate() {
            let bytes = option.parts().map(|part| 64 + size_of_val(part) as u64).sum::<u64>();
            ticker.tick(256 + 4 * bytes, done as u64)?;
            if !passes(option)? {
                continue;
            } else if self.are_distinct && found.len() == MAX_LISTED {
                unlisted += 1;
                continue;
            }
            let mut left = Vec::from_iter(option.parts().map(Part::from));
            left.sort_unstable();
            lease.grow(u128::from(bytes) + 64)?;
            found.entry(left).or_insert(option.rule);
        }
        let count = self.is_whole.then(|| UBig::from(found.len() + unlisted));
        Ok(MoveList::counted(
            count,
            found.into_iter().map(|(left, rule)| Step { left, rule }).collect(),
        ))
    }
}

impl Summand {
    pub(super) fn sample(&mut self, part: &[i64], side: usize, budget: &Budget) -> Result<Sample> {
        let (mut moves, side) = (MoveBuffer::sample(budget), self.own_side(side));
        let is_whole = self.component.options(part, side, &mut moves)? != Listing::Partial;
        let are_distinct =
            self.component.kind().is_partizan && self.component.rules_file().is_none();
        Ok(Sample { moves, is_whole, are_distinct, budget: budget.clone() })
    }

    /// The moves to a Grundy value, from a part that `need` was enough for.
    pub(super) fn moves_to(
        &mut self,
        part: &[i64],
        need: Need,
        target: &UBig,
        budget: &Budget,
    ) -> Result<MoveList<Step>> {
        if let Some(steps) = self.known_moves_to(part, need, target, budget)? {
            return Ok(steps);
        }
        self.options_of_value(part, target, budget)
    }

    fn options_of_value(
        &mut self,
        part: &[i64],
        target: &UBig,
        budget: &Budget,
    ) -> Result<MoveList<Step>> {
        self.sample(part, 0, budget)?.keep(|option| {
            let add = |total, part| self.grundy(part).map(|grundy| total ^ grundy);
            Ok(option.parts().try_fold(UBig::ZERO, add)? == *target)
        })
    }
}

impl Front {
    /// The moves that win a sum, or that keep its best margin.
    pub fn best_moves(&mut self, parts: &[Placed], side: usize) -> Result<MoveList<Step>> {
        let (demand, found) = (Demand::default(), &mut Found::default());
        let moves = Solution { front: self, parts, demand, found }.find_moves(side)?;
        Ok(moves.map(|next| next.step))
    }
}

impl Solution<'_> {
    pub fn best_moves(&mut self, side: usize) -> Result<&MoveList<Move>> {
        let moves = match self.found.moves[side].take() {
            Some(moves) => moves,
            None => Box::new(self.find_moves(side)?),
        };
        Ok(self.found.moves[side].insert(moves))
    }

    fn find_moves(&mut self, side: usize) -> Result<MoveList<Move>> {
        let result = self.result(side)?;
        if !self.front.kind.is_scored && result != WIN {
            Ok(MoveList::none())
        } else if let Some(moves) = self.moves_by_law(side)? {
            Ok(moves)
        } else if self.front.has_values() {
            self.moves_by_values(side)
        } else if let Some(theory) = self.found.theory {
            self.moves_by_theory(theory)
        } else if self.front.has_loopy_values() && self.front.sides() == 1 && self.parts.len() > 1 {
            self.moves_by_smith_values()
        } else if self.front.adds_by_xor() && self.parts.len() > 1 {
            self.moves_by_xor()
        } else {
            self.in_each_part(|this, place| this.moves_by_results(place, side, result))
        }
    }

    /// Gathers the moves that `find` gives for the part in each place.
    pub(super) fn in_each_part(
        &mut self,
        mut find: impl FnMut(&mut Self, usize) -> Result<MoveList<Step>>,
    ) -> Result<MoveList<Move>> {
        let is_multiset = self.front.only_file().is_some();
        let is_by_whole = !is_multiset && !self.front.kind.is_partizan && self.parts.len() > 1;
        let (mut all, mut seen) = (MoveList::none(), HashSet::new());
        let mut ticker = self.front.context.budget.ticker("parts", None);
        for (place, placed) in self.parts.iter().enumerate() {
            if is_multiset && !seen.insert(&placed.part) {
                continue;
            }
            all.append(find(self, place)?.map(|step| {
                // Of the sums that are left, the one with an earlier part raised comes later.
                let is_raised = is_by_whole && step.left.first() > Some(&placed.part);
                Move { rank: if is_raised { !place } else { place }, step, place }
            }));
            ticker.work(1024)?;
        }
        Ok(all.regrouped(|_| ()))
    }

    fn moves_by_xor(&mut self) -> Result<MoveList<Move>> {
        let (total, by_part) = (self.grundy(self.demand.grundy)?, self.found.by_part.clone());
        let budget = self.front.context.budget.clone();
        self.in_each_part(|this, place| {
            let Placed { game, part } = &this.parts[place];
            let game = &mut this.front.games[*game];
            match (&total, &by_part[place]) {
                (Some(total), (Some(own), need)) => {
                    game.moves_to(part, *need, &(own ^ total), &budget)
                }
                // The other parts cancel, so the winning moves of this one are some of the sum's.
                (None, (None, _)) => {
                    let moves = game.moves_to(part, Need::Unwanted, &UBig::ZERO, &budget)?;
                    Ok(MoveList::counted(None, Vec::from_iter(moves.some().first().cloned())))
                }
                _ => Ok(MoveList::none()),
            }
        })
    }

    fn moves_by_results(
        &mut self,
        place: usize,
        side: usize,
        result: i64,
    ) -> Result<MoveList<Step>> {
        let Self { front, parts, demand, found } = self;
        let (Placed { game, part }, budget) = (&parts[place], front.context.budget.clone());
        if parts.len() == 1
            && !front.kind.is_partizan
            && let Some(steps) =
                front.games[*game].known_moves_to(part, demand.grundy, &UBig::ZERO, &budget)?
        {
            return Ok(steps);
        }
        // The value of a file's part came from those of all its options.
        let is_split_file = front.kind.splits && front.only_file().is_some();
        if parts.len() == 1 && is_split_file && front.adds_by_xor() && found.has_grundy() {
            let steps = front.games[*game].options_of_value(part, &UBig::ZERO, &budget)?;
            return Ok(steps.regrouped(|steps| front.games[*game].component.dedup_moves(steps)));
        }
        let mut after = [&parts[..place], &parts[place + 1..]].concat();
        let steps = front.games[*game].sample(part, side, &budget)?.keep(|option| {
            after.truncate(parts.len() - 1);
            after.extend(option.parts().map(|part| Placed { game: *game, part: part.into() }));
            let next_side = if option.again { side } else { (side + 1) % front.sides() };
            let reply = front.result(&after, next_side, demand.grundy)?;
            Ok(match front.kind.is_scored {
                true => {
                    let margin = i128::from(reply) * if option.again { 1 } else { -1 };
                    margin + i128::from(option.gain) == i128::from(result)
                }
                false => reply == if option.again { WIN } else { LOSS },
            })
        })?;
        Ok(steps.regrouped(|steps| front.games[*game].component.dedup_moves(steps)))
    }
}
