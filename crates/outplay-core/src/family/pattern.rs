//! `pattern` along a range: a coordinate, a parameter, a side of a board or a number of a graph.

use super::{Along, Axis, Family};
use crate::command::{Answerer, Command};
use crate::component::Notation;
use crate::front::Front;
use crate::front::period::{Pattern, cycle};
use crate::{Basis, CheckpointMode, QueryContext, Verb, keys};
use outplay_base::{Datum, IBig, Lease, Record, Result, Sink, number, refuse};
use outplay_engines::period::{self, Period};
use outplay_engines::sequence::DEFAULT_LIMIT;

const OBSERVED: Basis = Basis::Conjecture("seen in every row of the range");

/// The Grundy values along an axis.
struct Values<'a> {
    axis: &'a Axis,
    name: String,
    values: Vec<IBig>,
    lease: Lease,
}

impl Values<'_> {
    fn at(&self, place: usize) -> IBig {
        &self.axis.first + place
    }

    fn refuse_gap<T>(&self) -> Result<T> {
        let (name, number) = (&self.name, self.at(self.values.len()));
        refuse!(
            "`pattern` needs every row of its range in the domain, and {name} = {number} is not"
        )
    }

    /// The period that counts, with its saltus.
    fn observe(&self) -> Option<(Period, IBig)> {
        let steps = || Vec::from_iter(self.values.windows(2).map(|pair| &pair[1] - &pair[0]));
        let found = period::observe(&self.values, 0).or_else(|| period::observe(&steps(), 1))?;
        let saltus = &self.values[found.preperiod + found.period] - &self.values[found.preperiod];
        (saltus >= IBig::ZERO).then_some((found, saltus))
    }

    fn prose(&self, pattern: &Pattern) -> String {
        let (name, Axis { first, last, .. }, basis) =
            (&self.name, self.axis, pattern.basis.sentence());
        let Some((found @ Period { preperiod, period }, saltus)) = pattern.repeat.clone() else {
            let start = pattern.shown(0..pattern.count);
            return format!(
                "No period is seen as {name} goes from {first} to {last}.\nThe values begin {start}\n{basis}"
            );
        };
        let (start, cycle) = (self.at(preperiod), pattern.shown(cycle(found)));
        let rise = if saltus.is_zero() { String::new() } else { format!(", and rise by {saltus}") };
        let verdict = match pattern.basis {
            Basis::Period(_) => format!("Proved: from {name} = {start} on"),
            _ => format!("Observed, NOT proved: from {name} = {start} up to {last}"),
        };

        format!(
            "{verdict}, the values repeat with period {period}{rise}.\nThe first cycle is {cycle}\n{basis}"
        )
    }
}

impl Sink for Values<'_> {
    fn put(&mut self, record: Record) -> Result<()> {
        self.put_copy(&record)
    }

    fn put_copy(&mut self, record: &Record) -> Result<()> {
        let (number, next) = (self.axis.of_row(record), Some(self.at(self.values.len())));
        match record.get(keys::GRUNDY.0) {
            Some(Datum::Int(value)) if number == next => {
                // The search for the period takes as much again, and a number for each row.
                self.lease.grow(32 + 2 * size_of_val(value.as_sign_words().1) as u128)?;
                self.lease.push(&mut self.values, value.clone())
            }
            _ if number < next => {
                refuse!(
                    "`pattern` runs along one range, so it takes one position for each {}",
                    self.name
                )
            }
            _ => self.refuse_gap(),
        }
    }
}

/// The period of one heap, if a test proves it from the heaps up to the end of the range.
fn proved_period(command: &Command, axis: &Axis, context: &QueryContext) -> Result<Option<Period>> {
    let last = u64::try_from(&axis.last).ok().filter(|&last| last <= DEFAULT_LIMIT as u64);
    let (limit, keeping) = (context.limit.or(last), CheckpointMode::Nothing);
    let context = &QueryContext { limit, keeping, explain: false, ..context.clone() };
    let mut front = Front::open(&command.games, context)?;
    if context.plain || front.only_file().is_some_and(|rules| !rules.scope.shape.is_one_int()) {
        return Ok(None);
    }
    let proved = front.component().sequence().and_then(|sequence| {
        sequence.filter(|it| it.can_prove()).map_or(Ok(None), |it| it.seek_period())
    });
    proved.or_else(|_| context.budget.check().map(|()| None))
}

impl Family {
    /// None if the command has no range.
    pub fn pattern(
        &self,
        (answerer, command): (&mut Answerer, &Command),
        context: &QueryContext,
    ) -> Result<Option<Record>> {
        let (text, boards) = (command.parts[0].1.join(" "), command.board_ranges(answerer)?);
        if self.is_single() && boards.is_none() && !text.contains("..") {
            return Ok(None);
        }
        let notation = match &*answerer {
            Answerer::Front(front) if front.has_grundy() => front.games[0].component.notation(),
            _ => refuse!(
                "`pattern` along a range reads `grundy`, so it takes a plain impartial game"
            ),
        };
        let mut axes = self.axes_with(boards.as_ref());
        if notation == Notation::Numbers {
            let coordinate = |(place, [first, last]): (usize, [IBig; 2])| Axis {
                key: keys::POSITION.0,
                along: Along::Coordinate(place),
                first,
                last,
            };
            axes.extend(number::ends_of_ranges(&text)?.into_iter().enumerate().map(coordinate));
        }
        let varying = Vec::from_iter(axes.iter().filter(|axis| axis.length() > 1));
        let (axis, is_one_heap) = match (&varying[..], &axes[..]) {
            ([_, _, ..], _) => {
                refuse!("`pattern` runs along one range, and this has {}", varying.len())
            }
            (&[axis], all) => (axis, all.len() == 1 && self.is_single()),
            (_, [axis, ..]) => (axis, false),
            _ => refuse!(
                "`pattern` takes a range of a coordinate, a parameter, a side of a board or a number of a graph"
            ),
        };
        context.budget.ensure_fits("the table of values", axis.length().saturating_mul(64))?;
        let lease = context.budget.lease("the table of values");
        let mut values =
            Values { axis, name: axis.name(self, answerer), values: Vec::new(), lease };
        let columns = vec![keys::GRUNDY.0.into()];
        let table = &QueryContext { columns, prose: false, prose_only: false, ..context.clone() };
        self.answer((answerer, command), Verb::Table, table, &mut values)?;
        if values.values.len() as u128 != axis.length() {
            return values.refuse_gap();
        }
        let (found, mut basis) = (values.observe(), Basis::Search);
        if let Some((seen, saltus)) = &found {
            let agrees = |proved: &Period| {
                let start = IBig::from(proved.preperiod).max(axis.first.clone());
                proved.period == seen.period && start == values.at(seen.preperiod)
            };
            let may_prove = is_one_heap && saltus.is_zero();
            let proved = may_prove.then(|| proved_period(command, axis, context)).transpose()?;
            basis = proved.flatten().filter(agrees).map_or(OBSERVED, Basis::Period);
        }
        let (all, value) = (&values.values, &|place: usize| Some(values.values[place].clone()));
        let peak = (0..all.len()).min_by_key(|&place| std::cmp::Reverse(&all[place]));
        let pattern = Pattern {
            first: axis.first.clone(),
            count: all.len(),
            value,
            repeat: found,
            peak,
            basis,
        };
        let own =
            Record { prose: context.prose.then(|| values.prose(&pattern)), ..Record::default() };
        Ok(Some(pattern.record(own, true, context)))
    }
}
