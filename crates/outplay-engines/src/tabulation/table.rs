//! The cells, which are as narrow as their values allow, and what the moves of one node come to.
//!
//! A cell holds 0 until its node is solved, so the pages of nodes that are never solved cost nothing.

use super::{Layout, Stop};
use crate::states::{DRAW, LOSS, UNKNOWN, WIN};
use bytemuck::{cast_slice, cast_slice_mut};
use outplay_base::{Budget, Lease, Result};

/// What is worked out for a node from its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Grundy,
    Outcome,
    Score,
    /// `UNKNOWN` plus the number of moves, or an outcome if it has none.
    Count,
    /// Nothing: every option is requested.
    List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// A cell holds its value plus `bias` in this many bits, and above them its tag.
    pub bits: u32,
    pub bias: i64,
    pub bytes: usize,
}

impl Format {
    /// The narrowest for values up to this size. None if there is none.
    pub fn new(aim: Aim, size: u64, tags: u64) -> Option<Self> {
        let widths: &[u32] = match aim {
            Aim::Outcome => &[2],
            Aim::Score => &[16, 32, 62],
            _ => &[6, 8, 16, 22, 27],
        };
        let of_width = |&bits: &u32| Self {
            bits,
            bias: if aim == Aim::Score { 1 << (bits - 1) } else { 1 },
            bytes: (bits + tags.next_power_of_two().ilog2()).div_ceil(8).next_power_of_two()
                as usize,
        };
        let holds = |it: &Self| aim == Aim::Outcome || size <= it.greatest() as u64;
        widths.iter().map(of_width).find(holds).filter(|it| it.bytes <= 8)
    }

    pub fn least(self) -> i64 {
        1 - self.bias
    }

    pub fn greatest(self) -> i64 {
        self.mask() as i64 - self.bias
    }

    pub fn mask(self) -> u64 {
        (1 << self.bits) - 1
    }
}

pub struct Table {
    pub layout: Layout,
    pub format: Format,
    pub aim: Aim,
    pub misere: bool,
    pub words: Vec<u64>,
    /// For each Grundy value, the stamp of the last node that had a move to it.
    pub seen: Vec<u32>,
    pub stamp: u32,
    /// The first of the options that were not solved yet: twice the node, plus 1 after `again`.
    pub requests: Vec<u64>,
    /// How many there were.
    pub requested: usize,
    /// Simple steps so far.
    pub work: u64,
    pub(super) lease: Lease,
}

/// For an outcome, how good a move is for the mover.
pub const DRAWING: i64 = 1;
pub const WINNING: i64 = 2;

impl Table {
    pub fn new(
        layout: Layout,
        format: Format,
        aim: Aim,
        misere: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut lease = budget.lease("the table of values");
        let words = lease.zeroed((u128::from(layout.cells) * format.bytes as u128).div_ceil(8))?;
        let seen = lease.zeroed(if aim == Aim::Grundy { 1 << format.bits.max(8) } else { 0 })?;
        let requests = lease.zeroed(1 << 12)?;
        Ok(Self {
            layout,
            format,
            aim,
            misere,
            words,
            seen,
            stamp: 0,
            requests,
            requested: 0,
            work: 0,
            lease,
        })
    }

    /// One with the same cells, for another thread.
    pub(super) fn copy(&self, budget: &Budget) -> Result<Self> {
        let mut copy = Self::new(self.layout.clone(), self.format, self.aim, self.misere, budget)?;
        copy.words.copy_from_slice(&self.words);
        Ok(copy)
    }

    /// The cell of a node, and its tag as the cell holds it.
    #[inline]
    pub(super) fn place(&self, node: u64) -> (usize, u64) {
        let cells = self.layout.cells;
        match self.layout.tags {
            1 => (node as usize, 0),
            _ => {
                ((node & (cells - 1)) as usize, node >> cells.trailing_zeros() << self.format.bits)
            }
        }
    }

    #[inline]
    pub(super) fn code(&self, cell: usize) -> u64 {
        match self.format.bytes {
            1 => cast_slice::<_, u8>(&self.words)[cell].into(),
            2 => cast_slice::<_, u16>(&self.words)[cell].into(),
            4 => cast_slice::<_, u32>(&self.words)[cell].into(),
            _ => self.words[cell],
        }
    }

