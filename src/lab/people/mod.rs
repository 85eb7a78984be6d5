//! Learning how people play, from a table of rated games.

mod attention;
mod choice;
pub mod grades;
pub mod measure;
mod openings;
mod policy;
pub mod puzzles;
mod rated_game;
mod rated_games;
pub mod ratings;
mod referee;
mod theory;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::ValueEnum;

use super::games::player::PlayerArgs;
use crate::files::{Kind, Output};
use crate::human::attention::ATTENTION_FEATURE_NAMES;
use crate::human::policy::GROUP;
use crate::human::{Human, MAX_WIDTH, Model};
use crate::lab::support::adam::{Moments, step_size};
use crate::progress::Threads;
use rated_games::{RatedGames, by_band};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Tables of rated games, with the columns white_elo, black_elo and moves, and maybe clocks,
    /// time_control and result
    #[arg(value_name = "TSV", required = true)]
    games: Vec<PathBuf>,
    /// The model to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The parts to fit; the others are kept
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "policy,second-policy,theory,attention,choice"
    )]
    parts: Vec<Part>,
    /// Take the parts that are kept from this model instead of the embedded one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Passes over the games, for the policy
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The policy's hidden units, in steps of 48
    #[arg(long, default_value_t = 144, value_parser = parse_width)]
    width: usize,
    /// Those of the second policy
    #[arg(long, default_value_t = 192, value_parser = parse_width)]
    second_width: usize,
    /// Positions from each rating band for the choice and for attention, separated by commas; the
    /// last number serves the rest
    #[arg(long, value_delimiter = ',', default_value = "30000")]
    positions: Vec<NonZeroUsize>,
    #[command(flatten)]
    threads: Threads,
}

fn parse_width(text: &str) -> Result<usize, String> {
    let width = text.parse().ok().filter(|it| (1..=MAX_WIDTH).contains(it) && it % GROUP == 0);
    width.ok_or(format!("it must be a multiple of {GROUP}, up to {MAX_WIDTH}"))
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    Policy,
    SecondPolicy,
    Theory,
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
    let output = Output::check(&args.out, Kind::People, args.model.iter().chain(&args.games))?;
    let mut model = match Part::value_variants().iter().all(|part| args.parts.contains(part)) {
        true => Model::default(),
        false => Arc::unwrap_or_clone(Model::load_or_embedded(args.model.as_deref())?),
    };
    let (table, threads) = (RatedGames::load(&args.games)?, args.threads.count());
    let positions = by_band(&Vec::from_iter(args.positions.iter().map(|count| count.get())));
    if args.parts.contains(&Part::Policy) {
        model.policy = policy::train(&table, args.width, args.epochs, 0, threads)?;
    }
    if args.parts.contains(&Part::SecondPolicy) {
        model.second_policy = policy::train(&table, args.second_width, args.epochs, 1, threads)?;
    }
    if args.parts.iter().any(|part| matches!(part, Part::Policy | Part::SecondPolicy)) {
        policy::report(&model, &table, threads)?;
    }
    if args.parts.contains(&Part::Theory) {
        model.theory = theory::fit(&table)?;
    }
    if args.parts.contains(&Part::Attention) {
        model.attention = attention::fit(&table, positions, threads)?;
        for (name, weight) in ATTENTION_FEATURE_NAMES.iter().zip(model.attention) {
            output.say(format!("  {weight:+.2}  {name}"));
        }
    }
    if args.parts.contains(&Part::Choice) {
        choice::fit(&table, &mut model, positions, threads)?;
    }
    output.write(model.to_bytes())
}

fn mean(figures: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let (sum, count) = figures
        .into_iter()
        .fold((0.0, 0.0), |(sum, count), figure| (sum + figure.into(), count + 1.0));
    sum / f64::max(count, 1.0)
}

/// The mean of some figures from 0 to 1, in percent.
fn percent(figures: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    100.0 * mean(figures)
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
