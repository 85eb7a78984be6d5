//! `farsight-lab fit-wdl`: the win model under which the results of games are likeliest.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::eval::wdl::{WinModel, fullness};
use crate::files::{Kind, Output};
use crate::lab::games::records::Collection;
use crate::params::{Group, Params, Spec};
use crate::score::Score;

/// Larger scores are all but won, and say little about the curve's middle.
const LARGEST_LEAD: i32 = 800;
const FULLNESS_STEPS: f64 = 12.0;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Game files from `selfplay`; the more nodes a move, the nearer the model is to real play
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// The parameter file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

/// The mover's losses, draws and wins, by the fullness of the board and the score.
type Results = BTreeMap<(u8, Score), [u32; 3]>;

pub fn run(args: &Args) -> Result<()> {
    let output = Output::check(&args.out, Kind::Params, &args.games)?;
    let mut results = Results::new();
    for record in Collection::load(&args.games)?.iter() {
        let record = record?;
        record.replay(|_, position, _, score| {
            if score.get().abs() <= LARGEST_LEAD {
                let cell = ((fullness(position) * FULLNESS_STEPS).round() as u8, score);
                results.entry(cell).or_default()
                    [usize::from(record.outcome.half_points(position.turn()))] += 1;
            }
        });
    }
    ensure!(!results.is_empty(), "there are no positions to fit to");
    let text = fit(&results).to_toml(|spec| spec.group == Group::Wdl);
    output.say(text.trim_end());
    output.write(text)
}

/// With four numbers to find, it is enough to step each for as long as that helps.
fn fit(results: &Results) -> Params {
    let mut best = Params::default();
    let mut lowest = surprise(&best, results);
    for step in [32, 8, 2, 1] {
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for (spec, step) in
                Spec::in_group(Group::Wdl).flat_map(|spec| [(spec, step), (spec, -step)])
            {
                let mut trial = best.clone();
                spec.set(&mut trial, spec.get(&best) + step);
                let surprise = surprise(&trial, results);
                if surprise < lowest {
                    (best, lowest, improved) = (trial, surprise, true);
                }
            }
        }
    }
    best
}

/// The negative logarithm of the results' likelihood.
fn surprise(params: &Params, results: &Results) -> f64 {
    let of_cell = |(&(fullness, score), counts): (&(u8, Score), &[u32; 3])| {
        let model = WinModel::new(&params.wdl, f64::from(fullness) / FULLNESS_STEPS);
        let (loss, win) = (model.win_chance(-score), model.win_chance(score));
        let chances = [loss, 1.0 - loss - win, win].into_iter().zip(counts);
        chances.map(|(chance, &count)| -f64::from(count) * chance.max(1e-12).ln()).sum::<f64>()
    };
    results.iter().map(of_cell).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::params::WdlParams;

    #[test]
    fn the_model_behind_the_results_is_recovered() {
        let truth = WdlParams {
            even_odds_bare: 260,
            even_odds_full: 90,
            spread_bare: 70,
            spread_full: 140,
            ..Params::default().wdl
        };
        let cells = [0, 12].into_iter().flat_map(|fullness| {
            (-30..=30).map(move |lead| (fullness, Score::from_eval(20 * lead)))
        });
        let counts = |fullness: u8, score: Score| {
            WinModel::new(&truth, f64::from(fullness) / FULLNESS_STEPS).per_mille(-score)
        };
        assert_eq!(fit(&cells.map(|cell| (cell, counts(cell.0, cell.1))).collect()).wdl, truth);
    }
}
