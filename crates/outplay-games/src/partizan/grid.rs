//! A rectangular board of any size, one letter a cell.

use outplay_base::words::counted;
use outplay_base::{Datum, Result, number, refuse};
use outplay_core::component::Part;
use outplay_core::partizan::words::Word;
use outplay_core::partizan::words::{self, Alphabet, MAX_LETTERS, is_padding};
use outplay_core::partizan::{Packed, pack_letters, unpack_letters};
use outplay_engines::partizan::AsKey;

/// Rows down, and columns to the right.
pub type Step = (isize, isize);

/// The first four are along a row or a column.
pub const STEPS: [Step; 8] = [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    pub columns: usize,
    /// Row after row.
    pub cells: Vec<u8>,
}

impl Packed for Grid {
    fn pack(&self, part: &mut Part) {
        part.push(self.columns as i64);
        pack_letters(&self.cells, part);
    }

    fn unpack(part: &[i64]) -> Self {
        Self { columns: part[0] as usize, cells: unpack_letters(&part[1..]) }
    }

    fn heap_bytes(&self) -> usize {
        self.cells.len() + 16
    }
}

impl AsKey for Grid {
    fn write_key(&self, key: &mut Vec<u32>) {
        key.push(self.columns as u32);
        Word::from_slice(&self.cells).write_key(key);
    }

    fn read_key(key: &[u32]) -> Self {
        Self { columns: key[0] as usize, cells: Word::read_key(&key[1..]).into_vec() }
    }
}

impl Grid {
    /// Reads rows with `/` between them, or `RxC` for the board that `start` fills.
    pub fn read(
        text: &str,
        alphabet: &Alphabet,
        start: Option<fn(usize, usize) -> u8>,
    ) -> Result<Self> {
        let text = text.trim_matches(is_padding);
        if text.starts_with(|first: char| first.is_ascii_digit()) {
            let Some(start) = start else {
                refuse!(
                    "this game has no opening board; write the rows, such as `{}`",
                    alphabet.example
                );
            };
            let Some((rows, columns)) = text.split_once(['x', 'X', '×']) else {
                refuse!(
                    "write a full board as rows x columns, such as `3x4`, or else its rows, such as `{}`",
                    alphabet.example
                );
            };
            let side = |text: &str, name| {
                number::bounded(text.trim(), 1..=u64::MAX).map_err(|error| error.at(name))
            };
            let (rows, columns) =
                (side(rows, "the number of rows")?, side(columns, "the number of columns")?);
            if rows.saturating_mul(columns) > MAX_LETTERS as u64 {
                return Err(alphabet.too_long());
            }
            return Ok(Self::from_fn(rows as usize, columns as usize, start));
        }
        let mut grid = Self::default();
        for (above, row) in text.trim_end_matches(['/', '|']).split(['/', '|']).enumerate() {
            let row = match row.trim().is_empty() && !text.is_empty() {
                true => refuse!("row {} is empty", above + 1),
                false => alphabet.read(row).map_err(|error| {
                    if row == text { error } else { error.at(format!("row {}", above + 1)) }
                })?,
            };
            if above > 0 && row.len() != grid.columns {
                let cells = counted(row.len(), "cell");
                refuse!(
                    "row {} has {cells} and row 1 has {}; rows must be equally long",
                    above + 1,
                    grid.columns
                );
            }
            grid.columns = row.len();
            grid.cells.extend(row);
            if grid.cells.len() > MAX_LETTERS {
                return Err(alphabet.too_long());
            }
        }
        Ok(grid)
    }

    fn from_fn(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> u8) -> Self {
        let mut cells = Vec::with_capacity(rows * columns);
        (0..rows).for_each(|row| cells.extend((0..columns).map(|column| cell(row, column))));
        Self { columns, cells }
    }

    pub fn write(&self) -> Datum {
        words::write(&Vec::from_iter(self.cells.chunks(self.columns)).join(&b'/'))
    }

    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    pub fn name_of(&self, cell: usize) -> String {
        format!("row {}, column {}", cell / self.columns + 1, cell % self.columns + 1)
    }

