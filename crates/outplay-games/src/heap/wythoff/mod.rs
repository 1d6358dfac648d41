//! Wythoff's game, with Fraenkel's parameters and with adjoined moves.

mod grid;
mod law;
mod pair_table;
mod pairs;
mod partners;
#[cfg(test)]
mod tests;
mod winning;

use outplay_base::{Result, number};
use outplay_core::impartial::{self, Impartial, Law};
use outplay_core::params::{Params, positive_set};
use outplay_core::{Entry, Key, Opened, Param, QueryContext, Verb, keys};
use outplay_engines::search::{Flow, GO_ON};
use pair_table::PairTable;
use std::collections::VecDeque;
use std::ops::RangeInclusive;

pub use law::SEARCH_REACH;

const MAX_PARAMETER: u64 = 1_000_000_000_000_000_000;
/// Each adjoined pair is a statement in the text of the rules.
const MAX_INDEX_STATED: u64 = 1000;

pub const ENTRY: Entry = Entry {
    name: "wythoff",
    summary: "Take from one of two heaps, or similar amounts from both",
    rules: "There are two heaps. A move takes any positive amount from one heap, or k from one \
        and l from the other, where 0 < k <= l < s*k + t. With s = t = 1 the amounts are equal. \
        A player with no move loses; under --misere that player wins.\n\
        The P-positions are the pairs (A(n), B(n)) and their mirror images, where A(n) is the \
        least number in no earlier pair and B(n) = s*A(n) + t*n. In misère play B(n) is 1 more, \
        unless s = t = 1. This answers heaps of any size. Grundy values need a table.\n\
        Adjoining index i adds the move that takes A(i) from either heap and B(i) from the \
        other. The P-positions are then searched for. Past a smaller heap of 20,000, a \
        conjecture answers adjoin=1, and the choices that have been seen to agree with it.",
    source: "W. A. Wythoff, 1907; A. S. Fraenkel, Heap games, numeration systems and sequences",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play, Verb::Law],
    params: &[
        Param::new("s", "1", "from 1 to 1e18"),
        Param::new("t", "1", "from 1 to 1e18"),
        Param::new(
            "adjoin",
            "none",
            "the pairs that become moves: indices and ranges from 1, `all` or `none`",
        ),
        Param::optional(
            "pair",
            "for `table`, in place of heaps: list the P-positions with these indices, from 0",
        ),
    ],
    keys: &[
        keys::IMPARTIAL,
        &[
            Key("index", "pair: its place in the order of smaller heaps, from 0"),
            Key("x", "pair: the smaller heap, if asked for with --columns"),
            Key("y", "pair: the larger heap, if asked for with --columns"),
        ],
    ],
    examples: &[
        "solve wythoff 13,10",
        "solve wythoff s=2 t=2 10,25",
        "solve wythoff 1e30,11e29",
        "solve wythoff s=2 adjoin=1 5,18",
        "table wythoff 0..3,0..8",
        "table wythoff s=3 adjoin=1..3 pair=0..13",
    ],
    open,
};

fn open(params: &Params, context: &QueryContext) -> Result<Opened> {
    let adjoin = params.read("adjoin", |text| match &*text.to_lowercase() {
        "none" | "" => Ok(Vec::new()),
        "all" => Ok(vec![1..=u64::MAX]),
        _ => positive_set(text),
    })?;
    let (s, t) = (params.integer("s", 1..=MAX_PARAMETER)?, params.integer("t", 1..=MAX_PARAMETER)?);
    let rules = Wythoff { adjoin, ..Wythoff::new(s, t, None) };
    match params.optional("pair", number::ranges)? {
        Some(indices) => Ok(Opened::other(PairTable { rules, indices, context: context.clone() })),
        None => impartial::open(rules, context),
    }
}

/// Lists further moves for this `t`: those whose smaller amount is at most a bound, smaller first.
type Extras = fn(t: u128, most: u64) -> Vec<(u64, u128)>;

