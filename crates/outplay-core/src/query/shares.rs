//! What a row adds to a count and a sum, where nothing about it matters but its Grundy value.

use super::Findings;
use crate::component::SOME_WIN;

/// Shares are remembered for Grundy values below this.
const MAX_REMEMBERED: usize = 1 << 16;

/// By a row's value, as a component's `look_up_run` gives it.
#[derive(Default)]
pub struct Shares(Vec<Option<(u32, i64)>>);

impl Shares {
    /// Adds the first rows, for as long as their values have been seen. Returns how many.
    #[inline]
    pub fn add_seen(&self, values: &[i64], findings: &mut Findings) -> usize {
        let shares = values.iter().map_while(|value| *self.0.get((value - SOME_WIN) as usize)?);
        let (rows, count, sum) = shares.fold((0, 0, 0), |(rows, count, sum), share| {
            (rows + 1, count + u64::from(share.0), sum + i128::from(share.1))
        });
        let totals = findings.count_and_sum();
        (*totals.0, *totals.1) = (*totals.0 + count, *totals.1 + sum);
        rows
    }

    /// Remembers what a row has added to the totals, which were `before`.
    pub fn note(&mut self, value: i64, before: (u64, i128), findings: &mut Findings) {
        let ((count, sum), place) = (findings.count_and_sum(), (value - SOME_WIN) as usize);
        if place < MAX_REMEMBERED {
            self.0.resize(self.0.len().max(place + 1), None);
            self.0[place] = Some(((*count - before.0) as u32, (*sum - before.1) as i64));
        }
    }
}
