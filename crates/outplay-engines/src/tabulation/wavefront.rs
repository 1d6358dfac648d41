//! A sweep on several threads. Each takes the next row and follows the row before at a distance.
//!
//! Every thread has a copy of the table, and sends the others each stretch that it has finished.
//! A node that needs more waits for it, so the cells come out as they would on one thread.

use super::{Filler, Limit, Stop, Table, sweep_some};
use bytemuck::{cast_slice, cast_slice_mut};
use outplay_base::parallel::{USUAL_STACK, beside};
use outplay_base::{Budget, Result};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};

/// A row is sent in so many stretches. No more threads could be at work on it.
const STRETCHES: u64 = 16;

#[derive(Clone)]
enum News {
    /// The cells of these nodes.
    Stretch(Range<u64>, Arc<[u8]>),
    /// A row will not be finished.
    GivenUp,
}

/// What a sweep has spent, or may spend.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub work: u64,
    pub passed_over: u64,
}

pub struct Wavefront<'a> {
    rows: Range<u64>,
    limits: &'a [Limit],
    allowance: Cost,
    next_row: AtomicU64,
    work: AtomicU64,
    passed_over: AtomicU64,
}

/// One thread's part.
struct Sweeper<'a> {
    front: &'a Wavefront<'a>,
    inbox: Receiver<News>,
    others: Vec<Sender<News>>,
    /// It has all the rows before this one, and those in `ahead`.
    frontier: u64,
    ahead: BTreeSet<u64>,
    is_given_up: bool,
}

impl<'a> Wavefront<'a> {
    pub fn new(rows: Range<u64>, limits: &'a [Limit], allowance: Cost) -> Self {
        let (next_row, [work, passed_over]) = (rows.start.into(), Default::default());
        Self { rows, limits, allowance, next_row, work, passed_over }
    }

    /// Gives the first row that it has not finished, and what it has spent.
    pub fn run(
        self,
        filler: &mut dyn Filler,
        table: &mut Table,
        budget: &Budget,
    ) -> Result<(u64, Cost)> {
        // Stretches on their way may take as much again as a copy.
        let has_room = |_: &usize| budget.fits(3 * size_of_val(&table.words[..]) as u128);
        let helpers = (1..budget.threads().min(STRETCHES as usize)).take_while(has_room);
        let copies = Vec::from_iter(helpers.map_while(|_| table.copy(budget).ok()));
        let (senders, inboxes): (Vec<_>, Vec<_>) = (0..=copies.len()).map(|_| channel()).unzip();
        let mut sweepers = Vec::from_iter(inboxes.into_iter().enumerate().map(|(own, inbox)| {
            let others = [&senders[..own], &senders[own + 1..]].concat();
            let (frontier, ahead) = (self.rows.start, BTreeSet::new());
            Sweeper { front: &self, inbox, others, frontier, ahead, is_given_up: false }
        }));
        drop(senders);
        let mut own = sweepers.swap_remove(0);
        let helpers = sweepers.into_iter().zip(copies).map(|(mut sweeper, mut table)| {
            let (twin, budget) = (filler.twin(), budget.branch(Arc::default()));
            // This thread meets a helper's error again, if it is one of the job's.
            move || drop(sweeper.sweep(&mut *twin(&budget), &mut table, &budget))
        });
        let helpers = Vec::from_iter(helpers);
        let (frontier, _) = beside(USUAL_STACK, helpers, move |_| {
            own.sweep(filler, table, budget)?;
            while own.frontier < own.front.end() && own.receive(table, true) {}
            Ok(own.frontier)
        });
        frontier.map(|frontier| (frontier, self.spent()))
    }

    fn spent(&self) -> Cost {
        Cost { work: self.work.load(Relaxed), passed_over: self.passed_over.load(Relaxed) }
    }

    /// Just past the last row that has been taken.
    fn end(&self) -> u64 {
        self.next_row.load(Relaxed).min(self.rows.end)
    }

    fn take_row(&self) -> Option<u64> {
        let (spent, most) = (self.spent(), self.allowance);
        (spent.work < most.work && spent.passed_over < most.passed_over).then_some(())?;
        Some(self.next_row.fetch_add(1, Relaxed)).filter(|&row| row < self.rows.end)
    }
}

impl Sweeper<'_> {
    fn sweep(&mut self, filler: &mut dyn Filler, table: &mut Table, budget: &Budget) -> Result<()> {
        let (width, block) = (table.layout.row(), table.layout.block());
        let (stretch, bytes) =
            (width.div_ceil(STRETCHES).next_multiple_of(block), table.format.bytes);
        let mut ticker = budget.ticker("positions", Some(table.layout.cells));
        while let Some(row) = self.front.take_row().filter(|_| !self.is_given_up) {
            for first in (row * width..(row + 1) * width).step_by(stretch as usize) {
                let (nodes, work) = (first..(first + stretch).min((row + 1) * width), table.work);
                let is_done = self.fill(filler, table, nodes.clone()).and_then(|is_done| {
                    ticker.tick(64 + (table.work - work) / 64, first).map(|()| is_done)
                });
                if !matches!(is_done, Ok(true)) {
                    self.send(News::GivenUp);
                    self.is_given_up = true;
                    return is_done.map(drop);
                }
                self.front.work.fetch_add(table.work - work, Relaxed);
                let cells: &[u8] = cast_slice(&table.words);
                let cells = &cells[nodes.start as usize * bytes..nodes.end as usize * bytes];
                self.send(News::Stretch(nodes, cells.into()));
            }
            self.note_row(row);
        }
        Ok(())
    }

    /// False if the row must be given up.
    fn fill(
        &mut self,
        filler: &mut dyn Filler,
        table: &mut Table,
        nodes: Range<u64>,
    ) -> Result<bool> {
        let (Wavefront { limits, allowance, passed_over, .. }, mut first) =
            (self.front, nodes.start);
        let row = first / table.layout.row();
        while self.receive(table, false) {}
        while first < nodes.end && !self.is_given_up {
            first = match sweep_some(filler, table, limits, first..nodes.end)? {
                (Stop::Done, next) => next,
                (Stop::TooWide, _) => return Ok(false),
                (Stop::Requests, next) if self.frontier < row => {
                    self.is_given_up |= !self.receive(table, true);
                    next - 1
                }
                (stop, next) => {
                    let before = passed_over.fetch_add(stop.penalty(), Relaxed);
                    self.is_given_up |= before >= allowance.passed_over;
                    next
                }
            };
        }
        Ok(!self.is_given_up)
    }

    /// Takes in one stretch. False if none has come, or with `waits` if none will.
    fn receive(&mut self, table: &mut Table, waits: bool) -> bool {
        let news = match waits && !self.is_given_up {
            true => self.inbox.recv().ok(),
            false => self.inbox.try_recv().ok(),
        };
        let Some(News::Stretch(nodes, cells)) = news else {
            self.is_given_up |= news.is_some();
            return false;
        };
        let (start, width) = (nodes.start as usize * table.format.bytes, table.layout.row());
        cast_slice_mut(&mut table.words)[start..][..cells.len()].copy_from_slice(&cells);
        if nodes.end.is_multiple_of(width) {
            self.note_row(nodes.start / width);
        }
        true
    }

    fn note_row(&mut self, row: u64) {
        self.ahead.insert(row);
        while self.ahead.remove(&self.frontier) {
            self.frontier += 1;
        }
    }

    /// A thread that has ended needs no news.
    fn send(&self, news: News) {
        self.others.iter().for_each(|other| drop(other.send(news.clone())));
    }
}
