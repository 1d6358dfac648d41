//! `game("...")`: the sum that some words name, as a term of an expression.

use super::outcomes::Outcomes;
use super::values::Terms;
use super::{Front, Position};
use crate::command::Command;
use crate::query::Flags;
use crate::{Basis, QueryContext, Verb};
use outplay_base::Result;
use outplay_engines::loopy::LoopyValue;
use outplay_engines::partizan::{Outcome, Store, Value};
use std::cell::Cell;

/// The front is new, so its games may keep their values in the caller's store.
pub(super) fn sum_of_words(words: &str, context: &QueryContext) -> Result<(Front, Position)> {
    let context = &QueryContext { columns: Vec::new(), query: Flags::default(), ..context.clone() };
    Command::of_text(Verb::Solve, words, context)?.plain_sum(context)
}

/// Adds to `basis` what the answer rests on.
pub fn value_of_words(
    store: &mut Store,
    words: &str,
    basis: &Cell<Basis>,
    context: &QueryContext,
) -> Result<LoopyValue> {
    let (mut front, Position { parts, .. }) = sum_of_words(words, context)?;
    let value = match front.has_loopy_values() {
        true => front.loopy_value(store, &parts)?,
        false => Terms { games: &mut front.games, parts: &parts }.value(store)?.into(),
    };
    basis.set(basis.get().and(front.take_basis()));
    Ok(value)
}

/// Who wins beside `rest`, which needs no value for the hardest part. None for a loopy game.
pub fn outcome_of_words(
    store: &mut Store,
    words: &str,
    rest: Value,
    basis: &Cell<Basis>,
    context: &QueryContext,
) -> Result<Option<Outcome>> {
    let (mut front, Position { parts, .. }) = sum_of_words(words, context)?;
    if front.has_loopy_values() {
        return Ok(None);
    }
    let terms = Terms { games: &mut front.games, parts: &parts };
    let outcome =
        Outcomes::new(terms, store, &mut front.outcomes, &context.budget)?.outcome(rest)?;
    basis.set(basis.get().and(front.take_basis()));
    Ok(Some(outcome))
}
