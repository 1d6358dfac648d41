//! Which positions are left to search, and how long a law is sought for the others.
//!
//! The work of a search is foreseen from the box under a position and from its number of moves.
//! A law gets a small share of that, so a search that would have done loses little.

use super::Stated;
use crate::QueryContext;
use crate::component::{Component, Need};
use outplay_base::{Budget, Error, ErrorKind, Result, UBig};
use outplay_laws::{Game, Law, LawBook, MILLISECOND, Obstacle, Ruling, Sought, Subject};
use std::rc::Rc;

/// A search under a box of this many cells is always short.
pub const SMALL_VOLUME: u128 = 1 << 16;
/// A position is far past this many cells, or this many moves in all.
const FAR_CELLS: u128 = 1 << 26;
const FAR_MOVES: u128 = 1 << 32;
/// Symmetry makes a table of losses at most this many times quicker.
const MAX_SAVING: u128 = 8;
/// A law that is proved already is used from this share of that on.
const NEARER: u128 = 256;
const LITTLE_EFFORT: u64 = 50 * MILLISECOND;
/// For a Grundy value that the answer can do without.
const SPARE_EFFORT: u64 = 60 * MILLISECOND;
const FULL_EFFORT: u64 = 4000 * MILLISECOND;
/// A built-in game has its own theorems for whatever is known of it, and seldom more.
const BUILT_IN_EFFORT: u64 = 1000 * MILLISECOND;
/// After this many short searches, a stream's positions get no more trials.
const MAX_TRIALS: u32 = 16;

/// What a game's own search costs.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// It looks for a period, which answers any position.
    Periodic,
    /// A few steps for each cell of the box, however many moves there are.
    ByCells,
    ByMoves,
}

/// For outcomes and for values, under a position whose largest int is given.
pub type Paces = Box<dyn Fn(i64) -> [Pace; 2]>;

/// The number of cells in the box under a position.
pub fn volume(position: &[UBig]) -> u128 {
    let side = |entry| u128::try_from(entry).unwrap_or(u128::MAX).saturating_add(1);
    position.iter().map(side).fold(1, u128::saturating_mul)
}

/// As a search holds it. The largest int is kept for the code of larger ones.
fn small(position: &[UBig]) -> Option<Vec<i64>> {
    position.iter().map(|entry| entry.try_into().ok().filter(|&it| it < i64::MAX)).collect()
}

pub struct Laws {
    book: LawBook,
    pub is_file: bool,
    pub has_same_moves: bool,
    paces: Paces,
    /// The last that were found, and the largest int that they are for.
    known_paces: Option<([Pace; 2], i64)>,
    /// By need: positions with no more cells than this are searched.
    near: [u128; 3],
    /// The least volume for which the game's own methods have fallen short.
    failed: Option<u128>,
    has_law: bool,
    trials: u32,
    /// Why the last law that was sought is not there.
    why_not: String,
    budget: Budget,
}

impl Laws {
    /// None for a game that can have no law, or if none is wanted.
    pub fn of(
        name: &str,
        component: &dyn Component,
        context: &QueryContext,
    ) -> Result<Option<Self>> {
        let kind = component.kind();
        let is_modelled = !(kind.is_scored || kind.may_cycle || kind.has_draw)
            && !(kind.splits && (kind.is_partizan || context.misere))
            && component.notation() == crate::component::Notation::Numbers;
        let is_wanted = !context.plain && matches!(context.keeping, crate::CheckpointMode::Nothing);
        let Some(stated) = (is_modelled && is_wanted).then(|| component.stated()).flatten() else {
            return Ok(None);
        };
        let is_file = matches!(stated, Stated::File(_));
        let has_same_moves = !matches!(stated, Stated::Text { has_same_moves: false, .. });
        let rules = match stated.rules(name, &context.budget) {
            Ok(rules) => rules,
            // Its parameters are past the limits of the language.
            Err(_) => return context.budget.check().map(|()| None),
        };
        Ok(Some(Self {
            book: LawBook::new(&rules, context.misere, &context.budget),
            is_file,
            has_same_moves,
            paces: component.paces(),
            known_paces: None,
            near: [SMALL_VOLUME; 3],
            failed: None,
            has_law: false,
            trials: 0,
            why_not: String::new(),
            budget: context.budget.clone(),
        }))
    }

    pub fn game(&mut self, length: usize) -> Rc<Game> {
        self.book.game(length)
    }

