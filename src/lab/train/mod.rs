//! `farsight-lab train`: a network from self-play games, on the CPU.

pub mod checkpoint;
mod epoch;
pub mod learner;
mod model;
mod sample;
mod sharing;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::plot::{self, Panel};
use super::records::Collection;
use crate::eval::nnue::{Network, Shape};
use crate::files;
use crate::progress::{Progress, Threads, say};
use checkpoint::{Checkpoint, Losses};
use epoch::Trainer;
use model::Model;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Game files from `selfplay`
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// The folder for network.nnue, loss.svg and the checkpoint; the same command resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Start from this network, which may be narrower, instead of from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The size of each side's accumulator, a multiple of 64 [default: that of --from, or 128]
    #[arg(long)]
    width: Option<usize>,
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
    #[arg(skip = 128usize)]
    width: usize,
    #[arg(skip = 8usize)]
    buckets: usize,
    /// Passes over the games
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Positions for each step
    #[arg(long, default_value_t = 8192, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// The first step size; it falls along a cosine to a hundredth of this
    #[arg(long, default_value_t = 0.004, value_parser = super::fraction)]
    rate: f32,
    /// How strongly weights are drawn towards zero
    #[arg(long, default_value_t = 0.3, value_parser = super::fraction)]
    decay: f32,
    /// With --from: the share of that network's weights in the last ones, which are an average
    #[arg(long, default_value_t = 0.0, requires = "from", value_parser = super::fraction)]
    #[serde(default)]
    keep: f32,
    /// How much the result counts in the target; the searches' scores make up the rest
    #[arg(long, default_value_t = 0.05, value_parser = super::fraction)]
    result_weight: f32,
    /// How much each later score in the game counts against the one before it
    #[arg(long, default_value_t = 0.7, value_parser = super::fraction)]
    hindsight: f32,
    /// Fixes the first weights and the order of the positions
    #[arg(long, default_value_t = 1, value_parser = super::seed())]
    seed: u64,
    /// Of the network that `--from` names.
    #[arg(skip)]
    from_checksum: Option<u32>,
}

impl Args {
    /// The recipe, with what the network to start from settles.
    fn recipe_for(&self, start: Option<&Network>) -> Recipe {
        let (shape, recipe) = (start.map(Network::shape), self.recipe.clone());
        Recipe {
            width: self.width.or(shape.map(Shape::width)).unwrap_or(recipe.width),
            buckets: self.buckets.or(shape.map(Shape::buckets)).unwrap_or(recipe.buckets),
            from_checksum: start.map(Network::checksum),
            ..recipe
        }
    }
}

impl Recipe {
    fn shape(&self) -> Result<Shape> {
        Shape::new(self.width, self.buckets)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let start =
        args.from.as_deref().map(|path| Network::load_or_embedded(Some(path))).transpose()?;
    let recipe = &args.recipe_for(start.as_deref());
    let path = args.out.join("checkpoint");
    let mut state =
        if path.exists() { Checkpoint::load(&path)? } else { Checkpoint::fresh(recipe)? };
    files::check_same_settings(&args.out, &state.recipe, recipe)?;
    if let Some(network) = &start
        && state.epochs.is_empty()
    {
        state.learner.inherit(network)?;
    }
    let games = Collection::load(&args.games)?;
    let mut trainer = Trainer::new(&games, recipe, args.threads.count())?;
    files::create_folder(&args.out)?;

    let done = state.epochs.len() as u32;
    let progress =
        Progress::new(u64::from(recipe.epochs.saturating_sub(done)) * trainer.games(), "games");
    for epoch in done..recipe.epochs {
        let started = Instant::now();
        let (training, positions) = trainer.run_epoch(&mut state.learner, epoch, &progress);
        let speed = positions as f64 / started.elapsed().as_secs_f64();
        if let Some(network) = &start
            && epoch + 1 == recipe.epochs
        {
            state.learner.blend(network, recipe.keep)?;
        }
        let held_out = trainer.held_out_loss(&state.learner);
        state.epochs.push(Losses { training, held_out });
        files::write(&path, state.to_bytes()?)?;
        export(&state, &args.out)?;
        progress.suspend(|| say!(
            "epoch {}: loss {training:.6}, held out {held_out:.6}, {positions} positions, {speed:.0} positions/s",
            epoch + 1
        ));
    }
    progress.finish();
    export(&state, &args.out)?;
    say!("The network is {}", args.out.join("network.nnue").display());
    Ok(())
}

fn export(state: &Checkpoint, folder: &Path) -> Result<()> {
    let mut model = Model::zeroed(state.learner.shape);
    state.learner.fold_into(&mut model);
    files::write(&folder.join("network.nnue"), model.quantise()?.to_bytes())?;

    let curve = |name: &str, loss: fn(&Losses) -> f64| {
        (name.to_owned(), state.epochs.iter().map(loss).collect())
    };
    let lines = vec![
        curve("training games", |losses| losses.training),
        curve("held-out games", |losses| losses.held_out),
    ];
    files::write(
        &folder.join("loss.svg"),
        plot::draw("epoch", &[Panel { title: "Mean squared error".to_owned(), lines }], &[]),
    )
}
