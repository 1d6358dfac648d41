//! The sentences of an answer.

use super::moves::Move;
use super::solution::{Demand, Found, Solution};
use super::values::{Added, ValueReport};
use super::{Front, Placed, Position, name_of_part};
use crate::Basis;
use crate::move_list::MoveList;
use crate::partizan::Summary;
use outplay_base::words::{join, printable};
use outplay_base::{Datum, Result, UBig};
use outplay_engines::partizan::{Side, Store};
use outplay_engines::period::Period;
use outplay_engines::states::WIN;

/// How many winning moves the text shows besides the first.
const OTHERS_SHOWN: usize = 8;

/// A position as people write it.
pub fn spell(position: &Datum) -> String {
    match position {
        Datum::List(items) if matches!(items[..], [Datum::List(_) | Datum::Text(_), ..]) => {
            join(items.iter().map(spell), " + ")
        }
        Datum::List(items) if !items.is_empty() => {
            format!("({})", join(items.iter().map(spell), ", "))
        }
        Datum::Int(number) => number.to_string(),
        Datum::Symbol(word) if !word.is_empty() => word.to_string(),
        Datum::Text(text) if !text.is_empty() => printable(text),
        _ => "nothing".into(),
    }
}

fn partizan_verdict(outcome: u8) -> Option<&'static str> {
    Some(match outcome {
        b'N' => "Whoever starts wins (an N-position).",
        b'P' => "Whoever starts loses (a P-position).",
        b'L' => "Left wins, whoever starts (an L-position).",
        b'R' => "Right wins, whoever starts (an R-position).",
        _ => return None,
    })
}

/// None for a number whose value is told, which says it all.
fn heat(worth: &ValueReport, is_value_told: bool) -> Option<String> {
    let Summary { heat, stops: [left, right], .. } = worth.summary.as_ref()?;
    let heat = match heat {
        Some([temperature, _]) if is_value_told && temperature.sign().is_lt() => return None,
        Some([temperature, mean]) => {
            format!("The temperature is {temperature} and the mean {mean}")
        }
        None => "The temperature and the mean have too many digits to give".into(),
    };
    Some(format!("{heat}; Left's stop is {left} and Right's {right}."))
}

/// The value, or a sentence that says why it is not told.
fn value_text(
    store: &mut Store,
    worth: &ValueReport,
) -> Result<std::result::Result<String, String>> {
    Ok(match worth.value.map(|value| store.text(value)).transpose()? {
        Some(Some(text)) => Ok(text),
        Some(None) => Err("The value is too long to print: over 100,000 characters.".into()),
        None if matches!(worth.terms, Some(Added::Searched)) => {
            Err("The value would take a long search; --columns value insists on it.".into())
        }
        None => Err("The value is out of reach.".into()),
    })
}

pub(super) fn of_value(store: &mut Store, worth: &ValueReport) -> Result<String> {
    let text = value_text(store, worth)?;
    let (heat, text) = (heat(worth, text.is_ok()), text.unwrap_or_else(|why| why));
    let verdict = partizan_verdict(worth.outcome.letter().as_bytes()[0]).unwrap_or_default();
    Ok(heat.map_or(text.clone(), |heat| format!("{text}\n{verdict}\n{heat}")))
}

/// After a position that is written with dots, a full stop would read as a cell.
fn sentence(words: String) -> String {
    let last = words.rsplit(' ').next().unwrap_or_default();
    if last.contains(['.', '#']) { words } else { words + "." }
}

/// The sentences about the winning moves of an impartial game, if there are any. What a move
/// leaves may have no spelling.
pub fn winning_moves<P: Ord>(
    moves: &MoveList<P>,
    spell: impl Fn(&P) -> Option<String>,
    describe: impl Fn(&P) -> String,
) -> Vec<String> {
    let mut lines = vec![match moves.some().first().map(|to| (describe(to), spell(to))) {
        Some((words, Some(left))) => sentence(format!("Winning move: {words}, leaving {left}")),
        Some((words, None)) => format!("Winning move: {words}."),
        None => return Vec::new(),
    }];
    let others = moves.all().and_then(|all| all.get(1..)).unwrap_or_default();
    if (1..=OTHERS_SHOWN).contains(&others.len()) {
        lines.push(match others.iter().map(spell).collect::<Option<Vec<_>>>() {
            Some(left) => sentence(format!("It also wins to leave {}", join(left, " or "))),
            None => format!("It also wins to {}.", join(others.iter().map(describe), "; or ")),
        });
    } else if let Some(count) = moves.count().filter(|&count| *count > UBig::ONE) {
        lines.push(format!("There are {count} winning moves."));
    }
    lines
}

impl Front {
    /// The sentence that says who wins, or by how much.
    pub fn verdict(&mut self, parts: &[Placed]) -> Result<String> {
        let (demand, found) = (Demand::default(), &mut Found::default());
        Solution { front: self, parts, demand, found }.verdict()
    }

    /// A move as a command.
    fn describe(&self, from: &Position, Move { place, step, .. }: &Move) -> String {
        let Placed { game, part } = &from.parts[*place];
        let left = || spell(&self.write_parts(*game, &step.left));
        let own =
            step.left.first().and_then(|to| self.games[*game].component.describe_move(part, to));
        let words = match self.only_file() {
            Some(rules) => {
                let line = rules.line(rules.moves[step.rule].span);
                format!("leave {}, by the rule on line {line}", left())
            }
            None => own.unwrap_or_else(|| format!("move to {}", left())),
        };
        if from.parts.len() > 1 { format!("in {}, {words}", name_of_part(*place)) } else { words }
    }

