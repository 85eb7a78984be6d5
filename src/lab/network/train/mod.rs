//! `farsight-lab train`: a network from self-play games, on the CPU.

pub mod checkpoint;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::loss::Loss;
use super::optimiser::{Optimiser, StepSize};
use super::sample::Sample;
use super::shape_args::ShapeArgs;
use super::trainer::{GAMES_UNPACKED, Trainer, part};
use crate::eval::nnue::{KingBuckets, Network, Shape, TILE};
use crate::files;
use crate::lab::games::records::{Collection, Labeller};
use crate::lab::support::adam::step_size;
use crate::lab::support::plot::{self, Panel};
use crate::lab::support::{fraction, lock_folder, seed};
use crate::progress::{Progress, Threads, say};
use crate::random::rng_for;
use checkpoint::{Checkpoint, Losses};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Game files from `selfplay`
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// The folder for network.nnue, loss.svg and the checkpoint; the same command resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Start from this network, which may be smaller, instead of from random weights of width 128
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    shape: ShapeArgs,
    /// Sets of output weights, chosen by the number of pieces [default: that of --from, or 8]
    #[arg(long)]
    buckets: Option<usize>,
    #[command(flatten)]
    recipe: Recipe,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Recipe {
    #[arg(skip)]
    width: usize,
    #[arg(skip)]
    buckets: usize,
    #[arg(skip)]
    #[serde(default = "one_tile")]
    motif_units: usize,
    #[arg(skip)]
    #[serde(default)]
    king_buckets: KingBuckets,
    /// Passes over the games
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Positions for each step
    #[arg(long, default_value_t = 8192, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// The first step size; it falls along a cosine to a hundredth of this
    #[arg(long, default_value_t = 0.004, value_parser = fraction)]
    rate: f32,
    /// How strongly weights are drawn towards zero
    #[arg(long, default_value_t = 0.3, value_parser = fraction)]
    decay: f32,
    /// With --from: the result is this share of that network, and the rest the trained one
    #[arg(long, default_value_t = 0.0, requires = "from", value_parser = fraction)]
    #[serde(default)]
    keep: f32,
    /// How much the result counts in the target; the searches' scores make up the rest
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    result_weight: f32,
    /// The λ of TD(λ): how much each later score in the game counts against the one before it
    #[arg(long, default_value_t = 0.7, value_parser = fraction)]
    hindsight: f32,
    /// Fixes the first weights and the order of the positions
    #[arg(long, default_value_t = 1, value_parser = seed())]
    seed: u64,
    /// Of the network that `--from` names.
    #[arg(skip)]
    from_checksum: Option<u32>,
}

fn one_tile() -> usize {
    TILE
}

impl Args {
    /// The recipe, with what the network to start from settles.
    fn recipe_for(&self, start: Option<&Network>) -> Result<Recipe> {
        let shape = start.map_or(Shape::plain(128, 8), |network| *network.shape());
        let Shape { width, motif_units, output_buckets, king_buckets } =
            self.shape.applied_to(shape)?;
        Ok(Recipe {
            width,
            motif_units,
            king_buckets,
            buckets: self.buckets.unwrap_or(output_buckets),
            from_checksum: start.map(Network::checksum),
            ..self.recipe.clone()
        })
    }
}

impl Recipe {
    fn shape(&self) -> Result<Shape> {
        let Self { width, motif_units, buckets, king_buckets, .. } = *self;
        Shape { width, motif_units, output_buckets: buckets, king_buckets }.checked()
    }
}

pub fn run(args: &Args) -> Result<()> {
    let start = args.from.as_deref().map(Network::load).transpose()?;
    let (recipe, network) = (&args.recipe_for(start.as_deref())?, args.out.join("network.nnue"));
    ensure!(
        args.from
            .as_ref()
            .is_none_or(|from| from.canonicalize().ok() != network.canonicalize().ok()),
        "the network that --from names would be overwritten; choose another --out"
    );
    let games = Collection::load(&args.games)?;
    let mut run = TrainingRun::new(&games, recipe, args.threads.count())?;
    let _lock = lock_folder(&args.out)?;
    let mut state = resume_or_start(&args.out, recipe, start.as_deref(), &games)?;

    let done = state.header.epochs.len() as u32;
    let games_left = u64::from(recipe.epochs.saturating_sub(done)) * run.training.len() as u64;
    let progress = Progress::new(games_left, "games");
    for epoch in done..recipe.epochs {
        let started = Instant::now();
        let loss = run.epoch(&mut state.optimiser, epoch, &progress)?;
        let speed = loss.samples as f64 / started.elapsed().as_secs_f64();
        if let Some(network) = start.as_ref().filter(|_| epoch + 1 == recipe.epochs) {
            // The two learned the accidents of different games, so their average beats either.
            let mut ancestor = state.optimiser.weights.clone();
            ancestor.inherit(network)?;
            state.optimiser.weights.blend(&ancestor, recipe.keep);
        }
        let (training, held_out) = (loss.mean(), run.held_out_loss(&state.optimiser)?);
        state.header.epochs.push(Losses { training, held_out });
        state.header.positions = loss.samples;
        files::write(&args.out.join("checkpoint"), state.to_bytes()?)?;
        export(&state, start.as_deref(), &args.out)?;
        progress.suspend(|| say!(
            "epoch {}: loss {training:.6}, held out {held_out:.6}, {} positions, {speed:.0} positions/s",
            epoch + 1,
            loss.samples
        ));
    }
    progress.finish();
    export(&state, start.as_deref(), &args.out)?;
    say!("The network is {}", network.display());
    Ok(())
}

