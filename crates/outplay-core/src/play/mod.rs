//! `play`: a person against perfect play. A family of games gives a [`Contest`]; the reading of
//! moves, the opponent and the dialogue are the same for all.

pub mod draw;
mod drawing;
mod map;
mod opponent;
pub mod picks;
mod scene;
mod session;
mod sum;
mod typed;

pub use drawing::Drawing;
pub use session::run;

use outplay_base::{Budget, Error, Lease, Result, Ticker};

const MAX_MOVES: usize = 1_000_000;

/// A position in whatever form its game likes. It does not say who is to move.
pub type State = Vec<u64>;

/// The rules of a game for two sides. Side 0 starts.
pub trait Contest {
    /// Play ends where the side to move has none.
    fn moves(&mut self, from: &[u64], side: usize, moves: &mut Moves) -> Result<()>;

    /// What the end of play is worth to the side that is left without a move.
    fn ending(&mut self, state: &[u64], side: usize) -> Result<Payoff>;

    /// What best play gives the side to move. With None, all that can follow is searched.
    fn verdict(&mut self, _state: &[u64], _side: usize) -> Result<Option<Verdict>> {
        Ok(None)
    }

    /// Whether a law gives the verdicts, since what can follow is far too much to look at.
    fn is_far(&mut self, _state: &[u64]) -> Result<bool> {
        Ok(false)
    }

    /// Where only some moves are listed, gives the one that leaves this position, if that is legal.
    fn typed_move(
        &mut self,
        _from: &[u64],
        _side: usize,
        _text: &str,
        _to: &mut Moves,
    ) -> Result<()> {
        Ok(())
    }

    /// In a won game with cycles, the place of a move that wins and brings the end nearer. With
    /// None, all that can follow is searched for one.
    fn progress(&mut self, _moves: &[Move]) -> Result<Option<usize>> {
        Ok(None)
    }

    fn show(&self, state: &[u64]) -> Shown;
}

/// A contest that is ready to begin.
pub struct Match<'a> {
    pub contest: Box<dyn Contest + 'a>,
    pub start: State,
    /// What each side is called, if they differ.
    pub roles: Option<[&'static str; 2]>,
    /// If the score is one side's margin, whoever plays it: that side, and what it counts.
    pub score: Option<(usize, &'static str)>,
    /// What endless play is worth to side 0, if there can be any.
    pub endless: Option<Payoff>,
    /// Whether a typed position may have its heaps in any order.
    pub ignores_order: bool,
}

impl<'a> Match<'a> {
    pub fn new(contest: impl Contest + 'a, start: State) -> Self {
        let contest = Box::new(contest);
        Self { contest, start, roles: None, score: None, endless: None, ignores_order: false }
    }

    /// The person is Left, whoever starts.
    pub fn left_and_right(self, person_is_second: bool) -> Self {
        let roles = if person_is_second { ["Right", "Left"] } else { ["Left", "Right"] };
        Self { roles: Some(roles), ..self }
    }
}

/// A result for one side, from worst to best. A game has margins or the others, never both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Payoff {
    Loss,
    Unknown,
    Draw,
    Win,
    Margin(i128),
}

impl Payoff {
    /// A margin that no gains come near.
    pub const INFINITE: i128 = 1 << 120;

    pub fn of(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }

    /// The same result for the other side, if `is_other`.
    pub fn turned(self, is_other: bool) -> Self {
        match self {
            Self::Loss | Self::Win => Self::of((self == Self::Win) != is_other),
            Self::Margin(margin) if is_other => Self::Margin(-margin),
            _ => self,
        }
    }

    fn plus(self, gain: i128) -> Self {
        if let Self::Margin(margin) = self { Self::Margin(margin + gain) } else { self }
    }
}

pub struct Verdict {
    pub worth: Payoff,
    /// Where a best move leads, if that came at no cost.
    pub best: Option<State>,
}

