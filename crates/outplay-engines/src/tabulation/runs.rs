//! Many moves at once, whose parts each go along a straight line of the table.

use super::table::{DRAWING, WINNING};
use super::{Aim, Axis, MAX_AXES, Stop, Table};
use crate::states::{DRAW, LOSS, WIN};
use bytemuck::{Pod, cast_slice};
use std::ops::{BitOr, BitXor};

pub const MAX_RUN_PARTS: usize = 4;
/// The number of moves, and the entries of the first.
pub const MAX_RUN_WORDS: usize = 1 + MAX_RUN_PARTS * MAX_AXES;
/// Moves along rows are added up so many at a time, in the lanes of a vector.
const LANES: usize = 8;

#[derive(Clone, Debug)]
pub struct Run {
    /// What each move adds to each entry of each part of the one before.
    pub steps: Vec<i32>,
    pub again: bool,
}

#[derive(Clone, Copy, Default)]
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

impl Run {
    /// Writes the line of each part, from the side and the entries that the first move leaves.
    /// Returns how many they are.
    #[inline(always)]
    fn find_lines(
        &self,
        axes: &[Axis],
        (side, entries): (usize, &[i64]),
        turns: i64,
        lines: &mut [Line],
    ) -> Result<usize, Stop> {
        let parts = entries.chunks_exact(axes.len()).zip(self.steps.chunks_exact(axes.len()));
        for (line, (entries, steps)) in lines.iter_mut().zip(parts) {
            let (mut first, mut stride) = (side as i64, 0i64);
            for ((axis, &entry), &step) in axes.iter().zip(entries).zip(steps) {
                let (start, step) = (entry.wrapping_sub(axis.low), i64::from(step));
                if (start as u64).max(start.wrapping_add(step * turns) as u64) >= axis.extent() {
                    return Err(Stop::Outside);
                }
                first += (entry - axis.first()) * axis.stride;
                stride = stride.wrapping_add(step.wrapping_mul(axis.stride));
            }
            *line = Line { first: first as usize, stride: stride as isize };
        }
        Ok(self.steps.len() / axes.len())
    }
}

