//! The connected game. Dominating more can lengthen it, so no pick stands for another.

use super::{BoundSearch, Position};
use outplay_base::Result;
use outplay_base::graph::set::Set;
use smallvec::SmallVec;

impl<S: Set> BoundSearch<S> {
    #[inline(always)]
    fn connected_ends(&mut self, position: &Position<S>, moves: usize) -> Result<bool> {
        if position.open.count() <= if self.always_ends { moves } else { 0 } {
            return Ok(true);
        }
        match moves {
            0 => return Ok(false),
            1 => return Ok(self.ends_in_one(position, &position.reach)),
            2 if self.closed.len() <= 64 => return Ok(self.ends_in_two(position, &position.reach)),
            _ => {}
        }
        let key = (position.reach.clone(), position.is_stallers);
        match self.table.get(&key) {
            Some(bounds) if moves < bounds.least.into() => return Ok(false),
            Some(bounds) if (1..=moves).contains(&bounds.most.into()) => return Ok(true),
            _ => {}
        }
        let ends = self.connected_picks_end(position, &position.reach, moves)?;
        let bounds = self.table.entry(key, moves)?;
        *(if ends { &mut bounds.most } else { &mut bounds.least }) =
            moves as u16 + u16::from(!ends);
        Ok(ends)
    }

    pub(super) fn connected_picks_end(
        &mut self,
        position: &Position<S>,
        picks: &S,
        moves: usize,
    ) -> Result<bool> {
        self.simd.run_narrow(
            #[inline(always)]
            || {
                self.tick()?;
                // Each is a gain above a pick. A pick that is out of reach now will itself be
                // dominated by then, so it gains less.
                let (mut legal, mut later_gain) = (SmallVec::<[u32; 32]>::new(), 0);
                for (v, closed) in self.closed.iter().enumerate() {
                    let gain = closed.and(&position.open).count();
                    later_gain = later_gain.max(gain - usize::from(position.open.has(v)));
                    if gain > 0 && picks.has(v) {
                        legal.push((gain << 16 | v) as u32);
                    }
                }
                legal.sort_unstable();
                if !position.is_stallers {
                    legal.reverse();
                }
                for &pick in &legal {
                    let next = self.after(position, pick as usize & 0xffff);
                    let ends = next.open.count() <= later_gain * (moves - 1)
                        && self.connected_ends(&next, moves - 1)?;
                    if ends != position.is_stallers {
                        return Ok(ends);
                    }
                }
                Ok(position.is_stallers && !legal.is_empty())
            },
        )
    }
}
