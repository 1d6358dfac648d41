//! What the condition of a query says about the rows that can meet it.

use super::trend::{Form, Forms, Trend};
use crate::arithmetic::Binary;
use crate::program::{Node, Op, Program};
use std::ops::RangeInclusive;

#[derive(Default)]
pub struct Filter {
    /// Sums of multiples of coordinates and a constant, none of which is negative.
    bounds: Vec<Form>,
    /// Keys and the constants that they equal.
    pub equalities: Vec<(usize, i64)>,
}

impl Filter {
    pub fn of(condition: &Program) -> Self {
        let mut filter = Self::default();
        filter.read(&condition.root, &mut Forms::default());
        filter
    }

    pub fn has_bounds(&self) -> bool {
        !self.bounds.is_empty()
    }

    fn read(&mut self, node: &Node, forms: &mut Forms) {
        match (&node.op, &node.operands[..]) {
            (Op::If, [first, second, Node { op: Op::Const(0), .. }]) => {
                self.read(first, forms);
                self.read(second, forms);
            }
            (&Op::Let(local), [value, body]) => {
                forms.bind(local, value);
                self.read(body, forms);
            }
            (&Op::Binary(op), [left, right]) => {
                if let (
                    Binary::Equal,
                    (&Op::Key(key), &Op::Const(value)) | (&Op::Const(value), &Op::Key(key)),
                ) = (op, (&left.op, &right.op))
                {
                    self.equalities.push((key, value));
                }
                let (left, right) = (forms.form(left), forms.form(right));
                let (above, below) = (left.clone().plus(-1, &right), right.plus(-1, &left));
                let bounds = match op {
                    Binary::Equal => vec![above, below],
                    Binary::Greater | Binary::AtLeast => vec![above],
                    Binary::Less | Binary::AtMost => vec![below],
                    _ => Vec::new(),
                };
                self.bounds.extend(bounds.into_iter().filter(|bound| bound.rest == Trend::Level));
            }
            _ => {}
        }
    }

    /// Whether a position is within all the bounds on its coordinates.
    pub fn allows(&self, position: &[i64]) -> bool {
        self.bounds.iter().all(|bound| {
            let term =
                |(&at, &by): (&usize, &i64)| Some(i128::from(by) * i128::from(*position.get(at)?));
            let total = bound.constant.map(i128::from).and_then(|constant| {
                bound
                    .factors
                    .iter()
                    .try_fold(constant, |sum, factor| sum.checked_add(term(factor)?))
            });
            total.is_none_or(|total| total >= 0)
        })
    }

    /// The part of `range` that the coordinate after those of `earlier` can be in.
    pub fn narrow(&self, earlier: &[i64], range: &RangeInclusive<i64>) -> RangeInclusive<i64> {
        let (mut first, mut last) = (i128::from(*range.start()), i128::from(*range.end()));
        for bound in &self.bounds {
            let (Some((&place, &factor)), Some(constant)) =
                (bound.factors.last_key_value(), bound.constant)
            else {
                continue;
            };
            if place == earlier.len() {
                let terms = bound
                    .factors
                    .range(..place)
                    .map(|(&at, &by)| i128::from(by) * i128::from(earlier[at]));
                let room =
                    (i128::from(constant) + terms.sum::<i128>()).div_euclid(factor.abs().into());
                if factor > 0 { first = first.max(-room) } else { last = last.min(room) }
            }
        }
        if first > last { RangeInclusive::new(1, 0) } else { first as i64..=last as i64 }
    }
}
