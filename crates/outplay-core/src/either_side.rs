//! `impartial=true`: a partizan game in which each player may make the moves of both sides.

use crate::component::{
    Choice, Component, Given, Kind, Listing, MoveBuffer, Need, Notation, Part, Solved, Step,
};
use crate::component::{MAX_SEARCHED, too_many_moves};
use crate::move_list::MoveList;
use crate::partizan::{Packed, Partizan};
use crate::play::Shown;
use crate::{Basis, Opened, Param, Params, QueryContext};
use outplay_base::graph::Graph;
use outplay_base::{Datum, Result, UBig, refuse};
use outplay_engines::couples::{Options, PartRules};
use outplay_engines::partizan::Side;
use outplay_rules::Rules;

pub const IMPARTIAL: Param =
    Param::new("impartial", "false", "let each player make the moves of both sides");

/// What a partizan game knows of its impartial version.
pub trait EitherSide: PartRules {
    /// As [`Component::split`]. None leaves it to that.
    fn pieces(&mut self, _part: &[i64]) -> Option<Vec<Part>> {
        None
    }

    fn pairing(&self, _part: &[i64]) -> Option<Pairing> {
        None
    }

    /// What the rules take on trust in this part.
    fn basis(&self, _part: &[i64]) -> Basis {
        Basis::Search
    }
}

/// A symmetry under which every move leaves its image playable.
pub enum Pairing {
    /// The part has one, so its value is 0.
    Now,
    /// A move leaves this part, which has one.
    After(Part),
}

impl Pairing {
    pub const BASIS: Basis = Basis::Theorem("a symmetry gives every move a reply");

    pub fn solved(&self) -> Solved {
        match self {
            Self::Now => Solved::grundy(0u8),
            Self::After(_) => Solved { result: true.into(), grundy: None },
        }
    }

    /// One of the moves to this value, if it knows one.
    pub fn moves_to(self, grundy: &UBig) -> Option<MoveList<Step>> {
        let Self::After(left) = self else { return None };
        grundy.is_zero().then(|| MoveList::counted(None, vec![Step { left: vec![left], rule: 0 }]))
    }
}

/// Makes a game impartial if its parameters say so. A rules file may have seen to that itself.
pub(crate) fn apply(params: &Params, opened: Opened, context: &QueryContext) -> Result<Opened> {
    match opened {
        Opened::Component(sides) if is_asked_for(params, sides.rules_file())? => {
            open(sides, context)
        }
        opened => Ok(opened),
    }
}

/// A file that declares a parameter of this name keeps it.
pub fn is_asked_for(params: &Params, rules: Option<&Rules>) -> Result<bool> {
    Ok(!rules.is_some_and(|rules| rules.declares(IMPARTIAL.name))
        && params.truth(IMPARTIAL.name)?)
}

pub fn open(sides: Box<dyn Component>, context: &QueryContext) -> Result<Opened> {
    if !sides.kind().is_plain {
        refuse!("`impartial=true` is for a plain game, which the last move decides");
    }
    Ok(Opened::Component(match sides.kind().is_partizan {
        true => {
            let shortcuts = sides.either_side().filter(|_| !context.plain);
            Box::new(BothSides {
                sides,
                shortcuts,
                is_misere: context.misere,
                basis: Basis::Search,
            })
        }
        false => sides,
    }))
}

struct BothSides {
    sides: Box<dyn Component>,
    /// None under `--plain`.
    shortcuts: Option<Box<dyn EitherSide>>,
    is_misere: bool,
    basis: Basis,
}

impl BothSides {
    fn pairing(&mut self, part: &[i64]) -> Option<Pairing> {
        let shortcuts = self.shortcuts.as_ref().filter(|_| !self.is_misere)?;
        let pairing = shortcuts.pairing(part);
        let basis = if pairing.is_some() { Pairing::BASIS } else { shortcuts.basis(part) };
        self.basis = self.basis.and(basis);
        pairing
    }
}

impl Component for BothSides {
    fn kind(&self) -> Kind {
        Kind { is_partizan: false, ..self.sides.kind() }
    }

    fn rules_file(&self) -> Option<&Rules> {
        self.sides.rules_file()
    }

    fn explain(&mut self) -> Result<()> {
        self.sides.explain()
    }

    fn notation(&self) -> Notation {
        self.sides.notation()
    }

