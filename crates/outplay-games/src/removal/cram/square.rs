//! Regions within eight rows and eight columns, each a word with a byte for a row.
//!
//! Each stage does the same arithmetic to all of a region's options, with no branch, so that the
//! compiler gives each option a lane of a vector.

use super::lattice::Lattice;
use outplay_base::Result;
use outplay_engines::couples::Options;
use std::hint::select_unpredictable;

pub const SIDE: usize = 8;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
pub const LANES: usize = 8;
/// A board has fewer than 32 regions.
const MOST_REGIONS: usize = 32 * LANES;

#[derive(Clone, Copy)]
struct Square;

impl Lattice<u64> for Square {
    #[inline(always)]
    fn east(self, cells: u64) -> u64 {
        cells << 1 & !FIRST_COLUMN
    }

    #[inline(always)]
    fn west(self, cells: u64) -> u64 {
        (cells & !FIRST_COLUMN) >> 1
    }

    #[inline(always)]
    fn south(self, cells: u64) -> u64 {
        cells << SIDE
    }

    #[inline(always)]
    fn north(self, cells: u64) -> u64 {
        cells >> SIDE
    }
}

#[inline(always)]
fn shifted_if_clear(cells: u64, edge: u64, by: u32) -> u64 {
    if cells & edge == 0 { cells >> by } else { cells }
}

#[inline(always)]
fn to_top(cells: u64) -> u64 {
    shifted_if_clear(
        shifted_if_clear(shifted_if_clear(cells, 0xffff_ffff, 32), 0xffff, 16),
        0xff,
        8,
    )
}

#[inline(always)]
fn to_left(cells: u64) -> u64 {
    let cells = shifted_if_clear(cells, 15 * FIRST_COLUMN, 4);
    shifted_if_clear(shifted_if_clear(cells, 3 * FIRST_COLUMN, 2), FIRST_COLUMN, 1)
}

/// Exchanges the bits of a mask with those that are this far above them.
#[inline(always)]
fn exchanged(cells: u64, mask: u64, distance: u32) -> u64 {
    let differing = (cells ^ cells >> distance) & mask;
    cells ^ differing ^ differing << distance
}

#[inline(always)]
fn transposed(cells: u64) -> u64 {
    let cells = exchanged(cells, 0x00aa_00aa_00aa_00aa, 7);
    exchanged(exchanged(cells, 0x0000_cccc_0000_cccc, 14), 0xf0f0_f0f0, 28)
}

/// A region's least image, and a word that is 0 if a half turn maps the region to itself.
#[inline(always)]
fn least_image(region: u64) -> (u64, u64) {
    let flipped = |cells: u64| to_top(cells.swap_bytes());
    let own = to_left(to_top(region));
    let upturned = flipped(own);
    let (across, rotated) = (transposed(own), transposed(upturned));
    let (across_flipped, rotated_flipped) = (flipped(across), flipped(rotated));
    let mirrored = transposed(across_flipped);
    let turned = flipped(mirrored);
    let least = own.min(upturned).min(mirrored).min(turned);
    (least.min(across).min(rotated).min(across_flipped).min(rotated_flipped), own ^ turned)
}

/// For a region that a half turn maps to itself: whether no domino meets its own image.
#[cold]
fn is_paired(region: u64) -> bool {
    let (rows, cols) = (region.ilog2() / 8 + 1, transposed(region).ilog2() / 8 + 1);
    (rows | cols) % 2 == 0 || region >> (rows / 2 * 8 + cols / 2) & 1 == 0
}

/// A known value, a key and its size, as [`Options::add_all`] takes them.
#[inline(always)]
fn part_of((least, asymmetry): (u64, u64)) -> (u32, u64, u32) {
    let cells = least.count_ones();
    let moves = (least & Square.west(least)).count_ones() + (least & least >> SIDE).count_ones();
    // Two or three cells are a star, whatever their shape.
    let is_tiny = cells <= 3;
    if asymmetry | u64::from(is_tiny) == 0 && is_paired(least) {
        return (0, 0, 0);
    }
    (u32::from(is_tiny & (cells > 1)), least, select_unpredictable(is_tiny, 0, cells + moves))
}

