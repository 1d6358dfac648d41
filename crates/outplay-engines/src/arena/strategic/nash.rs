//! The equilibria of a game of two: any one, or all the extreme ones.
//!
//! For all, the vertices of one player's best-reply polytope are listed. The partners of each are the
//! optimal vertices of a small program, so degenerate games need no care of their own, and the
//! larger polytope is never walked.
//!
//! Source: D. Avis, G. Rosenberg, R. Savani and B. von Stengel, Enumeration of Nash equilibria for
//! two-player games, 2010.

use super::elimination::{self, Operator, Test};
use super::{PayoffTable, Restriction, indifference};
use crate::arena::bytes;
use crate::lp::zero_sum::{make_positive, probabilities};
use crate::lp::{Effort, Tableau, lemke_howson};
use outplay_base::parallel::{USUAL_STACK, beside};
use outplay_base::rational::RBig;
use outplay_base::{IBig, Lease, Result};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Each player's probabilities.
pub type Equilibrium = [Vec<RBig>; 2];
type Strategies = SmallVec<[usize; 16]>;

/// A polytope of fewer dimensions is walked before a thread has started.
const WORTH_THREADS: usize = 10;

/// One equilibrium.
pub fn any(table: &PayoffTable, effort: &mut Effort) -> Result<Equilibrium> {
    effort.budget.ensure_fits("the linear program", 48 * table.payoffs[0].len() as u128)?;
    let payoffs = [0, 1].map(|player| positive_matrix(table, player, &table.everything()));
    let weights = lemke_howson::equilibrium(&payoffs, effort)?.expect("an exact path has an end");
    Ok(weights.map(|own| probabilities(&own).collect()))
}

fn positive_matrix(table: &PayoffTable, player: usize, within: &Restriction) -> Vec<Vec<IBig>> {
    let mut payoffs = table.matrix(player, within);
    make_positive(&mut payoffs);
    payoffs
}

