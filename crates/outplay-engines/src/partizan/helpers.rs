//! The evaluator's work on several threads.
//!
//! The parts of many batches are sorted into levels, in which none is an option of another. Helpers
//! share out a level. Each computes in a store of its own, so none waits for a lock, and copies
//! values from the main store when it needs them. The results are copied back between levels.

use super::depth::Deep;
use super::evaluator::{Batch, Evaluator, Explored, finished};
use super::{Side, Store, Value};
use outplay_base::parallel::{USUAL_STACK, beside};
use outplay_base::{Budget, Lease, Result};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// A helper takes so many parts at a time, and is started only for as many.
const SHARE: usize = 128;

pub(super) struct Helpers {
    list: Vec<Helper>,
    /// For a slot whose part is in the present round, one more than its level. Otherwise 0.
    heights: Vec<u32>,
    /// Their stores only save time, so they are given up once less memory than this is left.
    /// None if no helper is wanted.
    least_spare: Option<u64>,
    lease: Lease,
    budget: Budget,
}

struct Helper {
    store: Store,
    /// By the index of a value in the main store, its copy here; and the other way round.
    inward: Vec<Value>,
    outward: Vec<Value>,
    /// Slots with their values here, that the main store has not taken yet.
    results: Vec<(usize, Value)>,
}

impl Helpers {
    /// One of the budget's threads is the explorer's.
    pub fn new(budget: &Budget) -> Self {
        let least_spare = (budget.threads() > 2).then(|| budget.spare() / 4 * 3);
        let (lease, budget) = (budget.lease("the search"), budget.clone());
        Self { list: Vec::new(), heights: Vec::new(), least_spare, lease, budget }
    }

    pub fn are_wanted(&mut self) -> bool {
        if self.least_spare.is_some_and(|least| self.budget.spare() < least) {
            self.give_up();
        }
        self.least_spare.is_some()
    }

    fn give_up(&mut self) {
        *self = Self { least_spare: None, ..Self::new(&self.budget) };
    }

    pub fn evaluate(
        &mut self,
        evaluator: &mut Evaluator,
        store: &mut Store,
        round: &[Batch],
    ) -> Result<()> {
        round.iter().try_for_each(|batch| evaluator.prepare(store, batch))?;
        for level in self.levels(round, evaluator.values.len() / 2)? {
            let count = (level.len() / SHARE).min(self.budget.threads() - 1);
            if count > 1 && self.are_wanted() {
                if self.share_out(count, &level, store, &mut evaluator.values).is_ok() {
                    continue;
                }
                // A fault that is not the helpers' own comes again below.
                self.give_up();
            }
            level.into_iter().try_for_each(|part| evaluator.evaluate_part(store, part))?;
        }
        Ok(())
    }

    fn levels<'a>(&mut self, round: &'a [Batch], slots: usize) -> Result<Vec<Vec<Explored<'a>>>> {
        self.lease.resize(&mut self.heights, slots, 0)?;
        let mut levels = Vec::new();
        for part in round.iter().flat_map(Batch::parts) {
            let level = part.terms.iter().map(|term| self.heights[term.slot()]).fold(0, u32::max);
            self.heights[part.slot] = level + 1;
            levels.resize_with(levels.len().max(level as usize + 1), Vec::new);
            levels[level as usize].push(part);
        }
        levels.iter().flatten().for_each(|part| self.heights[part.slot] = 0);
        Ok(levels)
    }

    fn share_out(
        &mut self,
        count: usize,
        level: &[Explored],
        store: &mut Store,
        values: &mut [Value],
    ) -> Result<()> {
        while self.list.len() < count {
            let (inward, outward, results) = Default::default();
            self.list.push(Helper { store: Store::new(&self.budget)?, inward, outward, results });
        }
        let (taken, main, known) = (AtomicUsize::new(0), &*store, &*values);
        let work = &|helper: &mut Helper| {
            let shares =
                std::iter::from_fn(|| level.chunks(SHARE).nth(taken.fetch_add(1, Relaxed)));
            helper.evaluate(shares.flatten(), main, known)
        };
        let (own, others) = self.list[..count].split_at_mut(1);
        let others = others.iter_mut().map(|helper| move || work(helper));
        let (result, results) = beside(USUAL_STACK, others, |_| work(&mut own[0]));
        results.into_iter().fold(result, Result::and)?;
        for Helper { store: own, outward, results, .. } in &mut self.list {
            own.lease.resize(outward, own.nodes.len(), Value::NONE)?;
            for (slot, value) in results.drain(..) {
                values[2 * slot] = store.copy(own, value, outward)?;
            }
        }
        Ok(())
    }
}

