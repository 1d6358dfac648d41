//! Ratings from a file of results.

mod header;
mod layout;
mod matrix;
mod paradox;
mod pgn;
mod picture;
mod ratings;
#[cfg(test)]
mod reading_tests;
mod removal;
mod results;
#[cfg(test)]
mod tests;
mod tournament;
mod verdict;

use outplay_base::rational::{self, RBig};
use outplay_base::sheet::Sheet;
use outplay_base::{Budget, Datum, Record, Result, Sink, number, refuse};
use outplay_core::params::{choice, refuse_misere};
use outplay_core::{Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_engines::linear::Precision;
use outplay_plot::Figure;
use ratings::{Method, Rater, Ratings};
use tournament::{Earning, Tournament};

pub const ENTRY: Entry = Entry {
    name: "rank",
    summary: "Rate a tournament by Borda, Massey, Colley or Markov, with exact ties",
    rules: "The file is PGN, or a table (CSV, .xlsx or .ods) with a game in each row. Its header \
        names the winner and the loser, or else the sides (home and away, team1 and team2, white \
        and black) and the result (two scores, one such as 2-1, H/D/A, or the winner's name). \
        A column `count` repeats a game, and a row with empty scores is not played yet.\n\
        Borda adds up what each player earned. Massey fits rating differences to the margins by \
        least squares. Colley is a share of wins, corrected for the opponents' strength. Markov \
        is the time that a walker spends at each player, moving from losers to those who beat them.\n\
        Under each method, striking out the last player's games can reverse the order of all the \
        others: remove= shows the effect, and paradox= builds such a tournament.",
    source: "A. N. Langville and C. D. Meyer, Who's #1?, 2012; G. Chèze and E. Fieux, The \
        inversion paradox and ranking methods in tournaments, arXiv:2503.02429",
    verbs: &[Verb::Rank],
    params: &[
        Param::new("method", "colley", "borda, massey, colley or markov"),
        Param::optional(
            "by",
            "what a game earns: wins, margin or points (margin for massey, otherwise wins)",
        ),
        Param::new(
            "damping",
            "0.85",
            "the chance that the Markov walker follows a result and does not jump",
        ),
        Param::optional(
            "columns",
            "the headers (or numbers, if there are none): SIDE,SIDE[,RESULT or ,SCORE,SCORE]",
        ),
        Param::optional(
            "matrix",
            "the file is a square table of the row's wins or points against the column",
        ),
        Param::optional("remove", "rate again without a player: a name, last or each"),
        Param::optional(
            "paradox",
            "build a tournament of this many players that removal turns upside down",
        ),
    ],
    keys: &[&[
        Key("player", "the name"),
        Key("rank", "1 + the number of players rated higher"),
        Key("rating", "the exact rating; above 2000 players, only if --columns names it"),
        Key("decimal", "the rating as a float"),
        Key("wins", "games won; with paradox=, how often each row beat each column"),
        Key("draws", "games drawn"),
        Key("losses", "games lost"),
        Key("component", "the group of players linked by games, from 1"),
        Key("removed", "the player who is struck out"),
        Key("before", "all the players in tiers of equal rating, best first"),
        Key("after", "the same without that player"),
        Key("flipped", "how many pairs are in strictly opposite order before and after"),
        Key("inversion", "whether at least two players remain and every pair flipped"),
        Key("games", "the number of games in the tournament that paradox= builds"),
    ]],
    examples: &[
        "rank examples/league.csv",
        "rank examples/league.csv method=massey remove=last",
        "rank paradox=4 method=markov",
    ],
    open: Rank::open,
};

/// With more players the fractions run to thousands of digits, and are given only on request.
const MAX_EXACT_BY_DEFAULT: usize = 2000;
/// Up to here the fractions cost no more than bounds do, even if they are not shown.
const MAX_CHEAPLY_EXACT: usize = 300;

struct Rank {
    rater: Rater,
    earning: Earning,
    params: Params,
    context: QueryContext,
}

impl Rank {
    fn open(params: &Params, context: &QueryContext) -> Result<Opened> {
        refuse_misere(params, context)?;
        let method = params.read("method", |text| choice("method", text, &Method::NAMED))?;
        let usual = if method == Method::Massey { Earning::Margin } else { Earning::Wins };
        let earning = params.optional("by", |text| choice("measure", text, &Earning::NAMED))?;
        let damping = params.read("damping", |text| match rational::parse(text)? {
            damping if RBig::ZERO < damping && damping <= RBig::ONE => Ok(damping),
            _ => refuse!("the damping must be above 0 and at most 1"),
        })?;
        let rater = Rater { method, damping, plain: context.plain, budget: context.budget.clone() };
        let (params, context) = (params.clone(), context.clone());
        Ok(Opened::other(Self { rater, earning: earning.unwrap_or(usual), params, context }))
    }

    fn paradox(&self, operands: &[String]) -> Result<Option<Record>> {
        let read = |text: &str| number::bounded(text, 3..=paradox::MAX_SIZE);
        let Some(size) = self.params.optional("paradox", read)? else { return Ok(None) };
        if !operands.is_empty() {
            refuse!("`paradox=` builds its own tournament, so give no file");
        }
        self.params.refuse_unused(&["columns", "matrix", "remove"], "`paradox=`")?;
        paradox::build(size as usize, &self.rater).map(Some)
    }

    fn removed(&self) -> Result<Option<String>> {
        self.params.optional("remove", |text| Ok(text.to_string()))
    }

    fn read(&self, operands: &[String]) -> Result<Tournament> {
        let [path] = operands else {
            refuse!("give one file of results, or - for standard input; quote a name with spaces")
        };
        let (params, budget) = (&self.params, &self.context.budget);
        let entries = params.optional("matrix", |text| choice("table", text, &matrix::NAMED))?;
        let columns = params.optional("columns", layout::named_columns)?;
        if entries.is_some() {
            params.refuse_unused(&["columns"], "`matrix=`")?;
        }
        let sheet = Sheet::open(&self.context.files, path, budget)?;
        let tournament = read_sheet(&sheet, entries, columns.as_deref(), self.earning, budget)?;
        tournament.warn_of_like_names(budget);
        if let Some(last @ 1..) = tournament.components().iter().max() {
            budget.note(&format!(
                "the players fall into {} groups (components) with no game between them; ratings \
                 cannot be compared across groups",
                last + 1
            ));
        }
        Ok(tournament)
    }

    fn list(&self, tournament: &Tournament, out: &mut dyn Sink) -> Result<()> {
        let (context, components) = (&self.context, tournament.components());
        let is_wanted = !context.prose_only && context.wants("rating");
        let most = if is_wanted { MAX_EXACT_BY_DEFAULT } else { MAX_CHEAPLY_EXACT };
        let is_exact = tournament.players.len() <= most || context.names("rating") || context.plain;
        let precision = if is_exact { Precision::Exact } else { Precision::Bounded };
        let ratings = self.rater.rate(tournament, precision)?;
        if !is_exact && is_wanted {
            context.budget.note(&format!(
                "above {MAX_EXACT_BY_DEFAULT} players `rating` is left out unless --columns names \
                 it; the order and the ties are still proved"
            ));
        }
        let decimals = if context.prose_only { aligned_decimals(&ratings) } else { Vec::new() };
        let is_split = components.iter().any(|&component| component > 0);
        let mut higher = 0usize;
        for (level, tier) in ratings.tiers.iter().enumerate() {
            context.budget.progress("players", higher as u64, Some(components.len() as u64))?;
            let exact =
                Datum::or_omitted((is_exact && is_wanted).then(|| ratings.values.get(tier[0])));
            for &at in tier {
                let (player, row) = (&tournament.players[at], Record::default());
                let name = Datum::Text(player.name.clone());
                let row = match decimals.get(level) {
                    Some(decimal) => row
                        .with("rank", higher + 1)
                        .with("player", name)
                        .with("rating", Datum::Symbol(decimal.clone().into())),
                    None => row
                        .with("player", name)
                        .with("rank", higher + 1)
                        .with("rating", exact.clone())
                        .with("decimal", Datum::Float(ratings.float(tier[0]))),
                };
                let [wins, draws, losses] = player.tally;
                let row = row.with("wins", wins).with("draws", draws).with("losses", losses);
                let has_component = is_split || !context.prose_only;
                out.put(if has_component {
                    row.with("component", components[at] + 1)
                } else {
                    row
                })?;
            }
            higher += tier.len();
        }
        Ok(())
    }
}

fn read_sheet(
    sheet: &Sheet,
    entries: Option<matrix::Entries>,
    columns: Option<&[String]>,
    earning: Earning,
    budget: &Budget,
) -> Result<Tournament> {
    let mut ledger = tournament::Ledger::new(earning, budget);
    match (sheet.text().filter(|text| pgn::is_pgn(text)), entries) {
        (Some(_), _) if entries.is_some() || columns.is_some() => {
            refuse!("{} is PGN, which takes no `columns=` or `matrix=`", sheet.name())
        }
        (Some(text), _) => pgn::read(sheet, text, &mut ledger, budget)?,
        (None, Some(entries)) => matrix::read(sheet, entries, &mut ledger, budget)?,
        (None, None) => results::read(sheet, columns, &mut ledger)?,
    }
    let tournament = ledger.close();
    if tournament.players.is_empty() {
        refuse!("{} holds no game that was played", sheet.name());
    }
    Ok(tournament)
}

/// Each tier's rating, to as many places as it takes to tell the tiers apart.
fn aligned_decimals(ratings: &Ratings) -> Vec<String> {
    let values: Vec<RBig> = ratings.tiers.iter().map(|tier| ratings.rounded(tier[0])).collect();
    let to = |places| values.iter().map(|value| rational::decimal(value, places)).collect();
    let is_clear = |shown: &Vec<String>| shown.windows(2).all(|pair| pair[0] != pair[1]);
    let shown = match values.iter().all(RBig::is_int) {
        true => to(0),
        false => (4..12).map(to).find(is_clear).unwrap_or_else(|| to(12)),
    };
    let width = shown.iter().map(String::len).max().unwrap_or(0).max("rating".len());
    shown.iter().map(|decimal| format!("{decimal:>width$}")).collect()
}

impl Game for Rank {
    fn plot(&mut self, operands: &[String]) -> Result<Option<Figure>> {
        let mut figure = Figure::new("The order");
        let mut removals = Vec::from_iter(self.paradox(operands)?);
        if let [built] = &mut removals[..] {
            built.prose = None;
        } else {
            let tournament = self.read(operands)?;
            let ratings = removal::ratings(&tournament, &self.rater)?;
            picture::ratings(&mut figure, &tournament, &ratings, self.rater.method);
            if let Some(who) = self.removed()? {
                removal::report(&tournament, &who, &self.rater, &mut picture::Few(&mut removals))?;
            }
        }
        picture::removals(&mut figure, &removals);
        Ok(Some(figure))
    }

    fn answer(&mut self, _: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        if let Some(record) = self.paradox(operands)? {
            return out.put(record);
        }
        let tournament = self.read(operands)?;
        match self.removed()? {
            Some(who) => removal::report(&tournament, &who, &self.rater, out),
            None => self.list(&tournament, out),
        }
    }
}
