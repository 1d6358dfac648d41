//! Domineering on a grid. `packed` has it on bit boards.

mod counts;
mod packed;
#[cfg(test)]
mod tests;

use super::bit_board::{Bits, Layout};
use super::board_game::{BoardGame, Boards};
use super::grid::Grid;
use crate::removal::Cram;
use outplay_base::simd::Simd;
use outplay_core::partizan::words::{Alphabet, changes};
use outplay_core::partizan::{Method, PlayedOut};
use outplay_core::{Entry, QueryContext, Verb, keys};
use outplay_engines::partizan::Side;
use packed::DomineeringOnBits;

pub const ENTRY: Entry = Entry {
    name: "domineering",
    summary: "Left places upright dominoes and Right flat ones",
    rules: "Left covers two free cells in a column, and Right two in a row. A player with no \
        move loses. Write a full board as 4x5 (rows x columns), or its rows with / between them: \
        . is a free cell and # a blocked one.\n\
        With --columns outcome the value is not computed, and larger boards are within reach.",
    source: "E. R. Berlekamp, J. H. Conway and R. K. Guy, Winning Ways",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::VALUE, keys::PARTIZAN, keys::BOARD],
    examples: &[
        "solve domineering 2x3",
        "solve domineering '..#/..#/...'",
        "solve domineering 3x5 + hackenbush LR + nim 2",
    ],
    open: |_, context| outplay_core::partizan::open(&DOMINEERING, context),
};

const FREE: u8 = b'.';
const BLOCKED: u8 = b'#';
const CELLS: Alphabet = Alphabet {
    letters: ".#",
    noun: "cell",
    legend: "`.` for a free cell and `#` for a blocked one",
    example: "..#/...",
};

pub static DOMINEERING: BoardGame = BoardGame {
    opening: Some(|_, _| FREE),
    transposing_negates: true,
    as_integer: |region| (region.rows() == 1).then_some(-(region.columns as i64 / 2)),
    on_bits: &[on_bits::<u64>, on_bits::<u128>],
    either_side: Some(|| Box::new(Cram::new())),
    ..BoardGame::new(CELLS, moves, describe_move)
};

fn moves(from: &Grid, side: Side) -> Boards<'_> {
    Box::new((0..from.cells.len()).filter_map(move |cell| {
        let domino = [cell, side.pick(from.below(cell), from.beside(cell))?];
        let is_free = domino.iter().all(|&cell| from.cells[cell] == FREE);
        is_free.then(|| from.with(domino.map(|cell| (cell, BLOCKED))))
    }))
}

fn describe_move(from: &Grid, to: &Grid) -> String {
    let covered = changes(&from.cells, &to.cells);
    let way = if covered[1] - covered[0] == from.columns { "below" } else { "to its right" };
    format!("cover {} and the cell {way}", from.name_of(covered[0] - 1))
}

fn on_bits<B: Bits>(stride: u32, simd: Simd, context: &QueryContext) -> Box<dyn Method<Grid>> {
    Box::new(PlayedOut::new(
        DomineeringOnBits::<B>(Layout::new(stride, simd)),
        context,
        |rules, grid, to| rules.split(rules.0.pack(grid, FREE), to),
    ))
}
