//! Laws: the verbs `law`, `prove` and `verify`, and the answers that a proved law gives where
//! search cannot reach. All of it rests on a game's text in the rules language.

mod component;
mod picture;
mod reach;
mod theorem;
mod verdicts;

pub(crate) use component::{ByLaw, THEOREM, add_move, steps};
pub use outplay_laws::Subject;
pub(crate) use picture::plot;
pub(crate) use reach::{Laws, SMALL_VOLUME, volume};
pub use reach::{Pace, Paces};

use crate::command::Command;
use crate::front::Front;
use crate::{Key, Params, QueryContext, Verb};
use outplay_base::words::{join, printable, quote};
use outplay_base::{Budget, Error, Record, Result, output, refuse};
use outplay_laws::{Game, Law};
use outplay_rules::{Rules, Source};
use std::rc::Rc;
use std::sync::Arc;

pub const KEYS: &[Key] = &[
    Key("found", "law: whether there is a guess that nothing has refuted"),
    Key("proved", "law: whether it is proved for every position"),
    Key("basis", "theorem, or conjecture for a law that is not proved"),
    Key("formula", "law: the same as a short claim, if there is one"),
    Key(
        "any_length_formula",
        "law: a claim for lists of any length, which may be a conjecture past 4",
    ),
    Key("numeration", "law: how its automaton spells numbers"),
    Key("states", "law: the size of that automaton"),
    Key("reason", "why a law is not proved, or a certificate is not valid"),
    Key("certificate", "law: the text that --output writes, if asked for with --columns"),
    Key("holds", "prove: whether the claim holds in every position"),
    Key("valid", "verify: whether the certificate proves its law"),
    Key("counterexample", "the position of least total in which a claim or a certificate fails"),
];

const NOT_NUMBERS: &str = "the game is not linear: its positions are not numbers";

/// The flags that only laws have.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub subject: Option<Subject>,
    /// The number of ints in a position.
    pub length: Option<usize>,
    /// Where the certificate goes.
    pub output: Option<String>,
}

impl Flags {
    /// For a question that is about no law.
    pub(crate) fn ensure_unused(&self) -> Result<()> {
        if self.subject.is_some() || self.length.is_some() || self.output.is_some() {
            refuse!("--of, --length and a certificate's --output go with `law` and `prove`");
        }
        Ok(())
    }
}

/// A game in the rules language.
pub enum Stated {
    File(Arc<Rules>),
    /// A built-in game's. It has the same positions and results, and a test holds it to that.
    /// Its ints are `n`, or `x, y` and `z`, or the list `heaps`.
    Text {
        text: String,
        /// Whether its moves also leave what the game's own do, entry by entry.
        has_same_moves: bool,
    },
}

impl Stated {
    fn rules(self, name: &str, budget: &Budget) -> Result<Arc<Rules>> {
        match self {
            Self::File(rules) => Ok(rules),
            Self::Text { text, .. } => {
                let source = Source::new(&format!("the rules of {name}"), &text);
                Rules::read(&source, &mut |_, _| Ok(None), budget).map(Arc::new)
            }
        }
    }
}

/// The one game of a command, opened for a question about all its positions.
struct Studied {
    front: Front,
    rules: Arc<Rules>,
}

impl Studied {
    /// The inner error is for a game that has no text on ints.
    fn open(params: &Params, context: &QueryContext) -> Result<Result<Self>> {
        let outside = |why: &str| Ok(Err(Error::limit(why).at(printable(params.name()))));
        let opened = params.open(context)?;
        if !matches!(opened, crate::Opened::Component(_)) {
            refuse!("with these parameters, {} has no positions for a law", params.name());
        }
        let front =
            Front::new(vec![crate::front::Summand::new(params, opened, context)?], context)?;
        let rules = match (front.games[0].component.stated(), front.only_file()) {
            (Some(stated), _) => stated.rules(params.name(), &context.budget)?,
            (None, Some(rules)) if rules.has_merged_players => {
                return outside(
                    "a law is proved of a file's own rules, and not with `impartial=true`",
                );
            }
            (None, Some(_)) => {
                return outside(NOT_NUMBERS);
            }
            (None, None) => return outside("with these parameters, the game is not linear"),
        };
        if context.explain && front.only_file().is_none() {
            context.budget.note(&format!("{}\n{}", rules.name(), rules.text().trim_end()));
        }
        Ok(Ok(Self { front, rules }))
    }

