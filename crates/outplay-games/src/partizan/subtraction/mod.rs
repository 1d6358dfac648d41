//! Subtraction with a set for each player: its moves, and the choice of a table.

mod lone_move;
mod outcomes;
mod pattern;
mod values;
mod wins;

use crate::heap::Amounts;
use outcomes::Outcomes;
use outplay_base::words::{join, ordinal};
use outplay_base::{Datum, Record, Result, number, refuse};
use outplay_core::either_side;
use outplay_core::impartial::{self, EachHeap};
use outplay_core::params::positive_set;
use outplay_core::partizan::{Detail, Method, Notation, Partizan};
use outplay_core::{Basis, Entry, Param, QueryContext, Verb, keys};
use outplay_engines::partizan::{Side, Store, Value};
use std::ops::RangeInclusive;
use std::rc::Rc;
use values::Values;

pub const ENTRY: Entry = Entry {
    name: "partizan-subtraction",
    summary: "Left and Right take from a heap, each with their own set of amounts",
    rules: "Left takes a number of tokens in the set `left` from one heap, and Right a number in \
        `right`. A player with no move loses; under --misere that player wins. \
        Heaps are below 2^64. Several heaps are a sum, and always get \
        values.\n\
        The outcomes of one heap repeat in the end. With m the largest move, m outcomes in a row \
        fix all later ones, so their first repeat proves the period. `pattern` gives it with the \
        class of the cycle: left-dominant (only L), left-weakly-dominant (L and no R, with P or \
        N), the same two for Right, fair (L and R) or ultimately-impartial (neither). The last \
        three definitions are our reading of the paper.",
    source: "E. Duchêne, M. Heinrich, R. Nowakowski and A. Parreau, Partizan Subtraction Games, arXiv:2101.01595",
    verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play, Verb::Law],
    params: &[
        Param::required("left", "1,2", "what Left may take: positive numbers and ranges"),
        Param::required("right", "1,3", "what Right may take"),
        Param::new(
            "values",
            "false",
            "whether one heap gets its value, temperature, mean and stops",
        ),
    ],
    keys: &[keys::VALUE, keys::PARTIZAN, pattern::KEYS],
    examples: &[
        "solve partizan-subtraction left=2,3 right=1,6 1e18",
        "solve partizan-subtraction left=2 right=3 3,4,7",
        "table partizan-subtraction left=1,2 right=1,3 values=true 0..11",
        "pattern partizan-subtraction left=5,8,19 right=1",
    ],
    open: |params, context| {
        let sets =
            Rc::new([params.read("left", positive_set)?, params.read("right", positive_set)?]);
        if either_side::is_asked_for(params, None)? {
            let runs = sets.iter().flatten().map(|run| format!("{}..{}", run.start(), run.end()));
            return impartial::open(EachHeap(Amounts(positive_set(&join(runs, ","))?)), context);
        }
        outplay_core::partizan::open(
            Subtraction { sets, has_values: params.truth("values")? },
            context,
        )
    },
};

const MAX_HEAPS: usize = 1000;

/// Left's and Right's amounts, as ascending runs.
type Sets = Rc<[Vec<RangeInclusive<u64>>; 2]>;

fn largest_move(sets: &Sets) -> u64 {
    sets.iter().flatten().map(|run| *run.end()).max().unwrap_or(1)
}

/// The heaps that a side can leave, ascending.
fn remainders(sets: &Sets, side: Side, heap: u64) -> impl Iterator<Item = u64> {
    let runs = sets[side].iter().rev().filter(move |run| *run.start() <= heap);
    runs.flat_map(move |run| heap.saturating_sub(*run.end())..=heap - run.start())
}

#[derive(Clone)]
struct Subtraction {
    sets: Sets,
    has_values: bool,
}

impl Partizan for Subtraction {
    type Position = Vec<u64>;

    fn notation(&self) -> Notation {
        Notation::Numbers
    }

    fn read(&self, text: &str) -> Result<Vec<u64>> {
        let items = number::items(text)?;
        match items.len() {
            0 => refuse!("give the size of a heap, as in `7`"),
            1..=MAX_HEAPS => {
                items.into_iter().map(|item| number::bounded(item, 0..=u64::MAX)).collect()
            }
            _ => Err(outplay_base::Error::limit(format!("the limit is {MAX_HEAPS} heaps"))),
        }
    }

