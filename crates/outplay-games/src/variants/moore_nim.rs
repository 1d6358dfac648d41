//! Moore's Nim, in which a move takes from several heaps, and its law.

use super::{MAX_PARAMETER, non_empty};
use crate::heap::Nim;
use dashu_base::BitTest;
use outplay_base::{Result, UBig};
use outplay_core::impartial::{self, Impartial, Known, Law, MAX_LISTED, MoveList};
use outplay_core::{Basis, Entry, Param, QueryContext, Verb, keys};
use outplay_engines::dense::sorted_volume;
use outplay_engines::search::{Flow, GO_ON, Position, for_each_choice};
use std::collections::BTreeMap;

pub const ENTRY: Entry = Entry {
    name: "moore-nim",
    summary: "Take any amounts from up to k heaps",
    rules: "A move lowers from 1 to k heaps, each by any positive amount. A player with no move \
        loses; under --misere that player wins.\n\
        The mover loses when, in every binary place, the number of heaps with a 1 is a multiple \
        of k + 1. Misère play is the same, except that when no heap exceeds 1 the mover loses \
        when the total is 1 modulo k + 1. This answers heaps of any size. Grundy values have a \
        formula for up to k + 1 heaps in normal play, and otherwise need search.",
    source: "E. H. Moore, 1910",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play, Verb::Law],
    params: &[Param::required("k", "2", "the most heaps that a move lowers; 1 or more")],
    keys: &[keys::IMPARTIAL],
    examples: &[
        "solve moore-nim k=2 1,2,3,4",
        "solve moore-nim k=2 5,1e18,2e18,3e18",
        "table moore-nim k=2 1..2,1..3,1..3",
    ],
    open: |params, context| match params.integer("k", 1..=MAX_PARAMETER)? {
        1 => impartial::open(Nim, context),
        k => impartial::open(
            Moore { k: usize::try_from(k).unwrap_or(usize::MAX / 4), context: context.clone() },
            context,
        ),
    },
};

/// Counting the winning moves stops after this many steps, once they are too many to list.
const COUNTING_STEPS: usize = 5_000_000;

#[derive(Clone)]
struct Moore {
    k: usize,
    context: QueryContext,
}

impl Impartial for Moore {
    #[inline]
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let places: Vec<usize> = (0..from.len()).filter(|&place| from[place] > 0).collect();
        let mut position = Position::from_slice(from);
        let position = &mut position[..];
        for size in 1..=self.k.min(places.len()) {
            for_each_choice(places.len(), size, &mut |chosen| {
                let chosen = || chosen.iter().map(|&index| places[index]);
                chosen().for_each(|place| position[place] = 0);
                loop {
                    to(position)?;
                    let Some(raised) = chosen().find(|&place| position[place] + 1 < from[place])
                    else {
                        break;
                    };
                    position[raised] += 1;
                    chosen()
                        .take_while(|&place| place < raised)
                        .for_each(|place| position[place] = 0);
                }
                chosen().for_each(|place| position[place] = from[place]);
                GO_ON
            })?;
        }
        GO_ON
    }

    fn only_lowers(&self) -> bool {
        true
    }

    fn symmetric_heaps(&self, length: usize) -> usize {
        length
    }

    fn least_stored(&self, position: &[u64]) -> u128 {
        sorted_volume(position)
    }

    fn law(&self, _: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(Some(Box::new(self.clone())))
    }

    fn rules_text(&self) -> Option<String> {
        Some(format!(
            "param k = {}\nposition heaps[]\n\
             move (rest) for rest in between([0 for h in heaps], heaps)\n    \
             if 1 <= len([i for i in indices(heaps) if rest[i] < heaps[i]]) <= k\n",
            self.k
        ))
    }
}

/// A winning move is built from the highest binary place down. This is all that the lower places
/// depend on: the heaps already lowered, and whether any heap is left above 1.
type Progress = (Vec<usize>, bool);

