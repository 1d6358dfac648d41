//! Games on graphs: one named graph, a file, or a stream that all the threads sweep.

mod rows;
mod source;
mod sweep;

pub use crate::query::Type;
pub use rows::{answer_front, answer_game};

use crate::front::{Front, Position};
use crate::play::Match;
use crate::{Key, Param, Params, QueryContext, plot};
use outplay_base::graph::{self, Graph, VertexList};
use outplay_base::parallel::on_deep_stack;
use outplay_base::words::counted;
use outplay_base::words::quote;
use outplay_base::{Record, Result, refuse};
use outplay_engines::boards::Cells;
use outplay_plot::Figure;
use source::Source;
use sweep::SweepWorker;

pub const GRAPH: Param = Param::optional(
    "graph",
    "path:N, cycle:N, complete:N, empty:N, star:K, hypercube:D, grid:AxB, bipartite:AxB, \
        petersen, g6:CODE, or a cartesian, direct, strong or lexicographic product such as \
        cartesian:star:3,path:3; in a table, a number may be a range, as in path:1..9. Or else give a file, or -: graph6, sparse6, an edge list, DIMACS or DOT",
);

pub const KEYS: &[Key] = &[
    Key("graph", "the graph's name, in a table of named graphs"),
    Key("graph6", "the graph, as its line of the stream gives it"),
    Key("n", "the number of vertices; only when asked for"),
    Key("edges", "the number of edges; only when asked for"),
    Key("min_degree", "the smallest degree; only when asked for"),
    Key("max_degree", "the largest degree; only when asked for"),
];

type Measure = fn(&Graph) -> usize;

const MEASURES: [(&str, Measure); 4] = [
    ("n", Graph::order),
    ("edges", Graph::edge_count),
    ("min_degree", |graph| graph.degrees().min().unwrap_or(0)),
    ("max_degree", Graph::max_degree),
];

/// A game that words its own answer for each graph. Threads share it.
pub trait GraphGame: Send + Sync {
    /// The keys of its records that a query may use.
    fn keys(&self) -> Vec<(&'static str, Type)>;

    /// Called on each thread that solves, with that thread's own `context`.
    fn solver(&self, context: &QueryContext) -> Result<Box<dyn GraphSolver + '_>>;

    /// The game on one graph, if its entry lists `play`.
    fn contest(&self, _graph: Graph, _context: &QueryContext) -> Result<Match<'static>> {
        refuse!("this is no game for two players")
    }
}

/// Solves one graph after another, and may keep its tables between them.
pub trait GraphSolver {
    fn record(&mut self, graph: &Graph) -> Result<Record>;

    /// The key `value` alone, if that is a count or null and is quicker than a whole record.
    fn value(&mut self, _graph: &Graph) -> Option<Result<Option<usize>>> {
        None
    }
}

/// The graph that has this name, or this graph6 code after `g6:`.
pub fn named(text: &str) -> Result<Graph> {
    if text.contains("..") {
        refuse!(
            "this takes one graph; a range of them goes with `table`, `check`, `plot` and `pattern`"
        );
    }
    let Some((_, code)) = text.split_at_checked(3).filter(|it| it.0.eq_ignore_ascii_case("g6:"))
    else {
        return graph::named(text);
    };
    let Some(code) = graph::nauty::code(code.as_bytes()) else {
        refuse!("give a graph6 code after `g6:`, as in g6:Ch")
    };
    let mut graph = Graph::default();
    graph.decode(code).map(|()| graph)
}

/// The edges that are still there.
pub fn of_cells(cells: Cells) -> Result<Graph> {
    let mut graph = Graph::empty(cells.count())?;
    cells.live().for_each(|u| cells.neighbours(u).for_each(|v| graph.join(u, v)));
    Ok(graph)
}

/// Refuses a parameter that gives so many letters, unless that is one for each vertex.
pub fn check_letters(name: &str, count: usize, graph: &Graph) -> Result<()> {
    if count != graph.order() {
        let (given, order) = (counted(count, "character"), graph.order());
        refuse!("`{name}` has {given}, and needs one for each vertex: {order}");
    }
    Ok(())
}

/// The graph of a part of a sum.
pub fn single(params: &Params, operands: &[String], context: &QueryContext) -> Result<Graph> {
    let blocks = match source(params, operands, context)? {
        Source::One(graph) => return Ok(graph),
        Source::Stream(blocks) => blocks,
    };
    let (name, mut graphs) = (blocks.name.clone(), Vec::new());
    sweep::run(
        blocks,
        context,
        &mut Vec::new(),
        |_| Ok(Collector),
        |part, _| {
            graphs.extend(part);
            Ok(graphs.len() < 2)
        },
    )?;
    match <[Graph; 1]>::try_from(graphs) {
        Ok([graph]) => Ok(graph),
        Err(_) => {
            refuse!("{name} must hold exactly one graph to be played, drawn or a part of a sum")
        }
    }
}

struct Collector;

impl SweepWorker for Collector {
    type Part = Vec<Graph>;

    fn start_part(&self) -> Self::Part {
        Vec::new()
    }

    fn take(&mut self, part: &mut Self::Part, graph: &Graph, _: Option<&[u8]>) -> Result<bool> {
        part.push(graph.clone());
        Ok(part.len() < 2)
    }
}

fn source(params: &Params, operands: &[String], context: &QueryContext) -> Result<Source> {
    let is_name = |word: &str| !context.files.has(word) && named(word).is_ok();
    match (params.optional(GRAPH.name, named)?, operands) {
        (Some(graph), []) => Ok(Source::One(graph)),
        (Some(_), [word, ..]) => {
            refuse!("give `graph=` or a file such as {}, not both", quote(word))
        }
        (None, [word]) if is_name(word) => refuse!("write a named graph as graph={word}"),
        (None, [path]) => source::open(path, context),
        (None, []) => refuse!(
            "{} needs a graph: graph=petersen, a file, or - for standard input",
            params.entry.name
        ),
        (None, [_, word, ..]) => refuse!("give one file of graphs; {} is a second", quote(word)),
    }
}

fn single_to_draw(params: &Params, operands: &[String], context: &QueryContext) -> Result<Graph> {
    single(params, operands, context)
        .and_then(|graph| plot::graph::check_size(&graph).map(|()| graph))
}

pub fn plot_game(
    game: &dyn GraphGame,
    params: &Params,
    operands: &[String],
    context: &QueryContext,
) -> Result<Figure> {
    let graph = single_to_draw(params, operands, context)?;
    let context = QueryContext { needed: vec!["best_moves".into()], ..context.clone() };
    let mut answer = on_deep_stack(graph.order(), || game.solver(&context)?.record(&graph))?;
    for name in ["dominated", "layout"] {
        let given = params.optional(name, |text| VertexList::read(text)?.resolve(&graph))?;
        answer.fields.extend(given.map(|vertices| (name, graph.names(&vertices))));
    }
    plot::graph::draw(&graph, &answer, &context.budget)
}

pub fn plot_front(
    front: &mut Front,
    operands: &[String],
    context: &QueryContext,
) -> Result<Figure> {
    let graph = single_to_draw(&front.games[0].params, operands, context)?;
    if front.is_on_cells() {
        let position = Position::single(0, front.component().on_graph(&graph)?)?;
        return plot::position::draw(front, &position, context);
    }
    let answer = rows::record(front, &graph, context)?;
    plot::graph::draw(&graph, &front.component().add_witnesses(&graph, answer)?, &context.budget)
}
