//! One position as a row of a query, which is solved only as far as it is asked about.

use super::columns::Fact;
use super::facts::Layout;
use super::solution::{Demand, Found, Solution};
use super::{Front, Placed, Position, prose};
use crate::component::Notation;
use crate::query::{Cell, Findings, Question, Row};
use crate::{Basis, QueryContext};
use outplay_base::{Datum, ErrorKind, Record, Result};
use outplay_engines::partizan::{Store, Value};

/// What one question takes from the rows of a front, and room for the row at hand.
pub struct RowAnswers {
    pub(super) layout: Layout,
    /// Which of the layout's demands holds while the query is tested.
    pub(super) demand: Demand,
    pub(super) position: Position,
    found: Found,
    pub(super) is_streamed: bool,
}

pub struct CurrentRow<'a> {
    front: &'a mut Front,
    answers: &'a mut RowAnswers,
    entries: &'a [i64],
    /// Its Grundy value or `SOME_WIN`, if a table had that ready. It is then not yet entered.
    ready: Option<i64>,
    is_begun: bool,
}

impl RowAnswers {
    pub fn new(front: &Front, question: &Question, is_row: bool, context: &QueryContext) -> Self {
        let layout = Layout::new(front, question, is_row || context.query.pick_row(), context);
        let demand = layout.demands[usize::from(context.query.print_rows())];
        let position =
            Position { parts: vec![Placed::default()], shown: Datum::Omitted, entries: None };
        Self { layout, demand, position, found: Found::default(), is_streamed: false }
    }

    pub fn row<'a>(&'a mut self, front: &'a mut Front, position: Position) -> CurrentRow<'a> {
        self.position = position;
        CurrentRow { front, answers: self, entries: &[], ready: None, is_begun: false }
    }
}

impl<'a> CurrentRow<'a> {
    /// A row of a table. Unless its value is ready, it has been entered in `answers`.
    #[inline]
    pub(super) fn new(
        front: &'a mut Front,
        answers: &'a mut RowAnswers,
        entries: &'a [i64],
        ready: Option<i64>,
    ) -> Self {
        Self { front, answers, entries, ready, is_begun: false }
    }

    /// Puts a question about a key to another position. None if that is outside the domain.
    fn elsewhere<T>(
        &mut self,
        entries: &[i64],
        ask: impl FnOnce(Solution, &Layout, &Position) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut parts = vec![Placed::default()];
        if !self.front.component().enter(entries, &mut parts[0].part)? {
            return Ok(None);
        }
        let (solution, layout, _) = self.solution()?;
        let other = Position { parts, shown: Datum::Omitted, entries: None };
        let (front, demand, found) = (solution.front, solution.demand, &mut Found::default());
        ask(Solution { front, parts: &other.parts, demand, found }, layout, &other).map(Some)
    }

    /// Turns the record of an earlier row into this row's, which is far quicker than making one.
    /// The two have this many of their first coordinates in common.
    #[inline]
    pub(super) fn rewrite(
        &mut self,
        record: &mut Record,
        unchanged: usize,
        grundy: i64,
    ) -> Result<()> {
        let [(_, Datum::List(numbers)), facts @ ..] = &mut record.fields[..] else {
            return self.record().map(|first| *record = first);
        };
        for (shown, &entry) in numbers.iter_mut().zip(self.entries).skip(unchanged) {
            *shown = entry.into();
        }
        for (_, datum) in facts {
            *datum = match datum {
                Datum::Symbol(_) => if grundy == 0 { "P" } else { "N" }.into(),
                _ => grundy.into(),
            };
        }
        Ok(())
    }

    #[inline]
    fn solution(&mut self) -> Result<(Solution<'_>, &Layout, &Position)> {
        let RowAnswers { layout, demand, position, found, .. } = &mut *self.answers;
        if !std::mem::replace(&mut self.is_begun, true) {
            *found = Found::default();
            if self.ready.is_some() {
                self.front.component().enter(self.entries, &mut position.parts[0].part)?;
            }
        }
        Ok((
            Solution { front: self.front, parts: &position.parts, demand: *demand, found },
            layout,
            position,
        ))
    }

    fn record_in(&mut self, demand: Demand) -> Result<Record> {
        let is_unwritten = self.answers.position.shown == Datum::Omitted;
        if is_unwritten {
            self.answers.position.shown = match self.front.component().notation() {
                Notation::Word(letters) => {
                    Datum::Text(self.entries.iter().map(|&it| letters[it as usize]).collect())
                }
                _ => self.entries.to_vec().into(),
            };
        }
        let (solution, layout, position) = self.solution()?;
        let record = Solution { demand, ..solution }.record(layout, position);
        if is_unwritten {
            self.answers.position.shown = Datum::Omitted;
        }
        record
    }
}

impl Row for CurrentRow<'_> {
    fn cell(&mut self, key: usize) -> Result<Cell> {
        let column = self.answers.layout.columns[key];
        match (self.ready, column.fact) {
            (Some(grundy), Fact::Outcome) => Ok(Cell::Outcome(if grundy == 0 { 'P' } else { 'N' })),
            (Some(grundy @ 0..), Fact::Grundy) => Ok(Cell::Int(grundy)),
            _ => self.solution().and_then(|(mut solution, _, from)| solution.cell(column, from)),
        }
    }

    #[inline]
    fn code(&mut self, key: usize) -> Result<Option<i64>> {
        match (self.ready, self.answers.layout.columns[key].fact) {
            (Some(grundy), Fact::Outcome) => Ok(Some(if grundy == 0 { b'P' } else { b'N' }.into())),
            (Some(grundy @ 0..), Fact::Grundy) => Ok(Some(grundy)),
            _ => Ok(self.cell(key)?.code()),
        }
    }

    fn look_up(&mut self, key: usize, entries: &[i64]) -> Result<Option<Cell>> {
        self.elsewhere(entries, |mut solution, layout, from| {
            solution.cell(layout.columns[key], from)
        })
    }

    fn value(&mut self, key: usize, of: Option<&[i64]>, to: &mut Store) -> Result<Option<Value>> {
        let column = self.answers.layout.columns[key];
        match of {
            Some(entries) => self.elsewhere(entries, |mut it, _, _| it.value_in(column, to)),
            None => self.solution()?.0.value_in(column, to).map(Some),
        }
    }

    #[inline]
    fn basis(&mut self) -> Result<Basis> {
        if self.is_begun { Ok(self.solution()?.0.basis()) } else { Ok(Basis::Search) }
    }

    fn record(&mut self) -> Result<Record> {
        let mut record = self.record_in(self.answers.demand)?;
        if self.answers.is_streamed {
            let position = prose::spell(&self.answers.position.shown);
            record.prose = record.prose.map(|prose| format!("{position}: {prose}"));
        }
        Ok(record)
    }

    /// It is the last row, and is worth all its keys if they are within the limits.
    fn counterexample(&mut self) -> Result<Record> {
        self.is_begun = false;
        match self.record_in(self.answers.layout.demands[1]) {
            Err(error) if error.kind() == ErrorKind::Limit => {
                self.answers.layout.printed.clear();
                self.record_in(Demand::default())
            }
            record => record,
        }
    }
}

#[inline]
pub fn count_unknown(findings: &mut Findings, row: &mut CurrentRow) -> Result<()> {
    if let Some(unknown) = &mut findings.unknown {
        *unknown += u64::from(row.solution()?.0.outcome()? == b'U');
    }
    Ok(())
}
