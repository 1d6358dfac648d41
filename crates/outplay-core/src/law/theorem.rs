//! The answer to `law`: a theorem with its proof, or a conjecture, or why there is neither.

use super::{Studied, Subject, write_certificate};
use crate::QueryContext;
use outplay_base::words::{counted, join};
use outplay_base::{Datum, Record, Result};
use outplay_laws::{Automaton, Finding, Game, Law, Numeration, Obstacle, find};
use std::collections::BTreeMap;

const WIDTH: usize = 100;
/// A larger automaton is left to the certificate.
const MAX_EDGES_SHOWN: usize = 200;

#[derive(Default)]
struct Answer<'a> {
    automaton: Option<&'a Automaton>,
    obstacle: Option<&'a Obstacle>,
    formula: Option<String>,
    any_length_formula: Option<String>,
    certificate: Option<String>,
    paragraphs: Vec<String>,
}

impl Answer<'_> {
    fn record(self, context: &QueryContext) -> Record {
        let text = |text: Option<String>| text.map(Datum::Text);
        let basis = if self.obstacle.is_none() { "theorem" } else { "conjecture" };
        let if_named = |key, datum: Option<Datum>| match context.names(key) {
            true => Datum::or_null(datum),
            false => Datum::or_omitted(datum.filter(|_| key != "certificate")),
        };
        let mut record = Record { prose: Some(self.paragraphs.join("\n")), ..Record::default() }
            .with("found", self.automaton.is_some())
            .with("proved", self.obstacle.is_none())
            .with("basis", Datum::or_null(self.automaton.map(|_| basis)))
            .with("formula", Datum::or_null(text(self.formula)))
            .with(
                "any_length_formula",
                if_named("any_length_formula", text(self.any_length_formula)),
            )
            .with(
                "numeration",
                Datum::or_null(text(self.automaton.map(|it| it.numeration.to_string()))),
            )
            .with("states", Datum::or_null(self.automaton.map(Automaton::states)))
            .with("reason", Datum::or_null(self.obstacle.map(Obstacle::name)))
            .with("certificate", if_named("certificate", text(self.certificate)));
        record.fields.retain(|field| field.1 != Datum::Omitted);
        record
    }

    fn say(&mut self, paragraph: &str) {
        let options = textwrap::Options::new(WIDTH).break_words(false);
        let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.paragraphs.push(textwrap::fill(paragraph, options));
    }
}

/// How a law of one game is worded.
pub struct Wording<'a> {
    studied: &'a Studied,
    game: &'a Game,
    subject: Subject,
}

