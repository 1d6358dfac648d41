//! Checks a claimed solution. It uses none of the solvers' code, so that they cannot share a fault.

use super::Arena;
use crate::arena::{Edges, NONE};
use outplay_base::{Budget, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// A winner's move is missing or is no edge.
    Strategy,
    /// A play can leave the region.
    Escape,
    /// The loser wins a cycle inside the region.
    Cycle,
}

/// The first kind of flaw that occurs anywhere, and a vertex that shows it.
pub fn find_flaw(
    arena: &Arena,
    winners: &[u8],
    moves: &[u32],
    budget: &Budget,
) -> Result<Option<(Flaw, u32)>> {
    let winner = |vertex: u32| winners[vertex as usize];
    let kept = |vertex: u32| match arena.owners[vertex as usize] == winner(vertex) {
        true => std::slice::from_ref(&moves[vertex as usize]),
        false => arena.edges.of(vertex),
    };
    let strays = |&vertex: &u32| !arena.edges.of(vertex).contains(&kept(vertex)[0]);
    if let Some(vertex) = arena.edges.vertices().find(strays) {
        return Ok(Some((Flaw::Strategy, vertex)));
    }
    let leaves = |&vertex: &u32| kept(vertex).iter().any(|&next| winner(next) != winner(vertex));
    if let Some(vertex) = arena.edges.vertices().find(leaves) {
        return Ok(Some((Flaw::Escape, vertex)));
    }
    let (mut lease, mut steps) = (budget.lease("checking the solution"), Vec::new());
    for origin in arena.edges.vertices() {
        let priority = arena.priorities[origin as usize];
        let is_losing = priority % 2 != u32::from(winner(origin));
        for &to in kept(origin) {
            lease.push(&mut steps, Step { from: origin, to, origin, priority, is_losing })?;
        }
    }
    let top = arena.priorities.iter().copied().max().unwrap_or(0);
    let mut checker =
        SolutionChecker { budget, labels: lease.filled(NONE, winners.len() as u128)? };
    let cyclic = checker.sift(&mut steps, top)?;
    Ok(checker.losing_top(&mut steps[..cyclic], 0, top)?.map(|vertex| (Flaw::Cycle, vertex)))
}

/// A kept edge, between vertices that may since have been merged with others.
#[derive(Clone, Copy)]
struct Step {
    from: u32,
    to: u32,
    origin: u32,
    priority: u32,
    is_losing: bool,
}

struct SolutionChecker<'a> {
    budget: &'a Budget,
    /// Scratch, all `NONE` between calls.
    labels: Vec<u32>,
}

impl SolutionChecker<'_> {
    /// Finds a losing step that tops a cycle. For each step, the lowest top of a cycle through
    /// it lies in `low..=high`; halving that range takes O(m log d) for d priorities.
    fn losing_top(&mut self, steps: &mut [Step], low: u32, high: u32) -> Result<Option<u32>> {
        let suspect = steps.iter().find(|step| step.is_losing && step.priority >= low);
        if suspect.is_none() || low == high {
            return Ok(suspect.map(|step| step.origin));
        }
        let middle = low.midpoint(high);
        let cyclic = self.sift(steps, middle)?;
        let (lower, upper) = steps.split_at_mut(cyclic);
        match self.losing_top(lower, low, middle)? {
            None => self.losing_top(upper, middle + 1, high),
            found => Ok(found),
        }
    }

    /// Puts first, and counts, the steps on cycles with no priority above `bound`.
    /// In the other steps, each component of such cycles becomes one vertex.
    fn sift(&mut self, steps: &mut [Step], bound: u32) -> Result<usize> {
        self.budget.check()?;
        let mut named = Vec::new();
        for end in steps.iter_mut().flat_map(|step| [&mut step.from, &mut step.to]) {
            let label = &mut self.labels[*end as usize];
            if *label == NONE {
                *label = named.len() as u32;
                named.push(*end);
            }
            *end = *label;
        }
        named.iter().for_each(|&vertex| self.labels[vertex as usize] = NONE);
        let mut lease = self.budget.lease("checking the solution");
        lease.grow(24 * named.len() as u128)?;
        let low = steps.iter().filter(|step| step.priority <= bound);
        let mut sources = Vec::new();
        low.clone().try_for_each(|step| lease.push(&mut sources, step.from))?;
        let forward = Edges::gather(named.len(), &sources, low.map(|step| step.to), &mut lease)?;
        let leaders = kosaraju(&forward, &forward.reversed(&mut lease)?);
        let mut cyclic = 0;
        for place in 0..steps.len() {
            let step = &mut steps[place];
            let (from, to) = (leaders[step.from as usize], leaders[step.to as usize]);
            if from == to && step.priority <= bound {
                steps.swap(cyclic, place);
                cyclic += 1;
            } else {
                (step.from, step.to) = (from, to);
            }
        }
        Ok(cyclic)
    }
}

/// For each vertex, one chosen member of its strongly connected component.
fn kosaraju(forward: &Edges, backward: &Edges) -> Vec<u32> {
    let count = forward.vertices().len();
    let (mut is_seen, mut finished, mut path) = (vec![false; count], Vec::new(), Vec::new());
    for root in forward.vertices() {
        if !std::mem::replace(&mut is_seen[root as usize], true) {
            path.push((root, 0u32));
        }
        while let Some((vertex, edge)) = path.pop() {
            let Some(&next) = forward.of(vertex).get(edge as usize) else {
                finished.push(vertex);
                continue;
            };
            path.push((vertex, edge + 1));
            if !std::mem::replace(&mut is_seen[next as usize], true) {
                path.push((next, 0));
            }
        }
    }
    let (mut leaders, mut pending) = (vec![NONE; count], Vec::new());
    for &leader in finished.iter().rev() {
        if leaders[leader as usize] == NONE {
            leaders[leader as usize] = leader;
            pending.push(leader);
        }
        while let Some(vertex) = pending.pop() {
            for &source in backward.of(vertex) {
                if leaders[source as usize] == NONE {
                    leaders[source as usize] = leader;
                    pending.push(source);
                }
            }
        }
    }
    leaders
}
