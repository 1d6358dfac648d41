//! Impartial games on a box of positions in which a move subtracts one of a fixed set of amounts.
//!
//! Where the amounts are all the multiples of a few directions, `rays` keeps what each line has
//! had so far, and looks up a few other moves beside them. For any set, `sieve` lets each P-position mark the positions that can move to it.
//!
//! Source: S. W. Golomb, A mathematical investigation of games of "take-away", 1966, for the games.

mod amounts;
mod line_sets;
mod rays;
mod sieve;
#[cfg(test)]
mod tests;
mod turned;

pub use amounts::{AmountSet, AmountSetBuilder};
pub use rays::{Rays, Values};
pub use sieve::sieve;

use outplay_base::{Budget, Lease, Result};

/// The positions with `position[i] < sides[i]`.
#[derive(Clone, Debug)]
pub struct Grid {
    pub sides: Vec<i64>,
    /// Coordinates that may trade places. Only positions with each group in ascending order
    /// are answered.
    pub groups: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// No move goes here.
    Outside,
    /// It has no moves.
    Stopped,
    Open,
}

/// What the amounts alone do not say.
pub trait Exceptions {
    fn status(&mut self, position: &[i64]) -> Result<Status>;

    /// Whether an open position has no move. Asked only in misère play, and seldom.
    fn is_stuck(&mut self, position: &[i64]) -> Result<bool>;

    /// Fills `options` with what the moves beside the rays lead to from an open position, one
    /// after another. Each is sorted, is in the domain and lies under the position.
    fn other_options(&mut self, _position: &[i64], _options: &mut Vec<i64>) -> Result<()> {
        Ok(())
    }
}

pub struct Play<'a> {
    pub misere: bool,
    pub has_holes: bool,
    pub has_stops: bool,
    pub exceptions: &'a mut dyn Exceptions,
    pub budget: &'a Budget,
}

impl Play<'_> {
    #[inline]
    fn status(&mut self, position: &[i64]) -> Result<Status> {
        if self.has_holes || self.has_stops {
            self.exceptions.status(position)
        } else {
            Ok(Status::Open)
        }
    }

    /// Whether a position is in the domain and lost, given whether an amount leads to a lost one.
    fn is_lost(&mut self, position: &[i64], reaches_loss: bool) -> Result<bool> {
        Ok(match self.status(position)? {
            Status::Outside => false,
            Status::Stopped => !self.misere,
            Status::Open => !(reaches_loss || self.misere && self.exceptions.is_stuck(position)?),
        })
    }
}

impl Grid {
    pub fn volume(&self) -> u128 {
        self.sides.iter().fold(1, |cells, &side| cells.saturating_mul(side as u128))
    }

    #[inline]
    pub fn contains(&self, position: &[i64]) -> bool {
        position.iter().zip(&self.sides).all(|(entry, side)| entry < side)
    }

    fn has_line(&self, first: &[i64], axis: usize, count: usize) -> bool {
        self.contains(first) && count as i64 <= self.sides[axis] - first[axis]
    }

    /// Whether steps in this direction can lead from an unsorted position to a sorted one.
    fn is_sorting(&self, direction: &[i64]) -> bool {
        let mut pairs = self.groups.iter().flat_map(|group| group.windows(2));
        pairs.any(|pair| direction[pair[0]] < direction[pair[1]])
    }

    fn width(&self) -> usize {
        self.sides[self.sides.len() - 1] as usize
    }

    fn rows(&self) -> u128 {
        self.volume() / self.width() as u128
    }

    /// The number of a position, or of a row from all its coordinates but the last.
    #[inline]
    fn number(&self, coordinates: &[i64]) -> usize {
        coordinates.iter().zip(&self.sides).fold(0, |number, (entry, side)| number * side + entry)
            as usize
    }

    /// Visits the first position of each row in order; with `is_sorted`, the first sorted one.
    fn for_each_row(
        &self,
        is_sorted: bool,
        mut visit: impl FnMut(&mut [i64]) -> Result<()>,
    ) -> Result<()> {
        let mut floors = vec![None; self.sides.len()];
        for pair in self.groups.iter().filter(|_| is_sorted).flat_map(|group| group.windows(2)) {
            floors[pair[1]] = Some(pair[0]);
        }
        let mut position = vec![0; self.sides.len()];
        loop {
            visit(&mut position)?;
            let can_rise = |&axis: &usize| position[axis] + 1 < self.sides[axis];
            let Some(axis) = (0..position.len() - 1).rfind(can_rise) else { return Ok(()) };
            position[axis] += 1;
            for later in axis + 1..position.len() {
                position[later] = floors[later].map_or(0, |floor| position[floor]);
            }
        }
    }
}

/// The sorted P-positions of a grid.
pub struct Losses {
    pub grid: Grid,
    /// The grid whose rows are kept, and how many of the last axes it has first.
    rows: Grid,
    turn: usize,
    /// Where each row's entries of `columns` start, up to the last row that has any.
    starts: Vec<usize>,
    columns: Vec<i64>,
    lease: Lease,
}

impl Losses {
    fn new(grid: &Grid, budget: &Budget) -> Result<Self> {
        let (mut starts, mut lease) = (Vec::new(), budget.lease("the table of outcomes"));
        lease.reserve(&mut starts, usize::try_from(grid.rows()).unwrap_or(usize::MAX))?;
        Ok(Self {
            grid: grid.clone(),
            rows: grid.clone(),
            turn: 0,
            starts,
            columns: Vec::new(),
            lease,
        })
    }

    /// Positions come in ascending order.
    fn add(&mut self, position: &[i64]) -> Result<()> {
        let (row, column) = position.split_at(position.len() - 1);
        self.starts.resize(self.rows.number(row) + 1, self.columns.len());
        self.lease.push(&mut self.columns, column[0])
    }

    #[inline]
    fn in_row(&self, row: &[i64]) -> &[i64] {
        let start = |row: usize| self.starts.get(row).copied().unwrap_or(self.columns.len());
        let row = self.rows.number(row);
        &self.columns[start(row)..start(row + 1)]
    }

    #[inline]
    pub fn contains(&self, position: &[i64]) -> bool {
        if self.turn == 0 {
            self.has(position)
        } else {
            self.has(&turned::turned(position, self.turn))
        }
    }

    #[inline]
    fn has(&self, position: &[i64]) -> bool {
        let (row, column) = position.split_at(position.len() - 1);
        self.in_row(row).binary_search(&column[0]).is_ok()
    }

    /// Gives 0 for each P-position of a row from `first` on, and else 1. False if they leave the
    /// grid, or the axis is not that of the rows.
    pub fn read_line(&self, first: &[i64], axis: usize, outcomes: &mut [i64]) -> bool {
        let is_row = self.turn == 0 && axis + 1 == first.len();
        if !is_row || !self.grid.has_line(first, axis, outcomes.len()) {
            return false;
        }
        outcomes.fill(1);
        let (columns, end) = (self.in_row(&first[..axis]), first[axis] + outcomes.len() as i64);
        let columns = &columns[columns.partition_point(|&column| column < first[axis])..];
        for column in columns.iter().take_while(|&&column| column < end) {
            outcomes[(column - first[axis]) as usize] = 0;
        }
        true
    }

    pub fn for_each(&self, mut visit: impl FnMut(&mut [i64]) -> Result<()>) -> Result<()> {
        let last = self.grid.sides.len() - 1;
        self.rows.for_each_row(true, |position| {
            self.in_row(&position[..last]).iter().try_for_each(|&column| {
                position[last] = column;
                visit(&mut turned::turned(position, last + 1 - self.turn))
            })
        })
    }
}
