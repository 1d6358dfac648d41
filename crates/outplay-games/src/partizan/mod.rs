//! Games in which Left and Right have different moves.

mod bit_board;
mod board_game;
mod grid;
#[cfg(test)]
mod outcome_tests;
mod regions;
#[cfg(test)]
mod tests;

pub(crate) use domineering::DOMINEERING;
pub(crate) use grid::Grid;

outplay_core::games! {
    calc,
    subtraction,
    robin_hood,
    flipping_coins,
    domineering,
    clobber,
    amazons,
    konane,
    nogo,
    toads_and_frogs,
    toppling_dominoes,
    hackenbush,
}
