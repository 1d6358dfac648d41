//! The regions of a plain partizan file, as the search for outcomes takes them.

use crate::rules_file::values::{SMALL_SIZE, WHOLE};
use outplay_base::Result;
use outplay_core::QueryContext;
use outplay_engines::Twin;
use outplay_engines::partizan::{Estimate, Options, PartizanRules, Side, SumRules};
use outplay_rules::referee::{KeyedGame, Rulebook, SignedGame, Unsigned};
use std::rc::Rc;

/// The steps that a value which nobody named is given: a second or two.
const PATIENCE: u64 = 1 << 28;

pub struct Regions {
    signed: SignedGame,
    book: Rc<Rulebook>,
}

impl Regions {
    pub fn new(book: &Rc<Rulebook>, context: &QueryContext) -> Self {
        Self { signed: SignedGame::new(KeyedGame::new(book, &context.budget)), book: book.clone() }
    }

    pub fn add_whole(&self, whole: &[i64], to: &mut Options<Unsigned>) {
        self.signed.add_whole(whole, to);
    }

    fn cells(&self, region: &Unsigned) -> u32 {
        self.signed.game.borrow().size(region) as u32
    }
}

impl PartizanRules for Regions {
    type Part = Unsigned;

    fn moves(&self, from: &Unsigned, side: Side, to: &mut Options<Unsigned>) -> Result<()> {
        self.signed.moves(from, side, to)
    }

    fn heap_bytes(&self, region: &Unsigned) -> usize {
        self.signed.heap_bytes(region)
    }

    fn twin(&self) -> Option<Twin<Self>> {
        let rules = self.book.rules.clone();
        Some(Box::new(move |budget| {
            let context = &QueryContext { budget: budget.clone(), ..QueryContext::default() };
            Self::new(&Rc::new(super::rulebook(&rules, context)), context)
        }))
    }
}

impl SumRules for Regions {
    fn size(&self, region: &Unsigned) -> u32 {
        if self.book.rules.kind.splits { self.cells(region) } else { WHOLE }
    }

    fn small_size(&self) -> u32 {
        SMALL_SIZE - 2
    }

    fn patience(&self, _: &Unsigned) -> u64 {
        if self.book.rules.scope.shape.surface.is_some() { PATIENCE } else { u64::MAX }
    }

    /// A fault in the rules is met again when the region is entered.
    fn estimate(&self, region: &Unsigned) -> Estimate {
        let moves = |side| self.signed.game.borrow_mut().count_moves(region, side).unwrap_or(0);
        Estimate::by_mobility([0, 1].map(moves), self.cells(region))
    }
}
