//! The search against the values of random games.

use super::floor::Floor;
use super::loose::Loose;
use super::verdicts::Verdicts;
use super::{Sum, SumRules, SumSearch};
use crate::Twin;
use crate::partizan::store::Literal;
use crate::partizan::{Dyadic, Options, PartizanRules, Side, Store, Value, ValueSearch};
use fastrand::Rng;
use outplay_base::budget::Settings;
use outplay_base::simd::Simd;
use outplay_base::{Budget, Result};
use std::rc::Rc;

/// A part is a number, and its moves to sums of smaller parts are drawn from that.
#[derive(Clone)]
struct Random {
    seed: u64,
    is_all_small: bool,
}

impl PartizanRules for Random {
    type Part = u32;

    fn moves(&self, &from: &u32, side: Side, to: &mut Options<u32>) -> Result<()> {
        let rng = &mut Rng::with_seed(self.seed << 16 | u64::from(from) << 1 | side as u64);
        for _ in 0..if from == 0 { 0 } else { rng.u8(self.is_all_small.into()..4) } {
            let first = rng.u32(..from);
            to.add(first, rng.bool());
            to.add(rng.u32(..from - first) / 2, rng.bool());
            to.add_integer(if self.is_all_small { 0 } else { side.pick(1, -1) * rng.i64(-1..3) });
            to.end_option()?;
        }
        Ok(())
    }

    fn twin(&self) -> Option<Twin<Self>> {
        let rules = self.clone();
        Some(Box::new(|_| rules))
    }
}

impl SumRules for Random {
    fn size(&self, &part: &u32) -> u32 {
        part
    }

    fn small_size(&self) -> u32 {
        (self.seed % 7) as u32
    }

    fn patience(&self, _: &u32) -> u64 {
        200
    }
}

fn random_literal(rng: &mut Rng) -> Literal {
    let number = Dyadic::new(rng.i8(-3..4) * rng.i8(0..2), rng.usize(..3));
    Literal { number, ups: rng.i64(-3..4) * rng.i64(0..2), star: rng.u64(..4) * rng.u64(..2) }
}

fn assert_agrees_with_values(seeds: u64, largest: u32, settings: Settings) {
    let budget = Budget::start(settings);
    for seed in 0..seeds {
        let (rng, store) =
            (&mut Rng::with_seed(seed), &mut Store::new(&Budget::default()).unwrap());
        let simd = Simd::available().take(1 + seed as usize % 3).last().unwrap();
        let mut search = SumSearch { shared_round: 0, ..SumSearch::new(simd, &budget) };
        let mut games = [2 * seed, 2 * seed + 1].map(|own| {
            let rules = Rc::new(Random { seed: own, is_all_small: seed % 3 == 0 });
            let [fresh, valued] =
                [(); 2].map(|()| ValueSearch::new(rules.clone(), &Budget::default()));
            (search.add_game(rules), fresh, valued)
        });
        for _ in 0..4 {
            let mut values = vec![store.intern(random_literal(rng)).unwrap()];
            let mut sum = Sum::default();
            sum.add_value(values[0]);
            for _ in 0..rng.u8(1..4) {
                let (id, fresh, valued) = &mut games[rng.usize(..2)];
                let (part, is_negated) = (rng.u32(..largest), rng.bool());
                let split = |_: &_, to: &mut Options<u32>| to.add(part, is_negated);
                sum.add(&fresh.sum(store, *id, split).unwrap());
                // An attempt that is given up must leave the search fit for the next.
                valued.finds_values_promptly(store, split).unwrap();
                values.push(valued.value(store, split).unwrap());
            }
            let wins = Side::BOTH.map(|side| search.wins(store, sum.clone(), side).unwrap());
            assert_eq!(wins, store.outcome_of_sum(&values).unwrap().0, "seed {seed}");
        }
    }
}

#[test]
fn outcomes_are_those_of_the_values() {
    assert_agrees_with_values(600, 16, Settings { threads: Some(1), ..Settings::default() });
}

#[test]
fn threads_agree() {
    assert_agrees_with_values(40, 22, Settings { threads: Some(3), ..Settings::default() });
}

#[test]
fn a_tiny_table_and_no_values_only_slow_it() {
    assert_agrees_with_values(20, 18, Settings { memory: Some(200_000), ..Settings::default() });
}

#[test]
fn a_full_table_keeps_what_was_dear_and_never_mistakes_a_key() {
    let budget = Budget::start(Settings { memory: Some(100_000), ..Settings::default() });
    let mut table = Verdicts::new(&budget);
    let (hash, is_dear) = (|key: u32| (key / 3).wrapping_mul(0x9e37_79b9), |key| key % 100 == 0);
    for key in 0..20_000 {
        table.make_room().unwrap();
        table.insert(hash(key), &[key, 7], [key, 1], if is_dear(key) { 1000 } else { 1 });
    }
    let mut kept = 0;
    for key in 0..20_000 {
        let facts = Vec::from_iter(table.facts(hash(key), &[key, 7]));
        assert!(facts == [[key, 1]] || facts.is_empty() && !is_dear(key), "{key}");
        kept += facts.len();
    }
    assert!(kept < 4000);
}

#[test]
fn a_loose_value_has_the_options_and_the_order_of_its_literal() {
    let (rng, store) = (&mut Rng::with_seed(1), &mut Store::new(&Budget::default()).unwrap());
    for _ in 0..2000 {
        let literals = [random_literal(rng), random_literal(rng)];
        let [a, b] = literals.each_ref().map(|it| Loose::of(it).unwrap());
        let [g, h] = literals.map(|it| store.intern(it).unwrap());
        assert_eq!(a.is_at_least(b), store.le(h, g).unwrap());
        assert!(a.pack(true).map(Loose::unpack) == Some((a, true)));
        let (mut own, listed) = (Vec::new(), store.options_of(g, Side::Left).unwrap());
        a.for_each_option(|option| own.push(Some(option)));
        assert!(own == Vec::from_iter(listed.iter().map(|&it| Loose::of(store.literal(it)?))));
    }
}

#[test]
fn floors_claim_only_wins() {
    let (budget, mut claims) = (Budget::default(), 0);
    let store = &mut Store::new(&budget).unwrap();
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let mut search = ValueSearch::new(Random { seed, is_all_small: false }, &budget);
        let mut value = |_| search.value(store, |_, to| to.add(rng.u32(..10), rng.bool())).unwrap();
        let values: [Value; 3] = std::array::from_fn(&mut value);
        let floors = values.map(|value| Floor::of_value(store, value).unwrap());
        let (floor, total) =
            (floors[0].plus(&floors[1]).plus(&floors[2]), store.total(&values).unwrap());
        let shortfall = store.number(Dyadic::integer(-floor.shortfall())).unwrap();
        assert!(store.le(shortfall, total).unwrap(), "seed {seed}");
        assert!(!floor.wins_first() || store.outcome(total).0[Side::Left], "seed {seed}");
        claims += u32::from(floor.wins_first());
    }
    assert!(claims > 500);
}
