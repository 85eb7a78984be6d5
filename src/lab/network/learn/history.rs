//! What each round measured, as a line of text, a table and a plot.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::lab::games::elo::Elo;
use crate::lab::support::plot::{self, Panel};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Round {
    /// All that the network has learned from by the end of the round.
    pub positions: u64,
    /// On the round's new games, before any training on them.
    pub loss: f64,
    pub training_loss: f64,
    /// Against the starting network, if a match was played.
    pub elo: Option<Elo>,
}

impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { positions, loss, training_loss, elo } = *self;
        write!(f, "{:.2} million positions, ", millions(positions))?;
        write!(f, "loss {loss:.6} on new games and {training_loss:.6} in training")?;
        elo.map_or(Ok(()), |Elo { gain, margin }| write!(f, ", {gain:+.0} ± {margin:.0} Elo"))
    }
}

fn millions(positions: u64) -> f64 {
    positions as f64 / 1e6
}

pub fn table(rounds: &[Round]) -> String {
    let row = |&Round { positions, loss, training_loss, elo }: &Round| {
        let elo = elo.map_or(",".to_owned(), |elo| format!("{:.1},{:.1}", elo.gain, elo.margin));
        format!("{positions},{loss:.7},{training_loss:.7},{elo}\n")
    };
    rounds
        .iter()
        .map(row)
        .fold("positions,loss,training_loss,elo,margin\n".into(), |all, row| all + &row)
}

/// `start` is the positions of the starting network.
pub fn plot(start: u64, rounds: &[Round]) -> Result<String> {
    let line = |name: &str, first: Option<f64>, value: fn(&Round) -> Option<f64>| {
        let points =
            rounds.iter().filter_map(|round| Some((millions(round.positions), value(round)?)));
        let points = first.map(|value| (millions(start), value)).into_iter().chain(points);
        (name.to_owned(), points.filter(|(_, value)| value.is_finite()).collect())
    };
    let elo = vec![
        line("measured", Some(0.0), |round| round.elo.map(|elo| elo.gain)),
        line("95% at most", Some(0.0), |round| round.elo.map(|elo| elo.gain + elo.margin)),
        line("95% at least", Some(0.0), |round| round.elo.map(|elo| elo.gain - elo.margin)),
    ];
    let loss = vec![
        line("new games", None, |round| Some(round.loss)),
        line("training", None, |round| Some(round.training_loss)),
    ];
    let panels = [
        Panel { title: "Elo against the starting network".to_owned(), lines: elo },
        Panel { title: "Mean squared error".to_owned(), lines: loss },
    ];
    plot::draw("millions of positions", &panels, &[])
}
