//! `solve`, `table` and `check`: tells where the positions come from, and puts those that were
//! typed or are in a file to the query.

use super::{BoardRanges, Front, Position, RowAnswers, count_unknown};
use crate::component::{Given, Notation};
use crate::query::{self, Findings, Question, Type};
use crate::{QueryContext, Verb, graph, positions};
use outplay_base::or_try_insert;
use outplay_base::positions::Spelling;
use outplay_base::{Error, Result, Sink, number};
use outplay_rules::{Keys, Scope as Names};

impl Front {
    /// The keys that a query can read, in the order of [`Row::cell`].
    pub fn query_keys(&self) -> Vec<(&'static str, Type)> {
        let flat = self.columns().into_iter().filter(|column| column.kind != Type::List);
        flat.map(|column| (column.name, column.kind)).collect()
    }

    /// The names that a query sees beside these keys, where a position has this many entries.
    pub fn query_names(
        &self,
        keys: &[(&str, Type)],
        entries: usize,
        context: &QueryContext,
    ) -> Result<Names> {
        let mut names = match self.only_file() {
            Some(rules) => rules.scope.clone(),
            None => query::names_of(&self.games[0].params, keys),
        };
        match (self.only_file(), self.games[0].component.notation()) {
            (None, Notation::Numbers) => {
                query::declare_position(&mut names, entries, keys, context)?
            }
            (None, Notation::Word(_)) | (Some(_), _) => names.declare_tail("position", 0),
            (None, _) => {}
        }
        Ok(names)
    }

    pub(super) fn question(&self, entries: usize, context: &QueryContext) -> Result<Question> {
        let types = self.query_keys();
        let names = self.query_names(&types, entries, context)?;
        let notation = self.games[0].component.notation();
        let are_functions =
            self.only_file().is_some() || matches!(notation, Notation::Numbers | Notation::Word(_));
        let mut question =
            Question::new(&names, Keys { types, are_functions, has_other_games: false }, context)?;
        question.coordinates = self.only_file().is_none().then_some(entries);
        Ok(question)
    }

