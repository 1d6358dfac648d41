//! Positional games, in which a move claims a cell.

use crate::positional::CellNames;
use outplay_base::Result;
use outplay_base::parallel::on_deep_stack;
use outplay_base::simd::Simd;
use outplay_core::QueryContext;
use outplay_core::play::{Contest, Match, Moves, Payoff, Shown, State, Verdict, draw};
use outplay_engines::graph::positional::{Board, End, Position, PositionalRules, PositionalSolver};

const MARKS: [&str; 2] = ["X", "O"];
const ENDS: [Option<End>; 4] = [None, Some(End::Won(0)), Some(End::Won(1)), Some(End::Drawn)];
/// A board that is no box is drawn in rows of this length.
const ROW_LENGTH: usize = 10;

/// A state is the place of the end in `ENDS`, and then two bits for each cell's owner.
struct Claims {
    board: Board,
    cells: CellNames,
    rules: PositionalRules,
    /// Of a box; otherwise empty.
    sides: Vec<usize>,
    context: QueryContext,
}

pub fn open(
    board: Board,
    cells: CellNames,
    rules: PositionalRules,
    sides: Vec<usize>,
    start: &Position,
    context: &QueryContext,
) -> Match<'static> {
    let mut roles = match rules.only_maker {
        None => MARKS,
        Some(0) => ["Maker (X)", "Breaker (O)"],
        Some(_) => ["Breaker (X)", "Maker (O)"],
    };
    roles.rotate_left(start.mover());
    let game =
        Match::new(Claims { board, cells, rules, sides, context: context.clone() }, state(start));
    Match { roles: Some(roles), ..game }
}

fn state(position: &Position) -> State {
    let pack = |word: u64, owner: &Option<u8>| word << 2 | owner.map_or(0, |it| u64::from(it) + 1);
    let words = position.owners().chunks(32).map(|owners| owners.iter().rev().fold(0, pack));
    let end = ENDS.iter().take_while(|&&end| end != position.end).count();
    [end as u64].into_iter().chain(words).collect()
}

fn worth(end: End, position: &Position) -> Payoff {
    if let End::Won(winner) = end { Payoff::of(winner == position.mover()) } else { Payoff::Draw }
}

impl Claims {
    fn position(&self, state: &[u64]) -> Position {
        let owner =
            |cell: usize| ((state[1 + cell / 32] >> (cell % 32 * 2) & 3) as u8).checked_sub(1);
        Position::new((0..self.board.cells()).map(owner).collect(), ENDS[state[0] as usize])
    }

    fn after(&self, position: &Position, cell: usize) -> Option<State> {
        let mut next = position.clone();
        self.board.claim(self.rules, &mut next, cell).ok().map(|()| state(&next))
    }
}

impl Contest for Claims {
    fn moves(&mut self, from: &[u64], _: usize, moves: &mut Moves) -> Result<()> {
        let position = self.position(from);
        for cell in 0..self.board.cells() {
            if let Some(to) = self.after(&position, cell) {
                let name = self.cells.name(cell);
                moves.add(to, || [name.to_string(), format!("claim cell {name}")])?;
            }
        }
        Ok(())
    }

    fn ending(&mut self, state: &[u64], _: usize) -> Result<Payoff> {
        let position = self.position(state);
        Ok(worth(position.end.unwrap_or(End::Drawn), &position))
    }

    fn verdict(&mut self, state: &[u64], _: usize) -> Result<Option<Verdict>> {
        let (position, Self { board, rules, context, .. }) = (self.position(state), &*self);
        let (end, cells) = on_deep_stack(board.cells(), || {
            let (is_plain, simd, budget) = (context.plain, Simd::chosen()?, &context.budget);
            PositionalSolver { board, rules: *rules, is_plain, simd, budget }.solve(&position, true)
        })?;
        let best = cells.first().and_then(|&cell| self.after(&position, cell));
        Ok(Some(Verdict { worth: worth(end, &position), best }))
    }

    /// The last coordinate goes up the page, as gravity would have it.
    fn show(&self, state: &[u64]) -> Shown {
        let position = self.position(state);
        let mark = |owner: &Option<u8>| owner.map(|owner| MARKS[usize::from(owner)]);
        let marks = position.owners().iter().map(mark);
        let name = marks.clone().map(|mark| mark.unwrap_or(".")).collect();
        let cells = marks
            .enumerate()
            .map(|(cell, it)| it.map_or(self.cells.name(cell).to_string(), String::from));
        let cells = Vec::from_iter(cells);
        let rows = match self.sides[..] {
            [.., width, height] => {
                let row =
                    |layer: &[String], y| layer[y..].iter().step_by(height).cloned().collect();
                let layers = cells.chunks(width * height);
                let layers = layers.map(|layer| (0..height).rev().map(|y| row(layer, y)).collect());
                layers.collect::<Vec<Vec<_>>>().join(&Vec::new())
            }
            _ => cells.chunks(ROW_LENGTH).map(<[String]>::to_vec).collect(),
        };
        Shown { name, drawing: draw::grid(&rows) }
    }
}
