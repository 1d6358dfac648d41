//! The plain evaluator: the reference for generated code, and where that goes on any trouble.

mod cells;
mod steps;

use crate::arithmetic::{self, Binary, OVERFLOW};
use crate::program::{Node, Op, Program, Type, ValueOp};
use crate::source::{Fault, Span};
use outplay_base::words::{join, quote};
use outplay_base::{Budget, Error, Lease, Result, Ticker};
use outplay_engines::states::Options;
use smallvec::{SmallVec, smallvec};

/// How many ints the lists of one evaluation may hold, and the moves of one position.
pub const MAX_ENTRIES: usize = 1 << 26;

/// What a program asks of the world outside it.
pub trait Host {
    /// A key of the current row, if it has a value.
    fn key(&mut self, _key: usize) -> Result<Option<i64>> {
        Ok(None)
    }

    /// A key of another position, if that is in the domain.
    fn look_up(&mut self, _key: usize, _position: &[i64]) -> Result<Option<i64>> {
        Ok(None)
    }

    /// An operation on partizan values. The operands that it does not have are 0.
    fn calculate(&mut self, _op: &ValueOp, _operands: [i64; 2]) -> Result<i64> {
        Err(Error::input("wrong type: this question takes no partizan values"))
    }

    /// Whether a position with no negative entry is in the domain. It may be reordered.
    fn admit(&mut self, _position: &mut [i64]) -> Result<bool> {
        Ok(true)
    }
}

pub struct Alone;

impl Host for Alone {}

/// The memory of evaluations, kept from one to the next.
pub struct Machine {
    /// The moves so far, and above them the lists being built.
    pub options: Options,
    /// The lists that are complete.
    pub heap: Vec<i64>,
    lease: Lease,
    pub ticker: Ticker,
    pub most_entries: usize,
    /// How many more turns of loops it may make. A run that it ends leaves it at 0.
    pub effort: u64,
    /// How many moves have been dropped as outside the domain.
    pub dropped: u64,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Int(i64),
    Fixed(&'a [i64]),
    /// The start and the length of a list in the heap.
    Heap(usize, usize),
}

enum Stop {
    /// With the loop variables, innermost first.
    Fault(Box<Fault>, Vec<String>),
    Other(Error),
}

type Step<T> = std::result::Result<T, Box<Stop>>;

impl From<Error> for Box<Stop> {
    fn from(error: Error) -> Self {
        Box::new(Stop::Other(error))
    }
}

#[cold]
fn fault(span: Span, message: impl Into<String>) -> Box<Stop> {
    Box::new(Stop::Fault(span.fault(message), Vec::new()))
}

#[cold]
fn outside_list(span: Span, index: i64, length: usize) -> Box<Stop> {
    fault(span, format!("the index {index} is outside a list of length {length}"))
}

#[cold]
fn out_of_effort() -> Box<Stop> {
    Error::limit("the rules take too long to analyse").into()
}

struct Run<'a> {
    machine: &'a mut Machine,
    program: &'a Program,
    position: &'a [i64],
    host: &'a mut dyn Host,
    locals: SmallVec<[Value<'a>; 8]>,
}

impl Machine {
    pub fn new(budget: &Budget) -> Self {
        Self {
            options: Options::default(),
            heap: Vec::new(),
            lease: budget.lease("evaluating the rules"),
            ticker: budget.ticker("positions", None),
            most_entries: MAX_ENTRIES,
            effort: u64::MAX,
            dropped: 0,
        }
    }

    /// Gives generated code room for more words of moves, and a heap of this size.
    #[inline]
    pub fn reserve(&mut self, words: usize, heap: usize) -> Result<()> {
        self.heap.clear();
        self.lease.reserve(&mut self.options.words, words)?;
        self.lease.reserve(&mut self.heap, heap)
    }

    /// The value of an int, a bool or an outcome. A step adds its moves to `options` and gives 0.
    pub fn run(&mut self, program: &Program, position: &[i64], host: &mut dyn Host) -> Result<i64> {
        self.start(program, position, host, |run, root| match root.kind {
            Type::Step => run.step(root).map(|_| 0),
            _ => run.int(root),
        })
    }

