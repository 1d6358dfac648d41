//! The rows of a table, gathered from its records into one number for each cell.

use super::layer::{Layer, less};
use crate::family;
use crate::query::Flags;
use crate::{Entry, Params, QueryContext, Verb, run};
use outplay_base::words::{ordinal, unknown};
use outplay_base::{Datum, Error, IBig, Lease, Record, Result, Sink, UBig, refuse};
use outplay_plot::Axis;
use std::ops::RangeInclusive;

const MAX_CELLS: u128 = 1 << 27;
const MAX_LAYERS: usize = 7;
/// Floats keep numbers below this apart, and an axis has room to spell them.
const MAX_SPELLED: u64 = 1_000_000_000;

const HOW_MANY: &str =
    "`plot` draws a table in which one, two or three numbers vary, as in 0..50,0..50";

/// What is drawn if `--columns` does not say: the first of these that the rows have.
const USUAL: [&[&str]; 9] = [
    &["grundy"],
    &["mean", "temperature"],
    &["left_value", "right_value"],
    &["plays"],
    &["outcome"],
    &["value"],
    &["winnable"],
    &["gain"],
    &["alice_outcomes", "bob_outcomes"],
];

/// The numbers that run in a table, the slowest first.
pub struct Layout {
    /// The parameters, numbers of graphs and sides of boards, each with its name.
    pub keyed: Vec<(String, family::Axis)>,
    /// The coordinates, and the names that a rules file gives to the first of them.
    pub ranges: Vec<RangeInclusive<UBig>>,
    pub names: Vec<String>,
    /// Whether several rows have the same numbers.
    pub is_listed: bool,
}

pub struct PlottedTable<'a> {
    pub words: &'a [String],
    /// Those of the words that spell the ranges.
    pub operands: &'a [String],
    pub entry: &'static Entry,
    pub context: &'a QueryContext,
    pub layout: &'a Layout,
    /// The numbers that vary. The last is the fastest.
    pub sides: Vec<Side>,
    pub layers: Vec<Layer>,
    /// Whether `--where` holds in each cell. Empty without it.
    pub is_marked: Vec<bool>,
    pub count: usize,
    /// The rows' positions, if they are not the points of the ranges.
    pub listed: Option<Vec<Datum>>,
    lease: Lease,
}

pub struct Side {
    pub name: String,
    /// Among the numbers of a position, if it has several.
    place: Option<usize>,
    pub first: IBig,
    pub length: usize,
}

impl Side {
    /// What is taken from the coordinate before it is drawn.
    fn offset(&self) -> IBig {
        let is_spelled =
            i64::try_from(&self.first).is_ok_and(|it| it.unsigned_abs() <= MAX_SPELLED);
        if is_spelled { IBig::ZERO } else { self.first.clone() }
    }

    /// Where this coordinate is drawn.
    pub fn place(&self, coordinate: &IBig) -> f64 {
        (coordinate - self.offset()).to_f64().value()
    }

    pub fn label(&self) -> String {
        match (less(&self.name, &self.offset()), self.place) {
            (name, Some(place)) => format!("{name} ({} number)", ordinal(place + 1)),
            (name, None) => name,
        }
    }

    pub fn axis(&self) -> Axis {
        Axis::slots(&self.label(), self.place(&self.first), self.length)
    }
}

struct Each<'a>(&'a mut dyn FnMut(&Record) -> Result<()>);

impl Sink for Each<'_> {
    fn put(&mut self, record: Record) -> Result<()> {
        self.0(&record)
    }

    fn put_copy(&mut self, record: &Record) -> Result<()> {
        self.0(record)
    }
}

