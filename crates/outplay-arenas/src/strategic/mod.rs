//! The game `strategic`: equilibria, values and dominance in a table of payoffs.

mod blocks;
mod cells;
mod concepts;
mod nfg;
mod payoffs;
#[cfg(test)]
mod reading_tests;
mod spreadsheet;
mod summaries;

use super::{conclude, forbid};
use concepts::Inquiry;
use outplay_base::{Datum, Result, Sink};
use outplay_core::keys::BASIS;
use outplay_core::{Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_engines::arena::strategic::elimination::{Operator, Test};
use outplay_engines::lp::Effort;
use payoffs::Payoffs;

pub const ENTRY: Entry = Entry {
    name: "strategic",
    summary: "Equilibria, values and iterated elimination in a table of payoffs",
    rules: "Every player picks a strategy, all at once, and a table gives the payoffs. Players \
        and strategies are numbered from 1.\n\
        The input is a file or -, in Gambit's .nfg format or, for two players, as a table with a row \
        for each row strategy. A cell holds a pair (`3;2`, `3 2` or `(3,2)`) or one number. One \
        block of single numbers is a zero-sum game; two blocks with an empty line between, or two \
        files, are the two players' payoffs. Under an empty top-left cell, the first row and column are labels.\n\
        The operators of `rationalizable` and `undominated` are our reading of the source.",
    source: "Apt, The Many Faces of Rationalizability, arXiv cs/0608011",
    verbs: &[Verb::Solve],
    params: &[
        Param::new(
            "concept",
            "nash",
            "nash, one-nash, pure-nash, value, rationalizable or undominated",
        ),
        Param::new("beliefs", "correlated", "rationalizable: correlated, independent or point"),
        Param::new("by", "mixed", "undominated: by mixed or by pure strategies"),
        Param::new(
            "scope",
            "global",
            "global or local: whether removed strategies count as rivals",
        ),
        Param::new("contracting", "true", "true or false: whether removed strategies stay out"),
        Param::optional("from", "the strategies to start from, as in 1,2/1,3; by default all"),
        Param::new(
            "cells",
            "100000",
            "independent beliefs: how many cells to try for one strategy",
        ),
    ],
    keys: &[&[
        Key("count", "nash, pure-nash: the number of equilibria"),
        Key("equilibria", "nash, one-nash: [row probabilities, column probabilities] of each"),
        Key("payoffs", "nash, one-nash: both players' payoffs in each"),
        Key("profiles", "pure-nash: each equilibrium's strategies"),
        Key("value", "value: what the row player can secure"),
        Key("optimal", "value: one optimal mixed strategy for each player"),
        Key("surviving", "elimination: each player's strategies in the end"),
        Key("rounds", "elimination: the place of `surviving` in `trace`, from 0"),
        Key("period", "elimination: the length of the final cycle"),
        Key("trace", "elimination: the distinct restrictions, from the start on"),
        Key("proved", "elimination: false if `cells` left some strategy undecided"),
        Key("certain", "if not proved: what survives when undecided strategies are dropped"),
        Key("strategies", "each player's labels"),
        BASIS,
    ]],
    examples: &[
        "3;2,0;0\n0;0,2;3 | solve strategic -",
        "0;1,1;0\n2;0,0;3 | solve strategic concept=one-nash -",
        "2,-1,0\n-1,1,-2\n0,-1.5,3 | solve strategic concept=value -",
        "3;1,0;0\n0;1,3;0\n1;0,1;5 | solve strategic concept=undominated -",
    ],
    open: |params, context| {
        outplay_core::params::refuse_misere(params, context)?;
        Ok(Opened::other(Strategic { params: params.clone(), context: context.clone() }))
    },
};

struct Strategic {
    params: Params,
    context: QueryContext,
}

#[derive(Clone, Copy)]
enum Concept {
    Nash,
    OneNash,
    PureNash,
    Value,
    Elimination(Operator),
}

fn concept(params: &Params) -> Result<Concept> {
    let independent = Test::Product { cells: params.integer("cells", 1..=u64::MAX)? };
    let beliefs =
        [("correlated", Test::Mixture), ("independent", independent), ("point", Test::Point)];
    let beliefs = params.choice("beliefs", &beliefs)?;
    let by = params.choice("by", &[("mixed", Test::Mixture), ("pure", Test::Pure)])?;
    let is_global = params.choice("scope", &[("global", true), ("local", false)])?;
    let is_contracting = params.truth("contracting")?;
    let eliminate = |test| Concept::Elimination(Operator { test, is_global, is_contracting });
    let concepts = [
        ("nash", Concept::Nash),
        ("one-nash", Concept::OneNash),
        ("pure-nash", Concept::PureNash),
        ("value", Concept::Value),
        ("rationalizable", eliminate(beliefs)),
        ("undominated", eliminate(by)),
    ];
    let (name, concept) = params.choice("concept", &concepts.map(|pair| (pair.0, pair)))?;
    if name != "rationalizable" {
        forbid(params, &["beliefs", "cells"], "concept=rationalizable")?;
    }
    if name != "undominated" {
        forbid(params, &["by"], "concept=undominated")?;
    }
    if !matches!(concept, Concept::Elimination(_)) {
        forbid(params, &["scope", "contracting", "from"], "concept=rationalizable or undominated")?;
    }
    Ok(concept)
}

impl Game for Strategic {
    fn answer(&mut self, _: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        let Self { params, context } = self;
        let concept = concept(params)?;
        let game = Payoffs::read(operands, &context.files, &context.budget)?;
        let (effort, lease) =
            (Effort::new(&context.budget, context.plain), context.budget.lease("the answer"));
        let mut inquiry = Inquiry { game: &game, effort, lease };
        let (record, lines) = match concept {
            Concept::Nash => inquiry.nash()?,
            Concept::OneNash => inquiry.one_nash()?,
            Concept::PureNash => inquiry.pure_nash()?,
            Concept::Value => inquiry.value()?,
            Concept::Elimination(operator) => {
                let start = params.optional("from", |text| game.restriction(text))?;
                inquiry.eliminate(operator, start)?
            }
        };
        let labels =
            game.labels.iter().map(|own| Datum::list(own.iter().cloned().map(Datum::Text)));
        out.put(conclude(record.with("strategies", Datum::list(labels)), lines))
    }
}
