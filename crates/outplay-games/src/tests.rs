//! Tests of sums, periods and the engines behind one heap, and helpers for other games' tests.

use crate::heap::TakeAndBreak;
use crate::{catalogue, heap, partizan, removal, rules_file, variants};
use outplay_base::words::join;
use outplay_base::{Budget, Datum, Record, UBig};
use outplay_core::impartial::{EachHeap, Impartial, widen, wording};
use outplay_core::{Catalog, QueryContext, Verb, run};
use outplay_engines::search::{Flow, GrundySearch, Moves};
use outplay_engines::take_break::Rule;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, TestRng, TestRunner};
use std::cell::RefCell;

static CATALOG: Catalog = Catalog {
    families: &[
        ("", &heap::GAMES),
        ("", &catalogue::GAMES),
        ("", &variants::GAMES),
        ("", &partizan::GAMES),
        ("", &removal::GAMES),
    ],
    rules_file: Some(&rules_file::ENTRY),
};

/// No flags, and the games of this crate.
pub fn usual() -> QueryContext {
    QueryContext { catalog: CATALOG, skips_warm_up: true, ..QueryContext::default() }
}

/// Tests the same cases in every run, and shrinks one that fails.
#[track_caller]
pub fn for_all<S: Strategy>(cases: u64, strategy: S, test: impl FnMut(S::Value)) {
    let (cases, max_shrink_iters) = (cases as u32, 20_000);
    let config = Config { cases, max_shrink_iters, failure_persistence: None, ..Config::default() };
    let (random, test) = (TestRng::deterministic_rng(config.rng_algorithm), RefCell::new(test));
    let result = TestRunner::new_with_rng(config, random).run(&strategy, |case| {
        test.borrow_mut()(case);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

/// The answers to a command. `--columns` takes its keys after an `=`.
#[track_caller]
pub fn answers(command: &str) -> Vec<Record> {
    let (flags, words): (Vec<&str>, Vec<&str>) =
        command.split_whitespace().partition(|word| word.starts_with("--"));
    let columns = flags.iter().find_map(|flag| flag.strip_prefix("--columns="));
    let context = QueryContext {
        misere: flags.contains(&"--misere"),
        plain: flags.contains(&"--plain"),
        columns: columns.into_iter().flat_map(|keys| keys.split(',')).map(Into::into).collect(),
        limit: flags.iter().find_map(|flag| flag.strip_prefix("--limit=")?.parse().ok()),
        ..usual()
    };
    let verb =
        [Verb::Solve, Verb::Table, Verb::Pattern].into_iter().find(|verb| verb.name() == words[0]);
    let (words, mut records): (Vec<String>, _) =
        (words[1..].iter().map(|&word| word.into()).collect(), Vec::new());
    if let Err(error) = run(verb.unwrap(), &words, &context, &mut records) {
        panic!("{command}: {error}");
    }
    records
}

#[track_caller]
pub fn answer(command: &str) -> Record {
    answers(command).remove(0)
}

/// Compares these keys with `--plain`, and returns the answers.
#[track_caller]
pub fn assert_equals_plain(command: &str, keys: &str) -> Vec<Record> {
    // Asking for the basis keeps a law from being passed over for a table.
    let [fast, plain] =
        ["", "--plain"].map(|flag| answers(&format!("{command} --columns={keys},basis {flag}")));
    assert!(!fast.is_empty() && fast.len() == plain.len(), "{command}");
    for ((fast, plain), key) in
        fast.iter().zip(&plain).flat_map(|rows| keys.split(',').map(move |key| (rows, key)))
    {
        assert!(
            fast.get(key).is_some() && fast.get(key) == plain.get(key),
            "{command}: {key}\n{fast:?}\n{plain:?}"
        );
    }
    fast
}

#[track_caller]
pub fn integer(datum: Option<&Datum>) -> UBig {
    let Some(Datum::Int(number)) = datum else { panic!("{datum:?} is not an integer") };
    number.clone().try_into().unwrap()
}

#[track_caller]
pub fn items(datum: Option<&Datum>) -> &[Datum] {
    let Some(Datum::List(items)) = datum else { panic!("{datum:?} is not a list") };
    items
}

#[track_caller]
pub fn heaps(datum: Option<&Datum>) -> Vec<UBig> {
    items(datum).iter().map(|heap| integer(Some(heap))).collect()
}

#[track_caller]
pub fn says(record: &Record, key: &str, word: &'static str) -> bool {
    record.get(key).unwrap() == &word.into()
}

/// Checks that the position wins exactly if it lists a move, and that its moves reach losses.
/// Returns those. `game` holds any flags.
#[track_caller]
pub fn assert_consistent(game: &str, position: &[UBig]) -> Vec<Vec<UBig>> {
    let record =
        answer(&format!("solve {game} {} --columns=outcome,winning_moves", join(position, ",")));
    if record.get("winning_moves") == Some(&Datum::Omitted) {
        assert!(says(&record, "outcome", "N"));
        return Vec::new();
    }
    let moves: Vec<_> =
        items(record.get("winning_moves")).iter().map(|to| heaps(Some(to))).collect();
    let is_won = !moves.is_empty() || record.get("push_wins") == Some(&true.into());
    assert_eq!(says(&record, "outcome", "N"), is_won, "{game} {position:?}");
    for to in moves.iter().step_by(moves.len() / 4 + 1) {
        let reply = answer(&format!("solve {game} {} --columns=outcome", join(to, ",")));
        assert!(says(&reply, "outcome", "P"), "{game} {position:?} to {to:?}");
    }
    moves
}

pub fn huge(random: &mut fastrand::Rng) -> UBig {
    UBig::from(random.u128(1 << 126..)) >> random.usize(..70)
}

pub const ALL_KEYS: &str = "outcome,grundy,winning_moves,winning_move_count";

fn random_part(random: &mut fastrand::Rng, most: u64) -> String {
    let games = [
        ("nim", 2),
        ("wythoff", 2),
        ("wythoff s=2 t=1", 2),
        ("subtraction set=1,3,4", 2),
        ("octal code=0.77", 2),
        ("octal code=0.123", 1),
        ("grundy", 1),
        ("euclid stop=equal", 2),
        ("euclid stop=zero", 2),
        ("slow-nim k=2", 3),
        ("moore-nim k=2", 3),
        ("zeruclid", 2),
        ("pointer-nim", 2),
        ("pointer-modular-nim", 2),
        ("push-button first=nim then=euclid", 2),
        ("switch first=subtraction:2 then=subtraction:1,4 when=move", 1),
    ];
    let (game, count) = random.choice(games).unwrap();
    format!("{game} {}", join((0..count).map(|_| random.u64(1..=most / count + 1)), ","))
}

#[test]
fn sums_equal_plain_in_both_conventions() {
    let mut random = fastrand::Rng::with_seed(1);
    for (flag, most) in [("", 14), ("--misere", 5)] {
        for _ in 0..150 {
            let parts =
                join((0..random.usize(2..4)).map(|_| random_part(&mut random, most)), " + ");
            assert_equals_plain(&format!("solve {parts} + nim 0 {flag}"), ALL_KEYS);
        }
    }
}

#[test]
fn a_misere_sum_of_one_game_equals_that_game_on_all_the_heaps() {
    let mut random = fastrand::Rng::with_seed(2);
    for game in ["nim", "subtraction set=2,3,7", "octal code=0.137", "octal code=4.3", "grundy"] {
        for _ in 0..20 {
            let heaps: Vec<u64> = (0..3).map(|_| random.u64(..10)).collect();
            let [sum, whole] = [" + ", ","]
                .map(|glue| answer(&format!("solve {game} {} --misere", join(&heaps, glue))));
            assert_eq!(sum.get("grundy"), whole.get("grundy"), "{game} {heaps:?}");
        }
    }
}

/// Hides that a game's heaps are independent, so that search takes the position whole.
struct Whole<R>(R);

impl<R: Impartial> Moves for Whole<R> {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        self.0.moves(from, to)
    }
}

#[test]
fn xor_equals_a_search_of_the_whole_position() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let digits =
            [4 * random.usize(..2), random.usize(..8), random.usize(..8), random.usize(1..8)];
        let places = |bit: usize| (0..4).filter(|&place| digits[place] & bit != 0).collect();
        let rule = Rule {
            leaving_none: places(1),
            leaving_one: places(2),
            leaving_two: places(4),
            unequal: false,
        };
        let rules = Whole(EachHeap(TakeAndBreak(rule)));
        let mut search = GrundySearch::new(&rules, &[], 1, false, &Budget::default()).unwrap();
        let heaps: Vec<u64> = (0..3).map(|_| random.u64(..9)).collect();
        let record = answer(&format!(
            "solve octal code={}.{} {}",
            digits[0],
            join(&digits[1..], ""),
            join(&heaps, ",")
        ));
        assert_eq!(
            integer(record.get("grundy")),
            search.value(&rules, &heaps).unwrap().into(),
            "{digits:?} {heaps:?}"
        );
    }
}

