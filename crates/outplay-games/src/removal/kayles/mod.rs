//! What Node Kayles and Arc Kayles share. A part is the number of a graph whose vertices have names
//! of their own, or 0, and then the graph as [`Cells`].

mod components;

use super::dawson;
use components::Components;
use outplay_base::graph::Graph;
use outplay_base::words::join;
use outplay_base::{Datum, Record, Result, UBig, refuse};
use outplay_core::component::{
    Component, Given, Kind, Listing, MoveBuffer, Need, Notation, Part, Solved, Step,
};
use outplay_core::either_side::Pairing;
use outplay_core::move_list::{MoveKeys, MoveList};
use outplay_core::partizan::words::{self, Alphabet, Word};
use outplay_core::play::{Shown, draw};
use outplay_core::{Basis, Opened, Param, Params, QueryContext, graph, keys};
use outplay_engines::boards::{Cells, REMOVED};
use outplay_engines::couples::PartRules;

const LETTERS: &str = "letters";

pub const PARAMS: &[Param] = &[
    graph::GRAPH,
    Param::optional(
        LETTERS,
        "one character for each vertex: . if it is there (the default), # if it is gone",
    ),
];

const VERTICES: Alphabet = Alphabet {
    letters: ".#",
    noun: "letter",
    legend: "`.` for a vertex that is there and `#` for one that is gone",
    example: "..#.",
};

/// How many words of positions a sample of moves has.
const SAMPLE_WORDS: usize = 1 << 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Kayles {
    Node,
    Arc,
}

impl Kayles {
    /// Each move as its vertex twice, or as the ends of its edge, in ascending order.
    fn picks(self, graph: Cells<'_>) -> impl Iterator<Item = [usize; 2]> {
        graph.live().flat_map(move |vertex| {
            let later =
                graph.neighbours(vertex).filter(move |&it| self == Self::Arc && it > vertex);
            (self == Self::Node)
                .then_some(vertex)
                .into_iter()
                .chain(later)
                .map(move |it| [vertex, it])
        })
    }

    fn removed_by(self, graph: Cells<'_>, pick: [usize; 2]) -> impl Iterator<Item = usize> {
        graph.neighbours(pick[0]).take_while(move |_| self == Self::Node).chain(pick)
    }

    fn after(self, part: &[i64], pick: [usize; 2]) -> Part {
        let mut left = part.to_vec();
        let codes = Cells::codes_mut(&mut left[1..]);
        self.removed_by(cells(part), pick).for_each(|vertex| codes[vertex] = REMOVED);
        left
    }

    /// The first move that leads from one part to the other.
    fn pick(self, from: &[i64], to: &[i64]) -> Option<[usize; 2]> {
        let removes_only_those =
            |&pick: &[usize; 2]| self.removed_by(cells(from), pick).all(|it| !cells(to).has(it));
        self.picks(cells(from))
            .filter(removes_only_those)
            .find(|&pick| self.after(from, pick) == to)
    }

    /// By numbering the vertices backwards, or from the middle, which turns a grid or a cycle.
    fn pairing(self, part: &[i64]) -> Option<Pairing> {
        let (graph, order) = (cells(part), cells(part).count());
        let turns: [&dyn Fn(usize) -> usize; 2] =
            [&|it| order - 1 - it, &|it| (it + order / 2) % order];
        turns[..2 - order % 2].iter().find_map(|image| {
            let is_paired = |graph: Cells| {
                let is_edge = |u: usize, v: usize| graph.neighbours(u).any(|it| it == v);
                let keeps_edges = |vertex: usize| {
                    let mut images = Vec::from_iter(graph.neighbours(vertex).map(image));
                    images.sort_unstable();
                    graph.neighbours(image(vertex)).eq(images)
                };
                graph.live().all(|it| {
                    image(it) != it
                        && graph.has(image(it))
                        && !is_edge(it, image(it))
                        && keeps_edges(it)
                })
            };
            if graph.live().next().is_some() && is_paired(graph) {
                return Some(Pairing::Now);
            }
            let central = self.picks(graph).find(|&[u, v]| image(u) == v)?;
            Some(self.after(part, central))
                .filter(|left| is_paired(cells(left)))
                .map(Pairing::After)
        })
    }
}

fn cells(part: &[i64]) -> Cells<'_> {
    Cells(&part[1..])
}

struct KaylesGame {
    game: Kayles,
    letters: Option<Word>,
    named: Vec<Graph>,
    /// None under `--plain`.
    components: Option<Components>,
    basis: Basis,
    context: QueryContext,
}

pub fn open(game: Kayles, params: &Params, context: &QueryContext) -> Result<Opened> {
    Ok(Opened::Component(Box::new(KaylesGame {
        game,
        letters: params.optional(LETTERS, |text| VERTICES.read(text))?,
        named: Vec::new(),
        components: (!context.plain).then(|| Components::new(game)),
        basis: Basis::Search,
        context: context.clone(),
    })))
}

