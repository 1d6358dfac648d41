//! The search of a colouring game. It looks only at the edges that can still matter, so that a
//! graph soon falls into pieces.

use super::labelling::{Labeller, Piece};
use super::{Colouring, Tinted, allows};
use outplay_base::Result;
use outplay_base::graph::set::{Set, Wide};
use outplay_engines::Twin;
use outplay_engines::partizan::{Estimate, Options, PartizanRules, Side, SumRules};
use std::cell::RefCell;

pub struct Pieces {
    game: Colouring,
    labeller: RefCell<Labeller>,
}

impl Pieces {
    pub fn new(game: Colouring) -> Self {
        Self { game, labeller: RefCell::default() }
    }

    pub fn split(&self, position: &Tinted, to: &mut Options<Piece>) {
        if position.tints.len() <= 64 {
            self.split_as::<u64>(position, to)
        } else {
            self.split_as::<Wide>(position, to)
        }
    }

    fn split_as<S: Set>(&self, position @ Tinted { tints, .. }: &Tinted, to: &mut Options<Piece>) {
        let order = tints.len();
        let rows = Vec::from_iter((0..order).map(|vertex| S::from_words(position.row(vertex))));
        let open = Side::BOTH
            .map(|side| S::of(order, (0..order).filter(|&vertex| allows(tints[vertex], side))));
        self.add_pieces(&rows, &open, &mut rows.clone(), to);
    }

    /// `open` has the vertices at which each side may play, and `links` is room for the work.
    fn add_pieces<S: Set>(
        &self,
        rows: &[S],
        open: &[S; 2],
        links: &mut [S],
        to: &mut Options<Piece>,
    ) {
        let live = open[0].or(&open[1]);
        let threatened = Side::BOTH.map(|side| &open[self.game.barred_by(side)]);
        let mut unseen = live.clone();
        while let Some(seed) = first(&unseen) {
            let (mut piece, mut frontier) = (S::empty(rows.len()), S::of(rows.len(), [seed]));
            while let Some(vertex) = first(&frontier) {
                links[vertex] =
                    rows[vertex].and(match open.each_ref().map(|set| set.has(vertex)) {
                        [true, true] => &live,
                        [is_lefts, _] => threatened[usize::from(!is_lefts)],
                    });
                piece.insert(vertex);
                frontier = frontier.or(&links[vertex]).minus(&piece);
            }
            unseen = unseen.minus(&piece);
            match open.each_ref().map(|set| set.has(seed)) {
                [left, right] if left != right && links[seed].is_empty() => {
                    to.add_integer(if left { 1 } else { -1 })
                }
                _ => {
                    let (piece, is_negated) = self.labeller.borrow_mut().label(&piece, links, open);
                    to.add(piece, is_negated);
                }
            }
        }
    }

    fn moves_as<S: Set>(&self, from: &Piece, side: Side, to: &mut Options<Piece>) -> Result<()> {
        let (rows, open) = from.unpack::<S>();
        let (mut links, barred) = (rows.clone(), self.game.barred_by(side));
        let is_twin = |a: usize, b: usize| {
            open[side.other()].has(a) == open[side.other()].has(b)
                && rows[a].without(b) == rows[b].without(a)
        };
        let mut previous = None;
        for vertex in open[side].members() {
            if previous.replace(vertex).is_some_and(|previous| is_twin(previous, vertex)) {
                continue;
            }
            let mut after = open.each_ref().map(|set| set.without(vertex));
            after[barred] = after[barred].minus(&rows[vertex]);
            self.add_pieces(&rows, &after, &mut links, to);
            to.end_option()?;
        }
        Ok(())
    }
}

#[inline]
fn first(set: &impl Set) -> Option<usize> {
    set.members().next()
}

impl PartizanRules for Pieces {
    type Part = Piece;

    fn moves(&self, from: &Piece, side: Side, to: &mut Options<Piece>) -> Result<()> {
        if from.order() <= 64 {
            self.moves_as::<u64>(from, side, to)
        } else {
            self.moves_as::<Wide>(from, side, to)
        }
    }

    fn heap_bytes(&self, piece: &Piece) -> usize {
        piece.heap_bytes()
    }

    fn twin(&self) -> Option<Twin<Self>> {
        let game = self.game;
        Some(Box::new(move |_| Self::new(game)))
    }
}

impl SumRules for Pieces {
    fn size(&self, piece: &Piece) -> u32 {
        piece.order() as u32
    }

    fn small_size(&self) -> u32 {
        9
    }

    /// Trees and other thin graphs have values at sizes where grids have none.
    fn patience(&self, _: &Piece) -> u64 {
        1 << 29
    }

    fn estimate(&self, piece: &Piece) -> Estimate {
        Estimate::of(piece.tint_balance() as f32 / 2.0, self.size(piece))
    }
}
