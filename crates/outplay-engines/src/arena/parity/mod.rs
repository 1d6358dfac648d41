//! Parity games. Player 0 is Even and player 1 is Odd; the largest recurring priority decides.

mod auto;
mod board;
mod core;
mod cycles;
mod improvement;
mod promotion;
pub mod registers;
mod tangle;
#[cfg(test)]
mod tests;
pub mod verify;
mod zielonka;

use super::Edges;
use board::Board;
use outplay_base::{Budget, Lease, Result};

/// Every vertex has an edge, and priorities are no larger than about the number of vertices.
#[derive(Clone, Default)]
pub struct Arena {
    pub priorities: Vec<u32>,
    pub owners: Vec<u8>,
    pub edges: Edges,
}

pub struct Solution {
    pub winners: Vec<u8>,
    /// A winning move where the owner wins, and `NONE` elsewhere.
    pub moves: Vec<u32>,
    _lease: Lease,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Auto,
    Zielonka,
    Tangle,
    RecursiveTangle,
    Promotion,
    Improvement,
}

/// Small priorities that decide every play as `given` do, under either convention.
pub fn compress(given: &[u64], least_decides: bool, lease: &mut Lease) -> Result<Vec<u32>> {
    let top = given.iter().copied().max().unwrap_or(0);
    let is_dense = top <= given.len() as u64;
    let mut distinct = Vec::new();
    if is_dense {
        let mut is_used = vec![false; top as usize + 1];
        given.iter().for_each(|&priority| is_used[priority as usize] = true);
        (0..=top)
            .filter(|&p| is_used[p as usize])
            .try_for_each(|p| lease.push(&mut distinct, p))?;
    } else {
        lease.reserve(&mut distinct, given.len())?;
        distinct.extend(given);
        distinct.sort_unstable();
        distinct.dedup();
    }
    let slot = |priority: u64| match is_dense {
        true => priority as usize,
        false => distinct.partition_point(|&other| other < priority),
    };
    let mut renamed = lease.filled(0, slot(top) as u128 + 1)?;
    let mut level = 0;
    for step in 0..distinct.len() {
        let priority = distinct[if least_decides { distinct.len() - 1 - step } else { step }];
        level += (level ^ priority as u32) & 1;
        renamed[slot(priority)] = level;
    }
    lease.grow(4 * given.len() as u128)?;
    Ok(given.iter().map(|&priority| renamed[slot(priority)]).collect())
}

pub fn solve(arena: &Arena, method: Method, budget: &Budget) -> Result<Solution> {
    let mut board = Board::new(arena, budget)?;
    match method {
        Method::Auto => auto::solve(&mut board)?,
        Method::Zielonka => zielonka::solve(&mut board, &mut None)?,
        Method::Tangle => tangle::TangleLearner::new(&board, false)?.solve(&mut board)?,
        Method::RecursiveTangle => tangle::TangleLearner::new(&board, true)?.solve(&mut board)?,
        Method::Promotion => promotion::solve(&mut board, &mut None)?,
        Method::Improvement => improvement::solve(&mut board, &mut None)?,
    }
    board.into_solution()
}
