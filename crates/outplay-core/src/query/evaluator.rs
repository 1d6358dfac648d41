//! Runs the expressions of a question on one row.

use super::calculator::{Calculator, written};
use super::{Expression, Question, Row, Type};
use outplay_base::or_try_insert;
use outplay_base::words::{join, quote};
use outplay_base::{Budget, Datum, Result, refuse};
use outplay_engines::partizan::Value;
use outplay_rules::evaluate::{Host, Machine};
use outplay_rules::program::ValueOp;

pub struct Evaluator {
    machine: Machine,
    values: Values,
}

/// Most questions have no partizan values, and never make a calculator.
struct Values(Option<Box<Calculator>>, Budget);

impl Values {
    fn calculator(&mut self) -> Result<&mut Calculator> {
        Ok(or_try_insert(&mut self.0, || Calculator::new(&self.1).map(Box::new))?)
    }
}

struct RowHost<'a, R> {
    row: &'a mut R,
    question: &'a Question,
    first_call: usize,
    values: &'a mut Values,
}

impl<R: Row> RowHost<'_, R> {
    #[cold]
    fn value(&mut self, key: usize, of: Option<&[i64]>) -> Result<Option<i64>> {
        let calculator = self.values.calculator()?;
        let value = self.row.value(key, of, &mut calculator.store)?;
        value.map(|value| calculator.hold(value)).transpose()
    }
}

impl<R: Row> Host for RowHost<'_, R> {
    fn key(&mut self, key: usize) -> Result<Option<i64>> {
        let keys = &self.question.keys;
        match keys.get(key) {
            Some((_, Type::Value)) => self.value(key, None),
            Some(_) => self.row.code(key),
            None => Ok(self.row.other(self.first_call + key - keys.len())?.code()),
        }
    }

    fn look_up(&mut self, key: usize, position: &[i64]) -> Result<Option<i64>> {
        let (name, kind) = self.question.keys[key];
        if kind == Type::Value {
            return self.value(key, Some(position));
        }
        match self.row.look_up(key, position)?.map(|cell| cell.code()) {
            Some(None) => refuse!(
                "{} has no value at ({:.200}), where the query reads it",
                quote(name),
                join(position, ", ")
            ),
            code => Ok(code.flatten()),
        }
    }

    fn calculate(&mut self, op: &ValueOp, operands: [i64; 2]) -> Result<i64> {
        self.values.calculator()?.apply(op, operands, &self.question.constants)
    }
}

impl Evaluator {
    pub fn new(budget: &Budget) -> Self {
        Self { machine: Machine::new(budget), values: Values(None, budget.clone()) }
    }

    pub fn calculator(&mut self) -> Result<&mut Calculator> {
        self.values.calculator()
    }

    /// Comes before each row, and forgets the values of the last.
    #[inline]
    pub fn clear(&mut self) {
        self.values.0.take_if(|calculator| !calculator.clear());
    }

    /// An int, a bool or an outcome.
    #[inline]
    pub(super) fn code(
        &mut self,
        expression: &Expression,
        (question, position): (&Question, &[i64]),
        row: &mut impl Row,
    ) -> Result<i64> {
        if let Some(key) = expression.lone_key
            && let Some(value) = row.code(key)?
        {
            return Ok(value);
        }
        let (first_call, values) = (expression.first_call, &mut self.values);
        let host = &mut RowHost { row, question, first_call, values };
        expression.routine.run(&mut self.machine, position, host)
    }

    /// A value in the store of the calculator.
    pub(super) fn value(
        &mut self,
        expression: &Expression,
        place: (&Question, &[i64]),
        row: &mut impl Row,
    ) -> Result<(Value, &mut Calculator)> {
        let (held, calculator) = (self.code(expression, place, row)?, self.calculator()?);
        Ok((calculator.get(held), calculator))
    }

    /// What a computed column holds.
    pub(super) fn datum(
        &mut self,
        expression: &Expression,
        place @ (question, position): (&Question, &[i64]),
        row: &mut impl Row,
    ) -> Result<Datum> {
        Ok(match expression.kind() {
            kind @ (Type::List | Type::Cells) => {
                let (first_call, values) = (expression.first_call, &mut self.values);
                let (program, host) = (
                    &expression.routine.program,
                    &mut RowHost { row, question, first_call, values },
                );
                let entries = self.machine.list(program, position, host)?;
                let bytes = (entries.len() * size_of::<Datum>()) as u128;
                self.values.1.ensure_fits("a computed column", 3 * bytes)?;
                let text = (kind == Type::Cells).then(|| program.shape.word(&entries)).flatten();
                text.map_or_else(|| entries.into(), Datum::Text)
            }
            Type::Value => {
                let (value, calculator) = self.value(expression, place, row)?;
                written(&mut calculator.store, value)?
            }
            Type::Bool => (self.code(expression, place, row)? != 0).into(),
            Type::Outcome => Datum::Symbol(
                char::from(self.code(expression, place, row)? as u8).to_string().into(),
            ),
            _ => self.code(expression, place, row)?.into(),
        })
    }
}
