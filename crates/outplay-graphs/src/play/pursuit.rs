//! Cops on vertices or on edges, and a robber. The cops are side 0.

use outplay_base::Result;
use outplay_base::graph::Graph;
use outplay_base::words::{counted, join};
use outplay_core::play::{Contest, Match, Moves, Payoff, Shown, draw};
use outplay_engines::graph::pursuit::{Place, PursuitRules};
use std::collections::BTreeSet;

const UNPLACED: u64 = u64::MAX;

/// A state is the robber's vertex, and then the numbers of the cops' places, ascending.
struct Pursuit {
    graph: Graph,
    rules: PursuitRules,
    cops: usize,
    places: Vec<Place>,
}

pub fn open(graph: Graph, rules: PursuitRules, cops: usize) -> Match<'static> {
    let places = Vec::from_iter(rules.places(&graph));
    let game = Pursuit { graph, rules, cops: cops.min(places.len()), places };
    Match {
        roles: Some(["the cops", "the robber"]),
        endless: Some(Payoff::Loss),
        ignores_order: true,
        ..Match::new(game, vec![UNPLACED])
    }
}

impl Pursuit {
    fn holds(&self, team: &[u64], place: Place) -> bool {
        team.iter().any(|&cop| self.places[cop as usize] == place)
    }

    fn exits(&self, team: &[u64], v: usize) -> impl Iterator<Item = usize> {
        self.graph.neighbours(v).filter(move |&u| !self.holds(team, (u.min(v), u.max(v))))
    }

    fn is_caught(&self, team: &[u64], v: usize) -> bool {
        match self.rules.cops_on_edges {
            true => self.exits(team, v).next().is_none(),
            false => self.holds(team, (v, v)),
        }
    }

    /// Where a cop can be next. One who is not yet placed can be anywhere.
    fn steps(&self, cop: Option<&u64>) -> Vec<u64> {
        let is_step = |&to: &usize| {
            cop.map(|&from| (self.places[from as usize], self.places[to])).is_none_or(
                |((a, b), (c, d))| {
                    [a, b].iter().any(|end| [c, d].contains(end))
                        || !self.rules.cops_on_edges && self.graph.has_edge(a, c)
                },
            )
        };
        (0..self.places.len()).filter(is_step).map(|place| place as u64).collect()
    }

    fn spell(&self, team: &[u64]) -> String {
        let place = |&cop: &u64| match self.places[cop as usize] {
            (u, v) if u == v => self.graph.label(u),
            (u, v) => format!("{}-{}", self.graph.label(u), self.graph.label(v)),
        };
        if team.is_empty() {
            "nothing".into()
        } else {
            format!("({})", join(team.iter().map(place), ", "))
        }
    }
}

impl Contest for Pursuit {
    fn moves(&mut self, from: &[u64], side: usize, moves: &mut Moves) -> Result<()> {
        let (robber, team) = ((from[0] != UNPLACED).then_some(from[0] as usize), &from[1..]);
        if robber.is_some_and(|v| self.is_caught(team, v)) {
            return Ok(());
        } else if side == 1 {
            let stay = robber.filter(|_| self.rules.robber_may_stay);
            let vertices = match robber {
                Some(v) => stay.into_iter().chain(self.exits(team, v)).collect(),
                None => Vec::from_iter(0..self.graph.order()),
            };
            return vertices.into_iter().try_for_each(|v| {
                let names = || [self.graph.label(v), format!("go to {}", self.graph.label(v))];
                moves.add([&[v as u64], team].concat(), names).map(drop)
            });
        }
        let mut teams = BTreeSet::from([Vec::new()]);
        for steps in (0..self.cops).map(|cop| self.steps(team.get(cop))) {
            for moved in std::mem::take(&mut teams) {
                for &step in &steps {
                    let mut moved = [&moved[..], &[step]].concat();
                    moved.sort_unstable();
                    teams.insert(moved);
                }
                moves.foresee(teams.len(), self.cops)?;
            }
        }
        teams.into_iter().try_for_each(|team| {
            let names = || [self.spell(&team), format!("put the cops on {}", self.spell(&team))];
            moves.add([&from[..1], &team].concat(), names).map(drop)
        })
    }

    fn ending(&mut self, _: &[u64], side: usize) -> Result<Payoff> {
        Ok(Payoff::of(side == 0))
    }

    fn show(&self, state: &[u64]) -> Shown {
        let remark = |v: usize| {
            let cop = self.holds(&state[1..], (v, v)).then_some("cop");
            join(cop.into_iter().chain((state[0] == v as u64).then_some("robber")), ", ")
        };
        let name = match state {
            [_] => format!("{} to place", counted(self.cops, "cop")),
            [UNPLACED, team @ ..] => format!("cops on {}", self.spell(team)),
            _ => format!(
                "cops on {}, robber on {}",
                self.spell(&state[1..]),
                self.graph.label(state[0] as usize)
            ),
        };
        Shown { drawing: draw::graph(&self.graph, remark).remarking(&name), name }
    }
}
