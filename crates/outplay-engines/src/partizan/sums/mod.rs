//! Who wins a sum of any games, without its value.
//!
//! A sum is a multiset of large parts and of the values of small ones, beside a loose value: a
//! number, ups and a nimber. Negatives cancel. Large parts are played by their moves, and values by
//! their canonical options, until floors or atomic weights decide.
//!
//! The search runs in rounds of growing length over one table. Between them, parts of the root get
//! a try at their values, and more parts count as small while values take little of the time.
//!
//! Sources: N. Bullock, Domineering: solving large combinatorial search spaces, 2002; T. Folkersen,
//! Z. Bashir, F. Tavakoli and M. Müller, SEGClobber: a linear Clobber solver, 2025.

mod floor;
mod game;
mod judge;
mod key;
mod library;
mod loose;
mod root;
mod rules;
mod terms;
#[cfg(test)]
mod tests;
mod verdicts;
mod worker;

pub use key::AsKey;
pub use root::Sum;
pub use rules::{Estimate, SumRules};

use super::{Side, Store};
use game::{Game, Played};
use library::{Copies, Known, Library, Reader};
use outplay_base::parallel::{USUAL_STACK, beside};
use outplay_base::simd::Simd;
use outplay_base::{Budget, Result};
use std::rc::Rc;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use verdicts::Verdicts;
use worker::{Team, Worker};

/// The steps of the first round. A round is half as long again as the one before.
const FIRST_ROUND: u64 = 1 << 19;
/// A shorter round starts no thread.
const SHARED_ROUND: u64 = 1 << 22;
/// More parts count as small after a round in which values took less than one step in so many.
const VALUE_SHARE: u64 = 16;

/// A game's place in one [`SumSearch`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId(u32);

impl GameId {
    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// It keeps what it learns, so it must be given the same store every time, and is of no more use
/// after an error.
pub struct SumSearch {
    games: Vec<Box<dyn Game>>,
    known: Known,
    /// One for each thread.
    copies: Vec<Copies>,
    verdicts: RwLock<Verdicts>,
    /// By how much the size of a small part has been raised.
    rise: u32,
    /// How many sums this thread has looked at.
    sums: u64,
    shared_round: u64,
    simd: Simd,
    budget: Budget,
}

impl SumSearch {
    pub fn new(simd: Simd, budget: &Budget) -> Self {
        Self {
            games: Vec::new(),
            known: Known::new(budget),
            copies: Vec::new(),
            verdicts: Verdicts::new(budget).into(),
            rise: 0,
            sums: 0,
            shared_round: SHARED_ROUND,
            simd,
            budget: budget.clone(),
        }
    }

    pub fn add_game<R: SumRules>(&mut self, rules: Rc<R>) -> GameId {
        let id = GameId(self.games.len() as u32);
        self.games.push(Played::boxed(id, rules, &self.budget.branch(Arc::default())));
        id
    }

    /// How many positions it holds that it cannot forget.
    pub fn count(&self) -> usize {
        self.known.positions
    }

    /// Whether `mover`, starting, wins.
    pub fn wins(&mut self, store: &mut Store, mut sum: Sum, mover: Side) -> Result<bool> {
        sum.cancel();
        let mut steps = FIRST_ROUND;
        loop {
            let library = &mut Library { store, known: &mut self.known };
            let attempt = if steps == FIRST_ROUND { 0 } else { steps };
            if let Some(outcome) = sum.simplify(&mut self.games, self.rise, attempt, library)? {
                return Ok(outcome.0[mover]);
            }
            if let Some(verdict) = self.round(store, &sum, mover, steps)? {
                return Ok(verdict);
            }
            steps = steps.saturating_add(steps / 2);
        }
    }

    /// How good a sum looks to the side that has just moved. No earlier search changes it.
    pub fn promise(&mut self, store: &mut Store, mut sum: Sum, side: Side) -> Result<f32> {
        sum.cancel();
        sum.promise(&mut self.games, side, &mut Library { store, known: &mut self.known })
    }

    fn round(
        &mut self,
        store: &mut Store,
        sum: &Sum,
        mover: Side,
        steps: u64,
    ) -> Result<Option<bool>> {
        let Self { games, copies, sums, budget, .. } = self;
        let (library, rise, simd) =
            (Library { store, known: &mut self.known }, self.rise, self.simd);
        let (steps_before, mut threads) = (library.steps(), budget.threads());
        while threads > 1 && (steps < self.shared_round || !library.has_room(2 * threads)) {
            threads /= 2;
        }
        let all_steps = steps.saturating_mul(threads as u64);
        let last_step = steps_before.saturating_add(all_steps / 2);
        let twins = (1..threads).map_while(|_| games.iter().map(|game| game.twin()).collect());
        let twins: Vec<Vec<_>> = twins.collect();
        let marks = if twins.is_empty() { 0 } else { (threads << 11).next_power_of_two() };
        let busy = Vec::from_iter((0..marks).map(|_| AtomicU32::default()));
        let team = &Team { verdicts: &self.verdicts, busy, is_over: false.into() };
        let library = &Mutex::new(library);
        copies.resize_with(copies.len().max(1 + twins.len()), || Copies::new(budget));
        let (own, others) = copies.split_at_mut(1);
        let helpers = twins.into_iter().zip(others).map(|(twins, copies)| {
            let budget = budget.branch(Arc::default());
            move || {
                let mut games = Vec::from_iter(twins.into_iter().map(|make| make(&budget)));
                let reader = Reader { library, copies, is_helper: true, rise, last_step, simd };
                Worker::new(&mut games, reader, team, &budget).run(sum, mover, u64::MAX, &mut 0)
            }
        });
        // Fewer helpers than were asked for only make it slower.
        let (own, helped) = beside(USUAL_STACK, helpers, |_| {
            let reader =
                Reader { library, copies: &mut own[0], is_helper: false, rise, last_step, simd };
            Worker::new(games, reader, team, budget).run(sum, mover, steps, sums)
        });
        let verdict = helped.into_iter().try_fold(own?, |known, it| it.map(|it| known.or(it)))?;
        let library = library.lock().unwrap_or_else(PoisonError::into_inner);
        if library.steps() >= last_step {
            self.rise = rise.saturating_sub(1);
        } else if verdict.is_none() && library.steps() - steps_before < all_steps / VALUE_SHARE {
            self.rise += u32::from(library.has_room(8));
        }
        Ok(verdict)
    }
}
