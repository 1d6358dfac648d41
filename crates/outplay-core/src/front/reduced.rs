//! Hot sums whose canonical forms are out of reach. The parts' reduced forms are far smaller, and
//! their sum differs from the true one by an infinitesimal, so it has the same thermograph.

use super::Placed;
use super::moves::Move;
use super::solution::Solution;
use super::values::{Added, Needs, RestOfSum, Terms, ValueReport};
use crate::move_list::MoveList;
use crate::partizan::Detail;
use outplay_base::Result;
use outplay_engines::partizan::{Dyadic, Side, Store, Value};

/// What an exact sum may take before it is given up.
const STEPS: u64 = 1 << 26;
/// Any positive number exceeds every infinitesimal. This one is finer than most stops.
const MARGIN_PLACES: usize = 64;

impl Terms<'_> {
    /// None unless the sum is hot, is slow to add, and owes no value: the keys leave that out, or
    /// a part alone would give none.
    pub(super) fn add_reduced_if_bulky(
        &mut self,
        store: &mut Store,
        needs: Needs,
    ) -> Result<Option<ValueReport>> {
        let is_bulky =
            |it: &Placed| self.games[it.game].component.detail(&it.part) == Detail::Summary;
        if needs.value && !self.parts.iter().any(is_bulky) {
            return Ok(None);
        }
        // A search cannot be stopped and resumed, so it comes before the attempt.
        (0..self.parts.len()).try_for_each(|place| self.value_of(store, place).map(drop))?;
        match store.briefly(STEPS, |store| self.total(store))? {
            Some(_) => Ok(None),
            None => self.add_reduced(store, needs),
        }
    }

    /// None unless the sum is hot.
    fn add_reduced(&mut self, store: &mut Store, needs: Needs) -> Result<Option<ValueReport>> {
        let mut forms = Vec::new();
        for place in 0..self.parts.len() {
            let value = self.value_of(store, place)?;
            forms.push(store.reduced(value)?);
        }
        let total = reduced_total(store, forms.iter())?;
        let stops = Side::BOTH.map(|side| store.stop(total, side));
        if stops[0] == stops[1] {
            return Ok(None);
        }
        let mut worth = ValueReport::of(store, total, needs.summary)?;
        if stops.contains(&Value::ZERO) {
            worth.outcome = self.outcome(store, Value::ZERO)?;
        }
        Ok(Some(ValueReport { value: None, terms: Some(Added::Reduced(forms)), ..worth }))
    }
}

impl Solution<'_> {
    /// The rest of the sum lies between its reduced form less a margin and plus one. Moves that win
    /// at only one of these bounds need the exact rest, and without it the list is not complete.
    pub(super) fn moves_by_bounds(
        &mut self,
        forms: &[Value],
        side: Side,
    ) -> Result<MoveList<Move>> {
        let mut moves_favouring = |favoured: Side| {
            self.moves_beside(side, |_, store, place| {
                let margin = store.number(Dyadic::new(1, MARGIN_PLACES))?;
                let margin = store.signed(favoured, margin)?;
                let others =
                    reduced_total(store, forms[..place].iter().chain(&forms[place + 1..]))?;
                store.add(others, margin).map(RestOfSum::of)
            })
        };
        let (sure, possible) = (moves_favouring(side.other())?, moves_favouring(side)?);
        if sure.count() == possible.count() {
            return Ok(sure);
        }
        let (mut terms, store) = self.front.terms(self.parts)?;
        let exact_rests = store.briefly(STEPS, |store| {
            let rest = |place| terms.all_but(store, place)?.folded(store);
            (0..forms.len()).map(rest).collect::<Result<Vec<_>>>()
        })?;
        match exact_rests {
            Some(rests) => self.moves_beside(side, |_, _, place| Ok(rests[place])),
            None => Ok(MoveList::counted(None, sure.some().to_vec())),
        }
    }
}

fn reduced_total<'a>(
    store: &mut Store,
    mut terms: impl Iterator<Item = &'a Value>,
) -> Result<Value> {
    terms
        .try_fold(Value::ZERO, |sum, &term| store.add(sum, term).and_then(|sum| store.reduced(sum)))
}

#[cfg(test)]
mod tests {
    use super::super::Front;
    use super::super::solution::{Demand, Found};
    use super::*;
    use crate::component::Need;
    use crate::partizan::{Notation, Partizan};
    use crate::{Entry, Params, QueryContext};
    use outplay_base::{Datum, number};

    /// Take from a heap no more than your wealth, and as much from the other's wealth.
    #[derive(Clone)]
    struct Taxes;

    impl Partizan for Taxes {
        type Position = [u64; 3];

        fn notation(&self) -> Notation {
            Notation::Numbers
        }

        fn read(&self, text: &str) -> Result<[u64; 3]> {
            let numbers = number::naturals(text)?;
            Ok(std::array::from_fn(|place| u64::try_from(&numbers[place]).unwrap()))
        }

        fn write(&self, position: &[u64; 3]) -> Datum {
            Datum::list(*position)
        }

        fn moves(
            &self,
            &[heap, left, right]: &[u64; 3],
            side: Side,
        ) -> impl Iterator<Item = [u64; 3]> {
            (1..=heap.min(side.pick(left, right))).map(move |taken| {
                let [poor_left, poor_right] = [left, right].map(|it| it.saturating_sub(taken));
                side.pick([heap - taken, left, poor_right], [heap - taken, poor_left, right])
            })
        }

        fn describe_move(&self, _: &[u64; 3], _: &[u64; 3]) -> String {
            String::new()
        }
    }

    static TAXES: Entry =
        Entry { open: |_, context| crate::partizan::open(Taxes, context), ..Entry::UNNAMED };

    #[test]
    fn reduced_forms_give_what_the_values_give() {
        let (context, mut hot) = (QueryContext::default(), 0);
        let needs = Needs { value: false, summary: true };
        for seed in 0..150 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let heaps =
                [(); 3].map(|()| format!("{},{},{}", rng.u8(..10), rng.u8(1..5), rng.u8(1..5)));
            let front = &mut Front::open(&[Params::new(&TAXES)], &context).unwrap();
            let parts = &front.read_line(0, &heaps.join(" + "), &context).unwrap().parts;
            let (mut terms, store) = front.terms(parts).unwrap();
            let exact = terms.add_exactly(store, needs).unwrap();
            let Some(reduced) = terms.add_reduced(store, needs).unwrap() else { continue };
            let [exact, reduced] = [exact, reduced].map(|worth| {
                let summary = worth.summary.clone().map(|it| (it.heat, it.stops));
                let (outcome, found) = (worth.outcome, &mut Found::default());
                found.worth = Some(Box::new(worth));
                let demand = Demand { summary: Need::Required, ..Demand::default() };
                let mut solution = Solution { front, parts, demand, found };
                (outcome, summary, [0, 1].map(|side| solution.best_moves(side).unwrap().clone()))
            });
            assert!(reduced == exact, "{heaps:?}");
            hot += 1;
        }
        assert!(hot > 100);
    }
}