impl<'a> PlottedTable<'a> {
    pub fn read(
        words: &'a [String],
        operands: &'a [String],
        (params, map_key): (&Params, Option<&str>),
        layout: &'a Layout,
        context: &'a QueryContext,
    ) -> Result<Self> {
        let Layout { keyed, ranges, names, .. } = layout;
        let lengths = keyed.iter().map(|(_, axis)| axis.length());
        if lengths.fold(crate::positions::count(ranges), u128::saturating_mul) > MAX_CELLS {
            return Err(Error::limit(format!(
                "the picture is past the limit of {MAX_CELLS} cells"
            )));
        }
        let side = |(at, range): (usize, &RangeInclusive<UBig>)| Side {
            name: match ranges.len() {
                1 if let Some(name) = names.first() => format!("position {name}"),
                _ if let Some(name) = names.get(at) => name.clone(),
                1 => "position n".into(),
                2 | 3 => ["x", "y", "z"][at].into(),
                _ => format!("position[{at}]"),
            },
            place: (ranges.len() > 1).then_some(at),
            first: range.start().clone().into(),
            length: usize::try_from(range.end() - range.start()).unwrap_or(0) + 1,
        };
        let keyed = keyed.iter().map(|(name, axis)| Side {
            name: name.clone(),
            place: None,
            first: axis.first.clone(),
            length: axis.length() as usize,
        });
        let sides = keyed.chain(ranges.iter().enumerate().map(side));
        let sides = Vec::from_iter(sides.filter(|side| side.length > 1));
        if sides.len() > 3 {
            refuse!("{HOW_MANY}");
        }
        let entry = params.entry;
        let lease = context.budget.lease("the picture");
        let (layers, is_marked) = (Vec::new(), Vec::new());
        let mut table = Self {
            words,
            operands,
            entry,
            context,
            layout,
            sides,
            layers,
            is_marked,
            count: 0,
            listed: None,
            lease,
        };
        // The highlight comes first, so that a mistake in it shows at once.
        let marked = table.marked_rows()?;
        table.gather(map_key)?;
        table.mark(marked);
        Ok(table)
    }

    fn has(&self, name: &str) -> bool {
        self.entry.keys().any(|key| key.0 == name)
    }

    fn ask_rows(&self, keys: &[String], query: Flags) -> QueryContext {
        let position = (self.has("position") && !keys.is_empty()).then(|| "position".into());
        let columns = keys.iter().cloned().chain(position).collect();
        QueryContext {
            columns,
            query,
            prose: false,
            prose_only: false,
            rows_may_differ: false,
            ..self.context.clone()
        }
    }

    /// The place of a row among the points of the ranges, if it is one.
    fn cell(&self, record: &Record) -> Option<usize> {
        let Layout { keyed, ranges, is_listed, .. } = self.layout;
        let block = keyed.iter().try_fold(0, |cell, (_, axis)| {
            let step = usize::try_from(axis.of_row(record)? - &axis.first).ok()?;
            Some(cell * axis.length() as usize + step)
        });
        let coordinates = match record.get("position") {
            _ if ranges.is_empty() && !keyed.is_empty() => return block.filter(|_| !is_listed),
            Some(Datum::List(items)) => &items[..],
            Some(_) => return None,
            None => std::slice::from_ref(&self.first_field(record)?.1),
        };
        let step = |cell: usize, (datum, range): (&Datum, &RangeInclusive<UBig>)| {
            let Datum::Int(number) = datum else { return None };
            let [at, last] = [&UBig::try_from(number.clone()).ok()?, range.end()];
            let from_start = |end: &UBig| usize::try_from(end - range.start()).ok();
            range.contains(at).then(|| Some(cell * (from_start(last)? + 1) + from_start(at)?))?
        };
        (coordinates.len() == ranges.len())
            .then(|| coordinates.iter().zip(ranges).try_fold(block?, step))?
    }

    fn is_keyed(&self, key: &str) -> bool {
        self.layout.keyed.iter().any(|(_, axis)| axis.key == key)
    }