    fn params(&self) -> &Params {
        &self.front.games[0].params
    }

    fn game(&self, context: &QueryContext) -> Result<Rc<Game>> {
        // A built-in game that has `pattern` is mostly played on one heap.
        let is_one_heap = self.front.only_file().is_none()
            && self.rules.scope.shape.list.is_some()
            && self.params().entry.verbs.contains(&Verb::Pattern);
        let length = context.law.length.or(is_one_heap.then_some(1));
        Game::new(&self.rules, context.misere, length, &context.budget).map(Rc::new)
    }

    /// A formula or a name of the text, as a query on the game writes it.
    fn as_query(&self, text: &str, length: usize) -> String {
        let names: &[&str] = match length {
            _ if self.front.only_file().is_some() => return text.into(),
            1 => &["n"],
            2 | 3 => &["x", "y", "z"],
            _ => &[],
        };
        let rename = |text: String, (place, name)| text.replace(&format!("heaps[{place}]"), name);
        names.iter().copied().enumerate().fold(text.into(), rename).replace("heaps", "position")
    }

    /// The game, its parameters and the convention of play.
    fn title(&self, is_misere: bool) -> String {
        let settings = match self.front.only_file() {
            Some(rules) => {
                let spell = |it: &(String, Vec<i64>)| format!("{}={:.200}", it.0, join(&it.1, ","));
                join(rules.settings.iter().map(spell), " ")
            }
            None => join(self.params().given().map(|(name, value)| format!("{name}={value}")), " "),
        };
        let with = if settings.is_empty() { "" } else { " with " };
        let manner = if is_misere { ", in misère play" } else { "" };
        printable(&format!("{}{with}{settings}{manner}", self.params().name()))
    }
}

impl Verb {
    /// Whether it is one of this module's for such a command.
    pub(crate) fn is_about_law(self, command: &Command) -> bool {
        matches!(self, Self::Law | Self::Prove | Self::Verify)
            && command.games[0].entry.verbs.contains(&Self::Law)
    }
}

/// Obeys `--output`.
fn write_certificate(law: Option<&Law>, context: &QueryContext) -> Result<()> {
    let Some(path) = &context.law.output else { return Ok(()) };
    let Some(text) = law.and_then(Law::certificate) else {
        context.budget.note(&format!("no law was proved, so {} is not written", quote(path)));
        return Ok(());
    };
    context.files.check_output(path)?;
    output::write_file(path, |file| file.write_all(text.as_bytes()))
}

fn ensure_no_position(operands: &[String], verb: &str) -> Result<()> {
    match operands.first() {
        Some(word) => refuse!(
            "`{verb}` is about all positions, so {} is too much; --length gives a list's length",
            quote(word)
        ),
        None => Ok(()),
    }
}

pub(crate) fn answer(verb: Verb, command: &Command, context: &QueryContext) -> Result<Record> {
    let (params, operands) = (&command.games[0], &command.parts[0].1);
    if context.keeping.is_asked() {
        refuse!("--checkpoint does not go with `{}`", verb.name());
    } else if verb == Verb::Verify {
        return verdicts::verify(params, operands, context);
    }
    ensure_no_position(operands, verb.name())?;
    match Studied::open(params, context)? {
        studied if verb == Verb::Prove => verdicts::prove(&studied?, context),
        Ok(studied) if studied.rules.scope.shape.alphabet.is_some() => {
            Ok(theorem::outside_fragment(NOT_NUMBERS, context))
        }
        Ok(studied) => theorem::answer(&studied, context),
        Err(why) => Ok(theorem::outside_fragment(&why.to_string(), context)),
    }
}
