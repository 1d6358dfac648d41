//! What a programmer would do by hand: test early, keep running totals of a list, and index a list
//! that is searched.

use super::nodes::{binary, guarded, int, is_light, list, number, rewritten, split_guards, uses};
use crate::arithmetic::Binary;
use crate::program::{Node, Op, Type};
use crate::source::Span;

/// How many operations may be copied to do without a local.
const MAX_COPIED: usize = 200;
/// A shorter list is searched.
const MIN_INDEXED: usize = 16;

pub fn simplified(root: Node) -> Node {
    let root = rewritten(root, &mut |node| inlined(Node { span: Span::default(), ..node }));
    rewritten(root, &mut |node| match node.op {
        Op::Fold(op @ (Binary::Add | Binary::Xor)) => {
            from_running_totals(op, &node.operands[0]).unwrap_or(node)
        }
        Op::For(local) if node.has(&|op| matches!(op, Op::Move(_))) => tested_early(local, node),
        _ => node,
    })
}

fn inlined(node: Node) -> Node {
    let (&Op::Let(local), [value, body]) = (&node.op, &node.operands[..]) else { return node };
    let is_it = |op: &Op| *op == Op::Local(local);
    match is_light(value) && value.size() * body.count(&is_it) <= MAX_COPIED {
        true => body.replaced(&|op| is_it(op).then(|| value.clone())),
        false => node,
    }
}

fn constants(entries: Vec<i64>) -> Node {
    list(Op::ConstList(entries.into()), [])
}

/// The list in `list[local]`, if it is a constant.
fn indexed_by(node: &Node, local: usize) -> Option<&[i64]> {
    match (&node.op, &node.operands[..]) {
        (Op::Index, [Node { op: Op::ConstList(entries), .. }, index]) => {
            (index.op == Op::Local(local)).then_some(entries)
        }
        _ => None,
    }
}

/// `sum(a[first..last])` or `sum(a[i] for i in first..last)`, in two look-ups.
fn from_running_totals(op: Binary, source: &Node) -> Option<Node> {
    let (entries, ends, is_clipped) = match (&source.op, &source.operands[..]) {
        (Op::Slice, [Node { op: Op::ConstList(entries), .. }, ends @ ..]) => {
            (&entries[..], ends, true)
        }
        (Op::Build, [Node { op: Op::Each, operands: steps, .. }]) => {
            let [Node { op: Op::For(local), operands, .. }] = &steps[..] else { return None };
            let (range, added) = (&operands[0], &operands[1]);
            (range.op == Op::Range && added.op == Op::Add).then_some(())?;
            (indexed_by(&added.operands[0], *local)?, &range.operands[..], false)
        }
        _ => return None,
    };
    ends.iter().all(|end| is_light(end) && end.size() < MAX_COPIED / 8).then_some(())?;
    // No run of the entries can then overflow.
    entries.iter().try_fold(0i64, |all, entry| all.checked_add(entry.checked_abs()?))?;
    let mut totals = vec![0];
    for &entry in entries {
        totals.push(op.apply(totals[totals.len() - 1], entry).ok()?);
    }
    let (mut first, mut last) = (ends[0].clone(), ends[1].clone());
    if is_clipped {
        first = binary(Binary::Max, first, number(0));
        last = binary(Binary::Min, last, number(entries.len() as i64 - 1));
    }
    let (totals, has_any) =
        (constants(totals), binary(Binary::AtMost, first.clone(), last.clone()));
    let [before, through] = [first, binary(Binary::Add, last, number(1))]
        .map(|count| int(Op::Index, [totals.clone(), count]));
    let undo = if op == Binary::Add { Binary::Subtract } else { op };
    Some(int(Op::If, [has_any, binary(undo, through, before), number(0)]))
}

/// Moves out of a loop the tests that do not use its variable.
fn tested_early(local: usize, node: Node) -> Node {
    let (tests, body) = split_guards(&node.operands[1]);
    let (early, mut late): (Vec<_>, Vec<_>) =
        tests.into_iter().partition(|test| is_light(test) && !uses(test, local));
    let matching = late.first().and_then(|test| matching(local, &node.operands[0], test));
    let source = matching.inspect(|_| drop(late.remove(0))).unwrap_or(node.operands[0].clone());
    guarded(early, Node::step(Op::For(local), [source, guarded(late, body.clone())]))
}

/// In `for i in indices(a) if a[i] == wanted`, the indices that pass.
fn matching(local: usize, source: &Node, test: &Node) -> Option<Node> {
    let (Op::Range, [Node { op: Op::Const(first), .. }, Node { op: Op::Const(last), .. }]) =
        (&source.op, &source.operands[..])
    else {
        return None;
    };
    let (Op::Binary(Binary::Equal), [one, other]) = (&test.op, &test.operands[..]) else {
        return None;
    };
    let (key, wanted) = if uses(one, local) { (one, other) } else { (other, one) };
    let keys = indexed_by(key, local)?
        .get(usize::try_from(*first).ok()?..=usize::try_from(*last).ok()?)?;
    let is_worth = keys.len() >= MIN_INDEXED && wanted.kind == Type::Int;
    (is_worth && is_light(wanted) && !uses(wanted, local)).then_some(())?;
    let mut pairs = Vec::from_iter(keys.iter().copied().zip(*first..));
    radsort::sort_by_key(&mut pairs, |pair| pair.0);
    let (mut distinct, mut starts) = (Vec::new(), vec![0]);
    for run in pairs.chunk_by(|one, other| one.0 == other.0) {
        distinct.push(run[0].0);
        starts.push(starts[starts.len() - 1] + run.len() as i64);
    }
    // Any other key has the empty run at the end.
    starts.push(pairs.len() as i64);
    // The loop's own variable is free to hold the key's place until the loop starts.
    let (starts, place) = (constants(starts), int(Op::Local(local), []));
    let [start, end] = [place.clone(), binary(Binary::Add, place, number(1))]
        .map(|place| int(Op::Index, [starts.clone(), place]));
    let indices = constants(pairs.into_iter().map(|pair| pair.1).collect());
    let run = list(Op::Slice, [indices, start, binary(Binary::Subtract, end, number(1))]);
    Some(list(Op::Let(local), [int(Op::Find, [constants(distinct), wanted.clone()]), run]))
}
