//! Sets of vertices or cells: one word for up to 64, and any number of words beyond.

use smallvec::{SmallVec, smallvec};
use std::hash::Hash;

/// The sets that meet in one operation were made for the same capacity.
pub trait Set: Clone + Default + Eq + Ord + Hash {
    fn empty(capacity: usize) -> Self;
    fn from_words(words: &[u64]) -> Self;
    fn words(&self) -> &[u64];
    fn insert(&mut self, member: usize);
    fn remove(&mut self, member: usize);
    fn has(&self, member: usize) -> bool;
    fn members(&self) -> impl Iterator<Item = usize>;
    fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self;

    fn full(capacity: usize) -> Self {
        Self::of(capacity, 0..capacity)
    }

    fn of(capacity: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::empty(capacity);
        members.into_iter().for_each(|member| set.insert(member));
        set
    }

    #[inline(always)]
    fn with(&self, member: usize) -> Self {
        let mut set = self.clone();
        set.insert(member);
        set
    }

    #[inline(always)]
    fn without(&self, member: usize) -> Self {
        let mut set = self.clone();
        set.remove(member);
        set
    }

    #[inline(always)]
    fn and(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    #[inline(always)]
    fn or(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    /// This set or the empty one, without a branch.
    #[inline(always)]
    fn only_if(&self, condition: bool) -> Self {
        self.combine(self, |word, _| word & u64::from(condition).wrapping_neg())
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.words().iter().all(|&word| word == 0)
    }

    #[inline(always)]
    fn meets(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).any(|(a, b)| a & b != 0)
    }

    #[inline(always)]
    fn is_within(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).all(|(a, b)| a & !b == 0)
    }

    #[inline(always)]
    fn count(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn first(&self) -> Option<usize> {
        self.members().next()
    }

    #[inline(always)]
    fn last(&self) -> Option<usize> {
        let place = self.words().iter().rposition(|&word| word != 0)?;
        Some(64 * place + self.words()[place].ilog2() as usize)
    }

    /// The memory that one set takes outside itself.
    fn heap_bytes(capacity: usize) -> usize {
        if capacity > 256 { capacity / 8 + 24 } else { 0 }
    }
}

impl Set for u64 {
    #[inline(always)]
    fn empty(_: usize) -> Self {
        0
    }

    #[inline(always)]
    fn full(capacity: usize) -> Self {
        u64::MAX.unbounded_shr(64 - capacity as u32)
    }

    #[inline(always)]
    fn from_words(words: &[u64]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn insert(&mut self, member: usize) {
        *self |= 1 << member;
    }

    #[inline(always)]
    fn remove(&mut self, member: usize) {
        *self &= !(1 << member);
    }

    #[inline(always)]
    fn has(&self, member: usize) -> bool {
        self >> member & 1 == 1
    }

    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = usize> {
        Ones(*self)
    }

    #[inline(always)]
    fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        operation(*self, *other)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wide(SmallVec<[u64; 4]>);

impl Set for Wide {
    fn empty(capacity: usize) -> Self {
        Self(smallvec![0; capacity.div_ceil(64)])
    }

    fn from_words(words: &[u64]) -> Self {
        Self(SmallVec::from_slice(words))
    }

    #[inline]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline]
    fn insert(&mut self, member: usize) {
        self.0[member / 64].insert(member % 64);
    }

    #[inline]
    fn remove(&mut self, member: usize) {
        self.0[member / 64].remove(member % 64);
    }

    #[inline]
    fn has(&self, member: usize) -> bool {
        self.0[member / 64].has(member % 64)
    }

    #[inline]
    fn members(&self) -> impl Iterator<Item = usize> {
        Members::of(&self.0)
    }

    #[inline(never)]
    fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        let mut words = SmallVec::from_slice(&self.0);
        words.iter_mut().zip(&other.0).for_each(|(word, &other)| *word = operation(*word, other));
        Self(words)
    }
}

/// The places of the ones in a word, ascending.
pub struct Ones(pub u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let word = std::num::NonZero::new(self.0)?;
        self.0 &= self.0 - 1;
        Some(word.trailing_zeros() as usize)
    }
}

/// The places of the ones in several words, ascending.
pub struct Members<'a> {
    ones: Ones,
    offset: usize,
    rest: std::slice::Iter<'a, u64>,
}

impl<'a> Members<'a> {
    #[inline]
    pub fn of(words: &'a [u64]) -> Self {
        let mut rest = words.iter();
        Self { ones: Ones(rest.next().copied().unwrap_or(0)), offset: 0, rest }
    }
}

impl Iterator for Members<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        loop {
            if let Some(place) = self.ones.next() {
                return Some(self.offset + place);
            }
            (self.ones, self.offset) = (Ones(*self.rest.next()?), self.offset + 64);
        }
    }
}
