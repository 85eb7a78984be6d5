//! One pass over the games.
//!
//! The games stay packed, at four bytes a position. Each epoch shuffles them and unpacks a share
//! at a time into a buffer of fixed size, whose positions are shuffled in turn.

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::Recipe;
use super::learner::Learner;
use super::model::Model;
use super::sample::Sample;
use crate::lab::adam::step_size;
use crate::lab::games::opening::rng_for;
use crate::lab::records::{Collection, Teaching};
use crate::progress::Progress;

/// About 700,000 positions, so a batch holds about one from each game.
const GAMES_UNPACKED: usize = 8192;

pub struct Trainer<'a> {
    games: &'a Collection,
    recipe: &'a Recipe,
    training: Vec<usize>,
    held_out: Vec<usize>,
    pool: ThreadPool,
    model: Model,
    /// One of each for a thread.
    buffers: Vec<Vec<Sample>>,
    gradients: Vec<Model>,
}

impl<'a> Trainer<'a> {
    pub fn new(games: &'a Collection, recipe: &'a Recipe, threads: usize) -> Result<Self> {
        let (training, held_out) = games.split();
        ensure!(!held_out.is_empty(), "{} games are too few to train on", games.len());
        let (pool, model) = (
            rayon::ThreadPoolBuilder::new().num_threads(threads).build()?,
            Model::zeroed(recipe.shape()?),
        );
        Ok(Self {
            games,
            recipe,
            training,
            held_out,
            pool,
            buffers: vec![Vec::new(); threads],
            gradients: vec![model.clone(); threads],
            model,
        })
    }

    pub fn games(&self) -> u64 {
        self.training.len() as u64
    }

    /// The mean loss, and the number of positions.
    pub fn run_epoch(
        &mut self,
        learner: &mut Learner,
        epoch: u32,
        progress: &Progress,
    ) -> (f64, usize) {
        let mut order = self.training.clone();
        order.shuffle(&mut rng_for(self.recipe.seed, 1 + u64::from(epoch)));
        let (shares, mut loss, mut positions) = (order.len().div_ceil(GAMES_UNPACKED), 0.0, 0);
        for share in 0..shares {
            let games = part(&order, share, shares);
            let unpacked = self.unpack(games);
            let batches = unpacked.div_ceil(self.recipe.batch as usize);
            let Self { pool, recipe, model, buffers, gradients, .. } = self;
            pool.install(|| {
                for batch in 0..batches {
                    learner.fold_into(model);
                    let work = buffers.par_iter().zip(&mut *gradients);
                    loss += work
                        .map(|(buffer, gradient)| {
                            model.learn(part(buffer, batch, batches), gradient)
                        })
                        .sum::<f64>();
                    let epochs_done = epoch as f32
                        + (share as f32 + batch as f32 / batches as f32) / shares as f32;
                    learner.step(
                        gradients,
                        step_size(recipe.rate, epochs_done / recipe.epochs as f32),
                        recipe.decay,
                    );
                }
            });
            positions += unpacked;
            progress.advance(games.len() as u64, || {
                format!("epoch {}, loss {:.6}", epoch + 1, loss / positions as f64)
            });
        }
        (loss / positions.max(1) as f64, positions)
    }

    pub fn held_out_loss(&mut self, learner: &Learner) -> f64 {
        learner.fold_into(&mut self.model);
        let (mut loss, mut positions) = (0.0, 0);
        for games in self.held_out.clone().chunks(GAMES_UNPACKED) {
            positions += self.unpack(games);
            loss += self.pool.install(|| {
                self.buffers.par_iter().map(|buffer| self.model.loss(buffer)).sum::<f64>()
            });
        }
        loss / positions.max(1) as f64
    }

    /// Fills the buffers with the positions of these games, shuffled, and counts them.
    fn unpack(&mut self, indices: &[usize]) -> usize {
        let (games, recipe, threads) = (self.games, self.recipe, self.buffers.len());
        let teaching =
            Teaching { result_weight: recipe.result_weight, hindsight: recipe.hindsight };
        let fill = |(thread, buffer): (usize, &mut Vec<Sample>)| {
            buffer.clear();
            let own = part(indices, thread, threads);
            for &index in own {
                games.get(index).for_each_lesson(teaching, |position, target| {
                    buffer.push(Sample::new(position, target));
                });
            }
            buffer.shuffle(&mut rng_for(recipe.seed, own.first().map_or(0, |&index| index as u64)));
            buffer.len()
        };
        self.pool.install(|| self.buffers.par_iter_mut().enumerate().map(fill).sum())
    }
}

/// One of `count` nearly equal parts.
fn part<T>(items: &[T], index: usize, count: usize) -> &[T] {
    &items[items.len() * index / count..items.len() * (index + 1) / count]
}
