//! Finds values and moves in one impartial game: by its law where it has one, else by a dense
//! table or by search. Everything here is a state, in the sense of [`Impartial::start`].

use super::{Impartial, Known, Law, MoveList, Need, Scope, Searchable};
use crate::component::SOME_WIN;
use crate::{Basis, QueryContext};
use outplay_base::or_try_insert;
use outplay_base::{Error, Result, UBig};
use outplay_engines::dense::{Dense, Layout};
use outplay_engines::search::{Flow, GO_ON, GrundySearch, Position};
use outplay_engines::sequence::{Searched, Sequence};
use std::rc::Rc;

/// How many moves a search may examine for a key that the answer can do without. Counting moves,
/// not seconds, gives the same answer on every machine.
const SPARE_EFFORT: u64 = 10_000_000;
const SPARE_EFFORT_PER_ROW: u64 = 4096;
/// A dense table examines this many moves in the time that search takes for one.
const TABLE_SPEED: u128 = 10;
/// A dense table may have this many cells for each position that is sure to be needed.
const TABLE_WASTE: u128 = 32;
/// How many heaps a law may be shown while the moves of one position are tried.
const MOST_HEAPS_TRIED: u64 = 4_000_000;

/// The engines' loops, compiled for one game. Nothing above them is generic.
pub trait Engines {
    fn rules(&self) -> &dyn Impartial;

    fn moves(&self, from: &[u64], to: &mut dyn FnMut(&[u64]) -> Flow) -> Flow;

    /// A table under this corner, if it takes no more than these cells and this effort.
    fn plan(
        &self,
        corner: &[u64],
        cells: u128,
        effort: Option<u128>,
        context: &QueryContext,
    ) -> Option<Layout>;

    fn fill(&self, layout: Layout, context: &QueryContext) -> Result<Dense>;

    fn new_search(
        &self,
        largest: &[u64],
        rows: u128,
        context: &QueryContext,
    ) -> Result<GrundySearch>;

    fn recall(&self, search: &GrundySearch, state: &[u64]) -> Option<u32>;

    /// None if it takes more than `effort` moves.
    fn value(
        &self,
        search: &mut GrundySearch,
        state: &[u64],
        effort: Option<u64>,
    ) -> Result<Option<u32>>;

    fn values_of_one_heap(&self, context: &QueryContext) -> Result<Sequence>;
}

impl<R: Impartial + Clone> Engines for Searchable<R> {
    fn rules(&self) -> &dyn Impartial {
        &self.0
    }

    fn moves(&self, from: &[u64], mut to: &mut dyn FnMut(&[u64]) -> Flow) -> Flow {
        self.0.moves(from, &mut to)
    }

    fn plan(
        &self,
        corner: &[u64],
        cells: u128,
        effort: Option<u128>,
        context: &QueryContext,
    ) -> Option<Layout> {
        let layout =
            Layout::new(self, corner, cells.min(effort.unwrap_or(cells)), &context.budget)?;
        effort.is_none_or(|effort| layout.is_within(self, effort)).then_some(layout)
    }

    fn fill(&self, layout: Layout, context: &QueryContext) -> Result<Dense> {
        layout.fill(self, context.misere, &context.budget)
    }

    fn new_search(
        &self,
        largest: &[u64],
        rows: u128,
        context: &QueryContext,
    ) -> Result<GrundySearch> {
        GrundySearch::new(self, largest, rows, context.misere, &context.budget)
    }

    fn recall(&self, search: &GrundySearch, state: &[u64]) -> Option<u32> {
        search.recall(self, state)
    }

    fn value(
        &self,
        search: &mut GrundySearch,
        state: &[u64],
        effort: Option<u64>,
    ) -> Result<Option<u32>> {
        match effort {
            Some(effort) => search.value_within(self, state, effort),
            None => search.value(self, state).map(Some),
        }
    }

    fn values_of_one_heap(&self, context: &QueryContext) -> Result<Sequence> {
        let source = match if context.plain { None } else { self.0.source(context)? } {
            Some(source) => source,
            None => Box::new(Searched::new(self.clone(), context.misere, &context.budget)?),
        };
        let values =
            Sequence::new(source, self.0.proof(context.misere), context.limit, &context.budget);
        Ok(values.kept_in(context.keeping.values()))
    }
}

pub struct HeapTables {
    game: Rc<dyn Engines>,
    context: QueryContext,
    law: Option<Box<dyn Law>>,
    table: Option<Dense>,
    /// The strongest need for which a table of this scope has been considered.
    table_considered: Need,
    search: Option<GrundySearch>,
    pub scope: Scope,
    spare_effort: u64,
    /// What the answers rest on, since the caller last took it.
    pub basis: Basis,
}

impl HeapTables {
    pub fn new(game: &Rc<dyn Engines>, context: &QueryContext) -> Result<Self> {
        let has_law = !context.plain || context.keeping.values().is_some();
        Ok(Self {
            law: if has_law { game.rules().law(context)? } else { None },
            game: game.clone(),
            context: context.clone(),
            table: None,
            table_considered: Need::Unwanted,
            search: None,
            scope: Scope::default(),
            spare_effort: 0,
            basis: Basis::Search,
        })
    }

