//! A game on a few ints, rewritten so that a table can be filled from it.
//!
//! Every ordering of the symmetric coordinates is written out, so that no position needs sorting.
//! The programs only ever succeed or give up: after a fault the file's own rules run again.

mod amount_ranges;
mod backward;
mod limits;
mod linear;
mod nodes;
mod reach;
mod runs;
mod shortcuts;

pub use linear::Linear;
pub use nodes::{guarded, split_guards};

use super::Finding;
use crate::arithmetic::Unary;
use crate::program::{Node, Op, Program};
use crate::{EndingKind, Player, Rules};
use nodes::{at, entries_of, int, number, or, part_of, rewritten};
use outplay_base::Budget;
use outplay_engines::orderings;
use outplay_engines::tabulation::{MAX_AXES, Run};

const MAX_ORDERINGS: usize = 24;
/// Before the orderings are written out. The analysis takes more than linear time.
const MAX_OPERATIONS: usize = 2000;

#[derive(Clone)]
pub struct Unfolded {
    pub axes: usize,
    pub domain: Option<Node>,
    pub endings: Vec<Ending>,
    /// By side, a step for each rule.
    pub moves: Vec<Vec<Node>>,
    /// A move whose rule is `FIRST_RUN + i` stands for many, which go on as `runs[i]` says. Its one
    /// part holds their number and then the parts of the first, and they are all in the domain.
    pub runs: Vec<Run>,
    blank: Program,
}

#[derive(Clone)]
pub struct Ending {
    pub condition: Node,
    /// By side to move. None is as if that had no move.
    pub results: [Option<Node>; 2],
}

/// For each ordering, the axis that each name stands for.
fn all_orderings(rules: &Rules, axes: usize) -> Finding<Vec<Vec<usize>>> {
    let (mut all, mut ordering) = (Vec::new(), Vec::from_iter(0..axes as i64));
    while all.len() < MAX_ORDERINGS {
        all.push(ordering.iter().map(|&axis| axis as usize).collect());
        if !orderings::advance(&rules.groups, &mut ordering) {
            return Ok(all);
        }
    }
    Err("too many coordinates are symmetric".into())
}

/// What a program does for one ordering, with each part put back in the position's own order.
fn reordered(node: &Node, ordering: &[usize]) -> Node {
    let names = Vec::from_iter(ordering.iter().map(|&axis| int(Op::Coordinate(axis), [])));
    rewritten(at(node, &names), &mut |node| {
        let Some(entries) = entries_of(&node) else { return node };
        let mut placed = Vec::from_iter(ordering.iter().zip(entries));
        placed.sort_by_key(|(axis, _)| **axis);
        part_of(placed.into_iter().map(|(_, entry)| entry).collect())
    })
}

impl Unfolded {
    pub const FIRST_RUN: usize = 1 << 20;

    pub fn of(rules: &Rules, budget: &Budget) -> Finding<Self> {
        let (shape, axes) = (&rules.scope.shape, rules.scope.shape.ints.len());
        if shape.list.is_some() || !(1..=MAX_AXES).contains(&axes) {
            return Err("a position is not a few ints".into());
        }
        let (orderings, mut room) = (all_orderings(rules, axes)?, MAX_OPERATIONS);
        let mut simplified = |program: &Program| -> Finding<Node> {
            room = room.checked_sub(program.root.size()).ok_or("the rules are too long")?;
            Ok(shortcuts::simplified(program.clone().folded(budget).root))
        };
        let variants = |node: &Node| {
            let mut distinct = Vec::new();
            for variant in orderings.iter().map(|ordering| reordered(node, ordering)) {
                distinct.extend((!distinct.contains(&variant)).then_some(variant));
            }
            distinct
        };
        let in_some_order = |test: Node| variants(&test).into_iter().reduce(or).unwrap_or(test);
        let domain = rules.domain.as_ref().map(&mut simplified).transpose()?.map(in_some_order);
        let mut endings = Vec::new();
        for ending in &rules.endings {
            let results = match &ending.kind {
                EndingKind::Score(points) => {
                    let own = simplified(points)?;
                    if variants(&own).len() > 1 {
                        return Err("a score depends on the order of symmetric coordinates".into());
                    }
                    let lost = int(Op::Unary(Unary::Negate), [own.clone()]);
                    let is_own = |side| matches!(ending.result(side, 1), Ok(Some(1)));
                    [0, 1].map(|side| Some(if is_own(side) { &own } else { &lost }.clone()))
                }
                _ => [0, 1].map(|side| ending.result(side, 0).ok().flatten().map(number)),
            };
            let condition = in_some_order(simplified(&ending.condition)?);
            endings.push(Ending { condition, results });
        }
        let mut moves = Vec::new();
        for &player in &[Player::Left, Player::Right][..=usize::from(rules.kind.is_partizan)] {
            let all = simplified(&rules.moves_of(player))?;
            moves.push(all.operands.iter().flat_map(variants).collect());
        }
        let blank = rules.program(Node::step(Op::Each, []));
        Ok(Self { axes, domain, endings, moves, runs: Vec::new(), blank })
    }

    /// A program for the evaluator, from one of the nodes.
    pub fn program(&self, root: &Node) -> Program {
        let locals = vec![String::new(); local_count(root)];
        Program { root: root.clone(), locals, ..self.blank.clone() }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let endings = self.endings.iter().flat_map(|ending| {
            ending.results[..self.moves.len()].iter().flatten().chain([&ending.condition])
        });
        self.domain.iter().chain(endings).chain(self.moves.iter().flatten())
    }

    /// Whether a rule works on bits, so that a coordinate may be a set.
    pub fn has_bit_operations(&self) -> bool {
        use crate::arithmetic::Binary::{And, Or, Power, ShiftLeft, Xor};
        let is_on_bits = |op: &Op| matches!(op, Op::Binary(And | Or | Xor | ShiftLeft | Power));
        self.moves.iter().flatten().any(|rule| rule.has(&is_on_bits))
    }

    pub fn size(&self) -> usize {
        self.nodes().map(Node::size).sum()
    }
}

fn local_count(node: &Node) -> usize {
    let own = nodes::bound_by(&node.op).map_or(0, |local| local + 1);
    node.operands.iter().map(local_count).fold(own, usize::max)
}
