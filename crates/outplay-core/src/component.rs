//! The one interface between a game for two players and the verbs.
//!
//! A component gives a notation and the moves, and perhaps tables and laws that are quicker than
//! the front's search. Authors of games do not implement it: [`impartial`](crate::impartial),
//! [`partizan`](crate::partizan) and rules files do.

use crate::Basis;
use crate::either_side::EitherSide;
use crate::law::{Pace, Paces, Stated};
use crate::move_list::{MoveKeys, MoveList};
use crate::partizan::{Detail, Method};
use crate::play::{Shown, draw};
use crate::query::Type;
use outplay_base::Error;
use outplay_base::graph::Graph;
use outplay_base::{Budget, Datum, Lease, Record, Result, Ticker, UBig, refuse};
use outplay_engines::couples::PartRules;
use outplay_engines::sequence::Sequence;
use outplay_engines::states::Turn;
use outplay_engines::states::{Options, Tag};
use outplay_engines::take_break::Rule;
pub use outplay_rules::Kind;
use outplay_rules::Rules;
pub use outplay_rules::referee::Choice;

/// A position of one game, in a code of that game's choice. Moves are listed in its order.
pub type Part = Vec<i64>;

/// How positions are typed, and so which ranges a table takes.
#[derive(Clone, PartialEq)]
pub enum Notation {
    Numbers,
    /// A word over these letters.
    Word(Vec<char>),
    /// Rows of these letters, or `RxC`.
    Board(Vec<char>),
    /// A graph, and a letter for each vertex in the parameter of this name.
    Graph(&'static str),
}

/// A position as a user gave it.
pub struct Given {
    /// The key `position`.
    pub shown: Datum,
    /// The position as a query sees it. None if a number does not fit in 64 bits.
    pub entries: Option<Vec<i64>>,
    /// An error if it is outside the domain, which a table passes over.
    pub part: Result<Part>,
}

/// How much a Grundy value or a canonical form is wanted beside the outcome.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    #[default]
    Unwanted,
    IfCheap,
    Required,
}

/// The rows that are about to be asked for.
#[derive(Default)]
pub struct Scope {
    /// The largest value of each coordinate.
    pub largest: Vec<UBig>,
    pub rows: u128,
    pub grundy: Need,
}

#[derive(Clone)]
pub struct Solved {
    /// For the side to move: a margin, or `WIN`, `LOSS`, `DRAW` or `UNKNOWN`.
    pub result: i64,
    pub grundy: Option<UBig>,
}

impl Solved {
    pub fn grundy(grundy: impl Into<UBig>) -> Self {
        let grundy = grundy.into();
        Self { result: (!grundy.is_zero()).into(), grundy: Some(grundy) }
    }
}

/// A move in one part.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    /// The parts that take its place, sorted.
    pub left: Vec<Part>,
    /// Its rule's number, in a rules file.
    pub rule: usize,
}

/// How every heap is played, in a game whose parts are lists of heaps that no move joins.
pub enum HeapKind {
    Nim,
    TakeAndBreak(Rule),
}

/// What [`Component::options`] came to.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    Whole,
    /// There are more moves than were listed.
    Partial,
    /// Play has ended with this result for the side to move.
    Over(i64),
}

/// In [`Component::look_up_run`], a position outside the domain.
pub const OUTSIDE: i64 = -1;
/// There, an N-position whose Grundy value is not known.
pub const SOME_WIN: i64 = -2;

/// A side is 0 for Left or in an impartial game, and 1 for Right. Tables are kept between calls,
/// so the methods that take a store must always be given the same one.
pub trait Component {
    fn kind(&self) -> Kind;

    /// The rules, if it is a rules file. They give queries their names and moves their lines.
    fn rules_file(&self) -> Option<&Rules> {
        None
    }

    /// Under `--explain`, says how it is solved, where other threads will read the positions.
    fn explain(&mut self) -> Result<()> {
        Ok(())
    }

    /// The game in the rules language, if it is one on ints. Its laws are proved from that.
    fn stated(&self) -> Option<Stated> {
        None
    }

    /// What its own search costs, which tells when a law is due.
    fn paces(&self) -> Paces {
        Box::new(|_| [Pace::ByMoves; 2])
    }

