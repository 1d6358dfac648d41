//! An impartial game on heaps as a component. A part is a state, in the code of [`encode`].

use super::tables::{Engines, HeapTables};
use super::{
    HeapKind, Impartial, Known, MoveKeys, MoveList, Need, Scope, narrow, past_search, widen,
};
use crate::component::{Component, Given, Kind, Listing, MoveBuffer, Notation, Part, Solved, Step};
use crate::law::Stated;
use crate::play::Shown;
use crate::query::Type;
use crate::{Basis, QueryContext};
use outplay_base::words::{counted, join};
use outplay_base::{Datum, Error, Result, UBig, number, refuse};
use outplay_engines::search::{Flow, GO_ON, Position};
use outplay_engines::sequence::Sequence;
use std::rc::Rc;

const MAX_HEAPS: usize = 1_000_000;
/// How many heaps, over all the options, a sample of moves has.
const SAMPLE_HEAPS: usize = 1 << 18;

/// Numbers of any size as a part, in their order. A small one is itself, and any other is
/// `i64::MAX`, its length in bytes and its bytes, highest first.
pub fn encode(numbers: &[UBig]) -> Part {
    let mut part = Part::with_capacity(numbers.len());
    for number in numbers {
        match i64::try_from(number) {
            Ok(small) if small < i64::MAX => part.push(small),
            _ => {
                let bytes = number.to_be_bytes();
                part.extend([i64::MAX, bytes.len() as i64]);
                part.extend(bytes.iter().map(|&byte| i64::from(byte)));
            }
        }
    }
    part
}

pub fn decode(part: &[i64]) -> Vec<UBig> {
    let mut entries = part.iter();
    let next = || match *entries.next()? {
        i64::MAX => {
            let length = *entries.next()? as usize;
            let bytes = entries.by_ref().take(length).map(|&byte| byte as u8);
            Some(UBig::from_be_bytes(&Vec::from_iter(bytes)))
        }
        small => Some(UBig::from(small as u64)),
    };
    std::iter::from_fn(next).collect()
}

fn with_code<T>(heaps: &[u64], take: impl FnOnce(&[i64]) -> T) -> T {
    match heaps.iter().all(|&heap| heap < i64::MAX as u64) {
        true => take(bytemuck::cast_slice(heaps)),
        false => take(&encode(&widen(heaps))),
    }
}

fn steps(states: MoveList) -> MoveList<Step> {
    states.map(|state| Step { left: vec![encode(&state)], rule: 0 })
}

pub struct HeapGame {
    game: Rc<dyn Engines>,
    /// For single positions. A law fits its tables to a scope, so a table's rows have their own.
    singles: HeapTables,
    rows: Option<HeapTables>,
    /// The single position that was asked about last.
    last: Option<(Part, Need, Known)>,
    sequence: Option<Sequence>,
    context: QueryContext,
}

impl HeapGame {
    pub fn new(game: Rc<dyn Engines>, context: &QueryContext) -> Result<Self> {
        let singles = HeapTables::new(&game, context)?;
        Ok(Self { game, singles, rows: None, last: None, sequence: None, context: context.clone() })
    }

    fn rules(&self) -> &dyn Impartial {
        self.game.rules()
    }

    /// `least` and `most` bound each heap of the positions that are asked for.
    fn check(&self, least: &[UBig], most: &[UBig], what: &str, example: &str) -> Result<()> {
        self.rules().check(least, most)?;
        let (wanted, count) = (self.rules().heap_count(), least.len());
        let example = || join(vec![example; wanted.unwrap_or(1)], ",");
        match wanted {
            _ if count == 0 => refuse!("give the {what} of the heaps, as in `{}`", example()),
            _ if count > MAX_HEAPS => Err(Error::limit(format!("the limit is {MAX_HEAPS} heaps"))),
            Some(wanted) if wanted != count => refuse!(
                "the number of heaps must be {wanted}, as in `{}`, but {} given",
                example(),
                if count == 1 { "1 was".into() } else { format!("{count} were") }
            ),
            _ => Ok(()),
        }
    }

