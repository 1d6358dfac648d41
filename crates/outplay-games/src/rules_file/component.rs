//! A rules file as a component. A part is a position with its symmetric coordinates sorted.

use super::cycles::Scout;
use super::move_generator::{Compiled, MoveGenerator};
use super::parts::FileParts;
use super::results::ResultTables;
use super::values::{FilePartizan, FileValues};
use super::{Position, ascending, explain, goals, notation, tables};
use outplay_base::or_try_insert;
use outplay_base::{Datum, ErrorKind, Result, UBig};
use outplay_core::component::{
    Component, Given, HeapKind, Kind, Listing, MoveBuffer, Need, Notation, OUTSIDE, Part, SOME_WIN,
    Scope, Solved, Step,
};
use outplay_core::impartial::MoveList;
use outplay_core::law::{Paces, Stated};
use outplay_core::partizan::{Method, Terming};
use outplay_core::query::Routine;
use outplay_core::{Basis, QueryContext};
use outplay_engines::couples::PartRules;
use outplay_engines::orderings;
use outplay_engines::partizan::{Side, Store, Sum, Value};
use outplay_engines::sequence::Sequence;
use outplay_engines::states::{Goal, LOSS, StateRules, Turn, WIN};
use outplay_rules::Rules;
use std::rc::Rc;

/// A heap whose value comes from a period may have more splits than can be looked at.
const MAX_SPLIT_HEAP: i64 = 1 << 22;
/// How many ints of its moves each rule then gives.
const SAMPLE_WORDS: usize = 1 << 21;

pub struct RulesFile {
    generator: MoveGenerator,
    kind: Kind,
    /// For Grundy values, and for any other result.
    tables: [Option<Box<ResultTables>>; 2],
    values: Option<FileValues>,
    scout: Scout,
    /// The sorted corner of the rows of a table, and what is asked of them.
    rows: Option<(Position, Need)>,
    has_explained: bool,
    context: QueryContext,
}

impl RulesFile {
    pub fn new(rules: Rules, context: &QueryContext) -> Self {
        let kind = rules.kind;
        Self {
            generator: MoveGenerator::new(&Rc::new(Compiled::new(rules, context)), &context.budget),
            kind,
            tables: [None, None],
            values: None,
            scout: Scout::default(),
            rows: None,
            has_explained: false,
            context: context.clone(),
        }
    }

    fn rules(&self) -> &Rules {
        &self.generator.compiled.rules
    }

    #[inline]
    fn goal(&self, grundy: Need) -> Option<Goal> {
        goals::goal(self.kind, grundy, &self.context)
    }

    /// None if the parts that a move leaves must be searched together.
    #[inline]
    fn tables(&mut self, grundy: Need) -> Result<Option<(&mut ResultTables, &mut MoveGenerator)>> {
        let Some(goal) = self.goal(grundy) else { return Ok(None) };
        let fresh = || ResultTables::new(goal, &self.generator, &self.context).map(Box::new);
        let tables = or_try_insert(&mut self.tables[usize::from(goal != Goal::Grundy)], fresh)?;
        Ok(Some((tables, &mut self.generator)))
    }

    /// On a few ints nearly every position is needed, and a table of them all is the quicker.
    fn goes_by_couples(&self) -> bool {
        goals::goes_by_couples(self.kind, &self.context)
            && self.rules().scope.shape.length().is_none()
    }

    /// `corner` is the largest position that will be asked about first.
    fn explain_once(&mut self, corner: &[i64]) -> Result<()> {
        if self.context.explain && !std::mem::replace(&mut self.has_explained, true) {
            self.context.budget.note(&explain::explain(
                &self.generator.compiled,
                corner,
                &self.context,
            )?);
        }
        Ok(())
    }

    fn given(&mut self, typed: Position) -> Result<Given> {
        self.explain_once(&typed)?;
        Ok(Given {
            shown: self.write(&typed),
            part: self.generator.admitted(&typed),
            entries: Some(typed),
        })
    }

    /// Lists some of each rule's moves. Returns whether they are all there.
    fn sample_moves(&mut self, from: &[i64]) -> Result<bool> {
        let (generator, mut is_whole) = (&mut self.generator, true);
        let (rules, most) = (generator.compiled.rules.clone(), generator.machine.most_entries);
        generator.machine.options.words.clear();
        for rule in &rules.moves {
            let (moves, machine) =
                (Routine::evaluated(rules.program(rule.step.clone())), &mut generator.machine);
            (machine.most_entries, machine.effort) =
                (machine.options.words.len() + SAMPLE_WORDS, SAMPLE_WORDS as u64);
            let listed = generator.add_moves(&moves, from);
            (generator.machine.most_entries, generator.machine.effort) = (most, u64::MAX);
            match listed {
                Err(error) if error.kind() == ErrorKind::Limit => is_whole = false,
                other => other?,
            }
        }
        self.context.budget.check().map(|()| is_whole)
    }

