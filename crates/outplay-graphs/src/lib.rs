//! Games on graphs and boards. Internal: use the `outplay` crate.

mod col;
mod colouring;
mod dominating;
mod given;
mod play;
mod pursuit;
mod snort;

use outplay_core::Entry;
use outplay_core::graph::{GRAPH, GraphGame, GraphSolver, KEYS, Type};

/// The games with partizan values.
pub static COLOURINGS: [Entry; 2] = [snort::ENTRY, col::ENTRY];

outplay_core::games! {
    domination,
    connected_domination,
    cops,
    containment,
    deduction,
    positional,
    rotating_table,
}
