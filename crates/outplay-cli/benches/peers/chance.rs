//! The spatial dilemma beside a plain simulation, and large rankings, searches and counts.

use crate::bench::{Bench, Result, Timing, outplay};
use serde_json::Value;
use std::fmt::Write;
use std::process::Command;

pub fn run(bench: &mut Bench) -> Result<()> {
    dilemma(bench, 4, "1.02", "0.1", 500)?;
    dilemma(bench, 24, "1.02", "2.4", 250)?;
    rank(bench, 400, "rating", "about 1 s")?;
    rank(bench, 2000, "rating", "")?;
    rank(bench, 2000, "rank", "no cliff")?;
    rank(bench, 4000, "rank", "")?;
    let jobs = [
        ("parrondo best=20", "\"gain\":\"3613392/47747645\""),
        ("parrondo best=28", "\"gain\":\"3613392/47747645\""),
        // The partitions of 60, and those of 1000 whose parts differ by at most 3.
        ("merge 1 copies=60", "\"states\":966467,"),
        ("merge 1 copies=1000 mod=3", &format!("\"states\":{},", narrow_partitions(1000))),
    ];
    for (job, answer) in jobs.into_iter().filter(|(job, _)| bench.wants(job)) {
        bench.report(
            job,
            &bench.time(&mut outplay(&format!("solve {job}")))?.saying(answer)?,
            "seconds",
        );
    }
    Ok(())
}

/// Counts them by their least part, which comes at least once, with the three sizes above it.
fn narrow_partitions(total: usize) -> u64 {
    let with_least = |least: usize| {
        let mut ways = vec![0; total + 1];
        ways[least] = 1;
        for part in least..=least + 3 {
            (part..=total).for_each(|sum| ways[sum] += ways[sum - part]);
        }
        ways[total]
    };
    (1..=total).map(with_least).sum()
}

fn dilemma(bench: &Bench, neighbours: u32, temptation: &str, noise: &str, half: u32) -> Result<()> {
    let job = format!("dilemma, size 400, {neighbours} neighbours, {} sweeps", 2 * half);
    if !bench.wants(&job) {
        return Ok(());
    }
    let arguments = format!("400 {neighbours} {temptation} {noise} 1 1 0 {half} {half} 1");
    let theirs =
        bench.time(Command::new(bench.baseline("dilemma.cpp")?).args(arguments.split(' ')))?;
    let density: f64 = theirs.output.split(' ').nth(1).unwrap_or("").parse()?;
    for (simd, target) in [("", "4"), ("avx2", ""), ("portable", "")] {
        let mut command = outplay(&format!(
            "simulate dilemma size=400 neighbours={neighbours} temptation={temptation} \
             noise={noise} relax={half} sweeps={half} --threads 1"
        ));
        let ours = bench.time(command.env("OUTPLAY_SIMD", simd))?.saying("\"absorbed\":false")?;
        if (numbers(&ours, "density")?[0] - density).abs() > 0.04 {
            return Err(format!("the densities differ: {} {}", ours.output, theirs.output).into());
        }
        bench.compare(format!("{job} {simd}").trim(), &ours, "dilemma.cpp", &theirs, target);
    }
    Ok(())
}

fn numbers(timing: &Timing, key: &str) -> Result<Vec<f64>> {
    let number =
        |line| Ok(serde_json::from_str::<Value>(line)?[key].as_f64().ok_or("no number")?);
    timing.output.lines().map(number).collect()
}

/// Fifteen games for each team, between random pairs.
fn rank(bench: &Bench, teams: usize, key: &str, target: &str) -> Result<()> {
    let job = format!("rank, {teams} teams, {} games, each {key}", 15 * teams);
    if !bench.wants(&job) {
        return Ok(());
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::from("home,away,home score,away score\n");
    for _ in 0..15 * teams {
        let home = random.usize(..teams);
        let away = (home + random.usize(1..teams)) % teams;
        let [first, second] = [home, away].map(|team| random.usize(..40) + team % 20);
        writeln!(text, "T{home},T{away},{first},{second}")?;
    }
    let path = bench.folder.join("season.csv");
    std::fs::write(&path, text)?;
    for (method, sum) in [("massey", 0.0), ("colley", teams as f64 / 2.0), ("markov", 1.0)] {
        let ours = bench.time(
            outplay(&format!("rank method={method} --columns player,{key},decimal")).arg(&path),
        )?;
        let ratings = numbers(&ours, "decimal")?;
        if ratings.len() != teams || (ratings.iter().sum::<f64>() - sum).abs() > 1e-8 {
            return Err(format!("the {method} ratings do not add up to {sum}").into());
        }
        bench.report(&format!("{job}, {method}"), &ours, target);
    }
    Ok(())
}
