//! The keys of an answer: which a question wants, and what each holds.

use super::columns::{Column, Fact, value_columns};
use super::moves::Move;
use super::solution::{Demand, Solution};
use super::values::ValueReport;
use super::{Front, Placed, Position, prose};
use crate::component::{Need, Part};
use crate::move_list::MoveKeys;
use crate::query::{Cell, Question, Type};
use crate::{Key, QueryContext, keys};
use outplay_base::words::quote;
use outplay_base::{Datum, Error, Record, Result, refuse};
use outplay_engines::partizan::{Dyadic, Store, Value};
use outplay_engines::states::{DRAW, LOSS, WIN};

/// A list of moves is left out if it would write more parts than this.
const MAX_PARTS_LISTED: usize = 1 << 24;

impl Front {
    /// What a move leaves of one part: a position, or a list of any other number of them.
    pub(super) fn write_parts(&self, game: usize, parts: &[Part]) -> Datum {
        let component = &self.games[game].component;
        match parts {
            [only] => component.write(only),
            _ => Datum::list(parts.iter().map(|part| component.write(part))),
        }
    }

    /// The boards and graphs of a rules file are in the order of their text.
    fn write_as_text(&self, parts: &[Placed], moves: &[Move]) -> Vec<Datum> {
        let text = |part: &Part| match self.games[0].component.write(part) {
            Datum::Text(text) => text,
            _ => String::new(),
        };
        let texts = |next: &Move| Vec::from_iter(next.parts_left(parts).into_iter().map(text));
        let mut all = Vec::from_iter(moves.iter().map(texts));
        all.iter_mut().for_each(|left| left.sort_unstable());
        all.sort_unstable();
        let write = |left: Vec<String>| match <[String; 1]>::try_from(left) {
            Ok([only]) => Datum::Text(only),
            Err(several) => Datum::list(several.into_iter().map(Datum::Text)),
        };
        all.into_iter().map(write).collect()
    }

    /// The positions that these moves leave. None if one cannot be written.
    fn write_moves(&self, from: &Position, moves: &[Move]) -> Option<Vec<Datum>> {
        let Position { parts, .. } = from;
        if self.is_on_cells() {
            return Some(self.write_as_text(parts, moves));
        } else if self.only_file().is_some() && (parts.len() > 1 || self.kind.splits) {
            let mut all = Vec::from_iter(moves.iter().map(|next| next.parts_left(parts)));
            all.iter_mut().for_each(|left| left.sort_unstable());
            all.sort_unstable();
            let write = |part: &Part| self.games[0].component.write(part);
            return Some(
                all.into_iter().map(|left| Datum::list(left.into_iter().map(write))).collect(),
            );
        }
        let write = |next: &Move| match from.after(self, next)? {
            mut only if parts.len() == 1 => only.pop(),
            all => Some(Datum::List(all)),
        };
        moves.iter().map(write).collect()
    }
}

impl Position {
    /// What stands in each place after a move. None if that cannot be written.
    pub(super) fn after(&self, front: &Front, next: &Move) -> Option<Vec<Datum>> {
        let mut all = self.shown_parts().to_vec();
        all[next.place] = front.write_parts(self.parts[next.place].game, &next.step.left);
        (all[next.place] != Datum::Omitted).then_some(all)
    }
}

/// What a question takes from each position.
pub struct Layout {
    pub columns: Vec<Column>,
    /// The columns of a record, each with how much it is wanted.
    pub printed: Vec<(Column, Need)>,
    /// For the query alone, and for the query and a record.
    pub demands: [Demand; 2],
    pub has_prose: bool,
    /// Whether a record starts with the rows and the columns of its board.
    pub has_sides: bool,
    prose_only: bool,
}

impl Layout {
    /// A row of a table has moves and a basis only if they are named.
    pub fn new(front: &Front, question: &Question, is_row: bool, context: &QueryContext) -> Self {
        let (columns, mut printed) = (front.columns(), Vec::new());
        let (mut demands, mut has_sides) = ([Demand::default(); 2], false);
        for (key, &column) in columns.iter().enumerate() {
            let is_detail = matches!(column.fact, Fact::Moves(_) | Fact::Basis);
            let is_usual = column.is_usual && !(is_row && is_detail) && context.columns.is_empty();
            let need = match (context.names(column.name), is_usual) {
                (true, _) => Need::Required,
                (_, true) => Need::IfCheap,
                _ => Need::Unwanted,
            };
            match column.fact {
                Fact::Length(_) => has_sides |= need > Need::Unwanted,
                _ => printed.extend((need > Need::Unwanted).then_some((column, need))),
            }
            demands[1].raise(column.fact, need);
            if column.kind != Type::List && question.uses(key) {
                demands.iter_mut().for_each(|demand| demand.raise(column.fact, Need::Required));
            }
        }
        let has_prose = context.prose && !is_row;
        Self { columns, printed, demands, has_prose, has_sides, prose_only: context.prose_only }
    }
}

