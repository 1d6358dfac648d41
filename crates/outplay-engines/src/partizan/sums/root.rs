//! The sum that is asked about, and what makes it simpler before it is searched.

use super::AsKey;
use super::game::Game;
use super::library::Library;
use super::{GameId, SumRules};
use crate::partizan::rules::Term;
use crate::partizan::search::Allowance;
use crate::partizan::{Options, Outcome, Side, Store, Value, ValueSearch};
use outplay_base::Result;
use std::rc::Rc;

/// Past so many values, adding them up is tried.
const FEW_VALUES: usize = 8;
/// The steps that may go into adding values before any search.
const FIRST_ADDING: u64 = 1 << 20;

/// Parts of the games of one [`SumSearch`](super::SumSearch), and values.
#[derive(Clone, Default)]
pub struct Sum {
    pub(super) parts: Vec<Part>,
    pub(super) values: Vec<Value>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part {
    pub game: GameId,
    pub key: Vec<u32>,
    /// -1 for its negative, and 0 if it is its own.
    pub sign: i8,
}

impl Sum {
    pub fn add_value(&mut self, value: Value) {
        self.values.extend((value != Value::ZERO).then_some(value));
    }

    pub fn add(&mut self, other: &Self) {
        self.parts.extend_from_slice(&other.parts);
        self.values.extend_from_slice(&other.values);
    }

    pub fn negate(&mut self, store: &mut Store) -> Result<()> {
        self.parts.iter_mut().for_each(|part| part.sign = -part.sign);
        self.values.iter_mut().try_for_each(|value| store.negate(*value).map(|it| *value = it))
    }

    /// For a sum that is known to be its own negative, which its game's keys may not show.
    pub fn declare_own_negative(&mut self) {
        if let ([only], []) = (&mut self.parts[..], &self.values[..]) {
            only.sign = 0;
        }
    }

    pub fn has_parts(&self) -> bool {
        !self.parts.is_empty()
    }

    pub(super) fn cancel(&mut self) {
        self.parts.sort_unstable();
        let mut kept: Vec<Part> = Vec::new();
        for part in self.parts.drain(..) {
            let is_negative = |last: &mut Part| {
                (last.game, &last.key, -last.sign) == (part.game, &part.key, part.sign)
            };
            if kept.pop_if(is_negative).is_none() {
                kept.push(part);
            }
        }
        self.parts = kept;
    }

    /// Puts a part's value in its place, if that takes no more than `steps`.
    fn evaluate(
        &mut self,
        place: usize,
        games: &mut [Box<dyn Game>],
        steps: u64,
        library: &mut Library,
    ) -> Result<bool> {
        let Part { game, key, sign } = &self.parts[place];
        let Some(value) = games[game.index()].value(key, steps, library)? else { return Ok(false) };
        let value = if *sign < 0 { library.store.negate(value)? } else { value };
        self.parts.swap_remove(place);
        self.add_value(value);
        Ok(true)
    }

    /// Gives small parts their values, and spends about `steps` on those of others. The outcome, if
    /// values alone settle it.
    pub(super) fn simplify(
        &mut self,
        games: &mut [Box<dyn Game>],
        rise: u32,
        steps: u64,
        library: &mut Library,
    ) -> Result<Option<Outcome>> {
        // No search can list the options of a large nimber.
        let needs_values = self.values.iter().any(|&it| library.store.large_nimber(it).is_some());
        self.parts
            .sort_by_cached_key(|it| std::cmp::Reverse(games[it.game.index()].excess(&it.key)));
        let mut steps = steps;
        for place in (0..self.parts.len()).rev() {
            let Part { game, key, .. } = &self.parts[place];
            let excess = games[game.index()].excess(key);
            // A sum of several large parts gains most from one value more.
            let share = match (self.parts.len(), self.values.len()) {
                _ if needs_values || excess == 0 && library.has_room(1) => u64::MAX,
                _ if !library.has_room_for(steps) => 0,
                (1, 0) if excess > rise => 0,
                (1, _) => steps / 8,
                _ => steps,
            };
            if !self.evaluate(place, games, share, library)? {
                steps = 0;
            }
        }
        let store = &mut *library.store;
        let adding = if needs_values { u64::MAX } else { steps.max(FIRST_ADDING) };
        if self.parts.is_empty()
            && let Some(outcome) = store.briefly(adding, |it| it.outcome_of_sum(&self.values))?
        {
            return Ok(Some(outcome));
        }
        self.merge_values(store, adding).map(|()| None)
    }

    fn merge_values(&mut self, store: &mut Store, steps: u64) -> Result<()> {
        let (literals, mut others): (Vec<Value>, Vec<Value>) =
            self.values.iter().partition(|&&value| store.literal(value).is_some());
        if others.len() > FEW_VALUES {
            others.sort_unstable_by(|a, b| b.cmp(a));
            store.briefly(steps, |store| {
                while let [_, .., before, last] = others[..] {
                    let total = store.add(before, last)?;
                    others.splice(others.len() - 2.., [total]);
                }
                Ok(())
            })?;
        }
        self.values = others;
        store.total(&literals).map(|total| self.add_value(total))
    }

    pub(super) fn promise(
        mut self,
        games: &mut [Box<dyn Game>],
        side: Side,
        library: &mut Library,
    ) -> Result<f32> {
        let (mut lead, mut bulk) = (0.0, 0.0);
        for place in (0..self.parts.len()).rev() {
            let Part { game, key, sign } = &self.parts[place];
            if games[game.index()].excess(key) == 0 {
                self.evaluate(place, games, u64::MAX, library)?;
            } else {
                let estimate = games[game.index()].estimate(key);
                (lead, bulk) = (lead + estimate.lead * f32::from(*sign), bulk + estimate.bulk);
            }
        }
        for value in self.values {
            let worth = library.worth(value)?;
            lead += worth.loose.lead() + worth.estimate.lead;
            bulk += worth.estimate.bulk;
        }
        Ok(side.pick(lead, -lead) - bulk)
    }
}

/// What a game's search for values does for the search for outcomes.
impl<R: SumRules> ValueSearch<Rc<R>> {
    /// The parts that `split` adds: as values where these are known.
    pub fn sum(
        &mut self,
        store: &mut Store,
        game: GameId,
        split: impl FnOnce(&Rc<R>, &mut Options<R::Part>),
    ) -> Result<Sum> {
        let mut sum = Sum::default();
        for (part, term) in self.terms(split)? {
            if term.slot() != Term::UNKNOWN || self.explorer.slots.get(&part).is_some() {
                sum.add_value(self.value_of_term(store, &part, term)?);
                continue;
            }
            let sign = if term.is_negated() { -1 } else { i8::from(!term.is_own_negative()) };
            let mut key = Vec::new();
            part.write_key(&mut key);
            sum.parts.push(Part { game, key, sign });
        }
        Ok(sum)
    }

    /// Whether the parts that `split` adds get their values within the game's patience.
    pub fn finds_values_promptly(
        &mut self,
        store: &mut Store,
        split: impl FnOnce(&Rc<R>, &mut Options<R::Part>),
    ) -> Result<bool> {
        for (part, term) in self.terms(split)? {
            let is_part = term.slot() == Term::UNKNOWN;
            let steps = if is_part { self.explorer.rules.patience(&part) } else { u64::MAX };
            if steps < u64::MAX
                && self.value_within(store, &part, term, Allowance::Moves(steps))?.is_none()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
