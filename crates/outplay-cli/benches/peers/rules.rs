//! Rules files beside the C++ that a contestant would write for each game.

use crate::bench::{Bench, Result, outplay};
use std::process::Command;

struct Job {
    name: &'static str,
    command: &'static str,
    /// The arguments of the baselines.
    size: &'static [&'static str],
    /// The key and the number that both sides must print.
    answer: [&'static str; 2],
    /// The contestant's program, and any that knows the game's structure, each with our target.
    baselines: &'static [[&'static str; 2]],
}

const JOBS: &[Job] = &[
    Job {
        name: "st-wythoff.game, values to 1500",
        command: "table st-wythoff.game 0..1500,0..1500 --sum grundy",
        size: &["1500"],
        answer: ["sum", "2108976823"],
        baselines: &[["wythoff.cpp", "30"], ["wythoff_rays.cpp", "1"]],
    },
    Job {
        name: "grundys-game.game to 200,000",
        command: "table grundys-game.game 0..200000 --sum grundy",
        size: &["200000"],
        answer: ["sum", "12652627"],
        baselines: &[["grundys_game.cpp", "6"], ["grundys_game_sparse.cpp", ""]],
    },
    Job {
        name: "three-piles.game to 1000",
        command: "table three-piles.game 0..1000,0..1000,0..1000 --where 'x <= y <= z and outcome == P' --sum 'x + y + z'",
        size: &["1000"],
        answer: ["sum", "167542057"],
        baselines: &[["three_piles.cpp", "3"], ["three_piles_rays.cpp", ""]],
    },
    Job {
        name: "chomp.game 11x12",
        command: "solve chomp.game 12,12,12,12,12,12,12,12,12,12,12",
        size: &["11", "12"],
        answer: ["grundy", "69"],
        baselines: &[["chomp.cpp", "0.5; aim 1"]],
    },
];

/// On one thread.
pub fn ours(command: &str) -> Command {
    in_examples(&format!("{command} --threads 1"))
}

pub fn in_examples(command: &str) -> Command {
    let mut command = outplay(command);
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples"));
    command
}

pub fn run(bench: &mut Bench) -> Result<()> {
    for Job { name, command, size, answer: [key, number], baselines } in
        JOBS.iter().filter(|job| bench.wants(job.name))
    {
        let ours = bench.time(&mut ours(command))?.saying(&format!("\"{key}\":{number}"))?;
        for [file, target] in *baselines {
            let theirs =
                bench.time(Command::new(bench.baseline(file)?).args(*size))?.saying(number)?;
            bench.compare(name, &ours, file, &theirs, target);
        }
    }
    // Play reaches little of the box in all but the first.
    for (folder, job) in [
        ("../tests/cases/everyday/", "abc278g.game l=3 r=100 100"),
        ("", "euclid.game 16726,7"),
        ("", "fibonacci-nim.game 1000,999"),
        ("", "binary-blackboard.game 5000,0 --columns outcome"),
    ] {
        if !bench.wants(job) {
            continue;
        }
        let command = format!("solve {folder}{job}");
        let plain = bench.time(&mut ours(&format!("{command} --plain")))?;
        let usual = bench.time(&mut ours(&command))?.saying(&plain.output)?;
        bench.compare(job, &usual, "--plain", &plain, "about 1 or more");
    }
    for last in [2600, 3300] {
        let job = format!("st-wythoff.game s=2 t=2, P-positions to {last}");
        if bench.wants(&job) {
            let rows = format!("0..{last},0..{last} --where 'outcome == P' --count");
            let timing = bench.time(&mut ours(&format!("table st-wythoff.game s=2 t=2 {rows}")))?;
            bench.report(&job, &timing.saying("\"count\":")?, "no cliff");
        }
    }
    if bench.wants("a small rules file") {
        let timing = bench.time(&mut ours("solve chomp.game 7,7,7,7"))?.saying("\"grundy\":19,")?;
        bench.report("a small rules file: chomp.game 4x7", &timing, "no delay");
    }
    Ok(())
}