impl KaylesGame {
    fn graph(&self, part: &[i64]) -> Graph {
        let named = (part[0] as usize).checked_sub(1).map(|place| self.named[place].clone());
        named.or_else(|| graph::of_cells(cells(part)).ok()).unwrap_or_default()
    }

    fn pairing(&mut self, part: &[i64]) -> Option<Pairing> {
        (!self.context.plain && !self.context.misere).then_some(())?;
        let pairing = self.game.pairing(part);
        let searched = dawson::basis(cells(part).count());
        self.basis = self.basis.and(if pairing.is_some() { Pairing::BASIS } else { searched });
        pairing
    }
}

impl Component for KaylesGame {
    fn kind(&self) -> Kind {
        Kind { is_plain: true, ..Kind::default() }
    }

    fn notation(&self) -> Notation {
        Notation::Graph(LETTERS)
    }

    fn read(&mut self, _: &str) -> Result<Given> {
        refuse!("a position of this game is given by `graph=`")
    }

    fn on_graph(&mut self, graph: &Graph) -> Result<Given> {
        self.context.budget.ensure_fits("the graph", 64 * graph.edge_count() as u128)?;
        let mut whole = Cells::graph(&vec![1; graph.order()], |vertex| graph.neighbours(vertex));
        let is_named = graph::of_cells(Cells(&whole))? != *graph;
        self.named.extend(is_named.then(|| graph.clone()));
        if let Some(letters) = &self.letters {
            graph::check_letters(LETTERS, letters.len(), graph)?;
            let codes = Cells::codes_mut(&mut whole).iter_mut();
            codes.zip(letters).for_each(|(code, &letter)| *code = (letter == b'.').into());
        }
        whole.insert(0, if is_named { self.named.len() as i64 } else { 0 });
        Ok(Given { shown: self.write(&whole), entries: Some(Vec::new()), part: Ok(whole) })
    }

    fn enter(&mut self, _: &[i64], _: &mut Part) -> Result<bool> {
        Ok(false)
    }

    fn write(&self, part: &[i64]) -> Datum {
        words::write(&Vec::from_iter(cells(part).codes().iter().map(|&code| b"#."[code as usize])))
    }

    fn show(&self, part: &[i64]) -> Shown {
        let letter = |vertex: usize| if cells(part).has(vertex) { "." } else { "#" }.into();
        Shown { drawing: draw::graph(&self.graph(part), letter), ..draw::datum(&self.write(part)) }
    }

    fn add_witnesses(&mut self, _: &Graph, answer: Record) -> Result<Record> {
        let moves = answer.get(keys::MOVES.0).cloned();
        Ok(answer.with("best_moves", Datum::or_omitted(moves)))
    }

    fn options(&mut self, from: &[i64], _: usize, to: &mut MoveBuffer) -> Result<Listing> {
        for pick in self.game.picks(cells(from)) {
            if to.is_sample && to.options.words.len() > SAMPLE_WORDS
                || !to.push(&self.game.after(from, pick))?
            {
                return Ok(Listing::Partial);
            }
        }
        Ok(Listing::Whole)
    }

    fn describe_move(&self, from: &[i64], to: &[i64]) -> Option<String> {
        let (pick, graph) = (self.game.pick(from, to)?, self.graph(from));
        Some(match self.game {
            Kayles::Node => format!("take vertex {}", graph.label(pick[0])),
            Kayles::Arc => format!("take the edge {}", join(pick.map(|it| graph.label(it)), "-")),
        })
    }

    fn split(&mut self, part: &[i64], to: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
        let Some(components) = &mut self.components else { return to(part) };
        components.pieces(cells(part)).iter().try_for_each(|piece| to(&[&[0], &piece[..]].concat()))
    }

    fn move_keys(&self, from: &[i64], steps: &MoveList<Step>) -> Option<MoveKeys> {
        let graph = self.graph(from);
        let name = |pick: [usize; 2]| match self.game {
            Kayles::Node => graph.name(pick[0]),
            Kayles::Arc => graph.names(&pick),
        };
        let names = steps.all().map(|all| {
            let mut picks =
                Vec::from_iter(all.iter().filter_map(|step| self.game.pick(from, &step.left[0])));
            picks.sort_unstable();
            Datum::list(picks.into_iter().map(name))
        });
        Some(vec![
            (keys::MOVES.0, Datum::or_omitted(names)),
            (keys::MOVE_COUNT.0, Datum::or_omitted(steps.count().cloned())),
        ])
    }

    fn solve(&mut self, part: &[i64], _: usize, _: Need) -> Result<Option<Solved>> {
        Ok(self.pairing(part).map(|pairing| pairing.solved()))
    }

    fn moves_to(&mut self, part: &[i64], grundy: &UBig) -> Result<Option<MoveList<Step>>> {
        Ok(self.pairing(part).and_then(|pairing| pairing.moves_to(grundy)))
    }

    fn part_rules(&self) -> Option<Box<dyn PartRules>> {
        Some(Box::new(Components::new(self.game)))
    }

    fn take_basis(&mut self) -> Basis {
        std::mem::take(&mut self.basis)
    }
}
