//! Lower bounds on a sum, from the walls of its terms' thermographs.
//!
//! Cooling by t is additive. It never raises a side's own stop, and raises the stop that the other
//! side reaches by at most t. Source: Berlekamp, Conway and Guy, Winning Ways, chapter 6.

use super::loose::{Loose, ONE, PLACES};
use crate::partizan::store::wins_second;
use crate::partizan::{Dyadic, Side, Store, Value};
use outplay_base::{IBig, Result};

const LANES: usize = 8;
const TEMPERATURES: [i64; LANES] =
    [0, ONE / 2, ONE * 3 / 4, ONE, ONE * 5 / 4, ONE * 3 / 2, 2 * ONE, 4 * ONE];
/// A higher bound is lowered to this, and one below its negative is given up.
const HIGHEST: i64 = 1 << 38;
/// A few of these add up without overflow.
const NO_BOUND: i64 = i64::MIN / 4;

/// What a game is worth to one side at least, at each temperature, in units of 1 / `ONE`.
///
/// At temperature 0 the game itself is at least `second`, and is not at most `first`. At the others,
/// its far wall is at least `second`, and its near wall is above `first`.
#[derive(Clone, Copy)]
pub struct Floor {
    second: [i64; LANES],
    first: [i64; LANES],
}

fn rounded_down(number: &Dyadic) -> i64 {
    let units = number.scaled(PLACES).min(IBig::from(HIGHEST));
    i64::try_from(units).ok().filter(|&units| units >= -HIGHEST).unwrap_or(NO_BOUND)
}

impl Floor {
    pub const UNKNOWN: Self = Self { second: [NO_BOUND; LANES], first: [NO_BOUND; LANES] };

    #[inline(always)]
    pub fn of_integer(integer: i64) -> Self {
        Self::of_loose(Loose { number: integer * ONE, ..Loose::default() })
    }

    /// For Left.
    #[inline(always)]
    pub fn of_loose(Loose { number, ups, star }: Loose) -> Self {
        let mut floor = Self { second: [number; LANES], first: [number - 1; LANES] };
        floor.second[0] -= i64::from(!wins_second(ups.into(), star.into()));
        floor.first[0] += i64::from(!wins_second((-ups).into(), star.into()));
        floor
    }

    /// For Left.
    pub fn of_value(store: &mut Store, value: Value) -> Result<Self> {
        let [near, far] = store.cuts[value.index()].map(|cut| store.gap(cut));
        let mut walls = [&near, &far].map(|gap| [rounded_down(&gap.number); LANES]);
        if near.number != far.number {
            let thermograph = store.thermograph(value)?;
            let at = |side, t| rounded_down(&thermograph.wall(side, &Dyadic::new(t, PLACES)));
            walls = Side::BOTH.map(|side| TEMPERATURES.map(|t| at(side, t)));
        }
        let mut floor = Self { second: walls[1], first: walls[0].map(|wall| wall - 1) };
        floor.second[0] -= i64::from(!far.is_above);
        floor.first[0] += i64::from(near.is_above);
        Ok(floor)
    }

    /// That of the sum. The side starts in one term, and answers in the other.
    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        let add = |a: i64, b: i64| (a + b).max(NO_BOUND);
        let mut sum = *self;
        for lane in 0..LANES {
            sum.second[lane] = add(self.second[lane], other.second[lane]);
            let here = add(self.first[lane], other.second[lane]);
            sum.first[lane] = here.max(add(self.second[lane], other.first[lane]));
        }
        sum
    }

    /// From two floors of one game.
    #[inline(always)]
    pub fn max(&self, other: &Self) -> Self {
        let mut best = *self;
        for lane in 0..LANES {
            best.second[lane] = self.second[lane].max(other.second[lane]);
            best.first[lane] = self.first[lane].max(other.first[lane]);
        }
        best
    }

    #[inline(always)]
    pub fn wins_first(&self) -> bool {
        self.wins_first_with(0)
    }

    /// Beside this many free moves.
    #[inline(always)]
    pub fn wins_first_with(&self, moves: i64) -> bool {
        self.first.iter().any(|&bound| bound >= -moves * ONE)
    }

    /// The fewest free moves with which the side is sure to win when the other starts.
    #[inline(always)]
    pub fn shortfall(&self) -> i64 {
        let spare = |lane: usize| self.second[lane] - TEMPERATURES[lane] - i64::from(lane > 0);
        -((1..LANES).map(spare).fold(spare(0), i64::max) >> PLACES)
    }
}
