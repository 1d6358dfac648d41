//! Pointer Nim with blocked residues, and its laws.

use super::MAX_PARAMETER;
use super::pointer_nim::{check_pointed, point, point_at, show_pointed, tokens_taken};
use outplay_base::words::join;
use outplay_base::{Result, UBig, number, refuse};
use outplay_core::impartial::{self, Impartial, Known, Law, MoveKeys, MoveList, narrow};
use outplay_core::keys::BASIS;
use outplay_core::keys::{GRUNDY, MOVE_COUNT, OUTCOME, POSITION};
use outplay_core::play::Shown;
use outplay_core::query::Type;
use outplay_core::{Basis, Entry, Key, Opened, Param, Params, QueryContext, Verb};
use outplay_engines::dense::sorted_volume;
use outplay_engines::search::{Flow, GO_ON, Position, for_each_choice};

pub const ENTRY: Entry = Entry {
    name: "pointer-modular-nim",
    summary: "Pointer Nim where the mover also blocks residues of the next amount",
    rules: "As pointer-nim: the first heap is the pointed one. The amount taken must not lie in a \
        blocked residue class. After taking, the mover points at a non-empty heap and blocks \
        exactly `block` residues, in place of the old ones. A player with no move loses, even \
        if tokens remain; under --misere that player wins. The way that pointer and block are \
        combined is our reading of an abstract.\n\
        In normal play a take wins when it leaves some heap of 1 to `block` tokens; or else an \
        odd number of heaps of `block` + 1 and a larger heap; or an even number and no larger \
        heap. This answers heaps of any size. Misère play and Grundy values need search.",
    source: "Some restrictions and extensions of Nim (a thesis), chapter 2; H. Gavel and \
        P. Strimling, Nim with a modular Muller twist, 2004",
    verbs: &[Verb::Solve, Verb::Table, Verb::Play],
    params: &[
        Param::new("modulus", "2", "from 1 to 1e18"),
        Param::new("block", "1", "how many residues a move blocks; below the modulus"),
        Param::new(
            "blocked",
            "none",
            "the residues barred on the first move: at most `block` of them",
        ),
    ],
    keys: &[&[POSITION, OUTCOME, GRUNDY, TAKES, MOVE_COUNT, BASIS], outplay_core::keys::MISERE],
    examples: &[
        "solve pointer-modular-nim 5,4",
        "solve pointer-modular-nim modulus=5 block=2 blocked=1,2 3,8,9",
        "table pointer-modular-nim blocked=1 1..4,0..3",
    ],
    open,
};

const TAKES: Key = Key(
    "winning_takes",
    "the amounts that win with some pointer and block; left out when over 1000",
);

fn open(params: &Params, context: &QueryContext) -> Result<Opened> {
    let modulus = params.integer("modulus", 1..=MAX_PARAMETER)?;
    let block = params.integer("block", 0..=modulus - 1)?;
    let blocked = params.read("blocked", |text| {
        let mut runs = Vec::new();
        for range in number::ranges(if text.eq_ignore_ascii_case("none") { "" } else { text })? {
            match narrow(&[range.start().clone(), range.end().clone()]).as_deref() {
                Some(&[0, last]) if last < modulus => runs.extend([[1, last], [modulus; 2]]),
                Some(&[first, last]) if last < modulus => runs.push([first, last]),
                _ => refuse!("a blocked residue must be below the modulus, {modulus}"),
            }
        }
        runs.retain(|[first, last]| first <= last);
        runs.sort_unstable();
        if runs.windows(2).any(|two| two[0][1] >= two[1][0]) {
            refuse!("a blocked residue is given twice");
        } else if runs.iter().map(|[first, last]| last - first + 1).sum::<u64>() > block {
            refuse!("more residues are blocked than block={block} allows");
        }
        Ok(runs.concat())
    })?;
    impartial::open(PointerModular { modulus, block, blocked, context: context.clone() }, context)
}

/// A blocked class is named by its least amount, from 1 to the modulus. A state is the heaps,
/// the first and last of each run of blocked classes, and the number of heaps.
#[derive(Clone)]
struct PointerModular {
    modulus: u64,
    block: u64,
    blocked: Vec<u64>,
    context: QueryContext,
}

fn split<T>(state: &[T]) -> (&[T], &[T])
where
    T: Clone + TryInto<usize>,
{
    let last = state.len() - 1;
    state[..last].split_at(state[last].clone().try_into().unwrap_or(last))
}

fn spell(blocked: &[UBig]) -> String {
    let run = |run: &[UBig]| if run[0] == run[1] { run[0].to_string() } else { join(run, " to ") };
    join(blocked.chunks(2).map(run), ", ")
}

impl Impartial for PointerModular {
    fn moves(&self, from: &[u64], to: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        let (heaps, blocked) = split(from);
        let mut block = |heaps: &[u64]| {
            // Blocks may be spent on classes that the pointed heap is too small for.
            let classes = heaps[0].min(self.modulus);
            for size in self.block.saturating_sub(self.modulus - classes)..=self.block.min(classes)
            {
                for_each_choice(classes as usize, size as usize, &mut |chosen| {
                    let mut state = Position::from_slice(heaps);
                    for run in chosen.chunk_by(|class, next| class + 1 == *next) {
                        state.extend([run[0], run[run.len() - 1]].map(|class| class as u64 + 1));
                    }
                    state.push(heaps.len() as u64);
                    to(&state)
                })?;
            }
            GO_ON
        };
        let is_free = |class: u64| !blocked.chunks(2).any(|run| (run[0]..=run[1]).contains(&class));
        let mut takes = (1..=heaps[0]).filter(|taken| is_free((taken - 1) % self.modulus + 1));
        takes.try_for_each(|taken| point(heaps, heaps[0] - taken, &mut block))
    }

