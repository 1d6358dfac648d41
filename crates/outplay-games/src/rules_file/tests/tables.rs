//! Dense tables against the search, on random rules of the shapes that contests use.

use super::super::dense::Dense;
use super::super::move_generator::{Compiled, MoveGenerator};
use super::super::{goals, load};
use super::generator::{Drawn, Generator};
use super::{agrees, columns, filtered, seeds};
use fastrand::Rng;
use outplay_base::budget::Settings;
use outplay_base::words::join;
use outplay_base::{Budget, ErrorKind};
use outplay_core::component::Need;
use outplay_core::{QueryContext, Verb};
use outplay_engines::states::{Goal, Index, StateSearch};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What follows `position`, the corner, and moves. `K` is a small number, and `a` and `b` are lists.
type Family = (&'static str, &'static [i64], &'static [&'static str]);

const DESCENDING: &[Family] = &[
    (
        "x, y",
        &[19, 23],
        &[
            "(x - k, y) for k in 1..x",
            "(x, k) for k in 0..y - K",
            "(x - k, y - K * k) for k in 1..40 if k * K <= x + K",
            "(x - 1, y + K) if y < 30",
            "(x - K, (y * K + 1) % 7)",
            "(x - k, min(K * k, 9)) for k in 1..y",
            "(y - K, x - 1)",
            "(x - k, y - l) for k in 1..K, l in k..20",
            "(x / 2, y) if x > 0 and 9 / (x - 13 - K) != 77",
            "(x, y - d) for d in divisors(y)",
            "(x - 1, k) for k in a if k != y",
        ],
    ),
    (
        "x, y where x <= y and y <= len(a)",
        &[3, 20],
        &[
            "(x + 1, y) if x < y",
            "(x, y - k) for k in 1..30",
            "(x + k, y - k) for k in 1..y if a[x % 20] > 2 * K",
            "(k, y) for k in x + K..y",
            "(b[i], y) for i in indices(a) if a[i] == x and b[i] > x",
        ],
    ),
    (
        "x, y",
        &[1, 2],
        &[
            "(x + k, max(y, k)) for k in 1..2 * y if x + k <= len(a)",
            "(x + K, y) if x * x < 900",
            "(x, 2 * y + 1) if isqrt(y) < K + 2",
        ],
    ),
    (
        "x, y, z where z < 3",
        &[9, 11, 1],
        &[
            "(x - 1, y, 1)",
            "(x, y - K, 2 - z)",
            "(x - k, y, k % 3) for k in 1..K if k != z",
            "(x, y, z - 1)",
            "(x - 2, y + 1, z)",
            "(x + 1, y - 2, z)",
        ],
    ),
    (
        "x, y",
        &[0, 0],
        &[
            "(x | 1 << k, y + k) for k in 0..7 if x >> k & 1 == 0 and y < 9 + K",
            "(x + 2 ** k, y + k) for k in 0..7 if x >> k & 1 == 0",
            "(x + 2 ** (k - 2), y + k) for k in 2 + y % 3..9 if x & 1 << k - 2 == 0",
            "(x | 1 << k, y + k) for k in 0..6 if x & 2 << k - k > 0 and x >> k & 1 != 1",
            "(x | 1 << k, y + k) for k in 0..6 if x & 1 << k + 1 != 0 and x >> k & 1 == 0",
            "(x xor 1 << k xor 1 << l, y + k + l) for k in 0..7, l in 0..k - 1 if x >> k & 1 == 0 and x >> l & 1 == 0 and a[k] < a[l]",
            "(x | 1 << k, k) for k in 5..7 if x >> k & 1 == 0",
        ],
    ),
    (
        "x",
        &[300],
        &[
            "(x - k) for k in 1..x",
            "(x - k) for k in K..20 * K",
            "(x - k * k) for k in 1..K",
            "(x) if x == 290 + K",
        ],
    ),
];

