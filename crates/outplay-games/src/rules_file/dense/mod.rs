//! A table for any game on a few ints: chooses its box, its order and its cells, and chooses again
//! if they prove too small. Whatever else goes wrong is left to the search, which words it.

mod filler;
mod sample;

use super::goals;
use super::move_generator::Compiled;
use filler::RulesFiller;
use outplay_base::Result;
use outplay_base::words::{counted, join};
use outplay_core::QueryContext;
use outplay_core::component::Need;
use outplay_engines::states::{DRAW, Goal, UNKNOWN};
use outplay_engines::tabulation::{
    self, Aim, Axis, Failure, Filler, Format, Layout, Stop, Table, Tabulation,
};
use outplay_rules::structure::unfolded::Unfolded;
use outplay_rules::structure::{Finding, Interval};
use sample::Sample;

/// An axis with a greater bound has none that is of use.
const MAX_EXTENT: u128 = 1 << 34;
/// A table in which nodes lie scattered takes a page for each, so it must not be large.
const MAX_SCATTERED_BYTES: u128 = 1 << 28;
/// A smaller box has no need of tags.
const MIN_TAGGED_NODES: u128 = 1 << 12;
/// A shorter row is swept sooner than its ends are worked out.
const MIN_LIMITED_ROW: u64 = 16;
/// The operations that writing out a block may add.
const BLOCK_OPERATIONS: usize = 400;
const MAX_BLOCK: usize = 12;

pub struct Dense {
    game: Unfolded,
    aim: Aim,
    groups: Vec<Vec<usize>>,
    may_draw: bool,
    /// A box around the positions that have been asked for, or are about to be.
    asked: Vec<Interval>,
    rows: u128,
    /// What earlier tables have shown: a value to hold, how often the box must double where it
    /// has no bound, and whether one coordinate may settle the rest.
    least_size: u64,
    doublings: u32,
    may_tag: bool,
    filled: Option<Filled>,
    context: QueryContext,
}

enum Filled {
    Descending(Box<(Tabulation, RulesFiller)>),
    Loopy(Box<Table>),
}

/// The shape of a table.
struct Plan {
    game: Unfolded,
    bounds: Vec<Interval>,
    /// Whether play is known to stay in the box.
    is_closed: bool,
    layout: Layout,
    format: Format,
}

/// The table that a question about this position starts with, as a clause.
pub fn describe(compiled: &Compiled, position: &[i64], context: &QueryContext) -> Finding<String> {
    let goal = goals::goal(compiled.rules.kind, Need::Required, context);
    let mut dense = Dense::new(compiled, goal.ok_or("the parts are searched together")?, context)?;
    (position.len() == dense.game.axes).then_some(()).ok_or("no position is given")?;
    let Plan { game, layout, format, .. } = dense.plan(position)?;
    let axis = |&axis: &usize| {
        let (name, Axis { low, high, stride }) =
            (&compiled.rules.scope.shape.ints[axis], layout.axes[axis]);
        let (first, last) = if stride > 0 { (low, high) } else { (high, low) };
        format!("{name} from {first} to {last}")
    };
    let method = match dense.aim {
        Aim::Count => "solved back from the ends",
        _ if layout.tags > 1 => "searched, with the last coordinate as the index",
        _ if layout.descends => "swept in this order if play reaches enough of it",
        _ => "searched, since no order of the coordinates makes every move go down",
    };
    let runs =
        if game.runs.is_empty() { "" } else { "; long loops are read as lines of the table" };
    let (axes, cell) = (join(layout.order.iter().map(axis), ", "), counted(format.bytes, "byte"));
    Ok(format!("{axes}, at {cell} a cell, {method}{runs}"))
}

impl Dense {
    pub fn new(compiled: &Compiled, goal: Goal, context: &QueryContext) -> Finding<Self> {
        let rules = &compiled.rules;
        Ok(Self {
            game: Unfolded::of(rules, &context.budget)?,
            aim: match goal {
                Goal::Grundy => Aim::Grundy,
                Goal::Outcome { .. } => Aim::Outcome,
                Goal::Score => Aim::Score,
                Goal::Loopy => Aim::Count,
            },
            groups: rules.groups.clone(),
            may_draw: rules.kind.has_draw,
            asked: Vec::new(),
            rows: 1,
            least_size: 0,
            doublings: 0,
            may_tag: goal != Goal::Loopy,
            filled: None,
            context: context.clone(),
        })
    }

