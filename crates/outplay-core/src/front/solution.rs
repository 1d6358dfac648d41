//! Who wins a position, and its Grundy value: from one component, by XOR, or by search.

use super::misere::Theory;
use super::moves::Move;
use super::values::ValueReport;
use super::{Front, Placed, Summand, name_of_part};
use crate::Basis;
use crate::component::{Need, Solved};
use crate::move_list::MoveList;
use outplay_base::{Error, Result, UBig};
use outplay_engines::partizan::Side;
use outplay_engines::states::WIN;

/// What will be asked of a position beside its outcome. Knowing it early saves a second search.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    pub grundy: Need,
    /// The canonical form. It is cheap if the game's detail includes it.
    pub value: Need,
    /// The temperature, the mean and the stops, likewise.
    pub summary: Need,
    /// The lists of winning moves. They are cheap if the value is.
    pub moves: Need,
}

/// What is known of one position so far.
#[derive(Default)]
pub struct Found {
    solved: [Option<Solved>; 2],
    /// In a sum that adds by XOR: each part's value, and the need that gave it.
    pub(super) by_part: Vec<(Option<UBig>, Need)>,
    pub(super) worth: Option<Box<ValueReport>>,
    pub(super) moves: [Option<Box<MoveList<Move>>>; 2],
    pub(super) theory: Option<Theory>,
    pub(super) basis: Basis,
}

impl Found {
    pub(super) fn has_grundy(&self) -> bool {
        self.solved[0].as_ref().is_some_and(|it| it.grundy.is_some())
    }
}

pub struct Solution<'a> {
    pub front: &'a mut Front,
    pub parts: &'a [Placed],
    pub demand: Demand,
    pub found: &'a mut Found,
}

fn out_of_reach() -> Error {
    Error::limit("a Grundy value is out of reach")
}

impl Summand {
    /// For a part of a plain impartial game in normal play.
    fn grundy_if(&mut self, part: &[i64], need: Need) -> Result<Option<UBig>> {
        Ok(self.solve(part, 0, need)?.and_then(|solved| solved.grundy))
    }

    pub fn grundy(&mut self, part: &[i64]) -> Result<UBig> {
        self.grundy_if(part, Need::Required)?.ok_or_else(out_of_reach)
    }
}

impl Front {
    /// The outcome or the margin of a sum, for the side to move.
    pub fn result(&mut self, parts: &[Placed], side: usize, grundy: Need) -> Result<i64> {
        let demand = Demand { grundy, ..Demand::default() };
        Solution { front: self, parts, demand, found: &mut Found::default() }.result(side)
    }

    /// For a plain impartial game.
    pub fn grundy(&mut self, parts: &[Placed]) -> Result<UBig> {
        let (demand, found) =
            (Demand { grundy: Need::Required, ..Demand::default() }, &mut Found::default());
        Solution { front: self, parts, demand, found }
            .grundy(Need::Required)?
            .ok_or_else(out_of_reach)
    }
}

impl Solution<'_> {
    /// The outcome or the margin, for the side to move.
    #[inline]
    pub fn result(&mut self, side: usize) -> Result<i64> {
        if let Some(solved) = &self.found.solved[side] {
            return Ok(solved.result);
        }
        let solved = self.solve(side, self.demand.grundy)?;
        Ok(self.found.solved[side].insert(solved).result)
    }

    /// None if it is not worth what it would take.
    pub fn grundy(&mut self, need: Need) -> Result<Option<UBig>> {
        self.result(0)?;
        let known = |found: &Found| found.solved[0].as_ref().and_then(|it| it.grundy.clone());
        if known(self.found).is_none() && need > self.demand.grundy {
            self.found.solved[0] = Some(self.solve(0, need)?);
        }
        Ok(known(self.found))
    }

    /// What the facts so far rest on.
    pub fn basis(&mut self) -> Basis {
        self.found.basis = self.found.basis.and(self.front.take_basis());
        self.found.basis
    }

    fn solve(&mut self, side: usize, grundy: Need) -> Result<Solved> {
        if self.front.has_values() {
            return Ok(Solved { result: self.wins(Side::BOTH[side])?.into(), grundy: None });
        } else if self.parts.len() > 1 && self.front.has_loopy_values() {
            return self.solve_loopy_sum(side);
        } else if let Some(solved) = self.solve_many_heaps(grundy)? {
            return Ok(solved);
        } else if let [Placed { game, part }] = self.parts
            && let game = &mut self.front.games[*game]
            && let Some(solved) = game.solve(part, game.own_side(side), grundy)?
        {
            return Ok(solved);
        }
        match self.front.adds_by_xor() {
            true => self.add_grundy_values(grundy),
            false if let Some(solved) = self.solve_many_parts(grundy)? => Ok(solved),
            false => self.front.search_whole(self.parts, side),
        }
    }

    fn add_grundy_values(&mut self, grundy: Need) -> Result<Solved> {
        let Self { front, parts, found: Found { by_part, .. }, .. } = self;
        let mut ticker = front.context.budget.ticker("parts", None);
        by_part.resize(parts.len(), (None, Need::Unwanted));
        let mut total = UBig::ZERO;
        for need in [Need::IfCheap, Need::Required] {
            let mut open = 0;
            total = UBig::ZERO;
            for (place, (Placed { game, part }, known)) in
                parts.iter().zip(&mut *by_part).enumerate()
            {
                if known.0.is_none() && known.1 < need {
                    let value = front.games[*game].grundy_if(part, need);
                    *known = (value.map_err(|error| error.at(name_of_part(place)))?, need);
                    ticker.work(256)?;
                }
                known.0.iter().for_each(|value| total ^= value);
                open += usize::from(known.0.is_none());
            }
            // A part whose value is not known is not lost, and here the others cancel.
            if open == 1 && total.is_zero() && grundy < Need::Required {
                return Ok(Solved { result: WIN, grundy: None });
            }
        }
        Ok(Solved::grundy(total))
    }
}