    /// Adds to the error of a search what became of the law.
    pub fn explained(&self, error: &Error) -> Error {
        let why = &self.why_not;
        let message = format!("{error}\nNo law stands in for the search: {why}");
        match error.kind() {
            _ if why.is_empty() || error.to_string().contains(why) => error.clone(),
            ErrorKind::Input => Error::input(message),
            _ => Error::limit(message),
        }
    }

    /// A fault or a cycle may lie where the question never goes, so it only means that no law is there.
    fn noted<T>(&mut self, sought: Result<Sought<T>>) -> Result<Sought<T>> {
        let sought = match sought {
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit) => {
                self.budget.check()?;
                Err(Obstacle::Fragment(error.to_string()))
            }
            sought => sought?,
        };
        match &sought {
            Ok(_) => (self.has_law, self.why_not) = (true, String::new()),
            Err(Obstacle::Fragment(text)) => self.why_not.clone_from(text),
            Err(Obstacle::Termination) => self.why_not = Obstacle::Termination.to_string(),
            Err(obstacle) => self.why_not = format!("so far {obstacle}; `law` looks further"),
        }
        Ok(sought)
    }

    fn seek(&mut self, position: &[UBig], grundy: Need, effort: u64) -> Result<Sought<Ruling>> {
        let outcome = self.book.ruling(position, Subject::Outcome, effort);
        let ruling = match self.noted(outcome)? {
            Ok(ruling) if grundy > Need::Unwanted && ruling.lacks_value()? => ruling,
            sought => return Ok(sought),
        };
        if grundy == Need::IfCheap {
            return Ok(Ok(self.of_values(position)?.unwrap_or(ruling)));
        }
        let values = self.book.ruling(position, Subject::Grundy, effort);
        let values = self.noted(values)?;
        Ok(values.inspect_err(|_| self.why_not.insert_str(0, "for the Grundy values, ")))
    }

    /// What a law may take in place of the search from a position. None if that is short.
    fn effort(&mut self, position: &[i64], grundy: Need) -> Option<u64> {
        let cells = Some(self.book.cells(position)).filter(|&cells| cells > SMALL_VOLUME)?;
        let nearer = if self.has_law && grundy == Need::Unwanted { NEARER } else { 1 };
        let (work, far, share) = match self.pace(position, grundy) {
            Pace::Periodic => return None,
            Pace::ByCells if position.len() > 1 => (cells, 4 * FAR_CELLS, 256),
            Pace::ByCells => (cells, 4 * FAR_CELLS, 16),
            Pace::ByMoves => {
                // To store a position costs as much as many moves do.
                let moves = cells.min(self.book.breadth(position).into());
                (cells.saturating_mul(moves.max(FAR_MOVES / FAR_CELLS)), FAR_MOVES, 128)
            }
        };
        let effort = (work / share).clamp(LITTLE_EFFORT.into(), FULL_EFFORT.into()) as u64;
        (work > far / nearer).then_some(effort)
    }

    fn pace(&mut self, position: &[i64], grundy: Need) -> Pace {
        let largest = position.iter().copied().max().unwrap_or(0);
        self.known_paces.take_if(|known| known.1 < largest / 2);
        let known = self.known_paces.get_or_insert_with(|| ((self.paces)(largest), largest));
        known.0[usize::from(grundy > Need::Unwanted)]
    }

    fn full_effort(&self) -> u64 {
        if self.is_file { FULL_EFFORT } else { BUILT_IN_EFFORT }
    }

    /// For a sorted position. None if it is left to the game's own methods, and an error if those
    /// can be seen to fail.
    pub fn ruling(&mut self, position: &[UBig], grundy: Need) -> Result<Option<Ruling>> {
        let (volume, small) = (volume(position), small(position));
        let has_failed = self.failed.is_some_and(|failed| volume >= failed);
        let Some(small) = small.as_ref().filter(|_| self.is_file && !has_failed) else {
            if !self.is_file && !has_failed {
                return Ok(None);
            }
            return match self.seek(position, grundy, self.full_effort())? {
                Err(_) if self.is_file && small.is_none() => Err(self.past_search()),
                sought => Ok(sought.ok()),
            };
        };
        if volume <= self.near[grundy as usize] {
            return Ok(None);
        }
        let Some(effort) = self.effort(small, grundy) else { return Ok(None) };
        let wants_values = grundy > Need::Unwanted;
        for effort in [LITTLE_EFFORT].into_iter().chain((effort > LITTLE_EFFORT).then_some(effort))
        {
            // Moves such as halving reach few of the cells.
            if !self.has_law && self.book.is_near(small, wants_values, effort / 16)? {
                self.trials += 1;
                if self.trials > MAX_TRIALS {
                    self.near[grundy as usize] = volume;
                }
                return Ok(None);
            }
            match self.seek(position, grundy, effort)? {
                Ok(ruling) => return Ok(Some(ruling)),
                Err(Obstacle::Fragment(_) | Obstacle::Termination) => break,
                Err(_) => {}
            }
        }
        self.ensure_fits(small, grundy)?;
        self.near[grundy as usize] = volume;
        Ok(None)
    }

    /// With its symmetric coordinates ascending. None if no position has its length.
    pub fn sorted(&mut self, position: &[UBig]) -> Option<Vec<UBig>> {
        self.book.has_length(position.len()).then(|| self.game(position.len()).sorted(position))
    }

    /// From a law of Grundy values, if one is quickly found.
    pub fn of_values(&mut self, position: &[UBig]) -> Result<Option<Ruling>> {
        let values = self.book.ruling(position, Subject::Grundy, SPARE_EFFORT);
        Ok(self.noted(values)?.ok())
    }

    fn past_search(&self) -> Error {
        self.explained(&Error::input(
            "overflow: in a search, a rules file's ints have 64 bits, so the largest is 2^63 - 1",
        ))
    }

    fn ensure_fits(&mut self, position: &[i64], grundy: Need) -> Result<()> {
        let (chain, block) = (self.book.chain(position), self.book.block(position));
        let bytes = match (self.pace(position, grundy), grundy > Need::Unwanted) {
            (Pace::ByMoves, true) => chain.saturating_mul(16).max(block),
            // A search for outcomes passes over most of the block.
            (Pace::ByMoves, false) => chain.saturating_mul(16).max(block >> 16),
            (_, true) => chain.max(block / 2),
            (_, false) => chain / 8,
        };
        match self.budget.ensure_fits("the search", bytes) {
            Err(error)
                if !self.book.is_near(position, grundy > Need::Unwanted, 4 * LITTLE_EFFORT)? =>
            {
                let error = Error::limit(format!("{error}, and --plain searches regardless"));
                Err(self.explained(&error))
            }
            _ => Ok(()),
        }
    }

    /// For a position that the game's own methods have not settled. A law, if there is one,
    /// answers it and all larger ones from now on.
    pub fn take_over(&mut self, position: &[UBig], grundy: Need) -> Result<bool> {
        let is_found =
            self.has_same_moves && self.seek(position, grundy, self.full_effort())?.is_ok();
        if is_found {
            self.failed = self.failed.into_iter().chain([volume(position)]).min();
        }
        Ok(is_found)
    }

    /// Whether a table lists the P-positions of a box about as soon as a law could be sought.
    fn are_losses_near(&mut self, corner: &[i64], cells: u128) -> bool {
        // It solves one ordering of the symmetric coordinates, but has a bit for each and visits all the losses.
        let game = self.game(corner.len());
        let places = game.rules.groups.iter().flat_map(|it| 1..=it.len() as u128);
        let saving = places.fold(1, |orderings, place| MAX_SAVING.min(orderings * place));
        cells / saving <= 4 * FAR_CELLS
            && self.budget.fits(cells / 4)
            && self.pace(corner, Need::Unwanted) == Pace::ByCells
    }

    /// What a law may take in place of a visit to each row of a box, or to each P-position. None if
    /// that is short.
    pub fn effort_for_rows(
        &mut self,
        ends: &[(UBig, UBig)],
        grundy: Need,
        only_losses: bool,
    ) -> Option<u64> {
        let rows = volume(&Vec::from_iter(ends.iter().map(|(least, most)| most - least)));
        let share = if self.is_file { 256 } else { 4 };
        let for_rows = (rows / share).clamp(LITTLE_EFFORT.into(), FULL_EFFORT.into()) as u64;
        let for_rows = (rows > FAR_CELLS * if self.is_file { 4 } else { 1 }).then_some(for_rows);
        let most = Vec::from_iter(ends.iter().map(|end| end.1.clone()));
        match small(&self.game(ends.len()).sorted(&most)) {
            None => Some(FULL_EFFORT),
            Some(_) if !self.is_file => for_rows,
            Some(corner) if only_losses && self.are_losses_near(&corner, volume(&most)) => None,
            Some(corner) => self.effort(&corner, grundy).max(for_rows),
        }
    }

    pub fn law(
        &mut self,
        ends: &[(UBig, UBig)],
        of: Subject,
        effort: u64,
    ) -> Result<Option<Rc<Law>>> {
        let law = self.book.law(ends, of, effort);
        Ok(self.noted(law)?.ok())
    }
}
