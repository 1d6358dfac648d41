//! Zeruclid, in which a move takes a multiple of the least heap.

use super::beatty::WYTHOFF;
use super::push_button::nim_euclid_partner;
use super::ruleset::EUCLID;
use super::{non_empty, with_heap};
use outplay_base::{Result, UBig};
use outplay_core::impartial::{self, Candidates, Impartial, Known, Law};
use outplay_core::{Basis, Entry, QueryContext, Verb, keys};
use outplay_engines::dense::sorted_volume;
use outplay_engines::search::{Flow, GO_ON, Position};

pub const ENTRY: Entry = Entry {
    name: "zeruclid",
    summary: "Take a multiple of the smallest heap from any heap",
    rules: "A move takes a positive multiple of the smallest non-empty heap from any one heap, \
        that one included. A player with no move loses; under --misere that player wins. This \
        rule is written from memory of the paper.\n\
        In normal play, two heaps have the outcome of euclid. Heaps (m, m*a, m*b) have that of \
        `push-button first=nim then=euclid a,b`. Other heaps a <= b <= c win unless c is one of \
        the a whole numbers that follow b times the golden ratio. The rest needs search.",
    source: super::push_button::ENTRY.source,
    verbs: &[Verb::Solve, Verb::Table, Verb::Play, Verb::Law],
    params: &[],
    keys: &[keys::IMPARTIAL],
    examples: &[
        "solve zeruclid 2,5,9",
        "solve zeruclid 1,1e18,2e18",
        "table zeruclid 3..3,4..5,6..10",
    ],
    open: |_, context| impartial::open(Zeruclid, context),
};

#[derive(Clone)]
struct Zeruclid;

fn smallest(position: &[u64]) -> u64 {
    position.iter().copied().filter(|&heap| heap > 0).min().unwrap_or(1)
}

impl Impartial for Zeruclid {
    #[inline]
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let (step, mut position) = (smallest(from), Position::from_slice(from));
        let position = &mut position[..];
        for (place, &heap) in from.iter().enumerate() {
            while position[place] >= step {
                position[place] -= step;
                to(position)?;
            }
            position[place] = heap;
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
        let step = smallest(position);
        sorted_volume(&position.iter().map(|heap| heap / step).collect::<Position>())
    }

    fn law(&self, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(if context.misere { None } else { Some(Box::new(Zeruclid)) })
    }

    fn rules_text(&self) -> Option<String> {
        Some(
            "position heaps[]\ndef least = min(h for h in heaps if h > 0)\n\
             move (put(heaps, i, heaps[i] - k * least)) for i in indices(heaps)\n    \
             if heaps[i] > 0 for k in 1..heaps[i] / least\n"
                .into(),
        )
    }
}

fn are_multiples(heaps: &[&UBig]) -> bool {
    heaps.iter().all(|&heap| (heap % heaps[0]).is_zero())
}

impl Law for Zeruclid {
    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        let heaps = non_empty(position);
        let (wins, name) = match heaps[..] {
            [a, b] => (
                !EUCLID.grundy(&[a.clone(), b.clone()]).is_zero(),
                "two heaps play as Euclid's game",
            ),
            [a, b, c] if are_multiples(&heaps) => (
                nim_euclid_partner(&(b / a)) != c / a,
                "emptying the smallest heap acts as a button",
            ),
            [a, b, c] => {
                let [golden, _] = WYTHOFF.pair(b);
                if golden < *c && *c <= golden + a {
                    return Ok(None);
                }
                (true, "P-positions lie in a band above the golden ratio")
            }
            [] | [_] => return Ok(Some(Known::grundy(heaps.len(), Basis::Search))),
            _ => return Ok(None),
        };
        Ok(Some(Known::outcome(wins, Basis::Theorem(name))))
    }

    fn candidates(&self, position: &[UBig], target: &UBig) -> Option<Candidates> {
        let heaps = non_empty(position);
        let step = *heaps.first()?;
        if !target.is_zero() || heaps.len() > 3 || heaps.len() == 3 && !are_multiples(&heaps) {
            return None;
        }
        let partners = || heaps.iter().map(|&heap| nim_euclid_partner(&(heap / step)));
        let mut moves = Vec::new();
        for (place, heap) in position.iter().enumerate().filter(|(_, heap)| !heap.is_zero()) {
            let lefts =
                partners().chain([UBig::ZERO, UBig::ONE]).map(|times| heap % step + times * step);
            moves.extend(
                lefts.filter(|left| left < heap).map(|left| with_heap(position, place, left)),
            );
        }
        Some(Box::new(moves.into_iter()))
    }
}
