//! A rules file on a board, on a graph, or on a word that may be turned, as a component.
//!
//! A part is a whole position, which lies as it was typed. The searches know only the keys of its
//! regions. The front's search of whole sums gets those as pieces, each after the mark [`PIECE`].

mod explain;
mod regions;
mod results;

use super::parts::FileParts;
use super::{goals, notation};
use outplay_base::graph::Graph;
use outplay_base::{Datum, ErrorKind, Result, refuse};
use outplay_core::QueryContext;
use outplay_core::component::{
    Choice, Component, Given, Kind, Listing, MoveBuffer, Need, Notation, Part, Solved,
};
use outplay_core::either_side::EitherSide;
use outplay_core::graph::{check_letters, of_cells};
use outplay_core::partizan::{Method, PlayedOut, Terming};
use outplay_core::play::{Shown, draw};
use outplay_core::query::Routine;
use outplay_engines::boards::Cells;
use outplay_engines::couples::PartRules;
use outplay_engines::partizan::{Side, Store, Sum, Value};
use outplay_engines::states::{Options, StateRules, Turn, WIN};
use outplay_rules::referee::{Compilers, KeyedGame, Rulebook};
use outplay_rules::{Rules, Surface};
use regions::Regions;
use results::Searches;
use std::rc::Rc;
use std::sync::Arc;

/// The parameter that gives each vertex of a graph its letter.
pub const LETTERS: &str = "letters";
/// No whole position starts with it.
const PIECE: i64 = -1;
/// Words of moves that take the evaluator about as long as compiling does.
const WARM_UP: usize = 20_000;
/// A position of more cells is worth compiling for at once, and so are more positions than these.
const FEW_CELLS: usize = 10;
const FEW_POSITIONS: usize = 50;

pub struct RefereedFile {
    rules: Arc<Rules>,
    searches: Searches,
    values: Option<PlayedOut<Regions, [i64]>>,
    /// The codes that `letters=` gives.
    letters: Option<Vec<i64>>,
    has_explained: bool,
    context: QueryContext,
}

fn rulebook(rules: &Arc<Rules>, context: &QueryContext) -> Rulebook {
    let compilers = Compilers {
        for_words: &|program| {
            let routine = Routine::new(program, context);
            Box::new(move |machine, word, host| routine.run(machine, word, host))
        },
        for_masks: outplay_jit::compile_for_masks,
        warm_up: if context.skips_warm_up { 0 } else { WARM_UP },
    };
    Rulebook::new(rules, (!context.plain).then_some(&compilers), &context.budget)
}

impl RefereedFile {
    pub fn new(rules: Rules, letters: Option<&str>, context: &QueryContext) -> Result<Self> {
        let (rules, context) = (Arc::new(rules), context.clone());
        let letters = letters.map(|text| notation::codes(&rules.scope.shape, text.trim()));
        Ok(Self {
            letters: letters.transpose().map_err(|error| error.at(format!("`{LETTERS}`")))?,
            searches: Searches::new(&Rc::new(rulebook(&rules, &context)), &context),
            rules,
            values: None,
            has_explained: false,
            context,
        })
    }

    fn surface(&self) -> Option<Surface> {
        self.rules.scope.shape.surface
    }

    fn goes_by_couples(&self) -> bool {
        goals::goes_by_couples(self.rules.kind, &self.context)
    }

    /// Starts afresh if the tables have grown too large for the next position to go on with them.
    fn begin(&mut self, whole: &[i64]) -> Result<()> {
        self.searches.make_room();
        let is_large = self.surface().is_some() && Cells(whole).live().nth(FEW_CELLS).is_some();
        self.searches.game.book().warm(if is_large { WARM_UP } else { WARM_UP / FEW_POSITIONS });
        self.explain_once(Some(whole))
    }

    fn explain_once(&mut self, whole: Option<&[i64]>) -> Result<()> {
        if self.context.explain && !std::mem::replace(&mut self.has_explained, true) {
            let text = explain::explain(self.searches.game.book(), whole, &self.context)?;
            self.context.budget.note(&text);
        }
        Ok(())
    }

