//! The verbs of every game for two players, written once over [`Component`].
//!
//! A [`Front`] holds the games of a command and their tables. It reads a [`Position`], which is
//! a sum of parts, and a `Solution` finds each fact about that as it is asked for.

mod board_ranges;
mod columns;
mod facts;
mod laws;
mod loopy;
mod misere;
mod moves;
mod nimbers;
mod outcomes;
pub mod pattern;
pub(crate) mod period;
mod pieces;
pub mod prose;
mod ranges;
mod reduced;
mod remoteness;
mod row;
mod rows;
mod search;
mod solution;
mod table;
mod values;
mod words;

pub use board_ranges::{BoardRanges, board_size};
pub use facts::{fraction, value_answer};
pub use loopy::LoopyKey;
pub use misere::{misere_calculation, needs_the_flag};
pub use remoteness::WHO_HAS_IT as WHO_HAS_REMOTENESS;
pub use row::{CurrentRow, RowAnswers, count_unknown};
pub use words::{outcome_of_words, value_of_words};

use crate::component::{Component, Given, Kind, Notation, Part};
use crate::{Basis, Opened, Params, QueryContext, graph};
use nimbers::Nimbers;
use outplay_base::positions::parts_of_sum;
use outplay_base::words::{join, ordinal, printable};
use outplay_base::{Datum, Error, Result, number, refuse};
use outplay_engines::partizan::{Store, SumSearch};
use outplay_engines::states::Remoteness;
use outplay_rules::Rules;
use search::WholeSearch;

pub const MAX_PARTS: usize = 1_000_000;
/// A stream keeps the values of about this many positions for the sake of later ones.
const MAX_KEPT: usize = 1 << 22;
/// It also starts afresh unless its tables could double.
const BYTES_PER_KEPT: u128 = 160;

/// One of the games of a sum.
pub struct Summand {
    pub params: Params,
    pub component: Box<dyn Component>,
    consulted: laws::Consulted,
    nimbers: Option<Nimbers>,
    /// The same file under `params`, if the component is kept from other parameters that only
    /// `start` depends on.
    reader: Option<Box<dyn Component>>,
}

/// A part, and the place of its game in the front.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Placed {
    pub game: usize,
    pub part: Part,
}

pub struct Position {
    pub parts: Vec<Placed>,
    /// The key `position`: a list with an entry for each part, if there are several.
    pub shown: Datum,
    /// As [`Given::entries`]. None for a sum.
    pub entries: Option<Vec<i64>>,
}

impl Position {
    pub fn single(game: usize, Given { shown, entries, part }: Given) -> Result<Self> {
        Ok(Self { parts: vec![Placed { game, part: part? }], shown, entries })
    }

    fn shown_parts(&self) -> &[Datum] {
        match &self.shown {
            Datum::List(parts) if self.parts.len() > 1 => parts,
            only => std::slice::from_ref(only),
        }
    }
}

pub struct Front {
    pub games: Vec<Summand>,
    /// That of the whole sum.
    pub kind: Kind,
    /// The canonical forms of all the games.
    store: Option<Store>,
    /// Who wins sums of them.
    outcomes: Option<SumSearch>,
    search: WholeSearch,
    remoteness: Option<Remoteness>,
    misere: Option<Box<misere::MisereTables>>,
    loopy: Option<Box<loopy::LoopyTables>>,
    /// The flags and the budget that the tables were made under.
    context: QueryContext,
}

fn not_plain(params: &Params) -> Error {
    let name = printable(params.name());
    Error::input(format!(
        "{name} cannot be a part of a sum; only a plain game, which the last move decides, can, with or without `loopy`"
    ))
}

fn name_of_part(place: usize) -> String {
    format!("the {} part", ordinal(place + 1))
}

impl Summand {
    pub fn new(params: &Params, opened: Opened, context: &QueryContext) -> Result<Self> {
        let Opened::Component(component) = opened else { return Err(not_plain(params)) };
        let nimbers = Nimbers::of(&*component, params, context);
        Ok(Self {
            params: params.clone(),
            component,
            consulted: laws::Consulted::new(context),
            nimbers,
            reader: None,
        })
    }

    /// Reads a position under the present parameters.
    pub fn given(
        &mut self,
        read: impl FnOnce(&mut dyn Component) -> Result<Given>,
    ) -> Result<Given> {
        let Some(reader) = &mut self.reader else { return read(&mut *self.component) };
        let mut given = read(&mut **reader)?;
        if let (Ok(part), Some(entries)) = (&mut given.part, &given.entries) {
            self.component.enter(entries, part)?;
        }
        Ok(given)
    }

    fn rules_file(&self) -> Option<&Rules> {
        self.reader.as_ref().unwrap_or(&self.component).rules_file()
    }

    /// The words that come before its position in a sum.
    fn label(&self) -> String {
        let label = self.params.label();
        let Notation::Graph(letters) = self.component.notation() else { return label };
        let setting = format!("{letters}=");
        let others = label.split_whitespace().filter(|word| !word.starts_with(&setting));
        format!("{} {setting}", join(others, " "))
    }

