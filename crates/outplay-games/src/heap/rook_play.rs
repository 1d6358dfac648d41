//! `rook-board` in `play`. Max is side 0.

use outplay_base::Result;
use outplay_core::play::{Contest, Match, Moves, Payoff, Shown, Verdict, draw};

/// A state is the piece's row and column, and the turns that are left.
struct Board {
    rows: Vec<Vec<i64>>,
    column_minima: Vec<i64>,
    row_maxima: Vec<i64>,
    /// The least row maximum and the greatest column minimum.
    bounds: [i64; 2],
}

pub fn open(rows: Vec<Vec<i64>>, turns: u64) -> Match<'static> {
    let least = |entries: &mut dyn Iterator<Item = i64>| entries.fold(i64::MAX, i64::min);
    let greatest = |entries: &[i64]| entries.iter().copied().fold(i64::MIN, i64::max);
    let column_minimum = |column| least(&mut rows.iter().map(|row: &Vec<i64>| row[column]));
    let column_minima = Vec::from_iter((0..rows[0].len()).map(column_minimum));
    let row_maxima = Vec::from_iter(rows.iter().map(|row| greatest(row)));
    let bounds = [least(&mut row_maxima.iter().copied()), greatest(&column_minima)];
    let game = Match::new(Board { rows, column_minima, row_maxima, bounds }, vec![0, 0, turns]);
    Match { roles: Some(["Max", "Min"]), score: Some((0, "")), ..game }
}

impl Contest for Board {
    fn moves(&mut self, from: &[u64], side: usize, moves: &mut Moves) -> Result<()> {
        let &[row, column, turns @ 1..=u64::MAX] = from else { return Ok(()) };
        moves.add(vec![row, column, 0], || ["stop"; 2].map(String::from))?;
        let (count, line) = [(self.rows[0].len(), "column"), (self.rows.len(), "row")][side];
        for place in 0..count as u64 {
            let to = [[row, place, turns - 1], [place, column, turns - 1]][side];
            let names = || [(place + 1).to_string(), format!("go to {line} {}", place + 1)];
            moves.add(to.into(), names)?;
        }
        Ok(())
    }

    fn ending(&mut self, state: &[u64], side: usize) -> Result<Payoff> {
        Ok(Payoff::Margin(self.rows[state[0] as usize][state[1] as usize].into()).turned(side == 1))
    }

    fn verdict(&mut self, state: &[u64], side: usize) -> Result<Option<Verdict>> {
        let (row, column, turns) = (state[0] as usize, state[1] as usize, state[2]);
        // Whoever has the last turn gets the better of the two bounds.
        let (entry, bound) =
            (self.rows[row][column], self.bounds[(side + 1 + turns as usize % 2) % 2]);
        let value = match (turns, side) {
            (0, _) => entry,
            (1, 0) => self.row_maxima[row],
            (1, _) => self.column_minima[column],
            (_, 0) => entry.max(bound),
            _ => entry.min(bound),
        };
        Ok(Some(Payoff::Margin(value.into()).turned(side == 1).into()))
    }

    fn show(&self, state: &[u64]) -> Shown {
        let mut cells: Vec<Vec<String>> = self
            .rows
            .iter()
            .map(|row| row.iter().map(|entry| format!("{entry} ")).collect())
            .collect();
        let piece = &mut cells[state[0] as usize][state[1] as usize];
        *piece = format!("[{}]", piece.trim_end());
        let name = format!("row {}, column {}", state[0] + 1, state[1] + 1);
        let turns = outplay_base::words::counted(state[2], "turn");
        Shown { name, drawing: draw::numbered(cells) }.remarking(&format!("with {turns} left"))
    }
}
