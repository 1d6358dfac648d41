//! Domineering on bit boards. A part is the free cells of a region.

use super::counts::View;
use crate::partizan::bit_board::{Bits, Layout};
use crate::partizan::regions::BRIEF;
use outplay_base::Result;
use outplay_engines::Twin;
use outplay_engines::partizan::{Estimate, Options, PartizanRules, Side, SumRules};
use std::hint::select_unpredictable;

/// The value of a region of so many cells is always given.
const ALWAYS_VALUED: u32 = 36;
/// A slice of two lines with more cells is too dear for a bound.
const MAX_SLICE: u32 = 22;
/// One domino seldom raises a floor by more.
const MOST_RISE: i64 = 4;

#[derive(Clone)]
pub struct DomineeringOnBits<B>(pub Layout<B>);

impl<B: Bits> DomineeringOnBits<B> {
    #[inline(always)]
    pub fn split(&self, free: B, to: &mut Options<B>) {
        self.split_from(free, free, to);
    }

    /// Each region has one of the seeds.
    #[inline(always)]
    fn split_from(&self, free: B, seeds: B, to: &mut Options<B>) {
        let board = &self.0;
        let live = free & board.around(free);
        board.for_each_piece(
            live,
            seeds,
            #[inline(always)]
            |region| {
                if !(region & board.left(region)).any() {
                    return to.add_integer((region.count() / 2).into());
                } else if !(region & board.up(region)).any() {
                    return to.add_integer(-i64::from(region.count() / 2));
                }
                // The least image as it is, and the least of the transposed ones.
                let mut least = [!B::NONE; 2];
                board.for_each_image(
                    [region],
                    #[inline(always)]
                    |[image], is_transposed| {
                        let least = &mut least[usize::from(is_transposed)];
                        *least = select_unpredictable(image < *least, image, *least);
                    },
                );
                match least[0] == least[1] && (B::BITS == 64 && board.stride == 8) {
                    true => to.add_own_negative(least[0]),
                    false => to.add(least[0].min(least[1]), least[1] < least[0]),
                }
            },
        );
    }

    /// Runs a kernel that is compiled for each side apart.
    #[inline(always)]
    fn as_seen_by<T>(&self, side: Side, kernel: impl FnOnce(View<B>) -> T) -> T {
        self.0.run(
            #[inline(always)]
            || match side {
                Side::Left => kernel(View::new(&self.0, Side::Left)),
                Side::Right => kernel(View::new(&self.0, Side::Right)),
            },
        )
    }

    fn lay(&self, free: B, side: Side, dominoes: B, to: &mut Options<B>) -> Result<()> {
        let length = side.pick(self.0.stride, 1);
        self.0.run(
            #[inline(always)]
            || {
                for cell in dominoes.each() {
                    let domino = cell | cell << length;
                    self.split_from(free ^ domino, self.0.around(domino), to);
                    to.end_option()?;
                }
                Ok(())
            },
        )
    }

    fn add_slice(&self, free: B, side: Side, to: &mut Options<B>) -> Result<()> {
        let view = View::new(&self.0, side);
        match view.places(free).any() {
            true => self.0.run(
                #[inline(always)]
                || self.split(free, to),
            ),
            false => {
                let moves = i64::from(view.other().packed(view.other().places(free)).count());
                to.add_integer(side.pick(-moves, moves));
            }
        }
        to.end_option()
    }
}

/// The dominoes that cover a cell which the other side could use.
#[inline(always)]
fn contested<B: Bits>(view: View<B>, free: B) -> B {
    view.places(free) & !view.places(free & !view.abreast(free))
}

impl<B: Bits> PartizanRules for DomineeringOnBits<B> {
    type Part = B;

    fn moves(&self, &free: &B, side: Side, to: &mut Options<B>) -> Result<()> {
        self.lay(free, side, View::new(&self.0, side).places(free), to)
    }

    fn twin(&self) -> Option<Twin<Self>> {
        let rules = self.clone();
        Some(Box::new(|_| rules))
    }
}

