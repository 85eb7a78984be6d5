//! A match's result as a difference in rating.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::lab::support::statistics::mean_and_margin;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Elo {
    pub gain: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

impl Elo {
    /// From the half points, out of 4, in each pair of games.
    pub fn of_pairs(pairs: &[u8]) -> Self {
        let scores: Vec<_> = pairs.iter().map(|&half| f64::from(half) / 4.0).collect();
        let (mean, error) = mean_and_margin(&scores);
        let elo = |score: f64| -400.0 * (1.0 / score.clamp(0.001, 0.999) - 1.0).log10();
        Self { gain: elo(mean), margin: (elo(mean + error) - elo(mean - error)) / 2.0 }
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:+.1} ± {:.1} Elo", self.gain, self.margin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_quarters_of_the_points_are_191_elo() {
        let Elo { gain, margin } = Elo::of_pairs(&[2, 4].repeat(50));
        assert_eq!((gain.round(), margin.round()), (191.0, 46.0));
    }
}