impl Demand {
    fn raise(&mut self, fact: Fact, need: Need) {
        let own = match fact {
            Fact::Grundy => &mut self.grundy,
            Fact::Value | Fact::TooLong | Fact::AtomicWeight => &mut self.value,
            Fact::Temperature | Fact::Mean | Fact::Stop(_) => &mut self.summary,
            Fact::Moves(_) => &mut self.moves,
            _ => return,
        };
        *own = need.max(*own);
    }
}

pub fn fraction(number: &Dyadic) -> Datum {
    Datum::Symbol(number.to_string().into())
}

/// The rows and the columns of a board as it is written.
fn sides_of(shown: &Datum) -> Option<[usize; 2]> {
    let Datum::Text(text) = shown else { return None };
    Some([text.split('/').count(), text.split('/').next()?.chars().count()])
}

impl ValueReport {
    /// The temperature, the mean or a stop, unless it is out of reach.
    fn number(&self, fact: Fact) -> Option<&Dyadic> {
        let summary = self.summary.as_ref()?;
        match fact {
            Fact::Temperature => Some(&summary.heat.as_ref()?[0]),
            Fact::Mean => Some(&summary.heat.as_ref()?[1]),
            Fact::Stop(side) => Some(&summary.stops[side]),
            _ => None,
        }
    }

    fn datum(&self, store: &mut Store, fact: Fact) -> Result<Datum> {
        Ok(Datum::or_omitted(match (fact, self.value) {
            (Fact::Value, Some(value)) => store.text(value)?.map(|text| Datum::Symbol(text.into())),
            (Fact::TooLong, Some(value)) => store.text(value)?.is_none().then_some(true.into()),
            (Fact::Outcome, _) => Some(self.outcome.letter().into()),
            (Fact::AtomicWeight, Some(value)) => match store.atomic_weight_if_small(value)? {
                Some(weight) => store.text(weight)?.map(|text| Datum::Symbol(text.into())),
                None => Some(Datum::Null),
            },
            _ => self.number(fact).map(fraction),
        }))
    }
}

/// The answer about a value that comes from no position.
pub fn value_answer(store: &mut Store, value: Value, context: &QueryContext) -> Result<Record> {
    let is_wanted = |it: &Column| context.wants(it.name) && it.is_usual || context.names(it.name);
    let columns = Vec::from_iter(value_columns(false).into_iter().filter(is_wanted));
    let has_summary =
        |it: &Column| matches!(it.fact, Fact::Temperature | Fact::Mean | Fact::Stop(_));
    let worth = ValueReport::of(store, value, columns.iter().any(has_summary))?;
    let prose = context.prose.then(|| prose::of_value(store, &worth)).transpose()?;
    let field = |it: &Column| Ok((it.name, worth.datum(store, it.fact)?));
    Ok(Record { fields: columns.iter().map(field).collect::<Result<_>>()?, prose, refutes: false })
}

