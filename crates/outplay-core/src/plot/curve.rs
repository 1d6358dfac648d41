//! A table in which one number varies.

use super::SYMBOLS;
use super::layer::Layer;
use super::rows::PlottedTable;
use crate::command::{Answerer, Command};
use crate::query::Flags;
use crate::{QueryContext, Verb, run};
use outplay_base::words::{join, quote};
use outplay_base::{Datum, IBig, Result, refuse};
use outplay_plot::colour::{self, DISTINCT};
use outplay_plot::{Axis, Figure, Panel, Point, Shape};

const MAX_WORDS: usize = 40;
/// A period is looked for as far as the picture goes, and at least up to this heap.
const LEAST_SEARCHED: u64 = 2048;
const MAX_SEARCHED: u64 = 1 << 20;
const MAX_REPEATS_MARKED: f64 = 40.0;

pub fn draw(table: &PlottedTable) -> Result<Figure> {
    let (side, layers) = (&table.sides[0], &table.layers);
    table
        .context
        .budget
        .ensure_fits("the picture", 24 * (side.length * layers.len().max(1)) as u128)?;
    if layers.is_empty() {
        return pairs(table);
    }
    let first = side.place(&side.first);
    let x = Axis::around(&side.label(), [first, first + (side.length - 1) as f64]);
    let label = join(layers.iter().map(Layer::label), " and ");
    let values =
        || layers.iter().flat_map(|layer| &layer.values).copied().filter(|value| !value.is_nan());
    let (least, most) = (values().fold(f64::INFINITY, f64::min), values().fold(0.0, f64::max));
    let is_steep = least > 0.0 && most > 1e5 * least && layers[0].key != "grundy";
    let height = |value: f64| if is_steep { value.log10() } else { value };
    let y = match layers.iter().find(|layer| !layer.words.is_empty()) {
        Some(layer) if layers.len() == 1 && layer.words.len() <= MAX_WORDS => {
            Axis::names(&label, &layer.words)
        }
        Some(layer) => refuse!(
            "{} is not a number, so it is drawn only alone and with at most {MAX_WORDS} values",
            quote(layer.key)
        ),
        None if is_steep => Axis::around(&format!("log₁₀ of {label}"), values().map(height)),
        None => Axis::around(&label, values()),
    };
    let mut figure = Figure::new(label[..1].to_uppercase() + &label[1..]);
    let mut panel = Panel::new(x, y);
    if let count @ 1.. = layers[0].words.len() as u32 {
        panel.size[1] = (count * 22).max(160);
    }
    if let Some((preperiod, period)) = proved_period(table)? {
        figure
            .remarks
            .push(format!("Proved: from {preperiod} on, the values repeat with period {period}."));
        let passed = (&side.first).max(&preperiod) - &preperiod;
        let start = preperiod + (passed + &period - 1u8) / &period * &period;
        mark_period(&mut figure, &mut panel, side.place(&start), period.to_f64().value());
    }
    let points = |layer: &Layer| {
        let point = |(at, value): (usize, &f64)| [first + at as f64, height(*value)];
        Vec::from_iter(layer.values.iter().enumerate().map(point))
    };
    let series = layers.iter().map(|layer| (layer.label(), points(layer)));
    scatter(&mut figure, &mut panel, series, &table.is_marked);
    if let missing @ 1.. = layers.iter().map(|layer| layer.missing(table.count)).max().unwrap_or(0)
    {
        figure
            .remarks
            .push(format!("Left out, for want of a value: {missing} of {} rows.", table.count));
    }
    figure.panels.push(panel);
    Ok(figure)
}

/// Each series has a point for each row.
fn scatter(
    figure: &mut Figure,
    panel: &mut Panel,
    series: impl Iterator<Item = (String, Vec<Point>)>,
    is_marked: &[bool],
) {
    let mut marked = Vec::new();
    for (at, (label, mut points)) in series.enumerate() {
        marked.extend(
            points
                .iter()
                .zip(is_marked)
                .filter(|(point, is)| **is && !point[1].is_nan())
                .map(|both| *both.0),
        );
        points.retain(|point| !point[1].is_nan());
        let colour = if is_marked.is_empty() { DISTINCT[at] } else { DISTINCT[at].faded(0.5) };
        panel.draw(figure.ink(&label, colour, Shape::Dot, SYMBOLS[at]), points);
    }
    if !is_marked.is_empty() {
        let ink = figure.ink("highlighted", colour::RED, Shape::Dot, '#');
        figure.inks[usize::from(ink)].stands_out = true;
        panel.draw(ink, marked);
    }
}

