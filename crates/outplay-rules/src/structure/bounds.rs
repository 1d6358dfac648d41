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
        let is_whole = |bound: &Form| last_term(bound).is_none_or(|it| it.0 < position.len());
        let fails =
            |bound| partial_sum(bound, position).is_some_and(|sum| sum < 0) && is_whole(bound);
        !self.bounds.iter().any(fails)
    }

    /// The part of `range` that the coordinate after those of `earlier` can be in.
    pub fn narrow(&self, earlier: &[i64], range: &RangeInclusive<i64>) -> RangeInclusive<i64> {
        let (mut first, mut last) = (i128::from(*range.start()), i128::from(*range.end()));
        for bound in &self.bounds {
            if let Some((_, factor)) = last_term(bound).filter(|it| it.0 == earlier.len())
                && let Some(sum) = partial_sum(bound, earlier)
            {
                let room = sum.div_euclid(factor.abs().into());
                if factor > 0 { first = first.max(-room) } else { last = last.min(room) }
            }
        }
        if first > last { RangeInclusive::new(1, 0) } else { first as i64..=last as i64 }
    }
}

/// Its place and its factor.
fn last_term(bound: &Form) -> Option<(usize, i64)> {
    bound.factors.last_key_value().map(|(&place, &factor)| (place, factor))
}

/// The constant, if it is known, and the terms of these first coordinates. Factors are small, so it cannot overflow.
#[inline]
fn partial_sum(bound: &Form, first: &[i64]) -> Option<i128> {
    let term = |(&at, &by): (&usize, &i64)| Some(i128::from(by) * i128::from(*first.get(at)?));
    Some(i128::from(bound.constant?) + bound.factors.iter().map_while(term).sum::<i128>())
}