    pub fn list(
        &mut self,
        program: &Program,
        position: &[i64],
        host: &mut dyn Host,
    ) -> Result<Vec<i64>> {
        self.start(program, position, host, |run, root| {
            let list = run.list(root)?;
            Ok(entries(&run.machine.heap, list).to_vec())
        })
    }

    fn start<'a, T>(
        &'a mut self,
        program: &'a Program,
        position: &'a [i64],
        host: &'a mut dyn Host,
        work: impl FnOnce(&mut Run<'a>, &'a Node) -> Step<T>,
    ) -> Result<T> {
        self.heap.clear();
        let locals = smallvec![Value::Int(0); program.locals.len()];
        let mut run = Run { machine: self, program, position, host, locals };
        work(&mut run, &program.root).map_err(|stop| match *stop {
            Stop::Other(error) => error,
            Stop::Fault(mut fault, mut facts) => {
                if !position.is_empty() || program.shape.list.is_some() {
                    facts.push(format!("position {}", program.shape.spell_in_full(position)));
                }
                let facts = join(facts.iter().rev(), ", ");
                fault.notes.extend((!facts.is_empty()).then(|| format!("at {facts}")));
                program.error(&fault)
            }
        })
    }

    #[inline]
    fn spend(&mut self, turns: u64) -> Step<()> {
        self.effort = self.effort.saturating_sub(turns);
        if self.effort == 0 {
            return Err(out_of_effort());
        }
        Ok(self.ticker.work(turns.saturating_mul(16))?)
    }

    #[inline]
    fn ensure_room(&self, used: usize, more: u128) -> Step<()> {
        if used as u128 + more <= self.most_entries as u128 { Ok(()) } else { Err(self.no_room()) }
    }

    #[cold]
    fn no_room(&self) -> Box<Stop> {
        let most = self.most_entries;
        Error::limit(format!("a list, or one position's moves, is past the limit of {most} ints"))
            .into()
    }

    #[inline]
    fn add(&mut self, entry: i64) -> Step<()> {
        self.ensure_room(self.options.words.len(), 1)?;
        Ok(self.lease.push(&mut self.options.words, entry)?)
    }

    /// Makes room in the heap, and returns where the new list will be.
    fn allocate(&mut self, length: u128) -> Step<Value<'static>> {
        self.ensure_room(self.heap.len(), length)?;
        self.lease.reserve(&mut self.heap, length as usize)?;
        self.spend(length as u64 / 8)?;
        Ok(Value::Heap(self.heap.len(), length as usize))
    }

    /// A copy at the end of the heap, and its entries.
    fn copy(&mut self, list: Value) -> Step<(Value<'static>, &mut [i64])> {
        let end = self.heap.len();
        let copy = self.allocate(entries(&self.heap, list).len() as u128)?;
        match list {
            Value::Heap(start, length) => self.heap.extend_from_within(start..start + length),
            fixed => self.heap.extend_from_slice(entries(&[], fixed)),
        }
        Ok((copy, &mut self.heap[end..]))
    }
}

fn entries<'a>(heap: &'a [i64], list: Value<'a>) -> &'a [i64] {
    match list {
        Value::Int(_) => &[],
        Value::Fixed(entries) => entries,
        Value::Heap(start, length) => &heap[start..start + length],
    }
}

fn length_of_range(first: i64, last: i64) -> u128 {
    u128::try_from(i128::from(last) - i128::from(first) + 1).unwrap_or(0)
}

impl<'a> Run<'a> {
    fn entries(&self, list: Value<'a>) -> &[i64] {
        entries(&self.machine.heap, list)
    }

    fn bind(&mut self, local: usize, value: &'a Node) -> Step<()> {
        self.locals[local] = match value.kind {
            Type::List | Type::Cells => self.list(value)?,
            _ => Value::Int(self.int(value)?),
        };
        Ok(())
    }

