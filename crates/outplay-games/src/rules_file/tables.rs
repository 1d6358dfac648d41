//! The engines that can stand in for search, and which of them a game's structure allows.

use super::interval::FileInterval;
use super::mixed::{Mixed, WithOthers};
use super::move_generator::{Compiled, MoveGenerator};
use outplay_base::{Error, Result};
use outplay_core::QueryContext;
use outplay_core::query::Routine;
use outplay_engines::period::Proof;
use outplay_engines::sequence::{Sequence, ValueSequence};
use outplay_engines::subtraction::Subtraction;
use outplay_engines::take_break::{Rule, TakeBreak};
use outplay_engines::vector_subtraction::{AmountSet, Grid, Losses, Play, Rays, Values, sieve};
use outplay_rules::structure::unfolded::Unfolded;
use outplay_rules::structure::{Amounts, Finding, take_and_break};

/// Stands for the largest heap where the values of all are wanted.
pub const ENDLESS: i64 = i64::MAX;
/// The least and the most turns of loops for listing a finite set of amounts.
const EFFORT: [u64; 2] = [1 << 12, 1 << 24];

/// What can be seen in the rules alone.
pub struct Structure {
    pub amounts: Finding<Amounts>,
    pub interval: Option<FileInterval>,
    /// The amounts of a finite subtraction game.
    pub finite: Finding<AmountSet>,
    pub take_break: Finding<Rule>,
    /// For a larger heap it pays to look again.
    pub holds_up_to: i64,
}

pub enum Table {
    /// The values of one heap up to `last`. Each takes about `cost` steps.
    Heaps {
        sequence: Sequence,
        last: i64,
        cost: u64,
    },
    Values(Values),
    Losses(Losses),
}

pub fn plain_impartial(compiled: &Compiled) -> Finding<()> {
    compiled
        .rules
        .kind
        .has_grundy()
        .then_some(())
        .ok_or("the game is not plain and impartial".into())
}

impl Structure {
    /// What takes longer to find than heaps up to `largest` take to solve is left for later.
    pub fn of(compiled: &Compiled, largest: i64, context: &QueryContext) -> Self {
        let (rules, budget) = (&*compiled.rules, &context.budget);
        let (amounts, is_plain) =
            (Amounts::of(rules, &rules.moves, budget), plain_impartial(compiled));
        let ranges =
            (is_plain.is_ok() && compiled.is_free_heap()).then(|| Unfolded::of(rules, budget));
        let mut interval =
            ranges.and_then(|game| FileInterval::of(game.ok()?.amount_ranges()?, context));
        let mut is_partial =
            interval.take_if(|it| largest == ENDLESS || !it.pays_for(largest)).is_some();
        let finite = match &amounts {
            _ if !rules.scope.shape.is_one_int() => Err("a position is not one int".into()),
            _ if !compiled.is_free_heap() => Err("there is a `where` or an ending rule".into()),
            _ if interval.is_some() => Err("an interval of amounts needs no table".into()),
            Ok(amounts) if amounts.are_finite => {
                amounts.within(&[i64::MAX], is_plain.is_err(), budget, |machine, top, host| {
                    let effort = (largest as u64).saturating_mul(4).clamp(EFFORT[0], EFFORT[1]);
                    machine.effort = effort;
                    let result = machine.run(&amounts.lister, top, host);
                    is_partial = machine.effort == 0 && effort < EFFORT[1];
                    result
                })
            }
            Ok(_) => Err("larger heaps allow larger amounts".into()),
            Err(why) => Err(why.clone()),
        };
        let take_break = match is_plain {
            _ if context.misere => Some(Err("values do not add in misère play".into())),
            Err(why) => Some(Err(why)),
            Ok(()) if interval.is_some() => Some(Err("a move may take too much".into())),
            Ok(()) => take_and_break(rules, largest, budget),
        };
        is_partial |= take_break.is_none();
        is_partial &= finite.is_err() && !matches!(take_break, Some(Ok(_)));
        let take_break = take_break.unwrap_or(Err("the heaps are too small for it to pay".into()));
        let holds_up_to = match interval {
            Some(_) => ENDLESS - 1,
            None if is_partial => largest,
            None => ENDLESS,
        };
        Self { amounts, interval, finite, take_break, holds_up_to }
    }

    /// The values of every heap, with a test for their period.
    pub fn endless(&self, compiled: &Compiled, context: &QueryContext) -> Result<Option<Table>> {
        let (source, proof): (Box<dyn ValueSequence>, _) = match (&self.finite, &self.take_break) {
            (Ok(amounts), _) if plain_impartial(compiled).is_ok() => {
                let length = amounts.largest().unwrap_or(1) as u64;
                (Box::new(subtraction(amounts, context)), Some(Proof::Window { length }))
            }
            (_, Ok(rule)) => {
                (Box::new(TakeBreak::new(rule.clone(), &context.budget)?), rule.proof())
            }
            _ => return Ok(None),
        };
        let sequence = Sequence::new(source, proof, context.limit, &context.budget);
        let sequence = sequence.kept_in(context.keeping.values());
        Ok(Some(Table::Heaps { sequence, last: i64::MAX, cost: 0 }))
    }

