//! `pattern`: a proved period where the game allows a proof, and otherwise an observed one.

use super::period::{Pattern, cycle};
use super::{Front, Placed};
use crate::component::{Need, Scope};
use crate::{Basis, QueryContext};
use outplay_base::IBig;
use outplay_base::words::{counted, quote};
use outplay_base::{Datum, Record, Result, refuse};
use outplay_engines::period::{self, Period, Proof};
use outplay_engines::sequence::DEFAULT_LIMIT;
use outplay_engines::take_break::Sparseness;
use std::cmp::Reverse;

/// Without `--limit`, a search ends after this many moves.
const MAX_WORK: u64 = 40_000_000;
/// The value of a heap that is not in the domain.
const OUTSIDE: i32 = -1;
const OBSERVED: Basis = Basis::Conjecture("seen in every heap that was computed");

pub fn refuse_position(operands: &[String]) -> Result<()> {
    if let Some(word) = operands.first() {
        refuse!(
            "`pattern` takes no position, so {} is too much; --limit sets the last heap",
            quote(word)
        );
    }
    Ok(())
}

/// The values of heaps 0, 1, 2, ..., and what is known of them.
struct Heaps<'a> {
    count: usize,
    value: &'a dyn Fn(usize) -> i32,
    proved: Option<Period>,
    sparseness: Option<Sparseness>,
    /// Whether more heaps could show more.
    may_go_on: bool,
}

impl Front {
    pub fn pattern(&mut self, operands: &[String], context: &QueryContext) -> Result<Record> {
        refuse_position(operands)?;
        self.pattern_with_quotient(context, Self::pattern_of_values)
    }

    /// False if `pattern` could search as far as it likes and prove nothing.
    pub fn may_prove_period(&mut self) -> Result<bool> {
        Ok(!self.has_grundy() || self.component().sequence()?.is_some_and(|it| it.can_prove()))
    }

    fn pattern_of_values(&mut self, context: &QueryContext) -> Result<Record> {
        // Only a rules file has an answer for a period that is seen and not proved.
        let observes = self.only_file().is_some();
        let is_one_int = self.only_file().is_none_or(|rules| rules.scope.shape.is_one_int());
        if let Some(record) = self.component().outcome_pattern(context) {
            return record;
        } else if !self.has_grundy() || !is_one_int {
            refuse!("`pattern` takes a plain impartial game whose position is one int");
        } else if let Some(sequence) = self.component().sequence()? {
            let (proved, source) = (sequence.seek_period()?, sequence.source());
            let (value, may_go_on) =
                (&|heap| source.value(heap) as i32, observes || sequence.can_prove());
            let pattern = Heaps {
                count: source.count(),
                value,
                proved,
                sparseness: source.sparseness(),
                may_go_on,
            };
            return pattern.record(observes, context);
        }
        let values = self.search_heaps(context)?;
        Heaps {
            count: values.len(),
            value: &|heap| values[heap],
            proved: None,
            sparseness: None,
            may_go_on: true,
        }
        .record(true, context)
    }

    fn search_heaps(&mut self, context: &QueryContext) -> Result<Vec<i32>> {
        if context.limit.is_none() && context.keeping.values().is_some() {
            refuse!("these rules are searched, so with --checkpoint `pattern` needs a --limit")
        }
        let last = context.limit.unwrap_or(DEFAULT_LIMIT as u64).min(i64::MAX as u64);
        let scope = Scope { largest: vec![last.into()], rows: last.into(), grundy: Need::Required };
        self.component().prepare(Some(scope))?;
        let (mut values, mut lease) = (Vec::new(), context.budget.lease("the table of values"));
        let (mut ticker, mut parts) =
            (context.budget.ticker("heaps", context.limit), [Placed::default()]);
        for heap in 0..=last as i64 {
            let is_inside = self.component().enter(&[heap], &mut parts[0].part)?;
            let value = is_inside.then(|| self.grundy(&parts)).transpose()?;
            lease
                .push(&mut values, value.map_or(OUTSIDE, |it| it.try_into().unwrap_or(i32::MAX)))?;
            ticker.tick(256, heap as u64)?;
            if context.limit.is_none()
                && self.component().work() + self.search.moves_examined() > MAX_WORK
            {
                break;
            }
        }
        Ok(values)
    }
}

