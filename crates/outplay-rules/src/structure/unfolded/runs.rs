//! Shortens a long loop to the turns that give a move. If those moves go along straight lines,
//! one move stands for them all, and a table reads them without running the rule again.

use super::nodes::{self, at, binary, conjuncts, guarded, int, is_light, list, number, uses};
use super::reach::Facts;
use super::{Linear, Unfolded, local_count};
use crate::arithmetic::Binary;
use crate::program::{Node, Op, Type};
use crate::structure::Interval;
use outplay_engines::states::Tag;
use outplay_engines::tabulation::{MAX_RUN_PARTS, Run};

/// A loop of at most this many turns is left as it is.
const SHORT: i64 = 12;

/// A loop over a range, with the tests that could not be put into its ends.
#[derive(Clone)]
struct Loop {
    local: usize,
    first: Node,
    last: Node,
    tests: Vec<Node>,
}

impl Loop {
    /// Moves the ends in so that a test holds in every turn. False if they cannot say it.
    fn clip(&mut self, test: &Node) -> bool {
        let forms = Linear::of_test(test, true).filter(|_| is_light(test)).unwrap_or_default();
        let lines: Option<Vec<_>> = forms.into_iter().map(|it| it.along(self.local)).collect();
        let Some(lines) = lines.filter(|it| !it.is_empty() && it[0].0 != 0) else { return false };
        for (factor, rest) in lines {
            let mut room = rest.node();
            if factor.abs() > 1 {
                room = binary(Binary::Divide, room, number(factor.abs()));
            }
            let (end, op, bound) = match factor > 0 {
                true => (&mut self.first, Binary::Max, binary(Binary::Subtract, number(0), room)),
                false => (&mut self.last, Binary::Min, room),
            };
            if Linear::of(end).plus(-1, &Linear::of(&bound)).number() != Some(0) {
                *end = binary(op, end.clone(), bound);
            }
        }
        true
    }

    fn require(&mut self, test: Node) {
        if !self.clip(&test) {
            self.tests.push(test);
        }
    }
}

fn is_natural(entry: &Node) -> Node {
    binary(Binary::AtLeast, entry.clone(), number(0))
}

struct Shortener<'a> {
    domain: Option<&'a Node>,
    /// None if no runs are wanted.
    runs: Option<Vec<Run>>,
}

impl Unfolded {
    /// The same game, whose loops are shortened if they can be long in this box.
    pub fn shortened(&self, bounds: &[Interval], has_runs: bool) -> Self {
        let facts = Facts::in_play(self, bounds);
        let mut shortener =
            Shortener { domain: self.domain.as_ref(), runs: has_runs.then(Vec::new) };
        let mut rule = |step: &Node| shortener.step(step, &facts, local_count(step));
        let moves = self.moves.iter().map(|rules| rules.iter().map(&mut rule).collect()).collect();
        Self { moves, runs: shortener.runs.unwrap_or_default(), ..self.clone() }
    }
}

impl Shortener<'_> {
    /// `spare` is a local that the rule does not use.
    fn step(&mut self, step: &Node, facts: &Facts, spare: usize) -> Node {
        let mut step = step.clone();
        if matches!(step.op, Op::Move(_)) {
            return step;
        } else if let (&Op::For(local), [Node { op: Op::Range, operands: ends, .. }, body]) =
            (&step.op, &step.operands[..])
            && facts.bounds(&binary(Binary::Subtract, ends[1].clone(), ends[0].clone())).high
                >= SHORT
        {
            let (first, last) = (ends[0].clone(), ends[1].clone());
            let (mut turns, (tests, body)) =
                (Loop { local, first, last, tests: Vec::new() }, nodes::split_guards(body));
            tests.into_iter().for_each(|test| turns.require(test));
            if let Some(run) = self.run(turns.clone(), body, spare) {
                return run;
            }
            for entry in nodes::parts_of(body).into_iter().flatten().flatten() {
                turns.clip(&is_natural(&entry));
            }
            let range = list(Op::Range, [turns.first, turns.last]);
            step = Node::step(Op::For(local), [range, guarded(turns.tests, body.clone())]);
        }
        let facts = facts.within(&step);
        for body in step.operands.iter_mut().filter(|it| it.kind == Type::Step) {
            *body = self.step(body, &facts, spare);
        }
        step
    }

    fn run(&mut self, mut turns: Loop, body: &Node, spare: usize) -> Option<Node> {
        let (runs, parts, local) = (self.runs.as_mut()?, nodes::parts_of(body)?, turns.local);
        let (&Op::Move(tag), ..=MAX_RUN_PARTS) = (&body.op, parts.len()) else { return None };
        let entries = parts.concat();
        let pace = |entry: &Node| i32::try_from(Linear::of(entry).along(local)?.0).ok();
        let steps = entries.iter().map(pace).collect::<Option<Vec<i32>>>()?;
        for entry in
            entries.iter().filter(|it| !matches!(it.op, Op::Coordinate(_) | Op::Const(0..)))
        {
            turns.require(is_natural(entry));
        }
        if let Some(domain) = self.domain {
            // Its locals would clash with the rule's.
            (local_count(domain) == 0).then_some(())?;
            let tests = parts.iter().flat_map(|part| conjuncts(&at(domain, part)));
            tests.for_each(|test| turns.require(test));
        }
        turns.tests.iter().all(|test| !uses(test, local)).then_some(())?;
        let again = Tag(tag).again();
        let tag = Tag::new(Unfolded::FIRST_RUN + runs.len(), again, false);
        runs.push(Run { steps, again });
        let (variable, last) = (int(Op::Local(local), []), int(Op::Local(spare), []));
        let count = binary(
            Binary::Add,
            binary(Binary::Subtract, last.clone(), variable.clone()),
            number(1),
        );
        let words = [number(entries.len() as i64 + 1), count].into_iter().chain(entries);
        let words = Node::step(Op::Each, Vec::from_iter(words.map(Node::added)));
        turns.tests.insert(0, binary(Binary::AtMost, variable, last));
        let step = guarded(turns.tests, Node::step(Op::Move(tag.0), [words]));
        let step = Node::step(Op::Let(spare), [turns.last, step]);
        Some(Node::step(Op::Let(local), [turns.first, step]))
    }
}
