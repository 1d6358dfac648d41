//! `alliance-nim` in `play`. Each side plays all the seats of one alliance.

use hashbrown::HashMap;
use outplay_base::{Budget, Result, UBig};
use outplay_core::play::{Contest, Match, Moves, Payoff, Shown, Verdict, draw, too_many_moves};
use outplay_engines::alliances::{Circle, PileSweep};

/// A state is the pile and the seat to move.
struct Seating {
    circle: Circle,
    sweeps: HashMap<usize, PileSweep>,
    budget: Budget,
}

pub fn open(circle: &Circle, seat: usize, pile: &UBig, budget: &Budget) -> Result<Match<'static>> {
    let start = vec![pile.try_into().map_err(|_| too_many_moves())?, seat as u64];
    let mut roles = ["alliance A", "alliance B"];
    roles.rotate_left(usize::from(!circle.teams[seat]));
    let table = Seating { circle: circle.clone(), sweeps: HashMap::new(), budget: budget.clone() };
    Ok(Match { roles: Some(roles), ..Match::new(table, start) })
}

impl Contest for Seating {
    fn moves(&mut self, from: &[u64], _: usize, moves: &mut Moves) -> Result<()> {
        let (pile, seat, teams) = (from[0], from[1] as usize, &self.circle.teams);
        let next = (seat + 1) % teams.len();
        for taken in 1..=pile.min((&self.circle.most).try_into().unwrap_or(u64::MAX)) {
            let names = || [format!("({})", pile - taken), format!("take {taken}")];
            moves.add(vec![pile - taken, next as u64], names)?.again = teams[next] == teams[seat];
        }
        Ok(())
    }

    fn ending(&mut self, state: &[u64], _: usize) -> Result<Payoff> {
        let seat = state[1] as usize;
        Ok(Payoff::of(self.circle.winner_at_end(seat) == self.circle.teams[seat]))
    }

    fn verdict(&mut self, state: &[u64], _: usize) -> Result<Option<Verdict>> {
        let (pile, seat) = (UBig::from(state[0]), state[1] as usize);
        let mut sweep = match self.sweeps.remove(&seat) {
            Some(sweep) => sweep,
            None => PileSweep::new(self.circle.clone(), seat, true, &self.budget)?,
        };
        sweep.reach(Some(&pile))?;
        let wins = sweep.winners[0].at(&pile) == self.circle.teams[seat];
        self.sweeps.insert(seat, sweep);
        Ok(Some(Payoff::of(wins).into()))
    }

    fn show(&self, state: &[u64]) -> Shown {
        draw::heaps(&state[..1]).remarking(&format!("with seat {} to move", state[1] + 1))
    }
}
