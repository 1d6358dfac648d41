//! A game as the search sees it, whatever the type of its parts.

use super::AsKey;
use super::floor::Floor;
use super::library::{Copies, Library, PartKey, Reader, Worth};
use super::loose::Loose;
use super::terms::Terms;
use super::{Estimate, GameId, SumRules};
use crate::Twin;
use crate::partizan::rules::Term;
use crate::partizan::search::Allowance;
use crate::partizan::table::Numbering;
use crate::partizan::{Dyadic, Options, Side, Value, ValueSearch};
use outplay_base::{Budget, Result};
use std::rc::Rc;

/// A part is given by its key.
pub trait Game {
    fn twin(&self) -> Option<Twin<Box<dyn Game>>>;

    /// How far the part is above the size of a small one.
    fn excess(&self, key: &[u32]) -> u32;

    fn estimate(&self, key: &[u32]) -> Estimate;

    /// None if it takes more than `steps`.
    fn value(&mut self, key: &[u32], steps: u64, library: &mut Library) -> Result<Option<Value>>;

    /// Adds what each move of `role` leaves, as `viewer` sees it.
    fn add_leavings(
        &mut self,
        key: [u32; 2],
        sides: [Side; 2],
        terms: &mut Terms,
        reader: &mut Reader,
    ) -> Result<()>;

    fn has_floors(&self) -> bool;

    fn floor(&self, key: &[u32], role: Side) -> Option<i32>;

    fn reaches(&self, key: &[u32], role: Side, floor: i32, goal: i32) -> bool;

    fn floor_by_cuts(&mut self, key: &[u32], role: Side, reader: &mut Reader) -> Result<Floor>;

    /// The steps that its moves have taken in the search for outcomes.
    fn steps(&self) -> u64;
}

pub struct Played<R: SumRules> {
    id: GameId,
    rules: Rc<R>,
    options: Options<R::Part>,
    small: SmallParts<R>,
    ends: Vec<[usize; 2]>,
    floors: Vec<Floor>,
}

struct SmallParts<R: SumRules> {
    search: ValueSearch<Rc<R>>,
    /// One more than a place in `worths`.
    places: Numbering<R::Part>,
    worths: Vec<Worth>,
    /// No value is sought for a part above this size, while the reader's last step is this one.
    ceiling: Option<(u32, u64)>,
}

impl<R: SumRules> Played<R> {
    pub fn boxed(id: GameId, rules: Rc<R>, budget: &Budget) -> Box<dyn Game> {
        let search = ValueSearch::new(rules.clone(), budget);
        let small =
            SmallParts { search, places: Numbering::new(), worths: Vec::new(), ceiling: None };
        let options = Options::new(budget);
        Box::new(Self { id, rules, options, small, ends: Vec::new(), floors: Vec::new() })
    }

    /// The floor of the cuts that were last listed. Slices are chosen in one pass, for each temperature apart.
    #[inline(always)]
    fn best_slices(&mut self, role: Side, reader: &mut Reader) -> Result<Floor> {
        let Self { options, ends, floors, .. } = self;
        let Some(last) = ends.iter().map(|[_, end]| *end).max() else { return Ok(Floor::UNKNOWN) };
        floors.clear();
        floors.resize(last + 1, Floor::UNKNOWN);
        floors[0] = Floor::of_integer(0);
        let slices = options.terms.split_inclusive(|(_, term)| term.ends_option());
        for (&[start, end], slice) in ends.iter().zip(slices) {
            let (mut floor, mut loose) = (floors[start], Loose::default());
            for (part, term) in slice {
                let worth = match term.slot() {
                    Term::UNKNOWN => self.small.worth(self.id, part, reader)?,
                    _ => Some(integer_worth(options, *term, reader)?),
                };
                let Some(worth) = worth else { return Ok(Floor::UNKNOWN) };
                let worth = worth.signed(if term.is_negated() { role.other() } else { role });
                loose = loose.plus(worth.loose);
                if worth.cores[0] != Value::ZERO {
                    floor = floor.plus(&reader.form(worth.cores[0])?.floor);
                }
            }
            floors[end] = floors[end].max(&floor.plus(&Floor::of_loose(loose)));
        }
        Ok(floors[last])
    }
}

impl<R: SumRules> SmallParts<R> {
    #[inline]
    fn worth(&mut self, id: GameId, part: &R::Part, reader: &mut Reader) -> Result<Option<Worth>> {
        match self.places.get(part) {
            Some(place) => Ok(Some(self.worths[place as usize - 1])),
            None => self.fetch(id, part, reader),
        }
    }

    #[inline(never)]
    fn fetch(&mut self, id: GameId, part: &R::Part, reader: &mut Reader) -> Result<Option<Worth>> {
        let size = self.search.explorer.rules.size(part);
        if self.ceiling.is_some_and(|(most, step)| size > most && step == reader.last_step) {
            return Ok(None);
        }
        let mut words = Vec::new();
        part.write_key(&mut words);
        let key: PartKey = (id, words[..].into());
        let worth = match reader.copies.parts.get(&key) {
            Some(&worth) => worth,
            None => {
                let Some(worth) = self.read(&key, (part, size), reader)? else { return Ok(None) };
                if reader.is_helper {
                    let Copies { parts, lease, .. } = reader.copies;
                    lease.grow(heap_bytes(&key))?;
                    parts.insert(key, worth, lease)?;
                }
                worth
            }
        };
        let (rules, lease) = (&self.search.explorer.rules, &mut self.search.explorer.options.lease);
        lease.grow(R::heap_bytes(rules, part) as u128)?;
        lease.push(&mut self.worths, worth)?;
        self.places.insert(part.clone(), self.worths.len() as u32, lease)?;
        Ok(Some(worth))
    }