    fn write(&self, heaps: &Vec<u64>) -> Datum {
        heaps.clone().into()
    }

    fn moves(&self, from: &Vec<u64>, side: Side) -> impl Iterator<Item = Vec<u64>> {
        (0..from.len()).flat_map(move |place| {
            remainders(&self.sets, side, from[place])
                .map(move |rest| [&from[..place], &[rest], &from[place + 1..]].concat())
        })
    }

    fn describe_move(&self, from: &Vec<u64>, to: &Vec<u64>) -> String {
        let place = from.iter().zip(to).take_while(|(before, after)| before == after).count();
        let heap = if from.len() > 1 {
            format!(" from the {} heap", ordinal(place + 1))
        } else {
            String::new()
        };
        format!("take {}{heap}", from[place] - to[place])
    }

    fn detail(&self, heaps: &Vec<u64>) -> Detail {
        if self.has_values || heaps.len() > 1 { Detail::Value } else { Detail::Outcome }
    }

    fn method(&self, context: &QueryContext) -> Box<dyn Method<Vec<u64>>> {
        let (outcomes, values) =
            (Outcomes::new(&self.sets, context), Values::new(&self.sets, context));
        Box::new(Tables { outcomes, values, basis: Basis::Search })
    }

    /// The tables use no period or formula under `--plain`.
    fn reference(&self, context: &QueryContext) -> Box<dyn Method<Vec<u64>>> {
        self.method(context)
    }

    fn pattern(&self, context: &QueryContext) -> Option<Result<Record>> {
        Some(pattern::answer(&self.sets, context))
    }

    fn keeps_values(&self) -> bool {
        !self.has_values
    }

    fn rules_text(&self) -> Option<String> {
        let rules = |player: &str, set: &[RangeInclusive<u64>]| {
            let head =
                format!("{player} move (put(heaps, i, heaps[i] - k)) for i in indices(heaps),");
            crate::heap::Amounts(set.to_vec()).rules(&head, "heaps[i]")
        };
        Some(format!(
            "position heaps[]\n{}{}",
            rules("left", &self.sets[0]),
            rules("right", &self.sets[1])
        ))
    }
}

struct Tables {
    outcomes: Outcomes,
    values: Values,
    basis: Basis,
}

impl Tables {
    fn wins_alone(&mut self, heap: u64, mover: Side) -> Result<bool> {
        let (outcome, basis) = self.outcomes.get(heap)?;
        self.basis = self.basis.and(basis);
        Ok(outcome.0[mover])
    }
}

impl Method<Vec<u64>> for Tables {
    fn value(&mut self, store: &mut Store, heaps: &Vec<u64>) -> Result<Value> {
        heaps.iter().try_fold(Value::ZERO, |sum, &heap| {
            let (value, basis) = self.values.get(store, heap)?;
            self.basis = self.basis.and(basis);
            store.add(sum, value)
        })
    }

    fn is_value_within_reach(&mut self, store: &mut Store, heaps: &Vec<u64>) -> Result<bool> {
        match heaps[..] {
            [heap] => self.values.reaches(store, heap),
            _ => Ok(true),
        }
    }

    fn wins(
        &mut self,
        store: &mut Store,
        heaps: &Vec<u64>,
        rest: Value,
        mover: Side,
    ) -> Result<bool> {
        if let ([heap], Value::ZERO) = (&heaps[..], rest)
            && !self.values.has(*heap)
        {
            return self.wins_alone(*heap, mover);
        }
        // Two halves are compared, which is much quicker than adding them.
        let (first, second) = heaps.split_at(heaps.len() / 2);
        let terms =
            [rest, self.value(store, &first.to_vec())?, self.value(store, &second.to_vec())?];
        let halves = [store.add(terms[0], terms[1])?, terms[2]];
        Ok(store.outcome_of_sum(&halves)?.0[mover])
    }

    fn wins_misere(&mut self, heaps: &Vec<u64>, mover: Side) -> Result<Option<bool>> {
        let [heap] = heaps[..] else { return Ok(None) };
        self.wins_alone(heap, mover).map(Some)
    }

    fn take_basis(&mut self) -> Basis {
        std::mem::replace(&mut self.basis, Basis::Search)
    }
}
