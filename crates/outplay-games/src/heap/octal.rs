//! Octal games: from a code to a take-and-break rule.

use outplay_base::words::quote;
use outplay_base::{Error, Result, refuse};
use outplay_core::impartial::{self, EachHeap};
use outplay_core::{Entry, Param, Verb, keys};
use outplay_engines::take_break::Rule;

const MAX_PLACES: usize = 1000;

pub const ENTRY: Entry = Entry {
    name: "octal",
    summary: "Take tokens and perhaps split the heap: Kayles, Dawson's Chess, Officers",
    rules: "Digit k after the point says what may be left after taking exactly k tokens from one \
        heap: add 1 for nothing, 2 for one heap, 4 for two heaps. A 4 before the point allows a \
        split that takes nothing. A player with no move loses; under --misere that player wins. \
        There may be any number of heaps. Moves are written as sorted positions without empty \
        heaps.\n\
        Kayles is 0.77, Dawson's Kayles 0.07, Dawson's Chess 0.137 and Officers 0.6.\n\
        A period is proved by the test of Guy and Smith, and then answers heaps of any size.",
    source: "R. K. Guy and C. A. B. Smith, The G-values of various games, 1956",
    verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play, Verb::Law],
    params: &[Param::required(
        "code",
        "0.77",
        "0 or 4, a point, and up to 1000 digits from 0 to 7",
    )],
    keys: &[keys::IMPARTIAL, keys::PATTERN],
    examples: &[
        "solve octal code=0.77 4,7,11",
        "solve octal code=0.137 1e18",
        "table octal code=0.6 0..20",
        "table octal code=0.123 0..20 --misere",
        "pattern octal code=0.156",
    ],
    open: |params, context| {
        impartial::open(EachHeap(super::TakeAndBreak(params.read("code", read_code)?)), context)
    },
};

fn read_code(code: &str) -> Result<Rule> {
    // Books print the point raised, and many countries write a comma.
    let (whole, fraction) = code.split_once(['.', '·', ',']).unwrap_or((code, ""));
    if !["", "0", "4"].contains(&whole) || whole.len() + fraction.len() == 0 {
        refuse!("an octal code starts with 0 or 4 and a point, as in 0.77");
    }
    if let Some(wrong) = fraction.chars().find(|digit| !digit.is_digit(8)) {
        refuse!("{} is not an octal digit; use 0 to 7", quote(&wrong.to_string()));
    }
    let digits = format!("{whole:0>1}{}", fraction.trim_end_matches('0')).into_bytes();
    if digits.len() > MAX_PLACES + 1 {
        return Err(Error::limit(format!("the limit is {MAX_PLACES} digits after the point")));
    }
    let places =
        |bit: u8| (0..digits.len()).filter(|&place| (digits[place] - b'0') & bit != 0).collect();
    Ok(Rule {
        leaving_none: places(1),
        leaving_one: places(2),
        leaving_two: places(4),
        unequal: false,
    })
}
