//! Finds the move that closes a cycle, for searches that would miss it or cannot name it.

use super::parts::Keyed;
use outplay_base::{Budget, Error, Lease, Result};
use outplay_engines::states::{Goal, Index, Options, StateRules, StateSearch, Turn};

/// A search that is run only for the cycles that it meets. It is of no use after an error.
#[derive(Default)]
pub struct Scout(pub Option<StateSearch>);

impl Scout {
    /// Fails if the moves of both sides, in any order, can go round in a circle.
    pub fn look_for_cycles(
        &mut self,
        game: &mut dyn Keyed,
        whole: &[i64],
        budget: &Budget,
    ) -> Result<()> {
        let index = || Index::new(None, Vec::new(), budget);
        let fresh = || StateSearch::new(Goal::Grundy, false, false, index(), budget);
        let (mut search, keys) = (self.0.take().map_or_else(fresh, Ok)?, game.keys(whole));
        let rules = &mut BothPlayers {
            game,
            options: Options::default(),
            lease: budget.lease("the search"),
        };
        keys.iter().try_for_each(|key| search.value(rules, key, 0).map(drop))?;
        self.0 = Some(search);
        Ok(())
    }
}

/// The moves of both players as one impartial game.
struct BothPlayers<'a> {
    game: &'a mut dyn Keyed,
    options: Options,
    lease: Lease,
}

impl StateRules for BothPlayers<'_> {
    fn turn(&mut self, key: &[i64], _: usize) -> Result<Turn<'_>> {
        self.options.words.clear();
        for side in 0..self.game.sides() {
            if let Turn::Moves(own) = self.game.turn(key, side)? {
                self.lease.reserve(&mut self.options.words, own.words.len())?;
                self.options.words.extend_from_slice(&own.words);
            }
        }
        Ok(Turn::Moves(&self.options))
    }

    fn cycle(&self, key: &[i64], rule: usize) -> Error {
        self.game.cycle(key, rule)
    }
}
