//! A pass over some games, which evens out what they offer to learn from.

use anyhow::Result;
use rand::prelude::*;

use crate::eval::is_known_win;
use crate::eval::nnue::Shape;
use crate::lab::games::opening::random_ending;
use crate::lab::games::records::{Collection, Labeller};
use crate::lab::gpu::Card;
use crate::lab::network::gpu;
use crate::lab::network::loss::Loss;
use crate::lab::network::optimiser::{Optimiser, StepSize};
use crate::lab::network::sample::Sample;
use crate::lab::network::trainer::{GAMES_UNPACKED, Trainer, part};
use crate::parallel;
use crate::random::{SeededRng, rng_for};

/// The largest share of the samples that may have the same number of men.
const MOST_OF_ONE_COUNT: f64 = 0.045;
/// One tablebase position is added for this many from games.
const SAMPLES_PER_TABLEBASE_POSITION: usize = 50;

/// The games in a random order, cut into shares that fit in memory.
pub struct Pass<'a> {
    games: &'a Collection,
    labeller: &'a Labeller,
    shape: Shape,
    seed: u64,
    order: Vec<usize>,
}

impl<'a> Pass<'a> {
    pub fn new(games: &'a Collection, labeller: &'a Labeller, shape: Shape, seed: u64) -> Self {
        let mut order = Vec::from_iter(0..games.len());
        order.shuffle(&mut rng_for(seed, 0));
        Self { games, labeller, shape, seed, order }
    }

    /// `schedule` is told what share of the pass is done.
    pub fn train(
        &self,
        trainer: &mut Trainer,
        card: Option<&Card>,
        optimiser: &mut Optimiser,
        batch: usize,
        schedule: impl Fn(f32) -> StepSize + Sync,
    ) -> Result<Loss> {
        let shares = self.shares();
        let schedule = |share: usize, done: f32| schedule((share as f32 + done) / shares as f32);
        if let Some(card) = card {
            return parallel::ahead(
                shares,
                trainer.threads(),
                |share| self.samples(trainer, share),
                |sets| gpu::train(card, optimiser, sets, batch, schedule),
            );
        }
        let mut loss = Loss::default();
        for share in 0..shares {
            let mut samples = self.samples(trainer, share)?;
            loss.add(trainer.train(optimiser, &mut samples, batch, |done| schedule(share, done)));
        }
        Ok(loss)
    }

    fn shares(&self) -> usize {
        self.order.len().div_ceil(GAMES_UNPACKED)
    }

    pub fn samples(&self, trainer: &Trainer, share: usize) -> Result<Vec<Sample>> {
        let records = self.games.read(part(&self.order, share, self.shares()))?;
        let mut samples = trainer.unpack(&records, self.labeller, &self.shape);
        let rng = &mut rng_for(self.seed, 1 + share as u64);
        balance_by_men(&mut samples, rng);
        add_tablebase_positions(&mut samples, self.labeller, &self.shape, rng);
        samples.shuffle(rng);
        Ok(samples)
    }
}

/// Long endings fill games with positions that are much alike, so those are thinned. Another pass
/// over the same games keeps other ones.
fn balance_by_men(samples: &mut Vec<Sample>, rng: &mut SeededRng) {
    let mut counts = [0.0; 33];
    samples.iter().for_each(|sample| counts[sample.pieces.len()] += 1.0);
    let most = MOST_OF_ONE_COUNT * samples.len() as f64;
    samples.retain(|sample| rng.random::<f64>() * counts[sample.pieces.len()] < most);
}

/// Games seldom reach the exceptions among the smallest endings, such as the wrong bishop. Random
/// positions do, and with tables they cost no search.
fn add_tablebase_positions(
    samples: &mut Vec<Sample>,
    labeller: &Labeller,
    shape: &Shape,
    rng: &mut SeededRng,
) {
    if labeller.tablebases.is_none() {
        return;
    }
    for _ in 0..samples.len() / SAMPLES_PER_TABLEBASE_POSITION {
        let position = random_ending(if rng.random_ratio(1, 10) { 3 } else { 4 }, rng);
        let quiet = position.legal_moves().iter().all(|&mv| !position.is_noisy(mv));
        if quiet && !is_known_win(&position) {
            samples
                .extend(labeller.probe(&position).map(|fact| Sample::new(shape, &position, fact)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::games::records::Target;

    #[test]
    fn a_count_of_men_that_abounds_is_thinned_and_a_rare_one_is_kept() {
        let mut rng = rng_for(1, 0);
        let mut sample = |men| {
            Sample::new(&Shape::plain(64, 1), &random_ending(men, &mut rng), Target::exactly(0.5))
        };
        let mut samples = [vec![sample(5); 9700], vec![sample(9); 300]].concat();
        balance_by_men(&mut samples, &mut rng);
        let count = |men| samples.iter().filter(|sample| sample.pieces.len() == men).count();
        assert!((400..500).contains(&count(5)) && count(9) == 300);
    }
}
