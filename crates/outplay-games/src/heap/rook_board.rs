//! Minimax along the rows and columns of a matrix, read from a file of boards.

use outplay_base::input::{Input, Reading};
use outplay_base::words::quote;
use outplay_base::{Error, IBig, Lease, Record, Result, Sink, Ticker, UBig, number, refuse};
use outplay_core::keys::BASIS;
use outplay_core::play::{Match, too_many_moves};
use outplay_core::{Basis, Entry, Game, Key, Opened, QueryContext, Verb};

pub const ENTRY: Entry = Entry {
    name: "rook-board",
    summary: "Max moves a piece along its row and Min along its column; either may stop",
    rules: "A piece starts on the top-left cell of a matrix. Max moves first and may put it \
        anywhere in its row; Min may put it anywhere in its column. Staying put uses a turn. In \
        place of moving, either player may stop the game, and it also ends after k turns. The \
        value is the entry under the piece at the end. Max wants it high and Min low.\n\
        The input is a file or -: the number of boards, then for each one `n m k` and n rows of \
        m entries, which are signed 64-bit integers. The text output is one value a line.",
    source: "Just another board game, HDU multi-university contest 2021, round 9, problem 1002",
    verbs: &[Verb::Solve, Verb::Play],
    params: &[],
    keys: &[&[
        Key("value", "the entry under the piece at the end of best play"),
        Key("best_columns", "the first moves that keep the value, from 1; column 1 is staying put"),
        Key("stop_optimal", "whether stopping at once keeps the value"),
        BASIS,
    ]],
    examples: &["1  2 2 3  1 5  4 2 | solve rook-board -"],
    open: |_, context| {
        if context.misere {
            refuse!("rook-board is played for a score, so --misere has no meaning");
        }
        Ok(Opened::other(RookBoard { context: context.clone() }))
    },
};

struct RookBoard {
    context: QueryContext,
}

struct Shape {
    rows: u64,
    columns: u64,
    turns: UBig,
}

/// The worth of stopping at once, and of each first move.
type Choices = (i64, Vec<i64>);

impl RookBoard {
    /// The reader, and the number of boards.
    fn start(&self, operands: &[String]) -> Result<(Reader, u64)> {
        let [path] = operands else {
            refuse!("rook-board takes one file, or - for standard input")
        };
        let ticker = self.context.budget.ticker("entries", None);
        let mut reader =
            Reader { input: self.context.open(path, Reading::Live)?, ticker, entries: 0, board: 1 };
        reader.board_count(&self.context).map(|boards| (reader, boards))
    }

    /// The first board of the file.
    fn to_play(&self, operands: &[String]) -> Result<Match<'static>> {
        let (mut reader, _) = self.start(operands)?;
        let shape = reader.shape()?;
        let entries = reader.entries(&shape, &mut self.context.budget.lease("the board"))?;
        let rows = entries.chunks(shape.columns as usize).map(<[i64]>::to_vec).collect();
        Ok(super::rook_play::open(rows, shape.turns.try_into().map_err(|_| too_many_moves())?))
    }
}

impl Game for RookBoard {
    fn contest(&mut self, operands: &[String]) -> Result<Match<'_>> {
        self.to_play(operands)
    }

    fn answer(&mut self, _: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        let (mut reader, boards) = self.start(operands)?;
        for board in 1..=boards {
            reader.board = board;
            let shape = reader.shape()?;
            let mut lease = self.context.budget.lease("the board");
            let ((stop, moves), basis) = match self.context.plain {
                true => (by_induction(&shape, &mut reader, &mut lease)?, Basis::Search),
                false => (by_law(&shape, &mut reader, &mut lease)?, Basis::Theorem("minimax")),
            };
            let value = moves.iter().copied().fold(stop, i64::max);
            let best: Vec<usize> =
                (1..=moves.len()).filter(|column| moves[column - 1] == value).collect();
            let record = Record { prose: Some(value.to_string()), ..Record::default() };
            let record = record.with("value", value).with("best_columns", best);
            out.put(record.with("stop_optimal", stop == value).with("basis", basis.key()))?;
            if reader.input.may_wait() {
                out.flush()?;
            }
        }
        match reader.input.word()?.map(quote) {
            Some(word) => Err(Error::input(format!(
                "{word} comes after the last of {boards} boards; check their number and sizes"
            ))
            .at(reader.input.place())),
            None => Ok(()),
        }
    }
}

/// Keeps only the first row and the columns' minima.
fn by_law(shape: &Shape, reader: &mut Reader, lease: &mut Lease) -> Result<Choices> {
    let mut first_row = Vec::new();
    for _ in 0..shape.columns {
        lease.push(&mut first_row, reader.entry()?)?;
    }
    lease.grow(size_of_val(&first_row[..]) as u128)?;
    let mut column_minima = first_row.clone();
    let mut least_row_maximum = first_row.iter().copied().fold(i64::MIN, i64::max);
    for _ in 1..shape.rows {
        let mut row_maximum = i64::MIN;
        for minimum in &mut column_minima {
            let entry = reader.entry()?;
            (*minimum, row_maximum) = (entry.min(*minimum), entry.max(row_maximum));
        }
        least_row_maximum = least_row_maximum.min(row_maximum);
    }
    let stop = first_row[0];
    // After a first move, Min either stops or holds Max to this.
    let held_to = match u8::try_from(&shape.turns) {
        Ok(1) => i64::MAX,
        Ok(2) => return Ok((stop, column_minima)),
        _ if &shape.turns % 2u8 == 1 => least_row_maximum,
        _ => column_minima.into_iter().fold(i64::MIN, i64::max),
    };
    first_row.iter_mut().for_each(|entry| *entry = held_to.min(*entry));
    Ok((stop, first_row))
}

