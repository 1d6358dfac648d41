//! A tinted graph with its vertices in an order that seldom depends on their old numbers. Two
//! labellings of one graph only cost time, since a piece spells out the whole graph.

use outplay_base::graph::set::Set;
use outplay_engines::partizan::AsKey;
use smallvec::SmallVec;

const ORDER_BITS: usize = 16;

/// As bits: the order; then for each vertex whether Left and Right may play there, and whether it
/// is joined to each earlier vertex.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece(pub SmallVec<[u64; 3]>);

impl AsKey for Piece {
    fn write_key(&self, key: &mut Vec<u32>) {
        self.0.write_key(key);
    }

    fn read_key(key: &[u32]) -> Self {
        Self(AsKey::read_key(key))
    }
}

/// The first bit of a vertex.
#[inline]
fn start(vertex: usize) -> usize {
    ORDER_BITS + vertex * (vertex + 3) / 2
}

impl Piece {
    #[inline]
    pub fn order(&self) -> usize {
        self.0.first().map_or(0, |&word| word as u16 as usize)
    }

    #[inline]
    fn has(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    pub fn heap_bytes(&self) -> usize {
        if self.0.spilled() { size_of_val(&self.0[..]) + 16 } else { 0 }
    }

    /// How many more vertices are open to Left than to Right.
    pub fn tint_balance(&self) -> i32 {
        (0..self.order())
            .map(|vertex| {
                i32::from(self.has(start(vertex))) - i32::from(self.has(start(vertex) + 1))
            })
            .sum()
    }

    /// The neighbours of each vertex, and the vertices that are open to each side.
    pub fn unpack<S: Set>(&self) -> (Vec<S>, [S; 2]) {
        let order = self.order();
        let (mut rows, mut open) =
            (vec![S::empty(order); order], [S::empty(order), S::empty(order)]);
        let mut vertex = 0;
        for bit in outplay_base::graph::set::Members::of(&self.0).filter(|&bit| bit >= ORDER_BITS) {
            while bit >= start(vertex + 1) {
                vertex += 1;
            }
            match bit - start(vertex) {
                side @ (0 | 1) => open[side].insert(vertex),
                place => {
                    rows[vertex].insert(place - 2);
                    rows[place - 2].insert(vertex);
                }
            }
        }
        (rows, open)
    }
}

#[derive(Clone, Copy, Default)]
struct Mark {
    /// A hash of the surroundings, which stays when the colours are swapped.
    shape: u64,
    /// One that is then negated.
    lean: i64,
    place: usize,
}

/// Room for the work.
#[derive(Default)]
pub struct Labeller {
    marks: Vec<Mark>,
    refined: Vec<Mark>,
}

#[inline]
fn mix(bits: u64) -> u64 {
    (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Labeller {
    /// The connected `vertices` as a piece, and whether its colours are swapped.
    pub fn label<S: Set>(&mut self, vertices: &S, links: &[S], open: &[S; 2]) -> (Piece, bool) {
        let (order, lean) = self.refine(vertices, links, open);
        let (marks, is_swapped) = (&mut self.marks, lean < 0);
        for vertex in vertices.members() {
            // A walk that starts at a leaf numbers a long path in only one way.
            let is_inner = links[vertex].members().nth(1).is_some();
            let Mark { shape, lean: own, .. } = marks[vertex];
            let hash = mix(shape.wrapping_add_signed(own.wrapping_mul(lean.signum() | 1)));
            marks[vertex].shape = hash >> 2 | u64::from(is_inner) << 63;
        }
        let mut words: SmallVec<[u64; 3]> = smallvec::smallvec![0; start(order).div_ceil(64)];
        words[0] = order as u64;
        let bits = &mut words[..];
        let mut set = |bit: usize, is_set: bool| bits[bit / 64] |= u64::from(is_set) << (bit % 64);
        let (mut placed, mut frontier) = (S::empty(links.len()), S::empty(links.len()));
        for place in 0..order {
            let choices = if place == 0 { vertices } else { &frontier };
            let Some(vertex) = choices.members().min_by_key(|&vertex| marks[vertex].shape) else {
                break;
            };
            marks[vertex].place = place;
            set(start(place) + usize::from(is_swapped), open[0].has(vertex));
            set(start(place) + usize::from(!is_swapped), open[1].has(vertex));
            links[vertex]
                .and(&placed)
                .members()
                .for_each(|earlier| set(start(place) + 2 + marks[earlier].place, true));
            placed.insert(vertex);
            let later = links[vertex].minus(&placed);
            later
                .members()
                .for_each(|next| marks[next].shape = mix(marks[next].shape ^ (place as u64 + 1)));
            frontier = frontier.or(&later).without(vertex);
        }
        (Piece(words), is_swapped)
    }

    /// Hashes the surroundings of each vertex. Gives their number, and the lean of the whole.
    fn refine<S: Set>(&mut self, vertices: &S, links: &[S], open: &[S; 2]) -> (usize, i64) {
        if self.marks.len() < links.len() {
            self.marks.resize(links.len(), Mark::default());
            self.refined.resize(links.len(), Mark::default());
        }
        let (mut order, mut total) = (0, 0i64);
        for vertex in vertices.members() {
            let lean = i64::from(open[0].has(vertex)) - i64::from(open[1].has(vertex));
            self.marks[vertex] = Mark { shape: mix(2 + lean.unsigned_abs()), lean, place: 0 };
            order += 1;
        }
        for _ in 0..if order > 5 { 3 } else { 2 } {
            total = 0;
            for vertex in vertices.members() {
                let Mark { shape, lean, .. } = self.marks[vertex];
                let (mut shape, mut lean) = (shape.rotate_left(17), lean.wrapping_mul(0x2545_f491));
                for next in links[vertex].members() {
                    shape = shape.wrapping_add(self.marks[next].shape);
                    lean = lean.wrapping_add(self.marks[next].lean);
                }
                let shape = mix(shape);
                self.refined[vertex] =
                    Mark { shape, lean: lean.wrapping_mul(shape as i64 | 1), place: 0 };
                total = total.wrapping_add(self.refined[vertex].lean);
            }
            std::mem::swap(&mut self.marks, &mut self.refined);
        }
        (order, total)
    }
}
