//! The method for boards that fall apart into regions: bit boards for those that fit in a word or
//! two, and the game's own moves for the rest.

use super::bit_board::stride_for;
use super::board_game::BoardGame;
use super::grid::Grid;
use outplay_base::Result;
use outplay_base::simd::Simd;
use outplay_core::QueryContext;
use outplay_core::partizan::{Method, PlayedOut, Terming};
use outplay_engines::Twin;
use outplay_engines::partizan::{
    Dyadic, Options, PartizanRules, Side, Store, Sum, SumRules, Value,
};
use std::collections::BTreeMap;

/// Left's and Right's pieces.
pub const PIECES: [u8; 2] = *b"xo";

/// The steps that a value which nobody named is given, on a board where it may be out of reach.
pub const BRIEF: u64 = 1 << 25;

pub type OnBits = fn(u32, Simd, &QueryContext) -> Box<dyn Method<Grid>>;

/// For a game in which every move takes an enemy's piece.
pub fn zero_if_one_colour(region: &Grid) -> Option<i64> {
    PIECES.iter().any(|piece| !region.cells.contains(piece)).then_some(0)
}

/// A region in its least image, which is no taller than wide.
struct Least {
    region: Grid,
    /// Whether the region is that image, and whether it is its negative.
    signs: [bool; 2],
}

impl BoardGame {
    fn least(&self, region: Grid) -> Least {
        let mut images = Vec::new();
        if region.rows() >= region.columns {
            images.push((region.transposed(), self.transposing_negates));
        }
        images.extend((region.rows() <= region.columns).then_some((region, false)));
        if !self.transposing_negates {
            images.extend(Vec::from_iter(images.iter().map(|(it, _)| (it.swapping(PIECES), true))));
        }
        let mut images =
            Vec::from_iter(images.into_iter().map(|it| (it.0.least_reflection(), it.1)));
        images.sort_unstable();
        let has = |sign| images.iter().any(|it| it.1 == sign && it.0 == images[0].0);
        Least { signs: [has(false), has(true)], region: images.swap_remove(0).0 }
    }

    fn regions(&self, grid: &Grid) -> impl Iterator<Item = Least> {
        grid.regions_by(self.void, self.joins_corners, self.joins).map(|region| self.least(region))
    }

    /// The regions in which anyone can move, for a game whose sides do not differ.
    pub fn live_regions(&self, grid: &Grid, to: &mut dyn FnMut(Grid, usize)) {
        for Least { region, .. } in self.regions(grid) {
            let moves: usize =
                Side::BOTH.iter().map(|&side| (self.moves)(&region, side).count()).sum();
            if moves > 0 {
                let size = region.count_other_than(self.void) + moves;
                to(region, size);
            }
        }
    }

    pub fn by_regions(&'static self, context: &QueryContext) -> Box<dyn Method<Grid>> {
        Box::new(Regions { game: self, methods: BTreeMap::new(), context: context.clone() })
    }
}

struct Regions {
    game: &'static BoardGame,
    /// By the words and the row length of the bit boards; None is for the larger regions.
    methods: BTreeMap<Option<(usize, u32)>, Box<dyn Method<Grid>>>,
    context: QueryContext,
}

impl Regions {
    fn method_for(&mut self, region: &Grid) -> Result<&mut dyn Method<Grid>> {
        let Self { game, methods, context } = self;
        let fit = |width: usize| Some((width, stride_for(region, 64 << width)?));
        let layout = (0..game.on_bits.len()).find_map(fit);
        let simd = if methods.contains_key(&layout) { None } else { Some(Simd::chosen()?) };
        let method = methods.entry(layout).or_insert_with(|| match layout.zip(simd) {
            Some(((width, stride), simd)) => game.on_bits[width](stride, simd, context),
            None => Box::new(PlayedOut::new(Large(game), context, Large::split)),
        });
        Ok(&mut **method)
    }
}

impl Method<Grid> for Regions {
    fn value(&mut self, store: &mut Store, grid: &Grid) -> Result<Value> {
        self.game.regions(grid).try_fold(Value::ZERO, |sum, Least { region, signs }| {
            let value = match (self.game.as_integer)(&region) {
                Some(integer) => store.number(Dyadic::integer(integer))?,
                None => self.method_for(&region)?.value(store, &region)?,
            };
            if signs[0] { store.add(sum, value) } else { store.subtract(sum, value) }
        })
    }

    fn is_value_prompt(&mut self, store: &mut Store, grid: &Grid) -> Result<bool> {
        for Least { region, .. } in self.game.regions(grid) {
            if (self.game.as_integer)(&region).is_none()
                && !self.method_for(&region)?.is_value_prompt(store, &region)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn terms(&mut self, grid: &Grid, to: &mut Terming) -> Result<Option<Sum>> {
        let mut all = Sum::default();
        for Least { region, signs } in self.game.regions(grid) {
            let mut own = Sum::default();
            match (self.game.as_integer)(&region) {
                Some(integer) => own.add_value(to.store.number(Dyadic::integer(integer))?),
                None => own = self.method_for(&region)?.terms(&region, to)?.unwrap_or(own),
            }
            match signs {
                [true, true] => own.declare_own_negative(),
                [false, _] => own.negate(to.store)?,
                [true, false] => {}
            }
            all.add(&own);
        }
        Ok(Some(all))
    }

    fn positions_kept(&self) -> usize {
        self.methods.values().map(|method| method.positions_kept()).sum()
    }

    /// Cutting a board into regions takes many steps a cell.
    fn spare_options(&self, grid: &Grid) -> usize {
        (1 << 24) / grid.cells.len()
    }
}

struct Large(&'static BoardGame);

impl Large {
    fn split(&self, grid: &Grid, to: &mut Options<Grid>) {
        for Least { region, signs } in self.0.regions(grid) {
            match ((self.0.as_integer)(&region), signs) {
                (Some(integer), _) => to.add_integer(if signs[0] { integer } else { -integer }),
                (None, [true, true]) => to.add_own_negative(region),
                (None, _) => to.add(region, signs[1]),
            }
        }
    }
}

impl PartizanRules for Large {
    type Part = Grid;

    fn moves(&self, from: &Grid, side: Side, to: &mut Options<Grid>) -> Result<()> {
        (self.0.moves)(from, side).try_for_each(|option| {
            self.split(&option, to);
            to.end_option()
        })
    }

    fn heap_bytes(&self, region: &Grid) -> usize {
        region.cells.len() + 16
    }

    fn twin(&self) -> Option<Twin<Self>> {
        let game = self.0;
        Some(Box::new(move |_| Self(game)))
    }
}

impl SumRules for Large {
    fn size(&self, region: &Grid) -> u32 {
        region.count_other_than(self.0.void) as u32
    }

    fn small_size(&self) -> u32 {
        8
    }

    /// A large region has a value within reach only if few moves are open in it.
    fn patience(&self, region: &Grid) -> u64 {
        let moves = Side::BOTH.into_iter().flat_map(|side| (self.0.moves)(region, side));
        if moves.take(FEW_MOVES).count() < FEW_MOVES { 1 << 30 } else { 0 }
    }
}

const FEW_MOVES: usize = 128;
