//! Canonical forms of sums. An impartial part is worth a nimber.

use super::moves::Move;
use super::solution::Solution;
use super::{Front, Placed, Summand};
use crate::component::{Need, Step};
use crate::move_list::MoveList;
use crate::partizan::{Detail, Summary};
use outplay_base::or_try_insert;
use outplay_base::{Budget, Datum, Error, Result};
use outplay_engines::partizan::{Outcome, Side, Store, Value};

/// Beside a larger nimber, a part is compared and not played out.
pub(super) const MAX_FOLDED_STAR: u64 = 32;

/// The rest of a sum, `value + *star - less`. The terms stay apart where adding them is slow.
#[derive(Clone, Copy)]
pub struct RestOfSum {
    pub value: Value,
    star: u64,
    less: Value,
}

impl RestOfSum {
    pub const NOTHING: Self = Self::of(Value::ZERO);

    pub const fn of(value: Value) -> Self {
        Self { value, star: 0, less: Value::ZERO }
    }

    /// A nimber is kept apart, since it may be huge.
    fn plus(self, store: &mut Store, value: Value) -> Result<Self> {
        Ok(match store.as_nimber(value) {
            Some(star) => Self { star: self.star ^ star, ..self },
            None => Self { value: store.add(self.value, value)?, ..self },
        })
    }

    /// Adds the nimber to the value, if it is small.
    pub fn folded(self, store: &mut Store) -> Result<Self> {
        if self.star > MAX_FOLDED_STAR {
            return Ok(self);
        }
        let nimber = store.nimber(self.star)?;
        Ok(Self { value: store.add(self.value, nimber)?, star: 0, ..self })
    }

    /// Whether `mover`, starting, wins when `part` is added.
    fn wins(self, store: &mut Store, part: Value, mover: Side) -> Result<bool> {
        let change = store.subtract(part, self.less)?;
        let terms = match store.as_nimber(change) {
            Some(star) => [self.value, store.nimber(star ^ self.star)?],
            None if self.star == 0 => [self.value, change],
            None => [store.add(self.value, change)?, store.nimber(self.star)?],
        };
        Ok(store.outcome_of_sum(&terms)?.0[mover])
    }
}

/// What the value keys tell.
pub struct ValueReport {
    pub outcome: Outcome,
    /// None if it was not asked for, or is out of reach.
    pub value: Option<Value>,
    pub summary: Option<Summary>,
    /// For a sum, what its moves are judged by.
    pub(super) terms: Option<Added>,
}

#[derive(Clone)]
pub(super) enum Added {
    Exactly(RestOfSum),
    /// The reduced form of each part.
    Reduced(Vec<Value>),
    /// Nothing: the values are out of reach.
    Searched,
}

impl ValueReport {
    pub fn of(store: &mut Store, value: Value, has_summary: bool) -> Result<Self> {
        let summary = has_summary.then(|| store.thermograph(value)).transpose()?;
        let summary = summary.map(|thermograph| Summary::of(&thermograph));
        Ok(Self { outcome: store.outcome(value), value: Some(value), summary, terms: None })
    }
}

impl Summand {
    pub(super) fn small_grundy(&mut self, part: &[i64]) -> Result<u64> {
        let too_large = |_| Error::limit("in a partizan sum, Grundy values must be below 2^64");
        self.grundy(part)?.try_into().map_err(too_large)
    }

    pub(super) fn value(&mut self, store: &mut Store, part: &[i64]) -> Result<Value> {
        match self.component.values() {
            Some(values) => values.value(store, part),
            None => store.nimber(self.small_grundy(part)?),
        }
    }

    /// Whether `mover`, starting, wins the whole.
    fn wins(
        &mut self,
        store: &mut Store,
        part: &[i64],
        rest: RestOfSum,
        mover: Side,
    ) -> Result<bool> {
        if let Some(values) = self.component.values()
            && rest.star == 0
            && rest.less == Value::ZERO
        {
            return values.wins(store, part, rest.value, mover);
        }
        let value = self.value(store, part)?;
        rest.wins(store, value, mover)
    }

    /// A guess at how hard a part is.
    fn size(&self, part: &[i64]) -> usize {
        match self.component.kind().is_partizan.then(|| self.component.write(part)) {
            None => 0,
            Some(Datum::Text(letters)) => 1 + letters.len(),
            Some(_) => 1 + part.len(),
        }
    }

    /// The moves in this part that win the whole.
    pub(super) fn winning_moves(
        &mut self,
        store: &mut Store,
        part: &[i64],
        rest: RestOfSum,
        side: Side,
        budget: &Budget,
    ) -> Result<MoveList<Step>> {
        if self.component.values().is_none() {
            return self.winning_nimbers(store, part, rest, side, budget);
        }
        self.sample(part, side as usize, budget)?.keep(|option| {
            let mut parts = option.parts();
            let Some(first) = parts.next() else {
                return Ok(!rest.wins(store, Value::ZERO, side.other())?);
            };
            let rest = parts.try_fold(rest, |rest, part| {
                self.value(store, part).and_then(|value| rest.plus(store, value))
            })?;
            Ok(!self.wins(store, first, rest, side.other())?)
        })
    }

