//! What every other part of outplay stands on. Internal: use the `outplay` crate.

pub mod budget;
pub mod checkpoint;
pub mod clock;
pub mod error;
pub mod graph;
pub mod input;
pub mod number;
pub mod output;
pub mod parallel;
pub mod positions;
pub mod rational;
pub mod record;
pub mod sheet;
pub mod simd;
pub mod words;

pub use budget::{Budget, Lease, Ticker};
pub use dashu_int::{IBig, UBig};
pub use error::{Error, ErrorKind, Result, or_try_insert};
pub use record::{Datum, Record, Sink};