/// A table that lists positions and tells nothing else.
fn pairs(table: &PlottedTable) -> Result<Figure> {
    let point = |position: &Datum| match position {
        Datum::List(items) if let [Datum::Int(x), Datum::Int(y)] = &items[..] => {
            Some([x, y].map(|number| number.to_f64().value()))
                .filter(|point| point[0].max(point[1]) < 1e15)
        }
        _ => None,
    };
    let Some(points) =
        table.listed.as_ref().and_then(|all| all.iter().map(point).collect::<Option<Vec<_>>>())
    else {
        refuse!("this table has nothing that is drawn by default; name a key with --columns");
    };
    let [x, y] =
        [0, 1].map(|at| Axis::around(["x", "y"][at], points.iter().map(|point| point[at])));
    let (mut figure, mut panel) = (Figure::new("Positions"), Panel::new(x, y));
    scatter(
        &mut figure,
        &mut panel,
        [("a position of the table".into(), points)].into_iter(),
        &table.is_marked,
    );
    figure.panels.push(panel);
    Ok(figure)
}

/// The preperiod and the period, as `pattern` gives them.
fn proved_period(table: &PlottedTable) -> Result<Option<(IBig, IBig)>> {
    let is_its_subject = |layer: &Layer| ["grundy", "outcome", "winner"].contains(&layer.key);
    let ([range], true) = (&table.layout.ranges[..], table.layers.iter().all(is_its_subject))
    else {
        return Ok(None);
    };
    if !table.entry.verbs.contains(&Verb::Pattern)
        || table.listed.is_some()
        || !table.layout.keyed.is_empty()
    {
        return Ok(None);
    }
    let last = u64::try_from(range.end()).ok().filter(|&last| last <= MAX_SEARCHED);
    let context = QueryContext {
        limit: table.context.limit.or(last.map(|last| last.max(LEAST_SEARCHED))),
        query: Flags::default(),
        columns: Vec::new(),
        prose: false,
        ..table.context.clone()
    };
    let words = Vec::from_iter(
        table
            .words
            .iter()
            .filter(|word| table.operands.iter().all(|operand| operand != *word))
            .cloned(),
    );
    let mut answers = Vec::new();
    let mut seek = || {
        if let Answerer::Front(mut front) =
            Command::read(Verb::Pattern, &words, &context)?.open(&context)?
            && !front.may_prove_period()?
        {
            return Ok(());
        }
        run(Verb::Pattern, &words, &context, &mut answers)
    };
    // A game for which `pattern` has no answer is drawn without one.
    seek().or_else(|_| context.budget.check())?;
    let Some(answer) =
        answers.first().filter(|answer| answer.get("proved") == Some(&Datum::Bool(true)))
    else {
        return Ok(None);
    };
    let natural = |key| match answer.get(key) {
        Some(Datum::Int(number)) => Some(number.clone()),
        _ => None,
    };
    Ok(natural("preperiod").zip(natural("period")))
}

/// Shades the first period that the panel shows, and rules off the later ones.
fn mark_period(figure: &mut Figure, panel: &mut Panel, first: f64, period: f64) {
    let (start, right, [bottom, top]) = (first - 0.5, panel.x.ends[1], panel.y.ends);
    if start >= right {
        return;
    }
    // The band is a little narrower than the period, so that in text it ends within it.
    let end = (start + period - 0.01).min(right);
    panel.draw(
        figure.ink("one period", colour::ORANGE, Shape::Band, '░'),
        [[start, bottom], [end, top]],
    );
    let repeats = ((right - start) / period).ceil();
    if period > 3.0 && (3.0..=MAX_REPEATS_MARKED).contains(&repeats) {
        let ink = figure.ink("the start of a later period", colour::ORANGE, Shape::ThinLine, '┊');
        for x in (2..repeats as u32).map(|repeat| start + f64::from(repeat) * period) {
            panel.draw(ink, [[x, bottom], [x, top]]);
        }
    }
}
