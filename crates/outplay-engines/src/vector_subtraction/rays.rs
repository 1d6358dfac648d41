//! A move goes any distance back along one of a few directions. Each line keeps the set of values
//! on it, or one flag for a P-position, so a cell costs a few words and not a whole side.

use super::amounts::Amount;
use super::line_sets::{BLOCK, LineSets};
use super::turned::{Turned, turned};
use super::{AmountSet, Grid, Losses, Play, Status};
use crate::orderings;
use outplay_base::{Lease, Result};

const MAX_DIRECTIONS: usize = 64;

#[derive(Clone, Debug)]
pub struct Rays {
    pub directions: Vec<Vec<i64>>,
    /// Whether [`other_options`](super::Exceptions::other_options) must be asked.
    pub has_other_moves: bool,
}

/// Numbers the lines of one direction, so that those through a row are consecutive.
struct Lines {
    /// The first axis that the direction moves along, and how far.
    pivot: usize,
    pace: i64,
    strides: Box<[i64]>,
    /// How much the sum of coordinates times strides grows in one step along a line.
    drift: i64,
    offset: i64,
}

impl Lines {
    #[inline(always)]
    fn through(&self, position: &[i64]) -> usize {
        let steps =
            if self.pace == 1 { position[self.pivot] } else { position[self.pivot] / self.pace };
        let sum: i64 = match (position, &*self.strides) {
            ([x, y], [across, along]) => x * across + y * along,
            _ => position.iter().zip(&self.strides).map(|(entry, stride)| entry * stride).sum(),
        };
        (self.offset + sum - steps * self.drift) as usize
    }

    /// The lines that are crossed as one entry counts up from 0, which it is in `start`.
    fn crossing(&self, start: &[i64], axis: usize) -> Crossing {
        let (first, stride) = (self.through(start) as i64, self.strides[axis]);
        match self.pace {
            _ if axis != self.pivot => Crossing { first, stride, pace: 1, drift: 0 },
            1 => Crossing { first, stride: stride - self.drift, pace: 1, drift: 0 },
            pace => Crossing { first, stride, pace, drift: self.drift },
        }
    }
}

#[derive(Clone, Copy)]
struct Crossing {
    first: i64,
    stride: i64,
    pace: i64,
    drift: i64,
}

impl Crossing {
    #[inline(always)]
    fn at(self, entry: i64) -> usize {
        let back = if self.pace == 1 { 0 } else { entry / self.pace * self.drift };
        (self.first + entry * self.stride - back) as usize
    }
}

pub struct Values {
    pub grid: Grid,
    values: Vec<u32>,
    lease: Lease,
}

impl Values {
    /// Row by row, with what pays for them.
    pub fn into_cells(self) -> (Vec<u32>, Lease) {
        (self.values, self.lease)
    }

    /// The values of sorted positions that count up along an axis. False if they leave the grid.
    pub fn read_line(&self, first: &[i64], axis: usize, values: &mut [i64]) -> bool {
        let is_inside = self.grid.has_line(first, axis, values.len());
        if is_inside {
            let stride = self.grid.sides[axis + 1..].iter().product::<i64>() as usize;
            let cells = self.values[self.grid.number(first)..].iter().step_by(stride);
            values.iter_mut().zip(cells).for_each(|(value, &cell)| *value = cell.into());
        }
        is_inside
    }

    /// For a sorted position of the domain.
    #[inline]
    pub fn get(&self, position: &[i64]) -> u32 {
        self.values[self.grid.number(position)]
    }
}

impl Rays {
    /// The directions whose multiples in the grid are exactly `amounts`.
    pub fn of(amounts: &AmountSet, grid: &Grid) -> Option<Self> {
        let mut directions = Vec::<Vec<i64>>::new();
        let multiple = |direction: &[i64], times: i64| {
            Amount::from_iter(direction.iter().map(|entry| entry.saturating_mul(times)))
        };
        for amount in amounts.iter() {
            let is_along = |direction: &Vec<i64>| {
                let pivot = direction.iter().position(|&step| step > 0).unwrap_or(0);
                multiple(direction, amount[pivot] / direction[pivot]) == amount
            };
            if !directions.iter().any(is_along) {
                let mut multiples =
                    (1..).map(|times| multiple(&amount, times)).take_while(|it| grid.contains(it));
                multiples.all(|it| amounts.contains(&it)).then_some(())?;
                directions.push(amount.to_vec());
                (directions.len() <= MAX_DIRECTIONS).then_some(())?;
            }
        }
        Some(Self { directions, has_other_moves: false })
    }

    /// The pivot, and for each axis how many places the lines have on it.
    fn extents(direction: &[i64], grid: &Grid) -> (usize, Vec<u128>) {
        let pivot = direction.iter().position(|&step| step > 0).unwrap_or(0);
        let most_steps = ((grid.sides[pivot] - 1) / direction[pivot]) as u128;
        let extent = |axis: usize| match axis == pivot {
            true => direction[axis] as u128,
            false => grid.sides[axis] as u128 + most_steps * direction[axis] as u128,
        };
        (pivot, (0..direction.len()).map(extent).collect())
    }

