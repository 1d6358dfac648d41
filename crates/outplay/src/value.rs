//! Partizan values that a program owns, and their arithmetic.

use crate::Error;
use outplay_base::{Budget, refuse};
use outplay_engines::loopy::{LoopyValue, PortableLoopy};
use outplay_engines::partizan::{Expression, Question, Side, Store, Value as Id};
use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

/// The value of a partizan game, short or loopy, in simplest form. Equal games have equal values.
///
/// It is read and printed in the notation of `outplay calc`. A text can be exponentially longer
/// than the value, so past 100,000 characters it prints as `(too long)`. Only a short game has a
/// temperature, a mean and stops. Otherwise an operation fails at a limit: the machine's memory,
/// or the rare loopy game with a side that equals no stopper. For a time limit, or for
/// `game("...")`, ask a [`Query`](crate::Query) with [`Verb::Calc`](crate::Verb::Calc).
///
/// ```
/// use outplay::Value;
/// use std::cmp::Ordering;
///
/// let switch: Value = "{2|0}".parse()?;
/// let sum = switch.plus(&"*2".parse()?)?;
/// assert_eq!(sum.to_string(), "{2*2|*2}");
/// assert_eq!(sum.temperature()?.to_string(), "1");
/// assert_eq!(sum.left_options()?, ["2*2".parse()?]);
/// assert_eq!([sum.left_stop()?, sum.mean()?, sum.right_stop()?].map(|it| it.to_string()), ["2", "1", "0"]);
/// assert_eq!(switch.times(-2)?.to_string(), "-2");
/// assert_eq!(switch.plus(&switch.negated()?)?, "0".parse()?);
/// assert_eq!(switch.compare(&"3".parse()?)?, Some(Ordering::Less));
/// assert_eq!(switch.compare(&"1".parse()?)?, None);
/// assert!("1/3".parse::<Value>().is_err());
///
/// let over: Value = "{0|pass}".parse()?;
/// assert_eq!(over.right_options()?, [over.clone()]);
/// let difference = over.plus(&over.negated()?)?;
/// assert_eq!(difference.to_string(), "over&under");
/// assert_eq!(difference.onside()?, over);
/// assert_eq!(over.compare(&"^5".parse()?)?, Some(Ordering::Greater));
/// assert!(over.temperature().is_err());
/// # Ok::<(), outplay::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value(PortableLoopy);

/// Measuring the machine takes longer than most operations.
static BUDGET: LazyLock<Budget> = LazyLock::new(Budget::default);

fn with_store<T>(work: impl FnOnce(&mut Store) -> outplay_base::Result<T>) -> Result<T, Error> {
    Store::new(&BUDGET).and_then(|mut store| work(&mut store)).map_err(Error)
}

impl Value {
    pub(crate) fn exported(store: &mut Store, value: LoopyValue) -> outplay_base::Result<Self> {
        store.loopy_export(value).map(Self)
    }

    fn computed(
        work: impl FnOnce(&mut Store) -> outplay_base::Result<LoopyValue>,
    ) -> Result<Self, Error> {
        with_store(|store| work(store).and_then(|value| Self::exported(store, value)))
    }

    fn mapped(
        &self,
        work: impl FnOnce(&mut Store, LoopyValue) -> outplay_base::Result<LoopyValue>,
    ) -> Result<Self, Error> {
        Self::computed(|store| store.loopy_import(&self.0).and_then(|value| work(store, value)))
    }

    /// A number that only a short game has.
    fn measured(
        &self,
        name: &str,
        work: impl FnOnce(&mut Store, Id) -> outplay_base::Result<Id>,
    ) -> Result<Self, Error> {
        self.mapped(|store, value| match value.as_short() {
            Some(value) => work(store, value).map(Into::into),
            None => refuse!("the {name} is for short games, and this one is loopy"),
        })
    }

    /// The sum of two games.
    pub fn plus(&self, other: &Self) -> Result<Self, Error> {
        self.mapped(|store, first| {
            store.loopy_import(&other.0).and_then(|second| store.loopy_add(first, second))
        })
    }

    /// The game with the players' roles swapped.
    pub fn negated(&self) -> Result<Self, Error> {
        self.mapped(Store::loopy_negate)
    }

    /// Greater is better for Left. None if the games are confused with each other.
    pub fn compare(&self, other: &Self) -> Result<Option<Ordering>, Error> {
        with_store(|store| {
            let (first, second) = (store.loopy_import(&self.0)?, store.loopy_import(&other.0)?);
            Ok(match store.loopy_compare(first, second)?.0 {
                [true, true] => None,
                [is_above, is_below] => Some(is_above.cmp(&is_below)),
            })
        })
    }

    /// The game with all endless play given to Left. A short game is its own onside.
    pub fn onside(&self) -> Result<Self, Error> {
        self.mapped(|store, value| store.loopy_stopper(Side::Left, value))
    }

    /// The game with all endless play given to Right.
    pub fn offside(&self) -> Result<Self, Error> {
        self.mapped(|store, value| store.loopy_stopper(Side::Right, value))
    }

    /// A number: how much a move is worth. A number m/2^k in lowest terms has -1/2^k.
    pub fn temperature(&self) -> Result<Self, Error> {
        self.measured("temperature", |store, value| {
            store.thermograph(value).and_then(|found| store.number(found.temperature.clone()))
        })
    }

    /// A number: the average value of many copies.
    pub fn mean(&self) -> Result<Self, Error> {
        self.measured("mean", |store, value| {
            store.thermograph(value).and_then(|found| store.number(found.mean.clone()))
        })
    }

    /// The number that is reached when Left starts and both play until the game is a number.
    pub fn left_stop(&self) -> Result<Self, Error> {
        self.stop(Side::Left)
    }

    /// The number that is reached when Right starts.
    pub fn right_stop(&self) -> Result<Self, Error> {
        self.stop(Side::Right)
    }

    fn stop(&self, side: Side) -> Result<Self, Error> {
        self.measured("stop", |store, value| Ok(store.stop(value, side)))
    }

    /// The games that Left can move to in the canonical form, in the order of printing. A pass is
    /// a move to the game itself. It fails for a loopy game whose onside and offside differ.
    pub fn left_options(&self) -> Result<Vec<Self>, Error> {
        self.options(Side::Left)
    }

    /// The games that Right can move to in the canonical form, in the order of printing.
    pub fn right_options(&self) -> Result<Vec<Self>, Error> {
        self.options(Side::Right)
    }

    fn options(&self, side: Side) -> Result<Vec<Self>, Error> {
        with_store(|store| {
            let value = store.loopy_import(&self.0)?;
            let Some(options) = store.loopy_options(value, side)? else {
                refuse!(
                    "this loopy game has two sides; ask for the options of its onside or offside"
                );
            };
            options.into_iter().map(|option| store.loopy_export(option).map(Self)).collect()
        })
    }

    /// The sum of `count` copies, or of as many copies of the negative if `count` is below 0.
    pub fn times(&self, count: i64) -> Result<Self, Error> {
        self.mapped(|store, value| store.loopy_times(&count.into(), value))
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::computed(|store| {
            let expression = Expression::parse(text, &BUDGET)?;
            if !matches!(expression.question, Question::Value) {
                refuse!("this asks a question about games, and is not itself a game");
            }
            let no_words =
                &mut |_: &mut Store, _: &str| refuse!("`game` needs a query with the verb `calc`");
            expression.value(store, no_words)
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = with_store(|store| {
            store.loopy_import(&self.0).and_then(|value| store.loopy_text(value))
        });
        f.pad(text.ok().flatten().as_deref().unwrap_or("(too long)"))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Value({self})")
    }
}
