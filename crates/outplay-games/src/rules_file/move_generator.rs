//! What the statements of a file mean together: the domain, the orderings, endings and moves.

use super::{Position, notation};
use outplay_base::{Budget, Error, Result};
use outplay_core::QueryContext;
use outplay_core::query::Routine;
use outplay_engines::orderings;
use outplay_engines::states::{self, Options, Turn};
use outplay_engines::vector_subtraction::{Exceptions, Status};
use outplay_rules::evaluate::{Alone, Host, Machine};
use outplay_rules::{EndingKind, Player, Rules};
use std::rc::Rc;
use std::sync::Arc;

pub struct Compiled {
    pub rules: Arc<Rules>,
    /// By side.
    moves: Vec<Routine>,
    domain: Option<Routine>,
    /// The condition of each ending, and its score.
    endings: Vec<(Routine, Option<Routine>)>,
}

impl Compiled {
    pub fn new(rules: impl Into<Arc<Rules>>, context: &QueryContext) -> Self {
        let (rules, routine): (Arc<Rules>, _) =
            (rules.into(), |program| Routine::new(program, context));
        let players = &[Player::Left, Player::Right][..=usize::from(rules.kind.is_partizan)];
        let endings = rules.endings.iter().map(|ending| {
            let score = if let EndingKind::Score(it) = &ending.kind { Some(&**it) } else { None };
            (routine(ending.condition.clone()), score.cloned().map(routine))
        });
        Self {
            moves: players
                .iter()
                .map(|&it| routine(rules.moves_of(it)).moving_in(&rules, &context.budget))
                .collect(),
            domain: rules.domain.clone().map(routine),
            endings: endings.collect(),
            rules,
        }
    }

    pub fn sides(&self) -> usize {
        self.moves.len()
    }

    /// Whether a position is one int, with no `where` and no ending rule.
    pub fn is_free_heap(&self) -> bool {
        let Rules { scope, domain, endings, .. } = &*self.rules;
        scope.shape.is_one_int() && domain.is_none() && endings.is_empty()
    }
}

pub struct Domain {
    compiled: Rc<Compiled>,
    machine: Machine,
}

impl Host for Domain {
    /// Leaves the position sorted.
    #[inline]
    fn admit(&mut self, position: &mut [i64]) -> Result<bool> {
        let Rules { groups, scope, .. } = &*self.compiled.rules;
        orderings::sort(groups, position);
        let letters = scope.shape.alphabet.as_ref().map(Vec::len);
        if letters.is_some_and(|letters| position.iter().any(|&it| it as u64 >= letters as u64)) {
            return Ok(false);
        }
        let Some(condition) = &self.compiled.domain else { return Ok(true) };
        while condition.run(&mut self.machine, position, &mut Alone)? == 0 {
            if !orderings::advance(groups, position) {
                return Ok(false);
            }
        }
        orderings::sort(groups, position);
        Ok(true)
    }
}

pub struct MoveGenerator {
    pub compiled: Rc<Compiled>,
    pub machine: Machine,
    pub domain: Domain,
    ordering: Position,
}

impl MoveGenerator {
    pub fn new(compiled: &Rc<Compiled>, budget: &Budget) -> Self {
        let domain = Domain { compiled: compiled.clone(), machine: Machine::new(budget) };
        let (compiled, machine) = (compiled.clone(), Machine::new(budget));
        Self { compiled, machine, domain, ordering: Vec::new() }
    }

    /// Whether a position is in the domain. It is sorted meanwhile.
    #[inline]
    pub fn admits(&mut self, position: &mut [i64]) -> Result<bool> {
        Ok(position.iter().all(|&entry| entry >= 0) && self.domain.admit(position)?)
    }

    /// The sorted form of a position that the user asks about.
    pub fn admitted(&mut self, position: &[i64]) -> Result<Position> {
        let mut sorted = position.to_vec();
        if self.admits(&mut sorted)? {
            return Ok(sorted);
        }
        Err(notation::outside_the_domain(&self.compiled.rules.scope.shape, position))
    }

    /// The first ending that applies to a sorted position, and the ordering for which it does.
    fn ending(&mut self, position: &[i64]) -> Result<Option<(usize, Position)>> {
        let Self { compiled, machine, ordering, .. } = self;
        let groups = &compiled.rules.groups;
        for (place, (condition, score)) in compiled.endings.iter().enumerate() {
            position.clone_into(ordering);
            let mut least: Option<Position> = None;
            loop {
                if condition.run(machine, ordering, &mut Alone)? != 0 {
                    least = least.into_iter().chain([ordering.clone()]).min();
                }
                // The orderings of several groups need not come in ascending order.
                let is_settled = least.is_some() && (score.is_none() || groups.len() < 2);
                if is_settled || !orderings::advance(groups, ordering) {
                    break;
                }
            }
            if let Some(least) = least {
                return Ok(Some((place, least)));
            }
        }
        Ok(None)
    }

    /// What an ending is worth to the side to move. None is as if it had no move.
    fn result(&mut self, ending: usize, ordering: &[i64], side: usize) -> Result<Option<i64>> {
        let score = self.compiled.endings[ending].1.as_ref();
        let points = score.map(|score| score.run(&mut self.machine, ordering, &mut Alone));
        self.compiled.rules.endings[ending].result(side, points.transpose()?.unwrap_or(0))
    }

    pub fn has_ended(&mut self, position: &[i64]) -> Result<bool> {
        Ok(self.ending(position)?.is_some())
    }

    /// Adds to the machine's options what `moves` gives for each ordering of a sorted position.
    #[inline]
    pub fn add_moves(&mut self, moves: &Routine, position: &[i64]) -> Result<()> {
        let Self { compiled, machine, ordering, domain } = self;
        if compiled.rules.groups.is_empty() {
            return moves.run(machine, position, domain).map(drop);
        }
        position.clone_into(ordering);
        loop {
            moves.run(machine, ordering, domain)?;
            if !orderings::advance(&compiled.rules.groups, ordering) {
                return Ok(());
            }
        }
    }

    /// Empty where play has ended.
    pub fn options(&mut self, position: &[i64], side: usize) -> Result<&Options> {
        states::StateRules::turn(self, position, side)?;
        Ok(&self.machine.options)
    }
}

impl states::StateRules for MoveGenerator {
    fn turn(&mut self, position: &[i64], side: usize) -> Result<Turn<'_>> {
        self.machine.options.words.clear();
        if let Some((ending, ordering)) = self.ending(position)? {
            let result = self.result(ending, &ordering, side)?;
            return Ok(result.map_or(Turn::Moves(&self.machine.options), Turn::Over));
        }
        self.add_moves(&self.compiled.clone().moves[side], position)?;
        Ok(Turn::Moves(&self.machine.options))
    }

    fn cycle(&self, position: &[i64], rule: usize) -> Error {
        self.compiled.rules.cycle(position, rule)
    }
}

impl Exceptions for MoveGenerator {
    fn status(&mut self, position: &[i64]) -> Result<Status> {
        let mut sorted = smallvec::SmallVec::<[i64; 8]>::from_slice(position);
        Ok(match self.domain.admit(&mut sorted)? {
            false => Status::Outside,
            true if self.has_ended(&sorted)? => Status::Stopped,
            true => Status::Open,
        })
    }

    fn is_stuck(&mut self, position: &[i64]) -> Result<bool> {
        let mut sorted = position.to_vec();
        orderings::sort(&self.compiled.rules.groups, &mut sorted);
        Ok(self.options(&sorted, 0)?.words.is_empty())
    }
}
