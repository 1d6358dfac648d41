//! A question as a program builds it, and the ways to run it.

use crate::columns::{self, Column};
use crate::render::index::{self, Index};
use crate::render::{self, Format};
use crate::{Answer, Error, Field, Limits, Picture, catalog};
use outplay_base::input::{Cells, Files, Held, LabelledGraph};
use outplay_base::{Budget, Datum, Record, Sink, positions};
use outplay_core::query::Flags as QueryFlags;
use outplay_core::{CheckpointMode, QueryContext, TableCache, Verb as GameVerb, law};
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// What is asked. Each is the command of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verb {
    /// Who wins, the value and the winning moves of a position, or of each one in a file.
    Solve,
    /// Outcomes and values over ranges.
    Table,
    /// The period of a sequence of values, and whether it is proved.
    Pattern,
    /// Whether the [claim](Query::claim) holds in every row, with the first counterexample.
    Check,
    /// A game against perfect play. The person's moves are the lines of the [input](Query::input),
    /// and each answer is one event of the game.
    Play,
    /// The value of an expression in partizan games. The words are the expression.
    Calc,
    /// Ratings and an order from a file of results.
    Rank,
    /// A random process, run from a seed.
    Simulate,
    /// The law of a game's P-positions or Grundy values, found and proved from its rules.
    ///
    /// ```
    /// use outplay::{Limits, Query, Verb};
    ///
    /// let law = &Query::new(Verb::Law, ["nim"]).length(3).answers(&Limits::new())?[0];
    /// assert_eq!(law.get("basis").and_then(|field| field.as_str()), Some("theorem"));
    /// # Ok::<(), outplay::Error>(())
    /// ```
    Law,
    /// Whether the [claim](Query::claim) holds in every position, or its least counterexample.
    Prove,
    /// Whether a solution, or the certificate of a law, is valid.
    Verify,
    /// A picture of a table or an answer. Get it with [`Query::write`] or [`Query::save`].
    ///
    /// ```
    /// use outplay::{Format, Limits, Query, Verb};
    ///
    /// let mut svg = Vec::new();
    /// Query::new(Verb::Plot, ["wythoff", "0..40,0..40"]).write(Format::Svg, &Limits::new(), &mut svg)?;
    /// assert!(svg.starts_with(b"<svg"));
    /// # Ok::<(), outplay::Error>(())
    /// ```
    Plot,
    /// The catalogue: one answer for each game.
    List,
    /// One game's rules, parameters, keys, source and examples.
    Help,
}

/// What a law gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LawOf {
    /// Who wins.
    Outcome,
    /// The Grundy value.
    Grundy,
}

impl std::str::FromStr for LawOf {
    type Err = Error;

    /// Reads `outcome` or `grundy`, as `--of` does.
    fn from_str(name: &str) -> Result<Self, Error> {
        let choices = [("outcome", Self::Outcome), ("grundy", Self::Grundy)];
        outplay_core::params::choice("key", name, &choices).map_err(Error)
    }
}

/// How a query that was answered came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The command exits with status 0.
    Answered,
    /// A claim was refuted or a solution is invalid; the command exits with status 1.
    Refuted,
}

/// A question. Nothing is checked or computed until it is asked.
#[derive(Clone, Debug)]
#[must_use]
pub struct Query {
    verb: Verb,
    words: Vec<String>,
    misere: bool,
    second: bool,
    played: Option<Vec<String>>,
    plain: bool,
    limit: Option<u64>,
    columns: Vec<Column>,
    line: Option<u64>,
    files: Files,
    explain: bool,
    flags: QueryFlags,
    law: law::Flags,
    checkpoint: Option<PathBuf>,
    checkpoint_every: Option<Duration>,
}

impl Query {
    /// `words` are what follows the verb on a command line, without flags: the game,
    /// `name=value` parameters, and a position, ranges or a path.
    pub fn new(verb: Verb, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        Self {
            verb,
            words,
            misere: false,
            second: false,
            played: None,
            plain: false,
            limit: None,
            columns: Vec::new(),
            line: None,
            files: Files::default(),
            explain: false,
            flags: QueryFlags::default(),
            law: law::Flags::default(),
            checkpoint: None,
            checkpoint_every: None,
        }
    }

