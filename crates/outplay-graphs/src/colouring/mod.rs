//! What Snort and Col share: a move takes a vertex, and bars one player from its neighbours.

mod labelling;
mod pieces;
#[cfg(test)]
mod tests;

use outplay_base::graph::Graph;
use outplay_base::{Datum, Record, Result, refuse};
use outplay_core::component::Part;
use outplay_core::partizan::words::{self, Alphabet, Word};
use outplay_core::partizan::{
    self, Method, Notation, Packed, Partizan, PlayedOut, pack_letters, unpack_letters,
};
use outplay_core::play::{Shown, draw};
use outplay_core::{Opened, Param, Params, QueryContext, graph};
use outplay_engines::partizan::Side;
use pieces::Pieces;
use std::cell::RefCell;
use std::rc::Rc;

pub const PARAMS: &[Param] = &[
    graph::GRAPH,
    Param::optional(
        "tints",
        "who may play at each vertex, one character each: . both (the default), L, R, or # nobody",
    ),
];

const BOTH: u8 = b'.';
const ONLY: [u8; 2] = *b"LR";
const NOBODY: u8 = b'#';
const TINTS: Alphabet = Alphabet {
    letters: ".LR#",
    noun: "tint",
    legend: "`.` where both may play, `L` or `R` where one may, and `#` where nobody may",
    example: "L..R",
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Colouring {
    Snort,
    Col,
}

impl Colouring {
    #[inline]
    fn barred_by(self, mover: Side) -> Side {
        if self == Self::Snort { mover.other() } else { mover }
    }
}

fn allows(tint: u8, side: Side) -> bool {
    tint == BOTH || tint == ONLY[side]
}

/// Positions are in the order of their tints.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tinted {
    pub tints: Word,
    /// Each vertex's row of the adjacency matrix, one after another.
    rows: Rc<[u64]>,
    /// The graph's place among those whose vertices have names of their own, from 1; or 0.
    named: usize,
}

impl Tinted {
    pub fn row(&self, vertex: usize) -> &[u64] {
        let width = self.rows.len() / self.tints.len();
        &self.rows[vertex * width..][..width]
    }

    fn has_edge(&self, vertex: usize, next: usize) -> bool {
        self.row(vertex)[next / 64] >> (next % 64) & 1 == 1
    }

    fn unnamed_graph(&self) -> Result<Graph> {
        Graph::from_fn(self.tints.len(), |vertex, next| self.has_edge(vertex, next))
    }

    fn induced(&self, members: &[usize]) -> Self {
        let word = |vertex: usize, others: &[usize]| {
            others.iter().rfold(0, |all, &next| all << 1 | u64::from(self.has_edge(vertex, next)))
        };
        let row = |&vertex: &usize| members.chunks(64).map(move |others| word(vertex, others));
        let tints = members.iter().map(|&vertex| self.tints[vertex]).collect();
        Self { tints, rows: members.iter().flat_map(row).collect(), named: 0 }
    }

    fn open_to(&self, side: Side) -> impl Iterator<Item = usize> {
        (0..self.tints.len()).filter(move |&vertex| allows(self.tints[vertex], side))
    }
}

impl Packed for Tinted {
    fn pack(&self, part: &mut Part) {
        part.extend([self.tints.len() as i64, self.named as i64]);
        pack_letters(&self.tints, part);
        part.extend(self.rows.iter().map(|&word| word as i64));
    }

    fn unpack(part: &[i64]) -> Self {
        let (tints, rows) = part[2..].split_at((part[0] as usize).div_ceil(7));
        let rows = rows.iter().map(|&word| word as u64).collect();
        Self { tints: unpack_letters(tints), rows, named: part[1] as usize }
    }

    fn heap_bytes(&self) -> usize {
        self.tints.heap_bytes()
    }
}

#[derive(Clone)]
struct ColouringGame {
    colouring: Colouring,
    tints: Option<Word>,
    named: Rc<RefCell<Vec<Graph>>>,
}

impl Partizan for ColouringGame {
    type Position = Tinted;

    fn notation(&self) -> Notation {
        Notation::Graph("tints")
    }

    fn read(&self, _: &str) -> Result<Tinted> {
        refuse!("a position of this game is given by `graph=` and `tints=`")
    }

