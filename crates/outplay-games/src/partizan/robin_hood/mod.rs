//! Robin Hood: its moves, and the choice between search and its formulas.

pub(super) mod heat;
pub(super) mod law;

use heat::Thermographs;
use outplay_base::{Datum, Result, number, refuse};
use outplay_core::partizan::{Detail, Method, Notation, Partizan, Searched, Summary};
use outplay_core::{Basis, Entry, Param, QueryContext, Verb, keys};
use outplay_engines::partizan::{Options, PartizanRules, Side, Store, Value};

pub const ENTRY: Entry = Entry {
    name: "robin-hood",
    summary: "Take from a heap, and as much from the other player's wealth",
    rules: "A position n,a,b is a heap of n, Left's wealth a and Right's wealth b, each below 2^63. \
        A player takes at least 1 from the heap and at most their own wealth, and the other \
        player's wealth drops by as much. That it stops at 0 is our reading. A player with no \
        move loses.\n\
        Temperatures come from a search of thermographs, for any heap and wealths up to about 100. \
        Beyond that they come from a formula of ours if n >= 2(a+b), and otherwise from Little \
        John, the game in which every move takes min(n,a,b). Both agree with search wherever \
        they were tried, and their answers are labelled a conjecture.",
    source: "A. Dargad, U. Larsson and N. Balachandran, Temperatures of Robin Hood, arXiv:2501.07239",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play, Verb::Law],
    params: &[Param::new(
        "values",
        "false",
        "whether to give the canonical form, which grows fast",
    )],
    keys: &[keys::VALUE, keys::PARTIZAN],
    examples: &[
        "solve robin-hood 20,3,2",
        "solve robin-hood values=true 4,2,1",
        "table robin-hood 24,1..8,4",
    ],
    open: |params, context| {
        outplay_core::partizan::open(RobinHood { has_values: params.truth("values")? }, context)
    },
};

/// The heap, Left's wealth and Right's.
pub type Position = [u64; 3];

#[derive(Clone)]
pub struct RobinHood {
    pub has_values: bool,
}

fn after([heap, left, right]: Position, side: Side, taken: u64) -> Position {
    let [left, right] =
        side.pick([left, right.saturating_sub(taken)], [left.saturating_sub(taken), right]);
    [heap - taken, left, right]
}

/// Wealth beyond the heap buys nothing, now or later.
fn clamped([heap, left, right]: Position) -> Position {
    [heap, left.min(heap), right.min(heap)]
}

/// A player whose opponent is ruined has a move for each token.
fn as_integer([heap, left, right]: Position) -> Option<i64> {
    (left == 0 || right == 0).then(|| heap as i64 * (i64::from(left > 0) - i64::from(right > 0)))
}

/// The options of a clamped position that are not dominated by taking less: once the opponent is
/// ruined, each token taken is a move lost.
fn useful_options(
    position @ [_, left, right]: Position,
    side: Side,
) -> impl Iterator<Item = Position> {
    (1..=left.min(right)).map(move |taken| clamped(after(position, side, taken)))
}

impl Partizan for RobinHood {
    type Position = Position;

    fn notation(&self) -> Notation {
        Notation::Numbers
    }

    fn read(&self, text: &str) -> Result<Position> {
        let numbers =
            number::items(text)?.into_iter().map(|item| number::bounded(item, 0..=i64::MAX as u64));
        match numbers.collect::<Result<Vec<_>>>()?.try_into() {
            Ok(position) => Ok(position),
            Err(_) => {
                refuse!("give three numbers: the heap, Left's wealth and Right's, as in `20,3,2`")
            }
        }
    }

    fn write(&self, position: &Position) -> Datum {
        Datum::list(*position)
    }

    fn moves(&self, &from: &Position, side: Side) -> impl Iterator<Item = Position> {
        let most = from[0].min(side.pick(from[1], from[2]));
        (1..=most).rev().map(move |taken| after(from, side, taken))
    }

    fn describe_move(&self, from: &Position, to: &Position) -> String {
        format!("take {}", from[0] - to[0])
    }

    fn detail(&self, _: &Position) -> Detail {
        if self.has_values { Detail::Value } else { Detail::Summary }
    }

    fn method(&self, context: &QueryContext) -> Box<dyn Method<Position>> {
        let values = Searched::new(Clamped, context, |_, &position, to| add(clamped(position), to));
        Box::new(SearchOrLaw {
            values,
            heat: Thermographs::new(&context.budget),
            basis: Basis::Search,
        })
    }

    fn rules_text(&self) -> Option<String> {
        Some(
            "position x, y, z\n\
             left move (x - k, y, max(0, z - k)) for k in 1..min(x, y)\n\
             right move (x - k, max(0, y - k), z) for k in 1..min(x, z)\n"
                .into(),
        )
    }
}

struct Clamped;

fn add(position: Position, to: &mut Options<Position>) {
    match as_integer(position) {
        Some(integer) => to.add_integer(integer),
        None => to.add(position, false),
    }
}

impl PartizanRules for Clamped {
    type Part = Position;

    fn moves(&self, &from: &Position, side: Side, to: &mut Options<Position>) -> Result<()> {
        useful_options(from, side).try_for_each(|option| {
            add(option, to);
            to.end_option()
        })
    }
}

struct SearchOrLaw {
    values: Searched<Clamped, Position>,
    heat: Thermographs,
    /// Once an answer rests on a conjecture, its moves are judged by the conjectures too.
    basis: Basis,
}

const NIM: Basis = Basis::Theorem("a heap that both players can afford is a heap of Nim");

impl SearchOrLaw {
    fn summarise(&mut self, position: Position, places: u64) -> Result<Summary> {
        let position = clamped(position);
        if let Some(thermograph) = heat::at_once(position) {
            return Ok(Summary::of(&thermograph));
        }
        if !matches!(self.basis, Basis::Conjecture(_)) && heat::is_within_reach(position) {
            return self.heat.search(position).map(Summary::of);
        }
        let (summary, basis) = match law::large_heap(position) {
            Some(summary) => (summary, law::LARGE_HEAP),
            None => (law::little_john(position, places), law::LITTLE_JOHN),
        };
        self.basis = self.basis.and(basis);
        Ok(summary)
    }
}

impl Method<Position> for SearchOrLaw {
    fn value(&mut self, store: &mut Store, position: &Position) -> Result<Value> {
        match clamped(*position) {
            [heap, left, right] if left == heap && right == heap => {
                self.basis = self.basis.and(NIM);
                store.nimber(heap)
            }
            _ => self.values.value(store, position),
        }
    }

    fn wins(
        &mut self,
        store: &mut Store,
        position: &Position,
        rest: Value,
        mover: Side,
    ) -> Result<bool> {
        if rest == Value::ZERO {
            return Ok(self.summarise(*position, 4)?.outcome.0[mover]);
        }
        let value = self.value(store, position)?;
        Ok(store.outcome_of_sum(&[value, rest])?.0[mover])
    }

    fn summary(&mut self, _: &mut Store, position: &Position) -> Result<Summary> {
        self.summarise(*position, heat::MAX_PLACES)
    }

    fn take_basis(&mut self) -> Basis {
        std::mem::replace(&mut self.basis, Basis::Search)
    }

    fn spare_options(&self, _: &Position) -> usize {
        1 << 14
    }
}