    pub fn prepare(&mut self, scope: Scope) -> Result<()> {
        (self.spare_effort, self.table_considered) = (SPARE_EFFORT, Need::Unwanted);
        self.scope = scope;
        self.law.as_mut().map_or(Ok(()), |law| law.prepare(&self.scope))
    }

    /// For one more row of the prepared scope.
    pub fn row(&mut self, state: &[UBig], grundy: Need) -> Result<Known> {
        self.spare_effort = SPARE_EFFORT.min(self.spare_effort + SPARE_EFFORT_PER_ROW);
        self.known(state, grundy)
    }

    /// The dense table, if the rows so far have called for one.
    pub fn table(&self) -> Option<&Dense> {
        self.table.as_ref()
    }

    pub fn known(&mut self, state: &[UBig], grundy: Need) -> Result<Known> {
        match self.by_law(state)? {
            Some(known) if known.grundy.is_some() || grundy == Need::Unwanted => Ok(known),
            Some(known) if grundy == Need::IfCheap => {
                Ok(Known { grundy: self.search_briefly(state)?.map(UBig::from), ..known })
            }
            _ => Ok(Known::grundy(self.search_fully(state)?, Basis::Search)),
        }
    }

    /// As `look_up_run`, from a law that is no conjecture. An error is left for its own row.
    pub fn run_by_law(&mut self, first: &[i64], values: &mut [i64]) -> bool {
        let mut state = self.scope.largest.clone();
        state.iter_mut().zip(first).for_each(|(heap, it)| *heap = it.unsigned_abs().into());
        values.iter_mut().all(|value| {
            let known = self.by_law(&state).ok().flatten().filter(|it| !it.basis.is_conjecture());
            state[first.len() - 1] += 1u8;
            let found = known.and_then(|known| match known.grundy.map(i64::try_from) {
                _ if self.scope.grundy == Need::Unwanted => Some(SOME_WIN * i64::from(known.wins)),
                grundy => grundy?.ok(),
            });
            found.map(|found| *value = found).is_some()
        })
    }

    fn by_law(&mut self, state: &[UBig]) -> Result<Option<Known>> {
        self.law.as_mut().map_or(Ok(None), |law| law.known(state))
    }

    fn recall(&self, state: &[u64]) -> Option<u32> {
        let in_table = self.table.as_ref().and_then(|table| table.get(state));
        in_table.or_else(|| self.game.recall(self.search.as_ref()?, state))
    }

    /// Fills a table of the whole scope, if most of it is needed and `need` is worth it.
    fn consider_table(&mut self, need: Need) -> Result<()> {
        if self.context.plain || self.table_considered >= need {
            return Ok(());
        }
        self.table_considered = need;
        let Some(corner) = narrow(&self.scope.largest) else { return Ok(()) };
        let (game, context, rows) = (&self.game, &self.context, self.scope.rows);
        let needed = game.rules().least_stored(&corner).max(rows).max(256);
        let effort = rows.saturating_mul(SPARE_EFFORT_PER_ROW.into());
        let effort = effort.min(u64::MAX.into()) + TABLE_SPEED * u128::from(SPARE_EFFORT);
        let effort = (need < Need::Required).then_some(effort);
        let plan = |corner: &[u64], cells: u128| game.plan(corner, cells, effort, context);
        let Some(exact) = plan(&corner, needed.saturating_mul(TABLE_WASTE)) else { return Ok(()) };
        // In a stream of positions, a roomier table saves filling one for each.
        let roomy = self
            .table
            .take()
            .and_then(|old| plan(&old.corner_with(&corner)?, 4 * (old.cells() + exact.cells())));
        self.table = Some(game.fill(roomy.unwrap_or(exact), context)?);
        Ok(())
    }

    fn search(&mut self) -> Result<(&mut GrundySearch, &dyn Engines)> {
        let Self { search, game, scope, context, .. } = self;
        let largest = || narrow(&scope.largest).unwrap_or_default();
        Ok((or_try_insert(search, || game.new_search(&largest(), scope.rows, context))?, &**game))
    }

    fn look_up(&mut self, state: &[u64], need: Need) -> Result<Option<u32>> {
        if let Some(value) = self.recall(state) {
            return Ok(Some(value));
        }
        self.consider_table(need)?;
        Ok(self.table.as_ref().and_then(|table| table.get(state)))
    }

    fn search_fully(&mut self, state: &[UBig]) -> Result<u32> {
        let state = narrow(state).ok_or_else(past_search)?;
        if let Some(value) = self.look_up(&state, Need::Required)? {
            return Ok(value);
        }
        let (search, game) = self.search()?;
        game.value(search, &state, None)?.ok_or_else(past_search)
    }

