//! Dynamic programming on a box of positions, for any kind of game.
//!
//! A node is solved when its options are. A search from the node that is asked for finds out how
//! much of the box is in play. If that is enough, a sweep solves the nodes in the order of their
//! numbers. The sweep passes over any node that it cannot solve, and the search finishes whatever
//! is left, so no answer rests on the order being right.
//!
//! Source: R. Bellman, On the application of dynamic programming to the determination of optimal
//! play in chess and checkers, 1965.

mod layout;
mod loopy;
mod runs;
mod table;
#[cfg(test)]
mod tests;
mod wavefront;

pub use layout::{Axis, Change, Layout, Limit, MAX_AXES};
pub use loopy::{is_mostly_reached, solve_loopy};
pub use runs::{MAX_RUN_PARTS, MAX_RUN_WORDS, Run};
pub use table::{Aim, DRAWING, Format, Table, Tally, WINNING};

use crate::Twin;
use crate::states::{LOSS, WIN};
use outplay_base::{Budget, Error, Lease, Result, Ticker};
use std::ops::Range;
use wavefront::{Cost, Wavefront};

/// Threads share the rows once one has taken this much work, and this much for each node.
pub const SHARED_ROW: [u64; 2] = [1 << 18, 64];

/// A node with more work than this is heavy. A sweep is given up to so many such nodes for each
/// one that has been searched.
const LIGHT_NODE: u64 = 32;
const HEAVY_PACE: u64 = 8;

/// How the work on some nodes ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Done,
    /// It is time to look at the clock.
    Paused,
    /// The node needs the options in the table's requests.
    Requests,
    /// Its value does not fit in a cell.
    TooWide,
    /// A move leaves the box.
    Outside,
    /// Two nodes need one cell.
    Clash,
    /// The rules have a fault or a cycle.
    Fault,
}

impl Stop {
    /// How many nodes passed over it counts for. The evaluator words a fault, which takes long.
    fn penalty(self) -> u64 {
        u64::from(self != Self::Done) + 64 * u64::from(self == Self::Fault)
    }
}

pub trait Filler {
    /// Works on one node, or on whole blocks of one row. A node outside the domain is left as it is.
    /// Unless all are done, it gives a node in the block at which it stopped.
    fn fill(&mut self, table: &mut Table, first: u64, count: u64) -> Result<(Stop, u64)>;

    /// About how many nodes it sweeps in the time that a search from the rules takes for one.
    fn pace(&self) -> u64;

    /// A way to make the same filler on another thread, for a copy of the table.
    fn twin(&self) -> Twin<Box<dyn Filler>>;
}

/// Why there is no value.
pub enum Failure {
    Stop(Stop),
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

type Attempt<T> = std::result::Result<T, Failure>;

fn fill_one(filler: &mut dyn Filler, table: &mut Table, node: u64) -> Result<Stop> {
    loop {
        table.requested = 0;
        match filler.fill(table, node, 1)?.0 {
            Stop::Paused => {}
            stop => return Ok(stop),
        }
    }
}

/// Works on some of the nodes from `first` to just before `end`. Gives the next node, and how the
/// one before it ended.
fn fill_some(
    filler: &mut dyn Filler,
    table: &mut Table,
    mut first: u64,
    end: u64,
) -> Result<(Stop, u64)> {
    let (block, row) = (table.layout.block(), table.layout.row());
    let count = (row - first % row).min(end - first) / block * block;
    if count > 1 && first.is_multiple_of(block) {
        table.requested = 0;
        match filler.fill(table, first, count)? {
            (Stop::Done, _) => return Ok((Stop::Done, first + count)),
            (Stop::Paused, next) => return Ok((Stop::Done, next)),
            (_, next) => first = next,
        }
    }
    Ok((fill_one(filler, table, first)?, first + 1))
}

/// As [`fill_some`], leaving out what is past the limits.
fn sweep_some(
    filler: &mut dyn Filler,
    table: &mut Table,
    limits: &[Limit],
    Range { start, end }: Range<u64>,
) -> Result<(Stop, u64)> {
    let wanted = if limits.is_empty() { 0..end } else { table.layout.row_within(start, limits) };
    match start {
        _ if start < wanted.start => Ok((Stop::Done, wanted.start)),
        _ if start >= wanted.end => {
            Ok((Stop::Done, (start + 1).next_multiple_of(table.layout.row())))
        }
        _ => fill_some(filler, table, start, end.min(wanted.end)),
    }
}

/// A node that waits for its options, which are the waiting requests from `start` on.
struct Frame {
    node: u64,
    start: usize,
    /// Whether it is lost unless one of them wins.
    is_lost_otherwise: bool,
}

pub struct Tabulation {
    pub table: Table,
    may_draw: bool,
    /// A sweep leaves out what is past these, since play is not expected there.
    limits: Vec<Limit>,
    frames: Vec<Frame>,
    waiting: Vec<u64>,
    /// A bit for each cell that has had a frame. One that is not solved still has it.
    opened: Vec<u64>,
    /// How many nodes have been searched or asked for, and the most work that one has taken.
    reached: u64,
    heaviest: u64,
    /// The nodes and the work that sweeping has got through, and how many nodes it has passed over.
    swept: u64,
    sweep_work: u64,
    passed_over: u64,
    /// As [`SHARED_ROW`]. None if one thread does all.
    shared_row: Option<[u64; 2]>,
    ticker: Ticker,
    lease: Lease,
    budget: Budget,
}

impl Tabulation {
    pub fn new(
        table: Table,
        may_draw: bool,
        limits: Vec<Limit>,
        shared_row: [u64; 2],
        budget: &Budget,
    ) -> Result<Self> {
        let mut lease = table.lease.another();
        Ok(Self {
            opened: lease.zeroed(table.layout.cells.div_ceil(64).into())?,
            ticker: budget.ticker("positions", table.layout.descends.then_some(table.layout.cells)),
            table,
            may_draw,
            limits,
            frames: Vec::new(),
            waiting: Vec::new(),
            reached: 0,
            heaviest: 0,
            swept: 0,
            sweep_work: 0,
            passed_over: 0,
            shared_row: (budget.threads() > 1).then_some(shared_row),
            lease,
            budget: budget.clone(),
        })
    }

