//! What the passing of time does to a search. These tests let it pass by sleeping, so a slow
//! machine changes nothing.

use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::*;
use crate::request::Clock;
use crate::score::Bound;

const MIDDLEGAME: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

#[test]
fn the_clocks_deadline_breaks_an_iteration_off() {
    let ([_, mut search], remaining) = (searches(), Duration::from_millis(50));
    let clock = Some(Clock { remaining, ..Clock::default() });
    // With a line for every move, the first iteration lasts beyond the first look at the clock.
    let (limits, signal) =
        (Limits { clock, extra_lines: 255, ..Limits::default() }, Signal::new(false));
    thread::sleep(remaining);
    let analysis = search.run(&game(MIDDLEGAME, ""), &limits, &signal, &|_| {});
    assert_eq!(analysis.depth, Depth::ZERO);
    assert!(analysis.best().is_some());
}

#[test]
fn only_a_long_search_reports_bounds_and_then_in_whole_sets() {
    let ([_, mut search], game, signal) = (searches(), game(MIDDLEGAME, ""), Signal::new(false));
    let bounds = Mutex::new(Vec::new());
    let observer = |event: Event| {
        let Event::Interim { analysis, stale } = event else { return };
        let lines = &analysis.lines;
        assert!(analysis.elapsed >= Duration::from_secs(3));
        assert!(lines.len() == 2 && lines[0].score >= lines[1].score);
        assert_ne!(lines[0].moves[0], lines[1].moves[0]);
        let bounded: Vec<_> = lines.iter().filter(|line| line.bound != Bound::Exact).collect();
        assert!(bounded.len() == 1 && !stale.contains(&bounded[0].moves[0]));
        bounds.lock().push(bounded[0].bound);
    };
    let limits = Limits { extra_lines: 1, ..Limits::depth(Depth(10)) };
    let quick = search.run(&game, &limits, &signal, &observer);
    search.clear();
    thread::sleep(Duration::from_secs(3));
    assert_eq!(search.run(&game, &limits, &signal, &observer).lines, quick.lines);
    assert!(bounds.lock().contains(&Bound::Lower) && bounds.lock().contains(&Bound::Upper));
}
