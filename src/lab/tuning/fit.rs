//! `farsight-lab fit`: the classical weights that best predict the results of games.
//!
//! The evaluation is linear in its weights, so each position is reduced once to its feature counts,
//! and gradient descent works on those.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;

use crate::chess::Position;
use crate::eval::classical::{Blend, features};
use crate::files::{Kind, Output};
use crate::lab::games::records::{Collection, Labeller};
use crate::lab::support::adam::{Moments, step_size};
use crate::params::{Group, Params, Tapered, Weight, Weights};
use crate::progress::Progress;
use crate::random::rng_for;
use crate::score::{Score, expectation};

const BATCH: usize = 4096;
/// The first step size, in units of score.
const LEARNING_RATE: f32 = 1.0;
/// The loss for each squared unit that a weight strays from its starting value. Against all the
/// positions it is next to nothing, but it keeps the weights of rare features sane.
const STRAY_COST: f32 = 0.01;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Game files from `selfplay`
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// The parameter file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from this parameter file instead of the defaults
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Passes over the games
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// How much the result counts in the target; the search's score makes up the rest
    #[arg(long, default_value_t = 1.0, value_parser = crate::lab::support::fraction)]
    result_weight: f32,
}

/// A position, as the linear model sees it. Everything is from White's side.
struct FitSample {
    counts: Box<[(u16, i16)]>,
    /// The shares of the middlegame and the endgame weights.
    blend: [f32; 2],
    target: f32,
}

impl FitSample {
    fn new(position: &Position, target: f32, params: &Params) -> Self {
        let counts: Box<[_]> =
            features(position).map(|(weight, count)| (weight.0 as u16, count as i16)).collect();
        let price =
            |&(weight, count): &(u16, i16)| params.weights[Weight(weight.into())] * count.into();
        let Blend { mg, eg } =
            Blend::new(position, counts.iter().map(price).sum(), &params.endgame);
        let blend = [mg, eg].map(|share| share as f32 / Blend::WHOLE as f32);
        Self { counts, blend, target: position.turn().fold_wb(target, 1.0 - target) }
    }

    fn predict(&self, weights: &[[f32; 2]]) -> f32 {
        let lead = self.counts.iter().map(|&(weight, count)| {
            let [mg, eg] = weights[usize::from(weight)];
            f32::from(count) * (mg * self.blend[0] + eg * self.blend[1])
        });
        expectation(lead.sum())
    }

    /// Adds the gradient of the squared error.
    fn add_gradient(&self, weights: &[[f32; 2]], gradient: &mut [[f32; 2]]) {
        let predicted = self.predict(weights);
        let slope =
            2.0 * (predicted - self.target) * predicted * (1.0 - predicted) / Score::LOGISTIC_SCALE;
        for &(weight, count) in &self.counts {
            for (sum, share) in gradient[usize::from(weight)].iter_mut().zip(self.blend) {
                *sum += slope * f32::from(count) * share;
            }
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let output = Output::check(&args.out, Kind::Params, args.games.iter().chain(&args.params))?;
    let mut params = Params::load_or_default(args.params.as_deref())?;
    let games = Collection::load(&args.games)?;
    let labeller = Labeller::new(0.0, args.result_weight);
    let samples = |indices: Vec<usize>| {
        let mut samples = Vec::new();
        for game in games.stream(indices) {
            labeller.for_each_sample(&game?, |position, target| {
                samples.push(FitSample::new(position, target, &params));
            });
        }
        anyhow::Ok(samples)
    };
    let (training, held_out) = games.split();
    let (mut training, held_out) = (samples(training)?, samples(held_out)?);
    ensure!(
        !training.is_empty() && !held_out.is_empty(),
        "{} games are too few to fit to",
        games.len()
    );

    let start: Vec<_> = (0..Weights::COUNT)
        .map(|index| params.weights[Weight(index)])
        .map(|w| [w.mg as f32, w.eg as f32])
        .collect();
    let fitted = descend(&start, &mut training, args.epochs);
    output.say(format!(
        "{} positions; held-out loss {:.6} before, {:.6} after",
        training.len(),
        loss(&start, &held_out),
        loss(&fitted, &held_out)
    ));

    for (index, [mg, eg]) in fitted.into_iter().enumerate() {
        params.weights[Weight(index)] = Tapered { mg: mg.round() as i32, eg: eg.round() as i32 };
    }
    output.write(params.clamped().to_toml(|spec| spec.group == Group::Classical))
}

fn descend(start: &[[f32; 2]], samples: &mut [FitSample], epochs: u32) -> Vec<[f32; 2]> {
    let (mut weights, mut moments) = (start.to_vec(), Moments::new(2 * start.len()));
    let steps = epochs as f32 * samples.len().div_ceil(BATCH) as f32;
    let progress = Progress::new(epochs.into(), "epochs");
    let pull = BATCH as f32 / samples.len() as f32 * 2.0 * STRAY_COST;
    for epoch in 0..epochs {
        samples.shuffle(&mut rng_for(0, epoch.into()));
        for batch in samples.chunks(BATCH) {
            let strayed = weights
                .iter()
                .zip(start)
                .map(|(now, then)| [0, 1].map(|phase| pull * (now[phase] - then[phase])));
            let mut gradient: Vec<_> = strayed.collect();
            batch.iter().for_each(|sample| sample.add_gradient(&weights, &mut gradient));
            let rate = step_size(LEARNING_RATE, moments.steps as f32 / steps);
            moments.step(weights.as_flattened_mut(), gradient.as_flattened(), rate, 0.0);
        }
        progress.advance(1, String::new);
    }
    progress.finish();
    weights
}

fn loss(weights: &[[f32; 2]], samples: &[FitSample]) -> f64 {
    let errors =
        samples.iter().map(|sample| f64::from(sample.predict(weights) - sample.target).powi(2));
    errors.sum::<f64>() / samples.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;

    #[test]
    fn descent_approaches_the_weights_behind_the_targets() {
        let params = Params::default();
        let truth: Vec<_> =
            (0..Weights::COUNT).map(|index| [(index * 7 % 40) as f32 - 20.0; 2]).collect();
        let mut samples: Vec<_> =
            random_positions(40).map(|position| FitSample::new(&position, 0.0, &params)).collect();
        samples.iter_mut().for_each(|sample| sample.target = sample.predict(&truth));
        let start = vec![[0.0; 2]; Weights::COUNT];
        let fitted = descend(&start, &mut samples, 60);
        let (before, after) = (loss(&start, &samples), loss(&fitted, &samples));
        // With so few positions, the pull towards the start keeps the fit from being exact.
        assert!(after < before / 4.0, "from {before} to {after}");
    }
}
