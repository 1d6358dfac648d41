//! Solving methods that know no game. Internal: use the `outplay` crate.

pub mod alliances;
pub mod arena;
pub mod boards;
pub mod checkpointed;
pub mod convolution;
pub mod couples;
pub mod dense;
pub mod graph;
pub mod layers;
pub mod linear;
pub mod loopy;
pub mod lp;
pub mod markov;
mod memo;
pub mod nimber_test;
pub mod orderings;
pub mod partizan;
pub mod period;
pub mod search;
pub mod sequence;
pub mod states;
pub mod subtraction;
pub mod tabulation;
pub mod take_break;
pub mod vector_subtraction;

/// Makes rules again on another thread, which has this budget.
pub type Twin<R> = Box<dyn FnOnce(&outplay_base::Budget) -> R + Send>;
