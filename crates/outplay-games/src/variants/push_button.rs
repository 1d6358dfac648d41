//! Two rulesets with a button between them, and the laws of some pairs.

use super::beatty::WYTHOFF;
use super::compound::{self, Compound, FIRST, PUSH_WINS, THEN, Trigger};
use super::euclid::Euclid;
use super::intervals::Intervals;
use super::ruleset::{EUCLID, Ruleset};
use crate::heap::Amounts;
use outplay_base::{Result, UBig};
use outplay_core::impartial::{Candidates, Known, Law, Need, Scope, Searchable};
use outplay_core::{Basis, Entry, QueryContext, Verb, keys};
use outplay_engines::layers::{self, Layer, Pair, Reach};
use outplay_engines::period::{self, Proof};
use outplay_engines::sequence::{DEFAULT_LIMIT, Sequence};

pub const ENTRY: Entry = Entry {
    name: "push-button",
    summary: "Play one ruleset until somebody pushes the button, then another",
    rules: "Play starts under `first`. Once in the game, a player may push the button in place of \
        a move, even when there is no move; after that only `then` applies. A player with no move \
        loses; under --misere that player wins. That the push is a whole turn is written from \
        memory of the paper. Wythoff and Euclid (with stop=equal) need two heaps.\n\
        In normal play, formulas give the outcome on two heaps of any size for any two different \
        games among nim, wythoff and euclid. Two subtraction games on one heap have a period, \
        which `pattern` proves. The rest needs search.",
    source: "E. Duchêne, M. Heinrich, U. Larsson and A. Parreau, The switch operators and \
        push-the-button games, arXiv 1707.07966",
    verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play],
    params: &[FIRST, THEN],
    keys: &[keys::IMPARTIAL, &[PUSH_WINS], keys::PATTERN],
    examples: &[
        "solve push-button first=nim then=euclid 4,7",
        "solve push-button first=wythoff then=nim 1e18,15e17",
        "table push-button first=euclid then=nim 1..3,1..5",
        "pattern push-button first=subtraction:1,2 then=subtraction:1,2,3",
    ],
    open: |params, context| compound::open(params, Trigger::Button, context),
};

pub fn law(rules: &Compound, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
    if let (Some(after), Some(before)) = (layer(rules, 0, context)?, layer(rules, 1, context)?) {
        return Ok(Some(Box::new(OneHeap {
            layers: [after, before],
            rules: rules.clone(),
            largest: UBig::ZERO,
            intervals: Intervals::of(rules).filter(|it| it.is_long() && !context.misere),
            is_far: false,
        })));
    }
    let is_classic =
        |rules: &Ruleset| matches!(rules, Ruleset::Nim | Ruleset::Wythoff(_) | Ruleset::Euclid);
    let are_alike = std::mem::discriminant(&rules.first) == std::mem::discriminant(&rules.then);
    let applies = is_classic(&rules.first) && is_classic(&rules.then) && !are_alike;
    Ok((applies && rules.trigger == Trigger::Button && !context.misere)
        .then(|| Box::new(TwoHeaps(rules.clone())) as _))
}

/// The values of one heap with this flag, if both games are subtraction games.
pub fn layer(rules: &Compound, flag: usize, context: &QueryContext) -> Result<Option<Sequence>> {
    let (Some(first), Some(then)) = (rules.first.amounts(), rules.then.amounts()) else {
        return Ok(None);
    };
    let reaches = |from: usize, to: usize, amounts: &Amounts| {
        amounts.0.clone().into_iter().map(move |amounts| Reach { from, to, amounts })
    };
    let change = match rules.trigger {
        Trigger::Button => Some(Amounts(vec![0..=0])),
        Trigger::Move => Some(then.clone()),
        Trigger::Stuck => None,
    };
    let step = match change.filter(|_| !context.plain) {
        Some(change) => {
            let all = reaches(1, 1, first).chain(reaches(1, 0, &change)).chain(reaches(0, 0, then));
            layers::sliding(all.collect(), context.misere, &context.budget)
        }
        None => layers::searched(Searchable(rules.clone()), context.misere, &context.budget)?,
    };
    // A window of both layers fixes the next heap of both.
    let proof = Proof::Window { length: first.largest().max(then.largest()) };
    let prover = move |values: &[Pair]| {
        Some(period::prove(values, proof)?.tightened(|heap| values[heap][flag]))
    };
    let source = Layer::new(flag, step, Box::new(prover), &context.budget);
    let values = Sequence::new(Box::new(source), Some(proof), context.limit, &context.budget);
    Ok(Some(values.kept_in(context.keeping.values())))
}

struct OneHeap {
    layers: [Sequence; 2],
    rules: Compound,
    largest: UBig,
    intervals: Option<Intervals>,
    /// Whether the heaps are too large for a table, and their Grundy values can be left out.
    is_far: bool,
}

impl OneHeap {
    fn formula(&self) -> Option<&Intervals> {
        self.intervals.as_ref().filter(|_| self.is_far)
    }
}

impl Law for OneHeap {
    fn prepare(&mut self, scope: &Scope) -> Result<()> {
        self.largest = scope.largest[0].clone();
        let near = scope.rows.saturating_mul(32).max(DEFAULT_LIMIT as u128);
        self.is_far = scope.grundy != Need::Required && self.largest > near.into();
        if scope.largest.len() == 2 && self.formula().is_none() {
            self.layers[1].ensure_in_reach(&self.largest)
        } else {
            Ok(())
        }
    }

