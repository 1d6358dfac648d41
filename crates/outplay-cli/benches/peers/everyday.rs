//! Ordinary contest games as rules files, beside the table that a contestant would write.

use crate::bench::{Bench, Result, outplay};
use std::process::Command;

const GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/everyday");

/// A name, our command, and the baseline with its arguments. The last word that it prints must be
/// in our answer. `DATA` is the folder of the lists that are drawn here.
const JOBS: &[[&str; 3]] = &[
    [
        "ends: scores on 5000 numbers",
        "solve ends.game a=@row5000.txt 0,5000 --columns value",
        "everyday ends row5000.txt",
    ],
    [
        "cubes: partizan scores, 2000 by 2000",
        "solve cf257b.game 2000,2000,1 --columns left_value",
        "everyday cubes 2000",
    ],
    [
        "prefix: scores on 1000 piles",
        "solve prefix.game a=@DATA/piles 0,1 --columns value",
        "everyday prefix DATA/piles",
    ],
    [
        "stones: scores on one heap of 10^6",
        "solve stones.game a=@DATA/amounts 1000000 --columns value",
        "everyday stones DATA/amounts 1000000",
    ],
    [
        "sticks: outcomes of 10^6 heaps",
        "table sticks.game a=@DATA/amounts 1..1000000 --where 'outcome == N' --count",
        "everyday sticks DATA/amounts 1000000",
    ],
    [
        "corner: outcomes, 5000 by 5000",
        "solve corner.game 5000,5000 --columns outcome",
        "everyday kiki 5000",
    ],
    ["cut: splits, 500 by 500", "solve cut.game 500,500 --columns grundy", "everyday cut 500"],
    [
        "four: splits in four, 150 by 150",
        "solve four.game 150,150 --columns grundy",
        "everyday four 150 150",
    ],
    [
        "intervals: splits, 500 intervals",
        "solve intervals.game a=@DATA/lefts b=@DATA/rights 0,600 --columns grundy",
        "everyday intervals DATA/lefts DATA/rights 600",
    ],
    [
        "lasker: take or split 15,000",
        "solve hdu3032.game 15000 --columns grundy",
        "everyday lasker 15000",
    ],
    [
        "cards: take 3 to 500 and split 1000",
        "solve abc278g.game l=3 r=500 1000 --columns grundy",
        "everyday cards 1000 3 500",
    ],
    [
        "dag: values on 10^6 arcs",
        "table dag.game a=@DATA/tails b=@DATA/heads 0..199999 --where 'grundy == 0' --count",
        "everyday dag DATA/tails DATA/heads 200000",
    ],
    [
        "berzerk: loopy, a ring of 7000",
        "table ring.game size=7000 ls=@steps-left.txt rs=@steps-right.txt 0..6999 --tally left_first",
        "everyday berzerk 7000 steps-left.txt steps-right.txt",
    ],
    [
        "chase: loopy, two tokens on 40 by 40",
        "solve chase.game n=40 0,0,39,39 --columns left_first",
        "everyday chase 40",
    ],
    [
        "hundred: a mask of 22 bits",
        "solve hundred.game m=22 goal=200 0,0 --columns outcome",
        "everyday hundred 22 200",
    ],
    [
        "pairs: a mask of 22 bits",
        "solve pairs.game a=@DATA/fronts b=@DATA/backs 4194303 --columns outcome",
        "everyday pairs DATA/fronts DATA/backs",
    ],
    [
        "Nim with a pass, to 300",
        "table nim-pass.game 0..300,0..300,0..300,1 --where 'outcome == P' --count",
        "lines nimpass 300",
    ],
    [
        "Wythoff with a knight, to 20,000",
        "table maharaja.game 0..20000,0..20000 --where 'x <= y and outcome == P' --count",
        "lines maharaja 20000",
    ],
];

fn draw_lists(bench: &Bench) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut below = |count: usize, end: u32| Vec::from_iter((0..count).map(|_| random.u32(1..end)));
    let (lefts, tails) = (below(500, 600), below(1_000_000, 200_000));
    let rights =
        lefts.iter().zip(below(500, 100)).map(|(left, length)| (left + length).min(600)).collect();
    let heads =
        tails.iter().zip(below(tails.len(), u32::MAX)).map(|(tail, any)| any % tail).collect();
    let lists = [
        ("piles", below(1000, 10_000)),
        ("amounts", below(100, 10_000)),
        ("fronts", below(22, 8)),
        ("backs", below(22, 8)),
        ("lefts", lefts),
        ("rights", rights),
        ("tails", tails),
        ("heads", heads),
    ];
    for (name, entries) in lists {
        let text = String::from_iter(entries.iter().map(|entry| format!("{entry}\n")));
        std::fs::write(bench.folder.join(name), text)?;
    }
    Ok(())
}

pub fn run(bench: &mut Bench) -> Result<()> {
    beside_cpp(bench)?;
    for (job, words) in [
        ("cut, 1200 by 1200, two threads", "cut.game 1200,1200"),
        ("four, 300 by 300, two threads", "four.game 300,300"),
    ] {
        if bench.wants(job) {
            let solve = |threads: u32| {
                let words = format!("solve {words} --columns grundy --threads {threads}");
                bench.time(outplay(&words).current_dir(GAMES))
            };
            let one = solve(1)?;
            bench.compare(job, &solve(2)?.saying(&one.output)?, "one thread", &one, "");
        }
    }
    Ok(())
}

fn beside_cpp(bench: &Bench) -> Result<()> {
    let jobs = Vec::from_iter(JOBS.iter().filter(|job| bench.wants(job[0])));
    if jobs.is_empty() {
        return Ok(());
    }
    draw_lists(bench)?;
    let data = bench.folder.to_string_lossy();
    let programs = [bench.baseline("everyday.cpp")?, bench.baseline("lines.cpp")?];
    let mut logarithms = 0.0;
    for [name, command, baseline] in &jobs {
        let words = Vec::from_iter(baseline.split(' ').map(|word| word.replace("DATA", &data)));
        let program = &programs[usize::from(words[0] == "lines")];
        let theirs = bench.time(Command::new(program).args(&words[1..]).current_dir(GAMES))?;
        let answer =
            theirs.output.split_whitespace().last().ok_or("the baseline printed nothing")?;
        let answer =
            answer.parse::<i64>().map_or(format!(":\"{answer}\"}}"), |it| format!(":{it}}}"));
        let command = format!("{} --threads 1", command.replace("DATA", &shlex::try_quote(&data)?));
        let ours = bench.time(outplay(&command).current_dir(GAMES))?.saying(&answer)?;
        let target = if words[0] == "lines" { "0.3" } else { "0.7" };
        bench.compare(name, &ours, &format!("{}.cpp", words[0]), &theirs, target);
        logarithms += (theirs.seconds / ours.seconds).ln();
    }
    let mean = (logarithms / jobs.len() as f64).exp();
    println!("| the geometric mean of these {} | | | | {mean:.2} | 1 |", jobs.len());
    Ok(())
}
