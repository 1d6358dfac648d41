//! Slow Nim, in which a move takes one token from each of some heaps, and its laws.

use super::{MAX_PARAMETER, non_empty};
use dashu_base::BitTest;
use outplay_base::{Result, UBig};
use outplay_core::impartial::{self, Candidates, Impartial, Known, Law};
use outplay_core::{Basis, Entry, Param, QueryContext, Verb, keys};
use outplay_engines::dense::sorted_volume;
use outplay_engines::search::{Flow, GO_ON, Position, for_each_choice};

pub const ENTRY: Entry = Entry {
    name: "slow-nim",
    summary: "Take one token from each of up to k heaps, or of exactly k",
    rules: "A move picks non-empty heaps, from 1 to k of them or exactly k, and takes one token \
        from each. A player with no move loses; under --misere that player wins.\n\
        With n non-empty heaps, formulas give the Grundy values when k = 1, when k = 2 and n <= 3, \
        and for take=exactly when n <= k. In normal play they give the outcome for take=exactly \
        when n = k + 1, and for take=at-most when n <= k + 2 or (n, k) is (5, 2) or (6, 3). The \
        rest needs search.",
    source: "V. Gurvich, S. Heubach, N. B. Ho and N. Chikin, Slow k-Nim, arXiv 1508.05777",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play, Verb::Law],
    params: &[
        Param::required("k", "2", "how many heaps a move takes from; 1 or more"),
        Param::new("take", "at-most", "`at-most` or `exactly`"),
    ],
    keys: &[keys::IMPARTIAL],
    examples: &[
        "solve slow-nim k=2 3,4,6",
        "solve slow-nim k=2 take=exactly 3,4,5,6",
        "solve slow-nim k=3 take=exactly 7,1e18,1e18,1e30",
        "table slow-nim k=2 take=exactly 0..2,2..3,2..4",
    ],
    open: |params, context| {
        let k = usize::try_from(params.integer("k", 1..=MAX_PARAMETER)?).unwrap_or(usize::MAX / 4);
        let fewest =
            if params.choice("take", &[("at-most", false), ("exactly", true)])? { k } else { 1 };
        impartial::open(SlowNim { fewest, k, misere: context.misere }, context)
    },
};

/// A move takes from `fewest` to `k` heaps.
#[derive(Clone)]
struct SlowNim {
    fewest: usize,
    k: usize,
    misere: bool,
}

