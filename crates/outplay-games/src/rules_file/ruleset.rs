//! The moves of a file, for an operator that plays one ruleset after another.

use super::load;
use super::move_generator::{Compiled, MoveGenerator};
use super::tables::plain_impartial;
use outplay_base::{Result, refuse};
use outplay_core::QueryContext;
use outplay_core::impartial::Impartial;
use outplay_engines::search::{Flow, Position};
use std::cell::RefCell;
use std::rc::Rc;

/// The mover, and why its moves ended early.
#[derive(Clone)]
pub struct FileRuleset(Rc<RefCell<(MoveGenerator, Result<()>)>>);

impl FileRuleset {
    pub fn read(path: &str, context: &QueryContext) -> Result<Self> {
        let compiled = Rc::new(Compiled::new(load::read(path, context)?, context));
        let rules = &compiled.rules;
        if plain_impartial(&compiled).is_err()
            || rules.kind.splits
            || rules.scope.shape.alphabet.is_some()
        {
            refuse!("a ruleset must be a plain impartial game on ints that does not split");
        }
        Ok(Self(Rc::new(RefCell::new((MoveGenerator::new(&compiled, &context.budget), Ok(()))))))
    }

    pub fn heap_count(&self) -> Option<usize> {
        self.0.borrow().0.compiled.rules.scope.shape.length()
    }

    /// Moves come with symmetric coordinates sorted, which the other ruleset must not mind.
    pub fn has_symmetry_of(&self, other: &Self) -> bool {
        self.0.borrow().0.compiled.rules.groups == other.0.borrow().0.compiled.rules.groups
    }
}

/// A position outside the file's domain has no moves under it.
fn options(generator: &mut MoveGenerator, from: &[u64]) -> Result<Vec<Position>> {
    let position = from.iter().map(|&entry| super::notation::narrow(&entry.into()));
    let mut position = position.collect::<Result<Vec<_>>>()?;
    if position.len() < generator.compiled.rules.scope.shape.ints.len() {
        refuse!(
            "wrong number of coordinates: the position is too short for {}",
            generator.compiled.rules.name()
        );
    } else if !generator.admits(&mut position)? {
        return Ok(Vec::new());
    }
    let parts = generator.options(&position, 0)?.iter().flat_map(|option| option.parts());
    Ok(parts.map(|part| part.iter().map(|&entry| entry as u64).collect()).collect())
}

impl Impartial for FileRuleset {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let options = options(&mut self.0.borrow_mut().0, from);
        match options {
            Ok(options) => options.iter().try_for_each(|option| to(option)),
            Err(error) => {
                self.0.borrow_mut().1 = Err(error);
                Flow::Break(())
            }
        }
    }

    fn fault(&self) -> Result<()> {
        self.0.borrow().1.clone()
    }
}
