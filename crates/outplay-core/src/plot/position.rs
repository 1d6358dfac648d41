//! A board or a graph of a rules file, and beside it what each of its best moves leaves.

use super::graph::{Frame, check_counts};
use crate::QueryContext;
use crate::front::{Front, Placed, Position};
use crate::play::picks::picks;
use outplay_base::Result;
use outplay_base::words::counted;
use outplay_engines::boards::{Cells, REMOVED};
use outplay_engines::partizan::Side;
use outplay_plot::colour::{self, Colour};
use outplay_plot::{Figure, Network, Node, Point, Shape, spring};

const MAX_MOVES_DRAWN: usize = 8;
/// In points: the distance between two cells of a board and of a graph, and the largest drawing.
const SPACING: [f64; 2] = [40.0, 64.0];
const MAX_SIDE: f64 = 480.0;
/// For the letters in turn. Orange is kept for what a move changes.
const LETTERS: [(Colour, char); 7] = [
    (colour::PALE, '○'),
    (colour::BLUE, '●'),
    (colour::RED, '■'),
    (colour::GREEN, '▲'),
    (colour::PINK, '▼'),
    (colour::SKY, '□'),
    (colour::BLACK, '◇'),
];

struct Artist<'a> {
    before: Cells<'a>,
    alphabet: Vec<char>,
    places: Vec<Point>,
    /// For each letter that is there, in order.
    inks: Vec<(i64, u8)>,
    changed: u8,
    /// For an edge, and for one that a move cuts.
    lines: [u8; 2],
}

impl Artist<'_> {
    fn network(&self, after: Cells) -> Network {
        let (before, live) = (self.before, Vec::from_iter(self.before.live()));
        let node = |&cell: &usize| {
            let code = after.codes()[cell];
            let letter = if code == REMOVED { '#' } else { self.alphabet[code as usize - 1] };
            let label = match (before.is_graph(), letter) {
                (true, '.') => cell.to_string(),
                (true, _) => format!("{cell} {letter}"),
                (false, '.') => String::new(),
                (false, _) => letter.into(),
            };
            let own = self.inks.iter().find(|it| it.0 == code && code == before.codes()[cell]);
            Node { at: self.places[cell], label, ink: own.map_or(self.changed, |it| it.1) }
        };
        let cuts = Vec::from_iter(after.cut_edges());
        let mut edges = Vec::new();
        for (first, &u) in live.iter().enumerate() {
            for v in before.neighbours(u).filter(|&v| u < v) {
                let ink = self.lines[usize::from(cuts.binary_search(&(u, v)).is_ok())];
                edges.push((first, live.partition_point(|&cell| cell < v), ink));
            }
        }
        Network { nodes: live.iter().map(node).collect(), edges, ..Network::default() }
    }
}

pub fn draw(front: &mut Front, position: &Position, context: &QueryContext) -> Result<Figure> {
    let Placed { part, .. } = &position.parts[0];
    let before = Cells(part);
    check_counts(
        before.count(),
        before.live().map(|it| before.neighbours(it).count()).sum::<usize>() / 2,
    )?;
    let noun = if front.kind.is_scored { "best move" } else { "winning move" };
    let mut figure = Figure::new(format!("The position and its {noun}s"));
    figure.remarks.push(front.verdict(&position.parts)?);

    let mut drawn = vec![("The position".to_owned(), part.clone())];
    for side in 0..front.sides() {
        let moves = front.best_moves(&position.parts, side)?;
        let ways = picks(front.component(), part, side)?;
        let name = front.kind.is_partizan.then(|| Side::BOTH[side].name());
        let mut own = Vec::from_iter(moves.some().iter().flat_map(|step| &step.left));
        own.sort_by_key(|&to| ways.get(to).map(|ways| &ways[0].cells));
        let count = counted(own.len(), noun);
        own.truncate(MAX_MOVES_DRAWN / front.sides());
        if moves.some().len() > own.len() {
            let (whose, more) =
                (name.unwrap_or("The player to move"), moves.all().map_or("at least ", |_| ""));
            figure.remarks.push(format!("{whose} has {more}{count}; {} are drawn.", own.len()));
        }
        drawn.extend(own.into_iter().map(|to| {
            let cells = ways.get(to).map_or("", |ways| &ways[0].words);
            (name.map_or(format!("Play {cells}"), |name| format!("{name}: {cells}")), to.clone())
        }));
    }

    let alphabet =
        front.only_file().and_then(|it| it.scope.shape.alphabet.clone()).unwrap_or_default();
    let mut codes = Vec::from_iter(before.live().map(|cell| before.codes()[cell]));
    codes.sort_unstable();
    codes.dedup();
    // A figure has only so many inks.
    let inks = Vec::from_iter(codes.into_iter().take(200).map(|code| {
        let place = code as usize - 1 + usize::from(alphabet[0] != '.' && alphabet.len() > 1);
        let (colour, symbol) = LETTERS[place % LETTERS.len()];
        let label = format!("the letter {}", alphabet[code as usize - 1]);
        (code, figure.ink(&label, colour, Shape::Dot, symbol))
    }));
    let label = |is_used: bool, label: &'static str| if is_used { label } else { "" };
    let has_cut = drawn.iter().any(|(_, to)| !Cells(to).cut_edges().eq(before.cut_edges()));
    let changed = label(drawn.len() > 1, "changed by the move; # is removed");
    let changed = figure.ink(changed, colour::ORANGE, Shape::Dot, '◆');
    let lines = [
        figure.ink("", colour::GREY, Shape::ThinLine, '·'),
        figure.ink(label(has_cut, "an edge that the move cuts"), colour::ORANGE, Shape::Line, '×'),
    ];
    let on_board = |cell: usize| [(cell % before.cols()) as f64, -((cell / before.cols()) as f64)];
    let places = match before.is_graph() {
        true => spring::places(&crate::graph::of_cells(before)?, &context.budget)?,
        false => (0..before.count()).map(on_board).collect(),
    };
    let frame = Frame::new(&places, |spans| {
        SPACING[usize::from(before.is_graph())].min(MAX_SIDE / spans[0].max(spans[1]))
    });
    let artist = Artist { before, alphabet, places, inks, changed, lines };
    for (title, to) in drawn {
        figure
            .panels
            .push(outplay_plot::Panel { title, ..frame.panel(artist.network(Cells(&to))) });
    }
    Ok(figure)
}
