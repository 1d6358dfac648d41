//! Many moves at once, whose parts each go along a straight line of the table.

use super::table::{DRAWING, WINNING};
use super::{Aim, MAX_AXES, Stop, Table};
use crate::states::{DRAW, LOSS, WIN};
use bytemuck::{Pod, cast_slice};
use std::ops::BitXor;

pub const MAX_RUN_PARTS: usize = 4;
/// The number of moves, and the entries of the first.
pub const MAX_RUN_WORDS: usize = 1 + MAX_RUN_PARTS * MAX_AXES;
/// Moves along rows are added up so many at a time, in the lanes of a vector.
const LANES: usize = 8;

#[derive(Clone, Debug)]
pub struct Run {
    /// What each move adds to each entry of each part of the one before.
    pub steps: Vec<i64>,
    pub again: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Line {
    first: usize,
    stride: isize,
}

impl Line {
    #[inline]
    fn at(self, turn: usize) -> usize {
        self.first.wrapping_add_signed(self.stride.wrapping_mul(turn as isize))
    }

    /// Its cells in ascending order, if they are neighbours.
    #[inline]
    fn slice<T>(self, cells: &[T], count: usize) -> Option<&[T]> {
        (self.stride.abs() == 1).then(|| &cells[self.first.min(self.at(count - 1))..][..count])
    }
}

impl Table {
    /// Takes the moves whose number and first parts are in `words`, where `side` is to move. Gives
    /// the worth of the best, for an outcome. The table has no tags.
    pub fn take_run(&mut self, run: &Run, words: &[i64], side: usize) -> Result<i64, Stop> {
        let (count, axes) = (words[0], &self.layout.axes);
        let next_side = if run.again { side } else { side ^ (self.layout.sides as usize - 1) };
        let (mut lines, mut parts) = ([Line::default(); MAX_RUN_PARTS], 0);
        let (mut entries, mut is_inside) = (words[1..].iter().zip(&run.steps), true);
        while entries.len() > 0 {
            let (mut first, mut stride) = (next_side as i64, 0i64);
            for (axis, (&entry, &step)) in axes.iter().zip(&mut entries) {
                let last = i128::from(entry) + i128::from(step) * i128::from(count - 1);
                is_inside &= (axis.low..=axis.high).contains(&entry)
                    & (axis.low.into()..=axis.high.into()).contains(&last);
                let steps = entry.wrapping_sub(axis.first());
                first = first.wrapping_add(steps.wrapping_mul(axis.stride));
                stride = stride.wrapping_add(step.wrapping_mul(axis.stride));
            }
            lines[parts] = Line { first: first as usize, stride: stride as isize };
            parts += 1;
        }
        is_inside.then_some(()).ok_or(Stop::Outside)?;
        let lines = &lines[..parts];
        let count = distinct_moves(lines, count as usize);
        let Self { words, seen, stamp, .. } = self;
        let (worth, are_solved) = match (self.aim, self.format.bytes) {
            (Aim::Outcome, _) => judge(cast_slice(words), lines[0], count, run.again),
            (_, 1) => (0, mark::<u8>(cast_slice(words), lines, count, seen, *stamp)),
            (_, 2) => (0, mark::<u16>(cast_slice(words), lines, count, seen, *stamp)),
            _ => (0, mark::<u32>(cast_slice(words), lines, count, seen, *stamp)),
        };
        for turn in 0..if are_solved { 0 } else { count } {
            for line in lines {
                if self.code(line.at(turn)) == 0 {
                    self.request(line.at(turn) as u64, run.again);
                }
            }
        }
        Ok(worth)
    }
}

/// How many of the first moves lead to all that the run does.
#[inline]
fn distinct_moves(lines: &[Line], count: usize) -> usize {
    let mirrors = |pair: [&Line; 2]| {
        Line { first: pair[0].at(count - 1), stride: pair[0].stride.wrapping_neg() } == *pair[1]
    };
    let is_mirrored = match lines {
        _ if lines.iter().all(|line| line.stride == 0) => return 1,
        [a, b] => mirrors([a, b]),
        [a, b, c] => [[a, b, c], [b, c, a], [c, a, b]]
            .iter()
            .any(|&[a, b, c]| c.stride == 0 && mirrors([a, b])),
        [a, b, c, d] => [[b, c, d], [c, b, d], [d, b, c]]
            .iter()
            .any(|&[b, c, d]| mirrors([a, b]) && mirrors([c, d])),
        _ => false,
    };
    if is_mirrored { count.div_ceil(2) } else { count }
}

/// The worth of the best move, and whether enough of the options are solved to know that.
fn judge(cells: &[u8], line: Line, count: usize, again: bool) -> (i64, bool) {
    let (winning, drawing) = (1 + if again { WIN } else { LOSS } as u8, 1 + DRAW as u8);
    let mut codes = 0u8;
    match line.slice(cells, count) {
        Some(cells) if memchr::memchr(winning, cells).is_some() => return (WINNING, true),
        Some(cells) if memchr::memchr2(0, drawing, cells).is_none() => {}
        _ => {
            for code in (0..count).map(|turn| cells[line.at(turn)]) {
                if code == winning {
                    return (WINNING, true);
                }
                codes |= 1 << (code & 3);
            }
        }
    }
    (DRAWING * i64::from(codes >> drawing & 1), codes & 1 == 0)
}

/// What a cell of Grundy values holds.
trait Code: Pod + Eq + Into<u32> + BitXor<Output = Self> {
    fn value(self) -> Self;
}

macro_rules! codes {
    ($($word:ty)*) => {$(
        impl Code for $word {
            #[inline(always)]
            fn value(self) -> Self {
                self.wrapping_sub(1)
            }
        }
    )*};
}

codes!(u8 u16 u32);

/// Stamps the value of each move, unless it returns that some part is not solved.
fn mark<T: Code>(cells: &[T], lines: &[Line], count: usize, seen: &mut [u32], stamp: u32) -> bool {
    // For a narrow cell the mask is a constant, which spares the test of each index.
    let mask =
        if size_of::<T>() < 4 { T::zeroed().value().into() as usize } else { seen.len() - 1 };
    let seen = &mut seen[..=mask];
    let mut take = |value: T| seen[value.into() as usize & mask] = stamp;
    if count < LANES || lines.iter().any(|line| line.stride.abs() != 1) {
        let mut are_solved = true;
        let mut value = |line: &Line, turn| {
            are_solved &= cells[line.at(turn)] != T::zeroed();
            cells[line.at(turn)].value()
        };
        match lines {
            [line] => (0..count).for_each(|turn| take(value(line, turn))),
            [a, b] => (0..count).for_each(|turn| take(value(a, turn) ^ value(b, turn))),
            _ => (0..count).for_each(|turn| {
                take(lines.iter().fold(T::zeroed(), |sum, line| sum ^ value(line, turn)))
            }),
        }
        return are_solved;
    }
    let row = |line: &Line| line.slice(cells, count).unwrap_or_default();
    // A pass of its own is vectorised, and halves the work of the next.
    let has_gap = |line| row(line).iter().fold(false, |any, &code| any | (code == T::zeroed()));
    if lines.iter().any(has_gap) {
        return false;
    }
    match lines {
        [line] => row(line).iter().for_each(|code| take(code.value())),
        [a, b] if a.stride != b.stride => {
            let mut take_pairs = |rising: &[T], falling: &[T]| {
                rising
                    .iter()
                    .zip(falling.iter().rev())
                    .for_each(|(a, b)| take(a.value() ^ b.value()))
            };
            // In fours, which the compiler unrolls.
            let (rising, falling) = (row(a).as_chunks::<4>(), row(b).as_rchunks::<4>());
            rising.0.iter().zip(falling.1.iter().rev()).for_each(|(a, b)| take_pairs(a, b));
            take_pairs(rising.1, falling.0);
        }
        // The last lanes take some moves again.
        _ => (0..count).step_by(LANES).for_each(|start| {
            sums_in_lanes(cells, lines, start.min(count - LANES)).into_iter().for_each(&mut take)
        }),
    }
    true
}

/// The values of the moves from `start` on, whose parts all go along rows.
#[inline(always)]
fn sums_in_lanes<T: Code>(cells: &[T], lines: &[Line], start: usize) -> [T; LANES] {
    let (mut rising, mut falling) = ([T::zeroed(); LANES], [T::zeroed(); LANES]);
    let add = |sums: &mut [T; LANES], first: usize| {
        for (sum, code) in sums.iter_mut().zip(&cells[first..first + LANES]) {
            *sum = *sum ^ code.value();
        }
    };
    for line in lines {
        match line.stride {
            1 => add(&mut rising, line.first + start),
            _ => add(&mut falling, line.first + 1 - start - LANES),
        }
    }
    std::array::from_fn(|lane| rising[lane] ^ falling[LANES - 1 - lane])
}
