//! A smaller game whose solution decides all the free vertices of a board.
//!
//! It leaves out the vertices that no cycle reaches, and those with one move whose priority never
//! decides. They fall to the attractors of what is won in the rest.

use super::board::{Board, FREE};
use super::{Arena, Solution};
use crate::arena::NONE;
use outplay_base::{Lease, Result};

/// An edge is led past at most this many vertices, so a cycle of them ends the walk.
const MAX_BYPASSED: usize = 16;

pub struct Core {
    pub arena: Arena,
    /// On the board: each vertex, and for each edge the vertex that it first leads to.
    vertices: Vec<u32>,
    first_steps: Vec<u32>,
    _lease: Lease,
}

impl Core {
    pub fn of(board: &Board) -> Result<Self> {
        let [mut lease, mut scratch] = [0, 1].map(|_| board.budget.lease("solving the game"));
        let (mut whole, on_board) = reached(board.arena, |at| board.is_in(at, FREE), &mut scratch)?;
        scratch.grow(4 * whole.edges.targets.len() as u128)?;
        let direct = whole.edges.targets.clone();
        for vertex in whole.edges.vertices() {
            for edge in whole.edges.span(vertex) {
                whole.edges.targets[edge] = bypass(&whole, &direct, vertex, direct[edge]);
            }
        }
        let (arena, kept) = reached(&whole, |_| true, &mut lease)?;
        lease.grow(4 * arena.edges.targets.len() as u128)?;
        let first_steps = kept.iter().flat_map(|&vertex| &direct[whole.edges.span(vertex)]);
        let first_steps = first_steps.map(|&next| on_board[next as usize]).collect();
        let vertices = kept.into_iter().map(|vertex| on_board[vertex as usize]).collect();
        Ok(Self { arena, vertices, first_steps, _lease: lease })
    }

    pub fn award(&self, solution: &Solution, board: &mut Board) -> Result<()> {
        let (edges, mut won) = (&self.arena.edges, [Vec::new(), Vec::new()]);
        for (own, &vertex) in edges.vertices().zip(&self.vertices) {
            let chosen = solution.moves[own as usize];
            let edge = edges.span(own).find(|&edge| edges.targets[edge] == chosen);
            board.moves[vertex as usize] = edge.map_or(NONE, |edge| self.first_steps[edge]);
            won[usize::from(solution.winners[own as usize])].push(vertex);
        }
        won.into_iter().zip(0..).try_for_each(|(set, player)| board.award(player, set))
    }
}

/// Where an edge leads once it skips each vertex that has one move and is no higher than a
/// neighbour on the way. `direct` holds the targets before any such change.
fn bypass(arena: &Arena, direct: &[u32], from: u32, mut to: u32) -> u32 {
    let priority = |vertex: u32| arena.priorities[vertex as usize];
    for _ in 0..MAX_BYPASSED {
        match direct[arena.edges.span(to)] {
            [next] if priority(to) <= priority(from).max(priority(next)) => to = next,
            _ => break,
        }
    }
    to
}

/// The vertices of a subgame that some cycle reaches, as a game of their own, and their old numbers.
fn reached(
    arena: &Arena,
    is_in: impl Fn(u32) -> bool,
    lease: &mut Lease,
) -> Result<(Arena, Vec<u32>)> {
    let (count, mut scratch) = (arena.owners.len() as u128, lease.another());
    let inside = arena.edges.vertices().filter(|&vertex| is_in(vertex));
    let successors = |vertex| arena.edges.of(vertex).iter().filter(|&&next| is_in(next));
    lease.grow(9 * count)?;
    scratch.grow(4 * count)?;
    let mut entries = scratch.filled(0u32, count)?;
    inside.clone().flat_map(successors).for_each(|&next| entries[next as usize] += 1);
    let mut unreached = Vec::from_iter(inside.clone().filter(|&at| entries[at as usize] == 0));
    while let Some(vertex) = unreached.pop() {
        for &next in successors(vertex) {
            entries[next as usize] -= 1;
            unreached.extend((entries[next as usize] == 0).then_some(next));
        }
    }
    // Numbering along the edges puts neighbours side by side in memory.
    let (mut numbers, mut originals, mut pending) =
        (scratch.filled(NONE, count)?, Vec::new(), Vec::new());
    for root in inside.filter(|&vertex| entries[vertex as usize] > 0) {
        pending.push(root);
        while let Some(vertex) = pending.pop() {
            if numbers[vertex as usize] == NONE {
                numbers[vertex as usize] = originals.len() as u32;
                originals.push(vertex);
                successors(vertex).try_for_each(|&next| scratch.push(&mut pending, next))?;
            }
        }
    }
    let mut part = Arena::default();
    for &vertex in &originals {
        successors(vertex).try_for_each(|&next| part.edges.add(numbers[next as usize], lease))?;
        part.edges.close(lease)?;
        part.owners.push(arena.owners[vertex as usize]);
        part.priorities.push(arena.priorities[vertex as usize]);
    }
    Ok((part, originals))
}