    #[inline]
    pub fn known(&mut self, node: u64) -> Option<i64> {
        self.table.get(node).inspect(|_| self.reached += 1)
    }

    /// The values of the positions that count up along an axis, if all are solved.
    pub fn read_line(&mut self, first: &[i64], axis: usize, values: &mut [i64]) -> bool {
        let Some(node) = self.table.layout.node(first, 0) else { return false };
        let Axis { high, stride, .. } = self.table.layout.axes[axis];
        let read = |(step, value): (usize, &mut i64)| {
            self.known(node.wrapping_add_signed(step as i64 * stride))
                .map(|it| *value = it)
                .is_some()
        };
        values.len() as i64 <= high - first[axis] + 1 && values.iter_mut().enumerate().all(read)
    }

    /// For a node of the domain. After a failure, only what is known may be asked for.
    pub fn value(&mut self, filler: &mut dyn Filler, node: u64) -> Attempt<i64> {
        loop {
            if let Some(value) = self.known(node) {
                while let Some(frame) = self.frames.pop() {
                    let cell = self.table.place(frame.node).0;
                    self.opened[cell / 64] &= !(1 << (cell % 64));
                }
                self.waiting.clear();
                return Ok(value);
            }
            self.sweep(filler, node)?;
            match self.table.get(node) {
                Some(_) => {}
                None if self.frames.is_empty() => self.open(filler, node)?,
                None => self.search(filler, self.reached + 16 + self.reached / 4)?,
            }
        }
    }

    fn open(&mut self, filler: &mut dyn Filler, node: u64) -> Attempt<()> {
        let (cell, work) = (self.table.place(node).0, self.table.work);
        let has_tags = self.table.layout.tags > 1;
        if self.opened[cell / 64] >> (cell % 64) & 1 == 1 || has_tags && self.table.code(cell) != 0
        {
            return Err(Failure::Stop(if has_tags { Stop::Clash } else { Stop::Fault }));
        }
        if self.expand(filler, node)? {
            self.opened[cell / 64] |= 1 << (cell % 64);
        }
        self.reached += 1;
        self.heaviest = self.heaviest.max(self.table.work - work);
        Ok(self.ticker.tick(64, self.reached.max(self.swept))?)
    }

    /// Solves a node, or gives it a frame and returns true.
    fn expand(&mut self, filler: &mut dyn Filler, node: u64) -> Attempt<bool> {
        match fill_one(filler, &mut self.table, node)? {
            Stop::Requests => {}
            Stop::Done if self.table.get(node).is_some() => return Ok(false),
            Stop::Done => return Err(Failure::Stop(Stop::Fault)),
            stop => return Err(Failure::Stop(stop)),
        }
        // One option that wins is enough, so the search must be free to try the nearest of them all.
        if self.table.aim == Aim::Outcome && self.table.requested > self.table.requests.len() {
            self.table.widen_requests(self.table.requested)?;
            return self.expand(filler, node);
        }
        let Table { requests, requested, aim, .. } = &self.table;
        let (listed, start) = (&requests[..requests.len().min(*requested)], self.waiting.len());
        let is_lost_otherwise = *aim == Aim::Outcome && !self.may_draw;
        self.lease.reserve(&mut self.waiting, listed.len())?;
        // Nodes near the end of play go first. That keeps the stack shallow and finds wins early.
        let cell = |request: u64| self.table.place(request >> 1).0;
        match cell(listed[0]) < cell(listed[listed.len() - 1]) {
            true => self.waiting.extend(listed.iter().rev()),
            false => self.waiting.extend(listed.iter()),
        }
        self.lease.push(&mut self.frames, Frame { node, start, is_lost_otherwise })?;
        Ok(true)
    }

