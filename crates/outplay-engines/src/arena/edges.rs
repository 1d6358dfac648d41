//! A directed graph as two flat arrays.

use outplay_base::simd::prefetch;
use outplay_base::{Error, Lease, Result};
use std::ops::Range;

/// In place of a vertex.
pub const NONE: u32 = u32::MAX;
const MAX_ITEMS: usize = (1 << 31) - 1;
/// Edges whose places are found together, so that their cache misses overlap.
const BATCH: usize = 256;

/// Built vertex by vertex: `add` its edges, then `close` it. Edges may repeat.
#[derive(Clone)]
pub struct Edges {
    starts: Vec<u32>,
    pub targets: Vec<u32>,
}

impl Default for Edges {
    fn default() -> Self {
        Self { starts: vec![0], targets: Vec::new() }
    }
}

impl Edges {
    #[inline]
    pub fn add(&mut self, target: u32, lease: &mut Lease) -> Result<()> {
        lease.push(&mut self.targets, target)
    }

    #[inline]
    pub fn close(&mut self, lease: &mut Lease) -> Result<()> {
        if self.targets.len().max(self.starts.len()) > MAX_ITEMS {
            return Err(Error::limit("the game is past the limit of 2^31 vertices or edges"));
        }
        lease.push(&mut self.starts, self.targets.len() as u32)
    }

    pub fn vertices(&self) -> Range<u32> {
        0..self.starts.len() as u32 - 1
    }

    /// Where a vertex's edges lie in `targets`.
    #[inline]
    pub fn span(&self, vertex: u32) -> Range<usize> {
        let ends = &self.starts[vertex as usize..vertex as usize + 2];
        ends[0] as usize..ends[1] as usize
    }

    #[inline]
    pub fn of(&self, vertex: u32) -> &[u32] {
        &self.targets[self.span(vertex)]
    }

    /// The edges that have these sources and targets, each vertex's in the given order.
    pub fn gather(
        vertices: usize,
        sources: &[u32],
        mut ends: impl Iterator<Item = u32>,
        lease: &mut Lease,
    ) -> Result<Self> {
        let mut starts = lease.filled(0u32, vertices as u128 + 2)?;
        sources.iter().for_each(|&source| starts[source as usize + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let (mut targets, mut places) = (lease.filled(0, total.into())?, [0; BATCH]);
        for batch in sources.chunks(BATCH) {
            let places = &mut places[..batch.len()];
            for (place, &source) in places.iter_mut().zip(batch) {
                let next = &mut starts[source as usize + 1];
                *place = std::mem::replace(next, *next + 1) as usize;
                prefetch(&targets[*place]);
            }
            places.iter().zip(&mut ends).for_each(|(&place, end)| targets[place] = end);
        }
        starts.pop();
        Ok(Self { starts, targets })
    }

    pub fn reversed(&self, lease: &mut Lease) -> Result<Self> {
        let sources = self.vertices().flat_map(|from| self.span(from).map(move |_| from));
        Self::gather(self.vertices().len(), &self.targets, sources, lease)
    }
}
