//! A built-in game and its rules file have the same verbs, and give the same for every key.

use crate::support::{outplay, root, rows};
use serde_json::Value;
use std::collections::BTreeSet;

/// The built-in game, its file in examples/, a position, and ranges.
const TWINS: [[&str; 4]; 18] = [
    ["wythoff s=2 t=3", "st-wythoff.game s=2 t=3", "4,9", "0..6,0..9"],
    ["grundy", "grundys-game.game", "9", "0..12"],
    ["octal code=0.07", "paper-strip.game", "9", "0..12"],
    ["euclid stop=zero", "euclid.game", "5,12", "1..6,1..9"],
    ["slow-nim k=2", "slow-nim.game k=2 least=1", "2,3,4", "0..2,0..3,1..3"],
    ["toads-and-frogs", "toads-and-frogs.game", "TT..FF", "0..4"],
    ["flipping-coins", "flipping-coins.game", "010111", "0..5"],
    ["robin-hood", "robin-hood.game", "5,3,2", "0..4,0..2,0..3"],
    ["chomp", "chomp.game", "4,3,3", "1..3,0..3"],
    ["fibonacci-nim", "fibonacci-nim.game", "12,11", "0..8,0..4"],
    ["subtract-square", "subtract-square.game", "21", "0..12"],
    ["amazons", "amazons.game", "x../..o", "all:1x3"],
    ["clobber", "clobber.game", "2x3", "1x1..2x3"],
    ["cram", "cram.game", "3x3", "1x1..2x4"],
    ["domineering", "domineering-board.game", "3x3", "1x1..3x3"],
    ["nogo", "nogo.game", "2x3", "1x2..2x3"],
    ["node-kayles", "node-kayles.game", "graph=cycle:7", "graph=path:1..6"],
    ["snort", "snort.game", "graph=path:4", "graph=path:1..5"],
];

fn names(game: &str, list: &str) -> BTreeSet<String> {
    let help = rows(&format!("help {}", game.split(' ').next().unwrap())).remove(0);
    let name = |item: &Value| item.get("name").unwrap_or(item).as_str().unwrap().to_owned();
    help[list].as_array().unwrap().iter().map(name).collect()
}

/// How a move is written is each one's own, and so is the method.
fn is_comparable(key: &str) -> bool {
    !key.contains("_move") && !["basis", "position"].contains(&key)
}

#[test]
fn twins_have_the_same_verbs_and_keys() {
    for [built_in, file, position, ranges] in TWINS {
        let file = &format!("examples/{file}");
        assert_eq!(names(built_in, "verbs"), names(file, "verbs"), "{built_in}");
        let mut keys = &names(built_in, "keys") | &names(file, "keys");
        // A file that has `split by` plays in regions, which have no remoteness.
        keys.retain(|key| key != "remoteness" || !["cram", "node-kayles"].contains(&built_in));
        for flag in ["", "--misere"] {
            let mut compared = Vec::new();
            for key in &keys {
                let solve = |game| {
                    outplay(&format!("solve {game} {position} {flag} --columns {key} --json"), "")
                };
                let (ours, theirs) = (solve(built_in), solve(file));
                assert_eq!(
                    ours.status, theirs.status,
                    "{built_in} {key} {flag}: {ours:?} {theirs:?}"
                );
                if ours.status == 0 && is_comparable(key) {
                    assert_eq!(ours.stdout, theirs.stdout, "{built_in} {key} {flag}");
                    compared.push(&**key);
                }
            }
            assert!(compared.contains(&"outcome"), "{built_in} {flag}");
            let table = |game| {
                let table = rows(&format!(
                    "table {game} {ranges} {flag} --columns position,{}",
                    compared.join(",")
                ));
                BTreeSet::from_iter(table.iter().map(Value::to_string))
            };
            assert_eq!(table(built_in), table(file), "{built_in} {flag}");
        }
    }
}

#[test]
fn twins_add_alike_in_both_conventions() {
    for [built_in, file, position, _] in TWINS {
        for rest in ["nim 2", "domineering 2x2", "nim 2 --misere", "domineering 2x2 --misere"] {
            let sum =
                |game: &str| rows(&format!("solve {game} {position} + {rest} --columns outcome"));
            assert_eq!(sum(built_in), sum(&format!("examples/{file}")), "{built_in} + {rest}");
        }
    }
}

#[test]
fn every_example_with_the_name_of_a_game_is_its_twin() {
    // These state the game with positions of another kind.
    let others = ["alliance-nim.game", "domineering.game"];
    for game in rows("list") {
        let file = &*format!("{}.game", game["name"].as_str().unwrap());
        let is_listed = TWINS.iter().any(|twin| twin[1].split(' ').next() == Some(file));
        assert_eq!(
            root().join("examples").join(file).exists(),
            is_listed || others.contains(&file),
            "{file}"
        );
    }
}

/// The crate has a copy, so that it can be packaged.
#[test]
fn the_catalogue_has_the_text_of_the_examples() {
    let copies = crate::support::files(&root().join("crates/outplay-games/catalogue"), "game");
    assert!(!copies.is_empty());
    for copy in copies {
        let example = root().join("examples").join(copy.file_name().unwrap());
        assert_eq!(
            std::fs::read_to_string(copy).unwrap(),
            std::fs::read_to_string(example).unwrap()
        );
    }
}