    /// What a move leaves, with the names of the games in a sum.
    fn leaving(&self, from: &Position, next: &Move) -> Option<String> {
        let labels = Vec::from_iter(self.games.iter().map(|game| game.label()));
        let after = from.after(self, next)?;
        let part = |(it, shown): (&Placed, &Datum)| match after.len() {
            1 => spell(shown),
            _ => format!("{}{}", labels[it.game], spell(shown)),
        };
        Some(join(from.parts.iter().zip(&after).map(part), " + "))
    }

    fn tell_moves(&self, from: &Position, side: usize, moves: &MoveList<Move>) -> Vec<String> {
        let (kind, name) = (self.kind, Side::BOTH[side].name());
        let noun = if kind.is_scored { "best move" } else { "winning move" };
        let whose = if kind.is_partizan { format!(" for {name}") } else { String::new() };
        let Some(first) = moves.some().first() else {
            return vec![match moves.count() {
                None => format!("Finding a {noun}{whose} is out of reach."),
                Some(_) if self.context.misere => {
                    format!("There is no move{whose}, and in misère play that wins.")
                }
                Some(_) => format!("Play is over, so there is no move{whose}."),
            }];
        };
        let words = self.describe(from, first);
        let several = moves.count().filter(|count| **count > UBig::ONE);
        if self.only_file().is_some() {
            return vec![match (several, moves.count()) {
                (Some(count), _) => format!("One of {count} {noun}s{whose}: {words}."),
                (_, Some(_)) => format!("The {noun}{whose}: {words}."),
                _ => format!("A {noun}{whose}: {words}."),
            }];
        } else if !kind.is_partizan {
            return winning_moves(moves, |it| self.leaving(from, it), |it| self.describe(from, it));
        }
        // A position may end in a dot, so no full stop follows it.
        let end = self.leaving(from, first).map_or(".".into(), |to| format!(", leaving {to}"));
        vec![match (several, moves.count()) {
            (Some(count), _) => format!("One of {name}'s {count} winning moves: {words}{end}"),
            (_, Some(_)) => format!("{name}'s winning move: {words}{end}"),
            _ => format!("A winning move for {name}: {words}{end}"),
        }]
    }
}

impl Solution<'_> {
    fn verdict(&mut self) -> Result<String> {
        Ok(match (self.front.kind.is_scored, self.front.kind.is_partizan) {
            (true, false) => format!("The margin of the player to move is {}.", self.margin(0)?),
            (true, true) => {
                let [left, right] = [self.margin(0)?, self.margin(1)?];
                format!("Left's margin is {left} if Left starts, and {right} if Right starts.")
            }
            (false, false) => match self.outcome()? {
                b'N' => "The player to move wins (an N-position).",
                b'P' => "The player to move loses against best play (a P-position).",
                b'D' => "It is a draw: with best play neither player wins.",
                _ => "The outcome is unknown: it depends on play past the `unknown` horizon.",
            }
            .into(),
            (false, true) if let Some(verdict) = partizan_verdict(self.outcome()?) => {
                verdict.into()
            }
            (false, true) => {
                let [left, right] = [self.winner(0)?, self.winner(1)?].map(|winner| match winner {
                    b'L' => "Left wins",
                    b'R' => "Right wins",
                    b'D' => "it is a draw",
                    _ => "the outcome is unknown",
                });
                format!("If Left starts, {left}; if Right starts, {right}.")
            }
        })
    }

    pub(super) fn prose(&mut self, from: &Position) -> Result<String> {
        let (mut lines, needs) = (vec![self.verdict()?], self.needs());
        if let Some(worth) = &self.found.worth {
            let store = self.front.terms(self.parts)?.1;
            let text = needs.value.then(|| value_text(store, worth)).transpose()?;
            let heat = heat(worth, matches!(text, Some(Ok(_))));
            lines.extend(
                text.map(|it| it.map_or_else(|why| why, |it| format!("The value is {it}."))),
            );
            lines.extend(heat);
        }
        for side in 0..self.front.sides() {
            if self.front.kind.is_scored || self.result(side)? == WIN {
                let moves = self.best_moves(side)?.clone();
                lines.extend(self.front.tell_moves(from, side, &moves));
            }
        }
        if self.front.has_grundy() {
            let name =
                if self.front.context.misere { "misère Grundy value" } else { "Grundy value" };
            lines.push(match self.grundy(self.demand.grundy)? {
                Some(grundy) => format!("The {name} is {grundy}."),
                None => {
                    format!("The {name} would take a long search; --columns grundy insists on it.")
                }
            });
        }
        let basis = self.basis();
        if let ([Placed { game, part }], true) = (self.parts, self.front.has_values()) {
            let (terms, store) = self.front.terms(self.parts)?;
            if let Some(values) = terms.games[*game].component.values() {
                lines.extend(values.remarks(store, part)?);
            }
            self.front.take_basis();
        }
        let has_summary = self.found.worth.as_ref().is_some_and(|it| it.summary.is_some());
        lines.push(match basis {
            Basis::Period(Period { preperiod, period }) if self.front.kind.is_partizan && !has_summary => format!(
                "This rests on a proved period: from heap {preperiod} on, outcomes repeat every {period}."
            ),
            Basis::Period(Period { preperiod, period }) if self.found.theory.is_some() => format!(
                "This rests on a proved period: from heap {preperiod} on, the elements of the misère quotient repeat every {period}."
            ),
            basis => basis.sentence(),
        });
        Ok(lines.join("\n"))
    }
}
