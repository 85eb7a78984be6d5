//! Learning how people play, from a table of rated games.

mod attention;
mod choice;
pub mod measure;
mod policy;
pub mod puzzles;
mod referee;
mod rows;
mod table;

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::ValueEnum;

use super::games::player::PlayerArgs;
use crate::files::{Kind, Output};
use crate::human::attention::ATTENTION_FEATURE_NAMES;
use crate::human::choice::feature_names;
use crate::human::{Human, Model};
use crate::lab::support::adam::{Moments, step_size};
use crate::progress::Threads;
use table::RatedGames;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Rated games: tab-separated, with the columns white_elo, black_elo, moves and maybe clocks
    #[arg(value_name = "TSV")]
    games: PathBuf,
    /// The model to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The parts to fit; the others are kept
    #[arg(long, value_delimiter = ',', default_value = "policy,attention,choice")]
    parts: Vec<Part>,
    /// Take the parts that are kept from this model instead of the embedded one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Passes over the games, for the policy
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Positions from each rating band for the choice; ten times as many are sifted for attention
    #[arg(long, default_value_t = 3000, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    Policy,
    Attention,
    Choice,
}

/// The player that a test examines.
#[derive(Debug, clap::Args)]
struct Subject {
    /// Use this model instead of the embedded one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    player: PlayerArgs,
}

impl Subject {
    /// Reads the files once, and gives a means to make that player for each thread.
    fn load(&self) -> Result<impl Fn() -> Human> {
        let (model, player) =
            (Model::load_or_embedded(self.model.as_deref())?, self.player.load()?);
        Ok(move || Human::new(Arc::clone(&model), &player.evaluation, Arc::clone(&player.params)))
    }
}

/// `farsight-lab fit-human`.
pub fn run(args: &Args) -> Result<()> {
    let output = Output::check(&args.out, Kind::People, args.model.iter().chain([&args.games]))?;
    let mut model = match Part::value_variants().iter().all(|part| args.parts.contains(part)) {
        true => Model::default(),
        false => Arc::unwrap_or_clone(Model::load_or_embedded(args.model.as_deref())?),
    };
    let (table, threads, positions) =
        (RatedGames::load(&args.games)?, args.threads.count(), args.positions as usize);
    if args.parts.contains(&Part::Policy) {
        model.policy = policy::train(&table, args.epochs, threads)?;
    }
    if args.parts.contains(&Part::Attention) {
        model.attention = attention::fit(&table, 10 * positions, threads)?;
        show(&output, &ATTENTION_FEATURE_NAMES, &model.attention);
    }
    if args.parts.contains(&Part::Choice) {
        model.choice = choice::fit(&table, Arc::new(model.clone()), positions, threads)?;
        show(&output, &feature_names(), &model.choice);
    }
    output.write(model.to_bytes())
}

fn show(output: &Output, names: &[impl Display], weights: &[f32]) {
    names
        .iter()
        .zip(weights)
        .for_each(|(name, weight)| output.say(format!("  {weight:+.2}  {name}")));
}

/// The mean of some figures from 0 to 1, in percent.
fn percent(figures: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let (sum, count) = figures
        .into_iter()
        .fold((0.0, 0.0), |(sum, count), figure| (sum + figure.into(), count + 1.0));
    100.0 * sum / f64::max(count, 1.0)
}

/// The few weights under which the observations are likeliest. `add_slope` adds one observation's
/// gradient of the negative log-likelihood. A `pull` towards zero settles what they leave open.
fn most_likely<const N: usize, T>(
    observations: &[T],
    pull: [f32; N],
    add_slope: impl Fn(&[f32; N], &T, &mut [f32; N]),
) -> [f32; N] {
    const STEPS: u16 = 600;
    let (mut weights, mut moments) = ([0.0; N], Moments::new(N));
    for step in 0..STEPS {
        let mut gradient = std::array::from_fn(|index| pull[index] * weights[index]);
        observations.iter().for_each(|observation| add_slope(&weights, observation, &mut gradient));
        moments.step(
            &mut weights,
            &gradient,
            step_size(0.1, f32::from(step) / f32::from(STEPS)),
            0.0,
        );
    }
    weights
}
