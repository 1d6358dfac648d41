//! The key `remoteness`, from the moves alone.

use super::{Front, Placed};
use crate::component::{Component, MoveBuffer, Notation, Part};
use outplay_base::{Error, Lease, Result, refuse};
use outplay_engines::states::{Options, Remoteness, StateRules, Turn};

pub const WHO_HAS_IT: &str = "`remoteness` is a key of one position of an impartial game that is not scored and does not split";

/// A game whose positions are each in one form of those that play alike.
struct Folded<'a> {
    game: &'a mut dyn Component,
    has_heaps: bool,
}

/// Its moves, with every option folded.
struct FoldedMoves<'a> {
    folded: Folded<'a>,
    moves: MoveBuffer,
    part: Part,
    options: Options,
    lease: Lease,
}

impl Folded<'_> {
    /// Writes the position's length and its entries. Of the ways in which a game folds positions,
    /// it takes those that surely keep the length of play: a rules file's images, and a new order
    /// of heaps.
    fn fold(&mut self, part: &[i64], to: &mut Part) -> Result<()> {
        to.clear();
        to.push(0);
        if self.has_heaps || self.game.rules_file().is_some() {
            let mut pieces = 0;
            self.game.split(part, &mut |piece| {
                pieces += 1;
                to.extend_from_slice(piece);
                Ok(())
            })?;
            match pieces {
                1 => {}
                heaps if heaps == part.len() && to[1..] == *part => to[1..].sort_unstable(),
                _ => drop(to.splice(1.., part.iter().copied())),
            }
        } else {
            to.extend_from_slice(part);
        }
        to[0] = to.len() as i64 - 1;
        Ok(())
    }
}

impl StateRules for FoldedMoves<'_> {
    fn turn(&mut self, position: &[i64], side: usize) -> Result<Turn<'_>> {
        let Self { folded, moves, part, options, lease } = self;
        if let Turn::Over(result) = moves.turn(folded.game, position, side)? {
            return Ok(Turn::Over(result));
        }
        options.words.clear();
        for option in moves.options.iter() {
            folded.fold(option.parts().next().unwrap_or_default(), part)?;
            options.add(option, part, lease)?;
        }
        Ok(Turn::Moves(options))
    }

    fn cycle(&self, position: &[i64], rule: usize) -> Error {
        self.folded.game.cycle(position, rule)
    }
}

impl Front {
    pub fn has_remoteness(&self) -> bool {
        let splits = self.games.iter().any(|game| game.component.splits());
        !self.kind.is_partizan && !self.kind.is_scored && !splits
    }

    /// None for a draw or an unknown outcome.
    pub(super) fn remoteness(&mut self, parts: &[Placed]) -> Result<Option<u32>> {
        let [Placed { game, part }] = parts else { refuse!("{WHO_HAS_IT}; this is a sum") };
        let (game, budget) = (&mut *self.games[*game].component, &self.context.budget);
        if game.rules_file().is_none() {
            let stored = game.foresee_search(part).map_err(|error| error.at("`remoteness`"))?;
            budget.ensure_fits("the search for remoteness", stored.saturating_mul(32))?;
        }
        let fresh = || Remoteness::new(self.context.misere, self.kind.may_cycle, budget);
        let mut search = self.remoteness.take().unwrap_or_else(fresh);
        let mut folded = Folded { has_heaps: game.notation() == Notation::Numbers, game };
        let (mut root, options, scratch) = Default::default();
        folded.fold(part, &mut root)?;
        let (moves, lease) = (MoveBuffer::for_search(budget), budget.lease("moves"));
        let rules = &mut FoldedMoves { folded, moves, part: scratch, options, lease };
        search.of(rules, &root[1..]).inspect(|_| self.remoteness = Some(search))
    }
}
