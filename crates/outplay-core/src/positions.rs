//! Where positions come from: the command's words, a file of them, or ranges.

use crate::QueryContext;
use outplay_base::Budget;
use outplay_base::positions::Spelling;
use outplay_base::{Result, Sink, UBig};
use std::ops::RangeInclusive;
use std::path::Path;

/// Calls `solve` with the text of each position, and whether it came from a stream.
pub fn for_each_given(
    operands: &[String],
    context: &QueryContext,
    out: &mut dyn Sink,
    mut solve: impl FnMut(&str, bool, &mut dyn Sink) -> Result<()>,
) -> Result<()> {
    match operands {
        [word] if is_path(word, context) => {
            context.for_each_position(word, Spelling::Numbers, out, &mut |text, out| {
                solve(text, true, out)
            })
        }
        _ => solve(&operands.join(" "), false, out),
    }
}

/// Anything that cannot be a position is tried as a path, so that a mistyped name is reported as one.
pub fn is_path(word: &str, context: &QueryContext) -> bool {
    let is_numeric = |letter: char| letter.is_ascii_digit() || " \t,;.+-_eE()[]{}".contains(letter);
    let has_extension = Path::new(word).extension().is_some() || word.contains('/');
    word == "-" || !word.chars().all(is_numeric) && (has_extension || context.files.has(word))
}

pub fn count(ranges: &[RangeInclusive<UBig>]) -> u128 {
    let length = |range: &RangeInclusive<UBig>| {
        u128::try_from(range.end() - range.start() + 1u8).unwrap_or(u128::MAX)
    };
    ranges.iter().map(length).fold(1, u128::saturating_mul)
}

/// Visits the positions of a box, last coordinate fastest. Each takes about `steps` simple steps.
pub fn for_each_in(
    ranges: &[RangeInclusive<UBig>],
    steps: u64,
    budget: &Budget,
    mut visit: impl FnMut(&[UBig]) -> Result<()>,
) -> Result<()> {
    let mut position: Vec<UBig> = ranges.iter().map(|range| range.start().clone()).collect();
    let (mut ticker, mut done) = (budget.ticker("rows", count(ranges).try_into().ok()), 0);
    loop {
        visit(&position)?;
        done += 1;
        ticker.tick(steps, done)?;
        let Some(axis) = (0..ranges.len()).rfind(|&axis| position[axis] < *ranges[axis].end())
        else {
            return Ok(());
        };
        position[axis] += 1u8;
        for (coordinate, range) in position.iter_mut().zip(ranges).skip(axis + 1) {
            coordinate.clone_from(range.start());
        }
    }
}
