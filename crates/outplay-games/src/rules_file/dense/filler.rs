//! Works on the nodes of a table with the evaluator, until that has done enough to be worth
//! compiling. Where there is no compiler it goes on.

use outplay_base::{Budget, ErrorKind, Result};
use outplay_core::QueryContext;
use outplay_engines::Twin;
use outplay_engines::orderings;
use outplay_engines::tabulation::{Aim, Filler, MAX_AXES, Stop, Table, Tally};
use outplay_jit::TableCode;
use outplay_rules::evaluate::{Alone, Host, Machine};
use outplay_rules::program::{Node, Program};
use outplay_rules::structure::unfolded::Unfolded;
use smallvec::SmallVec;

/// Turns of loops that take about as long as compiling does.
const WARM_UP: u64 = 10_000;
/// The turns that a node counts for beside its loops.
const NODE: u64 = 4;
/// The simple steps of generated code in a turn.
const TURN: u64 = 8;

/// The programs of an unfolded game.
pub struct Evaluator {
    pub machine: Machine,
    /// By side, each rule.
    pub moves: Vec<Vec<Program>>,
    endings: Vec<(Program, [Option<Program>; 2])>,
    domain: Option<(Program, Machine)>,
}

struct Domain<'a> {
    condition: &'a mut Option<(Program, Machine)>,
    /// A position that it has solved is in the domain.
    table: Option<&'a Table>,
}

impl Host for Domain<'_> {
    #[inline]
    fn admit(&mut self, position: &mut [i64]) -> Result<bool> {
        let Some((condition, machine)) = self.condition else { return Ok(true) };
        let solved = self.table.and_then(|table| table.get(table.layout.node(position, 0)?));
        Ok(solved.is_some() || machine.run(condition, position, &mut Alone)? != 0)
    }
}

impl Evaluator {
    pub fn new(game: &Unfolded, budget: &Budget) -> Self {
        let program = |node: &Node| game.program(node);
        let endings = game.endings.iter().map(|ending| {
            (
                program(&ending.condition),
                ending.results.each_ref().map(|it| it.as_ref().map(program)),
            )
        });
        Self {
            machine: Machine::new(budget),
            moves: game.moves.iter().map(|rules| rules.iter().map(program).collect()).collect(),
            endings: endings.collect(),
            domain: game.domain.as_ref().map(|node| (program(node), Machine::new(budget))),
        }
    }

    /// Limits the turns of loops from now on.
    pub fn allow(&mut self, turns: u64) {
        self.machine.effort = turns;
        self.domain.iter_mut().for_each(|(_, machine)| machine.effort = turns);
    }

    fn effort(&self) -> u64 {
        self.domain.iter().fold(self.machine.effort, |least, (_, it)| least.min(it.effort))
    }

    pub fn admits(&mut self, position: &mut [i64]) -> Result<bool> {
        Domain { condition: &mut self.domain, table: None }.admit(position)
    }

    /// The result if play has ended, which is None where it is as if there were no move.
    pub fn ending(&mut self, position: &[i64], side: usize) -> Result<Option<Option<i64>>> {
        for (condition, results) in &self.endings {
            if self.machine.run(condition, position, &mut Alone)? != 0 {
                let result =
                    results[side].as_ref().map(|it| self.machine.run(it, position, &mut Alone));
                return result.transpose().map(Some);
            }
        }
        Ok(None)
    }

    /// Leaves the moves of one rule in the machine, or as many as came before an error.
    pub fn list(
        &mut self,
        position: &[i64],
        side: usize,
        rule: usize,
        table: Option<&Table>,
    ) -> Result<()> {
        self.machine.options.words.clear();
        let domain = &mut Domain { condition: &mut self.domain, table };
        self.machine.run(&self.moves[side][rule], position, domain).map(drop)
    }
}

pub struct RulesFiller {
    game: Unfolded,
    /// A position that is not sorted in these groups has the value of the one that is.
    groups: Vec<Vec<usize>>,
    aim: Aim,
    evaluator: Evaluator,
    /// None once compiling has been tried.
    warm_up: Option<u64>,
    code: Option<TableCode>,
}

impl RulesFiller {
    pub fn new(game: Unfolded, groups: Vec<Vec<usize>>, aim: Aim, context: &QueryContext) -> Self {
        let evaluator = Evaluator::new(&game, &context.budget);
        let warm_up =
            TableCode::IS_SUPPORTED.then_some(if context.skips_warm_up { 24 } else { WARM_UP });
        Self { game, groups, aim, evaluator, warm_up, code: None }
    }

