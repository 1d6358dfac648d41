//! Masks, least images, labelling and the proofs behind them, against the evaluator on positions
//! as they come. `OUTPLAY_SEEDS=100000` makes a long run.

use super::cell_generator::Generator;
use outplay_base::budget::Settings;
use outplay_base::{Budget, Result};
use outplay_core::graph::of_cells;
use outplay_core::{QueryContext, Verb};
use outplay_engines::boards::Cells;
use outplay_engines::partizan::{Store, ValueSearch};
use outplay_engines::states::{Goal, Index, StateSearch, Turn};
use outplay_rules::referee::{Compilers, KeyedGame, Rulebook, SignedGame, fixed_graph_search};
use outplay_rules::{Kind, Rules, Source};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

fn try_rulebook(text: &str, is_plain: bool) -> Result<Rc<Rulebook>> {
    let (source, budget) = (Source::new("test.game", text), Budget::default());
    let rules =
        Rules::read_with_graphs(&source, &mut |_, _| Ok(None), &mut |_, _| Ok(None), &budget)?;
    let compilers = Compilers {
        for_words: &|program| {
            Box::new(move |machine, word, host| machine.run(&program, word, host))
        },
        for_masks: outplay_jit::compile_for_masks,
        warm_up: 0,
    };
    Ok(Rc::new(Rulebook::new(&Arc::new(rules), (!is_plain).then_some(&compilers), &budget)))
}

fn rulebook(text: &str, is_plain: bool) -> Rc<Rulebook> {
    try_rulebook(text, is_plain).unwrap_or_else(|error| panic!("{error}"))
}

fn seeds(quick: u64) -> u64 {
    super::seeds(quick).end
}

/// Returns whether there was an answer to compare. A fast path may miss a fault that it does not need.
fn agrees([plain, fast]: &[Rc<Rulebook>; 2], whole: &[i64]) -> bool {
    let Ok(expected) = answer(plain, whole, 4 << 20) else { return false };
    let found = answer(fast, whole, 1 << 26).map_err(|error| error.to_string());
    let position = plain.rules.scope.shape.spell_in_full(whole);
    assert_eq!(found, Ok(expected), "at {position}\n{}", plain.rules.text());
    true
}

fn goal(kind: Kind) -> Goal {
    match kind {
        Kind { is_scored: true, .. } => Goal::Score,
        Kind { may_cycle: true, .. } => Goal::Loopy,
        Kind { is_plain: true, is_partizan: false, .. } => Goal::Grundy,
        _ => Goal::Outcome { hurries: false },
    }
}

/// The value of a plain partizan game, and else the result for each side. None outside the domain.
fn answer(book: &Rc<Rulebook>, whole: &[i64], memory: u64) -> Result<Option<String>> {
    let settings = Settings { memory: Some(memory), threads: Some(1), ..Settings::default() };
    let (kind, budget) = (book.rules.kind, &Budget::start(settings));
    let mut game = KeyedGame::new(book, budget);
    if !game.admits(&mut whole.to_vec())? {
        return Ok(None);
    }
    let keys = game.keys(whole);
    let (mut results, sides) = (
        Vec::new(),
        if kind.splits && kind.is_partizan { 0 } else { 1 + usize::from(kind.is_partizan) },
    );
    let mut search = StateSearch::new(
        goal(kind),
        kind.is_partizan,
        false,
        Index::new(None, Vec::new(), budget),
        budget,
    )?;
    let mut on_one_graph = fixed_graph_search(book, goal(kind), false, budget);
    for side in 0..sides {
        let result = keys
            .iter()
            .try_fold(0, |sum, key| search.value(&mut game, key, side).map(|it| sum ^ it))?;
        let quick = on_one_graph.as_mut().map(|it| it.value(whole, side)).transpose()?.flatten();
        results.push((result, quick.unwrap_or(result)));
    }
    let mut value = None;
    if kind.has_forms() {
        let (mut store, mut search) =
            (Store::new(budget)?, ValueSearch::new(SignedGame::new(game), budget));
        let sum =
            search.value(&mut store, |game, to| keys.iter().for_each(|key| game.add(key, to)))?;
        value = store.text(sum)?;
    }
    Ok(Some(format!("{results:?} {value:?}")))
}

