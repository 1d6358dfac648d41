//! The one error type. Its kind decides the exit status.

use std::{fmt, io};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Input,
    Limit,
    Cancelled,
    Output(io::ErrorKind),
}

/// Boxed, so that a `Result<()>` in a hot loop is one word.
#[derive(Clone, Debug)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    /// Bad input: say the cause and what would be right.
    pub fn input(message: impl Into<String>) -> Self {
        Self(Box::new((ErrorKind::Input, message.into())))
    }

    /// A limit was reached: name it, and the flag that raises it if there is one.
    pub fn limit(message: impl Into<String>) -> Self {
        Self(Box::new((ErrorKind::Limit, message.into())))
    }

    pub fn cancelled() -> Self {
        Self(Box::new((ErrorKind::Cancelled, "interrupted".into())))
    }

    pub fn output(cause: io::Error) -> Self {
        Self(Box::new((ErrorKind::Output(cause.kind()), format!("cannot write: {cause}"))))
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// Puts the place of the fault in front of the message.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        if matches!(self.kind(), ErrorKind::Input | ErrorKind::Limit) {
            self.0.1 = format!("{place}: {}", self.0.1);
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error::input`] with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::input(format!($($message)*))) };
}

/// As [`Option::get_or_insert_with`], for a value whose making may fail.
#[inline]
pub fn or_try_insert<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    match slot {
        Some(value) => Ok(value),
        empty => Ok(empty.insert(make()?)),
    }
}