const SPLITTING: &[Family] = &[
    (
        "x, y",
        &[26, 17],
        &[
            "(k, y) + (x - k, y) for k in K..x / 2",
            "(x, k) + (x, y - k - K) for k in 0..y if y > 0",
            "(k, l) + (x - k, l) + (k, y - l) + (x - k, y - l) for l in 1..min(y - 1, 2), k in 1..x - 1",
            "(x - k, y) for k in 1..x",
            "sum((x - i, y - k) for i in 1..k) for k in 0..K if x > 0",
            "(x - K, y) + (x, y - 20)",
        ],
    ),
    (
        "x",
        &[90],
        &[
            "(k) + (x - j - k) for j in K..2 * K, k in 0..x",
            "(k) + (x - k) for k in 1..x - 1 if 2 * k != x",
            "(2 * k) + (x - 3 * k) for k in 1..x",
            "(k) + (x - K - k) for k in 0..x",
            "(k) + (x / 3) + (x - 1 - k) for k in 0..x - 1",
            "(k) + (k + 1) + (x - 1 - k) for k in 0..x - 2",
            "(k) + (k + 1) for k in 0..x - 2",
            "(x - k) for k in 1..x",
        ],
    ),
];

const CYCLING: &[Family] = &[
    (
        "x where x < 29",
        &[28],
        &[
            "((x + k) % 29) for k in a",
            "((K - x) % 29)",
            "(x - K)",
            "(x + k) for k in 2..16 if x % 3 == 0",
            "(x * K % 29)",
        ],
    ),
    (
        "x, y where x < 7 and y < 8",
        &[6, 7],
        &[
            "(x + k, y) for k in [-1, K]",
            "(x, y + k) for k in -2..1 if k != 0 and x + k != y",
            "(y, x)",
            "(6 - x, (y + K) % 8)",
            "(x, K)",
            "(x, (y + 1) % 5)",
        ],
    ),
];

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// The rules, and a position.
fn draw(seed: u64) -> (String, &'static [i64]) {
    let random = &mut Rng::with_seed(seed);
    let kind = pick(
        random,
        &["plain", "plain", "split", "split", "scored", "scored", "win", "loopy", "loopy"],
    );
    let families = match kind {
        "split" => SPLITTING,
        "loopy" => CYCLING,
        _ => DESCENDING,
    };
    let (position, corner, moves) = pick(random, families);
    let [a, b] = [(); 2].map(|()| join((0..20).map(|_| random.u8(..20)), ", "));
    let mut text = format!("param a = [{a}], b = [{b}]\nposition {position}");
    if !position.contains("where") {
        text += pick(
            random,
            &["", "", "", " where x + K >= 3", " where x % 11 != 7", " where x != 5 or x > K"],
        );
    }
    if corner.len() > 1 && corner[0] > 0 && random.u8(..5) == 0 {
        text += "\nsymmetric x, y";
    }
    let sides =
        &["", "left ", "right "][..if kind != "split" && random.u8(..3) == 0 { 3 } else { 1 }];
    let endings: &[&str] = match kind {
        "scored" => &["", "Sscore x * 9000 - K if x % 7 == K", "stop if x == K"],
        "win" => &["Swin if x == K", "Slose if x % 9 == K", "draw if x % 5 == K"],
        "loopy" => &[
            "loopy stop if x == K",
            "loopy Swin if x == 0 draw if x == 5",
            "stop if x == 0 unknown if x == K + 2",
        ],
        _ => &["", "", "stop if x == K"],
    };
    text += &format!("\n{}", pick(random, endings).replace('S', pick(random, sides)));
    for _ in 0..random.u8(1..=3) {
        let again =
            if matches!(kind, "plain" | "split") || random.u8(..4) > 0 { "" } else { "again " };
        let gains = [
            " gain K - x",
            " gain a[x % 20] * 1000",
            " gain sum(a[x - K..x + K])",
            " gain nimsum(b[at] for at in x % 9..K + 9)",
            " gain 1 << (x + K) % 64",
            " gain if x == K then 5000000000 else 1",
        ];
        let gain = if kind == "scored" { pick(random, &gains) } else { "" };
        text += &format!("\n{}move {again}{}{gain}", pick(random, sides), pick(random, moves));
    }
    let digit = |letter| if letter == 'K' { random.char('1'..='4') } else { letter };
    (text.chars().map(digit).collect(), corner)
}

