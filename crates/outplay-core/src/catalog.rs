//! The games that a command can name, and their descriptions. Help and the checks on a command
//! read them.

use crate::either_side::IMPARTIAL;
use crate::{Opened, Params, QueryContext, Verb, keys};
use outplay_base::words::{quote, unknown};
use outplay_base::{Error, Result};

#[derive(Clone, Copy, Default)]
pub struct Catalog {
    /// Each family's name and games.
    pub families: &'static [(&'static str, &'static [Entry])],
    /// What a path that ends in `.game` opens.
    pub rules_file: Option<&'static Entry>,
}

impl Catalog {
    /// Every game, with the name of its family.
    pub fn entries(self) -> impl Iterator<Item = (&'static str, &'static Entry)> {
        let families = self.families.iter();
        families.flat_map(|&(family, games)| games.iter().map(move |game| (family, game)))
    }

    pub fn find(self, name: &str) -> Option<(&'static str, &'static Entry)> {
        self.entries().find(|(_, entry)| entry.name.eq_ignore_ascii_case(name))
    }

    /// Whether the word is a game's name or the path of a rules file.
    pub fn has(self, word: &str) -> bool {
        self.find(word).is_some() || is_rules_file(word)
    }
}

pub fn is_rules_file(word: &str) -> bool {
    let extension = std::path::Path::new(word).extension();
    extension.is_some_and(|extension| extension.eq_ignore_ascii_case("game"))
}

/// As [`Catalog::find`], with an error that points to what may have been meant.
pub fn find(name: &str, context: &QueryContext) -> Result<(&'static str, &'static Entry)> {
    context.catalog.find(name).ok_or_else(|| Error::input(why_unknown(name, context)))
}

fn why_unknown(name: &str, context: &QueryContext) -> String {
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphabetic(), "");
    // A summary lists the well-known special cases.
    let lists_it = |entry: &&Entry| {
        let mut phrases = entry.summary.split([':', ',']);
        phrases.any(|phrase| letters(phrase) == letters(name))
    };
    let entries = || context.catalog.entries().map(|(_, entry)| entry);
    if context.files.is_on_disk(name) {
        format!("{} is no game; a rules file's name ends in .game", quote(name))
    } else if let Some(Entry { name: wider, .. }) = entries().find(lists_it) {
        format!("unknown game {}; it is a case of `{wider}`: see `help {wider}`", quote(name))
    } else {
        let nearest = unknown("game", name, entries().map(|entry| entry.name));
        format!("{nearest}. `list` shows them all, and a .game file states any other")
    }
}

pub struct Entry {
    pub name: &'static str,
    /// One line for `list`.
    pub summary: &'static str,
    /// Paragraphs for `help`: the rules, the form of a position, and the laws that are used.
    pub rules: &'static str,
    pub source: &'static str,
    pub verbs: &'static [Verb],
    pub params: &'static [Param],
    /// Every key that an answer can have, in groups that games may share.
    pub keys: &'static [&'static [Key]],
    /// Commands without the leading `outplay`. Tests run them, and compare the `solve` and
    /// `table` ones with `--plain` on small positions. `TEXT | COMMAND` reads TEXT as `-`.
    pub examples: &'static [&'static str],
    pub open: fn(&Params, &QueryContext) -> Result<Opened>,
}

impl Entry {
    /// The names of its verbs, and of those that follow from them.
    pub fn verb_names(&self) -> Vec<&'static str> {
        let has = |verb| self.verbs.contains(&verb);
        let follow = [
            ("check", has(Verb::Solve)),
            ("plot", has(Verb::Table)),
            ("prove", has(Verb::Law)),
            ("verify", has(Verb::Law)),
        ];
        let follow = follow.into_iter().filter_map(|(name, follows)| follows.then_some(name));
        self.verbs.iter().map(|verb| verb.name()).chain(follow).collect()
    }

    /// For a game that is in no family.
    pub const UNNAMED: Self = Self {
        name: "",
        summary: "",
        rules: "",
        source: "",
        verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play],
        params: &[],
        keys: &[],
        examples: &[],
        open: |_, _| Err(Error::input("this game is not opened by name")),
    };

    pub fn keys(&self) -> impl Iterator<Item = &'static Key> {
        let own = self.keys.iter().copied().flatten();
        let is_new = move |key: &&Key| self.keys.iter().copied().flatten().all(|it| it.0 != key.0);
        own.chain(keys::IMPARTIAL.iter().filter(move |key| self.is_partizan() && is_new(key)))
    }

    /// Its own, and those that every game of its kind has.
    pub fn parameters(&self) -> impl Iterator<Item = &'static Param> + Clone {
        let is_built_in = self.is_partizan() && !self.examples.is_empty();
        self.params.iter().chain(is_built_in.then_some(&IMPARTIAL))
    }

    fn is_partizan(&self) -> bool {
        self.keys.iter().copied().flatten().any(|key| key.0 == "left_first")
    }
}

pub struct Param {
    pub name: &'static str,
    pub default: ParamDefault,
    pub about: &'static str,
}

impl Param {
    pub const fn new(name: &'static str, default: &'static str, about: &'static str) -> Self {
        Self { name, default: ParamDefault::Value(default), about }
    }

    pub const fn required(name: &'static str, example: &'static str, about: &'static str) -> Self {
        Self { name, default: ParamDefault::Required(example), about }
    }

    pub const fn optional(name: &'static str, about: &'static str) -> Self {
        Self { name, default: ParamDefault::Nothing, about }
    }
}

/// What holds when a parameter is not given.
#[derive(Clone, Copy)]
pub enum ParamDefault {
    /// It must be given; this is an example.
    Required(&'static str),
    Value(&'static str),
    Nothing,
}

/// A key's name and meaning.
pub struct Key(pub &'static str, pub &'static str);

/// Declares one module for each game of a family, and `GAMES`, the list of their entries.
///
/// That is an array: a crate that read a slice would compile all the games' code again.
#[macro_export]
macro_rules! games {
    ($($game:ident),* $(,)?) => {
        $(mod $game;)*
        pub static GAMES: [$crate::Entry; [$(stringify!($game)),*].len()] = [$($game::ENTRY),*];
    };
}
