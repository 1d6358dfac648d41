//! A loop that tests each bit of a number visits only those that pass, with no branch to guess.

use crate::emit::{Emitter, Held};
use crate::filters::is_fixed;
use crate::steps::Sink;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use outplay_rules::arithmetic::Binary;
use outplay_rules::program::{Node, Op};
use outplay_rules::structure::Interval;
use outplay_rules::structure::unfolded::{Linear, guarded, split_guards};

/// The bits that `1 << bit` can name.
const BITS: Interval = Interval { low: 0, high: 62 };

/// A test of the bit of `number` that is `offset` above the loop's variable.
struct BitTest<'a> {
    number: &'a Node,
    offset: i64,
    is_set: bool,
}

impl<'a> BitTest<'a> {
    /// From `n >> k & 1` or `n & 1 << k`, compared with a constant.
    fn of(test: &'a Node, local: usize) -> Option<Self> {
        let operands = |node: &'a Node, op: Binary| match &node.operands[..] {
            [left, right] if node.op == Op::Binary(op) => Some((left, right)),
            _ => None,
        };
        let (&Op::Binary(comparison), [bit, wanted]) = (&test.op, &test.operands[..]) else {
            return None;
        };
        let (left, right) = operands(bit, Binary::And)?;
        let is_lowest = right.op == Op::Const(1);
        let (number, place) = match is_lowest {
            true => operands(left, Binary::ShiftRight)?,
            false => {
                (left, operands(right, Binary::ShiftLeft).filter(|it| it.0.op == Op::Const(1))?.1)
            }
        };
        let is_set = match (comparison, &wanted.op) {
            (Binary::Equal, Op::Const(0)) => false,
            (Binary::Unequal | Binary::Greater, Op::Const(0)) => true,
            (Binary::Equal, Op::Const(1)) if is_lowest => true,
            _ => return None,
        };
        let (1, offset) = Linear::of(place).along(local)? else { return None };
        is_fixed(number, local).then_some(Self { number, offset: offset.number()?, is_set })
    }
}

impl Emitter<'_> {
    /// Writes the loop over a range if its first test is of a bit. Returns whether it did.
    pub fn each_passing_bit(
        &mut self,
        local: usize,
        ends: [Value; 2],
        body: &Node,
        sink: Sink,
        stop: Block,
    ) -> bool {
        let (tests, inner) = split_guards(body);
        let Some(BitTest { number, offset, is_set }) =
            tests.first().and_then(|it| BitTest::of(it, local))
        else {
            return false;
        };
        let turns = Interval::new(self.bounds(ends[0]).low, self.bounds(ends[1]).high);
        if turns.low > turns.high
            || !turns.is_within(Interval::new(BITS.low - offset, BITS.high - offset))
        {
            return false;
        }
        let ([after], number) = (self.blocks(), self.int(number));
        let is_empty = self.builder.ins().icmp(IntCC::SignedGreaterThan, ends[0], ends[1]);
        self.leave_if(is_empty, after);
        let [first, past] = [(ends[0], 1), (ends[1], 2)].map(|(end, bit)| {
            let (bit, place) = (self.constant(bit), self.plus(end, offset));
            self.builder.ins().ishl(bit, place)
        });
        let range = self.builder.ins().isub(past, first);
        let passing = if is_set { number } else { self.builder.ins().bnot(number) };
        let passing = self.builder.ins().band(passing, range);
        let (left, rest) = (self.variable(0), guarded(tests[1..].to_vec(), inner.clone()));
        self.set(left, passing);
        self.repeat_until(body.size(), sink.is_out(), &mut |emitter, done| {
            let bits = emitter.get(left);
            let is_empty = emitter.compare(IntCC::Equal, bits, 0);
            emitter.leave_if(is_empty, done);
            let (place, below) = (emitter.builder.ins().ctz(bits), emitter.plus(bits, -1));
            let later = emitter.builder.ins().band(bits, below);
            emitter.set(left, later);
            let variable = emitter.plus(place, -offset);
            let variable = emitter.bounded(variable, turns);
            emitter.locals.insert(local, Held::Int(variable));
            emitter.step(&rest, sink, stop);
        });
        self.jump(after, after);
        true
    }
}
