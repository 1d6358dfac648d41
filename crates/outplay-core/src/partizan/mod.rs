//! What the author of a game with different moves for Left and Right writes: a notation and
//! [`Partizan::moves`], and perhaps a [`Method`], which only makes the game faster.

mod component;
mod method;
pub mod words;

pub use crate::component::Notation;
pub use method::{Method, PlayedOut, Searched, Summary, Terming, by_moves};

use crate::component::{Component, Part};
use crate::either_side::{ByPieces, EitherSide};
use crate::play::{Shown, draw};
use crate::{Opened, QueryContext};
use outplay_base::graph::Graph;
use outplay_base::{Datum, Record, Result, refuse};
use outplay_engines::partizan::Side;
use std::hash::Hash;

/// The rules of a game, on positions as a user writes them.
pub trait Partizan: Clone + 'static {
    type Position: Packed;

    fn notation(&self) -> Notation;

    fn read(&self, text: &str) -> Result<Self::Position>;

    /// For a game whose notation is a graph.
    fn on_graph(&self, _graph: &Graph) -> Result<Self::Position> {
        refuse!("this is not a game on graphs")
    }

    fn write(&self, position: &Self::Position) -> Datum;

    /// Distinct positions, made only as they are asked for.
    fn moves(&self, from: &Self::Position, side: Side) -> impl Iterator<Item = Self::Position>;

    /// A command such as "take 3".
    fn describe_move(&self, from: &Self::Position, to: &Self::Position) -> String;

    fn show(&self, position: &Self::Position) -> Shown {
        draw::datum(&self.write(position))
    }

    /// Adds to the answer about a graph the lists of vertices that its picture marks.
    fn add_witnesses(&self, _from: &Self::Position, answer: Record) -> Record {
        answer
    }

    /// How much an answer tells when no keys are named.
    fn detail(&self, _position: &Self::Position) -> Detail {
        Detail::Value
    }

    /// A quicker way to values than a search of whole positions. Never called under `--plain`.
    fn method(&self, context: &QueryContext) -> Box<dyn Method<Self::Position>> {
        method::by_moves(self.clone(), context)
    }

    /// The game in the rules language, as [`Stated::Text`](crate::law::Stated::Text) describes.
    fn rules_text(&self) -> Option<String> {
        None
    }

    /// The method of `--plain`.
    fn reference(&self, context: &QueryContext) -> Box<dyn Method<Self::Position>> {
        method::by_moves(self.clone(), context)
    }

    /// Gives the parts of a position under `impartial=true`, each in one form of those that play
    /// alike and with its size: about its cells plus its moves. They must add in misère play too.
    fn pieces(&self, position: Self::Position, to: &mut dyn FnMut(Self::Position, usize)) {
        to(position, 0)
    }

    /// A quicker way under `impartial=true` than by its moves and its pieces.
    fn either_side(&self) -> Box<dyn EitherSide> {
        Box::new(ByPieces::new(self.clone()))
    }

    /// The answer to `pattern`, if the outcomes of one heap have a period.
    fn pattern(&self, _context: &QueryContext) -> Option<Result<Record>> {
        None
    }

    /// Whether all its work is the outcomes of one heap, which it would keep in a checkpoint.
    fn keeps_values(&self) -> bool {
        false
    }
}

/// Each level has the keys of those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Outcome,
    Summary,
    Value,
}

/// A position that can be written as a part, in the same order.
pub trait Packed: 'static + Clone + Default + Ord + Hash {
    fn pack(&self, part: &mut Part);

    fn unpack(part: &[i64]) -> Self;

    fn packed(&self) -> Part {
        let mut part = Part::new();
        self.pack(&mut part);
        part
    }

    /// The memory behind it.
    fn heap_bytes(&self) -> usize;
}

/// Seven letters to an entry. No letter is 0.
pub fn pack_letters(letters: &[u8], part: &mut Part) {
    part.extend(letters.chunks(7).map(|chunk| {
        let mut bytes = [0; 8];
        bytes[1..=chunk.len()].copy_from_slice(chunk);
        i64::from_be_bytes(bytes)
    }));
}

pub fn unpack_letters<T: FromIterator<u8>>(part: &[i64]) -> T {
    part.iter().flat_map(|entry| entry.to_be_bytes()).filter(|&letter| letter != 0).collect()
}

impl Packed for words::Word {
    fn pack(&self, part: &mut Part) {
        pack_letters(self, part);
    }

    fn unpack(part: &[i64]) -> Self {
        unpack_letters(part)
    }

    fn heap_bytes(&self) -> usize {
        if self.spilled() { self.len() + 16 } else { 0 }
    }
}

/// Flipping the top bit keeps the order.
impl Packed for Vec<u64> {
    fn pack(&self, part: &mut Part) {
        part.extend(self.iter().map(|&number| number as i64 ^ i64::MIN));
    }

    fn unpack(part: &[i64]) -> Self {
        part.iter().map(|&entry| (entry ^ i64::MIN) as u64).collect()
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

/// For numbers below 2^63.
impl Packed for [u64; 3] {
    fn pack(&self, part: &mut Part) {
        part.extend(self.map(|number| number as i64));
    }

    fn unpack(part: &[i64]) -> Self {
        std::array::from_fn(|place| part[place] as u64)
    }

    fn heap_bytes(&self) -> usize {
        0
    }
}

pub fn open(game: impl Partizan, context: &QueryContext) -> Result<Opened> {
    Ok(Opened::Component(component(game, context)))
}

pub fn component(game: impl Partizan, context: &QueryContext) -> Box<dyn Component> {
    Box::new(component::PartizanGame::new(game, context))
}
