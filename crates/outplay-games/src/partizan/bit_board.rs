//! Boards of up to 128 cells as the bits of a word, row after row.

use super::grid::Grid;
use bytemuck::Pod;
use outplay_base::simd::Simd;
use outplay_engines::partizan::AsKey;
use outplay_engines::partizan::Options;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The row length at which a board of 64 bits can be transposed.
const SQUARE: u32 = 8;

/// A set of cells.
pub trait Bits:
    Pod
    + AsKey
    + Send
    + Default
    + Ord
    + Hash
    + From<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const NONE: Self;

    fn count(self) -> u32;
    /// The place of the first cell.
    fn first(self) -> u32;
    fn last(self) -> u32;
    /// The first cell alone.
    fn lowest(self) -> Self;
    fn reversed(self) -> Self;
    fn low_word(self) -> u64;

    /// The first `count` cells, for a count of at least 1.
    #[inline(always)]
    fn span(count: u32) -> Self {
        !Self::NONE >> (Self::BITS - count)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    /// Each cell as a set of its own.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let cell = self.lowest();
                self = self ^ cell;
                cell.any().then_some(cell)
            },
        )
    }
}

macro_rules! bits {
    ($($word:ty)*) => {$(
        impl Bits for $word {
            const BITS: u32 = <$word>::BITS;
            const NONE: Self = 0;

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn last(self) -> u32 {
                (self | 1).ilog2()
            }

            #[inline(always)]
            fn lowest(self) -> Self {
                self & self.wrapping_neg()
            }

            #[inline(always)]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }

            #[inline(always)]
            fn low_word(self) -> u64 {
                self as u64
            }
        }
    )*};
}

bits!(u64 u128);

/// The row length in a word of so many bits for a board that is no taller than wide, if it fits.
/// It is less than the word, so that a step to the next row is one shift.
pub fn stride_for(grid: &Grid, bits: usize) -> Option<u32> {
    let longest = (bits / grid.rows()).min(bits - 1);
    let stride = if grid.columns <= SQUARE as usize { SQUARE as usize } else { longest };
    (grid.columns <= stride).then_some(stride as u32)
}

#[derive(Clone)]
pub struct Layout<B> {
    pub stride: u32,
    not_first_column: B,
    not_last_column: B,
    /// The first bit of each bit's row.
    row_start: [u8; 128],
    simd: Simd,
}

impl<B: Bits> Layout<B> {
    pub fn new(stride: u32, simd: Simd) -> Self {
        let starts = (0..B::BITS).step_by(stride as usize);
        let first_column = starts.fold(B::NONE, |all, bit| all | B::from(1) << bit);
        Self {
            stride,
            not_first_column: !first_column,
            not_last_column: !(first_column << (stride - 1)),
            row_start: std::array::from_fn(|bit| (bit as u32 / stride * stride) as u8),
            simd,
        }
    }

    /// Runs a kernel with the processor's own instructions for counting bits.
    #[inline(always)]
    pub fn run<T>(&self, kernel: impl FnOnce() -> T) -> T {
        self.simd.run_narrow(kernel)
    }

    /// The cells that hold `letter`.
    pub fn pack(&self, grid: &Grid, letter: u8) -> B {
        let cells = (0..grid.cells.len()).filter(|&cell| grid.cells[cell] == letter);
        let place =
            |cell| (cell / grid.columns * self.stride as usize + cell % grid.columns) as u32;
        cells.fold(B::NONE, |all, cell| all | B::from(1) << place(cell))
    }

    #[inline(always)]
    pub fn first_row(&self) -> B {
        B::span(self.stride)
    }

    #[inline(always)]
    pub fn first_column(&self) -> B {
        !self.not_first_column
    }

    #[inline(always)]
    pub fn up(&self, cells: B) -> B {
        cells >> self.stride
    }

    #[inline(always)]
    pub fn down(&self, cells: B) -> B {
        cells << self.stride
    }

    #[inline(always)]
    pub fn left(&self, cells: B) -> B {
        (cells & self.not_first_column) >> 1
    }

    #[inline(always)]
    pub fn right(&self, cells: B) -> B {
        (cells & self.not_last_column) << 1
    }

    /// One of the four steps along a row or a column, or from 4 to 7 a diagonal one.
    #[inline(always)]
    pub fn step(&self, cells: B, direction: usize) -> B {
        match direction {
            0 => self.up(cells),
            1 => self.left(cells),
            2 => self.right(cells),
            3 => self.down(cells),
            4 => self.up(self.left(cells)),
            5 => self.up(self.right(cells)),
            6 => self.down(self.left(cells)),
            _ => self.down(self.right(cells)),
        }
    }

    #[inline(always)]
    pub fn around(&self, cells: B) -> B {
        self.up(cells) | self.down(cells) | self.left(cells) | self.right(cells)
    }

    /// The cells, and all that are a king's step from them.
    #[inline(always)]
    pub fn widened(&self, cells: B) -> B {
        let row = cells | self.left(cells) | self.right(cells);
        row | self.up(row) | self.down(row)
    }

    #[inline(always)]
    pub fn is_strip(&self, region: B) -> bool {
        self.row_start[region.first() as usize & 127]
            == self.row_start[region.last() as usize & 127]
    }

    /// Calls `visit` with each connected group of cells that has one of the seeds.
    #[inline(always)]
    pub fn for_each_region(&self, cells: B, seeds: B, visit: impl FnMut(B)) {
        for_each_region(cells, seeds, |region| self.around(region), visit)
    }