    fn on_graph(&self, graph: &Graph) -> Result<Tinted> {
        let order = graph.order();
        let tints = self.tints.clone().unwrap_or_else(|| Word::from_elem(BOTH, order));
        graph::check_letters("tints", tints.len(), graph)?;
        let rows = (0..order).flat_map(|vertex| graph.row(vertex)).copied().collect();
        let (position, named) = (Tinted { tints, rows, named: 0 }, &mut *self.named.borrow_mut());
        if position.unnamed_graph()? == *graph {
            return Ok(position);
        }
        named.push(graph.clone());
        Ok(Tinted { named: named.len(), ..position })
    }

    fn write(&self, position: &Tinted) -> Datum {
        words::write(&position.tints)
    }

    fn moves(&self, from: &Tinted, side: Side) -> impl Iterator<Item = Tinted> {
        from.open_to(side).map(move |vertex| self.after(from, side, vertex))
    }

    fn show(&self, position: &Tinted) -> Shown {
        let tint = |vertex: usize| char::from(position.tints[vertex]).into();
        Shown {
            drawing: draw::graph(&self.graph(position), tint),
            ..draw::datum(&self.write(position))
        }
    }

    fn describe_move(&self, from: &Tinted, to: &Tinted) -> String {
        let reaches = |&vertex: &usize| {
            let by =
                |side| allows(from.tints[vertex], side) && self.after(from, side, vertex) == *to;
            to.tints[vertex] == NOBODY && Side::BOTH.into_iter().any(by)
        };
        let vertex = (0..from.tints.len()).find(reaches);
        format!("colour vertex {}", self.graph(from).label(vertex.unwrap_or_default()))
    }

    fn add_witnesses(&self, from: &Tinted, answer: Record) -> Record {
        let wins = Side::BOTH.map(|side| {
            let Some(Datum::List(listed)) =
                answer.get(side.pick("left_winning_moves", "right_winning_moves"))
            else {
                return Vec::new();
            };
            let is_listed =
                |&vertex: &usize| listed.contains(&self.write(&self.after(from, side, vertex)));
            Vec::from_iter(from.open_to(side).filter(is_listed))
        });
        let graph = self.graph(from);
        let kind = |tint: u8, winners: [bool; 2]| {
            let is_so = |v: &usize| {
                wins.each_ref().map(|list| list.contains(v)) == winners
                    && (winners != [false; 2] || from.tints[*v] == tint)
            };
            graph.names(&Vec::from_iter((0..graph.order()).filter(is_so)))
        };
        answer
            .with("nobody_may", kind(NOBODY, [false; 2]))
            .with("only_left_may", kind(ONLY[0], [false; 2]))
            .with("only_right_may", kind(ONLY[1], [false; 2]))
            .with("left_wins", kind(BOTH, [true, false]))
            .with("right_wins", kind(BOTH, [false, true]))
            .with("both_win", kind(BOTH, [true; 2]))
    }

    fn pieces(&self, position: Tinted, to: &mut dyn FnMut(Tinted, usize)) {
        let (order, mut unseen) = (position.tints.len(), position.tints.clone());
        for seed in 0..order {
            let (mut members, mut visited) = (vec![seed], 0);
            if std::mem::replace(&mut unseen[seed], NOBODY) == NOBODY {
                continue;
            }
            while let Some(&vertex) = members.get(visited) {
                let around = (0..order).filter(|&next| position.has_edge(vertex, next));
                members.extend(
                    around.filter(|&it| std::mem::replace(&mut unseen[it], NOBODY) != NOBODY),
                );
                visited += 1;
            }
            members.sort_unstable();
            to(position.induced(&members), 3 * members.len());
        }
    }

    fn method(&self, context: &QueryContext) -> Box<dyn Method<Tinted>> {
        Box::new(PlayedOut::new(Pieces::new(self.colouring), context, Pieces::split))
    }
}

impl ColouringGame {
    fn after(&self, from: &Tinted, side: Side, vertex: usize) -> Tinted {
        let (spared, mut to) = (self.colouring.barred_by(side).other(), from.clone());
        for next in (0..from.tints.len()).filter(|&next| from.has_edge(vertex, next)) {
            to.tints[next] = if allows(from.tints[next], spared) { ONLY[spared] } else { NOBODY };
        }
        to.tints[vertex] = NOBODY;
        to
    }

    fn graph(&self, position: &Tinted) -> Graph {
        let named = position.named.checked_sub(1).map(|place| self.named.borrow()[place].clone());
        named.or_else(|| position.unnamed_graph().ok()).unwrap_or_default()
    }
}

pub fn open(colouring: Colouring, params: &Params, context: &QueryContext) -> Result<Opened> {
    let tints = params.optional("tints", |text| TINTS.read(text))?;
    partizan::open(ColouringGame { colouring, tints, named: Rc::default() }, context)
}
