use super::verify::{Flaw, find_flaw};
use super::*;
use crate::arena::NONE;
use fastrand::Rng;
use hashbrown::HashMap;

const METHODS: [Method; 6] = [
    Method::Auto,
    Method::Zielonka,
    Method::Tangle,
    Method::RecursiveTangle,
    Method::Promotion,
    Method::Improvement,
];

fn arena(vertices: &[(u32, u8, Vec<u32>)], budget: &Budget) -> Arena {
    let (mut arena, mut lease) = (Arena::default(), budget.lease("test"));
    for (priority, owner, successors) in vertices {
        arena.priorities.push(*priority);
        arena.owners.push(*owner);
        arena.edges.targets.extend(successors);
        arena.edges.close(&mut lease).unwrap();
    }
    arena
}

fn random(rng: &mut Rng, most: u32, degree: usize, budget: &Budget) -> Arena {
    let (count, top) = (rng.u32(1..=most), rng.u32(1..=most + 1));
    let vertex = |_| {
        let successors = (0..rng.usize(1..=degree)).map(|_| rng.u32(..count)).collect();
        (rng.u32(..=top), rng.u8(..2), successors)
    };
    arena(&(0..count).map(vertex).collect::<Vec<_>>(), budget)
}

/// The vertices that paths of one or more `steps` reach through `allowed`, as a mask.
fn reach(from: usize, steps: &[u32], allowed: u32) -> u32 {
    (0..steps.len()).fold(steps[from] & allowed, |seen, _| {
        (0..steps.len())
            .filter(|v| seen >> v & 1 == 1)
            .fold(seen, |all, v| all | steps[v] & allowed)
    })
}

fn tops_a_cycle(arena: &Arena, steps: &[u32], vertex: usize) -> bool {
    let low = (0..steps.len()).filter(|&v| arena.priorities[v] <= arena.priorities[vertex]);
    reach(vertex, steps, low.map(|v| 1 << v).sum()) >> vertex & 1 == 1
}

fn mask(vertices: &[u32]) -> u32 {
    vertices.iter().fold(0, |all, vertex| all | 1 << vertex)
}

fn winners_by_trying_every_strategy(arena: &Arena) -> Vec<u8> {
    let count = arena.owners.len();
    let options = |v: usize| if arena.owners[v] == 0 { arena.edges.of(v as u32).len() } else { 1 };
    let mut winners = vec![1; count];
    for mut code in 0..(0..count).map(options).product() {
        let step = |v: usize| {
            let (all, pick) = (arena.edges.of(v as u32), code % options(v));
            code /= options(v);
            mask(if arena.owners[v] == 0 { &all[pick..=pick] } else { all })
        };
        let steps: Vec<u32> = (0..count).map(step).collect();
        let is_bad = |&v: &usize| arena.priorities[v] % 2 == 1 && tops_a_cycle(arena, &steps, v);
        let bad: u32 = (0..count).filter(is_bad).map(|v| 1 << v).sum();
        (0..count).filter(|&v| reach(v, &steps, !0) & bad == 0).for_each(|v| winners[v] = 0);
    }
    winners
}

fn verified(arena: &Arena, solution: Solution, budget: &Budget) -> Vec<u8> {
    assert_eq!(find_flaw(arena, &solution.winners, &solution.moves, budget).unwrap(), None);
    solution.winners
}

#[test]
fn every_method_equals_trying_every_strategy() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::default());
    for _ in 0..2000 {
        let arena = random(&mut rng, 8, 3, &budget);
        let wanted = winners_by_trying_every_strategy(&arena);
        for method in METHODS {
            assert_eq!(verified(&arena, solve(&arena, method, &budget).unwrap(), &budget), wanted);
        }
        let (winners, index) = registers::index(&arena, &budget).unwrap();
        assert_eq!(winners.into_iter().flatten().collect::<Vec<_>>(), wanted);
        assert!(index <= registers::enough(&arena));
    }
}

#[test]
fn methods_agree_on_larger_games_even_when_interrupted() {
    let (mut rng, budget) = (Rng::with_seed(2), Budget::default());
    for round in 0..600 {
        let arena = random(&mut rng, 300, [2, 2, 3, 14][round % 4], &budget);
        let solved = |method| verified(&arena, solve(&arena, method, &budget).unwrap(), &budget);
        let wanted = solved(Method::Zielonka);
        assert!(METHODS.into_iter().all(|method| solved(method) == wanted));

        let mut board = Board::new(&arena, &budget).unwrap();
        let mut learner = tangle::TangleLearner::new(&board, round % 3 > 0).unwrap();
        let (mut recursion, mut promotion, mut improvement) = (None, None, None);
        while board.unsolved > 0 {
            board.allow(rng.u64(1..[50, 2000][round % 2]));
            match rng.u8(..4) {
                0 => zielonka::solve(&mut board, &mut recursion).unwrap(),
                1 => learner.solve(&mut board).unwrap(),
                2 => promotion::solve(&mut board, &mut promotion).unwrap(),
                _ => improvement::solve(&mut board, &mut improvement).unwrap(),
            }
        }
        assert_eq!(verified(&arena, board.into_solution().unwrap(), &budget), wanted);
    }
}