    /// The values, or else just the outcomes, of the positions under a sorted corner.
    pub fn bounded(
        &self,
        corner: &[i64],
        has_values: bool,
        generator: &mut MoveGenerator,
        context: &QueryContext,
    ) -> Result<Table> {
        let (compiled, budget) = (generator.compiled.clone(), &context.budget);
        let grid = grid(&compiled, corner);
        budget.ensure_fits("a table", grid.volume() / 4096)?;
        let (has_holes, has_stops) =
            (compiled.rules.domain.is_some(), !compiled.rules.endings.is_empty());
        // The sieve takes an eighth of a byte a cell, and is quick where few are lost.
        let finds_losses =
            |rays: &Rays| !has_stops && rays.bytes_for_losses(&grid) <= grid.volume() + 4096;
        let checkpoint = context.keeping.values();
        let is_heap = (has_values || checkpoint.is_some()) && compiled.is_free_heap();
        budget.ensure_fits("a table", if is_heap { 4 * grid.volume() } else { 0 })?;
        let mixed =
            (!is_heap || self.amounts.is_err()).then(|| Mixed::of(&compiled, corner, context).ok());
        if let Some(Mixed { rays, others }) =
            mixed.flatten().filter(|it| has_values || finds_losses(&it.rays))
        {
            let exceptions = &mut WithOthers { generator, others: &others };
            let mut play =
                Play { misere: context.misere, has_holes, has_stops, exceptions, budget };
            return Ok(match has_values {
                true => Table::Values(rays.values(&grid, &mut play)?),
                false => Table::Losses(rays.losses(&grid, &mut play)?),
            });
        }
        let amounts = self.amounts.as_ref().map_err(Error::limit)?;
        // A sequence computes a little past the heaps asked for, and a checkpoint keeps it all.
        let past = |most: &i64| most.saturating_add(checkpoint.map_or(0, |_| most / 16 + 2));
        let amounts = listed(amounts, &Vec::from_iter(corner.iter().map(past)), context);
        let amounts = amounts.map_err(Error::limit)?;
        if is_heap {
            let (source, cost) =
                (Box::new(subtraction(&amounts, context)), amounts.runs().len() as u64);
            let sequence = Sequence::new(source, None, None, budget).kept_in(checkpoint);
            return Ok(Table::Heaps { sequence, last: corner[0], cost });
        }
        let mut play =
            Play { misere: context.misere, has_holes, has_stops, exceptions: generator, budget };
        Ok(match Rays::of(&amounts, &grid) {
            Some(rays) if has_values => Table::Values(rays.values(&grid, &mut play)?),
            None if has_values => return Err(Error::limit("the amounts are not rays")),
            Some(rays) if finds_losses(&rays) => Table::Losses(rays.losses(&grid, &mut play)?),
            _ => Table::Losses(sieve(&grid, &amounts, &mut play)?),
        })
    }
}

/// The rule of a finite subtraction game or a take-and-break game, in either manner of play.
pub fn heap_rule(compiled: &Compiled, context: &QueryContext) -> Option<Rule> {
    plain_impartial(compiled).ok()?;
    let normal = QueryContext { misere: false, ..context.clone() };
    let found = Structure::of(compiled, ENDLESS, &normal);
    match found.finite {
        Ok(amounts) => Rule::subtracting(amounts.iter().map(|amount| amount[0].unsigned_abs())),
        Err(_) => found.take_break.ok(),
    }
}

/// The amounts that fit under a corner. That is as much work as the corner's own moves.
pub fn listed(amounts: &Amounts, corner: &[i64], context: &QueryContext) -> Finding<AmountSet> {
    let lister = Routine::already_folded(amounts.lister.clone(), context);
    amounts
        .within(corner, false, &context.budget, |machine, top, host| lister.run(machine, top, host))
}

pub fn grid(compiled: &Compiled, corner: &[i64]) -> Grid {
    let sides = corner.iter().map(|most| most.saturating_add(1)).collect();
    Grid { sides, groups: compiled.rules.groups.clone() }
}

fn subtraction(amounts: &AmountSet, context: &QueryContext) -> Subtraction {
    let runs =
        amounts.runs().iter().map(|run| *run.columns.start() as u64..=*run.columns.end() as u64);
    Subtraction::new(runs.collect(), context.misere, &context.budget)
}
