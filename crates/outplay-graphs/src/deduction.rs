//! The deduction game.

use super::given::concluded;
use super::{GRAPH, GraphGame, GraphSolver, Type};
use outplay_base::graph::{Graph, VertexList};
use outplay_base::simd::Simd;
use outplay_base::words::counted;
use outplay_base::{Record, Result};
use outplay_core::keys::BASIS;
use outplay_core::params::refuse_misere;
use outplay_core::{Basis, Entry, Key, Param, QueryContext, Verb};
use outplay_engines::graph::deduction;

pub const ENTRY: Entry = Entry {
    name: "deduction",
    summary: "Searchers who move once, and cannot confer, protect a graph",
    rules: "A layout puts searchers on vertices, several on one if wished. A vertex is protected \
        for good once a searcher has been on it, and each searcher moves at most once. In a \
        stage, every vertex with unprotected neighbours, and at least as many searchers who have \
        not moved, sends one to each of them. Stages repeat until nobody moves. The layout wins \
        if every vertex is then protected.",
    source: "A. Burgess, D. Dyer and M. Farahani, An introduction to the deduction number, arXiv:2406.04923",
    verbs: &[Verb::Solve, Verb::Table],
    params: &[
        GRAPH,
        Param::optional("layout", "a layout to run; repeat a vertex to stack searchers on it"),
    ],
    keys: &[
        super::KEYS,
        &[
            Key("value", "the fewest searchers in a winning layout"),
            Key("layout", "one such layout"),
            Key("wins", "with layout=, whether it protects every vertex"),
            Key("stages", "with layout=, the stages in which someone moves"),
            Key("unprotected", "with layout=, the vertices that nobody reaches"),
            BASIS,
        ],
    ],
    examples: &["solve deduction graph=petersen", "solve deduction graph=path:6 layout=0,2,4"],
    open: |params, context| {
        refuse_misere(params, context)?;
        let layout = params.optional("layout", VertexList::read)?;
        Ok(outplay_core::Opened::OnGraphs(Box::new(Deduction { layout })))
    },
};

struct Deduction {
    layout: Option<VertexList>,
}

impl GraphGame for Deduction {
    fn keys(&self) -> Vec<(&'static str, Type)> {
        match self.layout {
            Some(_) => vec![("wins", Type::Bool), ("stages", Type::Int)],
            None => vec![("value", Type::Int)],
        }
    }

    fn solver(&self, context: &QueryContext) -> Result<Box<dyn GraphSolver + '_>> {
        let search = deduction::DeductionSolver::new(Simd::chosen()?, &context.budget);
        Ok(Box::new(DeductionReporter {
            layout: self.layout.as_ref(),
            search,
            context: context.clone(),
        }))
    }
}

struct DeductionReporter<'a> {
    layout: Option<&'a VertexList>,
    search: deduction::DeductionSolver,
    context: QueryContext,
}

impl DeductionReporter<'_> {
    fn run(&self, graph: &Graph, layout: &VertexList) -> Result<Record> {
        let layout = layout.resolve(graph).map_err(|error| error.at("`layout=`"))?;
        let (stages, unprotected) = deduction::run(graph, &layout, &self.context.budget)?;
        let record = Record::default()
            .with("wins", unprotected.is_empty())
            .with("stages", stages)
            .with("unprotected", graph.names(&unprotected));
        Ok(concluded(record, Basis::Search, &self.context, || {
            let stages = counted(stages, "stage");
            vec![match unprotected.is_empty() {
                true => format!("The layout wins: every vertex is protected after {stages}."),
                false => format!(
                    "The layout fails: it stops after {stages}, and never protects {}.",
                    graph.labels(&unprotected)
                ),
            }]
        }))
    }
}

impl GraphSolver for DeductionReporter<'_> {
    fn record(&mut self, graph: &Graph) -> Result<Record> {
        let layout = match self.layout {
            Some(layout) => return self.run(graph, layout),
            None if self.context.plain => deduction::plain_layout(graph, &self.context.budget)?,
            None => self.search.layout(graph)?,
        };
        let record =
            Record::default().with("value", layout.len()).with("layout", graph.names(&layout));
        Ok(concluded(record, Basis::Search, &self.context, || {
            vec![
                format!("It takes {} to protect the graph.", counted(layout.len(), "searcher")),
                format!("One winning layout is {}.", graph.labels(&layout)),
            ]
        }))
    }

    fn value(&mut self, graph: &Graph) -> Option<Result<Option<usize>>> {
        (!self.context.plain).then(|| self.search.number(graph).map(Some))
    }
}
