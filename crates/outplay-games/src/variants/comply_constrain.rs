//! Subtraction in which the mover picks the set of the reply, and its periods.

use crate::heap::Amounts;
use outplay_base::{Result, UBig, refuse};
use outplay_core::impartial::{self, Impartial, Known, Law, MoveList, Need, Scope, Searchable};
use outplay_core::params::positive_set;
use outplay_core::play::{Shown, draw};
use outplay_core::{Basis, Entry, Param, QueryContext, Verb, keys};
use outplay_engines::layers::{self, Layer, Pair, Reach};
use outplay_engines::period::{self, Period, Proof};
use outplay_engines::search::Flow;
use outplay_engines::sequence::Sequence;

pub const ENTRY: Entry = Entry {
    name: "comply-constrain",
    summary: "Subtraction where the mover tells the opponent to take from the set, or not from it",
    rules: "A position is `HEAP,SIDE`. On side 0 the mover takes an amount that is in the set; on \
        side 1, a positive amount that is not. The mover also picks the opponent's side, even \
        one with no move. A player with no move loses; under --misere that player wins.\n\
        The values on side 0 have a period, which `pattern` proves. Those on side 1 grow by a \
        fixed amount in each period of their own. That answers heaps of any size.",
    source: "A. Sravankumar, Comply/Constrain Subtraction, arXiv 1806.00474; Horrocks and \
        Trenton, Subtraction with a Muller twist, 2008",
    verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play, Verb::Law],
    params: &[Param::required("set", "1,2,3", "positive numbers and ranges, in any order")],
    keys: &[keys::IMPARTIAL, keys::PATTERN],
    examples: &[
        "solve comply-constrain set=1,2,3 9,0",
        "solve comply-constrain set=2,5,8 1e18,1",
        "table comply-constrain set=2,3 0..8,0..1",
        "pattern comply-constrain set=5,13,21",
    ],
    open: |params, context| {
        let set = params.read("set", positive_set)?;
        let starts = [Some(1)].into_iter().chain(set.iter().map(|run| run.end().checked_add(1)));
        let ends = set.iter().map(|run| run.start() - 1).chain([u64::MAX]);
        let gaps = starts
            .zip(ends)
            .filter_map(|(start, end)| Some(start?..=end))
            .filter(|gap| !gap.is_empty());
        let gaps = Amounts(gaps.collect());
        impartial::open(ComplyConstrain([Amounts(set), gaps]), context)
    },
};

/// The amounts of each side. The last run of side 1 stands for all larger amounts too.
#[derive(Clone)]
struct ComplyConstrain([Amounts; 2]);

impl Impartial for ComplyConstrain {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        self.0[from[1] as usize].up_to(from[0]).try_for_each(|amount| {
            to(&[from[0] - amount, 0])?;
            to(&[from[0] - amount, 1])
        })
    }

    fn least_stored(&self, position: &[u64]) -> u128 {
        position[0].saturating_sub(self.0[0].largest().saturating_mul(2)).into()
    }

    fn check(&self, _: &[UBig], most: &[UBig]) -> Result<()> {
        match most {
            [_, side] if *side <= UBig::ONE => Ok(()),
            [_, side] => refuse!(
                "the side must be 0 (take from the set) or 1 (take any other amount), not {side}"
            ),
            _ => refuse!("give one heap and its side, as in `9,0`; this game has no other heaps"),
        }
    }

    fn show(&self, state: &[UBig]) -> Shown {
        let side = if state[1].is_zero() { "side 0: in the set" } else { "side 1: not in the set" };
        Shown { name: draw::heaps(state).name, ..draw::heaps(&state[..1]).remarking(side) }
    }

    fn describe_move(&self, from: &[UBig], to: &[UBig]) -> String {
        format!("take {} and give the opponent side {}", &from[0] - &to[0], to[1])
    }

    fn sequence(&self, context: &QueryContext) -> Result<Option<Sequence>> {
        self.side(0, context).map(Some)
    }

    fn keeps_values(&self, context: &QueryContext) -> bool {
        !context.plain
    }

    fn law(&self, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        let k = matches!(&self.0[0].0[..], [run] if *run.start() == 1 && !context.misere)
            .then(|| self.0[0].largest().into());
        let sides = [self.side(0, context)?, self.side(1, context)?];
        Ok(Some(Box::new(Sides {
            rules: self.clone(),
            k,
            sides,
            largest: UBig::ZERO,
            insists: false,
            context: context.clone(),
        })))
    }

    fn rules_text(&self) -> Option<String> {
        let rules = |side: usize| {
            self.0[side].rules(&format!("move (x - k, side) if y == {side} for side in 0..1,"), "x")
        };
        Some(format!("position x, y where y <= 1\n{}{}", rules(0), rules(1)))
    }
}