#[test]
fn a_solution_of_the_core_solves_the_whole_game() {
    let (mut rng, budget, mut sizes) = (Rng::with_seed(4), Budget::default(), [0, 0]);
    for round in 0..3000 {
        let arena = random(&mut rng, [6, 40, 300][round % 3], [1, 2, 2, 3][round % 4], &budget);
        let mut board = Board::new(&arena, &budget).unwrap();
        board.allow(rng.u64(..100));
        zielonka::solve(&mut board, &mut None).unwrap();
        let core = core::Core::of(&board).unwrap();
        sizes = [sizes[0] + core.arena.owners.len(), sizes[1] + board.unsolved];
        core.award(&solve(&core.arena, Method::Zielonka, &budget).unwrap(), &mut board).unwrap();
        assert_eq!(board.unsolved, 0);
        let wanted = solve(&arena, Method::Zielonka, &budget).unwrap().winners;
        assert_eq!(verified(&arena, board.into_solution().unwrap(), &budget), wanted);
    }
    assert!(sizes[0] > 10_000 && 2 * sizes[0] < sizes[1], "{sizes:?}");
}

#[test]
fn the_verifier_finds_exactly_the_losing_cycles() {
    let (mut rng, budget, mut flawed) = (Rng::with_seed(3), Budget::default(), 0);
    for _ in 0..3000 {
        let arena = random(&mut rng, 14, 2, &budget);
        let pick = |vertex| *rng.choice(arena.edges.of(vertex)).unwrap();
        let moves: Vec<u32> = arena.edges.vertices().map(pick).collect();
        let step = |v: usize| match arena.owners[v] {
            0 => 1 << moves[v],
            _ => mask(arena.edges.of(v as u32)),
        };
        let steps: Vec<u32> = (0..moves.len()).map(step).collect();
        let is_bad = |v: usize| arena.priorities[v] % 2 == 1 && tops_a_cycle(&arena, &steps, v);
        match find_flaw(&arena, &vec![0; moves.len()], &moves, &budget).unwrap() {
            None => assert!(!(0..moves.len()).any(is_bad)),
            Some((flaw, vertex)) => {
                assert!(flaw == Flaw::Cycle && is_bad(vertex as usize));
                flawed += 1;
            }
        }
    }
    assert!((500..2500).contains(&flawed));
    let game = arena(&[(0, 0, vec![0]), (1, 1, vec![0, 1])], &budget);
    let flaw = |winners, moves| find_flaw(&game, winners, moves, &budget).unwrap();
    assert_eq!(flaw(&[0, 1], &[NONE, 0]), Some((Flaw::Strategy, 0)));
    assert_eq!(flaw(&[0, 1], &[0, 0]), Some((Flaw::Escape, 1)));
}

#[test]
fn compressed_priorities_keep_order_and_parity() {
    let mut lease = Budget::default().lease("test");
    let given = [u64::MAX, 4, 6, 9, 1 << 40];
    assert_eq!(compress(&given, false, &mut lease).unwrap(), [3, 0, 0, 1, 2]);
    assert_eq!(compress(&given, true, &mut lease).unwrap(), [1, 4, 4, 3, 2]);
    assert_eq!(compress(&[3, 1, 2, 3], true, &mut lease).unwrap(), [1, 3, 2, 1]);
}

#[test]
fn each_doubling_of_the_hard_family_needs_one_more_register() {
    let (budget, mut vertices) = (Budget::default(), vec![(0, 1, vec![0])]);
    for height in 1..=3 {
        let size = vertices.len() as u32;
        let shifted = vertices.clone().into_iter().map(|(priority, owner, successors)| {
            (priority, owner, successors.iter().map(|next: &u32| next + size).collect())
        });
        vertices.extend(shifted);
        vertices[0].2.push(2 * size);
        vertices[size as usize].2.push(2 * size + 1);
        vertices.extend([(2 * height - 1, 1, vec![size]), (2 * height, 1, vec![0])]);
        let (winners, index) = registers::index(&arena(&vertices, &budget), &budget).unwrap();
        assert!(winners.iter().all(|&winner| winner == Some(0)));
        assert_eq!(index, height + 1);
    }
}

/// Parys's automaton: the register game with a counter for each odd output, which Even must
/// keep from running out.
#[test]
fn the_safety_automaton_separates_tiny_games() {
    let (mut rng, budget) = (Rng::with_seed(4), Budget::default());
    for _ in 0..60 {
        let arena = random(&mut rng, 4, 2, &budget);
        let (starts, registers) =
            (Vec::from_iter(arena.edges.vertices()), registers::enough(&arena));
        let (game, _) = registers::build(&arena, 0, registers, &starts, &budget).unwrap();
        let full = starts.len() as u8;
        let mut states: Vec<_> = starts.iter().map(|&start| (start, [full; 4])).collect();
        let mut numbers: HashMap<_, _> = states.iter().copied().zip(0..).collect();
        let mut successors: Vec<Vec<usize>> = Vec::new();
        while let Some(&(vertex, mut counters)) = states.get(successors.len()) {
            let output = game.priorities[vertex as usize] as usize;
            counters[..output / 2].fill(full);
            counters[output / 2] -= output as u8 % 2;
            let alive = game.edges.of(vertex).iter().filter(|_| !counters.contains(&0));
            let number = |&next: &u32| {
                *numbers.entry((next, counters)).or_insert_with(|| {
                    states.push((next, counters));
                    states.len() - 1
                })
            };
            successors.push(alive.map(number).collect());
        }
        let mut is_safe: Vec<bool> = successors.iter().map(|list| !list.is_empty()).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for state in (0..states.len()).rev() {
                let mut safe = successors[state].iter().map(|&next| is_safe[next]);
                let is_evens = game.owners[states[state].0 as usize] == 0;
                if is_safe[state] && !if is_evens { safe.any(|x| x) } else { safe.all(|x| x) } {
                    (is_safe[state], has_changed) = (false, true);
                }
            }
        }
        let winners = is_safe[..starts.len()].iter().map(|&safe| u8::from(!safe));
        assert_eq!(winners.collect::<Vec<_>>(), winners_by_trying_every_strategy(&arena));
    }
}