    /// Comes before the questions about `rows` positions under a corner.
    pub fn expect(&mut self, corner: &[i64], rows: u128) {
        if self.filled.is_none() && corner.len() == self.game.axes {
            self.asked = corner.iter().map(|&most| Interval::new(0, most)).collect();
            (self.rows, self.may_tag) = (rows, self.may_tag && rows == 1);
        }
    }

    #[inline]
    pub fn look_up(&mut self, position: &[i64], side: usize) -> Option<i64> {
        match self.filled.as_mut()? {
            Filled::Descending(filled) => {
                filled.0.known(filled.0.table.layout.node(position, side)?)
            }
            Filled::Loopy(table) => {
                let outcome = table.get(table.layout.node(position, side)?)?;
                Some(if outcome > UNKNOWN { DRAW } else { outcome })
            }
        }
    }

    pub fn read_line(&mut self, first: &[i64], axis: usize, values: &mut [i64]) -> bool {
        let Some(Filled::Descending(filled)) = &mut self.filled else { return false };
        filled.0.read_line(first, axis, values)
    }

    /// For a position of the domain. After None, no table is of use.
    pub fn value(&mut self, position: &[i64], side: usize) -> Result<Option<i64>> {
        loop {
            if let Some(value) = self.look_up(position, side) {
                return Ok(Some(value));
            } else if let Some(Filled::Descending(filled)) = &mut self.filled
                && let (tabulation, filler) = &mut **filled
                && let Some(node) = tabulation.table.layout.node(position, side)
            {
                let (format, result) = (tabulation.table.format, tabulation.value(filler, node));
                match result {
                    Ok(value) => return Ok(Some(value)),
                    Err(failure) if self.learn(&failure, format) => {}
                    Err(_) => break,
                }
            }
            self.filled = None;
            self.context.budget.check()?;
            let Ok(plan) = self.plan(position) else { break };
            let (format, is_closed) = (plan.format, plan.is_closed);
            match self.fill(plan, position, side) {
                Ok(filled) => self.filled = Some(filled),
                Err(failure) if is_closed && self.learn(&failure, format) => {}
                Err(_) => break,
            }
        }
        self.filled = None;
        self.context.budget.check().map(|()| None)
    }

    /// Returns whether another table could do better.
    fn learn(&mut self, failure: &Failure, format: Format) -> bool {
        match failure {
            Failure::Stop(Stop::TooWide) => self.least_size = format.greatest() as u64 + 1,
            Failure::Stop(Stop::Clash) => self.may_tag = false,
            Failure::Stop(Stop::Outside) if self.aim != Aim::Count => self.doublings += 1,
            _ => return false,
        }
        self.doublings < 32
    }

    fn plan(&mut self, position: &[i64]) -> Finding<Plan> {
        self.asked.resize_with(position.len(), || Interval::new(-1, -1));
        for (asked, &entry) in self.asked.iter_mut().zip(position) {
            // Doubling keeps a series of positions from costing a table each.
            *asked = match *asked {
                Interval { high: -1, .. } => Interval::only(entry),
                Interval { low, high } => Interval::new(
                    if entry < low { 0 } else { low },
                    if entry > high { entry.max(high.saturating_mul(2)) } else { high },
                ),
            };
        }
        let mut bounds = self.game.reach(&self.asked);
        let has_runs = matches!(self.aim, Aim::Grundy | Aim::Outcome);
        let mut game = self.game.shortened(&bounds, has_runs);
        let mut sample = Sample::new(&game, position, &self.context.budget);
        let mut is_closed = true;
        for (axis, bounds) in bounds.iter_mut().enumerate().filter(|it| it.1.count() > MAX_EXTENT) {
            let highest = sample.highest(axis).max(self.asked[axis].high) as u128;
            let count = (highest + 1).next_power_of_two() << self.doublings;
            (bounds.high, is_closed) = ((count - 1).min(bounds.high as u128) as i64, false);
        }
        if !is_closed && self.aim == Aim::Count || is_closed && self.doublings > 0 {
            return Err("play does not stay in a known box".into());
        }
        sample.scatter(&bounds);
        let layout = self.layout(&bounds, position, &sample).ok_or("the box is too large")?;
        let size = match self.aim {
            Aim::Score => {
                let turns = layout.axes.iter().map(|axis| axis.extent()).sum::<u64>();
                sample
                    .largest_gain
                    .saturating_mul(turns)
                    .saturating_add(sample.largest_score)
                    .min(1 << 60)
            }
            Aim::Count => sample.most_moves.saturating_add(UNKNOWN as u64),
            _ => sample.most_moves.min(1 << 15),
        };
        let format = Format::new(self.aim, size.max(self.least_size), layout.tags);
        let format = format.ok_or("the values are too large")?;
        let bytes = u128::from(layout.cells) * format.bytes as u128;
        let is_scattered = !layout.descends || self.game.has_bit_operations();
        if is_scattered && bytes > MAX_SCATTERED_BYTES.max(self.rows.saturating_mul(8))
            || self.aim == Aim::Count && layout.cells >= 1 << 31
            || !self.context.budget.fits(bytes + bytes / 4)
        {
            return Err("the box is too large".into());
        } else if layout.tags > 1 {
            game = self.game.shortened(&bounds, false);
        }
        Ok(Plan { game, bounds, is_closed, layout, format })
    }

