//! The Grundy values of a component that leaves them to the search by couples.

use super::Summand;
use crate::component::{Component, MoveBuffer, Need, Part, Solved, Step};
use crate::move_list::MoveList;
use crate::{Opened, Params, QueryContext, keys};
use outplay_base::{Budget, Error, Result, UBig};
use outplay_engines::couples::{Couples, PartRules};
use outplay_engines::states::{Goal, Index, StateRules, StateSearch, Turn};
use std::collections::HashMap;

/// The steps that go into a value that the answer can do without: some seconds' worth, or less
/// if the winner is known without a search.
const SPARE_EFFORT: u64 = 1 << 31;
const SPARE_EFFORT_BESIDE_A_THEOREM: u64 = 1 << 29;
/// A part of up to this size always gets its value.
const MODEST: usize = 32;
const MAX_TRIALS_KEPT: usize = 1 << 10;

pub(super) enum Nimbers {
    ByCouples(Box<ByCouples>),
    /// The reference, which is of no use after an error.
    Plain(Option<Box<StateSearch>>, Budget),
}

pub(super) struct ByCouples {
    search: Couples,
    /// The value of each part that was tried with the spare effort, if that was enough.
    trials: HashMap<Part, Option<u32>>,
    always_gives_values: bool,
    are_moves_named: bool,
}

impl Nimbers {
    pub(super) fn of(
        game: &dyn Component,
        params: &Params,
        context: &QueryContext,
    ) -> Option<Self> {
        let rules = (!context.misere).then(|| game.part_rules())??;
        if context.plain {
            return Some(Self::Plain(None, context.budget.clone()));
        }
        let (params, own) = (params.clone(), QueryContext { explain: false, ..context.clone() });
        let make_rules = move |budget: &Budget| {
            reopen(&params, &QueryContext { budget: budget.clone(), ..own.clone() })
        };
        Some(Self::ByCouples(Box::new(ByCouples {
            search: Couples::new(rules, Box::new(make_rules), &context.budget),
            trials: HashMap::new(),
            always_gives_values: game
                .rules_file()
                .is_some_and(|it| it.scope.shape.surface.is_none()),
            are_moves_named: context.names(keys::MOVES.0) || context.names(keys::MOVE_COUNT.0),
        })))
    }
}

/// Rules are not shared, so each thread opens the game for itself.
fn reopen(params: &Params, context: &QueryContext) -> Result<Box<dyn PartRules>> {
    let rules = match params.open(context)? {
        Opened::Component(component) => component.part_rules(),
        _ => None,
    };
    rules.ok_or_else(|| Error::input("the game has changed"))
}

impl ByCouples {
    fn value_if_cheap(&mut self, part: &[i64], has_theorem: bool) -> Result<Option<u32>> {
        if self.always_gives_values || self.search.largest_size(part)? <= MODEST {
            return self.search.value(&[part]).map(Some);
        } else if let Some(&tried) = self.trials.get(part) {
            return Ok(tried);
        } else if self.trials.len() == MAX_TRIALS_KEPT {
            self.trials.clear();
        }
        let effort = if has_theorem { SPARE_EFFORT_BESIDE_A_THEOREM } else { SPARE_EFFORT };
        let value = self.search.try_value(part, effort)?;
        self.trials.insert(part.to_vec(), value);
        Ok(value)
    }

    fn solve(&mut self, part: &[i64], need: Need, by_theorem: Option<Solved>) -> Result<Solved> {
        let value = match need {
            Need::Unwanted => None,
            Need::IfCheap => self.value_if_cheap(part, by_theorem.is_some())?,
            Need::Required => Some(self.search.value(&[part])?),
        };
        Ok(match (value, by_theorem) {
            (Some(value), _) => Solved::grundy(value),
            (_, Some(solved)) => solved,
            _ if self.search.has_value(&[part], 0)? => Solved::grundy(0u8),
            _ => Solved { result: true.into(), grundy: None },
        })
    }
}

struct ByMoves<'a>(&'a mut dyn Component, MoveBuffer);

impl StateRules for ByMoves<'_> {
    fn turn(&mut self, position: &[i64], _: usize) -> Result<Turn<'_>> {
        self.1.turn(self.0, position, 0)
    }

    fn cycle(&self, position: &[i64], rule: usize) -> Error {
        self.0.cycle(position, rule)
    }
}

impl Summand {
    /// By the component or its law, and then by couples if they leave it open.
    #[inline]
    pub(super) fn solve(
        &mut self,
        part: &[i64],
        side: usize,
        need: Need,
    ) -> Result<Option<Solved>> {
        let own = self.solve_by_own_means(part, side, need)?;
        match &mut self.nimbers {
            _ if own.as_ref().is_some_and(|it| it.grundy.is_some()) => Ok(own),
            None => Ok(own),
            Some(Nimbers::ByCouples(couples)) => couples.solve(part, need, own).map(Some),
            Some(Nimbers::Plain(kept, budget)) => {
                let index = || Index::new(None, Vec::new(), budget);
                let fresh =
                    || StateSearch::new(Goal::Grundy, false, false, index(), budget).map(Box::new);
                let mut search = kept.take().map_or_else(fresh, Ok)?;
                let rules = &mut ByMoves(&mut *self.component, MoveBuffer::for_search(budget));
                let value = search.value(rules, part, 0)?;
                *kept = Some(search);
                Ok(Some(Solved::grundy(value as u64)))
            }
        }
    }

    /// The moves to a Grundy value, unless they must be found one by one. The part's value needed
    /// no more than `need`.
    pub(super) fn known_moves_to(
        &mut self,
        part: &[i64],
        need: Need,
        target: &UBig,
        budget: &Budget,
    ) -> Result<Option<MoveList<Step>>> {
        // This brings back the tables, which another part of the same game may have replaced.
        let own = self.component.solve(part, 0, need)?;
        let known = self.component.moves_to(part, target)?;
        let Some(Nimbers::ByCouples(couples)) = &mut self.nimbers else { return Ok(known) };
        if own.is_some() && self.component.rules_file().is_some() {
            return Ok(known);
        }
        let lists_all =
            couples.are_moves_named || couples.value_if_cheap(part, own.is_some())?.is_some();
        if known.is_some() && !lists_all {
            return Ok(known);
        }
        let (sample, target) = (self.sample(part, 0, budget)?, u32::try_from(target).ok());
        let (Some(Nimbers::ByCouples(couples)), Some(target)) = (&mut self.nimbers, target) else {
            return Ok(Some(MoveList::none()));
        };
        if lists_all {
            let steps = sample
                .keep(|option| couples.search.has_value(&Vec::from_iter(option.parts()), target))?;
            return Ok(Some(steps));
        }
        let steps = sample.keep(|_| Ok(true))?;
        for step in steps.some() {
            if couples
                .search
                .has_value(&Vec::from_iter(step.left.iter().map(Vec::as_slice)), target)?
            {
                return Ok(Some(MoveList::counted(None, vec![step.clone()])));
            }
        }
        Ok(Some(MoveList::counted(steps.count().map(|_| UBig::ZERO), Vec::new())))
    }
}
