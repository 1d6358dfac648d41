//! Flipping Coins: its moves, and the choice between search and the reduction.

mod law;

use dashu_base::BitTest;
pub(super) use law::Reduction;
use outplay_base::{Datum, Result, UBig};
use outplay_core::partizan::words::{self, Alphabet, Word, changes};
use outplay_core::partizan::{Method, Notation, Partizan, Searched};
use outplay_core::{Basis, Entry, QueryContext, Verb, keys};
use outplay_engines::partizan::{Options, PartizanRules, Side, Store, Value};
use smallvec::SmallVec;

pub const ENTRY: Entry = Entry {
    name: "flipping-coins",
    summary: "Turn over two coins of a line; every value is a number",
    rules: "A position is a line of coins, 1 for heads and 0 for tails. Left turns any two 1s into \
        0s. Right picks a 0 and a 1 anywhere to its right, and turns both over. A player with no \
        move loses. These rules are our reading of the paper.\n\
        Lines of up to 18 coins, and longer ones with few heads, are searched. For the others the \
        line is reduced and then peeled, two heads at a time. Those steps are our reconstruction \
        of the paper's method and agree with search, but their answers are labelled a conjecture.",
    source: "A. Bonato, M. A. Huggan and R. J. Nowakowski, The game of Flipping Coins, arXiv:2102.13225",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[keys::VALUE, keys::PARTIZAN],
    examples: &["solve flipping-coins 0101011", "solve flipping-coins 011 + 01011 + 101"],
    open: |_, context| outplay_core::partizan::open(FlippingCoins, context),
};

const HEADS: u8 = b'1';
const TAILS: u8 = b'0';
const COINS: Alphabet = Alphabet {
    letters: "01",
    noun: "coin",
    legend: "`1` for heads and `0` for tails",
    example: "0101011",
};

const LAW: Basis =
    Basis::Conjecture("a reduction that agrees with search on every line of up to 18 coins");
/// About as many moves as a search of 18 coins examines.
const REACH: u128 = 22_000_000;
/// The text shows best moves and the steps of the law for a line up to this long.
const MAX_EXPLAINED: usize = 200;

#[derive(Clone)]
pub struct FlippingCoins;

impl Partizan for FlippingCoins {
    type Position = Word;

    fn notation(&self) -> Notation {
        Notation::Word(COINS.letters())
    }

    fn read(&self, text: &str) -> Result<Word> {
        COINS.read(text)
    }

    fn write(&self, line: &Word) -> Datum {
        words::write(line)
    }

    fn moves(&self, from: &Word, side: Side) -> impl Iterator<Item = Word> {
        let firsts =
            Vec::from_iter((0..from.len()).filter(|&coin| from[coin] == side.pick(HEADS, TAILS)));
        let heads = (0..from.len()).rev().filter(|&coin| from[coin] == HEADS);
        let pairs = heads.flat_map(move |second| {
            Vec::from_iter(
                firsts[..firsts.partition_point(|&first| first < second)]
                    .iter()
                    .rev()
                    .map(|&first| [first, second]),
            )
        });
        pairs.map(|pair| {
            let mut line = from.clone();
            pair.into_iter().for_each(|coin| line[coin] ^= HEADS ^ TAILS);
            line
        })
    }

    fn describe_move(&self, from: &Word, to: &Word) -> String {
        let coins = changes(from, to);
        format!("turn over coins {} and {}", coins[0], coins[1])
    }

    fn method(&self, context: &QueryContext) -> Box<dyn Method<Word>> {
        let pack = |_: &CoinsOnBits, line: &Word, to: &mut Options<UBig>| {
            let mut heads = UBig::ZERO;
            (0..line.len())
                .rev()
                .filter(|&coin| line[coin] == HEADS)
                .for_each(|coin| heads.set_bit(coin));
            to.add(heads, false);
        };
        Box::new(SearchOrLaw {
            search: Searched::new(CoinsOnBits, context, pack),
            basis: Basis::Search,
        })
    }
}

/// A part has a bit for each head.
struct CoinsOnBits;

impl PartizanRules for CoinsOnBits {
    type Part = UBig;

    fn moves(&self, from: &UBig, side: Side, to: &mut Options<UBig>) -> Result<()> {
        let mut firsts = SmallVec::<[usize; 32]>::new();
        for coin in 0..from.bit_len() {
            for &first in firsts.iter().filter(|_| from.bit(coin)) {
                let mut line = from.clone();
                line.clear_bit(coin);
                if side == Side::Left {
                    line.clear_bit(first)
                } else {
                    line.set_bit(first)
                }
                to.add(line, false);
                to.end_option()?;
            }
            if from.bit(coin) == (side == Side::Left) {
                firsts.push(coin);
            }
        }
        Ok(())
    }

    fn heap_bytes(&self, line: &UBig) -> usize {
        if line.bit_len() > 128 { line.bit_len() / 8 + 32 } else { 0 }
    }
}

struct SearchOrLaw {
    search: Searched<CoinsOnBits, Word>,
    /// Once an answer rests on the law, its moves are judged by the law too.
    basis: Basis,
}

/// Heads vanish in pairs and never move right, which bounds the lines that can follow.
fn is_within_reach(line: &[u8]) -> bool {
    let length = line.iter().rposition(|&coin| coin == HEADS).map_or(0, |last| last as u128 + 1);
    let heads = line.iter().filter(|&&coin| coin == HEADS).count() as u128;
    let (mut ways, mut moves) = (1, 0);
    for kept in 1..=heads {
        ways = ways * (length + 1 - kept) / kept;
        moves +=
            if kept % 2 == heads % 2 { ways * kept * length * length.div_ceil(128) } else { 0 };
        if moves > REACH {
            return false;
        }
    }
    true
}

impl Method<Word> for SearchOrLaw {
    fn value(&mut self, store: &mut Store, line: &Word) -> Result<Value> {
        if self.basis != LAW && is_within_reach(line) {
            return self.search.value(store, line);
        }
        self.basis = LAW;
        store.number(Reduction::of(line).value())
    }

    fn take_basis(&mut self) -> Basis {
        std::mem::replace(&mut self.basis, Basis::Search)
    }

    fn positions_kept(&self) -> usize {
        self.search.positions_kept()
    }

    fn spare_options(&self, line: &Word) -> usize {
        (1 << 24) / line.len().max(1)
    }

    fn remarks(&mut self, store: &mut Store, line: &Word) -> Result<Vec<String>> {
        if line.len() > MAX_EXPLAINED {
            return Ok(Vec::new());
        }
        self.value(store, line)?;
        let mut remarks = Vec::new();
        for side in Side::BOTH {
            let mut best: Option<(Value, Word)> = None;
            for option in FlippingCoins.moves(line, side) {
                let value = self.value(store, &option)?;
                if best.is_none()
                    || !store.is_as_good(side, best.as_ref().map_or(value, |best| best.0), value)?
                {
                    best = Some((value, option));
                }
            }
            if let Some((value, option)) = best {
                let (advice, value) =
                    (FlippingCoins.describe_move(line, &option), store.text(value)?);
                remarks.push(format!(
                    "{}'s best move: {advice}, for the value {}.",
                    side.name(),
                    value.unwrap_or_default()
                ));
            }
        }
        remarks.extend(Reduction::of(line).sentence());
        Ok(remarks)
    }
}
