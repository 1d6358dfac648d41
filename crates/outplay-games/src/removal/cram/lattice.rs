//! Sets of cells as bits, in any layout, and the cells that make no difference to Cram.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// One word or two.
pub trait Bits:
    Copy
    + Ord
    + Into<u128>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// The low bits.
    fn of(bits: u128) -> Self;

    /// The first `count` bits, backwards.
    fn reversed(self, count: usize) -> Self;
}

impl Bits for u64 {
    #[inline(always)]
    fn of(bits: u128) -> Self {
        bits as u64
    }

    #[inline(always)]
    fn reversed(self, count: usize) -> Self {
        self.reverse_bits() >> (64 - count)
    }
}

impl Bits for u128 {
    #[inline(always)]
    fn of(bits: u128) -> Self {
        bits
    }

    #[inline(always)]
    fn reversed(self, count: usize) -> Self {
        self.reverse_bits() >> (128 - count)
    }
}

/// Each of the four moves every cell one step. Those that leave the board are lost, or land where
/// no cell is.
pub trait Lattice<T: Bits>: Copy {
    fn east(self, cells: T) -> T;
    fn west(self, cells: T) -> T;
    fn south(self, cells: T) -> T;
    fn north(self, cells: T) -> T;

    #[inline(always)]
    fn around(self, cells: T) -> T {
        self.east(cells) | self.west(cells) | self.south(cells) | self.north(cells)
    }

    /// The cells that have a neighbour to the east, the west, the south and the north.
    #[inline(always)]
    fn links(self, cells: T) -> [T; 4] {
        [
            self.west(cells) & cells,
            self.east(cells) & cells,
            self.north(cells) & cells,
            self.south(cells) & cells,
        ]
    }

    /// The cells with three neighbours or four.
    #[inline(always)]
    fn forks(self, cells: T) -> T {
        let [east, west, south, north] = self.links(cells);
        east & west & (south | north) | south & north & (east | west)
    }

    /// The cells with one neighbour.
    #[inline(always)]
    fn dead_ends(self, cells: T) -> T {
        let [east, west, south, north] = self.links(cells);
        (east ^ west ^ south ^ north) & !(east & west | south & north)
    }

    /// Keeps one of the dead ends at a cell. Any other cell goes if each of its neighbours has a
    /// dead end, since a domino on it does nothing that one on the dead end does not.
    #[inline(always)]
    fn trimmed(self, cells: T) -> T {
        let ([east, west, south, north], ends) = (self.links(cells), self.dead_ends(cells));
        let (first, second) = (self.east(ends & east), self.west(ends & west));
        let (third, fourth) = (self.south(ends & south), self.north(ends & north));
        let repeated = self.east(second & first)
            | self.north(third & (first | second))
            | self.south(fourth & (first | second | third));
        let inner = cells & !(ends | first | second | third | fourth);
        cells & !(repeated | inner & !self.around(inner))
    }
}
