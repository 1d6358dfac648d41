//! The counts and the idle moves against exact values.

use super::counts::View;
use super::packed::DomineeringOnBits;
use crate::partizan::bit_board::Layout;
use crate::tests::for_all;
use outplay_base::simd::Simd;
use outplay_base::{Budget, Result};
use outplay_engines::partizan::{
    Dyadic, Options, PartizanRules, Side, Store, SumRules, ValueSearch,
};
use proptest::prelude::*;

struct Useful(DomineeringOnBits<u64>);

impl PartizanRules for Useful {
    type Part = u64;

    fn moves(&self, from: &u64, side: Side, to: &mut Options<u64>) -> Result<()> {
        self.0.useful_moves(from, side, to)
    }
}

/// Cells of a frame, of which about one in `holes` is blocked.
fn cells(frames: &[u64], holes: u8) -> impl Strategy<Value = u64> {
    let are_free = prop::collection::vec((0..holes).prop_map(move |it| it > 0), 64);
    (prop::sample::select(frames.to_vec()), are_free).prop_map(|(frame, are_free)| {
        frame & are_free.iter().fold(0, |all, &is_free| all << 1 | u64::from(is_free))
    })
}

#[test]
fn idle_moves_change_no_value() {
    let (budget, rules) =
        (Budget::default(), DomineeringOnBits::<u64>(Layout::new(8, Simd::chosen().unwrap())));
    let store = &mut Store::new(&budget).unwrap();
    let mut all_moves = ValueSearch::new(rules.clone(), &budget);
    let mut useful = ValueSearch::new(Useful(rules), &budget);
    for_all(600, cells(&[0x1f1f_1f1f, 0x00ff_ffff, 0x001f_1f1f_1f1f, 0x3f3f_3f3f], 4), |free| {
        let value = all_moves.value(store, |rules, to| rules.split(free, to)).unwrap();
        assert_eq!(useful.value(store, |rules, to| rules.0.split(free, to)).unwrap(), value);
    });
}

#[test]
fn counts_are_bounds_and_often_the_best() {
    let budget = Budget::default();
    let boards = Vec::from_iter(
        Simd::available().map(|simd| DomineeringOnBits::<u64>(Layout::new(8, simd))),
    );
    let (rules, store) = (&boards[0], &mut Store::new(&budget).unwrap());
    let (mut search, mut tested, mut best) = (ValueSearch::new(rules.clone(), &budget), 0, 0);
    let frames = [0x1f_1f1f_1f1f, 0x0f0f_0f0f_0f0f, 0x3f3f_3f3f_3f3f, 0x7f7f_7f7f, u64::MAX];
    for_all(20_000, cells(&frames, 3), |mut free| {
        rules.0.for_each_region(free, free, |it| free ^= it * u64::from(it.count_ones() > 18));
        let value = search.value(store, |rules, to| rules.split(free, to)).unwrap();
        for side in Side::BOTH {
            let floor = View::new(&rules.0, side).floor(free);
            assert!(boards.iter().all(|rules| rules.floor(&free, side) == Some(floor)));
            let [holds, next_holds] = [floor, floor + 1].map(|moves| {
                let bound = store.number(Dyadic::integer(side.pick(moves, -moves))).unwrap();
                store.is_as_good(side, value, bound).unwrap()
            });
            assert!(holds, "{free:#x} {side:?}");
            (tested, best) = (tested + 1, best + u32::from(!next_holds));
        }
    });
    assert!(4 * best > tested, "{best} of {tested}");
}
