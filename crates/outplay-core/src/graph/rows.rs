//! Puts each graph to the question, computing only the keys that it reads.

use super::source::Source;
use super::sweep::{self, SweepWorker};
use super::{GRAPH, GraphGame, GraphSolver, MEASURES, Type};
use crate::command::Command;
use crate::front::{Front, Position, RowAnswers, count_unknown};
use crate::query::{Cell, Findings, Flags, Question, Row, names_of};
use crate::{Basis, Opened, Params, QueryContext, Verb};
use outplay_base::graph::Graph;
use outplay_base::or_try_insert;
use outplay_base::parallel::on_deep_stack;
use outplay_base::words::quote;
use outplay_base::{Datum, Record, Result, Sink, refuse};
use outplay_engines::partizan::{Store, Value};
use outplay_rules::{Keys, Scope};
use std::borrow::BorrowMut;

/// Takes a row, and its position as a query sees it.
type Take<'a> = dyn FnMut(&mut dyn Row, &[i64], &mut Findings) -> Result<bool> + 'a;

/// One thread's way to make the row of a graph.
trait RowMaker {
    fn with_row(&mut self, graph: &Graph, findings: &mut Findings, take: &mut Take)
    -> Result<bool>;
}

struct FrontRows<F> {
    front: F,
    answers: RowAnswers,
    /// Whether a graph outside the domain is passed over, as in any table.
    is_table: bool,
}

impl<F: BorrowMut<Front>> RowMaker for FrontRows<F> {
    fn with_row(
        &mut self,
        graph: &Graph,
        findings: &mut Findings,
        take: &mut Take,
    ) -> Result<bool> {
        let front = self.front.borrow_mut();
        front.make_room()?;
        let given = front.games[0].given(|game| game.on_graph(graph))?;
        let position =
            if self.is_table { front.row_of(given)? } else { Some(Position::single(0, given)?) };
        let Some(mut position) = position else { return Ok(true) };
        let entries = position.entries.take().unwrap_or_default();
        let row = &mut self.answers.row(front, position);
        count_unknown(findings, row).and_then(|()| take(row, &entries, findings))
    }
}

/// The rows of a game that words its own answers.
struct RecordRows<'a> {
    keys: Vec<(&'static str, Type)>,
    reads_only_value: bool,
    /// Gives the keys that the question reads.
    brief: Box<dyn GraphSolver + 'a>,
    /// Gives the rows that are printed.
    full: Box<dyn GraphSolver + 'a>,
}

struct RecordRow<'a, 'b> {
    rows: &'a mut RecordRows<'b>,
    graph: &'a Graph,
    value: Option<Option<usize>>,
    brief: Option<Record>,
}

fn only(columns: Vec<String>, context: &QueryContext) -> QueryContext {
    QueryContext { columns, prose: false, ..context.clone() }
}

impl RowMaker for RecordRows<'_> {
    fn with_row(
        &mut self,
        graph: &Graph,
        findings: &mut Findings,
        take: &mut Take,
    ) -> Result<bool> {
        take(&mut RecordRow { rows: self, graph, value: None, brief: None }, &[], findings)
    }
}

fn count(value: Option<usize>) -> Cell {
    value.map_or(Cell::Null, |value| Cell::Int(value as i64))
}

impl Row for RecordRow<'_, '_> {
    fn cell(&mut self, key: usize) -> Result<Cell> {
        let RecordRows { brief, keys, reads_only_value, .. } = self.rows;
        if *reads_only_value && self.value.is_none() {
            self.value = brief.value(self.graph).transpose()?;
        }
        if let Some(value) = self.value {
            return Ok(count(value));
        }
        let record = or_try_insert(&mut self.brief, || brief.record(self.graph))?;
        Ok(record.get(keys[key].0).map_or(Cell::Null, Cell::of))
    }

    fn record(&mut self) -> Result<Record> {
        self.rows.full.record(self.graph)
    }
}

/// A question whose keys are the game's own, then `graph6`, and then the measures.
struct GraphQuestion {
    question: Question,
    own_keys: usize,
    /// The games of its `value("...")` calls.
    others: Vec<Box<dyn GraphGame>>,
    counts_unknown: bool,
}

