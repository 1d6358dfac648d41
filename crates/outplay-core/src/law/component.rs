//! A game whose far positions are answered by a proved law, and whose others by its own methods.
//! It takes the game's place once a law is found. A part is in the code of [`encode`].

use super::Laws;
use crate::component::{
    Component, Given, HeapKind, Kind, Listing, MoveBuffer, Need, Notation, Part, Scope, Solved,
    Step,
};
use crate::impartial::{decode, encode};
use crate::move_list::{MAX_LISTED, MoveKeys, MoveList};
use crate::partizan::{Detail, Method, Summary};
use crate::play::{Shown, draw};
use crate::query::Type;
use crate::{Basis, QueryContext};
use outplay_base::words::join;
use outplay_base::{Datum, Error, Record, Result, UBig, number};
use outplay_engines::partizan::{Side, Store, Value};
use outplay_engines::sequence::Sequence;
use outplay_engines::states::{Tag, WIN};
use outplay_laws::{Aim, Moves, Ruling};
use outplay_rules::Rules;
use std::cell::RefCell;
use std::rc::Rc;

pub const THEOREM: Basis = Basis::Theorem("the game's law, proved from its rules; `law` states it");

pub struct ByLaw {
    own: Box<dyn Component>,
    laws: Rc<RefCell<Laws>>,
    /// The part that was solved last, if the law did that.
    last: Option<(Part, Ruling)>,
    /// Whether the rows of a table are left to the game's own tables.
    has_own_rows: bool,
    basis: Basis,
}

pub fn steps(moves: Moves) -> MoveList<Step> {
    let step = |(left, rule): (Vec<Vec<UBig>>, usize)| Step {
        left: left.iter().map(|part| encode(part)).collect(),
        rule,
    };
    MoveList::counted(moves.count, moves.listed.into_iter().map(step).collect())
}

pub fn add_move(step: &Step, again: bool, to: &mut MoveBuffer) -> Result<()> {
    let mut options = outplay_engines::states::Options { words: vec![0] };
    for part in &step.left {
        options.words.extend([part.len() as i64].iter().chain(part));
    }
    options.words[0] = Tag::new(step.rule, again, false).with_length(options.words.len());
    to.extend(&options)
}

impl ByLaw {
    pub fn new(own: Box<dyn Component>, laws: &Rc<RefCell<Laws>>) -> Self {
        Self { own, laws: laws.clone(), last: None, has_own_rows: true, basis: Basis::Search }
    }

    /// Whether the game's own methods cannot even read it.
    fn is_huge(&self, part: &[i64]) -> bool {
        self.own.rules_file().is_some() && part.contains(&i64::MAX)
    }

    fn ensure_small(&self, part: &[i64]) -> Result<()> {
        let why = "this needs a search, and no --memory is enough for an int of 2^63 or more";
        if self.is_huge(part) { Err(Error::limit(why)) } else { Ok(()) }
    }

    fn ruling(&self, part: &[i64], grundy: Need) -> Result<Option<Ruling>> {
        self.laws.borrow_mut().ruling(&decode(part), grundy)
    }

    fn own_values(&mut self, part: &[i64]) -> Result<&mut dyn Method<[i64]>> {
        self.ensure_small(part)?;
        self.own.values().ok_or_else(|| Error::input("this game has no canonical forms"))
    }
}

impl Component for ByLaw {
    fn kind(&self) -> Kind {
        self.own.kind()
    }

    fn rules_file(&self) -> Option<&Rules> {
        self.own.rules_file()
    }

    fn explain(&mut self) -> Result<()> {
        self.own.explain()
    }

    fn notation(&self) -> Notation {
        self.own.notation()
    }

