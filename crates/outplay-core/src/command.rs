//! From a command's words to opened games, and from a verb to what answers it.

use crate::catalog::is_rules_file;
use crate::family::{self, Family};
use crate::front::{Front, Position, Summand};
use crate::graph::{self, GraphGame};
use crate::query::{self, Findings};
use crate::{Game, Opened, Params, QueryContext, TableCache, Verb, checkpoint, keys, law, play};
use outplay_base::words::{join, quote};
use outplay_base::{Result, Sink, refuse};

/// The games of a command, each once, and the parts of its sum. Most sums have one part.
#[derive(Clone)]
pub struct Command {
    pub games: Vec<Params>,
    /// A place in `games`, and operands.
    pub parts: Vec<(usize, Vec<String>)>,
}

/// What answers a command.
pub enum Answerer {
    Front(Box<Front>),
    OnGraphs(Box<dyn GraphGame>),
    Other(Box<dyn Game>),
}

/// Answers `outplay VERB words...`.
pub fn run(verb: Verb, words: &[String], context: &QueryContext, out: &mut dyn Sink) -> Result<()> {
    run_with(None, verb, words, context, out)
}

/// As [`run`], with the tables of earlier commands if they are for the same games.
pub fn run_with(
    cache: Option<&mut TableCache>,
    verb: Verb,
    words: &[String],
    context: &QueryContext,
    out: &mut dyn Sink,
) -> Result<()> {
    context.query.check(verb)?;
    if !matches!(verb, Verb::Law | Verb::Prove) {
        context.law.ensure_unused()?;
    }
    let (mut command, mut context) = (Command::read(verb, words, context)?, context.clone());
    let family = &Family::take_from(&mut command, verb, &mut context)?;
    let (command, context) = (&command, &context);
    if verb.is_about_law(command) {
        let keys = command.games[0].entry.keys().chain(query::KEYS).chain(law::KEYS);
        family::ensure_known(&Vec::from_iter(keys.map(|key| key.0)), context)?;
        return out.put(law::answer(verb, command, context)?);
    }
    let mut answer = |answerer: &mut Answerer, context: &QueryContext| {
        family::check_columns(family, (answerer, command), verb, context)?;
        command.answer(family, answerer, verb, context, out)
    };
    match cache.filter(|_| !context.keeping.is_asked() && family.is_single()) {
        Some(cache) => cache.with(command, context, &mut answer),
        None => checkpoint::with_checkpoint((command, family), verb, context, &mut answer),
    }
}

impl Command {
    pub fn read(verb: Verb, words: &[String], context: &QueryContext) -> Result<Self> {
        match verb {
            // These verbs are their own games, and an expression is never a parameter or a sum.
            Verb::Calc => {
                let games = vec![Params::of(verb.name(), context)?];
                Ok(Self { games, parts: vec![(0, words.to_vec())] })
            }
            Verb::Rank => Self::read_sum(verb, &[&[verb.name().into()], words].concat(), context),
            _ => Self::read_sum(verb, words, context),
        }
    }

    /// For the words in `game("...")` or `value("...")`. A shell would take the `#` of a blocked
    /// cell for a comment, so they are only cut at spaces.
    pub fn of_text(verb: Verb, text: &str, context: &QueryContext) -> Result<Self> {
        Self::read(verb, &Vec::from_iter(text.split_whitespace().map(String::from)), context)
    }

    fn read_sum(verb: Verb, words: &[String], context: &QueryContext) -> Result<Self> {
        let mut command = Self { games: Vec::new(), parts: Vec::new() };
        let mut previous: Option<Params> = None;
        for words in words.split(|word| word == "+") {
            if words.is_empty() && previous.is_some() {
                refuse!("`+` needs a position on each side, as in `nim 3 + wythoff 3,5`");
            }
            let (settings, mut operands) = sort_words(words);
            let mut params = match (operands.first(), previous) {
                (Some(word), Some(previous)) if !is_meant_as_name(word, &previous, context) => {
                    previous
                }
                (None, Some(previous)) => previous,
                (Some(_), _) => Params::of(&operands.remove(0), context)?,
                (None, None) => refuse!("name a game; `outplay list` shows them all"),
            };
            params.set(&settings)?;
            let entry = params.entry;
            // Any table of Grundy values may have a pattern.
            let has_values = entry.keys().any(|key| key.0 == keys::GRUNDY.0);
            let needed = match verb {
                Verb::Check => Verb::Solve,
                Verb::Pattern if has_values && words.iter().any(|it| it.contains("..")) => {
                    Verb::Table
                }
                Verb::Prove | Verb::Verify if entry.verbs.contains(&Verb::Law) => Verb::Law,
                verb => verb,
            };
            if !entry.verbs.contains(&needed) {
                let verbs = join(entry.verbs.iter().map(|verb| format!("`{}`", verb.name())), ", ");
                refuse!("{} has no {}; it has {verbs}", entry.name, quote(verb.name()));
            }
            let index = command.games.iter().take_while(|other| **other != params).count();
            if index == command.games.len() {
                command.games.push(params.clone());
            }
            command.parts.push((index, operands));
            previous = Some(params);
        }
        if command.parts.len() > 1 && !matches!(verb, Verb::Solve | Verb::Check | Verb::Play) {
            refuse!("`{}` takes one game; only `solve` takes a sum", verb.name());
        }
        Ok(command)
    }

