//! A game on a small graph whose edges never change. There a position is only the planes of its
//! letters, so a move needs no labelling and no key.

use super::Rulebook;
use super::keyed::{Fast, OnMasks};
use crate::evaluate::Machine;
use crate::program::{CellOp, Op};
use outplay_base::{Budget, Result};
use outplay_engines::boards::masks::{self, Layout};
use outplay_engines::boards::{Cells, Isometry, Packer, swap_letters};
use outplay_engines::states::{Exit, Goal, WordGrundy, WordMove, WordParts, WordRules, WordSearch};
use std::rc::Rc;

/// Past this many positions, a graph with many symmetries is better off folded.
const TRIAL_POSITIONS: usize = 1 << 18;
/// A position with more moves is left to the search that pays for their memory.
const MAX_MOVE_WORDS: usize = 1 << 12;
/// This many positions are searched in the time that labelling a graph takes.
const POSITIONS_PER_KEY: usize = 3;

pub trait FixedGraphSearch {
    /// The result of a whole position. None if the search by keys must find it.
    fn value(&mut self, whole: &[i64], side: usize) -> Result<Option<i64>>;

    /// How many it keeps from one graph to the next.
    fn positions(&self) -> usize;
}

/// None if the game is not of this kind.
pub fn fixed_graph_search(
    book: &Rc<Rulebook>,
    goal: Goal,
    misere: bool,
    budget: &Budget,
) -> Option<Box<dyn FixedGraphSearch>> {
    let (folding, is_cut) = (&book.folding, |op: &Op| *op == Op::Cells(CellOp::Cut));
    // A region keeps its numbers here, so the rules must not be able to see them.
    let has_regions = folding.split.is_some();
    let is_fixed = folding.is_graph
        && !book.moves.iter().any(|it| it.program.root.has(&is_cut))
        && (!has_regions || folding.relabels && goal == Goal::Grundy && !misere);
    (is_fixed && book.for_masks.is_some() && goal != Goal::Loopy).then_some(())?;
    Some(match masks::planes(folding.letters) {
        1 => Box::new(OnPlanes::<1>::new(book, goal, misere, budget)),
        2 => Box::new(OnPlanes::<2>::new(book, goal, misere, budget)),
        3 => Box::new(OnPlanes::<3>::new(book, goal, misere, budget)),
        4 => Box::new(OnPlanes::<4>::new(book, goal, misere, budget)),
        _ => return None,
    })
}

enum PlaneSearch<const P: usize> {
    Grundy(Box<WordGrundy<P>>),
    AlphaBeta(Box<WordSearch<P>>),
}

struct OnPlanes<const P: usize> {
    game: OnOneGraph,
    search: PlaneSearch<P>,
    /// Whether it has given up on the last graph.
    has_declined: bool,
}

struct OnOneGraph {
    book: Rc<Rulebook>,
    splits: bool,
    /// For a position, and for the test of the domain of what its moves leave.
    packers: [Packer; 2],
    machines: [Machine; 2],
    key: Vec<i64>,
}

impl<const P: usize> OnPlanes<P> {
    fn new(book: &Rc<Rulebook>, goal: Goal, misere: bool, budget: &Budget) -> Self {
        let game = OnOneGraph {
            book: book.clone(),
            splits: book.folding.split.is_some(),
            packers: [(); 2].map(|()| Packer::new(book.folding.clone())),
            machines: [(); 2].map(|()| Machine::new(budget)),
            key: Vec::new(),
        };
        let is_partizan = book.rules.kind.is_partizan;
        let search = match goal {
            Goal::Grundy => PlaneSearch::Grundy(Box::new(WordGrundy::new(misere, budget))),
            _ => {
                PlaneSearch::AlphaBeta(Box::new(WordSearch::new(goal, is_partizan, misere, budget)))
            }
        };
        Self { game, search, has_declined: false }
    }
}

