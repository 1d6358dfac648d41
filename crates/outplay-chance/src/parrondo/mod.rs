//! Two fair or losing games that win when they take turns.

mod aperiodic;
mod best;
mod picture;
mod rules;
#[cfg(test)]
mod tests;

use super::given;
use aperiodic::Order;
use outplay_base::rational::{self, RBig, readable};
use outplay_base::words::{counted, quote};
use outplay_base::{Datum, Error, Record, Result, Sink, number, refuse};
use outplay_core::keys::BASIS;
use outplay_core::params::{choice, refuse_misere};
use outplay_core::{Basis, Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_engines::markov::Cycle;
use outplay_plot::Figure;
use rules::ParrondoChain;

pub const ENTRY: Entry = Entry {
    name: "parrondo",
    summary: "Two losing games of chance that win when played in turn",
    rules: "Each round the capital goes up or down by 1. Rule A wins with the chance a. Rule B \
        wins with a chance that depends on the capital modulo the length of b, or on the last few \
        results if history= is given.\n\
        A pattern such as ABABB repeats for ever, leftmost letter first. In its place give mix=, \
        best=, sequence= or slope=. `table parrondo 1..12` has the best pattern of each length.",
    source: "J. M. Luck, Parrondo games as disordered systems, arXiv:1905.04140",
    verbs: &[Verb::Solve, Verb::Table],
    params: &[
        Param::new("a", "1/2", "rule A's chance of a win"),
        Param::new("b", "1/10,3/4,3/4", "rule B's chances, by the capital modulo their number"),
        Param::optional(
            "history",
            "rule B's 2^Q chances, by the last Q results in binary (win 1, oldest first)",
        ),
        Param::new("start", "0", "the first capital or history"),
        Param::new("bias", "0", "is taken from every chance"),
        Param::optional("mix", "each round is B with this chance"),
        Param::optional("best", "find the pattern of highest gain with at most this many letters"),
        Param::optional("sequence", "play in the order fibonacci, thue-morse or rudin-shapiro"),
        Param::optional("slope", "round t, from 1, is B when floor((t+1) slope) > floor(t slope)"),
        Param::optional(
            "rounds",
            "the rounds for `capital`, or for sequence= and slope= (there 1000000)",
        ),
    ],
    keys: &[&[
        Key("pattern", "the order of the rules"),
        Key("length", "its number of letters"),
        Key("gain", "the mean profit a round in the long run"),
        Key("decimal", "the same as a float; for sequence= and slope=, over the given rounds"),
        Key("variance", "the variance of the capital over the rounds, in the long run"),
        Key("paradox", "whether the gain is positive though neither rule's alone is"),
        Key("capital", "the exact mean profit after the given rounds"),
        BASIS,
    ]],
    examples: &[
        "solve parrondo ABABB",
        "solve parrondo mix=1/2 bias=0.005 rounds=10",
        "solve parrondo best=8 history=9/10,1/4,1/4,7/10",
        "solve parrondo sequence=fibonacci",
        "table parrondo 1..6",
    ],
    open: Parrondo::open,
};

/// The exact numbers grow by a few digits with each letter and each round.
const MAX_EXACT_ROUNDS: u64 = 100_000;
const MAX_FLOAT_ROUNDS: u64 = 1_000_000_000_000;
const ORDERS: [&str; 4] = ["mix", "best", "sequence", "slope"];
const CHAIN: Basis = Basis::Theorem("the limit laws of a finite Markov chain, solved exactly");

struct Parrondo {
    rules: ParrondoChain,
    params: Params,
    context: QueryContext,
}

impl Parrondo {
    fn open(params: &Params, context: &QueryContext) -> Result<Opened> {
        refuse_misere(params, context)?;
        let rules = ParrondoChain::read(params, &context.budget)?;
        params.expect_ints(&["best", "rounds"])?;
        Ok(Opened::other(Self { rules, params: params.clone(), context: context.clone() }))
    }

    fn rounds(&self, allowed: std::ops::RangeInclusive<u64>) -> Result<Option<u64>> {
        self.params.optional("rounds", |text| number::bounded(text, allowed))
    }

    /// Adds the keys that all periodic and random orders have. `subject` opens the verdict.
    fn describe(&self, record: Record, cycle: &Cycle, subject: &str) -> Result<Record> {
        let rounds = self.rounds(0..=MAX_EXACT_ROUNDS)?;
        let (gain, variance) = match self.context.wants("variance") {
            true => cycle.gain_and_variance().map(|(gain, variance)| (gain, Some(variance)))?,
            false => (cycle.gain()?, None),
        };
        let mut paradox = gain > RBig::ZERO;
        for is_b in [false, true] {
            paradox = paradox && self.rules.cycle(&[is_b]).gain()? <= RBig::ZERO;
        }
        let mut record = record
            .with("gain", &gain)
            .with("decimal", Datum::Float(rational::float(&gain)))
            .with("variance", Datum::or_omitted(variance.as_ref()))
            .with("paradox", paradox);
        let mut prose = match gain.cmp(&RBig::ZERO) {
            std::cmp::Ordering::Greater => format!("{subject} gains {} a round", readable(&gain)),
            std::cmp::Ordering::Less => format!("{subject} loses {} a round", readable(&-gain)),
            std::cmp::Ordering::Equal => format!("{subject} is fair in the long run"),
        };
        prose += if paradox { ", though neither A nor B gains alone." } else { "." };
        if let Some(variance) = variance {
            prose += &format!("\nThe variance grows by {} a round.", readable(&variance));
        }
        if let Some(rounds) = rounds {
            let capital = cycle.earnings(rounds as usize)?;
            let rounds = counted(rounds, "round");
            prose += &format!("\nThe mean profit after {rounds} is {}.", readable(&capital));
            record = record.with("capital", capital);
        }
        Ok(Record { prose: Some(prose), ..record })
    }

    fn periodic(&self, word: &[bool], role: &str) -> Result<Record> {
        let pattern: String = word.iter().map(|&is_b| if is_b { 'B' } else { 'A' }).collect();
        let shown = if word.len() > 60 { "The pattern" } else { &pattern };
        let subject = format!("{shown}{role}");
        let record = Record::default().with("pattern", Datum::Symbol(pattern.into()));
        self.describe(record.with("length", word.len()), &self.rules.cycle(word), &subject)
    }

    fn aperiodic(&self, order: Order) -> Result<Record> {
        let rounds = self.rounds(1..=MAX_FLOAT_ROUNDS)?.unwrap_or(1_000_000);
        let gain = aperiodic::gain(&self.rules, order, rounds)?;
        let prose = format!(
            "The mean profit is {gain:.9} a round over the first {}.",
            counted(rounds, "round")
        );
        Ok(Record { prose: Some(prose), ..Record::default() }.with("decimal", Datum::Float(gain)))
    }

    /// The answer when a parameter gives the order of play.
    fn by_parameter(&self) -> Result<Record> {
        let params = &self.params;
        if let Some(share) = params.optional("mix", given::share)? {
            let (round, subject) =
                (self.rules.mixture(&share), format!("B with chance {share}, else A,"));
            let cycle = Cycle { rounds: vec![&round], ..self.rules.cycle(&[]) };
            return Ok(rest_on(self.describe(Record::default(), &cycle, &subject)?, CHAIN));
        }
        if let Some(most) =
            params.optional("best", |text| number::bounded(text, 1..=best::LONGEST))?
        {
            self.rounds(0..=MAX_EXACT_ROUNDS)?;
            let word = best::word(&self.rules, 1..=most as usize, self.context.plain)?;
            let role = format!(", the best pattern of up to {},", counted(most, "letter"));
            return Ok(rest_on(self.periodic(&word, &role)?, Basis::Search));
        }
        let order = match params.optional("slope", given::share)? {
            Some(slope) => Order::slope(&slope),
            None => params.read("sequence", |text| choice("sequence", text, &Order::NAMED))?(),
        };
        let basis = Basis::Theorem("the law of a Markov chain, followed in floats");
        Ok(rest_on(self.aperiodic(order)?, basis))
    }
}

fn rest_on(mut record: Record, basis: Basis) -> Record {
    let prose = record.prose.take();
    basis.conclude(record, prose)
}

/// True for B.
fn read_word(text: &str) -> Result<Vec<bool>> {
    let letter = |letter: char| match letter {
        'A' | 'a' => Ok(false),
        'B' | 'b' => Ok(true),
        _ => refuse!("{} is not a pattern of the letters A and B, such as ABABB", quote(text)),
    };
    let word: Vec<bool> =
        given::words(text).flat_map(str::chars).map(letter).collect::<Result<_>>()?;
    if word.is_empty() {
        refuse!("give a pattern such as ABABB, or one of mix=, best=, sequence= and slope=");
    }
    if word.len() as u64 > MAX_EXACT_ROUNDS {
        return Err(Error::limit(format!(
            "the pattern is past the limit of {MAX_EXACT_ROUNDS} letters"
        )));
    }
    Ok(word)
}

impl Game for Parrondo {
    fn plot(&mut self, operands: &[String]) -> Result<Option<Figure>> {
        if given::is_range(operands) {
            return Ok(None);
        }
        let mut answers = Vec::new();
        if !operands.is_empty() || ORDERS.iter().any(|name| self.params.has(name)) {
            self.answer(Verb::Solve, operands, &mut answers)?;
        }
        self.picture(given::at_most_one(&answers)?).map(Some)
    }

    fn answer(&mut self, verb: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        if verb == Verb::Table {
            self.params
                .refuse_unused(&ORDERS, "`table`, which finds the best pattern of each length")?;
            for length in given::rows(operands, "length", 1..=best::LONGEST)? {
                let word =
                    best::word(&self.rules, length as usize..=length as usize, self.context.plain)?;
                let mut row = Record { prose: None, ..self.periodic(&word, "")? };
                row.fields.swap(0, 1);
                row.fields.retain(|(key, _)| !self.context.prose_only || *key != "variance");
                out.put(row)?;
                out.flush()?;
            }
            return Ok(());
        }
        match ORDERS.iter().filter(|name| self.params.has(name)).count() {
            0 => given::for_each_word_position(
                operands,
                "AB",
                &self.context,
                out,
                &mut |text, out| out.put(rest_on(self.periodic(&read_word(text)?, "")?, CHAIN)),
            ),
            1 if operands.is_empty() => out.put(self.by_parameter()?),
            _ => refuse!("give just one of a pattern, mix=, best=, sequence= and slope="),
        }
    }
}
