//! What a side is sure of on a board, by counting cells and by packing areas that it can defend.
//!
//! Source: N. Bullock, Domineering: solving large combinatorial search spaces, 2002.

use crate::partizan::bit_board::{Bits, Layout};
use outplay_engines::partizan::Side;

/// A board as one side sees it: its own dominoes lie lengthwise. A set of dominoes is given by
/// their first cells.
#[derive(Clone, Copy)]
pub struct View<'a, B> {
    board: &'a Layout<B>,
    side: Side,
}

impl<'a, B: Bits> View<'a, B> {
    #[inline(always)]
    pub fn new(board: &'a Layout<B>, side: Side) -> Self {
        Self { board, side }
    }

    #[inline(always)]
    pub fn other(self) -> Self {
        Self { side: self.side.other(), ..self }
    }

    #[inline(always)]
    pub fn back(self, cells: B) -> B {
        self.side.pick(self.board.up(cells), self.board.left(cells))
    }

    #[inline(always)]
    pub fn on(self, cells: B) -> B {
        self.side.pick(self.board.down(cells), self.board.right(cells))
    }

    /// The cells that share an enemy domino with one of these.
    #[inline(always)]
    pub fn abreast(self, cells: B) -> B {
        self.other().back(cells) | self.other().on(cells)
    }

    /// The dominoes that fit in these cells.
    #[inline(always)]
    pub fn places(self, cells: B) -> B {
        cells & self.back(cells)
    }

    #[inline(always)]
    pub fn covered(self, dominoes: B) -> B {
        dominoes | self.on(dominoes)
    }

    /// The dominoes that have a cell among these.
    #[inline(always)]
    fn touching(self, cells: B) -> B {
        cells | self.back(cells)
    }

    /// The dominoes that lie along a wall, on the one hand and on the other.
    #[inline(always)]
    pub fn along_walls(self, free: B) -> [B; 2] {
        [self.places(free & !self.other().on(free)), self.places(free & !self.other().back(free))]
    }

    /// As many of these dominoes as do not overlap: every other one of each row of them.
    #[inline(always)]
    pub fn packed(self, places: B) -> B {
        let (mut chosen, later) = (places & !self.on(places), places & self.on(places));
        // A fixed number of steps is quicker than a branch, and is enough for a line of 8 cells.
        loop {
            for _ in 0..3 {
                chosen = chosen | self.on(self.on(chosen)) & later;
            }
            if !(places & !self.covered(chosen)).any() {
                return chosen;
            }
        }
    }

    /// The side's moves less the other side's, at least, when the other side starts.
    #[inline(always)]
    pub fn floor(self, free: B) -> i32 {
        (self.score(free) + 1) >> 1
    }

    /// In halves of a move: two for each domino of its own, less one for each cell that is left to
    /// the other side. An area's gain is what a domino laid in it adds.
    #[inline(always)]
    fn score(self, free: B) -> i32 {
        let across = self.other();
        let usable = free & self.abreast(free);
        let sheltered = free ^ usable;
        let safe = self.packed(self.places(sheltered));
        let (blocks, rest) = self.blocks(free, free ^ self.covered(safe));
        let exposed = self.packed(self.places(rest));
        let mut in_areas = self.covered(blocks | exposed);
        // An enemy domino may spoil two of these at once.
        let crowded = exposed & self.touching(self.abreast(in_areas));
        let mut lone = exposed ^ crowded;
        let mut apart = usable & !in_areas & !self.abreast(in_areas);

        // Three cells in line around a sheltered one hold a domino whichever end is taken.
        let after = apart & self.on(self.on(lone) & sheltered);
        let mut thirds = after | apart & self.back(lone & sheltered);
        thirds = thirds & !across.on(thirds);
        let forked = self.back(self.back(thirds & after)) | self.on(thirds & !after);
        (lone, in_areas) = (lone ^ forked, in_areas | thirds);
        apart = apart & !thirds & !self.abreast(thirds);

        // A safe domino may be laid one cell further on, to take that cell from the other side.
        let after = apart & self.on(self.on(safe));
        let mut shifts = after | apart & self.back(safe & !self.back(self.back(after)));
        shifts = shifts & !across.on(shifts);

        // A cell outside all areas with one neighbour abreast is lost with that neighbour.
        let hanging = usable & !in_areas & !shifts & (across.on(free) ^ across.back(free));
        let [before, after] = [across.on(hanging), across.back(hanging)];
        let (holders, heavy) = (before | after, self.places(usable));
        let [first, second] = [holders, self.back(holders)];
        let over = [heavy | first | second, heavy & (first | second), first & second];

        // The enemy spoils the best area, and the side takes the next: one of two blocks or of two
        // lone areas, and one of three crowded ones. An odd block counts as two crowded areas, and
        // crowded ones that are left over as a lone one. Gains are counted unit by unit.
        let block_count = blocks.count() / 2;
        let odd = 2 * (block_count % 2);
        let (crowds, heavy_crowds) = (crowded.count() + odd, (crowded & heavy).count() + odd);
        let spare = u32::from(crowds % 3 != 0);
        let lones = lone.count() + spare;
        let mut score = 2 * safe.count() + 3 * forked.count() + 8 * (block_count / 2);
        score += 3 * (crowds / 3) + heavy_crowds / 3;
        score +=
            (lones + shifts.count()) / 2 + (lones + (shifts & holders).count()) / 2 + lones / 2;
        score += ((lone & over[0]).count() + spare * u32::from(heavy_crowds == crowds)) / 2;
        score += (lone & over[1]).count() / 2 + (lone & over[2]).count() / 2;
        // Of two hanging cells with one neighbour, only one can be used.
        (score + (before & after & free).count()) as i32 - usable.count() as i32
    }

    /// The dominoes of the blocks that fit in `rest`, and the cells that they leave.
    ///
    /// A block is two dominoes side by side, one of them along a wall. To lay the outer one makes
    /// the inner one safe. No enemy domino may hit two blocks.
    #[inline(always)]
    fn blocks(self, free: B, rest: B) -> (B, B) {
        let (across, places) = (self.other(), self.places(rest));
        let [first, second] = self.along_walls(free);
        let inner = self.packed(places & first & across.back(places));
        let mut blocks = inner | across.on(inner);
        let open = self.places(rest & !self.covered(blocks) & !self.abreast(self.covered(blocks)));
        let inner = self.packed(open & second & across.on(open));
        blocks = blocks | inner | across.back(inner);
        (blocks, rest ^ self.covered(blocks))
    }
}
