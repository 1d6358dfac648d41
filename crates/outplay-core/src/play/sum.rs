//! Any position of the front, in `play`. A state has a slot for each part that was typed, which
//! holds the sorted parts that moves have left of it. The parts of one rules file share a slot.

use super::picks::picks;
use super::{
    Contest, MAX_MOVES, Match, Move, Moves, Payoff, Shown, State, Verdict, draw, joined, parts,
    too_many_moves,
};
use crate::QueryContext;
use crate::command::Command;
use crate::component::{Listing, MoveBuffer, Need, Notation};
use crate::front::{Front, Placed};
use crate::impartial::wording::describe_amounts;
use bytemuck::cast_slice;
use outplay_base::Result;
use outplay_base::words::ordinal;
use outplay_engines::states::{DRAW, LOSS, WIN};

struct SumContest<'a> {
    front: &'a mut Front,
    game_of_slot: Vec<usize>,
    has_warned: bool,
    context: QueryContext,
}

fn slot<'a>(parts: impl Iterator<Item = &'a [i64]>) -> State {
    let mut parts = Vec::from_iter(parts);
    parts.sort_unstable();
    joined(parts.into_iter().map(cast_slice))
}

fn parts_in(slot: &[u64]) -> impl Iterator<Item = &[i64]> {
    parts(slot).into_iter().map(cast_slice)
}

pub fn open<'a>(
    front: &'a mut Front,
    command: &Command,
    context: &QueryContext,
) -> Result<Match<'a>> {
    let (start, kind) = (front.read(&command.parts, context)?.parts, front.kind);
    let size = if front.only_file().is_some() { start.len() } else { 1 };
    let slots =
        Vec::from_iter(start.chunks(size).map(|all| slot(all.iter().map(|it| &it.part[..]))));
    let ignores_order = slots.len() == 1 && front.component().ignores_order(&start[0].part);
    let game_of_slot = start.iter().step_by(size).map(|placed| placed.game).collect();
    let contest = SumContest { front, game_of_slot, has_warned: false, context: context.clone() };
    let game = Match::new(contest, joined(slots.iter().map(Vec::as_slice)));
    let game = Match { endless: kind.may_cycle.then_some(Payoff::Draw), ignores_order, ..game };
    Ok(if kind.is_partizan { game.left_and_right(context.second) } else { game })
}

impl SumContest<'_> {
    /// 0 for Left or in an impartial game, and 1 for Right.
    fn player(&self, side: usize) -> usize {
        usize::from(self.front.kind.is_partizan && (side == 1) != self.context.second)
    }

    fn worth(&self, result: i64) -> Payoff {
        match result {
            _ if self.front.kind.is_scored => Payoff::Margin(result.into()),
            WIN | LOSS => Payoff::of(result == WIN),
            DRAW => Payoff::Draw,
            _ => Payoff::Unknown,
        }
    }

    fn placed(&self, state: &[u64]) -> Vec<Placed> {
        let slots = parts(state).into_iter().zip(&self.game_of_slot);
        slots
            .flat_map(|(slot, &game)| {
                parts_in(slot).map(move |it| Placed { game, part: it.into() })
            })
            .collect()
    }

    fn options(
        &mut self,
        place: usize,
        part: &[i64],
        side: usize,
    ) -> Result<(MoveBuffer, Listing)> {
        let (mut moves, player) =
            (MoveBuffer::new(MAX_MOVES, &self.context.budget), self.player(side));
        let game = &mut self.front.games[place];
        match game.component.options(part, game.own_side(player), &mut moves)? {
            Listing::Partial if game.ruling(part, Need::Unwanted)?.is_some() => {
                Ok((moves, Listing::Partial))
            }
            Listing::Partial if game.turn_to_law(part, Need::Unwanted)? => {
                self.options(place, part, side)
            }
            Listing::Partial => Err(too_many_moves()),
            listing => Ok((moves, listing)),
        }
    }

    fn show_slot(&self, place: usize, slot: &[u64]) -> Shown {
        let component = &self.front.games[self.game_of_slot[place]].component;
        draw::side_by_side(parts_in(slot).map(|part| component.show(part)).collect())
    }

    /// Adds the moves that `options` gives for the part in each place of the whole sum.
    fn add_moves(
        &mut self,
        from: &[u64],
        side: usize,
        moves: &mut Moves,
        options: &mut dyn FnMut(&mut Self, usize) -> Result<MoveBuffer>,
    ) -> Result<()> {
        let (slots, mut done) = (parts(from), 0);
        let named = slots.iter().enumerate().filter(|_| moves.are_named);
        let names = Vec::from_iter(named.map(|(place, slot)| self.show_slot(place, slot).name));
        for (place, own) in slots.iter().enumerate() {
            let (game, own) = (self.game_of_slot[place], Vec::from_iter(parts_in(own)));
            for (index, part) in own.iter().enumerate() {
                let (player, summand) = (self.player(side), &mut self.front.games[game]);
                let own_side = summand.own_side(player);
                let ways = moves.are_named.then(|| picks(&mut *summand.component, part, own_side));
                let ways = ways.transpose()?.unwrap_or_default();
                done += 1;
                for option in options(self, done - 1)?.options.iter() {
                    let ways = option.parts().next().and_then(|to| ways.get(to));
                    let ways = ways.map_or(&[][..], Vec::as_slice);
                    let others = own[..index].iter().chain(&own[index + 1..]).copied();
                    let left = slot(others.chain(option.parts()));
                    let to = joined(
                        slots[..place]
                            .iter()
                            .copied()
                            .chain([&left[..]])
                            .chain(slots[place + 1..].iter().copied()),
                    );
                    let names = || {
                        let name = self.show_slot(place, &left).name
                            + if option.again { " again" } else { "" };
                        let gain = (option.gain != 0).then(|| format!("gain {} and ", option.gain));
                        let component = &self.front.games[game].component;
                        let words =
                            option.parts().next().and_then(|to| component.describe_move(part, to));
                        let picked = ways.first().map(|way| {
                            let within = format!(" in the {} part", ordinal(index + 1));
                            let gain =
                                (option.gain != 0).then(|| format!(" and gain {}", option.gain));
                            let rest = (own.len() > 1).then_some(within).into_iter().chain(gain);
                            format!("play {}{}", way.words, String::from_iter(rest))
                        });
                        let words = words.or(picked).unwrap_or_else(|| {
                            format!("{}move to {name}", gain.unwrap_or_default())
                        });
                        match slots.len() {
                            1 => [name, words],
                            _ => [
                                [&names[..place], &[name], &names[place + 1..]]
                                    .concat()
                                    .join(" + "),
                                format!("{words} in the {} part", ordinal(place + 1)),
                            ],
                        }
                    };
                    let component = &self.front.games[game].component;
                    let is_unworded = moves.are_named
                        && component.rules_file().is_some()
                        && component.notation() == Notation::Numbers;
                    let added = moves.add(to, names)?;
                    if is_unworded {
                        let left = Vec::from_iter(option.parts());
                        added.synonym =
                            describe_amounts(part, &left, component.ignores_order(part));
                    }
                    (added.again, added.gain) = (option.again, option.gain);
                    added.picks.extend(ways.iter().map(|way| (place + index, way.clone())));
                }
            }
        }
        Ok(())
    }
}