fn listed(items: &[String]) -> String {
    match items {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

pub fn in_numeration(numeration: Numeration) -> String {
    let places = join(&numeration.places()[..5], ", ");
    match numeration {
        Numeration::Base(_) => format!("in {numeration}"),
        _ => format!("greedily in the place values {places}, ... ({numeration})"),
    }
}

/// For each state, the columns that lead to each other one.
pub fn arrows(automaton: &Automaton) -> Vec<BTreeMap<u32, Vec<String>>> {
    let comma = if automaton.numeration.greatest_digit() > 9 { "," } else { "" };
    let of_state = |state| {
        let mut arrows = BTreeMap::<_, Vec<_>>::new();
        for edge in automaton.graph.row(state) {
            arrows.entry(edge.to).or_default().push(join(automaton.digits(edge.column), comma));
        }
        arrows
    };
    (0..automaton.states() as u32).map(of_state).collect()
}

pub fn transitions(automaton: &Automaton) -> Vec<String> {
    let width = automaton.states().saturating_sub(1).to_string().len();
    let line = |(state, arrows): (u32, BTreeMap<u32, Vec<String>>)| {
        let mark = if automaton.graph.accepts(state) { '*' } else { ' ' };
        let arrows = arrows.iter().map(|(to, columns)| format!("{} -> {to}", columns.join(" ")));
        format!("  {state:width$}{mark}  {}", join(arrows, ",  ")).trim_end().into()
    };
    (0..).zip(arrows(automaton)).map(line).collect()
}

impl<'a> Wording<'a> {
    pub(super) fn new(studied: &'a Studied, game: &'a Game, subject: Subject) -> Self {
        Self { studied, game, subject }
    }

    fn as_query(&self, text: &str) -> String {
        self.studied.as_query(text, self.game.length())
    }

    fn names(&self) -> Vec<String> {
        self.game.names().iter().map(|name| self.as_query(name)).collect()
    }

    fn is_partizan(&self) -> bool {
        self.game.rules.kind.is_partizan
    }

    /// What the automaton's columns hold.
    pub fn tracks(&self) -> String {
        let last = match self.subject {
            Subject::Grundy => Some("g".into()),
            Subject::Outcome => self.is_partizan().then(|| "the side (Left is 0)".into()),
        };
        listed(&Vec::from_iter(self.names().into_iter().chain(last)))
    }

    /// What acceptance means.
    pub fn accepted(&self) -> String {
        let position = match &self.names()[..] {
            [only] => only.clone(),
            names => format!("({})", names.join(", ")),
        };
        match (self.subject, self.is_partizan()) {
            (Subject::Grundy, _) => format!("the Grundy value of {position} is g"),
            (_, true) => format!("the side to move loses at {position}"),
            _ => format!("{position} is a P-position"),
        }
    }

    fn reading(&self, automaton: &Automaton) -> String {
        format!(
            "an automaton with {} that reads {}, written {}, from the highest digit",
            counted(automaton.states(), "state"),
            self.tracks(),
            in_numeration(automaton.numeration)
        )
    }

    fn state(&self, kind: &str, automaton: &Automaton, answer: &mut Answer) {
        let lead = format!("{kind}. In {},", self.studied.title(self.game.is_misere));
        if let Some(formula) = answer.formula.clone() {
            let accepted = self.accepted();
            let (claim, rest) = match formula.strip_prefix("(outcome == P) == (") {
                Some(rest) => (format!("{accepted} if and only if"), rest.strip_suffix(')')),
                None => {
                    (accepted.trim_end_matches(" g").into(), formula.strip_prefix("grundy == "))
                }
            };
            answer.say(&format!("{lead} {claim}"));
            return answer.paragraphs.push(format!("  {}", rest.unwrap_or(&formula)));
        }
        let (accepted, reading) = (self.accepted(), self.reading(automaton));
        let table = match automaton.size() {
            1..=MAX_EDGES_SHOWN => "State 0 starts, a star accepts, and a missing edge rejects.",
            _ => "",
        };
        let sentence = format!("{lead} {accepted} if and only if it is accepted by {reading}.");
        answer.say(format!("{sentence} {table}").trim_end());
        answer.paragraphs.extend((!table.is_empty()).then(|| transitions(automaton).join("\n")));
    }

    fn proof(&self, law: &Law, automaton: &Automaton, has_formula: bool) -> String {
        let rank = Vec::from_iter(law.rank().iter().map(|term| self.as_query(term)));
        let rank = match &rank[..] {
            [term] => term.clone(),
            _ => format!("({}) in lexicographic order", rank.join(", ")),
        };
        let kind = self.game.rules.kind;
        let equation = match law.subject() {
            Subject::Grundy => "each position's value is the least that no move reaches",
            _ if kind.has_grundy() && !self.game.is_misere => {
                "a position is accepted just when no move leads to an accepted one"
            }
            _ => "a position is accepted just when the rules then give its mover no way to win",
        };
        let formula = match has_formula {
            true => format!(" This formula is equivalent to {}.", self.reading(automaton)),
            false => String::new(),
        };
        format!(
            "Proof.{formula} Every move lowers {rank}, so play ends. Automata made from the rules \
             decide, for all positions at once, that {equation}. Induction does the rest."
        )
    }
}

pub fn outside_fragment(why: &str, context: &QueryContext) -> Record {
    let obstacle = Obstacle::Fragment(why.into());
    let paragraphs = vec![format!("No law is found: {why}.")];
    Answer { obstacle: Some(&obstacle), paragraphs, ..Answer::default() }.record(context)
}

pub(super) fn answer(studied: &Studied, context: &QueryContext) -> Result<Record> {
    let (game, subject) = (studied.game(context)?, context.law.subject.unwrap_or(Subject::Outcome));
    let wording = Wording::new(studied, &game, subject);
    match find(&game, subject, context.limit)? {
        Finding::Theorem(law) => theorem(&law, &wording, context),
        Finding::Open { conjecture, obstacle, side } => {
            let automaton = conjecture.as_ref();
            let mut answer = Answer { automaton, obstacle: Some(&obstacle), ..Answer::default() };
            if let Some(automaton) = automaton {
                wording.state("Conjecture", automaton, &mut answer);
                answer.say(&format!("This is NOT proved. It fits a table of side {side}."));
            } else if side > 0 {
                answer.say(&format!("No law is found, with tables up to a side of {side}."));
            } else {
                answer.say("No law is found.");
            }
            answer.paragraphs.push(match &obstacle {
                Obstacle::Fragment(text) => format!("Only linear rules have proofs: {text}"),
                Obstacle::Size | Obstacle::NoGuess if side > 0 => {
                    format!("So far {obstacle}. To go on, add --limit {}.", 2 * side)
                }
                _ => format!("There is no proof, as {obstacle}."),
            });
            write_certificate(None, context)?;
            Ok(answer.record(context))
        }
    }
}

fn theorem(law: &Law, wording: &Wording, context: &QueryContext) -> Result<Record> {
    let (subject, automaton) = (wording.subject, law.automaton(wording.subject));
    let mut answer = Answer { automaton, ..Answer::default() };
    let wants_formula = context.wants("formula") || context.wants("any_length_formula");
    let general = wants_formula.then(|| law.for_any_length(subject)).transpose()?.flatten();
    answer.any_length_formula = general.as_ref().map(|it| wording.as_query(&it.formula));
    let wants_own = wants_formula && (general.is_none() || law.game().length() == 1);
    let own = wants_own.then(|| law.formula(subject)).transpose()?.flatten();
    answer.formula = own.map(|it| wording.as_query(&it)).or(answer.any_length_formula.clone());
    if let Some(automaton) = automaton {
        wording.state("Theorem", automaton, &mut answer);
        answer.say(&wording.proof(law, automaton, answer.formula.is_some()));
    }
    if let Some(general) = general {
        let formula = match answer.formula == answer.any_length_formula {
            true => "The formula".into(),
            false => format!("The claim {}", wording.as_query(&general.formula)),
        };
        answer.say(&match general.proved_lengths {
            Some(lengths) => format!(
                "{formula} is proved for lists of length {}. For other lengths it is a conjecture.",
                listed(&Vec::from_iter(lengths.iter().map(usize::to_string)))
            ),
            None => format!(
                "{formula} holds for lists of any length, as each entry is a game of its own."
            ),
        });
    }
    answer.certificate = context.names("certificate").then(|| law.certificate()).flatten();
    write_certificate(Some(law), context)?;
    let is_untold = answer.formula.is_none() && context.law.output.is_none();
    if is_untold && automaton.is_some_and(|it| it.size() > MAX_EDGES_SHOWN) {
        answer.say("--output FILE writes the automaton, as a certificate that `verify` checks.");
    }
    Ok(answer.record(context))
}
