//! The `name=value` words of one game.

use crate::catalog::{self, is_rules_file};
use crate::{Entry, Opened, ParamDefault, QueryContext, either_side};
use outplay_base::words::{join, printable, quote, unknown};
use outplay_base::{Error, Result, UBig, number, refuse};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub struct Params {
    pub entry: &'static Entry,
    /// Of a rules file, which checks the names of its parameters itself.
    path: Option<String>,
    given: BTreeMap<String, String>,
    /// The names of those, as they were typed.
    order: Vec<String>,
    /// The names that the game has read as one int. Clones share them.
    ints: Arc<Mutex<BTreeSet<String>>>,
    /// Whether a range reads as its first int, while the game is opened only to learn `ints`.
    pub(crate) is_trial: bool,
}

impl PartialEq for Params {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.given == other.given
    }
}

impl Params {
    pub fn new(entry: &'static Entry) -> Self {
        let (given, order, ints) = Default::default();
        Self { entry, path: None, given, order, ints, is_trial: false }
    }

    /// For a built-in game's name or the path of a rules file.
    pub fn of(word: &str, context: &QueryContext) -> Result<Self> {
        Ok(match context.catalog.rules_file.filter(|_| is_rules_file(word)) {
            Some(entry) => Self { path: Some(word.into()), ..Self::new(entry) },
            None => Self::new(catalog::find(word, context)?.1),
        })
    }

    pub fn open(&self, context: &QueryContext) -> Result<Opened> {
        either_side::apply(self, (self.entry.open)(self, context)?, context)
    }

    pub fn name(&self) -> &str {
        self.path.as_deref().unwrap_or(self.entry.name)
    }

    /// The words that name this game in a sum, with a space after each.
    pub fn label(&self) -> String {
        let settings = self.given().map(|(name, value)| format!("{name}={value} "));
        printable(&format!("{} {}", self.name(), join(settings, "")))
    }

    /// Sets parameters, over any that were set by an earlier call.
    pub fn set(&mut self, settings: &[(&str, String)]) -> Result<()> {
        let mut given = BTreeMap::new();
        for (name, value) in settings {
            let mut names = self.entry.parameters().map(|param| param.name);
            let known = names.clone().find(|known| known.eq_ignore_ascii_case(name));
            let Some(name) = known.or(self.path.as_ref().map(|_| *name)) else {
                return Err(unknown("parameter", name, &mut names).at(self.entry.name));
            };
            if given.insert(name.to_owned(), value.clone()).is_some() {
                refuse!("`{name}` is given twice; write a list as {name}=1,2,3, without braces");
            } else if !self.has(name) {
                self.order.push(name.into());
            }
        }
        self.given.append(&mut given);
        Ok(())
    }

