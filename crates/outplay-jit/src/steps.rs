//! Loops, and the entries and moves that they add.

use crate::emit::{Admission, Emitter, Held, List};
use crate::frame;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;
use outplay_engines::states::Tag;
use outplay_rules::arithmetic::Binary;
use outplay_rules::evaluate::MAX_ENTRIES;
use outplay_rules::program::{Node, Op};

/// Where entries go.
#[derive(Clone, Copy)]
pub enum Sink {
    Out,
    Fold {
        op: Binary,
        total: Variable,
        is_empty: Variable,
    },
    /// Each is a cell, whose bit is set.
    Mask(Variable),
    Count(Variable),
    /// The step adds none.
    Nowhere,
}

impl Sink {
    pub fn is_out(self) -> bool {
        matches!(self, Self::Out)
    }
}

impl Emitter<'_> {
    pub fn add(&mut self, entry: Value, sink: Sink) -> Option<i64> {
        match sink {
            Sink::Fold { op, total, is_empty } => {
                let (so_far, no) = (self.get(total), self.constant(0));
                let so_far = self.binary(op, so_far, entry);
                self.set(total, so_far);
                self.set(is_empty, no);
            }
            Sink::Mask(mask) => {
                let bit = self.bit_of(entry);
                let cell = self.only(bit);
                self.include(mask, cell);
            }
            Sink::Count(count) => {
                let so_far = self.get(count);
                let so_far = self.plus(so_far, 1);
                self.set(count, so_far);
            }
            Sink::Out | Sink::Nowhere => self.push(entry),
        }
        Some(1)
    }

    /// Goes to `stop` at `Found`, or at a part that is outside the domain. Returns how many words
    /// it adds otherwise, if that is fixed.
    pub fn step(&mut self, node: &Node, sink: Sink, stop: Block) -> Option<i64> {
        let operands = &node.operands[..];
        match node.op {
            Op::Each => {
                let each = Vec::from_iter(operands.iter().map(|step| self.step(step, sink, stop)));
                return each.into_iter().sum();
            }
            Op::Add => {
                let entry = self.int(&operands[0]);
                return self.add(entry, sink);
            }
            Op::AddAll => return self.add_all(&operands[0], sink),
            Op::For(local) => return self.each(local, &operands[0], &operands[1], sink, stop),
            Op::Part if self.node.is_some() => self.part_in_table(&operands[0].operands, stop),
            Op::Move(tag) if self.node.is_some() => self.move_in_table(Tag(tag), operands),
            Op::Part if self.masks.is_some() => {
                return self.push_cells(&operands[0].operands[0].operands[0]);
            }
            Op::Part => return self.part(&operands[0], stop),
            Op::Guard => {
                self.choose(&operands[0], &mut |emitter, arm| {
                    (arm == 0).then(|| emitter.step(&operands[1], sink, stop));
                    []
                });
            }
            Op::Found => {
                let [unreached] = self.blocks();
                self.jump(stop, unreached);
            }
            Op::Between(local) => self.between(local, operands, sink, stop),
            Op::Partitions(local) => self.partitions(local, operands, sink, stop),
            Op::Let(local) => {
                self.bind(local, &operands[0]);
                return self.step(&operands[1], sink, stop);
            }
            Op::Move(tag) => self.movement(Tag(tag), operands),
            _ => _ = self.decline(),
        }
        None
    }

    fn each(
        &mut self,
        local: usize,
        source: &Node,
        body: &Node,
        sink: Sink,
        stop: Block,
    ) -> Option<i64> {
        let mut turn = |emitter: &mut Self, value: Value| {
            emitter.locals.insert(local, Held::Int(value));
            emitter.step(body, sink, stop)
        };
        let condition =
            self.admission.and_then(|it| it.condition.as_ref()).map_or(0, |it| it.root.size());
        let cost = body.size() + body.count(&|op| *op == Op::Part) * condition;
        if source.op == Op::Range {
            let ends = [0, 1].map(|end| self.int(&source.operands[end]));
            if self.each_passing_bit(local, ends, body, sink, stop) {
                return None;
            }
            return self.repeat(ends, cost, sink.is_out(), &mut turn);
        } else if self.is_set(source) {
            self.each_of_set(local, source, body, sink, stop);
            return None;
        } else if self.is_stream(source) {
            self.each_cell(source, cost, sink.is_out(), &mut |emitter, cell| {
                _ = turn(emitter, cell)
            });
            return None;
        }
        let list = self.list(source);
        self.each_entry(list, cost, sink.is_out(), &mut |emitter, _, entry| turn(emitter, entry))
    }

    fn between(&mut self, local: usize, operands: &[Node], sink: Sink, stop: Block) {
        let (low, high) = (self.list(&operands[0]), self.list(&operands[1]));
        let differ = self.builder.ins().icmp(IntCC::NotEqual, low.length, high.length);
        self.fault_if(differ);
        let [head, after] = self.blocks();
        self.each_entry(low, 4, false, &mut |emitter, index, least| {
            let most = emitter.entry(high.start, index);
            let is_empty = emitter.builder.ins().icmp(IntCC::SignedGreaterThan, least, most);
            emitter.leave_if(is_empty, after);
            None
        });
        let current = self.copy_to_heap(low);
        let heap = self.get(self.heap);
        self.jump(head, head);
        self.start_turn(operands[2].size(), sink.is_out());
        self.locals.insert(local, Held::List(current));
        self.step(&operands[2], sink, stop);
        self.set(self.heap, heap);
        let ends = [self.constant(1), low.length];
        self.repeat(ends, 8, false, &mut |emitter, from_end| {
            let index = emitter.builder.ins().isub(low.length, from_end);
            let (entry, most) =
                (emitter.entry(current.start, index), emitter.entry(high.start, index));
            let (next, can_rise) = (
                emitter.plus(entry, 1),
                emitter.builder.ins().icmp(IntCC::SignedLessThan, entry, most),
            );
            emitter.set_entry(current.start, index, next);
            emitter.leave_if(can_rise, head);
            let least = emitter.entry(low.start, index);
            emitter.set_entry(current.start, index, least);
            None
        });
        self.jump(after, after);
    }

    fn partitions(&mut self, local: usize, operands: &[Node], sink: Sink, stop: Block) {
        let [total, count] = [0, 1].map(|place| self.int(&operands[place]));
        let [head, after] = self.blocks();
        let is_negative = self.compare(IntCC::SignedLessThan, count, 0);
        self.leave_if(is_negative, after);
        let has_too_many = self.builder.ins().icmp(IntCC::SignedGreaterThan, count, total);
        self.leave_if(has_too_many, after);
        let [has_no_part, has_no_total] =
            [count, total].map(|it| self.compare(IntCC::Equal, it, 0));
        let is_unmet = self.builder.ins().bxor(has_no_part, has_no_total);
        self.leave_if(is_unmet, after);
        let is_too_long = self.compare(IntCC::SignedGreaterThan, count, MAX_ENTRIES as i64);
        self.fault_if(is_too_long);
        let (current, one, last) = (self.allocate(count), self.constant(1), self.plus(count, -1));
        let (first, largest) = (self.constant(0), self.builder.ins().isub(total, last));
        self.repeat([first, last], 4, false, &mut |emitter, index| {
            let is_last = emitter.builder.ins().icmp(IntCC::Equal, index, last);
            let part = emitter.builder.ins().select(is_last, largest, one);
            emitter.set_entry(current.start, index, part);
            None
        });
        let heap = self.get(self.heap);
        self.jump(head, head);
        self.start_turn(operands[2].size(), sink.is_out());
        self.locals.insert(local, Held::List(current));
        self.step(&operands[2], sink, stop);
        self.set(self.heap, heap);
        let has_next = self.call(frame::next_partition, &[current.start, current.length]);
        self.leave_if(has_next, head);
        self.jump(after, after);
    }

    fn movement(&mut self, tag: Tag, operands: &[Node]) {
        let ([dropped, after], start, zero) = (self.blocks(), self.get(self.out), self.constant(0));
        // Else each test on the way may become a jump over the code that leads there.
        self.builder.set_cold_block(dropped);
        self.push(zero);
        let mut words = self.step(&operands[0], Sink::Out, dropped).map(|words| words + 1);
        if let Some(gain) = operands.get(1) {
            let gain = self.int(gain);
            self.push(gain);
            words = words.map(|words| words + 1);
        }
        let (words, shift) = (self.written_since(start, words), self.constant(Tag::LENGTH_SHIFT));
        let length = self.builder.ins().ishl(words, shift);
        let header = self.plus(length, tag.0);
        self.store(header, start, 0);
        self.jump(after, dropped);
        self.set(self.out, start);
        self.jump(after, after);
    }

    fn part(&mut self, entries: &Node, outside: Block) -> Option<i64> {
        let (header, zero) = (self.get(self.out), self.constant(0));
        self.push(zero);
        let start = self.get(self.out);
        let added = self.step(entries, Sink::Out, self.fault);
        let part = List { start, length: self.written_since(start, added) };
        self.store(part.length, header, 0);
        let letters =
            self.admission.and_then(|it| it.rules.scope.shape.alphabet.as_ref()).map(Vec::len);
        // One test serves all the entries: of their signs, or of the largest as an unsigned number.
        let worst = self.variable(0);
        let mut take = |emitter: &mut Self, _: Value, entry: Value| {
            let so_far = emitter.get(worst);
            let so_far = match letters {
                Some(_) => emitter.builder.ins().umax(so_far, entry),
                None => emitter.builder.ins().bor(so_far, entry),
            };
            emitter.set(worst, so_far);
            None
        };
        match added {
            Some(count @ ..=8) => (0..count).for_each(|index| {
                let index = self.constant(index);
                let entry = self.entry(start, index);
                take(self, index, entry);
            }),
            _ => drop(self.each_entry(part, 2, false, &mut take)),
        }
        let worst = self.get(worst);
        let is_outside = match letters {
            Some(letters) => self.compare(IntCC::UnsignedGreaterThan, worst, letters as i64 - 1),
            None => self.compare(IntCC::SignedLessThan, worst, 0),
        };
        self.leave_if(is_outside, outside);
        self.admit(part, outside);
        added.map(|count| count + 1)
    }

    /// Sorts a part, and tests the `where`.
    fn admit(&mut self, part: List, outside: Block) {
        match self.admission {
            Some(Admission { rules, condition: None }) => {
                rules.groups.iter().for_each(|group| self.sort_group(part.start, group))
            }
            Some(Admission { rules, condition: Some(condition) }) if rules.groups.is_empty() => {
                // A part has every int of a position, whatever the length of its list.
                let outer = (
                    std::mem::replace(&mut self.position, part),
                    std::mem::take(&mut self.locals),
                    self.needs.entries,
                );
                let [inside] = self.blocks();
                self.branch(&condition.root, inside, outside);
                self.builder.switch_to_block(inside);
                (self.position, self.locals, self.needs.entries) = outer;
            }
            _ => {
                let is_inside = self.call(frame::admit, &[part.start, part.length]);
                let is_outside = self.compare(IntCC::Equal, is_inside, 0);
                self.leave_if(is_outside, outside);
            }
        }
    }

    fn sort_group(&mut self, start: Value, group: &[usize]) {
        let places = Vec::from_iter(group.iter().map(|&place| self.constant(place as i64)));
        let mut entries = Vec::from_iter(places.iter().map(|&place| self.entry(start, place)));
        for upper in (1..entries.len()).flat_map(|end| (1..=end).rev()) {
            let (a, b) = (entries[upper - 1], entries[upper]);
            (entries[upper - 1], entries[upper]) =
                (self.builder.ins().smin(a, b), self.builder.ins().smax(a, b));
        }
        places
            .into_iter()
            .zip(entries)
            .for_each(|(place, entry)| self.set_entry(start, place, entry));
    }
}
