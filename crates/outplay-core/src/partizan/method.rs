//! Ways to find what a position is worth.

use super::{Packed, Partizan};
use crate::{Basis, QueryContext};
use outplay_base::Result;
use outplay_engines::partizan::{
    Dyadic, GameId, Options, Outcome, PartizanRules, Side, Store, Sum, SumRules, SumSearch,
    Thermograph, Value, ValueSearch,
};
use std::rc::Rc;

/// It may keep values between calls, so it is always given the same store.
pub trait Method<P: ?Sized> {
    fn value(&mut self, store: &mut Store, position: &P) -> Result<Value>;

    /// Where it is not, an answer gives the outcome alone.
    fn is_value_within_reach(&mut self, _store: &mut Store, _position: &P) -> Result<bool> {
        Ok(true)
    }

    /// Where it is not, an answer gives the value only if that is asked for by name.
    fn is_value_prompt(&mut self, _store: &mut Store, _position: &P) -> Result<bool> {
        Ok(true)
    }

    /// The position for the search of outcomes, which is always the same one. None if the method
    /// has only its value to give, or can tell its outcome [alone](Terming::is_alone).
    fn terms(&mut self, _position: &P, _to: &mut Terming) -> Result<Option<Sum>> {
        Ok(None)
    }

    /// Whether `mover`, starting, wins the sum of the position and `rest`.
    fn wins(&mut self, store: &mut Store, position: &P, rest: Value, mover: Side) -> Result<bool> {
        let value = self.value(store, position)?;
        Ok(store.outcome_of_sum(&[value, rest])?.0[mover])
    }

    fn summary(&mut self, store: &mut Store, position: &P) -> Result<Summary> {
        let value = self.value(store, position)?;
        Ok(Summary::of(&*store.thermograph(value)?))
    }

    /// More sentences for the text of `solve`.
    fn remarks(&mut self, _store: &mut Store, _position: &P) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// How many positions its tables hold.
    fn positions_kept(&self) -> usize {
        0
    }

    /// What the answers since the last call rest on.
    fn take_basis(&mut self) -> Basis {
        Basis::Search
    }

    /// How many options may be judged for the list of winning moves.
    fn spare_options(&self, _position: &P) -> usize {
        usize::MAX
    }

    /// Whether `mover` wins in misère play, if there is a quicker way to tell than search.
    fn wins_misere(&mut self, _position: &P, _mover: Side) -> Result<Option<bool>> {
        Ok(None)
    }
}

/// What turns a position into the terms of a sum.
pub struct Terming<'a> {
    pub store: &'a mut Store,
    pub search: &'a mut SumSearch,
    /// Whether the position is the whole sum.
    pub is_alone: bool,
}

/// What can be known of a value without its canonical form.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub outcome: Outcome,
    /// The temperature and the mean, unless they are out of reach.
    pub heat: Option<[Dyadic; 2]>,
    pub stops: [Dyadic; 2],
}

impl Summary {
    pub fn of(thermograph: &Thermograph) -> Self {
        Self {
            outcome: thermograph.outcome(),
            heat: Some([thermograph.temperature.clone(), thermograph.mean.clone()]),
            stops: Side::BOTH.map(|side| thermograph.stop(side)),
        }
    }
}

/// A search, and the way from a position to the parts that it searches.
pub struct Searched<R: PartizanRules, P: ?Sized> {
    search: ValueSearch<R>,
    split: fn(&R, &P, &mut Options<R::Part>),
}

impl<R: PartizanRules, P: ?Sized> Searched<R, P> {
    pub fn new(rules: R, context: &QueryContext, split: fn(&R, &P, &mut Options<R::Part>)) -> Self {
        Self { search: ValueSearch::new(rules, &context.budget), split }
    }
}

impl<R: PartizanRules, P: ?Sized> Method<P> for Searched<R, P> {
    fn value(&mut self, store: &mut Store, position: &P) -> Result<Value> {
        self.search.value(store, |rules, parts| (self.split)(rules, position, parts))
    }

    fn positions_kept(&self) -> usize {
        self.search.count()
    }
}

/// As [`Searched`], for a game whose large parts are played out when only the outcome is wanted.
pub struct PlayedOut<R: SumRules, P: ?Sized> {
    rules: Rc<R>,
    search: ValueSearch<Rc<R>>,
    split: fn(&R, &P, &mut Options<R::Part>),
    id: Option<GameId>,
}

impl<R: SumRules, P: ?Sized> PlayedOut<R, P> {
    pub fn new(rules: R, context: &QueryContext, split: fn(&R, &P, &mut Options<R::Part>)) -> Self {
        let rules = Rc::new(rules);
        Self { search: ValueSearch::new(rules.clone(), &context.budget), rules, split, id: None }
    }
}

impl<R: SumRules, P: ?Sized> Method<P> for PlayedOut<R, P> {
    fn value(&mut self, store: &mut Store, position: &P) -> Result<Value> {
        self.search.value(store, |rules, parts| (self.split)(rules, position, parts))
    }

    fn is_value_prompt(&mut self, store: &mut Store, position: &P) -> Result<bool> {
        self.search
            .finds_values_promptly(store, |rules, parts| (self.split)(rules, position, parts))
    }

    fn terms(&mut self, position: &P, to: &mut Terming) -> Result<Option<Sum>> {
        let id = *self.id.get_or_insert_with(|| to.search.add_game(self.rules.clone()));
        self.search.sum(to.store, id, |rules, parts| (self.split)(rules, position, parts)).map(Some)
    }

    fn positions_kept(&self) -> usize {
        self.search.count()
    }
}

/// Searches by the game's own moves, and knows nothing else.
pub fn by_moves<G: Partizan>(game: G, context: &QueryContext) -> Box<dyn Method<G::Position>> {
    let rules = ByMoves::<G::Position>(Box::new(move |from, side, to| {
        game.moves(from, side).try_for_each(|option| {
            to.add(option, false);
            to.end_option()
        })
    }));
    rules.searched(context)
}

/// The moves are behind a pointer, so that games with one type of position share the search's code.
struct ByMoves<P>(Box<MoveLister<P>>);

type MoveLister<P> = dyn Fn(&P, Side, &mut Options<P>) -> Result<()>;

impl<P: Packed> ByMoves<P> {
    fn searched(self, context: &QueryContext) -> Box<dyn Method<P>> {
        Box::new(Searched::new(self, context, |_, position: &P, to| {
            to.add(position.clone(), false)
        }))
    }
}

impl<P: Packed> PartizanRules for ByMoves<P> {
    type Part = P;

    fn moves(&self, from: &P, side: Side, to: &mut Options<P>) -> Result<()> {
        self.0(from, side, to)
    }

    fn heap_bytes(&self, part: &P) -> usize {
        part.heap_bytes()
    }
}
