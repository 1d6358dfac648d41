//! The dialogue: one line of input is one command, and each reply is a record.

use super::opponent::Opponent;
use super::{Match, Move, Moves, Payoff, State, scene, sum, typed};
use crate::command::{Answerer, Command};
use crate::move_list::MAX_LISTED;
use crate::{QueryContext, graph};
use hashbrown::HashMap;
use outplay_base::input::{Input, Reading};
use outplay_base::or_try_insert;
use outplay_base::words::{counted, join, quote};
use outplay_base::{Datum, Record, Result, Sink, refuse};

/// Where play can be endless, a position that comes this often ends it.
const REPETITIONS: usize = 3;
const MAX_MOVES_SHOWN: usize = 40;

pub fn run(
    command: &Command,
    answerer: &mut Answerer,
    context: &QueryContext,
    out: &mut dyn Sink,
) -> Result<()> {
    let operands = &command.parts[0].1;
    if !context.columns.is_empty() {
        refuse!("--columns does not go with `play`");
    } else if command.parts.iter().any(|(_, operands)| *operands == ["-"]) {
        refuse!("`play` reads moves from standard input, so it cannot read the position there");
    }
    let game = match answerer {
        Answerer::Front(front) => sum::open(front, command, context)?,
        Answerer::OnGraphs(game) => {
            game.contest(graph::single(&command.games[0], operands, context)?, context)?
        }
        Answerer::Other(game) => game.contest(operands)?,
    };
    Session::new(game, context, out).play()
}

#[derive(Clone)]
struct Moment {
    state: State,
    side: usize,
    /// The points of side 0 so far, less those of side 1.
    margin: i128,
}

struct Session<'a, 'g> {
    game: Match<'g>,
    opponent: Opponent,
    /// The person's side.
    person: usize,
    now: Moment,
    earlier: Vec<Moment>,
    /// Those that were taken back count too.
    moves_made: usize,
    has_explained: bool,
    /// Whether the moves at hand are only some of the legal ones.
    is_partial: bool,
    /// Opened at the first question, since opening waits for a line.
    input: Option<Input>,
    context: &'a QueryContext,
    out: &'a mut dyn Sink,
}

fn event(kind: &'static str, prose: String) -> Record {
    Record { prose: Some(prose), ..Record::default() }.with("event", kind)
}

fn names<'m>(moves: impl ExactSizeIterator<Item = &'m Move>) -> Datum {
    let is_short = moves.len() <= MAX_LISTED;
    Datum::or_omitted(is_short.then(|| Datum::list(moves.map(|it| Datum::Text(it.name.clone())))))
}

impl<'a, 'g> Session<'a, 'g> {
    fn new(game: Match<'g>, context: &'a QueryContext, out: &'a mut dyn Sink) -> Self {
        Self {
            now: Moment { state: game.start.clone(), side: 0, margin: 0 },
            game,
            opponent: Opponent::new(&context.budget),
            person: context.second.into(),
            earlier: Vec::new(),
            moves_made: 0,
            has_explained: false,
            is_partial: false,
            input: None,
            context,
            out,
        }
    }

    fn play(mut self) -> Result<()> {
        loop {
            let Moment { state, side, .. } = self.now.clone();
            let is_now = |moment: &&Moment| moment.side == side && moment.state == state;
            let is_repeated =
                |_: &Payoff| self.earlier.iter().filter(is_now).count() + 1 >= REPETITIONS;
            if let Some(worth) = self.game.endless.filter(is_repeated) {
                return self
                    .end(worth.turned(side == 1), "The same position has come three times:");
            }
            let moves = self.legal_moves()?;
            if moves.list.is_empty() {
                let worth = self.game.contest.ending(&state, side)?;
                return self.end(worth, "The game is over:");
            } else if let Some(name) = self.still_to_replay().first() {
                let unlisted = self.unlisted_move(name)?;
                let mut legal = moves.list.iter().chain(&unlisted);
                let Some(next) = legal.find(|next| next.name == *name) else {
                    refuse!("the move {} is illegal where it was played", quote(name));
                };
                self.make(next)?;
            } else if side != self.person {
                self.out.flush()?;
                let (next, _) =
                    self.opponent.choose(&mut self.game, (&state, side), &moves.list)?;
                self.make(next)?;
            } else if !self.take_turn(&moves.list)? {
                return self.out.put(event("quit", "The game is left unfinished.".into()));
            }
        }
    }

