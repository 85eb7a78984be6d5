//! Time management: how long to think.

use std::time::Duration;

use super::limits::{Clock, Limits};
use crate::params::ClockParams;

#[derive(Clone, Copy, Debug)]
pub struct TimeBudget {
    /// The soft limit, before the search's stability stretches it. Only a clock sets one.
    usual: Option<Duration>,
    /// The search is broken off here, wherever it is.
    pub hard: Option<Duration>,
}

/// How settled the choice of move looks after an iteration.
pub struct Stability {
    /// The best move's share of all nodes, from 0 to 1.
    pub node_share: f64,
    pub stable_iterations: i32,
    pub score_drop: i32,
    /// How often a move has overtaken the best, with each earlier iteration counting half.
    pub best_move_changes: f64,
    /// The iterations running whose score has stayed near the usual one.
    pub steady_iterations: i32,
    pub move_number: u32,
}

fn percent(share: i32) -> f64 {
    f64::from(share) / 100.0
}

impl TimeBudget {
    pub fn new(limits: &Limits, params: &ClockParams) -> Self {
        let (usual, hard) =
            limits.clock.map(|clock| divide(clock, limits.overhead, params)).unzip();
        let fixed = limits.move_time.map(|time| time - limits.overhead.min(time / 2));
        Self { usual, hard: hard.into_iter().chain(fixed).min() }
    }

    /// The time after which no new iteration starts.
    pub fn soft(&self, stability: &Stability, params: &ClockParams) -> Option<Duration> {
        let between =
            |from, to, way: f64| percent(from) + (percent(to) - percent(from)) * way.min(1.0);
        let effort =
            between(params.share_when_contested, params.share_when_obvious, stability.node_share);
        let doubt = percent(
            params.share_when_unstable
                - params.share_per_stable_iteration * stability.stable_iterations.min(6),
        );
        let worry = (1.0
            + f64::from(stability.score_drop) / f64::from(params.score_drop_to_double))
        .clamp(0.85, 1.6);
        let unrest =
            1.0 + percent(params.share_per_change) * (stability.best_move_changes.min(4.0) - 0.4);
        let calm = between(
            params.share_when_unsteady,
            params.share_when_steady,
            f64::from(stability.steady_iterations) / 4.0,
        );
        let stage = between(
            params.share_in_opening,
            params.share_in_late_game,
            f64::from(stability.move_number) / 36.0,
        );
        self.usual.map(|usual| usual.mul_f64(effort * doubt * worry * unrest * calm * stage))
    }
}

impl Limits {
    /// The most that the move may take on the clock, if its time is limited.
    pub fn longest_time(&self, params: &ClockParams) -> Option<Duration> {
        TimeBudget::new(self, params).hard
    }
}

/// The usual and the longest time for one move. Both come out of what is on the clock now, so the
/// increment is never spent before it arrives.
fn divide(clock: Clock, overhead: Duration, params: &ClockParams) -> (Duration, Duration) {
    let (horizon, overheads) = if clock.increment.is_zero() && clock.moves_to_go.is_none() {
        (params.moves_ahead_sudden_death, params.reserve_overheads_sudden_death)
    } else {
        (params.moves_ahead, params.reserve_overheads)
    };
    let moves = clock.moves_to_go.map_or(horizon as u32, |moves| moves.min(horizon as u32) + 1);
    let available = clock.remaining.saturating_sub(overhead);
    let spendable = available.saturating_sub(overhead * overheads as u32).max(available / 8);
    let longest = spendable.mul_f64(percent(params.clock_share_limit));
    let usual =
        (spendable / moves + clock.increment.mul_f64(percent(params.increment_share))).min(longest);
    (usual, usual.mul_f64(percent(params.hard_limit_share)).min(longest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::params::Params;

    const OVERHEAD: Duration = Duration::from_millis(10);

    #[test]
    fn no_move_takes_more_than_the_clock_holds() {
        let times = [0, 1, 10, 11, 100, 60_000, 999_999_999_999].map(Duration::from_millis);
        for (remaining, increment) in times.into_iter().flat_map(|a| times.map(|b| (a, b))) {
            for moves_to_go in [None, Some(1), Some(2), Some(255)] {
                let (usual, hard) = divide(
                    Clock { remaining, increment, moves_to_go },
                    OVERHEAD,
                    &Params::default().clock,
                );
                assert!(usual <= hard && hard <= remaining.saturating_sub(OVERHEAD));
            }
        }
    }

    /// Each move loses the whole overhead on its way, as it may over a network.
    #[test]
    fn a_sudden_death_clock_outlasts_a_long_game_and_is_used() {
        let minute = Duration::from_secs(60);
        let mut clock = Clock { remaining: minute, ..Clock::default() };
        for number in 1..=180 {
            let (usual, _) = divide(clock, OVERHEAD, &Params::default().clock);
            assert!(usual + OVERHEAD < clock.remaining, "the flag falls on move {number}");
            clock.remaining -= usual + OVERHEAD;
            assert!(number < 40 || clock.remaining < minute / 2);
        }
    }
}
