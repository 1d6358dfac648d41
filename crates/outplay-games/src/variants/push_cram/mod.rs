//! Cram in which a button changes the direction of the dominoes.

mod law;

use crate::heap::TakeAndBreak;
use outplay_base::{Result, UBig, refuse};
use outplay_core::impartial::{
    self, EachHeap, Impartial, Law, MoveKeys, MoveList, Searchable, narrow,
};
use outplay_core::keys::BASIS;
use outplay_core::keys::{GRUNDY, OUTCOME};
use outplay_core::play::{Shown, draw};
use outplay_core::{Entry, Key, QueryContext, Verb};
use outplay_engines::search::{Flow, Position};
use outplay_engines::take_break::Rule;

pub const ENTRY: Entry = Entry {
    name: "push-cram",
    summary: "Place horizontal dominoes until somebody pushes the button, then vertical ones",
    rules: "A position is `ROWS,COLUMNS`, an empty board. A move places a horizontal domino on two \
        free cells, or pushes the button; after the push, it places a vertical one. A player with \
        no move loses; under --misere that player wins.\n\
        After the push each vertical run of free cells is a heap of Dawson's Kayles (octal 0.07). \
        So in normal play the push wins at once when the columns are even in number or a column \
        has the value 0. Other boards are searched, up to 128 cells. Conjectures answer long \
        boards with 3 columns, 3 rows or 4 rows; --columns grundy insists on search.",
    source: super::push_button::ENTRY.source,
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[],
    keys: &[
        &[Key("position", "the rows and the columns"), OUTCOME, GRUNDY, BASIS],
        outplay_core::keys::MISERE,
    ],
    examples: &["solve push-cram 3,7", "solve push-cram 101,100", "table push-cram 2..4,3..5"],
    open: |_, context| {
        let dawson = Rule {
            leaving_none: vec![2],
            leaving_one: vec![2],
            leaving_two: vec![2],
            unequal: false,
        };
        impartial::open(PushCram { dawson: Searchable(EachHeap(TakeAndBreak(dawson))) }, context)
    },
};

/// Before the push, a state is the rows, the columns and the two halves of a mask of taken cells.
/// After it, a state is 0 and the lengths of the vertical runs.
#[derive(Clone)]
struct PushCram {
    dawson: Searchable<EachHeap<TakeAndBreak>>,
}

/// Cells are bits, column by column.
#[derive(Clone, Copy, PartialEq)]
struct Grid {
    rows: u32,
    columns: u32,
}

impl Grid {
    /// The grid of a state before the push, and its free cells. None past 128 cells.
    fn of(state: &[u64]) -> Option<(Self, u128)> {
        let &[rows @ 1..=128, columns @ 1..=128, low, high] = state else { return None };
        let all = u128::MAX >> 128u64.checked_sub(rows * columns)?;
        Some((
            Self { rows: rows as u32, columns: columns as u32 },
            all & !(u128::from(high) << 64 | u128::from(low)),
        ))
    }

    fn of_wide(state: &[UBig]) -> Option<(Self, u128)> {
        Self::of(&narrow(state)?)
    }

    fn state(self, free: u128) -> [u64; 4] {
        let taken = !free & u128::MAX >> (128 - self.rows * self.columns);
        [self.rows.into(), self.columns.into(), taken as u64, (taken >> 64) as u64]
    }

    fn options(self, free: u128) -> impl Iterator<Item = u128> {
        let lefts = free & free.unbounded_shr(self.rows);
        let rest = std::iter::successors(Some(lefts), |lefts| Some(lefts & lefts.wrapping_sub(1)));
        let cells = rest.take_while(|&lefts| lefts != 0).map(|lefts| lefts & lefts.wrapping_neg());
        cells.map(move |cell| free ^ cell ^ cell << self.rows)
    }

    fn columns(self, free: u128) -> impl Iterator<Item = u128> {
        (0..self.columns)
            .map(move |column| free >> (column * self.rows) & u128::MAX >> (128 - self.rows))
    }

    fn pushed(self, free: u128) -> Position {
        let mut state = Position::from_slice(&[0]);
        for mut column in self.columns(free) {
            while column != 0 {
                column >>= column.trailing_zeros();
                state.extend(Some(column.trailing_ones().into()).filter(|&run| run > 1));
                column = column.unbounded_shr(column.trailing_ones());
            }
        }
        state.sort_unstable();
        state
    }
}

impl Impartial for PushCram {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        if let Some((grid, free)) = Grid::of(from) {
            to(&grid.pushed(free))?;
            return grid.options(free).try_for_each(|option| to(&grid.state(option)));
        } else if from[0] > 0 {
            return Flow::Break(());
        }
        self.dawson.0.moves(&from[1..], &mut |runs| {
            to(&[0]
                .iter()
                .chain(runs.iter().filter(|&&run| run > 1))
                .copied()
                .collect::<Position>())
        })
    }

    fn least_stored(&self, state: &[u64]) -> u128 {
        match Grid::of(state) {
            // Any set of the dominoes that do not overlap can be placed.
            Some((grid, free)) => 1 << (grid.options(free).count() * 2 / 3),
            None if state[0] == 0 => 0,
            None => u128::MAX,
        }
    }

    fn check(&self, least: &[UBig], _: &[UBig]) -> Result<()> {
        if least.len() != 2 {
            refuse!("give the rows and the columns of a board, as in `3,5`, and no other heaps");
        } else if least.iter().any(UBig::is_zero) {
            refuse!(
                "a board has at least 1 row and 1 column: both rows and columns must be positive"
            );
        }
        Ok(())
    }

    fn start(&self, position: &mut Vec<UBig>) {
        position.resize(4, UBig::ZERO);
    }

    fn written(&self, _: &[UBig]) -> Option<Vec<UBig>> {
        None
    }

    fn move_keys(&self, _: &[UBig], _: &dyn Fn() -> MoveList) -> Option<MoveKeys> {
        Some(Vec::new())
    }

    fn show(&self, state: &[UBig]) -> Shown {
        let Some((grid, free)) = Grid::of_wide(state) else {
            return draw::heaps(&state[1..]).remarking("as vertical runs");
        };
        let row = |row: u32| {
            let cell = |column: u128| if column >> row & 1 == 1 { '.' } else { '#' };
            String::from_iter(grid.columns(free).map(cell))
        };
        draw::word(&Vec::from_iter((0..grid.rows).map(row)).join("/"))
    }

    fn describe_move(&self, from: &[UBig], to: &[UBig]) -> String {
        let Some(((grid, before), (_, after))) = Grid::of_wide(from).zip(Grid::of_wide(to)) else {
            return match from[0].is_zero() {
                true => "place a vertical domino".into(),
                false => "push the button".into(),
            };
        };
        let cell = (before ^ after).trailing_zeros();
        let (row, column) = (cell % grid.rows + 1, cell / grid.rows + 1);
        format!("place a domino in row {row}, columns {column} and {}", column + 1)
    }

    fn law(&self, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(Some(Box::new(law::Laws::new(self, context)?)))
    }
}
