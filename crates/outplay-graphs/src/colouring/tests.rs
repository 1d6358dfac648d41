//! The search of pieces against the search of whole graphs.

use crate::COLOURINGS;
use fastrand::Rng;
use outplay_base::Record;
use outplay_core::{Catalog, QueryContext, Verb};

static CATALOG: Catalog = Catalog { families: &[("", &COLOURINGS)], rules_file: None };

fn answer(command: &str, columns: &[&str], plain: bool) -> Record {
    let columns = columns.iter().map(|&key| key.into()).collect();
    let (context, mut records) =
        (QueryContext { catalog: CATALOG, columns, plain, ..QueryContext::default() }, Vec::new());
    let words = Vec::from_iter(command.split(' ').map(String::from));
    outplay_core::run(Verb::Solve, &words, &context, &mut records).unwrap();
    records.remove(0)
}

/// The whole answer, and the outcome and moves when no value is computed.
fn assert_agrees_with_plain(rounds: u64, position: impl Fn(&mut Rng) -> String) {
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed);
        let command = format!("{} {}", rng.choice(["snort", "col"]).unwrap(), position(rng));
        let plain = answer(&command, &[], true);
        assert_eq!(answer(&command, &[], false), plain, "{command}");
        for keys in [&["outcome"][..], &["left_winning_moves", "right_winning_moves"]] {
            let brief = answer(&command, keys, false);
            keys.iter()
                .for_each(|key| assert_eq!(brief.get(key), plain.get(key), "{command}: {key}"));
        }
    }
}

fn tints(rng: &mut Rng, letters: &[u8], length: usize) -> String {
    (0..length).map(|_| char::from(*rng.choice(letters).unwrap())).collect()
}

#[test]
fn snort_and_col() {
    let graphs = [
        ("petersen", 10),
        ("grid:3x3", 9),
        ("cycle:11", 11),
        ("bipartite:3x4", 7),
        ("strong:path:2,star:3", 8),
    ];
    assert_agrees_with_plain(120, |rng| {
        let (graph, order) = rng.choice(graphs).unwrap();
        format!("graph={graph} tints={}", tints(rng, b".......LR#", order))
    });
    assert_agrees_with_plain(6, |rng| {
        format!(
            "graph=cycle:68 tints={}{}{}",
            tints(rng, b"...LR", 4),
            "#".repeat(60),
            tints(rng, b"...LR", 4)
        )
    });
    assert_eq!(answer("snort graph=star:70", &[], false).get("value"), Some(&"+-70".into()));
}
