//! Grundy values, outcomes and margins of whole positions, from searches of their regions' keys.

use crate::rules_file::cycles::Scout;
use crate::rules_file::goals;
use outplay_base::Result;
use outplay_core::QueryContext;
use outplay_core::component::{Need, Solved};
use outplay_engines::boards::Cells;
use outplay_engines::states::{Goal, Index, StateSearch};
use outplay_rules::Surface;
use outplay_rules::referee::{FixedGraphSearch, KeyedGame, Rulebook, fixed_graph_search};
use std::rc::Rc;

/// A stream keeps about this many positions for the sake of later ones.
const MAX_KEPT: usize = 1 << 24;
/// It also starts afresh unless its tables could double.
const BYTES_PER_KEPT: u128 = 96;
/// On so small a graph, couples would pass over too few positions to pay for labelling the rest.
const FEW_VERTICES: usize = 16;

/// For one goal. It is of no use after an error, so it is put back only when it has done well.
struct GoalSearch {
    by_keys: StateSearch,
    on_one_graph: Option<Box<dyn FixedGraphSearch>>,
}

pub struct Searches {
    pub game: KeyedGame,
    /// For Grundy values, and for any other result.
    by_goal: [Option<Box<GoalSearch>>; 2],
    scout: Scout,
    context: QueryContext,
}

impl Searches {
    pub fn new(book: &Rc<Rulebook>, context: &QueryContext) -> Self {
        let game = KeyedGame::new(book, &context.budget);
        Self { game, by_goal: [None, None], scout: Scout::default(), context: context.clone() }
    }

    fn all(&self) -> impl Iterator<Item = &StateSearch> {
        self.by_goal.iter().flatten().map(|it| &it.by_keys).chain(&self.scout.0)
    }

    pub fn moves_examined(&self) -> u64 {
        self.all().map(StateSearch::moves_examined).sum()
    }

    pub fn make_room(&mut self) {
        let quick = self.by_goal.iter().flatten().flat_map(|it| &it.on_one_graph);
        let counts = quick.map(|it| it.positions()).chain(self.all().map(StateSearch::positions));
        let kept: usize = counts.sum();
        if kept > MAX_KEPT || kept > 0 && !self.context.budget.fits(kept as u128 * BYTES_PER_KEPT) {
            (self.by_goal, self.scout.0) = ([None, None], None);
        }
    }

    /// None if the front must search the regions: together, or by couples.
    pub fn solve(&mut self, whole: &[i64], side: usize, grundy: Need) -> Result<Option<Solved>> {
        let (kind, QueryContext { budget, misere, .. }) =
            (self.game.book().rules.kind, &self.context);
        let Some(goal) = goals::goal(kind, grundy, &self.context) else { return Ok(None) };
        let by_couples = goals::goes_by_couples(kind, &self.context);
        let is_on_graphs = self.game.book().rules.scope.shape.surface == Some(Surface::Graph);
        if by_couples && !(is_on_graphs && Cells(whole).count() <= FEW_VERTICES) {
            return Ok(None);
        }
        let place = usize::from(goal != Goal::Grundy);
        let mut search = match self.by_goal[place].take() {
            Some(search) => search,
            None => Box::new(GoalSearch {
                by_keys: StateSearch::new(
                    goal,
                    kind.is_partizan,
                    *misere,
                    Index::new(None, Vec::new(), budget),
                    budget,
                )?,
                on_one_graph: fixed_graph_search(self.game.book(), goal, *misere, budget),
            }),
        };
        let quick = search.on_one_graph.as_mut().map(|it| it.value(whole, side));
        let mut result = quick.transpose()?.flatten();
        if result.is_none() && !by_couples {
            // Only Grundy values come in any number but one.
            result = Some(self.game.keys(whole).iter().try_fold(0, |sum, key| {
                search.by_keys.value(&mut self.game, key, side).map(|result| sum ^ result)
            })?);
        }
        self.by_goal[place] = Some(search);
        Ok(result.map(|result| goals::solved(kind, goal, result)))
    }

    pub fn look_for_cycles(&mut self, whole: &[i64]) -> Result<()> {
        self.scout.look_for_cycles(&mut self.game, whole, &self.context.budget)
    }
}