/// Past 1024, these heaps are answered through their periods, and `--plain` tries every move.
#[test]
fn moves_counted_through_a_period_equal_those_tried() {
    for game in ["octal code=0.77", "octal code=0.07", "octal code=4.7", "subtraction set=2,4,7"] {
        for heaps in ["1201", "1300,7", "1111,1111,1250"] {
            let record = &assert_equals_plain(&format!("solve {game} {heaps}"), ALL_KEYS)[0];
            assert!(says(record, "basis", "period"), "{game}");
        }
    }
}

#[test]
fn each_period_added_to_a_huge_heap_adds_the_same_number_of_moves() {
    let count = |periods: UBig| {
        let heap = periods * 24u8 + 2001u16;
        integer(answer(&format!("solve octal code=0.77 {heap},3")).get("winning_move_count"))
    };
    let [first, second] = [2001, 2025].map(|heap| {
        integer(
            answer(&format!("solve octal code=0.77 {heap},3 --plain")).get("winning_move_count"),
        )
    });
    let periods = UBig::from(10u8).pow(30);
    assert!(second > first);
    assert_eq!(count(periods.clone()), &first + (second - &first) * periods);
}

#[test]
fn the_subtraction_engine_and_its_periods_equal_search() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..60 {
        let mut run = || {
            let first = random.u64(1..16);
            format!("{first}..{}", first + random.u64(..8).saturating_sub(4))
        };
        let set = join([run(), run(), run()], ",");
        for flag in ["", "--misere"] {
            assert_equals_plain(&format!("table subtraction set={set} 0..60 {flag}"), ALL_KEYS);
            assert_equals_plain(
                &format!("table subtraction set={set} 1500..1530 {flag}"),
                ALL_KEYS,
            );
            assert_equals_plain(
                &format!("table subtraction set={set} 0..9,0..12 {flag}"),
                ALL_KEYS,
            );
            assert_equals_plain(
                &format!("pattern subtraction set={set} {flag}"),
                "proved,period,preperiod,prefix,cycle",
            );
        }
    }
}

