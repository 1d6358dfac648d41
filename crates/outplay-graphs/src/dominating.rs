//! What `domination` and `connected-domination` share.

use super::given::concluded;
use super::{GRAPH, GraphGame, GraphSolver, Type};
use outplay_base::graph::{Graph, VertexList};
use outplay_base::simd::Simd;
use outplay_base::words::counted;
use outplay_base::{Datum, Record, Result};
use outplay_core::keys::BASIS;
use outplay_core::params::refuse_misere;
use outplay_core::play::Match;
use outplay_core::{Basis, Key, Opened, Param, Params, QueryContext};
use outplay_engines::graph::domination::{self, DominationRules, plain};

pub const PARAMS: &[Param] = &[
    GRAPH,
    Param::new("first", "dominator", "who starts: dominator or staller"),
    Param::optional("dominated", "vertices that are dominated from the start"),
    Param::new("best", "false", "true lists the best first picks"),
];

pub const KEYS: &[Key] = &[
    Key("value", "the number of moves under best play; null if the game cannot be finished"),
    Key("best_moves", "with best=true, every first pick that achieves it"),
    BASIS,
];

/// Up to this order, the best picks cost so little that the sentences always give them.
const ADVISED_UP_TO: usize = 24;

const LAW: Basis = Basis::Theorem("the lengths of the game on paths and cycles");

pub fn open(is_connected: bool, params: &Params, context: &QueryContext) -> Result<Opened> {
    refuse_misere(params, context)?;
    let staller_starts = params.choice("first", &[("dominator", false), ("staller", true)])?;
    let game = Domination {
        rules: DominationRules { is_connected, staller_starts },
        dominated: params.optional("dominated", VertexList::read)?.unwrap_or_default(),
        lists_best: params.truth("best")?,
    };
    Ok(Opened::OnGraphs(Box::new(game)))
}

struct Domination {
    rules: DominationRules,
    dominated: VertexList,
    lists_best: bool,
}

impl GraphGame for Domination {
    fn contest(&self, graph: Graph, context: &QueryContext) -> Result<Match<'static>> {
        let dominated = self.dominated.resolve(&graph).map_err(|error| error.at("`dominated=`"))?;
        Ok(super::play::domination::open(graph, self.rules, &dominated, &context.budget))
    }

    fn keys(&self) -> Vec<(&'static str, Type)> {
        vec![("value", Type::Int)]
    }

    fn solver(&self, context: &QueryContext) -> Result<Box<dyn GraphSolver + '_>> {
        let search =
            domination::DominationSolver::new(self.rules, Simd::chosen()?, &context.budget);
        Ok(Box::new(DominationReporter { game: self, search, context: context.clone() }))
    }
}

struct DominationReporter<'a> {
    game: &'a Domination,
    search: domination::DominationSolver,
    context: QueryContext,
}

/// The length on a path or a cycle.
fn law(graph: &Graph, staller_starts: bool) -> Option<usize> {
    let order = graph.order();
    let half = |order: usize, short: usize| order.div_ceil(2) - usize::from(order % 4 == short);
    (graph.max_degree() == 2 && graph.is_connected()).then(|| {
        match (staller_starts, graph.edge_count() == order) {
            (false, _) => half(order, 3),
            (true, false) => order.div_ceil(2),
            (true, true) => half(order - 1, 1),
        }
    })
}

impl DominationReporter<'_> {
    #[inline]
    fn by_law(&self, graph: &Graph, wants_best: bool) -> Option<usize> {
        let Domination { rules, dominated, .. } = self.game;
        let applies = graph.order() > ADVISED_UP_TO && !rules.is_connected && dominated.is_empty();
        (applies && !wants_best && !self.context.plain).then(|| law(graph, rules.staller_starts))?
    }

    /// The length, and the best picks if they are wanted.
    #[inline]
    fn solve(&mut self, graph: &Graph, wants_best: bool) -> Result<(Option<usize>, Vec<usize>)> {
        let dominated =
            self.game.dominated.resolve(graph).map_err(|error| error.at("`dominated=`"))?;
        if let Some(length) = self.by_law(graph, wants_best) {
            Ok((Some(length), Vec::new()))
        } else if self.context.plain {
            plain::best_moves(self.game.rules, graph, &dominated, &self.context.budget)
        } else if wants_best {
            self.search.best_moves(graph, &dominated)
        } else {
            Ok((self.search.length(graph, &dominated)?, Vec::new()))
        }
    }
}

impl GraphSolver for DominationReporter<'_> {
    fn record(&mut self, graph: &Graph) -> Result<Record> {
        let lists_best = self.game.lists_best && self.context.wants("best_moves")
            || self.context.names("best_moves");
        let wants_best = lists_best || self.context.prose && graph.order() <= ADVISED_UP_TO;
        let (length, best) = self.solve(graph, wants_best)?;
        let mut record = Record::default().with("value", Datum::or_null(length));
        record.fields.extend(lists_best.then(|| ("best_moves", graph.names(&best))));
        let basis = self.by_law(graph, wants_best).map_or(Basis::Search, |_| LAW);
        Ok(concluded(record, basis, &self.context, || {
            let first = if self.game.rules.staller_starts { "Staller" } else { "Dominator" };
            let verdict = match length {
                Some(0) => {
                    return vec![
                        "Every vertex is already dominated, so the game lasts 0 moves.".into(),
                    ];
                }
                Some(length) => {
                    format!("With {first} first, the game lasts {}.", counted(length, "move"))
                }
                None => format!(
                    "With {first} first, the game is never finished: it comes to a stop with a vertex undominated."
                ),
            };
            let advice = match &best[..] {
                _ if !wants_best => "best=true lists the best first picks.".into(),
                [only] => format!("The best first pick is {}.", graph.label(*only)),
                _ => format!("The best first picks are {}.", graph.labels(&best)),
            };
            vec![verdict, advice]
        }))
    }

    fn value(&mut self, graph: &Graph) -> Option<Result<Option<usize>>> {
        Some(self.solve(graph, false).map(|(length, _)| length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_law_for_paths_and_cycles_equals_the_search() {
        for (kind, staller_starts) in
            [("path", false), ("path", true), ("cycle", false), ("cycle", true)]
        {
            let rules = DominationRules { is_connected: false, staller_starts };
            let mut search = domination::DominationSolver::new(
                rules,
                Simd::chosen().unwrap(),
                &Default::default(),
            );
            for order in 3..=ADVISED_UP_TO + 4 {
                let graph = outplay_base::graph::named(&format!("{kind}:{order}")).unwrap();
                assert_eq!(
                    law(&graph, staller_starts),
                    search.length(&graph, &[]).unwrap(),
                    "{kind}:{order}"
                );
            }
        }
    }
}
