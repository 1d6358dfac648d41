//! A program that is ready to run. It is evaluated until it has done enough work to be worth
//! compiling, so that a small question never waits for the compiler.

use crate::QueryContext;
use outplay_base::{Budget, Result};
use outplay_jit::Native;
use outplay_rules::Rules;
use outplay_rules::evaluate::{Host, Machine};
use outplay_rules::program::{Op, Program};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// Turns of loops that take about as long as compiling does.
const WARM_UP: u64 = 10_000;

pub struct Routine {
    pub program: Program,
    /// The game whose moves it lists.
    game: Option<(Arc<Rules>, Budget)>,
    warm_up: AtomicU64,
    /// Holds None for a program that stays with the evaluator.
    native: OnceLock<Option<Native>>,
}

impl Routine {
    pub fn new(program: Program, context: &QueryContext) -> Self {
        // Arithmetic on partizan values takes far longer than the evaluator does.
        match context.plain || program.root.has(&|op| matches!(op, Op::Values(_))) {
            true => Self::evaluated(program),
            false => Self::already_folded(program.folded(&context.budget), context),
        }
    }

    pub fn already_folded(program: Program, context: &QueryContext) -> Self {
        let warm_up = if context.skips_warm_up { 8 } else { WARM_UP }.into();
        Self { native: OnceLock::new(), warm_up, ..Self::evaluated(program) }
    }

    pub fn evaluated(program: Program) -> Self {
        Self { program, game: None, warm_up: WARM_UP.into(), native: None.into() }
    }

    /// Lets generated code test the domain itself, and not through the host.
    pub fn moving_in(self, rules: &Arc<Rules>, budget: &Budget) -> Self {
        Self { game: Some((rules.clone(), budget.clone())), ..self }
    }

    #[inline]
    pub fn run(&self, machine: &mut Machine, position: &[i64], host: &mut dyn Host) -> Result<i64> {
        match self.native.get() {
            Some(Some(native)) => native.run(&self.program, machine, position, host),
            Some(None) => machine.run(&self.program, position, host),
            None => self.warm(machine, position, host),
        }
    }

    #[cold]
    fn warm(&self, machine: &mut Machine, position: &[i64], host: &mut dyn Host) -> Result<i64> {
        let (effort, start) = (machine.effort, machine.options.words.len());
        if effort != u64::MAX {
            return machine.run(&self.program, position, host);
        }
        machine.effort = self.warm_up.load(Relaxed);
        let result = machine.run(&self.program, position, host);
        let left = std::mem::replace(&mut machine.effort, effort);
        self.warm_up.store(left.saturating_sub(1), Relaxed);
        if left > 0 {
            return result;
        }
        machine.options.words.truncate(start);
        let game = self.game.as_ref().map(|(rules, budget)| (rules, budget));
        self.native.get_or_init(|| Native::compile(&self.program, game));
        self.run(machine, position, host)
    }
}
