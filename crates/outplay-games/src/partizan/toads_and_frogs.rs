//! Toads and Frogs, searched by the stretches between pieces that are stuck.

use outplay_base::{Datum, Result};
use outplay_core::partizan::words::{self, Alphabet, Word, changes};
use outplay_core::partizan::{Method, Notation, Packed, Partizan, PlayedOut};
use outplay_core::{Entry, QueryContext, Verb, keys};
use outplay_engines::Twin;
use outplay_engines::partizan::{Estimate, Options, PartizanRules, Side, SumRules};

pub const ENTRY: Entry = Entry {
    name: "toads-and-frogs",
    summary: "Toads hop rightwards and frogs leftwards along a strip",
    rules: "Left moves a toad (T) rightwards and Right a frog (F) leftwards: one step into an \
        empty cell (.), or a jump over one enemy into the empty cell behind it. Nothing is \
        captured and nothing leaves the strip. A player with no move loses.",
    source: "E. R. Berlekamp, J. H. Conway and R. K. Guy, Winning Ways",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::VALUE, keys::PARTIZAN],
    examples: &["solve toads-and-frogs T.TFF", "solve toads-and-frogs TTT..FFF"],
    open: |_, context| outplay_core::partizan::open(ToadsAndFrogs, context),
};

const TOAD: u8 = b'T';
const FROG: u8 = b'F';
const EMPTY: u8 = b'.';
const CELLS: Alphabet = Alphabet {
    letters: "TF.",
    noun: "cell",
    legend: "`T` for a toad, `F` for a frog and `.` for an empty cell",
    example: "TT..FF",
};

#[derive(Clone)]
pub struct ToadsAndFrogs;

#[inline]
fn hops(strip: &[u8], side: Side) -> impl Iterator<Item = Word> {
    let (own, enemy, step) = side.pick((TOAD, FROG, -1), (FROG, TOAD, 1));
    let holds = move |cell: usize, piece| strip.get(cell) == Some(&piece);
    (0..strip.len()).filter(move |&cell| holds(cell, EMPTY)).filter_map(move |landing| {
        let near = landing.wrapping_add_signed(step);
        let start = if holds(near, enemy) { near.wrapping_add_signed(step) } else { near };
        holds(start, own).then(|| {
            let mut after = Word::from_slice(strip);
            after.swap(start, landing);
            after
        })
    })
}

impl Partizan for ToadsAndFrogs {
    type Position = Word;

    fn notation(&self) -> Notation {
        Notation::Word(CELLS.letters())
    }

    fn read(&self, text: &str) -> Result<Word> {
        CELLS.read(text)
    }

    fn write(&self, strip: &Word) -> Datum {
        words::write(strip)
    }

    fn moves(&self, from: &Word, side: Side) -> impl Iterator<Item = Word> {
        hops(from, side)
    }

    fn describe_move(&self, from: &Word, to: &Word) -> String {
        let mut cells = changes(from, to);
        cells.sort_by_key(|place| to[place - 1] != EMPTY);
        format!("move from cell {} to cell {}", cells[0], cells[1])
    }

    fn pieces(&self, strip: Word, to: &mut dyn FnMut(Word, usize)) {
        for_each_stretch(&strip, |stretch| {
            if stretch.contains(&EMPTY) {
                to(mirrored(stretch).collect::<Word>().min(stretch.into()), 2 * stretch.len());
            }
        });
    }

    fn method(&self, context: &QueryContext) -> Box<dyn Method<Word>> {
        Box::new(PlayedOut::new(Stretches, context, |_, strip: &Word, to| split(strip, to)))
    }
}

struct Stretches;

impl PartizanRules for Stretches {
    type Part = Word;

    fn moves(&self, from: &Word, side: Side, to: &mut Options<Word>) -> Result<()> {
        hops(from, side).try_for_each(|strip| {
            split(&strip, to);
            to.end_option()
        })
    }

    fn heap_bytes(&self, strip: &Word) -> usize {
        strip.heap_bytes()
    }

    fn twin(&self) -> Option<Twin<Self>> {
        Some(Box::new(|_| Self))
    }
}

impl SumRules for Stretches {
    fn size(&self, strip: &Word) -> u32 {
        strip.len() as u32
    }

    fn small_size(&self) -> u32 {
        9
    }

    /// A long strip with few free cells has few positions.
    fn patience(&self, _: &Word) -> u64 {
        1 << 30
    }

    fn estimate(&self, strip: &Word) -> Estimate {
        let lead = steps(TOAD, &mut strip.iter()) - steps(FROG, &mut strip.iter().rev());
        Estimate::of(lead as f32 / 4.0, self.size(strip))
    }
}

fn split(strip: &[u8], to: &mut Options<Word>) {
    for_each_stretch(strip, |stretch| add_stretch(stretch, to));
}

/// A part is a stretch between pieces that can never move.
/// In T TF TF .. TF F every piece waits for another, for ever. An end of the strip may stand
/// for the first toad or the last frog.
fn for_each_stretch(mut strip: &[u8], mut visit: impl FnMut(&[u8])) {
    let mut visit = |stretch: &[u8]| {
        visit(&stretch[..stretch.iter().rposition(|&cell| cell != TOAD).map_or(0, |last| last + 1)])
    };
    let mut start = 0;
    while start < strip.len() {
        let pairs = strip[start..].chunks_exact(2).take_while(|pair| *pair == [TOAD, FROG]).count();
        let end = start + 2 * pairs;
        let is_shut_behind = start == 0 || strip[start - 1] == TOAD;
        let is_shut_ahead = strip.get(end).is_none_or(|&next| next == FROG);
        if start == 0 && strip[0] == FROG {
            strip = &strip[1..];
        } else if pairs > 0 && is_shut_behind && is_shut_ahead {
            visit(&strip[..start]);
            (strip, start) = (&strip[end..], 0);
        } else {
            start = end.max(start + 1);
        }
    }
    visit(strip);
}

/// The strip as the other side sees it.
fn mirrored(strip: &[u8]) -> impl Iterator<Item = u8> {
    strip.iter().rev().map(|&cell| if cell == EMPTY { EMPTY } else { cell ^ TOAD ^ FROG })
}

fn add_stretch(strip: &[u8], to: &mut Options<Word>) {
    if !strip.contains(&FROG) {
        to.add_integer(steps(TOAD, &mut strip.iter()));
    } else if !strip.contains(&TOAD) {
        to.add_integer(-steps(FROG, &mut strip.iter().rev()));
    } else if strip.contains(&EMPTY) {
        let is_negated = mirrored(strip).lt(strip.iter().copied());
        to.add(
            if is_negated { mirrored(strip).collect() } else { Word::from_slice(strip) },
            is_negated,
        );
    }
}

/// How many steps such pieces could take along the cells, with no enemy in the way.
fn steps(piece: u8, cells: &mut dyn Iterator<Item = &u8>) -> i64 {
    let count = |(behind, steps), &cell: &u8| {
        (behind + i64::from(cell == piece), steps + if cell == EMPTY { behind } else { 0 })
    };
    cells.fold((0, 0), count).1
}