impl Table {
    /// Takes the moves whose number and first parts are in `words`, where `side` is to move. Gives
    /// the worth of the best, for an outcome. The table has no tags.
    pub fn take_run(&mut self, run: &Run, words: &[i64], side: usize) -> Result<i64, Stop> {
        let count = if run.steps.iter().all(|&step| step == 0) { 1 } else { words[0] };
        let axes = &self.layout.axes;
        let next_side = if run.again { side } else { side ^ (self.layout.sides as usize - 1) };
        // A longer run is left to the search, so that no step times the turns can overflow.
        let turns = i64::from(u32::try_from(count - 1).map_err(|_| Stop::Fault)?);
        let (mut lines, start) = ([Line::default(); MAX_RUN_PARTS], (next_side, &words[1..]));
        // With a fixed number of axes, the loop over them unrolls.
        let parts = match axes[..] {
            [only] => run.find_lines(&[only], start, turns, &mut lines),
            [a, b] => run.find_lines(&[a, b], start, turns, &mut lines),
            _ => run.find_lines(axes, start, turns, &mut lines),
        };
        let lines = &lines[..parts?];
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
    let mirror =
        |a: &Line, b: &Line| a.stride == b.stride.wrapping_neg() && a.at(count - 1) == b.first;
    let beside = |a, b, still: &Line| still.stride == 0 && mirror(a, b);
    let is_mirrored = match lines {
        [a, b] => mirror(a, b),
        [a, b, c] => beside(a, b, c) || beside(b, c, a) || beside(c, a, b),
        [a, b, c, d] => {
            mirror(a, b) && mirror(c, d)
                || mirror(a, c) && mirror(b, d)
                || mirror(a, d) && mirror(b, c)
        }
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
trait Code: Pod + Eq + Into<u32> + From<bool> + BitOr<Output = Self> + BitXor<Output = Self> {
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

/// The stamps of one node's options.
struct Stamps<'a> {
    seen: &'a mut [u32],
    stamp: u32,
}

impl Stamps<'_> {
    /// For a narrow cell the range is a constant, so its test moves out of a loop.
    #[inline(always)]
    fn take<T: Code>(&mut self, value: T) {
        let most = if size_of::<T>() < 4 {
            T::zeroed().value().into() as usize
        } else {
            self.seen.len() - 1
        };
        self.seen[..=most][value.into() as usize & most] = self.stamp;
    }

    #[inline(always)]
    fn take_pairs<T: Code>(&mut self, rising: &[T], falling: &[T]) {
        for (a, b) in rising.iter().zip(falling.iter().rev()) {
            self.take(a.value() ^ b.value());
        }
    }

    /// Along any lines. Returns whether all the parts are solved.
    #[inline(always)]
    fn take_one_by_one<T: Code>(&mut self, cells: &[T], lines: &[Line], count: usize) -> bool {
        let mut are_solved = true;
        for turn in 0..count {
            let mut sum = T::zeroed();
            for line in lines {
                let code = cells[line.at(turn)];
                (sum, are_solved) = (sum ^ code.value(), are_solved & (code != T::zeroed()));
            }
            self.take(sum);
        }
        are_solved
    }
}

/// Stamps the value of each move. Returns whether all the parts are solved.
fn mark<T: Code>(cells: &[T], lines: &[Line], count: usize, seen: &mut [u32], stamp: u32) -> bool {
    let stamps = &mut Stamps { seen, stamp };
    if count < LANES || lines.iter().any(|line| line.stride.abs() != 1) {
        // With a fixed number of lines, the loop over them unrolls.
        return match *lines {
            [line] => stamps.take_one_by_one(cells, &[line], count),
            [a, b] => stamps.take_one_by_one(cells, &[a, b], count),
            _ => stamps.take_one_by_one(cells, lines, count),
        };
    }
    let row = |line: &Line| line.slice(cells, count).unwrap_or_default();
    // A pass of its own is vectorised, and halves the work of the next.
    let has_gap = |line| row(line).iter().fold(false, |any, &code| any | (code == T::zeroed()));
    match lines {
        [line] if !has_gap(line) => {
            for code in row(line) {
                stamps.take(code.value());
            }
        }
        [a, b] if a.stride != b.stride && !has_gap(a) && !has_gap(b) => {
            // In fours, which the compiler unrolls.
            let (rising, falling) = (row(a).as_chunks::<4>(), row(b).as_rchunks::<4>());
            for (a, b) in rising.0.iter().zip(falling.1.iter().rev()) {
                stamps.take_pairs(a, b);
            }
            stamps.take_pairs(rising.1, falling.0);
        }
        _ => return take_in_lanes(cells, lines, count, stamps.seen, stamp),
    }
    true
}

/// For at least `LANES` moves, whose parts all go along rows. Returns whether those are solved.
#[inline(never)]
fn take_in_lanes<T: Code>(
    cells: &[T],
    lines: &[Line],
    count: usize,
    seen: &mut [u32],
    stamp: u32,
) -> bool {
    let mut stamps = Stamps { seen, stamp };
    let (zeros, mut gaps) = ([T::zeroed(); LANES], [T::zeroed(); LANES]);
    // The last lanes take some moves again.
    for start in (0..count).step_by(LANES).map(|start| start.min(count - LANES)) {
        let (mut rising, mut falling) = (zeros, zeros);
        let mut add = |sums: &mut [T; LANES], first: usize| {
            for (lane, &code) in cells[first..first + LANES].iter().enumerate() {
                sums[lane] = sums[lane] ^ code.value();
                gaps[lane] = gaps[lane] | T::from(code == T::zeroed());
            }
        };
        for line in lines {
            match line.stride {
                1 => add(&mut rising, line.first + start),
                _ => add(&mut falling, line.first + 1 - start - LANES),
            }
        }
        let sums: [T; LANES] = std::array::from_fn(|lane| rising[lane] ^ falling[LANES - 1 - lane]);
        // Passing through memory keeps the lanes in one vector, which the compiler would take apart.
        for sum in std::hint::black_box(sums) {
            stamps.take(sum);
        }
    }
    gaps == zeros
}