    fn least_stored(&self, state: &[u64]) -> u128 {
        sorted_volume(split(state).0)
    }

    fn check(&self, least: &[UBig], most: &[UBig]) -> Result<()> {
        check_pointed(least, most)
    }

    fn start(&self, position: &mut Vec<UBig>) {
        let count = position.len() as u64;
        position.extend(self.blocked.iter().chain([&count]).map(|&number| UBig::from(number)));
    }

    fn written(&self, _: &[UBig]) -> Option<Vec<UBig>> {
        None
    }

    fn dedup_moves(&self, states: &mut Vec<Vec<UBig>>) {
        let tokens = |state: &Vec<UBig>| split(state).0.iter().sum::<UBig>();
        states.sort_by_cached_key(tokens);
        states.dedup_by_key(|state| tokens(state));
    }

    fn move_key_names(&self) -> Vec<(&'static str, Type)> {
        vec![(TAKES.0, Type::List)]
    }

    fn move_keys(&self, from: &[UBig], states: &dyn Fn() -> MoveList) -> Option<MoveKeys> {
        Some(states().map(|state| tokens_taken(split(from).0, split(&state).0)).keys(TAKES.0))
    }

    fn show(&self, state: &[UBig]) -> Shown {
        match split(state) {
            (heaps, []) => show_pointed(heaps),
            (heaps, blocked) => {
                show_pointed(heaps).remarking(&format!("blocking {}", spell(blocked)))
            }
        }
    }

    fn describe_move(&self, from: &[UBig], to: &[UBig]) -> String {
        let (heaps, blocked) = split(to);
        let (taken, pointed, modulus) =
            (tokens_taken(split(from).0, heaps), &heaps[0], self.modulus);
        match blocked {
            _ if pointed.is_zero() => format!("take {taken}"),
            [] => format!("take {taken} and point at a heap of {pointed}"),
            _ => format!(
                "take {taken}, point at a heap of {pointed} and block {} modulo {modulus}",
                spell(blocked)
            ),
        }
    }

    fn law(&self, context: &QueryContext) -> Result<Option<Box<dyn Law>>> {
        Ok(if context.misere { None } else { Some(Box::new(self.clone())) })
    }
}

impl PointerModular {
    /// How many amounts from 1 to `most` are not blocked.
    fn free_up_to(&self, blocked: &[u64], most: &UBig) -> UBig {
        let up_to = |most: u64| {
            most - blocked
                .chunks(2)
                .map(|run| (run[1].min(most) + 1).saturating_sub(run[0]))
                .sum::<u64>()
        };
        most / self.modulus * up_to(self.modulus) + up_to(most % self.modulus)
    }

    /// The amount that has `index` free amounts below it.
    fn nth_free(&self, blocked: &[u64], index: UBig) -> UBig {
        let free = u64::try_from(self.free_up_to(blocked, &self.modulus.into())).unwrap_or(1);
        let skip = |amount: u64, run: &[u64]| {
            if run[0] <= amount { amount + run[1] - run[0] + 1 } else { amount }
        };
        &index / free * self.modulus + blocked.chunks(2).fold(&index % free + 1, skip)
    }

    /// Runs of winning takes: the index of the first among the free amounts, and their number.
    fn winning_takes(&self, heaps: &[UBig], blocked: &[u64]) -> Vec<(UBig, UBig)> {
        let (pointed, critical) = (&heaps[0], UBig::from(self.block + 1));
        let is_good = |left: &UBig| {
            let all = || heaps[1..].iter().chain([left]);
            let is_odd = all().filter(|&heap| *heap == critical).count() % 2 == 1;
            all().any(|heap| !heap.is_zero() && *heap < critical)
                || is_odd == all().any(|heap| *heap > critical)
        };
        // What is left acts alike between these bounds.
        let bounds = [UBig::ZERO, UBig::ONE, critical.clone(), &critical + 1u8, pointed.clone()];
        let free_leaving = |least: &UBig| self.free_up_to(blocked, &(pointed - least.min(pointed)));
        let good = bounds.windows(2).filter(|two| two[0] < *pointed && is_good(&two[0]));
        let runs =
            good.map(|two| (free_leaving(&two[1]), free_leaving(&two[0]) - free_leaving(&two[1])));
        runs.filter(|(_, length)| !length.is_zero()).collect()
    }
}

impl Law for PointerModular {
    fn known(&mut self, state: &[UBig]) -> Result<Option<Known>> {
        let (heaps, blocked) = split(state);
        let wins = !self.winning_takes(heaps, &narrow(blocked).unwrap_or_default()).is_empty();
        Ok(Some(Known::outcome(
            wins,
            Basis::Theorem("only a heap of at most `block` + 1 is worth pointing at"),
        )))
    }

    fn moves_to(&mut self, state: &[UBig], target: &UBig) -> Result<Option<MoveList>> {
        if !target.is_zero() {
            return Ok(None);
        }
        let (heaps, blocked) = split(state);
        let blocked = narrow(blocked).unwrap_or_default();
        // The winner points at the least heap, and blocks the least amounts.
        let after = |first: &UBig, index: usize| {
            let mut state = point_at(heaps, &heaps[0] - self.nth_free(&blocked, first + index));
            let count = state.len();
            state.extend(
                (self.block > 0).then(|| [UBig::ONE, self.block.into()]).into_iter().flatten(),
            );
            state.push(count.into());
            state
        };
        MoveList::from_runs(self.winning_takes(heaps, &blocked), &self.context.budget, after)
            .map(Some)
    }
}
