//! What a query may spend, and how it tells its progress.

use outplay_base::Budget;
use outplay_base::budget::Settings;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// What a query may spend, and who hears from it meanwhile. Each query starts afresh.
#[derive(Clone, Default)]
#[must_use]
pub struct Limits(Settings);

/// How far a query has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    unit: &'static str,
    done: u64,
    total: Option<u64>,
}

impl Limits {
    /// All cores, three quarters of the memory that the machine or its container allows,
    /// and no time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads. Answers do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self(Settings { threads: Some(threads), ..self.0 })
    }

    /// Stops before the tables take more than this many bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self(Settings { memory: Some(bytes), ..self.0 })
    }

    /// Stops after this long.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self(Settings { timeout: Some(timeout), ..self.0 })
    }

    /// Stops soon after `is_cancelled` returns true. It is called often, from any thread.
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Settings { is_cancelled: Some(Arc::new(is_cancelled)), ..self.0 })
    }

    /// Hears of progress. It is called often, from any thread.
    pub fn on_progress(self, hear: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        let hear = move |unit, done, total| hear(Progress { unit, done, total });
        Self(Settings { on_progress: Some(Arc::new(hear)), ..self.0 })
    }

    /// Hears remarks for the user, such as that a file's first line was taken for a heading.
    pub fn on_note(self, hear: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self(Settings { on_note: Some(Arc::new(hear)), ..self.0 })
    }

    /// Makes the queries that run at one time, under these limits or their clones, share one
    /// allowance of memory. A later [`memory`](Self::memory) limits a query's own share.
    pub fn shared(self) -> Self {
        Self(self.0.shared())
    }

    /// For the Python package, whose tables count against the memory.
    #[doc(hidden)]
    pub fn start(&self) -> Budget {
        Budget::start(self.0.clone())
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("threads", &self.0.threads)
            .field("memory", &self.0.memory)
            .field("timeout", &self.0.timeout)
            .finish_non_exhaustive()
    }
}

impl Progress {
    /// What is being counted, such as "heaps". It may change during a query.
    pub fn unit(&self) -> &str {
        self.unit
    }

    /// How many are done.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// How many there will be at most, if that is known.
    pub fn total(&self) -> Option<u64> {
        self.total
    }
}
