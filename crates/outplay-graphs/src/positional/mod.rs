//! Positional games: tic-tac-toe, Connect Four and their kin, on any hypergraph.

mod boards;

pub use boards::CellNames;

use super::given::concluded;
use outplay_base::parallel::on_deep_stack;
use outplay_base::simd::Simd;
use outplay_base::words::{counted, join, quote};
use outplay_base::{Lease, Record, Result, Sink, number, refuse};
use outplay_core::keys::BASIS;
use outplay_core::params::choice;
use outplay_core::play::Match;
use outplay_core::{Basis, Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_engines::graph::positional::{
    Board, End, Illegal, Position, PositionalRules, PositionalSolver,
};

pub const ENTRY: Entry = Entry {
    name: "positional",
    summary: "Tic-tac-toe, Connect Four, Maker-Breaker: claim a whole set of cells",
    rules: "Two players take turns to claim a free cell. In maker-maker, whoever first owns a \
        whole set wins, and a full board without one is a draw. In maker-breaker, Maker wins by \
        owning a set and Breaker wins if the board fills first. With --misere, completing a set \
        loses, and Maker wins if the board fills; that rule is ours.\n\
        The sets of `board=` are its straight runs of `line` cells, diagonals included. Cells \
        count from 0 with the last coordinate fastest, so on WxH the cell (x, y) is x*H + y. Under \
        gravity the last coordinate is the height, and every line still counts; that is our reading.\n\
        In place of `board=`, give a file or - with one set a line. The cells are the numbers that it names. \
        A line `a < b` says that b \
        can be claimed only after a.",
    source: "P. Avadhanam and S. G. Jena, Restricted Positional Games, arXiv:2108.12839",
    verbs: &[Verb::Solve, Verb::Play],
    params: &[
        Param::optional("board", "the sides of a box, such as 5x5 or 3x3x3"),
        Param::optional("line", "the cells in a winning run; by default the shortest side"),
        Param::new("gravity", "false", "true: a cell needs the one below it to be taken"),
        Param::new("rules", "maker-maker", "maker-maker or maker-breaker"),
        Param::new("first", "maker", "who starts in maker-breaker: maker or breaker"),
        Param::optional("played", "the cells claimed so far, in order"),
        Param::new("best", "false", "true lists the moves that keep the outcome"),
    ],
    keys: &[&[
        Key("outcome", "N, P or D, for the player now to move"),
        Key("winner", "first, second or draw, counted from the empty board; or maker or breaker"),
        Key("cells", "the number of cells"),
        Key("sets", "the number of distinct winning sets"),
        Key("best_moves", "with best=true, every legal cell that keeps the outcome"),
        BASIS,
    ]],
    examples: &[
        "solve positional board=3x3 played=0 best=true",
        "solve positional board=5x5 line=4",
        "solve positional board=5x4 line=4 gravity=true",
        "solve positional examples/fano.sets rules=maker-breaker first=breaker",
    ],
    open: |params, context| {
        params.expect_ints(&["line"])?;
        Ok(Opened::other(Positional { params: params.clone(), context: context.clone() }))
    },
};

/// Up to this many free cells, the best moves cost so little that the sentences always give them.
const ADVISED_UP_TO: usize = 16;

struct Positional {
    params: Params,
    context: QueryContext,
}

impl Game for Positional {
    fn contest(&mut self, operands: &[String]) -> Result<Match<'_>> {
        self.to_play(operands)
    }

    fn answer(&mut self, _: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        out.put(self.solve(operands)?)
    }
}

impl Positional {
    fn rules(&self) -> Result<PositionalRules> {
        let has_breaker = self.params.optional("rules", |text| {
            choice("choice", text, &[("maker-maker", false), ("maker-breaker", true)])
        })? == Some(true);
        let maker = self
            .params
            .optional("first", |text| choice("choice", text, &[("maker", 0), ("breaker", 1)]))?;
        if !has_breaker && maker == Some(1) {
            refuse!("first=breaker needs rules=maker-breaker");
        }
        Ok(PositionalRules {
            only_maker: maker.filter(|_| has_breaker),
            is_misere: self.context.misere,
        })
    }

    fn board(&self, operands: &[String], lease: &mut Lease) -> Result<(Board, CellNames)> {
        let (params, has_gravity) = (&self.params, self.params.truth("gravity")?);
        match (params.optional("board", boards::sides)?, operands) {
            (Some(sides), []) => {
                let line =
                    params.optional("line", |text| number::bounded(text, 1..=u32::MAX.into()))?;
                let line = line.map(|line| line as usize).or(sides.iter().copied().min());
                let board = boards::of_box(&sides, line.unwrap_or(1), has_gravity, lease)?;
                let names = CellNames::counting(board.cells());
                Ok((board, names))
            }
            (Some(_), [word, ..]) => {
                refuse!("give `board=` or a file such as {}, not both", quote(word))
            }
            (None, [word]) if boards::sides(word).is_ok() && !self.context.files.has(word) => {
                refuse!("write a box as board={word}")
            }
            (None, [_]) if has_gravity || params.has("line") => refuse!(
                "`line=` and `gravity=` go with `board=`; in a file, a line `a < b` makes b wait for a"
            ),
            (None, [path]) => boards::from_file(path, &self.context, lease),
            (None, _) => refuse!(
                "positional needs one board: board=3x3, a file of sets, or - for standard input"
            ),
        }
    }

