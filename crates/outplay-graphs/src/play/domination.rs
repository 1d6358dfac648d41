//! Both domination games. Every move is a point for Staller.

use outplay_base::graph::Graph;
use outplay_base::parallel::on_deep_stack;
use outplay_base::simd::Simd;
use outplay_base::{Budget, Result};
use outplay_core::play::{Contest, Match, Moves, Payoff, Shown, State, Verdict, draw};
use outplay_engines::graph::domination::{DominationRules, DominationSolver};

/// A state is the set of dominated vertices and then, in the connected game, the set of the picks
/// and their neighbours.
struct Domination {
    graph: Graph,
    rules: DominationRules,
    budget: Budget,
}

fn has(set: &[u64], v: usize) -> bool {
    set[v / 64] >> (v % 64) & 1 == 1
}

pub fn open(
    graph: Graph,
    rules: DominationRules,
    dominated: &[usize],
    budget: &Budget,
) -> Match<'static> {
    let mut start = vec![0; graph.order().div_ceil(64) << u8::from(rules.is_connected)];
    dominated.iter().for_each(|v| start[v / 64] |= 1 << (v % 64));
    let (mut roles, staller) = (["Dominator", "Staller"], usize::from(!rules.staller_starts));
    roles.swap(1, staller);
    let game = Match::new(Domination { graph, rules, budget: budget.clone() }, start);
    Match { roles: Some(roles), score: Some((staller, "move")), ..game }
}

impl Domination {
    fn is_staller(&self, side: usize) -> bool {
        self.rules.staller_starts == (side == 0)
    }

    fn after(&self, state: &[u64], pick: usize) -> State {
        let mut state = state.to_vec();
        for set in state.chunks_mut(self.graph.order().div_ceil(64)) {
            set.iter_mut().zip(self.graph.row(pick)).for_each(|(word, more)| *word |= more);
            set[pick / 64] |= 1 << (pick % 64);
        }
        state
    }

    fn dominated(&self, state: &[u64]) -> Vec<usize> {
        (0..self.graph.order()).filter(|&v| has(state, v)).collect()
    }
}

impl Contest for Domination {
    fn moves(&mut self, from: &[u64], side: usize, moves: &mut Moves) -> Result<()> {
        let (dominated, reach) = from.split_at(self.graph.order().div_ceil(64));
        let is_free = reach.iter().all(|&word| word == 0);
        for pick in (0..self.graph.order()).filter(|&v| is_free || has(reach, v)) {
            let to = self.after(from, pick);
            if !to.starts_with(dominated) {
                let names = || [self.graph.label(pick), format!("pick {}", self.graph.label(pick))];
                moves.add(to, names)?.gain = if self.is_staller(side) { 1 } else { -1 };
            }
        }
        Ok(())
    }

    fn ending(&mut self, state: &[u64], side: usize) -> Result<Payoff> {
        let is_finished = self.dominated(state).len() == self.graph.order();
        let length = if is_finished { 0 } else { Payoff::INFINITE };
        Ok(Payoff::Margin(length).turned(!self.is_staller(side)))
    }

    /// The solver cannot start the connected game after some picks.
    fn verdict(&mut self, state: &[u64], side: usize) -> Result<Option<Verdict>> {
        if self.rules.is_connected {
            return Ok(None);
        }
        let rules = DominationRules { staller_starts: self.is_staller(side), ..self.rules };
        let (length, picks) = on_deep_stack(self.graph.order(), || {
            let mut solver = DominationSolver::new(rules, Simd::chosen()?, &self.budget);
            solver.best_moves(&self.graph, &self.dominated(state))
        })?;
        let length = length.map_or(Payoff::INFINITE, |length| length as i128);
        let best = picks.first().map(|&pick| self.after(state, pick));
        Ok(Some(Verdict { worth: Payoff::Margin(length).turned(!rules.staller_starts), best }))
    }

    fn show(&self, state: &[u64]) -> Shown {
        let remark = |v| if has(state, v) { "dominated" } else { "" }.into();
        let name = format!("dominated: {}", self.graph.labels(&self.dominated(state)));
        Shown { name, drawing: draw::graph(&self.graph, remark) }
    }
}