    /// The file of positions that the operands name, if they do. Anything that cannot be a
    /// position is tried as a path, so that a mistyped name is reported as one.
    pub fn path<'a>(
        &mut self,
        parts: &'a [(usize, Vec<String>)],
        context: &QueryContext,
    ) -> Option<&'a str> {
        let [(_, operands)] = parts else { return None };
        let [word] = &operands[..] else { return None };
        let letters = match self.component().notation() {
            Notation::Word(letters) | Notation::Board(letters) => letters,
            _ => return positions::is_path(word, context).then_some(word),
        };
        let is_foreign = |it: &char| {
            it.is_alphabetic() && !letters.iter().any(|own| own.eq_ignore_ascii_case(it))
        };
        // A slip of the finger makes a foreign letter or two.
        let is_name = word.contains('.') && word.chars().filter(is_foreign).count() > 2;
        let is_there = context.files.has(word) && !word.chars().all(|it| "./".contains(it));
        (word == "-" || (is_name || is_there) && self.read_line(0, word, context).is_err())
            .then_some(word)
    }

    /// Answers `solve`, `table` or `check`, but for the summary that `findings` is left with.
    pub fn answer_rows(
        &mut self,
        verb: Verb,
        parts: &[(usize, Vec<String>)],
        context: &QueryContext,
        findings: &mut Findings,
        out: &mut dyn Sink,
    ) -> Result<()> {
        if self.kind.has_unknown && !context.query.print_rows() && context.query.parts.is_none() {
            findings.count_unknown()?;
        }
        if let ([(_, operands)], true) = (parts, self.is_on_graphs(0)) {
            return graph::answer_front(self, verb, operands, context, findings, out);
        }
        let (is_table, text) = (verb != Verb::Solve && parts.len() == 1, parts[0].1.join(" "));
        let is_board = matches!(self.component().notation(), Notation::Board(_));
        if is_table
            && is_board
            && let Some(boards) = BoardRanges::read(&text)?
        {
            return self.answer_boards(&boards, context, findings, out);
        }
        let path = self.path(parts, context);
        let has_start = self.only_file().is_some_and(|rules| rules.start.is_some());
        if is_table && is_board && path.is_none() && !text.contains('+') {
            let given = self.games[0].read(&parts[0].1, context)?;
            return self.answer_one(given, context, findings, out);
        } else if is_table && has_start && parts[0].1.is_empty() {
            let given = self.games[0].given(|game| game.start())?;
            return self.answer_one(given, context, findings, out);
        }
        let is_word = matches!(self.component().notation(), Notation::Word(_));
        if is_table
            && is_word
            && path.is_none()
            && number::ends_of_ranges(&text).is_err()
            && !text.contains('+')
            && let Ok(given) = self.games[0].read(&parts[0].1, context)
        {
            return self.answer_one(given, context, findings, out);
        }
        let has_ranges = match self.component().notation() {
            _ if !is_table || verb == Verb::Check && path.is_some() => false,
            Notation::Numbers => true,
            // A word may be made of digits, or of dots.
            Notation::Word(_) if verb == Verb::Check && self.only_file().is_none() => {
                text.contains("..") && text.starts_with(|first: char| first.is_ascii_digit())
            }
            Notation::Word(_) => true,
            _ => false,
        };
        if has_ranges {
            self.answer_ranges(&text, context, findings, out)
        } else {
            self.answer_given(parts, path, verb == Verb::Table, context, findings, out)
        }
    }

    /// The question for the rows of a table that are read one by one.
    pub(super) fn begin_table(
        &mut self,
        findings: &mut Findings,
        context: &QueryContext,
    ) -> Result<(Question, RowAnswers)> {
        self.component().prepare(None)?;
        let question = self.question(0, context)?;
        findings.expect(&question);
        let mut answers = RowAnswers::new(self, &question, true, context);
        answers.layout.has_sides = matches!(self.component().notation(), Notation::Board(_));
        Ok((question, answers))
    }

    /// The row for a position, or None if that is outside the domain, which a table passes over.
    pub fn row_of(&mut self, given: Given) -> Result<Option<Position>> {
        if let (Err(_), Some(entries)) = (&given.part, &given.entries)
            && !self.component().enter(entries, &mut Vec::new())?
        {
            return Ok(None);
        }
        Position::single(0, given).map(Some)
    }

    /// Returns false once the claim is refuted.
    pub(super) fn take_row(
        &mut self,
        mut position: Position,
        (question, answers): &mut (Question, RowAnswers),
        findings: &mut Findings,
        out: &mut dyn Sink,
    ) -> Result<bool> {
        let entries = position.entries.take();
        question.ensure_readable(entries.as_deref(), position.parts.len() > 1)?;
        let row = &mut answers.row(self, position);
        if findings.is_repeating() {
            return Ok(true);
        }
        count_unknown(findings, row)?;
        let goes_on = findings.take(question, &entries.unwrap_or_default(), row)?;
        findings.pass_on(out).map(|()| goes_on)
    }

    /// A table of one row.
    fn answer_one(
        &mut self,
        given: Given,
        context: &QueryContext,
        findings: &mut Findings,
        out: &mut dyn Sink,
    ) -> Result<()> {
        let begun = &mut self.begin_table(findings, context)?;
        let Some(position) = self.row_of(given)? else { return Ok(()) };
        self.take_row(position, begun, findings, out).map(drop)
    }

    fn answer_given(
        &mut self,
        parts: &[(usize, Vec<String>)],
        path: Option<&str>,
        is_row: bool,
        context: &QueryContext,
        findings: &mut Findings,
        out: &mut dyn Sink,
    ) -> Result<()> {
        self.component().prepare(None)?;
        // A built-in game's coordinates get their names from the first position.
        let begin = |front: &Self, entries: usize| {
            let question = front.question(entries, context)?;
            let mut answers = RowAnswers::new(front, &question, is_row, context);
            answers.is_streamed = path.is_some();
            Ok::<_, Error>((question, answers))
        };
        let mut begun = self.only_file().map(|_| begin(self, 0)).transpose()?;
        begun.iter().for_each(|(question, _)| findings.expect(question));
        let mut take = |front: &mut Self, position: Position, out: &mut dyn Sink| {
            let entries = position.entries.as_ref().map_or(position.shown_parts().len(), Vec::len);
            let begun = or_try_insert(&mut begun, || begin(front, entries))?;
            findings.expect(&begun.0);
            front.take_row(position, begun, findings, out)
        };
        let Some(path) = path else {
            return self
                .read(parts, context)
                .and_then(|position| take(self, position, out))
                .map(drop);
        };
        let letters = match self.component().notation() {
            Notation::Word(letters) => Some(String::from_iter(letters)),
            Notation::Board(letters) => Some(String::from_iter(letters) + "/"),
            _ => None,
        };
        let names = self.only_file().map(|rules| rules.scope.shape.ints.clone());
        let numbers = names.as_deref().map_or(Spelling::Numbers, Spelling::Coordinates);
        let (spelling, mut goes_on) = (letters.as_deref().map_or(numbers, Spelling::Words), true);
        let result = context.for_each_position(path, spelling, out, &mut |text, out| {
            self.make_room()?;
            goes_on =
                self.read_line(0, text, context).and_then(|position| take(self, position, out))?;
            if goes_on { Ok(()) } else { Err(Error::cancelled()) }
        });
        if goes_on { result } else { Ok(()) }
    }
}
