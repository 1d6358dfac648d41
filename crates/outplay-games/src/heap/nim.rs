//! Nim, and Bouton's rule.

use outplay_base::{Budget, Result, UBig};
use outplay_core::impartial::{self, HeapKind, Impartial, Known, Law, MAX_LISTED, MoveList};
use outplay_core::{Basis, Entry, QueryContext, Verb, keys};
use outplay_engines::search::{Flow, GO_ON, Position};

pub const ENTRY: Entry = Entry {
    name: "nim",
    summary: "Take any number of tokens from one heap",
    rules: "A move takes one or more tokens from one heap. A player with no move loses; under \
        --misere that player wins. There may be any number of heaps, of any size.\n\
        The Grundy value is the XOR of the heaps. The misère value is the same, except that 0 \
        and 1 trade places when no heap exceeds 1.",
    source: "C. L. Bouton, Nim, a game with a complete mathematical theory, 1901",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play, Verb::Law],
    params: &[],
    keys: &[keys::IMPARTIAL],
    examples: &["solve nim 3,4,5", "solve nim 1,1,6 --misere", "table nim 0..3,0..4"],
    open: |_, context| impartial::open(Nim, context),
};

#[derive(Clone)]
pub struct Nim;

impl Impartial for Nim {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let mut position = Position::from_slice(from);
        for (place, &heap) in from.iter().enumerate() {
            for left in 0..heap {
                position[place] = left;
                to(&position)?;
            }
            position[place] = heap;
        }
        GO_ON
    }

    fn has_independent_heaps(&self) -> bool {
        true
    }

    fn symmetric_heaps(&self, length: usize) -> usize {
        length
    }

    fn least_stored(&self, position: &[u64]) -> u128 {
        position.iter().max().map_or(0, |&heap| heap.into())
    }

    fn heap_kind(&self) -> Option<HeapKind> {
        Some(HeapKind::Nim)
    }

    fn law(&self, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(Some(Box::new(Bouton { misere: context.misere, budget: context.budget.clone() })))
    }

    fn rules_text(&self) -> Option<String> {
        let moves = "move (put(heaps, i, rest)) for i in indices(heaps), rest in 0..heaps[i] - 1";
        Some(format!("position heaps[]\n{moves}\n"))
    }
}

struct Bouton {
    misere: bool,
    budget: Budget,
}

impl Bouton {
    /// The value of heaps with this XOR, `large` of which exceed 1.
    fn value(&self, xor: UBig, large: usize) -> UBig {
        if self.misere && large == 0 { xor ^ 1u8 } else { xor }
    }
}

fn is_large(heap: &UBig) -> usize {
    usize::from(*heap > UBig::ONE)
}

fn summarise(heaps: &[UBig]) -> (UBig, usize) {
    heaps.iter().fold((UBig::ZERO, 0), |(xor, large), heap| (xor ^ heap, large + is_large(heap)))
}

impl Law for Bouton {
    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        let (xor, large) = summarise(position);
        Ok(Some(Known::grundy(self.value(xor, large), Basis::Theorem("Bouton's rule (1901)"))))
    }

    fn moves_to(&mut self, position: &[UBig], target: &UBig) -> Result<Option<MoveList>> {
        let (xor, large) = summarise(position);
        let mut moves = Vec::new();
        for (place, heap) in position.iter().enumerate() {
            let (other_xor, other_large) = (&xor ^ heap, large - is_large(heap));
            let by_xor = &other_xor ^ target;
            let reaches_target = |left: &UBig| {
                left < heap
                    && self.value(&other_xor ^ left, other_large + is_large(left)) == *target
            };
            let lefts = [&by_xor ^ 1u8, by_xor].into_iter().filter(reaches_target);
            moves.extend(lefts.map(|left| (place, left)));
        }
        let count = moves.len();
        moves.truncate(if count > MAX_LISTED { 1 } else { count });
        let bytes = 4 * moves.len() as u128 * size_of_val(position) as u128;
        self.budget.ensure_fits("the list of moves", bytes)?;
        let after = |(place, left): (usize, UBig)| {
            [&position[..place], &[left], &position[place + 1..]].concat()
        };
        Ok(Some(MoveList::counted(Some(count.into()), moves.into_iter().map(after).collect())))
    }
}