impl Solution<'_> {
    /// The letter of the winner when this side starts.
    pub(super) fn winner(&mut self, side: usize) -> Result<u8> {
        Ok(match self.result(side % self.front.sides())? {
            WIN => b"LR"[side],
            LOSS => b"RL"[side],
            DRAW => b'D',
            _ => b'U',
        })
    }

    pub(super) fn outcome(&mut self) -> Result<u8> {
        if !self.front.kind.is_partizan {
            return Ok(b"PNDU"[self.result(0)? as usize]);
        }
        Ok(match [self.winner(0)?, self.winner(1)?] {
            both if both.contains(&b'U') => b'U',
            both if both.contains(&b'D') => b'D',
            [b'L', b'R'] => b'N',
            [b'R', b'L'] => b'P',
            [same, _] => same,
        })
    }

    pub(super) fn margin(&mut self, side: usize) -> Result<i64> {
        let margin = self.result(side)?.checked_mul([1, -1][side]);
        margin.ok_or_else(|| Error::input("overflow: a margin does not fit in 64 bits"))
    }

    /// A key as a query sees it.
    #[inline]
    pub fn cell(&mut self, column: Column, from: &Position) -> Result<Cell> {
        Ok(match column.fact {
            Fact::Outcome => Cell::Outcome(self.outcome()?.into()),
            Fact::First(side) => Cell::Outcome(self.winner(side)?.into()),
            _ => match self.datum(column, Need::Required, from)? {
                Datum::Omitted if column.name == "value_too_long" => Cell::Bool(false),
                Datum::Int(number) => match number.try_into() {
                    Ok(number) => Cell::Int(number),
                    Err(_) => {
                        refuse!(
                            "overflow: `{}` does not fit in the 64 bits of a query's ints",
                            column.name
                        )
                    }
                },
                datum => Cell::of(&datum),
            },
        })
    }

    /// A key that is a partizan value, copied to a query's store.
    pub fn value_in(&mut self, Column { name, fact, .. }: Column, to: &mut Store) -> Result<Value> {
        self.worth()?;
        let (store, worth) = (self.front.terms(self.parts)?.1, self.found.worth.as_deref());
        let value = match (fact, worth.and_then(|worth| worth.value)) {
            _ if let Some(number) = worth.and_then(|worth| worth.number(fact)) => {
                return to.number(number.clone());
            }
            (Fact::Value, Some(value)) => value,
            (Fact::AtomicWeight, Some(value)) => match store.atomic_weight_if_small(value)? {
                Some(weight) => weight,
                None => {
                    let text = store.text(value)?.map_or("one here".into(), |text| quote(&text));
                    refuse!("only a value that is all small has an `{name}`, and {text} is not")
                }
            },
            _ => {
                return Err(Error::limit(format!(
                    "the query needs a `{name}` that is out of reach"
                )));
            }
        };
        match store.as_number(value) {
            Some(number) => to.number(number.clone()),
            None => to.import(&store.export(value)?),
        }
    }

    fn datum(&mut self, column: Column, need: Need, from: &Position) -> Result<Datum> {
        let letter = |letter: u8| {
            let word = ["N", "P", "L", "R", "D"].into_iter().find(|it| it.as_bytes() == [letter]);
            Datum::from(word.unwrap_or("U"))
        };
        Ok(match column.fact {
            Fact::Outcome => letter(self.outcome()?),
            Fact::First(side) => letter(self.winner(side)?),
            Fact::Grundy => Datum::or_omitted(self.grundy(need)?),
            Fact::Margin(side) => self.margin(side)?.into(),
            Fact::Remoteness => Datum::or_null(self.front.remoteness(self.parts)?),
            Fact::Length(side) => Datum::or_omitted(sides_of(&from.shown).map(|sides| sides[side])),
            Fact::Moves(side) => {
                let field = self.move_keys(side, from)?.into_iter().find(|it| it.0 == column.name);
                field.map_or(Datum::Omitted, |(_, datum)| datum)
            }
            Fact::Form(key) => self.form_datum(column.name, key)?,
            Fact::Loopy(key) => self.loopy_datum(column.name, key)?,
            Fact::Basis => self.result(0).map(|_| self.basis().key())?.into(),
            fact => {
                self.worth()?;
                let store = self.front.terms(self.parts)?.1;
                self.found.worth.as_ref().map_or(Ok(Datum::Omitted), |it| it.datum(store, fact))?
            }
        })
    }

    fn move_keys(&mut self, side: usize, from: &Position) -> Result<MoveKeys> {
        let (moves, front) = (self.best_moves(side)?.clone(), &*self.front);
        if let [Placed { game, part }] = self.parts
            && let steps = moves.clone().map(|next| next.step)
            && let Some(keys) = front.games[*game].component.move_keys(part, &steps)
        {
            return Ok(keys);
        }
        let listed = moves.all().filter(|all| all.len() * self.parts.len() <= MAX_PARTS_LISTED);
        let bytes = Record::default().with("position", from.shown.clone()).bytes();
        front
            .context
            .budget
            .ensure_fits("the list of moves", 3 * (bytes * listed.map_or(0, <[_]>::len)) as u128)?;
        let [list, count] = front.move_key_names(side);
        let written = listed.and_then(|all| front.write_moves(from, all));
        Ok(vec![
            (list, Datum::or_omitted(written)),
            (count, Datum::or_omitted(moves.count().cloned())),
        ])
    }

    pub fn record(&mut self, layout: &Layout, from: &Position) -> Result<Record> {
        let mut record = Record { fields: Vec::with_capacity(12), ..Record::default() };
        if layout.has_sides {
            let sides = sides_of(&from.shown);
            let side =
                |(at, key): (usize, &Key)| (key.0, Datum::or_omitted(sides.map(|it| it[at])));
            record.fields.extend(keys::BOARD.iter().enumerate().map(side));
        }
        record.fields.push((keys::POSITION.0, from.shown.clone()));
        let (needs, mut has_moves, mut has_basis) = (self.needs(), [false; 2], false);
        // The text of `solve` needs no keys.
        let printed = layout.printed.iter().filter(|_| !(layout.prose_only && layout.has_prose));
        for &(column, need) in printed {
            let datum = match column.fact {
                Fact::Moves(side) => {
                    has_moves[side] = true;
                    continue;
                }
                Fact::Basis => {
                    has_basis = true;
                    continue;
                }
                Fact::Value | Fact::TooLong if !needs.value => continue,
                Fact::Temperature | Fact::Mean | Fact::Stop(_) if !needs.summary => continue,
                // In a table for people, this would be a column of dashes.
                Fact::TooLong if layout.prose_only => continue,
                Fact::Value if layout.prose_only => match self.datum(column, need, from)? {
                    Datum::Omitted if self.worth()?.is_some_and(|it| it.value.is_some()) => {
                        "(too long)".into()
                    }
                    datum => datum,
                },
                _ => self.datum(column, need, from)?,
            };
            record.fields.push((column.name, datum));
        }
        let mut counts = Vec::new();
        for side in (0..2).filter(|&side| has_moves[side]) {
            let mut keys = self.move_keys(side, from)?;
            counts.extend(keys.pop_if(|_| self.front.kind.is_partizan));
            record.fields.append(&mut keys);
        }
        record.fields.append(&mut counts);
        record.prose = layout.has_prose.then(|| self.prose(from)).transpose()?;
        if has_basis {
            self.result(0)?;
            record.fields.push((keys::BASIS.0, self.basis().key().into()));
        }
        Ok(record)
    }
}