impl<const P: usize> FixedGraphSearch for OnPlanes<P> {
    fn value(&mut self, whole: &[i64], side: usize) -> Result<Option<i64>> {
        let (Self { game, search, has_declined }, graph) = (self, Cells(whole));
        let Some((letters, is_new)) = game.packers[0].load_letters(graph) else { return Ok(None) };
        if is_new {
            game.book.domain.as_ref().map(|_| game.packers[1].load_letters::<P>(graph));
            match search {
                PlaneSearch::Grundy(search) => search.start_game(POSITIONS_PER_KEY * graph.count()),
                PlaneSearch::AlphaBeta(search) => {
                    search.clear();
                    search.most_positions =
                        if game.book.folding.relabels { TRIAL_POSITIONS } else { usize::MAX };
                }
            }
            *has_declined = false;
        }
        while !*has_declined && game.book.warm_up.get() == 0 {
            let result = match search {
                PlaneSearch::Grundy(search) => search.value(game, letters),
                PlaneSearch::AlphaBeta(search) => search.value(game, letters, side),
            };
            *has_declined = match result {
                Ok(value) => return Ok(Some(value)),
                Err(Exit::Failed(error)) => return Err(error),
                Err(Exit::Declined) => true,
            };
            if let PlaneSearch::AlphaBeta(search) = search {
                *has_declined = !search.is_full() || game.packers[0].is_very_symmetric(graph);
                search.most_positions = usize::MAX;
                search.clear();
            }
        }
        Ok(None)
    }

    fn positions(&self) -> usize {
        if let PlaneSearch::Grundy(search) = &self.search { search.positions() } else { 0 }
    }
}

impl OnOneGraph {
    #[inline(never)]
    fn is_in_domain<const P: usize>(&mut self, mut rest: [u64; P]) -> Fast<bool> {
        let Self { book, splits, packers: [_, packer], machines: [_, machine], .. } = self;
        let Some(test) = &book.domain else { return Ok(true) };
        let mut code = OnMasks { book, layout: Layout::Graph, packer, machine };
        if !*splits {
            code.packer.set_letters(rest);
            return code.is_in_domain(test);
        }
        while rest != [0; P] {
            let region = code.packer.take_region(&mut rest);
            code.packer.set_letters(region);
            if !code.is_in_domain(test)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<const P: usize> WordRules<P> for OnOneGraph {
    #[inline]
    fn turn(
        &mut self,
        from: [u64; P],
        side: usize,
        moves: &mut Vec<WordMove<P>>,
    ) -> Fast<Option<i64>> {
        let Self { book, packers: [packer, _], machines: [machine, _], .. } = self;
        packer.set_letters(from);
        let mut code = OnMasks { book, layout: Layout::Graph, packer, machine };
        if let Some(ended) = code.ending(side)? {
            return Ok(ended.0);
        }
        let ((script, is_reflected), start) = (book.moves_of(side), moves.len());
        code.machine.options.words.clear();
        code.run(script, is_reflected, Isometry::IDENTITY)?;
        if machine.options.words.len() > MAX_MOVE_WORDS {
            return Err(Exit::Declined);
        }
        WordMove::add_all(&machine.options, moves);
        if let Some(reflection) = book.rules.reflection.as_ref().filter(|_| is_reflected) {
            moves[start..].iter_mut().for_each(|it| it.to = swap_letters(it.to, &reflection.pairs));
        }
        if book.domain.is_some() {
            for place in (start..moves.len()).rev() {
                if !self.is_in_domain(moves[place].to)? {
                    moves.swap_remove(place);
                }
            }
        }
        Ok(None)
    }
}

impl<const P: usize> WordParts<P> for OnOneGraph {
    #[inline(always)]
    fn splits(&self) -> bool {
        self.splits
    }

    #[inline(always)]
    fn take_part(&self, rest: &mut [u64; P]) -> [u64; P] {
        self.packers[0].take_region(rest)
    }

    fn key(&mut self, part: [u64; P]) -> &[i64] {
        self.key.clear();
        self.packers[0].add_left(&part.map(|plane| plane as i64), false, &mut self.key);
        // The length comes first.
        &self.key[1..]
    }
}
