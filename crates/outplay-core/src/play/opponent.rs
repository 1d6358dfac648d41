//! Chooses a best move: one that makes progress when it wins, and holds out when it loses.

use super::map::Map;
use super::{Match, Move, Payoff, Verdict};
use outplay_base::{Budget, Error, Result};
use std::cmp::Reverse;

/// How far to look for the longest defence, and for the quickest win where any win would do.
/// Counting work, not seconds, gives the same game on every machine.
const EFFORT_TO_RESIST: u64 = 8_000_000;
const EFFORT_TO_HURRY: u64 = 200_000;

pub struct Opponent {
    map: Option<Map>,
    budget: Budget,
}

impl Opponent {
    pub fn new(budget: &Budget) -> Self {
        Self { map: None, budget: budget.clone() }
    }

    /// One of `moves`, and what the position is worth to `side`.
    pub fn choose<'m>(
        &mut self,
        game: &mut Match,
        (state, side): (&[u64], usize),
        moves: &'m [Move],
    ) -> Result<(&'m Move, Payoff)> {
        let verdict = game.contest.verdict(state, side)?;
        let worth = verdict.as_ref().map(|verdict| verdict.worth);
        let effort = match worth {
            _ if game.contest.is_far(state)? => {
                return self.keeping_worth(game, side, verdict, moves);
            }
            None => u64::MAX,
            Some(Payoff::Win) if game.endless.is_some() => match game.contest.progress(moves)? {
                Some(place) => return Ok((&moves[place], Payoff::Win)),
                None => u64::MAX,
            },
            Some(Payoff::Win) => EFFORT_TO_HURRY,
            Some(Payoff::Loss) => EFFORT_TO_RESIST,
            Some(_) => return self.keeping_worth(game, side, verdict, moves),
        };
        let map = match self.map.take().filter(|map| map.is_whole && map.has(state, side)) {
            Some(map) => map,
            None => Map::new(&mut *game.contest, (state, side), effort, &self.budget)?,
        };
        let map = self.map.insert(map);
        let unsettled = match worth {
            None => game.endless.unwrap_or(Payoff::Draw).turned(side == 1),
            Some(_) => Payoff::Loss,
        };
        let merit = |next: &Move| {
            let (worth, length) = match map.settled(&next.to, next.next_side(side)) {
                Some((worth, length)) => (worth.turned(!next.again).plus(next.gain.into()), length),
                None => (unsettled, u32::MAX),
            };
            let patience =
                if worth == Payoff::Loss { i64::from(length) } else { -i64::from(length) };
            // Past what was looked at, the largest position is likely to last longest.
            let size: u128 = next.to.iter().map(|&number| u128::from(number)).sum();
            (worth, patience, if length == u32::MAX { size } else { 0 })
        };
        let best = moves.iter().min_by_key(|next| Reverse(merit(next))).ok_or_else(no_move)?;
        match merit(best).0 {
            found if worth.is_none_or(|worth| worth == found) => Ok((best, found)),
            _ => self.keeping_worth(game, side, verdict, moves),
        }
    }

    fn keeping_worth<'m>(
        &self,
        game: &mut Match,
        side: usize,
        verdict: Option<Verdict>,
        moves: &'m [Move],
    ) -> Result<(&'m Move, Payoff)> {
        let Verdict { worth, best } = verdict.ok_or_else(no_move)?;
        let mut ticker = self.budget.ticker("moves", Some(moves.len() as u64));
        for (tried, next) in moves.iter().enumerate() {
            let keeps_worth = match &best {
                Some(best) => *best == next.to,
                None => {
                    game.contest.verdict(&next.to, next.next_side(side))?.is_some_and(|reply| {
                        reply.worth.turned(!next.again).plus(next.gain.into()) == worth
                    })
                }
            };
            if keeps_worth {
                return Ok((next, worth));
            }
            ticker.tick(4096, tried as u64)?;
        }
        Err(no_move())
    }
}

/// Only a conjecture that is false can lead here.
fn no_move() -> Error {
    Error::limit("no move bears out the verdict on this position; --plain searches it in full")
}
