//! Parts as words, so that one table holds those of any games.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use smallvec::{Array, SmallVec};

pub trait AsKey {
    /// Appends words that no other part has.
    fn write_key(&self, key: &mut Vec<u32>);

    fn read_key(key: &[u32]) -> Self;
}

impl<T: Pod, const N: usize> AsKey for [T; N] {
    #[inline]
    fn write_key(&self, key: &mut Vec<u32>) {
        key.extend_from_slice(cast_slice(self));
    }

    #[inline]
    fn read_key(key: &[u32]) -> Self {
        let mut part = [T::zeroed(); N];
        cast_slice_mut(&mut part).copy_from_slice(key);
        part
    }
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl AsKey for $word {
            #[inline]
            fn write_key(&self, key: &mut Vec<u32>) {
                [*self].write_key(key);
            }

            #[inline]
            fn read_key(key: &[u32]) -> Self {
                <[Self; 1]>::read_key(key)[0]
            }
        }
    )*};
}

words!(u32, u64, u128);

macro_rules! lists {
    ($($list:ty),*) => {$(
        impl AsKey for $list {
            #[inline]
            fn write_key(&self, key: &mut Vec<u32>) {
                key.extend_from_slice(cast_slice(self));
            }

            #[inline]
            fn read_key(key: &[u32]) -> Self {
                key.chunks_exact(2).map(|halves| u64::read_key(halves) as _).collect()
            }
        }
    )*};
}

lists!(Vec<i64>, SmallVec<[i64; 2]>, SmallVec<[u64; 3]>);

/// Letters, none of which is 0.
impl<const N: usize> AsKey for SmallVec<[u8; N]>
where
    [u8; N]: Array<Item = u8>,
{
    fn write_key(&self, key: &mut Vec<u32>) {
        let word = |four: &[u8]| four.iter().rfold(0, |word, &it| word << 8 | u32::from(it));
        key.extend(self.chunks(4).map(word));
    }

    fn read_key(key: &[u32]) -> Self {
        key.iter().flat_map(|word| word.to_le_bytes()).filter(|&letter| letter != 0).collect()
    }
}
