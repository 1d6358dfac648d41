//! Amazons, on a grid and on bit boards.

use super::bit_board::{Bits, Layout, for_each_region};
use super::board_game::{BoardGame, Boards};
use super::grid::{Grid, STEPS};
use super::regions::{BRIEF, PIECES};
use outplay_base::Result;
use outplay_base::simd::Simd;
use outplay_core::partizan::words::Alphabet;
use outplay_core::partizan::{Method, PlayedOut};
use outplay_core::{Entry, QueryContext, Verb, keys};
use outplay_engines::Twin;
use outplay_engines::partizan::{Estimate, Options, PartizanRules, Side, SumRules};

pub const ENTRY: Entry = Entry {
    name: "amazons",
    summary: "Move like a chess queen, then shoot a cell off the board",
    rules: "A player slides one of their amazons over free cells like a chess queen, and from \
        there shoots in the same way. The cell that is hit is blocked for good. Nothing is \
        captured, and a player with no move loses. Write the rows with / between them: x is \
        Left's amazon, o is Right's, . a free cell and # a blocked one.",
    source: "E. R. Berlekamp, Sums of N x 2 Amazons, 2000",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::VALUE, keys::PARTIZAN, keys::BOARD],
    examples: &["solve amazons x..o", "solve amazons x./../.o"],
    open: |_, context| outplay_core::partizan::open(&AMAZONS, context),
};

const FREE: u8 = b'.';
const BLOCKED: u8 = b'#';
const CELLS: Alphabet = Alphabet {
    letters: "xo.#",
    noun: "cell",
    legend: "`x` for Left's amazon, `o` for Right's, `.` for a free cell and `#` for a blocked one",
    example: "x../..o",
};

pub static AMAZONS: BoardGame = BoardGame {
    joins_corners: true,
    as_integer: |region| PIECES.iter().all(|piece| !region.cells.contains(piece)).then_some(0),
    on_bits: &[on_bits],
    ..BoardGame::new(CELLS, moves, describe_move)
};

/// The cells that a queen reaches, where `left` counts as free.
fn slides(grid: &Grid, from: usize, left: usize) -> impl Iterator<Item = usize> {
    STEPS.into_iter().flat_map(move |step| {
        let line = std::iter::successors(grid.step(from, step), move |&cell| grid.step(cell, step));
        line.take_while(move |&cell| cell == left || grid.cells[cell] == FREE)
    })
}

fn moves(from: &Grid, side: Side) -> Boards<'_> {
    let own = (0..from.cells.len()).filter(move |&cell| from.cells[cell] == PIECES[side]);
    Box::new(own.flat_map(move |start| {
        slides(from, start, start).flat_map(move |end| {
            let shoot = move |hit| from.with([(start, FREE), (end, PIECES[side]), (hit, BLOCKED)]);
            slides(from, end, start).map(shoot)
        })
    }))
}

fn describe_move(from: &Grid, to: &Grid) -> String {
    let name = |is_it: fn(u8, u8) -> bool| {
        let changed = |&cell: &usize| from.cells[cell] != to.cells[cell];
        let mut cells = (0..from.cells.len()).filter(changed);
        from.name_of(cells.find(|&it| is_it(from.cells[it], to.cells[it])).unwrap_or_default())
    };
    let start = name(|before, _| before != FREE);
    let end = name(|_, after| PIECES.contains(&after));
    format!("move from {start} to {end}, and shoot at {}", name(|_, after| after == BLOCKED))
}

fn on_bits(stride: u32, simd: Simd, context: &QueryContext) -> Box<dyn Method<Grid>> {
    Box::new(PlayedOut::new(
        AmazonsOnBits(Layout::new(stride, simd)),
        context,
        |rules, grid, to| {
            rules.split([PIECES[0], PIECES[1], FREE].map(|letter| rules.0.pack(grid, letter)), to);
        },
    ))
}

/// Left's amazons, Right's, and the free cells, in a region that a king's steps join.
type Region = [u64; 3];

#[derive(Clone)]
struct AmazonsOnBits(Layout<u64>);

impl AmazonsOnBits {
    #[inline(always)]
    fn split(&self, [x, o, free]: Region, to: &mut Options<Region>) {
        let board = &self.0;
        for_each_region(
            x | o | free,
            (x | o) & board.widened(free),
            |cells| board.widened(cells),
            #[inline(always)]
            |region| {
                let [x, o, free] = [x & region, o & region, free & region];
                // Each move takes a free cell, so a territory is worth no more than their number.
                if (x == 0 || o == 0) && self.plodding_moves(x | o, free) == free.count() {
                    to.add_integer(i64::from(free.count()) * if o == 0 { 1 } else { -1 });
                } else {
                    board.add_pieces([x, o, free], to);
                }
            },
        );
    }

    /// The moves of amazons that nobody disturbs, if each steps to its most cramped neighbour and
    /// shoots where it stood.
    #[inline(always)]
    fn plodding_moves(&self, amazons: u64, free: u64) -> u32 {
        let mut rest = free;
        for mut cell in amazons.each() {
            let room =
                |rest: u64, next: &u64| (self.0.widened(*next) & rest).count().wrapping_sub(2);
            while let Some(next) =
                (self.0.widened(cell) & rest).each().min_by_key(|it| room(rest, it))
            {
                (cell, rest) = (next, rest ^ next);
            }
        }
        (free ^ rest).count()
    }

    #[inline(always)]
    fn slides(&self, from: u64, free: u64) -> u64 {
        let mut reached = 0;
        for direction in 0..8 {
            let mut front = self.0.step(from, direction) & free;
            while front != 0 {
                reached |= front;
                front = self.0.step(front, direction) & free;
            }
        }
        reached
    }
}

impl PartizanRules for AmazonsOnBits {
    type Part = Region;

    fn moves(&self, region: &Region, side: Side, to: &mut Options<Region>) -> Result<()> {
        self.0.run(
            #[inline(always)]
            || {
                for start in region[side as usize].each() {
                    for end in self.slides(start, region[2]).each() {
                        let mut after = *region;
                        after[side as usize] ^= start | end;
                        after[2] ^= start | end;
                        for hit in self.slides(end, after[2]).each() {
                            self.split([after[0], after[1], after[2] ^ hit], to);
                            to.end_option()?;
                        }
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

impl SumRules for AmazonsOnBits {
    const HAS_FLOORS: bool = true;

    fn size(&self, region: &Region) -> u32 {
        region[2].count()
    }

    fn small_size(&self) -> u32 {
        3
    }

    fn patience(&self, region: &Region) -> u64 {
        if self.size(region) <= 8 { u64::MAX } else { BRIEF }
    }

    /// A cell counts for the side whose kings would reach it first.
    fn estimate(&self, &[x, o, free]: &Region) -> Estimate {
        let (mut reached, mut rest, mut lead) = ([x, o], free, 0);
        let mobility = reached.map(|own| (self.0.widened(own) & free).count() as f32);
        while reached != [0; 2] {
            reached = reached.map(|own| self.0.widened(own) & rest);
            lead += reached[0].count() as i32 - reached[1].count() as i32;
            rest &= !(reached[0] | reached[1]);
        }
        Estimate::of(lead as f32 + 0.3 * (mobility[0] - mobility[1]), free.count())
    }

    fn floor(&self, region: &Region, side: Side) -> Option<i32> {
        Some(match region[side.other() as usize] {
            0 => self.plodding_moves(region[side as usize], region[2]) as i32,
            _ => -(region[2].count() as i32),
        })
    }
}