impl<B: Bits> SumRules for DomineeringOnBits<B> {
    const HAS_FLOORS: bool = true;

    #[inline]
    fn size(&self, free: &B) -> u32 {
        free.count()
    }

    fn small_size(&self) -> u32 {
        12
    }

    fn patience(&self, free: &B) -> u64 {
        if free.count() <= ALWAYS_VALUED { u64::MAX } else { BRIEF }
    }

    /// The weights are those that gave the fewest nodes on boards of 8x8.
    #[inline]
    fn estimate(&self, &free: &B) -> Estimate {
        self.0.run(
            #[inline(always)]
            || {
                let mut hundredths = 0;
                for side in Side::BOTH {
                    let view = View::new(&self.0, side);
                    let (places, [first, second]) = (view.places(free), view.along_walls(free));
                    let (safe, usable) = (first & second, free & view.abreast(free));
                    let shifts = usable & (view.back(safe) | view.on(view.on(safe)));
                    let own = 50 * view.packed(places).count()
                        + 24 * view.packed(safe).count()
                        + 8 * view.covered(places).count()
                        + 4 * (view.covered(places) & !usable).count()
                        + 6 * (first | second).count()
                        + 5 * shifts.count()
                        - 6 * places.count();
                    hundredths += side.pick(own as i32, -(own as i32));
                }
                let lead = hundredths as f32 * 0.01;
                Estimate { lead, bulk: 0.2 * Estimate::of(lead, free.count()).bulk }
            },
        )
    }

    /// A domino that the other side cannot spoil can wait while there is another.
    fn useful_moves(&self, &free: &B, side: Side, to: &mut Options<B>) -> Result<()> {
        let view = View::new(&self.0, side);
        let contested = contested(view, free);
        self.lay(free, side, if contested.any() { contested } else { view.places(free) }, to)
    }

    fn floor(&self, &free: &B, side: Side) -> Option<i32> {
        Some(self.as_seen_by(
            side,
            #[inline(always)]
            |view| view.floor(free),
        ))
    }

    /// It tries the dominoes that take two cells from the other side, first those that make a
    /// place along a wall safe.
    fn reaches(&self, &free: &B, side: Side, floor: i32, goal: i32) -> bool {
        let rise = i64::from(goal) - i64::from(floor);
        rise <= MOST_RISE
            && self.as_seen_by(
                side,
                #[inline(always)]
                |view| {
                    let ([first, second], heavy) =
                        (view.along_walls(free), view.places(free & view.abreast(free)));
                    let covering = heavy & view.abreast(first | second);
                    let others = if rise <= MOST_RISE / 2 { heavy ^ covering } else { B::NONE };
                    for dominoes in [covering, others] {
                        for cell in dominoes.each() {
                            if view.floor(free ^ view.covered(cell)) >= goal {
                                return true;
                            }
                        }
                    }
                    false
                },
            )
    }

    /// A cut between two rows costs only Left, and one between two columns only Right. The dominoes
    /// that cannot be spoilt are lifted out first, and the slices are one or two lines wide.
    fn cuts(
        &self,
        &free: &B,
        side: Side,
        ends: &mut Vec<[usize; 2]>,
        to: &mut Options<B>,
    ) -> Result<()> {
        let view = View::new(&self.0, side);
        let safe = view.packed(view.places(free & !view.abreast(free)));
        let mut rest = free ^ view.covered(safe);
        to.add_integer(side.pick(1, -1) * i64::from(safe.count()));
        to.end_option()?;
        ends.push([0, 1]);
        let (mut line, mut place) = (side.pick(self.0.first_row(), self.0.first_column()), 1);
        while rest.any() {
            ends.push([place, place + 1]);
            self.add_slice(rest & line, side, to)?;
            let two = rest & view.covered(line);
            if view.places(two).any() && two.count() <= MAX_SLICE {
                ends.push([place, place + 2]);
                self.add_slice(two, side, to)?;
            }
            (rest, line, place) = (rest & !line, view.on(line), place + 1);
        }
        Ok(())
    }
}
