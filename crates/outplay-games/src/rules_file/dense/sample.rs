//! What a few positions show of a game: which way its moves go, and how large its numbers get.
//! A table tests all that it takes from here.

use super::filler::Evaluator;
use outplay_base::Budget;
use outplay_engines::tabulation::Change;
use outplay_rules::structure::Interval;
use outplay_rules::structure::unfolded::Unfolded;
use std::collections::{BTreeSet, HashMap};

type Position = smallvec::SmallVec<[i64; 4]>;

/// How many positions are looked at near the start, along one line of play, and all over the box.
const NEAR: usize = 6;
const ALONG: usize = 6;
const SCATTERED: usize = 12;
/// Turns of loops for one rule at one position.
const EFFORT: u64 = 128;

pub struct Sample<'a> {
    game: &'a Unfolded,
    evaluator: Evaluator,
    random: fastrand::Rng,
    /// Some of the positions that play reaches from the start.
    reached: Vec<Position>,
    pub changes: BTreeSet<Change>,
    pub most_moves: u64,
    pub largest_gain: u64,
    pub largest_score: u64,
}

impl<'a> Sample<'a> {
    pub fn new(game: &'a Unfolded, start: &[i64], budget: &Budget) -> Self {
        let mut sample = Self {
            game,
            evaluator: Evaluator::new(game, budget),
            random: fastrand::Rng::with_seed(1),
            reached: vec![start.into()],
            changes: BTreeSet::new(),
            most_moves: 0,
            largest_gain: 0,
            largest_score: 0,
        };
        let mut next = 0;
        for step in 0..NEAR + ALONG {
            let Some(from) = sample.reached.get(next).cloned() else { break };
            let (known, options) = (sample.reached.len(), sample.visit(from));
            sample.reached.extend(options);
            let goes_down = step >= NEAR && sample.reached.len() > known;
            next =
                if goes_down { sample.random.usize(known..sample.reached.len()) } else { next + 1 };
        }
        sample
    }

    pub fn scatter(&mut self, bounds: &[Interval]) {
        for _ in 0..SCATTERED {
            let position = bounds.iter().map(|it| self.random.i64(it.low..=it.high)).collect();
            self.visit(position);
        }
    }

    pub fn highest(&self, axis: usize) -> i64 {
        self.reached.iter().map(|position| position[axis]).max().unwrap_or(0)
    }

    /// Whether positions that agree on this axis have been seen to agree on all.
    pub fn is_settled_by(&self, axis: usize) -> bool {
        let mut seen = HashMap::new();
        self.reached.iter().all(|it| *seen.entry(it[axis]).or_insert(it) == it)
    }

    /// Returns the parts that moves leave; of a run, those of its ends.
    fn visit(&mut self, mut from: Position) -> Vec<Position> {
        let (evaluator, mut options) = (&mut self.evaluator, Vec::<Position>::new());
        for side in 0..self.game.moves.len() {
            evaluator.allow(EFFORT);
            if !evaluator.admits(&mut from).unwrap_or(false) {
                break;
            } else if let Ok(Some(result)) = evaluator.ending(&from, side) {
                self.largest_score = self.largest_score.max(result.unwrap_or(0).unsigned_abs());
                continue;
            }
            let mut moves = 0u64;
            for rule in 0..self.game.moves[side].len() {
                evaluator.allow(EFFORT);
                // A rule that is cut short may have any number of moves.
                let is_whole = evaluator.list(&from, side, rule, None).is_ok();
                moves = moves.saturating_add(if is_whole { 0 } else { 8 * EFFORT });
                for option in evaluator.machine.options.iter() {
                    self.largest_gain = self.largest_gain.max(option.gain.unsigned_abs());
                    let run = option.rule.checked_sub(Unfolded::FIRST_RUN);
                    let Some((run, [count, first @ ..])) = run.zip(option.parts().next()) else {
                        options.extend(option.parts().map(Position::from));
                        moves = moves.saturating_add(1);
                        continue;
                    };
                    let steps = first.iter().zip(&self.game.runs[run].steps);
                    let last = steps.map(|(entry, &step)| {
                        entry.saturating_add((count - 1).saturating_mul(step.into()))
                    });
                    let ends = Vec::from_iter(first.iter().copied().chain(last));
                    options.extend(ends.chunks(from.len()).map(Position::from));
                    moves = moves.saturating_add(*count as u64);
                }
            }
            self.most_moves = self.most_moves.max(moves);
        }
        self.changes.extend(options.iter().map(|to| Change::between(&from, to)));
        options
    }
}