impl GraphQuestion {
    fn new(
        mut types: Vec<(&'static str, Type)>,
        names: impl FnOnce(&[(&str, Type)]) -> Result<Scope>,
        are_functions: bool,
        findings: &mut Findings,
        context: &QueryContext,
    ) -> Result<Self> {
        let own_keys = types.len();
        types.extend(
            [("graph6", Type::Text)].into_iter().chain(MEASURES.map(|it| (it.0, Type::Int))),
        );
        let question = Question::new(
            &names(&types)?,
            Keys { types, are_functions, has_other_games: true },
            context,
        )?;
        findings.expect(&question);
        let open = |text: &String| {
            other_game(text, context).map_err(|it| it.at(format!("value({})", quote(text))))
        };
        let others = question.others().iter().map(open).collect::<Result<_>>()?;
        Ok(Self { question, own_keys, others, counts_unknown: findings.unknown.is_some() })
    }

    fn worker<'a>(
        &'a self,
        rows: impl RowMaker + 'a,
        context: &QueryContext,
    ) -> Result<GraphWorker<'a>> {
        let others =
            self.others.iter().map(|game| game.solver(&only(vec!["value".into()], context)));
        Ok(GraphWorker {
            asked: self,
            rows: Box::new(rows),
            others: others.collect::<Result<_>>()?,
            context: context.clone(),
        })
    }
}

/// The game of a call such as `value("domination first=staller")`.
fn other_game(text: &str, context: &QueryContext) -> Result<Box<dyn GraphGame>> {
    let context = QueryContext { query: Flags::default(), misere: false, ..context.clone() };
    let Command { games, parts } = Command::of_text(Verb::Solve, text, &context)?;
    let name = games[0].entry.name;
    if parts.len() > 1 || !parts[0].1.is_empty() || games[0].has(GRAPH.name) {
        refuse!("give only a game and its parameters; it is played on the same graph");
    }
    match games[0].open(&context)? {
        Opened::OnGraphs(game) if game.keys().contains(&("value", Type::Int)) => Ok(game),
        _ if games[0].entry.params.iter().all(|param| param.name != GRAPH.name) => {
            refuse!("{name} is not a game on graphs")
        }
        _ => refuse!("this question about {name} has no whole number for its `value`"),
    }
}

pub fn answer_game(
    game: &dyn GraphGame,
    params: &Params,
    operands: &[String],
    context: &QueryContext,
    findings: &mut Findings,
    out: &mut dyn Sink,
) -> Result<()> {
    let keys = game.keys();
    let asked = &GraphQuestion::new(
        keys.clone(),
        |keys| Ok(names_of(params, keys)),
        false,
        findings,
        context,
    )?;
    let used = (0..keys.len()).filter(|&key| asked.question.uses(key));
    let used = Vec::from_iter(used.map(|key| keys[key].0.to_owned()));
    let new_worker = |context: &QueryContext| {
        let (brief, full) = (game.solver(&only(used.clone(), context))?, game.solver(context)?);
        asked.worker(
            RecordRows { keys: keys.clone(), reads_only_value: used == ["value"], brief, full },
            context,
        )
    };
    match super::source(params, operands, context)? {
        Source::One(graph) => {
            let found = on_deep_stack(graph.order(), || new_worker(context)?.take_one(&graph))?;
            findings.merge(found, out).map(drop)
        }
        Source::Stream(blocks) => {
            sweep::run(blocks, context, out, new_worker, |more, out| findings.merge(more, out))
        }
    }
}

fn front_question(
    front: &Front,
    findings: &mut Findings,
    context: &QueryContext,
) -> Result<GraphQuestion> {
    let names = |keys: &[(&str, Type)]| front.query_names(keys, 0, context);
    GraphQuestion::new(front.query_keys(), names, front.only_file().is_some(), findings, context)
}

/// For a front whose one game is on graphs. The threads of a sweep open fronts of their own.
pub fn answer_front(
    front: &mut Front,
    verb: Verb,
    operands: &[String],
    context: &QueryContext,
    findings: &mut Findings,
    out: &mut dyn Sink,
) -> Result<()> {
    let (asked, params) =
        (&front_question(front, findings, context)?, [front.games[0].params.clone()]);
    let (is_row, is_table) = (verb == Verb::Table, verb != Verb::Solve);
    match super::source(&params[0], operands, context)? {
        Source::One(graph) => {
            let answers = RowAnswers::new(front, &asked.question, is_row, context);
            let found =
                asked.worker(FrontRows { front, answers, is_table }, context)?.take_one(&graph)?;
            findings.merge(found, out).map(drop)
        }
        Source::Stream(blocks) => {
            front.component().explain()?;
            let new_worker = |context: &QueryContext| {
                let front =
                    Front::open(&params, &QueryContext { explain: false, ..context.clone() })?;
                let answers = RowAnswers::new(&front, &asked.question, is_row, context);
                asked.worker(FrontRows { front, answers, is_table }, context)
            };
            sweep::run(blocks, context, out, new_worker, |more, out| findings.merge(more, out))
        }
    }
}

