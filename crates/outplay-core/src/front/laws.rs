//! Where the front turns to a proved law: as a far position is read, when a game's own methods
//! fall short, and for a count over ranges that are too long to visit.

use super::moves::Move;
use super::solution::{Demand, Found, Solution};
use super::{Front, Placed, Summand};
use crate::component::{Given, MoveBuffer, Need, Notation, Part, Solved, Step};
use crate::impartial::{decode, encode};
use crate::law::{ByLaw, Laws, SMALL_VOLUME, Subject, add_move, steps, volume};
use crate::move_list::{MAX_LISTED, MoveList};
use crate::query::Type;
use crate::{Basis, QueryContext, Verb};
use outplay_base::words::join;
use outplay_base::{Error, ErrorKind, IBig, Result, UBig, number};
use outplay_laws::{Aim, Ruling};
use outplay_rules::structure::Filter;
use replace_with::replace_with_or_abort;
use std::cell::RefCell;
use std::rc::Rc;

/// No visit to this many rows would end.
const MAX_ROWS: u128 = 1 << 50;

/// What a game of the front knows of its laws.
pub struct Consulted {
    /// None until a position is large enough to ask.
    laws: Option<Option<Rc<RefCell<Laws>>>>,
    /// Whether the component is a [`ByLaw`].
    is_in_force: bool,
    /// What was taken from the component, to see if it is a conjecture.
    pub(super) basis: Basis,
    context: QueryContext,
}

impl Consulted {
    pub fn new(context: &QueryContext) -> Self {
        Self { laws: None, is_in_force: false, basis: Basis::Search, context: context.clone() }
    }
}

fn volume_of_part(part: &[i64]) -> u128 {
    part.iter().fold(1, |all, &it| all.saturating_mul(u128::from(it.unsigned_abs()) + 1))
}

/// How much a question wants values, as far as its columns tell.
fn wanted(context: &QueryContext) -> Need {
    match context.names("grundy") {
        true => Need::Required,
        false if context.wants("value") => Need::IfCheap,
        false => Need::Unwanted,
    }
}

impl Summand {
    fn laws(&mut self) -> Result<Option<Rc<RefCell<Laws>>>> {
        let Consulted { laws, context, .. } = &mut self.consulted;
        if laws.is_none() {
            let found = Laws::of(self.params.name(), &*self.component, context)?;
            *laws = Some(found.map(|it| Rc::new(RefCell::new(it))));
        }
        Ok(laws.clone().flatten())
    }

    fn put_in_force(&mut self, laws: &Rc<RefCell<Laws>>) {
        if !std::mem::replace(&mut self.consulted.is_in_force, true) {
            replace_with_or_abort(&mut self.component, |own| Box::new(ByLaw::new(own, laws)));
        }
    }

    pub(super) fn read_start(&mut self, context: &QueryContext) -> Result<Given> {
        let given = self.component.start()?;
        let is_on_ints =
            self.component.notation() == Notation::Numbers && self.component.rules_file().is_some();
        match given.entries.as_ref().filter(|it| is_on_ints && volume_of_part(it) > SMALL_VOLUME) {
            Some(entries) => self.read_text(&join(entries, ","), context),
            None => Ok(given),
        }
    }

    /// Reads a position, which in a rules file with a law may have ints of any size.
    pub(super) fn read_text(&mut self, text: &str, context: &QueryContext) -> Result<Given> {
        let given = self.component.read(text);
        let position = match &given {
            _ if self.consulted.is_in_force || self.component.rules_file().is_none() => {
                return given;
            }
            Ok(Given { part: Ok(part), .. }) if volume_of_part(part) > SMALL_VOLUME => {
                Vec::from_iter(part.iter().map(|entry| UBig::from(entry.unsigned_abs())))
            }
            Err(_) => number::naturals(text).unwrap_or_default(),
            _ => return given,
        };
        let is_huge = position.iter().any(|entry| *entry >= UBig::from(i64::MAX as u64));
        let Some(laws) = (is_huge || given.is_ok()).then(|| self.laws()).transpose()?.flatten()
        else {
            return given;
        };
        let Some(sorted) = laws.borrow_mut().sorted(&position) else { return given };
        let ruling = laws.borrow_mut().ruling(&sorted, wanted(context));
        match ruling {
            Ok(None) => given,
            Ok(Some(_)) => {
                self.put_in_force(&laws);
                self.component.read(text)
            }
            // The very largest int may yet be searched, but a law's code for parts cannot hold it.
            Err(_) if is_huge && given.is_ok() => {
                self.consulted.laws = Some(None);
                given
            }
            Err(error) => Err(error),
        }
    }

