//! A `.game` file as a game.

mod about;
mod ascending;
mod component;
mod cycles;
mod dense;
mod examples;
mod explain;
mod goals;
mod interval;
mod load;
mod mixed;
mod move_generator;
mod notation;
mod pace;
mod parts;
mod refereed;
mod repeats;
mod results;
mod ruleset;
mod tables;
#[cfg(test)]
mod tests;
mod values;

pub use about::describe;
pub use ruleset::FileRuleset;

use component::RulesFile;
use outplay_base::{Result, refuse};
use outplay_core::{Entry, Opened, Params, QueryContext, Verb, either_side, graph, keys};
use outplay_rules::Surface;
use refereed::{LETTERS, RefereedFile};

/// Its ints, and then its list's entries.
type Position = Vec<i64>;

/// It is in no family, since each file is its own game.
pub static ENTRY: Entry = Entry {
    name: "a rules file",
    verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play, Verb::Law],
    keys: &[
        keys::IMPARTIAL,
        keys::VALUE,
        keys::PARTIZAN,
        keys::SCORED,
        keys::LOOPY,
        keys::PATTERN,
        keys::BOARD,
        graph::KEYS,
    ],
    open: |params, context| open(&load::text(params.name(), context)?, params, context),
    ..Entry::UNNAMED
};

/// Opens these rules with the parameters that a command gives them.
pub fn open(text: &str, params: &Params, context: &QueryContext) -> Result<Opened> {
    let mut rules = load::compile(params.name(), text, Some(params), context)?;
    if either_side::is_asked_for(params, Some(&rules))? {
        rules.merge_players();
    }
    if context.misere && (rules.kind.has_win || rules.kind.is_scored) {
        refuse!(
            "--misere is for games that end when a player cannot move; this one has `win`, `lose` or scores"
        );
    }
    let is_on_graphs = rules.scope.shape.surface == Some(Surface::Graph);
    let letters = params.given().find(|(name, _)| is_on_graphs && *name == LETTERS);
    Ok(Opened::Component(match rules.needs_referee() {
        true => Box::new(RefereedFile::new(rules, letters.map(|it| it.1), context)?),
        false => Box::new(RulesFile::new(rules, context)),
    }))
}