/// The answer of `solve` about one graph.
pub fn record(front: &mut Front, graph: &Graph, context: &QueryContext) -> Result<Record> {
    let question = front_question(front, &mut Findings::new(context), context)?.question;
    let position = Position::single(0, front.component().on_graph(graph)?)?;
    RowAnswers::new(front, &question, false, context).row(front, position).record()
}

struct GraphWorker<'a> {
    asked: &'a GraphQuestion,
    rows: Box<dyn RowMaker + 'a>,
    others: Vec<Box<dyn GraphSolver + 'a>>,
    context: QueryContext,
}

impl GraphWorker<'_> {
    fn take_one(&mut self, graph: &Graph) -> Result<Findings> {
        let mut findings = self.start_part();
        self.take(&mut findings, graph, None).map(|_| findings)
    }
}

impl SweepWorker for GraphWorker<'_> {
    type Part = Findings;

    fn start_part(&self) -> Findings {
        let mut findings = Findings::new(&self.context);
        findings.unknown = self.asked.counts_unknown.then_some(0);
        findings
    }

    fn take(
        &mut self,
        findings: &mut Findings,
        graph: &Graph,
        code: Option<&[u8]>,
    ) -> Result<bool> {
        let Self { asked, rows, others, context } = self;
        rows.with_row(graph, findings, &mut |own, entries, findings| {
            let row = &mut GraphRow { own, own_keys: asked.own_keys, others, graph, code, context };
            findings.take(&asked.question, entries, row)
        })
    }
}

struct GraphRow<'a, 'b> {
    own: &'a mut dyn Row,
    own_keys: usize,
    others: &'a mut [Box<dyn GraphSolver + 'b>],
    graph: &'a Graph,
    /// Its line of the stream.
    code: Option<&'a [u8]>,
    context: &'a QueryContext,
}

impl GraphRow<'_, '_> {
    fn graph6(&self) -> String {
        self.code
            .map_or_else(|| self.graph.graph6(), |code| String::from_utf8_lossy(code).into_owned())
    }

    fn with_graph_keys(&self, mut record: Record) -> Record {
        let has_code = self.code.is_some() || self.context.names("graph6");
        let code = has_code.then(|| ("graph6", Datum::Text(self.graph6())));
        let measures = MEASURES.iter().filter(|(key, _)| self.context.names(key));
        let measures = measures.map(|(key, measure)| (*key, measure(self.graph).into()));
        record.fields.splice(..0, code.into_iter().chain(measures));
        record
    }
}

impl Row for GraphRow<'_, '_> {
    #[inline]
    fn cell(&mut self, key: usize) -> Result<Cell> {
        match key.checked_sub(self.own_keys) {
            None => self.own.cell(key),
            Some(0) => Ok(Cell::Text(self.graph6())),
            Some(measure) => Ok(count(Some(MEASURES[measure - 1].1(self.graph)))),
        }
    }

    fn other(&mut self, call: usize) -> Result<Cell> {
        let solver = &mut self.others[call];
        match solver.value(self.graph) {
            Some(value) => value.map(count),
            None => Ok(solver.record(self.graph)?.get("value").map_or(Cell::Null, Cell::of)),
        }
    }

    fn look_up(&mut self, key: usize, position: &[i64]) -> Result<Option<Cell>> {
        if key < self.own_keys { self.own.look_up(key, position) } else { self.cell(key).map(Some) }
    }

    fn value(&mut self, key: usize, of: Option<&[i64]>, to: &mut Store) -> Result<Option<Value>> {
        self.own.value(key, of, to)
    }

    fn basis(&mut self) -> Result<Basis> {
        self.own.basis()
    }

    fn record(&mut self) -> Result<Record> {
        self.own.record().map(|record| self.with_graph_keys(record))
    }

    fn counterexample(&mut self) -> Result<Record> {
        self.own.counterexample().map(|record| self.with_graph_keys(record))
    }
}
