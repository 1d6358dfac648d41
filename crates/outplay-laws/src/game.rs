//! A game as the finder sees it: rules, a convention of play, and positions of one length.

use crate::automaton::Track;
use crate::effort::{Effort, Stop};
use crate::formula::Subject;
use crate::logic::{RESULT, Term};
use outplay_base::{Budget, Error, Result, UBig, refuse};
use outplay_engines::orderings;
use outplay_rules::program::{Node, Op, Program, Type};
use outplay_rules::{Keys, Player, Rules, Scope, Source, Span};
use std::rc::Rc;
use std::sync::Arc;

/// Each further coordinate doubles the number of columns, so few laws come near this.
const MAX_LENGTH: usize = 1000;

pub struct Game {
    pub rules: Arc<Rules>,
    pub is_misere: bool,
    /// For each int of a position, its value if it is held fixed.
    pub(crate) fixed: Vec<Option<i64>>,
    /// The places of the other ints. Their tracks are 0, 1 and so on.
    pub(crate) free: Vec<usize>,
    pub(crate) tracks: Vec<Track>,
    pub(crate) groups: Vec<Vec<Track>>,
    /// These three are the file's, with constants folded.
    pub(crate) domain: Option<Program>,
    pub(crate) endings: Vec<Program>,
    pub(crate) moves: Vec<Program>,
    pub(crate) effort: Rc<Effort>,
}

/// The text of a flag, checked against a game.
pub struct Query {
    pub(crate) source: Source,
    pub(crate) program: Program,
}

impl Game {
    /// `length` is the number of ints in a position, which a game with a list needs.
    pub fn new(
        rules: &Arc<Rules>,
        is_misere: bool,
        length: Option<usize>,
        budget: &Budget,
    ) -> Result<Self> {
        let shape = &rules.scope.shape;
        let least = shape.ints.len().max(1);
        let length = match (shape.length(), length) {
            (Some(own), Some(given)) if own != given => {
                refuse!("--length is {given}, but a position of this game has {own}")
            }
            (Some(own), _) => own,
            (None, Some(given)) if (least..=MAX_LENGTH).contains(&given) => given,
            (None, Some(_)) => refuse!("--length must be in {least}..{MAX_LENGTH}"),
            (None, None) => refuse!(
                "a position of this game has a list, and a law is for one length; give the number \
                 of integers in a position, as in --length {}",
                least + 2
            ),
        };
        Ok(Self::with(rules, is_misere, vec![None; length], &Rc::new(Effort::new(budget))))
    }

    pub(crate) fn with(
        rules: &Arc<Rules>,
        is_misere: bool,
        fixed: Vec<Option<i64>>,
        effort: &Rc<Effort>,
    ) -> Self {
        let free = Vec::from_iter((0..fixed.len()).filter(|&place| fixed[place].is_none()));
        let track = |place: &usize| free.partition_point(|other| other < place) as Track;
        let folded = |program: &Program| program.clone().folded(&effort.budget);
        Self {
            tracks: Vec::from_iter(0..free.len() as Track),
            groups: rules.groups.iter().map(|group| group.iter().map(track).collect()).collect(),
            domain: rules.domain.as_ref().map(folded),
            endings: rules.endings.iter().map(|ending| folded(&ending.condition)).collect(),
            moves: rules.moves.iter().map(|it| folded(&rules.program(it.step.clone()))).collect(),
            rules: rules.clone(),
            effort: effort.clone(),
            is_misere,
            fixed,
            free,
        }
    }

    /// The places of the int coordinates that every move leaves as they are.
    pub(crate) fn unchanged(&self) -> Vec<usize> {
        fn keeps(node: &Node, place: usize) -> bool {
            match node.op {
                Op::Part => node.operands[0].operands.get(place).is_some_and(|entry| {
                    entry.op == Op::Add && entry.operands[0].op == Op::Coordinate(place)
                }),
                _ => node.operands.iter().all(|operand| keeps(operand, place)),
            }
        }
        let is_alone = |place: &usize| !self.rules.groups.iter().flatten().any(|it| it == place);
        let places = (0..self.rules.scope.shape.ints.len()).filter(is_alone);
        let kept = places.filter(|&place| self.moves.iter().all(|rule| keeps(&rule.root, place)));
        kept.take(self.length().saturating_sub(1)).collect()
    }

    pub(crate) fn of_length(&self, length: usize) -> Self {
        Self::with(&self.rules, self.is_misere, vec![None; length], &self.effort)
    }

    pub fn length(&self) -> usize {
        self.fixed.len()
    }

    /// How a query writes each int that is not held fixed.
    pub fn names(&self) -> Vec<String> {
        let shape = &self.rules.scope.shape;
        let list = shape.list.as_deref().unwrap_or_default();
        let entry = |place: usize| format!("{list}[{}]", place - shape.ints.len());
        let name = |&place: &usize| shape.ints.get(place).cloned().unwrap_or_else(|| entry(place));
        self.free.iter().map(name).collect()
    }

    /// Every int of a position is below this.
    pub(crate) fn letters(&self) -> i64 {
        self.rules.scope.shape.alphabet.as_ref().map_or(i64::MAX, |letters| letters.len() as i64)
    }

    pub(crate) fn sides(&self) -> usize {
        1 + usize::from(self.rules.kind.is_partizan)
    }

