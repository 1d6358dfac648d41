//! Games that stay open, with their tables, from one command to the next.

use crate::checkpoint::spell_rules;
use crate::command::{Answerer, Command};
use crate::{Params, QueryContext};
use outplay_base::budget::Settings;
use outplay_base::{Budget, Result};
use std::sync::{Arc, Mutex, PoisonError};

/// All that the tables depend on.
#[derive(PartialEq)]
struct Identity {
    games: Vec<Params>,
    rules: Vec<String>,
    flags: (bool, bool, bool, Option<u64>),
    limits: (u64, usize),
}

struct OpenGames {
    identity: Identity,
    answerer: Answerer,
    budget: LastingBudget,
}

/// The tables of the last command. They have an allowance of memory of their own.
#[derive(Default)]
pub struct TableCache(Option<OpenGames>);

impl TableCache {
    pub(crate) fn with(
        &mut self,
        command: &Command,
        context: &QueryContext,
        answer: &mut dyn FnMut(&mut Answerer, &QueryContext) -> Result<()>,
    ) -> Result<()> {
        let budget = LastingBudget::new(&context.budget);
        let answerer =
            command.open(&QueryContext { budget: budget.budget.clone(), ..context.clone() })?;
        // A file that a built-in game's parameter names may have changed.
        let names_file = |params: &Params| {
            params.given().any(|(_, value)| context.files.has(value.trim_start_matches('@')))
        };
        let Answerer::Front(front) = &answerer else {
            return answer(&mut command.open(context)?, context);
        };
        let files = front.games.iter().filter_map(|game| game.component.rules_file());
        let identity = Identity {
            games: command.games.clone(),
            rules: files.map(spell_rules).collect(),
            flags: (context.misere, context.plain, context.explain, context.limit),
            limits: (context.budget.spare(), context.budget.threads()),
        };
        let earlier = self
            .0
            .take()
            .filter(|it| it.identity == identity && !command.games.iter().any(names_file));
        let mut kept = earlier.unwrap_or(OpenGames { identity, answerer, budget });
        kept.budget.obey(&context.budget);
        // A search is of no use after an error.
        answer(&mut kept.answerer, context).map(|()| self.0 = Some(kept))
    }
}

/// For tables that outlive a query. It has memory of its own, and stops whenever the budget of the
/// present query says to.
pub struct LastingBudget {
    pub budget: Budget,
    present: Arc<Mutex<Budget>>,
}

impl LastingBudget {
    pub fn new(first: &Budget) -> Self {
        let present = Arc::new(Mutex::new(first.clone()));
        let shared = present.clone();
        let now = move || shared.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let (for_progress, for_notes) = (now.clone(), now.clone());
        let budget = Budget::start(Settings {
            memory: Some(first.spare()),
            threads: Some(first.threads()),
            on_progress: Some(Arc::new(move |task, done, total| {
                drop(for_progress().progress(task, done, total))
            })),
            on_note: Some(Arc::new(move |note| for_notes().note(note))),
            obeys: Some(Arc::new(move || now().check())),
            ..Settings::default()
        });
        Self { budget, present }
    }

    pub fn obey(&self, present: &Budget) {
        *self.present.lock().unwrap_or_else(PoisonError::into_inner) = present.clone();
    }
}
