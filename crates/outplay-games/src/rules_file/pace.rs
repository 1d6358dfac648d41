//! What a file's search costs, by the structure that it has.

use super::mixed::Mixed;
use super::move_generator::Compiled;
use super::tables::{ENDLESS, Structure, grid, listed, plain_impartial};
use outplay_core::QueryContext;
use outplay_core::law::Pace;
use outplay_engines::vector_subtraction::Rays;

/// The side of the box in which the amounts are tested for being rays.
const SIDE: i64 = 12;

/// For outcomes, and for values. Only structure that pays for this heap is looked for.
pub fn paces(compiled: &Compiled, heap: i64, context: &QueryContext) -> [Pace; 2] {
    let structure = Structure::of(compiled, heap.min(ENDLESS - 1), context);
    let kind = compiled.rules.kind;
    if structure.finite.is_ok() || structure.interval.is_some() || structure.take_break.is_ok() {
        let has_forms = kind.has_forms() && !context.misere;
        return [Pace::Periodic, if has_forms { Pace::ByMoves } else { Pace::Periodic }];
    }
    let corner = vec![SIDE; compiled.rules.scope.shape.ints.len()];
    if plain_impartial(compiled).is_err() {
        return [Pace::ByMoves; 2];
    } else if Mixed::of(compiled, &corner, context).is_ok() {
        return [Pace::ByCells; 2];
    }
    let Ok(amounts) = &structure.amounts else { return [Pace::ByMoves; 2] };
    let are_rays = |amounts| Rays::of(&amounts, &grid(compiled, &corner)).is_some();
    let has_table =
        compiled.is_free_heap() || listed(amounts, &corner, context).is_ok_and(are_rays);
    [Pace::ByCells, if has_table { Pace::ByCells } else { Pace::ByMoves }]
}