    fn try_run(&mut self, first: &[i64], values: &mut [i64]) -> Option<()> {
        let grundy = self.rows.as_ref()?.1;
        let (are_values, last) = (self.goal(grundy) == Some(Goal::Grundy), first.len() - 1);
        let (tables, generator) = self.tables(grundy).ok()??;
        let compiled = generator.compiled.clone();
        let Rules { groups, domain, scope, .. } = &*compiled.rules;
        let has_lines = domain.is_none() && scope.shape.list.is_none();
        let group = groups.iter().find(|group| group.contains(&last));
        let mut sorted = smallvec::SmallVec::<[i64; 8]>::from_slice(first);
        let (sorted, mut step, mut line_end) = (&mut sorted[..], 0, 0);
        while step < values.len() {
            // A call of `memcpy` would cost as much as a look-up does.
            sorted.iter_mut().zip(first).for_each(|(entry, &typed)| *entry = typed.max(0));
            sorted[last] += step as i64;
            let (entry, is_inside) = (sorted[last], generator.admits(sorted).ok()?);
            if has_lines && step >= line_end {
                // The coordinate that counts keeps its place in its group until it passes another.
                let places = group.map_or(&[][..], |group| &group[..]);
                let next = places.iter().position(|&place| sorted[place] > entry);
                let axis = next.map_or(last, |next| places[next - 1]);
                let room = next.map_or(i64::MAX, |next| sorted[places[next]] - entry);
                line_end = step + room.min((values.len() - step) as i64) as usize;
                if tables.look_up_line(sorted, axis, &mut values[step..line_end]) {
                    step = line_end;
                    continue;
                }
            }
            values[step] =
                if is_inside { tables.look_up(generator, sorted).ok()?? } else { OUTSIDE };
            step += 1;
        }
        if !are_values {
            values.iter_mut().for_each(|it| *it = if *it > LOSS { SOME_WIN } else { *it });
        }
        Some(())
    }
}

impl Component for RulesFile {
    fn kind(&self) -> Kind {
        self.kind
    }

    fn rules_file(&self) -> Option<&Rules> {
        Some(self.rules())
    }

    fn stated(&self) -> Option<Stated> {
        // A certificate names a file's own rules.
        (!self.rules().has_merged_players)
            .then(|| Stated::File(self.generator.compiled.rules.clone()))
    }

    fn paces(&self) -> Paces {
        let (compiled, context) = (self.generator.compiled.clone(), self.context.clone());
        Box::new(move |heap| super::pace::paces(&compiled, heap, &context))
    }

    fn notation(&self) -> Notation {
        self.rules().scope.shape.alphabet.clone().map_or(Notation::Numbers, Notation::Word)
    }

    fn read(&mut self, text: &str) -> Result<Given> {
        self.given(notation::read(&self.rules().scope.shape, text)?)
    }

    fn start(&mut self) -> Result<Given> {
        self.given(notation::untyped(self.rules(), &self.context.budget)?)
    }

    fn enter(&mut self, entries: &[i64], part: &mut Part) -> Result<bool> {
        entries.clone_into(part);
        self.generator.admits(part)
    }

    fn write(&self, part: &[i64]) -> Datum {
        self.rules().scope.shape.word(part).map_or_else(|| part.to_vec().into(), Datum::Text)
    }

    fn ignores_order(&self, part: &[i64]) -> bool {
        let Rules { groups, scope, .. } = self.rules();
        matches!(&groups[..], [group] if group.len() == part.len())
            || self.kind.splits && scope.shape.is_one_int()
    }

    fn options(&mut self, from: &[i64], side: usize, to: &mut MoveBuffer) -> Result<Listing> {
        let is_huge =
            to.is_sample && self.kind.splits && matches!(from, [heap] if *heap > MAX_SPLIT_HEAP);
        let listing = if is_huge && self.kind.has_grundy() && self.sequence()?.is_some() {
            if self.sample_moves(from)? { Listing::Whole } else { Listing::Partial }
        } else if let Turn::Over(result) = self.generator.turn(from, side)? {
            Listing::Over(result)
        } else {
            Listing::Whole
        };
        to.extend(&self.generator.machine.options).map(|()| listing)
    }

    fn heap_kind(&self) -> Option<HeapKind> {
        let compiled =
            Some(&*self.generator.compiled).filter(|it| it.is_free_heap() && !self.context.plain);
        tables::heap_rule(compiled?, &self.context).map(HeapKind::TakeAndBreak)
    }

