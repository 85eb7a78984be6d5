//! How long the players of a duel think.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::request::{Limits, TimeControl};

#[derive(Clone, Copy, Debug, Serialize, Deserialize, clap::Args)]
pub struct Pace {
    /// No iteration of a move's search starts after this many nodes
    #[arg(long, default_value_t = 1000, value_parser = crate::lab::support::nodes())]
    pub nodes: u64,
    /// Play on a clock instead, such as 0.5+0.005. It is simulated: a second is a million nodes
    #[arg(long, value_name = "SECONDS+INCREMENT", conflicts_with = "nodes")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<SimulatedClock>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SimulatedClock(TimeControl);

impl Pace {
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes, clock: None }
    }

    /// About the nodes of one move.
    pub fn usual_nodes(self) -> u64 {
        self.clock.map_or(self.nodes, |it| (it.0.base / 30 + it.0.increment).as_micros() as u64)
    }

    /// The limits of a side's first move.
    pub fn limits(self) -> Limits {
        let Some(SimulatedClock(control)) = self.clock else {
            return Limits::soft_nodes(self.nodes);
        };
        let clock = Some(control.with_remaining(control.base));
        Limits { clock, simulated_time: true, ..Limits::default() }
    }
}

impl FromStr for SimulatedClock {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        TimeControl::in_seconds(text)
            .map(Self)
            .ok_or("the form is SECONDS+INCREMENT, such as 2+0.02")
    }
}

impl TryFrom<String> for SimulatedClock {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<SimulatedClock> for String {
    fn from(clock: SimulatedClock) -> Self {
        clock.0.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;
    use crate::lab::games::player::Player;

    #[test]
    fn a_time_control_is_read_back_and_a_senseless_one_refused() {
        for (text, written) in [("2+0.02", "2+0.02"), (" 0.5 + 0.005", "0.5+0.005"), ("3", "3+0")] {
            assert_eq!(String::from(text.parse::<SimulatedClock>().unwrap()), written);
        }
        for text in ["", "0+1", "1+-1", "nan", "1e9", "40/60"] {
            assert!(text.parse::<SimulatedClock>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_simulated_clock_buys_the_same_nodes_every_time_and_more_with_more_time() {
        let nodes = |clock: &str| {
            let limits = Pace { nodes: 1, clock: clock.parse().ok() }.limits();
            Player::default().search(1).unwrap().analyse(&Game::default(), &limits).nodes
        };
        assert_eq!(nodes("0.1"), nodes("0.1"));
        assert!(nodes("0.1") < 100_000 && nodes("2") > 4 * nodes("0.1"));
    }
}