#[test]
fn dense_tables_give_the_results_of_search_whether_compiled_or_not() {
    let mut compared = 0;
    for seed in seeds(250) {
        let ((text, corner), mut random) = (draw(seed), Rng::with_seed(seed));
        let threads = Some(1 + seed as usize % 4);
        let budget =
            Budget::start(Settings { memory: Some(20 << 20), threads, ..Settings::default() });
        let misere = !text.contains("gain")
            && !text.contains(" if x == 0")
            && !text.contains(") + (")
            && random.u8(..4) == 0;
        let context =
            QueryContext { misere, skips_warm_up: seed % 3 > 0, budget, ..QueryContext::default() };
        let plain = QueryContext { plain: true, ..context.clone() };
        let compiled = Rc::new(Compiled::new(
            load::compile("random.game", &text, None, &context).unwrap(),
            &plain,
        ));
        let (kind, need) =
            (compiled.rules.kind, pick(&mut random, &[Need::Unwanted, Need::Required]));
        let Some(goal) = goals::goal(kind, need, &plain) else { continue };
        let mut generator = MoveGenerator::new(&compiled, &plain.budget);
        let index = Index::new(Some(corner.len()), Vec::new(), &plain.budget);
        let mut search =
            StateSearch::new(goal, kind.is_partizan, misere, index, &plain.budget).unwrap();
        let Ok(mut dense) = Dense::new(&compiled, goal, &context) else { continue };
        for round in 0..12 {
            let entry = |&most: &i64| if round == 0 { most } else { random.i64(0..=most + 1) };
            let (mut position, side) =
                (Vec::from_iter(corner.iter().map(entry)), round % compiled.sides());
            if !generator.admits(&mut position).unwrap() {
                continue;
            }
            let Some(found) = dense.value(&position, side).unwrap() else { break };
            match search.value(&mut generator, &position, side) {
                Ok(expected) => assert_eq!(
                    found, expected,
                    "seed {seed}: {goal:?} {position:?} {side} {misere}\n{text}"
                ),
                Err(error) if error.kind() == ErrorKind::Limit => break,
                // One winning move settles an outcome, whatever is wrong with the others.
                Err(_) if matches!(goal, Goal::Outcome { .. }) => break,
                Err(error) => panic!("seed {seed}: {found} at {position:?}, but {error}\n{text}"),
            }
            compared += 1;
        }
    }
    assert!(compared > 6 * seeds(250).end, "{compared}");
}

#[test]
fn rays_beside_other_moves_give_the_answers_of_plain() {
    for seed in seeds(24) {
        let random = &mut Rng::with_seed(seed);
        let mut text = String::from("position x, y, z");
        text += pick(
            random,
            &["", "", " where x + y != 5", " symmetric x, y", " stop if x == 3 and y == 2"],
        );
        for _ in 0..2 {
            let rays = ["x - k, y, z", "x - k, y - k, z", "x - k, y - 2 * k, z", "x - k, y, z - k"];
            text += &format!("\nmove ({}) for k in 1..x", pick(random, &rays));
            let others = [
                "(x - 1, y - 2, z)",
                "(x, y, 0) if z > 0 and x + y > 0",
                "(x / 2, y, z) if x > 1",
                "(x - 2, y + 1, z)",
            ];
            text += &format!("\nmove {}", pick(random, &others));
        }
        let misere = random.u8(..4) == 0;
        let losses =
            ["outcome == P", "outcome == P and z < x and 3 * x <= 2 * y + 5"].map(filtered);
        for context in [columns(&["grundy"]), columns(&["outcome"])].into_iter().chain(losses) {
            assert!(agrees(
                Verb::Table,
                &text,
                "0..7,0..9,0..1",
                &QueryContext { misere, ..context }
            ));
        }
    }
}

