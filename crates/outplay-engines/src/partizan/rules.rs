//! What the search asks of a game.

use super::Side;
use super::table::Map;
use crate::Twin;
use outplay_base::{Budget, Error, Lease, Result, Ticker};
use std::hash::Hash;
use std::rc::Rc;

/// The rules of a short partizan game in normal play. Only `moves` is needed; the rest is for
/// speed and for the account of memory.
pub trait PartizanRules: Sized {
    /// A position, or an independent part of one.
    type Part: Clone + Default + Ord + Hash;

    /// For each move, adds the parts that it leaves and then ends the option.
    fn moves(&self, from: &Self::Part, side: Side, to: &mut Options<Self::Part>) -> Result<()>;

    fn heap_bytes(&self, _part: &Self::Part) -> usize {
        0
    }

    /// A way to make the same rules on another thread. Without it, they run on one.
    fn twin(&self) -> Option<Twin<Self>> {
        None
    }
}

impl<R: PartizanRules + 'static> PartizanRules for Rc<R> {
    type Part = R::Part;

    #[inline]
    fn moves(&self, from: &R::Part, side: Side, to: &mut Options<R::Part>) -> Result<()> {
        R::moves(self, from, side, to)
    }

    #[inline]
    fn heap_bytes(&self, part: &R::Part) -> usize {
        R::heap_bytes(self, part)
    }

    fn twin(&self) -> Option<Twin<Self>> {
        let make = R::twin(self)?;
        Some(Box::new(|budget| Self::new(make(budget))))
    }
}

/// A part of an option: bits 31..3 are its slot among the search's values, and then come the flags.
#[derive(Clone, Copy)]
pub(super) struct Term(pub u32);

impl Term {
    const NEGATED: u32 = 4;
    const OWN_NEGATIVE: u32 = 2;
    const ENDS_OPTION: u32 = 1;
    /// The slot of a part that has not been looked up.
    pub const UNKNOWN: usize = 0;
    pub const ZERO: usize = 1;

    #[inline]
    pub fn slot(self) -> usize {
        self.0 as usize >> 3
    }

    /// Twice the slot, and one more if the part is negated.
    #[inline]
    pub fn signed_slot(self) -> usize {
        self.0 as usize >> 2
    }

    #[inline]
    pub fn set_slot(&mut self, slot: u32) {
        self.0 |= slot << 3;
    }

    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & Self::NEGATED != 0
    }

    #[inline]
    pub fn is_own_negative(self) -> bool {
        self.0 & Self::OWN_NEGATIVE != 0
    }

    #[inline]
    pub fn ends_option(self) -> bool {
        self.0 & Self::ENDS_OPTION != 0
    }
}

/// Where [`PartizanRules::moves`] puts options, each as a sum of parts.
pub struct Options<P> {
    pub(super) terms: Vec<(P, Term)>,
    /// Integers that have a slot and no value yet.
    pub(super) new_integers: Vec<(u32, i64)>,
    pub(super) slots: u32,
    pub(super) lease: Lease,
    integers: Map<i64, u32>,
    /// The sum of the integers in the open option.
    ahead: i64,
    /// The memory behind one part.
    pub(super) heap_bytes: usize,
    /// The simple steps that the options so far have taken, roughly.
    pub(super) steps: u64,
    paid_terms: usize,
    ticker: Ticker,
}

impl<P: Default> Options<P> {
    pub(super) fn new(budget: &Budget) -> Self {
        Self {
            terms: Vec::new(),
            new_integers: vec![(Term::ZERO as u32, 0)],
            slots: 2,
            lease: budget.lease("the search"),
            integers: Map::new(),
            ahead: 0,
            heap_bytes: 0,
            steps: 0,
            paid_terms: 0,
            ticker: budget.ticker("positions", None),
        }
    }

    /// Adds a part to the open option, or the part with the players' roles swapped.
    #[inline]
    pub fn add(&mut self, part: P, is_negated: bool) {
        self.terms.push((part, Term(u32::from(is_negated) * Term::NEGATED)));
    }

    /// Adds a part that stays the same when the players' roles are swapped.
    #[inline]
    pub fn add_own_negative(&mut self, part: P) {
        self.terms.push((part, Term(Term::OWN_NEGATIVE)));
    }

    /// Adds free moves for Left. Those of one option must add up to less than 2^63.
    #[inline]
    pub fn add_integer(&mut self, moves: i64) {
        self.ahead += moves;
    }

    #[inline(always)]
    pub fn end_option(&mut self) -> Result<()> {
        match self.terms.last_mut() {
            Some((_, last)) if self.ahead == 0 && !last.ends_option() => {
                last.0 |= Term::ENDS_OPTION
            }
            _ => self.end_with_integer()?,
        }
        if self.terms.len() > self.paid_terms {
            self.pay_for_terms()?;
        }
        let steps = 32 + 8 * self.heap_bytes as u64;
        self.steps += steps;
        self.ticker.tick(steps, self.slots.into())
    }

    #[cold]
    fn pay_for_terms(&mut self) -> Result<()> {
        let more = self.terms.len() + self.paid_terms / 4 - self.paid_terms;
        self.lease.grow((more * (2 * size_of::<(P, Term)>() + self.heap_bytes)) as u128)?;
        self.paid_terms += more;
        Ok(())
    }

    #[inline(never)]
    fn end_with_integer(&mut self) -> Result<()> {
        let integer = std::mem::take(&mut self.ahead);
        let slot = match self.integers.get(&integer) {
            _ if integer == 0 => Term::ZERO as u32,
            Some(&slot) => slot,
            None => {
                let slot = self.new_slot()?;
                self.integers.insert(integer, slot, &mut self.lease)?;
                self.lease.push(&mut self.new_integers, (slot, integer))?;
                slot
            }
        };
        self.terms.push((P::default(), Term(slot << 3 | Term::ENDS_OPTION)));
        Ok(())
    }

    pub(super) fn new_slot(&mut self) -> Result<u32> {
        if self.slots == 1 << 29 {
            return Err(Error::limit("the search is past its limit of 2^29 positions"));
        }
        self.slots += 1;
        Ok(self.slots - 1)
    }
}
