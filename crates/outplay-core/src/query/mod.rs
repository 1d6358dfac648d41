//! Queries on the rows of any game: `--where`, `--claim`, `--count`, `--sum`, `--max`, `--min`,
//! `--parts`, `--tally` and computed columns.
//!
//! A [`Question`] is compiled once, and [`Findings`] gathers what it makes of each [`Row`]. Other
//! threads have findings of their own, which are merged in order.

mod calculator;
mod evaluator;
mod findings;
mod flags;
mod parts;
mod records;
mod routine;
mod shares;
mod stored;
mod summary;
mod tally;

pub use calculator::KnownValues;
pub use findings::Findings;
pub use flags::Flags;
pub use outplay_rules::program::Type;
pub use parts::Sums;
pub use records::answer_from_records;
pub use routine::Routine;
pub(crate) use shares::Shares;
pub use summary::{KEYS, marked};
pub use tally::Tally;

use crate::{Basis, Params, QueryContext};
use calculator::Constant;
use outplay_base::words::unknown;
use outplay_base::{Datum, Record, Result, number, refuse};
use outplay_engines::partizan::{Store, Value};
use outplay_rules::program::{Op, Program};
use outplay_rules::{Keys, Scope};

/// A key's value in one row, in the order of a tally.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    Int(i64),
    Bool(bool),
    Outcome(char),
    Text(String),
    Null,
}

impl Cell {
    pub fn of(datum: &Datum) -> Self {
        match datum {
            Datum::Int(number) => {
                number.try_into().map_or_else(|_| Self::Text(number.to_string()), Self::Int)
            }
            Datum::Bool(truth) => Self::Bool(*truth),
            Datum::Symbol(word) => match word.parse() {
                Ok(letter @ ('N' | 'P' | 'L' | 'R' | 'D' | 'U')) => Self::Outcome(letter),
                _ => Self::Text(word.to_string()),
            },
            Datum::Text(text) => Self::Text(text.clone()),
            _ => Self::Null,
        }
    }

    #[inline]
    pub fn code(&self) -> Option<i64> {
        match *self {
            Self::Int(number) => Some(number),
            Self::Bool(truth) => Some(truth.into()),
            Self::Outcome(letter) => Some(letter as i64),
            _ => None,
        }
    }
}

/// One row. It is asked only for what the query needs.
pub trait Row {
    /// `key` counts the keys that the question was given.
    fn cell(&mut self, key: usize) -> Result<Cell>;

    /// The key as an expression sees it, for a row that has a quicker way than through a cell.
    #[inline]
    fn code(&mut self, key: usize) -> Result<Option<i64>> {
        Ok(self.cell(key)?.code())
    }

    /// The value of entry `call` of [`Question::others`].
    fn other(&mut self, _call: usize) -> Result<Cell> {
        Ok(Cell::Null)
    }

    /// A key of another position, or None if that is outside the domain.
    fn look_up(&mut self, _key: usize, _position: &[i64]) -> Result<Option<Cell>> {
        Ok(None)
    }

    /// A key whose type is [`Type::Value`], of this row or of another position. None if that is
    /// outside the domain.
    fn value(
        &mut self,
        _key: usize,
        _of: Option<&[i64]>,
        _to: &mut Store,
    ) -> Result<Option<Value>> {
        Ok(None)
    }

    /// What the keys that were read rest on.
    #[inline]
    fn basis(&mut self) -> Result<Basis> {
        Ok(Basis::Search)
    }

    fn record(&mut self) -> Result<Record>;

    /// The record of a row that refutes the claim.
    fn counterexample(&mut self) -> Result<Record> {
        self.record()
    }
}

struct Expression {
    routine: Routine,
    /// Where its `value("...")` calls start among those of the question.
    first_call: usize,
    /// The key that is all there is to it, as in `--sum grundy`. Reading that needs no code.
    lone_key: Option<usize>,
}

impl Expression {
    fn kind(&self) -> Type {
        self.routine.program.root.kind
    }
}

/// What `--tally` names.
#[derive(PartialEq)]
enum Tallied {
    Key(usize),
    /// A parameter or a graph's name, which is the same in all the rows of one question.
    Label(Cell),
}

