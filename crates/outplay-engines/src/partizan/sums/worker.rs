//! One thread's search, depth first. All threads start at the root and share the table, and each
//! puts off an option that another is inside.
//!
//! Source: J.-C. Weill, The ABDADA distributed minimax search algorithm, 1996.

use super::game::Game;
use super::judge::Record;
use super::library::Reader;
use super::loose::Loose;
use super::terms::{Body, SumHash, Terms};
use super::verdicts::Verdicts;
use super::{Estimate, Sum};
use crate::partizan::Side;
use outplay_base::{Budget, Result, Ticker, refuse};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{PoisonError, RwLock};

/// Between so many sums, a thread lets the table grow and looks at what the others have settled.
const SUMS_PER_SLICE: u32 = 128;
const STEPS_PER_SUM: u64 = 256;
const STEPS_PER_OPTION: u64 = 32;
/// The place of no term: the move is in the loose value.
const LOOSE: usize = usize::MAX;

/// What the threads of one round share.
pub struct Team<'a> {
    pub verdicts: &'a RwLock<Verdicts>,
    /// The hashes of sums that some thread is inside. Empty for a thread on its own.
    pub busy: Vec<AtomicU32>,
    pub is_over: AtomicBool,
}

#[derive(Clone)]
pub struct State {
    pub terms: Range<usize>,
    pub loose: Loose,
    pub mover: Side,
    hash: u32,
}

/// An option of a sum on the path.
#[derive(Clone)]
struct Child {
    moved: usize,
    new_terms: Range<usize>,
    loose: Loose,
    hash: u32,
    promise: f32,
    may_wait: bool,
}

/// A sum on the path. Its options that are left are in `children`, the most promising last.
pub struct Frame {
    state: State,
    /// The heights of the stacks before it.
    words: usize,
    children: usize,
    sums_before: u64,
    /// How often an option has been taken from it.
    tries: usize,
}

pub struct Worker<'a, 'b> {
    pub games: &'a mut [Box<dyn Game>],
    pub reader: Reader<'a, 'b>,
    pub terms: Terms,
    pub path: Vec<Frame>,
    pub records: [[Record; 2]; 32],
    /// The floors of one sum's large parts.
    pub counts: Vec<i32>,
    team: &'a Team<'a>,
    children: Vec<Child>,
    key: Vec<u32>,
    has_floors: bool,
    sums: u64,
    own_steps: u64,
    ticker: Ticker,
}

impl<'a, 'b> Worker<'a, 'b> {
    pub fn new(
        games: &'a mut [Box<dyn Game>],
        reader: Reader<'a, 'b>,
        team: &'a Team<'a>,
        budget: &Budget,
    ) -> Self {
        Self {
            has_floors: games.iter().any(|game| game.has_floors()),
            games,
            reader,
            terms: Terms::new(budget),
            path: Vec::new(),
            records: Default::default(),
            counts: Vec::new(),
            team,
            children: Vec::new(),
            key: Vec::new(),
            sums: 0,
            own_steps: 0,
            ticker: budget.ticker("positions", None),
        }
    }

    fn steps(&self) -> u64 {
        self.own_steps + self.games.iter().map(|game| game.steps()).sum::<u64>()
    }

    /// Whether the mover wins. None once it has taken `steps`, or another thread has finished.
    /// `sums` counts those that it looks at.
    pub fn run(
        mut self,
        sum: &Sum,
        mover: Side,
        steps: u64,
        sums: &mut u64,
    ) -> Result<Option<bool>> {
        self.sums = *sums;
        let verdict = self.search(sum, mover, steps);
        self.team.is_over.store(true, Relaxed);
        *sums = self.sums;
        verdict
    }