    /// Its name and parameters, but for those that give a position.
    fn rules(&self) -> impl Iterator<Item = (&str, &str)> {
        let of_position = match self.component.notation() {
            Notation::Graph(letters) => [graph::GRAPH.name, letters],
            _ => [""; 2],
        };
        let given = self.params.given().filter(move |(name, _)| !of_position.contains(name));
        [("", self.params.name())].into_iter().chain(given)
    }

    /// The side as its component counts it.
    pub fn own_side(&self, side: usize) -> usize {
        if self.component.kind().is_partizan { side } else { 0 }
    }

    fn read(&mut self, operands: &[impl AsRef<str>], context: &QueryContext) -> Result<Given> {
        let operands = Vec::from_iter(operands.iter().map(AsRef::as_ref));
        match self.component.notation() {
            Notation::Graph(_) => {
                let operands = Vec::from_iter(operands.into_iter().map(String::from));
                let graph = graph::single(&self.params, &operands, context)?;
                self.given(|game| game.on_graph(&graph))
            }
            _ if operands.is_empty() && self.reader.is_some() => self.given(|game| game.start()),
            _ if operands.is_empty() => self.read_start(context),
            notation => {
                let text = operands.join(" ");
                let given = match self.reader {
                    Some(_) => self.given(|game| game.read(&text)),
                    None => self.read_text(&text, context),
                };
                match (notation, given.is_err()) {
                    (Notation::Board(_), true) if BoardRanges::are_meant(&text) => refuse!(
                        "this is not one board; a range of them goes with `table`, as in 2x1..2x9 or all:3x4"
                    ),
                    (Notation::Word(_), true)
                        if text.contains("..") && number::ranges(&text).is_ok() =>
                    {
                        refuse!("this takes one position; for a range of them, use `table`")
                    }
                    _ => given,
                }
            }
        }
    }

    /// The heaps of `3,4,5`, if that is a sum: in a plain rules file on one int.
    fn heaps_in(&self, operands: &[impl AsRef<str>]) -> Option<Vec<String>> {
        self.rules_file().filter(|rules| rules.kind.is_plain && rules.scope.shape.is_one_int())?;
        let text = join(operands.iter().map(AsRef::as_ref), " ");
        let heaps = number::items(&text).ok().filter(|heaps| heaps.len() > 1)?;
        Some(heaps.into_iter().map(String::from).collect())
    }
}

impl Front {
    pub fn open(games: &[Params], context: &QueryContext) -> Result<Self> {
        let open = |params| Summand::new(params, params.open(context)?, context);
        Self::new(games.iter().map(open).collect::<Result<_>>()?, context)
    }

    /// There is at least one game.
    pub fn new(games: Vec<Summand>, context: &QueryContext) -> Result<Self> {
        let mut kind = games[0].component.kind();
        for other in games.iter().map(|game| game.component.kind()) {
            kind.is_partizan |= other.is_partizan;
            kind.splits |= other.splits;
            if other.is_plain_but_loopy {
                (kind.is_plain, kind.is_plain_but_loopy, kind.may_cycle) = (false, true, true);
            }
        }
        let (store, outcomes, search, remoteness, misere, loopy) = Default::default();
        let context = context.clone();
        Ok(Self { games, kind, store, outcomes, search, remoteness, misere, loopy, context })
    }

    /// Goes on to other parameters of its one game, with the same tables if the rules allow.
    pub fn change_to(&mut self, params: &Params, context: &QueryContext) -> Result<()> {
        let next = Summand::new(params, params.open(context)?, context)?;
        match self.only_file().zip(next.rules_file()) {
            Some((now, then)) if now.plays_like(then) => {
                (self.games[0].params, self.games[0].reader) = (next.params, Some(next.component))
            }
            _ => *self = Self::new(vec![next], context)?,
        }
        Ok(())
    }

    pub fn has_grundy(&self) -> bool {
        self.kind.has_grundy()
    }

    /// Whether the Grundy value of a sum is the XOR of those of its parts.
    pub fn adds_by_xor(&self) -> bool {
        self.has_grundy() && !self.context.misere
    }

    /// Whether positions have canonical forms that are not nimbers.
    pub fn has_values(&self) -> bool {
        self.kind.has_forms() && !self.context.misere
    }

    pub fn sides(&self) -> usize {
        1 + usize::from(self.kind.is_partizan)
    }

    /// The rules, if one rules file is all there is. The order of its parts then means nothing.
    pub fn only_file(&self) -> Option<&Rules> {
        let (first, others) = self.games.split_first()?;
        let is_same = |other: &Summand| first.rules().eq(other.rules());
        first.rules_file().filter(|_| others.iter().all(is_same))
    }