    fn known(&mut self, state: &[UBig]) -> Result<Option<Known>> {
        let [heap, flag] = state else { return Ok(None) };
        if let Some(intervals) = self.formula() {
            let basis = Basis::Theorem("the losses of two intervals come at fixed steps");
            return Ok(Some(match flag.is_one() {
                true => Known::outcome(intervals.last_loss(heap).as_ref() != Some(heap), basis),
                false => Known::grundy(intervals.value_after_push(heap), basis),
            }));
        }
        let values = &mut self.layers[usize::from(flag.is_one())];
        values.reach(heap, &self.largest)?;
        let basis = values.period_behind(heap).map_or(Basis::Search, Basis::Period);
        Ok(Some(Known::grundy(values.value(heap), basis)))
    }

    fn candidates(&self, state: &[UBig], target: &UBig) -> Option<Candidates> {
        let [heap, _] = state else { return None };
        if let Some(intervals) = self.formula().filter(|_| target.is_zero()) {
            let take = intervals.take(heap).map(|left| vec![left, UBig::ONE]);
            return Some(Box::new([vec![heap.clone(), UBig::ZERO]].into_iter().chain(take)));
        }
        let (heap, Compound { first, then, trigger }) = (heap.clone(), &self.rules);
        let (first, most) = (first.amounts()?, u64::try_from(&heap).unwrap_or(u64::MAX));
        let change = match trigger {
            Trigger::Button => vec![0..=0],
            Trigger::Stuck if first.up_to(most).next().is_some() => Vec::new(),
            _ => then.amounts()?.0.clone(),
        };
        let moves = [(change, UBig::ZERO), (first.0.clone(), UBig::ONE)].into_iter().flat_map(
            move |(runs, flag)| {
                let (amounts, heap) = (
                    runs.into_iter().flatten().take_while(move |&amount| amount <= most),
                    heap.clone(),
                );
                amounts.map(move |amount| vec![&heap - amount, flag.clone()])
            },
        );
        Some(Box::new(moves))
    }
}

struct TwoHeaps(Compound);

/// The other heap of the P-position with this one, for Nim and then Euclid. These are Wythoff's
/// pairs, but that the Fibonacci numbers less 1 are paired the other way.
pub fn nim_euclid_partner(heap: &UBig) -> UBig {
    let (mut smaller, mut larger) = (UBig::ZERO, UBig::ONE);
    while larger < *heap {
        smaller += &larger + 1u8;
        larger += &smaller + 1u8;
    }
    match heap {
        _ if *heap == smaller => larger,
        _ if *heap == larger => smaller,
        _ => WYTHOFF.partner(heap),
    }
}

impl TwoHeaps {
    /// For a game that starts as Nim or Wythoff's, where each heap is in one P-position.
    fn partner(&self, heap: &UBig) -> UBig {
        match (&self.0.first, &self.0.then) {
            (Ruleset::Nim, Ruleset::Euclid) => nim_euclid_partner(heap),
            (Ruleset::Nim, _) => heap ^ u8::from(*heap <= UBig::ONE),
            _ => WYTHOFF.partner(&(heap + 1u8)) - 1u8,
        }
    }
}

impl Law for TwoHeaps {
    fn known(&mut self, state: &[UBig]) -> Result<Option<Known>> {
        let [x, y, flag] = state else { return Ok(None) };
        let loses = match (flag.is_one(), &self.0.first, &self.0.then) {
            (false, _, Ruleset::Nim) => x == y,
            (false, _, Ruleset::Euclid) => EUCLID.grundy(state).is_zero(),
            (false, ..) => WYTHOFF.has(x, y),
            (_, Ruleset::Euclid, _) if x.is_zero() || y.is_zero() => x != y,
            (_, Ruleset::Euclid, then) => {
                Euclid { misere: matches!(then, Ruleset::Nim), ..EUCLID }.grundy(state).is_zero()
            }
            _ => self.partner(x) == *y,
        };
        Ok(Some(Known::outcome(!loses, Basis::Theorem("the P-positions of this pair of rulesets"))))
    }

    fn candidates(&self, state: &[UBig], target: &UBig) -> Option<Candidates> {
        let ([x, y, _], true) = (state, target.is_zero()) else { return None };
        let mut moves = match self.0.first {
            Ruleset::Euclid => EUCLID.likely_moves(&state[..2], target),
            Ruleset::Nim => {
                vec![vec![x.clone(), self.partner(x)], vec![self.partner(y), y.clone()]]
            }
            _ => {
                let pairs = WYTHOFF.reached_from(&(x + 1u8), &(y + 1u8)).into_iter();
                pairs
                    .filter(|pair| !pair[0].is_zero())
                    .map(|pair| vec![&pair[0] - 1u8, &pair[1] - 1u8])
                    .collect()
            }
        };
        moves.retain(|to| to[0] <= *x && to[1] <= *y);
        moves.iter_mut().for_each(|to| to.push(UBig::ONE));
        Some(Box::new([vec![x.clone(), y.clone(), UBig::ZERO]].into_iter().chain(moves)))
    }
}