impl Contest for SumContest<'_> {
    fn moves(&mut self, from: &[u64], side: usize, moves: &mut Moves) -> Result<()> {
        let (parts, player, mut winning) = (self.placed(from), self.player(side), None);
        self.add_moves(from, side, moves, &mut |this, place| {
            let (mut options, listing) =
                this.options(parts[place].game, &parts[place].part, side)?;
            if listing == Listing::Partial {
                let all = winning
                    .take()
                    .map_or_else(|| this.front.some_winning_moves(&parts, player), Ok)?;
                for (_, step) in winning.insert(all).iter().filter(|it| parts[it.0] == parts[place])
                {
                    this.front.add_if_legal(&parts[place], player, &step.left, &mut options)?;
                }
            }
            Ok(options)
        })?;
        moves.is_partial = winning.is_some();
        Ok(())
    }

    fn is_far(&mut self, state: &[u64]) -> Result<bool> {
        for Placed { game, part } in self.placed(state) {
            if self.front.games[game].ruling(&part, Need::Unwanted)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn typed_move(&mut self, from: &[u64], side: usize, text: &str, to: &mut Moves) -> Result<()> {
        let (parts, player) = (self.placed(from), self.player(side));
        let text =
            ["move to ", "leave "].iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
        self.add_moves(from, side, to, &mut |this, place| {
            let mut options = MoveBuffer::new(MAX_MOVES, &this.context.budget);
            if let Some(left) = this.front.left_in_place(&parts, place, text) {
                this.front.add_if_legal(&parts[place], player, &left, &mut options)?;
            }
            Ok(options)
        })
    }

    fn ending(&mut self, state: &[u64], side: usize) -> Result<Payoff> {
        let first = self.placed(state).into_iter().next();
        Ok(match first.map(|it| self.options(it.game, &it.part, side)).transpose()? {
            Some((_, Listing::Over(result))) => self.worth(result),
            _ => self.worth(self.context.misere.into()),
        })
    }

    fn verdict(&mut self, state: &[u64], side: usize) -> Result<Option<Verdict>> {
        let (parts, player) = (self.placed(state), self.player(side));
        let (result, basis) =
            (self.front.result(&parts, player, Need::Unwanted)?, self.front.take_basis());
        if basis.is_conjecture() && !std::mem::replace(&mut self.has_warned, true) {
            self.context.budget.note(&format!("the opponent's play: {}", basis.sentence()));
        }
        Ok(Some(self.worth(result).into()))
    }

    fn progress(&mut self, moves: &[Move]) -> Result<Option<usize>> {
        let is_impartial = self.front.has_loopy_values() && !self.front.kind.is_partizan;
        let mut lost = Vec::new();
        for (place, next) in moves.iter().enumerate().filter(|_| is_impartial) {
            let parts = self.placed(&next.to);
            // One game on its own is mapped in full, which finds the quickest win.
            if parts.len().max(self.game_of_slot.len()) > 1 {
                lost.extend(self.front.distance_to_end(&parts)?.map(|distance| (distance, place)));
            }
        }
        Ok(lost.into_iter().min().map(|(_, place)| place))
    }

    fn show(&self, state: &[u64]) -> Shown {
        let slots = parts(state).into_iter().enumerate();
        draw::side_by_side(slots.map(|(place, slot)| self.show_slot(place, slot)).collect())
    }
}