impl Impartial for SlowNim {
    #[inline]
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let places: Position =
            (0..from.len() as u64).filter(|&place| from[place as usize] > 0).collect();
        let mut position = Position::from_slice(from);
        let (places, position) = (&places[..], &mut position[..]);
        for size in self.fewest..=self.k.min(places.len()) {
            for_each_choice(places.len(), size, &mut |chosen| {
                chosen.iter().for_each(|&index| position[places[index] as usize] -= 1);
                to(position)?;
                chosen.iter().for_each(|&index| position[places[index] as usize] += 1);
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
        // A move takes from `fewest` heaps, so larger ones can go down only about this far.
        let mut heaps = Position::from_slice(position);
        heaps.sort_unstable_by(|a, b| b.cmp(a));
        let Some(&reach) = heaps.get(self.fewest - 1) else { return 0 };
        let reach = heaps.get(self.fewest).filter(|_| self.fewest > 1).unwrap_or(&reach);
        let spread =
            sorted_volume(&heaps.iter().map(|heap| *heap.min(reach)).collect::<Position>());
        let is_forced = heaps.get(self.fewest).is_none_or(|&heap| heap == 0);
        if is_forced {
            heaps[self.fewest - 1].into()
        } else {
            spread / (self.fewest as u128).pow(2)
        }
    }

    fn law(&self, _: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(Some(Box::new(self.clone())))
    }

    fn rules_text(&self) -> Option<String> {
        Some(format!(
            "param k = {}\nposition heaps[]\n\
             move (rest) for rest in between([h - 1 for h in heaps], heaps)\n    \
             if {} <= sum(heaps) - sum(rest) <= k\n",
            self.k, self.fewest
        ))
    }
}

impl SlowNim {
    fn grundy(&self, heaps: &[&UBig]) -> Option<u8> {
        let (n, flip) = (heaps.len(), u8::from(self.misere));
        let odd = |heap: &UBig| u8::from(heap.bit(0));
        if n < self.fewest {
            return Some(flip);
        } else if self.k == 1 {
            return Some(heaps.iter().fold(flip, |value, heap| value ^ odd(heap)));
        } else if n == self.fewest {
            return Some(odd(heaps[0]) ^ flip);
        }
        let (a, b, c) = match heaps {
            [b, c] => (&UBig::ZERO, *b, *c),
            [a, b, c] if self.k == 2 => (*a, *b, *c),
            _ => return None,
        };
        let (first_two, total) = (a + b, a + b + c);
        Some(match self.fewest {
            1 => (2 * odd(&first_two) + (odd(b) ^ odd(c))) ^ (flip & u8::from(a == b)),
            _ if total.bit(0)
                && first_two > *c
                && (!self.misere || a.is_one() || first_two > c + 1u8) =>
            {
                u8::from(total.bit(1)) ^ flip
            }
            _ => 2 * odd(a) + odd(&first_two),
        })
    }

    /// In normal play.
    fn loses(&self, heaps: &[&UBig]) -> Option<bool> {
        let (n, k) = (heaps.len(), self.k);
        if self.fewest > 1 {
            return (n == k + 1).then(|| {
                // Play cannot last longer than this, so tokens above it never count.
                let mut total = heaps[0].clone();
                let lengths = (1..n).map(|count| {
                    total += heaps[count];
                    &total / count
                });
                let longest = lengths.min().unwrap_or_default();
                let cut = || heaps.iter().map(|&heap| heap.min(&longest));
                let residue = cut().sum::<UBig>() % (2 * k);
                let odd = cut().filter(|heap| heap.bit(0)).count();
                residue == k - 1 || odd <= residue && odd + residue <= 2 * k - 2
            });
        }
        let word: String = heaps.iter().map(|heap| if heap.bit(0) { 'o' } else { 'e' }).collect();
        let is_losing = match (n, k) {
            _ if n <= k => false,
            _ if n == k + 1 => !word.contains('e'),
            _ if n == k + 2 => word.rfind('e') == Some(0),
            (5, 2) => ["eeooo", "ooeeo", "ooooe"].contains(&&*word),
            (6, 3) => ["eeoooo", "ooeeoo", "ooooee"].contains(&&*word),
            _ => return None,
        };
        Some(is_losing || !word.contains('o'))
    }
}

impl Law for SlowNim {
    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        let (heaps, basis) =
            (non_empty(position), Basis::Theorem("a parity rule for this number of heaps"));
        let outcome = || {
            self.loses(&heaps).filter(|_| !self.misere).map(|loses| Known::outcome(!loses, basis))
        };
        Ok(self.grundy(&heaps).map(|grundy| Known::grundy(grundy, basis)).or_else(outcome))
    }

    fn candidates(&self, position: &[UBig], target: &UBig) -> Option<Candidates> {
        let places: Vec<usize> =
            (0..position.len()).filter(|&place| !position[place].is_zero()).collect();
        let (n, sizes, position) = (places.len(), self.fewest..=self.k, position.to_vec());
        if n > 6 && !target.is_zero() && self.fewest != self.k {
            return None;
        }
        // With over six heaps, the laws call for none, the odd ones, the even ones or all, but for one.
        let choices = if n <= 6 { 1 << n } else { 4 * (n + 1) };
        Some(Box::new((0..choices).filter_map(move |choice| {
            let is_taken = |index: usize| match n {
                ..=6 => choice >> index & 1 == 1,
                _ => {
                    (choice >> u8::from(position[places[index]].bit(0)) & 1 == 1)
                        != (choice / 4 == index + 1)
                }
            };
            let taken: Vec<usize> = (0..n).filter(|&index| is_taken(index)).collect();
            sizes.contains(&taken.len()).then(|| {
                let mut option = position.clone();
                taken.iter().for_each(|&index| option[places[index]] -= 1u8);
                option
            })
        })))
    }
}