    fn evaluate(&mut self, table: &mut Table, node: u64) -> Result<Stop> {
        let Self { game, groups, aim, evaluator, .. } = self;
        let position = &mut [0; MAX_AXES][..game.axes];
        let side = table.layout.read(node, position);
        if !evaluator.admits(position)? {
            return Ok(Stop::Done);
        }
        orderings::sort(groups, position);
        if let Some(sorted) = table.layout.node(position, side).filter(|&it| it != node) {
            let Some(value) = table.get(sorted) else {
                table.request(sorted, true);
                return Ok(Stop::Requests);
            };
            return Ok(table.set(node, value));
        }
        match evaluator.ending(position, side)? {
            Some(_) if *aim == Aim::List => return Ok(Stop::Done),
            Some(result) => return Ok(table.set(node, result.unwrap_or(table.misere.into()))),
            None => {}
        }
        let (mut tally, mut nodes) = (Tally::new(table, *aim), SmallVec::<[u64; 4]>::new());
        for rule in 0..game.moves[side].len() {
            evaluator.list(position, side, rule, Some(tally.table))?;
            for option in evaluator.machine.options.iter() {
                if let Some(run) = option.rule.checked_sub(Unfolded::FIRST_RUN) {
                    let words = option.parts().next().unwrap_or_default();
                    tally.table.work += words[0] as u64;
                    match tally.table.take_run(&game.runs[run], words, side) {
                        Ok(worth) => tally.add_run(worth),
                        Err(stop) => return Ok(stop),
                    }
                } else {
                    let next_side = if option.again { side } else { side ^ (game.moves.len() - 1) };
                    nodes.clear();
                    for part in option.parts() {
                        let Some(node) = tally.table.layout.node(part, next_side) else {
                            return Ok(Stop::Outside);
                        };
                        nodes.push(node);
                    }
                    tally.add(&nodes, option.gain, option.again);
                }
                if tally.has_won() {
                    return Ok(tally.finish(node));
                }
            }
        }
        Ok(tally.finish(node))
    }

    #[inline(never)]
    fn fill_slowly(&mut self, table: &mut Table, first: u64, count: u64) -> Result<(Stop, u64)> {
        let block = table.layout.block();
        for node in first..first + count {
            let (allowed, work) = (self.warm_up.unwrap_or(u64::MAX), table.work);
            self.evaluator.allow(allowed);
            let stop = self.evaluate(table, node);
            let turns = allowed - self.evaluator.effort() + NODE;
            table.work += TURN * turns;
            self.evaluator.machine.ticker.work(256 + (table.work - work) / 16)?;
            self.warm_up = self.warm_up.map(|left| left.saturating_sub(turns));
            let stop = match stop {
                _ if self.warm_up == Some(0) => {
                    self.evaluator.machine.options.words.clear();
                    (self.warm_up, self.code) =
                        (None, TableCode::compile(&self.game, &self.groups, self.aim, table));
                    Stop::Paused
                }
                Ok(Stop::Done) => continue,
                Ok(stop) => stop,
                Err(error) if error.kind() == ErrorKind::Input => Stop::Fault,
                Err(error) => return Err(error),
            };
            return Ok((stop, node / block * block));
        }
        Ok((Stop::Done, first))
    }
}

impl Filler for RulesFiller {
    #[inline]
    fn fill(&mut self, table: &mut Table, first: u64, count: u64) -> Result<(Stop, u64)> {
        match &mut self.code {
            Some(code) => code.fill(&mut self.evaluator.machine, table, first, count),
            None => self.fill_slowly(table, first, count),
        }
    }

    fn pace(&self) -> u64 {
        if self.warm_up.is_some() || self.code.is_some() { 256 } else { 4 }
    }

    fn twin(&self) -> Twin<Box<dyn Filler>> {
        let (game, groups, aim) = (self.game.clone(), self.groups.clone(), self.aim);
        Box::new(move |budget| {
            let (evaluator, warm_up) =
                (Evaluator::new(&game, budget), TableCode::IS_SUPPORTED.then_some(1));
            Box::new(Self { game, groups, aim, evaluator, warm_up, code: None })
        })
    }
}