    pub fn below(&self, cell: usize) -> Option<usize> {
        Some(cell + self.columns).filter(|&next| next < self.cells.len())
    }

    pub fn beside(&self, cell: usize) -> Option<usize> {
        Some(cell + 1).filter(|next| !next.is_multiple_of(self.columns))
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let before = (!cell.is_multiple_of(self.columns)).then(|| cell - 1);
        [cell.checked_sub(self.columns), before, self.beside(cell), self.below(cell)]
            .into_iter()
            .flatten()
    }

    /// The cell that is so many rows down and columns to the right, if it is on the board.
    pub fn step(&self, cell: usize, (down, right): Step) -> Option<usize> {
        let row = (cell / self.columns).checked_add_signed(down)?;
        let column = (cell % self.columns).checked_add_signed(right)?;
        (row < self.rows() && column < self.columns).then_some(row * self.columns + column)
    }

    pub fn count_other_than(&self, letter: u8) -> usize {
        self.cells.iter().filter(|&&cell| cell != letter).count()
    }

    pub fn swapping(&self, [a, b]: [u8; 2]) -> Self {
        let swapped = |&cell: &u8| if cell == a || cell == b { cell ^ a ^ b } else { cell };
        Self { columns: self.columns, cells: self.cells.iter().map(swapped).collect() }
    }

    pub fn with(&self, changes: impl IntoIterator<Item = (usize, u8)>) -> Self {
        let mut grid = self.clone();
        changes.into_iter().for_each(|(cell, letter)| grid.cells[cell] = letter);
        grid
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.columns, self.rows(), |row, column| {
            self.cells[column * self.columns + row]
        })
    }

    /// The least of the board and its three reflections.
    pub fn least_reflection(self) -> Self {
        let reversed = |cells: &[u8]| Vec::from_iter(cells.iter().rev().copied());
        let flipped = Vec::from_iter(self.cells.chunks(self.columns).rev()).concat();
        let cells = reversed(&flipped).min(flipped).min(reversed(&self.cells)).min(self.cells);
        Self { cells, ..self }
    }

    /// The connected groups of two or more cells other than `void`, each on the least board.
    pub fn regions(&self, void: u8) -> impl Iterator<Item = Self> {
        self.regions_by(void, false, |_, _| true)
    }

    /// The same, where neighbours are connected only if `joins` holds for their letters.
    pub fn regions_by(
        &self,
        void: u8,
        by_corners: bool,
        joins: fn(u8, u8) -> bool,
    ) -> impl Iterator<Item = Self> {
        let mut unseen = self.cells.clone();
        (0..self.cells.len()).filter_map(move |seed| {
            if std::mem::replace(&mut unseen[seed], void) == void {
                return None;
            }
            let (mut found, mut visited) = (vec![seed], 0);
            while let Some(&cell) = found.get(visited) {
                let steps = STEPS[..if by_corners { 8 } else { 4 }].iter();
                for next in steps.filter_map(|&step| self.step(cell, step)) {
                    if unseen[next] != void && joins(self.cells[cell], self.cells[next]) {
                        unseen[next] = void;
                        found.push(next);
                    }
                }
                visited += 1;
            }
            (found.len() > 1).then(|| self.cut_out(&found, void))
        })
    }

    /// `cells` start with one of the top row.
    fn cut_out(&self, cells: &[usize], void: u8) -> Self {
        let (top, mut bottom, mut left, mut right) = (cells[0] / self.columns, 0, usize::MAX, 0);
        for (row, column) in cells.iter().map(|cell| (cell / self.columns, cell % self.columns)) {
            (bottom, left, right) = (bottom.max(row), left.min(column), right.max(column));
        }
        let columns = right + 1 - left;
        let mut region = Self { columns, cells: vec![void; (bottom + 1 - top) * columns] };
        for &cell in cells {
            region.cells[(cell / self.columns - top) * columns + cell % self.columns - left] =
                self.cells[cell];
        }
        region
    }
}
