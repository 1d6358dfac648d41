//! Native code for the rules language. Internal: use the `outplay` crate.
//!
//! Generated code only ever succeeds or gives up. At any fault the evaluator runs the program
//! again and words the error, so the two cannot disagree about one.

#![allow(unsafe_code)]

#[cfg(feature = "jit")]
mod bit_loops;
#[cfg(feature = "jit")]
mod cells;
#[cfg(feature = "jit")]
mod code;
#[cfg(feature = "jit")]
mod emit;
#[cfg(feature = "jit")]
mod filters;
#[cfg(feature = "jit")]
mod frame;
#[cfg(feature = "jit")]
mod ints;
#[cfg(feature = "jit")]
mod lists;
#[cfg(feature = "jit")]
mod masks;
#[cfg(feature = "jit")]
mod native;
#[cfg(not(feature = "jit"))]
#[path = "absent.rs"]
mod native;
#[cfg(feature = "jit")]
mod steps;
#[cfg(feature = "jit")]
mod table;

#[cfg(not(feature = "jit"))]
pub use native::TableCode;
pub use native::{Native, compile_for_masks};
#[cfg(feature = "jit")]
pub use table::TableCode;