    /// Only for the nodes that most time goes into, since it is written out at each call.
    #[inline(always)]
    fn operand(&mut self, node: &'a Node) -> Step<i64> {
        match node.op {
            Op::Const(value) => Ok(value),
            Op::Coordinate(place) => Ok(self.position[place]),
            Op::Local(local) => {
                Ok(if let Value::Int(value) = self.locals[local] { value } else { 0 })
            }
            Op::Binary(op) => self.binary(op, node),
            Op::Index => self.index(node),
            _ => self.compound_int(node),
        }
    }

    #[inline(never)]
    fn int(&mut self, node: &'a Node) -> Step<i64> {
        self.operand(node)
    }

    /// Most nodes are these, so they get a call of their own, with little to set up.
    #[inline(never)]
    fn binary(&mut self, op: Binary, node: &'a Node) -> Step<i64> {
        let (a, b) = (self.operand(&node.operands[0])?, self.operand(&node.operands[1])?);
        op.apply_in_line(a, b).map_err(|message| fault(node.span, message))
    }

    #[inline(never)]
    fn index(&mut self, node: &'a Node) -> Step<i64> {
        let heap = self.machine.heap.len();
        let (list, index) = (self.list(&node.operands[0])?, self.operand(&node.operands[1])?);
        let entries = self.entries(list);
        let entry = usize::try_from(index).ok().and_then(|index| entries.get(index));
        let &entry = entry.ok_or_else(|| outside_list(node.span, index, entries.len()))?;
        self.machine.heap.truncate(heap);
        Ok(entry)
    }

    #[inline(never)]
    fn compound_int(&mut self, node: &'a Node) -> Step<i64> {
        let heap = self.machine.heap.len();
        self.leaving_lists(node).inspect(|_| self.machine.heap.truncate(heap))
    }

    fn leaving_lists(&mut self, node: &'a Node) -> Step<i64> {
        let Node { op, operands, span, .. } = node;
        let placed = |result: arithmetic::Outcome| result.map_err(|message| fault(*span, message));
        match *op {
            Op::Unary(op) => placed(op.apply(self.int(&operands[0])?)),
            Op::If => {
                let branch = if self.operand(&operands[0])? != 0 { 1 } else { 2 };
                self.operand(&operands[branch])
            }
            Op::Let(local) => {
                self.bind(local, &operands[0])?;
                self.int(&operands[1])
            }
            Op::Cells(op) => self.int_of_cells(op, node),
            Op::Values(ref op) => {
                let mut given = [0; 2];
                for (slot, operand) in given.iter_mut().zip(operands) {
                    *slot = self.int(operand)?;
                }
                Ok(self.host.calculate(op, given)?)
            }
            Op::Exists => Ok(self.step(&operands[0])?.into()),
            Op::Key(key) => self.host.key(key)?.ok_or_else(|| {
                fault(*span, format!("{} has no value here", quote(&self.program.keys[key])))
            }),
            _ => self.of_list(node),
        }
    }

    #[inline(never)]
    fn of_list(&mut self, node: &'a Node) -> Step<i64> {
        let Node { op, operands, span, .. } = node;
        if let (Op::Len, Op::Range, [first, last]) =
            (op, &operands[0].op, &operands[0].operands[..])
        {
            let length = length_of_range(self.int(first)?, self.int(last)?);
            return length.try_into().map_err(|_| fault(*span, OVERFLOW));
        }
        let list = self.list(&operands[0])?;
        let length = self.entries(list).len();
        if matches!(op, Op::Same | Op::Fold(_)) {
            self.machine.spend(length as u64 / 8)?;
        }
        match *op {
            Op::Len => Ok(length as i64),
            Op::Find => {
                let entry = self.int(&operands[1])?;
                Ok(arithmetic::find(self.entries(list), entry))
            }
            Op::Same => {
                let other = self.list(&operands[1])?;
                Ok((self.entries(list) == self.entries(other)).into())
            }
            Op::Fold(op) => match self.entries(list) {
                [] if matches!(op, Binary::Add | Binary::Xor) => Ok(0),
                [] => Err(fault(*span, "the list is empty")),
                [first, rest @ ..] => {
                    (rest.iter().try_fold(*first, |all, &entry| op.apply(all, entry)))
                        .map_err(|message| fault(*span, message))
                }
            },
            Op::LookUp(key) => {
                let position = entries(&self.machine.heap, list);
                let outside =
                    || format!("{} is outside the domain", self.program.shape.spell(position));
                self.host.look_up(key, position)?.ok_or_else(|| fault(*span, outside()))
            }
            _ => unreachable!("{op:?} gives no int"),
        }
    }

