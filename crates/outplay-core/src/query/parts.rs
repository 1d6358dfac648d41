//! `--parts`: how many sums of rows meet a condition.

use super::summary::{marked, modulo, reduced};
use super::{Cell, Findings, Flags, Question, Row, Type};
use crate::QueryContext;
use outplay_base::or_try_insert;
use outplay_base::{Budget, Lease, Record, Result, Sink, UBig};
use outplay_engines::convolution::{Tuples, count_by_xor};
use outplay_engines::partizan::{Store, Value};
use outplay_rules::{Keys, Scope};
use std::collections::BTreeMap;

/// How many rows have each Grundy value, or each partizan value.
pub struct Histogram {
    by_grundy: Vec<u64>,
    by_value: BTreeMap<Value, u64>,
    store: Option<Box<Store>>,
    lease: Lease,
    budget: Budget,
}

impl Histogram {
    pub fn new(budget: &Budget) -> Self {
        let (lease, budget) = (budget.lease("the count of sums"), budget.clone());
        Self { by_grundy: Vec::new(), by_value: BTreeMap::new(), store: None, lease, budget }
    }

    fn store(&mut self) -> Result<&mut Store> {
        Ok(or_try_insert(&mut self.store, || Store::new(&self.budget).map(Box::new))?)
    }

    #[inline]
    pub fn add_row(&mut self, key: usize, kind: Type, row: &mut impl Row) -> Result<()> {
        match kind {
            Type::Value => {
                let value = row.value(key, None, self.store()?)?;
                value.map_or(Ok(()), |value| self.add_value(value, 1))
            }
            _ => {
                let grundy = row.code(key)?.and_then(|grundy| grundy.try_into().ok());
                self.add_grundy(grundy.unwrap_or(usize::MAX), 1)
            }
        }
    }

    #[inline]
    fn add_grundy(&mut self, grundy: usize, rows: u64) -> Result<()> {
        if grundy >= self.by_grundy.len() {
            let length = grundy.saturating_add(1).checked_next_power_of_two().unwrap_or(usize::MAX);
            self.lease.resize(&mut self.by_grundy, length, 0)?;
        }
        self.by_grundy[grundy] += rows;
        Ok(())
    }

    fn add_value(&mut self, value: Value, rows: u64) -> Result<()> {
        self.lease.grow(if self.by_value.contains_key(&value) { 0 } else { 48 })?;
        *self.by_value.entry(value).or_default() += rows;
        Ok(())
    }

    pub fn merge(&mut self, more: &mut Self) -> Result<()> {
        for (grundy, &rows) in more.by_grundy.iter().enumerate() {
            self.add_grundy(grundy, rows)?;
        }
        for (value, rows) in std::mem::take(&mut more.by_value) {
            let value = self.store()?.import(&more.store()?.export(value)?)?;
            self.add_value(value, rows)?;
        }
        Ok(())
    }
}

/// A sum as a row, whose keys are its outcome and one of these.
enum Whole<'a> {
    Grundy(usize),
    Value(Value, &'a mut Store),
}

impl Row for Whole<'_> {
    fn cell(&mut self, key: usize) -> Result<Cell> {
        Ok(match (self, key) {
            (Self::Grundy(grundy), 0) => Cell::Outcome(if *grundy == 0 { 'P' } else { 'N' }),
            (Self::Grundy(grundy), _) => Cell::Int(*grundy as i64),
            (Self::Value(value, store), _) => Cell::of(&store.outcome(*value).letter().into()),
        })
    }

    fn value(&mut self, _: usize, _: Option<&[i64]>, to: &mut Store) -> Result<Option<Value>> {
        let Self::Value(value, store) = self else { return Ok(None) };
        to.import(&store.export(*value)?).map(Some)
    }

    fn record(&mut self) -> Result<Record> {
        Ok(Record::default())
    }
}

/// The condition on the sums.
pub struct Sums(Question);

impl Sums {
    /// `parameters` are all that the condition may see beside the value of the sum.
    pub fn new(parameters: &Scope, is_partizan: bool, context: &QueryContext) -> Result<Self> {
        let value = if is_partizan { ("value", Type::Value) } else { ("grundy", Type::Int) };
        let keys = Keys { types: vec![("outcome", Type::Outcome), value], ..Keys::default() };
        let query = Flags { parts: None, ..context.query.clone() };
        Question::new(parameters, keys, &QueryContext { query, ..context.clone() }).map(Self)
    }

    /// Counts the sums of the rows that `rows` has taken.
    pub fn finish(
        &self,
        mut rows: Findings,
        context: &QueryContext,
        out: &mut dyn Sink,
    ) -> Result<()> {
        let QueryContext { query: flags, budget, .. } = context;
        let (mut sums, mut ticker) = (Findings::new(context), budget.ticker("values", None));
        let mut is_wanted = |mut whole: Whole| {
            ticker.work(256)?;
            sums.take(&self.0, &[], &mut whole)?;
            Ok(std::mem::take(&mut sums.tally.count) == 1)
        };
        let tuples = Tuples { length: flags.parts.unwrap_or(1), are_unordered: flags.unordered };
        let (histogram, mut count) = (&mut rows.histogram, UBig::ZERO);
        if self.0.keys[1].1 == Type::Value {
            let items = Vec::from_iter(std::mem::take(&mut histogram.by_value));
            let store = histogram.store()?;
            for (total, tuples) in store.count_totals(&items, tuples, flags.modulus, budget)? {
                count += if is_wanted(Whole::Value(total, store))? { tuples } else { UBig::ZERO };
            }
        } else {
            histogram.add_grundy(0, 0)?;
            let counts = &histogram.by_grundy;
            let wanted = (0..counts.len()).map(Whole::Grundy).map(is_wanted);
            let wanted = wanted.collect::<Result<Vec<bool>>>()?;
            count = count_by_xor(counts, &wanted, tuples, flags.modulus, budget)?;
        }
        let count = reduced(count, flags.modulus);
        let prose = format!("The count is {count}{}.", modulo(flags.modulus));
        let record = Record { prose: Some(prose), ..Record::default() }.with("count", count);
        out.put(marked(record, rows.basis().and(sums.basis()), context))
    }
}
