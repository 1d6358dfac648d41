//! The rows of ranges of numbers or of words, from the game's tables where it has them.

use super::columns::{Column, Fact};
use super::ranges::Ranges;
use super::{CurrentRow, Front, Position, RowAnswers, count_unknown};
use crate::component::{Need, Notation, OUTSIDE, SOME_WIN, Scope};
use crate::query::{Findings, Shares};
use crate::{QueryContext, positions};
use outplay_base::words::join;
use outplay_base::{Error, Record, Result, Sink};
use outplay_rules::structure::Filter;

/// How many rows a component is asked to look up at once.
const RUN: usize = 512;

impl Front {
    pub(super) fn answer_ranges(
        &mut self,
        text: &str,
        context: &QueryContext,
        findings: &mut Findings,
        out: &mut dyn Sink,
    ) -> Result<()> {
        let ranges = Ranges::read(self.component(), text)?;
        let question = &self.question(ranges.as_ref().map_or(0, |it| it.largest.len()), context)?;
        findings.expect(question);
        let Some(ranges) = &ranges else { return Ok(()) };
        let answers = &mut RowAnswers::new(self, question, true, context);
        let counts_unknown = findings.unknown.is_some();
        let condition = question.condition().filter(|_| !context.plain && !counts_unknown);
        let filter = &condition.map(|it| Filter::of(&it.program)).unwrap_or_default();
        // A lost position is worth 0, so a list of P-positions needs no values.
        let wants_losses = self.wants_losses(filter);
        if wants_losses {
            answers.demand.grundy = answers.layout.demands[0].grundy;
        }
        if context.query.print_rows()
            || (0..answers.layout.columns.len()).any(|key| question.uses(key))
        {
            self.prepare(ranges, answers.demand.grundy)?;
        }
        if ranges.small.is_none() {
            question.ensure_readable(None, false)?;
            return self.for_each_huge(ranges, context, |front, position| {
                let goes_on = findings.take(question, &[], &mut answers.row(front, position))?;
                findings.pass_on(out).map(|()| goes_on)
            });
        }
        let is_bare = |it: &(Column, Need)| matches!(it.0.fact, Fact::Outcome | Fact::Grundy);
        let lists_bare_rows = !context.query.are_given()
            && answers.layout.printed.iter().all(is_bare)
            && self.component().notation() == Notation::Numbers;
        let lists_grundy =
            answers.layout.printed.iter().any(|it| matches!(it.0.fact, Fact::Grundy));
        let looks_up = !context.plain && self.has_grundy() && !context.names("basis");
        let columns = answers.layout.columns.iter().enumerate();
        let read = Vec::from_iter(columns.filter(|it| question.uses(it.0)).map(|it| it.1.fact));
        let has_shares = question.totals_keys_alone()
            && !counts_unknown
            && read.iter().all(|fact| matches!(fact, Fact::Outcome | Fact::Grundy));
        let reads_grundy = read.iter().any(|fact| matches!(fact, Fact::Grundy));
        let (mut values, mut record, mut shares) = ([0; RUN], Record::default(), Shares::default());
        let losses = if wants_losses { self.losses(ranges, filter, context)? } else { None };
        let mut visit = |first: &mut [i64], count: usize| {
            let values = &mut values[..count];
            let is_ready =
                looks_up && !first.is_empty() && self.component().look_up_run(first, values);
            let (start, mut step, mut unchanged) = (first.last().copied().unwrap_or(0), 0, 0);
            loop {
                if is_ready && has_shares {
                    step += shares.add_seen(&values[step..], findings);
                }
                let Some(&value) = values.get(step) else { return Ok(true) };
                first.last_mut().into_iter().for_each(|last| *last = start + step as i64);
                step += 1;
                let is_inside = match is_ready {
                    true => value != OUTSIDE,
                    false => self.component().enter(first, &mut answers.position.parts[0].part)?,
                };
                let ready = is_ready.then_some(value);
                let row = &mut CurrentRow::new(self, answers, first, ready);
                if !is_inside {
                    continue;
                } else if lists_bare_rows && is_ready && (value != SOME_WIN || !lists_grundy) {
                    row.rewrite(&mut record, unchanged, value)?;
                    out.put_copy(&record)?;
                    unchanged = first.len() - 1;
                    continue;
                }
                count_unknown(findings, row)?;
                let (&mut count, &mut sum) = findings.count_and_sum();
                if !findings.take(question, first, row)? && !counts_unknown {
                    return Ok(false);
                } else if has_shares && is_ready && (value != SOME_WIN || !reads_grundy) {
                    shares.note(value, (count, sum), findings);
                } else if findings.has_rows() {
                    findings.pass_on(out)?;
                }
            }
        };
        let Some(mut losses) = losses else {
            return ranges.for_each_run(filter, RUN, &context.budget, &mut visit);
        };
        let mut ticker = context.budget.ticker("rows", Some(losses.len() as u64));
        for (done, position) in losses.iter_mut().enumerate() {
            ticker.tick(64, done as u64)?;
            if !visit(position, 1)? {
                break;
            }
        }
        Ok(())
    }

    /// Whether a condition keeps nothing but P-positions.
    pub(super) fn wants_losses(&self, filter: &Filter) -> bool {
        self.has_grundy() && filter.equalities.contains(&(0, b'P'.into()))
    }

    fn prepare(&mut self, ranges: &Ranges, grundy: Need) -> Result<()> {
        let largest = ranges.largest.iter().map(|range| range.end().clone()).collect();
        self.component().prepare(Some(Scope { largest, rows: ranges.rows(), grundy }))
    }

    /// Visits rows whose numbers are too large for a query, until `visit` returns false.
    fn for_each_huge(
        &mut self,
        ranges: &Ranges,
        context: &QueryContext,
        mut visit: impl FnMut(&mut Self, Position) -> Result<bool>,
    ) -> Result<()> {
        let mut goes_on = true;
        let result = positions::for_each_in(&ranges.largest, 2048, &context.budget, |numbers| {
            let position = Position::single(0, self.component().read(&join(numbers, ","))?)?;
            goes_on = visit(self, position)?;
            if goes_on { Ok(()) } else { Err(Error::cancelled()) }
        });
        if goes_on { result } else { Ok(()) }
    }

    /// The P-positions in the ranges, if a table lists them. They are in order if that can show.
    fn losses(
        &mut self,
        ranges: &Ranges,
        filter: &Filter,
        context: &QueryContext,
    ) -> Result<Option<Vec<smallvec::SmallVec<[i64; 4]>>>> {
        let block = ranges.small.as_deref().unwrap_or_default();
        let (mut found, mut lease) = (Vec::new(), context.budget.lease("the list of P-positions"));
        let mut ticker = context.budget.ticker("positions", None);
        let listed = self.component().for_each_loss(&mut |position| {
            let is_inside = block.iter().zip(position).all(|(range, entry)| range.contains(entry));
            if is_inside && filter.allows(position) {
                lease.push(&mut found, smallvec::SmallVec::from_slice(position))?;
            }
            ticker.work(64)
        });
        if context.query.list_rows() || context.query.pick_row() {
            found.sort_unstable();
        }
        // If they are too many to hold, the rows are tried one by one.
        context.budget.check().map(|()| listed.and_then(Result::ok).map(|()| found))
    }
}
