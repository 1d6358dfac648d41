//! The kind of a game, which its statements decide, and the statements that cannot go together.

use crate::source::Checked;
use crate::syntax::{Content, Move, Player, Position, Statement};

const PLAIN: &str = "a plain game has none of `gain`, `score`, `win`, `lose`, `draw`, `again`, `loopy` and `unknown`";

#[derive(Clone, Copy, Debug, Default)]
pub struct Kind {
    pub is_partizan: bool,
    pub is_scored: bool,
    /// It has none of `gain score win lose draw again loopy unknown`.
    pub is_plain: bool,
    /// It has `loopy`, and would be plain without it.
    pub is_plain_but_loopy: bool,
    /// It is scored and has none of `stop score again`, so several parts can be played together.
    pub adds_scores: bool,
    /// A move may leave several parts, or it has `split by`.
    pub splits: bool,
    /// It has `win` or `lose`.
    pub has_win: bool,
    pub has_draw: bool,
    pub has_unknown: bool,
    pub may_cycle: bool,
}

impl Kind {
    /// Whether it is plain and impartial.
    #[inline]
    pub fn has_grundy(self) -> bool {
        self.is_plain && !self.is_partizan
    }

    /// Whether it is plain and partizan, so that in normal play it has canonical forms.
    #[inline]
    pub fn has_forms(self) -> bool {
        self.is_plain && self.is_partizan
    }

    pub(crate) fn of(statements: &[Statement]) -> Checked<Self> {
        let first = |test: &dyn Fn(&Content) -> bool| {
            statements.iter().find(|statement| test(&statement.content)).map(|it| it.span)
        };
        let moving =
            |test: fn(&Move) -> bool| first(&|it| matches!(it, Content::Move(rule) if test(rule)));
        let (score, again) = (first(&|it| matches!(it, Content::Score(..))), moving(|it| it.again));
        let scored = moving(|rule| rule.gain.is_some()).or(score);
        let win = first(&|it| matches!(it, Content::Win(_) | Content::Lose(_)));
        let draw = first(&|it| matches!(it, Content::Draw(_)));
        let cycle = first(&|it| matches!(it, Content::Loopy | Content::Unknown(_)));
        let unknown = first(&|it| matches!(it, Content::Unknown(_)));
        let stop = first(&|it| matches!(it, Content::Stop(_)));
        let is_plain = scored.or(win).or(draw).or(cycle).or(again).is_none();
        let adds_scores = scored.is_some() && stop.or(score).or(again).is_none();
        let parts = moving(|rule| rule.parts.len() > 1 || !rule.parts[0].clauses.is_empty());
        let regions = first(&|it| matches!(it, Content::Split(_)));
        let cells = first(&|it| matches!(it, Content::Position(Position { surface: Some(_), .. })));
        let is_mirror =
            |statement: &Statement| matches!(statement.content, Content::Mirrors { .. });
        let mut rights = statements.iter().filter(|it| it.player == Some(Player::Right));
        let mirror = rights.clone().find(|it| is_mirror(it)).map(|it| it.span);
        if let Some(span) = cells.and(parts) {
            let hint = "leave one board or graph, and let `split by` find its regions";
            return Err(span
                .fault_with("a move on a board or graph cannot split it with `+` or `sum`", hint));
        } else if let Some(span) = parts.filter(|_| scored.is_some() && !adds_scores) {
            let message =
                "only a plain game may split, or a scored one with no `stop`, `score` or `again`";
            return Err(span.fault_with(message, PLAIN));
        } else if let Some(span) = regions.or(parts.filter(|_| !adds_scores)).filter(|_| !is_plain)
        {
            return Err(span.fault_with("only a plain game may split", PLAIN));
        } else if let Some(span) = scored.and(win.or(draw).or(cycle)) {
            return Err(span
                .fault("a scored game may not have `win`, `lose`, `draw`, `loopy` or `unknown`"));
        } else if let Some(extra) = rights.find(|it| mirror.is_some_and(|span| span != it.span)) {
            let message = "a file with `right mirrors left` can have no other `right` statement";
            return Err(extra.span.fault(message));
        }
        Ok(Self {
            is_partizan: statements.iter().any(|statement| statement.player.is_some()),
            is_scored: scored.is_some(),
            is_plain,
            is_plain_but_loopy: cycle.is_some()
                && scored.or(win).or(draw).or(again).or(unknown).is_none(),
            adds_scores,
            splits: regions.or(parts).is_some(),
            has_win: win.is_some(),
            has_draw: draw.is_some(),
            has_unknown: unknown.is_some(),
            may_cycle: cycle.is_some(),
        })
    }
}
