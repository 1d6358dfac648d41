//! The flags of a question, which mean the same for every game.

use outplay_base::input::{Files, Input, Reading};
use outplay_base::positions::{Spelling, for_each_in_file, for_each_in_table};
use outplay_base::{Budget, Datum, Result, Sink};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Solve,
    Table,
    Pattern,
    Check,
    Play,
    Calc,
    Rank,
    Simulate,
    Verify,
    Law,
    Prove,
}

impl Verb {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solve => "solve",
            Self::Table => "table",
            Self::Pattern => "pattern",
            Self::Check => "check",
            Self::Play => "play",
            Self::Calc => "calc",
            Self::Rank => "rank",
            Self::Simulate => "simulate",
            Self::Verify => "verify",
            Self::Law => "law",
            Self::Prove => "prove",
        }
    }
}

#[derive(Clone, Default)]
pub struct QueryContext {
    pub catalog: crate::Catalog,
    pub misere: bool,
    /// In `play`, the person moves second.
    pub second: bool,
    /// In `play`, the moves of both sides so far. With them, events describe the scene.
    pub played: Option<Vec<String>>,
    /// Use the reference path only.
    pub plain: bool,
    /// Generate code and share out rows almost at once, so that small tests reach both.
    pub skips_warm_up: bool,
    /// The largest heap that may be computed in search of a period.
    pub limit: Option<u64>,
    /// The keys asked for by name. If there are none, the game picks.
    pub columns: Vec<String>,
    /// Keys that a query reads, beside those.
    pub needed: Vec<String>,
    pub query: crate::query::Flags,
    pub law: crate::law::Flags,
    /// The keys that all the rows at hand share: parameters, and the name of a graph.
    pub labels: Vec<(&'static str, Datum)>,
    pub known_values: crate::query::KnownValues,
    /// Say how a rules file is solved.
    pub explain: bool,
    /// Whether anyone will read [`outplay_base::Record::prose`].
    pub prose: bool,
    /// Whether nobody will read the keys of a record that has prose.
    pub prose_only: bool,
    /// Whether a row may have a key that the rows before it lack, as in JSON.
    pub rows_may_differ: bool,
    pub files: Files,
    pub keeping: crate::CheckpointMode,
    pub budget: Budget,
}

impl QueryContext {
    /// Whether `key` was asked for by name.
    pub fn names(&self, key: &str) -> bool {
        self.columns.iter().chain(&self.needed).any(|column| column.eq_ignore_ascii_case(key))
    }

    /// The key that a user means. Only the names of parameters have capitals.
    pub fn key_named(&self, name: &str) -> &'static str {
        let is_label = self.labels.iter().any(|label| label.0 == name);
        crate::keys::lasting(&if is_label { name.into() } else { name.to_lowercase() })
    }

    /// Whether a key that is given by default is still wanted.
    pub fn wants(&self, key: &str) -> bool {
        self.columns.is_empty() || self.names(key)
    }

    /// Opens one of [`files`](Self::files). The lines that a checkpoint has done read as empty.
    pub fn open(&self, path: &str, reading: Reading) -> Result<Input> {
        self.files.open(path, reading).map(|input| self.keeping.watched(path, input))
    }

    /// Calls `solve` with the text of each position in a file or a table.
    pub fn for_each_position(
        &self,
        path: &str,
        spelling: Spelling,
        out: &mut dyn Sink,
        solve: &mut dyn FnMut(&str, &mut dyn Sink) -> Result<()>,
    ) -> Result<()> {
        let Self { files, budget, .. } = self;
        match files.table(path) {
            Some(table) => {
                for_each_in_table(table, files.title(path), spelling, budget, out, solve)
            }
            None => for_each_in_file(self.open(path, Reading::Live)?, spelling, budget, out, solve),
        }
    }
}
