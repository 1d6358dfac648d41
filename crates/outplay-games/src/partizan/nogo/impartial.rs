//! NoGo under `impartial=true`. A board that fits a word is searched as bits, and any other by its
//! pieces. The key of the first is its row length with all bits turned, and then its planes.

use super::NOGO;
use super::packed::{NoGoOnBits, Region};
use crate::partizan::bit_board::{Layout, stride_for};
use crate::partizan::board_game::BoardGame;
use crate::partizan::grid::Grid;
use outplay_base::Result;
use outplay_base::or_try_insert;
use outplay_base::simd::Simd;
use outplay_core::component::Part;
use outplay_core::either_side::{ByPieces, EitherSide};
use outplay_core::partizan::Packed as _;
use outplay_engines::couples::{Options, PartRules};
use outplay_engines::partizan::Side;

pub struct Impartial {
    by_pieces: ByPieces<&'static BoardGame>,
    /// For the row length that was last met.
    on_bits: Option<NoGoOnBits>,
}

impl Impartial {
    pub fn new() -> Self {
        Self { by_pieces: ByPieces::new(&NOGO), on_bits: None }
    }

    fn on_bits(&mut self, stride: u32) -> Result<&NoGoOnBits> {
        self.on_bits.take_if(|rules| rules.0.stride != stride);
        Ok(or_try_insert(&mut self.on_bits, || {
            Ok(NoGoOnBits(Layout::new(stride, Simd::chosen()?)))
        })?)
    }
}

#[inline(always)]
fn add_parts(rules: &NoGoOnBits, board: Region, to: &mut Options) -> Result<()> {
    let mut added = to.spend(64);
    rules.for_each_part(
        board,
        #[inline(always)]
        |region| {
            let ([x, o, free], _) = rules.0.least_with_pieces(region);
            if added.is_ok() {
                let key = [!u64::from(rules.0.stride), x, o, free];
                added = to.add(&key, 3 * free.count_ones() as usize);
            }
        },
    );
    added
}

impl PartRules for Impartial {
    fn split(&mut self, position: &[i64], to: &mut Options) -> Result<()> {
        let grid = Grid::unpack(position);
        let grid = if grid.rows() > grid.columns { grid.transposed() } else { grid };
        let Some(stride) = stride_for(&grid, 64) else { return self.by_pieces.split(position, to) };
        let rules = self.on_bits(stride)?;
        add_parts(rules, rules.pack(&grid), to)
    }

    fn options(&mut self, key: &[u64], to: &mut Options) -> Result<bool> {
        let (Ok(stride), &[x, o, free]) = (u32::try_from(!key[0]), &key[1..]) else {
            return self.by_pieces.options(key, to);
        };
        let rules = self.on_bits(stride)?;
        rules.0.run(
            #[inline(always)]
            || {
                for side in Side::BOTH {
                    for after in rules.options([x, o, free], side) {
                        add_parts(rules, after, to)?;
                        to.end_option()?;
                    }
                }
                Ok(false)
            },
        )
    }
}

impl EitherSide for Impartial {
    fn pieces(&mut self, part: &[i64]) -> Option<Vec<Part>> {
        self.by_pieces.pieces(part)
    }
}
