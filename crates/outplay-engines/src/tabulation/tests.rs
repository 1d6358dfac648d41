use super::*;

/// From (x, y), a move takes a multiple of x from y. Each move that is looked at is one step.
#[derive(Clone, Copy)]
struct Multiples;

impl Filler for Multiples {
    /// It pauses after each node, as generated code does after some work.
    fn fill(&mut self, table: &mut Table, node: u64, count: u64) -> Result<(Stop, u64)> {
        let (mut position, aim) = ([0; 2], table.aim);
        table.layout.read(node, &mut position);
        let ([x, y], mut tally) = (position, Tally::new(table, aim));
        for times in 1..=y / x {
            let option = tally.table.layout.node(&[x, y - times * x], 0).unwrap();
            tally.add(&[option], 0, false);
            tally.table.work += 1;
        }
        Ok(match tally.finish(node) {
            Stop::Done if count > 1 => (Stop::Paused, node + 1),
            stop => (stop, node),
        })
    }

    fn pace(&self) -> u64 {
        256
    }

    fn twin(&self) -> Twin<Box<dyn Filler>> {
        Box::new(|_| Box::new(Self))
    }
}

/// The value of a corner of the box, and the work that it took.
fn solve(aim: Aim, [x, y]: [i64; 2]) -> (i64, u64) {
    let (budget, change) = (Budget::default(), Change::between(&[1, 1], &[1, 0]));
    let layout = Layout::new(&[[1, x], [0, y]], &[false; 2], 1, &[change], 1).unwrap();
    let (root, format) = (layout.node(&[x, y], 0).unwrap(), Format::new(aim, 1 << 15, 1).unwrap());
    let table = Table::new(layout, format, aim, false, &budget).unwrap();
    let mut tabulation = Tabulation::new(table, false, Vec::new(), SHARED_ROW, &budget).unwrap();
    let value = tabulation.value(&mut Multiples, root).ok().unwrap();
    (value, tabulation.table.work)
}

#[test]
fn heavy_nodes_that_play_does_not_reach_are_not_all_swept() {
    let (value, work) = solve(Aim::Grundy, [7, 7 * 3000]);
    assert_eq!(value, 3000);
    // The whole box has 127 times the moves that play reaches.
    assert!(work < 40 * (3000 * 3000 / 2), "{work}");
}

#[test]
fn a_win_is_found_at_once_among_more_options_than_the_list_of_requests_holds() {
    assert_eq!(solve(Aim::Outcome, [1, 100_000]), (WIN, 200_000));
}
