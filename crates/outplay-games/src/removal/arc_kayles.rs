//! The entry of Arc Kayles, whose rules are in `kayles`.

use super::kayles::{self, Kayles, PARAMS};
use outplay_core::{Entry, Verb, graph, keys};

pub const ENTRY: Entry = Entry {
    name: "arc-kayles",
    summary: "Remove the two ends of an edge",
    rules: "A move picks an edge, and removes both its ends. A player with no move loses; under \
        --misere that player wins. On a grid this is `cram`, which is the faster.\n\
        A position has one character for each vertex: . if it is there and # if it is gone. A winning \
        move is listed as the edge that is picked.",
    source: "T. J. Schaefer, On the complexity of some two-person perfect-information games, 1978",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: PARAMS,
    keys: &[keys::IMPARTIAL, graph::KEYS],
    examples: &["solve arc-kayles graph=cycle:7", "solve arc-kayles graph=bipartite:3x4"],
    open: |params, context| kayles::open(Kayles::Arc, params, context),
};
