//! One pile, and two alliances of players round a table.

use outplay_base::words::join;
use outplay_base::{Datum, Record, Result, Sink, UBig, number, refuse};
use outplay_core::front::{pattern, prose};
use outplay_core::impartial::MoveList;
use outplay_core::keys::BASIS;
use outplay_core::keys::{MOVE_COUNT, MOVES};
use outplay_core::play::Match;
use outplay_core::{Basis, Entry, Game, Key, Opened, Param, Params, QueryContext, Verb, positions};
use outplay_engines::alliances::{Circle, PileSweep};

const MAX_SEATS: u64 = 1_000_000;
const MAX_PILES_LISTED: usize = 10_000;
const MAX_RUNS_SHOWN: usize = 40;

pub const ENTRY: Entry = Entry {
    name: "alliance-nim",
    summary: "Two alliances round a table take from one pile",
    rules: "Players sit in a circle and in turn take from 1 to `max` tokens from one pile. Each \
        plays for alliance A or B. The alliance of whoever takes the last token loses, unless \
        last=wins. At pile 0 the seat before the mover counts as having taken it. A pile is \
        unsafe for a seat if that seat moves next and its alliance loses.\n\
        The winners at a pile follow from those at the `max` piles below, so a repeat proves a \
        period. That answers piles of any size, for any seating and any `max`.",
    source: "A. R. Kelly, One-pile misère Nim for three or more players, 2006, and Analysis of \
        one pile misère Nim for two alliances, 2011",
    verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play],
    params: &[
        Param::required(
            "alliances",
            "2,1",
            "the runs of seats, by turns A and B: 2,1,1,1 is AABAB",
        ),
        Param::required("max", "3", "the most that a move takes; 1 or more"),
        Param::new("first", "1", "the seat to move, from 1"),
        Param::new("last", "loses", "what taking the last token does: `loses` or `wins`"),
    ],
    keys: &[&[
        Key("position", "the pile"),
        Key("winner", "the alliance that wins, A or B"),
        Key("outcome", "N if the mover's alliance wins, P if it loses"),
        MOVES,
        MOVE_COUNT,
        Key("proved", "pattern: whether a period is proved"),
        Key("period", "pattern: the least period of `winner`; null unless proved"),
        Key("preperiod", "pattern: the first pile from which it repeats; null unless proved"),
        Key("unsafe", "pattern: the unsafe piles below preperiod + period, if at most 10,000"),
        BASIS,
    ]],
    examples: &[
        "solve alliance-nim alliances=2,1 max=2 5",
        "solve alliance-nim alliances=3,3 max=1e9 1e30",
        "table alliance-nim alliances=2,1 max=2 first=3 1..10",
        "pattern alliance-nim alliances=2,1,1,1 max=2",
    ],
    open,
};

fn open(params: &Params, context: &QueryContext) -> Result<Opened> {
    let teams = params.read("alliances", |text| {
        let runs = number::items(text)?.into_iter().map(|run| number::bounded(run, 1..=MAX_SEATS));
        let runs = runs.collect::<Result<Vec<u64>>>()?;
        if runs.len() < 2 || runs.iter().sum::<u64>() > MAX_SEATS {
            refuse!(
                "give two or more runs of seats, as in alliances=2,1; {MAX_SEATS} seats at most"
            );
        }
        Ok(runs
            .iter()
            .enumerate()
            .flat_map(|(run, &seats)| vec![run % 2 == 0; seats as usize])
            .collect::<Vec<_>>())
    })?;
    let most =
        params.read("max", |text| match number::natural(&params.one_int("max", text)?)? {
            most if most.is_zero() => refuse!("the least is 1"),
            most => Ok(most),
        })?;
    let seat = params.integer("first", 1..=teams.len() as u64)? as usize - 1;
    let last_wins = params.choice("last", &[("loses", false), ("wins", true)])?;
    if last_wins && context.misere {
        refuse!("--misere means last=loses, so it cannot go with last=wins");
    }
    Ok(Opened::other(Alliances {
        circle: Circle { teams, most, last_wins },
        seat,
        context: context.clone(),
    }))
}

struct Alliances {
    circle: Circle,
    seat: usize,
    context: QueryContext,
}

fn name(team: bool) -> &'static str {
    if team { "A" } else { "B" }
}

impl Game for Alliances {
    fn contest(&mut self, operands: &[String]) -> Result<Match<'_>> {
        let open =
            |pile| super::alliance_play::open(&self.circle, self.seat, &pile, &self.context.budget);
        read_pile(&operands.join(" ")).and_then(open)
    }

    fn answer(&mut self, verb: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        let context = &self.context;
        let seeks_period = !context.plain || verb == Verb::Pattern;
        let mut sweep =
            PileSweep::new(self.circle.clone(), self.seat, seeks_period, &context.budget)?;
        if verb == Verb::Pattern {
            pattern::refuse_position(operands)?;
            return out.put(self.pattern(&mut sweep)?);
        } else if verb == Verb::Solve {
            return positions::for_each_given(operands, context, out, |text, is_streamed, out| {
                let pile = &read_pile(text)?;
                let mut record = self.judge(&mut sweep, pile, true)?;
                record.prose = record
                    .prose
                    .map(|text| if is_streamed { format!("({pile}): {text}") } else { text });
                out.put(record)
            });
        }
        let ranges = number::ranges(&operands.join(" "))?;
        if ranges.len() != 1 {
            refuse!("{ONE_PILE} `1..30`");
        }
        positions::for_each_in(&ranges, 2048, &context.budget, |pile| {
            out.put(self.judge(&mut sweep, &pile[0], false)?)
        })
    }
}

