//! Cram is Domineering in which either player may lay either domino.

mod lattice;
mod square;
mod strip;

use super::dawson;
use crate::partizan::{DOMINEERING, Grid};
use outplay_base::Result;
use outplay_base::simd::Simd;
use outplay_core::component::Part;
use outplay_core::either_side::{self, EitherSide, Pairing};
use outplay_core::partizan::{self, Packed};
use outplay_core::{Basis, Entry, Verb, keys};
use outplay_engines::couples::{Options, PartRules};
use outplay_engines::partizan::Side;

pub const ENTRY: Entry = Entry {
    name: "cram",
    summary: "Either player places a domino, upright or flat",
    rules: "A move covers two free cells that share an edge. A player with no move loses; under \
        --misere that player wins. Write a full board as 4x5 (rows x columns), or its rows with / \
        between them: . is a free cell and # a blocked one.\n\
        On a board with two even sides the second player wins, by turning each move half way round \
        the centre. With one even side the first player covers the centre, and then does the same.",
    source: "M. Gardner, Mathematical Games, Scientific American, February 1974",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::IMPARTIAL, keys::BOARD],
    examples: &["solve cram 3x4", "solve cram '..#../..#../###..'", "solve cram 2x5 + nim 2"],
    open: |_, context| either_side::open(partizan::component(&DOMINEERING, context), context),
};

const FREE: u8 = b'.';
const BLOCKED: u8 = b'#';
/// The first word of the key of a region that is neither a square nor a strip. Its grid follows.
const LARGE: i64 = 0;

pub struct Cram {
    squares: Box<square::Lister>,
    /// The strip whose options are being listed, if it is not a square.
    strip: Option<strip::Lister>,
    simd: Result<Simd>,
}

impl Cram {
    pub fn new() -> Self {
        Self::with(Simd::chosen())
    }

    pub(super) fn with(simd: Result<Simd>) -> Self {
        Self { squares: square::Lister::new(), strip: None, simd }
    }
}

/// Each in its least image that is no wider than tall.
fn regions(grid: &Grid) -> impl Iterator<Item = Grid> {
    grid.regions(BLOCKED).map(|region| match region.columns.cmp(&region.rows()) {
        std::cmp::Ordering::Less => region.least_reflection(),
        std::cmp::Ordering::Equal => {
            region.transposed().least_reflection().min(region.least_reflection())
        }
        std::cmp::Ordering::Greater => region.transposed().least_reflection(),
    })
}

fn add_grid(grid: &Grid, to: &mut Options) -> Result<()> {
    to.spend(64 * grid.cells.len() as u64)?;
    for region in regions(grid) {
        let free = || (0..region.cells.len()).filter(|&cell| region.cells[cell] == FREE);
        if region.cells.len() <= strip::MAX_CELLS {
            strip::add_board(free().map(|cell| 1 << cell).sum(), region.columns, to)?;
            continue;
        }
        let degree = |cell| region.neighbours(cell).filter(|&it| region.cells[it] == FREE).count();
        let (cells, moves) = (free().count(), free().map(degree).sum::<usize>() / 2);
        if free().all(|cell| degree(cell) <= 2) {
            to.add_value(dawson::unbranched(cells, moves));
        } else if !matches!(pairing(&region), Some(Pairing::Now)) {
            to.add(bytemuck::cast_slice(&[vec![LARGE], region.packed()].concat()), cells + moves)?;
        }
    }
    Ok(())
}

/// By a half turn that maps the free cells to themselves.
fn pairing(grid: &Grid) -> Option<Pairing> {
    let Grid { columns, cells } = grid;
    let mut free = (0..cells.len()).filter(|&cell| cells[cell] == FREE);
    let (first, last) = (free.clone().next()?, free.clone().next_back()?);
    let (down, across) = (first / columns + last / columns, first % columns + last % columns);
    let has_image = |cell: usize| {
        across.checked_sub(cell % columns).is_some_and(|it| it < *columns)
            && cells[first + last - cell] == FREE
    };
    free.all(has_image).then_some(())?;
    let centre = down / 2 * columns + across / 2;
    match down % 2 + across % 2 {
        2 => Some(Pairing::Now),
        _ if cells[centre] != FREE => Some(Pairing::Now),
        1 => Some(Pairing::After(
            grid.with([centre, first + last - centre].map(|it| (it, BLOCKED))).packed(),
        )),
        _ => None,
    }
}

impl PartRules for Cram {
    fn split(&mut self, position: &[i64], to: &mut Options) -> Result<()> {
        add_grid(&Grid::unpack(position), to)
    }

    fn options(&mut self, key: &[u64], to: &mut Options) -> Result<bool> {
        match *key {
            [square] if square as u8 != 0 => {
                self.strip = None;
                self.squares.start(square);
            }
            [first, ..] if first != LARGE as u64 => self.strip = Some(strip::Lister::new(key)),
            _ => {
                let grid = Grid::unpack(bytemuck::cast_slice(&key[1..]));
                for option in
                    Side::BOTH.into_iter().flat_map(|side| (DOMINEERING.moves)(&grid, side))
                {
                    add_grid(&option, to)?;
                    to.end_option()?;
                }
                return Ok(false);
            }
        }
        self.more_options(to)
    }

    fn more_options(&mut self, to: &mut Options) -> Result<bool> {
        let simd = *self.simd.as_ref().map_err(Clone::clone)?;
        match &mut self.strip {
            None => simd.run(
                #[inline(always)]
                |_| self.squares.add_some(to),
            ),
            Some(strip) => simd.run_narrow(
                #[inline(always)]
                || strip.add_some(to),
            ),
        }
    }
}

impl EitherSide for Cram {
    fn pieces(&mut self, part: &[i64]) -> Option<Vec<Part>> {
        Some(regions(&Grid::unpack(part)).map(|region| region.packed()).collect())
    }

    fn pairing(&self, part: &[i64]) -> Option<Pairing> {
        pairing(&Grid::unpack(part))
    }

    fn basis(&self, part: &[i64]) -> Basis {
        dawson::basis(Grid::unpack(part).cells.iter().filter(|&&cell| cell == FREE).count())
    }
}
