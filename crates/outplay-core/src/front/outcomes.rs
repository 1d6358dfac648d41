//! Who wins a partizan sum, and by which moves, without the values of its large parts.

use super::moves::Move;
use super::solution::Solution;
use super::values::{Added, MAX_FOLDED_STAR, Needs, Terms, ValueReport};
use super::{Front, Placed};
use crate::QueryContext;
use crate::component::{Need, Part, Step};
use crate::move_list::MoveList;
use crate::partizan::Terming;
use outplay_base::or_try_insert;
use outplay_base::simd::Simd;
use outplay_base::{Budget, ErrorKind, Result};
use outplay_engines::partizan::{Outcome, Side, Store, Sum, SumSearch, Value};

pub struct Outcomes<'a> {
    terms: Terms<'a>,
    store: &'a mut Store,
    search: &'a mut SumSearch,
}

impl Front {
    pub(super) fn outcomes<'a>(&'a mut self, parts: &'a [Placed]) -> Result<Outcomes<'a>> {
        let Self { games, store, outcomes, context: QueryContext { budget, .. }, .. } = self;
        let store = or_try_insert(store, || Store::new(budget))?;
        Outcomes::new(Terms { games, parts }, store, outcomes, budget)
    }
}

impl<'a> Outcomes<'a> {
    pub fn new(
        terms: Terms<'a>,
        store: &'a mut Store,
        search: &'a mut Option<SumSearch>,
        budget: &Budget,
    ) -> Result<Self> {
        let search = or_try_insert(search, || Ok(SumSearch::new(Simd::chosen()?, budget)))?;
        Ok(Self { terms, store, search })
    }

    fn searched(&mut self, game: usize, part: &[i64], is_alone: bool) -> Result<Option<Sum>> {
        let Some(values) = self.terms.games[game].component.values() else { return Ok(None) };
        values.terms(part, &mut Terming { store: self.store, search: self.search, is_alone })
    }

    fn valued(&mut self, game: usize, part: &[i64]) -> Result<Sum> {
        let mut sum = Sum::default();
        sum.add_value(self.terms.games[game].value(self.store, part)?);
        Ok(sum)
    }

    /// The terms of each part. None if no part needs the search.
    fn of_each_part(&mut self, rest: Value) -> Result<Option<Vec<Sum>>> {
        let parts = self.terms.parts;
        let is_alone = parts.len() == 1 && rest == Value::ZERO;
        let sums = parts.iter().map(|it| self.searched(it.game, &it.part, is_alone));
        let sums = sums.collect::<Result<Vec<_>>>()?;
        if !sums.iter().flatten().any(Sum::has_parts) {
            return Ok(None);
        }
        let complete = |(sum, it): (Option<Sum>, &Placed)| {
            sum.map_or_else(|| self.valued(it.game, &it.part), Ok)
        };
        sums.into_iter().zip(parts).map(complete).collect::<Result<_>>().map(Some)
    }

    /// Whether `mover`, starting, wins the sum plus `rest`.
    pub fn wins(&mut self, rest: Value, mover: Side) -> Result<bool> {
        let Some(sums) = self.of_each_part(rest)? else {
            return self.terms.wins(self.store, rest, mover);
        };
        let mut whole = all_but(&sums, usize::MAX);
        whole.add_value(rest);
        self.settle(whole, mover)
    }