    /// Whether a law answers from now on for a part that the game's own methods cannot settle.
    pub fn turn_to_law(&mut self, part: &[i64], grundy: Need) -> Result<bool> {
        self.consulted.context.budget.check()?;
        let Some(laws) = self.laws()? else { return Ok(false) };
        let is_readable =
            self.consulted.is_in_force || !laws.borrow().is_file || !part.contains(&i64::MAX);
        let is_found = is_readable && laws.borrow_mut().take_over(&decode(part), grundy)?;
        if is_found {
            self.put_in_force(&laws);
        }
        Ok(is_found)
    }

    /// As the component solves it, but with a law in place of a conjecture or a search that fails.
    #[inline]
    pub(super) fn solve_by_own_means(
        &mut self,
        part: &[i64],
        side: usize,
        grundy: Need,
    ) -> Result<Option<Solved>> {
        match self.component.solve(part, side, grundy) {
            Ok(solved)
                if matches!(self.consulted.laws, Some(None))
                    || volume_of_part(part) <= SMALL_VOLUME =>
            {
                Ok(solved)
            }
            solved => self.reconsider(solved, part, side, grundy),
        }
    }

    fn reconsider(
        &mut self,
        solved: Result<Option<Solved>>,
        part: &[i64],
        side: usize,
        grundy: Need,
    ) -> Result<Option<Solved>> {
        let basis = self.component.take_basis();
        let falls_short = match &solved {
            Ok(_) => basis.is_conjecture(),
            Err(error) => error.kind() == ErrorKind::Limit && volume_of_part(part) > SMALL_VOLUME,
        };
        if falls_short && self.turn_to_law(part, grundy)? {
            return self.component.solve(part, side, grundy);
        }
        self.consulted.basis = self.consulted.basis.and(basis);
        match self.consulted.laws.clone().flatten().filter(|_| falls_short) {
            Some(laws) => solved.map_err(|error| laws.borrow().explained(&error)),
            None => solved,
        }
    }

    /// What a law says of a part, if it is one that a law answers.
    pub fn ruling(&mut self, part: &[i64], grundy: Need) -> Result<Option<Ruling>> {
        match self.consulted.laws.clone().flatten().filter(|_| self.consulted.is_in_force) {
            Some(laws) => laws.borrow_mut().ruling(&decode(part), grundy),
            None => Ok(None),
        }
    }
}

impl Solution<'_> {
    /// For a partizan part on its own. An impartial one has its moves to a value.
    pub(super) fn moves_by_law(&mut self, side: usize) -> Result<Option<MoveList<Move>>> {
        let ([Placed { game, part }], true) = (self.parts, self.front.kind.is_partizan) else {
            return Ok(None);
        };
        let need = if self.front.has_values() { Need::IfCheap } else { Need::Unwanted };
        let Some(ruling) = self.front.games[*game].ruling(part, need)? else { return Ok(None) };
        let moves = steps(ruling.moves(&Aim::Win(side), MAX_LISTED)?);
        self.in_each_part(|_, _| Ok(moves.clone())).map(Some)
    }
}

impl Front {
    /// Some of the moves that win, each with the place of its part.
    pub fn some_winning_moves(
        &mut self,
        parts: &[Placed],
        side: usize,
    ) -> Result<Vec<(usize, Step)>> {
        let (demand, found) = (Demand::default(), &mut Found::default());
        let mut solution = Solution { front: self, parts, demand, found };
        Ok(solution.best_moves(side)?.some().iter().map(|it| (it.place, it.step.clone())).collect())
    }

    /// What a typed sum has beside the parts of all other places, if it has those.
    pub fn left_in_place(
        &mut self,
        parts: &[Placed],
        place: usize,
        text: &str,
    ) -> Option<Vec<Part>> {
        let (mut terms, is_file) = (Vec::from_iter(text.split('+')), self.only_file().is_some());
        let mut read = |game: usize, term: &str| {
            // A game's name may come before its numbers.
            let numbers = term.rfind('(').map_or(term, |start| &term[start..]);
            self.games[game].component.read(numbers).ok()?.part.ok()
        };
        let (earlier, later) = (parts[..place].iter(), parts[place + 1..].iter());
        for (other, is_later) in
            earlier.map(|it| (it, false)).chain(later.rev().map(|it| (it, true)))
        {
            // Only the parts of one rules file may come in any order.
            let end = if is_later { terms.len().checked_sub(1)? } else { 0 };
            let mut places = if is_file { 0..terms.len() } else { end..terms.len().min(end + 1) };
            let found =
                places.find(|&it| read(other.game, terms[it]).as_ref() == Some(&other.part))?;
            terms.remove(found);
        }
        terms.into_iter().map(|term| read(parts[place].game, term)).collect()
    }