    fn part(&self, mut position: Vec<UBig>) -> Result<Part> {
        self.check(&position, &position, "size of each", "7")?;
        self.rules().start(&mut position);
        Ok(encode(&position))
    }

    /// The tables of the rows, if this state is in their scope.
    fn rows_with(&mut self, state: &[UBig]) -> Option<&mut HeapTables> {
        self.rows.as_mut().filter(|HeapTables { scope: Scope { largest, .. }, .. }| {
            largest.len() == state.len() && state.iter().zip(largest).all(|(it, most)| it <= most)
        })
    }

    fn known(&mut self, part: &[i64], grundy: Need) -> Result<Known> {
        let state = decode(part);
        if let Some(rows) = self.rows_with(&state).filter(|rows| rows.scope.grundy >= grundy) {
            return rows.row(&state, grundy);
        }
        if let Some((last, need, known)) = &self.last
            && *last == part
            && *need >= grundy
        {
            return Ok(known.clone());
        }
        self.last = None;
        self.singles.prepare(Scope { largest: state.clone(), rows: 1, grundy })?;
        let known = self.singles.known(&state, grundy)?;
        self.last = Some((part.to_vec(), grundy, known.clone()));
        Ok(known)
    }
}

impl Component for HeapGame {
    fn kind(&self) -> Kind {
        Kind { is_plain: true, ..Kind::default() }
    }

    fn stated(&self) -> Option<Stated> {
        let rules = self.rules();
        let keeps_places = rules.only_lowers() || rules.has_independent_heaps();
        let has_same_moves = keeps_places && !rules.splits_heaps() || rules.heap_count().is_some();
        rules.rules_text().map(|text| Stated::Text { text, has_same_moves })
    }

    fn notation(&self) -> Notation {
        Notation::Numbers
    }

    fn read(&mut self, text: &str) -> Result<Given> {
        if text.contains("..") {
            refuse!("`solve` takes one position; for a range of them, use `table`");
        }
        let mut position = number::naturals(text)?;
        if position.is_empty() && text.contains(['(', '[']) {
            // The empty list, which a move may leave.
            position.push(UBig::ZERO);
        }
        let entries = position.iter().map(|heap| heap.try_into().ok()).collect();
        Ok(Given { shown: position.clone().into(), entries, part: Ok(self.part(position)?) })
    }

    fn enter(&mut self, entries: &[i64], part: &mut Part) -> Result<bool> {
        let position: Option<_> = entries.iter().map(|&heap| heap.try_into().ok()).collect();
        let Some(position) = position else { return Ok(false) };
        *part = self.part(position)?;
        Ok(true)
    }

    fn write(&self, part: &[i64]) -> Datum {
        Datum::or_omitted(self.rules().written(&decode(part)))
    }

    fn show(&self, part: &[i64]) -> Shown {
        self.rules().show(&decode(part))
    }

    fn ignores_order(&self, _: &[i64]) -> bool {
        self.rules().splits_heaps()
    }

    fn options(&mut self, from: &[i64], _: usize, to: &mut MoveBuffer) -> Result<Listing> {
        let Some(from) = narrow(&decode(from)) else { return Ok(Listing::Partial) };
        let mut has_room = Ok(true);
        let flow = self.game.moves(&from, &mut |option| {
            has_room = with_code(option, |part| to.push(part));
            let is_enough = to.is_sample && to.options.words.len() > SAMPLE_HEAPS;
            if matches!(has_room, Ok(true)) && !is_enough { GO_ON } else { Flow::Break(()) }
        });
        has_room.and(self.rules().fault())?;
        Ok(if flow.is_break() { Listing::Partial } else { Listing::Whole })
    }

    fn describe_move(&self, from: &[i64], to: &[i64]) -> Option<String> {
        Some(self.rules().describe_move(&decode(from), &decode(to)))
    }

    fn split(&mut self, part: &[i64], to: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
        let mut state = narrow(&decode(part)).ok_or_else(past_search)?;
        if self.rules().has_independent_heaps() {
            return state.chunks(1).try_for_each(|heap| with_code(heap, &mut *to));
        }
        self.rules().normalise(&mut state);
        with_code(&state, to)
    }