#[test]
fn random_rules_get_the_answers_of_the_evaluator() {
    let (seeds, mut answered, mut folded, mut proved) = (seeds(100), 0, 0, 0);
    for seed in 0..seeds {
        let mut generator = Generator::new(seed);
        let text = generator.rules();
        let books = [true, false].map(|is_plain| rulebook(&text, is_plain));
        folded += u64::from(books[1].isomorphism.is_ok());
        proved += u64::from(books[1].images_for_moves() < books[0].images_for_moves());
        answered += (0..4).filter(|_| agrees(&books, &generator.whole())).count() as u64;
    }
    assert!(
        answered > 3 * seeds && 5 * folded > seeds && 40 * proved > seeds,
        "{answered} {folded} {proved}"
    );
}

#[test]
fn every_question_gets_the_answer_of_plain() {
    let mut answered = 0;
    for seed in 0..seeds(60) {
        let mut generator = Generator::new(u64::MAX - seed);
        let (text, whole) = (generator.rules(), generator.whole());
        let letters = rulebook(&text, true).rules.scope.shape.word(&whole).unwrap();
        let mut context = crate::tests::usual();
        let position = match generator.is_graph {
            true => {
                let code = of_cells(Cells(&whole)).unwrap().graph6();
                context.files = context.files.with_bytes("graph.g6", code.as_bytes());
                format!("graph.g6 letters={letters}")
            }
            false => letters,
        };
        let is_partizan = rulebook(&text, true).rules.kind.is_partizan;
        let moves = if is_partizan { "left_winning_moves" } else { "winning_moves" };
        let brief = vec!["outcome".into(), moves.into()];
        for (words, misere, columns) in [
            (position.clone(), false, Vec::new()),
            (position.clone(), true, Vec::new()),
            (position.clone(), false, brief.clone()),
            (format!("{position} + nim 1"), seed % 2 == 0, brief),
        ] {
            let context = QueryContext { misere, columns, ..context.clone() };
            answered += u64::from(super::agrees(Verb::Solve, &text, &words, &context));
        }
    }
    assert!(answered > 2 * seeds(60), "{answered}");
}

#[test]
fn damaged_rules_are_refused_or_played_like_any_others() {
    let strays = [
        "-1",
        "1e3",
        "9223372036854775807",
        "'#'",
        "\"x#\"",
        "[]",
        "b",
        "north",
        "kings",
        "let",
        "mirrors",
        "by",
        "split",
        "edges",
        "start",
        "lose",
        "graph",
        "board",
        "cut",
        "row",
        "sum",
        "+",
        "..",
        "==",
        "(",
        "]",
        "é",
    ];
    let (mut refused, mut answered) = (0, 0);
    for seed in 0..10 * seeds(100) {
        let (mut generator, mut random) = (Generator::new(seed), fastrand::Rng::with_seed(seed));
        let text = generator.rules();
        let is_in_word = |letter: &u8| letter.is_ascii_alphanumeric() || b"'\"".contains(letter);
        let tokens = text.as_bytes().chunk_by(|one, next| is_in_word(one) && is_in_word(next));
        let mut tokens = Vec::from_iter(tokens.map(|token| str::from_utf8(token).unwrap()));
        let words =
            Vec::from_iter((0..tokens.len()).filter(|&it| is_in_word(&tokens[it].as_bytes()[0])));
        let (own, stray) =
            (tokens[*random.choice(&words).unwrap()], random.choice(strays).unwrap());
        // The first words say what a position is.
        tokens[*random.choice(&words[5..]).unwrap()] = if random.bool() { own } else { stray };
        match [true, false].map(|is_plain| try_rulebook(&tokens.concat(), is_plain)) {
            [Ok(plain), Ok(fast)] => {
                answered += u64::from(agrees(&[plain, fast], &generator.whole()))
            }
            [refusal, _] => {
                refused +=
                    u64::from(refusal.is_err_and(|it| it.to_string().starts_with("test.game:")))
            }
        }
    }
    assert!(refused > 5 * answered && answered > 10, "{refused} {answered}");
}

