//! Counters on a table that an adversary turns.

mod lists;

use super::given::concluded;
use outplay_base::words::{counted, join, quote};
use outplay_base::{Datum, Error, Record, Result, Sink, UBig, number, refuse};
use outplay_core::keys::BASIS;
use outplay_core::params::{choice, refuse_misere};
use outplay_core::positions::{self, for_each_given, for_each_in};
use outplay_core::{Basis, Entry, Game, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_engines::graph::rotation::{self, Group, Permutation, plain};
use std::ops::RangeInclusive;

pub const ENTRY: Entry = Entry {
    name: "rotating-table",
    summary: "A blindfolded player zeroes counters on a table that an adversary turns",
    rules: "The position N,M is N counters modulo M, in a state that the player never sees. In a \
        turn he adds a vector of his choice, and wins if every counter is then 0. Otherwise an \
        adversary rearranges the counters by an allowed permutation, or leaves them; that he may \
        always leave them is our reading. A strategy is therefore a fixed list of vectors.\n\
        Some list wins exactly when M is 1, or the group is trivial, or M and the group's order \
        are powers of one prime. The shortest then has M^N - 1 turns.",
    source: "S. Korsky, Permutations of Counters on a Table, arXiv:2112.04965, for rotations; \
        earlier, R. Bar Yehuda, T. Etzion and S. Moran, 1993",
    verbs: &[Verb::Solve, Verb::Table],
    params: &[
        Param::new(
            "group",
            "cyclic",
            "the allowed permutations: cyclic, dihedral, symmetric or trivial",
        ),
        Param::optional(
            "permutations",
            "in place of a group, a list such as 1,0,2/0,2,1; entry i is where the counter at i goes",
        ),
        Param::optional(
            "moves",
            "all, or A..B: the turns of a winning list to give, counted from 1",
        ),
        Param::optional("verify", "a file, or -, with a list to check, one vector a line"),
    ],
    keys: &[&[
        Key("position", "the number of counters, and the modulus"),
        Key("winnable", "whether some list is sure to win"),
        Key("group_order", "the order of the group that the permutations generate"),
        Key("length", "the fewest turns that are sure to win, or null"),
        Key("moves", "with moves=, those turns of a shortest winning list, or null"),
        Key("wins", "with verify=, whether the list is sure to win"),
        Key("won_after", "with verify=, the first turn that leaves no state, or null"),
        Key("survivors", "with verify=, how many states are left at the end"),
        BASIS,
    ]],
    examples: &[
        "solve rotating-table 4,2 moves=all",
        "solve rotating-table 3,2 permutations=1,0,2",
        "solve rotating-table 64,4 moves=1e30..1000000000000000000000000000002",
        "solve rotating-table 4,2 verify=examples/four-coins.txt",
        "table rotating-table 1..4,1..4",
    ],
    open,
};

/// A longer number of states is left out of the answer.
const MAX_BITS: usize = 1 << 20;
const THEOREM: Basis = Basis::Theorem(
    "a list wins when nothing turns, or when the modulus and the group's order are powers of one prime",
);

enum Turns {
    All,
    Some(RangeInclusive<UBig>),
}

struct RotatingTable {
    group: Group,
    turns: Option<Turns>,
    verify: Option<String>,
    context: QueryContext,
}

fn open(params: &Params, context: &QueryContext) -> Result<Opened> {
    refuse_misere(params, context)?;
    for [one, other] in [["group", "permutations"], ["moves", "verify"]] {
        if params.has(one) && params.has(other) {
            refuse!("give `{one}=` or `{other}=`, not both");
        }
    }
    let groups = [
        ("cyclic", &Group::Cyclic),
        ("dihedral", &Group::Dihedral),
        ("symmetric", &Group::Symmetric),
        ("trivial", &Group::Trivial),
    ];
    let named =
        params.optional("group", |text| choice("choice", text, &groups))?.unwrap_or(&Group::Cyclic);
    let listed =
        params.optional("permutations", |text| text.split('/').map(permutation).collect())?;
    Ok(Opened::other(RotatingTable {
        group: listed.map_or(named.clone(), Group::Listed),
        turns: params.optional("moves", turns)?,
        verify: params.optional("verify", |path| Ok(path.into()))?,
        context: context.clone(),
    }))
}

fn permutation(text: &str) -> Result<Permutation> {
    let images =
        number::naturals(text)?.into_iter().map(|image| image.try_into().unwrap_or(u32::MAX));
    let images: Permutation = images.collect();
    let mut sorted = images.clone();
    sorted.sort_unstable();
    if images.is_empty() || !sorted.into_iter().eq(0..images.len() as u32) {
        refuse!(
            "{} is not a permutation; list each place once, counting from 0, as in 1,2,0",
            quote(text)
        );
    }
    Ok(images)
}

fn turns(text: &str) -> Result<Turns> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(Turns::All);
    }
    match &number::ranges(text)?[..] {
        [range] if !range.start().is_zero() => Ok(Turns::Some(range.clone())),
        _ => refuse!("give `all`, or one range of turns counted from 1, such as 1..20"),
    }
}