    fn given(&mut self, whole: Vec<i64>) -> Result<Given> {
        let mut part = Part::new();
        let part = match self.enter(&whole, &mut part)? {
            true => Ok(part),
            false => Err(notation::outside_the_domain(&self.rules.scope.shape, &whole)),
        };
        Ok(Given { shown: self.write(&whole), part, entries: Some(whole) })
    }

    fn given_blank(&mut self, blank: Vec<i64>) -> Result<Given> {
        let started = notation::start(&self.rules, &blank, &self.context.budget)?;
        self.given(started.unwrap_or(blank))
    }

    fn valued(&mut self) -> &mut PlayedOut<Regions, [i64]> {
        let Self { values, searches, context, .. } = self;
        values.get_or_insert_with(|| {
            PlayedOut::new(Regions::new(searches.game.book(), context), context, Regions::add_whole)
        })
    }

    /// The search for values knows no rules, so another finds the move that closes a cycle.
    fn with_cycle_named<T>(&mut self, part: &[i64], result: Result<T>) -> Result<T> {
        if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Input) {
            self.searches.look_for_cycles(part)?;
        }
        result
    }
}

impl Component for RefereedFile {
    fn kind(&self) -> Kind {
        self.rules.kind
    }

    fn rules_file(&self) -> Option<&Rules> {
        Some(&self.rules)
    }

    fn explain(&mut self) -> Result<()> {
        self.explain_once(None)
    }

    fn notation(&self) -> Notation {
        let letters = self.rules.scope.shape.alphabet.iter().flatten().copied();
        match self.surface() {
            Some(Surface::Graph) => Notation::Graph(LETTERS),
            Some(Surface::Board) => Notation::Board(['#'].into_iter().chain(letters).collect()),
            None => Notation::Word(letters.collect()),
        }
    }

    fn read(&mut self, text: &str) -> Result<Given> {
        let shape = &self.rules.scope.shape;
        match shape.surface {
            Some(Surface::Graph) => refuse!("a position of this game is given by `graph=`"),
            Some(Surface::Board) => match notation::blank_board(text)? {
                Some(blank) => self.given_blank(blank),
                None => self.given(notation::read_board(shape, text)?),
            },
            None => self.given(notation::read(shape, text)?),
        }
    }

    fn start(&mut self) -> Result<Given> {
        match self.surface() {
            Some(_) => refuse!("give a board, as `3x4` or as its rows with `/` between them"),
            None => self.given(notation::untyped(&self.rules, &self.context.budget)?),
        }
    }

    fn on_graph(&mut self, graph: &Graph) -> Result<Given> {
        let with = |codes: &[i64]| Cells::graph(codes, |vertex| graph.neighbours(vertex));
        if graph.order() > 64 {
            self.context.budget.ensure_fits("the graph", 64 * graph.edge_count() as u128)?;
        }
        let Some(codes) = &self.letters else {
            return self.given_blank(with(&vec![1; graph.order()]));
        };
        check_letters(LETTERS, codes.len(), graph)?;
        self.given(with(codes))
    }

    fn enter(&mut self, entries: &[i64], part: &mut Part) -> Result<bool> {
        entries.clone_into(part);
        if self.surface().is_some() {
            Cells::tidy(part);
        }
        self.begin(part)?;
        self.searches.game.admits(part)
    }

    fn write(&self, part: &[i64]) -> Datum {
        self.rules.scope.shape.word(part).map_or_else(|| part.to_vec().into(), Datum::Text)
    }

    fn show(&self, part: &[i64]) -> Shown {
        let shown = draw::datum(&self.write(part));
        match (self.surface() == Some(Surface::Graph)).then(|| of_cells(Cells(part))) {
            Some(Ok(graph)) => {
                let letters = Vec::from_iter(shown.name.chars());
                Shown { drawing: draw::graph(&graph, |vertex| letters[vertex].into()), ..shown }
            }
            _ => shown,
        }
    }

    fn choices(&mut self, from: &[i64], side: usize) -> Result<Vec<Choice>> {
        self.surface().map_or(Ok(Vec::new()), |_| self.searches.game.choices(from, side))
    }