    pub fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        self.given.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// What was typed for a parameter.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.given.get(name).map(|text| text.trim())
    }

    /// The names of those that were typed, in that order.
    pub fn names(&self) -> &[String] {
        &self.order
    }

    pub fn in_typed_order(&self) -> impl Iterator<Item = (&str, &str)> {
        self.order.iter().map(|name| (name.as_str(), self.given[name].trim()))
    }

    /// Every parameter that is one int must pass its text through here when the game is opened.
    /// That is what lets it take a range.
    pub fn one_int(&self, name: &str, text: &str) -> Result<String> {
        self.ints.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into());
        if !text.contains("..") {
            return Ok(text.into());
        }
        match &number::ends_of_ranges(text)?[..] {
            [[first, _]] if self.is_trial => Ok(first.to_string()),
            [_] => refuse!(
                "this parameter is one int here; it takes a range in `table`, `check`, `plot` and `pattern`"
            ),
            _ => refuse!("wrong type: this parameter is one int or one range, and not a list"),
        }
    }

    /// Does that for the ints that a game reads only later.
    pub fn expect_ints(&self, names: &[&str]) -> Result<()> {
        let expect = |name: &&str| self.optional(name, |text| self.one_int(name, text)).map(drop);
        names.iter().try_for_each(expect)
    }

    /// Whether the game, once it is open, has read this parameter as one int.
    pub fn is_int(&self, name: &str) -> bool {
        self.ints.lock().unwrap_or_else(PoisonError::into_inner).contains(name)
    }

    /// Reads a parameter that may be absent. Errors name it.
    pub fn optional<T>(
        &self,
        name: &str,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let param = self.entry.params.iter().find(|param| param.name == name);
        let text = match (self.given.get(name), param.map(|param| param.default)) {
            (Some(text), _) => text.trim(),
            (None, Some(ParamDefault::Value(text))) => text,
            (None, Some(ParamDefault::Required(example))) => {
                refuse!("{} needs the parameter `{name}`, as in {name}={example}", self.entry.name)
            }
            (None, _) => return Ok(None),
        };
        read(text).map(Some).map_err(|error| error.at(quote(&format!("{name}={text}"))))
    }

    /// Reads a parameter that is required or has a default.
    pub fn read<T>(&self, name: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let missing = || Error::input(format!("{} needs the parameter `{name}`", self.entry.name));
        self.optional(name, read)?.ok_or_else(missing)
    }

    pub fn integer(&self, name: &str, allowed: RangeInclusive<u64>) -> Result<u64> {
        self.read(name, |text| number::bounded(&self.one_int(name, text)?, allowed))
    }

    pub fn optional_integer(
        &self,
        name: &str,
        allowed: RangeInclusive<u64>,
    ) -> Result<Option<u64>> {
        self.optional(name, |text| number::bounded(&self.one_int(name, text)?, allowed))
    }

    /// The meaning of a parameter that is one of a few words.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        self.read(name, |text| choice("choice", text, choices))
    }

    /// False if it is absent.
    pub fn truth(&self, name: &str) -> Result<bool> {
        let words = ["true", "false", "yes", "no", "1", "0"];
        let truths = Vec::from_iter(words.into_iter().zip([true, false].into_iter().cycle()));
        Ok(self.optional(name, |text| choice("choice", text, &truths))?.unwrap_or(false))
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.contains_key(name)
    }

    /// Refuses the parameters that would have no effect on this question.
    pub fn refuse_unused(&self, names: &[&str], question: &str) -> Result<()> {
        match names.iter().find(|name| self.has(name)) {
            Some(name) => refuse!("`{name}=` does not go with {question}"),
            None => Ok(()),
        }
    }
}

/// The thing that `text` names, in any letter case.
pub fn choice<T: Copy>(kind: &str, text: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    found.map(|found| found.1).ok_or_else(|| unknown(kind, text, choices.iter().map(|each| each.0)))
}

pub fn refuse_misere(params: &Params, context: &QueryContext) -> Result<()> {
    if context.misere {
        refuse!("--misere does not apply to {}, where no last move decides", params.entry.name);
    }
    Ok(())
}

/// A non-empty set of positive integers, typed as numbers and ranges, as ascending disjoint runs.
pub fn positive_set(text: &str) -> Result<Vec<RangeInclusive<u64>>> {
    let narrow = |end: &UBig| match u64::try_from(end) {
        Ok(0) => refuse!("every member must be positive"),
        Ok(end) => Ok(end),
        Err(_) => refuse!("every member must be below 2^64"),
    };
    if text.contains(['-', '−']) {
        refuse!("every member must be positive; a range is written 1..5");
    }
    let mut ranges = number::ranges(text)?;
    ranges.sort_by(|a, b| a.start().cmp(b.start()));
    let mut runs: Vec<RangeInclusive<u64>> = Vec::new();
    for range in ranges {
        let (first, last) = (narrow(range.start())?, narrow(range.end())?);
        match runs.last_mut() {
            Some(run) if first - 1 <= *run.end() => *run = *run.start()..=last.max(*run.end()),
            _ => runs.push(first..=last),
        }
    }
    if runs.is_empty() {
        refuse!("give at least one positive number");
    }
    Ok(runs)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_set_is_sorted_and_merged() {
        assert_eq!(super::positive_set("{9, 3, 1..2, 7, 2, 8..8}").unwrap(), [1..=3, 7..=9]);
    }
}
