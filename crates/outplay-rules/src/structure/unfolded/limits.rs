//! Bounds on the sum or the difference of two coordinates that every move keeps, such as "the most
//! that was taken is no more than all that was". A sweep leaves out the corners that they cut off.
//!
//! Source: C. Flanagan and K. R. M. Leino, Houdini, an annotation assistant for ESC/Java, 2001.

use super::nodes::{at, binary, conjuncts, entries_of, int, number};
use super::reach::Facts;
use super::{Linear, Unfolded};
use crate::arithmetic::Binary;
use crate::program::{Node, Op, Type};
use crate::structure::Interval;
use outplay_engines::tabulation::Limit;

const MAX_AXES: usize = 3;

impl Unfolded {
    /// Limits that play from `start` stays within, and that the box does not imply.
    pub fn limits(&self, start: &[Interval], bounds: &[Interval]) -> Vec<Limit> {
        let [at_start, in_box] = [start, bounds].map(Facts::in_box);
        let coordinate = |axis| int(Op::Coordinate(axis), []);
        let mut guesses = Vec::new();
        for (a, b) in (0..self.axes.min(MAX_AXES)).flat_map(|a| (0..a).map(move |b| (a, b))) {
            for op in [Binary::Add, Binary::Subtract] {
                let both = binary(op, coordinate(a), coordinate(b));
                let (first, all) = (at_start.bounds(&both), in_box.bounds(&both));
                let limit = |op, end| binary(op, both.clone(), number(end));
                // Play may close a gap that the start has, and yet never cross it.
                let lows = [first.low].into_iter().chain((first.low > 0).then_some(0));
                let highs = [first.high].into_iter().chain((first.high < 0).then_some(0));
                guesses
                    .extend(lows.filter(|&it| it > all.low).map(|it| limit(Binary::AtLeast, it)));
                guesses
                    .extend(highs.filter(|&it| it < all.high).map(|it| limit(Binary::AtMost, it)));
            }
        }
        // Each guess may lean on itself alone, so that none rests on a false one.
        guesses.retain(|guess| {
            let mut facts = Facts::in_play(self, bounds);
            facts.assume(guess, true);
            self.moves.iter().flatten().all(|rule| keeps(rule, guess, &facts))
        });
        guesses.extend(self.domain.iter().flat_map(conjuncts));
        let forms = guesses.iter().flat_map(|test| Linear::of_test(test, true).unwrap_or_default());
        let limit = |mut form: Linear| {
            let mut factors = Vec::new();
            for axis in 0..self.axes {
                let (factor, rest) = form.without(&Op::Coordinate(axis));
                factors.push(factor);
                form = rest;
            }
            let is_slanted = factors.iter().filter(|&&factor| factor != 0).count() > 1;
            Some(Limit { constant: form.number().filter(|_| is_slanted)?, factors })
        };
        forms.filter_map(limit).collect()
    }
}

fn keeps(step: &Node, test: &Node, facts: &Facts) -> bool {
    if let Some(entries) = entries_of(step) {
        let forms = Linear::of_test(&at(test, &entries), true).unwrap_or_default();
        return forms.iter().all(|form| is_natural(form, facts, 2));
    }
    let facts = facts.within(step);
    step.operands.iter().filter(|it| it.kind == Type::Step).all(|step| keeps(step, test, &facts))
}

/// Tries both sides of up to `depth` uses of `min` or `max`.
fn is_natural(form: &Linear, facts: &Facts, depth: u32) -> bool {
    let is_extreme =
        |term: &&(Node, i64)| matches!(term.0.op, Op::Binary(Binary::Min | Binary::Max));
    let Some((atom, factor)) = form.terms.iter().find(is_extreme).filter(|_| depth > 0) else {
        return facts.bounds(&form.node()).low >= 0;
    };
    let holds_with = |operand: &Node| {
        let case =
            form.clone().plus(-factor, &Linear::of(atom)).plus(*factor, &Linear::of(operand));
        is_natural(&case, facts, depth - 1)
    };
    match (atom.op == Op::Binary(Binary::Max)) == (*factor > 0) {
        true => atom.operands.iter().any(holds_with),
        false => atom.operands.iter().all(holds_with),
    }
}
