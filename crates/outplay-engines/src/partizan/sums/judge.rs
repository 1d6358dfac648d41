//! Verdicts that need no search: from floors, from atomic weights, and from a game's own bounds.

use super::floor::Floor;
use super::loose::Loose;
use super::terms::Body;
use super::worker::{State, Worker};
use crate::partizan::Side;
use outplay_base::Result;

/// Cuts are tried this often at first, and as many times more for each verdict that they give.
const FREE_CUTS: u64 = 16;

/// How cuts have fared at one depth of the search.
#[derive(Clone, Copy, Default)]
pub struct Record {
    chances: u64,
    tries: u64,
    verdicts: u64,
}

impl Record {
    /// Where they do badly, they still get a try now and then.
    fn deserves_try(&mut self) -> bool {
        self.chances += 1;
        let is_due = self.tries < FREE_CUTS * (self.verdicts + 1) + self.chances / 128;
        self.tries += u64::from(is_due);
        is_due
    }
}

impl Worker<'_, '_> {
    /// Whether the mover wins a sum that has no large part.
    pub fn judge_values(&mut self, state: &State) -> Result<Option<bool>> {
        self.reader.simd.run_narrow(
            #[inline(always)]
            || self.verdict_of_values(state),
        )
    }

    /// Whether the mover wins a sum whose large parts have floors.
    pub fn judge_parts(&mut self, state: &State) -> Result<Option<bool>> {
        self.reader.simd.run_narrow(
            #[inline(always)]
            || self.verdict_of_parts(state),
        )
    }

    #[inline(always)]
    fn verdict_of_values(&mut self, state: &State) -> Result<Option<bool>> {
        let mover = state.mover;
        if state.terms.is_empty() {
            return Ok(Some(!Loose::default().is_at_least(state.loose.signed(mover))));
        }
        if state.loose.number == 0
            && let Some(weight) = self.weight(state, mover)?
        {
            // The two-ahead rule.
            if weight.wins_first() {
                return Ok(Some(true));
            }
            let lead = self.weight(state, mover.other())?.map_or(0, |it| -it.shortfall());
            if lead >= 2 {
                return Ok(Some(false));
            }
        }
        Ok(if self.floor_of_values(state, mover)?.wins_first() {
            Some(true)
        } else {
            (self.floor_of_values(state, mover.other())?.shortfall() <= 0).then_some(false)
        })
    }

    /// The floor of the atomic weight, if all terms are all-small.
    #[inline(always)]
    fn weight(&mut self, state: &State, side: Side) -> Result<Option<Floor>> {
        let mut total = Floor::of_integer(state.loose.signed(side).ups);
        for term in &self.terms.list[state.terms.clone()] {
            let Body::Cores(cores) = term.body else { return Ok(None) };
            let Some(weight) = &self.reader.form(cores[term.role(side)])?.weight else {
                return Ok(None);
            };
            total = total.plus(weight);
        }
        Ok(Some(total))
    }

    /// That of everything but the large parts.
    #[inline(always)]
    fn floor_of_values(&mut self, state: &State, side: Side) -> Result<Floor> {
        let mut total = Floor::of_loose(state.loose.signed(side));
        for term in &self.terms.list[state.terms.clone()] {
            if let Body::Cores(cores) = term.body {
                total = total.plus(&self.reader.form(cores[term.role(side)])?.floor);
            }
        }
        Ok(total)
    }

    #[inline(always)]
    fn verdict_of_parts(&mut self, state: &State) -> Result<Option<bool>> {
        let sides = [state.mover, state.mover.other()];
        let mut rests = [Floor::UNKNOWN; 2];
        for (rest, side) in rests.iter_mut().zip(sides) {
            *rest = self.floor_of_values(state, side)?;
            if self.wins_by_counts(state, side, rest) {
                return Ok(Some(side == state.mover));
            }
        }
        let depth = self.path.len().min(self.records.len() - 1);
        for (turn, side) in sides.into_iter().enumerate() {
            if self.records[depth][turn].deserves_try() {
                let floor = self.floor_by_cuts(state, side)?.plus(&rests[turn]);
                if if turn == 0 { floor.wins_first() } else { floor.shortfall() <= 0 } {
                    self.records[depth][turn].verdicts += 1;
                    return Ok(Some(side == state.mover));
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn wins_by_counts(&mut self, state: &State, side: Side, rest: &Floor) -> bool {
        let Self { terms, games, counts, .. } = self;
        let parts = terms.list[state.terms.clone()].iter().filter_map(|term| match term.body {
            Body::Part { game, start, end } => {
                Some((&games[game.index()], terms.key(start, end), term.role(side)))
            }
            Body::Cores(_) => None,
        });
        counts.clear();
        counts.extend(parts.clone().map_while(|(game, key, role)| game.floor(key, role)));
        if counts.len() < parts.clone().count() {
            return false;
        }
        let total: i64 = counts.iter().map(|&count| i64::from(count)).sum();
        let missing = rest.shortfall() - total;
        if side != state.mover {
            return missing <= 0;
        }
        rest.wins_first_with(total)
            || parts.zip(&*counts).any(|((game, key, role), &count)| {
                let goal = i32::try_from((missing + i64::from(count)).max(i32::MIN.into()));
                goal.is_ok_and(|goal| game.reaches(key, role, count, goal))
            })
    }

    /// That of the large parts.
    #[inline(always)]
    fn floor_by_cuts(&mut self, state: &State, side: Side) -> Result<Floor> {
        let mut total = Floor::of_integer(0);
        for term in &self.terms.list[state.terms.clone()] {
            let Body::Part { game, start, end } = term.body else { continue };
            let (game, key) = (&mut self.games[game.index()], self.terms.key(start, end));
            let mut floor = game.floor_by_cuts(key, term.role(side), &mut self.reader)?;
            if let Some(count) = game.floor(key, term.role(side)) {
                floor = floor.max(&Floor::of_integer(count.into()));
            }
            total = total.plus(&floor);
        }
        Ok(total)
    }
}
