//! The search by couples and its hooks, against the search of whole positions.

use super::Cram;
use crate::tests::{answer, assert_equals_plain, usual};
use fastrand::Rng;
use outplay_base::budget::Settings;
use outplay_base::simd::Simd;
use outplay_base::{Budget, Datum, Record};
use outplay_core::{QueryContext, Verb, run};

const KEYS: &str = "outcome,grundy,winning_moves";

/// A random walk over this many cells, and perhaps its image under a half turn.
fn board(
    rng: &mut Rng,
    (rows, columns): (usize, usize),
    cells: usize,
    is_turned: bool,
) -> Vec<bool> {
    let mut free = vec![false; rows * columns];
    let (mut row, mut column) = (rows / 2, columns / 2);
    while free.iter().filter(|&&it| it).count() < cells.min(rows * columns) {
        free[row * columns + column] = true;
        free[(rows - row) * columns - 1 - column] |= is_turned;
        let step = if rng.u8(..5) == 0 { usize::MAX } else { 1 };
        match rng.usize(..rows + columns) < rows {
            true => row = (row + rows).wrapping_add(step) % rows,
            false => column = (column + columns).wrapping_add(step) % columns,
        }
    }
    free
}

fn written(free: &[bool], columns: usize) -> String {
    let row = |row: &[bool]| String::from_iter(row.iter().map(|&it| if it { '.' } else { '#' }));
    Vec::from_iter(free.chunks(columns).map(row)).join("/")
}

fn ask(command: &str, context: &QueryContext) -> Record {
    let (words, mut records) = (Vec::from_iter(command.split(' ').map(String::from)), Vec::new());
    run(Verb::Solve, &words, context, &mut records)
        .unwrap_or_else(|error| panic!("{command}: {error}"));
    records.remove(0)
}

#[test]
fn cram_agrees_with_plain() {
    for seed in 0..90 {
        let rng = &mut Rng::with_seed(seed);
        let sides = rng
            .choice([(4, 5), (5, 3), (2, 13), (3, 14), (12, 2), (9, 9), (13, 12), (1, 17)])
            .unwrap();
        let board = written(&board(rng, sides, 14, seed % 3 == 0), sides.1);
        assert_equals_plain(&format!("solve cram {board}"), KEYS);
        assert_equals_plain(&format!("solve cram {board}"), "outcome");
        if seed % 10 == 0 {
            assert_equals_plain(
                &format!("solve domineering impartial=true {board} --misere"),
                KEYS,
            );
        }
    }
}

/// These are too large for `--plain`, and reach every form of key. The two games share no rules.
#[test]
fn cram_is_arc_kayles_on_a_grid() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let (rows, columns) = rng
            .choice([(8, 8), (3, 20), (5, 12), (9, 10), (10, 11), (4, 29), (13, 14), (2, 70)])
            .unwrap();
        let free = board(rng, (rows, columns), 28, seed % 4 == 0);
        let (board, letters) = (written(&free, columns), written(&free, free.len()));
        let on_graph = format!(
            "solve arc-kayles graph=grid:{rows}x{columns} letters={letters} --columns=grundy"
        );
        let on_board = answer(&format!("solve cram {board} --columns=grundy"));
        assert_eq!(on_board.get("grundy"), answer(&on_graph).get("grundy"), "{board}");
    }
}

#[test]
fn every_instruction_set_searches_cram_alike() {
    let position = outplay_core::partizan::Packed::packed(
        &outplay_core::partizan::Partizan::read(&&crate::partizan::DOMINEERING, "3x9").unwrap(),
    );
    let budget = Budget::start(Settings { threads: Some(1), ..Settings::default() });
    let results = Vec::from_iter(Simd::available().map(|simd| {
        let rules = move || Box::new(Cram::with(Ok(simd)));
        let mut search = outplay_engines::couples::Couples::new(
            rules(),
            Box::new(move |_| Ok(rules())),
            &budget,
        );
        (search.value(&[&position]).unwrap(), search.effort())
    }));
    assert!(results.iter().all(|result| *result == (1, results[0].1)), "{results:?}");
}