const ONE_PILE: &str = "this game has one pile and no other heaps, as in";

fn read_pile(text: &str) -> Result<UBig> {
    let Ok([pile]) = <[UBig; 1]>::try_from(number::naturals(text)?) else {
        refuse!("{ONE_PILE} `17`")
    };
    Ok(pile)
}

impl Alliances {
    fn judge(&self, sweep: &mut PileSweep, pile: &UBig, is_whole: bool) -> Result<Record> {
        sweep.reach(Some(pile))?;
        let (team, winner, seat) =
            (self.circle.teams[self.seat], sweep.winners[0].at(pile), self.seat + 1);
        let mut record =
            Record::default().with("position", vec![pile.clone()]).with("winner", name(winner));
        record = record.with("outcome", if winner == team { "N" } else { "P" });
        if !is_whole && self.context.columns.is_empty() && !self.context.names(MOVE_COUNT.0) {
            return Ok(record);
        }
        let least_left = pile - pile.min(&self.circle.most);
        let runs = sweep.winners[1].runs(team, least_left, pile);
        let moves =
            MoveList::from_runs(runs, &self.context.budget, |first, index| vec![first + index])?;
        let (basis, grounds) = match sweep.winners[0].repeat_behind(pile) {
            Some(period) => (
                "period",
                format!(
                    "This rests on a proved period: in the end, all winners repeat every {period}."
                ),
            ),
            None => (Basis::Search.key(), Basis::Search.sentence()),
        };
        if is_whole && self.context.prose {
            let mut lines = vec![format!(
                "Alliance {} wins; seat {seat}, to move, is in alliance {}.",
                name(winner),
                name(team)
            )];
            let (spell, describe) = (
                |to: &Vec<UBig>| Some(prose::spell(&to.clone().into())),
                |to: &Vec<UBig>| format!("take {}", pile - &to[0]),
            );
            lines.extend(prose::winning_moves(&moves, spell, describe));
            record.prose = Some(format!("{}\n{grounds}", lines.join("\n")));
        }
        record.fields.extend(moves.keys("winning_moves"));
        Ok(record.with("basis", basis))
    }

    fn pattern(&self, sweep: &mut PileSweep) -> Result<Record> {
        let limit = self.context.limit.map(UBig::from);
        sweep.reach(limit.as_ref())?;
        let (winners, found) = (&sweep.winners[0], sweep.winners[0].period());
        let end = found
            .as_ref()
            .map_or_else(|| limit.unwrap_or_default() + 1u8, |(start, period)| start + period);
        let runs = winners.runs(!self.circle.teams[self.seat], UBig::ZERO, &end);
        let piles = runs.iter().flat_map(|(first, length)| {
            (0..usize::try_from(length).unwrap_or(usize::MAX)).map(move |step| first + step)
        });
        let piles: Vec<UBig> = piles.take(MAX_PILES_LISTED + 1).collect();
        let spell = |(first, length): &(UBig, UBig)| {
            if length.is_one() {
                first.to_string()
            } else {
                format!("{first}..{}", first + length - 1u8)
            }
        };
        let shown = if runs.is_empty() {
            "none".into()
        } else {
            join(runs.iter().take(MAX_RUNS_SHOWN).map(spell), ", ")
        };
        let shown = format!(
            "Unsafe piles below {end} for seat {}: {shown}{}",
            self.seat + 1,
            if runs.len() > MAX_RUNS_SHOWN { ", ..." } else { "." }
        );
        let prose = match &found {
            Some((start, period)) if period.is_one() => format!(
                "Proved: alliance {} wins every pile from {start} on.",
                name(winners.at(start))
            ),
            Some((start, period)) => {
                format!("Proved: from pile {start} on, the winners repeat with period {period}.")
            }
            None => "No period is proved within the limit; without --limit, one always is.".into(),
        };
        let grounds = if found.is_some() {
            "This rests on a proved period.".into()
        } else {
            Basis::Search.sentence()
        };
        Ok(Record { prose: Some(format!("{prose}\n{shown}\n{grounds}")), ..Record::default() }
            .with("proved", found.is_some())
            .with("period", Datum::or_null(found.clone().map(|(_, period)| period)))
            .with("preperiod", Datum::or_null(found.clone().map(|(start, _)| start)))
            .with(
                "unsafe",
                Datum::or_omitted(
                    (found.is_some() && piles.len() <= MAX_PILES_LISTED).then_some(piles),
                ),
            )
            .with("basis", if found.is_some() { "period" } else { "search" }))
    }
}
