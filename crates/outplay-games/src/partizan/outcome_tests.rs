//! The search for outcomes, with every game's hooks, against the values of whole positions.

use super::tests::{board, word};
use fastrand::Rng;
use outplay_base::Budget;
use outplay_base::budget::Settings;
use outplay_base::simd::Simd;
use outplay_core::QueryContext;
use outplay_core::partizan::{Partizan, Terming};
use outplay_engines::partizan::{Dyadic, Side, Store, SumSearch, Value};

/// Values beside which a position is as good as level, so that a bound has no room to be wrong.
fn near_negatives(store: &mut Store, value: Value, rng: &mut Rng) -> Vec<Value> {
    let mean = store.thermograph(value).unwrap().mean.clone();
    let marks = [store.stop(value, Side::Left), store.stop(value, Side::Right), value];
    let mut rests = vec![Value::ZERO];
    for mark in marks.into_iter().chain(store.number(mean)) {
        let step = store.number(Dyadic::new(rng.i8(-2..3), rng.usize(..3))).unwrap();
        let switch = store.negate(step).and_then(|less| store.game(&[step], &[less])).unwrap();
        for change in [Value::ZERO, step, switch] {
            rests.push(store.subtract(change, mark).unwrap());
        }
    }
    rests
}

fn assert_agrees_with_values(game: impl Partizan, rounds: u64, text: impl Fn(&mut Rng) -> String) {
    let context = crate::tests::usual();
    let store = &mut Store::new(&context.budget).unwrap();
    let mut reference = game.reference(&context);
    // The second has no room for values.
    let mut searches = [None, Some(500_000)].map(|memory| {
        let budget = Budget::start(Settings { memory, threads: Some(1), ..Settings::default() });
        let context = QueryContext { budget: Budget::default(), ..context.clone() };
        (game.method(&context), SumSearch::new(Simd::chosen().unwrap(), &budget))
    });
    let mut tested = 0;
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed);
        let text = text(rng);
        let Ok(position) = game.read(&text) else { continue };
        let value = reference.value(store, &position).unwrap();
        let (method, search) = &mut searches[usize::from(seed % 8 == 0)];
        let terms = method.terms(&position, &mut Terming { store, search, is_alone: false });
        let terms = terms.unwrap().unwrap();
        for rest in near_negatives(store, value, rng) {
            let mut sum = terms.clone();
            sum.add_value(rest);
            let wins = Side::BOTH.map(|side| search.wins(store, sum.clone(), side).unwrap());
            assert_eq!(wins, store.outcome_of_sum(&[value, rest]).unwrap().0, "{text}");
        }
        tested += 1;
    }
    assert!(tested > rounds / 4);
}

fn rectangle(rng: &mut Rng, shapes: &[(usize, usize)], letters: &str) -> String {
    let &(rows, columns) = rng.choice(shapes).unwrap();
    Vec::from_iter((0..rows).map(|_| word(rng, letters, columns))).join("/")
}

#[test]
fn domineering() {
    let game = || &super::domineering::DOMINEERING;
    assert_agrees_with_values(game(), 30, |rng| {
        rectangle(rng, &[(4, 5), (3, 7), (2, 9)], "......#")
    });
    assert_agrees_with_values(game(), 30, |rng| board(rng, 18, ".", '#'));
}

#[test]
fn clobber() {
    let shapes = [(1, 14), (2, 5), (3, 3), (3, 4)];
    assert_agrees_with_values(&super::clobber::CLOBBER, 30, |rng| {
        rectangle(rng, &shapes, "xxxxoooo.")
    });
}

#[test]
fn amazons() {
    let shapes = [(1, 9), (2, 4), (3, 3), (4, 2)];
    assert_agrees_with_values(&super::amazons::AMAZONS, 60, |rng| {
        rectangle(rng, &shapes, "xo....##")
    });
}

#[test]
fn konane() {
    let shapes = [(1, 16), (3, 5), (4, 4), (2, 9)];
    assert_agrees_with_values(&super::konane::KONANE, 40, |rng| {
        rectangle(rng, &shapes, "xxxooo....#")
    });
}

#[test]
fn nogo() {
    let shapes = [(1, 12), (2, 5), (3, 4), (10, 1)];
    assert_agrees_with_values(&super::nogo::NOGO, 80, |rng| rectangle(rng, &shapes, "xxoo.....#"));
}

#[test]
fn toads_and_frogs() {
    assert_agrees_with_values(super::toads_and_frogs::ToadsAndFrogs, 30, |rng| {
        format!("T{}{}F", word(rng, "TT.", 5), word(rng, "FF.", 5))
    });
}