    /// The same for cells of which every group has a seed, as the cells around a hole have that was
    /// made in one region. The group with the last seeds is then all that is left.
    #[inline(always)]
    pub fn for_each_piece(&self, cells: B, seeds: B, visit: impl FnMut(B)) {
        flood::<3, B>(cells, [seeds; 2], |region| self.around(region), visit)
    }

    /// Calls `visit` with those images of a region that a least one must be among, each moved to
    /// the corner, and with whether it is transposed.
    #[inline(always)]
    pub fn for_each_image<const N: usize>(
        &self,
        planes: [B; N],
        mut visit: impl FnMut([B; N], bool),
    ) {
        let region = planes.iter().fold(B::NONE, |all, &plane| all | plane);
        let top = u32::from(self.row_start[region.first() as usize & 127]);
        let last_row = u32::from(self.row_start[region.last() as usize & 127]) - top;
        let (mut folded, mut shift) = (region >> top, self.stride);
        while shift <= last_row {
            (folded, shift) = (folded | folded >> shift, 2 * shift);
        }
        let columns = folded & self.first_row();
        let (left, width) = (columns.first(), columns.last() + 1 - columns.first());
        let planes = planes.map(|plane| plane >> (top + left));
        let (height, turns) = (last_row / SQUARE + 1, B::BITS == 64 && self.stride == SQUARE);
        if !turns || height <= width {
            self.reflect(planes, last_row, width, false, &mut visit);
        }
        if turns && height >= width {
            let planes = planes.map(|plane| transpose(plane.low_word()).into());
            self.reflect(planes, (width - 1) * SQUARE, height, true, &mut visit);
        }
    }

    /// `last_row` is the first bit of the region's last row.
    #[inline(always)]
    fn reflect<const N: usize>(
        &self,
        planes: [B; N],
        last_row: u32,
        width: u32,
        is_transposed: bool,
        visit: &mut impl FnMut([B; N], bool),
    ) {
        let mut turned = planes;
        turned.iter_mut().for_each(|it| *it = it.reversed() >> (B::BITS - last_row - width));
        for mut image in [planes, turned] {
            visit(image, is_transposed);
            if last_row > 0 {
                image.iter_mut().for_each(|plane| *plane = self.flip(*plane, last_row));
                visit(image, is_transposed);
            }
        }
    }

    #[inline(always)]
    fn flip(&self, cells: B, last_row: u32) -> B {
        if B::BITS == 64 && self.stride == SQUARE {
            return (cells.low_word().swap_bytes() >> (56 - last_row)).into();
        }
        let (mut flipped, mut start) = (B::NONE, 0);
        while start <= last_row {
            flipped = flipped | (cells >> start & self.first_row()) << (last_row - start);
            start += self.stride;
        }
        flipped
    }

    /// Adds the least image of a region whose first two planes are Left's and Right's pieces, so
    /// that swapping them negates it.
    #[inline(always)]
    pub fn add_pieces<const N: usize>(&self, planes: [B; N], to: &mut Options<[B; N]>)
    where
        [B; N]: Default,
    {
        match self.least_with_pieces(planes) {
            (least, 3) => to.add_own_negative(least),
            (least, signs) => to.add(least, signs == 2),
        }
    }

    /// That image, and a bit for each sign with which it was met.
    #[inline(always)]
    pub fn least_with_pieces<const N: usize>(&self, planes: [B; N]) -> ([B; N], u8) {
        let (mut least, mut signs) = ([!B::NONE; N], 0u8);
        self.for_each_image(
            planes,
            #[inline(always)]
            |mut image, _| {
                let sign = u8::from(image[0] <= image[1]) | u8::from(image[0] >= image[1]) << 1;
                (image[0], image[1]) = (image[0].min(image[1]), image[0].max(image[1]));
                let (mut is_less, mut is_same) = (false, true);
                for (new, old) in image.iter().zip(&least) {
                    is_less |= is_same & (new < old);
                    is_same &= new == old;
                }
                signs = std::hint::select_unpredictable(
                    is_less,
                    sign,
                    signs | (sign * u8::from(is_same)),
                );
                for (new, old) in image.iter().zip(&mut least) {
                    *old = std::hint::select_unpredictable(is_less, *new, *old);
                }
            },
        );
        (least, signs)
    }
}

/// Calls `visit` with each group of cells that has one of the seeds, where `reach` gives the cells
/// that are joined to some of a set.
#[inline(always)]
pub fn for_each_region<B: Bits>(cells: B, seeds: B, reach: impl Fn(B) -> B, visit: impl FnMut(B)) {
    flood::<2, B>(cells, [seeds, cells], reach, visit)
}

/// A group that has all the `witnesses` that are left has all the cells. It grows by `STEPS` between tests.
#[inline(always)]
fn flood<const STEPS: usize, B: Bits>(
    mut cells: B,
    [seeds, witnesses]: [B; 2],
    reach: impl Fn(B) -> B,
    mut visit: impl FnMut(B),
) {
    while (cells & seeds).any() {
        let (mut region, mut before) = ((cells & seeds).lowest(), B::NONE);
        while region != before {
            before = region;
            for _ in 0..STEPS {
                region = region | reach(region) & cells;
            }
            if !(cells & witnesses & !region).any() {
                (region, before) = (cells, cells);
            }
        }
        cells = cells ^ region;
        visit(region);
    }
}

#[inline(always)]
fn transpose(cells: u64) -> u64 {
    let swaps =
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];
    swaps.iter().fold(cells, |cells, (distance, mask)| {
        let differing = (cells ^ cells >> distance) & mask;
        cells ^ differing ^ differing << distance
    })
}
