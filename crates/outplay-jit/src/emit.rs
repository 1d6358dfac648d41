//! The function being written: its memory, its exits and its loops. `ints`, `lists`, `steps` and
//! `cells` write the operations.

use crate::frame::{self, DONE, FAULT, Frame, Helper, OUT_FULL, TIRED};
use crate::masks::{CellsValue, Masks};
use crate::steps::Sink;
use crate::table::{NodeWriter, TablePlan};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Variable};
use outplay_engines::boards::masks::Layout;
use outplay_rules::Rules;
use outplay_rules::arithmetic::Binary;
use outplay_rules::program::{Program, Type};
use outplay_rules::structure::Interval;
use std::collections::HashMap;
use std::mem::offset_of;
use std::sync::Arc;

/// How many operations unrolling may add to a function.
const UNROLLED_OPERATIONS: usize = 8000;
const MAX_UNROLLED_TURNS: i64 = 32;
/// In a table, a loop of at most this many turns takes its fuel before it starts.
const MAX_PREPAID_TURNS: u128 = 1 << 20;

/// The domain of the game whose moves are listed.
pub struct Admission {
    pub rules: Arc<Rules>,
    pub condition: Option<Program>,
}

/// The positions that a function takes.
#[derive(Clone, Copy)]
pub enum Input {
    Any,
    OfLength(usize),
    Masks(Layout),
}

/// What a function does.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    Run(&'a Program, Option<&'a Admission>, Input),
    Fill(&'a TablePlan),
}

/// What the function needs from whoever runs it.
#[derive(Default)]
pub struct Needs {
    /// The least length of a position.
    pub entries: usize,
    /// Room is tested once in each turn of a loop, so this many words may be written past it.
    pub slack: usize,
    /// The function holds their addresses.
    pub lists: Vec<Arc<[i64]>>,
}

#[derive(Clone, Copy)]
pub struct List {
    pub start: Value,
    pub length: Value,
}

#[derive(Clone, Copy)]
pub enum Held {
    Int(Value),
    List(List),
    /// An ascending list of cells, as a mask.
    Set(Value),
    Cells(CellsValue),
}

pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub admission: Option<&'a Admission>,
    pub position: List,
    /// In a table they are here, and not in memory.
    pub coordinates: Vec<Value>,
    pub node: Option<NodeWriter<'a>>,
    /// Whether the blocks that are made now will seldom run.
    pub is_cold: bool,
    /// By the start of a constant list, its entries.
    pub constant_lists: HashMap<Value, Arc<[i64]>>,
    /// By the start of a list, what is known of its entries.
    pub entry_bounds: HashMap<Value, Interval>,
    /// Only for a board or a graph.
    pub masks: Option<Masks>,
    pub locals: HashMap<usize, Held>,
    pub out: Variable,
    pub heap: Variable,
    pub needs: Needs,
    pub fault: Block,
    frame: Value,
    fuel: Variable,
    /// Takes the status.
    exit: Block,
    helper: SigRef,
    bounds: HashMap<Value, Interval>,
    unrolling_left: usize,
    has_declined: bool,
}

