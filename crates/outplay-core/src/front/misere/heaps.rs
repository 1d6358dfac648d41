//! Games whose parts are lists of heaps: the size of a search, and moves in heaps of any size.

use crate::component::Step;
use crate::front::Summand;
use crate::impartial::HeapSteps;
use crate::impartial::{decode, encode};
use crate::move_list::MoveList;
use outplay_base::{Budget, Result, UBig};
use outplay_engines::period::Period;
use outplay_engines::take_break::Rule;

pub fn of_part(part: &[i64]) -> Vec<UBig> {
    // A rules file's heap may be the number that marks a long one in the code of a list.
    if let [only] = part { vec![only.unsigned_abs().into()] } else { decode(part) }
}

/// About how many positions can follow these heaps, or `most` if that is less. One heap that is
/// never split counts for nothing, since its values have an engine of their own.
pub fn search_size(rule: &Rule, heaps: &[UBig], most: u64) -> u64 {
    let size = |heap: &UBig| u64::try_from(heap).map_or(most, |heap| heap.min(most)) as usize;
    let mut heaps = Vec::from_iter(heaps.iter().map(size).filter(|&heap| heap > 0));
    heaps.sort_unstable();
    match (rule.leaving_two.first(), &heaps[..]) {
        (_, []) | (None, [_]) => 0,
        (None, [.., largest]) if *largest as u64 == most => most,
        (None, _) => {
            // With few moves, a position costs less than one of a game that splits.
            let share = 1 + 100 / (1 + heaps.len() as u64 * rule.leaving_one.len() as u64);
            lists_under(&heaps, super::QUICK * share, most * share) / share
        }
        (Some(&cost), _) => partitions(&heaps, cost, rule.most_taken() == 0, most),
    }
}

/// Whether the amounts are so large that play may pass over nearly all positions.
pub fn may_be_sparse(rule: &Rule, heaps: &[UBig]) -> bool {
    let least = rule.leaving_one.first().filter(|&&least| least > 1 && rule.leaving_two.is_empty());
    least.is_some_and(|&least| {
        let moves_left = heaps.iter().map(|heap| u64::try_from(heap / least).unwrap_or(u64::MAX));
        moves_left.fold(1u64, |all, moves| all.saturating_mul(moves.saturating_add(1)))
            <= super::QUICK_WITH_GRUNDY
    })
}

/// The ascending lists that are nowhere greater than this one. A bound does if it is only `few`.
fn lists_under(heaps: &[usize], few: u64, most: u64) -> u64 {
    let bound = heaps.iter().fold(1u64, |all, &heap| all.saturating_mul(heap as u64 + 1));
    if bound <= few {
        return bound;
    }
    // By the last entry so far.
    let (mut ways, mut count) = (vec![1u64], 1);
    for &heap in heaps {
        ways.resize(heap + 1, 0);
        (1..=heap).for_each(|last| ways[last] += ways[last - 1]);
        count = ways.iter().fold(0, |count, &ways| most.min(count + ways));
        if count == most {
            break;
        }
    }
    count
}

/// The sets of heaps that the tokens suffice for, if each further heap costs some.
fn partitions(heaps: &[usize], cost: usize, keeps_tokens: bool, most: u64) -> u64 {
    let tokens = heaps.iter().map(|&heap| (heap + cost) as u64).sum::<u64>();
    if tokens >= most {
        return most;
    }
    let (tokens, mut count) = (tokens as usize, 1);
    let mut ways = vec![0; tokens + 1];
    ways[0] = 1;
    for price in 1 + cost..=heaps[heaps.len() - 1] + cost {
        (price..=tokens).for_each(|all| ways[all] = most.min(ways[all] + ways[all - price]));
        count = if keeps_tokens { ways[tokens] } else { most.min(ways.iter().sum()) };
        if count == most {
            break;
        }
    }
    count
}

impl HeapSteps {
    /// Adds the moves of `heap` that match one of its [`stand_in`]. The largest heap that is left
    /// takes the difference. Past the preperiod, a split stands for those whole periods further on.
    pub fn add_like(
        &mut self,
        places: &[usize],
        (heap, stand_in): (&UBig, &UBig),
        step: &Step,
        repeat: Option<(&Rule, Period)>,
    ) {
        let mut left = Vec::from_iter(step.left.iter().flat_map(|part| of_part(part)));
        left.sort_unstable();
        let Some((rule, Period { preperiod, period })) = repeat.filter(|_| heap != stand_in) else {
            return self.add(places, (UBig::ONE, step.rule), &|_| left.clone());
        };
        let Some(large) = left.pop().map(|large| large + (heap - stand_in)) else { return };
        let small = left.pop();
        let count = match &small {
            Some(small) if *small >= (preperiod.max(1) + period).into() => return,
            Some(small) if *small >= preperiod.max(1).into() => {
                (&large - small - u8::from(rule.unequal)) / (2 * period) + 1u8
            }
            _ => UBig::ONE,
        };
        self.add(places, (count, step.rule), &|nth| {
            let moved = UBig::from(nth) * period;
            let small = small.iter().map(|small| small + &moved);
            left.iter().cloned().chain(small).chain([&large - &moved]).collect()
        });
    }

    /// The moves, as this game writes them.
    pub fn into_steps(
        self,
        game: &Summand,
        part: &[i64],
        budget: &Budget,
    ) -> Result<MoveList<Step>> {
        let (splits, is_sorted) =
            (game.component.kind().splits, game.component.ignores_order(part));
        self.finish(is_sorted && !splits, budget, |heaps, rule| {
            let left =
                if splits { heaps.chunks(1).map(encode).collect() } else { vec![encode(&heaps)] };
            Step { left, rule }
        })
    }
}

/// A heap whose options have the same elements, and which is small enough to list them.
pub fn stand_in(heap: &UBig, repeat: Option<(&Rule, Period)>) -> UBig {
    let Some((rule, Period { preperiod, period })) = repeat else { return heap.clone() };
    let least = 2 * (preperiod.max(1) + period + 1) + rule.most_taken();
    if *heap < least.into() { heap.clone() } else { (least + (heap - least) % period).into() }
}
