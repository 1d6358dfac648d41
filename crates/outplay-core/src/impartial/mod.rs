//! What the author of an impartial game on heaps writes: [`Impartial::moves`], and perhaps a
//! [`Law`], which only makes the game faster.

mod component;
mod each_heap;
mod heap_steps;
mod tables;
pub mod wording;

pub use crate::component::{HeapKind, Need, Scope};
pub use crate::move_list::{MAX_LISTED, MoveKeys, MoveList, listed_bytes};
pub use component::{decode, encode};
pub use each_heap::{EachHeap, HeapOptions, HeapRule};
pub(crate) use heap_steps::HeapSteps;
pub use tables::{narrow, past_search, widen};

use crate::play::{Shown, draw};
use crate::query::Type;
use crate::{Basis, Opened, QueryContext};
use outplay_base::{Result, UBig};
use outplay_engines::period::Proof;
use outplay_engines::search::{Flow, Moves, Position};
use outplay_engines::sequence::{Sequence, ValueSequence};

/// Only `moves` is needed. The first group of methods speeds up search, as [`Moves`] explains.
pub trait Impartial: 'static {
    /// Calls `to` with every state one move away. Repeats are harmless.
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow
    where
        Self: Sized;

    fn has_independent_heaps(&self) -> bool {
        false
    }

    fn only_lowers(&self) -> bool {
        false
    }

    fn symmetric_heaps(&self, _length: usize) -> usize {
        0
    }

    fn normalise(&self, position: &mut Position) {
        let symmetric = self.symmetric_heaps(position.len());
        position[..symmetric].sort_unstable();
    }

    fn fault(&self) -> Result<()> {
        Ok(())
    }

    fn least_stored(&self, _position: &[u64]) -> u128 {
        0
    }

    /// How many heaps a position has, if that is fixed.
    fn heap_count(&self) -> Option<usize> {
        None
    }

    /// Whether moves split heaps, so that positions are written sorted and without empty heaps.
    fn splits_heaps(&self) -> bool {
        false
    }

    /// It lets misère play take heaps of any size.
    fn heap_kind(&self) -> Option<HeapKind> {
        None
    }

    /// Refuses impossible positions. `least` and `most` bound each heap of those asked for.
    fn check(&self, _least: &[UBig], _most: &[UBig]) -> Result<()> {
        Ok(())
    }

    /// Appends what the game keeps beside its heaps, whatever their sizes. That makes the state
    /// that moves and laws work on.
    fn start(&self, _position: &mut Vec<UBig>) {}

    /// The position that starts in this state, if any does.
    fn written(&self, state: &[UBig]) -> Option<Vec<UBig>> {
        Some(state.to_vec())
    }

    /// Keeps one of each group of moves from a state that an answer counts as the same.
    fn dedup_moves(&self, _states: &mut Vec<Vec<UBig>>) {}

    /// The keys of its own that it has for the winning moves.
    fn move_key_names(&self) -> Vec<(&'static str, Type)> {
        Vec::new()
    }

    /// The keys that tell the winning moves from a state, if they are not the usual list and count.
    fn move_keys(&self, _from: &[UBig], _states: &dyn Fn() -> MoveList) -> Option<MoveKeys> {
        None
    }

    fn show(&self, state: &[UBig]) -> Shown {
        draw::heaps(state)
    }

    /// Words the move from one state to another.
    fn describe_move(&self, from: &[UBig], to: &[UBig]) -> String {
        if self.splits_heaps() {
            wording::describe_split(from, to)
        } else {
            wording::describe_take(from, to)
        }
    }

    /// The game in the rules language, as [`Stated::Text`](crate::law::Stated::Text) describes.
    fn rules_text(&self) -> Option<String> {
        None
    }

    /// Closed forms and fast tables. Never called under `--plain`.
    fn law(&self, _context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(None)
    }

    /// Why a long enough repeat in the values of one heap lasts for ever.
    fn proof(&self, _misere: bool) -> Option<Proof> {
        None
    }

    /// A faster way than search to the values of one heap. Never called under `--plain`.
    fn source(&self, _context: &QueryContext) -> Result<Option<Box<dyn ValueSequence>>> {
        Ok(None)
    }

    /// The values that `pattern` looks at, if they are not those of the positions with one heap.
    fn sequence(&self, _context: &QueryContext) -> Result<Option<Sequence>> {
        Ok(None)
    }

    /// Whether all its work is the values of one heap. With a checkpoint to keep them in, its law
    /// is then called under `--plain` too.
    fn keeps_values(&self, _context: &QueryContext) -> bool {
        false
    }
}

/// What a game knows without search. Whatever it leaves open goes to the search.
pub trait Law {
    /// Comes before the questions about a scope, to build tables or refuse at once.
    fn prepare(&mut self, _scope: &Scope) -> Result<()> {
        Ok(())
    }

    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>>;

    /// The moves to positions with the value `target`, if the law can list or count them.
    fn moves_to(&mut self, _position: &[UBig], _target: &UBig) -> Result<Option<MoveList>> {
        Ok(None)
    }

    /// A few moves that include all those to the value `target`. Each is then put to `known`.
    fn candidates(&self, _position: &[UBig], _target: &UBig) -> Option<Candidates> {
        None
    }
}

pub type Candidates = Box<dyn Iterator<Item = Vec<UBig>>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Known {
    /// Whether the player to move wins.
    pub wins: bool,
    pub grundy: Option<UBig>,
    pub basis: Basis,
}

impl Known {
    pub fn grundy(grundy: impl Into<UBig>, basis: Basis) -> Self {
        let grundy = grundy.into();
        Self { wins: !grundy.is_zero(), grundy: Some(grundy), basis }
    }

    /// A loss has the value 0, in misère play too.
    pub fn outcome(wins: bool, basis: Basis) -> Self {
        Self { wins, grundy: (!wins).then_some(UBig::ZERO), basis }
    }
}

/// A game as the engines take it.
#[derive(Clone)]
pub struct Searchable<R>(pub R);

impl<R: Impartial> Moves for Searchable<R> {
    #[inline]
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        self.0.moves(from, to)
    }

    fn has_independent_heaps(&self) -> bool {
        self.0.has_independent_heaps()
    }

    fn only_lowers(&self) -> bool {
        self.0.only_lowers()
    }

    fn symmetric_heaps(&self, length: usize) -> usize {
        self.0.symmetric_heaps(length)
    }

    #[inline]
    fn normalise(&self, position: &mut Position) {
        self.0.normalise(position);
    }

    fn fault(&self) -> Result<()> {
        self.0.fault()
    }

    fn least_stored(&self, position: &[u64]) -> u128 {
        self.0.least_stored(position)
    }
}

pub fn open(rules: impl Impartial + Clone, context: &QueryContext) -> Result<Opened> {
    let component = component::HeapGame::new(std::rc::Rc::new(Searchable(rules)), context)?;
    Ok(Opened::Component(Box::new(component)))
}
