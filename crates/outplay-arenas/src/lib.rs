//! Games that are read whole from a file. Internal: use the `outplay` crate.

use outplay_base::{Record, Result, refuse};
use outplay_core::{Basis, Params, QueryContext};

outplay_core::games! { parity, stochastic, strategic }

/// How many items of a list the text output shows.
const SHOWN: usize = 20;

/// Refuses parameters that would otherwise be ignored.
fn forbid(params: &Params, names: &[&str], needs: &str) -> Result<()> {
    match params.given().find(|(name, _)| names.contains(name)) {
        Some((name, _)) => refuse!("`{name}` goes only with {needs}"),
        None => Ok(()),
    }
}

fn only_path(operands: &[String]) -> Result<&str> {
    let [path] = operands else { refuse!("give one file, or - for standard input") };
    Ok(path)
}

/// Whether anyone will see a key, which for a long list decides whether it is built.
fn is_shown(context: &QueryContext, key: &str) -> bool {
    !context.prose_only && context.wants(key)
}

/// The first lines of a list of `count`, indented, and where to find the rest.
fn excerpt(lines: impl Iterator<Item = String>, count: usize) -> impl Iterator<Item = String> {
    let more =
        (count > SHOWN).then(|| format!("... and {} more; --json gives all.", count - SHOWN));
    lines.take(SHOWN).chain(more).map(|line| format!("  {line}"))
}

/// Completes an answer of `solve` with its sentences and its basis.
fn conclude(record: Record, lines: Vec<String>) -> Record {
    Basis::Search.conclude(record, Some(lines.join("\n")))
}
