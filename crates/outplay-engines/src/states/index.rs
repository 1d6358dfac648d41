//! Numbers positions from 1: by their place in a box, or else in the order of arrival.

use foldhash::fast::FixedState;
use outplay_base::{Budget, Error, Lease, Result, simd};
use std::hash::BuildHasher;

/// Marks the key of a position that does not fit one word.
const SPILLED: u64 = 1 << 63;
const LENGTH_BITS: u32 = 6;
const MAX_COUNT: usize = 1 << 30;

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Slot {
    /// The packed position, or `SPILLED` and its hash.
    key: u64,
    /// 0 if the slot is free.
    id: u32,
}

/// A position whose number may still have to be fetched from memory.
#[derive(Clone, Copy)]
pub enum Ticket {
    Id(u32),
    Packed(u64),
}

pub struct Index {
    sides: Vec<i64>,
    /// The first id outside the box.
    first_hashed: usize,
    /// How many bits of a key hold the position's length: none if that is fixed.
    length_bits: u32,
    length: usize,
    slots: Vec<Slot>,
    /// By id: the packed position, or `SPILLED` and where its bytes start.
    keys: Vec<u64>,
    spilled: Vec<u8>,
    scratch: Vec<u8>,
    lease: Lease,
}

impl Index {
    /// `length` is that of every position, if it is fixed. The box may have no sides.
    pub fn new(length: Option<usize>, sides: Vec<i64>, budget: &Budget) -> Self {
        Self {
            first_hashed: 1 + sides.iter().product::<i64>() as usize,
            sides,
            length_bits: if length.is_some() { 0 } else { LENGTH_BITS },
            length: length.unwrap_or(0),
            slots: vec![Slot::default(); 64],
            keys: Vec::new(),
            spilled: Vec::new(),
            scratch: Vec::new(),
            lease: budget.lease("the search"),
        }
    }

    /// Every id is below this.
    #[inline]
    pub fn count(&self) -> usize {
        self.first_hashed + self.keys.len()
    }

    #[inline]
    pub fn id(&mut self, position: &[i64]) -> Result<u32> {
        let ticket = self.request(position)?;
        self.collect(ticket)
    }

    /// Starts the fetch, so that those of many positions overlap.
    #[inline(always)]
    pub fn request(&mut self, position: &[i64]) -> Result<Ticket> {
        if position.len() == self.sides.len() {
            let step = |cell: i64, (&entry, &side): (&i64, &i64)| {
                (0..side).contains(&entry).then(|| cell * side + entry)
            };
            if let Some(cell) = position.iter().zip(&self.sides).try_fold(0, step) {
                return Ok(Ticket::Id(1 + cell as u32));
            }
        }
        let bits = self.entry_bits(position.len());
        let (key, all) = position
            .iter()
            .fold((0u64, 0), |(key, all), &entry| (key << bits | entry as u64, all | entry));
        if bits == 0 || all >> bits != 0 {
            return self.spill(position).map(Ticket::Id);
        }
        let key = key << self.length_bits | (position.len() - self.length) as u64;
        simd::prefetch(&self.slots[self.home(key)]);
        Ok(Ticket::Packed(key))
    }

    #[inline]
    pub fn collect(&mut self, ticket: Ticket) -> Result<u32> {
        match ticket {
            Ticket::Id(id) => Ok(id),
            Ticket::Packed(key) => {
                self.find(key, |_| true).or_else(|place| self.insert(place, key, key))
            }
        }
    }

    #[inline]
    fn entry_bits(&self, length: usize) -> u32 {
        (63 - self.length_bits) / length.clamp(1, 64) as u32
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        FixedState::default().hash_one(key) as usize & (self.slots.len() - 1)
    }

    /// The id, or else the free slot where the key belongs.
    #[inline]
    fn find(&self, key: u64, is_it: impl Fn(u32) -> bool) -> std::result::Result<u32, usize> {
        let mut place = self.home(key);
        loop {
            match self.slots[place] {
                Slot { id: 0, .. } => return Err(place),
                slot if { slot.key } == key && is_it(slot.id) => return Ok(slot.id),
                _ => place = (place + 1) & (self.slots.len() - 1),
            }
        }
    }

