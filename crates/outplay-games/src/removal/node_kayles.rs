//! The entry of Node Kayles, whose rules are in `kayles`.

use super::kayles::{self, Kayles, PARAMS};
use outplay_core::{Entry, Verb, graph, keys};

pub const ENTRY: Entry = Entry {
    name: "node-kayles",
    summary: "Remove a vertex and its neighbours",
    rules: "A move picks a vertex, and removes it with all its neighbours. A player with no move \
        loses; under --misere that player wins.\n\
        A position has one character for each vertex: . if it is there and # if it is gone. A winning \
        move is listed as the vertex that is picked; of several that remove the same set, the first.",
    source: "T. J. Schaefer, On the complexity of some two-person perfect-information games, 1978",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: PARAMS,
    keys: &[keys::IMPARTIAL, graph::KEYS],
    examples: &["solve node-kayles graph=path:9", "solve node-kayles graph=petersen"],
    open: |params, context| kayles::open(Kayles::Node, params, context),
};
