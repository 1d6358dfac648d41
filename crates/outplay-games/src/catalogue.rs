//! Built-in games that are just rules files.

use crate::rules_file;
use outplay_core::{Entry, Param, Verb, keys};

const VERBS: &[Verb] = &[Verb::Solve, Verb::Table, Verb::Play, Verb::Law];

pub static GAMES: [Entry; 3] = [
    Entry {
        name: "chomp",
        summary: "Eat a corner off a bar of chocolate, but not its first square",
        rules: "A position is the lengths of the rows, from the longest down. A move picks a square \
            and eats it, with all to its right in that row and in the later rows. The first square \
            may not be eaten. A player with no move loses; under --misere that player wins.",
        source: "D. Gale, A curious Nim-type game, 1974",
        verbs: VERBS,
        params: &[],
        keys: &[keys::IMPARTIAL],
        examples: &["solve chomp 5,5,5", "table chomp 1..4,0..4"],
        open: |params, context| {
            rules_file::open(include_str!("../catalogue/chomp.game"), params, context)
        },
    },
    Entry {
        name: "fibonacci-nim",
        summary: "Take at most twice what the other player just took",
        rules: "A position is `HEAP,MOST`. A move takes from 1 to MOST tokens, and the reply may take \
            up to `factor` times as many. The usual opening position is n,n-1. A player with no move \
            loses; under --misere that player wins.",
        source: "M. J. Whinihan, Fibonacci Nim, 1963",
        verbs: VERBS,
        params: &[Param::new("factor", "2", "how many times the last take a reply may be")],
        keys: &[keys::IMPARTIAL],
        examples: &["solve fibonacci-nim 20,19", "table fibonacci-nim factor=3 0..6,0..5"],
        open: |params, context| {
            rules_file::open(include_str!("../catalogue/fibonacci-nim.game"), params, context)
        },
    },
    Entry {
        name: "subtract-square",
        summary: "Take a square number of tokens",
        rules: "A move takes a positive square number of tokens from the heap. A player with no move \
            loses; under --misere that player wins.",
        source: "OEIS A014586",
        verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play, Verb::Law],
        params: &[],
        keys: &[keys::IMPARTIAL, keys::PATTERN],
        examples: &["solve subtract-square 34", "table subtract-square 0..20"],
        open: |params, context| {
            rules_file::open(include_str!("../catalogue/subtract-square.game"), params, context)
        },
    },
];
