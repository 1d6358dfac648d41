//! From a point of a table's picture back to its row.

use super::layer::Layer;
use super::rows::PlottedTable;
use super::short;
use crate::family::Along;
use outplay_base::words::join;
use outplay_base::{IBig, UBig};
use outplay_plot::{Point, Probe, Reading};

/// None if the rows are not the points of the ranges.
pub fn of(table: PlottedTable) -> Option<Probe> {
    let PlottedTable { words, operands, layout, sides, layers, listed: None, .. } = table else {
        return None;
    };
    let game = Vec::from_iter(words.iter().filter(|word| !operands.contains(word)).cloned());
    let axes = Vec::from_iter(layout.keyed.iter().map(|(_, axis)| axis.clone()));
    let (ranges, operands) = (layout.ranges.clone(), operands.to_vec());
    Some(Box::new(move |panel, point: Point| {
        let (mut steps, mut cell) = (Vec::new(), 0);
        let mut corners = [[f64::MIN; 2], [f64::MAX; 2]];
        for (axis, side) in sides.iter().enumerate() {
            let first = side.place(&side.first);
            let step = point.get(axis).map_or(panel as f64, |at| (at - first).round());
            if !(0.0..side.length as f64).contains(&step) {
                return None;
            } else if axis < 2 {
                (corners[0][axis], corners[1][axis]) = (first + step - 0.5, first + step + 0.5);
            }
            cell = cell * side.length + step as usize;
            steps.push(step as usize);
        }
        let mut steps = steps.into_iter();
        let numbers = Vec::<IBig>::from_iter(axes.iter().map(|axis| {
            &axis.first + if axis.length() > 1 { steps.next().unwrap_or(0) } else { 0 }
        }));
        let coordinates = Vec::<UBig>::from_iter(ranges.iter().map(|range| {
            range.start() + if range.start() < range.end() { steps.next().unwrap_or(0) } else { 0 }
        }));
        let value = |layer: &Layer| Some((layer.key.into(), spell(layer, cell)?));
        let values = Vec::from_iter(layers.iter().filter_map(value));
        let settings = || axes.iter().zip(&numbers);
        let mut words = Vec::from_iter(game.iter().map(|word| {
            let Some((name, text)) = word.split_once('=') else { return word.clone() };
            let own = settings().filter(|(axis, _)| {
                axis.along != Along::Side && axis.key.eq_ignore_ascii_case(name)
            });
            format!(
                "{name}={}",
                own.fold(text.to_owned(), |text, (axis, at)| axis.put_in(&text, at))
            )
        }));
        let size = join(settings().filter(|it| it.0.along == Along::Side).map(|it| it.1), "x");
        match (coordinates.is_empty(), size.is_empty()) {
            (false, _) => words.push(join(&coordinates, ",")),
            (true, false) => words.push(size),
            (true, true) => words.extend_from_slice(&operands),
        }
        let all = numbers.iter().cloned().chain(coordinates.into_iter().map(IBig::from));
        let place = format!("({})", join(all, ", "));
        (!values.is_empty()).then_some(Reading { words, place, values, corners })
    }))
}

/// A picture keeps floats, so a number that they may have rounded is marked.
fn spell(layer: &Layer, cell: usize) -> Option<String> {
    let value = *layer.values.get(cell).filter(|value| !value.is_nan())?;
    Some(match layer.words.get(value as usize) {
        Some(word) => word.clone(),
        None if value.fract() == 0.0 && value.abs() < 1e15 => {
            (&layer.offset + IBig::from(value as i64)).to_string()
        }
        None => format!("about {}", short(value + layer.offset.to_f64().value())),
    })
}
