//! A plain partizan file, as the searches for canonical forms and for outcomes take it.

use super::Position;
use super::move_generator::{Compiled, MoveGenerator};
use outplay_base::Result;
use outplay_core::QueryContext;
use outplay_core::partizan::PlayedOut;
use outplay_engines::Twin;
use outplay_engines::partizan::{Estimate, Options, PartizanRules, Side, SumRules};
use std::cell::RefCell;
use std::rc::Rc;

/// Parts of up to so many ints, letters or cells get their values, in a game that splits.
pub const SMALL_SIZE: u32 = 8;
/// The size of any part in a game that does not, where values save nothing.
pub const WHOLE: u32 = u32::MAX / 2;

pub type FileValues = PlayedOut<FilePartizan, [i64]>;

pub struct FilePartizan {
    generator: RefCell<MoveGenerator>,
    /// Whether the size of a part tells how dear its value is.
    has_sizes: bool,
}

impl FilePartizan {
    fn new(compiled: &Rc<Compiled>, context: &QueryContext) -> Self {
        let has_sizes = compiled.rules.kind.splits;
        Self { generator: MoveGenerator::new(compiled, &context.budget).into(), has_sizes }
    }

    pub fn search(compiled: &Rc<Compiled>, context: &QueryContext) -> FileValues {
        let rules = Self::new(compiled, context);
        PlayedOut::new(rules, context, |_, part: &[i64], to| to.add(part.to_vec(), false))
    }
}

impl PartizanRules for FilePartizan {
    type Part = Position;

    fn moves(&self, from: &Position, side: Side, to: &mut Options<Position>) -> Result<()> {
        self.generator.borrow_mut().options(from, side as usize)?.iter().try_for_each(|option| {
            option.parts().for_each(|part| to.add(part.to_vec(), false));
            to.end_option()
        })
    }

    fn heap_bytes(&self, part: &Position) -> usize {
        16 + size_of_val(&part[..])
    }

    fn twin(&self) -> Option<Twin<Self>> {
        let rules = self.generator.borrow().compiled.rules.clone();
        Some(Box::new(|budget| {
            let context = &QueryContext { budget: budget.clone(), ..QueryContext::default() };
            Self::new(&Rc::new(Compiled::new(rules, context)), context)
        }))
    }
}

impl SumRules for FilePartizan {
    fn size(&self, part: &Position) -> u32 {
        if self.has_sizes { part.len() as u32 } else { WHOLE }
    }

    fn small_size(&self) -> u32 {
        SMALL_SIZE
    }

    /// A fault in the rules is met again when the part is entered.
    fn estimate(&self, part: &Position) -> Estimate {
        let generator = &mut *self.generator.borrow_mut();
        let moves =
            [0, 1].map(|side| generator.options(part, side).map_or(0, |it| it.iter().count()));
        Estimate::by_mobility(moves, part.len() as u32)
    }
}
