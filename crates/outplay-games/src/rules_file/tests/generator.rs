//! Random rules: some shaped to have structure or just to miss it, and some with any expression.

use proptest::strategy::Strategy;
use std::ops::Range;

/// After so many, every choice is the simplest.
const CHOICES: usize = 500;

#[derive(Debug)]
pub struct Generator {
    /// A smaller byte makes a simpler choice, so rules shrink as their bytes do.
    choices: Vec<u8>,
    pub ints: Vec<String>,
    pub lists: Vec<String>,
    names: usize,
}

pub struct Drawn {
    pub text: String,
    pub ranges: String,
    pub position: String,
}

impl Generator {
    fn of(choices: Vec<u8>) -> Self {
        Self { choices, ints: Vec::new(), lists: Vec::new(), names: 0 }
    }

    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self::of(Vec::from_iter((0..CHOICES).map(|_| random.u8(..))))
    }

    pub fn any() -> impl Strategy<Value = Self> {
        proptest::collection::vec(0..=u8::MAX, CHOICES).prop_map(Self::of)
    }

    fn number(&mut self, range: Range<usize>) -> usize {
        range.start + usize::from(self.choices.pop().unwrap_or(0)) * range.len() / 256
    }

    fn one_of(&mut self, names: Vec<String>) -> Option<String> {
        names.get(self.number(0..names.len())).cloned()
    }

    pub fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.number(0..choices.len())].into()
    }

    pub fn chance(&mut self, one_in: usize) -> bool {
        self.number(0..one_in) == 0
    }

    /// One of the templates, with `I`, `B`, `L` filled by expressions and `K` by a small number.
    /// `V` is a new variable, and `{...}` is where it can be seen.
    fn fill(&mut self, templates: &[&str], depth: u32) -> String {
        self.names += 1;
        let (name, depth) = (format!("v{}", self.names), depth.saturating_sub(1));
        let template = self.pick(templates);
        let pieces = template.chars().map(|letter| match letter {
            'I' => self.int(depth),
            'B' => self.truth(depth),
            'L' => self.list(depth),
            'K' => self.number(1..5).to_string(),
            'V' => name.clone(),
            '{' => {
                self.ints.push(name.clone());
                String::new()
            }
            '}' => self.ints.pop().map(|_| String::new()).unwrap(),
            _ => letter.into(),
        });
        pieces.collect()
    }

    pub fn int(&mut self, depth: u32) -> String {
        if depth == 0 || self.chance(5) {
            return match self.number(0..40) {
                0 => self.pick(&[
                    "9223372036854775807",
                    "(-9223372036854775807 - 1)",
                    "63",
                    "64",
                    "3037000500",
                ]),
                1..16 => format!("({})", self.number(0..10) as i32 - 3),
                _ => self.one_of(self.ints.clone()).unwrap_or("2".into()),
            };
        }
        let templates = [
            "(I + I)",
            "(I - I)",
            "(I * I)",
            "(I / K)",
            "(I % K)",
            "(I / (I | 1))",
            "(I % (I | 1))",
            "(I / I)",
            "(I & I)",
            "(I | I)",
            "(I xor I)",
            "(I << K)",
            "(I >> I % 64)",
            "(K << I % 70)",
            "(I ** K)",
            "(-I)",
            "(~I)",
            "abs(I)",
            "gcd(I, I)",
            "isqrt(abs(I))",
            "popcount(I & 255)",
            "min(I, I)",
            "max(I, I, I)",
            "(if B then I else I)",
            "sum(L)",
            "nimsum(L)",
            "len(L)",
            "min(L ++ [I])",
            "max(L)",
            "(L ++ [I, I])[I % 2]",
            "L[K - 1]",
            "sum({I} for V in L if {B})",
        ];
        self.fill(&templates, depth)
    }

    pub fn truth(&mut self, depth: u32) -> String {
        let simple = [
            "(I < I)",
            "(I >= I)",
            "(I == I)",
            "(I % 2 != 0)",
            "(I <= I < I)",
            "is_prime(I)",
            "(I > K)",
        ];
        let nested = [
            "(B and B)",
            "(B or B)",
            "(not B)",
            "(L == L)",
            "(L != L)",
            "(I in L)",
            "(B == B)",
            "any({B} for V in L)",
            "all({B} for V in L)",
            "(if B then B else B)",
        ];
        if depth == 0 || self.chance(2) {
            self.fill(&simple, depth)
        } else {
            self.fill(&nested, depth)
        }
    }

    fn list(&mut self, depth: u32) -> String {
        if !self.lists.is_empty() && self.chance(3) {
            return self.one_of(self.lists.clone()).unwrap();
        }
        let simple = ["[]", "[I]", "[I, I, I]", "[K, K]", "(0..I % 5)", "(I % 4..K)", "(1..K)"];
        let nested = [
            "(L ++ L)",
            "sort(L)",
            "L[I..I]",
            "L[1..K]",
            "[{I} for V in L]",
            "[{I} for V in L if {B}]",
            "indices(L)",
            "divisors(I & 31)",
            "(if B then L else L)",
            "put(L ++ [K, K], I % 2, I)",
            "put(L, I % 2, L)",
            "[sum(V) * K + V[0] for V in between([I % 2, 0], [I % 3, I % 3])]",
        ];
        if depth == 0 || self.chance(3) {
            self.fill(&simple, depth)
        } else {
            self.fill(&nested, depth)
        }
    }

    /// `name - amount`, spelled in one of several ways.
    fn less(&mut self, name: &str, amount: &str) -> String {
        self.pick(&["N - A", "-(A) + N", "N + -1 * (A)", "2 * N - (A) - N"])
            .replace('N', name)
            .replace('A', amount)
    }

    fn subtracting(&mut self) -> String {
        let names = self.ints.clone();
        let leader = self.number(0..names.len());
        let is_ray = !self.chance(3);
        let entries = Vec::from_iter(names.iter().enumerate().map(|(place, name)| {
            let amount = match (is_ray, place == leader) {
                (true, true) => self.fill(&["k", "k", "k", "2 * k"], 0),
                (true, false) => self.fill(&["0", "0", "k", "k", "2 * k"], 0),
                (false, true) => self.fill(&["k", "k * k", "k * K", "(k + K)", "K"], 0),
                (false, false) => self.fill(&["0", "k", "K", "(k / 2)", "(k % 2)"], 0),
            };
            self.less(name, &amount)
        }));
        let ends = [
            "1..X",
            "1..X",
            "1..X",
            "1..K",
            "[K, K + K]",
            "K..X",
            "1..X / 2",
            "1..min(X, K)",
            "1..X - 1",
            "1..isqrt(X)",
        ];
        let test = self.fill(
            &[
                "",
                "",
                "",
                "",
                "",
                " if k != K",
                " if X > K",
                " if k % 2 == 1",
                " if X % 3 != 0",
                " if k <= X",
            ],
            0,
        );
        format!("({}) for k in {}{test}", entries.join(", "), self.fill(&ends, 0))
            .replace('X', &names[leader])
    }

    fn breaking(&mut self) -> String {
        let rules = [
            "(a) + (x - T - a) for a in 1..x - T - 1",
            "(x - T - a) + (a) for a in 0..x",
            "(a) + (x - T - a) for a in 1..(x - T) / 2",
            "(a) + (x - T - a) for a in 1..(x - T - 1) / 2",
            "(a) + (x - a) for a in 1..x - 1 if 2 * a != x",
            "(a) + (x - T - a) for a in 2..x - T",
            "(a) + (x - T - a) for a in 1..x if a != K",
            "(x - T)",
            "(0) if x == T",
            "(x - T) if x > T",
            "(a) + (x - T - a) for a in 1..x / 3",
            "sum((x / k) for i in 1..k) for k in 2..3 if x > 0",
        ];
        let taken = self.number(1..4).to_string();
        self.fill(&rules, 0).replace('T', &taken)
    }

    /// The first int falls unless there may be cycles, and the rest stays small.
    fn anything(&mut self, may_cycle: bool, is_word: bool) -> String {
        let (ints, list) = (self.ints.clone(), self.lists.first().cloned());
        let source = self.list(1);
        self.ints.push("k".into());
        let mut entries =
            Vec::from_iter(ints.iter().enumerate().map(|(place, name)| match place {
                0 if !may_cycle => format!("{name} - 1 - {} % 3", self.int(2)),
                _ => format!("{} % 7 - 1", self.int(2)),
            }));
        entries.extend(list.map(|list| match is_word && !may_cycle {
            true => {
                format!("[e % 4 for e in {} ++ {list}][0..len({list}) - 2]", self.list(2))
                    + " ++ []"
            }
            false => format!("[e % 4 for e in {} ++ {list}][0..2]", self.list(2)),
        }));
        let alive = if is_word && !may_cycle { " if len(w) > 0" } else { "" };
        let text = format!(
            "({}) for k in {source}{alive} if {} or {}",
            entries.join(", "),
            self.truth(2),
            self.truth(1)
        );
        self.ints.pop();
        text
    }

    pub fn rules(&mut self) -> Drawn {
        let style = self.pick(&["subtract", "subtract", "break", "any", "any", "list", "word"]);
        let count = match &*style {
            "break" | "list" => 1,
            "word" => 0,
            _ => self.number(1..4),
        };
        self.ints = ["x", "y", "z"][..count].iter().map(|&name| name.into()).collect();
        self.lists = Vec::from_iter(["list", "word"].contains(&&*style).then(|| "w".into()));
        let mut text = match &*style {
            "word" => "position w of \"abc\"".into(),
            "list" => "position x, w[]".into(),
            _ => format!("position {}", self.ints.join(", ")),
        };
        let kind = self.pick(&[
            "plain", "plain", "plain", "plain", "scored", "win", "loopy", "unknown", "again",
        ]);
        let kind = if style == "break" { "plain" } else { &kind };
        let (is_partizan, may_cycle) = (self.chance(4), ["loopy", "unknown"].contains(&kind));
        if self.chance(5) {
            text += &format!(" where {} or {}", self.truth(1), self.truth(1));
        }
        if count > 1 && (may_cycle || style == "subtract") && self.chance(2) {
            text += &format!("\nsymmetric {}", self.pick(&[&self.ints.join(", "), "y, x"]));
        }
        let side = |generator: &mut Self| {
            generator.pick(&["", "left ", "right "][..if is_partizan { 3 } else { 1 }])
        };
        let ending = match kind {
            "scored" if self.chance(2) => format!("{}score I if B and B", side(self)),
            "win" => format!("{}win if B and B", side(self)),
            "unknown" => "unknown if B and B".into(),
            "loopy" => "loopy".into(),
            _ if self.chance(6) => "stop if B and B".into(),
            _ => String::new(),
        };
        text += &format!("\n{}", self.fill(&[&ending], 2));
        for _ in 0..self.number(1..4) {
            let rule = match &*style {
                "subtract" => self.subtracting(),
                "break" => self.breaking(),
                _ => self.anything(may_cycle, style == "word"),
            };
            let again =
                if ["again", "scored"].contains(&kind) && self.chance(3) { "again " } else { "" };
            let gain = if kind == "scored" {
                self.fill(&[" gain k", " gain K", " gain I % 5"], 2)
            } else {
                String::new()
            };
            text += &format!("\n{}move {again}{rule}{gain}", side(self));
        }
        let most = match (&*style, count) {
            ("word", _) => 3,
            ("subtract" | "break", 1) if !is_partizan => 70,
            (_, 1) if style != "list" => 12,
            ("subtract", 2) if !is_partizan => 14,
            _ => 5,
        };
        let tops =
            Vec::from_iter((0..count + self.lists.len()).map(|_| self.number(most / 2..most + 1)));
        let ranges = Vec::from_iter(tops.iter().map(|top| format!("{}..{top}", self.number(0..2))))
            .join(",");
        let position = Vec::from_iter(tops.iter().map(usize::to_string)).join(",");
        Drawn { text, ranges, position: if style == "word" { "cab".into() } else { position } }
    }
}
