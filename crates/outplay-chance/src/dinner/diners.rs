//! `dinner` in `play`. The diners' tastes are not opposed, so the score is the person's own: the
//! values of Alice's morsels, or the places of Bob's. The opponent eats by the crossout.

use super::meal::Meal;
use outplay_base::Result;
use outplay_base::words::join;
use outplay_core::play::{Contest, Match, Moves, Payoff, Shown, State, Verdict, draw};

/// A state is the places of the morsels that are left, from 0.
struct Diners {
    values: Vec<usize>,
    person: usize,
}

pub fn open(meal: Meal, person_is_second: bool) -> Match<'static> {
    let (size, person) = (meal.values.len(), usize::from(person_is_second));
    let mut roles = ["Alice, who likes high values", "Bob, who likes the morsels on the right"];
    roles.rotate_left(size % 2);
    let game = Match::new(Diners { values: meal.values, person }, (0..size as u64).collect());
    Match { roles: Some(roles), score: Some((person, "point")), ..game }
}

fn without(state: &[u64], index: usize) -> State {
    [&state[..index], &state[index + 1..]].concat()
}

impl Diners {
    /// What a morsel is worth to the person.
    fn points(&self, morsel: u64) -> i64 {
        let is_bob = (self.values.len() + self.person) % 2 == 1;
        if is_bob { morsel as i64 + 1 } else { self.values[morsel as usize] as i64 }
    }
}

impl Contest for Diners {
    fn moves(&mut self, from: &[u64], side: usize, moves: &mut Moves) -> Result<()> {
        for (index, &morsel) in from.iter().enumerate() {
            let names = || [(morsel + 1).to_string(), format!("eat morsel {}", morsel + 1)];
            let gain = if side == self.person { self.points(morsel) } else { 0 };
            moves.add(without(from, index), names)?.gain = gain;
        }
        Ok(())
    }

    fn ending(&mut self, _: &[u64], _: usize) -> Result<Payoff> {
        Ok(Payoff::Margin(0))
    }

    fn verdict(&mut self, state: &[u64], side: usize) -> Result<Option<Verdict>> {
        let values = Vec::from_iter(state.iter().map(|&morsel| self.values[morsel as usize]));
        let mut sorted = values.clone();
        sorted.sort_unstable();
        let ranks = values.iter().map(|value| sorted.partition_point(|other| other <= value));
        let marking = Meal::new(ranks.collect())?.marking;
        let own = marking.iter().rev().skip(side ^ self.person).step_by(2);
        let points = own.map(|&index| i128::from(self.points(state[index]))).sum();
        let best = marking.last().map(|&index| without(state, index));
        Ok(Some(Verdict { worth: Payoff::Margin(points).turned(side != self.person), best }))
    }

    fn show(&self, state: &[u64]) -> Shown {
        let is_left = |morsel: usize| state.binary_search(&(morsel as u64)).is_ok();
        let cells = self.values.iter().enumerate();
        let cells =
            cells.map(|(morsel, it)| if is_left(morsel) { it.to_string() } else { ".".into() });
        let cells = Vec::from_iter(cells);
        Shown { name: join(&cells, " "), drawing: draw::numbered(vec![cells]) }
    }
}