    fn read(&mut self, text: &str) -> Result<Given> {
        self.sides.read(text)
    }

    fn start(&mut self) -> Result<Given> {
        self.sides.start()
    }

    fn on_graph(&mut self, graph: &Graph) -> Result<Given> {
        self.sides.on_graph(graph)
    }

    fn enter(&mut self, entries: &[i64], part: &mut Part) -> Result<bool> {
        self.sides.enter(entries, part)
    }

    fn write(&self, part: &[i64]) -> Datum {
        self.sides.write(part)
    }

    fn show(&self, part: &[i64]) -> Shown {
        self.sides.show(part)
    }

    fn options(&mut self, from: &[i64], _: usize, to: &mut MoveBuffer) -> Result<Listing> {
        let listings = [self.sides.options(from, 0, to)?, self.sides.options(from, 1, to)?];
        Ok(if listings.contains(&Listing::Partial) { Listing::Partial } else { Listing::Whole })
    }

    fn describe_move(&self, from: &[i64], to: &[i64]) -> Option<String> {
        self.sides.describe_move(from, to)
    }

    fn choices(&mut self, from: &[i64], _: usize) -> Result<Vec<Choice>> {
        let mut choices = self.sides.choices(from, 0)?;
        choices.append(&mut self.sides.choices(from, 1)?);
        Ok(choices)
    }

    fn split(&mut self, part: &[i64], to: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
        match self.shortcuts.as_mut().and_then(|it| it.pieces(part)) {
            Some(pieces) => pieces.iter().try_for_each(|piece| to(piece)),
            None if self.rules_file().is_some() => self.sides.split(part, to),
            None => to(part),
        }
    }

    fn foresee_search(&mut self, part: &[i64]) -> Result<u128> {
        self.sides.foresee_search(part)
    }

    fn solve(&mut self, part: &[i64], _: usize, _: Need) -> Result<Option<Solved>> {
        Ok(self.pairing(part).map(|pairing| pairing.solved()))
    }

    fn moves_to(&mut self, part: &[i64], grundy: &UBig) -> Result<Option<MoveList<Step>>> {
        Ok(self.pairing(part).and_then(|pairing| pairing.moves_to(grundy)))
    }

    fn part_rules(&self) -> Option<Box<dyn PartRules>> {
        Some(self.sides.either_side()?)
    }

    fn take_basis(&mut self) -> Basis {
        std::mem::take(&mut self.basis)
    }

    fn check_ranges(&mut self, least: &[UBig], most: &[UBig]) -> Result<()> {
        self.sides.check_ranges(least, most)
    }
}

/// The impartial version of any game, from its moves and its pieces. A key is a packed piece.
pub struct ByPieces<G> {
    game: G,
    part: Part,
}

impl<G: Partizan> ByPieces<G> {
    pub fn new(game: G) -> Self {
        Self { game, part: Part::new() }
    }

    fn add(game: &G, part: &mut Part, position: G::Position, to: &mut Options) -> Result<()> {
        let mut added = to.spend(200 + 8 * position.heap_bytes() as u64);
        game.pieces(position, &mut |piece, size| {
            part.clear();
            piece.pack(part);
            if added.is_ok() {
                added = to.add(bytemuck::cast_slice(part), size);
            }
        });
        added
    }
}

impl<G: Partizan> PartRules for ByPieces<G> {
    fn split(&mut self, position: &[i64], to: &mut Options) -> Result<()> {
        Self::add(&self.game, &mut self.part, Packed::unpack(position), to)
    }

    fn options(&mut self, key: &[u64], to: &mut Options) -> Result<bool> {
        let (Self { game, part }, from) = (self, G::Position::unpack(bytemuck::cast_slice(key)));
        let options = Side::BOTH.into_iter().flat_map(|side| game.moves(&from, side));
        for (listed, option) in options.enumerate() {
            if listed == MAX_SEARCHED {
                return Err(too_many_moves());
            }
            Self::add(game, part, option, to)?;
            to.end_option()?;
        }
        Ok(false)
    }
}

impl<G: Partizan> EitherSide for ByPieces<G> {
    fn pieces(&mut self, part: &[i64]) -> Option<Vec<Part>> {
        let mut pieces = Vec::new();
        self.game.pieces(Packed::unpack(part), &mut |piece, _| pieces.push(piece.packed()));
        Some(pieces)
    }
}
