//! The catalogue of built-in games, and the answers to `list` and `help GAME`.

use outplay_base::words::{join, quote};
use outplay_base::{Datum, Record, Result, Sink, refuse};
use outplay_core::catalog::{find, is_rules_file};
use outplay_core::{Catalog, Entry, Param, ParamDefault, QueryContext};

pub static CATALOG: Catalog = Catalog {
    families: &[
        ("heap games", &outplay_games::heap::GAMES),
        ("heap games", &outplay_games::catalogue::GAMES),
        ("variants of Nim", &outplay_games::variants::GAMES),
        ("partizan games", &outplay_games::partizan::GAMES),
        ("partizan games", &outplay_graphs::COLOURINGS),
        ("graphs and boards", &outplay_games::removal::GAMES),
        ("graphs and boards", &outplay_graphs::GAMES),
        ("arenas", &outplay_arenas::GAMES),
        ("chance and ranking", &outplay_chance::GAMES),
    ],
    rules_file: Some(&outplay_games::rules_file::ENTRY),
};

const WIDTH: usize = 96;

pub fn list(words: &[String], out: &mut dyn Sink) -> Result<()> {
    if let Some(word) = words.first() {
        refuse!(
            "`list` takes no words, so {} is too much; `help GAME` shows one game",
            quote(word)
        );
    }
    CATALOG.entries().try_for_each(|(family, entry)| out.put(heading(family, entry)))
}

fn heading(family: &'static str, entry: &Entry) -> Record {
    Record::default().with("name", entry.name).with("family", family).with("summary", entry.summary)
}

pub fn help(words: &[String], context: &QueryContext, out: &mut dyn Sink) -> Result<()> {
    let [name] = words else { refuse!("`help` takes the name of one game; `list` shows them all") };
    if is_rules_file(name) {
        return out.put(outplay_games::rules_file::describe(name, context)?);
    }
    let (family, entry) = find(name, context)?;
    let described = |name: &'static str, about: &'static str| {
        vec![("name".into(), name.into()), ("about".into(), about.into())]
    };
    let parameter = |param: &Param| {
        let default =
            if let ParamDefault::Value(value) = param.default { value.into() } else { Datum::Null };
        let is_required = matches!(param.default, ParamDefault::Required(_));
        let more = [("required".into(), is_required.into()), ("default".into(), default)];
        Datum::Object(described(param.name, param.about).into_iter().chain(more).collect())
    };
    let examples = entry.examples.iter().map(|example| Datum::Symbol(command_line(example).into()));
    out.put(
        Record { prose: Some(page(entry)), ..heading(family, entry) }
            .with("rules", entry.rules)
            .with("source", entry.source)
            .with("verbs", entry.verb_names())
            .with("parameters", Datum::list(entry.parameters().map(parameter)))
            .with(
                "keys",
                Datum::list(entry.keys().map(|key| Datum::Object(described(key.0, key.1)))),
            )
            .with("examples", Datum::list(examples)),
    )
}

/// Whether this is a built-in game whose `value` is a plain number.
pub fn has_rational_value(name: &str) -> bool {
    CATALOG.find(name).is_some_and(|(_, entry)| {
        let has = |name: &str| entry.keys().any(|key| key.0 == name);
        has("value") && !has("temperature") && !has("grundy")
    })
}

fn command_line(example: &str) -> String {
    match example.rsplit_once(" | ") {
        Some((input, command)) if input.contains('\n') => {
            format!("printf '{}\\n' | outplay {command}", input.replace('\n', "\\n"))
        }
        Some((input, command)) => format!("echo '{input}' | outplay {command}"),
        None => format!("outplay {example}"),
    }
}

fn page(entry: &Entry) -> String {
    let mut sections = vec![format!("{}: {}", entry.name, entry.summary)];
    sections.extend(entry.rules.lines().map(|paragraph| textwrap::fill(paragraph, WIDTH)));
    sections.push(textwrap::fill(&format!("Source: {}.", entry.source), WIDTH));
    sections.push(format!("Commands: {}", entry.verb_names().join(", ")));
    let parameters = entry.parameters().map(|param| match param.default {
        ParamDefault::Required(_) => (param.name, format!("{} (required)", param.about)),
        ParamDefault::Value(value) => (param.name, format!("{} (default {value})", param.about)),
        ParamDefault::Nothing => (param.name, param.about.into()),
    });
    sections.extend(definitions("Parameters, as name=value:", parameters.collect()));
    sections.extend(definitions("Keys:", entry.keys().map(|key| (key.0, key.1.into())).collect()));
    let examples = entry.examples.iter().map(|example| format!("\n  {}", command_line(example)));
    sections.push(format!("Examples:{}", join(examples, "")));
    sections.join("\n\n")
}

fn definitions(title: &str, terms: Vec<(&str, String)>) -> Option<String> {
    let width = terms.iter().map(|(term, _)| term.len()).max()?;
    let hanging = " ".repeat(width + 4);
    let lines = terms.iter().map(|(term, meaning)| {
        let first = format!("  {term:width$}  ");
        textwrap::fill(
            meaning,
            textwrap::Options::new(WIDTH).initial_indent(&first).subsequent_indent(&hanging),
        )
    });
    Some(format!("{title}\n{}", join(lines, "\n")))
}
