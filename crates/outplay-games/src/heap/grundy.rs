//! Grundy's game, as a take-and-break rule.

use outplay_core::impartial::{self, EachHeap};
use outplay_core::{Entry, Verb, keys};
use outplay_engines::take_break::Rule;

pub const ENTRY: Entry = Entry {
    name: "grundy",
    summary: "Split a heap into two of different sizes",
    rules: "A move splits one heap into two non-empty heaps of different sizes. A player with no \
        move loses; under --misere that player wins. There may be any number of heaps. Moves are \
        written as sorted positions without empty heaps.\n\
        No period is known, so every value is computed.",
    source: "P. M. Grundy, 1939; OEIS A002188",
    verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play, Verb::Law],
    params: &[],
    keys: &[keys::IMPARTIAL, keys::PATTERN],
    examples: &["solve grundy 5,8,18", "table grundy 0..20", "pattern grundy --limit 100000"],
    open: |_, context| {
        let rule = Rule { leaving_two: vec![0], unequal: true, ..Rule::default() };
        impartial::open(EachHeap(super::TakeAndBreak(rule)), context)
    },
};