/// The key is one word whose low byte is not 0.
#[inline(always)]
pub fn add_region(region: u64, to: &mut Options) -> Result<()> {
    let (value, key, size) = part_of(least_image(region));
    to.add_value(value);
    if size == 0 { Ok(()) } else { to.add(&[key], size as usize) }
}

/// Lists the options of a region, a few at a time.
pub struct Lister {
    /// What each move leaves, and how many of those have been listed.
    boards: [u64; 2 * SIDE * SIDE],
    count: usize,
    listed: usize,
    /// A queue of boards. Each is replaced by its first region, and the rest of it joins the queue.
    cells: [u64; MOST_REGIONS + 2 * LANES],
    options: [u8; MOST_REGIONS + 2 * LANES],
    asymmetries: [u64; MOST_REGIONS + 2 * LANES],
}

impl Lister {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            boards: [0; _],
            count: 0,
            listed: 0,
            cells: [0; _],
            options: [0; _],
            asymmetries: [0; _],
        })
    }

    #[inline]
    pub fn start(&mut self, region: u64) {
        let mut count = 0;
        for (mut starts, domino) in
            [(region & Square.west(region), 3), (region & region >> SIDE, 0x101)]
        {
            while starts != 0 {
                self.boards[count] = region ^ domino << starts.trailing_zeros();
                (starts, count) = (starts & (starts - 1), count + 1);
            }
        }
        self.boards[count..][..LANES].fill(0);
        (self.count, self.listed) = (count, 0);
    }

    /// Returns whether there are more.
    #[inline(always)]
    pub fn add_some(&mut self, to: &mut Options) -> Result<bool> {
        // Regions of two cells are the commonest, and are taken out at once.
        let mut pairs = [0; LANES];
        for (lane, &board) in self.boards[self.listed..][..LANES].iter().enumerate() {
            let cells = Square.trimmed(board);
            let ends = Square.dead_ends(cells);
            pairs[lane] = ends & Square.around(ends);
            self.cells[lane] = cells ^ pairs[lane];
        }
        let count = (self.count - self.listed).min(LANES);
        self.listed += count;
        (0..LANES).for_each(|lane| self.options[lane] = lane as u8);
        let (mut start, mut end) = (LANES, self.split::<LANES>(0, LANES));
        while start < end {
            (start, end) = (start + LANES / 2, self.split::<{ LANES / 2 }>(start, end));
        }
        let parts = (0..end).map(
            #[inline(always)]
            |place| {
                let (value, key, size) = part_of((self.cells[place], self.asymmetries[place]));
                (usize::from(self.options[place]).min(count - 1), value, key, size)
            },
        );
        let values = pairs[..count].iter().map(|cells| cells.count_ones() / 2 % 2);
        to.add_all(values, parts).map(|()| self.listed < self.count)
    }

    /// Takes `N` boards off the queue, which ends at `end`. Gives its new end.
    #[inline(always)]
    fn split<const N: usize>(&mut self, start: usize, end: usize) -> usize {
        let mut boards = [0; N];
        boards.copy_from_slice(&self.cells[start..][..N]);
        let regions = first_regions(&boards);
        let (cells, asymmetries) =
            (&mut self.cells[start..][..N], &mut self.asymmetries[start..][..N]);
        for lane in 0..N {
            (cells[lane], asymmetries[lane]) = least_image(regions[lane]);
        }
        let mut end = end.max(start + N);
        for lane in 0..N {
            let rest = boards[lane] ^ regions[lane];
            (self.cells[end], self.options[end]) = (rest, self.options[start + lane]);
            end += usize::from(rest != 0);
        }
        self.cells[end..][..N].fill(0);
        end
    }
}

/// The region of each board's first cell.
#[inline(always)]
fn first_regions<const N: usize>(boards: &[u64; N]) -> [u64; N] {
    let mut regions = [0; N];
    (0..N).for_each(|lane| regions[lane] = boards[lane] & boards[lane].wrapping_neg());
    loop {
        let mut grown = 0;
        for lane in 0..N {
            let step = |region: u64| region | Square.around(region) & boards[lane];
            let before = step(step(step(regions[lane])));
            regions[lane] = step(before);
            grown |= regions[lane] ^ before;
        }
        if grown == 0 {
            return regions;
        }
    }
}
