//! `OINK` is the path of Oink's binary, with its extra tools beside it, and `OINK_EXAMPLES` that
//! of its folder of games. Without them only the random games are timed, with no peer.

use crate::bench::{Bench, Result, Timing, succeed};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// Those of Oink's solvers that are the fastest on some game here. The last keeps a count for
/// each vertex and priority, which is too much for the random games.
const SOLVERS: [&str; 8] = ["zlk", "rtl", "tl", "npp", "fpj", "fpi", "dtl", "psi"];

const HARD_FAMILIES: [(&str, u32); 10] = [
    ("tc", 20),
    ("tc+", 20),
    ("counter_core", 1000),
    ("counter_dp", 1000),
    ("counter_m", 1000),
    ("counter_ortl", 1000),
    ("counter_qpt", 1000),
    ("counter_rob", 50),
    ("counter_rr", 1000),
    ("counter_symsi", 1000),
];

pub fn run(bench: &Bench) -> Result<()> {
    let oink = std::env::var_os("OINK").map(|path| Oink { bench, program: path.into() });
    let game = bench.folder.join("game.pg");
    for (arguments, solvers, target) in [
        ("1000000 1000 2 5 0 1", &SOLVERS[..7], "3"),
        ("1000000 10000 1 2 0 1", &SOLVERS[..7], "3"),
    ] {
        let job = format!("random_parity {arguments}");
        if bench.wants(&job) {
            generate(bench, arguments, &game)?;
            match &oink {
                Some(oink) => oink.race(&job, &game, solvers, target)?,
                None => bench.report(&job, &bench.time(&mut solve(&game))?, ""),
            }
        }
    }
    hard_seeds(bench, &game)?;
    let Some(oink) = oink else { return Ok(()) };
    for (family, size) in HARD_FAMILIES {
        let job = format!("hard family {family} {size}");
        if bench.wants(&job) {
            let mut generator = Command::new(oink.program.with_file_name(family));
            succeed(generator.arg(size.to_string()).stdout(File::create(&game)?))?;
            oink.race(&job, &game, &SOLVERS, "0.2, or under 0.1 s")?;
        }
    }
    match std::env::var_os("OINK_EXAMPLES") {
        Some(folder) if bench.wants("Oink's examples") => oink.examples(Path::new(&folder)),
        _ => Ok(()),
    }
}

fn generate(bench: &Bench, arguments: &str, game: &Path) -> Result<()> {
    let mut generator = Command::new(bench.baseline("random_parity.c")?);
    succeed(generator.args(arguments.split(' ')).stdout(File::create(game)?))
}

/// Seeds on which each single algorithm is slow, beside an ordinary one.
fn hard_seeds(bench: &Bench, game: &Path) -> Result<()> {
    let time = |seed: u32| {
        generate(bench, &format!("1000000 10000 1 2 0 {seed}"), game)?;
        bench.time(&mut solve(game))
    };
    let mut ordinary = None;
    for seed in [2, 5, 7] {
        let job = format!("random_parity 1000000 10000 1 2 0 {seed}");
        if bench.wants(&job) {
            let first = ordinary.take().map_or_else(|| time(1), Ok)?;
            bench.compare(&job, &time(seed)?, "outplay on seed 1", ordinary.insert(first), "0.2");
        }
    }
    Ok(())
}

fn on_parity_game(verb: &str, game: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outplay"));
    command.args([verb, "parity", "--threads", "1"]).arg(game).stdout(Stdio::null());
    command
}

/// It prints both regions and the strategies, where Oink prints a summary.
fn solve(game: &Path) -> Command {
    let mut command = on_parity_game("solve", game);
    command.arg("--json");
    command
}

/// One run's time; infinite if it fails.
fn seconds(command: &mut Command) -> f64 {
    let started = Instant::now();
    succeed(command).map_or(f64::INFINITY, |()| started.elapsed().as_secs_f64())
}

struct Oink<'a> {
    bench: &'a Bench,
    program: PathBuf,
}

impl Oink<'_> {
    fn solve(&self, game: &Path, solver: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.arg(game).args([&format!("--{solver}"), "--workers=-1"]).stdout(Stdio::null());
        command
    }

    /// Fails unless both programs' verifiers accept our solution.
    fn check(&self, game: &Path) -> Result<()> {
        let solution = self.bench.folder.join("game.sol");
        succeed(solve(game).arg(format!("solution={}", solution.display())))?;
        succeed(on_parity_game("verify", game).arg(&solution))?;
        let mut peer = self.solve(game, "tl");
        peer.args(["--no", "--verify", "--sol"]).arg(&solution).stdout(Stdio::piped());
        match String::from_utf8(peer.output()?.stdout)? {
            log if log.contains("solution verified") => Ok(()),
            log => Err(format!("Oink rejects our solution of {}: {log}", game.display()).into()),
        }
    }

    /// Each solver gets as long as the best one before it took, and at most `limit` seconds.
    fn fastest(&self, game: &Path, solvers: &[&'static str], limit: f64) -> &'static str {
        let mut best = (limit, solvers[0]);
        for &solver in solvers.iter().filter(|_| solvers.len() > 1) {
            let (mut command, peer) = (Command::new("timeout"), self.solve(game, solver));
            command.arg(best.0.to_string()).arg(peer.get_program()).args(peer.get_args());
            let taken = seconds(command.stdout(Stdio::null()));
            best = if taken < best.0 { (taken, solver) } else { best };
        }
        best.1
    }

    fn race(&self, job: &str, game: &Path, solvers: &[&'static str], target: &str) -> Result<()> {
        self.check(game)?;
        let ours = self.bench.time(&mut solve(game))?;
        let solver = self.fastest(game, solvers, 0.5 + 10.0 * ours.seconds);
        let theirs =
            self.bench.time(&mut self.solve(game, solver))?.saying("total solving time")?;
        self.bench.compare(job, &ours, &format!("Oink {solver}"), &theirs, target);
        Ok(())
    }

    fn examples(&self, folder: &Path) -> Result<()> {
        let mut games = Vec::new();
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            self.check(&entry.path())?;
            games.push((entry.metadata()?.len(), entry.path()));
        }
        games.sort_by(|a, b| b.cmp(a));
        let solvers = ["tl", "npp", "zlk", "fpj"];
        let (mut ours, mut theirs) = (Vec::new(), solvers.map(|_| Vec::new()));
        let best = |mut run: Command| (0..3).map(|_| seconds(&mut run)).fold(f64::MAX, f64::min);
        // Taking turns on each game keeps a slow spell of the machine from falling on one side.
        for (_, game) in &games {
            ours.push(best(solve(game)));
            for (times, solver) in theirs.iter_mut().zip(solvers) {
                times.push(best(self.solve(game, solver)));
            }
        }
        for (count, which, target) in [(games.len(), "all", "1.5"), (10, "the largest", "")] {
            let total = |times: &[f64]| Timing {
                seconds: times.iter().take(count).sum(),
                output: String::new(),
            };
            let totals = theirs.iter().map(|times| total(times)).zip(solvers);
            let (best, solver) =
                totals.min_by(|a, b| a.0.seconds.total_cmp(&b.0.seconds)).ok_or("no solver")?;
            let job = format!("Oink's examples, {which} {count}, one process each");
            self.bench.compare(&job, &total(&ours), &format!("Oink {solver}"), &best, target);
        }
        Ok(())
    }
}
