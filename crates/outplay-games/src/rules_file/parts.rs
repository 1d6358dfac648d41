//! A plain file as the search by couples takes it.

use super::move_generator::MoveGenerator;
use outplay_base::{Error, Result};
use outplay_core::either_side::EitherSide;
use outplay_engines::couples::{Options, PartRules};
use outplay_engines::states::{self, StateRules};
use outplay_rules::referee::KeyedGame;

/// The moves of a file, on the keys of parts.
pub trait Keyed: StateRules {
    fn keys(&mut self, position: &[i64]) -> Vec<Vec<i64>>;

    /// About its cells plus its moves.
    fn size(&self, key: &[i64]) -> usize;

    /// The bit of a key's first word that says only which side is which.
    fn sign_bit(&self) -> i64 {
        0
    }

    fn sides(&self) -> usize;

    /// The moves of the last turn.
    fn listed(&self) -> &states::Options;
}

impl Keyed for MoveGenerator {
    fn sides(&self) -> usize {
        self.compiled.sides()
    }

    fn listed(&self) -> &states::Options {
        &self.machine.options
    }

    fn keys(&mut self, position: &[i64]) -> Vec<Vec<i64>> {
        vec![position.to_vec()]
    }

    fn size(&self, key: &[i64]) -> usize {
        let is_word = self.compiled.rules.scope.shape.alphabet.is_some();
        key.iter().map(|&entry| if is_word { 2 } else { 1 + entry.min(1 << 8) as usize }).sum()
    }
}

impl Keyed for KeyedGame {
    fn listed(&self) -> &states::Options {
        self.options()
    }

    fn keys(&mut self, position: &[i64]) -> Vec<Vec<i64>> {
        self.keys(position)
    }

    #[inline]
    fn size(&self, key: &[i64]) -> usize {
        2 * self.cell_count(key)
    }

    fn sign_bit(&self) -> i64 {
        self.book().rules.scope.shape.surface.is_some().into()
    }

    fn sides(&self) -> usize {
        1 + usize::from(self.book().rules.kind.is_partizan)
    }
}

pub struct FileParts<G> {
    game: G,

    key: Vec<i64>,
}

impl<G: Keyed> FileParts<G> {
    pub fn new(game: G) -> Self {
        Self { game, key: Vec::new() }
    }
}

fn unsigned<'a>(game: &impl Keyed, key: &'a [i64], room: &'a mut Vec<i64>) -> &'a [u64] {
    if key.first().is_none_or(|first| first & game.sign_bit() == 0) {
        return bytemuck::cast_slice(key);
    }
    key.clone_into(room);
    room[0] &= !game.sign_bit();
    bytemuck::cast_slice(room)
}

impl<G: Keyed> PartRules for FileParts<G> {
    fn split(&mut self, position: &[i64], to: &mut Options) -> Result<()> {
        let Self { game, key: room, .. } = self;
        game.keys(position)
            .iter()
            .try_for_each(|key| to.add(unsigned(game, key, room), game.size(key)))
    }

    fn options(&mut self, key: &[u64], to: &mut Options) -> Result<bool> {
        let Self { game, key: room } = self;
        for side in 0..game.sides() {
            game.turn(bytemuck::cast_slice(key), side)?;
            for option in game.listed().iter() {
                for key in option.parts() {
                    let size = game.size(key);
                    to.spend(64 + 4 * size as u64)?;
                    to.add(unsigned(game, key, room), size)?;
                }
                to.end_option()?;
            }
        }
        Ok(false)
    }

    fn may_cycle(&self) -> bool {
        true
    }

    fn cycle(&mut self, from: &[u64], to: &[u64]) -> Error {
        let (Self { game, key: room }, mut rule) = (self, None);
        for side in 0..game.sides() {
            if let Err(error) = game.turn(bytemuck::cast_slice(from), side) {
                return error;
            }
            let mut moves = game.listed().iter();
            let closing = moves.find(|it| it.parts().any(|key| unsigned(game, key, room) == to));
            rule = rule.or(closing.map(|it| it.rule));
        }
        game.cycle(bytemuck::cast_slice(to), rule.unwrap_or(0))
    }
}

impl EitherSide for FileParts<KeyedGame> {}
