//! The simplest misère form of a position: its keys, and play beside Nim heaps of any size.

use super::heaps::{self};
use super::{MisereTables, Theory, moves_of, needs_the_flag, unless_too_large};
use crate::Basis;
use crate::component::{HeapKind, Need, Solved, Step};
use crate::front::moves::Move;
use crate::front::solution::Solution;
use crate::front::{Front, Placed};
use crate::impartial::HeapSteps;
use crate::move_list::MoveList;
use crate::query::Type;
use outplay_base::{Datum, Result, UBig};
use outplay_misere::forms::{FormSum, Forms, LARGE_HEAP, PartForms};

/// What a part's entries in the tables take at the least.
const BYTES_PER_PIECE: u128 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormKey {
    Value,
    TooLong,
    Genus,
    Tame,
}

pub const FORM_COLUMNS: [(&str, Type, FormKey); 4] = [
    ("value", Type::Text, FormKey::Value),
    ("value_too_long", Type::Bool, FormKey::TooLong),
    ("genus", Type::Text, FormKey::Genus),
    ("tame", Type::Bool, FormKey::Tame),
];

impl FormKey {
    pub(super) fn datum(self, sum: &FormSum, forms: &mut Forms) -> Result<Datum> {
        Ok(match self {
            Self::Value => Datum::or_omitted(sum.text(forms)?.map(|it| Datum::Symbol(it.into()))),
            Self::TooLong => Datum::or_omitted(sum.text(forms)?.is_none().then_some(true)),
            Self::Genus => Datum::Symbol(sum.genus(forms)?.to_string().into()),
            Self::Tame => sum.is_tame(forms)?.into(),
        })
    }
}

impl Front {
    pub(super) fn forms(&mut self) -> &mut Forms {
        &mut self.misere_tables().0.forms
    }

    fn add_form(&mut self, sum: &mut FormSum, game: usize, part: &[i64]) -> Result<()> {
        let (MisereTables { kinds, pieces, forms, forms_of_pieces, .. }, games, context) =
            self.misere_tables();
        if let Some(HeapKind::Nim) = kinds[game] {
            let heaps = heaps::of_part(part);
            return heaps.iter().try_for_each(|heap| sum.add_copies(&FormSum::nim_heap(heap), 1));
        }
        let least = match kinds[game] {
            // A rules file would search to tell this.
            Some(HeapKind::TakeAndBreak(ref rule)) => {
                let largest = heaps::of_part(part).into_iter().max().unwrap_or_default();
                (largest / rule.most_taken().max(1)).try_into().unwrap_or(u128::MAX)
            }
            _ => games[game].component.foresee_search(part)?,
        };
        context.budget.ensure_fits("the misère form", least.saturating_mul(BYTES_PER_PIECE))?;
        let mut numbers = Vec::new();
        pieces.split(games, (game, part), &mut numbers)?;
        numbers.into_iter().try_for_each(|piece| {
            let form = forms_of_pieces.of(piece, &mut moves_of(pieces, games), forms)?;
            sum.add_copies(&form.into(), 1)
        })
    }

    pub(super) fn form_of(&mut self, parts: &[Placed]) -> Result<FormSum> {
        let (mut sum, mut ticker) = (FormSum::default(), self.context.budget.ticker("parts", None));
        for Placed { game, part } in parts {
            self.add_form(&mut sum, *game, part)?;
            ticker.work(256)?;
        }
        Ok(sum)
    }

    fn solve_form(&mut self, parts: &[Placed], grundy: Need) -> Result<Option<Solved>> {
        let (sum, forms) = (self.form_of(parts)?, self.forms());
        Ok(if sum.is_in_reach(forms) {
            Some(Solved::grundy(sum.genus(forms)?.misere_grundy().clone()))
        } else if sum.has_outcome_in_reach(forms) && grundy < Need::Required {
            let is_p = sum.is_p(forms)?;
            Some(Solved { result: (!is_p).into(), grundy: is_p.then_some(UBig::ZERO) })
        } else {
            None
        })
    }

    /// In a part of Nim. A heap loses beside a game exactly if it is that game's misère value.
    fn winning_nim_moves(&mut self, total: &FormSum, placed: &Placed) -> Result<MoveList<Step>> {
        let (mut found, budget) =
            (HeapSteps::new(heaps::of_part(&placed.part)), self.context.budget.clone());
        for (heap, places) in found.places(false) {
            let (rest, forms) = (total.without(&FormSum::nim_heap(&heap)), self.forms());
            let mut lefts = Vec::new();
            if rest.is_in_reach(forms) {
                lefts.push(rest.genus(forms)?.misere_grundy().clone());
            } else {
                for left in (0..LARGE_HEAP).map(UBig::from).take_while(|left| *left < heap) {
                    let mut after = FormSum::nim_heap(&left);
                    after.add_copies(&rest, 1)?;
                    lefts.extend(after.is_p(forms)?.then_some(left));
                }
            }
            for left in lefts.into_iter().filter(|left| *left < heap) {
                found.add(&places, (UBig::ONE, 0), &|_| vec![left.clone()]);
            }
            budget.check()?;
        }
        found.into_steps(&self.games[placed.game], &placed.part, &budget)
    }

    fn winning_moves_in(&mut self, total: &FormSum, placed: &Placed) -> Result<MoveList<Step>> {
        let Placed { game, part } = placed;
        if let Some(HeapKind::Nim) = self.misere_tables().0.kinds[*game] {
            return self.winning_nim_moves(total, placed);
        }
        let rest = total.without(&self.form_of(std::slice::from_ref(placed))?);
        let (budget, mut are_all_judged) = (self.context.budget.clone(), true);
        let steps = self.games[*game].sample(part, 0, &budget)?.keep(|option| {
            let mut after = rest.clone();
            option.parts().try_for_each(|part| self.add_form(&mut after, *game, part))?;
            // A tame part may have a wild option, which its simplest form has lost.
            let is_judged = after.has_outcome_in_reach(self.forms());
            are_all_judged &= is_judged;
            Ok(is_judged && after.is_p(self.forms())?)
        })?;
        let steps = steps.regrouped(|steps| self.games[*game].component.dedup_moves(steps));
        Ok(if are_all_judged { steps } else { MoveList::counted(None, steps.some().to_vec()) })
    }
}

impl Solution<'_> {
    pub(in crate::front) fn form_datum(&mut self, name: &str, key: FormKey) -> Result<Datum> {
        if !self.front.context.misere {
            return Err(needs_the_flag(name));
        }
        key.datum(&self.front.form_of(self.parts)?, self.front.forms())
    }

    pub(super) fn by_forms(&mut self, grundy: Need, basis: Basis) -> Result<Option<Solved>> {
        let solved = self.front.solve_form(self.parts, grundy);
        let (tables, _, context) = self.front.misere_tables();
        if solved.is_err() {
            // The search that comes next needs the memory.
            (tables.forms, tables.forms_of_pieces) =
                (Forms::new(&context.budget), PartForms::new(&context.budget));
        }
        let solved = unless_too_large(solved, &context.budget)?;
        Ok(solved.inspect(|_| self.rest_on(Theory::Forms, basis)))
    }

    pub(super) fn moves_by_forms(&mut self) -> Result<MoveList<Move>> {
        let total = self.front.form_of(self.parts)?;
        self.in_each_part(|this, place| this.front.winning_moves_in(&total, &this.parts[place]))
    }
}
