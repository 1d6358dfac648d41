//! Numbers for the pieces of any games, for engines that know a position only as a number.

use super::Summand;
use crate::component::MoveBuffer;
use outplay_base::{Budget, Result};
use outplay_engines::states::Index;

/// No piece has this number, and it has no moves.
pub const NOTHING: u32 = 0;

/// A piece is what [`split`](crate::component::Component::split) makes of a part.
pub struct Pieces {
    /// A key is the place of a game, and then a piece.
    index: Index,
    key: Vec<i64>,
    budget: Budget,
}

impl Pieces {
    pub fn new(budget: &Budget) -> Self {
        let index = Index::new(None, Vec::new(), budget);
        Self { index, key: Vec::new(), budget: budget.clone() }
    }

    /// Every number so far is below this.
    pub fn count(&self) -> usize {
        self.index.count()
    }

    /// Adds the numbers of a part's pieces to the list.
    pub fn split(
        &mut self,
        games: &mut [Summand],
        (game, part): (usize, &[i64]),
        numbers: &mut Vec<u64>,
    ) -> Result<()> {
        let Self { index, key, .. } = self;
        games[game].component.split(part, &mut |piece| {
            key.clear();
            key.push(game as i64);
            key.extend_from_slice(piece);
            index.id(key).map(|number| numbers.push(number.into()))
        })
    }

    /// Visits the pieces that each move of a side leaves.
    pub fn for_each_option(
        &mut self,
        games: &mut [Summand],
        (piece, side): (u64, usize),
        visit: &mut dyn FnMut(&[u64]),
    ) -> Result<()> {
        if piece == u64::from(NOTHING) {
            return Ok(());
        }
        self.index.read(piece as u32, &mut self.key);
        let (game, mut moves) = (self.key[0] as usize, MoveBuffer::for_search(&self.budget));
        let side = games[game].own_side(side);
        moves.turn(&mut *games[game].component, &self.key[1..], side)?;
        let mut left = Vec::new();
        for option in moves.options.iter() {
            left.clear();
            option.parts().try_for_each(|part| self.split(games, (game, part), &mut left))?;
            visit(&left);
        }
        Ok(())
    }
}