/// Backward induction over the whole board, until two more turns change nothing.
fn by_induction(shape: &Shape, reader: &mut Reader, lease: &mut Lease) -> Result<Choices> {
    let entries = reader.entries(shape, lease)?;
    let width = shape.columns as usize;
    let before_max = |after: &[i64]| -> Vec<i64> {
        let best: Vec<i64> =
            after.chunks(width).map(|row| row.iter().copied().fold(i64::MIN, i64::max)).collect();
        entries.iter().enumerate().map(|(cell, &stop)| stop.max(best[cell / width])).collect()
    };
    let before_min = |after: &[i64]| -> Vec<i64> {
        let column =
            |first: usize| after[first..].iter().step_by(width).copied().fold(i64::MAX, i64::min);
        let best: Vec<i64> = (0..width).map(column).collect();
        entries.iter().enumerate().map(|(cell, &stop)| stop.min(best[cell % width])).collect()
    };
    // The worth of each cell after Max's first move.
    let later_turns = &shape.turns - 1u8;
    let mut worth = if &later_turns % 2u8 == 1 { before_min(&entries) } else { entries.clone() };
    for _ in 0..u64::try_from(later_turns / 2u8).unwrap_or(u64::MAX) {
        let earlier = before_min(&before_max(&worth));
        if earlier == worth {
            break;
        }
        worth = earlier;
    }
    Ok((entries[0], worth[..width].to_vec()))
}

struct Reader {
    input: Input,
    ticker: Ticker,
    entries: u64,
    board: u64,
}

impl Reader {
    #[inline]
    fn next<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let result = match self.input.word()? {
            Some(word) => read(word),
            None => Err(Error::input("it is missing at the end of input")),
        };
        result.map_err(|error| {
            error.at(format!("{}: {what} of board {}", self.input.place(), self.board))
        })
    }

    /// Lines above the first number are taken for a title.
    fn board_count(&mut self, context: &QueryContext) -> Result<u64> {
        let mut title = None;
        while let Some(word) = self.input.word()? {
            if !word.starts_with(|first: char| first.is_alphabetic() || first == '#') {
                let count = number::bounded(word, 0..=u64::MAX);
                title.inspect(|title: &String| {
                    context.budget.note(&format!("{title} is taken for a title"))
                });
                return count.map_err(|error| {
                    error.at(format!("{}: the number of boards", self.input.place()))
                });
            }
            title.get_or_insert(self.input.place());
            self.input.skip_rest_of_line()?;
            self.ticker.tick(64, 0)?;
        }
        refuse!("{}: the number of boards is missing at the end of input", self.input.name())
    }

    fn shape(&mut self) -> Result<Shape> {
        let side = |word: &str| number::bounded(word, 1..=u64::MAX);
        let turns = |word: &str| match number::integer(word)? {
            turns if turns >= IBig::ONE => number::natural(word),
            _ => refuse!("{} is too small; the least is 1", quote(word)),
        };
        Ok(Shape {
            rows: self.next("the number of rows", side)?,
            columns: self.next("the number of columns", side)?,
            turns: self.next("the number of turns", turns)?,
        })
    }

    /// The whole board. It pays for a few copies.
    fn entries(&mut self, shape: &Shape, lease: &mut Lease) -> Result<Vec<i64>> {
        let mut entries = Vec::new();
        for _ in 0..u128::from(shape.rows) * u128::from(shape.columns) {
            lease.push(&mut entries, self.entry()?)?;
        }
        lease.grow(4 * size_of_val(&entries[..]) as u128).map(|()| entries)
    }

    #[inline]
    fn entry(&mut self) -> Result<i64> {
        self.entries += 1;
        self.ticker.tick(16, self.entries)?;
        self.next("an entry", |word| {
            let too_large =
                |_| Error::input(format!("{} does not fit in 64 signed bits", quote(word)));
            word.parse().or_else(|_| i64::try_from(number::integer(word)?).map_err(too_large))
        })
    }
}

#[cfg(test)]
mod tests {
    use outplay_base::Record;
    use outplay_core::{QueryContext, Verb, run};

    #[test]
    fn the_law_equals_backward_induction() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut text = String::from("3000\n");
        for _ in 0..3000 {
            let (rows, columns, top) = (random.usize(1..6), random.usize(1..6), random.i64(1..20));
            let turns = random.u64(1..10) + random.choice([0, 0, 1 << 32, 10u64.pow(18)]).unwrap();
            text += &format!("{rows} {columns} {turns}\n");
            (0..rows * columns).for_each(|_| text += &format!("{} ", random.i64(-top..top)));
        }
        let [by_law, by_induction] = [false, true].map(|plain| {
            let files = crate::tests::usual().files.with_bytes("-", text.as_bytes());
            let context = QueryContext { plain, files, ..crate::tests::usual() };
            let mut records: Vec<Record> = Vec::new();
            run(Verb::Solve, &["rook-board".into(), "-".into()], &context, &mut records).unwrap();
            records.iter_mut().for_each(|record| record.fields.retain(|(key, _)| *key != "basis"));
            records
        });
        assert_eq!(by_law.len(), 3000);
        assert_eq!(by_law, by_induction);
    }
}