    fn read(&mut self, text: &str) -> Result<Given> {
        let position = number::naturals(text).unwrap_or_default();
        if !self.is_huge(&encode(&position)) {
            return self.own.read(text);
        }
        let sorted = self.laws.borrow_mut().sorted(&position);
        // The game's own reader words the fault of a wrong length.
        let Some(sorted) = sorted else {
            return self.own.read(&join(vec![0; position.len()], ","));
        };
        let part = encode(&sorted);
        let is_inside = self.ruling(&part, Need::Unwanted)?.is_some_and(|it| it.is_in_domain());
        let outside = || {
            Error::input(format!(
                "({:.200}) is outside the domain: it does not satisfy the `where` of the file's `position`",
                join(&position, ", ")
            ))
        };
        let part = is_inside.then_some(part).ok_or_else(outside);
        Ok(Given { shown: position.into(), entries: None, part })
    }

    fn start(&mut self) -> Result<Given> {
        self.own.start()
    }

    fn enter(&mut self, entries: &[i64], part: &mut Part) -> Result<bool> {
        if !self.is_huge(entries) || entries.iter().any(|&entry| entry < 0) {
            return self.own.enter(entries, part);
        }
        Ok(self.read(&join(entries, ","))?.part.map(|it| *part = it).is_ok())
    }

    fn write(&self, part: &[i64]) -> Datum {
        if self.is_huge(part) { decode(part).into() } else { self.own.write(part) }
    }

    fn show(&self, part: &[i64]) -> Shown {
        if self.is_huge(part) { draw::heaps(&decode(part)) } else { self.own.show(part) }
    }

    fn splits(&self) -> bool {
        self.own.splits()
    }

    fn ignores_order(&self, part: &[i64]) -> bool {
        self.own.ignores_order(&vec![0; decode(part).len()])
    }

    /// The largest moves come first, since they hold out longest.
    fn options(&mut self, from: &[i64], side: usize, to: &mut MoveBuffer) -> Result<Listing> {
        let Some(ruling) = self.ruling(from, Need::Unwanted)? else {
            return self.own.options(from, side, to);
        };
        if ruling.has_ended() && self.kind().has_win {
            return Ok(Listing::Over((!ruling.loses(side)?).into()));
        }
        let moves = steps(ruling.moves(&Aim::Any(side), MAX_LISTED)?);
        for step in moves.some().iter().rev() {
            let left = Vec::from_iter(step.left.iter().map(|part| decode(part)));
            let again = !self.kind().is_plain && ruling.move_to(side, &left)? == Some(true);
            add_move(step, again, to)?;
        }
        Ok(if moves.all().is_some() { Listing::Whole } else { Listing::Partial })
    }

    fn describe_move(&self, from: &[i64], to: &[i64]) -> Option<String> {
        self.own.rules_file().is_none().then(|| self.own.describe_move(from, to)).flatten()
    }

    fn split(&mut self, part: &[i64], to: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
        self.ensure_small(part).and_then(|()| self.own.split(part, to))
    }

    fn heap_kind(&self) -> Option<HeapKind> {
        self.own.heap_kind()
    }

    fn dedup_moves(&self, steps: &mut Vec<Step>) {
        self.own.dedup_moves(steps);
    }

    fn move_key_names(&self) -> Vec<(&'static str, Type)> {
        self.own.move_key_names()
    }

    fn move_keys(&self, from: &[i64], steps: &MoveList<Step>) -> Option<MoveKeys> {
        self.own.move_keys(from, steps)
    }

    fn foresee_search(&mut self, part: &[i64]) -> Result<u128> {
        self.ensure_small(part)?;
        match self.ruling(part, Need::Unwanted)? {
            Some(_) => Ok(super::volume(&decode(part))),
            None => self.own.foresee_search(part),
        }
    }

    fn solve(&mut self, part: &[i64], side: usize, grundy: Need) -> Result<Option<Solved>> {
        self.last = None;
        let Some(ruling) = self.ruling(part, grundy)? else {
            return self.own.solve(part, side, grundy);
        };
        let (kind, loses) = (self.kind(), ruling.loses(side)?);
        let zero = (loses && kind.has_grundy()).then_some(UBig::ZERO);
        let solved = Solved { result: (!loses).into(), grundy: ruling.grundy()?.or(zero) };
        (self.last, self.basis) = (Some((part.into(), ruling)), THEOREM);
        Ok(Some(solved))
    }