    #[inline(never)]
    fn insert(&mut self, place: usize, key: u64, by_id: u64) -> Result<u32> {
        let id = self.count() as u32;
        if self.count() >= MAX_COUNT {
            return Err(Error::limit("the search is past its limit of 2^30 positions"));
        }
        self.lease.push(&mut self.keys, by_id)?;
        self.slots[place] = Slot { key, id };
        if 2 * self.keys.len() > self.slots.len() {
            let larger = self.lease.filled(Slot::default(), 2 * self.slots.len() as u128)?;
            let old = std::mem::replace(&mut self.slots, larger);
            for &slot in old.iter().filter(|slot| slot.id != 0) {
                let place = self.find(slot.key, |_| false).err().unwrap_or(0);
                self.slots[place] = slot;
            }
            self.lease.shrink(size_of_val(&old[..]) as u64);
        }
        Ok(id)
    }

    /// Stores the length and the entries at seven bits a byte, or whole words if one is large.
    #[inline(never)]
    fn spill(&mut self, position: &[i64]) -> Result<u32> {
        self.scratch.clear();
        self.lease.reserve(&mut self.scratch, 10 * (position.len() + 1))?;
        let is_whole = position.iter().any(|&entry| entry >> 35 != 0);
        let (short, whole) = position.split_at(if is_whole { 0 } else { position.len() });
        let header = 2 * position.len() as i64 + i64::from(is_whole);
        for mut entry in [header].into_iter().chain(short.iter().copied()) {
            while entry >= 0x80 {
                self.scratch.push(entry as u8 | 0x80);
                entry >>= 7;
            }
            self.scratch.push(entry as u8);
        }
        self.scratch.extend_from_slice(bytemuck::cast_slice(whole));
        let key = SPILLED | FixedState::default().hash_one(&self.scratch);
        self.find(key, |id| self.bytes_of(id).starts_with(&self.scratch)).or_else(|place| {
            let start = self.spilled.len() as u64;
            self.lease.reserve(&mut self.spilled, self.scratch.len())?;
            self.spilled.extend_from_slice(&self.scratch);
            self.insert(place, key, SPILLED | start)
        })
    }

    fn bytes_of(&self, id: u32) -> &[u8] {
        &self.spilled[(self.keys[id as usize - self.first_hashed] & !SPILLED) as usize..]
    }

    pub fn read(&self, id: u32, position: &mut Vec<i64>) {
        position.clear();
        let Some(place) = (id as usize).checked_sub(self.first_hashed) else {
            let mut cell = i64::from(id) - 1;
            for side in self.sides.iter().rev() {
                position.push(cell % side);
                cell /= side;
            }
            return position.reverse();
        };
        let key = self.keys[place];
        if key & SPILLED == 0 {
            let length = self.length + (key % (1 << self.length_bits)) as usize;
            let (bits, entries) = (self.entry_bits(length) as usize, key >> self.length_bits);
            let entry = |place: usize| (entries >> (bits * place) & ((1 << bits) - 1)) as i64;
            return position.extend((0..length).rev().map(entry));
        }
        let number =
            |bytes: &[u8]| bytes.iter().rfold(0, |all, it| all << 7 | i64::from(it & 0x7f));
        let mut numbers = self.bytes_of(id).split_inclusive(|&byte| byte < 0x80);
        let header = numbers.next().unwrap_or_default();
        let length = number(header) as usize / 2;
        match number(header) % 2 {
            0 => position.extend(numbers.take(length).map(number)),
            _ => {
                let words = &self.bytes_of(id)[header.len()..].as_chunks().0[..length];
                position.extend(words.iter().map(|&word| i64::from_ne_bytes(word)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn ids_are_one_to_one_in_the_box_packed_and_spilled() {
        let mut random = fastrand::Rng::with_seed(1);
        for fixed in [None, Some(1), Some(2), Some(9)] {
            let mut index = Index::new(fixed, vec![3; fixed.unwrap_or(2)], &Budget::default());
            let (mut ids, mut read) = (HashMap::new(), Vec::new());
            for _ in 0..20_000 {
                let longest = *random.choice(&[3, 70]).unwrap();
                let (length, most) =
                    (fixed.unwrap_or(random.usize(..longest)), i64::MAX >> random.u32(..=63));
                let position: Vec<i64> =
                    (0..length).map(|_| random.i64(-most / 99..=most)).collect();
                let id = index.id(&position).unwrap();
                index.read(id, &mut read);
                assert_eq!(read, position);
                assert_eq!(*ids.entry(position).or_insert(id), id);
            }
        }
    }
}
