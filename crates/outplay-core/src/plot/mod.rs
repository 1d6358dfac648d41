//! `plot`: from a command's words to a figure. Any game with a table or a partizan value has
//! one, and a game may offer its own through [`Game::plot`](crate::Game::plot).

mod curve;
pub mod graph;
mod layer;
mod map;
pub mod position;
mod probe;
mod rows;
pub mod thermograph;

use crate::command::{Answerer, Command};
use crate::component::Notation;
use crate::family::{Family, hold_input};
use crate::front::BoardRanges;
use crate::query::Flags;
use crate::{QueryContext, Verb};
use outplay_base::{Result, number, refuse};
use outplay_plot::Figure;
use rows::{Layout, PlottedTable};

/// Answers `outplay plot words...`.
pub fn plot(words: &[String], context: &QueryContext) -> Result<Figure> {
    let Flags { condition, computed, .. } = context.query.clone();
    if context.query != (Flags { condition, computed, ..Flags::default() }) {
        refuse!("`plot` takes no query but --where, which highlights rows");
    } else if context.keeping.is_asked() {
        refuse!("--checkpoint goes with `solve`, `table`, `pattern` and `check`, not with `plot`");
    }
    let mut context = context.clone();
    // The game is opened more than once, and standard input can be read only once.
    let reads_input = words.iter().any(|word| word.ends_with("=@-"));
    let _input = reads_input.then(|| hold_input("-", &mut context)).transpose()?;
    let mut figure = draw(words, &context)?;
    let manner = if context.misere { ", in misère play" } else { "" };
    figure.title = format!("{}{manner}: {}", figure.title, words.join(" "));
    Ok(figure)
}

fn draw(words: &[String], context: &QueryContext) -> Result<Figure> {
    if let Some((_, game)) = words.split_first().filter(|it| it.0 == Verb::Law.name()) {
        return crate::law::plot(game, context);
    }
    context.law.ensure_unused()?;
    let name = words.iter().find(|word| !word.contains('='));
    let verb =
        name.and_then(|name| context.catalog.find(name)).map_or(Verb::Solve, |it| it.1.verbs[0]);
    let whole = &mut QueryContext {
        query: Flags::default(),
        columns: Vec::new(),
        prose: true,
        ..context.clone()
    };
    let is_own_game = matches!(verb, Verb::Calc | Verb::Rank);
    let mut command = Command::read(verb, &words[usize::from(is_own_game)..], whole)?;
    let family = Family::take_from(&mut command, Verb::Table, whole)?;
    let mut answerer = command.open(whole)?;
    let picks_rows = context.query.are_given() || !context.columns.is_empty();
    let is_partizan = matches!(&answerer, Answerer::Front(front) if front.has_values());
    if let ([(_, operands)], [params]) = (&command.parts[..], &command.games[..]) {
        let boards = command.board_ranges(&answerer)?;
        let is_family = !family.is_single() || boards.is_some();
        match &mut answerer {
            _ if picks_rows || is_family => {}
            Answerer::Other(game) => {
                if let Some(figure) = game.plot(operands)? {
                    return Ok(figure);
                }
            }
            Answerer::OnGraphs(game) => {
                return crate::graph::plot_game(&**game, params, operands, whole);
            }
            Answerer::Front(front) if front.is_on_graphs(0) => {
                return crate::graph::plot_front(front, operands, whole);
            }
            Answerer::Front(front) if front.is_on_cells() => {
                match front.read(&command.parts, whole) {
                    Ok(board) if board.parts.len() == 1 => {
                        return position::draw(front, &board, whole);
                    }
                    Err(error) if !operands.concat().contains('x') => return Err(error),
                    _ => {}
                }
            }
            _ => {}
        }
        let text = operands.join(" ");
        let has_ranges =
            text.contains("..") && text.contains(|letter: char| letter.is_ascii_digit());
        if is_family || params.entry.verbs.contains(&Verb::Table) && (has_ranges || !is_partizan) {
            let has_numbers = match &answerer {
                Answerer::Front(front) if is_family => {
                    matches!(
                        front.games[0].component.notation(),
                        Notation::Numbers | Notation::Word(_)
                    )
                }
                _ => !answerer.is_on_graphs(),
            };
            let keyed = family.axes_with(boards.as_ref());
            let layout = Layout {
                keyed: keyed.into_iter().map(|it| (it.name(&family, &answerer), it)).collect(),
                ranges: if has_numbers { number::ranges(&text)? } else { Vec::new() },
                names: answerer.rules().map_or(Vec::new(), |it| it.scope.shape.ints.clone()),
                is_listed: matches!(boards, Some(BoardRanges::All(_))),
            };
            let own = answerer.row_keys(params);
            let map_key = match own.contains(&"outcome") {
                true => Some("outcome"),
                false => ["left_value", "value"].into_iter().find(|key| own.contains(key)),
            };
            return draw_table(PlottedTable::read(
                words,
                operands,
                (params, map_key.filter(|&key| key == "outcome" || answerer.rules().is_some())),
                &layout,
                context,
            )?);
        }
    }
    if picks_rows {
        refuse!(
            "--where and --columns go with the picture of a table, which needs ranges such as 0..50"
        );
    }
    let (Answerer::Front(mut front), true) = (answerer, is_partizan) else {
        refuse!(
            "this has no picture; `plot` draws a table over ranges, a partizan value, a game on a \
             graph, or a game of the family \"chance and ranking\""
        );
    };
    let position = front.read(&command.parts, whole)?;
    let (mut terms, store) = front.terms(&position.parts)?;
    let value = terms.value(store)?;
    let mut figure = thermograph::draw(&*store.thermograph(value)?)?;
    figure
        .remarks
        .extend(Some(front.take_basis()).filter(|it| it.is_conjecture()).map(|it| it.sentence()));
    Ok(figure)
}

fn draw_table(table: PlottedTable) -> Result<Figure> {
    let mut figure = if table.sides.len() == 1 { curve::draw(&table)? } else { map::draw(&table)? };
    if let Some(condition) = &table.context.query.condition {
        let count = table.is_marked.iter().filter(|&&is_marked| is_marked).count();
        figure.remarks.push(format!("Highlighted, {count} of {} rows: {condition}", table.count));
    }
    Ok(Figure { probe: probe::of(table), ..figure })
}

/// A number for a label, to about four digits.
pub fn short(number: f64) -> String {
    match number.abs() {
        size if size < 1e15 && number.fract() == 0.0 => format!("{}", number + 0.0),
        size @ 1e-4..1e15 => {
            let places = (3.0 - size.log10().floor()).max(1.0) as usize;
            format!("{number:.places$}").trim_end_matches('0').trim_end_matches('.').into()
        }
        _ => format!("{number:.3e}"),
    }
}

/// What stands for the first, second, ... series in text.
pub const SYMBOLS: [char; 8] = ['●', '○', '▲', '▽', '■', '□', '◆', '◇'];
