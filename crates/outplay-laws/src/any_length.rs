//! What can be said of a game on a list for every length, though a proof covers only one.

use crate::effort::SECOND;
use crate::formula::{Subject, any_length, xors_of_entries};
use crate::law::Law;
use crate::proof::{Prover, Verdict};
use crate::statement::with_statement;
use outplay_base::{ErrorKind, Result};
use outplay_rules::Rules;
use outplay_rules::arithmetic::Binary;
use outplay_rules::program::{Node, Op};
use std::rc::Rc;

/// A formula is a conjecture for all lengths once it is proved for those up to this.
const PROVED_LENGTHS: usize = 4;

/// A claim about the whole list.
pub struct AnyLength {
    pub formula: String,
    /// For other lengths it is only a conjecture. None if it is proved for all.
    pub proved_lengths: Option<Vec<usize>>,
}

impl Law {
    pub fn for_any_length(&self, subject: Subject) -> Result<Option<AnyLength>> {
        let game = self.game();
        let _cap = game.effort.cap(SECOND);
        let fits = |claim: &str| self.errors_of(claim).map(|it| it.is_some_and(|it| it.is_empty()));
        let is_sum = !game.is_misere && Entrywise::of(&game.rules).is_some();
        for value in xors_of_entries(&game.rules).filter(|_| is_sum) {
            let of_values = format!("grundy == {value}");
            let formula = match subject {
                Subject::Outcome => format!("(outcome == P) == ({value} == 0)"),
                Subject::Grundy => of_values.clone(),
            };
            if fits(&formula)? && self.holds_for_length(&of_values, 1)? {
                return Ok(Some(AnyLength { formula, proved_lengths: None }));
            }
        }
        'claims: for formula in any_length(&game.rules, subject, game.is_misere) {
            if !fits(&formula)? {
                continue;
            }
            let mut lengths = Vec::from_iter(1..=PROVED_LENGTHS);
            for &length in lengths.iter().filter(|&&length| length != game.length()) {
                if !self.holds_for_length(&formula, length)? {
                    continue 'claims;
                }
            }
            lengths.extend(Some(game.length()).filter(|&length| length > PROVED_LENGTHS));
            return Ok(Some(AnyLength { formula, proved_lengths: Some(lengths) }));
        }
        Ok(None)
    }

    fn holds_for_length(&self, claim: &str, length: usize) -> Result<bool> {
        let other = Rc::new(self.game().of_length(length));
        // A fault at another length is none of this one's.
        let prover = match Prover::new(&other) {
            Err(error) if error.kind() != ErrorKind::Input => return Err(error),
            Ok(Ok(prover)) if !prover.first_model().domain.is_empty() => prover,
            _ => return Ok(false),
        };
        let verdict = with_statement(&other, claim, &mut |it| prover.judge_statement(it))?;
        Ok(matches!(verdict.flatten(), Some((_, Verdict::Proved(_)))))
    }
}

/// A game on a list whose every move changes one entry and reads no other. In normal play it is
/// the sum of its entries, so the Grundy law for length 1 answers every length.
#[derive(Clone, Copy)]
pub struct Entrywise {
    /// Whether a move sorts the list.
    pub sorts: bool,
}

impl Entrywise {
    pub fn of(rules: &Rules) -> Option<Self> {
        let (shape, kind) = (&rules.scope.shape, rules.kind);
        let is_list = shape.ints.is_empty() && shape.alphabet.is_none();
        let is_free = rules.domain.is_none() && rules.endings.is_empty();
        let is_plain = kind.has_grundy() && !kind.splits;
        let fits = |&sorts: &bool| rules.moves.iter().all(|it| is_local(&it.step, None, sorts));
        let sorts = [false, true].into_iter().find(fits)?;
        (is_list && is_free && is_plain).then_some(Self { sorts })
    }
}

/// The one operand of a node of this kind.
fn inside<'a>(node: &'a Node, op: &Op) -> Option<&'a Node> {
    node.operands.first().filter(|_| node.op == *op && node.operands.len() == 1)
}

/// Whether it reads and writes the list only at `index`, a local that runs over `indices(list)`.
fn is_local(node: &Node, index: Option<usize>, sorts: bool) -> bool {
    let is_entry = |operands: &[Node]| {
        operands[0].op == Op::Tail(0) && index.is_some_and(|it| operands[1].op == Op::Local(it))
    };
    let is_last_index = |node: &Node| {
        node.op == Op::Binary(Binary::Subtract)
            && inside(&node.operands[0], &Op::Len).is_some_and(|list| list.op == Op::Tail(0))
            && node.operands[1].op == Op::Const(1)
    };
    let new_entry = || {
        let list = inside(inside(inside(node, &Op::Part)?, &Op::Each)?, &Op::AddAll)?;
        let put = if sorts { inside(list, &Op::Sort)? } else { list };
        let entries =
            put.operands.get(2).filter(|_| put.op == Op::Put && is_entry(&put.operands))?;
        inside(inside(inside(entries, &Op::Build)?, &Op::Each)?, &Op::Add)
    };
    match (&node.op, &node.operands[..]) {
        (&Op::For(local), [Node { op: Op::Range, operands: ends, .. }, body])
            if index.is_none() && ends[0].op == Op::Const(0) && is_last_index(&ends[1]) =>
        {
            is_local(body, Some(local), sorts)
        }
        (Op::Index, operands) if is_entry(operands) => true,
        (Op::Part, _) => new_entry().is_some_and(|entry| is_local(entry, index, sorts)),
        (Op::Tail(_), _) => false,
        (Op::Local(local), _) => Some(*local) != index,
        (_, operands) => operands.iter().all(|operand| is_local(operand, index, sorts)),
    }
}
