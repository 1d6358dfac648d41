//! Hackenbush stalks, valued as ordinal sums.

use outplay_base::{Datum, IBig, Result, UBig};
use outplay_core::partizan::words::{self, Alphabet, Word};
use outplay_core::partizan::{Method, Notation, Partizan};
use outplay_core::{Basis, Entry, QueryContext, Verb, keys};
use outplay_engines::partizan::{Dyadic, Side, Store, Value};

pub const ENTRY: Entry = Entry {
    name: "hackenbush",
    summary: "Cut an edge of a stalk, and all above it falls",
    rules: "A stalk is written from the ground up. Left cuts an L or an E edge, Right an R or an \
        E edge, and all above the cut falls. A player with no move loses.\n\
        Without E, each edge of the opening run counts 1 and the later ones 1/2, 1/4 and so on, \
        plus for L and minus for R. In general a stalk is the ordinal sum of its edges.",
    source: "E. R. Berlekamp, J. H. Conway and R. K. Guy, Winning Ways",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::VALUE, keys::PARTIZAN],
    examples: &["solve hackenbush LRLRRLLR", "solve hackenbush LEL + RRL"],
    open: |_, context| outplay_core::partizan::open(Hackenbush, context),
};

const OWN: [u8; 2] = *b"LR";
const EITHER: u8 = b'E';
const EDGES: Alphabet = Alphabet {
    letters: "LRE",
    noun: "edge",
    legend: "`L` for Left's edge, `R` for Right's and `E` for one that either may cut",
    example: "LRLE",
};

#[derive(Clone)]
pub struct Hackenbush;

impl Partizan for Hackenbush {
    type Position = Word;

    fn notation(&self) -> Notation {
        Notation::Word(EDGES.letters())
    }

    fn read(&self, text: &str) -> Result<Word> {
        EDGES.read(text)
    }

    fn write(&self, stalk: &Word) -> Datum {
        words::write(stalk)
    }

    fn moves(&self, from: &Word, side: Side) -> impl Iterator<Item = Word> {
        let cuts = (0..from.len()).filter(move |&edge| from[edge] != OWN[side.other()]);
        cuts.map(|edge| from[..edge].into())
    }

    fn describe_move(&self, _: &Word, to: &Word) -> String {
        format!("cut edge {}", to.len() + 1)
    }

    fn method(&self, _: &QueryContext) -> Box<dyn Method<Word>> {
        Box::new(Self)
    }
}

impl Method<Word> for Hackenbush {
    /// The stalk of a number or a nimber is its canonical form but for dominated options, so a
    /// whole run of edges can be the base of an ordinal sum.
    fn value(&mut self, store: &mut Store, stalk: &Word) -> Result<Value> {
        let mut runs = stalk.chunk_by(|a, b| (*a == EITHER) == (*b == EITHER)).rev();
        runs.try_fold(Value::ZERO, |top, run| {
            let base = if run[0] == EITHER {
                store.nimber(run.len() as u64)?
            } else {
                store.number(number(run))?
            };
            store.ordinal_sum(base, top)
        })
    }

    /// Alone, a stalk is won by whoever may cut its first edge.
    fn wins(&mut self, store: &mut Store, stalk: &Word, rest: Value, mover: Side) -> Result<bool> {
        if rest == Value::ZERO {
            return Ok(stalk.first().is_some_and(|&edge| edge != OWN[mover.other()]));
        }
        let value = self.value(store, stalk)?;
        Ok(store.outcome_of_sum(&[value, rest])?.0[mover])
    }

    fn take_basis(&mut self) -> Basis {
        Basis::Theorem("a stalk is the ordinal sum of its edges")
    }
}

/// The value of edges that are all L or R.
fn number(edges: &[u8]) -> Dyadic {
    let opening = edges.iter().take_while(|&&edge| edge == edges[0]).count();
    let mut agreeing = UBig::ZERO;
    for (bit, _) in
        edges[opening..].iter().rev().enumerate().rev().filter(|(_, edge)| **edge == edges[0])
    {
        agreeing.set_bit(bit);
    }
    let places = edges.len() - opening;
    let size = (IBig::from(opening - 1) << places) + (agreeing << 1) + 1u8;
    Dyadic::new(if edges[0] == OWN[Side::Left] { size } else { -size }, places)
}
