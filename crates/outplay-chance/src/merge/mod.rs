//! Replace two numbers by their sum, and count the ways that the game can go.

mod picture;
mod sweep;
#[cfg(test)]
mod tests;

use super::given;
use outplay_base::parallel;
use outplay_base::words::counted;
use outplay_base::{Datum, Error, IBig, Record, Result, Sink, number, refuse};
use outplay_core::keys::BASIS;
use outplay_core::positions::for_each_given;
use outplay_core::{Basis, Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_plot::Figure;
use std::collections::BTreeMap;
use sweep::MultisetSweep;

pub const ENTRY: Entry = Entry {
    name: "merge",
    summary: "Replace two numbers by their sum: count the plays and the states",
    rules: "A position is a multiset of integers, or of residues under mod=. A move replaces two \
        elements by their sum, so the choices never change who moves last. A play is a sequence \
        of multisets: two moves with the same result are one move.\n\
        `table merge 1..20` has a row for each number of copies of the list start=.",
    source: "C. Ji, Enumerative properties of posets corresponding to a certain class of games \
        of no strategy, J. Integer Seq. 20 (2017), 17.5.1",
    verbs: &[Verb::Solve, Verb::Table],
    params: &[
        Param::new("mod", "0", "the modulus; 0 for integers"),
        Param::new("stop", "1", "the game ends when this many elements remain"),
        Param::new("copies", "1", "for `solve`, how often the whole list is repeated"),
        Param::new("start", "1", "for `table`, the list that is repeated"),
    ],
    keys: &[&[
        Key("copies", "how often the list is repeated"),
        Key("outcome", "N if the player to move makes the last move, otherwise P"),
        Key("total", "the sum of the elements, reduced"),
        Key("levels", "the number of states after 0, 1, ... moves"),
        Key("states", "the multisets that can be reached, the start and the ends included"),
        Key("edges", "the pairs of states that are one move apart"),
        Key("ends", "the states in which the game can end"),
        Key("openings", "the paths of any length, 0 too, from the start"),
        Key("endings", "the paths of any length, 0 too, from any state to an end"),
        Key("plays", "the paths from the start to an end"),
        BASIS,
    ]],
    examples: &[
        "solve merge 1,1,1,1,1",
        "solve merge 0,1 copies=20 mod=3",
        "table merge mod=3 1..10",
    ],
    open: Merge::open,
};

const MAX_ELEMENTS: u64 = 10_000_000;
/// No sum, and no difference of two sums, leaves 64 bits.
const MAX_SIZE: u64 = (1 << 62) - 1;

struct Merge {
    modulus: i64,
    stop: u64,
    params: Params,
    context: QueryContext,
}

impl Merge {
    fn open(params: &Params, context: &QueryContext) -> Result<Opened> {
        let modulus = params.integer("mod", 0..=MAX_SIZE)? as i64;
        let stop = params.integer("stop", 1..=u64::MAX)?;
        params.expect_ints(&["copies"])?;
        Ok(Opened::other(Self { modulus, stop, params: params.clone(), context: context.clone() }))
    }

    fn reduce(&self, number: IBig) -> IBig {
        match self.modulus {
            0 => number,
            modulus => (number % modulus).rem_euclid(modulus).into(),
        }
    }

    fn list(&self, text: &str) -> Result<Vec<IBig>> {
        let items = number::items(text)?;
        if items.is_empty() {
            refuse!("give the numbers to merge, as in 1,1,2");
        }
        items.into_iter().map(|item| Ok(self.reduce(number::integer(item)?))).collect()
    }

    /// The distinct elements in order, with their counts.
    fn start(&self, list: &[IBig], copies: u64) -> Result<Vec<(i64, u32)>> {
        let elements = list.len() as u64 * copies;
        if self.stop > elements {
            refuse!(
                "stop={} is more than the {} at the start",
                self.stop,
                counted(elements, "element")
            );
        }
        if elements > MAX_ELEMENTS {
            return Err(Error::limit(format!(
                "the start is past the limit of {MAX_ELEMENTS} elements"
            )));
        }
        let size: IBig = list.iter().map(|element| element * element.signum() * copies).sum();
        if self.modulus == 0 && size > MAX_SIZE.into() {
            return Err(Error::limit("the sizes of the elements add up past the limit of 2^62"));
        }
        let mut counts = BTreeMap::new();
        for element in list.iter().flat_map(i64::try_from) {
            *counts.entry(element).or_default() += copies as u32;
        }
        Ok(counts.into_iter().collect())
    }

    fn record(&self, record: Record, list: &[IBig], copies: u64) -> Result<Record> {
        let context = &self.context;
        let start = self.start(list, copies)?;
        let moves = list.len() as u64 * copies - self.stop;
        let sweep = MultisetSweep {
            modulus: self.modulus,
            with_endings: context.wants("endings"),
            budget: &context.budget,
        };
        let counts = sweep.run(&start, moves)?;
        let first_wins = (moves % 2 == 1) != context.misere;
        let (states, ends) = (counts.levels.iter().sum::<u64>(), counts.levels[moves as usize]);
        let prose = format!(
            "The player to move {} however the game goes: it lasts {}.\nIt has {} through {}, with {} and {}.\n{}",
            if first_wins { "wins" } else { "loses" },
            counted(moves, "move"),
            counted(&counts.plays, "play"),
            counted(states, "state"),
            counted(counts.edges, "edge"),
            counted(ends, "end"),
            Basis::Search.sentence()
        );
        Ok(Record { prose: Some(prose), ..record }
            .with("outcome", if first_wins { "N" } else { "P" })
            .with("total", self.reduce(list.iter().sum::<IBig>() * copies))
            .with("levels", counts.levels)
            .with("states", states)
            .with("edges", counts.edges)
            .with("ends", ends)
            .with("openings", counts.openings)
            .with("endings", Datum::or_omitted(sweep.with_endings.then_some(counts.endings)))
            .with("plays", counts.plays))
    }

    fn table(&self, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        self.params.refuse_unused(&["copies"], "`table`, whose range is the number of copies")?;
        let list = self.params.read("start", |text| self.list(text))?;
        let (first, last) =
            given::rows(operands, "number of copies", 1..=MAX_ELEMENTS)?.into_inner();
        self.start(&list, last)?;
        let job = |row: u64| {
            self.record(Record::default().with("copies", first + row), &list, first + row)
        };
        parallel::in_order(last - first + 1, &self.context.budget, &job, &mut |mut row| {
            row.fields.retain(|(key, _)| !self.context.prose_only || *key != "levels");
            out.put(Record { prose: None, ..row })?;
            out.flush()
        })
    }
}

impl Game for Merge {
    fn plot(&mut self, operands: &[String]) -> Result<Option<Figure>> {
        if given::is_range(operands) {
            return Ok(None);
        }
        self.params.refuse_unused(&["start"], "a list; give it alone, as in `plot merge 0,1`")?;
        let (list, copies) =
            (self.list(&operands.join(" "))?, self.params.integer("copies", 1..=MAX_ELEMENTS)?);
        let start = self.start(&list, copies)?;
        let sweep = MultisetSweep {
            modulus: self.modulus,
            with_endings: false,
            budget: &self.context.budget,
        };
        picture::draw(&sweep, start, list.len() as u64 * copies - self.stop).map(Some)
    }

    fn answer(&mut self, verb: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        if verb == Verb::Table {
            return self.table(operands, out);
        }
        self.params
            .refuse_unused(&["start"], "`solve`; give the list itself, as in `solve merge 0,1`")?;
        let copies = self.params.integer("copies", 1..=MAX_ELEMENTS)?;
        for_each_given(operands, &self.context, out, |text, _, out| {
            let record = self.record(Record::default(), &self.list(text)?, copies)?;
            out.put(record.with("basis", Basis::Search.key()))
        })
    }
}