impl Moore {
    /// Gives each way to balance one place: the progress, and the lowered heaps that have a 1 there.
    /// There is always a way.
    fn balance(
        &self,
        heaps: &[UBig],
        bit: usize,
        (lowered, is_large): &Progress,
        to: &mut impl FnMut(Progress, &[usize]) -> Flow,
    ) -> Flow {
        let is_fixed_one =
            |place: &usize| heaps[*place].bit(bit) && lowered.binary_search(place).is_err();
        let ones: Vec<usize> = (0..heaps.len()).filter(is_fixed_one).collect();
        let residue = usize::from(self.context.misere && bit == 0 && !is_large);
        for cleared in 0..=ones.len().min(self.k - lowered.len()) {
            let set = (residue + self.k + 1 - (ones.len() - cleared) % (self.k + 1)) % (self.k + 1);
            let is_large = *is_large || ones.len() - cleared + set > 0;
            for_each_choice(lowered.len(), set, &mut |set| {
                let set: Vec<usize> = set.iter().map(|&index| lowered[index]).collect();
                for_each_choice(ones.len(), cleared, &mut |cleared| {
                    let mut lowered: Vec<usize> = cleared
                        .iter()
                        .map(|&index| ones[index])
                        .chain(lowered.iter().copied())
                        .collect();
                    lowered.sort_unstable();
                    to((lowered, is_large), &set)
                })
            })?;
        }
        GO_ON
    }

    fn count_wins(&self, heaps: &[UBig], bits: usize) -> Result<Option<UBig>> {
        let (mut ways, mut steps) = (BTreeMap::from([(Progress::default(), UBig::ONE)]), 0);
        for bit in (0..bits).rev() {
            let mut branches = 0;
            for (progress, count) in std::mem::take(&mut ways) {
                let flow = self.balance(heaps, bit, &progress, &mut |next, _| {
                    (branches, steps) = (branches + 1, steps + 16 + heaps.len());
                    *ways.entry(next).or_default() += &count;
                    if branches > MAX_LISTED && steps > COUNTING_STEPS {
                        Flow::Break(())
                    } else {
                        GO_ON
                    }
                });
                self.context.budget.check()?;
                if flow.is_break() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(ways.into_values().sum()))
    }
}

impl Law for Moore {
    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        let (heaps, basis) = (non_empty(position), Basis::Theorem("the rule of binary places"));
        if !self.context.misere && heaps.len() <= self.k + 1 {
            let total: UBig = position.iter().sum();
            let least = if heaps.len() > self.k { heaps[0] } else { &UBig::ZERO };
            let excess = &total - least * heaps.len();
            let triangle = &excess * (&excess + 1u8) / 2u8;
            let grundy = if *least <= triangle {
                total
            } else {
                (least - &triangle - 1u8) % (excess + 1u8) + triangle
            };
            return Ok(Some(Known::grundy(
                grundy,
                Basis::Theorem("the formula for up to k + 1 heaps"),
            )));
        }
        let bits = heaps.last().map_or(0, |heap| heap.bit_len()).max(1);
        let residue = |bit: usize| heaps.iter().filter(|heap| heap.bit(bit)).count() % (self.k + 1);
        let wins =
            (0..bits).any(|bit| residue(bit) != usize::from(self.context.misere && bits == 1));
        Ok(Some(Known::outcome(wins, basis)))
    }

    fn moves_to(&mut self, position: &[UBig], target: &UBig) -> Result<Option<MoveList>> {
        let bits = position.iter().map(UBig::bit_len).max().unwrap_or(0);
        if !target.is_zero() || bits == 0 {
            return Ok(None);
        }
        let count = self.count_wins(position, bits)?;
        let most = count
            .as_ref()
            .and_then(|count| count.try_into().ok())
            .filter(|&count| count <= MAX_LISTED)
            .unwrap_or(1);
        self.context
            .budget
            .ensure_fits("the list of moves", most as u128 * impartial::listed_bytes(position))?;
        let mut moves = vec![(Progress::default(), position.to_vec())];
        for bit in (0..bits).rev() {
            for (progress, heaps) in std::mem::take(&mut moves) {
                let _ = self.balance(position, bit, &progress, &mut |next, set| {
                    let mut heaps = heaps.clone();
                    next.0.iter().for_each(|&place| heaps[place].clear_bit(bit));
                    set.iter().for_each(|&place| heaps[place].set_bit(bit));
                    moves.push((next, heaps));
                    if moves.len() < most { GO_ON } else { Flow::Break(()) }
                });
                self.context.budget.check()?;
            }
        }
        Ok(Some(MoveList::counted(count, moves.into_iter().map(|(_, heaps)| heaps).collect())))
    }
}