impl<'a> Emitter<'a> {
    /// None if the program has an operation for which no code is written.
    pub fn function(
        mut builder: FunctionBuilder<'a>,
        task: Task<'a>,
        target: TargetFrontendConfig,
    ) -> Option<Needs> {
        let [entry, fault, exit] = [(); 3].map(|()| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let status = builder.append_block_param(exit, I64);
        let [frame, start, given_length] =
            [0, 1, 2].map(|place| builder.block_params(entry)[place]);
        let mut helper = Signature::new(target.default_call_conv);
        helper.params.extend([AbiParam::new(I64); 4]);
        helper.returns.push(AbiParam::new(I64));
        let [out, heap, fuel] = [(); 3].map(|()| builder.declare_var(I64));
        let mut emitter = Self {
            helper: builder.import_signature(helper),
            builder,
            admission: if let Task::Run(_, admission, _) = task { admission } else { None },
            position: List { start, length: given_length },
            coordinates: Vec::new(),
            node: None,
            is_cold: false,
            constant_lists: HashMap::new(),
            entry_bounds: HashMap::new(),
            masks: None,
            locals: HashMap::new(),
            out,
            heap,
            needs: Needs::default(),
            fault,
            frame,
            fuel,
            exit,
            bounds: HashMap::new(),
            unrolling_left: match task {
                Task::Run(.., Input::Any) => 0,
                Task::Run(.., Input::OfLength(_)) => UNROLLED_OPERATIONS,
                Task::Run(.., Input::Masks(_)) | Task::Fill(_) => UNROLLED_OPERATIONS / 40,
            },
            has_declined: false,
        };
        emitter.body(task);
        let Self { mut builder, needs, has_declined: false, .. } = emitter else { return None };
        builder.switch_to_block(fault);
        builder.set_cold_block(fault);
        let faulty = builder.ins().iconst(I64, FAULT);
        builder.ins().jump(exit, &[faulty.into()]);
        builder.switch_to_block(exit);
        builder.set_cold_block(exit);
        builder.ins().return_(&[status]);
        builder.seal_all_blocks();
        builder.finalize(target);
        Some(needs)
    }

    /// Leaves the whole program to the evaluator, and gives a value to go on with meanwhile.
    pub fn decline(&mut self) -> Value {
        self.has_declined = true;
        self.constant(0)
    }

    fn body(&mut self, task: Task<'a>) {
        let (out, fuel) = (offset_of!(Frame, out), offset_of!(Frame, fuel));
        for (variable, field) in
            [(self.out, out), (self.heap, offset_of!(Frame, heap)), (self.fuel, fuel)]
        {
            let value = self.field(field);
            self.set(variable, value);
        }
        match task {
            Task::Run(program, _, input) => self.program(program, input),
            Task::Fill(plan) => self.fill(plan, self.position.start),
        }
        let done = self.constant(DONE);
        self.finish(done);
    }

    /// Returns from the function, and tells how much fuel is left.
    pub fn finish(&mut self, status: Value) {
        let fuel = self.get(self.fuel);
        self.store(fuel, self.frame, offset_of!(Frame, fuel));
        self.builder.ins().return_(&[status]);
    }

    fn program(&mut self, program: &Program, input: Input) {
        match input {
            Input::Any => {}
            Input::OfLength(length) => self.position.length = self.constant(length as i64),
            Input::Masks(layout) => self.read_masks(program, layout),
        }
        if program.root.kind == Type::Step {
            self.step(&program.root, Sink::Out, self.fault);
        } else {
            let value = self.int(&program.root);
            self.store(value, self.frame, offset_of!(Frame, result));
        }
        let out = self.get(self.out);
        self.store(out, self.frame, offset_of!(Frame, out));
    }

    pub fn constant(&mut self, number: i64) -> Value {
        let value = self.builder.ins().iconst(I64, number);
        self.bounded(value, Interval::only(number))
    }

    /// Notes what holds of a new value wherever it can be used.
    pub fn bounded(&mut self, value: Value, bounds: Interval) -> Value {
        self.bounds.insert(value, bounds);
        value
    }

    pub fn bounds(&self, value: Value) -> Interval {
        self.bounds.get(&value).copied().unwrap_or(Interval::ALL)
    }

    pub fn known(&self, value: Value) -> Option<i64> {
        self.bounds(value).single()
    }

    /// Without a test for overflow.
    pub fn plus(&mut self, value: Value, number: i64) -> Value {
        if let Some(known) = self.known(value) {
            return self.constant(known.wrapping_add(number));
        }
        let (bounds, fits) =
            Interval::binary(Binary::Add, self.bounds(value), Interval::only(number));
        let number = self.constant(number);
        let sum = self.builder.ins().iadd(value, number);
        self.bounded(sum, if fits { bounds } else { Interval::ALL })
    }

    pub fn compare(&mut self, test: IntCC, value: Value, number: i64) -> Value {
        let number = self.constant(number);
        self.builder.ins().icmp(test, value, number)
    }

    pub fn variable(&mut self, number: i64) -> Variable {
        let (variable, value) = (self.builder.declare_var(I64), self.constant(number));
        self.set(variable, value);
        variable
    }

    pub fn get(&mut self, variable: Variable) -> Value {
        self.builder.use_var(variable)
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        self.builder.def_var(variable, value);
    }

    pub fn field(&mut self, offset: usize) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), self.frame, offset as i32)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: usize) {
        self.builder.ins().store(MemFlagsData::trusted(), value, address, offset as i32);
    }

    /// The address `index` ints after `start`.
    pub fn address(&mut self, start: Value, index: Value) -> Value {
        if let Some(index) = self.known(index) {
            return self.plus(start, index.wrapping_mul(8));
        }
        let three = self.constant(3);
        let bytes = self.builder.ins().ishl(index, three);
        self.builder.ins().iadd(start, bytes)
    }

    /// How many ints lie between `start` and the top of the output, if that is not known already.
    pub fn written_since(&mut self, start: Value, known: Option<i64>) -> Value {
        if let Some(count) = known {
            return self.constant(count);
        }
        let (end, three) = (self.get(self.out), self.constant(3));
        let bytes = self.builder.ins().isub(end, start);
        self.builder.ins().ushr(bytes, three)
    }

    pub fn entry(&mut self, start: Value, index: Value) -> Value {
        let place = self.known(index).and_then(|index| usize::try_from(index).ok());
        if let Some(&entry) =
            self.constant_lists.get(&start).zip(place).and_then(|(list, at)| list.get(at))
        {
            return self.constant(entry);
        }
        let address = self.address(start, index);
        let entry = self.builder.ins().load(I64, MemFlagsData::trusted(), address, 0);
        self.bounded(entry, self.entry_bounds.get(&start).copied().unwrap_or(Interval::ALL))
    }

    pub fn set_entry(&mut self, start: Value, index: Value, value: Value) {
        let address = self.address(start, index);
        self.store(value, address, 0);
    }

    pub fn push(&mut self, value: Value) {
        let top = self.get(self.out);
        self.store(value, top, 0);
        let top = self.plus(top, 8);
        self.set(self.out, top);
        self.needs.slack += 1;
    }

    pub fn blocks<const N: usize>(&mut self) -> [Block; N] {
        [(); N].map(|()| {
            let block = self.builder.create_block();
            if self.is_cold {
                self.builder.set_cold_block(block);
            }
            block
        })
    }

    /// Ends this block with a jump, and goes on in another.
    pub fn jump(&mut self, to: Block, next: Block) {
        self.builder.ins().jump(to, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn leave_if(&mut self, condition: Value, to: Block) {
        let [next] = self.blocks();
        self.builder.ins().brif(condition, to, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn fault_if(&mut self, condition: Value) {
        self.leave_if(condition, self.fault);
    }

    pub fn exit_if(&mut self, condition: Value, status: Value) {
        let [next] = self.blocks();
        self.builder.ins().brif(condition, self.exit, &[status.into()], next, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn call(&mut self, helper: Helper, arguments: &[Value]) -> Value {
        let (address, zero) = (self.constant(helper as usize as i64), self.constant(0));
        let padded = [&[self.frame], arguments, &[zero; 3]].concat();
        let call = self.builder.ins().call_indirect(self.helper, address, &padded[..4]);
        let status = self.builder.inst_results(call)[0];
        self.exit_if(status, status);
        self.field(offset_of!(Frame, result))
    }

    /// Takes fuel, and gives whether it has run out.
    pub fn spend(&mut self, cost: Value) -> Value {
        let fuel = self.get(self.fuel);
        let fuel = self.builder.ins().isub(fuel, cost);
        self.set(self.fuel, fuel);
        self.compare(IntCC::SignedLessThan, fuel, 0)
    }

    /// A table's code returns for more fuel, since a call would keep its values out of registers.
    pub fn spend_or_return(&mut self, cost: Value) {
        let (is_empty, tired) = (self.spend(cost), self.constant(TIRED));
        self.exit_if(is_empty, tired);
    }

    /// Starts a turn of a loop: takes fuel for it, and tests the room for what it adds.
    pub fn start_turn(&mut self, cost: usize, adds: bool) {
        let cost = self.constant(cost as i64);
        if self.node.is_some() {
            self.spend_or_return(cost);
        } else {
            self.spend_or_refuel(cost);
        }
        if adds {
            let top = self.get(self.out);
            self.ensure_room(top);
        }
    }

    pub fn spend_or_refuel(&mut self, cost: Value) {
        let ([empty, next], is_empty) = (self.blocks(), self.spend(cost));
        self.builder.ins().brif(is_empty, empty, &[], next, &[]);
        self.builder.switch_to_block(empty);
        self.builder.set_cold_block(empty);
        let fuel = self.call(frame::refuel, &[]);
        self.builder.current_block().inspect(|&block| self.builder.set_cold_block(block));
        self.set(self.fuel, fuel);
        self.jump(next, next);
    }

    pub fn ensure_room(&mut self, top: Value) {
        let (end, full) = (self.field(offset_of!(Frame, out_end)), self.constant(OUT_FULL));
        let is_full = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, top, end);
        self.exit_if(is_full, full);
    }

    /// Runs `body` for each int from `first` to `last`. `body` has `cost` operations. It returns
    /// how many words it adds to the output if that is fixed, and so does this.
    pub fn repeat(
        &mut self,
        [first, last]: [Value; 2],
        cost: usize,
        adds: bool,
        body: &mut dyn FnMut(&mut Self, Value) -> Option<i64>,
    ) -> Option<i64> {
        let heap = self.get(self.heap);
        let mut turn = |emitter: &mut Self, index: Value| {
            let added = body(emitter, index);
            emitter.set(emitter.heap, heap);
            added
        };
        if let (Some(first), Some(last)) = (self.known(first), self.known(last))
            && let turns @ ..=MAX_UNROLLED_TURNS = last.saturating_sub(first).saturating_add(1)
            && let Some(left) = self.unrolling_left.checked_sub((turns.max(1) as usize - 1) * cost)
        {
            self.unrolling_left = left;
            let each = Vec::from_iter((first..=last).map(|index| {
                let index = self.constant(index);
                turn(self, index)
            }));
            return each.into_iter().sum();
        }
        let ([head, after], is_empty) =
            (self.blocks(), self.builder.ins().icmp(IntCC::SignedGreaterThan, first, last));
        let (index, bounds) = (
            self.builder.append_block_param(head, I64),
            Interval::new(self.bounds(first).low, self.bounds(last).high),
        );
        self.bounded(index, bounds);
        self.leave_if(is_empty, after);
        let is_prepaid = self.node.is_some() && !adds && bounds.count() <= MAX_PREPAID_TURNS;
        if is_prepaid {
            let (turns, cost) = (self.builder.ins().isub(last, first), self.constant(cost as i64));
            let cost = self.builder.ins().imul(turns, cost);
            self.spend_or_return(cost);
        }
        self.builder.ins().jump(head, &[first.into()]);
        self.builder.switch_to_block(head);
        if !is_prepaid {
            self.start_turn(cost, adds);
        }
        turn(self, index);
        // Testing the next index lets it take this one's register. Both may wrap alike.
        let (next, end) = (self.plus(index, 1), self.plus(last, 1));
        let goes_on = self.builder.ins().icmp(IntCC::NotEqual, next, end);
        self.builder.ins().brif(goes_on, head, &[next.into()], after, &[]);
        self.builder.switch_to_block(after);
        None
    }

    /// Runs `body` again and again, until it leaves for the block that it is given.
    pub fn repeat_until(
        &mut self,
        cost: usize,
        adds: bool,
        body: &mut dyn FnMut(&mut Self, Block),
    ) {
        let (heap, [head, after]) = (self.get(self.heap), self.blocks());
        self.jump(head, head);
        self.start_turn(cost, adds);
        body(self, after);
        self.set(self.heap, heap);
        self.jump(head, after);
    }

    /// As [`repeat`](Self::repeat), with the index and the value of each entry of a list.
    pub fn each_entry(
        &mut self,
        list: List,
        cost: usize,
        adds: bool,
        body: &mut dyn FnMut(&mut Self, Value, Value) -> Option<i64>,
    ) -> Option<i64> {
        let ends = [self.constant(0), self.plus(list.length, -1)];
        self.repeat(ends, cost, adds, &mut |emitter, index| {
            let entry = emitter.entry(list.start, index);
            body(emitter, index, entry)
        })
    }
}