    #[inline]
    fn list(&mut self, node: &'a Node) -> Step<Value<'a>> {
        match &node.op {
            Op::ConstList(entries) => Ok(Value::Fixed(entries)),
            Op::Tail(place) => Ok(Value::Fixed(&self.position[*place..])),
            Op::Local(local) => Ok(self.locals[*local]),
            _ => self.compound_list(node),
        }
    }

    #[inline(never)]
    fn compound_list(&mut self, node: &'a Node) -> Step<Value<'a>> {
        let Node { op, operands, span, .. } = node;
        Ok(match op {
            Op::If => {
                let branch = if self.int(&operands[0])? != 0 { 1 } else { 2 };
                self.list(&operands[branch])?
            }
            Op::Let(local) => {
                self.bind(*local, &operands[0])?;
                self.list(&operands[1])?
            }
            Op::Range => {
                let (first, last) = (self.int(&operands[0])?, self.int(&operands[1])?);
                let list = self.machine.allocate(length_of_range(first, last))?;
                self.machine.heap.extend(first..=last);
                list
            }
            Op::Build => {
                let start = self.machine.options.words.len();
                self.step(&operands[0])?;
                let machine = &mut *self.machine;
                let list = machine.allocate((machine.options.words.len() - start) as u128)?;
                machine.heap.extend(machine.options.words.drain(start..));
                list
            }
            Op::Slice => {
                let list = self.list(&operands[0])?;
                let length = self.entries(list).len() as i64;
                let start = self.int(&operands[1])?.clamp(0, length);
                let end = self.int(&operands[2])?.clamp(start - 1, length - 1) + 1;
                match list {
                    Value::Heap(at, _) => Value::Heap(at + start as usize, (end - start) as usize),
                    fixed => Value::Fixed(&entries(&[], fixed)[start as usize..end as usize]),
                }
            }
            Op::Sort => {
                let list = self.list(&operands[0])?;
                let (copy, entries) = self.machine.copy(list)?;
                entries.sort_unstable();
                copy
            }
            Op::Divisors => {
                let number = self.int(&operands[0])?;
                let found =
                    arithmetic::divisors(number).map_err(|message| fault(*span, message))?;
                self.machine.spend(arithmetic::cost_of_divisors(number, found.len()) / 16)?;
                self.machine.copy(Value::Fixed(&found))?.0
            }
            Op::Digits => {
                let digits = arithmetic::digits(self.int(&operands[0])?, self.int(&operands[1])?);
                let digits = digits.map_err(|message| fault(*span, message))?;
                self.machine.copy(Value::Fixed(&SmallVec::<[i64; 64]>::from_iter(digits)))?.0
            }
            Op::Cells(op) => self.list_of_cells(*op, node)?,
            Op::Put => self.put(operands, *span)?,
            _ => unreachable!("{op:?} gives no list"),
        })
    }

    fn put(&mut self, operands: &'a [Node], span: Span) -> Step<Value<'a>> {
        let (list, index, new) =
            (self.list(&operands[0])?, self.int(&operands[1])?, self.list(&operands[2])?);
        let new = SmallVec::<[i64; 8]>::from_slice(self.entries(new));
        let (copy, entries) = self.machine.copy(list)?;
        let (count, length) = (new.len(), entries.len());
        let place = usize::try_from(index)
            .ok()
            .and_then(|index| entries.get_mut(index..)?.get_mut(..count));
        let outside =
            || format!("{count} put at index {index} would not fit in a list of length {length}");
        place.ok_or_else(|| fault(span, outside()))?.copy_from_slice(&new);
        Ok(copy)
    }
}
