//! Konane, on a grid and on bit boards.

use super::bit_board::{Bits, Layout};
use super::board_game::{BoardGame, Boards};
use super::grid::{Grid, STEPS};
use super::regions::{BRIEF, PIECES, zero_if_one_colour};
use outplay_base::Result;
use outplay_base::simd::Simd;
use outplay_core::partizan::words::{Alphabet, changes};
use outplay_core::partizan::{Method, PlayedOut};
use outplay_core::{Entry, QueryContext, Verb, keys};
use outplay_engines::Twin;
use outplay_engines::partizan::{Estimate, Options, PartizanRules, Side, SumRules};

pub const ENTRY: Entry = Entry {
    name: "konane",
    summary: "Jump a stone over enemy stones, and remove them",
    rules: "A player jumps one of their stones along a row or column, over an enemy stone next \
        to it and into the free cell behind, and removes that stone. It may jump on in the same \
        direction, and may stop after any jump. A player with no move loses. Write the rows with \
        / between them: x is Left's stone, o is Right's, . a free cell and # a blocked one.",
    source: "M. D. Ernst, Playing Konane mathematically, 1995",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::VALUE, keys::PARTIZAN, keys::BOARD],
    examples: &["solve konane xo.o.", "solve konane .xo.o./......"],
    open: |_, context| outplay_core::partizan::open(&KONANE, context),
};

const FREE: u8 = b'.';
const CELLS: Alphabet = Alphabet {
    letters: "xo.#",
    noun: "cell",
    legend: "`x` for Left's stone, `o` for Right's, `.` for a free cell and `#` for a blocked one",
    example: "xo./..o",
};

/// Stones travel, so only blocked cells keep them apart for good.
pub static KONANE: BoardGame = BoardGame {
    as_integer: zero_if_one_colour,
    on_bits: &[on_bits],
    ..BoardGame::new(CELLS, moves, describe_move)
};

fn moves(from: &Grid, side: Side) -> Boards<'_> {
    let jump = move |grid: &Grid, start, step| {
        let over = grid.step(start, step).filter(|&it| grid.cells[it] == PIECES[side.other()])?;
        let end = grid.step(over, step).filter(|&it| grid.cells[it] == FREE)?;
        Some((grid.with([(start, FREE), (over, FREE), (end, PIECES[side])]), end))
    };
    let own = (0..from.cells.len()).filter(move |&cell| from.cells[cell] == PIECES[side]);
    let starts = own.flat_map(|start| STEPS[..4].iter().map(move |&step| (start, step)));
    Box::new(starts.flat_map(move |(start, step)| {
        let go_on = move |(grid, cell): &(Grid, usize)| jump(grid, *cell, step);
        std::iter::successors(jump(from, start, step), go_on).map(|(grid, _)| grid)
    }))
}

fn describe_move(from: &Grid, to: &Grid) -> String {
    let cells = changes(&from.cells, &to.cells);
    let mut ends = [cells[0] - 1, cells[cells.len() - 1] - 1];
    ends.sort_by_key(|&cell| to.cells[cell] != FREE);
    format!("jump from {} to {}", from.name_of(ends[0]), from.name_of(ends[1]))
}

fn on_bits(stride: u32, simd: Simd, context: &QueryContext) -> Box<dyn Method<Grid>> {
    Box::new(PlayedOut::new(KonaneOnBits(Layout::new(stride, simd)), context, |rules, grid, to| {
        rules.add([PIECES[0], PIECES[1], FREE].map(|letter| rules.0.pack(grid, letter)), to);
    }))
}

/// Left's stones, Right's, and the free cells.
type Board = [u64; 3];

#[derive(Clone)]
struct KonaneOnBits(Layout<u64>);

impl KonaneOnBits {
    /// The stones of a side that can jump in a direction.
    #[inline(always)]
    fn jumpers(&self, board: &Board, side: Side, direction: usize) -> u64 {
        let back = |cells| self.0.step(cells, 3 - direction);
        board[side as usize] & back(board[side.other() as usize] & back(board[2]))
    }

    fn add(&self, board: Board, to: &mut Options<Board>) {
        if board[0] & self.0.around(board[1]) != 0 {
            self.0.add_pieces(board, to);
        }
    }
}

impl PartizanRules for KonaneOnBits {
    type Part = Board;

    fn moves(&self, board: &Board, side: Side, to: &mut Options<Board>) -> Result<()> {
        for direction in 0..4 {
            for mut stone in self.jumpers(board, side, direction).each() {
                let mut after = *board;
                while stone & self.jumpers(&after, side, direction) != 0 {
                    let over = self.0.step(stone, direction);
                    let end = self.0.step(over, direction);
                    after[side as usize] ^= stone | end;
                    after[side.other() as usize] ^= over;
                    after[2] ^= stone | over | end;
                    stone = end;
                    self.add(after, to);
                    to.end_option()?;
                }
            }
        }
        Ok(())
    }

    fn twin(&self) -> Option<Twin<Self>> {
        let rules = self.clone();
        Some(Box::new(|_| rules))
    }
}

impl SumRules for KonaneOnBits {
    fn size(&self, [x, o, _]: &Board) -> u32 {
        (x | o).count()
    }

    fn small_size(&self) -> u32 {
        4
    }

    fn patience(&self, board: &Board) -> u64 {
        if self.size(board) <= 16 { u64::MAX } else { BRIEF }
    }

    fn estimate(&self, board: &Board) -> Estimate {
        let [left, right] = Side::BOTH.map(|side| {
            let jumpers = [0, 1, 2, 3].map(|direction| self.jumpers(board, side, direction));
            let stones = jumpers.iter().fold(0, |all, some| all | some);
            stones.count() as f32 + 0.5 * jumpers.iter().map(|it| it.count()).sum::<u32>() as f32
        });
        Estimate::of(0.5 * (left - right), self.size(board))
    }
}
