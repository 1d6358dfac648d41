//! Values of short partizan games: canonical forms, what is computed from them, their notation,
//! and the search that finds them from a game's [`PartizanRules`]. [`SumSearch`] finds who wins
//! without them.

mod braces;
mod depth;
mod dominance;
mod dyadic;
mod evaluator;
mod expression;
mod form;
mod functions;
mod helpers;
#[cfg(test)]
mod naive;
mod nimbers;
mod operators;
mod order;
mod parse;
mod portable;
mod print;
mod product;
mod rules;
mod search;
mod store;
mod sum;
mod sums;
mod table;
#[cfg(test)]
mod tests;
mod thermograph;
mod totals;
mod uptimal;

pub use dyadic::Dyadic;
pub use expression::{Expression, PlayWords, Question, ValueOfWords};
pub use parse::point_at;
pub use portable::Portable;
pub use print::MAX_PRINTED;
pub use rules::{Options, PartizanRules};
pub use search::ValueSearch;
pub use store::{Store, Value};
pub use sums::{AsKey, Estimate, GameId, Sum, SumRules, SumSearch};
pub use thermograph::Thermograph;
pub use uptimal::Uptimal;
pub(crate) use {depth::Deep, order::Cut, parse::NAMES, print::Spelling, table::Map};

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    #[inline]
    pub fn other(self) -> Self {
        self.pick(Self::Right, Self::Left)
    }

    #[inline]
    pub fn pick<T>(self, for_left: T, for_right: T) -> T {
        if self == Self::Left { for_left } else { for_right }
    }

    pub fn name(self) -> &'static str {
        self.pick("Left", "Right")
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// Whether each side wins when it moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome(pub [bool; 2]);

impl Outcome {
    pub fn letter(self) -> &'static str {
        match self.0 {
            [true, true] => "N",
            [true, false] => "L",
            [false, true] => "R",
            [false, false] => "P",
        }
    }
}
