//! Patterns that race to appear in a random text.

mod automaton;
mod overlaps;
mod picture;
mod reply;
mod source;
#[cfg(test)]
mod tests;

use super::given;
use automaton::Automaton;
use outplay_base::rational::{RBig, readable, sum};
use outplay_base::words::{counted, join, printable};
use outplay_base::{Budget, Datum, Record, Result, Sink, number, refuse};
use outplay_core::keys::BASIS;
use outplay_core::params::{choice, refuse_misere};
use outplay_core::{Basis, Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_plot::Figure;
use overlaps::Overlaps;
use source::{LetterSource, MAX_LETTERS, Pattern};

pub const ENTRY: Entry = Entry {
    name: "penney",
    summary: "Whose pattern comes first in a run of coin tosses",
    rules: "Letters are drawn independently until the text ends with some player's pattern, and \
        that player wins. There may be any number of patterns, of any lengths; one alone gives \
        its waiting time.\n\
        A pattern with another inside it, anywhere but at its very end, cannot win. If one is \
        the end of another, both may finish on one draw, and ties= says who wins.\n\
        `table penney patterns=HHT,THH 1..20` gives the chance of ending on each draw.",
    source: "J. and P. Vrbik, Playing several patterns against one another, arXiv:1507.01322",
    verbs: &[Verb::Solve, Verb::Table],
    params: &[
        Param::new("alphabet", "HT", "the letters"),
        Param::optional("p", "the letters' chances, or the first one's of two; equal if not given"),
        Param::new("ties", "share", "who wins when several finish at once: share or longest"),
        Param::optional("reply", "find the best patterns of this length for one more player"),
        Param::optional("patterns", "the patterns, for `table`"),
    ],
    keys: &[&[
        Key("patterns", "the patterns"),
        Key("win", "each pattern's chance to win; in a table, to win on that draw"),
        Key("tie", "the chance that several patterns finish at once"),
        Key("mean", "the mean number of draws"),
        Key("variance", "the variance of the number of draws"),
        Key("value", "the highest chance that a reply can have"),
        Key("replies", "the replies that have it"),
        Key("flips", "a number of draws"),
        Key("probability", "the chance of ending on exactly that draw"),
        BASIS,
    ]],
    examples: &[
        "solve penney HHT,THH",
        "solve penney HTHH reply=4",
        "solve penney ACGT,TATA,GG alphabet=ACGT p=0.3,0.2,0.2,0.3",
        "table penney patterns=HHT,THH 1..8",
    ],
    open: Penney::open,
};

const MAX_FLIPS: u64 = 1_000_000;
/// With more patterns, the chain's sparse equations beat the full table of overlaps.
const MAX_OVERLAPPED: usize = 200;
const MAX_SHOWN: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ties {
    Share,
    Longest,
}

#[derive(Debug, PartialEq)]
struct Odds {
    win: Vec<RBig>,
    tie: RBig,
    mean: RBig,
    /// Only if it was asked for.
    variance: Option<RBig>,
}

/// All but the patterns.
struct Race {
    source: LetterSource,
    ties: Ties,
    plain: bool,
    budget: Budget,
}

impl Race {
    fn odds(&self, patterns: &[Pattern], with_variance: bool) -> Result<(Odds, Basis)> {
        if !self.plain
            && patterns.len() <= MAX_OVERLAPPED
            && let Some(overlaps) = Overlaps::new(patterns, self)?
        {
            let basis = Basis::Theorem("the equations of the patterns' overlaps");
            return Ok((overlaps.odds(with_variance, &self.budget)?, basis));
        }
        Ok((Automaton::new(patterns, self)?.odds(with_variance, &self.budget)?, Basis::Search))
    }
}

struct Penney {
    race: Race,
    params: Params,
    context: QueryContext,
}

impl Penney {
    fn open(params: &Params, context: &QueryContext) -> Result<Opened> {
        refuse_misere(params, context)?;
        let rules = [("share", Ties::Share), ("longest", Ties::Longest)];
        let ties = params.read("ties", |text| choice("rule for ties", text, &rules))?;
        let (source, budget) = (LetterSource::read(params)?, context.budget.clone());
        let race = Race { source, ties, plain: context.plain, budget };
        params.expect_ints(&["reply"])?;
        Ok(Opened::other(Self { race, params: params.clone(), context: context.clone() }))
    }

    fn solve(&self, text: &str) -> Result<Record> {
        let patterns = self.race.source.patterns(text)?;
        let names: Vec<String> = patterns.iter().map(|each| self.race.source.spell(each)).collect();
        let record = Record::default().with("patterns", texts(&names));
        let reply = self.params.optional("reply", |text| number::bounded(text, 1..=MAX_LETTERS))?;
        let (record, prose, basis) = if let Some(length) = reply {
            let (value, replies, basis) = reply::best(&self.race, &patterns, length as usize)?;
            let more = if replies.len() > MAX_SHOWN { ", ..." } else { "" };
            let list = join(replies.iter().take(MAX_SHOWN).map(|name| shown(name)), ", ") + more;
            let prose = match replies.len() {
                1 => format!(
                    "The best reply is {list}, which wins with chance {}.",
                    readable(&value)
                ),
                count => format!(
                    "The {count} best replies win with chance {}: {list}.",
                    readable(&value)
                ),
            };
            (record.with("value", value).with("replies", texts(&replies)), prose, basis)
        } else {
            let (odds, basis) = self.race.odds(&patterns, self.context.wants("variance"))?;
            let prose = if self.context.prose { verdict(&names, &odds) } else { String::new() };
            let record = record.with("win", odds.win).with("tie", odds.tie).with("mean", odds.mean);
            (record.with("variance", Datum::or_omitted(odds.variance)), prose, basis)
        };
        Ok(basis.conclude(record, Some(prose)))
    }
}

fn texts(names: &[String]) -> Datum {
    Datum::list(names.iter().cloned().map(Datum::Text))
}

fn shown(name: &str) -> String {
    match name.char_indices().nth(40) {
        Some((cut, _)) => printable(&name[..cut]) + "...",
        None => printable(name),
    }
}

fn verdict(names: &[String], odds: &Odds) -> String {
    let most = odds.win.iter().fold(&odds.win[0], Ord::max);
    let leaders: Vec<usize> = (0..names.len()).filter(|&at| odds.win[at] == *most).collect();
    let leader = shown(&names[leaders[0]]);
    let mut lines = vec![match (names.len(), leaders.len()) {
        (1, _) => format!("The mean wait for {leader} is {} draws.", readable(&odds.mean)),
        (all, best) if all == best => "All the patterns have the same chance.".into(),
        _ if most.is_one() => format!("{leader} always wins."),
        (2, _) if *most.denominator() < 1_000_000u32.into() => {
            let (wins, losses) = (most.numerator(), most.denominator() - most.numerator());
            format!("{leader} is the favourite, by {wins} to {losses}.")
        }
        (_, 1) => format!("{leader} is the favourite."),
        (_, best) => format!("{} share the best chance.", counted(best, "pattern")),
    }];
    if names.len() > 1 {
        let chance = |(name, win): (&String, _)| {
            format!("{} wins with chance {}.", shown(name), readable(win))
        };
        lines.extend(names.iter().zip(&odds.win).map(chance));
        if !odds.tie.is_zero() {
            lines.push(format!("Several finish at once with chance {}.", readable(&odds.tie)));
        }
        lines.push(format!("The mean number of draws is {}.", readable(&odds.mean)));
    }
    lines.extend(
        odds.variance.iter().map(|variance| format!("Its variance is {}.", readable(variance))),
    );
    lines.join("\n")
}

impl Game for Penney {
    fn plot(&mut self, operands: &[String]) -> Result<Option<Figure>> {
        self.params.refuse_unused(&["reply"], "`plot`")?;
        let (range, words): (Vec<_>, Vec<_>) =
            operands.iter().cloned().partition(|word| word.contains(".."));
        let read = || given::rows(&range, "number of draws", 0..=MAX_FLIPS);
        let draws = (!range.is_empty()).then(read).transpose()?;
        let text = match self.params.optional("patterns", |text| Ok(text.to_string()))? {
            Some(_) if !words.is_empty() => {
                refuse!("give the patterns once, as in `plot penney HHT,THH 1..20`")
            }
            text => text.unwrap_or(words.join(" ")),
        };
        self.picture(&text, draws).map(Some)
    }

    fn answer(&mut self, verb: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        match (verb, self.params.optional("patterns", |text| Ok(text.to_string()))?) {
            (Verb::Table, Some(text)) => {
                self.params.refuse_unused(&["reply"], "`table`")?;
                let flips = given::rows(operands, "number of draws", 0..=MAX_FLIPS)?;
                let automaton = Automaton::new(&self.race.source.patterns(&text)?, &self.race)?;
                automaton.for_each_draw(flips, &self.context.budget, &mut |flips, win| {
                    let (row, probability) = (Record::default(), sum(&win));
                    out.put(
                        row.with("flips", flips).with("probability", probability).with("win", win),
                    )
                })
            }
            (Verb::Table, None) => {
                refuse!("give patterns=, as in `table penney patterns=HHT,THH 1..20`")
            }
            (_, Some(text)) if operands.is_empty() => out.put(self.solve(&text)?),
            (_, Some(_)) => refuse!("give the patterns once, as in `solve penney HHT,THH`"),
            (_, None) => {
                let letters = String::from_iter(&self.race.source.alphabet);
                given::for_each_word_position(
                    operands,
                    &letters,
                    &self.context,
                    out,
                    &mut |text, out| out.put(self.solve(text)?),
                )
            }
        }
    }
}
