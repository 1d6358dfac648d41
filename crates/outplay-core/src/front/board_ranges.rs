//! The boards of a table: `2x1..2x20`, or `all:3x4`.

use super::{Front, Position};
use crate::QueryContext;
use crate::component::{Given, Notation};
use crate::query::Findings;
use outplay_base::words::{join, quote};
use outplay_base::{Datum, Error, ErrorKind, Result, Sink, number, refuse};
use outplay_engines::boards::Cells;
use std::ops::RangeInclusive;

/// For `all:`.
const MAX_CELLS: u64 = 100_000;

pub enum BoardRanges {
    /// The blank boards with these rows and these columns.
    Sizes([RangeInclusive<u64>; 2]),
    /// Every board of one size.
    All([usize; 2]),
}

/// None unless the text is like `3x4`.
pub fn board_size(text: &str) -> Option<[&str; 2]> {
    let (rows, cols) = text.split_once(['x', 'X', '×'])?;
    let is_number = |side: &&str| !side.is_empty() && side.bytes().all(|it| it.is_ascii_digit());
    Some([rows.trim(), cols.trim()]).filter(|sides| sides.iter().all(is_number))
}

fn sides([rows, cols]: [&str; 2]) -> Result<[u64; 2]> {
    let side = |text| number::bounded(text, 0..=u32::MAX.into());
    match [side(rows)?, side(cols)?] {
        [0, _] | [_, 0] => refuse!("a board has at least one row and one column"),
        sides => Ok(sides),
    }
}

impl BoardRanges {
    /// None if the text is not meant as such.
    pub fn read(text: &str) -> Result<Option<Self>> {
        let text = text.trim();
        if text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("all:")) {
            let Some(size) = board_size(&text[4..]) else {
                refuse!("`all:` takes one size, as in all:3x4, and not {}", quote(&text[4..]))
            };
            let [rows, cols] = sides(size)?;
            if rows * cols > MAX_CELLS {
                return Err(Error::limit(format!("`all:` has a limit of {MAX_CELLS} cells")));
            }
            return Ok(Some(Self::All([rows as usize, cols as usize])));
        }
        let ends =
            text.split_once("..").and_then(|(first, last)| board_size(first).zip(board_size(last)));
        let Some((first, last)) = ends else { return Ok(None) };
        let (first, last) = (sides(first)?, sides(last)?);
        if first[0] > last[0] || first[1] > last[1] {
            refuse!("the range {} is empty; neither side may shrink", quote(text));
        }
        Ok(Some(Self::Sizes([0, 1].map(|side| first[side]..=last[side]))))
    }

    /// Whether a text that is no board looks like a try at these.
    pub(super) fn are_meant(text: &str) -> bool {
        let starts_with_size = text.starts_with(|first: char| first.is_ascii_digit());
        !matches!(Self::read(text), Ok(None))
            || starts_with_size && text.contains("..") && text.contains(['x', 'X', '×'])
    }

    fn count(&self, letters: usize) -> Option<u64> {
        match self {
            Self::Sizes([rows, cols]) => {
                Some((rows.end() - rows.start() + 1) * (cols.end() - cols.start() + 1))
            }
            Self::All([rows, cols]) => (letters as u64).checked_pow((rows * cols) as u32),
        }
    }
}

impl Front {
    pub(super) fn answer_boards(
        &mut self,
        boards: &BoardRanges,
        context: &QueryContext,
        findings: &mut Findings,
        out: &mut dyn Sink,
    ) -> Result<()> {
        let Notation::Board(letters) = self.component().notation() else { return Ok(()) };
        let begun = &mut self.begin_table(findings, context)?;
        let (mut ticker, mut done) =
            (context.budget.ticker("boards", boards.count(letters.len())), 0);
        // Returns whether a later board matters.
        let mut take = |name: &str, read: &dyn Fn(&mut Self) -> Result<Option<Position>>| {
            done += 1;
            ticker.tick(512 + 16 * name.len() as u64, done)?;
            if !findings.has_counted(name)? {
                self.make_room()?;
                let row = read(self).and_then(|position| {
                    position
                        .map(|position| self.take_row(position, begun, findings, out))
                        .transpose()
                });
                row.map_err(|error| error.at(quote(name)))?;
            }
            Ok::<_, Error>(!findings.is_refuted || findings.unknown.is_some())
        };
        let &[rows, cols] = match boards {
            BoardRanges::All(size) => size,
            BoardRanges::Sizes([rows, cols]) => {
                for (rows, cols) in
                    rows.clone().flat_map(|it| cols.clone().map(move |cols| (it, cols)))
                {
                    let size = &format!("{rows}x{cols}");
                    let read = |front: &mut Self| {
                        front.games[0].given(|game| game.read(size)).and_then(|it| front.row_of(it))
                    };
                    if !take(size, &read)? {
                        break;
                    }
                }
                return Ok(());
            }
        };
        let mut codes = vec![0; rows * cols];
        loop {
            let row = |codes: &[usize]| String::from_iter(codes.iter().map(|&code| letters[code]));
            let text = &join(codes.chunks(cols).map(row), "/");
            let goes_on = take(text, &|front| front.filled_board(text, [rows, cols], &codes))?;
            match codes.iter().rposition(|code| code + 1 < letters.len()).filter(|_| goes_on) {
                Some(cell) => {
                    codes[cell] += 1;
                    codes[cell + 1..].fill(0);
                }
                None => return Ok(()),
            }
        }
    }

    /// One board of `all:`. None if it is no position.
    fn filled_board(
        &mut self,
        text: &str,
        [rows, cols]: [usize; 2],
        codes: &[usize],
    ) -> Result<Option<Position>> {
        if self.only_file().is_none() {
            return match self.component().read(text).and_then(|it| Position::single(0, it)) {
                Err(error) if error.kind() == ErrorKind::Input => Ok(None),
                position => position.map(Some),
            };
        }
        // A file's alphabet may spell a size, so its boards are not read from their text.
        let (entries, mut part) =
            (Cells::board(rows, cols, codes.iter().map(|&code| code as i64)), Vec::new());
        if !self.component().enter(&entries, &mut part)? {
            return Ok(None);
        }
        let shown = Datum::Text(text.into());
        Position::single(0, Given { shown, entries: Some(entries), part: Ok(part) }).map(Some)
    }
}
