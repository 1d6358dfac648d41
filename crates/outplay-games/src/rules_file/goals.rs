//! What a search of one part must find, for each kind of game.

use outplay_core::QueryContext;
use outplay_core::component::{Kind, Need, Solved};
use outplay_engines::states::{Goal, LOSS};

/// Whether the front's search by couples may find the Grundy values.
pub fn goes_by_couples(kind: Kind, context: &QueryContext) -> bool {
    kind.splits && kind.has_grundy() && !context.misere && !context.plain
}

/// None if the parts that a move leaves must be searched together.
#[inline]
pub fn goal(kind: Kind, grundy: Need, context: &QueryContext) -> Option<Goal> {
    Some(match kind {
        Kind { splits: true, .. } if context.misere || !kind.has_grundy() => return None,
        _ if kind.has_grundy() && (grundy > Need::Unwanted || kind.splits) => Goal::Grundy,
        Kind { is_scored: true, .. } => Goal::Score,
        Kind { may_cycle: true, .. } => Goal::Loopy,
        _ => Goal::Outcome { hurries: !context.plain },
    })
}

/// What the result of a search for this goal tells.
#[inline]
pub fn solved(kind: Kind, goal: Goal, result: i64) -> Solved {
    match goal == Goal::Grundy || kind.has_grundy() && result == LOSS {
        true => Solved::grundy(result as u64),
        false => Solved { result, grundy: None },
    }
}