    /// A search of whole sums would miss a part that comes back to itself with others beside it.
    fn foresee_search(&mut self, part: &[i64]) -> Result<u128> {
        self.scout.look_for_cycles(&mut self.generator, part, &self.context.budget).map(|()| 1)
    }

    fn solve(&mut self, part: &[i64], side: usize, grundy: Need) -> Result<Option<Solved>> {
        if self.rows.is_none() && self.goes_by_couples() {
            return Ok(None);
        }
        let Some((tables, generator)) = self.tables(grundy)? else { return Ok(None) };
        let result = tables.value(generator, part, side)?;
        Ok(self.goal(grundy).map(|goal| goals::solved(self.kind, goal, result)))
    }

    fn part_rules(&self) -> Option<Box<dyn PartRules>> {
        let generator = || MoveGenerator::new(&self.generator.compiled, &self.context.budget);
        self.goes_by_couples().then(|| Box::new(FileParts::new(generator())) as _)
    }

    fn moves_to(&mut self, part: &[i64], grundy: &UBig) -> Result<Option<MoveList<Step>>> {
        let interval = self.tables.iter().flatten().find_map(|tables| tables.interval());
        Ok(interval.map(|interval| interval.moves_to(part[0], grundy)))
    }

    fn values(&mut self) -> Option<&mut dyn Method<[i64]>> {
        (self.kind.has_forms() && !self.context.misere).then_some(self)
    }

    fn take_basis(&mut self) -> Basis {
        self.tables
            .iter_mut()
            .flatten()
            .fold(Basis::Search, |all, it| all.and(std::mem::take(&mut it.basis)))
    }

    fn check_ranges(&mut self, _: &[UBig], most: &[UBig]) -> Result<()> {
        self.explain_once(&notation::corner(&self.rules().scope.shape, most)?)
    }

    fn prepare(&mut self, scope: Option<Scope>) -> Result<()> {
        self.rows = None;
        let Some(Scope { largest, rows, grundy }) = scope else { return Ok(()) };
        let mut corner = notation::corner(&self.rules().scope.shape, &largest)?;
        orderings::sort(&self.rules().groups, &mut corner);
        if let Some((tables, generator)) = self.tables(grundy)? {
            tables.prepare(generator, &corner, rows)?;
        }
        self.rows = Some((corner, grundy));
        Ok(())
    }

    fn look_up_run(&mut self, first: &[i64], values: &mut [i64]) -> bool {
        self.try_run(first, values).is_some()
    }

    fn for_each_loss(&mut self, visit: &mut dyn FnMut(&[i64]) -> Result<()>) -> Option<Result<()>> {
        let (corner, grundy) = self.rows.clone()?;
        let losses = self.tables(grundy).ok()??.0.losses(&corner)?;
        Some(losses.for_each(|position| {
            loop {
                visit(position)?;
                if !orderings::advance(&losses.grid.groups, position) {
                    return Ok(());
                }
            }
        }))
    }

    fn sequence(&mut self) -> Result<Option<&mut Sequence>> {
        self.explain_once(&[100])?;
        self.tables(Need::Required)?
            .map_or(Ok(None), |(tables, generator)| tables.endless(generator))
    }

    fn work(&self) -> u64 {
        self.tables.iter().flatten().map(|tables| tables.work()).sum()
    }

    fn keeps_values(&self) -> bool {
        ascending::applies(&self.generator.compiled, &self.context)
    }
}

impl Method<[i64]> for RulesFile {
    fn value(&mut self, store: &mut Store, part: &[i64]) -> Result<Value> {
        let Self { values, generator, context, .. } = self;
        let value = values
            .get_or_insert_with(|| FilePartizan::search(&generator.compiled, context))
            .value(store, part);
        // The search for values knows no rules, so another finds the move that closes a cycle.
        if value.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input) {
            self.foresee_search(part)?;
        }
        value
    }

    /// A part that stands alone and never splits has quicker tables of its own.
    fn terms(&mut self, part: &[i64], to: &mut Terming) -> Result<Option<Sum>> {
        let Self { values, generator, context, kind, .. } = self;
        if context.plain || to.is_alone && !kind.splits {
            return Ok(None);
        }
        values
            .get_or_insert_with(|| FilePartizan::search(&generator.compiled, context))
            .terms(part, to)
    }

    /// Until a value is asked for, a part on its own needs none.
    fn wins(&mut self, store: &mut Store, part: &[i64], rest: Value, mover: Side) -> Result<bool> {
        if rest == Value::ZERO
            && self.values.is_none()
            && let Some(solved) = self.solve(part, mover as usize, Need::Unwanted)?
        {
            return Ok(solved.result == WIN);
        }
        let value = self.value(store, part)?;
        Ok(store.outcome_of_sum(&[value, rest])?.0[mover])
    }
}
