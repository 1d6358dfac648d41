//! Each method is exponential on games that another finds easy, so they take turns on growing
//! allowances. Work is counted, not timed, which keeps the answer the same from run to run.

use super::board::Board;
use super::core::Core;
use super::{Arena, cycles, improvement, promotion, tangle, zielonka};
use outplay_base::Result;

const LARGE: usize = 1 << 14;

fn size(arena: &Arena) -> u64 {
    (arena.owners.len() + arena.edges.targets.len()) as u64
}

pub fn solve(board: &mut Board) -> Result<()> {
    // This much settles most games.
    cycles::settle_loops(board)?;
    board.allow(4 * size(board.arena));
    zielonka::solve(board, &mut None)?;
    if board.unsolved == 0 {
        return Ok(());
    }
    let core = Core::of(board)?;
    let mut inner = Board::new(&core.arena, board.budget)?;
    rotate(&mut inner)?;
    core.award(&inner.into_solution()?, board)
}

fn rotate(board: &mut Board) -> Result<()> {
    let mut learner = tangle::TangleLearner::new(board, true)?;
    let (mut recursion, mut promotion, mut improvement) = (None, None, None);
    let mut allowance = size(board.arena) / 2 + 10;
    // The shares make up for the speeds at which the solvers spend them. On large games the
    // recursion is nearly always the first to end, so there it gets half of the time.
    let (recursing, promoting) = if board.unsolved < LARGE { (2, 12) } else { (24, 4) };
    while board.unsolved > 0 {
        take_turn(board, 6 * allowance, |board| learner.solve(board))?;
        take_turn(board, recursing * allowance, |board| zielonka::solve(board, &mut recursion))?;
        take_turn(board, promoting * allowance, |board| promotion::solve(board, &mut promotion))?;
        take_turn(board, allowance, |board| improvement::solve(board, &mut improvement))?;
        allowance += allowance / 4;
    }
    Ok(())
}

/// A solver goes on for as long as each allowance decides a good part of what is left.
fn take_turn(
    board: &mut Board,
    allowance: u64,
    mut solve: impl FnMut(&mut Board) -> Result<()>,
) -> Result<()> {
    let mut goal = usize::MAX;
    while (1..goal).contains(&board.unsolved) {
        goal = board.unsolved - board.unsolved / 16;
        board.allow(allowance);
        solve(board)?;
    }
    Ok(())
}
