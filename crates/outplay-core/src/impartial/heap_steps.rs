//! Moves that each replace one heap of a position, counted in full and listed while they are few.

use crate::move_list::{MAX_LISTED, MoveList};
use outplay_base::{Budget, Result, UBig};
use std::collections::BTreeMap;

pub struct HeapSteps {
    heaps: Vec<UBig>,
    count: Option<UBig>,
    /// The place of the heap, what is left of it, and the rule's number.
    listed: Vec<(usize, Vec<UBig>, usize)>,
}

impl HeapSteps {
    pub fn new(heaps: Vec<UBig>) -> Self {
        Self { heaps, count: Some(UBig::ZERO), listed: Vec::new() }
    }

    /// Each heap, and the places at which it has moves that count as different.
    pub fn places(&self, is_unordered: bool) -> BTreeMap<UBig, Vec<usize>> {
        let mut places = BTreeMap::<UBig, Vec<usize>>::new();
        for (place, heap) in self.heaps.iter().enumerate().filter(|(_, heap)| !heap.is_zero()) {
            let alike = places.entry(heap.clone()).or_default();
            alike.extend((!is_unordered || alike.is_empty()).then_some(place));
        }
        places
    }

    /// Notes that some moves could not be judged.
    pub fn lose_count(&mut self) {
        self.count = None;
    }

    /// Adds `count` moves for each of the places. `nth` makes what one of them leaves.
    pub fn add(
        &mut self,
        places: &[usize],
        (count, rule): (UBig, usize),
        nth: &dyn Fn(usize) -> Vec<UBig>,
    ) {
        let made = 0..usize::try_from(&count).unwrap_or(usize::MAX);
        let moves = made.flat_map(|at| places.iter().map(move |&place| (place, nth(at), rule)));
        self.listed.extend(moves.take(MAX_LISTED - self.listed.len()));
        self.count = self.count.take().map(|before| before + count * places.len());
    }

    /// `write` takes the heaps that a move leaves, and its rule. Sorted heaps have no empty one.
    pub fn finish<P: Ord>(
        mut self,
        is_sorted: bool,
        budget: &Budget,
        write: impl Fn(Vec<UBig>, usize) -> P,
    ) -> Result<MoveList<P>> {
        if self.count.as_ref().is_none_or(|count| *count > MAX_LISTED.into()) {
            self.listed.truncate(1);
        }
        let bytes = 4 * size_of_val(&self.heaps[..]) as u128 * self.listed.len() as u128;
        budget.ensure_fits("the list of moves", bytes)?;
        let after = |(place, left, rule): (usize, Vec<UBig>, usize)| {
            let mut heaps = [&self.heaps[..place], &left, &self.heaps[place + 1..]].concat();
            if is_sorted {
                heaps.retain(|heap| !heap.is_zero());
                heaps.sort_unstable();
            }
            budget.check().map(|()| write(heaps, rule))
        };
        Ok(MoveList::counted(
            self.count,
            self.listed.into_iter().map(after).collect::<Result<_>>()?,
        ))
    }
}