    /// Adds the move that leaves these parts in place of one that a law answers, if there is one.
    pub fn add_if_legal(
        &mut self,
        from: &Placed,
        side: usize,
        left: &[Part],
        to: &mut MoveBuffer,
    ) -> Result<()> {
        let game = &mut self.games[from.game];
        let Some(ruling) = game.ruling(&from.part, Need::Unwanted)? else { return Ok(()) };
        let again = ruling
            .move_to(game.own_side(side), &Vec::from_iter(left.iter().map(|it| decode(it))))?;
        again.map_or(Ok(()), |again| add_move(&Step { left: left.into(), rule: 0 }, again, to))
    }

    /// Comes before `table` or `check` visits these ranges. It gives the count and the sum if a
    /// law has them, and puts the law in force if even their first row is far.
    pub fn answer_by_law(
        &mut self,
        verb: Verb,
        operands: &[String],
        context: &QueryContext,
    ) -> Result<Option<(UBig, IBig)>> {
        let natural = |[least, most]: [IBig; 2]| {
            Some((least.max(IBig::ZERO).into_parts().1, UBig::try_from(most).ok()?))
        };
        let ends = number::ends_of_ranges(&operands.join(" ")).ok();
        let ends: Option<Vec<_>> = ends.and_then(|ends| ends.into_iter().map(natural).collect());
        let ends = ends.unwrap_or_default();
        let (least, most): (Vec<UBig>, Vec<UBig>) = ends.iter().cloned().unzip();
        let flags = &context.query;
        let is_total =
            verb == Verb::Table && (flags.count || flags.sum.is_some()) && flags.parts.is_none();
        let corner = if is_total { &most } else { &least };
        let Some(laws) =
            (volume(corner) > SMALL_VOLUME).then(|| self.games[0].laws()).transpose()?.flatten()
        else {
            return Ok(None);
        };
        let Some(first) = laws.borrow_mut().sorted(&least) else { return Ok(None) };
        if is_total
            && let Some(totals) = self.total_by_law(&mut laws.borrow_mut(), &ends, context)?
        {
            return Ok(Some(totals));
        }
        // A first row outside the domain, or with no law, is for the table itself to deal with.
        let ruling = laws.borrow_mut().ruling(&first, wanted(context));
        match ruling {
            Ok(Some(_)) => self.games[0].put_in_force(&laws),
            Err(error) if encode(&first).contains(&i64::MAX) => return Err(error),
            _ => {}
        }
        context.budget.check().map(|()| None)
    }

    fn total_by_law(
        &mut self,
        laws: &mut Laws,
        ends: &[(UBig, UBig)],
        context: &QueryContext,
    ) -> Result<Option<(UBig, IBig)>> {
        let (flags, game) = (&context.query, laws.game(ends.len()));
        let names = self.query_names(&self.query_keys(), ends.len(), context)?;
        let compile = |flag, text: &Option<String>, kind| {
            text.as_ref().map(|text| game.query_in(&names, flag, text, kind)).transpose()
        };
        // A query may name keys that only search gives.
        let (Ok(filter), Ok(added)) = (
            compile("--where", &flags.condition, Type::Bool),
            compile("--sum", &flags.sum, Type::Int),
        ) else {
            return Ok(None);
        };
        let (subject, need) = match filter.iter().chain(&added).any(|query| query.uses("grundy")) {
            true => (Subject::Grundy, Need::Required),
            false => (Subject::Outcome, Need::Unwanted),
        };
        let (least, most): (Vec<UBig>, Vec<UBig>) = ends.iter().cloned().unzip();
        let bounds = filter.as_ref().map(|it| Filter::of(it.program())).unwrap_or_default();
        let only_losses = need == Need::Unwanted && self.wants_losses(&bounds);
        let Some(effort) = laws.effort_for_rows(ends, need, only_losses) else { return Ok(None) };
        if !laws.is_file {
            self.component().check_ranges(&least, &most)?;
        }
        let rows = volume(&Vec::from_iter(ends.iter().map(|(least, most)| most - least)));
        let is_endless = rows > MAX_ROWS && !bounds.has_bounds();
        let endless = Error::limit("these ranges are past the limit of 2^50 rows for a search");
        let law = laws.law(ends, subject, effort)?;
        match law.map(|law| law.tally(ends, filter.as_ref(), added.as_ref())) {
            Some(Ok(totals)) => Ok(Some(totals)),
            Some(Err(error)) if error.kind() != ErrorKind::Limit => Err(error),
            Some(Err(error)) if is_endless => Err(Error::limit(format!("{endless}, and {error}"))),
            None if is_endless => Err(laws.explained(&endless)),
            _ => context.budget.check().map(|()| None),
        }
    }
}