    #[inline]
    pub fn get(&self, node: u64) -> Option<i64> {
        let (cell, tag) = self.place(node);
        let code = self.code(cell) ^ tag;
        (code.wrapping_sub(1) < self.format.mask()).then(|| code as i64 - self.format.bias)
    }

    #[inline]
    pub fn set(&mut self, node: u64, value: i64) -> Stop {
        if !(self.format.least()..=self.format.greatest()).contains(&value) {
            return Stop::TooWide;
        }
        let (cell, tag) = self.place(node);
        let code = tag | (value + self.format.bias) as u64;
        match self.format.bytes {
            1 => cast_slice_mut::<_, u8>(&mut self.words)[cell] = code as u8,
            2 => cast_slice_mut::<_, u16>(&mut self.words)[cell] = code as u16,
            4 => cast_slice_mut::<_, u32>(&mut self.words)[cell] = code as u32,
            _ => self.words[cell] = code,
        }
        Stop::Done
    }

    #[inline]
    pub fn request(&mut self, node: u64, again: bool) {
        if let Some(free) = self.requests.get_mut(self.requested) {
            *free = node << 1 | u64::from(again);
        }
        self.requested += 1;
    }

    /// Gives more room to requests.
    pub(super) fn widen_requests(&mut self, count: usize) -> Result<()> {
        self.lease.resize(&mut self.requests, count, 0)
    }

    /// Comes before any number of nodes up to 2^31 are stamped.
    #[inline]
    pub fn renew_stamps(&mut self) {
        if self.stamp >= 1 << 31 {
            self.seen.fill(0);
            self.stamp = 0;
        }
    }

    /// The least value that does not have the stamp.
    pub fn mex(&self) -> usize {
        let is_stamped = |stamp: &u32| *stamp == self.stamp;
        let is_full = |chunk: &&[u32; 16]| chunk.iter().fold(true, |all, it| all & is_stamped(it));
        let full = 16 * self.seen.as_chunks().0.iter().take_while(is_full).count();
        full + self.seen[full..].iter().take_while(|it| is_stamped(it)).count()
    }
}

/// What the moves of one node have come to so far. Generated code does the same in registers.
pub struct Tally<'a> {
    pub table: &'a mut Table,
    aim: Aim,
    moves: i64,
    best: i128,
}

impl<'a> Tally<'a> {
    pub fn new(table: &'a mut Table, aim: Aim) -> Self {
        table.renew_stamps();
        table.stamp += 1;
        Self { table, aim, moves: 0, best: i128::MIN }
    }

    #[inline]
    pub fn add(&mut self, parts: &[u64], gain: i64, again: bool) {
        self.moves += 1;
        let mut sum = (self.aim != Aim::Count).then_some(0);
        for &part in parts.iter().filter(|_| self.aim != Aim::Count) {
            let value = if self.aim == Aim::List { None } else { self.table.get(part) };
            if value.is_none() {
                self.table.request(part, again);
            }
            sum = sum.zip(value).map(|(sum, value)| sum ^ value);
        }
        let worth = match (self.aim, sum) {
            (_, None) => return,
            (Aim::Grundy, Some(value)) => {
                return self.table.seen[value as usize] = self.table.stamp;
            }
            (Aim::Score, Some(value)) => {
                i128::from(gain) + i128::from(if again { value } else { -value })
            }
            (_, Some(DRAW)) => DRAWING.into(),
            (_, Some(value)) => i128::from(WINNING) * i128::from((value == WIN) == again),
        };
        self.best = self.best.max(worth);
    }

    /// Takes the moves of a run, of which the best has this worth.
    pub fn add_run(&mut self, worth: i64) {
        (self.moves, self.best) = (self.moves + 1, self.best.max(worth.into()));
    }

    pub fn has_won(&self) -> bool {
        self.aim == Aim::Outcome && self.best == i128::from(WINNING)
    }

    pub fn finish(self, node: u64) -> Stop {
        let value = match self.aim {
            _ if self.has_won() => {
                self.table.requested = 0;
                WIN
            }
            _ if self.table.requested > 0 => return Stop::Requests,
            Aim::List => return Stop::Done,
            _ if self.moves == 0 => self.table.misere.into(),
            Aim::Grundy => self.table.mex() as i64,
            Aim::Score => self.best.try_into().unwrap_or(i64::MAX),
            Aim::Outcome if self.best == i128::from(DRAWING) => DRAW,
            Aim::Outcome => LOSS,
            Aim::Count => UNKNOWN + self.moves,
        };
        self.table.set(node, value)
    }
}