impl ComplyConstrain {
    /// The values of one side. The period of side 1 is that of its increments.
    fn side(&self, side: usize, context: &QueryContext) -> Result<Sequence> {
        let reaches = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().flat_map(|(from, to)| {
            self.0[from].0.iter().cloned().map(move |amounts| Reach { from, to, amounts })
        });
        let step = match context.plain {
            true => layers::searched(Searchable(self.clone()), context.misere, &context.budget)?,
            false => layers::sliding(reaches.collect(), context.misere, &context.budget),
        };
        let (length, size) = (
            self.0[0].largest(),
            self.0[0].0.iter().map(|run| run.end() - run.start() + 1).sum::<u64>(),
        );
        let prover = move |values: &[Pair]| {
            // Side 1 reaches every heap more than `length` back. Once those hold all the values that
            // side 0 can have, it stays above them, and each side goes its own way.
            let ceiling = if side == 0 { size } else { size.saturating_mul(2) };
            let passed =
                values.iter().position(|pair| u64::from(pair[0].max(pair[1])) >= ceiling)?;
            let start = usize::try_from(length).ok()?.checked_add(passed.max(1) + 1)?;
            let term =
                |heap: usize| values[heap + side][side].wrapping_sub(values[heap][1] * side as u32);
            let terms: Vec<u32> = (start..values.len() - side).map(term).collect();
            let found =
                period::prove(&terms, Proof::Window { length: (length << side) + side as u64 })?;
            Some(Period { preperiod: start + found.preperiod, ..found }.tightened(term))
        };
        let source = Layer::new(side, step, Box::new(prover), &context.budget);
        let proof = Some(Proof::Window { length });
        let values = Sequence::new(Box::new(source), proof, context.limit, &context.budget);
        Ok(values.kept_in(context.keeping.values()))
    }
}

struct Sides {
    rules: ComplyConstrain,
    /// If the set is 1..k and play is normal.
    k: Option<UBig>,
    sides: [Sequence; 2],
    largest: UBig,
    insists: bool,
    context: QueryContext,
}

impl Sides {
    /// The last heap at which side 1 can lose: from any later one it reaches heaps 0 and 1.
    fn last_loss(&self) -> UBig {
        UBig::from(self.rules.0[0].largest()) + 1u8
    }

    /// Adds the runs of heaps from `first` to `last` at which `side` loses: side, start and step.
    fn losses(
        &mut self,
        side: usize,
        first: &UBig,
        last: &UBig,
        runs: &mut Vec<((usize, UBig, UBig), UBig)>,
    ) -> Result<()> {
        let mut add = |start: UBig, step: UBig, last: &UBig| {
            let start = if start < *first {
                first + (&step - (first - start) % &step) % &step
            } else {
                start
            };
            runs.extend(
                (start <= *last)
                    .then(|| ((last - &start) / &step + 1u8, start))
                    .map(|(count, start)| ((side, start, step), count)),
            );
        };
        if let Some(k) = &self.k {
            add(UBig::ZERO, UBig::ONE, &(last.min(k) * side));
            (side == 0).then(|| add(k * 2u8 + 1u8, k + 1u8, last));
            return Ok(());
        }
        let last = if side == 0 { last.clone() } else { self.last_loss().min(last.clone()) };
        let values = &mut self.sides[side];
        values.reach(&last, &self.largest)?;
        let cycle = values
            .period()
            .filter(|_| side == 0)
            .map(|found| (first.clone().max(found.preperiod.into()), found.period));
        let (mut heap, mut ticker) = (first.clone(), self.context.budget.ticker("moves", None));
        while heap <= last && cycle.as_ref().is_none_or(|(start, period)| heap < start + period) {
            match &cycle {
                _ if values.value(&heap) > 0 => {}
                Some((start, period)) if heap >= *start => {
                    add(heap.clone(), (*period).into(), &last)
                }
                _ => add(heap.clone(), UBig::ONE, &heap),
            }
            heap += 1u8;
            ticker.tick(32, 0)?;
        }
        Ok(())
    }
}