    fn read(
        &mut self,
        key: &PartKey,
        (part, size): (&R::Part, u32),
        reader: &Reader,
    ) -> Result<Option<Worth>> {
        let small_size = self.search.explorer.rules.small_size();
        // A helper's search for values starts afresh in each round, and others would wait for it.
        if reader.is_helper && (small_size + 1..=small_size + reader.rise).contains(&size) {
            let Ok(mut library) = reader.library.try_lock() else { return Ok(None) };
            return library.known.parts.get(key).copied().map(|it| library.worth(it)).transpose();
        }
        let library = &mut *reader.lock();
        let (steps, ceiling) = match library.has_room(1) {
            false => (0, 0),
            true if size <= small_size || size > small_size + reader.rise => (u64::MAX, size),
            true => (reader.last_step.saturating_sub(library.steps()), small_size),
        };
        let Some(value) = self.value(key, part, steps, library)? else {
            self.ceiling = Some((ceiling, reader.last_step));
            return Ok(None);
        };
        library.worth(value).map(Some)
    }

    fn value(
        &mut self,
        key: &PartKey,
        part: &R::Part,
        steps: u64,
        library: &mut Library,
    ) -> Result<Option<Value>> {
        let (Library { store, known }, search) = (library, &mut self.search);
        if let Some(&value) = known.parts.get(key) {
            return Ok(Some(value));
        }
        let before = (search.count(), search.explorer.options.steps);
        let value = search.value_within(store, part, Term(0), Allowance::All(steps))?;
        known.positions += search.count() - before.0;
        known.steps += search.explorer.options.steps - before.1;
        if let Some(value) = value {
            known.lease.grow(heap_bytes(key))?;
            known.parts.insert(key.clone(), value, &mut known.lease)?;
        }
        Ok(value)
    }
}

fn heap_bytes((_, words): &PartKey) -> u128 {
    if words.spilled() { 4 * words.len() as u128 } else { 0 }
}

/// These options number nothing but integers, so a slot tells its place among them.
#[inline]
fn integer_worth<P>(options: &Options<P>, term: Term, reader: &Reader) -> Result<Worth> {
    let integer = options.new_integers[term.slot() - Term::ZERO].1;
    if let Some(loose) = Loose::of_integer(integer) {
        return Ok(Worth::of_loose(loose));
    }
    let mut library = reader.lock();
    library.store.number(Dyadic::integer(integer)).and_then(|value| library.worth(value))
}

impl<R: SumRules> Game for Played<R> {
    fn twin(&self) -> Option<Twin<Box<dyn Game>>> {
        let (id, make) = (self.id, R::twin(&self.rules)?);
        Some(Box::new(move |budget| Self::boxed(id, Rc::new(make(budget)), budget)))
    }

    fn excess(&self, key: &[u32]) -> u32 {
        self.rules.size(&AsKey::read_key(key)).saturating_sub(self.rules.small_size())
    }

    fn estimate(&self, key: &[u32]) -> Estimate {
        self.rules.estimate(&AsKey::read_key(key))
    }

    fn value(&mut self, key: &[u32], steps: u64, library: &mut Library) -> Result<Option<Value>> {
        self.small.value(&(self.id, key.into()), &AsKey::read_key(key), steps, library)
    }

    fn add_leavings(
        &mut self,
        [start, end]: [u32; 2],
        [role, viewer]: [Side; 2],
        terms: &mut Terms,
        reader: &mut Reader,
    ) -> Result<()> {
        let (rules, options) = (&*self.rules, &mut self.options);
        let from = AsKey::read_key(terms.key(start, end));
        options.heap_bytes = rules.heap_bytes(&from);
        options.terms.clear();
        rules.useful_moves(&from, role, options)?;
        let small_size = rules.small_size() + reader.rise;
        for (part, term) in &options.terms {
            let viewer = if term.is_negated() { viewer.other() } else { viewer };
            if term.slot() != Term::UNKNOWN {
                terms.add_worth(integer_worth(options, *term, reader)?.signed(viewer));
            } else if rules.size(part) <= small_size
                && let Some(worth) = self.small.worth(self.id, part, reader)?
            {
                terms.add_worth(worth.signed(viewer));
            } else {
                let start = terms.words.len();
                part.write_key(&mut terms.words);
                let sign = if term.is_own_negative() { 0 } else { viewer.pick(1, -1) };
                terms.add_part(self.id, start, sign, rules.estimate(part));
            }
            if term.ends_option() {
                terms.end_leaving();
            }
        }
        Ok(())
    }

    fn has_floors(&self) -> bool {
        R::HAS_FLOORS
    }

    fn floor(&self, key: &[u32], role: Side) -> Option<i32> {
        self.rules.floor(&AsKey::read_key(key), role)
    }

    fn reaches(&self, key: &[u32], role: Side, floor: i32, goal: i32) -> bool {
        self.rules.reaches(&AsKey::read_key(key), role, floor, goal)
    }

    fn floor_by_cuts(&mut self, key: &[u32], role: Side, reader: &mut Reader) -> Result<Floor> {
        self.options.terms.clear();
        self.ends.clear();
        self.rules.cuts(&AsKey::read_key(key), role, &mut self.ends, &mut self.options)?;
        reader.simd.run_narrow(
            #[inline(always)]
            || self.best_slices(role, reader),
        )
    }

    fn steps(&self) -> u64 {
        self.options.steps
    }
}
