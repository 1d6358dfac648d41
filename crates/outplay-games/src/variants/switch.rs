//! The entry of `switch`, whose rules are in `compound`.

use super::compound::{self, FIRST, PUSH_WINS, SWITCHES, THEN, Trigger};
use outplay_core::{Entry, Param, Verb, keys};

pub const ENTRY: Entry = Entry {
    name: "switch",
    summary: "Play one ruleset and then another, changing by a button, when stuck, or at will",
    rules: "Play starts under `first`, and changes once and for good to `then`. With when=button \
        this is push-button. With when=stuck, a player who has no move of `first` moves under \
        `then`. With when=move, any player may make a move of `then` in place of one of `first`. \
        A player with no move loses; under --misere that player wins. The paper names a class of \
        such operators; the triggers `stuck` and `move` are ours.\n\
        Two subtraction games on one heap have a period, which `pattern` proves.",
    source: super::push_button::ENTRY.source,
    verbs: &[Verb::Solve, Verb::Table, Verb::Pattern, Verb::Play],
    params: &[FIRST, THEN, Param::new("when", "button", "`button`, `stuck` or `move`")],
    keys: &[keys::IMPARTIAL, &[PUSH_WINS, SWITCHES], keys::PATTERN],
    examples: &[
        "solve switch first=euclid then=wythoff when=stuck 5,8",
        "table switch first=subtraction:2,3 then=subtraction:1,4 when=move 0..12",
        "pattern switch first=subtraction:2,3 then=subtraction:1,4 when=move",
    ],
    open: |params, context| {
        let triggers =
            [("button", Trigger::Button), ("stuck", Trigger::Stuck), ("move", Trigger::Move)];
        let trigger = params.choice("when", &triggers)?;
        compound::open(params, trigger, context)
    },
};
