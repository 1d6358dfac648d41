//! Loops, and the entries and moves that they add.

use super::{Run, Step, Stop, Value, fault};
use crate::arithmetic;
use crate::program::{Node, Op};
use outplay_base::words::join;
use outplay_engines::states::Tag;

impl<'a> Run<'a> {
    /// Returns whether it stopped: at `Found`, or at a part that is outside the domain.
    #[inline(never)]
    pub(super) fn step(&mut self, node: &'a Node) -> Step<bool> {
        match node.op {
            Op::Add => {
                let entry = self.operand(&node.operands[0])?;
                self.machine.add(entry).map(|()| false)
            }
            Op::Guard => Ok(self.operand(&node.operands[0])? != 0 && self.step(&node.operands[1])?),
            _ => self.compound_step(node),
        }
    }

    #[inline(never)]
    fn compound_step(&mut self, node: &'a Node) -> Step<bool> {
        let Node { op, operands, .. } = node;
        match *op {
            Op::Each => {
                for step in operands {
                    if self.step(step)? {
                        return Ok(true);
                    }
                }
            }
            Op::Found => return Ok(true),
            Op::AddAll => {
                let list = self.list(&operands[0])?;
                self.machine.spend(self.entries(list).len() as u64 / 8)?;
                for place in 0..self.entries(list).len() {
                    self.machine.add(self.entries(list)[place])?;
                }
            }
            Op::For(local) => return self.repeat(local, &operands[0], &operands[1]),
            Op::Between(local) => return self.between(local, node),
            Op::Partitions(local) => return self.partitions(local, operands),
            Op::Let(local) => {
                self.bind(local, &operands[0])?;
                return self.step(&operands[1]);
            }
            Op::Part => {
                let start = self.machine.options.words.len();
                self.machine.add(0)?;
                self.step(&operands[0])?;
                let [length, entries @ ..] = &mut self.machine.options.words[start..] else {
                    return Ok(true);
                };
                *length = entries.len() as i64;
                return Ok(entries.iter().any(|&entry| entry < 0) || !self.host.admit(entries)?);
            }
            Op::Move(tag) => {
                let start = self.machine.options.words.len();
                let is_kept = self.movement(Tag(tag), operands);
                if !matches!(is_kept, Ok(true)) {
                    self.machine.options.words.truncate(start);
                }
                self.machine.dropped += u64::from(!is_kept?);
            }
            _ => unreachable!("{op:?} is no step"),
        }
        Ok(false)
    }

    fn movement(&mut self, tag: Tag, operands: &'a [Node]) -> Step<bool> {
        let start = self.machine.options.words.len();
        self.machine.add(0)?;
        if self.step(&operands[0])? {
            return Ok(false);
        } else if let Some(gain) = operands.get(1) {
            let gain = self.int(gain)?;
            self.machine.add(gain)?;
        }
        let words = &mut self.machine.options.words[start..];
        words[0] = tag.with_length(words.len());
        Ok(true)
    }

    /// One turn of a loop.
    #[inline]
    fn turn(&mut self, local: usize, value: Value<'a>, body: &'a Node) -> Step<bool> {
        self.machine.spend(1)?;
        self.locals[local] = value;
        let heap = self.machine.heap.len();
        let has_stopped = self.step(body).map_err(|stop| self.with_variable(stop, local))?;
        self.machine.heap.truncate(heap);
        Ok(has_stopped)
    }

    #[cold]
    fn with_variable(&self, mut stop: Box<Stop>, local: usize) -> Box<Stop> {
        let name = &self.program.locals[local];
        if let (Stop::Fault(_, facts), false) = (&mut *stop, name.is_empty()) {
            facts.push(match self.locals[local] {
                Value::Int(value) => format!("{name} = {value}"),
                list => format!("{name} = [{}]", join(self.entries(list).iter().take(200), ", ")),
            });
        }
        stop
    }

    #[inline(never)]
    fn repeat(&mut self, local: usize, source: &'a Node, body: &'a Node) -> Step<bool> {
        let (list, places) = match (&source.op, &source.operands[..]) {
            (Op::Range, [first, last]) => (None, self.int(first)?..=self.int(last)?),
            _ => self
                .list(source)
                .map(|list| (Some(list), 0..=self.entries(list).len() as i64 - 1))?,
        };
        for place in places {
            let value = list.map_or(place, |list| self.entries(list)[place as usize]);
            if self.turn(local, Value::Int(value), body)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(never)]
    fn partitions(&mut self, local: usize, operands: &'a [Node]) -> Step<bool> {
        let (total, count) = (self.int(&operands[0])?, self.int(&operands[1])?);
        if !arithmetic::has_partition(total, count) {
            return Ok(false);
        }
        let (start, current) = (self.machine.heap.len(), self.machine.allocate(count as u128)?);
        self.machine
            .heap
            .extend((1..count).map(|_| 1).chain((count > 0).then(|| total - count + 1)));
        while !self.turn(local, current, &operands[2])? {
            if !arithmetic::next_partition(&mut self.machine.heap[start..][..count as usize]) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    fn between(&mut self, local: usize, node: &'a Node) -> Step<bool> {
        let (low, high) = (self.list(&node.operands[0])?, self.list(&node.operands[1])?);
        let (length, other) = (self.entries(low).len(), self.entries(high).len());
        if length != other {
            let message =
                format!("the ends have {length} and {other} entries, so an index is outside one");
            return Err(fault(node.span, message));
        } else if self.entries(low).iter().zip(self.entries(high)).any(|(low, high)| low > high) {
            return Ok(false);
        }
        let start = self.machine.heap.len();
        let current = self.machine.copy(low)?.0;
        while !self.turn(local, current, &node.operands[2])? {
            let can_rise =
                |&place: &usize| self.entries(current)[place] < self.entries(high)[place];
            let Some(rising) = (0..length).rfind(can_rise) else { return Ok(false) };
            self.machine.heap[start + rising] += 1;
            for place in rising + 1..length {
                self.machine.heap[start + place] = self.entries(low)[place];
            }
        }
        Ok(true)
    }
}