impl Helper {
    fn evaluate<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a Explored<'a>>,
        main: &Store,
        known: &[Value],
    ) -> Result<()> {
        let (Self { store, inward, results, .. }, mut options) = (self, Vec::new());
        store.lease.resize(inward, main.count(), Value::NONE)?;
        for part in parts {
            options.clear();
            options.extend(part.terms.iter().map(|term| known[2 * term.slot()]));
            for (option, term) in options.iter_mut().zip(part.terms) {
                let copy = store.copy(main, finished(*option)?, inward)?;
                *option = if term.is_negated() { store.negate(copy)? } else { copy };
            }
            results.push((part.slot, part.value(store, &options)?));
        }
        Ok(())
    }
}

impl Store {
    /// A value of another store. `copies` has a place for each value there.
    #[inline]
    fn copy(&mut self, other: &Self, value: Value, copies: &mut [Value]) -> Result<Value> {
        if copies[value.index()] == Value::NONE {
            copies[value.index()] = self.deeper(|store| store.copy_afresh(other, value, copies))?;
        }
        Ok(copies[value.index()])
    }

    #[inline(never)]
    fn copy_afresh(&mut self, other: &Self, value: Value, copies: &mut [Value]) -> Result<Value> {
        if let Some(literal) = other.literal(value) {
            return self.intern(literal.clone());
        }
        let node = &other.nodes[value.index()];
        self.build_canonical(|store, side: Side| {
            let options =
                &other.options[node.starts[side] as usize..][..node.counts[side] as usize];
            options.iter().try_for_each(|&option| {
                store.copy(other, option, copies).and_then(|copy| store.offer(copy))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::partizan::{Options, PartizanRules, ValueSearch};
    use outplay_base::budget::Settings;

    const WIDTH: u32 = 6000;

    /// A part is a layer and a place in it. Its options are drawn from the layer below, and may be
    /// negated or stand beside an integer or a part of the lowest layers.
    struct Layers(u64);

    impl PartizanRules for Layers {
        type Part = (u32, u32);

        fn moves(&self, from: &(u32, u32), side: Side, to: &mut Options<(u32, u32)>) -> Result<()> {
            let (layer, place) = *from;
            let seed = crate::partizan::table::hash(&(self.0, from, side));
            let random = &mut fastrand::Rng::with_seed(seed);
            let count = if place == WIDTH { 2 * WIDTH } else { random.u32(..4).min(3 * layer) };
            for _ in 0..count {
                to.add((layer - 1, random.u32(..WIDTH)), random.bool());
                match random.u8(..4) {
                    0 => to.add_integer(random.i64(-2..3)),
                    1 => to.add((layer.min(2) - 1, random.u32(..WIDTH)), false),
                    _ => {}
                }
                to.end_option()?;
            }
            Ok(())
        }
    }

    #[test]
    fn helpers_find_the_values_that_one_thread_finds() {
        for seed in 0..2 {
            let threads = Some(3 + 2 * seed as usize);
            let budget = &Budget::start(Settings { threads, ..Settings::default() });
            let (store, mut helpers) = (&mut Store::new(budget).unwrap(), Helpers::new(budget));
            let mut explorer = ValueSearch::new(Layers(seed), budget).explorer;
            let mut batches = Vec::new();
            explorer.enter((5, WIDTH)).unwrap();
            while !explorer.is_over() {
                batches.push(explorer.next_batch().unwrap());
            }
            let [mut shared, mut alone] = [(); 2].map(|()| Evaluator::new(budget));
            for round in batches.chunks(2) {
                helpers.evaluate(&mut shared, store, round).unwrap();
            }
            assert_eq!((helpers.list.len() + 1, batches.len() > 2), (budget.threads(), true));
            batches.iter().for_each(|batch| alone.evaluate(store, batch).unwrap());
            assert!(shared.values.iter().step_by(2).eq(alone.values.iter().step_by(2)));
        }
    }
}
