//! The game `parity`: who wins each vertex, with strategies that are checked.

mod files;
mod scanner;

use super::{SHOWN, conclude, forbid, is_shown, only_path};
use files::GameFile;
use outplay_base::input::Reading;
use outplay_base::words::{counted, join};
use outplay_base::{Datum, Record, Result, Sink, number, refuse};
use outplay_core::keys::BASIS;
use outplay_core::{Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_engines::arena::NONE;
use outplay_engines::arena::parity::verify::{Flaw, find_flaw};
use outplay_engines::arena::parity::{self, Method, registers};
use scanner::Scanner;

pub const ENTRY: Entry = Entry {
    name: "parity",
    summary: "Even and Odd move a token forever; the top recurring priority decides",
    rules: "A token moves along the edges of a graph without end, and the owner of its vertex \
        picks the edge. Even wins if the largest priority that comes up again and again is even.\n\
        The input is a file or - in PGSolver's format: an optional `parity N;` and `start V;`, \
        then `ID PRIORITY OWNER SUCCESSOR,... [\"label\"];` for each vertex. Owner 0 is Even.\n\
        `verify parity GAME SOLUTION` checks a solution file of any solver. The solution may \
        also follow the game in one file.",
    source: "Parys, Parity Games: Another View on Lehtinen's Algorithm, arXiv 1910.03919",
    verbs: &[Verb::Solve, Verb::Verify],
    params: &[
        Param::new("algorithm", "auto", "auto, zielonka, tangle or lehtinen"),
        Param::new(
            "convention",
            "max",
            "max or min: whether the largest or the smallest priority decides",
        ),
        Param::optional("registers", "with lehtinen: try only this many registers"),
        Param::optional("solution", "a solution file to write"),
    ],
    keys: &[&[
        Key("vertices", "the number of vertices"),
        Key("start_winner", "even or odd, if the file names a start vertex and it is decided"),
        Key("even", "the ids from which Even wins"),
        Key("odd", "the ids from which Odd wins"),
        Key("strategy", "[vertex, move] for each vertex that its owner wins; not with lehtinen"),
        Key("register_index", "with lehtinen: the fewest registers that decide every vertex"),
        Key("undecided", "with registers: the ids that so few registers leave open"),
        Key("valid", "verify: whether the solution is right"),
        Key("reason", "verify: incomplete, strategy, escape or cycle"),
        Key("vertex", "verify: an id that shows the fault"),
        BASIS,
    ]],
    examples: &[
        "start 0; 0 3 0 1,2; 1 1 1 1; 2 4 1 0; | solve parity -",
        "0 0 1 0,2; 1 0 1 1,3; 2 1 1 1; 3 2 1 0; | solve parity algorithm=lehtinen -",
        "0 2 0 0,1; 1 1 1 1; paritysol 1; 0 0 0; 1 1 1; | verify parity -",
    ],
    open: |params, context| {
        outplay_core::params::refuse_misere(params, context)?;
        params.expect_ints(&["registers"])?;
        Ok(Opened::other(Parity { params: params.clone(), context: context.clone() }))
    },
};

const PLAYERS: [(&str, &str); 2] = [("even", "Even"), ("odd", "Odd")];

struct Parity {
    params: Params,
    context: QueryContext,
}

impl Game for Parity {
    fn answer(&mut self, verb: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        out.put(if verb == Verb::Verify { self.verify(operands)? } else { self.solve(operands)? })
    }
}

impl Parity {
    /// `is_alone` says that no solution may follow the game.
    fn read(&self, scanner: &mut Scanner, is_alone: bool) -> Result<GameFile> {
        let least_decides = self.params.choice("convention", &[("max", false), ("min", true)])?;
        let game = GameFile::read(scanner, least_decides, &self.context.budget)?;
        match (is_alone, scanner.is_at_end()) {
            (true, false) => Err(scanner.expected("a vertex")),
            (false, true) => Err(scanner.expected("`paritysol` and a solution, or a second file")),
            _ => Ok(game),
        }
    }

    fn solve(&self, operands: &[String]) -> Result<Record> {
        let Self { params, context } = self;
        let methods = [
            ("auto", Some(if context.plain { Method::Zielonka } else { Method::Auto })),
            ("zielonka", Some(Method::Zielonka)),
            ("tangle", Some(Method::Tangle)),
            ("lehtinen", None),
        ];
        let method = params.choice("algorithm", &methods)?;
        if method.is_some() {
            forbid(params, &["registers"], "algorithm=lehtinen")?;
        }
        let allowed =
            params.optional("registers", |text| number::bounded(text, 1..=u32::MAX.into()))?;
        let path = params.optional("solution", solution_path)?;
        let game = self.read(
            &mut Scanner::new(context.open(only_path(operands)?, Reading::Ahead)?, &context.budget),
            true,
        )?;
        path.iter().try_for_each(|path| context.files.check_output(path))?;
        let mut solution = None;
        let record = match (method, allowed) {
            (Some(method), _) => {
                let found = solution.insert(parity::solve(&game.arena, method, &context.budget)?);
                let winners: Vec<_> = found.winners.iter().copied().map(Some).collect();
                self.report(&game, &winners, Proof::Moves(&found.moves))
            }
            (None, Some(allowed)) => {
                let mut winners = vec![None; game.arena.owners.len()];
                registers::prove(&game.arena, allowed as u32, &mut winners, &context.budget)?;
                self.report(&game, &winners, Proof::Registers(allowed))
            }
            (None, None) => {
                let (winners, index) = registers::index(&game.arena, &context.budget)?;
                self.report(&game, &winners, Proof::Index(index))
            }
        }?;
        if let Some(path) = path {
            // A register strategy uses memory, and a solution file holds only fixed moves.
            let with_fixed_moves = || parity::solve(&game.arena, Method::Auto, &context.budget);
            game.write_solution(&path, &solution.map_or_else(with_fixed_moves, Ok)?)?;
        }
        Ok(record)
    }

    fn report(&self, game: &GameFile, winners: &[Option<u8>], proof: Proof) -> Result<Record> {
        let (vertices, mut lease) =
            (game.vertices_by_id(), self.context.budget.lease("the answer"));
        let ids = |winner: Option<u8>| {
            let won = vertices.iter().filter(move |&&vertex| winners[vertex as usize] == winner);
            won.map(|&vertex| game.id(vertex))
        };
        let count = |winner| winners.iter().filter(|&&other| other == winner).count();
        let mut list =
            |key, count: usize, items: &mut dyn Iterator<Item = Datum>| -> Result<Datum> {
                if !is_shown(&self.context, key) {
                    return Ok(Datum::Omitted);
                }
                let mut list = Vec::new();
                lease.reserve(&mut list, count)?;
                lease.grow(if key == "strategy" { 96 } else { 8 } * count as u128)?;
                list.extend(items);
                Ok(Datum::List(list))
            };
        let mut record = Record::default().with("vertices", vertices.len());
        let mut lines = Vec::new();
        if let Some(start) = game.start {
            let winner = winners[start as usize].map(|winner| PLAYERS[usize::from(winner)]);
            record = record.with("start_winner", Datum::or_omitted(winner.map(|names| names.0)));
            let verdict =
                winner.map_or("Neither is proved to win".into(), |w| format!("{} wins", w.1));
            lines.push(format!("{verdict} from the start vertex {}.", game.id(start)));
        } else if let Some(winner) = winners[0].filter(|_| vertices.len() > SHOWN) {
            // Synthesis tools write no `start` line, and put their initial state first.
            let name = PLAYERS[usize::from(winner)].1;
            lines.push(format!("{name} wins from the first vertex, {}.", game.id(0)));
        }
        let [even, odd] = [0, 1].map(|player| count(Some(player)));
        lines.push(format!(
            "Even wins {even} and Odd wins {odd} of {}.",
            vertices_in_words(vertices.len())
        ));
        for ((key, name), (player, won)) in PLAYERS.into_iter().zip([(0, even), (1, odd)]) {
            record = record.with(key, list(key, won, &mut ids(Some(player)).map(Datum::from))?);
            if vertices.len() <= SHOWN && won > 0 {
                lines.push(format!("  {name}: {}", join(ids(Some(player)), " ")));
            }
        }
        match proof {
            Proof::Moves(moves) => {
                let pairs = || {
                    let movers = vertices.iter().filter(|&&vertex| moves[vertex as usize] != NONE);
                    movers.map(|&vertex| [vertex, moves[vertex as usize]].map(|end| game.id(end)))
                };
                let movers = moves.iter().filter(|&&chosen| chosen != NONE).count();
                let strategy = list("strategy", movers, &mut pairs().map(Datum::list))?;
                record = record.with("strategy", strategy);
                if vertices.len() > SHOWN {
                    lines.push("--json or solution=PATH gives the regions and the moves.".into());
                } else if movers > 0 {
                    let arrows = pairs().map(|[from, to]| format!("{from}->{to}"));
                    lines.push(format!("  Winning moves: {}", join(arrows, " ")));
                }
            }
            Proof::Index(index) => {
                record = record.with("register_index", index);
                lines.push(format!("The register index is {index}."));
            }
            Proof::Registers(allowed) => {
                let open = count(None);
                record = record
                    .with("undecided", list("undecided", open, &mut ids(None).map(Datum::from))?);
                lines.push(format!(
                    "Undecided with {}: {}.",
                    counted(allowed, "register"),
                    vertices_in_words(open)
                ));
            }
        }
        Ok(conclude(record, lines))
    }

    fn verify(&self, operands: &[String]) -> Result<Record> {
        forbid(&self.params, &["algorithm", "registers", "solution"], "`solve`")?;
        let budget = &self.context.budget;
        let open =
            |path| self.context.open(path, Reading::Ahead).map(|input| Scanner::new(input, budget));
        let (game, mut scanner) = match operands {
            [both] => {
                let mut scanner = open(both)?;
                (self.read(&mut scanner, false)?, scanner)
            }
            [game, solution] if game != solution => {
                (self.read(&mut open(game)?, true)?, open(solution)?)
            }
            _ => refuse!("give a game and its solution, as two files or as one"),
        };
        let mut lease = budget.lease("the solution");
        let claim = game.read_solution(&mut scanner, &mut lease)?;
        let fault = match claim.misfit {
            Some(id) => Some((None, id)),
            None => find_flaw(&game.arena, &claim.winners, &claim.moves, budget)?
                .map(|(flaw, vertex)| (Some(flaw), game.id(vertex))),
        };
        let Some((flaw, id)) = fault else {
            let prose = Some("The solution is valid.".into());
            return Ok(Record { prose, ..Record::default() }.with("valid", true));
        };
        let (reason, words) = match flaw {
            None => ("incomplete", "is left out, listed twice or not in the game"),
            Some(Flaw::Strategy) => ("strategy", "needs a move along one of its edges"),
            Some(Flaw::Escape) => ("escape", "lets the play leave its winner's region"),
            Some(Flaw::Cycle) => ("cycle", "decides a cycle in favour of the supposed loser"),
        };
        let prose = Some(format!("The solution is invalid: vertex {id} {words}."));
        let record = Record { prose, refutes: true, ..Record::default() };
        Ok(record.with("valid", false).with("reason", reason).with("vertex", id))
    }
}

/// What backs the winners.
enum Proof<'a> {
    Moves(&'a [u32]),
    Index(u32),
    Registers(u64),
}

fn vertices_in_words(count: usize) -> String {
    format!("{count} {}", if count == 1 { "vertex" } else { "vertices" })
}

fn solution_path(path: &str) -> Result<String> {
    if path.is_empty() || path == "-" {
        refuse!("name a file; standard output carries the answer");
    }
    Ok(path.into())
}
