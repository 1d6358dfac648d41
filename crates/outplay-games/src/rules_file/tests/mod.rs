//! The optimised path against `--plain`, on random rules. `OUTPLAY_SEEDS=100000` makes a long run.

mod cell_generator;
mod cells;
mod generator;
mod tables;

use crate::tests::for_all;
use generator::{Drawn, Generator};
use outplay_base::budget::Settings;
use outplay_base::{Budget, Datum, ErrorKind, Record, Result};
use outplay_core::query::Flags as QueryFlags;
use outplay_core::{QueryContext, Verb};

fn seeds(quick: u64) -> std::ops::Range<u64> {
    0..std::env::var("OUTPLAY_SEEDS").map_or(quick, |count| count.parse().unwrap())
}

fn answer(verb: Verb, text: &str, words: &str, context: &QueryContext) -> Result<Vec<Record>> {
    let budget =
        Budget::start(Settings { memory: Some(20 << 20), threads: Some(1), ..Settings::default() });
    let files = context.files.clone().with_bytes("random.game", text.as_bytes());
    let context = QueryContext { files, budget, ..context.clone() };
    let words = Vec::from_iter(format!("random.game {words}").split_whitespace().map(String::from));
    let mut records = Vec::new();
    outplay_core::run(verb, &words, &context, &mut records)?;
    records
        .iter_mut()
        .for_each(|record: &mut Record| record.fields.retain(|(key, _)| *key != "basis"));
    Ok(records)
}

/// Returns whether there was an answer to compare. A fast path may miss a fault that it does not need.
#[track_caller]
fn agrees(verb: Verb, text: &str, words: &str, context: &QueryContext) -> bool {
    let fast = answer(verb, text, words, context);
    let Ok(plain) = answer(verb, text, words, &QueryContext { plain: true, ..context.clone() })
    else {
        return false;
    };
    let context = format!(
        "{verb:?} {words} misere={} {:?} {:?}\n{text}\n",
        context.misere, context.columns, context.query
    );
    let fast = fast.unwrap_or_else(|error| panic!("{error}\n{context}"));
    let difference = fast.iter().zip(&plain).find(|(fast, plain)| fast != plain);
    assert!(fast.len() == plain.len() && difference.is_none(), "{difference:?}\n{context}");
    true
}

fn filtered(condition: &str) -> QueryContext {
    QueryContext {
        query: QueryFlags { condition: Some(condition.into()), ..QueryFlags::default() },
        ..crate::tests::usual()
    }
}

fn columns(keys: &[&str]) -> QueryContext {
    QueryContext { columns: keys.iter().map(|&key| key.into()).collect(), ..crate::tests::usual() }
}

#[test]
fn every_kind_of_game_gets_the_answers_of_plain() {
    let mut answered = 0;
    for_all(seeds(120).end, Generator::any(), |mut generator| {
        let Drawn { text, ranges, position } = generator.rules();
        let splits = text.contains(") + (") || text.contains("move sum");
        let misere = !splits && generator.chance(4);
        answered += u64::from(agrees(
            Verb::Table,
            &text,
            &ranges,
            &QueryContext { misere, ..crate::tests::usual() },
        ));
        let condition = generator.pick(&[
            "outcome == P",
            "P == outcome and x <= 2 * y - 1",
            "x > 3 and outcome == N",
            "outcome(x + 9) == P",
        ]);
        agrees(Verb::Table, &text, &ranges, &QueryContext { misere, ..filtered(&condition) });
        agrees(
            Verb::Solve,
            &text,
            &position,
            &QueryContext { misere, ..columns(&["outcome", "winning_moves"]) },
        );
        agrees(Verb::Solve, &text, &format!("{position} + {position}"), &crate::tests::usual());
    });
    assert!(2 * answered > seeds(120).end, "only {answered} games had answers");
}

#[test]
fn proved_periods_give_the_values_of_search() {
    let mut proved = 0;
    for seed in seeds(4000) {
        let Drawn { text, .. } = Generator::new(seed).rules();
        let is_heap = text.starts_with("position x\n") && !text.contains(" or ");
        if is_heap && !text.contains("..x") && !text.contains("..(") && !text.contains("(x)") {
            let keys = if text.contains("left") || text.contains("right") {
                &["left_first", "left_value"][..]
            } else {
                &[]
            };
            agrees(Verb::Table, &text, "9000..9030", &columns(keys));
        }
        let pattern = is_heap.then(|| {
            answer(
                Verb::Pattern,
                &text,
                "",
                &QueryContext { limit: Some(100), ..crate::tests::usual() },
            )
        });
        if let Some(Ok([record])) = pattern.as_ref().map(|it| it.as_deref())
            && let (Some(Datum::Bool(true)), Some(Datum::Int(period)), Some(Datum::Int(start))) =
                (record.get("proved"), record.get("period"), record.get("preperiod"))
        {
            let claim = Some(format!("grundy(x + {period}) == grundy"));
            let context = QueryContext {
                plain: true,
                query: QueryFlags { claim, ..QueryFlags::default() },
                ..crate::tests::usual()
            };
            assert!(
                !answer(Verb::Check, &text, &format!("{start}..150"), &context).unwrap()[0].refutes,
                "{text}"
            );
            proved += 1;
        }
    }
    assert!(proved > 20, "{proved}");
}

#[test]
fn generated_code_gives_the_values_and_the_faults_of_the_evaluator() {
    let mut faults = 0;
    for_all(seeds(400).end, Generator::any(), |mut generator| {
        (generator.ints, generator.lists) = (vec!["x".into(), "r".into()], vec!["w".into()]);
        // The long loop makes the code hot, so that it is also unrolled.
        let turns = if generator.chance(4) { 150 } else { 2 };
        let sum = Some(format!("nimsum({} xor r for r in 1..{turns})", generator.int(4)));
        let context = QueryContext {
            query: QueryFlags { sum, ..QueryFlags::default() },
            ..crate::tests::usual()
        };
        let [fast, plain] = [false, true].map(|plain| {
            let result = answer(
                Verb::Table,
                "position x, w[] move (x - 1, w)",
                "0..5,0..2,1..3",
                &QueryContext { plain, ..context.clone() },
            );
            result.map_err(|error| (error.kind(), error.to_string()))
        });
        faults += u64::from(matches!(plain, Err((ErrorKind::Input, _))));
        assert_eq!(fast, plain, "{:?}", context.query.sum);
    });
    assert!((1..seeds(400).end / 2).contains(&faults), "{faults}");
}
