//! Games played on any number of heaps, where a move changes one heap by a rule of its own.
//! The values of one heap, and their period once it is proved, answer everything in normal play.

use super::HeapSteps;
use super::tables::Engines;
use super::{HeapKind, Impartial, Known, Law, MoveList, Scope, Searchable};
use crate::{Basis, QueryContext};
use outplay_base::{Budget, Result, Ticker, UBig};
use outplay_engines::period::Proof;
use outplay_engines::search::{Flow, GO_ON, Position};
use outplay_engines::sequence::{Sequence, ValueSequence};
use outplay_engines::take_break::Rule;

pub trait HeapRule: Clone + 'static {
    /// Whether an option may be other than one heap. Positions are then written sorted,
    /// without empty heaps.
    const SPLITS: bool;

    /// Calls `to` with the heaps that each move leaves in place of `heap`.
    fn options(&self, heap: u64, to: &mut impl FnMut(&[u64]) -> Flow) -> Flow;

    /// Roughly the least number of heaps that a search from `heap` must visit.
    fn least_visited(&self, heap: u64) -> u64;

    fn proof(&self, misere: bool) -> Option<Proof>;

    /// As [`Impartial::rules_text`]. If it splits, the text is for one heap.
    fn rules_text(&self) -> Option<String> {
        None
    }

    /// The same moves as lists of amounts, unless those are too long.
    fn rule(&self) -> Option<Rule>;

    /// A faster way than search to the values of one heap.
    fn source(&self, context: &QueryContext) -> Result<Option<Box<dyn ValueSequence>>>;

    /// A law that needs no values of smaller heaps. Never called under `--plain`.
    fn closed_form(&self, _context: &QueryContext) -> Option<Box<dyn Law>> {
        None
    }

    /// Adds the distinct options of a heap of any size that have the value `found.target`.
    fn find_options(&self, heap: &UBig, values: &Sequence, found: &mut HeapOptions) -> Result<()>;
}

/// Collects the options of one heap that have a given value.
pub struct HeapOptions<'a> {
    pub target: u32,
    pub ticker: Ticker,
    places: &'a [usize],
    steps: &'a mut HeapSteps,
}

impl HeapOptions<'_> {
    /// Adds `count` options, of which `nth` makes any one. Only the first few are made.
    pub fn add(&mut self, count: UBig, nth: impl Fn(usize) -> Vec<UBig>) {
        self.steps.add(self.places, (count, 0), &nth);
    }
}

#[derive(Clone)]
pub struct EachHeap<R>(pub R);

impl<R: HeapRule> EachHeap<R> {
    pub fn values(&self, context: &QueryContext) -> Result<Sequence> {
        Searchable(self.clone()).values_of_one_heap(context)
    }
}

impl<R: HeapRule> Impartial for EachHeap<R> {
    #[inline]
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        if let [heap] = from {
            return self.0.options(*heap, to);
        }
        let mut position = Position::new();
        for (place, &heap) in from.iter().enumerate() {
            if R::SPLITS && place > 0 && from[place - 1] == heap {
                continue;
            }
            self.0.options(heap, &mut |left| {
                position.clear();
                for heaps in [&from[..place], left, &from[place + 1..]] {
                    position.extend_from_slice(heaps);
                }
                if R::SPLITS {
                    self.normalise(&mut position);
                }
                to(&position)
            })?;
        }
        GO_ON
    }

    fn has_independent_heaps(&self) -> bool {
        true
    }

    fn only_lowers(&self) -> bool {
        !R::SPLITS
    }

    fn symmetric_heaps(&self, length: usize) -> usize {
        length
    }

    fn normalise(&self, position: &mut Position) {
        if R::SPLITS {
            position.retain(|heap| *heap > 0);
        }
        position.sort_unstable();
    }

    fn least_stored(&self, position: &[u64]) -> u128 {
        position.iter().map(|&heap| self.0.least_visited(heap).into()).max().unwrap_or(0)
    }

    fn splits_heaps(&self) -> bool {
        R::SPLITS
    }

    fn rules_text(&self) -> Option<String> {
        self.0.rules_text()
    }

    fn heap_kind(&self) -> Option<HeapKind> {
        self.0.rule().map(HeapKind::TakeAndBreak)
    }

    fn law(&self, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        if self.0.proof(context.misere).is_none() {
            return Ok(None);
        } else if !context.plain
            && let Some(law) = self.0.closed_form(context)
        {
            return Ok(Some(law));
        }
        let values = self.values(context)?;
        Ok(Some(Box::new(ByValues {
            rule: self.0.clone(),
            misere: context.misere,
            values: if context.plain { values.without_proof() } else { values },
            largest: UBig::ZERO,
            budget: context.budget.clone(),
        })))
    }

    fn proof(&self, misere: bool) -> Option<Proof> {
        self.0.proof(misere)
    }

    fn source(&self, context: &QueryContext) -> Result<Option<Box<dyn ValueSequence>>> {
        self.0.source(context)
    }

    fn keeps_values(&self, context: &QueryContext) -> bool {
        self.0.proof(context.misere).is_some()
    }
}

struct ByValues<R> {
    rule: R,
    misere: bool,
    values: Sequence,
    largest: UBig,
    budget: Budget,
}

impl<R: HeapRule> ByValues<R> {
    /// Misère values do not add.
    fn applies_to(&self, position: &[UBig]) -> bool {
        !self.misere || position.iter().filter(|heap| !heap.is_zero()).count() == 1
    }

    fn total(&self, position: &[UBig]) -> u32 {
        let heaps = position.iter().filter(|heap| !heap.is_zero());
        heaps.fold(0, |total, heap| total ^ self.values.value(heap))
    }
}

impl<R: HeapRule> Law for ByValues<R> {
    fn prepare(&mut self, scope: &Scope) -> Result<()> {
        self.largest = scope.largest.iter().max().cloned().unwrap_or_default();
        if self.applies_to(&scope.largest) {
            self.values.ensure_in_reach(&self.largest)
        } else {
            Ok(())
        }
    }

    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        let Some(largest) = position.iter().max().filter(|_| self.applies_to(position)) else {
            return Ok(None);
        };
        self.values.reach(largest, &self.largest)?;
        let basis = self.values.period_behind(largest).map_or(Basis::Search, Basis::Period);
        Ok(Some(Known::grundy(self.total(position), basis)))
    }

    fn moves_to(&mut self, position: &[UBig], target: &UBig) -> Result<Option<MoveList>> {
        if !self.applies_to(position) {
            return Ok(None);
        }
        let Ok(target) = u32::try_from(target) else {
            return Ok(Some(MoveList::complete(Vec::new())));
        };
        let (change, mut steps) =
            (target ^ self.total(position), HeapSteps::new(position.to_vec()));
        for (heap, places) in steps.places(R::SPLITS) {
            let (target, ticker) =
                (change ^ self.values.value(&heap), self.budget.ticker("moves", None));
            let found = &mut HeapOptions { target, ticker, places: &places, steps: &mut steps };
            self.rule.find_options(&heap, &self.values, found)?;
            self.budget.check()?;
        }
        steps.finish(R::SPLITS, &self.budget, |heaps, _| heaps).map(Some)
    }
}
