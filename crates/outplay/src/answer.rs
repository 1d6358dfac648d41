//! One answer, and the types of its keys.

use crate::render::{cell, json};
use outplay_base::{Datum, Record};
use std::fmt;

/// One answer, or one row of a table. It prints as the command's text does.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer(pub(crate) Record);

/// The value of one key of an [`Answer`]. It prints as in a table; an integer prints all its digits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field<'a>(pub(crate) &'a Datum);

impl Answer {
    /// The value of a key. A key that was out of reach is absent.
    pub fn get(&self, key: &str) -> Option<Field<'_>> {
        self.fields().find(|(name, _)| *name == key).map(|(_, field)| field)
    }

    /// The keys and their values, in the order of the JSON.
    pub fn fields(&self) -> impl Iterator<Item = (&str, Field<'_>)> {
        let given = self.0.fields.iter().filter(|(_, datum)| !matches!(datum, Datum::Omitted));
        given.map(|(key, datum)| (*key, Field(datum)))
    }

    /// One JSON object, with no line end.
    pub fn to_json(&self) -> String {
        let mut text = String::new();
        json::write_object(&mut text, &self.0.fields);
        text
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(prose) = &self.0.prose {
            return f.write_str(prose);
        }
        let cells: Vec<String> =
            self.fields().map(|(key, field)| format!("{key}: {field}")).collect();
        f.write_str(&cells.join("  "))
    }
}

impl<'a> Field<'a> {
    /// Whether it is JSON's `null`.
    pub fn is_null(self) -> bool {
        *self.0 == Datum::Null
    }

    /// The value, if it is true or false.
    pub fn as_bool(self) -> Option<bool> {
        if let Datum::Bool(truth) = self.0 { Some(*truth) } else { None }
    }

    /// The value, if it is an integer that fits. Print a larger one to get its digits.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        if let Datum::Int(number) = self.0 { number.try_into().ok() } else { None }
    }

    /// The value, if it is not exact, as the mean of a simulation is not.
    pub fn as_f64(self) -> Option<f64> {
        if let Datum::Float(number) = self.0 { Some(*number) } else { None }
    }

    /// Whether it is a string that stands for a rational number, such as `"-7/8"` or `"3"`.
    /// A name or a position made of digits is not.
    pub fn is_fraction(self) -> bool {
        let Datum::Symbol(word) = self.0 else { return false };
        let mut halves = word.strip_prefix('-').unwrap_or(word).splitn(2, '/');
        halves.all(|half| !half.is_empty() && half.bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// The value, if it is a string.
    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        match self.0 {
            Datum::Symbol(word) => Some(word),
            Datum::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The items, if it is a list.
    #[inline]
    pub fn as_list(self) -> Option<impl ExactSizeIterator<Item = Field<'a>>> {
        if let Datum::List(items) = self.0 { Some(items.iter().map(Field)) } else { None }
    }

    /// The keys and their values, if it is an object.
    pub fn as_object(self) -> Option<impl Iterator<Item = (&'a str, Field<'a>)>> {
        let Datum::Object(fields) = self.0 else { return None };
        let given = fields.iter().filter(|(_, datum)| !matches!(datum, Datum::Omitted));
        Some(given.map(|(key, datum)| (&**key, Field(datum))))
    }

    /// The value as JSON.
    pub fn to_json(self) -> String {
        let mut text = String::new();
        json::write(&mut text, self.0);
        text
    }
}

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&cell(self.0, ","))
    }
}
