//! A partizan game as a component. A part is a [`Packed`] position.

use super::{Detail, Method, Packed, Partizan, Summary, Terming};
use crate::component::{Component, Given, Kind, Listing, MoveBuffer, Need, Notation, Part, Solved};
use crate::either_side::EitherSide;
use crate::law::Stated;
use crate::play::Shown;
use crate::query::Cell;
use crate::{Basis, QueryContext};
use outplay_base::graph::Graph;
use outplay_base::words::join;
use outplay_base::{Datum, Record, Result, UBig, refuse};
use outplay_engines::partizan::{Side, Store, Sum, Value};

/// How many bytes of options may be judged for one list of moves. Counting these, not seconds,
/// gives the same answer on every machine.
const SPARE_BYTES: usize = 1 << 26;

pub struct PartizanGame<G: Partizan> {
    game: G,
    method: Box<dyn Method<G::Position>>,
}

/// A position's numbers, or the places of its letters in the alphabet.
fn entries(shown: &Datum, notation: &Notation) -> Option<Vec<i64>> {
    match (shown, notation) {
        (Datum::List(numbers), _) => numbers.iter().map(|it| Cell::of(it).code()).collect(),
        (Datum::Text(word), Notation::Word(letters)) => {
            let place = |letter| letters.iter().position(|&it| it == letter).map(|it| it as i64);
            word.chars().map(place).collect()
        }
        _ => Some(Vec::new()),
    }
}

/// The inverse of [`entries`]. None outside the domain.
fn spell(entries: &[i64], notation: &Notation) -> Option<String> {
    match notation {
        Notation::Word(letters) => {
            entries.iter().map(|&it| letters.get(usize::try_from(it).ok()?)).collect()
        }
        _ => entries.iter().all(|&entry| entry >= 0).then(|| join(entries, ",")),
    }
}

impl<G: Partizan> PartizanGame<G> {
    pub fn new(game: G, context: &QueryContext) -> Self {
        Self {
            method: if context.plain { game.reference(context) } else { game.method(context) },
            game,
        }
    }

    fn given(&self, position: &G::Position) -> Given {
        let shown = self.game.write(position);
        Given { entries: entries(&shown, &self.notation()), shown, part: Ok(position.packed()) }
    }
}

impl<G: Partizan> Component for PartizanGame<G> {
    fn kind(&self) -> Kind {
        Kind { is_plain: true, is_partizan: true, ..Kind::default() }
    }

    fn stated(&self) -> Option<Stated> {
        self.game.rules_text().map(|text| Stated::Text { text, has_same_moves: false })
    }

    fn notation(&self) -> Notation {
        self.game.notation()
    }

    fn read(&mut self, text: &str) -> Result<Given> {
        if text.contains("..") && self.notation() == Notation::Numbers {
            refuse!("`solve` takes one position; for a range of them, use `table`");
        }
        Ok(self.given(&self.game.read(text)?))
    }

    fn on_graph(&mut self, graph: &Graph) -> Result<Given> {
        Ok(self.given(&self.game.on_graph(graph)?))
    }

    fn enter(&mut self, entries: &[i64], part: &mut Part) -> Result<bool> {
        let notation = self.notation();
        *part = match spell(entries, &notation) {
            None => return Ok(false),
            Some(_) if entries.is_empty() && notation != Notation::Numbers => Part::new(),
            Some(text) => self.game.read(&text)?.packed(),
        };
        Ok(true)
    }

    fn write(&self, part: &[i64]) -> Datum {
        self.game.write(&Packed::unpack(part))
    }

    fn show(&self, part: &[i64]) -> Shown {
        self.game.show(&Packed::unpack(part))
    }

    fn add_witnesses(&mut self, graph: &Graph, answer: Record) -> Result<Record> {
        Ok(self.game.add_witnesses(&self.game.on_graph(graph)?, answer))
    }

    fn options(&mut self, from: &[i64], side: usize, to: &mut MoveBuffer) -> Result<Listing> {
        let (bytes, from) = (32 + size_of_val(from), G::Position::unpack(from));
        let spare = self.method.spare_options(&from).min(SPARE_BYTES / bytes);
        let mut part = Part::new();
        for (listed, option) in self.game.moves(&from, Side::BOTH[side]).enumerate() {
            part.clear();
            option.pack(&mut part);
            if to.is_sample && listed == spare || !to.push(&part)? {
                return Ok(Listing::Partial);
            }
        }
        Ok(Listing::Whole)
    }

    fn describe_move(&self, from: &[i64], to: &[i64]) -> Option<String> {
        Some(self.game.describe_move(&Packed::unpack(from), &Packed::unpack(to)))
    }

    fn solve(&mut self, part: &[i64], side: usize, _: Need) -> Result<Option<Solved>> {
        let wins = self.method.wins_misere(&Packed::unpack(part), Side::BOTH[side])?;
        Ok(wins.map(|wins| Solved { result: wins.into(), grundy: None }))
    }

    fn either_side(&self) -> Option<Box<dyn EitherSide>> {
        Some(self.game.either_side())
    }

    fn values(&mut self) -> Option<&mut dyn Method<[i64]>> {
        Some(self)
    }

    fn detail(&self, part: &[i64]) -> Detail {
        self.game.detail(&Packed::unpack(part))
    }

    fn take_basis(&mut self) -> Basis {
        self.method.take_basis()
    }

    fn check_ranges(&mut self, _: &[UBig], most: &[UBig]) -> Result<()> {
        match self.notation() {
            Notation::Numbers if most.is_empty() => {
                refuse!("give a range for each number of the position, as in `0..20`")
            }
            Notation::Numbers => self.game.read(&join(most, ",")).map(drop),
            _ => Ok(()),
        }
    }

    fn outcome_pattern(&mut self, context: &QueryContext) -> Option<Result<Record>> {
        self.game.pattern(context)
    }

    fn keeps_values(&self) -> bool {
        self.game.keeps_values()
    }
}

impl<G: Partizan> Method<[i64]> for PartizanGame<G> {
    fn value(&mut self, store: &mut Store, part: &[i64]) -> Result<Value> {
        self.method.value(store, &Packed::unpack(part))
    }

    fn is_value_within_reach(&mut self, store: &mut Store, part: &[i64]) -> Result<bool> {
        self.method.is_value_within_reach(store, &Packed::unpack(part))
    }

    fn is_value_prompt(&mut self, store: &mut Store, part: &[i64]) -> Result<bool> {
        self.method.is_value_prompt(store, &Packed::unpack(part))
    }

    fn terms(&mut self, part: &[i64], to: &mut Terming) -> Result<Option<Sum>> {
        self.method.terms(&Packed::unpack(part), to)
    }

    fn wins(&mut self, store: &mut Store, part: &[i64], rest: Value, mover: Side) -> Result<bool> {
        self.method.wins(store, &Packed::unpack(part), rest, mover)
    }

    fn summary(&mut self, store: &mut Store, part: &[i64]) -> Result<Summary> {
        self.method.summary(store, &Packed::unpack(part))
    }

    fn remarks(&mut self, store: &mut Store, part: &[i64]) -> Result<Vec<String>> {
        self.method.remarks(store, &Packed::unpack(part))
    }

    fn positions_kept(&self) -> usize {
        self.method.positions_kept()
    }
}