    fn moves_to(&mut self, part: &[i64], grundy: &UBig) -> Result<Option<MoveList<Step>>> {
        let Some((_, mut ruling)) = self.last.clone().filter(|last| last.0 == part) else {
            return self.own.moves_to(part, grundy);
        };
        if !grundy.is_zero() && ruling.grundy()?.is_none() {
            // A lost part has the value 0 without a law of values, but its moves have not.
            match self.laws.borrow_mut().of_values(&decode(part))? {
                Some(values) => ruling = values,
                None => return Ok(Some(MoveList::counted(None, Vec::new()))),
            }
        }
        let aim = if grundy.is_zero() { Aim::Win(0) } else { Aim::Value(grundy) };
        Ok(Some(steps(ruling.moves(&aim, MAX_LISTED)?).regrouped(|it| self.own.dedup_moves(it))))
    }

    fn values(&mut self) -> Option<&mut dyn Method<[i64]>> {
        if self.own.values().is_some() { Some(self) } else { None }
    }

    fn detail(&self, part: &[i64]) -> Detail {
        match self.ruling(part, Need::IfCheap) {
            Ok(None) => self.own.detail(part),
            _ => Detail::Outcome,
        }
    }

    fn take_basis(&mut self) -> Basis {
        std::mem::take(&mut self.basis).and(self.own.take_basis())
    }

    fn check_ranges(&mut self, least: &[UBig], most: &[UBig]) -> Result<()> {
        if self.is_huge(&encode(most)) && self.laws.borrow_mut().sorted(most).is_some() {
            return Ok(());
        }
        self.own.check_ranges(least, most)
    }

    fn prepare(&mut self, scope: Option<Scope>) -> Result<()> {
        let corner = scope.as_ref().and_then(|it| self.laws.borrow_mut().sorted(&it.largest));
        let need = scope.as_ref().map_or(Need::Unwanted, |scope| scope.grundy);
        let ruling = corner.map(|corner| self.ruling(&encode(&corner), need)).transpose()?;
        self.has_own_rows = ruling.flatten().is_none();
        self.own.prepare(scope.filter(|_| self.has_own_rows))
    }

    fn look_up_run(&mut self, first: &[i64], values: &mut [i64]) -> bool {
        self.has_own_rows && self.own.look_up_run(first, values)
    }

    fn for_each_loss(&mut self, visit: &mut dyn FnMut(&[i64]) -> Result<()>) -> Option<Result<()>> {
        self.has_own_rows.then(|| self.own.for_each_loss(visit)).flatten()
    }

    fn sequence(&mut self) -> Result<Option<&mut Sequence>> {
        self.own.sequence()
    }

    fn outcome_pattern(&mut self, context: &QueryContext) -> Option<Result<Record>> {
        self.own.outcome_pattern(context)
    }

    fn work(&self) -> u64 {
        self.own.work()
    }
}

/// A law gives a partizan game no values, only the outcome of a part on its own.
impl Method<[i64]> for ByLaw {
    fn value(&mut self, store: &mut Store, part: &[i64]) -> Result<Value> {
        self.own_values(part)?.value(store, part)
    }

    fn wins(&mut self, store: &mut Store, part: &[i64], rest: Value, mover: Side) -> Result<bool> {
        if rest == Value::ZERO && self.ruling(part, Need::IfCheap)?.is_some() {
            let solved = self.solve(part, mover as usize, Need::IfCheap)?;
            return Ok(solved.is_some_and(|it| it.result == WIN));
        }
        self.own_values(part)?.wins(store, part, rest, mover)
    }

    fn summary(&mut self, store: &mut Store, part: &[i64]) -> Result<Summary> {
        self.own_values(part)?.summary(store, part)
    }
}