    fn layout(&self, bounds: &[Interval], position: &[i64], sample: &Sample) -> Option<Layout> {
        let ends = Vec::from_iter(bounds.iter().map(|it| [it.low, it.high]));
        let is_at_low_end =
            |(it, asked): (&Interval, &Interval)| it.high - asked.high > asked.high - it.low;
        let climbs = Vec::from_iter(bounds.iter().zip(&self.asked).map(is_at_low_end));
        let sides = self.game.moves.len();
        let major = (0..position.len()).max_by_key(|&axis| bounds[axis].count())?;
        let volume = bounds.iter().fold(1, |all, it| it.count().saturating_mul(all));
        let has_tags = self.may_tag && volume >= MIN_TAGGED_NODES.max(4 * bounds[major].count());
        if has_tags && self.game.has_bit_operations() && sample.is_settled_by(major) {
            return Layout::tagged(&ends, &climbs, sides as u64, major);
        }
        let block = (sides + sides * BLOCK_OPERATIONS / self.game.size().max(1)).min(MAX_BLOCK);
        let changes =
            Vec::from_iter(sample.changes.iter().copied().filter(|_| self.aim != Aim::Count));
        Layout::new(&ends, &climbs, sides as u64, &changes, block as u64)
    }

    fn fill(
        &self,
        plan: Plan,
        position: &[i64],
        side: usize,
    ) -> std::result::Result<Filled, Failure> {
        let (Plan { game, bounds, layout, format, .. }, context) = (plan, &self.context);
        let budget = &context.budget;
        let root = layout.node(position, side).ok_or(Failure::Stop(Stop::Fault))?;
        let mut table = Table::new(layout, format, self.aim, context.misere, budget)?;
        if self.aim != Aim::Count {
            let groups = if table.layout.sorts_down(&self.groups) {
                self.groups.clone()
            } else {
                Vec::new()
            };
            let has_limits =
                groups.is_empty() && table.layout.descends && table.layout.row() >= MIN_LIMITED_ROW;
            let limits =
                if has_limits { self.game.limits(&self.asked, &bounds) } else { Vec::new() };
            let shared_row = if context.skips_warm_up { [0; 2] } else { tabulation::SHARED_ROW };
            let filler = RulesFiller::new(game, groups, self.aim, context);
            return Ok(Filled::Descending(Box::new((
                Tabulation::new(table, self.may_draw, limits, shared_row, budget)?,
                filler,
            ))));
        }
        let filler = |game, aim| RulesFiller::new(game, Vec::new(), aim, context);
        let (backward, mut forward) =
            (self.game.backward(&bounds), filler(game.clone(), Aim::List));
        let pace = forward.pace().min(64);
        if self.rows.saturating_mul(pace.into()) < u128::from(table.layout.cells)
            && !tabulation::is_mostly_reached(&mut forward, &mut table, root, pace)?
        {
            return Err(Failure::Stop(Stop::Fault));
        }
        let is_backward = backward.is_some();
        let mut lister =
            backward.map_or(forward, |it| filler(it.shortened(&bounds, false), Aim::List));
        tabulation::solve_loopy(
            &mut filler(game, Aim::Count),
            &mut lister,
            is_backward,
            &mut table,
            budget,
        )?;
        table.get(root).ok_or(Failure::Stop(Stop::Fault))?;
        Ok(Filled::Loopy(Box::new(table)))
    }
}
