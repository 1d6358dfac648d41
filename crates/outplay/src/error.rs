//! The library's error, and its kinds.

use outplay_base::ErrorKind as Inner;
use std::{fmt, io};

/// Why a query has no answer, or no further answers. Its text names the cause and the place.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) outplay_base::Error);

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Bad input; the command exits with status 2.
    Input,
    /// A limit was reached; the command exits with status 3.
    Limit,
    /// [`Limits::cancel_when`](crate::Limits::cancel_when) stopped the query.
    Cancelled,
    /// The answers could not be written.
    Output(io::ErrorKind),
}

impl Error {
    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        match self.0.kind() {
            Inner::Input => ErrorKind::Input,
            Inner::Limit => ErrorKind::Limit,
            Inner::Cancelled => ErrorKind::Cancelled,
            Inner::Output(kind) => ErrorKind::Output(kind),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
