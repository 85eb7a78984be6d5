//! `farsight-lab test-ratings`: the coach's estimates of ratings beside the true ones.

use std::path::PathBuf;

use anyhow::Result;

use super::rated_games::{Portion, RatedGames};
use super::{mean, percent};
use crate::chess::Color;
use crate::coach::Evidence;
use crate::human::Model;
use crate::parallel;
use crate::progress::{Threads, say};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Rated games, as for fit-human
    #[arg(value_name = "TSV", required = true)]
    games: Vec<PathBuf>,
    /// Games to take
    #[arg(long, default_value_t = 2000)]
    count: usize,
    /// Measure on the validation games instead of the test games
    #[arg(long)]
    validation: bool,
    /// Use this model instead of the embedded one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args) -> Result<()> {
    let (model, table) =
        (Model::load_or_embedded(args.model.as_deref())?, RatedGames::load(&args.games)?);
    let numbers =
        table.numbers(&[if args.validation { Portion::Validation } else { Portion::Test }]);
    let (count, mut sides) = (args.count.min(numbers.len()), Vec::new());
    let work = |(): &mut (), job| {
        let rated = table.game(numbers[job as usize * numbers.len() / count])?;
        let (game, situation) = (rated.until(rated.moves.len()), |ply, _, rating| {
            rated.situation(ply).between(rating, rating)
        });
        let evidence = |side| Evidence::of(&model, &game, side, situation);
        Ok([
            (evidence(Color::White), rated.ratings[0].get()),
            (evidence(Color::Black), rated.ratings[1].get()),
        ])
    };
    parallel::in_order(
        0..count as u64,
        args.threads.count(),
        || Ok(()),
        work,
        |both| {
            sides.extend(both);
            Ok(true)
        },
    )?;
    report("one game", &sides);

    // The tables name no players, so ten sides of nearly one rating stand for one.
    sides.sort_by_key(|&(_, elo)| elo);
    let together = |ten: &[(Evidence, i32); 10]| {
        let mut sum = Evidence::default();
        ten.iter().for_each(|&(evidence, _)| sum += evidence);
        (sum, ten[5].1)
    };
    report("ten games", &Vec::from_iter(sides.as_chunks().0.iter().map(together)));
    Ok(())
}

fn report(name: &str, sides: &[(Evidence, i32)]) {
    let estimates = Vec::from_iter(sides.iter().map(|(evidence, elo)| (evidence.estimate(), *elo)));
    let average = mean(sides.iter().map(|it| it.1));
    let error = mean(estimates.iter().map(|(it, elo)| (it.rating.get() - elo).abs()));
    let plain = mean(sides.iter().map(|it| (f64::from(it.1) - average).abs()));
    let held = percent(
        estimates
            .iter()
            .map(|(it, elo)| (it.interval[0].get()..=it.interval[1].get()).contains(elo)),
    );
    say!(
        "From {name}, {} times: mean error {error:.0}, which is {:.2} of the {plain:.0} of guessing the average; {held:.1}% of the intervals hold",
        sides.len(),
        error / plain
    );
}