impl Law for Sides {
    fn prepare(&mut self, scope: &Scope) -> Result<()> {
        (self.largest, self.insists) =
            (scope.largest[0].clone(), scope.grundy == Need::Required || scope.rows > 1);
        Ok(())
    }

    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        let (heap, side) = (&position[0], usize::from(position[1].is_one()));
        if let Some(k) = &self.k {
            let grundy = match side {
                0 if *heap <= k * 2u8 => heap.clone(),
                0 => (heap + 1u8) % (k + 1u8),
                _ if *heap <= k * 3u8 => heap - k.min(heap),
                _ => k * 2u8 + (heap - k * 2u8) / (k + 1u8),
            };
            return Ok(Some(Known::grundy(grundy, Basis::Theorem("the formula for the set 1..k"))));
        }
        if side == 1 && *heap > self.last_loss() && !self.insists && !self.sides[1].is_near(heap)? {
            return Ok(Some(Known::outcome(
                true,
                Basis::Theorem("side 1 wins past the largest amount"),
            )));
        }
        let values = &mut self.sides[side];
        values.reach(heap, &self.largest)?;
        Ok(Some(match values.period() {
            Some(Period { preperiod, period })
                if side == 1 && *heap >= values.source().count().into() =>
            {
                let gain =
                    values.source().value(preperiod + period) - values.source().value(preperiod);
                let basis = Basis::Theorem("side 1 gains a fixed amount in each proved period");
                Known::grundy((heap - preperiod) / period * gain + values.value(heap), basis)
            }
            _ => Known::grundy(
                values.value(heap),
                values
                    .period_behind(heap)
                    .filter(|_| side == 0)
                    .map_or(Basis::Search, Basis::Period),
            ),
        }))
    }

    fn moves_to(&mut self, position: &[UBig], target: &UBig) -> Result<Option<MoveList>> {
        let heap = &position[0];
        if !target.is_zero() {
            return Ok(None);
        } else if self.k.is_none()
            && position[1].is_one()
            && *heap > self.last_loss()
            && !self.sides[0].is_near(heap)?
        {
            // In misère play, a heap of 1 loses on the side that has a move.
            let side = self.context.misere && *self.rules.0[0].0[0].start() > 1;
            return Ok(Some(MoveList::counted(
                None,
                vec![vec![self.context.misere.into(), side.into()]],
            )));
        }
        let (mut runs, is_open) = (Vec::new(), position[1].is_one());
        for amounts in self.rules.0[usize::from(is_open)]
            .0
            .clone()
            .iter()
            .filter(|run| *heap >= (*run.start()).into())
        {
            let most = if is_open && *amounts.end() == u64::MAX {
                heap.clone()
            } else {
                heap.clone().min((*amounts.end()).into())
            };
            (0..2).try_for_each(|side| {
                self.losses(side, &(heap - &most), &(heap - amounts.start()), &mut runs)
            })?;
        }
        let nth = |(side, start, step): &(usize, UBig, UBig), index: usize| {
            vec![start + step * index, (*side).into()]
        };
        MoveList::from_runs(runs, &self.context.budget, nth).map(Some)
    }
}