    /// Of moves with one name, that with the most gain stands for all.
    fn legal_moves(&mut self) -> Result<Moves> {
        let Moment { state, side, .. } = &self.now;
        let mut moves =
            Moves::of(&mut *self.game.contest, state, *side, true, &self.context.budget)?;
        self.is_partial = moves.is_partial;
        let mut places = HashMap::<String, usize>::new();
        for next in std::mem::take(&mut moves.list) {
            let place = *places.entry(next.name.clone()).or_insert(moves.list.len());
            match moves.list.get_mut(place) {
                Some(kept) if kept.gain > next.gain => {}
                Some(kept) if kept.gain == next.gain => {
                    let is_elsewhere = |it: &(usize, _)| kept.picks.iter().all(|own| own.0 != it.0);
                    let others = Vec::from_iter(next.picks.into_iter().filter(is_elsewhere));
                    kept.picks.extend(others);
                }
                Some(kept) => *kept = next,
                None => moves.list.push(next),
            }
            moves.ticker.work(256)?;
        }
        Ok(moves)
    }

    fn still_to_replay(&self) -> &'a [String] {
        self.context.played.as_ref().and_then(|all| all.get(self.moves_made..)).unwrap_or(&[])
    }

    /// Adds the position as data, for a program that draws it.
    fn with_scene(&self, record: Record) -> Result<Record> {
        if self.context.played.is_none() || !self.still_to_replay().is_empty() {
            return Ok(record);
        }
        let [now, start] = [&self.now.state, &self.game.start].map(|it| self.game.contest.show(it));
        Ok(record.with("scene", scene::scene(&now.drawing, &start.drawing, &self.context.budget)?))
    }

    fn make(&mut self, next: &Move) -> Result<()> {
        let Moment { side, margin, .. } = self.now;
        let (player, subject) =
            if side == self.person { ("you", "You") } else { ("opponent", "I") };
        self.moves_made += 1;
        let margin = margin + i128::from(next.gain) * if side == 0 { 1 } else { -1 };
        let after = Moment { state: next.to.clone(), side: next.next_side(side), margin };
        self.earlier.push(std::mem::replace(&mut self.now, after));
        let record = event("move", format!("{subject} {}.", next.in_full())).with("player", player);
        self.out.put(self.with_scene(record.with("move", Datum::Text(next.name.clone())))?)
    }

    /// False if the person has left.
    fn take_turn(&mut self, moves: &[Move]) -> Result<bool> {
        self.offer(moves)?;
        loop {
            self.out.flush()?;
            let input = or_try_insert(&mut self.input, || self.context.open("-", Reading::Live))?;
            let Some(line) = input.line()?.map(|line| line.trim().to_owned()) else {
                return Ok(false);
            };
            self.context.budget.check()?;
            match &*line.to_lowercase() {
                "" => {}
                "quit" | "exit" => return Ok(false),
                "help" | "?" => self.list("help", self.legal_moves_are(), Vec::from_iter(moves))?,
                "hint" => self.hint(moves)?,
                "undo" => return self.undo().map(|()| true),
                _ if let Some(next) = self.unlisted_move(&line)? => {
                    return self.make(&next).map(|()| true);
                }
                _ => {
                    let mut ticker = self.context.budget.ticker("moves", None);
                    let tick = || ticker.work(2048);
                    let (verdict, listed) = match typed::meant(
                        &line,
                        moves,
                        self.game.ignores_order,
                        self.context.catalog,
                        tick,
                    )? {
                        found if found.len() == 1 => {
                            return self.make(found[0]).map(|()| true);
                        }
                        found if found.is_empty() => (
                            format!("is illegal. {}", self.legal_moves_are()),
                            Vec::from_iter(moves),
                        ),
                        found => ("fits several legal moves".into(), found),
                    };
                    self.list("illegal", &format!("{} {verdict}", quote(&line)), listed)?;
                }
            }
        }
    }

    fn legal_moves_are(&self) -> &'static str {
        match self.is_partial {
            true => "Type the position that your move leaves. Some of the legal moves are",
            false => "The legal moves are",
        }
    }

    fn unlisted_move(&mut self, text: &str) -> Result<Option<Move>> {
        let mut found = Moves::new(true, &self.context.budget);
        if self.is_partial {
            self.game.contest.typed_move(&self.now.state, self.now.side, text, &mut found)?;
        }
        Ok(found.list.pop())
    }

    fn offer(&mut self, moves: &[Move]) -> Result<()> {
        let shown = self.game.contest.show(&self.now.state);
        let role = self.game.roles.map(|roles| format!(", as {}", roles[self.person]));
        let mut lines =
            vec![format!("Your move{}:", role.unwrap_or_default()), shown.drawing.to_string()];
        if !std::mem::replace(&mut self.has_explained, true) {
            let Move { name, words, .. } = &moves[0];
            let forms =
                if words == name { quote(name) } else { join([quote(name), quote(words)], " or ") };
            lines.push(format!("Type a move, such as {forms}; or hint, undo or quit."));
        }
        let record = event("turn", lines.join("\n")).with("position", Datum::Text(shown.name));
        let listed = if self.is_partial { Datum::Omitted } else { names(moves.iter()) };
        let has_choices = self.context.played.is_some() && listed != Datum::Omitted;
        let mut record = self.with_scene(record.with("moves", listed))?;
        if has_choices {
            let Match { contest, ignores_order, .. } = &self.game;
            let (show, budget) = (|next: &Move| contest.show(&next.to), &self.context.budget);
            let choices = scene::choices(&shown.drawing, moves, *ignores_order, show, budget)?;
            record = record.with("choices", choices);
        }
        self.out.put(record)
    }

    fn list(&mut self, kind: &'static str, lead: &str, moves: Vec<&Move>) -> Result<()> {
        let shown =
            moves.iter().take(MAX_MOVES_SHOWN).map(|next| format!("\n  {}", next.in_full()));
        let hidden = moves.len().saturating_sub(MAX_MOVES_SHOWN);
        let more = if hidden > 0 { format!("\n  and {hidden} more") } else { String::new() };
        let record = event(kind, format!("{lead}:{}{more}", join(shown, "")));
        self.out.put(record.with("moves", names(moves.into_iter())))
    }

    fn hint(&mut self, moves: &[Move]) -> Result<()> {
        let Moment { state, side, .. } = &self.now;
        let (next, worth) = self.opponent.choose(&mut self.game, (state, *side), moves)?;
        let (worth, key, datum) = self.result(worth);
        let prospect = match worth {
            Payoff::Win => "That wins.".into(),
            Payoff::Loss => "Best play beats every move, but that one holds out.".into(),
            Payoff::Draw => "That keeps the draw.".into(),
            Payoff::Unknown => "That is not known to win or to lose.".into(),
            Payoff::Margin(score) => format!("Best play ends with {}.", self.spell_score(score)),
        };
        let record = event("hint", format!("Hint: {}. {prospect}", next.in_full()));
        self.out.put(record.with("move", Datum::Text(next.name.clone())).with(key, datum))
    }

    fn undo(&mut self) -> Result<()> {
        let place = self.earlier.iter().rposition(|moment| moment.side == self.person);
        let Some(moment) = place.and_then(|place| self.earlier.drain(place..).next()) else {
            return self.out.put(event("undo", "You have made no move to take back.".into()));
        };
        self.now = moment;
        self.out.put(event("undo", "Your last move is taken back.".into()))
    }

    /// From a worth for the side to move: the person's result or the score, also as a key.
    fn result(&self, worth: Payoff) -> (Payoff, &'static str, Datum) {
        let viewer = self.game.score.map_or(self.person, |(side, _)| side);
        let worth = worth.turned(self.now.side == 1).plus(self.now.margin).turned(viewer == 1);
        let (key, datum) = match worth {
            Payoff::Win => ("result", "win".into()),
            Payoff::Loss => ("result", "loss".into()),
            Payoff::Draw => ("result", "draw".into()),
            Payoff::Unknown => ("result", "unknown".into()),
            Payoff::Margin(score) if score > Payoff::INFINITE / 2 => ("score", Datum::Null),
            Payoff::Margin(score) => ("score", score.into()),
        };
        (worth, key, datum)
    }

    fn spell_score(&self, score: i128) -> String {
        match self.game.score {
            _ if score > Payoff::INFINITE / 2 => "infinity".into(),
            Some((_, "")) => score.to_string(),
            Some((_, unit)) => counted(score, unit),
            None => format!("{score:+} for you"),
        }
    }

    fn end(&mut self, worth: Payoff, reason: &str) -> Result<()> {
        let (worth, key, datum) = self.result(worth);
        let verdict = match worth {
            Payoff::Win => "You win.".into(),
            Payoff::Loss => "You lose.".into(),
            Payoff::Draw => "Draw.".into(),
            Payoff::Unknown => "The rules leave the result unknown.".into(),
            Payoff::Margin(score) => format!("The score is {}.", self.spell_score(score)),
        };
        let shown = self.game.contest.show(&self.now.state);
        let drawing = shown.drawing.to_string();
        let lines = [reason, &drawing, &verdict].into_iter().filter(|line| !line.is_empty());
        let record = event("end", join(lines, "\n")).with("position", Datum::Text(shown.name));
        self.out.put(self.with_scene(record.with(key, datum))?)
    }
}