    fn line_count(&self, grid: &Grid) -> u128 {
        let count = |direction: &Vec<i64>| {
            Self::extents(direction, grid).1.into_iter().fold(1, u128::saturating_mul)
        };
        self.directions.iter().map(count).fold(0, u128::saturating_add)
    }

    /// Once the lines are known to fit in memory.
    fn lines(&self, grid: &Grid) -> Vec<Lines> {
        let mut first = 0;
        let lines = self.directions.iter().map(|direction| {
            let (pivot, extents) = Self::extents(direction, grid);
            let stride = |axis: usize| extents[axis..].iter().product::<u128>() as i64;
            let strides: Box<[i64]> = (1..=extents.len()).map(stride).collect();
            let drift: i64 =
                direction.iter().zip(&strides).map(|(step, stride)| step * stride).sum();
            let (pace, start) = (direction[pivot], first);
            first += stride(0);
            let offset = start + (grid.sides[pivot] - 1) / pace * (drift - pace * strides[pivot]);
            Lines { pivot, pace, strides, drift, offset }
        });
        lines.collect()
    }

    /// No value exceeds the length of the longest play, plus one in misère play.
    fn blocks(grid: &Grid) -> u128 {
        grid.sides.iter().map(|&side| side as u128).sum::<u128>() / (64 * BLOCK) as u128 + 1
    }

    pub fn bytes_for_values(&self, grid: &Grid) -> u128 {
        let for_a_line = Self::blocks(grid) * 8 * BLOCK as u128 + 4;
        self.line_count(grid)
            .saturating_mul(for_a_line)
            .saturating_add(grid.volume().saturating_mul(4))
    }

    pub fn bytes_for_losses(&self, grid: &Grid) -> u128 {
        let (rays, grid, _) = self.turned(grid);
        (rays.line_count(&grid) / 8).saturating_add(grid.rows().saturating_mul(16))
    }

    pub fn values(&self, grid: &Grid, play: &mut Play) -> Result<Values> {
        // With a fixed number of directions, the loops over them unroll.
        match self.directions.len() + usize::from(self.has_other_moves) {
            2 => self.values_using([0; 2], grid, play),
            3 => self.values_using([0; 3], grid, play),
            count => self.values_using(vec![0; count], grid, play),
        }
    }

    /// `lines` has room for the lines through one cell, and for one that holds its other options.
    fn values_using(
        &self,
        mut lines: impl AsMut<[usize]>,
        grid: &Grid,
        play: &mut Play,
    ) -> Result<Values> {
        let [mut lease, mut scratch] = [(); 2].map(|()| play.budget.lease("the table of values"));
        play.budget.ensure_fits("the table of values", self.bytes_for_values(grid))?;
        let mut values: Vec<u32> = lease.zeroed(grid.volume())?;
        let (line_count, blocks) = (self.line_count(grid) + 1, Self::blocks(grid) as usize);
        let (spare, mut others) = (line_count as usize - 1, Vec::new());
        let mut sets = LineSets::new(line_count, blocks, &mut scratch)?;
        let (families, last) = (self.lines(grid), grid.sides.len() - 1);
        let sorting = families.iter().zip(&self.directions).filter(|it| grid.is_sorting(it.1));
        let sorting: Vec<&Lines> = sorting.map(|(family, _)| family).collect();
        let mut ticker = play.budget.ticker("positions", u64::try_from(grid.volume()).ok());
        let (mut own, mut images) = (Vec::new(), Vec::new());
        grid.for_each_row(true, |position| {
            let row = grid.number(&position[..last]) * grid.width();
            let first = std::mem::take(&mut position[last]);
            own.clear();
            own.extend(families.iter().map(|family| family.crossing(position, last)));
            crossings_of_images(grid, position, &sorting, &mut images);
            for column in first..grid.sides[last] {
                position[last] = column;
                let (status, cell) = (play.status(position)?, row + column as usize);
                if column == first || column % 64 == 0 {
                    let cells = (grid.sides[last] - column).min(64) as u64;
                    ticker.tick(cells * (64 + blocks + images.len()) as u64, cell as u64)?;
                }
                if status == Status::Outside {
                    continue;
                }
                let lines = lines.as_mut();
                lines.iter_mut().zip(&own).for_each(|(line, it)| *line = it.at(column));
                if self.has_other_moves {
                    lines[lines.len() - 1] = spare;
                    others.clear();
                    if status == Status::Open {
                        play.exceptions.other_options(position, &mut others)?;
                    }
                    others
                        .chunks(last + 1)
                        .for_each(|it| sets.insert(spare, values[grid.number(it)] as usize));
                }
                let mut value = sets.least_missing(lines);
                if status == Status::Stopped
                    || play.misere && value == 0 && play.exceptions.is_stuck(position)?
                {
                    value = play.misere.into();
                }
                values[cell] = crate::sequence::narrow(value)?;
                lines.iter().for_each(|&line| sets.insert(line, value));
                if self.has_other_moves {
                    let reached =
                        others.chunks(last + 1).map(|it| values[grid.number(it)] as usize);
                    reached.chain([value]).for_each(|value| sets.clear_around(spare, value));
                }
                // A position ahead of another on a line is later when sorted, so this is not too soon.
                for (crossing, _) in images.iter().filter(|(_, end)| column < *end) {
                    sets.insert(crossing.at(column), value);
                }
            }
            Ok(())
        })?;
        Ok(Values { grid: grid.clone(), values, lease })
    }

