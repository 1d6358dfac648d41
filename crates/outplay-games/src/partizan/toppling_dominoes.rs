//! Toppling Dominoes, searched by rows up to mirroring and negation.

use outplay_base::{Datum, Result};
use outplay_core::partizan::words::{self, Alphabet, Word, is_padding};
use outplay_core::partizan::{Method, Notation, Packed, Partizan, Searched};
use outplay_core::{Entry, QueryContext, Verb, keys};
use outplay_engines::partizan::{Options, PartizanRules, Side};

pub const ENTRY: Entry = Entry {
    name: "toppling-dominoes",
    summary: "Topple a domino, and all on one side of it",
    rules: "A position is a row of dominoes. Left picks an L or an E, and Right an R or an E, and \
        topples it to the left or to the right. It leaves the row with all on that side of it. A \
        player with no move loses.",
    source: "A. Fink, R. Nowakowski, A. Siegel and D. Wolfe, Toppling conjectures, 2015",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::VALUE, keys::PARTIZAN],
    examples: &["solve toppling-dominoes LERRL", "solve toppling-dominoes LRLRLR"],
    open: |_, context| outplay_core::partizan::open(TopplingDominoes, context),
};

const OWN: [u8; 2] = *b"LR";
const DOMINOES: Alphabet = Alphabet {
    letters: "LRE",
    noun: "domino",
    legend: "`L` for Left's domino, `R` for Right's and `E` for one that either may topple",
    example: "LERRL",
};

#[derive(Clone)]
pub struct TopplingDominoes;

/// The distinct rows that a side's moves leave.
fn standing(row: &[u8], side: Side) -> impl Iterator<Item = &[u8]> {
    let may_topple = move |place: usize| row[place] != OWN[side.other()];
    (0..row.len()).flat_map(move |kept| {
        let start = may_topple(kept).then(|| &row[..kept]);
        let end = may_topple(row.len() - 1 - kept).then(|| &row[row.len() - kept..]);
        start.into_iter().chain(end.filter(|_| end != start))
    })
}

/// The least of a row's mirror image and the negatives of both, and whether that is a negative.
fn least(row: &[u8]) -> (Word, bool) {
    let swapped = |&it: &u8| if OWN.contains(&it) { it ^ OWN[0] ^ OWN[1] } else { it };
    let either_way = |row: Word| row.iter().rev().copied().collect::<Word>().min(row);
    (either_way(row.into()), false).min((either_way(row.iter().map(swapped).collect()), true))
}

impl Partizan for TopplingDominoes {
    type Position = Word;

    fn notation(&self) -> Notation {
        Notation::Word(DOMINOES.letters())
    }

    fn read(&self, text: &str) -> Result<Word> {
        if text.chars().all(is_padding) { Ok(Word::new()) } else { DOMINOES.read(text) }
    }

    fn write(&self, row: &Word) -> Datum {
        words::write(row)
    }

    fn moves(&self, from: &Word, side: Side) -> impl Iterator<Item = Word> {
        standing(from, side).map(Word::from_slice)
    }

    fn describe_move(&self, from: &Word, to: &Word) -> String {
        match from.starts_with(to) {
            true => format!("topple domino {} to the right", to.len() + 1),
            false => format!("topple domino {} to the left", from.len() - to.len()),
        }
    }

    fn method(&self, context: &QueryContext) -> Box<dyn Method<Word>> {
        Box::new(Searched::new(Self, context, |_, row: &Word, to| add(row, to)))
    }
}

fn add(row: &[u8], to: &mut Options<Word>) {
    match OWN.map(|own| row.iter().all(|&domino| domino == own)) {
        [true, _] => to.add_integer(row.len() as i64),
        [_, true] => to.add_integer(-(row.len() as i64)),
        _ => {
            let (row, is_negated) = least(row);
            to.add(row, is_negated);
        }
    }
}

/// A row has few positions, so its value is the quickest way to its outcome.
impl PartizanRules for TopplingDominoes {
    type Part = Word;

    fn moves(&self, from: &Word, side: Side, to: &mut Options<Word>) -> Result<()> {
        standing(from, side).try_for_each(|row| {
            add(row, to);
            to.end_option()
        })
    }

    fn heap_bytes(&self, row: &Word) -> usize {
        row.heap_bytes()
    }
}