#[test]
fn octal_patterns_equal_plain_with_or_without_a_proof() {
    let keys =
        "proved,period,preperiod,prefix,cycle,heaps_computed,largest_value,largest_value_heap";
    for code in (1..0o1000).step_by(7) {
        assert_equals_plain(&format!("pattern octal code=0.{code:03o} --limit=200"), keys);
    }
    assert_equals_plain("pattern grundy --limit=400", keys);
    assert_equals_plain("pattern octal code=0.123 --misere", keys);
}

#[test]
fn moves_are_put_into_words() {
    let split = |from: &[u64], to: &[u64]| wording::describe_split(&widen(from), &widen(to));
    assert_eq!(
        split(&[7, 3], &[2, 3, 4]),
        "take 1 token from the heap of 7 and split the rest into 2 and 4"
    );
    assert_eq!(split(&[5, 5], &[2, 3, 5]), "split the heap of 5 into 2 and 3");
    assert_eq!(split(&[4, 0, 2], &[4]), "take the whole heap of 2");
    assert_eq!(split(&[2, 4], &[2, 2]), "take 2 tokens from the heap of 4");
    assert_eq!(split(&[2, 4, 9], &[2, 2, 9]), "take 2 tokens from the heap of 4");
    assert_eq!(
        wording::describe_take(&widen(&[3, 4]), &widen(&[1, 2])),
        "take 2 from the 1st heap and 2 from the 2nd heap"
    );
}
