//! Outcomes and winning moves from a quotient: that of one game's heaps, or of just the pieces
//! that can arise.

use super::heaps::{self};
use super::{
    BY_QUOTIENT, FEW_STEPS, MOST_STEPS, MOST_TOKENS, MisereTables, Theory, moves_of,
    unless_too_large,
};
use crate::Basis;
use crate::component::{HeapKind, Solved, Step};
use crate::front::moves::Move;
use crate::front::solution::Solution;
use crate::front::{Front, Placed, Summand};
use crate::impartial::HeapSteps;
use crate::impartial::encode;
use crate::move_list::MoveList;
use outplay_base::or_try_insert;
use outplay_base::{Budget, Error, Result, UBig};
use outplay_misere::Work;
use outplay_misere::quotient::{
    Element, HeapMoves, HeapQuotient, IDENTITY, PartQuotient, Quotient,
};

const STEPS_FOR_PARTS: u64 = MOST_STEPS / 2;

pub struct HeapCover {
    quotient: HeapQuotient,
    /// The most steps that were ever spent and did not suffice.
    too_few: u64,
}

pub struct PartCover {
    quotient: PartQuotient,
    /// It grows a little with each question, so a long table cannot spend much in vain.
    allowance: u64,
}

impl Front {
    /// Extends the quotient of the one take-and-break game to this heap, if about so many steps
    /// do it. Tells what its answers then rest on.
    pub(super) fn cover_heaps(&mut self, largest: &UBig, steps: u64) -> Result<Option<Basis>> {
        let (MisereTables { kinds, heaps, .. }, _, context) = self.misere_tables();
        let [Some(HeapKind::TakeAndBreak(rule))] = &kinds[..] else { return Ok(None) };
        let (budget, limit) = (&context.budget, context.limit.unwrap_or(u64::MAX));
        let extend = |quotient: &mut HeapQuotient, last: u64, steps: Option<u64>| {
            let moves = &mut |heap| Ok(HeapMoves::by_rule(rule, heap));
            unless_too_large(quotient.extend(last, moves, &mut Work::new(budget, steps)), budget)
        };
        let HeapCover { quotient, too_few } = or_try_insert(heaps, || {
            let mut quotient = HeapQuotient::new(Some(rule), budget)?;
            extend(&mut quotient, limit, Some(FEW_STEPS))?;
            Ok(HeapCover { quotient, too_few: 0 })
        })?;
        if quotient.of_heap(largest).is_none() && steps >= 2 * *too_few {
            let is_hopeless = steps >= MOST_STEPS;
            let last = u64::try_from(largest).unwrap_or(u64::MAX).min(limit);
            extend(quotient, last, (!is_hopeless || context.limit.is_none()).then_some(steps))?;
            *too_few = if quotient.of_heap(largest).is_none() { steps } else { *too_few };
        }
        match quotient.of_heap(largest) {
            Some(_) => Ok(Some(quotient.period().map_or(BY_QUOTIENT, Basis::Period))),
            // No search of these ends either.
            None if *largest > (1u32 << 24).into()
                || *largest > MOST_TOKENS.into()
                    && !rule.leaving_two.is_empty()
                    && rule.most_taken() < 16 =>
            {
                Err(Error::limit(format!(
                    "a heap of {largest} is too large to search in misère play, and no period of the \
                     quotient is proved by heaps up to {}; --limit looks further",
                    quotient.last_heap()
                )))
            }
            None => Ok(None),
        }
    }

    /// Whether the quotient of parts has these already.
    pub(super) fn covers(&mut self, parts: &[Placed]) -> Result<bool> {
        let (MisereTables { parts: Some(cover), pieces, .. }, games, _) = self.misere_tables()
        else {
            return Ok(false);
        };
        let mut numbers = Vec::new();
        parts.iter().try_for_each(|it| pieces.split(games, (it.game, &it.part), &mut numbers))?;
        Ok(cover.quotient.of_parts(&numbers).is_some())
    }

    /// Extends the quotient of parts to these, if at most so many steps do it.
    pub(super) fn cover_parts(&mut self, parts: &[Placed], steps: u64) -> Result<bool> {
        let (tables, games, context) = self.misere_tables();
        if tables.largest_heap(parts, |_| true) > MOST_TOKENS.into() {
            return Ok(false);
        }
        let (budget, mut numbers) = (&context.budget, Vec::new());
        let start =
            || Ok(PartCover { quotient: PartQuotient::new(budget)?, allowance: STEPS_FOR_PARTS });
        let PartCover { quotient, allowance } = or_try_insert(&mut tables.parts, start)?;
        for Placed { game, part } in parts {
            tables.pieces.split(games, (*game, part), &mut numbers)?;
        }
        *allowance = STEPS_FOR_PARTS.min(*allowance + STEPS_FOR_PARTS / 2048);
        let work = &mut Work::new(budget, Some(steps.min(*allowance)));
        let covered = quotient.cover(&mut moves_of(&mut tables.pieces, games), &numbers, work);
        *allowance = allowance.saturating_sub(work.spent());
        unless_too_large(covered, budget)
    }
}

/// One of the two quotients, which covers all that it is asked about.
struct Covering<'a> {
    theory: Theory,
    tables: &'a mut MisereTables,
    games: &'a mut [Summand],
    budget: &'a Budget,
}