impl From<Payoff> for Verdict {
    fn from(worth: Payoff) -> Self {
        Self { worth, best: None }
    }
}

#[derive(Clone)]
pub struct Shown {
    /// On one line. Parentheses mark a list of numbers.
    pub name: String,
    pub drawing: Drawing,
}

impl Shown {
    /// Adds what the picture does not show.
    pub fn remarking(self, remark: &str) -> Self {
        Self { name: format!("{} {remark}", self.name), drawing: self.drawing.remarking(remark) }
    }
}

pub struct Move {
    pub to: State,
    /// The same side moves next.
    pub again: bool,
    /// Points for the mover.
    pub gain: i64,
    /// Its short form: the position that it leaves, or the cell that it takes.
    name: String,
    /// The move as a command.
    words: String,
    /// Another command that means it, and is never shown.
    synonym: String,
    /// On a board or a graph of a rules file: the ways to make it, and the place of its part.
    picks: Vec<(usize, picks::Pick)>,
}

impl Move {
    fn next_side(&self, side: usize) -> usize {
        side ^ usize::from(!self.again)
    }

    /// The move as a command, and its short form unless the command ends with that.
    fn in_full(&self) -> String {
        match self.words.ends_with(&self.name) {
            true => self.words.clone(),
            false => format!("{}, leaving {}", self.words, self.name),
        }
    }
}

/// Collects the moves from one position.
pub struct Moves {
    list: Vec<Move>,
    are_named: bool,
    /// Whether there are more moves than the list has.
    is_partial: bool,
    ticker: Ticker,
    lease: Lease,
}

impl Moves {
    fn of(
        contest: &mut dyn Contest,
        from: &[u64],
        side: usize,
        are_named: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut moves = Self::new(are_named, budget);
        contest.moves(from, side, &mut moves).map(|()| moves)
    }

    fn new(are_named: bool, budget: &Budget) -> Self {
        let (ticker, lease) = (budget.ticker("moves", None), budget.lease("the list of moves"));
        Self { list: Vec::new(), are_named, is_partial: false, ticker, lease }
    }

    /// Fails unless this many moves, each of this many numbers, could be listed.
    pub fn foresee(&mut self, count: usize, length: usize) -> Result<()> {
        self.ticker.work(256 + length as u64)?;
        let bytes = count as u128 * (64 + 8 * length as u128);
        if count > MAX_MOVES { Err(too_many_moves()) } else { self.lease.another().grow(bytes) }
    }

    /// `names` gives the move's short form, and the move as a command.
    pub fn add(&mut self, to: State, names: impl FnOnce() -> [String; 2]) -> Result<&mut Move> {
        if self.list.len() == MAX_MOVES {
            return Err(too_many_moves());
        }
        let [name, words] = if self.are_named { names() } else { Default::default() };
        let bytes = size_of::<Move>() + size_of_val(&to[..]) + 2 * (name.len() + words.len());
        self.lease.grow(2 * bytes as u128)?;
        self.ticker.tick(bytes as u64, self.list.len() as u64)?;
        Ok(self.list.push_mut(Move {
            to,
            again: false,
            gain: 0,
            name,
            words,
            synonym: String::new(),
            picks: Vec::new(),
        }))
    }
}

pub fn too_many_moves() -> Error {
    Error::limit(format!(
        "this position is too large to play: the limits are {MAX_MOVES} moves at a turn, and \
         numbers below 2^64; `solve` may still give a winning move"
    ))
}

/// Several states as one: each part's length, and then the part.
pub fn joined<'a>(parts: impl IntoIterator<Item = &'a [u64]>) -> State {
    let words = |part: &'a [u64]| [part.len() as u64].into_iter().chain(part.iter().copied());
    parts.into_iter().flat_map(words).collect()
}

pub fn parts(mut state: &[u64]) -> Vec<&[u64]> {
    let next = || {
        let length = *state.split_off_first()?;
        state.split_off(..length as usize)
    };
    std::iter::from_fn(next).collect()
}