/// The extreme equilibria, in ascending order. `lease` pays for them.
pub fn extreme(
    table: &PayoffTable,
    lease: &mut Lease,
    effort: &mut Effort,
) -> Result<Vec<Equilibrium>> {
    let mut within = table.everything();
    if !effort.is_plain {
        let operator = Operator { test: Test::Mixture, is_global: false, is_contracting: true };
        let trace = elimination::trace(table, within, operator, true, effort)?;
        within = trace.surviving().clone();
    }
    let (search, budget) = (VertexWalk::new(table, within, effort.is_plain), effort.budget);
    let threads = if search.own.len() < WORTH_THREADS { 1 } else { budget.threads() };
    let has_failed = Arc::new(AtomicBool::new(false));
    let help =
        || search.share(&mut Effort::new(&budget.branch(has_failed.clone()), search.is_plain));
    let own = |_| search.share(effort).inspect_err(|_| has_failed.store(true, Relaxed));
    let (own, others) = beside(USUAL_STACK, (1..threads).map(|_| &help), own);
    let mut found = Vec::new();
    for share in [own].into_iter().chain(others) {
        for pair in share? {
            lease.grow(pair.iter().flatten().map(bytes).sum())?;
            lease.push(&mut found, pair)?;
        }
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// What the threads share. The player whose polytope is walked is `first`, and has the payoffs `own`.
struct VertexWalk<'a> {
    table: &'a PayoffTable,
    within: Restriction,
    first: usize,
    own: Vec<Vec<IBig>>,
    other: Vec<Vec<IBig>>,
    /// For two of the first player's strategies, a mask of the replies against which the second earns
    /// more. Empty if a mask cannot hold them.
    gains: Vec<Vec<u64>>,
    /// `own`, if it fits in machine words and guesses are allowed.
    narrow: Option<Vec<Vec<i64>>>,
    is_plain: bool,
    tasks_taken: AtomicUsize,
}

impl<'a> VertexWalk<'a> {
    fn new(table: &'a PayoffTable, within: Restriction, is_plain: bool) -> Self {
        let first = usize::from(within[1].len() < within[0].len());
        let [own, other] = [first, 1 - first].map(|player| positive_matrix(table, player, &within));
        let mask = |row: &Vec<IBig>, rival: &Vec<IBig>| {
            row.iter().zip(rival).rfold(0, |mask, (own, rival)| mask << 1 | u64::from(rival > own))
        };
        let masks = |row| own.iter().map(|rival| mask(row, rival)).collect();
        let gains = own.iter().take_while(|_| other.len() <= 64).map(masks).collect();
        let narrow = |row: &Vec<IBig>| {
            row.iter().map(|it| it.try_into().ok().filter(|_| !is_plain)).collect()
        };
        let narrow = own.iter().map(narrow).collect();
        Self { table, within, first, own, other, gains, narrow, is_plain, tasks_taken: 0.into() }
    }

    fn share(&self, effort: &mut Effort) -> Result<Vec<Equilibrium>> {
        let (mut found, mut lease) = (Vec::new(), effort.budget.lease("the answer"));
        let (mut met, mut next) = (0, self.tasks_taken.fetch_add(1, Relaxed));
        let mut takes = || {
            let is_own = met == next;
            if is_own {
                next = self.tasks_taken.fetch_add(1, Relaxed);
            }
            met += 1;
            is_own
        };
        let whole = polytope(&self.other, &Vec::from_iter(0..self.own.len()), &[], effort);
        whole.share_of_optimal_vertices(&mut takes, effort, &mut |vertex, effort| {
            self.for_each_partner(vertex, effort, &mut |pair| {
                lease.grow(pair.iter().flatten().map(bytes).sum())?;
                lease.push(&mut found, pair)
            })
        })?;
        Ok(found)
    }

    /// Whether some strategy in use earns less than another against each of these replies.
    fn is_dominated(&self, used: &[usize], replies: &[usize]) -> bool {
        let own = &self.own;
        if self.gains.is_empty() {
            let beats =
                |rival: &Vec<IBig>, row: usize| replies.iter().all(|&at| rival[at] > own[row][at]);
            return used.iter().any(|&row| own.iter().any(|rival| beats(rival, row)));
        }
        let replies = replies.iter().fold(0, |mask, at| mask | 1 << at);
        used.iter().any(|&row| self.gains[row].iter().any(|gains| replies & !gains == 0))
    }

    fn for_each_partner(
        &self,
        vertex: &Tableau,
        effort: &mut Effort,
        visit: &mut dyn FnMut(Equilibrium) -> Result<()>,
    ) -> Result<()> {
        let Self { first, ref own, ref other, .. } = *self;
        let mut is_positive: SmallVec<[bool; 64]> = smallvec![false; own.len() + other.len()];
        vertex.support().for_each(|variable| is_positive[variable] = true);
        let used = Strategies::from_iter((0..own.len()).filter(|&row| is_positive[row]));
        let replies =
            Strategies::from_iter((0..other.len()).filter(|at| !is_positive[own.len() + at]));
        effort.tick(used.len() * own.len())?;
        if used.is_empty()
            || self.is_dominated(&used, &replies)
            || self
                .narrow
                .as_ref()
                .is_some_and(|own| indifference::is_impossible(own, &used, &replies))
        {
            return Ok(());
        }
        let mut face = polytope(own, &replies, &used, effort);
        face.maximise(effort)?;
        if face.objective() != face.denominator() * used.len() {
            return Ok(());
        }
        let mixed = self.spread(first, 0..own.len(), vertex);
        face.optimal_vertices(effort, &mut |partner, _| {
            let mut pair =
                [mixed.clone(), self.spread(1 - first, replies.iter().copied(), partner)];
            pair.swap(0, first);
            visit(pair)
        })
    }

    /// The probabilities of all a player's strategies, from a vertex whose variables are these.
    fn spread(
        &self,
        player: usize,
        strategies: impl ExactSizeIterator<Item = usize>,
        vertex: &Tableau,
    ) -> Vec<RBig> {
        let (mut all, weights) =
            (vec![RBig::ZERO; self.table.sizes[player]], vertex.values(strategies.len()));
        for (strategy, probability) in strategies.zip(probabilities(&weights)) {
            all[self.within[player][strategy]] = probability;
        }
        all
    }
}

/// The weights on `columns` against which no row earns more than 1. The objective is the sum
/// of what the `used` rows earn.
fn polytope(payoffs: &[Vec<IBig>], columns: &[usize], used: &[usize], effort: &Effort) -> Tableau {
    let mut rows = Vec::with_capacity((payoffs.len() + 1) * (columns.len() + 1));
    for row in payoffs {
        rows.extend(columns.iter().map(|&column| row[column].clone()).chain([IBig::ONE]));
    }
    let gain = |&column: &usize| used.iter().map(|&row| &payoffs[row][column]).sum();
    Tableau::new(rows, &columns.iter().map(gain).collect::<Vec<_>>(), effort)
}