impl<'a> Covering<'a> {
    fn new(front: &'a mut Front, theory: Theory) -> Self {
        let (tables, games, context) = front.misere_tables();
        Self { theory, tables, games, budget: &context.budget }
    }

    fn heaps(&self) -> Option<&HeapQuotient> {
        let cover = self.tables.heaps.as_ref().filter(|_| self.theory == Theory::QuotientOfHeaps);
        cover.map(|it| &it.quotient)
    }

    fn quotient(&self) -> Result<&Quotient> {
        let of_parts = || self.tables.parts.as_ref().map(|it| it.quotient.quotient());
        self.heaps().map(HeapQuotient::quotient).or_else(of_parts).ok_or_else(not_covered)
    }

    /// The element of a part beside others.
    fn element(&mut self, beside: Element, game: usize, part: &[i64]) -> Result<Element> {
        let element = if let Some(of) = self.heaps() {
            let times = |all, heap: &UBig| Some(of.quotient().times(all, of.of_heap(heap)?));
            heaps::of_part(part).iter().try_fold(IDENTITY, times)
        } else {
            let mut numbers = Vec::new();
            self.tables.pieces.split(self.games, (game, part), &mut numbers)?;
            self.tables.parts.as_ref().and_then(|it| it.quotient.of_parts(&numbers))
        };
        Ok(self.quotient()?.times(beside, element.ok_or_else(not_covered)?))
    }

    /// For each element, the product of all the others and `beside`.
    fn each_without(&self, beside: Element, elements: &[Element]) -> Result<Vec<Element>> {
        let quotient = self.quotient()?;
        let grow =
            |all: &mut Element, next: Element| std::mem::replace(all, quotient.times(*all, next));
        let (mut before, mut after) = (beside, IDENTITY);
        let mut rests = Vec::from_iter(elements.iter().map(|&it| grow(&mut before, it)));
        for (rest, &element) in rests.iter_mut().zip(elements).rev() {
            *rest = quotient.times(*rest, grow(&mut after, element));
        }
        Ok(rests)
    }

    fn moves_beside(&mut self, rest: Element, game: usize, part: &[i64]) -> Result<MoveList<Step>> {
        self.games[game].sample(part, 0, self.budget)?.keep(|option| {
            let after = option.parts().try_fold(rest, |all, part| self.element(all, game, part))?;
            Ok(self.quotient()?.is_p(after))
        })
    }

    fn winning_moves(
        &mut self,
        rest: Element,
        Placed { game, part }: &Placed,
    ) -> Result<MoveList<Step>> {
        if self.tables.kinds[*game].is_none() {
            let steps = self.moves_beside(rest, *game, part)?;
            return Ok(steps.regrouped(|steps| self.games[*game].component.dedup_moves(steps)));
        }
        let elements = heaps::of_part(part)
            .into_iter()
            .map(|heap| self.element(IDENTITY, *game, &encode(&[heap])));
        let elements = elements.collect::<Result<Vec<_>>>()?;
        let (rests, mut found) =
            (self.each_without(rest, &elements)?, HeapSteps::new(heaps::of_part(part)));
        let repeat = match (&self.tables.kinds[*game], self.heaps().and_then(|it| it.period())) {
            (Some(HeapKind::TakeAndBreak(rule)), Some(period)) => Some((rule.clone(), period)),
            _ => None,
        };
        let repeat = repeat.as_ref().map(|(rule, period)| (rule, *period));
        for (heap, places) in found.places(self.games[*game].component.ignores_order(part)) {
            let stand_in = heaps::stand_in(&heap, repeat);
            let alone = encode(std::slice::from_ref(&stand_in));
            let steps = self.moves_beside(rests[places[0]], *game, &alone)?;
            steps
                .some()
                .iter()
                .for_each(|step| found.add_like(&places, (&heap, &stand_in), step, repeat));
            if steps.count().is_none() {
                found.lose_count();
            }
            self.budget.check()?;
        }
        found.into_steps(&self.games[*game], part, self.budget)
    }
}

fn not_covered() -> Error {
    Error::limit("a part is missing from the misère quotient; --plain searches the sum")
}

impl Solution<'_> {
    pub(super) fn by_quotient(&mut self, theory: Theory, basis: Basis) -> Result<Solved> {
        self.rest_on(theory, basis);
        let mut covering = Covering::new(self.front, theory);
        let element = self
            .parts
            .iter()
            .try_fold(IDENTITY, |all, it| covering.element(all, it.game, &it.part))?;
        Ok(Solved { result: (!covering.quotient()?.is_p(element)).into(), grundy: None })
    }

    pub(super) fn moves_by_quotient(&mut self, theory: Theory) -> Result<MoveList<Move>> {
        let mut covering = Covering::new(self.front, theory);
        let elements = self.parts.iter().map(|it| covering.element(IDENTITY, it.game, &it.part));
        let elements = elements.collect::<Result<Vec<_>>>()?;
        let rests = covering.each_without(IDENTITY, &elements)?;
        self.in_each_part(|this, place| {
            Covering::new(this.front, theory).winning_moves(rests[place], &this.parts[place])
        })
    }
}