    // Positions.

    fn notation(&self) -> Notation;

    fn read(&mut self, text: &str) -> Result<Given>;

    /// The position that is meant when none is typed.
    fn start(&mut self) -> Result<Given> {
        self.read("")
    }

    fn on_graph(&mut self, _graph: &Graph) -> Result<Given> {
        refuse!("this is not a game on graphs")
    }

    /// Makes the part for a position as a query sees it. False if that is outside the domain.
    fn enter(&mut self, entries: &[i64], part: &mut Part) -> Result<bool>;

    /// `Omitted` for a part that no typed position starts in.
    fn write(&self, part: &[i64]) -> Datum;

    fn show(&self, part: &[i64]) -> Shown {
        draw::datum(&self.write(part))
    }

    /// Whether a typed position may have its numbers in any order.
    fn ignores_order(&self, _part: &[i64]) -> bool {
        false
    }

    /// Adds to the answer about a graph the lists of vertices that its picture marks.
    fn add_witnesses(&mut self, _graph: &Graph, answer: Record) -> Result<Record> {
        Ok(answer)
    }

    // Moves.

    fn options(&mut self, from: &[i64], side: usize, to: &mut MoveBuffer) -> Result<Listing>;

    /// The move as a command, such as "take 3". None if it is told by what it leaves.
    fn describe_move(&self, _from: &[i64], _to: &[i64]) -> Option<String> {
        None
    }

    /// On a board or a graph: the moves, once for each way to pick their cells.
    fn choices(&mut self, _from: &[i64], _side: usize) -> Result<Vec<Choice>> {
        Ok(Vec::new())
    }

    /// Gives the pieces of a part that no move joins, each in one form of those that play alike.
    /// It must hold in misère play too.
    fn split(&mut self, part: &[i64], to: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
        to(part)
    }

    /// Whether a move may break what it is made in into several parts or heaps.
    fn splits(&self) -> bool {
        self.kind().splits
    }

    /// Its parts are then in the code of [`encode`](crate::impartial::encode).
    fn heap_kind(&self) -> Option<HeapKind> {
        None
    }

    /// Keeps one of each group of moves that an answer counts as the same.
    fn dedup_moves(&self, _steps: &mut Vec<Step>) {}

    /// The keys of its own that an impartial game has for its winning moves.
    fn move_key_names(&self) -> Vec<(&'static str, Type)> {
        Vec::new()
    }

    /// The keys that tell the winning moves, if they are not the usual list and count.
    fn move_keys(&self, _from: &[i64], _steps: &MoveList<Step>) -> Option<MoveKeys> {
        None
    }

    /// Roughly the least number of positions that a search from here must store.
    /// It fails if play from here can go round in a circle that the rules do not allow.
    fn foresee_search(&mut self, _part: &[i64]) -> Result<u128> {
        Ok(1)
    }

    // Results. What these leave open, the front finds from the moves.

    /// For a part on its own. It is not asked of a game with canonical forms.
    fn solve(&mut self, _part: &[i64], _side: usize, _grundy: Need) -> Result<Option<Solved>> {
        Ok(None)
    }

    /// The moves to this Grundy value, from the part that was solved last.
    fn moves_to(&mut self, _part: &[i64], _grundy: &UBig) -> Result<Option<MoveList<Step>>> {
        Ok(None)
    }

    /// For a plain impartial game in normal play: the rules for a search by couples of the parts
    /// whose Grundy values `solve` leaves open.
    fn part_rules(&self) -> Option<Box<dyn PartRules>> {
        None
    }

    /// For a plain partizan game: what serves it under `impartial=true`.
    fn either_side(&self) -> Option<Box<dyn EitherSide>> {
        None
    }

    /// For a plain partizan game in normal play.
    fn values(&mut self) -> Option<&mut dyn Method<[i64]>> {
        None
    }

    /// How much an answer tells of a part's value when no keys are named.
    fn detail(&self, _part: &[i64]) -> Detail {
        Detail::Value
    }

    /// What the results since the last call rest on.
    fn take_basis(&mut self) -> Basis {
        Basis::Search
    }

    // Tables.