    /// Whether it is one rules file on boards or graphs.
    pub fn is_on_cells(&self) -> bool {
        self.only_file().is_some_and(|rules| rules.scope.shape.surface.is_some())
    }

    /// The first game, which for most verbs is the only one.
    pub fn component(&mut self) -> &mut dyn Component {
        &mut *self.games[0].component
    }

    /// What the results since the last call rest on.
    pub fn take_basis(&mut self) -> Basis {
        self.games.iter_mut().fold(Basis::Search, |all, game| {
            all.and(std::mem::take(&mut game.consulted.basis)).and(game.component.take_basis())
        })
    }

    pub fn ensure_summable(&self) -> Result<()> {
        let adds = |game: &&Summand| game.component.kind().is_plain || game.is_loopy();
        let other = self.games.iter().find(|game| !adds(game));
        if other.is_none() && self.context.misere && self.kind.is_plain_but_loopy {
            return Err(Error::input(
                "with --misere, a loopy game cannot be a part of a sum; only a plain game can",
            ));
        }
        other.map_or(Ok(()), |game| Err(not_plain(&game.params)))
    }

    /// Reads the parts of a command: for each, the place of its game and its operands.
    pub fn read(
        &mut self,
        parts: &[(usize, Vec<String>)],
        context: &QueryContext,
    ) -> Result<Position> {
        match parts {
            [(game, operands)] if !operands.is_empty() && !self.is_on_graphs(*game) => {
                self.read_line(*game, &operands.join(" "), context)
            }
            _ => {
                self.read_sum(parts.iter().map(|(game, operands)| (*game, &operands[..])), context)
            }
        }
    }

    pub fn is_on_graphs(&self, game: usize) -> bool {
        matches!(self.games[game].component.notation(), Notation::Graph(_))
    }

    /// Reads a position of one game, or a sum of them.
    pub fn read_line(
        &mut self,
        game: usize,
        text: &str,
        context: &QueryContext,
    ) -> Result<Position> {
        let terms = match self.games[game].component.notation() {
            Notation::Numbers => parts_of_sum(text).unwrap_or(vec![text]),
            _ => text.split('+').collect(),
        };
        self.read_sum(terms.iter().map(|term| (game, std::slice::from_ref(term))), context)
    }

    fn read_sum<'a, T: AsRef<str> + 'a>(
        &mut self,
        terms: impl ExactSizeIterator<Item = (usize, &'a [T])> + Clone,
        context: &QueryContext,
    ) -> Result<Position> {
        let heaps_in = |(game, operands): (usize, &[T])| self.games[game].heaps_in(operands);
        if terms.clone().all(|term| heaps_in(term).is_none()) {
            return self.read_terms(terms, context);
        }
        let mut all: Vec<(usize, Vec<String>)> = Vec::new();
        for term @ (game, operands) in terms {
            match heaps_in(term) {
                Some(heaps) => all.extend(heaps.into_iter().map(|heap| (game, vec![heap]))),
                None => all.push((game, operands.iter().map(|it| it.as_ref().into()).collect())),
            }
        }
        self.read_terms(all.iter().map(|(game, operands)| (*game, &operands[..])), context)
    }

    fn read_terms<'a, T: AsRef<str> + 'a>(
        &mut self,
        terms: impl ExactSizeIterator<Item = (usize, &'a [T])>,
        context: &QueryContext,
    ) -> Result<Position> {
        let count = terms.len();
        if count > MAX_PARTS {
            return Err(Error::limit(format!("the limit is {MAX_PARTS} parts in a sum")));
        } else if count > 1 {
            let add_scores = self.games.iter().all(|game| game.component.kind().adds_scores);
            if add_scores { Ok(()) } else { self.ensure_summable() }?;
        }
        let (mut parts, mut shown, mut ticker) =
            (Vec::new(), Vec::new(), context.budget.ticker("parts", None));
        for (place, (game, operands)) in terms.enumerate() {
            let part =
                self.games[game].read(operands, context).and_then(|it| Position::single(game, it));
            if count == 1 {
                return part;
            }
            let mut part = part.map_err(|error| error.at(name_of_part(place)))?;
            parts.append(&mut part.parts);
            shown.push(part.shown);
            ticker.work(256)?;
        }
        Ok(Position { parts, shown: Datum::List(shown), entries: None })
    }

    /// Starts afresh if the tables have grown too large for a stream to go on with them.
    pub fn make_room(&mut self) -> Result<()> {
        let kept = self.games.iter_mut().filter_map(|game| game.component.values());
        let kept = kept.map(|values| values.positions_kept()).sum::<usize>()
            + self.outcomes.as_ref().map_or(0, SumSearch::count);
        if kept > MAX_KEPT || kept > 0 && !self.context.budget.fits(kept as u128 * BYTES_PER_KEPT) {
            let games = Vec::from_iter(self.games.drain(..).map(|game| game.params));
            self.store = None;
            *self = Self::open(&games, &self.context)?;
        }
        Ok(())
    }
}
