//! The positions that can follow one, solved backwards from the ends. That gives what a solver's
//! verdict lacks: how long a win takes, and so the way to make progress or to hold out.

use super::{Contest, Moves, Payoff, State};
use hashbrown::HashMap;
use outplay_base::{Budget, Error, Lease, Result};
use std::collections::VecDeque;

/// Stands for the moves of a position that was not looked at, so that it is never settled.
const UNEXPLORED: u32 = u32::MAX;

struct Node {
    /// Moves whose worth is not known yet; 0 once the node is settled.
    open: u32,
    /// The moves to the end, when the winner hurries and the loser does not.
    length: u32,
    /// The best of the moves whose worth is known.
    worth: Option<Payoff>,
}

/// A move, turned round.
struct Arrival {
    to: u32,
    from: u32,
    again: bool,
    gain: i64,
}

pub struct Map {
    /// A key is a state, and then the side to move.
    ids: HashMap<State, u32>,
    nodes: Vec<Node>,
    /// Whether it has every position that can follow.
    pub is_whole: bool,
    lease: Lease,
}

fn key(state: &[u64], side: usize) -> State {
    [state, &[side as u64]].concat()
}

impl Map {
    /// Looks at the nearest positions first, until their moves have about `effort` numbers in all.
    pub fn new(
        contest: &mut dyn Contest,
        (root, side): (&[u64], usize),
        mut effort: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let lease = budget.lease("the positions that can follow");
        let (mut scratch, mut ticker) = (lease.another(), budget.ticker("positions", None));
        let mut map = Self { ids: HashMap::new(), nodes: Vec::new(), is_whole: true, lease };
        let (mut waiting, mut arrivals, mut ends) = (VecDeque::new(), Vec::new(), VecDeque::new());
        map.id(key(root, side), &mut waiting)?;
        for from in 0.. {
            let Some(mut state) = waiting.pop_front().filter(|_| effort > 0) else { break };
            let side = state.pop().unwrap_or(0) as usize;
            let moves = Moves::of(contest, &state, side, false, budget)?.list;
            let node = &mut map.nodes[from as usize];
            node.open = moves.len() as u32;
            if moves.is_empty() {
                node.worth = Some(contest.ending(&state, side)?);
                ends.push_back(from);
            }
            ticker.tick(256 * (1 + moves.len() as u64), from.into())?;
            for next in moves {
                effort = effort.saturating_sub(8 + next.to.len() as u64);
                let to = map.id(key(&next.to, next.next_side(side)), &mut waiting)?;
                let arrival = Arrival { to, from, again: next.again, gain: next.gain };
                scratch.push(&mut arrivals, arrival)?;
            }
        }
        map.is_whole = map.nodes.last().is_some_and(|node| node.open != UNEXPLORED);
        map.settle(ends, &arrivals, budget).map(|()| map)
    }

    fn id(&mut self, key: State, waiting: &mut VecDeque<State>) -> Result<u32> {
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        let too_many = |_| Error::limit("the limit is 2^32 positions that can follow");
        let id = u32::try_from(self.nodes.len()).map_err(too_many)?;
        self.lease.grow(160 + 2 * size_of_val(&key[..]) as u128)?;
        self.lease.push(&mut self.nodes, Node { open: UNEXPLORED, length: 0, worth: None })?;
        waiting.push_back(key.clone());
        self.ids.insert(key, id);
        Ok(id)
    }

    /// Nodes are settled in the order of their lengths.
    fn settle(
        &mut self,
        mut news: VecDeque<u32>,
        arrivals: &[Arrival],
        budget: &Budget,
    ) -> Result<()> {
        let (mut lease, mut ticker) = (self.lease.another(), budget.ticker("moves", None));
        // The arrivals at each node, as a linked list.
        let mut first = lease.filled(usize::MAX, self.nodes.len() as u128)?;
        let mut next = lease.filled(usize::MAX, arrivals.len() as u128)?;
        for (place, arrival) in arrivals.iter().enumerate() {
            next[place] = std::mem::replace(&mut first[arrival.to as usize], place);
            ticker.work(16)?;
        }
        while let Some(settled) = news.pop_front() {
            let Node { worth, length, .. } = self.nodes[settled as usize];
            let mut place = first[settled as usize];
            while let Some(&Arrival { from, again, gain, .. }) = arrivals.get(place) {
                let node = &mut self.nodes[from as usize];
                if node.open > 0 {
                    let reached = worth.map(|worth| worth.turned(!again).plus(gain.into()));
                    (node.worth, node.length) = (node.worth.max(reached), length + 1);
                    node.open = if reached == Some(Payoff::Win) { 0 } else { node.open - 1 };
                    news.extend((node.open == 0).then_some(from));
                }
                place = next[place];
                ticker.work(64)?;
            }
        }
        Ok(())
    }

    pub fn has(&self, state: &[u64], side: usize) -> bool {
        self.ids.contains_key(&key(state, side))
    }

    /// The worth for the side to move, and the length. None if play from there need not end, or
    /// goes past what was looked at.
    pub fn settled(&self, state: &[u64], side: usize) -> Option<(Payoff, u32)> {
        let node = &self.nodes[*self.ids.get(&key(state, side))? as usize];
        node.worth.filter(|_| node.open == 0).map(|worth| (worth, node.length))
    }
}
