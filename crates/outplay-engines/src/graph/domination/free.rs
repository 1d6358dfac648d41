//! The game in which any vertex may be picked. Dominating more never lengthens it.
//!
//! So a proof that the game outlasts a bound comes with a core: a few open vertices that outlast
//! it by themselves. Once one of Dominator's picks has failed, only picks that touch its core
//! need to be tried.

use super::BoundSearch;
use outplay_base::Result;
use outplay_base::graph::set::Set;

/// The members of `set`, the liked ones first, so that cores overlap and their union stays small.
#[inline(always)]
fn liked_first<S: Set>(set: &S, liked: &S) -> Option<usize> {
    set.and(liked).first().or(set.first())
}

impl<S: Set> BoundSearch<S> {
    /// A core if the game lasts more than `moves`.
    #[inline(always)]
    fn core(&mut self, open: &S, is_stallers: bool, moves: usize, liked: &S) -> Result<Option<S>> {
        if open.count() <= moves {
            return Ok(None);
        }
        if let Some(core) = self.packing(open, moves + 1, liked) {
            return Ok(Some(core));
        }
        if moves == 1 {
            return Ok(self.core_of_last_move(open, is_stallers, liked));
        }
        let key = (open.clone(), is_stallers);
        match self.table.get(&key).filter(|_| moves > TABLE) {
            Some(bounds) if moves < bounds.least.into() => return Ok(Some(bounds.core.clone())),
            Some(bounds) if (1..=moves).contains(&bounds.most.into()) => return Ok(None),
            _ => {}
        }
        let core = self.core_after_picks(open, is_stallers, &self.all.clone(), moves, liked)?;
        if moves > TABLE {
            let bounds = self.table.entry(key, moves)?;
            match &core {
                Some(core) => (bounds.least, bounds.core) = (moves as u16 + 1, core.clone()),
                None => bounds.most = moves as u16,
            }
        }
        Ok(core)
    }

    /// Open vertices of which no pick dominates two.
    #[inline(always)]
    fn packing(&self, open: &S, size: usize, liked: &S) -> Option<S> {
        let (mut packing, mut left) = (S::empty(self.closed.len()), open.clone());
        for _ in 0..size {
            let v = liked_first(&left, liked)?;
            packing.insert(v);
            left = left.minus(&self.near[v]);
        }
        Some(packing)
    }

    #[inline(always)]
    fn core_of_last_move(&self, open: &S, is_stallers: bool, liked: &S) -> Option<S> {
        let first = liked_first(open, liked)?;
        let (mut core, mut left) = (S::empty(self.closed.len()).with(first), open.without(first));
        let mut covering = self.closed[first].clone();
        while let Some(v) = liked_first(&left, liked) {
            left.remove(v);
            if is_stallers && self.closed[v] != covering {
                return Some(core.with(v));
            }
            if !covering.is_within(&self.closed[v]) {
                core.insert(v);
                covering = covering.and(&self.closed[v]);
                if covering.is_empty() {
                    return Some(core);
                }
            }
        }
        None
    }

    pub(super) fn core_after_picks(
        &mut self,
        open: &S,
        is_stallers: bool,
        picks: &S,
        moves: usize,
        liked: &S,
    ) -> Result<Option<S>> {
        self.simd.run_narrow(
            #[inline(always)]
            || {
                self.tick()?;
                let picks = self.around(open).and(picks);
                if is_stallers {
                    self.stall(open, picks, moves, liked)
                } else {
                    self.dominate(open, picks, moves, liked)
                }
            },
        )
    }

    #[inline(always)]
    fn stall(&mut self, open: &S, mut picks: S, moves: usize, liked: &S) -> Result<Option<S>> {
        loop {
            let cost = |v: usize| {
                (self.closed[v].and(open).count() * 32
                    + self.closed[v].and(open).and(liked).count())
                    << 16
                    | v
            };
            let Some(pick) = picks.members().map(cost).min() else { return Ok(None) };
            let gain = self.closed[pick & 0xffff].and(open);
            if let Some(core) = self.core(&open.minus(&gain), false, moves - 1, liked)? {
                return Ok(liked_first(&gain, liked).map(|v| core.with(v)));
            }
            picks = picks.minus(&self.covering(&gain));
        }
    }

    #[inline(always)]
    fn dominate(&mut self, open: &S, mut picks: S, moves: usize, liked: &S) -> Result<Option<S>> {
        let mut union = S::empty(self.closed.len());
        loop {
            let merit = |v: usize| {
                (self.closed[v].and(open).count() * 32 + self.closed[v].and(&union).count()) << 16
                    | v
            };
            let Some(pick) = picks.members().map(merit).max() else { return Ok(Some(union)) };
            let left = open.minus(&self.closed[pick & 0xffff]);
            let Some(core) = self.core(&left, true, moves - 1, &liked.or(&union))? else {
                return Ok(None);
            };
            picks = picks.and(&self.around(&core));
            union = union.or(&core);
        }
    }
}
const TABLE: usize = 2;
