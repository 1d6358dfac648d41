//! The values that each line of a table has had, as bits.

use outplay_base::{Lease, Result};

/// Words of a set that are scanned together.
pub const BLOCK: usize = 2;

pub struct LineSets {
    /// The first block of every line, then the second, and so on. Neighbouring cells have
    /// neighbouring lines and about the same values.
    blocks: Vec<[u64; BLOCK]>,
    /// How many of a line's first blocks lack no value.
    full_blocks: Vec<u32>,
}

impl LineSets {
    pub fn new(lines: u128, blocks: usize, lease: &mut Lease) -> Result<Self> {
        Ok(Self {
            blocks: lease.zeroed(lines * blocks as u128)?,
            full_blocks: lease.zeroed(lines)?,
        })
    }

    #[inline(always)]
    pub fn least_missing(&self, lines: &[usize]) -> usize {
        let mut block =
            lines.iter().fold(0, |most, &line| most.max(self.full_blocks[line])) as usize;
        loop {
            let words = lines.iter().fold([0; BLOCK], |all, line| {
                let set = &self.blocks[block * self.full_blocks.len() + line];
                std::array::from_fn(|word| all[word] | set[word])
            });
            if words.iter().fold(u64::MAX, |all, word| all & word) != u64::MAX {
                let first = (0..BLOCK - 1).fold((0, true), |(count, is_full), word| {
                    let is_full = is_full & (words[word] == u64::MAX);
                    (count + usize::from(is_full), is_full)
                });
                return 64 * (BLOCK * block + first.0) + words[first.0].trailing_ones() as usize;
            }
            block += 1;
        }
    }

    #[inline(always)]
    fn word(&mut self, line: usize, value: usize) -> &mut u64 {
        &mut self.blocks[value / (64 * BLOCK) * self.full_blocks.len() + line][value / 64 % BLOCK]
    }

    #[inline(always)]
    pub fn insert(&mut self, line: usize, value: usize) {
        let word = self.word(line, value);
        *word |= 1 << (value % 64);
        if *word == u64::MAX {
            self.count_full_blocks(line);
        }
    }

    /// Takes from a line the values that share a word with this one.
    pub fn clear_around(&mut self, line: usize, value: usize) {
        *self.word(line, value) = 0;
        self.full_blocks[line] = 0;
    }

    #[cold]
    fn count_full_blocks(&mut self, line: usize) {
        let set = self.blocks[line..].iter().step_by(self.full_blocks.len());
        let full = &mut self.full_blocks[line];
        let more = set.skip(*full as usize).take_while(|&&block| block == [u64::MAX; BLOCK]);
        *full += more.count() as u32;
    }
}
