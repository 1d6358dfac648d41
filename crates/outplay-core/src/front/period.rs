//! The answer to `pattern` about a run of Grundy values, along a heap or any other number.

use crate::{Basis, QueryContext, keys};
use outplay_base::words::join;
use outplay_base::{Datum, IBig, Record};
use outplay_engines::period::Period;
use std::ops::Range;

const MAX_LISTED: usize = 10_000;
const MAX_SHOWN: usize = 40;

/// A place counts from the first value.
pub struct Pattern<'a> {
    /// The number that has the first value.
    pub first: IBig,
    pub count: usize,
    /// None outside the domain.
    pub value: &'a dyn Fn(usize) -> Option<IBig>,
    /// The period, and its saltus.
    pub repeat: Option<(Period, IBig)>,
    /// The first place with the largest value.
    pub peak: Option<usize>,
    pub basis: Basis,
}

pub fn cycle(Period { preperiod, period }: Period) -> Range<usize> {
    preperiod..preperiod + period
}

impl Pattern<'_> {
    pub fn is_proved(&self) -> bool {
        matches!(self.basis, Basis::Period(_))
    }

    pub fn shown(&self, places: Range<usize>) -> String {
        let more = if places.len() > MAX_SHOWN { " ..." } else { "" };
        let each = |place| (self.value)(place).map_or("-".into(), |value| value.to_string());
        join(places.take(MAX_SHOWN).map(each), " ") + more
    }

    /// `own` are the caller's keys.
    pub fn record(&self, own: Record, has_saltus: bool, context: &QueryContext) -> Record {
        if self.basis.is_conjecture() && !context.wants(keys::BASIS.0) {
            context.budget.note(&self.basis.sentence());
        }
        let (period, saltus) = self.repeat.clone().unzip();
        let value = |place| Datum::or_null((self.value)(place));
        let listed = |places: fn(Period) -> Range<usize>| {
            let places = period.map(places).filter(|it| self.is_proved() && it.len() <= MAX_LISTED);
            Datum::or_omitted(places.map(|places| Datum::list(places.map(value))))
        };
        let mut record = Record { prose: own.prose, ..Record::default() }
            .with("proved", self.is_proved())
            .with("period", Datum::or_null(period.map(|it| it.period)))
            .with("preperiod", Datum::or_null(period.map(|it| &self.first + it.preperiod)))
            .with("prefix", listed(|found| 0..found.preperiod))
            .with("cycle", listed(cycle))
            .with("heaps_computed", self.count)
            .with("largest_value", Datum::or_null(self.peak.map(value)))
            .with("largest_value_heap", Datum::or_null(self.peak.map(|it| &self.first + it)));
        record.fields.extend(own.fields);
        record.fields.push((keys::BASIS.0, self.basis.key().into()));
        record.fields.extend(has_saltus.then(|| ("saltus", Datum::or_null(saltus))));
        record
    }
}
