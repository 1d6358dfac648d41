//! What the search knows of values. One thread at a time works it out, and each keeps a copy.

use super::floor::Floor;
use super::loose::Loose;
use super::{Estimate, GameId};
use crate::partizan::operators::Operator;
use crate::partizan::table::Map;
use crate::partizan::{Side, Store, Value};
use outplay_base::simd::Simd;
use outplay_base::{Budget, ErrorKind, Lease, Result};
use smallvec::SmallVec;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// An atomic weight that takes more steps is done without.
const WEIGHING_STEPS: u64 = 1 << 20;
/// The bulk of a value for each day of its birth.
const BULK_OF_A_DAY: f32 = 0.03 * Estimate::UP;
const BYTES_PER_VALUE: u128 = 400;
const BYTES_PER_PART: u128 = 200;

/// A value as its loose part and a core, whose mean is 0 unless the numbers are too unwieldy.
#[derive(Clone, Copy)]
pub struct Worth {
    pub loose: Loose,
    /// The core and its negative.
    pub cores: [Value; 2],
    /// That of the core.
    pub estimate: Estimate,
}

impl Worth {
    #[inline]
    pub fn of_loose(loose: Loose) -> Self {
        Self { loose, cores: [Value::ZERO; 2], estimate: Estimate::default() }
    }

    #[inline]
    pub fn signed(self, side: Side) -> Self {
        let Self { loose, cores: [core, negative], estimate } = self;
        let estimate = Estimate { lead: -estimate.lead, ..estimate };
        side.pick(self, Self { loose: loose.signed(side), cores: [negative, core], estimate })
    }
}

/// A core, as Left sees it. Right looks at its negative.
pub struct Form {
    pub floor: Floor,
    /// The floor of its atomic weight, if it is all-small.
    pub weight: Option<Floor>,
    pub options: Vec<Worth>,
}

pub type PartKey = (GameId, SmallVec<[u32; 4]>);

pub struct Known {
    pub parts: Map<PartKey, Value>,
    worths: Map<Value, Worth>,
    forms: Map<Value, Arc<Form>>,
    /// The positions that the searches for values hold, and the steps that their moves took.
    pub positions: usize,
    pub steps: u64,
    pub lease: Lease,
    budget: Budget,
}

impl Known {
    pub fn new(budget: &Budget) -> Self {
        let (parts, worths, forms) = (Map::new(), Map::new(), Map::new());
        let (lease, budget) = (budget.lease("the search"), budget.clone());
        Self { parts, worths, forms, positions: 0, steps: 0, lease, budget }
    }
}

pub struct Library<'a> {
    pub store: &'a mut Store,
    pub known: &'a mut Known,
}

impl Library<'_> {
    /// Values cannot be forgotten, so none is sought unless their tables could grow `times` over.
    pub fn has_room(&self, times: usize) -> bool {
        let bytes = self.store.count() as u128 * BYTES_PER_VALUE
            + self.known.positions as u128 * BYTES_PER_PART;
        self.known.budget.fits(times as u128 * (bytes + (1 << 19)))
    }

    /// A step of the search for a value takes less than a byte.
    pub fn has_room_for(&self, steps: u64) -> bool {
        self.has_room(2) && self.known.budget.fits(2 * u128::from(steps))
    }

    /// The steps that have gone into values.
    pub fn steps(&self) -> u64 {
        self.store.steps.saturating_add(self.known.steps)
    }

    pub fn worth(&mut self, value: Value) -> Result<Worth> {
        if let Some(loose) = self.store.literal(value).and_then(Loose::of) {
            return Ok(Worth::of_loose(loose));
        } else if let Some(&worth) = self.known.worths.get(&value) {
            return Ok(worth);
        }
        let [left, right] = Side::BOTH.map(|side| self.store.stop(value, side));
        let mean = match left == right {
            true => left,
            false => {
                self.store.thermograph(value).and_then(|it| self.store.number(it.mean.clone()))?
            }
        };
        let (loose, core, mut lead) = match self.store.as_number(mean).and_then(Loose::of_number) {
            Some(loose) => (loose, self.store.subtract(value, mean)?, 0.0),
            None => (Loose::default(), value, self.store.cuts[mean.index()][0].roughly()),
        };
        if let Some(weight) = self.weight(core)? {
            let [left, right] = self.store.cuts[weight.index()];
            lead = left.roughly().midpoint(right.roughly()) * Estimate::UP;
        }
        let day = u16::try_from(self.store.birthday(core)?).unwrap_or(u16::MAX);
        let estimate = Estimate { lead, bulk: f32::from(day) * BULK_OF_A_DAY };
        let worth = Worth { loose, cores: [core, self.store.negate(core)?], estimate };
        self.known.worths.insert(value, worth, &mut self.known.lease)?;
        Ok(worth)
    }

    fn weight(&mut self, core: Value) -> Result<Option<Value>> {
        if Side::BOTH.iter().any(|&side| self.store.stop(core, side) != Value::ZERO) {
            return Ok(None);
        }
        match self.store.briefly(WEIGHING_STEPS, |it| it.apply(Operator::AtomicWeight, core)) {
            Err(not_all_small) if not_all_small.kind() == ErrorKind::Input => Ok(None),
            weight => weight,
        }
    }

    fn form(&mut self, core: Value) -> Result<Arc<Form>> {
        if let Some(form) = self.known.forms.get(&core) {
            return Ok(form.clone());
        }
        let floor = Floor::of_value(self.store, core)?;
        let weight = self.weight(core)?.map(|it| Floor::of_value(self.store, it)).transpose()?;
        let options = self.store.options_of(core, Side::Left)?;
        let options = options.into_iter().map(|it| self.worth(it)).collect::<Result<Vec<_>>>()?;
        self.known.lease.grow((size_of::<Form>() + size_of_val(&options[..]) + 48) as u128)?;
        let form = Arc::new(Form { floor, weight, options });
        self.known.forms.insert(core, form.clone(), &mut self.known.lease)?;
        Ok(form)
    }
}

/// What one thread has read in the library. It outlasts the round, so that the lock is seldom needed.
pub struct Copies {
    /// By the index of their value.
    forms: Vec<Option<Arc<Form>>>,
    pub parts: Map<PartKey, Worth>,
    pub lease: Lease,
}

impl Copies {
    pub fn new(budget: &Budget) -> Self {
        Self { forms: Vec::new(), parts: Map::new(), lease: budget.lease("the search") }
    }
}

/// One thread's way to the library.
pub struct Reader<'a, 'b> {
    pub library: &'a Mutex<Library<'b>>,
    pub copies: &'a mut Copies,
    /// Whether the thread's games end with the round, and their own lists of small parts with them.
    pub is_helper: bool,
    /// By how much the size of a small part has been raised.
    pub rise: u32,
    /// Once values have taken so many steps, none is sought for a part that only `rise` makes small.
    pub last_step: u64,
    /// For the arithmetic of floors.
    pub simd: Simd,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn lock(&self) -> MutexGuard<'a, Library<'b>> {
        self.library.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn form(&mut self, core: Value) -> Result<&Form> {
        if !matches!(self.copies.forms.get(core.index()), Some(Some(_))) {
            self.fetch(core)?;
        }
        Ok(self.copies.forms[core.index()].as_deref().expect("it was just fetched"))
    }

    #[cold]
    fn fetch(&mut self, core: Value) -> Result<()> {
        self.copies.lease.resize(&mut self.copies.forms, core.index() + 1, None)?;
        self.copies.forms[core.index()] = Some(self.lock().form(core)?);
        Ok(())
    }
}
