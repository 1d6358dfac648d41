//! Two rulesets played one after the other. A state is the heaps and then a flag, which is 1
//! while `first` applies and 0 once `then` does.

use super::push_button;
use super::ruleset::Ruleset;
use outplay_base::{Datum, Result, UBig, refuse};
use outplay_core::impartial::{self, Impartial, Law, MoveKeys, MoveList, wording};
use outplay_core::play::{Shown, draw};
use outplay_core::query::Type;
use outplay_core::{Key, Opened, Param, Params, QueryContext};
use outplay_engines::search::{Flow, GO_ON, Position};
use outplay_engines::sequence::Sequence;

pub const FIRST: Param = Param::required(
    "first",
    "nim",
    "the rules at the start: nim, wythoff, euclid, subtraction:1,2,3 or a .game file",
);
pub const THEN: Param = Param::required("then", "wythoff", "the rules after the change, likewise");

pub const PUSH_WINS: Key = Key(
    "push_wins",
    "whether pushing the button wins; winning_moves lists only the moves of `first`",
);
pub const SWITCHES: Key =
    Key("winning_switches", "when=stuck or move: the positions that winning moves of `then` leave");

/// What brings in the second ruleset.
#[derive(Clone, Copy, PartialEq)]
pub enum Trigger {
    Button,
    Stuck,
    Move,
}

#[derive(Clone)]
pub struct Compound {
    pub first: Ruleset,
    pub then: Ruleset,
    pub trigger: Trigger,
}

pub fn open(params: &Params, trigger: Trigger, context: &QueryContext) -> Result<Opened> {
    let [first, then] =
        ["first", "then"].map(|name| params.read(name, |text| Ruleset::read(text, context)));
    let (first, then) = (first?, then?);
    if let (Some(before), Some(after)) = (first.heap_count(), then.heap_count())
        && before != after
    {
        refuse!("`first` and `then` must have the same number of heaps, not {before} and {after}");
    }
    if let (Ruleset::File(before), Ruleset::File(after)) = (&first, &then)
        && !before.has_symmetry_of(after)
    {
        refuse!("`first` and `then` must have the same `symmetric` coordinates");
    }
    impartial::open(Compound { first, then, trigger }, context)
}

impl Impartial for Compound {
    #[inline]
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let (heaps, mut state) = (&from[..from.len() - 1], Position::new());
        let mut flagged = |heaps: &[u64], flag: u64| {
            state.clear();
            state.extend_from_slice(heaps);
            state.push(flag);
            to(&state)
        };
        if from[heaps.len()] == 1 {
            let mut is_stuck = true;
            if self.trigger == Trigger::Button {
                flagged(heaps, 0)?;
            }
            self.first.moves(heaps, &mut |option| {
                is_stuck = false;
                flagged(option, 1)
            })?;
            if self.trigger == Trigger::Button || self.trigger == Trigger::Stuck && !is_stuck {
                return GO_ON;
            }
        }
        self.then.moves(heaps, &mut |option| flagged(option, 0))
    }

    fn only_lowers(&self) -> bool {
        self.first.only_lowers() && self.then.only_lowers()
    }

    fn symmetric_heaps(&self, length: usize) -> usize {
        // The built-in rulesets are the ones that are known to only lower, and to be symmetric.
        if self.only_lowers() { length - 1 } else { 0 }
    }

    fn fault(&self) -> Result<()> {
        self.first.fault().and(self.then.fault())
    }

    fn least_stored(&self, state: &[u64]) -> u128 {
        let heaps = &state[..state.len() - 1];
        match (state[heaps.len()], self.trigger) {
            (0, _) => self.then.least_stored(heaps),
            (_, Trigger::Stuck) => self.first.least_stored(heaps),
            _ => self.first.least_stored(heaps).max(self.then.least_stored(heaps)),
        }
    }

    fn heap_count(&self) -> Option<usize> {
        self.first.heap_count().or(self.then.heap_count())
    }

    fn start(&self, position: &mut Vec<UBig>) {
        position.push(UBig::ONE);
    }

    fn written(&self, state: &[UBig]) -> Option<Vec<UBig>> {
        state.strip_suffix(&[UBig::ONE]).map(<[UBig]>::to_vec)
    }

    fn move_key_names(&self) -> Vec<(&'static str, Type)> {
        vec![if self.trigger == Trigger::Button {
            (PUSH_WINS.0, Type::Bool)
        } else {
            (SWITCHES.0, Type::List)
        }]
    }

    fn move_keys(&self, _: &[UBig], states: &dyn Fn() -> MoveList) -> Option<MoveKeys> {
        let states = states();
        let is_counted = states.count().is_some();
        let flagged = |flag: UBig| {
            let heaps = states
                .some()
                .iter()
                .filter_map(|state| state.strip_suffix(std::slice::from_ref(&flag)));
            let heaps = heaps.map(<[UBig]>::to_vec).collect();
            if is_counted { MoveList::complete(heaps) } else { MoveList::counted(None, heaps) }
        };
        let (mut keys, switches) = (flagged(UBig::ONE).keys("winning_moves"), flagged(UBig::ZERO));
        // The push is always the first move tried, so any move that was found settles it.
        let push_wins =
            (is_counted || !states.some().is_empty()).then(|| !switches.some().is_empty());
        keys.push(match self.trigger {
            Trigger::Button => (PUSH_WINS.0, Datum::or_omitted(push_wins)),
            _ => switches.keys(SWITCHES.0).remove(0),
        });
        Some(keys)
    }

    fn show(&self, state: &[UBig]) -> Shown {
        let shown = draw::heaps(&state[..state.len() - 1]);
        if state.ends_with(&[UBig::ONE]) {
            shown
        } else {
            shown.remarking("under the second rules")
        }
    }

    fn describe_move(&self, from: &[UBig], to: &[UBig]) -> String {
        let (before, after) = (&from[..from.len() - 1], &to[..to.len() - 1]);
        let take = wording::describe_take(before, after);
        match self.trigger {
            _ if from.last() == to.last() => take,
            Trigger::Button => "push the button".into(),
            _ => format!("switch rules and {take}"),
        }
    }

    fn keeps_values(&self, context: &QueryContext) -> bool {
        !context.plain && self.first.amounts().is_some() && self.then.amounts().is_some()
    }

    fn law(&self, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        push_button::law(self, context)
    }

    fn sequence(&self, context: &QueryContext) -> Result<Option<Sequence>> {
        match push_button::layer(self, 1, context)? {
            Some(values) => Ok(Some(values)),
            None => refuse!(
                "`pattern` needs subtraction games for both `first` and `then`, as in first=subtraction:1,2"
            ),
        }
    }
}