#[derive(Clone, Debug)]
pub struct Wythoff {
    s: u128,
    t: u128,
    adjoin: Vec<RangeInclusive<u64>>,
    extras: Option<Extras>,
}

impl Wythoff {
    pub fn new(s: u64, t: u64, extras: Option<Extras>) -> Self {
        Self { s: s.into(), t: t.into(), adjoin: Vec::new(), extras }
    }

    fn adds_moves(&self) -> bool {
        !self.adjoin.is_empty() || self.extras.is_some()
    }

    /// The amounts that may be taken from one heap together with `taken` from the other.
    fn companions(&self, taken: u64) -> RangeInclusive<u128> {
        let taken = u128::from(taken);
        taken.checked_sub(self.t).map_or(1, |excess| excess / self.s + 1)
            ..=self.s * taken + self.t - 1
    }

    /// The added moves whose smaller amount is at most `most`.
    fn adjoined(&self, most: u64) -> impl Iterator<Item = (u64, u128)> + '_ {
        let (mut smaller, mut larger_ahead) = (0, VecDeque::new());
        let pairs = (1..=self.adjoin.last().map_or(0, |run| *run.end())).map(move |index| {
            smaller += 1;
            if larger_ahead.pop_front_if(|larger| *larger == u128::from(smaller)).is_some() {
                smaller += 1;
            }
            let larger = self.s * u128::from(smaller) + self.t * u128::from(index);
            larger_ahead.push_back(larger);
            (index, smaller, larger)
        });
        let is_chosen = |index: u64| {
            let run = self.adjoin.partition_point(|run| *run.end() < index);
            self.adjoin[run].contains(&index)
        };
        let pairs = pairs.take_while(move |&(_, smaller, _)| smaller <= most);
        let pairs = pairs.filter(move |&(index, ..)| is_chosen(index));
        let extras = self.extras.into_iter().flat_map(move |list| list(self.t, most));
        pairs.map(|(_, smaller, larger)| (smaller, larger)).chain(extras)
    }
}

impl Impartial for Wythoff {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let (x, y) = (from[0], from[1]);
        (0..x).try_for_each(|left| to(&[left, y]))?;
        (0..y).try_for_each(|left| to(&[x, left]))?;
        for k in 1..=x {
            for l in self.companions(k).take_while(|&l| l <= y.into()) {
                to(&[x - k, y - l as u64])?;
            }
        }
        for (a, b) in self.adjoined(x.min(y)) {
            let Ok(b) = u64::try_from(b) else { continue };
            for (k, l) in [(a, b), (b, a)].into_iter().filter(|&(k, l)| k <= x && l <= y) {
                to(&[x - k, y - l])?;
            }
        }
        GO_ON
    }

    fn least_stored(&self, position: &[u64]) -> u128 {
        position.iter().fold(1, |cells, &heap| cells.saturating_mul(u128::from(heap) + 1))
    }

    fn heap_count(&self) -> Option<usize> {
        Some(2)
    }

    fn law(&self, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(Some(Box::new(law::Laws::new(self, context))))
    }

    fn rules_text(&self) -> Option<String> {
        let Self { s, t, adjoin, extras } = self;
        if extras.is_some() || adjoin.last().is_some_and(|run| *run.end() > MAX_INDEX_STATED) {
            return None;
        }
        let mut text = format!(
            "param s = {s}, t = {t}\nposition x, y\n\
             move (x - k, y) for k in 1..x\nmove (x, y - k) for k in 1..y\n\
             move (x - k, y - l) for k in 1..x, l in k..min(y, s * k + t - 1)\n\
             move (x - l, y - k) for k in 1..y, l in k..min(x, s * k + t - 1)\n"
        );
        for (a, b) in self.adjoined(u64::MAX) {
            text += &format!("move (x - {a}, y - {b})\nmove (x - {b}, y - {a})\n");
        }
        Some(text)
    }
}