    /// Goes on until no node waits, or `most` have been reached.
    fn search(&mut self, filler: &mut dyn Filler, most: u64) -> Attempt<()> {
        while let Some(&Frame { node, start, is_lost_otherwise }) = self.frames.last() {
            let Some(&request) = self.waiting[start..].last() else {
                self.frames.pop();
                if is_lost_otherwise && self.table.get(node).is_none() {
                    self.table.set(node, LOSS);
                } else if self.expand(filler, node)? {
                    self.table
                        .widen_requests(self.table.requested.min(2 * self.table.requests.len()))?;
                }
                continue;
            };
            let winning = if request & 1 == 1 { WIN } else { LOSS };
            match self.table.get(request >> 1) {
                Some(value) if value == winning && self.table.aim == Aim::Outcome => {
                    self.table.set(node, WIN);
                    self.waiting.truncate(start);
                    self.frames.pop();
                }
                Some(_) => drop(self.waiting.pop()),
                None if self.reached >= most => break,
                None => self.open(filler, request >> 1)?,
            }
        }
        Ok(())
    }

    /// Sweeps past a node, if that takes no longer than searching the nodes so far would have.
    fn sweep(&mut self, filler: &mut dyn Filler, node: u64) -> Attempt<()> {
        let Layout { cells, descends, .. } = self.table.layout;
        // Doubling serves a series of nodes, and the block has the other side to move.
        let end =
            (node + 1).max(2 * self.swept).next_multiple_of(self.table.layout.block()).min(cells);
        // A large table must not take far more memory than the search would.
        let pace = filler.pace().min(if self.table.words.len() > 1 << 25 { 64 } else { u64::MAX });
        if !descends || node < self.swept || self.reached.saturating_mul(pace) < end {
            return Ok(());
        }
        // Play may reach few of the nodes, and the search is not much slower at a heavy one.
        let for_each = pace * (self.heaviest.min(LIGHT_NODE) + LIGHT_NODE);
        let allowance =
            self.reached.saturating_mul(for_each + pace.min(HEAVY_PACE) * self.heaviest);
        let (row, mut work_before_row) = (self.table.layout.row(), self.sweep_work);
        while self.swept < end
            && self.sweep_work < allowance
            && self.passed_over < self.may_pass_over()
        {
            if self.swept.is_multiple_of(row) {
                let row_work =
                    self.sweep_work - std::mem::replace(&mut work_before_row, self.sweep_work);
                if self.share_rows(filler, end / row, row_work, allowance)? {
                    continue;
                }
            }
            let work = self.table.work;
            let (stop, next) = sweep_some(filler, &mut self.table, &self.limits, self.swept..end)?;
            if stop == Stop::TooWide {
                return Err(Failure::Stop(stop));
            }
            self.passed_over += stop.penalty();
            (self.swept, self.sweep_work) = (next, self.sweep_work + self.table.work - work);
            self.ticker.tick(64 + (self.table.work - work) / 64, next)?;
        }
        Ok(())
    }

    fn may_pass_over(&self) -> u64 {
        4 * self.reached + self.swept / 16
    }

    /// Sweeps rows before `end` on all threads, if the last row's work shows that this pays.
    /// Returns whether it did.
    fn share_rows(
        &mut self,
        filler: &mut dyn Filler,
        end: u64,
        row_work: u64,
        allowance: u64,
    ) -> Result<bool> {
        let (row, work) = (self.table.layout.row(), allowance - self.sweep_work);
        let (first, Some([for_row, for_node])) = (self.swept / row, self.shared_row) else {
            return Ok(false);
        };
        // Each helper first copies the table and compiles the rules.
        let ahead = row_work.saturating_mul(end.saturating_sub(first)).min(work);
        let least = (64 * for_row).max(for_node.saturating_mul(self.table.layout.cells) / 8);
        if row_work < for_row.max(for_node * row).max(1) || ahead <= least {
            return Ok(false);
        }
        let most = Cost { work, passed_over: self.may_pass_over() - self.passed_over };
        let front = Wavefront::new(first..end, &self.limits, most);
        let (next, spent) = front.run(filler, &mut self.table, &self.budget)?;
        if next < end && spent.work < work {
            self.shared_row = None;
        }
        (self.swept, self.sweep_work) = (next * row, self.sweep_work + spent.work);
        self.passed_over += spent.passed_over;
        Ok(true)
    }
}