    /// The rays and the grid in which rows are long, and how many of the last axes come first there.
    fn turned(&self, grid: &Grid) -> (Self, Grid, usize) {
        let is_idle = |&axis: &usize| self.directions.iter().all(|direction| direction[axis] == 0);
        let turn = (1..grid.sides.len()).rev().take_while(is_idle).count();
        let Some(grid) = grid.turned(turn) else { return (self.clone(), grid.clone(), 0) };
        let directions = self.directions.iter().map(|it| turned(it, turn).to_vec()).collect();
        (Self { directions, ..*self }, grid, turn)
    }

    /// The game must have no stops.
    pub fn losses(&self, grid: &Grid, play: &mut Play) -> Result<Losses> {
        let (rays, rows, turn) = self.turned(grid);
        let Play { misere, has_holes, has_stops, budget, .. } = *play;
        let exceptions = &mut Turned(&mut *play.exceptions, turn);
        let losses = rays.losses_by_rows(
            &rows,
            &mut Play { misere, has_holes, has_stops, exceptions, budget },
        )?;
        Ok(Losses { grid: grid.clone(), turn, ..losses })
    }

    /// Tests 64 cells of a row at a time.
    fn losses_by_rows(&self, grid: &Grid, play: &mut Play) -> Result<Losses> {
        let mut scratch = play.budget.lease("the table of outcomes");
        let mut flags: Vec<u64> = scratch.zeroed(self.line_count(grid) / 64 + 2)?;
        let mut losses = Losses::new(grid, play.budget)?;
        let (families, last) = (self.lines(grid), grid.sides.len() - 1);
        let (along, across): (Vec<&Lines>, Vec<&Lines>) =
            families.iter().partition(|it| it.pivot == last);
        let mut ticker = play.budget.ticker("rows", u64::try_from(grid.rows()).ok());
        let is_set = |flags: &[u64], line: usize| flags[line / 64] >> (line % 64) & 1 == 1;
        let (mut starts, mut others) = (vec![0; across.len()], Vec::new());
        grid.for_each_row(true, |position| {
            let (row, first) = (grid.number(&position[..last]) as u64, position[last]);
            let whole_row =
                along.iter().find(|family| family.pace == 1).map(|it| it.through(position));
            starts
                .iter_mut()
                .zip(&across)
                .for_each(|(start, family)| *start = family.through(position));
            for base in (first..grid.sides[last]).step_by(64) {
                ticker.tick(16, row)?;
                if whole_row.is_some_and(|line| is_set(&flags, line)) {
                    break;
                }
                let flagged = starts.iter().fold(0, |all, start| {
                    let line = start + (base - first) as usize;
                    let pair =
                        u128::from(flags[line / 64 + 1]) << 64 | u128::from(flags[line / 64]);
                    all | (pair >> (line % 64)) as u64
                });
                let mut open = !flagged & u64::MAX >> (64 - (grid.sides[last] - base).min(64));
                while open != 0 {
                    position[last] = base + i64::from(open.trailing_zeros());
                    open &= open - 1;
                    ticker.work(16)?;
                    if families.iter().any(|it| is_set(&flags, it.through(position)))
                        || !play.is_lost(position, false)?
                    {
                        continue;
                    }
                    if self.has_other_moves {
                        others.clear();
                        play.exceptions.other_options(position, &mut others)?;
                        if others.chunks(last + 1).any(|option| losses.contains(option)) {
                            continue;
                        }
                    }
                    losses.add(position)?;
                    loop {
                        for line in families
                            .iter()
                            .filter(|_| grid.contains(position))
                            .map(|it| it.through(position))
                        {
                            flags[line / 64] |= 1 << (line % 64);
                        }
                        if !orderings::advance(&grid.groups, position) {
                            break;
                        }
                    }
                    open = if whole_row.is_some() { 0 } else { open };
                }
            }
            Ok(())
        })?;
        Ok(losses)
    }
}

/// Lists the lines that the other orderings of a sorted row cross, each with the column at which
/// that ordering leaves the grid. The row's last entry is 0.
fn crossings_of_images(
    grid: &Grid,
    row: &[i64],
    families: &[&Lines],
    to: &mut Vec<(Crossing, i64)>,
) {
    to.clear();
    // The entry that counts up is the largest of its group.
    let mut image = Amount::from(row);
    image[row.len() - 1] = i64::MAX;
    while orderings::advance(&grid.groups, &mut image) {
        let Some(axis) = image.iter().position(|&entry| entry == i64::MAX) else { break };
        image[axis] = 0;
        if grid.contains(&image) {
            to.extend(families.iter().map(|it| (it.crossing(&image, axis), grid.sides[axis])));
        }
        image[axis] = i64::MAX;
    }
}
