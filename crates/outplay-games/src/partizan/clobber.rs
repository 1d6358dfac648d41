//! Clobber, on a grid and on bit boards.

use super::bit_board::{Bits, Layout};
use super::board_game::{BoardGame, Boards};
use super::grid::Grid;
use super::regions::{BRIEF, PIECES, zero_if_one_colour};
use outplay_base::Result;
use outplay_base::simd::Simd;
use outplay_core::partizan::words::{Alphabet, changes};
use outplay_core::partizan::{Method, PlayedOut};
use outplay_core::{Entry, QueryContext, Verb, keys};
use outplay_engines::Twin;
use outplay_engines::partizan::{Estimate, Options, PartizanRules, Side, SumRules};

pub const ENTRY: Entry = Entry {
    name: "clobber",
    summary: "Move a stone onto an enemy stone beside it",
    rules: "A player moves one of their stones onto an enemy stone next to it in a row or column, \
        and removes that stone. A player with no move loses. Write the rows with / between them: \
        x is Left's stone, o is Right's and . an empty cell. 3x4 is the full chequered board of 3 \
        rows and 4 columns, with x at the top left.\n\
        Every value is all-small, so `calc` can give its atomic weight. With --columns outcome \
        the value is not computed, and larger boards are within reach.",
    source: "M. Albert, J. P. Grossman, R. Nowakowski and D. Wolfe, An introduction to Clobber, 2005",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::VALUE, keys::PARTIZAN, keys::BOARD],
    examples: &["solve clobber xxxo", "solve clobber xox/ox.", "solve clobber 3x3"],
    open: |_, context| outplay_core::partizan::open(&CLOBBER, context),
};

const EMPTY: u8 = b'.';
const CELLS: Alphabet = Alphabet {
    letters: "xo.",
    noun: "cell",
    legend: "`x` for Left's stone, `o` for Right's and `.` for an empty cell",
    example: "xox/ox.",
};

pub static CLOBBER: BoardGame = BoardGame {
    opening: Some(|row, column| PIECES[(row + column) % 2]),
    void: EMPTY,
    as_integer: zero_if_one_colour,
    on_bits: &[on_bits::<u64>, on_bits::<u128>],
    ..BoardGame::new(CELLS, moves, describe_move)
};

fn moves(from: &Grid, side: Side) -> Boards<'_> {
    let own = (0..from.cells.len()).filter(move |&cell| from.cells[cell] == PIECES[side]);
    Box::new(own.flat_map(move |cell| {
        let victims =
            from.neighbours(cell).filter(move |&next| from.cells[next] == PIECES[side.other()]);
        victims.map(move |victim| from.with([(cell, EMPTY), (victim, PIECES[side])]))
    }))
}

fn describe_move(from: &Grid, to: &Grid) -> String {
    let mut cells = changes(&from.cells, &to.cells);
    cells.sort_by_key(|place| to.cells[place - 1] != EMPTY);
    format!("move from {} to {}", from.name_of(cells[0] - 1), from.name_of(cells[1] - 1))
}

fn on_bits<B: Bits>(stride: u32, simd: Simd, context: &QueryContext) -> Box<dyn Method<Grid>> {
    Box::new(PlayedOut::new(
        ClobberOnBits::<B>(Layout::new(stride, simd)),
        context,
        |rules, grid, to| {
            rules.split(PIECES.map(|stone| rules.0.pack(grid, stone)), to);
        },
    ))
}

/// A part is Left's and Right's stones in a connected group.
#[derive(Clone)]
struct ClobberOnBits<B>(Layout<B>);

impl<B: Bits> ClobberOnBits<B> {
    #[inline(always)]
    fn split(&self, [x, o]: [B; 2], to: &mut Options<[B; 2]>) {
        self.0.for_each_region(
            x | o,
            x & self.0.around(o),
            #[inline(always)]
            |region| self.0.add_pieces([x & region, o & region], to),
        );
    }

    fn is_strip(&self) -> bool {
        self.0.stride == B::BITS
    }
}

impl<B: Bits> PartizanRules for ClobberOnBits<B> {
    type Part = [B; 2];

    fn moves(&self, stones: &[B; 2], side: Side, to: &mut Options<[B; 2]>) -> Result<()> {
        let (own, enemy) = (stones[side], stones[side.other()]);
        self.0.run(
            #[inline(always)]
            || {
                for stone in (own & self.0.around(enemy)).each() {
                    for victim in (enemy & self.0.around(stone)).each() {
                        let (own, enemy) = (own ^ stone ^ victim, enemy ^ victim);
                        self.split(side.pick([own, enemy], [enemy, own]), to);
                        to.end_option()?;
                    }
                }
                Ok(())
            },
        )
    }

    fn twin(&self) -> Option<Twin<Self>> {
        let rules = self.clone();
        Some(Box::new(|_| rules))
    }
}

impl<B: Bits> SumRules for ClobberOnBits<B> {
    #[inline]
    fn size(&self, &[x, o]: &[B; 2]) -> u32 {
        (x | o).count()
    }

    fn small_size(&self) -> u32 {
        if self.is_strip() { 11 } else { 7 }
    }

    fn patience(&self, stones: &[B; 2]) -> u64 {
        if self.size(stones) <= if self.is_strip() { 24 } else { 16 } { u64::MAX } else { BRIEF }
    }

    /// A stone with a friend beside it can be avenged, above all if it faces an enemy.
    #[inline]
    fn estimate(&self, stones: &[B; 2]) -> Estimate {
        let near = stones.map(|own| self.0.around(own));
        let backed = [stones[0] & near[0], stones[1] & near[1]];
        let lead = |x: B, o: B| (x.count() as i32 - o.count() as i32) as f32;
        let facing = lead(backed[0] & near[1], backed[1] & near[0]);
        let ups = match self.is_strip() {
            true => 0.5 * facing,
            false => 0.25 * lead(backed[0], backed[1]) + 0.35 * facing,
        };
        let bulk = 0.01 * (self.size(stones) as f32).powi(2);
        Estimate { lead: ups * Estimate::UP, bulk: bulk * Estimate::UP }
    }
}
