//! Positions as they are typed.

use super::Position;
use outplay_base::words::{counted, join, quote};
use outplay_base::{Budget, Error, IBig, Result, UBig, number, refuse};
use outplay_core::front::board_size;
use outplay_core::partizan::words::is_padding;
use outplay_engines::boards::{Cells, REMOVED};
use outplay_rules::evaluate::{Alone, Machine};
use outplay_rules::{Rules, Shape};

const MAX_LENGTH: usize = 100_000;

pub fn narrow(number: &IBig) -> Result<i64> {
    let too_large = "overflow: a rules file's ints have 64 bits, so the largest is 2^63 - 1";
    number.try_into().map_err(|_| Error::input(too_large))
}

fn too_long() -> Error {
    Error::limit(format!("a position has a limit of {MAX_LENGTH} entries"))
}

pub fn outside_the_domain(shape: &Shape, position: &[i64]) -> Error {
    let is_letter = |&entry: &i64| shape.alphabet.iter().all(|it| (entry as u64) < it.len() as u64);
    let why = match shape.surface {
        None if !position.iter().all(is_letter) => "a letter is not in the alphabet",
        None if position.iter().any(|&entry| entry < 0) => "no int may be negative",
        _ => "it does not satisfy the `where` of the file's `position`",
    };
    Error::input(format!("{} is outside the domain: {why}", shape.spell(position)))
}

fn ensure_length(shape: &Shape, length: usize, example: &str) -> Result<()> {
    let (ints, has_list) = (shape.ints.len(), shape.list.is_some());
    if length > MAX_LENGTH {
        return Err(too_long());
    } else if length == ints || has_list && length > ints {
        return Ok(());
    }
    let names = shape.ints.iter().cloned().chain(shape.list.iter().map(|it| format!("{it}...")));
    refuse!(
        "wrong number of coordinates: a position is ({}), as in `{}`, but this has {}",
        join(names, ", "),
        join(vec![example; ints + usize::from(has_list)], ","),
        counted(length, "number")
    )
}

pub fn read(shape: &Shape, text: &str) -> Result<Position> {
    let position = match &shape.alphabet {
        Some(alphabet) => read_word(alphabet, text)?,
        None if text.contains("..") => {
            refuse!("`solve` takes one position; for a range of them, use `table`")
        }
        None => {
            let entries = number::items(text)?.into_iter();
            entries.map(|item| narrow(&number::integer(item)?)).collect::<Result<_>>()?
        }
    };
    ensure_length(shape, position.len(), "7").map(|()| position)
}

/// Either case will do where the alphabet has only one of them.
fn index_of(typed: char, word: &str, alphabet: &[char]) -> Result<i64> {
    let exact = alphabet.iter().position(|&letter| letter == typed);
    let found = exact.or(alphabet.iter().position(|it| it.eq_ignore_ascii_case(&typed)));
    found.map(|index| index as i64).ok_or_else(|| {
        let (typed, letters) = (quote(&typed.to_string()), String::from_iter(alphabet));
        Error::input(format!("{typed} in {} is not in the alphabet \"{letters}\"", quote(word)))
    })
}

fn read_word(alphabet: &[char], text: &str) -> Result<Position> {
    let word = text.trim_matches(is_padding);
    word.chars().map(|typed| index_of(typed, word, alphabet)).collect()
}

/// The codes of some cells of a board or a graph.
pub fn codes(shape: &Shape, text: &str) -> Result<Vec<i64>> {
    let alphabet = shape.alphabet.as_deref().unwrap_or_default();
    let code = |typed| match typed {
        '#' => Ok(REMOVED),
        _ => index_of(typed, text, alphabet).map(|index| index + 1),
    };
    text.chars().map(code).collect()
}

/// The board of the first letter, if the text is `RxC`.
pub fn blank_board(text: &str) -> Result<Option<Position>> {
    let sides = board_size(text.trim_matches(is_padding));
    match sides.map(|sides| sides.map(|digits| digits.parse().unwrap_or(usize::MAX))) {
        None => Ok(None),
        Some([0, _] | [_, 0]) => refuse!("a board needs at least one row and one column"),
        Some([rows, cols]) if rows.saturating_mul(cols) > MAX_LENGTH => Err(too_long()),
        Some([rows, cols]) => Ok(Some(Cells::board(rows, cols, vec![1; rows * cols]))),
    }
}

/// Reads rows with `/` between them.
pub fn read_board(shape: &Shape, text: &str) -> Result<Position> {
    let (mut cells, mut cols, mut rows) = (Vec::new(), 0, 0);
    for row in text.trim_matches(is_padding).split('/') {
        let row = codes(shape, row.trim())?;
        rows += 1;
        if row.is_empty() {
            refuse!("row {rows} is empty");
        } else if rows > 1 && row.len() != cols {
            let own = counted(row.len(), "cell");
            refuse!("row {rows} has {own} and row 1 has {cols}; rows must be equally long");
        } else if cells.len() + row.len() > MAX_LENGTH {
            return Err(too_long());
        }
        cols = row.len();
        cells.extend(row);
    }
    Ok(Cells::board(rows, cols, cells))
}

/// What the file's `start` gives, if it has one. Only a board or a graph starts from a blank one.
pub fn start(rules: &Rules, blank: &[i64], budget: &Budget) -> Result<Option<Position>> {
    rules
        .start
        .as_ref()
        .map(|start| Machine::new(budget).list(start, blank, &mut Alone))
        .transpose()
}

/// The ints or the word that are meant when none are typed.
pub fn untyped(rules: &Rules, budget: &Budget) -> Result<Position> {
    let shape = &rules.scope.shape;
    match start(rules, &[], budget)? {
        Some(position) => ensure_length(shape, position.len(), "7").map(|()| position),
        None if shape.ints.is_empty() => refuse!("give a position; an empty one is written ''"),
        None => read(shape, ""),
    }
}

/// The largest position of a table.
pub fn corner(shape: &Shape, most: &[UBig]) -> Result<Position> {
    if most.is_empty() && shape.alphabet.is_none() {
        refuse!("give a range for each int, as in `0..20`");
    }
    ensure_length(shape, most.len(), "0..20")?;
    most.iter().map(|number| narrow(&number.clone().into())).collect()
}