#[test]
fn a_long_range_of_amounts_gives_the_answers_of_plain() {
    let spellings = [
        "move (n - k) for k in 70000..70002",
        "move (m) for m in max(0, n - 70002)..n - 70001 move (n - 70000)",
        "move (n - k - 1) for k in 69990..min(n, 70001) if k >= 69999 and k < n",
        "move (n - k) for k in 70000..70002 if k + 1 < n",
        "move (n - 70000) move (n - 70002)",
    ];
    for (rules, misere) in spellings.into_iter().flat_map(|rules| [(rules, false), (rules, true)]) {
        let (text, context) =
            (format!("position n {rules}"), QueryContext { misere, ..crate::tests::usual() });
        for heap in ["69999", "70000", "70001", "140001", "140002", "210003", "490007"] {
            assert!(agrees(Verb::Solve, &text, heap, &context));
        }
    }
}

#[test]
fn outcomes_with_thousands_of_options_are_those_of_plain() {
    let text = "position n, is_first
        move (n - k, 0) for k in 1..n * is_first if (n - k) % 3 > 0 or k == 7500
        move (n - k, 0) for k in 1..2 if is_first == 0";
    for position in ["9000,1", "9001,1", "9002,1"] {
        assert!(agrees(Verb::Solve, text, position, &columns(&["outcome"])));
    }
}

/// How often a command looks at the clock, which it does after a fixed amount of work.
fn work(text: &str, words: &str, plain: bool) -> u64 {
    let looks = Arc::new(AtomicU64::new(0));
    let counter = looks.clone();
    let is_cancelled = Some(Arc::new(move || counter.fetch_add(1, Relaxed) > 600) as _);
    let budget = Budget::start(Settings { is_cancelled, threads: Some(1), ..Settings::default() });
    let context = QueryContext { plain, budget, skips_warm_up: false, ..crate::tests::usual() };
    let files = context.files.clone().with_bytes("random.game", text.as_bytes());
    let words = Vec::from_iter(format!("random.game {words}").split_whitespace().map(String::from));
    drop(outplay_core::run(
        Verb::Solve,
        &words,
        &QueryContext { files, ..context },
        &mut Vec::new(),
    ));
    looks.load(Relaxed)
}

#[test]
fn the_usual_path_never_does_much_more_work_than_plain() {
    let traps = [
        ("position n move (a) + (n - k - a) for k in 3..100, a in 0..(n - k) / 2", "40"),
        ("position n move (n - k) for k in 1..3000000 if k % 7 == 1 and k < 9", "0"),
        ("position x, y move (x - 1, y - 1) move (x - 2, y - 2)", "9000,9000"),
        ("position x, y move (x - 100, y) gain 1 move (x, y - 100) gain 2", "4000,4000"),
        ("position n move (n / 2) if n > 0 move (n / 3) if n > 0", "100000000"),
        ("position n move (n - 2) gain 1 move (k) for k in 0..n * (n % 2) - 1 gain k", "40000"),
        (
            "position x, y where x < 3000 and y < 3000 loopy move (y, x) move (x - 1000, y)",
            "2999,2998",
        ),
    ];
    let traps = traps.map(|(text, position)| (text.to_owned(), position.to_owned()));
    let shaped = seeds(60).map(draw).map(|(text, corner)| (text, join(corner, ",")));
    let any = seeds(120)
        .map(|seed| Generator::new(seed).rules())
        .map(|Drawn { text, position, .. }| (text, position));
    for (text, position) in traps.into_iter().chain(shaped).chain(any) {
        let [usual, plain] = [false, true].map(|plain| work(&text, &position, plain));
        assert!(usual <= 8 * plain + 32, "{usual} against {plain} at {position} in\n{text}");
    }
}
