//! NoGo on a grid. `packed` has it on bit boards.

mod impartial;
mod packed;

use super::bit_board::Layout;
use super::board_game::{BoardGame, Boards};
use super::grid::Grid;
use super::regions::PIECES;
use outplay_base::simd::Simd;
use outplay_base::{Result, refuse};
use outplay_core::partizan::words::{Alphabet, changes};
use outplay_core::partizan::{Method, PlayedOut};
use outplay_core::{Entry, QueryContext, Verb, keys};
use outplay_engines::partizan::Side;
use packed::NoGoOnBits;

pub const ENTRY: Entry = Entry {
    name: "nogo",
    summary: "Place stones as in Go, but never capture",
    rules: "A player puts a stone on a free cell. A group is stones of one colour that are joined \
        along rows and columns, and every group must keep a liberty: a free cell next to it. A \
        player with no move loses. Write an empty board as 3x4 (rows x columns), or its rows with \
        / between them: x is Left's stone, o is Right's, . a free cell and # a blocked one.",
    source: "H. Du and M. Müller, Solving Linear NoGo with Combinatorial Game Theory, 2024",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::VALUE, keys::PARTIZAN, keys::BOARD],
    examples: &["solve nogo .x..o.", "solve nogo 2x3"],
    open: |_, context| outplay_core::partizan::open(&NOGO, context),
};

const FREE: u8 = b'.';
const CELLS: Alphabet = Alphabet {
    letters: "xo.#",
    noun: "cell",
    legend: "`x` for Left's stone, `o` for Right's, `.` for a free cell and `#` for a blocked one",
    example: ".x#/o..",
};

/// Stones of two colours do nothing to each other, so a region is free cells and their groups.
pub static NOGO: BoardGame = BoardGame {
    opening: Some(|_, _| FREE),
    check: ensure_liberties,
    joins: |a, b| a == b || a == FREE || b == FREE,
    on_bits: &[on_bits],
    either_side: Some(|| Box::new(impartial::Impartial::new())),
    ..BoardGame::new(CELLS, moves, describe_move)
};

/// Visits each group with one of its stones, and with its liberties.
fn for_each_group(grid: &Grid, mut visit: impl FnMut(usize, &[usize])) {
    let (mut is_seen, mut open, mut liberties) = (vec![false; grid.cells.len()], vec![], vec![]);
    for seed in (0..grid.cells.len()).filter(|&cell| PIECES.contains(&grid.cells[cell])) {
        if std::mem::replace(&mut is_seen[seed], true) {
            continue;
        }
        liberties.clear();
        open.push(seed);
        while let Some(stone) = open.pop() {
            for next in grid.neighbours(stone) {
                if grid.cells[next] == FREE {
                    liberties.push(next);
                } else if grid.cells[next] == grid.cells[seed] && !is_seen[next] {
                    is_seen[next] = true;
                    open.push(next);
                }
            }
        }
        liberties.sort_unstable();
        liberties.dedup();
        visit(seed, &liberties);
    }
}

fn moves(from: &Grid, side: Side) -> Boards<'_> {
    let mut is_backed = vec![false; from.cells.len()];
    let mut captures = is_backed.clone();
    for_each_group(from, |stone, liberties| match (from.cells[stone] == PIECES[side], liberties) {
        (true, [_, _, ..]) => liberties.iter().for_each(|&cell| is_backed[cell] = true),
        (false, &[last]) => captures[last] = true,
        _ => {}
    });
    let is_free = |cell: usize| from.cells[cell] == FREE;
    let is_legal = move |&cell: &usize| {
        is_free(cell) && !captures[cell] && (is_backed[cell] || from.neighbours(cell).any(is_free))
    };
    Box::new(
        (0..from.cells.len()).filter(is_legal).map(move |cell| from.with([(cell, PIECES[side])])),
    )
}

fn describe_move(from: &Grid, to: &Grid) -> String {
    format!("put a stone on {}", from.name_of(changes(&from.cells, &to.cells)[0] - 1))
}

fn ensure_liberties(grid: &Grid) -> Result<()> {
    let mut captured = None;
    for_each_group(grid, |stone, liberties| {
        captured = captured.or(liberties.is_empty().then_some(stone));
    });
    let Some(stone) = captured else { return Ok(()) };
    refuse!(
        "the group at {} has no liberty; every group must touch a free cell",
        grid.name_of(stone)
    )
}

fn on_bits(stride: u32, simd: Simd, context: &QueryContext) -> Box<dyn Method<Grid>> {
    Box::new(PlayedOut::new(NoGoOnBits(Layout::new(stride, simd)), context, |rules, grid, to| {
        rules.split(rules.pack(grid), to);
    }))
}