#[test]
fn the_choices_of_a_position_are_its_moves() {
    for seed in 0..seeds(100) {
        let mut generator = Generator::new(seed);
        let (book, whole) = (rulebook(&generator.rules(), false), generator.whole());
        let mut game = KeyedGame::new(&book, &Budget::default());
        let Ok(choices) = game.choices(&whole, 1) else { continue };
        let Ok(Turn::Moves(options)) = game.whole_turn(&whole, 1) else { continue };
        let moves = BTreeSet::from_iter(options.iter().flat_map(|option| option.parts()));
        let has_ending = !book.rules.endings.is_empty();
        assert!(has_ending || moves == choices.iter().map(|it| &it.to[..]).collect(), "{seed}");
        assert!(
            choices.iter().flat_map(|it| &it.cells).all(|&cell| Cells(&whole).has(cell)),
            "{seed}"
        );
    }
}

#[test]
fn rules_that_are_closed_under_a_turn_run_once_for_it() {
    let images = |turns: &str, rule: &str| {
        rulebook(&format!("position b of \".x\" board symmetric {turns} move {rule}"), false)
            .images_for_moves()
    };
    let domino = "(remove(b, [i, j])) for i in cells(b), j in steps(b, i, [south])";
    assert_eq!(images("mirror, flip", domino), 1);
    assert_eq!(images("mirror, transpose", domino), 2);
    assert_eq!(
        images(
            "flip",
            "(put(remove(b, [i]), j, 'x')) for i in cells(b), j in steps(b, i, [south])"
        ),
        2
    );
    assert_eq!(
        images("mirror, transpose", "(remove(b, ray(b, i, d))) for i in cells(b), d in kings"),
        1
    );
    assert_eq!(images("mirror, transpose", "(remove(b, cells(b)[0..0]))"), 8);
}

#[test]
fn graphs_are_folded_unless_the_rules_see_their_numbering() {
    let obstacle = |rule: &str| {
        let text = format!(
            "position g of \".x\" graph start (put(g, 0, 'x'))\nmove {rule} for v in cells(g)"
        );
        rulebook(&text, false).isomorphism.clone().err().unwrap_or_default()
    };
    assert_eq!(
        obstacle("(remove(g, [u for u in cells(g) if u != v and u in neighbours(g, v)]))"),
        ""
    );
    assert_eq!(obstacle("(put(g, v, sort([g[u] for u in cells(g)])[0]))"), "");
    assert!(obstacle("(remove(g, [neighbours(g, v)[0]]))").contains("2:34: this sees the order"));
    assert!(obstacle("(put(g, v, [g[u] for u in cells(g)][0]))").contains("order"));
    assert!(obstacle("(put(g, v, v % 2))").contains("number of a vertex"));
    assert!(obstacle("(remove(g, [v, 0]))").contains("test.game:2:"));
}

#[test]
fn every_numbering_of_a_tree_gets_one_key() {
    let book = rulebook("position g of \".\" graph move (remove(g, [v])) for v in cells(g)", false);
    let (mut game, mut random) =
        (KeyedGame::new(&book, &Budget::default()), fastrand::Rng::with_seed(1));
    for order in [12, 70, 140] {
        let keys = BTreeSet::from_iter((0..20).map(|_| {
            let mut place = Vec::from_iter(0..order);
            random.shuffle(&mut place);
            // A path, with one more leaf beside its second vertex from one end.
            let parent = |vertex: usize| {
                if vertex == order - 1 { order - 3 } else { vertex.wrapping_sub(1) }
            };
            let is_edge =
                |u: usize, v: usize| parent(place[u]) == place[v] || parent(place[v]) == place[u];
            game.keys(&Cells::graph(&vec![1; order], |u| {
                (0..order).filter(move |&v| is_edge(u, v))
            }))
        }));
        assert_eq!(keys.len(), 1, "{order}");
    }
}
