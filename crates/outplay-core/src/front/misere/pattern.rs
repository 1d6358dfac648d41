//! The misère quotient of a game on one heap, in `pattern`.

use super::{BY_QUOTIENT, FEW_STEPS, MOST_STEPS, needs_the_flag};
use crate::component::{HeapKind, MoveBuffer};
use crate::front::Front;
use crate::{Basis, QueryContext, keys};
use outplay_base::words::{counted, join};
use outplay_base::{Datum, ErrorKind, Record, Result, refuse};
use outplay_engines::period::Period;
use outplay_engines::sequence::DEFAULT_LIMIT;
use outplay_misere::Work;
use outplay_misere::quotient::{HeapMoves, HeapQuotient};

/// The text shows the elements of this many heaps.
const MAX_SHOWN: usize = 200;
/// Unless it is asked for, a larger quotient gets no presentation.
const MAX_ORDER_SHOWN: usize = 64;
/// In text, these keys are printed as in a paper.
const IN_LETTERS: [&str; 2] = ["quotient_relations", "quotient_p_positions"];

fn is_quotient_key(name: &str) -> bool {
    keys::PATTERN.iter().any(|key| key.0 == name && name.starts_with("quotient_"))
}

impl Front {
    /// Adds what is wanted of the quotient to what `of_one_heap` answers, if that is wanted too.
    pub(in crate::front) fn pattern_with_quotient(
        &mut self,
        context: &QueryContext,
        of_one_heap: fn(&mut Self, &QueryContext) -> Result<Record>,
    ) -> Result<Record> {
        let Some(named) = context.columns.iter().find(|name| is_quotient_key(name)) else {
            let mut record = of_one_heap(self, context)?;
            if let Some(prose) = record.prose.as_mut().filter(|_| context.misere) {
                prose.extend(self.glimpse_of_quotient(context)?.map(|text| format!("\n\n{text}")));
            }
            return Ok(record);
        };
        if !context.misere {
            return Err(needs_the_flag(named));
        }
        let found = self.heap_quotient(context.limit.is_none().then_some(MOST_STEPS), context)?;
        let record = if context.columns.iter().all(|it| is_quotient_key(it) || it == "basis") {
            let prose =
                IN_LETTERS.iter().any(|key| context.names(key)).then(|| prose(&found, true));
            let basis = found.period().map_or(BY_QUOTIENT, Basis::Period);
            Record { prose, ..Record::default() }.with("basis", basis.key())
        } else {
            of_one_heap(self, context)?
        };
        Ok(with_keys(record, &found, context))
    }

    /// As much as a moment's work finds, if the game has a quotient of heaps.
    fn glimpse_of_quotient(&mut self, context: &QueryContext) -> Result<Option<String>> {
        match self.heap_quotient(Some(FEW_STEPS), context) {
            Ok(found) => Ok(Some(prose(&found, false))),
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit) => {
                context.budget.check().map(|()| None)
            }
            Err(error) => Err(error),
        }
    }

    fn heap_quotient(
        &mut self,
        steps: Option<u64>,
        context: &QueryContext,
    ) -> Result<HeapQuotient> {
        let is_one_int = self.only_file().is_none_or(|rules| rules.scope.shape.is_one_int());
        if !self.has_grundy() || !is_one_int {
            refuse!("a misère quotient is for a plain impartial game whose position is one int");
        }
        let rule = match self.component().heap_kind() {
            Some(HeapKind::TakeAndBreak(rule)) => Some(rule),
            _ => None,
        };
        let mut found = HeapQuotient::new(rule.as_ref(), &context.budget)?;
        let moves = &mut |heap| match rule.as_ref().filter(|_| !context.plain) {
            Some(rule) => Ok(HeapMoves::by_rule(rule, heap)),
            None => self.moves_of_heap(heap),
        };
        let last = context.limit.unwrap_or(DEFAULT_LIMIT as u64);
        found.extend(last, moves, &mut Work::new(&context.budget, steps)).map(|()| found)
    }

    /// A heap outside the domain has none.
    fn moves_of_heap(&mut self, heap: u32) -> Result<HeapMoves> {
        let mut listed = MoveBuffer::for_search(&self.context.budget);
        let (component, mut part) = (self.component(), Vec::new());
        let is_inside = component.enter(&[heap.into()], &mut part)?;
        if is_inside && part != [i64::from(heap)] {
            refuse!(
                "a misère quotient is for a game on one int, and this one keeps more than a heap"
            );
        } else if is_inside {
            listed.turn(component, &part, 0)?;
        }
        let (mut moves, mut left) = (HeapMoves::default(), Vec::new());
        for option in listed.options.iter() {
            left.clear();
            left.extend(option.parts().flatten().map(|heap| heap.unsigned_abs()));
            moves.options.push(&left);
        }
        Ok(moves)
    }
}

fn with_keys(record: Record, found: &HeapQuotient, context: &QueryContext) -> Record {
    let (quotient, period) = (found.quotient(), found.period());
    let growth = quotient.growth().iter().map(|it| Datum::list([it.heap, it.order, it.p_count]));
    let relations = context
        .names("quotient_relations")
        .then(|| Datum::list(quotient.relations().into_iter().map(Datum::list)));
    record
        .with("quotient_proved", period.is_some())
        .with("quotient_heap", found.last_heap())
        .with("quotient_order", quotient.order())
        .with("quotient_p_count", quotient.p_part().count())
        .with("quotient_period", Datum::or_null(period.map(|it| it.period)))
        .with("quotient_preperiod", Datum::or_null(period.map(|it| it.preperiod)))
        .with("quotient_growth", Datum::list(growth))
        .with("quotient_classes", found.classes())
        .with(
            "quotient_p_positions",
            Datum::list(quotient.p_part().map(|it| quotient.least_position(it))),
        )
        .with("quotient_relations", Datum::or_omitted(relations))
}

fn prose(found: &HeapQuotient, is_asked: bool) -> String {
    let (quotient, last) = (found.quotient(), found.last_heap());
    let extent = found.period().map_or(format!("heaps 0 to {last}"), |_| "all heaps".into());
    let mut lines = vec![format!(
        "The misère quotient of {extent} has {}, {} of them in the P-part.",
        counted(quotient.order(), "element"),
        quotient.p_part().count()
    )];
    if is_asked || quotient.order() <= MAX_ORDER_SHOWN {
        let elements = found.elements();
        let more = if elements.len() > MAX_SHOWN { " ..." } else { "" };
        let shown = quotient.words(elements.iter().copied().take(MAX_SHOWN));
        let generators = quotient.generators();
        let letters =
            quotient.words(generators.iter().map(|&heap| quotient.of_heaps()[heap as usize]));
        let meanings =
            letters.iter().zip(generators).map(|(letter, heap)| format!("{letter} = {heap}"));
        lines.extend([
            format!("Q = {}", quotient.presentation()),
            format!("P = {{{}}}", join(quotient.words(quotient.p_part()), ", ")),
        ]);
        lines.extend(
            (!letters.is_empty())
                .then(|| format!("The generators are the heaps {}.", join(meanings, ", "))),
        );
        lines.push(format!("The elements of the heaps from 0 are {}{more}", join(shown, " ")));
    }
    lines.push(match found.period() {
        Some(Period { preperiod, period }) => format!(
            "Proved: from heap {preperiod} on, the elements repeat with period {period}. The proof \
             uses heaps 0 to {last}."
        ),
        None if is_asked => "It is verified for these heaps, and no period is proved.".into(),
        None => "It is verified for these heaps; --columns quotient_relations goes further.".into(),
    });
    lines.join("\n")
}