    /// As `--misere`: the player with no move wins.
    pub fn misere(self, misere: bool) -> Self {
        Self { misere, ..self }
    }

    /// As `--second`: in [`Verb::Play`], the person moves second.
    pub fn second(self, second: bool) -> Self {
        Self { second, ..self }
    }

    /// For a program that draws the game of [`Verb::Play`]: goes on after these moves of both
    /// sides, each as the key `move` gave it. Events then have the keys `scene` and `choices`.
    pub fn played(self, moves: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { played: Some(moves.into_iter().map(Into::into).collect()), ..self }
    }

    /// As `--plain`: use the reference path, with no closed form or fast table.
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }

    /// As `--limit`: the largest heap that may be computed in search of a period, or the largest
    /// side of the table that a law is guessed from.
    pub fn limit(self, heap: u64) -> Self {
        Self { limit: Some(heap), ..self }
    }

    /// As `--columns`: give these keys, in this order. Each may also be a parameter, a computed
    /// column such as `gap=y - x`, or several of these with commas between them.
    pub fn columns(self, keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            columns: keys.into_iter().flat_map(|it| columns::read(&it.into())).collect(),
            ..self
        }
    }

    /// As in `batch`: the number that the key `line` has, if [`columns`](Self::columns) names it.
    pub fn line(self, number: u64) -> Self {
        Self { line: Some(number), ..self }
    }

    /// As `--where`: keep the rows in which this expression is true.
    pub fn filter(mut self, condition: impl Into<String>) -> Self {
        self.flags.condition = Some(condition.into());
        self
    }

    /// As `--claim`: the expression that [`Verb::Check`] tests.
    pub fn claim(mut self, claim: impl Into<String>) -> Self {
        self.flags.claim = Some(claim.into());
        self
    }

    /// As `--count`: give the number of rows.
    pub fn count(mut self, count: bool) -> Self {
        self.flags.count = count;
        self
    }

    /// As `--sum`: give the total of this expression over the rows.
    pub fn sum(mut self, expression: impl Into<String>) -> Self {
        self.flags.sum = Some(expression.into());
        self
    }

    /// As `--max`: give the first row in which this expression is largest.
    pub fn max(mut self, expression: impl Into<String>) -> Self {
        self.flags.max = Some(expression.into());
        self
    }

    /// As `--min`: give the first row in which this expression is smallest.
    pub fn min(mut self, expression: impl Into<String>) -> Self {
        self.flags.min = Some(expression.into());
        self
    }

    /// As `--parts`: count the sums of this many rows.
    pub fn parts(mut self, parts: u64) -> Self {
        self.flags.parts = Some(parts);
        self
    }

    /// As `--unordered`: sums that differ only in the order of their parts count once.
    pub fn unordered(mut self, unordered: bool) -> Self {
        self.flags.unordered = unordered;
        self
    }

    /// As `--mod`: reduce counts and sums.
    pub fn modulo(mut self, modulus: u64) -> Self {
        self.flags.modulus = Some(modulus);
        self
    }

    /// As `--tally`: count the rows for each combination of these keys.
    pub fn tally(mut self, keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.flags.tally = keys.into_iter().map(Into::into).collect();
        self
    }

    /// As `--of`: what [`Verb::Law`] looks for.
    pub fn of(mut self, subject: LawOf) -> Self {
        self.law.subject = Some(match subject {
            LawOf::Outcome => law::Subject::Outcome,
            LawOf::Grundy => law::Subject::Grundy,
        });
        self
    }

    /// As `--length`: the number of integers in the positions that a law or a claim is about.
    pub fn length(mut self, length: usize) -> Self {
        self.law.length = Some(length);
        self
    }

    /// As `--output` of `law` and `prove`: write the certificate of a proved law to this file. The
    /// [column](Self::columns) `certificate` gives the same text without a file.
    pub fn certificate(mut self, path: impl Into<String>) -> Self {
        self.law.output = Some(path.into());
        self
    }

    /// As `--explain`: tell [`Limits::on_note`] how a rules file is solved.
    pub fn explain(self, explain: bool) -> Self {
        Self { explain, ..self }
    }

    /// As `--checkpoint`: go on from the work in this file, and keep further work there.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// As `--checkpoint-every`: how long to work between saves.
    pub fn checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_every: Some(interval), ..self }
    }

    /// What the word `-` reads in place of standard input.
    pub fn input(self, bytes: impl Into<Vec<u8>>) -> Self {
        self.file("-", bytes)
    }

    /// What `path` reads in place of a file. For rules, it must end in `.game`.
    pub fn file(mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.hold(path, Held::Bytes(bytes.into().into()));
        self
    }

    /// Makes the word `name` stand for a table of positions, results, payoffs or edges.
    /// A missing value is an empty cell. Labels are never read as data.
    pub fn table(
        mut self,
        name: impl Into<String>,
        rows: Vec<Vec<String>>,
        column_labels: Option<Vec<String>>,
        row_labels: Option<Vec<String>>,
    ) -> Self {
        self.files.hold(name, Held::Table(Arc::new(Cells { rows, column_labels, row_labels })));
        self
    }

    /// Makes the word `name` stand for an undirected graph. An edge is two places in `vertices`.
    pub fn graph(
        mut self,
        name: impl Into<String>,
        vertices: Vec<String>,
        edges: Vec<(usize, usize)>,
    ) -> Self {
        self.files.hold(name, Held::Graph(Arc::new(LabelledGraph { vertices, edges })));
        self
    }

    /// Whether the answers are the rows of a list, however many there turn out to be.
    pub fn lists_rows(&self) -> bool {
        let QueryFlags { condition, count, sum, tally, .. } = &self.flags;
        let is_table = matches!(self.verb, Verb::Table | Verb::List);
        let is_filtered = self.verb == Verb::Solve && condition.is_some();
        !tally.is_empty()
            || (is_table || is_filtered)
                && !count
                && sum.is_none()
                && self.flags.extreme().is_none()
    }

    /// Whether a field is a partizan value that [`sum`](Self::sum) or a computed column made.
    #[doc(hidden)]
    pub fn has_computed_value(&self, key: &str, field: Field) -> bool {
        let is_computed = |column: &Column| column.name == key && column.is_computed();
        matches!(field.0, Datum::Symbol(text) if !text.starts_with(char::is_uppercase))
            && (key == "sum" && self.flags.sum.is_some() || self.columns.iter().any(is_computed))
    }

    /// Whether text under the key `value` is a partizan value, which [`Value`](crate::Value) reads.
    /// Otherwise it is a chance, a payoff or a form of misère play.
    pub fn has_partizan_values(&self) -> bool {
        let game = self.words.first().filter(|_| self.verb != Verb::Calc);
        !self.misere
            && self.verb != Verb::Rank
            && !game.is_some_and(|game| catalog::has_rational_value(game))
    }

    /// All the answers. They count against the memory limit until this returns.
    pub fn answers(&self, limits: &Limits) -> Result<Vec<Answer>, Error> {
        self.answers_with(None, limits)
    }

    pub(crate) fn after_words(self, words: &[String]) -> Self {
        Self { words: [words, &self.words].concat(), ..self }
    }

    pub(crate) fn answers_with(
        &self,
        tables: Option<&mut TableCache>,
        limits: &Limits,
    ) -> Result<Vec<Answer>, Error> {
        let budget = limits.start();
        let (mut answers, mut lease) = (Vec::new(), budget.lease("the list of answers"));
        let mut keep = |record: Record| {
            lease.grow(record.bytes() as u128)?;
            lease.push(&mut answers, Answer(record))
        };
        self.run(tables, None, budget, &mut Callback(&mut keep))?;
        Ok(answers)
    }

    /// Hands over each answer as it is found, until `take` breaks.
    pub fn for_each(
        &self,
        limits: &Limits,
        mut take: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.for_each_with(None, limits, &mut take)
    }

    pub(crate) fn for_each_with(
        &self,
        tables: Option<&mut TableCache>,
        limits: &Limits,
        take: &mut dyn FnMut(Answer) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut has_enough = false;
        let mut hand_over = |record: Record| {
            has_enough = take(Answer(record)).is_break();
            if has_enough { Err(outplay_base::Error::cancelled()) } else { Ok(()) }
        };
        let result = self.run(tables, None, limits.start(), &mut Callback(&mut hand_over));
        if has_enough { Ok(()) } else { result.map(drop) }
    }

    /// Prints the answers as the command does. Those found before an error are written too.
    pub fn write(
        &self,
        format: Format,
        limits: &Limits,
        out: &mut dyn Write,
    ) -> Result<Status, Error> {
        if self.verb == Verb::Plot {
            let bytes = self.picture(format, limits)?;
            let written = out.write_all(&bytes).and_then(|()| out.flush());
            return written
                .map(|()| Status::Answered)
                .map_err(|cause| Error(outplay_base::Error::output(cause)));
        }
        let budget = limits.start();
        let mut printer = render::Printer::new(format, &self.words, &budget, out).map_err(Error)?;
        let status = self.run(None, Some(format), budget, &mut printer);
        let finished = printer.finish().map_err(Error);
        status.and_then(|status| finished.map(|()| status))
    }

    /// As `--output`: writes the picture of [`Verb::Plot`] to a file, whole or not at all.
    /// The name's ending, `.svg`, `.png` or `.dot`, gives the format.
    pub fn save(&self, path: &str, limits: &Limits) -> Result<(), Error> {
        if self.verb != Verb::Plot {
            return Err(Error(outplay_base::Error::input("only a picture is saved to a file")));
        }
        let bytes = self.picture(render::picture::format_of(path).map_err(Error)?, limits)?;
        self.files.check_output(path).map_err(Error)?;
        outplay_base::output::write_file(path, |file| file.write_all(&bytes)).map_err(Error)
    }

    fn picture(&self, format: Format, limits: &Limits) -> Result<Vec<u8>, Error> {
        let context = self.context(None, limits.start());
        let figure = || render::picture::figure(&self.words, &context);
        render::picture::bytes(format, &context.budget, figure).map_err(Error)
    }

    /// The picture of [`Verb::Plot`], for a program that lets people point at it.
    pub fn draw(&self, limits: &Limits) -> Result<Picture, Error> {
        let context = self.context(None, limits.start());
        render::picture::figure(&self.words, &context).map(Picture::new).map_err(Error)
    }

    fn own_columns(&self) -> Vec<Column> {
        self.columns.iter().map(|column| column.clone().on_line(self.line)).collect()
    }

    fn context(&self, format: Option<Format>, budget: Budget) -> QueryContext {
        let Self { misere, plain, limit, files, explain, mut flags, .. } = self.clone();
        let columns = self.own_columns();
        flags.computed = columns.iter().filter_map(Column::expression).collect();
        QueryContext {
            catalog: catalog::CATALOG,
            skips_warm_up: false,
            rows_may_differ: format.is_none_or(|format| format == Format::Json)
                && columns.is_empty(),
            misere,
            second: self.second,
            played: self.played.clone(),
            plain,
            limit,
            prose: format.is_none_or(Format::is_text) && columns.is_empty(),
            prose_only: format.is_some_and(Format::is_text)
                && columns.is_empty()
                && !flags.are_given(),
            columns: columns.into_iter().filter(Column::is_asked_for).map(|it| it.name).collect(),
            labels: Vec::new(),
            known_values: Default::default(),
            files,
            needed: Vec::new(),
            query: flags,
            law: self.law.clone(),
            explain,
            keeping: match (self.checkpoint.clone(), self.checkpoint_every) {
                (None, None) => CheckpointMode::Nothing,
                (path, interval) => CheckpointMode::Asked(path, interval),
            },
            budget,
        }
    }

    /// `format` is None when the answers are handed over as data.
    fn run(
        &self,
        tables: Option<&mut TableCache>,
        format: Option<Format>,
        budget: Budget,
        out: &mut dyn Sink,
    ) -> Result<Status, Error> {
        self.words
            .iter()
            .try_for_each(|word| positions::ensure_fits(word, &budget))
            .map_err(Error)?;
        let context = self.context(format, budget);
        let mut columns = self.own_columns();
        columns::check(&columns).map_err(Error)?;
        if let Some(key) = self.flags.extreme().filter(|_| !columns.is_empty()) {
            columns.retain(|column| !column.name.eq_ignore_ascii_case(key));
            columns.push(Column::key(key));
        }
        let mut out = Picker {
            index: (format == Some(Format::BFile)).then(|| Index::of(&self.words)),
            columns: &columns,
            keeps_prose: self.verb == Verb::Pattern,
            status: Status::Answered,
            out,
        };
        let ask_game = |verb: GameVerb| {
            outplay_core::command::run_with(tables, verb, &self.words, &context, &mut out)
        };
        match self.verb {
            Verb::Solve => ask_game(GameVerb::Solve),
            Verb::Table => ask_game(GameVerb::Table),
            Verb::Pattern => ask_game(GameVerb::Pattern),
            Verb::Check => ask_game(GameVerb::Check),
            Verb::Play => ask_game(GameVerb::Play),
            Verb::Calc => ask_game(GameVerb::Calc),
            Verb::Rank => ask_game(GameVerb::Rank),
            Verb::Simulate => ask_game(GameVerb::Simulate),
            Verb::Verify => ask_game(GameVerb::Verify),
            Verb::Law => ask_game(GameVerb::Law),
            Verb::Prove => ask_game(GameVerb::Prove),
            Verb::Plot => {
                Err(outplay_base::Error::input("a picture has no keys to read; write it"))
            }
            Verb::List => catalog::list(&self.words, &mut out),
            Verb::Help => catalog::help(&self.words, &context, &mut out),
        }
        .map_err(Error)?;
        Ok(out.status)
    }
}

