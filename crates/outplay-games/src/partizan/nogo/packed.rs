//! NoGo on bit boards.

use super::FREE;
use crate::partizan::bit_board::{Bits, Layout, for_each_region};
use crate::partizan::grid::Grid;
use crate::partizan::regions::{BRIEF, PIECES};
use outplay_base::Result;
use outplay_engines::Twin;
use outplay_engines::partizan::{Estimate, Options, PartizanRules, Side, SumRules};

/// Left's stones, Right's, and the free cells.
pub type Region = [u64; 3];

#[derive(Clone)]
pub struct NoGoOnBits(pub Layout<u64>);

impl NoGoOnBits {
    pub fn pack(&self, grid: &Grid) -> Region {
        [PIECES[0], PIECES[1], FREE].map(|letter| self.0.pack(grid, letter))
    }

    #[inline(always)]
    pub fn split(&self, board: Region, to: &mut Options<Region>) {
        self.for_each_part(
            board,
            #[inline(always)]
            |region| self.0.add_pieces(region, to),
        )
    }

    #[inline(always)]
    pub fn for_each_part(&self, [x, o, free]: Region, mut visit: impl FnMut(Region)) {
        let board = &self.0;
        for_each_region(
            x | o | free,
            free,
            #[inline(always)]
            |cells| board.around(cells & !o) & !o | board.around(cells & !x) & !x,
            #[inline(always)]
            |cells| {
                let region = [x & cells, o & cells, free & cells];
                // The last liberty can never be filled.
                if region[2] != region[2].lowest() {
                    visit(if board.is_strip(cells) { shrunk(region) } else { region });
                }
            },
        );
    }

    /// The boards that a side's moves leave.
    #[inline(always)]
    pub fn options(&self, region: Region, side: Side) -> impl Iterator<Item = Region> {
        self.legal(&region)[side].each().map(
            #[inline(always)]
            move |cell| {
                let mut after = region;
                after[side as usize] ^= cell;
                after[2] ^= cell;
                after
            },
        )
    }

    /// The cells on which each side may put a stone.
    #[inline(always)]
    fn legal(&self, &[x, o, free]: &Region) -> [u64; 2] {
        let (mut backed, mut last) = ([self.0.around(free); 2], [0; 2]);
        for (side, stones) in [x, o].into_iter().enumerate() {
            self.0.for_each_region(
                stones,
                stones,
                #[inline(always)]
                |group| {
                    let liberties = self.0.around(group) & free;
                    let sets =
                        if liberties == liberties.lowest() { &mut last } else { &mut backed };
                    sets[side] |= liberties;
                },
            );
        }
        [free & backed[0] & !last[1], free & backed[1] & !last[0]]
    }
}

/// In a strip, a run of one colour plays as one stone.
#[inline(always)]
fn shrunk(mut strip: Region) -> Region {
    loop {
        let repeats = strip[0] & strip[0] << 1 | strip[1] & strip[1] << 1;
        if repeats == 0 {
            return strip;
        }
        let before = repeats.lowest() - 1;
        strip = strip.map(|cells| cells & before | cells >> 1 & !before);
    }
}

impl PartizanRules for NoGoOnBits {
    type Part = Region;

    fn moves(&self, region: &Region, side: Side, to: &mut Options<Region>) -> Result<()> {
        self.0.run(
            #[inline(always)]
            || {
                for after in self.options(*region, side) {
                    self.split(after, to);
                    to.end_option()?;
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

impl SumRules for NoGoOnBits {
    const HAS_FLOORS: bool = true;

    fn size(&self, region: &Region) -> u32 {
        region[2].count()
    }

    fn small_size(&self) -> u32 {
        if self.0.stride == 64 { 7 } else { 3 }
    }

    fn patience(&self, region: &Region) -> u64 {
        if self.size(region) <= 12 { u64::MAX } else { BRIEF }
    }

    fn estimate(&self, region: &Region) -> Estimate {
        let [left, right] = self.legal(region);
        Estimate::of(0.5 * (left.count() as f32 - right.count() as f32), self.size(region))
    }

    /// A cell that is closed to a side stays so. An eye has only one side's stones around it, and
    /// that side can fill all but one of the eyes that its stones join.
    fn floor(&self, region: &Region, side: Side) -> Option<i32> {
        let (own, enemy, free) = (region[side as usize], region[side.other() as usize], region[2]);
        let (eyes, mut sure) = (free & !self.0.around(free | enemy), 0);
        self.0.for_each_region(own | eyes, eyes, |joined| sure += (joined & eyes).count() - 1);
        Some(sure as i32 - self.legal(region)[side.other()].count() as i32)
    }
}
