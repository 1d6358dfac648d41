//! Nim with a pointer, and its law.

use outplay_base::{Result, UBig, refuse};
use outplay_core::impartial::{self, Impartial, Known, Law, MoveList};
use outplay_core::play::{Shown, draw};
use outplay_core::{Basis, Entry, QueryContext, Verb, keys};
use outplay_engines::dense::sorted_volume;
use outplay_engines::search::{Flow, GO_ON, Position};

pub const ENTRY: Entry = Entry {
    name: "pointer-nim",
    summary: "Take from the heap pointed at, then point at one for the opponent",
    rules: "The first heap is the pointed one. A move takes one or more tokens from it, then \
        points at any non-empty heap, perhaps the same one. A player with no move loses; under \
        --misere that player wins. A move is written as the newly pointed heap, then the other \
        non-empty heaps ascending. These rules are our reading of an abstract.\n\
        A pointed heap of 2 or more wins. A pointed heap of 1 loses when the number of heaps of \
        1 is odd; but in normal play, if no heap is larger, when it is even. This answers heaps \
        of any size. Grundy values of three or more heaps need search.",
    source: "Some restrictions and extensions of Nim (a thesis, Henan Normal University), chapter 2",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play, Verb::Law],
    params: &[],
    keys: &[keys::IMPARTIAL],
    examples: &[
        "solve pointer-nim 5,1,2",
        "solve pointer-nim 1e30,1,7",
        "table pointer-nim 1..3,0..2,0..2",
    ],
    open: |_, context| impartial::open(PointerNim(context.clone()), context),
};

const THEOREM: Basis = Basis::Theorem("only a heap of 1 is worth pointing at");

#[derive(Clone)]
struct PointerNim(QueryContext);

/// Takes from the first heap to leave `left`, and gives each way to point: heaps as written.
pub fn point(from: &[u64], left: u64, to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
    let mut heaps: Position =
        from[1..].iter().copied().chain([left]).filter(|&heap| heap > 0).collect();
    if heaps.is_empty() {
        return to(&[0]);
    }
    heaps.sort_unstable();
    to(&heaps)?;
    for place in 1..heaps.len() {
        if heaps[place] != heaps[0] {
            heaps.swap(0, place);
            to(&heaps)?;
        }
    }
    GO_ON
}

/// Leaves `left` in the first heap and points at the least heap.
pub fn point_at(from: &[UBig], left: UBig) -> Vec<UBig> {
    let mut heaps: Vec<UBig> = from[1..].iter().cloned().chain([left]).collect();
    heaps.sort_unstable();
    heaps.drain(..heaps.partition_point(UBig::is_zero).min(heaps.len() - 1));
    heaps
}

pub fn check_pointed(least: &[UBig], most: &[UBig]) -> Result<()> {
    if least.first().is_some_and(UBig::is_zero) && most[1..].iter().any(|heap| !heap.is_zero()) {
        refuse!("the first heap is the pointed one, and cannot be 0 while another heap has tokens");
    }
    Ok(())
}

pub fn show_pointed(heaps: &[UBig]) -> Shown {
    Shown { name: draw::heaps(heaps).name, ..draw::heaps(heaps).remarking("pointing at the 1st") }
}

pub fn tokens_taken(from: &[UBig], to: &[UBig]) -> UBig {
    from.iter().sum::<UBig>() - to.iter().sum::<UBig>()
}

impl Impartial for PointerNim {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        (0..from[0]).try_for_each(|left| point(from, left, to))
    }

    fn normalise(&self, position: &mut Position) {
        position[1..].sort_unstable();
    }

    fn least_stored(&self, position: &[u64]) -> u128 {
        sorted_volume(position)
    }

    fn check(&self, least: &[UBig], most: &[UBig]) -> Result<()> {
        check_pointed(least, most)
    }

    fn show(&self, state: &[UBig]) -> Shown {
        show_pointed(state)
    }

    fn describe_move(&self, from: &[UBig], to: &[UBig]) -> String {
        let pointing = format!(" and point at a heap of {}", to[0]);
        format!("take {}{}", tokens_taken(from, to), if to[0].is_zero() { "" } else { &pointing })
    }

    fn law(&self, _: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(Some(Box::new(self.clone())))
    }

    fn rules_text(&self) -> Option<String> {
        Some(
            "position heaps[] where heaps[0] > 0 or sum(heaps) == 0\n\
             move (put(heaps, 0, rest)) for rest in 0..heaps[0] - 1\n\
             move (put(put(heaps, 0, heaps[i]), i, rest))\n    \
             for i in 1..len(heaps) - 1, rest in 0..heaps[0] - 1\n"
                .into(),
        )
    }
}

impl PointerNim {
    fn wins(&self, heaps: &[UBig]) -> bool {
        let is_odd = heaps.iter().filter(|heap| heap.is_one()).count() % 2 == 1;
        let odd_loses = self.0.misere || heaps.iter().any(|heap| *heap > UBig::ONE);
        heaps[0] > UBig::ONE || is_odd != odd_loses
    }
}

impl Law for PointerNim {
    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        let (pointed, mut others) =
            (&position[0], position[1..].iter().filter(|heap| !heap.is_zero()));
        Ok(Some(match (others.next(), others.next()) {
            (other, None) if !self.0.misere => {
                Known::grundy(pointed - u8::from(other >= Some(pointed)), THEOREM)
            }
            _ => Known::outcome(self.wins(position), THEOREM),
        }))
    }

    fn moves_to(&mut self, position: &[UBig], target: &UBig) -> Result<Option<MoveList>> {
        if !target.is_zero() {
            return Ok(None);
        }
        // Leaving 2 or more always comes to the same, so these are three runs of moves.
        let after = |left: usize| point_at(position, left.into());
        let lefts = (0..3).filter(|&left| position[0] > left.into() && !self.wins(&after(left)));
        let runs = lefts.map(|left| (left, if left < 2 { UBig::ONE } else { &position[0] - 2u8 }));
        MoveList::from_runs(runs.collect(), &self.0.budget, |first, index| after(first + index))
            .map(Some)
    }
}
