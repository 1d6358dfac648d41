//! Reading and wording that the games of this family have in common.

use outplay_base::positions::Spelling;
use outplay_base::{Record, Result};
use outplay_core::{Basis, QueryContext};

/// Ends a record with its basis, and with its sentences if anyone reads them.
pub fn concluded(
    record: Record,
    basis: Basis,
    context: &QueryContext,
    sentences: impl FnOnce() -> Vec<String>,
) -> Record {
    basis.conclude(record, context.prose.then(|| sentences().join("\n")))
}

/// Calls `take` with each line of numbers in a file. Comments, empty rows and headings are left out.
pub fn for_each_row(
    path: &str,
    context: &QueryContext,
    mut take: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    context.for_each_position(path, Spelling::Numbers, &mut Vec::new(), &mut |text, _| take(text))
}
