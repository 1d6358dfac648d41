//! Containment: cops on the edges shut the robber in.

use super::{GRAPH, pursuit};
use outplay_core::{Entry, Param, Verb};
use outplay_engines::graph::pursuit::PursuitRules;

pub const ENTRY: Entry = Entry {
    name: "containment",
    summary: "Cops on the edges of a graph shut the robber in",
    rules: "The cops choose edges, and then the robber chooses a vertex. In each round every cop \
        stays or moves to an edge that shares an end with its own. Then the robber stays or moves \
        along an edge that has no cop. The cops win as soon as every edge at his vertex has one.\n\
        That cops may stay and share an edge, and that the robber may stay, is our reading. With \
        pass=false he must move whenever he can.",
    source: "D. Crytser, N. Komarov and J. Mackey, Containment: A Variation of Cops and Robbers, \
        arXiv:1405.3330; P. Prałat, Containment game played on random graphs: another zig-zag \
        theorem, arXiv:1505.01767",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[GRAPH, pursuit::COPS, Param::new("pass", "true", "whether the robber may stay")],
    keys: &[super::KEYS, pursuit::KEYS],
    examples: &[
        "solve containment graph=hypercube:3",
        "solve containment graph=petersen pass=false",
        "solve containment graph=cycle:9 cops=3",
    ],
    open: |params, context| {
        let rules = PursuitRules { cops_on_edges: true, robber_may_stay: params.truth("pass")? };
        pursuit::open(rules, params, context)
    },
};