fn small<T: TryFrom<UBig>>(number: &UBig, what: &str) -> Result<T> {
    number
        .clone()
        .try_into()
        .map_err(|_| Error::limit(format!("{what} is past the limit of 64 bits for this question")))
}

/// None if it is too long to write.
fn state_count(places: &UBig, modulus: &UBig) -> Option<UBig> {
    let bits = dashu_base::BitTest::bit_len(&(modulus - 1u8));
    let places = usize::try_from(places).unwrap_or(usize::MAX);
    if bits == 0 {
        Some(UBig::ONE)
    } else {
        (places.saturating_mul(bits) <= MAX_BITS).then(|| modulus.pow(places))
    }
}

impl RotatingTable {
    fn record(&self, position: &[UBig], context: &QueryContext) -> Result<Record> {
        let [places, modulus] = position else {
            refuse!("give the number of counters and the modulus, as in 4,2")
        };
        if places.is_zero() || modulus.is_zero() {
            refuse!("the number of counters and the modulus must be at least 1");
        }
        if let Group::Listed(listed) = &self.group
            && let Some(wrong) = listed.iter().find(|images| UBig::from(images.len()) != *places)
        {
            refuse!(
                "the permutation {} must have one entry for each of the {places} counters",
                quote(&join(wrong, ","))
            );
        }
        let record = Record::default().with("position", position.to_vec());
        match &self.verify {
            Some(path) => self.check(record, path, places, modulus),
            None => self.solve(record, places, modulus, context),
        }
    }

    fn solve(
        &self,
        record: Record,
        places: &UBig,
        modulus: &UBig,
        context: &QueryContext,
    ) -> Result<Record> {
        let order = self.group.order(places, &context.budget)?;
        let reason = rotation::reason(order.as_ref(), modulus, &context.budget)?;
        let (is_winnable, length) = if context.plain {
            let length = plain::length(
                &self.group,
                small(places, "N")?,
                small(modulus, "M")?,
                &context.budget,
            )?;
            (length.is_some(), length.map(UBig::from))
        } else {
            (
                reason.is_some(),
                reason.as_ref().and_then(|_| state_count(places, modulus)).map(|count| count - 1u8),
            )
        };
        let mut record =
            record.with("winnable", is_winnable).with("group_order", Datum::or_omitted(order));
        record = record.with(
            "length",
            if is_winnable { Datum::or_omitted(length.clone()) } else { Datum::Null },
        );
        let mut lines = Vec::new();
        if let Some(turns) = &self.turns {
            let list = reason
                .map(|reason| self.list(turns, &reason, [places, modulus], length.as_ref()))
                .transpose()?;
            let numbered = list
                .iter()
                .filter(|_| context.prose)
                .flat_map(|(first, list)| (0usize..).map(move |done| first + done).zip(list));
            lines.extend(numbered.map(|(turn, vector)| format!("  {turn}: {}", join(vector, " "))));
            record = record.with("moves", Datum::or_null(list.map(|(_, list)| list)));
        }
        Ok(concluded(record, if context.plain { Basis::Search } else { THEOREM }, context, || {
            let verdict = match length {
                _ if !is_winnable => return vec!["No list of turns is sure to win.".into()],
                Some(length) => format!(
                    "The player wins, and needs {} to be sure of it.",
                    counted(length, "turn")
                ),
                None => format!(
                    "The player wins, and needs {modulus}^{places} - 1 turns to be sure of it."
                ),
            };
            let hint = self
                .turns
                .is_none()
                .then(|| "moves=all lists them, and moves=A..B some of them.".into());
            [verdict].into_iter().chain(hint).chain(lines).collect()
        }))
    }
}

impl Game for RotatingTable {
    fn answer(&mut self, verb: Verb, operands: &[String], out: &mut dyn Sink) -> Result<()> {
        let (context, in_rows) =
            (&self.context, QueryContext { prose: false, ..self.context.clone() });
        if self.verify.is_some()
            && (verb == Verb::Table
                || matches!(operands, [word] if positions::is_path(word, context)))
        {
            refuse!(
                "`verify=` checks a list for one table, as in `solve rotating-table 4,2 verify=turns.txt`"
            );
        }
        if verb == Verb::Solve {
            return for_each_given(operands, context, out, |text, is_streamed, out| {
                out.put(self.record(
                    &number::naturals(text)?,
                    if is_streamed { &in_rows } else { context },
                )?)
            });
        }
        let ranges = number::ranges(&operands.join(" "))?;
        if ranges.len() != 2 {
            refuse!("give a range of counters and a range of moduli, as in 1..9,1..9");
        }
        for_each_in(&ranges, 1 << 13, &context.budget, |position| {
            out.put(self.record(position, &in_rows)?)
        })
    }
}
