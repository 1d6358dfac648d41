//! Subtraction games, and the closed form for one range of amounts.

use outplay_base::{Budget, Result, UBig};
use outplay_core::impartial::{self, EachHeap, HeapOptions, HeapRule, Known, Law, MoveList};
use outplay_core::params::positive_set;
use outplay_core::{Basis, Entry, Param, QueryContext, Verb, keys};
use outplay_engines::period::Proof;
use outplay_engines::search::Flow;
use outplay_engines::sequence::{Sequence, ValueSequence};
use outplay_engines::subtraction::{AmountInterval, Subtraction};
use outplay_engines::take_break::Rule;
use std::ops::RangeInclusive;

pub const ENTRY: Entry = Entry {
    name: "subtraction",
    summary: "Take an amount from a given set from one heap",
    rules: "A move takes from one heap a number of tokens that is in the set. A player with no \
        move loses; under --misere that player wins. There may be any number of heaps.\n\
        If M is the largest amount, any M values in a row fix the next, so the first repeat of \
        such a window proves a period. That answers heaps of any size, and a single heap in \
        misère play. A single range of amounts, however long, has a closed form.",
    source: "S. W. Golomb, 1966; Berlekamp, Conway and Guy, Winning Ways, chapter 4",
    verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play, Verb::Law],
    params: &[Param::required(
        "set",
        "1,3,4",
        "the amounts that may be taken: positive numbers and ranges, in any order",
    )],
    keys: &[keys::IMPARTIAL, keys::PATTERN],
    examples: &[
        "solve subtraction set=1,3,4 5,6,11",
        "solve subtraction set=2..5,9 1e18",
        "table subtraction set=2,3,7 0..20 --misere",
        "pattern subtraction set=2,4,7",
    ],
    open: |params, context| {
        impartial::open(EachHeap(Amounts(params.read("set", positive_set)?)), context)
    },
};

#[derive(Clone)]
pub struct Amounts(pub Vec<RangeInclusive<u64>>);

impl Amounts {
    pub fn up_to(&self, most: u64) -> impl Iterator<Item = u64> {
        self.0.iter().cloned().flatten().take_while(move |&amount| amount <= most)
    }

    /// Statements that begin with `head` and let k run over the amounts that `heap` has room for.
    pub fn rules(&self, head: &str, heap: &str) -> String {
        let rule = |run: &RangeInclusive<u64>| match run.clone().into_inner() {
            (first, last) if last - first < 3 => format!("{head} k in {first}..{last}\n"),
            (first, u64::MAX) => format!("{head} k in {first}..{heap}\n"),
            (first, last) => format!("{head} k in {first}..min({last}, {heap})\n"),
        };
        self.0.iter().map(rule).collect()
    }

    pub fn largest(&self) -> u64 {
        self.0.last().map_or(0, |run| *run.end())
    }
}

impl HeapRule for Amounts {
    const SPLITS: bool = false;

    fn options(&self, heap: u64, to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        self.up_to(heap).try_for_each(|amount| to(&[heap - amount]))
    }

    fn least_visited(&self, heap: u64) -> u64 {
        self.up_to(heap).next().map_or(0, |least| heap / least)
    }

    fn proof(&self, _misere: bool) -> Option<Proof> {
        Some(Proof::Window { length: self.largest() })
    }

    fn rule(&self) -> Option<Rule> {
        Rule::subtracting(self.up_to(u64::MAX))
    }

    fn source(&self, context: &QueryContext) -> Result<Option<Box<dyn ValueSequence>>> {
        Ok(Some(Box::new(Subtraction::new(self.0.clone(), context.misere, &context.budget))))
    }

    fn closed_form(&self, context: &QueryContext) -> Option<Box<dyn Law>> {
        let [amounts] = &self.0[..] else { return None };
        let (misere, budget) = (context.misere, context.budget.clone());
        Some(Box::new(ByInterval {
            amounts: AmountInterval::if_wide(amounts, misere)?,
            misere,
            budget,
        }))
    }

    fn find_options(&self, heap: &UBig, values: &Sequence, found: &mut HeapOptions) -> Result<()> {
        for amount in self.up_to(u64::try_from(heap).unwrap_or(u64::MAX)) {
            let left = heap - amount;
            if values.value(&left) == found.target {
                found.add(UBig::ONE, |_| vec![left.clone()]);
            }
            found.ticker.tick(16, amount)?;
        }
        Ok(())
    }

    fn rules_text(&self) -> Option<String> {
        let moves =
            self.rules("move (put(heaps, i, heaps[i] - k)) for i in indices(heaps),", "heaps[i]");
        Some(format!("position heaps[]\n{moves}"))
    }
}

struct ByInterval {
    amounts: AmountInterval,
    misere: bool,
    budget: Budget,
}

impl ByInterval {
    /// None in misère play with several heaps, whose values do not add.
    fn total(&self, position: &[UBig]) -> Option<u64> {
        let heaps = position.iter().filter(|heap| !heap.is_zero());
        let total = heaps.clone().fold(0, |total, heap| total ^ self.amounts.value(heap));
        (!self.misere || heaps.count() == 1).then_some(total)
    }
}

impl Law for ByInterval {
    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        Ok(self
            .total(position)
            .map(|it| Known::grundy(it, Basis::Theorem(AmountInterval::THEOREM))))
    }

    fn moves_to(&mut self, position: &[UBig], target: &UBig) -> Result<Option<MoveList>> {
        let Some(total) = self.total(position) else { return Ok(None) };
        let Ok(target) = u64::try_from(target) else { return Ok(Some(MoveList::none())) };
        let runs = position.iter().enumerate().flat_map(|(place, heap)| {
            let ranges = self.amounts.amounts_to(heap, total ^ target ^ self.amounts.value(heap));
            ranges
                .into_iter()
                .map(move |it| ((place, *it.end()), UBig::from(it.end() - it.start() + 1)))
        });
        let after = |&(place, most): &(usize, u64), index: usize| {
            let mut heaps = position.to_vec();
            heaps[place] -= most - index as u64;
            heaps
        };
        MoveList::from_runs(runs.collect(), &self.budget, after).map(Some)
    }
}