    fn search_briefly(&mut self, state: &[UBig]) -> Result<Option<u32>> {
        let Some(state) = narrow(state) else { return Ok(None) };
        if let Some(value) = self.look_up(&state, Need::IfCheap)? {
            return Ok(Some(value));
        }
        let (effort, stored) = (self.spare_effort, self.game.rules().least_stored(&state));
        // At worst every move examined is a new position on the stack.
        let most_bytes = u128::from(effort) * 8 * state.len().saturating_sub(6) as u128;
        let effort = if most_bytes > 1 << 28 { (1 << 25) / state.len() as u64 } else { effort };
        if stored > u128::from(SPARE_EFFORT / 64) || !self.context.budget.fits(stored * 256) {
            return Ok(None);
        }
        let (search, game) = self.search()?;
        let before = search.moves_examined();
        let value = game.value(search, &state, Some(effort));
        let spent = search.moves_examined() - before;
        self.spare_effort = self.spare_effort.saturating_sub(spent);
        match value {
            // Running out of memory for a key that can be left out is no reason to fail.
            Err(error) if error.kind() == outplay_base::ErrorKind::Limit => {
                (self.search, self.spare_effort) = (None, 0);
                self.context.budget.check().map(|()| None)
            }
            value => value,
        }
    }

    /// The moves from a state that is known to those with the value `target`.
    pub fn moves_to(&mut self, state: &[UBig], target: &UBig) -> Result<MoveList> {
        // No move keeps the value.
        if self.known(state, Need::Unwanted)?.grundy.as_ref() == Some(target) {
            return Ok(MoveList::none());
        }
        let by_law = self.law.as_mut().map(|law| law.moves_to(state, target)).transpose()?;
        if let Some(moves) = by_law.flatten() {
            return Ok(moves);
        }
        let from = narrow(state);
        let mut trial = Trial::new(&self.context);
        let flow = if let Some(from) = from.as_ref().filter(|from| self.recall(from).is_some()) {
            let target = u32::try_from(target).ok();
            self.game.moves(from, &mut |option| {
                trial.note(Ok(Some(self.recall(option) == target)), || widen(option))
            })
        } else if let Some(mut options) =
            self.law.as_ref().and_then(|law| law.candidates(state, target))
        {
            options.try_for_each(|option| {
                trial.note(self.has_value(&option, target), || option.clone())?;
                if trial.found.is_empty() { GO_ON } else { trial.spend(option.len()) }
            })
        } else if let Some(from) = from {
            // A law may know a position with more moves than can be tried.
            self.game.clone().moves(&from, &mut |option| {
                trial.note(self.has_value(&widen(option), target), || widen(option))?;
                trial.spend(option.len())
            })
        } else {
            Flow::Break(())
        };
        trial.fault.and(self.game.rules().fault())?;
        Ok(match flow {
            GO_ON => MoveList::complete(trial.found)
                .regrouped(|moves| self.game.rules().dedup_moves(moves)),
            _ => MoveList::counted(None, trial.found),
        })
    }

    /// None if it would take a long search to tell.
    fn has_value(&mut self, state: &[UBig], target: &UBig) -> Result<Option<bool>> {
        let known = self.by_law(state)?;
        // A proved law about an option does not change what the answer says that it rests on.
        if let Some(Known { basis: basis @ Basis::Conjecture(_), .. }) = known {
            self.basis = basis;
        }
        Ok(match known {
            Some(Known { grundy: Some(grundy), .. }) => Some(grundy == *target),
            Some(_) if target.is_zero() => Some(false),
            _ => self.search_briefly(state)?.map(|value| UBig::from(value) == *target),
        })
    }
}

/// The moves that have passed a test so far.
struct Trial {
    found: Vec<Vec<UBig>>,
    heaps_tried: u64,
    fault: Result<()>,
    ticker: outplay_base::Ticker,
    lease: outplay_base::Lease,
}

impl Trial {
    fn new(context: &QueryContext) -> Self {
        let (ticker, lease) =
            (context.budget.ticker("moves", None), context.budget.lease("the moves"));
        Self { found: Vec::new(), heaps_tried: 0, fault: Ok(()), ticker, lease }
    }

    /// Stops at a test that failed or had no answer.
    fn note(&mut self, passes: Result<Option<bool>>, option: impl Fn() -> Vec<UBig>) -> Flow {
        let is_decided = matches!(passes, Ok(Some(_)));
        self.fault = passes.and_then(|passes| {
            if passes == Some(true) {
                let option = option();
                self.lease.grow(super::listed_bytes(&option))?;
                self.lease.push(&mut self.found, option)?;
            }
            self.ticker.tick(1024, self.found.len() as u64)
        });
        if is_decided && self.fault.is_ok() { GO_ON } else { Flow::Break(()) }
    }

    fn spend(&mut self, heaps: usize) -> Flow {
        self.heaps_tried += heaps as u64;
        if self.heaps_tried < MOST_HEAPS_TRIED { GO_ON } else { Flow::Break(()) }
    }
}

pub fn narrow(position: &[UBig]) -> Option<Position> {
    position.iter().map(|heap| u64::try_from(heap).ok()).collect()
}

pub fn widen(position: &[u64]) -> Vec<UBig> {
    position.iter().map(|&heap| heap.into()).collect()
}

pub fn past_search() -> Error {
    Error::limit("this needs a search, and no --memory is enough for a heap of 2^64 or more")
}