    fn options(&mut self, from: &[i64], side: usize, to: &mut MoveBuffer) -> Result<Listing> {
        let (is_graph, game) = (self.surface() == Some(Surface::Graph), &mut self.searches.game);
        let (turn, is_piece) = match from {
            [PIECE, key @ ..] => (game.turn(key, side)?, true),
            whole => (game.whole_turn(whole, side)?, false),
        };
        let (options, start) = match turn {
            Turn::Moves(options) => (options, to.options.words.len()),
            Turn::Over(result) => return Ok(Listing::Over(result)),
        };
        if is_piece {
            let (mut marked, mut parts) = (Options::default(), Vec::new());
            let mut lease = self.context.budget.lease("the list of moves");
            for option in options.iter() {
                parts.clear();
                for key in option.parts() {
                    parts.extend([key.len() as i64 + 1, PIECE].iter().chain(key));
                }
                marked.add(option, &parts, &mut lease)?;
            }
            to.extend(&marked)?;
        } else {
            to.extend(options)?;
            if is_graph {
                to.options.change_parts(start, Cells::tidy);
            }
        }
        Ok(Listing::Whole)
    }

    fn split(&mut self, part: &[i64], to: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<()> {
        if part.first() == Some(&PIECE) {
            return to(part);
        }
        self.searches.game.keys(part).iter().try_for_each(|key| to(&[&[PIECE], &key[..]].concat()))
    }

    /// A search of whole sums would miss a part that comes back to itself with others beside it.
    fn foresee_search(&mut self, part: &[i64]) -> Result<u128> {
        self.searches.look_for_cycles(part).map(|()| 1)
    }

    fn solve(&mut self, part: &[i64], side: usize, grundy: Need) -> Result<Option<Solved>> {
        self.searches.solve(part, side, grundy)
    }

    fn part_rules(&self) -> Option<Box<dyn PartRules>> {
        Some(self.goes_by_couples().then(|| self.either_side())??)
    }

    fn either_side(&self) -> Option<Box<dyn EitherSide>> {
        Some(Box::new(FileParts::new(KeyedGame::new(
            self.searches.game.book(),
            &self.context.budget,
        ))))
    }

    fn values(&mut self) -> Option<&mut dyn Method<[i64]>> {
        (self.rules.kind.has_forms() && !self.context.misere).then_some(self)
    }

    fn work(&self) -> u64 {
        self.searches.moves_examined()
    }
}

impl Method<[i64]> for RefereedFile {
    fn value(&mut self, store: &mut Store, part: &[i64]) -> Result<Value> {
        let value = self.valued().value(store, part);
        self.with_cycle_named(part, value)
    }

    fn is_value_prompt(&mut self, store: &mut Store, part: &[i64]) -> Result<bool> {
        if self.context.plain {
            return Ok(true);
        }
        let is_prompt = self.valued().is_value_prompt(store, part);
        self.with_cycle_named(part, is_prompt)
    }

    /// A graph or a word that stands alone and never splits has a quicker search of its own.
    fn terms(&mut self, part: &[i64], to: &mut Terming) -> Result<Option<Sum>> {
        let is_whole = !self.rules.kind.splits && self.surface() != Some(Surface::Board);
        if self.context.plain || to.is_alone && is_whole && self.values.is_none() {
            return Ok(None);
        }
        self.valued().terms(part, to)
    }

    /// Until a value is asked for, a part that stands alone and never splits needs none.
    fn wins(&mut self, store: &mut Store, part: &[i64], rest: Value, mover: Side) -> Result<bool> {
        if rest == Value::ZERO
            && self.values.is_none()
            && !self.context.plain
            && let Some(solved) = self.solve(part, mover as usize, Need::Unwanted)?
        {
            return Ok(solved.result == WIN);
        }
        let value = self.value(store, part)?;
        Ok(store.outcome_of_sum(&[value, rest])?.0[mover])
    }

    fn positions_kept(&self) -> usize {
        self.values.as_ref().map_or(0, Method::positions_kept)
    }
}
