//! What the search asks of a game, and where the game lists its options.

use super::table::{Table, bit};
use outplay_base::{Budget, Error, Lease, Result, Ticker};
use std::hash::BuildHasher;
use std::hint::select_unpredictable;

/// The end of a list of parts.
const NONE: u32 = u32::MAX;
/// This many options are sorted by counting.
const FEW: usize = 32;

/// A short impartial game in normal play. A key is a part's words, which must prove its identity
/// and mean the same to every instance of the rules.
pub trait PartRules {
    /// Adds the parts of a whole position to the open option, and does not end that.
    fn split(&mut self, position: &[i64], to: &mut Options) -> Result<()>;

    /// For each move, adds the parts that it leaves and then ends the option. It may stop early
    /// and return true, and is then asked for [`more_options`](Self::more_options) if they are needed.
    fn options(&mut self, key: &[u64], to: &mut Options) -> Result<bool>;

    /// Goes on with the last part, likewise.
    fn more_options(&mut self, _to: &mut Options) -> Result<bool> {
        Ok(false)
    }

    /// Whether the rules come with no promise that play ends.
    fn may_cycle(&self) -> bool {
        false
    }

    /// The error for a move between these parts that closes a cycle.
    fn cycle(&mut self, _from: &[u64], _to: &[u64]) -> Error {
        Error::input("the moves go round in a cycle when either player may make them all")
    }
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    /// The key if that is one word, and otherwise its hash.
    pub word: u64,
    /// Where a longer key starts among the words.
    start: u32,
    length: u32,
    pub size: u32,
    /// Its option, until it has been looked up; then that option's next open part.
    pub link: u32,
}

/// An option: a list of the parts whose values are open, and the XOR of the others.
#[derive(Clone, Copy)]
pub(super) struct Sum {
    pub head: u32,
    pub open: u32,
    pub value: u32,
    cost: u32,
    /// A mask of values that it has been shown not to have.
    pub ruled_out: u32,
}

const EMPTY: Sum = Sum { head: NONE, open: 0, value: 0, cost: 0, ruled_out: 0 };

/// The lengths of the stacks.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    words: usize,
    parts: usize,
    pub sums: usize,
}

/// The options of every part that is being searched, as stacks.
pub struct Options {
    words: Vec<u64>,
    pub(super) parts: Vec<Part>,
    pub(super) sums: Vec<Sum>,
    /// The XOR of the known values in the open option.
    value: u32,
    /// Room for the parts of one option.
    places: Vec<u32>,
    /// The rough number of simple steps so far. It is the same on every machine.
    pub(super) effort: u64,
    /// During a trial, the effort at which it ends.
    pub(super) most_effort: Option<u64>,
    pub(super) lease: Lease,
    ticker: Ticker,
}

impl Options {
    pub(super) fn new(budget: &Budget) -> Self {
        Self {
            words: Vec::new(),
            parts: Vec::new(),
            sums: Vec::new(),
            value: 0,
            places: Vec::new(),
            effort: 0,
            most_effort: None,
            lease: budget.lease("the search"),
            ticker: budget.ticker("positions", None),
        }
    }

    /// Adds a part to the open option. Its size is about its cells plus its moves; that only
    /// orders the search.
    #[inline(always)]
    pub fn add(&mut self, key: &[u64], size: usize) -> Result<()> {
        let (start, size) = (self.words.len() as u32, size.min(u16::MAX.into()) as u32);
        let word = if let [word] = key { *word } else { self.keep(key)? };
        let (length, link) = (key.len() as u32, self.sums.len() as u32);
        self.lease.push(&mut self.parts, Part { word, start, length, size, link })
    }

    fn keep(&mut self, key: &[u64]) -> Result<u64> {
        self.lease.reserve(&mut self.words, key.len())?;
        self.words.extend_from_slice(key);
        self.spend(4 * key.len() as u64)?;
        Ok(foldhash::fast::FixedState::default().hash_one(key))
    }

    /// Adds a part whose value is known.
    #[inline(always)]
    pub fn add_value(&mut self, value: u32) {
        self.value ^= value;
    }

    #[inline(always)]
    pub fn end_option(&mut self) -> Result<()> {
        self.lease.push(&mut self.sums, Sum { value: std::mem::take(&mut self.value), ..EMPTY })
    }

    /// Adds whole options at once, with no branch for each part. Each starts with one of `values`.
    /// A part is the number of its option, a known value, and a key of one word with its size,
    /// which is 0 if there is no key.
    #[inline(always)]
    pub fn add_all(
        &mut self,
        values: impl ExactSizeIterator<Item = u32>,
        parts: impl ExactSizeIterator<Item = (usize, u32, u64, u32)>,
    ) -> Result<()> {
        let first = self.sums.len();
        self.lease.reserve(&mut self.sums, values.len())?;
        self.sums.extend(values.map(|value| Sum { value, ..EMPTY }));
        let (mut end, blank) =
            (self.parts.len(), Part { word: 0, start: 0, length: 1, size: 0, link: 0 });
        self.lease.resize(&mut self.parts, end + parts.len(), blank)?;
        let (sums, all) = (&mut self.sums[first..], &mut self.parts[..]);
        for (option, value, word, size) in parts {
            sums[option].value ^= value;
            all[end] = Part { word, size, link: (first + option) as u32, ..blank };
            end += usize::from(size != 0);
        }
        self.parts.truncate(end);
        Ok(())
    }

    /// Counts the simple steps that listing takes, so that limits are kept.
    #[inline(always)]
    pub fn spend(&mut self, steps: u64) -> Result<()> {
        self.effort += steps;
        if self.most_effort.is_some_and(|most| self.effort > most) {
            return Err(Error::limit("the trial is over"));
        }
        self.ticker.work(steps)
    }

