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
    moves: MoveBuffer,
}

impl Pieces {
    pub fn new(budget: &Budget) -> Self {
        let index = Index::new(None, Vec::new(), budget);
        Self { index, key: Vec::new(), moves: MoveBuffer::for_search(budget) }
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
        add_numbers(&mut self.index, &mut self.key, games, (game, part), numbers)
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
        let Self { index, key, moves } = self;
        index.read(piece as u32, key);
        let game = key[0] as usize;
        let (side, mut left) = (games[game].own_side(side), Vec::new());
        moves.turn(&mut *games[game].component, &key[1..], side)?;
        for option in moves.options.iter() {
            left.clear();
            for part in option.parts() {
                add_numbers(index, key, games, (game, part), &mut left)?;
            }
            visit(&left);
        }
        Ok(())
    }
}

fn add_numbers(
    index: &mut Index,
    key: &mut Vec<i64>,
    games: &mut [Summand],
    (game, part): (usize, &[i64]),
    numbers: &mut Vec<u64>,
) -> Result<()> {
    games[game].component.split(part, &mut |piece| {
        key.clear();
        key.push(game as i64);
        key.extend_from_slice(piece);
        index.id(key).map(|number| numbers.push(number.into()))
    })
}