    fn search(&mut self, sum: &Sum, mover: Side, steps: u64) -> Result<Option<bool>> {
        let (team, last_step) = (self.team, self.steps().saturating_add(steps));
        let mut root = Some(self.root(sum, mover)?);
        while !team.is_over.load(Relaxed) && self.steps() < last_step {
            let verdicts = team.verdicts.read().unwrap_or_else(PoisonError::into_inner);
            if verdicts.is_crowded() {
                drop(verdicts);
                team.verdicts.write().unwrap_or_else(PoisonError::into_inner).make_room()?;
                continue;
            }
            let before = self.own_steps;
            let verdict = match root.take() {
                Some(root) => self.enter(root, &verdicts)?,
                None => self.slice(&verdicts)?,
            };
            if verdict.is_some() {
                return Ok(verdict);
            }
            self.ticker.tick(self.own_steps - before, self.sums)?;
        }
        Ok(None)
    }

    fn root(&mut self, sum: &Sum, mover: Side) -> Result<State> {
        self.terms.begin_leavings();
        for part in &sum.parts {
            let start = self.terms.words.len();
            self.terms.words.extend_from_slice(&part.key);
            let estimate = self.games[part.game.index()].estimate(&part.key);
            self.terms.add_part(part.game, start, part.sign, estimate);
        }
        for &value in &sum.values {
            self.terms.add_worth(self.reader.lock().worth(value)?);
        }
        self.terms.end_leaving();
        let (all, mut hash) = (self.terms.leavings[0].clone(), SumHash::default());
        self.terms.list[all.terms.clone()].iter().for_each(|term| hash.add(term, 1));
        let terms = self.terms.combine(0..0, LOOSE, all.terms);
        Ok(State { terms, loose: all.loose, mover, hash: hash.seen_by(mover) })
    }

    /// The verdict on the root, if it is reached.
    fn slice(&mut self, verdicts: &Verdicts) -> Result<Option<bool>> {
        let mut verdict = if self.team.busy.is_empty() { None } else { self.catch_up(verdicts) };
        for _ in 0..SUMS_PER_SLICE {
            // `verdict` is about an option of the last sum on the path.
            while verdict == Some(false) && !self.path.is_empty() {
                verdict = self.leave(true, verdicts);
            }
            let Some(frame) = self.path.last_mut() else { break };
            frame.tries += 1;
            if frame.tries == 2 {
                let options = &mut self.children[frame.children..];
                options.sort_unstable_by(|a, b| a.promise.total_cmp(&b.promise));
            }
            let frame = &self.path[self.path.len() - 1];
            if self.children.len() == frame.children {
                verdict = self.leave(false, verdicts);
            } else if let Some(child) = self.children.pop() {
                let mark = self.mark(child.hash);
                if child.may_wait && mark.is_some_and(|mark| mark.load(Relaxed) == child.hash) {
                    self.children.insert(frame.children, Child { may_wait: false, ..child });
                    continue;
                }
                let state = self.after(frame.state.clone(), &child);
                verdict = self.enter(state, verdicts)?;
            }
        }
        while verdict == Some(false) && !self.path.is_empty() {
            verdict = self.leave(true, verdicts);
        }
        Ok(verdict.filter(|_| self.path.is_empty()))
    }

    /// Gives up the first sum on the path that another thread has settled, and tells its verdict.
    fn catch_up(&mut self, verdicts: &Verdicts) -> Option<bool> {
        let (depth, verdict) = (0..self.path.len().min(64)).find_map(|depth| {
            Some((depth, self.look_up(&self.path[depth].state.clone(), verdicts)?))
        })?;
        while self.path.len() > depth {
            self.pop();
        }
        Some(verdict)
    }