/// A repeat counts once it has lasted for twice its preperiod and three of its periods. It comes
/// with its saltus.
fn observe(values: &[i32]) -> Option<(Period, i32)> {
    let repeat = |values: &[i32]| period::prove(values, Proof::UnequalSplit);
    let found = repeat(values)
        .or_else(|| repeat(&Vec::from_iter(values.windows(2).map(|pair| pair[1] - pair[0]))))?;
    let saltus = values[found.preperiod + found.period] - values[found.preperiod];
    (saltus >= 0 && values[found.preperiod..].iter().any(|&it| it != OUTSIDE))
        .then_some((found, saltus))
}

impl Heaps<'_> {
    fn record(self, observes: bool, context: &QueryContext) -> Result<Record> {
        let Self { count, value, proved, mut sparseness, may_go_on } = self;
        let mut found = proved.map(|period| (period, 0));
        if observes && found.is_none() {
            context.budget.ensure_fits("the table of values", 8 * count as u128)?;
            found = observe(&Vec::from_iter((0..count).map(value)));
        }
        let peak =
            (0..count).min_by_key(|&heap| Reverse(value(heap))).filter(|&it| value(it) != OUTSIDE);
        sparseness.take_if(|_| peak.is_none_or(|peak| value(peak) == 0));
        let pattern = Pattern {
            first: IBig::ZERO,
            count,
            value: &|heap| Some(value(heap)).filter(|&it| it != OUTSIDE).map(IBig::from),
            repeat: found.map(|(period, saltus)| (period, saltus.into())),
            peak,
            basis: proved.map_or(found.map_or(Basis::Search, |_| OBSERVED), Basis::Period),
        };
        let sparse =
            |datum: fn(&Sparseness) -> Datum| Datum::or_omitted(sparseness.as_ref().map(datum));
        let prose =
            context.prose.then(|| prose(&pattern, sparseness.as_ref(), observes, may_go_on));
        let own = Record { prose, ..Record::default() }
            .with("mask", sparse(|found| found.mask.into()))
            .with("mask_alternates", sparse(|found| found.alternates.into()))
            .with("rare_heap_count", sparse(|found| found.rare_count.into()))
            .with("last_rare_heap", sparse(|found| Datum::or_null(found.last_rare)))
            .with("rare_heaps", sparse(|found| Datum::or_omitted(found.rare_heaps.clone())));
        Ok(pattern.record(own, observes || context.names("saltus"), context))
    }
}

fn prose(
    pattern: &Pattern,
    sparseness: Option<&Sparseness>,
    observes: bool,
    may_go_on: bool,
) -> String {
    let (last, shown) = (pattern.count - 1, |heaps| pattern.shown(heaps));
    let mut lines = match pattern.repeat.clone() {
        Some((found @ Period { preperiod, period }, _)) if pattern.is_proved() => vec![
            format!("Proved: from heap {preperiod} on, the values repeat with period {period}."),
            format!("The cycle is {}", shown(cycle(found))),
        ],
        Some((found @ Period { preperiod, period }, saltus)) => {
            let rise = if saltus.is_zero() { String::new() } else { format!(" + {saltus}") };
            vec![
                format!(
                    "Observed, NOT proved: grundy(n + {period}) = grundy(n){rise} from heap {preperiod} up to {last}."
                ),
                format!("The first cycle is {}", shown(cycle(found))),
            ]
        }
        None => vec![
            format!(
                "No period is {} heaps 0 to {last}.",
                if observes { "seen in" } else { "proved by" }
            ),
            format!("The values begin {}", shown(0..pattern.count)),
        ],
    };
    if let Some(peak) = pattern.peak {
        lines
            .push(format!("The largest value is {}, first at heap {peak}.", shown(peak..peak + 1)));
    }
    if let Some(Sparseness { mask, alternates, rare_count, last_rare, .. }) = sparseness {
        let manner = if *alternates { ", alternating with the heap's parity," } else { "" };
        let last_rare = last_rare.map(|heap| format!("; the last is {heap}")).unwrap_or_default();
        let heaps = counted(rare_count, "rare heap");
        lines.push(format!("The mask {mask:#x}{manner} leaves {heaps}{last_rare}."));
    }
    let basis = pattern.basis.sentence();
    lines.push(match (pattern.is_proved(), may_go_on) {
        (true, _) => format!(
            "This rests on a proved period: heaps 0 to {last} repeat long enough to force the rest."
        ),
        (false, true) => format!("{basis} To go on, add --limit {}.", 4 * last.max(16)),
        (false, false) => format!("{basis} No test is known that could prove a period here."),
    });
    lines.join("\n")
}