    /// For an impartial part. All nimbers but a few have the same effect on the rest.
    fn winning_nimbers(
        &mut self,
        store: &mut Store,
        part: &[i64],
        rest: RestOfSum,
        side: Side,
        budget: &Budget,
    ) -> Result<MoveList<Step>> {
        let grundy = self.small_grundy(part)?;
        let offset = rest.star ^ store.as_nimber(rest.less).unwrap_or_default();
        let (telling, remote) = store.telling_nimbers(rest.value)?;
        let mut is_win = |grundy: u64| -> Result<bool> {
            let nimber = store.nimber(grundy)?;
            Ok(!rest.wins(store, nimber, side.other())?)
        };
        let (most_win, mut exceptions) = (is_win(remote ^ offset)?, Vec::new());
        for target in telling.map(|star| star ^ offset) {
            exceptions.extend((is_win(target)? != most_win).then_some(target));
        }
        let mut to_exceptions = MoveList::none();
        for &target in &exceptions {
            budget.check()?;
            to_exceptions.append(self.moves_to(part, Need::Required, &target.into(), budget)?);
        }
        let to_exceptions = to_exceptions.regrouped(|_| ());
        if !most_win {
            return Ok(to_exceptions);
        } else if let Some(avoided) = to_exceptions.all() {
            let all = self.sample(part, 0, budget)?.keep(|_| Ok(true))?;
            if all.count().is_some() {
                return Ok(all.regrouped(|steps| {
                    self.component.dedup_moves(steps);
                    steps.retain(|step| avoided.iter().all(|other| other.left != step.left));
                }));
            }
        }
        // Every value below this part's own can be reached.
        let target = (0..grundy).find(|target| !exceptions.contains(target));
        let some = target.map(|it| self.moves_to(part, Need::Required, &it.into(), budget));
        Ok(MoveList::counted(None, some.transpose()?.map_or(Vec::new(), |it| it.some().to_vec())))
    }
}

/// The parts of a sum, with their games.
pub struct Terms<'a> {
    pub games: &'a mut [Summand],
    pub parts: &'a [Placed],
}

impl Terms<'_> {
    pub(super) fn value_of(&mut self, store: &mut Store, place: usize) -> Result<Value> {
        let Placed { game, part } = &self.parts[place];
        self.games[*game].value(store, part)
    }

    fn hardest(&self) -> usize {
        let size =
            |&place: &usize| self.games[self.parts[place].game].size(&self.parts[place].part);
        if self.parts.len() > 1 { (0..self.parts.len()).max_by_key(size).unwrap_or(0) } else { 0 }
    }

    pub(super) fn all_but(&mut self, store: &mut Store, skipped: usize) -> Result<RestOfSum> {
        let mut places = (0..self.parts.len()).filter(|&place| place != skipped);
        places.try_fold(RestOfSum::NOTHING, |sum, place| {
            self.value_of(store, place).and_then(|value| sum.plus(store, value))
        })
    }

    pub(super) fn total(&mut self, store: &mut Store) -> Result<RestOfSum> {
        let hardest = self.hardest();
        let (others, value) = (self.all_but(store, hardest)?, self.value_of(store, hardest)?);
        others.plus(store, value)
    }

    pub fn value(&mut self, store: &mut Store) -> Result<Value> {
        let RestOfSum { value, star, .. } = self.total(store)?;
        let nimber = store.nimber(star)?;
        store.add(value, nimber)
    }

    /// Whether `mover` wins the sum plus `rest`. The hardest part and the whole get no value.
    pub fn wins(&mut self, store: &mut Store, rest: Value, mover: Side) -> Result<bool> {
        let hardest = self.hardest();
        let others = self.all_but(store, hardest)?;
        let others = RestOfSum { value: store.add(others.value, rest)?, ..others }.folded(store)?;
        match self.parts.get(hardest) {
            Some(Placed { game, part }) => self.games[*game].wins(store, part, others, mover),
            None => others.wins(store, Value::ZERO, mover),
        }
    }

    pub fn outcome(&mut self, store: &mut Store, rest: Value) -> Result<Outcome> {
        Ok(Outcome([self.wins(store, rest, Side::Left)?, self.wins(store, rest, Side::Right)?]))
    }

    fn single(&mut self, store: &mut Store, needs: Needs) -> Result<ValueReport> {
        let Placed { game, part } = &self.parts[0];
        let mut values = self.games[*game].component.values();
        if values.as_mut().map(|it| it.is_value_within_reach(store, part)).transpose()?
            == Some(false)
        {
            let outcome = self.outcome(store, Value::ZERO)?;
            return Ok(ValueReport { outcome, value: None, summary: None, terms: None });
        } else if let Some(values) = values.filter(|_| !needs.value) {
            let summary = values.summary(store, part)?;
            return Ok(ValueReport {
                outcome: summary.outcome,
                value: None,
                summary: Some(summary),
                terms: None,
            });
        }
        self.value_of(store, 0).and_then(|value| ValueReport::of(store, value, needs.summary))
    }

    pub(super) fn add_exactly(&mut self, store: &mut Store, needs: Needs) -> Result<ValueReport> {
        let total = self.total(store)?;
        let whole = store.add_nimber_briefly(total.value, total.star)?;
        let mut worth = ValueReport::of(store, whole.unwrap_or(total.value), needs.summary)?;
        if whole.is_none() {
            // A nimber changes neither the temperature nor the stops of a game that is not a number.
            let nimber = store.nimber(total.star)?;
            (worth.outcome, worth.value) = (store.outcome_of_sum(&[total.value, nimber])?, None);
        }
        Ok(ValueReport { terms: Some(Added::Exactly(total.folded(store)?)), ..worth })
    }
}