    /// The first of the game's own keys.
    fn first_field<'r>(&self, record: &'r Record) -> Option<&'r (&'static str, Datum)> {
        record.fields.iter().find(|field| !self.is_keyed(field.0))
    }

    fn cell_count(&self) -> u128 {
        self.sides.iter().map(|side| side.length as u128).product()
    }

    /// Marks the cells in which `--where` holds, and returns the positions that are no cells.
    fn marked_rows(&mut self) -> Result<Vec<Datum>> {
        let mut listed = Vec::new();
        if self.context.query.condition.is_some() {
            let keys = Vec::from_iter(self.has("position").then(|| "position".into()));
            let context =
                self.ask_rows(&keys, Flags { computed: Vec::new(), ..self.context.query.clone() });
            self.is_marked = self.lease.filled(false, self.cell_count())?;
            let words = self.words;
            let mut take = |record: &Record| {
                match self.cell(record) {
                    Some(cell) => self.is_marked[cell] = true,
                    None => self.list(&mut listed, record)?,
                }
                Ok(())
            };
            run(Verb::Table, words, &context, &mut Each(&mut take))?;
        }
        Ok(listed)
    }

    fn list(&mut self, listed: &mut Vec<Datum>, record: &Record) -> Result<()> {
        self.lease.grow(record.bytes() as u128)?;
        let position = record.get("position").cloned().unwrap_or(Datum::Null);
        let labels = record.fields.iter().filter(|it| self.is_keyed(it.0)).map(|it| it.1.clone());
        let mut row = Vec::from_iter(labels);
        let row = if row.is_empty() {
            position
        } else {
            row.push(position);
            Datum::List(row)
        };
        self.lease.push(listed, row)
    }

    fn mark(&mut self, marked: Vec<Datum>) {
        if let Some(listed) =
            self.listed.as_ref().filter(|_| self.context.query.condition.is_some())
        {
            let mut marked = marked.iter().peekable();
            self.is_marked =
                listed.iter().map(|position| marked.next_if_eq(&position).is_some()).collect();
        }
    }

    /// A map asks only for `map_key`, since outcomes alone are often far quicker than values.
    fn gather(&mut self, map_key: Option<&str>) -> Result<()> {
        let keys = match map_key {
            Some(key) if self.sides.len() > 1 && self.context.columns.is_empty() => {
                vec![key.into()]
            }
            _ => self.context.columns.clone(),
        };
        let (context, words) = (
            self.ask_rows(&keys, Flags { condition: None, ..self.context.query.clone() }),
            self.words,
        );
        run(Verb::Table, words, &context, &mut Each(&mut |record| self.take(record)))?;
        if self.count == 0 {
            refuse!("the table has no rows to draw");
        }
        if self.listed.is_some() {
            self.sides = vec![Side {
                name: "row of the table".into(),
                place: None,
                first: IBig::ONE,
                length: self.count,
            }];
        }
        self.layers.iter_mut().try_for_each(Layer::settle)
    }

    fn take(&mut self, record: &Record) -> Result<()> {
        if self.count == 0 {
            self.begin(record)?;
        }
        let cell = self.cell(record);
        if let Some(mut listed) = self.listed.take() {
            self.list(&mut listed, record)?;
            self.listed = Some(listed);
        }
        for layer in &mut self.layers {
            let value = layer.read(record.get(layer.key), &mut self.lease)?;
            match (&self.listed, cell) {
                (None, Some(cell)) => layer.values[cell] = value,
                (None, None) => refuse!("a row of this table lies outside its ranges"),
                (Some(_), _) => self.lease.push(&mut layer.values, value)?,
            }
        }
        self.count += 1;
        Ok(())
    }

    /// The first row tells what there is to draw.
    fn begin(&mut self, first: &Record) -> Result<()> {
        self.listed = self.cell(first).is_none().then(Vec::new);
        if self.sides.is_empty() && self.listed.is_none() {
            refuse!("{HOW_MANY}");
        }
        let is_indexed = first.get("position").is_none() && !self.layout.ranges.is_empty();
        let index = self.first_field(first).filter(|_| is_indexed).map_or("position", |it| it.0);
        let keyed = self.layout.keyed.iter().filter(|(_, axis)| axis.length() > 1).count();
        if let ([side], true) = (&mut self.sides[keyed..], is_indexed) {
            side.name = index.into();
        }
        let is_given = |key: &&str| first.get(key).is_some_and(|datum| *datum != Datum::Omitted);
        let is_map = self.sides.len() > 1;
        let usual = [&["outcome"][..], &["left_value"]].into_iter().filter(|_| is_map).chain(USUAL);
        let mut keys =
            usual.into_iter().find(|keys| keys.iter().all(is_given)).unwrap_or(&[]).to_vec();
        let named = Vec::from_iter(
            self.context
                .columns
                .iter()
                .filter(|key| !key.eq_ignore_ascii_case(index) && !self.is_keyed(key)),
        );
        if !named.is_empty() {
            let known = || first.fields.iter().map(|field| field.0);
            let find = |name: &&String| {
                known()
                    .find(|key| key == name)
                    .or_else(|| known().find(|key| key.eq_ignore_ascii_case(name)))
                    .ok_or_else(|| unknown("key for this question", name, known()).at("--columns"))
            };
            keys = named.iter().map(find).collect::<Result<_>>()?;
            if keys.len() > if is_map { 1 } else { MAX_LAYERS } {
                refuse!("--columns: a map shows one key, and a curve up to {MAX_LAYERS}");
            }
        }
        let cells = if self.listed.is_some() { 0 } else { self.cell_count() };
        for key in keys.into_iter().take(if is_map { 1 } else { MAX_LAYERS }) {
            let offset = match first.get(key) {
                Some(Datum::Int(value))
                    if key == "grundy" && named.len() < 2 && *value > MAX_SPELLED.into() =>
                {
                    value.clone()
                }
                _ => IBig::ZERO,
            };
            let values = self.lease.filled(f64::NAN, cells)?;
            self.layers.push(Layer::new(key, values, offset));
        }
        Ok(())
    }
}
