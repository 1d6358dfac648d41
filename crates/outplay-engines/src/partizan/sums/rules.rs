//! What the search for outcomes asks of a game, beyond its moves.

use super::AsKey;
use crate::partizan::{Options, PartizanRules, Side};
use outplay_base::Result;

/// The sizes are needed. The rest only makes the search faster.
pub trait SumRules: PartizanRules<Part: AsKey> + 'static {
    /// Whether [`floor`](Self::floor) tells anything.
    const HAS_FLOORS: bool = false;

    /// Cells, stones or the like. One more of them should make a value a few times as dear.
    fn size(&self, part: &Self::Part) -> u32;

    /// Up to this size, a part gets its value and is not played out. A long search may raise it.
    fn small_size(&self) -> u32;

    /// The steps that the value of a part is worth when nobody asked for it by name.
    fn patience(&self, _part: &Self::Part) -> u64 {
        u64::MAX
    }

    #[inline]
    fn estimate(&self, part: &Self::Part) -> Estimate {
        Estimate::of(0.0, self.size(part))
    }

    /// Moves that give the part the same value as all its moves do.
    #[inline]
    fn useful_moves(
        &self,
        from: &Self::Part,
        side: Side,
        to: &mut Options<Self::Part>,
    ) -> Result<()> {
        self.moves(from, side, to)
    }

    /// A number of free moves that the part is worth to `side` at least: those that it is sure of,
    /// less the most that the other side can make.
    fn floor(&self, _part: &Self::Part, _side: Side) -> Option<i32> {
        None
    }

    /// True only if a move of `side` leaves it the worth of `goal` free moves. It is told the part's
    /// own floor.
    fn reaches(&self, _part: &Self::Part, _side: Side, _floor: i32, _goal: i32) -> bool {
        false
    }

    /// Cuts the part into slices, in ways that cost only `side` any moves. Each slice is an option
    /// in `to`, and has its two ends in `ends`, in order of the first. Any slices that lead from 0
    /// to the last end add up to no more than the part is worth to `side`.
    fn cuts(
        &self,
        _part: &Self::Part,
        _side: Side,
        _ends: &mut Vec<[usize; 2]>,
        _to: &mut Options<Self::Part>,
    ) -> Result<()> {
        Ok(())
    }
}

/// What orders the options.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    /// The moves that Left is ahead by.
    pub lead: f32,
    /// The lead that is worth giving up to be rid of the part.
    pub bulk: f32,
}

impl Estimate {
    /// The lead that one up counts for.
    pub const UP: f32 = 1.0 / 32.0;

    /// For a game that tells only how many moves each side has.
    pub fn by_mobility([left, right]: [usize; 2], size: u32) -> Self {
        Self::of((left as f32 - right as f32) / 2.0, size)
    }

    /// With a bulk that puts even splits first.
    #[inline]
    pub fn of(lead: f32, size: u32) -> Self {
        Self { lead, bulk: (size as f32).powi(2) / 1024.0 }
    }
}
