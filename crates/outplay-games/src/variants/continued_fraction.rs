//! Games like Wythoff's whose P-positions are other Beatty pairs.

use super::MAX_PARAMETER;
use super::beatty::Beatty;
use crate::heap::{SEARCH_REACH, Wythoff};
use outplay_base::{Result, UBig};
use outplay_core::impartial::{self, Impartial, Known, Law, MoveList, Need, Scope};
use outplay_core::{Basis, Entry, Param, QueryContext, Verb, keys};
use outplay_engines::search::Flow;

pub const ENTRY: Entry = Entry {
    name: "continued-fraction",
    summary: "A game like Wythoff's whose P-positions are given Beatty pairs",
    rules: "There are two heaps. A move takes any amount from one; or amounts that differ by less \
        than k from both; or f from one and g - 1 from the other, where (f, g) is reached from \
        (0, i + 1), for an i from 1 to k - 1, by one or more steps (f, g) -> (f + g, k*f + \
        (k + 1)*g + i). A player with no move loses; under --misere that player wins. These moves \
        are written from memory of the paper. With k = 1 this is Wythoff's game.\n\
        The P-positions are searched for. Past a smaller heap of 20,000, in normal play, a \
        conjecture answers: they are the Beatty pairs of [1; k, 1, k, ...].",
    source: "U. Larsson and M. Weimerskirch, Impartial games whose rulesets produce given \
        continued fractions, arXiv 1302.0271",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[Param::required("k", "4", "from 1 to 1e18")],
    keys: &[keys::IMPARTIAL],
    examples: &[
        "solve continued-fraction k=3 20,11",
        "solve continued-fraction k=4 1e18,3e18",
        "table continued-fraction k=4 1..2,4..11",
    ],
    open: |params, context| match params.integer("k", 1..=MAX_PARAMETER)? {
        1 => impartial::open(Wythoff::new(1, 1, None), context),
        k => impartial::open(
            ContinuedFraction { k, rules: Wythoff::new(1, k, Some(small_extras)) },
            context,
        ),
    },
};

/// From huge heaps, only this many moves of the third kind are tried.
const MOST_EXTRAS: usize = 200_000;

/// The moves of the third kind that take at most `most` from one heap, smaller amount first.
fn extras(k: u64, most: UBig) -> impl Iterator<Item = [UBig; 2]> {
    (1..k.min(u64::try_from(&most).unwrap_or(k))).flat_map(move |i| {
        let step = move |[f, g]: &[UBig; 2]| Some([f + g, f * k + g * (k + 1) + i]);
        let chain = std::iter::successors(Some([UBig::ZERO, (i + 1).into()]), step).skip(1);
        let most = most.clone();
        chain.take_while(move |[f, _]| *f <= most).map(|[f, g]| [f, g - 1u8])
    })
}

fn small_extras(k: u128, most: u64) -> Vec<(u64, u128)> {
    let narrow = |[f, g]: [UBig; 2]| Some((f.try_into().ok()?, g.try_into().ok()?));
    extras(k as u64, most.into()).filter_map(narrow).collect()
}

#[derive(Clone)]
struct ContinuedFraction {
    k: u64,
    rules: Wythoff,
}

impl Impartial for ContinuedFraction {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        self.rules.moves(from, to)
    }

    fn least_stored(&self, position: &[u64]) -> u128 {
        self.rules.least_stored(position)
    }

    fn heap_count(&self) -> Option<usize> {
        Some(2)
    }

    fn law(&self, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(self.rules.law(context)?.map(|search| -> Box<dyn Law> {
            if context.misere {
                search
            } else {
                Box::new(Pairs { pairs: Beatty(self.k), search, context: context.clone() })
            }
        }))
    }
}

/// The Beatty pairs, wherever the search for P-positions would be slow.
struct Pairs {
    pairs: Beatty,
    search: Box<dyn Law>,
    context: QueryContext,
}

fn is_near(position: &[UBig]) -> bool {
    position.iter().any(|heap| *heap <= SEARCH_REACH.into())
}

impl Law for Pairs {
    fn prepare(&mut self, scope: &Scope) -> Result<()> {
        let is_searched =
            is_near(&scope.largest) || scope.grundy == Need::Required && scope.rows > 1;
        if is_searched { self.search.prepare(scope) } else { Ok(()) }
    }

    fn known(&mut self, position: &[UBig]) -> Result<Option<Known>> {
        if is_near(position) {
            return self.search.known(position);
        }
        let basis = Basis::Conjecture("checked for k up to 8 and heaps up to 700");
        Ok(Some(Known::outcome(!self.pairs.has(&position[0], &position[1]), basis)))
    }

    fn moves_to(&mut self, position: &[UBig], target: &UBig) -> Result<Option<MoveList>> {
        if is_near(position) || !target.is_zero() {
            return self.search.moves_to(position, target);
        }
        let (x, y) = (&position[0], &position[1]);
        let mut moves = self.pairs.reached_from(x, y);
        let mut extras = extras(self.pairs.0, x.min(y).clone());
        for [f, g] in extras.by_ref().take(MOST_EXTRAS) {
            let options = [(&f, &g), (&g, &f)].into_iter().filter(|(k, l)| *k <= x && *l <= y);
            let options = options.map(|(k, l)| vec![x - k, y - l]);
            moves.extend(options.filter(|to| self.pairs.has(&to[0], &to[1])));
            self.context.budget.check()?;
        }
        Ok(Some(if extras.next().is_none() {
            MoveList::complete(moves)
        } else {
            MoveList::counted(None, moves)
        }))
    }
}