pub struct Question {
    context: QueryContext,
    keys: Vec<(&'static str, Type)>,
    /// `--where`, `--claim`, `--sum`, and `--max` or `--min`.
    expressions: [Option<Expression>; 4],
    computed: Vec<(&'static str, Expression)>,
    others: Vec<String>,
    /// The values of the `game("...")` calls.
    constants: Vec<Constant>,
    tally: Vec<Tallied>,
    /// The key whose values `--parts` adds up.
    summand: Option<usize>,
    /// How many coordinates a position has, if their names rest on that.
    pub coordinates: Option<usize>,
}

/// A scope with the int parameters of a built-in game, but for those that a key hides.
pub fn names_of(params: &Params, keys: &[(&str, Type)]) -> Scope {
    let mut scope = Scope::default();
    for param in
        params.entry.params.iter().filter(|param| keys.iter().all(|key| key.0 != param.name))
    {
        let value = params.optional(param.name, number::integer).ok().flatten();
        value
            .and_then(|value| value.try_into().ok())
            .inspect(|&value| scope.declare_int(param.name, value));
    }
    scope
}

/// Names the coordinates of a built-in game's position, unless keys have those names.
pub fn declare_position(
    scope: &mut Scope,
    coordinates: usize,
    keys: &[(&str, Type)],
    context: &QueryContext,
) -> Result<()> {
    let names: &[&str] = match coordinates {
        1 => &["n"],
        2 | 3 => &["x", "y", "z"][..coordinates],
        _ => &[],
    };
    let named = context.query.names()?;
    let is_free =
        |(_, name): &(usize, &&str)| named.contains(name) && keys.iter().all(|key| key.0 != **name);
    for (place, name) in names.iter().enumerate().filter(is_free) {
        scope.declare_coordinate(name, place);
    }
    if coordinates > 0 {
        scope.declare_tail("position", 0);
    }
    Ok(())
}

fn lone_key(program: &Program) -> Option<usize> {
    match program.root.op {
        Op::Key(key) if program.root.kind != Type::Value => Some(key),
        _ => None,
    }
}

impl Question {
    pub fn new(scope: &Scope, keys: Keys, context: &QueryContext) -> Result<Self> {
        let (flags, mut others, mut constants) = (&context.query, Vec::new(), Vec::new());
        let mut compile = |flag: &str, text: &str, kind: Type| {
            let (program, first_call) = (scope.query(flag, text, &keys, kind)?, others.len());
            others.extend_from_slice(&program.keys[keys.types.len()..]);
            calculator::add_constants(&program.root, &mut constants, context)
                .map_err(|error| error.at(flag))?;
            let lone_key = lone_key(&program).filter(|&it| it < keys.types.len() && !context.plain);
            Ok(Expression { routine: Routine::new(program, context), first_call, lone_key })
        };
        let mut expressions = [None, None, None, None];
        // The condition of `--parts` is about sums, and not about rows.
        for (expression, (flag, text, kind)) in
            expressions.iter_mut().zip(flags.expressions()).filter(|_| flags.parts.is_none())
        {
            *expression = text.map(|text| compile(flag, text, kind)).transpose()?;
        }
        if flags.modulus.is_some() && expressions[2].iter().any(|it| it.kind() == Type::Value) {
            refuse!("--mod reduces ints, and this --sum is of partizan values");
        }
        let column = |(name, text): &(String, String)| {
            compile("--columns", text, Type::Unknown).map(|it| (crate::keys::lasting(name), it))
        };
        let computed = flags.computed.iter().map(column).collect::<Result<_>>()?;
        let names = || keys.types.iter().map(|key| key.0);
        let labels = || context.labels.iter();
        let tallied = |name: &String| {
            let key = |name: &str| names().position(|key| key == name).map(Tallied::Key);
            let label = |name: &str| {
                labels().find(|it| it.0 == name).map(|it| Tallied::Label(Cell::of(&it.1)))
            };
            let found =
                [name, &name.to_lowercase()].into_iter().find_map(|it| key(it).or(label(it)));
            let known = names().chain(labels().map(|label| label.0));
            found.ok_or_else(|| unknown("key", name, known).at("--tally"))
        };
        Ok(Self {
            context: context.clone(),
            tally: flags.tally.iter().map(tallied).collect::<Result<_>>()?,
            summand: flags.parts.and(names().position(|name| ["grundy", "value"].contains(&name))),
            keys: keys.types,
            expressions,
            computed,
            others,
            constants,
            coordinates: None,
        })
    }

    /// The texts of the `value("...")` calls.
    pub fn others(&self) -> &[String] {
        &self.others
    }

    pub fn condition(&self) -> Option<&Routine> {
        self.expressions[0].as_ref().map(|expression| &expression.routine)
    }

    /// Whether the question reads this key.
    pub fn uses(&self, key: usize) -> bool {
        self.tally.contains(&Tallied::Key(key))
            || self.summand == Some(key)
            || self.routines().any(|routine| routine.program.uses_key(key))
    }

    /// Whether it only counts rows or adds up ints, and reads nothing of a row but its own keys.
    pub fn totals_keys_alone(&self) -> bool {
        let [_, claim, sum, extreme] = &self.expressions;
        let is_total = sum.as_ref().map_or(self.context.query.count, |it| it.kind() == Type::Int);
        let reads_position =
            |op: &Op| matches!(op, Op::Coordinate(_) | Op::Tail(_) | Op::LookUp(_));
        is_total
            && claim.is_none()
            && extreme.is_none()
            && self.summand.is_none()
            && self.tally.is_empty()
            && self.others.is_empty()
            && !self.routines().any(|routine| routine.program.root.has(&reads_position))
    }

    fn routines(&self) -> impl Iterator<Item = &Routine> {
        let computed = self.computed.iter().map(|(_, expression)| expression);
        self.expressions.iter().flatten().chain(computed).map(|expression| &expression.routine)
    }

    /// Refuses a position that an expression reads and cannot.
    pub fn ensure_readable(&self, entries: Option<&[i64]>, is_sum: bool) -> Result<()> {
        let programs = || self.routines().map(|routine| &routine.program);
        let names_coordinate =
            || programs().any(|it| it.root.has(&|op| matches!(op, Op::Coordinate(_))));
        match entries {
            _ if !programs().any(|program| program.uses_position()) => Ok(()),
            _ if is_sum => refuse!("a query cannot read the position of a sum"),
            None => refuse!("overflow: the position does not fit in the 64 bits of a query's ints"),
            Some(entries)
                if self.coordinates.is_some_and(|it| it != entries.len()) && names_coordinate() =>
            {
                refuse!(
                    "this position has more or fewer coordinates than the first; use `position` and `len`"
                )
            }
            _ => Ok(()),
        }
    }
}