/// What is told of a position's value.
#[derive(Clone, Copy)]
pub struct Needs {
    pub value: bool,
    pub summary: bool,
}

impl Front {
    /// The parts of a plain game in normal play, and the store for their values.
    pub fn terms<'a>(&'a mut self, parts: &'a [Placed]) -> Result<(Terms<'a>, &'a mut Store)> {
        let store = or_try_insert(&mut self.store, || Store::new(&self.context.budget))?;
        Ok((Terms { games: &mut self.games, parts }, store))
    }
}

impl Solution<'_> {
    pub(super) fn needs(&self) -> Needs {
        let is_told = |need: Need, least: Detail| match (need, self.parts) {
            (Need::IfCheap, [Placed { game, part }]) => {
                self.front.games[*game].component.detail(part) >= least
            }
            _ => need > Need::Unwanted,
        };
        let value = is_told(self.demand.value, Detail::Value);
        Needs { value, summary: is_told(self.demand.summary, Detail::Summary) }
    }

    /// None if outcomes are all that is wanted.
    pub(super) fn worth(&mut self) -> Result<Option<&ValueReport>> {
        if self.found.worth.is_some() {
            return Ok(self.found.worth.as_deref());
        }
        let (needs, is_sum) = (self.needs(), self.parts.len() > 1);
        if !(needs.value || needs.summary || is_sum && self.demand.moves > Need::Unwanted) {
            return Ok(None);
        } else if let Some(worth) = self.worth_without_values(needs)? {
            return Ok(Some(self.found.worth.insert(Box::new(worth))));
        }
        let insists = self.front.context.plain || self.demand.value == Need::Required;
        let (mut terms, store) = self.front.terms(self.parts)?;
        let worth = match is_sum {
            false => terms.single(store, needs)?,
            true if !insists && let Some(worth) = terms.add_reduced_if_bulky(store, needs)? => {
                worth
            }
            true => terms.add_exactly(store, needs)?,
        };
        Ok(Some(self.found.worth.insert(Box::new(worth))))
    }

    pub(super) fn wins(&mut self, mover: Side) -> Result<bool> {
        if let Some(worth) = self.worth()? {
            return Ok(worth.outcome.0[mover]);
        }
        self.front.outcomes(self.parts)?.wins(Value::ZERO, mover)
    }

    pub(super) fn moves_by_values(&mut self, side: usize) -> Result<MoveList<Move>> {
        let terms = self.worth()?.map_or(Some(Added::Searched), |worth| worth.terms.clone());
        let total = match terms {
            Some(Added::Searched)
                if let Some(moves) = self.moves_by_search(Side::BOTH[side])? =>
            {
                return Ok(moves);
            }
            Some(Added::Reduced(forms)) => return self.moves_by_bounds(&forms, Side::BOTH[side]),
            Some(Added::Exactly(total)) if self.parts.len() > 3 => Some(total),
            _ => None,
        };
        let hardest = self.front.terms(self.parts)?.0.hardest();
        self.moves_beside(Side::BOTH[side], |terms, store, place| match total {
            // What a move changes in a small part is quicker to find than the sum of the others.
            Some(total) if place != hardest => {
                Ok(RestOfSum { less: terms.value_of(store, place)?, ..total })
            }
            _ => terms.all_but(store, place)?.folded(store),
        })
    }

    /// The winning moves, where `rest` gives what stands beside the part in a place.
    pub(super) fn moves_beside(
        &mut self,
        side: Side,
        rest: impl Fn(&mut Terms, &mut Store, usize) -> Result<RestOfSum>,
    ) -> Result<MoveList<Move>> {
        let budget = self.front.context.budget.clone();
        self.in_each_part(|this, place| {
            let (mut terms, store) = this.front.terms(this.parts)?;
            let (rest, Placed { game, part }) =
                (rest(&mut terms, store, place)?, &this.parts[place]);
            terms.games[*game].winning_moves(store, part, rest, side, &budget)
        })
    }
}
