//! The game `stochastic`: exact values and strategies of a simple stochastic game.

mod decimals;
mod labels;
mod model;
mod named;
mod prism;
mod reading;
mod transitions;

use super::{conclude, forbid, only_path};
use outplay_base::{Result, Sink};
use outplay_core::keys::BASIS;
use outplay_core::{Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_engines::arena::stochastic::{self, Method};
use reading::Lines;

pub const ENTRY: Entry = Entry {
    name: "stochastic",
    summary: "Max steers a token towards a target, against Min and chance",
    rules: "Max, Min or chance moves a token at each vertex. Max wins on reaching a target; a \
        sink or an endless play is a win for Min. A vertex's value is Max's exact chance of \
        winning under best play.\n\
        The input is a file or - with one vertex a line, the start first: `NAME max SUCCESSOR...`, \
        `NAME min SUCCESSOR...`, `NAME random SUCCESSOR:PROBABILITY...` (uniform with no \
        probabilities), `NAME target` or `NAME sink`. A `#` starts a comment.\n\
        The .tra and .pexp files of PRISM, PRISM-games and Storm are read too, and need target=. \
        They may hold a turn-based game, a decision process or a Markov chain.",
    source: "Gimbert and Horn, Solving Simple Stochastic Games with Few Random Vertices, \
        arXiv 0712.1765",
    verbs: &[Verb::Solve],
    params: &[
        Param::new(
            "algorithm",
            "auto",
            "auto, strategy-iteration, permutation-enumeration or permutation-improvement",
        ),
        Param::optional("target", "PRISM: the states that Max wants, as numbers or as one label"),
        Param::new("max", "0", "PRISM: the owners who form Max, counted from 0"),
        Param::new(
            "goal",
            "max",
            "PRISM: max or min, the probability that a decision process strives for",
        ),
        Param::optional(
            "labels",
            "PRISM: the file of labels, if it is not the .lab file beside the game",
        ),
    ],
    keys: &[&[
        Key("value", "Max's chance of winning from the start"),
        Key("values", "the same from each vertex or state, in order"),
        Key("names", "line format: the vertices, in order"),
        Key("strategy", "optimal moves: [vertex, successor], or for PRISM [state, choice]"),
        Key(
            "order",
            "permutation algorithms: the random vertices worth neither 0 nor 1, worst first",
        ),
        Key("model", "PRISM: what the file was read as: game, decision process or Markov chain"),
        Key("rounded", "PRISM: whether any probability was adjusted"),
        BASIS,
    ]],
    examples: &[
        "a max b r\nb min r s\nr random a win lose\ns random r win\nwin target\nlose sink | solve stochastic -",
        "3:2 2 3\n0:0 0 1 1\n1:1 0 0 0.25\n1:1 0 2 0.75 | solve stochastic target=2 -",
    ],
    open: |params, context| {
        outplay_core::params::refuse_misere(params, context)?;
        Ok(Opened::other(Stochastic { params: params.clone(), context: context.clone() }))
    },
};

struct Stochastic {
    params: Params,
    context: QueryContext,
}

impl Game for Stochastic {
    fn answer(&mut self, _: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        let Self { params, context } = self;
        let methods = [
            ("auto", Method::Auto),
            ("strategy-iteration", Method::StrategyIteration),
            ("permutation-enumeration", Method::PermutationEnumeration),
            ("permutation-improvement", Method::PermutationImprovement),
        ];
        let method = params.choice("algorithm", &methods)?;
        let mut lines = Lines::new(
            context.files.open_whole(only_path(operands)?, &context.budget)?,
            &context.budget,
        );
        if !lines.advance()? {
            return Err(lines.fault("the game is empty: it has no vertex"));
        }
        let model = if transitions::is_header(&lines) {
            prism::read(&mut lines, &operands[0], params, context)?
        } else {
            forbid(params, &["target", "max", "goal", "labels"], "a .tra file of PRISM or Storm")?;
            named::read(&mut lines, &context.budget)?
        };
        let solution = stochastic::solve(&model.game, method, context.plain, &context.budget)?;
        let has_order = !matches!(method, Method::Auto | Method::StrategyIteration);
        let mut lease = context.budget.lease("the answer");
        let record = model.record(&solution, has_order, context, &mut lease)?;
        out.put(conclude(
            record,
            if context.prose { model.sentences(&solution) } else { Vec::new() },
        ))
    }
}
