//! What `cops` and `containment` share.

use super::given::concluded;
use super::{GraphGame, GraphSolver, Type};
use outplay_base::graph::Graph;
use outplay_base::parallel::on_deep_stack;
use outplay_base::simd::Simd;
use outplay_base::words::{counted, join};
use outplay_base::{Datum, Record, Result};
use outplay_core::keys::BASIS;
use outplay_core::params::refuse_misere;
use outplay_core::play::Match;
use outplay_core::{Basis, Key, Opened, Param, Params, QueryContext};
use outplay_engines::graph::pursuit::{self, Capture, Place, PursuitRules, Verdict, plain};

pub const COPS: Param = Param::optional(
    "cops",
    "a number of cops, to ask what they can do in place of how many it takes",
);

pub const KEYS: &[Key] = &[
    Key("value", "the least number of cops that win"),
    Key("wins", "with cops=K, whether that many win"),
    Key("capture_time", "the cops' turns after placing, under best play; null if they lose"),
    Key("start", "where they start for that time; any cops that it leaves out are not needed"),
    BASIS,
];

pub fn open(rules: PursuitRules, params: &Params, context: &QueryContext) -> Result<Opened> {
    refuse_misere(params, context)?;
    let cops = params.optional_integer(COPS.name, 0..=u32::MAX.into())?;
    Ok(Opened::OnGraphs(Box::new(Pursuit { rules, cops: cops.map(|cops| cops as usize) })))
}

#[derive(Clone, Copy)]
struct Pursuit {
    rules: PursuitRules,
    cops: Option<usize>,
}

impl GraphGame for Pursuit {
    fn contest(&self, graph: Graph, context: &QueryContext) -> Result<Match<'static>> {
        let (simd, budget) = (Simd::chosen()?, context.budget.clone());
        let least = || pursuit::PursuitSolver { rules: self.rules, simd, budget }.number(&graph);
        let cops = self.cops.map_or_else(|| on_deep_stack(graph.order(), least), Ok)?;
        Ok(super::play::pursuit::open(graph, self.rules, cops))
    }

    fn keys(&self) -> Vec<(&'static str, Type)> {
        let verdict = if self.cops.is_some() { ("wins", Type::Bool) } else { ("value", Type::Int) };
        vec![verdict, ("capture_time", Type::Int)]
    }

    fn solver(&self, context: &QueryContext) -> Result<Box<dyn GraphSolver + '_>> {
        let search = pursuit::PursuitSolver {
            rules: self.rules,
            simd: Simd::chosen()?,
            budget: context.budget.clone(),
        };
        Ok(Box::new(PursuitReporter { game: *self, search, context: context.clone() }))
    }
}

struct PursuitReporter {
    game: Pursuit,
    search: pursuit::PursuitSolver,
    context: QueryContext,
}

impl PursuitReporter {
    /// The number of cops that were asked about, or else the least that win, and what they do.
    fn solve(&self, graph: &Graph) -> Result<(usize, Verdict)> {
        let Pursuit { rules, cops } = self.game;
        if self.context.plain {
            let mut team = cops.unwrap_or(0);
            loop {
                match plain::capture(rules, graph, team, &self.context.budget)? {
                    Some(capture) => return Ok((team, Verdict::Win(capture))),
                    None if cops.is_some() => return Ok((team, Verdict::Lose)),
                    None => team += 1,
                }
            }
        }
        if !self.context.wants("capture_time") && !self.context.wants("start") {
            let wins = |cops| {
                Ok((
                    cops,
                    if self.search.suffice(graph, cops)? {
                        Verdict::WinUntimed
                    } else {
                        Verdict::Lose
                    },
                ))
            };
            return cops
                .map_or_else(|| Ok((self.search.number(graph)?, Verdict::WinUntimed)), wins);
        }
        let (least, verdict) = self.search.solve(graph, cops)?;
        Ok((cops.or(least).unwrap_or(0), verdict))
    }

    fn sentences(&self, graph: &Graph, cops: usize, verdict: &Verdict) -> Vec<String> {
        let team = counted(cops, "cop");
        let mut sentences = vec![match (self.game.cops, verdict) {
            (None, _) => format!("It takes {team} to win."),
            (_, Verdict::Lose) => format!("The robber escapes {team} for ever."),
            _ => format!("The robber loses to {team}."),
        }];
        let spell = |&(u, v): &Place| {
            if u == v { graph.label(u) } else { format!("{}-{}", graph.label(u), graph.label(v)) }
        };
        match verdict {
            Verdict::Win(Capture { start, .. }) if start.is_empty() => {}
            Verdict::Win(Capture { time, start }) => sentences.push(format!(
                "A best start is on {}; he is then caught after {}.",
                join(start.iter().map(spell), ", "),
                counted(time, "turn")
            )),
            Verdict::WinUntimed => sentences.push(
                "The table for the capture time does not fit; --memory raises the limit.".into(),
            ),
            Verdict::Lose => {}
        }
        sentences
    }
}

impl GraphSolver for PursuitReporter {
    fn record(&mut self, graph: &Graph) -> Result<Record> {
        let (cops, verdict) = self.solve(graph)?;
        let name = |&(u, v): &Place| if u == v { graph.name(u) } else { graph.names(&[u, v]) };
        let (time, start) = match &verdict {
            Verdict::Win(capture) => {
                (capture.time.into(), Datum::list(capture.start.iter().map(name)))
            }
            Verdict::Lose => (Datum::Null, Datum::Null),
            Verdict::WinUntimed => (Datum::Omitted, Datum::Omitted),
        };
        let record = match self.game.cops {
            Some(_) => Record::default().with("wins", verdict != Verdict::Lose),
            None => Record::default().with("value", cops),
        };
        let record = record.with("capture_time", time).with("start", start);
        Ok(concluded(record, Basis::Search, &self.context, || {
            self.sentences(graph, cops, &verdict)
        }))
    }

    fn value(&mut self, graph: &Graph) -> Option<Result<Option<usize>>> {
        (!self.context.plain).then(|| self.search.number(graph).map(Some))
    }
}