#[test]
fn kayles_agrees_with_plain() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let graphs = [
            ("grid:3x4", 12),
            ("strong:path:3,cycle:4", 12),
            ("petersen", 10),
            ("bipartite:4x6", 10),
            ("complete:8", 8),
            ("cycle:12", 12),
            ("lexicographic:path:4,empty:3", 12),
            ("cartesian:star:3,path:3", 12),
            ("hypercube:3", 8),
        ];
        let (graph, order) = rng.choice(graphs).unwrap();
        let mut there = Vec::from_iter((0..order).map(|_| rng.u8(..5) > 0));
        if seed % 3 == 0 {
            (0..order).for_each(|vertex| there[vertex] = there[order - 1 - vertex]);
        }
        let letters = written(&there, order);
        for (game, misere) in
            [("node", ""), ("arc", ""), (["node", "arc"][seed as usize % 2], "--misere")]
        {
            let command = format!("solve {game}-kayles graph={graph} letters={letters} {misere}");
            assert_equals_plain(&command, KEYS);
            assert_equals_plain(&command, "outcome");
        }
    }
}

#[test]
fn published_values() {
    let values = |game: &str, sizes: std::ops::RangeInclusive<u32>| {
        let value =
            |size| answer(&format!("solve {game}{size} --columns=grundy")).get("grundy").cloned();
        Datum::list(sizes.filter_map(value))
    };
    assert_eq!(values("cram 3x", 3..=10), vec![0, 1, 1, 4, 1, 3, 1, 2].into());
    assert_eq!(values("node-kayles graph=grid:3x", 1..=9), vec![2, 1, 1, 0, 3, 3, 2, 2, 2].into());
    assert_eq!(values("cram 1x", 999..=1001), values("octal code=0.07 ", 999..=1001));
    assert_eq!(
        values("node-kayles graph=path:", 299..=301),
        values("octal code=0.137 ", 299..=301)
    );
    // Past 64 vertices. A move leaves the other side, less what it took.
    assert_eq!(values("node-kayles graph=bipartite:41x", 30..=31), vec![2, 1].into());
    assert_eq!(values("arc-kayles graph=bipartite:41x", 30..=31), vec![0, 1].into());
}

#[test]
fn threads_and_little_memory_change_no_answer() {
    let with = |threads, memory| QueryContext {
        budget: Budget::start(Settings { threads: Some(threads), memory, ..Settings::default() }),
        columns: KEYS.split(',').map(Into::into).collect(),
        ..usual()
    };
    for command in ["cram 4x7", "node-kayles graph=grid:4x6"] {
        let expected = ask(command, &with(1, None));
        assert_eq!(ask(command, &with(3, None)), expected);
        assert_eq!(ask(command, &with(2, Some(400 << 10))), expected);
    }
}

#[test]
fn every_partizan_game_has_an_impartial_version() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let mut word = |letters: &str, length| {
            String::from_iter(
                (0..length).filter_map(|_| rng.choice(Vec::from_iter(letters.chars()))),
            )
        };
        let positions = [
            format!("clobber {}/{}/{}", word("xoxo.", 4), word("xoxo.", 4), word("xo.", 4)),
            format!("clobber {}", word("xoxoxo.", 13)),
            format!("amazons x{}/{}o", word("..#", 3), word("..#", 3)),
            format!("konane {}/{}", word("xoxo.", 7), word("xoxo.", 7)),
            format!("nogo x.{}.{}.", word("x.", 4), word("o.", 4)),
            format!("nogo .{}/../{}./{}./..", word("xo#", 1), word("xo.", 1), word("xo.", 1)),
            format!("nogo {}.x..{}.o.", word("x", 40), word("o", 40)),
            format!("toppling-dominoes {}", word("LRE", 9)),
            format!("toads-and-frogs {}", word("TF.", 14)),
            format!("hackenbush {}", word("LRE", 30)),
            format!("flipping-coins {}", word("01", 9)),
            format!("robin-hood {},{},{}", word("12", 2), word("345", 1), word("279", 1)),
            format!("partizan-subtraction left=1,4 right=2,7 {}", word("123", 3)),
        ];
        for position in positions {
            assert_equals_plain(&format!("solve {position} impartial=true"), KEYS);
            if seed % 5 == 0 {
                assert_equals_plain(&format!("solve {position} impartial=true --misere"), KEYS);
            }
        }
    }
}