    #[inline]
    fn mark(&self, hash: u32) -> Option<&'a AtomicU32> {
        self.team.busy.get(hash as usize & self.team.busy.len().wrapping_sub(1))
    }

    /// Puts an option's terms on top of their stack.
    #[inline]
    fn after(&mut self, from: State, child: &Child) -> State {
        let terms = self.terms.combine(from.terms, child.moved, child.new_terms.clone());
        State { terms, loose: child.loose, mover: from.mover.other(), hash: child.hash }
    }

    /// The loose value is not in the key: a win holds with any better one, and a loss with any worse.
    #[inline]
    fn look_up(&mut self, state: &State, verdicts: &Verdicts) -> Option<bool> {
        if !verdicts.may_hold(state.hash) {
            return None;
        }
        self.terms.write_key(state.terms.clone(), state.mover, &mut self.key);
        let loose = state.loose.signed(state.mover);
        verdicts.facts(state.hash, &self.key).map(Loose::unpack).find_map(|(known, wins)| {
            if wins { loose.is_at_least(known) } else { known.is_at_least(loose) }.then_some(wins)
        })
    }

    /// Gives the verdict on a sum, or else puts it on the path.
    fn enter(&mut self, state: State, verdicts: &Verdicts) -> Result<Option<bool>> {
        self.sums += 1;
        self.own_steps += STEPS_PER_SUM;
        let mut verdict = self.look_up(&state, verdicts);
        if verdict.is_none() {
            if !self.terms.list[state.terms.clone()].iter().any(|term| term.is_large()) {
                verdict = self.judge_values(&state)?;
            } else if self.has_floors {
                verdict = self.judge_parts(&state)?;
            }
        }
        if verdict.is_some() {
            self.terms.list.truncate(state.terms.start);
            return Ok(verdict);
        }
        self.mark(state.hash).inspect(|mark| mark.store(state.hash, Relaxed));
        let (words, children) = (self.terms.words.len(), self.children.len());
        self.path.push(Frame {
            state: state.clone(),
            words,
            children,
            sums_before: self.sums,
            tries: 0,
        });
        if self.path.len() >= 1 << 10 && self.path.len().is_power_of_two() {
            self.refuse_cycle(&state)?;
        }
        self.add_children(&state, verdicts)?;
        self.own_steps += STEPS_PER_OPTION * (self.children.len() - children) as u64;
        self.terms.pay(
            self.children.capacity() * size_of::<Child>()
                + self.path.capacity() * size_of::<Frame>(),
        )?;
        if self.sift(&state, children, verdicts)? {
            return Ok(self.leave(true, verdicts));
        }
        // The best option often makes the others needless, so all threads try it together, and
        // the others are sorted only once it has failed.
        let options = &mut self.children[children..];
        let by_promise = |&a: &usize, &b: &usize| options[a].promise.total_cmp(&options[b].promise);
        if let Some(best) = (0..options.len()).max_by(by_promise) {
            options[best].may_wait = false;
            options.swap(best, options.len() - 1);
        }
        Ok(None)
    }

    #[cold]
    fn refuse_cycle(&self, last: &State) -> Result<()> {
        let key = |state: &State| {
            let mut key = Vec::new();
            self.terms.write_key(state.terms.clone(), Side::Left, &mut key);
            (key, state.loose, state.mover)
        };
        let earlier = self.path[..self.path.len() - 1].iter().map(|frame| &frame.state);
        if earlier.filter(|state| state.hash == last.hash).any(|state| key(state) == key(last)) {
            refuse!("a position can come back to itself, so the game has no short value");
        }
        Ok(())
    }

    fn add_children(&mut self, state: &State, verdicts: &Verdicts) -> Result<()> {
        let (mover, mut whole) = (state.mover, SumHash::default());
        self.terms.list[state.terms.clone()].iter().for_each(|term| whole.add(term, 1));
        // What an estimate is worth to the mover.
        let merit = |it: Estimate| mover.pick(it.lead, -it.lead) - it.bulk;
        for moved in state.terms.clone() {
            let term = self.terms.list[moved];
            if moved > state.terms.start && self.terms.are_equal(&self.terms.list[moved - 1], &term)
            {
                continue;
            }
            self.terms.begin_leavings();
            match term.body {
                Body::Part { game, start, end } => self.games[game.index()].add_leavings(
                    [start, end],
                    [term.role(mover), term.role(Side::Left)],
                    &mut self.terms,
                    &mut self.reader,
                )?,
                Body::Cores(cores) => {
                    for option in &self.reader.form(cores[term.role(mover)])?.options {
                        self.terms.add_worth(option.signed(mover));
                        self.terms.end_leaving();
                    }
                }
            }
            let (list, mut rest) = (&self.terms.list, whole);
            rest.add(&term, -1);
            for leaving in &self.terms.leavings {
                let mut promise = leaving.loose.signed(mover).lead() - merit(term.estimate);
                let mut hash = rest;
                for new in &list[leaving.terms.clone()] {
                    hash.add(new, 1);
                    let cancels = |place: usize| place != moved && list[place].may_cancel(new);
                    let relief = if state.terms.clone().take(16).any(cancels) { 2.0 } else { 0.0 };
                    promise += merit(new.estimate) + relief * new.estimate.bulk;
                }
                let (hash, loose) = (hash.seen_by(mover.other()), state.loose.plus(leaving.loose));
                verdicts.prefetch(hash);
                let new_terms = leaving.terms.clone();
                self.children.push(Child {
                    moved,
                    new_terms,
                    loose,
                    hash,
                    promise,
                    may_wait: true,
                });
            }
        }
        // A move in a number comes last. It cannot be left out, since the rest may equal a number.
        let (own, hash) = (state.loose.signed(mover), whole.seen_by(mover.other()));
        own.for_each_option(|option| {
            let promise =
                if option.number < own.number { f32::MIN } else { option.lead() - own.lead() };
            let (loose, new_terms) = (option.signed(mover), 0..0);
            self.children.push(Child {
                moved: LOOSE,
                new_terms,
                loose,
                hash,
                promise,
                may_wait: true,
            });
        });
        Ok(())
    }

    /// Drops the options that are known to lose. True if one is known to win.
    fn sift(&mut self, state: &State, first: usize, verdicts: &Verdicts) -> Result<bool> {
        let large_in = |terms: &Terms, places: Range<usize>| {
            terms.list[places].iter().filter(|term| term.is_large()).count()
        };
        let (large, mut place) = (large_in(&self.terms, state.terms.clone()), first);
        while let Some(child) = self.children.get(place) {
            let is_small = large
                <= usize::from(self.terms.list.get(child.moved).is_some_and(|it| it.is_large()))
                && large_in(&self.terms, child.new_terms.clone()) == 0;
            let mut verdict = None;
            if is_small || verdicts.may_hold(child.hash) {
                let option = self.after(state.clone(), &child.clone());
                verdict = self.look_up(&option, verdicts);
                if is_small && verdict.is_none() {
                    verdict = self.judge_values(&option)?;
                }
                self.terms.list.truncate(option.terms.start);
            }
            match verdict {
                Some(false) => return Ok(true),
                Some(true) => drop(self.children.swap_remove(place)),
                None => place += 1,
            }
        }
        Ok(false)
    }

    /// Stores the verdict on the last sum of the path, and gives it back.
    fn leave(&mut self, wins: bool, verdicts: &Verdicts) -> Option<bool> {
        let Frame { state, sums_before, .. } = self.path.last()?;
        if let Some(fact) = state.loose.signed(state.mover).pack(wins) {
            self.terms.write_key(state.terms.clone(), state.mover, &mut self.key);
            verdicts.insert(state.hash, &self.key, fact, self.sums - sums_before + 1);
        }
        self.pop();
        Some(wins)
    }

    fn pop(&mut self) {
        let Some(Frame { state, words, children, .. }) = self.path.pop() else { return };
        self.mark(state.hash).inspect(|mark| mark.store(0, Relaxed));
        self.terms.list.truncate(state.terms.start);
        self.terms.words.truncate(words);
        self.children.truncate(children);
    }
}
