//! The entry of Col, whose rules are in `colouring`.

use super::colouring::{self, Colouring, PARAMS};
use outplay_core::{Entry, Verb, graph, keys};

pub const ENTRY: Entry = Entry {
    name: "col",
    summary: "Colour a vertex that has no neighbour of the same colour",
    rules: "A player gives their colour to an uncoloured vertex that has no neighbour of that \
        colour. A player with no move loses.\n\
        A position is its tints, one character a vertex, which say who may still play there. So a \
        move makes its vertex # and bars the mover from the neighbours.",
    source: "J. H. Conway, On Numbers and Games",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: PARAMS,
    keys: &[keys::VALUE, keys::PARTIZAN, graph::KEYS],
    examples: &["solve col graph=cycle:5", "solve col graph=path:4 tints=L..."],
    open: |params, context| colouring::open(Colouring::Col, params, context),
};
