//! Euclid's game and its variants, and their laws.

use super::with_heap;
use dashu_base::DivRem;
use outplay_base::{Result, UBig};
use outplay_core::impartial::{self, Candidates, Impartial, Known, Law};
use outplay_core::{Basis, Entry, Param, QueryContext, Verb, keys};
use outplay_engines::search::{Flow, GO_ON};

pub const ENTRY: Entry = Entry {
    name: "euclid",
    summary: "Take a multiple of one heap from the other",
    rules: "There are two heaps. A move takes a positive multiple of one from the other. With \
        stop=equal the result must stay positive, so play ends at equal heaps; a start with one \
        empty heap has a single move, to (0, 0), which is our convention. With stop=zero the \
        result may be 0, and play ends there. A player with no move loses; under --misere that \
        player wins.\n\
        The quotients of Euclid's algorithm give the Grundy value for heaps of any size.",
    source: "A. J. Cole and A. J. T. Davie, 1969 (stop=zero); J. W. Grossman (stop=equal)",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play, Verb::Law],
    params: &[Param::new("stop", "equal", "where play ends: `equal` or `zero`")],
    keys: &[keys::IMPARTIAL],
    examples: &[
        "solve euclid 7,25",
        "solve euclid stop=zero 34,12",
        "solve euclid 7,1e30",
        "table euclid 1..3,1..8",
    ],
    open: |params, context| {
        let may_empty = params.choice("stop", &[("equal", false), ("zero", true)])?;
        impartial::open(Euclid { may_empty, misere: context.misere }, context)
    },
};

#[derive(Clone, Copy)]
pub struct Euclid {
    pub may_empty: bool,
    pub misere: bool,
}

impl Impartial for Euclid {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let (x, y, least) = (from[0], from[1], u64::from(!self.may_empty));
        if x == 0 || y == 0 {
            return if x == y || self.may_empty { GO_ON } else { to(&[0, 0]) };
        }
        (1..=(x - least) / y).try_for_each(|times| to(&[x - times * y, y]))?;
        (1..=(y - least) / x).try_for_each(|times| to(&[x, y - times * x]))
    }

    fn symmetric_heaps(&self, _: usize) -> usize {
        2
    }

    fn least_stored(&self, position: &[u64]) -> u128 {
        position[0].max(position[1]).checked_div(position[0].min(position[1])).unwrap_or(0).into()
    }

    fn heap_count(&self) -> Option<usize> {
        Some(2)
    }

    fn law(&self, _: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(Some(Box::new(*self)))
    }

    fn rules_text(&self) -> Option<String> {
        let least = u8::from(!self.may_empty);
        let last = if self.may_empty { "" } else { "move (0, 0) if min(x, y) == 0 and x != y\n" };
        Some(format!(
            "position x, y\n\
             move (x - k * y, y) if min(x, y) > 0 for k in 1..(x - {least}) / y\n\
             move (x, y - k * x) if min(x, y) > 0 for k in 1..(y - {least}) / x\n{last}"
        ))
    }
}

impl Euclid {
    /// A position with q moves reaches the one with a step less of Euclid's algorithm, of value g,
    /// and those with 1 to q - 1 moves. So its value is q - 1 if q <= g, and otherwise q.
    pub fn grundy(&self, heaps: &[UBig]) -> UBig {
        let (mut small, mut large) =
            ((&heaps[0]).min(&heaps[1]).clone(), (&heaps[0]).max(&heaps[1]).clone());
        if small.is_zero() {
            return (self.misere != (!self.may_empty && !large.is_zero())).into();
        }
        let mut move_counts = Vec::new();
        while !small.is_zero() {
            let (quotient, rest) = large.div_rem(&small);
            move_counts.push(quotient - u8::from(rest.is_zero() && !self.may_empty));
            (small, large) = (rest, small);
        }
        let step = |value: UBig, count: UBig| if count > value { count } else { count - 1u8 };
        move_counts
            .into_iter()
            .rev()
            .filter(|count| !count.is_zero())
            .fold(self.misere.into(), step)
    }

    /// Moves that include all those to the value `target`.
    pub fn likely_moves(&self, heaps: &[UBig], target: &UBig) -> Vec<Vec<UBig>> {
        if heaps.iter().any(UBig::is_zero) {
            let has_move = !self.may_empty && heaps[0] != heaps[1];
            return Vec::from_iter(has_move.then(|| vec![UBig::ZERO; 2]));
        }
        let mut moves = Vec::new();
        for (place, heap, other) in [(0, &heaps[0], &heaps[1]), (1, &heaps[1], &heaps[0])] {
            let multiples = [UBig::ZERO, UBig::ONE, target.clone(), target + 1u8, target + 2u8];
            let lefts = multiples.into_iter().map(|times| heap % other + times * other);
            let lefts = lefts.filter(|left| left < heap && (self.may_empty || !left.is_zero()));
            moves.extend(lefts.map(|left| with_heap(heaps, place, left)));
        }
        moves
    }
}

impl Law for Euclid {
    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        Ok(Some(Known::grundy(
            self.grundy(position),
            Basis::Theorem("the quotients of Euclid's algorithm fix the value"),
        )))
    }

    fn candidates(&self, position: &[UBig], target: &UBig) -> Option<Candidates> {
        Some(Box::new(self.likely_moves(position, target).into_iter()))
    }
}