    pub fn has_values(&self) -> bool {
        self.rules.kind.has_grundy()
    }

    pub(crate) fn ensure_has(&self, subject: Subject) -> Result<()> {
        if subject == Subject::Grundy && !self.has_values() {
            refuse!("this kind of game has no `grundy`: only a plain impartial game does");
        }
        Ok(())
    }

    /// What must be proved for a law of this subject: parts combine only by their values.
    pub(crate) fn proved_for(&self, subject: Subject) -> Subject {
        if self.rules.kind.splits { Subject::Grundy } else { subject }
    }

    pub(crate) fn tracks_of(&self, subject: Subject) -> Vec<Track> {
        let has_result = subject == Subject::Grundy || self.sides() == 2;
        self.tracks.iter().copied().chain(has_result.then_some(RESULT)).collect()
    }

    /// A whole position from the entries that are not held fixed.
    pub(crate) fn whole<T: Clone>(&self, free: &[T], constant: fn(i64) -> T) -> Vec<T> {
        let mut free = free.iter().cloned();
        self.fixed.iter().filter_map(|fixed| fixed.map(constant).or_else(|| free.next())).collect()
    }

    pub(crate) fn position(&self, free: &[UBig]) -> Vec<UBig> {
        self.whole(free, |value| value.unsigned_abs().into())
    }

    pub(crate) fn free_of<T: Clone>(&self, position: &[T]) -> Vec<T> {
        self.free.iter().map(|&place| position[place].clone()).collect()
    }

    pub(crate) fn free_groups(&self) -> Vec<Vec<usize>> {
        self.groups.iter().map(|it| it.iter().map(|&track| track as usize).collect()).collect()
    }

    /// Each distinct ordering of the free coordinates, as the track that each one takes its number from.
    pub(crate) fn orderings(&self, free: &[UBig]) -> Vec<Vec<usize>> {
        let first = |entry: &UBig| free.iter().position(|other| other == entry).unwrap_or(0) as i64;
        let (mut ordering, groups) = (Vec::from_iter(free.iter().map(first)), self.free_groups());
        orderings::sort(&groups, &mut ordering);
        let mut all = Vec::new();
        loop {
            all.push(ordering.iter().map(|&track| track as usize).collect());
            if !orderings::advance(&groups, &mut ordering) {
                return all;
            }
        }
    }

    /// With its symmetric coordinates ascending.
    pub fn sorted(&self, position: &[UBig]) -> Vec<UBig> {
        let mut sorted = position.to_vec();
        for group in &self.rules.groups {
            let mut entries = Vec::from_iter(group.iter().map(|&place| &position[place]));
            entries.sort_unstable();
            group.iter().zip(entries).for_each(|(&place, entry)| sorted[place] = entry.clone());
        }
        sorted
    }

    pub(crate) fn coordinates(&self) -> Vec<Term> {
        self.whole(&Vec::from_iter(self.tracks.iter().map(|&track| Term::of(track))), Term::from)
    }

    pub fn query(&self, flag: &str, text: &str, wanted: Type) -> Result<Query> {
        let mut scope = self.rules.scope.clone();
        scope.declare_tail("position", 0);
        self.query_in(&scope, flag, text, wanted)
    }

    /// For a text that has other names for the same coordinates.
    pub fn query_in(&self, scope: &Scope, flag: &str, text: &str, wanted: Type) -> Result<Query> {
        let (kind, outcome) = (self.rules.kind, ("outcome", Type::Outcome));
        let types = match (kind.is_scored, kind.is_partizan) {
            (true, true) => vec![("left_value", Type::Int), ("right_value", Type::Int)],
            (true, false) => vec![("value", Type::Int)],
            (_, true) => vec![outcome, ("left_first", outcome.1), ("right_first", outcome.1)],
            _ if kind.is_plain => vec![outcome, ("grundy", Type::Int)],
            _ => vec![outcome],
        };
        let keys = Keys { types, are_functions: true, ..Keys::default() };
        let program = scope.query(flag, text, &keys, wanted)?;
        Ok(Query { source: Source::new(flag, text), program: program.folded(&self.effort.budget) })
    }

    /// An error at a place of the file, or of the query.
    pub(crate) fn error_at(&self, span: Span, query: Option<&Query>, message: &str) -> Error {
        let file = Source::new(self.rules.name(), self.rules.text());
        let source = query.filter(|_| span.is_in_query).map_or(&file, |query| &query.source);
        source.error(&span.fault(message))
    }

    /// Why a query got no answer.
    pub(crate) fn unanswered(&self, stop: Stop, query: Option<&Query>) -> Error {
        match stop {
            Stop::Error(error) => error,
            Stop::Size => Error::limit("the automata that would decide this are too large"),
            Stop::Outside(span, why) => {
                let message = format!("{why}, so no law decides this");
                Error::limit(self.error_at(span, query, &message).to_string())
            }
        }
    }
}

impl Query {
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn uses(&self, key: &str) -> bool {
        let place = self.program.keys.iter().position(|known| known == key);
        place.is_some_and(|place| self.program.uses_key(place))
    }
}

/// Whether a statement that names this player, or none, is one of this side's.
pub fn is_for(player: Option<Player>, side: usize) -> bool {
    player.is_none_or(|player| (player == Player::Left) == (side == 0))
}