    /// The search knows no rules, so a game must name the move that closes a cycle.
    fn settle(&mut self, sum: Sum, mover: Side) -> Result<bool> {
        let wins = self.search.wins(self.store, sum, mover);
        if wins.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input) {
            for Placed { game, part } in self.terms.parts {
                self.terms.games[*game].component.foresee_search(part)?;
            }
        }
        wins
    }

    pub fn outcome(&mut self, rest: Value) -> Result<Outcome> {
        Ok(Outcome([self.wins(rest, Side::Left)?, self.wins(rest, Side::Right)?]))
    }

    fn are_values_prompt(&mut self) -> Result<bool> {
        for Placed { game, part } in self.terms.parts {
            if let Some(values) = self.terms.games[*game].component.values()
                && !values.is_value_prompt(self.store, part)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether an impartial part has too many moves that matter for each to be searched.
    fn has_large_nimber(&mut self) -> Result<bool> {
        for Placed { game, part } in self.terms.parts {
            let game = &mut self.terms.games[*game];
            if game.component.values().is_none() && game.small_grundy(part)? > MAX_FOLDED_STAR {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `others`, with the parts that a move leaves.
    fn after<'p>(
        &mut self,
        others: &Sum,
        game: usize,
        left: impl IntoIterator<Item = &'p [i64]>,
    ) -> Result<Sum> {
        let mut sum = others.clone();
        for part in left {
            let terms = self.searched(game, part, false)?;
            sum.add(&terms.map_or_else(|| self.valued(game, part), Ok)?);
        }
        Ok(sum)
    }

    fn winning_steps(
        &mut self,
        sums: &[Sum],
        place: usize,
        side: Side,
        budget: &Budget,
    ) -> Result<MoveList<Step>> {
        let (Placed { game, part }, others) = (&self.terms.parts[place], all_but(sums, place));
        let steps =
            self.terms.games[*game].sample(part, side as usize, budget)?.keep(|option| {
                let sum = self.after(&others, *game, option.parts())?;
                Ok(!self.settle(sum, side.other())?)
            })?;
        Ok(steps.regrouped(|steps| self.terms.games[*game].component.dedup_moves(steps)))
    }

    /// The most promising move that wins, and the place of its part. To refute all that come before
    /// a move in the order of listing can take far longer than to find who wins.
    fn one_winning_step(
        &mut self,
        sums: &[Sum],
        side: Side,
        budget: &Budget,
    ) -> Result<Option<(usize, Step)>> {
        let (mut ranked, mut lease) = (Vec::new(), budget.lease("the list of moves"));
        for (place, Placed { game, part }) in self.terms.parts.iter().enumerate() {
            let others = all_but(sums, place);
            let sample = self.terms.games[*game].sample(part, side as usize, budget)?;
            for option in sample.moves.options.iter() {
                let mut left = Vec::from_iter(option.parts().map(Part::from));
                left.sort_unstable();
                lease.grow(left.iter().map(|part| 64 + size_of_val(&part[..]) as u128).sum())?;
                let sum = self.after(&others, *game, option.parts())?;
                let promise = self.search.promise(self.store, sum, side)?;
                lease.push(&mut ranked, (promise, place, Step { left, rule: option.rule }))?;
                budget.check()?;
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (a.1, &a.2).cmp(&(b.1, &b.2))));
        for (_, place, step) in ranked {
            let (game, left) = (self.terms.parts[place].game, step.left.iter().map(Vec::as_slice));
            let sum = self.after(&all_but(sums, place), game, left)?;
            if !self.settle(sum, side.other())? {
                return Ok(Some((place, step)));
            }
        }
        Ok(None)
    }
}

fn all_but(sums: &[Sum], skipped: usize) -> Sum {
    let mut all = Sum::default();
    sums.iter().enumerate().filter(|(place, _)| *place != skipped).for_each(|(_, it)| all.add(it));
    all
}

impl Solution<'_> {
    /// The outcome alone, if a part's value would take long and no key that needs it is named.
    pub(super) fn worth_without_values(&mut self, needs: Needs) -> Result<Option<ValueReport>> {
        let mut outcomes = self.front.outcomes(self.parts)?;
        if self.demand.value.max(self.demand.summary) == Need::Required
            || outcomes.are_values_prompt()?
        {
            return Ok(None);
        }
        let worth = match outcomes.outcome(Value::ZERO)? {
            // Only 0 loses for whoever starts.
            Outcome([false, false]) => ValueReport::of(outcomes.store, Value::ZERO, needs.summary)?,
            outcome => ValueReport { outcome, value: None, summary: None, terms: None },
        };
        Ok(Some(ValueReport { terms: Some(Added::Searched), ..worth }))
    }

    /// All winning moves if they are named, and otherwise one for the text. None if values must tell.
    pub(super) fn moves_by_search(&mut self, side: Side) -> Result<Option<MoveList<Move>>> {
        let (budget, has_text) = (self.front.context.budget.clone(), self.front.context.prose);
        let wants_all = self.demand.moves == Need::Required || self.found.worth.is_none();
        let mut outcomes = self.front.outcomes(self.parts)?;
        let Some(sums) = outcomes.of_each_part(Value::ZERO)? else { return Ok(None) };
        if outcomes.has_large_nimber()? {
            return Ok(None);
        } else if wants_all {
            let moves = self.in_each_part(|this, place| {
                this.front.outcomes(this.parts)?.winning_steps(&sums, place, side, &budget)
            });
            return moves.map(Some);
        }
        let mut one =
            if has_text { outcomes.one_winning_step(&sums, side, &budget)? } else { None };
        let moves = self.in_each_part(|_, place| {
            let own = one.take_if(|(winning, _)| *winning == place).map(|(_, step)| step);
            Ok(MoveList::counted(None, Vec::from_iter(own)))
        });
        moves.map(Some)
    }
}