struct Callback<'a>(&'a mut dyn FnMut(Record) -> outplay_base::Result<()>);

impl Sink for Callback<'_> {
    fn put(&mut self, record: Record) -> outplay_base::Result<()> {
        self.0(record)
    }
}

/// Keeps the keys that were asked for, and notes a refutation.
struct Picker<'a> {
    /// A b-file needs a row's index, whichever keys are asked for.
    index: Option<Index>,
    columns: &'a [Column],
    /// `pattern` has prose beside named keys only where that is their form in text.
    keeps_prose: bool,
    status: Status,
    out: &'a mut dyn Sink,
}

impl Sink for Picker<'_> {
    fn put(&mut self, record: Record) -> outplay_base::Result<()> {
        if record.refutes {
            self.status = Status::Refuted;
        }
        if self.columns.is_empty() {
            return self.out.put(record);
        }
        let pick = |column: &Column| column.pick(&record);
        let of_row = |index: &Index| index.of_row(&record).map_or(Datum::Null, Datum::Int);
        let index = self.index.as_ref().map(|index| Ok((index::KEPT, of_row(index))));
        let fields =
            index.into_iter().chain(self.columns.iter().map(pick)).collect::<Result<_, _>>()?;
        self.out.put(Record { fields, prose: record.prose.filter(|_| self.keeps_prose), ..record })
    }

    fn put_copy(&mut self, record: &Record) -> outplay_base::Result<()> {
        let is_unchanged = self.columns.is_empty() && !record.refutes;
        if is_unchanged { self.out.put_copy(record) } else { self.put(record.clone()) }
    }

    fn flush(&mut self) -> outplay_base::Result<()> {
        self.out.flush()
    }
}