    /// Refuses ranges with these ends if they hold impossible positions.
    fn check_ranges(&mut self, _least: &[UBig], _most: &[UBig]) -> Result<()> {
        Ok(())
    }

    /// Comes before the rows of a table, and with None before single positions.
    fn prepare(&mut self, _scope: Option<Scope>) -> Result<()> {
        Ok(())
    }

    /// The Grundy values of the rows that start at `first` and count up in the last coordinate.
    /// False unless a table or a closed form has them ready.
    fn look_up_run(&mut self, _first: &[i64], _values: &mut [i64]) -> bool {
        false
    }

    /// Visits the P-positions of the prepared scope and perhaps more, if a table lists them.
    fn for_each_loss(&mut self, _: &mut dyn FnMut(&[i64]) -> Result<()>) -> Option<Result<()>> {
        None
    }

    /// The values of heaps 0, 1, 2, ..., if an engine can go on with them for ever.
    fn sequence(&mut self) -> Result<Option<&mut Sequence>> {
        Ok(None)
    }

    /// The answer to `pattern` for a game whose outcomes, and not values, have a period.
    fn outcome_pattern(&mut self, _: &crate::QueryContext) -> Option<Result<Record>> {
        None
    }

    /// The steps so far, in moves of a search. It is the same on every machine.
    fn work(&self) -> u64 {
        0
    }

    /// Whether all its work is the values of one heap, which it would keep in a checkpoint.
    fn keeps_values(&self) -> bool {
        false
    }
}

impl dyn Component + '_ {
    /// The error for a move, by this rule, that comes back to a part.
    pub fn cycle(&self, part: &[i64], rule: usize) -> Error {
        let unnamed = || Error::input("the moves go round in a cycle");
        self.rules_file().map_or_else(unnamed, |rules| rules.cycle(part, rule))
    }
}

/// The most moves that a search lists for one part.
pub const MAX_SEARCHED: usize = 1 << 24;

pub(crate) fn too_many_moves() -> Error {
    Error::limit(format!(
        "a part has more moves than any --memory lets a search list: the limit is {MAX_SEARCHED}"
    ))
}

/// Where a component lists moves.
pub struct MoveBuffer {
    pub options: Options,
    /// The caller can do with some of the moves, if all are too many to judge.
    pub is_sample: bool,
    room: usize,
    lease: Lease,
    ticker: Ticker,
}

impl MoveBuffer {
    /// It takes `most` moves.
    pub fn new(most: usize, budget: &Budget) -> Self {
        let (lease, ticker) = (budget.lease("the list of moves"), budget.ticker("moves", None));
        Self { options: Options::default(), is_sample: false, room: most, lease, ticker }
    }

    pub fn for_search(budget: &Budget) -> Self {
        Self::new(MAX_SEARCHED, budget)
    }

    /// Lists all the moves of a part, in place of those that it had.
    pub fn turn(
        &mut self,
        game: &mut dyn Component,
        from: &[i64],
        side: usize,
    ) -> Result<Turn<'_>> {
        self.options.words.clear();
        self.room = MAX_SEARCHED;
        match game.options(from, side, self)? {
            Listing::Whole => Ok(Turn::Moves(&self.options)),
            Listing::Over(result) => Ok(Turn::Over(result)),
            Listing::Partial => Err(too_many_moves()),
        }
    }

    pub fn sample(budget: &Budget) -> Self {
        Self { is_sample: true, ..Self::new(usize::MAX, budget) }
    }

    /// Adds a move that leaves one part. False if there is no room.
    pub fn push(&mut self, part: &[i64]) -> Result<bool> {
        let Some(room) = self.room.checked_sub(1) else { return Ok(false) };
        let (words, length) = (&mut self.options.words, part.len() + 2);
        self.lease.reserve(words, length)?;
        words.extend([Tag::new(0, false, false).with_length(length), part.len() as i64]);
        words.extend_from_slice(part);
        self.room = room;
        self.ticker.work(32 + length as u64).map(|()| true)
    }

    pub fn extend(&mut self, options: &Options) -> Result<()> {
        self.lease.reserve(&mut self.options.words, options.words.len())?;
        self.options.words.extend_from_slice(&options.words);
        Ok(())
    }
}