    /// A take-and-break game with no split of a large heap has none at all.
    fn splits(&self) -> bool {
        let mut stop_at_split =
            |option: &[u64]| if option.len() > 1 { Flow::Break(()) } else { GO_ON };
        self.rules().splits_heaps() && self.game.moves(&[1 << 16], &mut stop_at_split).is_break()
    }

    fn heap_kind(&self) -> Option<HeapKind> {
        self.rules().heap_kind()
    }

    fn dedup_moves(&self, steps: &mut Vec<Step>) {
        let mut states = Vec::from_iter(steps.drain(..).map(|step| decode(&step.left[0])));
        self.rules().dedup_moves(&mut states);
        steps.extend(states.iter().map(|state| Step { left: vec![encode(state)], rule: 0 }));
    }

    fn move_key_names(&self) -> Vec<(&'static str, Type)> {
        self.rules().move_key_names()
    }

    fn move_keys(&self, from: &[i64], steps: &MoveList<Step>) -> Option<MoveKeys> {
        self.rules().move_keys(&decode(from), &|| steps.clone().map(|it| decode(&it.left[0])))
    }

    fn foresee_search(&mut self, part: &[i64]) -> Result<u128> {
        Ok(self.rules().least_stored(&narrow(&decode(part)).ok_or_else(past_search)?).max(1))
    }

    fn solve(&mut self, part: &[i64], _: usize, grundy: Need) -> Result<Option<Solved>> {
        let Known { wins, grundy, basis } = self.known(part, grundy)?;
        self.singles.basis = self.singles.basis.and(basis);
        Ok(Some(Solved { result: wins.into(), grundy }))
    }

    fn moves_to(&mut self, part: &[i64], grundy: &UBig) -> Result<Option<MoveList<Step>>> {
        let state = decode(part);
        let is_single = self.last.as_ref().is_some_and(|last| last.0 == part);
        let states = match self.rows_with(&state).filter(|_| !is_single) {
            Some(rows) => rows.moves_to(&state, grundy)?,
            None => self.singles.moves_to(&state, grundy)?,
        };
        Ok(Some(steps(states)))
    }

    fn take_basis(&mut self) -> Basis {
        let all = self.rows.iter_mut().chain([&mut self.singles]);
        all.fold(Basis::Search, |all, it| all.and(std::mem::take(&mut it.basis)))
    }

    fn check_ranges(&mut self, least: &[UBig], most: &[UBig]) -> Result<()> {
        self.check(least, most, "range of each", "0..20")
    }

    fn prepare(&mut self, scope: Option<Scope>) -> Result<()> {
        let (old, Some(mut scope)) = (self.rows.take(), scope) else { return Ok(()) };
        self.rules().start(&mut scope.largest);
        let rows = old.map_or_else(|| HeapTables::new(&self.game, &self.context), Ok)?;
        self.rows.insert(rows).prepare(scope)
    }

    fn look_up_run(&mut self, first: &[i64], values: &mut [i64]) -> bool {
        let Some(rows) = &mut self.rows else { return false };
        if rows.table().is_none() {
            return rows.run_by_law(first, values);
        }
        let (Some(table), Some(mut state)) = (rows.table(), narrow(&rows.scope.largest)) else {
            return false;
        };
        state[..first.len()].copy_from_slice(bytemuck::cast_slice(first));
        let (state, last): (&mut Position, _) = (&mut state, first.len() - 1);
        values.iter_mut().all(|value| {
            let found = table.get(state).map(|found| *value = found.into());
            state[last] += 1;
            found.is_some()
        })
    }

    fn sequence(&mut self) -> Result<Option<&mut Sequence>> {
        let sequence = match (self.sequence.take(), self.rules().heap_count()) {
            (Some(sequence), _) => sequence,
            (_, _) if let Some(own) = self.rules().sequence(&self.context)? => own,
            (_, None | Some(1)) => self.game.values_of_one_heap(&self.context)?,
            (_, Some(count)) => {
                refuse!("`pattern` looks at one heap, and this game has {}", counted(count, "heap"))
            }
        };
        Ok(Some(self.sequence.insert(sequence)))
    }

    fn keeps_values(&self) -> bool {
        self.rules().keeps_values(&self.context)
    }
}
