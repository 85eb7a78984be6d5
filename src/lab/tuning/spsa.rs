//! `farsight-lab spsa`: simultaneous perturbation stochastic approximation.
//!
//! Every gene is nudged up or down at random. The nudged set plays its mirror image, and the values
//! move a little towards whichever won. Genes that matter drift; the others only jitter.

use anyhow::Result;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Common, RunHistory, TuningRun};
use crate::lab::games::duel::Pairing;
use crate::lab::games::genes::{Chromosome, Gene};
use crate::progress::Progress;
use crate::random::rng_for;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to tune: material, classical, search, clock, or names, separated by commas
    #[arg(long, default_value = "search")]
    genes: String,
    #[command(flatten)]
    settings: SpsaSettings,
    #[command(flatten)]
    common: Common,
}

#[derive(Debug, Serialize, clap::Args)]
struct SpsaSettings {
    /// Steps to take
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    iterations: u32,
    /// Pairs of games for each step
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pairs: u32,
    /// The size of a nudge, as a share of the gene's range
    #[arg(long, default_value_t = 0.08, value_parser = crate::lab::support::fraction)]
    nudge: f32,
    /// The share of a nudge that one win moves a gene by; it falls to a tenth of this
    #[arg(long, default_value_t = 0.02, value_parser = crate::lab::support::fraction)]
    rate: f32,
}

#[derive(Serialize, Deserialize)]
struct SpsaState {
    values: Vec<f64>,
    /// The rounded values after each iteration.
    path: Vec<Chromosome>,
}

/// A nudge below one would be lost in rounding.
pub fn nudge_size(span: i32, share: f32) -> f64 {
    (f64::from(span) * f64::from(share)).max(1.0)
}

pub fn run(Args { genes, settings, common }: &Args) -> Result<()> {
    let (run, saved) = TuningRun::open("spsa", common, genes, settings)?;
    let genes = &run.genes;
    let start = genes.read(run.params());
    let mut state = saved.unwrap_or_else(|| SpsaState {
        values: start.iter().map(|&value| value.into()).collect(),
        path: Vec::new(),
    });
    run.check_state(
        state.values.len() == start.len()
            && state.values.iter().all(|value| value.is_finite())
            && state.path.iter().all(|values| genes.admit(values)),
    )?;
    let games_each = 2 * u64::from(settings.pairs);
    let progress = Progress::new(
        u64::from(settings.iterations).saturating_sub(state.path.len() as u64),
        "iterations",
    );
    loop {
        let best = state.path.last().unwrap_or(&start);
        let games = (1..=state.path.len() as u64).map(|done| done * games_each).collect();
        let chromosomes = state.path.iter().map(Vec::as_slice).collect();
        run.save(
            &state,
            best,
            &RunHistory {
                step: "iteration",
                scores: Vec::new(),
                games,
                chromosomes,
                base_changes: None,
            },
        )?;
        if state.path.len() >= settings.iterations as usize {
            progress.finish();
            run.conclude(best, state.path.len() as u64 * games_each);
            return Ok(());
        }
        iterate(&run, settings, &mut state)?;
        progress.advance(1, String::new);
    }
}

fn iterate(run: &TuningRun, settings: &SpsaSettings, state: &mut SpsaState) -> Result<()> {
    let (number, pairs) = (state.path.len() as u64, settings.pairs as usize);
    let mut rng = rng_for(!run.seed, number);
    let mut nudge = |gene: &Gene| {
        nudge_size(gene.span(), settings.nudge) * if rng.random() { 1.0 } else { -1.0 }
    };
    let nudges: Vec<Vec<f64>> =
        (0..pairs).map(|_| run.genes.iter().map(&mut nudge).collect()).collect();
    let nudged = |nudges: &[f64], sign: f64| -> Chromosome {
        state
            .values
            .iter()
            .zip(nudges)
            .map(|(value, nudge)| (value + sign * nudge).round() as i32)
            .collect()
    };
    let chromosomes =
        nudges.iter().flat_map(|nudges| [nudged(nudges, 1.0), nudged(nudges, -1.0)]).collect();
    let pairing = |pair| Pairing {
        sides: [2 * pair, 2 * pair + 1],
        opening: number * pairs as u64 + pair as u64,
    };
    let results = run.play(chromosomes, (0..pairs).map(pairing).collect())?;

    let rate =
        f64::from(settings.rate) * (1.0 - 0.9 * number as f64 / f64::from(settings.iterations));
    for (index, (gene, value)) in run.genes.iter().zip(&mut state.values).enumerate() {
        let pull: f64 = nudges
            .iter()
            .zip(&results)
            .map(|(nudges, &result)| nudges[index] * (f64::from(result) - 2.0))
            .sum();
        *value = (*value + rate * pull)
            .clamp((*gene.range().start()).into(), (*gene.range().end()).into());
    }
    state.path.push(state.values.iter().map(|value| value.round() as i32).collect());
    Ok(())
}