    fn start(&self, board: &Board, cells: &CellNames, rules: PositionalRules) -> Result<Position> {
        let mut position = board.start();
        self.params.optional("played", |text| {
            number::items(text)?.into_iter().zip(1..).try_for_each(|(item, place)| {
                play(board, cells, rules, &mut position, item)
                    .map_err(|error| error.at(format!("move {place}")))
            })
        })?;
        Ok(position)
    }

    fn to_play(&self, operands: &[String]) -> Result<Match<'static>> {
        let (board, cells) = self.board(operands, &mut self.context.budget.lease("the board"))?;
        let (rules, sides) = (self.rules()?, self.params.optional("board", boards::sides)?);
        let start = self.start(&board, &cells, rules)?;
        Ok(super::play::claims::open(
            board,
            cells,
            rules,
            sides.unwrap_or_default(),
            &start,
            &self.context,
        ))
    }

    fn solve(&self, operands: &[String]) -> Result<Record> {
        let (context, rules, mut lease) =
            (&self.context, self.rules()?, self.context.budget.lease("the board"));
        let lists_best = self.params.truth("best")? && context.wants("best_moves")
            || context.names("best_moves");
        let (board, cells) = self.board(operands, &mut lease)?;
        let position = self.start(&board, &cells, rules)?;
        let claimed = position.owners().iter().flatten().count();
        let wants_best = lists_best || context.prose && board.cells() - claimed <= ADVISED_UP_TO;
        let solver = PositionalSolver {
            board: &board,
            rules,
            is_plain: context.plain,
            simd: Simd::chosen()?,
            budget: &context.budget,
        };
        let (end, best) = on_deep_stack(board.cells(), || solver.solve(&position, wants_best))?;
        let best = Vec::from_iter(best.into_iter().map(|cell| cells.name(cell)));
        let names = |player: usize| match rules.only_maker {
            Some(maker) if maker == player => ("maker", "Maker"),
            Some(_) => ("breaker", "Breaker"),
            None => [("first", "The first player"), ("second", "The second player")][player],
        };
        let (outcome, winner) = match end {
            End::Won(player) => {
                (if player == position.mover() { "N" } else { "P" }, names(player).0)
            }
            End::Drawn => ("D", "draw"),
        };
        let mut record = Record::default()
            .with("outcome", outcome)
            .with("winner", winner)
            .with("cells", board.cells())
            .with("sets", board.set_count());
        record.fields.extend(lists_best.then(|| ("best_moves", best.clone().into())));
        Ok(concluded(record, Basis::Search, context, || {
            let verdict = match (end, position.end) {
                (End::Won(player), None) => format!("{} wins", names(player).1),
                (End::Won(player), Some(_)) => format!("{} has won", names(player).1),
                (End::Drawn, _) => "The game is a draw".into(),
            };
            let mover = names(position.mover()).1;
            let advice = match outcome {
                _ if position.end.is_some() => "The game is over.".into(),
                "P" => format!("{mover} is to move, and every move loses."),
                _ if !wants_best => format!("{mover} is to move; best=true lists the best cells."),
                _ => format!(
                    "{mover} is to move, and should claim {}{}.",
                    if best.len() > 1 { "one of " } else { "" },
                    join(&best, ", ")
                ),
            };
            vec![
                format!(
                    "{verdict}, on {} with {}.",
                    counted(board.cells(), "cell"),
                    counted(board.set_count(), "set")
                ),
                advice,
            ]
        }))
    }
}

fn play(
    board: &Board,
    cells: &CellNames,
    rules: PositionalRules,
    position: &mut Position,
    item: &str,
) -> Result<()> {
    let name = u64::try_from(number::integer(item)?).ok();
    let cell = name.and_then(|name| cells.cell(name)).unwrap_or(usize::MAX);
    let cause = match board.claim(rules, position, cell) {
        Ok(()) => return Ok(()),
        Err(Illegal::Outside) => cells.hint(),
        Err(Illegal::Taken) => "it is already taken".into(),
        Err(Illegal::Unsupported(below)) => {
            format!("cell {} must be taken first", cells.name(below))
        }
        Err(Illegal::Finished) => "the game is already over".into(),
    };
    refuse!("cell {} is illegal: {cause}", quote(item))
}
