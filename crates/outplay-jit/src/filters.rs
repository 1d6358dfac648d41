//! Loops over a set of cells. A simple test of the cell is made for all of them at once.

use crate::emit::{Emitter, Held};
use crate::steps::Sink;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use outplay_rules::arithmetic::{Binary, Unary};
use outplay_rules::program::{CellOp, Node, Op};

/// Whether a node is the same in every turn of the loop of `local`, and cannot fail.
pub fn is_fixed(node: &Node, local: usize) -> bool {
    node.operands.is_empty() && node.op != Op::Local(local)
}

impl Emitter<'_> {
    pub fn each_of_set(
        &mut self,
        local: usize,
        set: &Node,
        mut body: &Node,
        sink: Sink,
        stop: Block,
    ) {
        let mut mask = self.mask(set);
        while let (Op::Guard, [test, inner]) = (&body.op, &body.operands[..])
            && let Some(passing) = self.passing(test, local)
        {
            (mask, body) = (self.builder.ins().band(mask, passing), inner);
        }
        match (&body.op, sink) {
            (Op::Add, Sink::Mask(variable)) if body.operands[0].op == Op::Local(local) => {
                self.include(variable, mask)
            }
            _ => self.each_bit(mask, body.size(), sink.is_out(), &mut |emitter, cell| {
                emitter.locals.insert(local, Held::Int(cell));
                emitter.step(body, sink, stop);
            }),
        }
    }

    /// A mask that has each cell for which a test holds, and no other cell of the board or graph.
    fn passing(&mut self, test: &Node, local: usize) -> Option<Value> {
        Some(match (&test.op, &test.operands[..]) {
            (&Op::Const(truth), _) => self.constant_mask(-truth),
            (Op::Unary(Unary::Not), [inner]) => {
                let failing = self.passing(inner, local)?;
                self.builder.ins().bnot(failing)
            }
            (Op::If, [choice, then, otherwise]) => {
                let [choice, then, otherwise] =
                    [choice, then, otherwise].map(|it| self.passing(it, local));
                let (kept, others) =
                    (self.builder.ins().band(choice?, then?), self.without(otherwise?, choice?));
                self.builder.ins().bor(kept, others)
            }
            (&Op::Binary(op @ (Binary::Equal | Binary::Unequal)), [one, other]) => {
                let equal = self
                    .having_letter(one, other, local)
                    .or_else(|| self.having_letter(other, one, local))?;
                if op == Binary::Equal { equal } else { self.builder.ins().bnot(equal) }
            }
            (Op::Exists, [step]) => self.members(step, local)?,
            _ => return None,
        })
    }

    /// For `b[i] == letter`.
    fn having_letter(&mut self, entry: &Node, letter: &Node, local: usize) -> Option<Value> {
        let (Op::Cells(CellOp::Letter), [cells, cell]) = (&entry.op, &entry.operands[..]) else {
            return None;
        };
        (cell.op == Op::Local(local) && is_fixed(cells, local) && is_fixed(letter, local))
            .then_some(())?;
        let (cells, letter) = (self.cells(cells), self.int(letter));
        Some(self.with_letter(cells, letter))
    }

    /// For `i in set`, which is a search of the set for an entry that equals i.
    fn members(&mut self, search: &Node, local: usize) -> Option<Value> {
        let (&Op::For(entry), [set, guard]) = (&search.op, &search.operands[..]) else {
            return None;
        };
        let (Op::Guard, [test, found]) = (&guard.op, &guard.operands[..]) else { return None };
        let is_so = is_fixed(set, local)
            && self.is_set(set)
            && (&test.op, &found.op) == (&Op::Binary(Binary::Equal), &Op::Found)
            && test.operands.iter().map(|it| &it.op).eq(&[Op::Local(entry), Op::Local(local)]);
        is_so.then(|| self.mask(set))
    }
}
