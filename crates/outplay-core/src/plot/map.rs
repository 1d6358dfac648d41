//! A table in which two numbers vary, or three: a map, or one for each value of the third.

use super::layer::Layer;
use super::rows::PlottedTable;
use super::{SYMBOLS, short};
use outplay_base::words::quote;
use outplay_base::{Error, Result, refuse};
use outplay_plot::colour::{self, Colour, DISTINCT, ramp};
use outplay_plot::{Cells, Figure, Panel, Shape};

const MAX_SLICES: usize = 64;
/// Up to so many different numbers, each has its line in the legend.
const MAX_NAMED: usize = 16;
/// The steps of a smooth scale, and what stands in text for those that the legend shows.
const SHADES: usize = 200;
const SAMPLES: [char; 6] = ['·', ':', '░', '▒', '▓', '█'];

const OUTCOMES: [(&str, &str, Colour, char); 6] = [
    ("P", "P: the player to move loses", colour::BLACK, 'P'),
    ("N", "N: the player to move wins", colour::PALE, '·'),
    ("L", "L: Left wins", colour::BLUE, 'L'),
    ("R", "R: Right wins", colour::ORANGE, 'R'),
    ("D", "D: a draw", colour::SKY, 'D'),
    ("U", "U: unknown", colour::YELLOW, 'U'),
];

pub fn draw(table: &PlottedTable) -> Result<Figure> {
    let Some(layer) = table.layers.first() else {
        refuse!("this table has nothing that is drawn by default; name a key with --columns");
    };
    let slices = table.sides.get(2).map_or(1, |side| side.length);
    if slices > MAX_SLICES {
        return Err(Error::limit(format!(
            "the last range is past the limit of {MAX_SLICES} slices"
        )));
    }
    table.context.budget.ensure_fits("the picture", 4 * layer.values.len() as u128)?;
    let label = layer.label();
    let mut figure = Figure::new(label[..1].to_uppercase() + &label[1..]);
    let mut inks = match layer.words.is_empty() {
        true => shade(layer, &mut figure),
        false => classify(layer, &mut figure)?,
    };
    highlight(table, &mut figure, &mut inks);
    if inks.contains(&Cells::BLANK) {
        figure.remarks.push("A blank cell has no position, or no value.".into());
    }

    let (across, up) = (&table.sides[0], &table.sides[1]);
    let longer = across.length.max(up.length);
    let room = match slices {
        1 => 560,
        2..=4 => 300,
        5..=16 => 190,
        _ => 130,
    };
    // The cells are square, unless the map would be a mere strip.
    let size = [across, up].map(|side| (room * side.length / longer).max(room.min(300) / 2) as u32);
    for slice in 0..slices {
        let inks = inks.iter().copied().skip(slice).step_by(slices).collect();
        let title =
            table.sides.get(2).map(|side| format!("{} = {}", side.name, &side.first + slice));
        figure.panels.push(Panel {
            title: title.unwrap_or_default(),
            size,
            cells: Some(Cells { size: [across.length, up.length], inks }),
            ..Panel::new(across.axis(), up.axis())
        });
    }
    Ok(figure)
}

fn paint(layer: &Layer, ink: impl Fn(f64) -> usize) -> Vec<u8> {
    layer
        .values
        .iter()
        .map(|&value| if value.is_nan() { Cells::BLANK } else { ink(value) as u8 })
        .collect()
}

fn classify(layer: &Layer, figure: &mut Figure) -> Result<Vec<u8>> {
    if layer.words.len() > DISTINCT.len() {
        refuse!(
            "{} has {} values that are not all numbers, and a map has {} colours for them; name another key with --columns",
            quote(layer.key),
            layer.words.len(),
            DISTINCT.len()
        );
    }
    for (at, word) in layer.words.iter().enumerate() {
        let (label, colour, symbol) = match OUTCOMES.iter().find(|outcome| outcome.0 == word) {
            Some(&(_, label, colour, symbol)) if layer.key == "outcome" => (label, colour, symbol),
            _ => (word.as_str(), DISTINCT[at], SYMBOLS[at]),
        };
        figure.ink(label, colour, Shape::Block, symbol);
        figure.inks[at].stands_out = word == "P";
    }
    Ok(paint(layer, |value| value as usize))
}

fn shade(layer: &Layer, figure: &mut Figure) -> Vec<u8> {
    let values = || layer.values.iter().copied().filter(|value| !value.is_nan());
    let mut seen: Vec<f64> = Vec::new();
    for value in values() {
        if let Err(at) = seen.binary_search_by(|other| other.total_cmp(&value)) {
            seen.insert(at, value);
        }
        if seen.len() > MAX_NAMED {
            break;
        }
    }
    if seen.len() <= MAX_NAMED {
        let are_digits =
            seen.iter().all(|value| value.fract() == 0.0 && (0.0..36.0).contains(value));
        for (at, &value) in seen.iter().enumerate() {
            let symbol =
                char::from_digit(if are_digits { value as u32 } else { 10 + at as u32 }, 36);
            let colour = ramp(at as f64 / (seen.len() - 1).max(1) as f64);
            figure.ink(&short(value), colour, Shape::Block, symbol.unwrap_or('?'));
        }
        return paint(layer, |value| seen.partition_point(|other| *other < value));
    }
    let (least, most) =
        (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    let are_whole = values().all(|value| value.fract() == 0.0);
    let steps = if are_whole { (most - least).min(SHADES as f64) as usize } else { SHADES };
    let last = SAMPLES.len() - 1;
    for step in 0..=steps {
        let (share, sample) = (step as f64 / steps as f64, (step * last + steps / 2) / steps);
        let value = least + share * (most - least);
        let is_sample = step == (sample * steps + last / 2) / last;
        let label = if is_sample {
            short(if are_whole { value.round() } else { value })
        } else {
            String::new()
        };
        figure.ink(&label, ramp(share), Shape::Block, SAMPLES[sample]);
    }
    paint(layer, |value| ((value - least) / (most - least) * steps as f64).round() as usize)
}

/// Fades the map, and gives strong colours to the cells in which `--where` holds.
fn highlight(table: &PlottedTable, figure: &mut Figure, inks: &mut [u8]) {
    const STRONG: [(Colour, char); 4] =
        [(colour::RED, '#'), (colour::BLUE, '@'), (colour::GREEN, '%'), (colour::BLACK, '&')];
    if table.is_marked.is_empty() {
        return;
    }
    figure.inks.iter_mut().for_each(|ink| ink.colour = ink.colour.faded(0.6));
    let words =
        Some(&table.layers[0].words).filter(|words| (1..=STRONG.len()).contains(&words.len()));
    let (first, mut found) = (figure.inks.len(), Vec::new());
    for (ink, _) in inks.iter_mut().zip(&table.is_marked).filter(|(_, is_marked)| **is_marked) {
        let word = words.and_then(|words| words.get(usize::from(*ink)));
        let at = found.iter().position(|other| *other == word).unwrap_or(found.len());
        if at == found.len() {
            let label =
                word.map_or("highlighted".into(), |word| format!("highlighted, and {word}"));
            let (colour, symbol) = STRONG[at % STRONG.len()];
            figure.ink(&label, colour, Shape::Block, symbol);
            figure.inks[first + at].stands_out = true;
            found.push(word);
        }
        *ink = (first + at) as u8;
    }
}