    /// Takes in the values that the table has for the options since a mark, and drops those that
    /// this settles. Gives a mask of their values.
    #[inline(always)]
    pub(super) fn look_up(&mut self, since: Mark, table: &Table) -> Result<u32> {
        if (self.words.len() | self.parts.len() | self.sums.len()) >> 31 != 0 {
            return Err(Error::limit("the search is past its limit of 2^31 waiting options"));
        }
        self.spend(32 * (2 + self.sums.len() - since.sums) as u64)?;
        let (words, parts, sums) =
            (&self.words[..], &mut self.parts[since.parts..], &mut self.sums[..]);
        parts.iter().for_each(|part| table.prefetch(part.word, part.length as usize));
        for (place, part) in (since.parts as u32..).zip(parts) {
            let (known, sum) =
                (table.get(part.word, part.key(words)), &mut sums[part.link as usize]);
            let is_open = known.value().is_none();
            // A part that has been searched before is the quicker to settle.
            let weight = 16
                - 3 * u32::from(known.ruled_out() != 0)
                - 2 * u32::from(known.ruled_out() & known.ruled_out().wrapping_sub(1) != 0);
            let cost = part.size.min(1 << 10).pow(2) * weight + part.size;
            part.link = sum.head;
            sum.head = select_unpredictable(is_open, place, sum.head);
            sum.value ^= select_unpredictable(is_open, 0, known.ruled_out());
            sum.cost = sum.cost.saturating_add(select_unpredictable(is_open, cost, 0));
            sum.open += u32::from(is_open);
        }
        let (mut end, mut reached) = (since.sums, 0);
        for place in since.sums..sums.len() {
            let sum = sums[place];
            let settled = select_unpredictable(sum.open == 0, bit(sum.value), 0);
            sums[end] = sum;
            (reached, end) = (reached | settled, end + usize::from(settled == 0));
        }
        self.sums.truncate(end);
        Ok(reached)
    }

    /// Makes the options since a mark ready to be entered, the cheapest first. Gives a mask of
    /// the values of those whose parts all cancel.
    pub(super) fn arrange(&mut self, since: Mark) -> Result<u32> {
        let mut reached = 0;
        for place in since.sums..self.sums.len() {
            if self.sums[place].open > 1 {
                let sum = self.cancel_and_order(self.sums[place])?;
                self.sums[place] = sum;
                reached |= if sum.open == 0 { bit(sum.value) } else { 0 };
            }
        }
        let sums = &mut self.sums[since.sums..];
        if sums.len() > FEW {
            sums.sort_unstable_by_key(|sum| (sum.cost, sum.head));
            return Ok(reached);
        }
        let (mut ranks, mut unsorted) = ([i32::MAX; FEW], [EMPTY; FEW]);
        for (place, sum) in sums.iter().enumerate() {
            ranks[place] = (sum.cost.min(1 << 25) as usize * FEW + place) as i32;
            unsorted[place] = *sum;
        }
        for place in 0..sums.len() {
            let before: u32 = ranks.iter().map(|&rank| u32::from(rank < ranks[place])).sum();
            sums[before as usize] = unsorted[place];
        }
        Ok(reached)
    }

    /// Drops pairs of equal parts, and leaves the largest part last in the list.
    fn cancel_and_order(&mut self, sum: Sum) -> Result<Sum> {
        let Self { words, parts, places, lease, .. } = self;
        let mut place = sum.head;
        places.clear();
        while place != NONE {
            lease.push(places, place)?;
            place = parts[place as usize].link;
        }
        places.sort_unstable_by_key(|&it| (!parts[it as usize].size, parts[it as usize].word));
        let mut left = Sum { head: NONE, open: 0, ..sum };
        for &place in &*places {
            match parts
                .get(left.head as usize)
                .filter(|it| it.equals(&parts[place as usize], words))
            {
                Some(twin) => (left.head, left.open) = (twin.link, left.open - 1),
                None => {
                    parts[place as usize].link = left.head;
                    (left.head, left.open) = (place, left.open + 1);
                }
            }
        }
        Ok(left)
    }

    /// The only option there is, with its parts in order and none looked up.
    pub(super) fn whole(&mut self) -> Result<(Vec<Part>, u32)> {
        (1..).zip(&mut self.parts).for_each(|(next, part)| part.link = next);
        let last = self.parts.last_mut().map(|last| last.link = NONE);
        let sum = self.cancel_and_order(Sum { head: last.map_or(NONE, |()| 0), ..EMPTY })?;
        let value = std::mem::take(&mut self.value);
        let part = |place: u32| self.parts.get(place as usize).copied();
        Ok((std::iter::successors(part(sum.head), |it| part(it.link)).collect(), value))
    }

    #[inline]
    pub(super) fn are_equal(&self, one: &Part, other: &Part) -> bool {
        one.equals(other, &self.words)
    }

    #[inline(always)]
    pub(super) fn key<'a>(&'a self, part: &'a Part) -> &'a [u64] {
        part.key(&self.words)
    }

    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark { words: self.words.len(), parts: self.parts.len(), sums: self.sums.len() }
    }

    #[inline]
    pub(super) fn go_back(&mut self, mark: Mark) {
        self.words.truncate(mark.words);
        self.parts.truncate(mark.parts);
        self.sums.truncate(mark.sums);
        self.value = 0;
    }
}

impl Part {
    #[inline(always)]
    fn key<'a>(&'a self, words: &'a [u64]) -> &'a [u64] {
        match self.length {
            1 => std::slice::from_ref(&self.word),
            length => &words[self.start as usize..][..length as usize],
        }
    }

    #[inline]
    fn equals(&self, other: &Self, words: &[u64]) -> bool {
        self.word == other.word && self.key(words) == other.key(words)
    }
}