    pub fn open(&self, context: &QueryContext) -> Result<Answerer> {
        let first = match (self.games[0].open(context)?, self.parts.len()) {
            (Opened::OnGraphs(game), 1) => return Ok(Answerer::OnGraphs(game)),
            (Opened::Other(game), 1) => return Ok(Answerer::Other(game)),
            (opened, _) => Summand::new(&self.games[0], opened, context),
        };
        let others = self.games[1..]
            .iter()
            .map(|params| Summand::new(params, params.open(context)?, context));
        let games = [first].into_iter().chain(others).collect::<Result<_>>()?;
        Ok(Answerer::Front(Box::new(Front::new(games, context)?)))
    }

    /// The sum that it names, for a caller that wants its value.
    pub fn plain_sum(&self, context: &QueryContext) -> Result<(Front, Position)> {
        if self.parts.iter().any(|(_, operands)| *operands == ["-"]) {
            refuse!("`game` takes one position, not a stream of them");
        }
        let mut front = Front::open(&self.games, context)?;
        front.ensure_summable()?;
        front.read(&self.parts, context).map(|position| (front, position))
    }

    fn answer(
        &self,
        family: &Family,
        answerer: &mut Answerer,
        verb: Verb,
        context: &QueryContext,
        out: &mut dyn Sink,
    ) -> Result<()> {
        match verb {
            Verb::Play => play::run(self, answerer, context, out),
            Verb::Pattern => {
                let mut labels = family::labels(family, (answerer, &self.games[0]), verb, context);
                let Some(record) = family.pattern((answerer, self), context)? else {
                    return family.answer((answerer, self), verb, context, out);
                };
                let last = family::labels(family, (answerer, &self.games[0]), verb, context);
                labels.retain(|label| last.contains(label) && !family.has_range(label.0));
                out.put(family::labelled(record, &labels))
            }
            _ => family.answer((answerer, self), verb, context, out),
        }
    }

    /// Answers for one setting of the parameters, but for the summary that `findings` is left with.
    pub(crate) fn answer_rows(
        &self,
        answerer: &mut Answerer,
        verb: Verb,
        context: &QueryContext,
        findings: &mut Findings,
        out: &mut dyn Sink,
    ) -> Result<()> {
        let (params, operands) = (&self.games[0], &self.parts[0].1);
        match answerer {
            Answerer::Front(front) if verb == Verb::Pattern => {
                out.put(front.pattern(operands, context)?)
            }
            Answerer::Front(front) => {
                if verb != Verb::Solve
                    && self.parts.len() == 1
                    && let Some(totals) = front.answer_by_law(verb, operands, context)?
                {
                    findings.add_by_law(totals);
                    return Ok(());
                }
                front.answer_rows(verb, &self.parts, context, findings, out)
            }
            Answerer::OnGraphs(game) => {
                graph::answer_game(&**game, params, operands, context, findings, out)
            }
            Answerer::Other(game) if !context.query.are_given() => game.answer(verb, operands, out),
            Answerer::Other(_) => {
                let is_file = matches!(&operands[..], [word] if context.files.has(word));
                let verb = match (verb, params.entry.verbs.contains(&Verb::Table) && !is_file) {
                    (Verb::Check, true) => Verb::Table,
                    (Verb::Check, false) => Verb::Solve,
                    _ => verb,
                };
                query::answer_from_records(params, verb, operands, context, findings, out)
            }
        }
    }
}

/// After a `+`, a word may name a game or be a position of the game before. Some positions
/// are words too, but a built-in game's have an alphabet of two or three letters.
fn is_meant_as_name(word: &str, before: &Params, context: &QueryContext) -> bool {
    let is_name_like = word.starts_with(char::is_alphabetic)
        && word.chars().all(|letter| letter.is_alphabetic() || letter == '-');
    let mut letters: Vec<char> = word.chars().collect();
    letters.sort_unstable();
    letters.dedup();
    let is_mistyped = is_name_like && letters.len() > 3 && !is_rules_file(before.name());
    context.catalog.has(word) || is_mistyped
}

/// Separates `name=value` words from the rest. `set=1, 3, 4` is one setting.
fn sort_words(words: &[String]) -> (Vec<(&str, String)>, Vec<String>) {
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
    };
    let (mut settings, mut operands) = (Vec::<(&str, String)>::new(), Vec::new());
    let mut is_list_open = false;
    for word in words {
        match (word.split_once('=').filter(|(name, _)| is_name(name)), settings.last_mut()) {
            (Some((name, value)), _) => settings.push((name, value.into())),
            (None, Some((_, value))) if is_list_open => value.push_str(word),
            (None, _) => {
                operands.push(word.clone());
                continue;
            }
        }
        is_list_open = word.ends_with(',');
    }
    (settings, operands)
}
