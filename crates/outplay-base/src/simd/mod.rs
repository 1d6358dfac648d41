//! Hot loops, compiled once for each instruction set and chosen at run time.
//!
//! A kernel is written once, over the `Vector` trait or over plain arrays that the compiler
//! vectorises. Every level therefore runs the same source and gives the same bytes.

#![allow(unsafe_code)]

pub mod planes;
pub mod splits;
pub mod targets;
mod vector;

use crate::Result;
use crate::words::unknown;
use vector::Vector;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Portable,
    Avx2,
    Avx512,
}

const LEVELS: [(&str, Level); 3] =
    [("portable", Level::Portable), ("avx2", Level::Avx2), ("avx512", Level::Avx512)];

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

impl Simd {
    /// The best one that `OUTPLAY_SIMD` allows.
    pub fn chosen() -> Result<Self> {
        let name = std::env::var_os("OUTPLAY_SIMD").unwrap_or_default();
        let name = name.to_string_lossy().to_lowercase();
        let cap = match LEVELS.iter().find(|(known, _)| *known == name) {
            Some(&(_, level)) => level,
            None if name.is_empty() => Level::Avx512,
            None => return Err(unknown("OUTPLAY_SIMD", &name, LEVELS.map(|(known, _)| known))),
        };
        Ok(Self(cap.min(best_level())))
    }

    /// Every one that this processor has, for tests.
    pub fn available() -> impl Iterator<Item = Self> {
        LEVELS.into_iter().map(|(_, level)| Self(level)).filter(|simd| simd.0 <= best_level())
    }

    /// Runs `kernel` compiled for this instruction set. Mark it, and all that it calls,
    /// `#[inline(always)]`. Its argument is the width of a vector in bytes.
    #[inline]
    pub fn run<T>(self, kernel: impl FnOnce(usize) -> T) -> T {
        match self.0 {
            // SAFETY: a `Simd` holds only a level that `best_level` found on this processor.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { with_avx512(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { with_avx2(kernel) },
            _ => kernel(16),
        }
    }

    /// As [`run`](Self::run), for a kernel that gains nothing from vectors of more than 32 bytes,
    /// such as one on bit boards. It is compiled twice and not three times.
    #[inline]
    pub fn run_narrow<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.0 >= Level::Avx2 {
            // SAFETY: as in `run`, and each level has the instructions of those below it.
            return unsafe {
                with_avx2(
                    #[inline(always)]
                    |_| kernel(),
                )
            };
        }
        kernel()
    }

    /// Whether one instruction looks up bytes in a table of 64.
    #[inline]
    fn permutes_bytes(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Level::Avx512 {
            return std::arch::is_x86_feature_detected!("avx512vbmi");
        }
        false
    }

    #[inline]
    fn dispatch<K: Kernel>(self, kernel: K) -> K::Output {
        self.run(
            #[inline(always)]
            |vector_bytes| match vector_bytes {
                #[cfg(target_arch = "x86_64")]
                64 => kernel.run::<vector::x86::Avx512>(),
                #[cfg(target_arch = "x86_64")]
                32 => kernel.run::<vector::x86::Avx2>(),
                _ => kernel.run::<vector::Baseline>(),
            },
        )
    }
}

/// Asks for an item to be fetched into the cache.
#[inline]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    let _ = item;
}

trait Kernel {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
fn with_avx2<T>(kernel: impl FnOnce(usize) -> T) -> T {
    kernel(32)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx2,bmi1,bmi2,popcnt,lzcnt")]
fn with_avx512<T>(kernel: impl FnOnce(usize) -> T) -> T {
    kernel(64)
}

fn best_level() -> Level {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt") {
            let is_wide = has!("avx512f") && has!("avx512bw") && has!("avx512vl");
            return if is_wide { Level::Avx512 } else { Level::Avx2 };
        }
    }
    Level::Portable
}