fn resume_or_start(
    folder: &Path,
    recipe: &Recipe,
    start: Option<&Network>,
    games: &Collection,
) -> Result<Checkpoint> {
    let path = folder.join("checkpoint");
    let mut state =
        if path.exists() { Checkpoint::load(&path)? } else { Checkpoint::fresh(recipe)? };
    files::check_same_settings(folder, &state.header.recipe, recipe)?;
    let header = &mut state.header;
    // A run that is under way may take in the games that were played since it began.
    let other_games = header.games_checksum.is_some_and(|known| known != games.checksum());
    ensure!(
        !other_games || header.epochs.len() < recipe.epochs as usize,
        "{} holds a finished run on other games; choose another --out, with --from to go on from it",
        folder.display()
    );
    header.games_checksum = Some(games.checksum());
    if let Some(network) = start.filter(|_| header.epochs.is_empty()) {
        state.optimiser.weights.inherit(network)?;
    }
    Ok(state)
}

/// The games of a run. They are shuffled for each epoch, and read a share at a time.
struct TrainingRun<'a> {
    games: &'a Collection,
    recipe: &'a Recipe,
    training: Vec<usize>,
    held_out: Vec<usize>,
    trainer: Trainer,
}

impl<'a> TrainingRun<'a> {
    fn new(games: &'a Collection, recipe: &'a Recipe, threads: usize) -> Result<Self> {
        let (training, held_out) = games.split();
        ensure!(!held_out.is_empty(), "{} games are too few to train on", games.len());
        Ok(Self { games, recipe, training, held_out, trainer: Trainer::new(threads)? })
    }

    fn epoch(
        &mut self,
        optimiser: &mut Optimiser,
        epoch: u32,
        progress: &Progress,
    ) -> Result<Loss> {
        let (recipe, mut order) = (self.recipe, self.training.clone());
        let mut rng = rng_for(recipe.seed, 1 + u64::from(epoch));
        order.shuffle(&mut rng);
        let (shares, mut loss) = (order.len().div_ceil(GAMES_UNPACKED), Loss::default());
        for share in 0..shares {
            let games = part(&order, share, shares);
            let mut samples = self.unpack(games)?;
            samples.shuffle(&mut rng);
            let schedule = |done: f32| {
                let epochs = epoch as f32 + (share as f32 + done) / shares as f32;
                StepSize {
                    rate: step_size(recipe.rate, epochs / recipe.epochs as f32),
                    decay: recipe.decay,
                }
            };
            loss.add(self.trainer.train(optimiser, &mut samples, recipe.batch as usize, schedule));
            let note = || format!("epoch {}, loss {:.6}", epoch + 1, loss.mean());
            progress.advance(games.len() as u64, note);
        }
        Ok(loss)
    }

    fn held_out_loss(&mut self, optimiser: &Optimiser) -> Result<f64> {
        let mut loss = Loss::default();
        for games in self.held_out.chunks(GAMES_UNPACKED) {
            let samples = self.unpack(games)?;
            loss.add(self.trainer.loss(&optimiser.weights, &samples));
        }
        Ok(loss.mean())
    }

    fn unpack(&self, games: &[usize]) -> Result<Vec<Sample>> {
        let labeller = Labeller::new(self.recipe.hindsight, self.recipe.result_weight);
        Ok(self.trainer.unpack(&self.games.read(games)?, &labeller, &self.recipe.shape()?))
    }
}

fn export(state: &Checkpoint, start: Option<&Network>, folder: &Path) -> Result<()> {
    let Checkpoint { header, optimiser } = state;
    let learned = if header.recipe.keep < 1.0 { header.positions } else { 0 };
    let positions = start.map_or(0, Network::positions).saturating_add(learned);
    files::write(&folder.join("network.nnue"), optimiser.weights.quantise(positions)?.to_bytes())?;

    let curve = |name: &str, loss: fn(&Losses) -> f64| {
        (name.to_owned(), plot::numbered(header.epochs.iter().map(loss)))
    };
    let lines = vec![
        curve("training games", |losses| losses.training),
        curve("held-out games", |losses| losses.held_out),
    ];
    files::write(
        &folder.join("loss.svg"),
        plot::draw("epoch", &[Panel { title: "Mean squared error".to_owned(), lines }], &[])?,
    )
}
