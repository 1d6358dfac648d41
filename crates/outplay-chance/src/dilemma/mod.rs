//! The Prisoner's Dilemma on a lattice, with players who differ in how readily they are copied.

mod draws;
mod lattice;
mod picture;
#[cfg(test)]
mod tests;

use super::given;
use lattice::{Lattice, Model};
use outplay_base::clock;
use outplay_base::parallel;
use outplay_base::rational;
use outplay_base::words::{counted, quote};
use outplay_base::{Datum, Record, Result, Sink, number, refuse};
use outplay_core::params::refuse_misere;
use outplay_core::{Basis, Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_plot::Figure;

pub const ENTRY: Entry = Entry {
    name: "dilemma",
    summary: "The spatial Prisoner's Dilemma with two types of players, simulated",
    rules: "Each site of a torus starts as a cooperator or a defector with equal chances. With c \
        cooperating neighbours, a cooperator earns c and a defector temptation * c. A random \
        share of the sites is of type A, the rest of type B.\n\
        In one update a random site x copies a random neighbour y with the chance \
        f / (1 + exp((U(x) - U(y)) / noise)), where U is the payoff, and f is 1 if y is of type A \
        and the activity otherwise. A sweep is as many updates as there are sites. The share of \
        cooperators is recorded after each sweep, once the relaxation is over.",
    source: "G. Szabó and A. Szolnoki, Cooperation in spatial Prisoner's Dilemma with two types of \
        players for increasing number of neighbors, arXiv:0812.3244",
    verbs: &[Verb::Simulate],
    params: &[
        Param::new("size", "100", "the side of the torus"),
        Param::new("neighbours", "4", "4, 8 or 24"),
        Param::new("temptation", "1.02", "what a defector earns from each cooperator"),
        Param::new("noise", "0.1", "how often the worse payoff is copied; above 0"),
        Param::new("influential", "1", "the share of sites of type A"),
        Param::new("activity", "1", "the factor on the chance of copying a site of type B"),
        Param::new("self", "false", "whether a cooperator also earns 1 from itself"),
        Param::new("relax", "2000", "the sweeps before recording starts"),
        Param::new("sweeps", "1000", "the sweeps that are recorded"),
        Param::new("seed", "1", "the same seed repeats the run"),
        Param::new("runs", "1", "average over this many seeds, from seed= upwards"),
    ],
    keys: &[&[
        Key("density", "the mean share of cooperators over the recorded sweeps, and over the runs"),
        Key("standard_error", "the standard error of the density, from two runs or more"),
        Key("final", "the share of cooperators at the end, averaged over the runs"),
        Key("absorbed", "whether all the sites came to agree, in every run"),
        Key("updates_per_second", "the speed, which differs from one time to the next"),
        Key("size", "the parameter"),
        Key("neighbours", "the parameter"),
        Key("temptation", "the parameter"),
        Key("noise", "the parameter"),
        Key("influential", "the parameter"),
        Key("activity", "the parameter"),
        Key("self", "the parameter"),
        Key("relax", "the parameter"),
        Key("sweeps", "the parameter"),
        Key("seed", "the parameter"),
        Key("runs", "the parameter"),
        Key("basis", "what the answer rests on: simulation"),
    ]],
    examples: &[
        "simulate dilemma size=50 relax=200 sweeps=100",
        "simulate dilemma size=30 neighbours=8 temptation=1.2 noise=0.8 influential=0.2 \
        activity=0.05 relax=200 sweeps=100 runs=4",
    ],
    open: Dilemma::open,
};

const MAX_SIZE: u64 = 30_000;
const MAX_SWEEPS: u64 = 1_000_000_000_000;
const MAX_RUNS: u64 = 1_000_000_000;

struct Dilemma {
    model: Model,
    relax: u64,
    sweeps: u64,
    seed: u64,
    runs: u64,
    context: QueryContext,
}

struct Run {
    density: f64,
    last: f64,
    absorbed: bool,
    updates: f64,
}

fn real(text: &str) -> Result<f64> {
    match rational::float(&rational::parse(text)?) {
        number if number.abs() <= 1e100 => Ok(number),
        _ => refuse!("{} is too large; the most is 1e100", quote(text)),
    }
}

impl Dilemma {
    fn open(params: &Params, context: &QueryContext) -> Result<Opened> {
        refuse_misere(params, context)?;
        let model = Model {
            size: params.integer("size", 5..=MAX_SIZE)? as u32,
            neighbours: params.read("neighbours", |text| {
                match u32::try_from(number::integer(text)?) {
                    Ok(count @ (4 | 8 | 24)) => Ok(count),
                    _ => refuse!("a site has 4, 8 or 24 neighbours"),
                }
            })?,
            temptation: params.read("temptation", real)?,
            noise: params.read("noise", |text| match real(text)? {
                noise if noise > 0.0 => Ok(noise),
                _ => refuse!("the noise must be above 0"),
            })?,
            influential: params.read("influential", given::share)?,
            activity: rational::float(&params.read("activity", given::share)?),
            plays_itself: params.truth("self")?,
        };
        Ok(Opened::other(Self {
            model,
            relax: params.integer("relax", 0..=MAX_SWEEPS)?,
            sweeps: params.integer("sweeps", 1..=MAX_SWEEPS)?,
            seed: params.integer("seed", 0..=u64::MAX)?,
            runs: params.integer("runs", 1..=MAX_RUNS)?,
            context: context.clone(),
        }))
    }

    /// `watch` sees the share of cooperators after 0, 1, ... sweeps, until all agree.
    fn run(&self, seed: u64, watch: &mut dyn FnMut(u64, f64)) -> Result<(Run, Lattice<'_>)> {
        let (budget, total) = (&self.context.budget, self.relax + self.sweeps);
        let mut lattice = Lattice::new(&self.model, seed, self.context.plain, budget)?;
        let mut ticker = budget.ticker("sweeps", Some(total));
        let (mut done, mut recorded) = (0, 0u128);
        watch(0, lattice.share());
        while done < total && !lattice.is_absorbed() {
            lattice.sweep(&mut ticker, done)?;
            done += 1;
            watch(done, lattice.share());
            recorded += if done > self.relax { lattice.cooperators.into() } else { 0 };
        }
        recorded += u128::from(self.sweeps.min(total - done)) * u128::from(lattice.cooperators);
        let sites = u128::from(self.model.size.pow(2));
        let run = Run {
            density: recorded as f64 / (sites * u128::from(self.sweeps)) as f64,
            last: lattice.share(),
            absorbed: lattice.is_absorbed(),
            updates: (sites * u128::from(done)) as f64,
        };
        Ok((run, lattice))
    }
}

fn refuse_operands(operands: &[String]) -> Result<()> {
    if let Some(word) = operands.first() {
        refuse!("dilemma takes only parameters, such as size=200, and {} is not one", quote(word));
    }
    Ok(())
}

impl Game for Dilemma {
    fn plot(&mut self, operands: &[String]) -> Result<Option<Figure>> {
        refuse_operands(operands)?;
        self.picture().map(Some)
    }

    fn answer(&mut self, _: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        refuse_operands(operands)?;
        let started = clock::now();
        let (mut count, mut density, mut squares) = (0.0, 0.0, 0.0);
        let (mut last, mut absorbed, mut updates) = (0.0, 0u64, 0.0);
        let job = |run: u64| Ok(self.run(self.seed.wrapping_add(run), &mut |_, _| ())?.0);
        parallel::in_order(self.runs, &self.context.budget, &job, &mut |run| {
            // Welford's running mean and sum of squared deviations.
            let deviation = run.density - density;
            count += 1.0;
            density += deviation / count;
            squares += deviation * (run.density - density);
            (last, updates) = (last + run.last, updates + run.updates);
            absorbed += u64::from(run.absorbed);
            Ok(())
        })?;
        let speed = updates / started.elapsed().as_secs_f64().max(1e-9);
        let error = (self.runs > 1).then(|| (squares / (count - 1.0) / count).sqrt());
        let last = last / count;

        let spread = error.map_or(String::new(), |error| {
            format!(", with a standard error of {error:.4} over {} runs", self.runs)
        });
        let ending = match (absorbed, self.runs) {
            (0, _) => format!("At the end it is {last:.4}."),
            (_, 1) => {
                format!("The {} died out.", if last == 0.0 { "cooperators" } else { "defectors" })
            }
            _ => format!(
                "At the end it is {last:.4}; one strategy died out in {}.",
                counted(absorbed, "run")
            ),
        };
        let prose = format!("The mean share of cooperators is {density:.4}{spread}.\n{ending}");
        let model = &self.model;
        let record = Record::default()
            .with("density", Datum::Float(density))
            .with("standard_error", Datum::or_omitted(error.map(Datum::Float)))
            .with("final", Datum::Float(last))
            .with("absorbed", absorbed == self.runs)
            .with("updates_per_second", Datum::Float(speed.round()))
            .with("size", model.size)
            .with("neighbours", model.neighbours)
            .with("temptation", Datum::Float(model.temptation))
            .with("noise", Datum::Float(model.noise))
            .with("influential", Datum::Float(rational::float(&model.influential)))
            .with("activity", Datum::Float(model.activity))
            .with("self", model.plays_itself)
            .with("relax", self.relax)
            .with("sweeps", self.sweeps)
            .with("seed", self.seed)
            .with("runs", self.runs);
        out.put(Basis::Simulation.conclude(record, Some(prose)))
    }
}
