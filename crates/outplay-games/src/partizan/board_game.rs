//! What the games on a board of letters share: the notation, and the way to their regions.

use super::grid::Grid;
use super::regions::OnBits;
use outplay_base::{Datum, Result};
use outplay_core::QueryContext;
use outplay_core::either_side::{ByPieces, EitherSide};
use outplay_core::partizan::words::Alphabet;
use outplay_core::partizan::{Method, Notation, Partizan};
use outplay_engines::partizan::Side;

/// Distinct boards, made only as they are asked for.
pub type Boards<'a> = Box<dyn Iterator<Item = Grid> + 'a>;

/// A game whose regions add, and keep their value when they are reflected.
pub struct BoardGame {
    pub cells: Alphabet,
    pub moves: fn(&Grid, Side) -> Boards,
    pub describe_move: fn(&Grid, &Grid) -> String,
    /// The letter at each row and column of the board that `RxC` means.
    pub opening: Option<fn(usize, usize) -> u8>,
    /// Refuses a board that is no position.
    pub check: fn(&Grid) -> Result<()>,
    /// The letter of a cell that takes no part.
    pub void: u8,
    /// Whether a diagonal step joins two cells.
    pub joins_corners: bool,
    /// Whether two neighbours with these letters are in one region.
    pub joins: fn(u8, u8) -> bool,
    /// Otherwise transposing keeps the value, and swapping the pieces negates it.
    pub transposing_negates: bool,
    /// The value of a region that is no taller than wide, if it is plainly an integer.
    pub as_integer: fn(&Grid) -> Option<i64>,
    /// The methods for a row length in 64 bits, and perhaps in 128.
    pub on_bits: &'static [OnBits],
    /// A quicker way under `impartial=true` than by its moves and its regions.
    pub either_side: Option<fn() -> Box<dyn EitherSide>>,
}

impl BoardGame {
    pub const fn new(
        cells: Alphabet,
        moves: fn(&Grid, Side) -> Boards,
        describe_move: fn(&Grid, &Grid) -> String,
    ) -> Self {
        Self {
            cells,
            moves,
            describe_move,
            opening: None,
            check: |_| Ok(()),
            void: b'#',
            joins_corners: false,
            joins: |_, _| true,
            transposing_negates: false,
            as_integer: |_| None,
            on_bits: &[],
            either_side: None,
        }
    }
}

impl Partizan for &'static BoardGame {
    type Position = Grid;

    fn notation(&self) -> Notation {
        Notation::Board(self.cells.letters())
    }

    fn read(&self, text: &str) -> Result<Grid> {
        let grid = Grid::read(text, &self.cells, self.opening)?;
        (self.check)(&grid).map(|()| grid)
    }

    fn write(&self, grid: &Grid) -> Datum {
        grid.write()
    }

    fn moves(&self, from: &Grid, side: Side) -> impl Iterator<Item = Grid> {
        (self.moves)(from, side)
    }

    fn describe_move(&self, from: &Grid, to: &Grid) -> String {
        (self.describe_move)(from, to)
    }

    fn pieces(&self, grid: Grid, to: &mut dyn FnMut(Grid, usize)) {
        self.live_regions(&grid, to);
    }

    fn either_side(&self) -> Box<dyn EitherSide> {
        self.either_side.map_or_else(|| Box::new(ByPieces::new(*self)) as _, |own| own())
    }

    fn method(&self, context: &QueryContext) -> Box<dyn Method<Grid>> {
        self.by_regions(context)
    }
}
