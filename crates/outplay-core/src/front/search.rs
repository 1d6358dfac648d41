//! The search of whole sums from their moves alone, for where the values of parts do not add.

use super::{Front, Placed, Summand};
use crate::component::{MoveBuffer, Solved};
use outplay_base::{Error, Lease, Result};
use outplay_engines::states::{
    Goal, Index, MisereSum, Options, StateRules, StateSearch, Tag, Turn,
};

/// A search is of no use after an error, so each is put back only when it has done well.
#[derive(Default)]
pub struct WholeSearch {
    /// For one part of a partizan game that does not split.
    alone: Option<StateSearch>,
    together: Option<(MisereSum, StateSearch)>,
}

impl WholeSearch {
    pub fn moves_examined(&self) -> u64 {
        let searches = self.alone.iter().chain(self.together.iter().map(|(_, search)| search));
        searches.map(StateSearch::moves_examined).sum()
    }
}

/// The games as one. A position is the place of a game, and then a piece of one of its parts.
struct AnyGame<'a> {
    games: &'a mut [Summand],
    moves: MoveBuffer,
    options: Options,
    lease: Lease,
}

impl StateRules for AnyGame<'_> {
    fn turn(&mut self, position: &[i64], side: usize) -> Result<Turn<'_>> {
        let Self { games, moves, options: Options { words }, lease } = self;
        let game = &mut games[position[0] as usize];
        let side = game.own_side(side);
        if let Turn::Over(result) = moves.turn(&mut *game.component, &position[1..], side)? {
            return Ok(Turn::Over(result));
        }
        words.clear();
        for option in moves.options.iter() {
            let start = words.len();
            lease.push(words, 0)?;
            for part in option.parts() {
                game.component.split(part, &mut |piece| {
                    lease.reserve(words, piece.len() + 2)?;
                    words.extend([piece.len() as i64 + 1, position[0]].iter().chain(piece));
                    Ok(())
                })?;
            }
            if option.gain != 0 {
                lease.push(words, option.gain)?;
            }
            let tag = Tag::new(option.rule, option.again, option.gain != 0);
            words[start] = tag.with_length(words.len() - start);
        }
        Ok(Turn::Moves(&self.options))
    }

    /// In a sum the rule need not be one of the position's game, so neither is named.
    fn cycle(&self, _: &[i64], _: usize) -> Error {
        Error::input("the moves go round in a cycle, and the game is not `loopy`")
    }
}

/// Rules that decline to go on once their moves have had so many numbers in all.
struct Rationed<'a> {
    rules: &'a mut dyn StateRules,
    effort: u64,
    has_declined: bool,
}

impl StateRules for Rationed<'_> {
    fn turn(&mut self, position: &[i64], side: usize) -> Result<Turn<'_>> {
        self.has_declined = self.effort == 0;
        if self.has_declined {
            return Err(Error::limit("the search has spent its effort"));
        }
        let turn = self.rules.turn(position, side)?;
        if let Turn::Moves(options) = turn {
            self.effort = self.effort.saturating_sub(options.words.len() as u64);
        }
        Ok(turn)
    }

    fn cycle(&self, position: &[i64], rule: usize) -> Error {
        self.rules.cycle(position, rule)
    }
}

impl Front {
    pub(super) fn search_whole(&mut self, parts: &[Placed], side: usize) -> Result<Solved> {
        let solved = self.search_within(parts, side, u64::MAX)?;
        solved.ok_or_else(|| Error::limit("the search is past its limit of 2^64 steps"))
    }

    /// None if a search of several parts needs more `effort`, which is above 0. What it has
    /// found by then is kept.
    pub(super) fn search_within(
        &mut self,
        parts: &[Placed],
        side: usize,
        effort: u64,
    ) -> Result<Option<Solved>> {
        let Self { games, kind, search: WholeSearch { alone, together }, context, .. } = self;
        let (budget, mut pieces, mut stored) = (&context.budget, Vec::new(), 1u128);
        for Placed { game, part } in parts {
            let component = &mut games[*game].component;
            stored = stored.saturating_mul(component.foresee_search(part)?);
            component.split(part, &mut |piece| {
                pieces.push([&[*game as i64], piece].concat());
                Ok(())
            })?;
        }
        if stored > u128::from(effort) && effort < u64::MAX {
            return Ok(None);
        }
        budget.ensure_fits("the search", stored.saturating_mul(32))?;
        let goal = match (kind.is_scored, kind.is_partizan) {
            (true, _) => Goal::Score,
            (_, true) => Goal::Outcome { hurries: !context.plain },
            _ => Goal::Grundy,
        };
        let index = || Index::new(None, Vec::new(), budget);
        let new_search =
            || StateSearch::new(goal, kind.is_partizan, context.misere, index(), budget);
        let (moves, lease) = (MoveBuffer::for_search(budget), budget.lease("the search"));
        let rules = &mut AnyGame { games, moves, options: Options::default(), lease };
        let result = if let ([only], true) = (&pieces[..], kind.is_partizan && !kind.splits) {
            let mut search = alone.take().map_or_else(new_search, Ok)?;
            let result = search.value(rules, only, side)?;
            *alone = Some(search);
            Some(result)
        } else {
            let fresh = || Ok((MisereSum::new(kind.is_partizan, budget), new_search()?));
            let (mut sum, mut search) = together.take().map_or_else(fresh, Ok::<_, Error>)?;
            let mut whole = sum.over(rules);
            let position = whole.position(pieces.iter().map(Vec::as_slice))?;
            let rules = &mut Rationed { rules: &mut whole, effort, has_declined: false };
            let result = match search.value(rules, &position, side) {
                Err(_) if rules.has_declined => None,
                result => Some(result?),
            };
            search.abandon();
            *together = Some((sum, search));
            result
        };
        Ok(result.map(|result| match goal {
            Goal::Grundy => Solved::grundy(result as u64),
            _ => Solved { result, grundy: None },
        }))
    }
}
