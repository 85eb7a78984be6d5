//! Polishing: a light pass over a few games of long searches, on a copy of the running average.
//!
//! Short searches teach most for their cost, but they share a bias: they miss what threats and
//! attacks lead to. That bias is simple, so few games correct it. Among the many short games those
//! few would count for nothing, which is why they have a pass of their own, and have it last.

use anyhow::Result;

use super::mix::Pass;
use crate::lab::games::records::{Collection, Labeller};
use crate::lab::gpu::Card;
use crate::lab::network::optimiser::{Optimiser, StepSize};
use crate::lab::network::trainer::Trainer;
use crate::lab::network::weights::FloatWeights;
use crate::lab::support::adam::step_size;

/// Long searches blunder less, so their later scores can count for more. A lower λ fits held-out
/// games better, but plays worse.
const LAMBDA: f32 = 0.92;
const BATCH: usize = 2048;
/// The first step size, for up to so many games. It falls with the square root of any more, or the
/// weights would wander off from all that the short games taught. A single polish can bear more than
/// a running `learn`, probably because the polished network plays the games that the average learns.
const RATE: f32 = 1e-5;
const FULL_RATE_GAMES: f32 = 2000.0;

#[derive(Debug, clap::Args)]
#[group(id = "polish")]
pub struct Args {
    /// Games of long searches in a round, with which the network is polished
    #[arg(long, default_value_t = 120, value_parser = clap::value_parser!(u64).range(0..=10_000_000))]
    pub polish_games: u64,
    /// Their nodes a move
    #[arg(long, default_value_t = 4000, value_parser = crate::lab::support::nodes())]
    pub polish_nodes: u64,
    /// The rounds for which they are kept
    #[arg(long, default_value_t = 192, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    pub polish_window: u64,
}

pub fn polished(
    average: &FloatWeights,
    games: &Collection,
    labeller: &Labeller,
    trainer: &mut Trainer,
    card: Option<&Card>,
) -> Result<FloatWeights> {
    let labeller = Labeller { lambda: LAMBDA, ..labeller.clone() };
    let pass = Pass::new(games, &labeller, average.layout.shape, games.checksum().into());
    let peak = RATE / (games.len() as f32 / FULL_RATE_GAMES).max(1.0).sqrt();
    let mut optimiser = Optimiser::new(average.clone());
    let schedule = |done: f32| StepSize { rate: step_size(peak, done), decay: 0.0 };
    pass.train(trainer, card, &mut optimiser, BATCH, schedule)?;
    Ok(optimiser.weights)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::Shape;
    use crate::lab::games::SelfPlay;
    use crate::lab::games::player::Player;
    use crate::lab::games::records::Appender;

    #[test]
    fn polishing_fits_the_games_better_and_without_games_changes_nothing() {
        let (folder, labeller) = (tempfile::tempdir().unwrap(), Labeller::new(LAMBDA, 0.0));
        let (path, shape) = (folder.path().join("games"), Shape::plain(64, 1));
        let play = SelfPlay {
            seed: 1,
            nodes: 20,
            chess960_percent: 0,
            endings_percent: 0,
            weighted_openings: true,
        };
        let (mut file, mut search) =
            (Appender::open(&path).unwrap(), Player::default().search(20).unwrap());
        (0..8).for_each(|number| file.append(&play.play(&mut search, number).encode()).unwrap());
        drop(file);

        let (games, trainer) = (Collection::load(&[path]).unwrap(), &mut Trainer::new(1).unwrap());
        let average = FloatWeights::random(shape, 1);
        assert!(
            polished(&average, &Collection::default(), &labeller, trainer, None).unwrap()
                == average
        );
        let polished = polished(&average, &games, &labeller, trainer, None).unwrap();
        let samples = Pass::new(&games, &labeller, shape, 1).samples(trainer, 0).unwrap();
        assert!(trainer.loss(&polished, &samples).mean() < trainer.loss(&average, &samples).mean());
    }
}
