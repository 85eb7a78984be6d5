//! `farsight-lab evolve`: parameters bred by a genetic algorithm.
//!
//! A chromosome's fitness is its score against the base. Once that no longer tells the pool's best
//! apart, or no longer rises, the best becomes the base and the pool starts over.

mod breeding;
mod race;

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Common, RunHistory, TuningRun, params_label};
use crate::lab::games::genes::Chromosome;
use crate::params::Params;
use crate::progress::Progress;
use crate::random::rng_for;
use race::{Entrant, Race};

/// The base is outgrown when the worse half of the pool scores this much against it too.
const OUTGROWN: f64 = 0.6;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to breed: material, classical, search, or names, separated by commas
    #[arg(long, default_value = "material")]
    genes: String,
    /// The first opponent: defaults, random, or a parameter file
    #[arg(long, default_value = "defaults")]
    base: String,
    /// Draw the first pool round these values: defaults, or a parameter file [default: anywhere]
    #[arg(long)]
    around: Option<String>,
    #[command(flatten)]
    settings: EvolveSettings,
    #[command(flatten)]
    common: Common,
}

#[derive(Debug, Serialize, clap::Args)]
struct EvolveSettings {
    /// Chromosomes in the pool
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u32).range(4..=10_000))]
    population: u32,
    /// Games for a chromosome in a generation, unless it is clearly unfit
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u32).range(2..=100_000))]
    games: u32,
    /// Generations to breed
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    generations: u32,
    /// Generations without a fitter champion after which the pool starts over
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    patience: u32,
    /// The furthest that a pool drawn round given values strays, as a share of each range
    #[arg(long, default_value_t = 0.5, value_parser = crate::lab::support::fraction)]
    spread: f32,
}

/// The settings, with where the run starts from.
#[derive(Serialize)]
struct Origin<'a> {
    base: Option<String>,
    around: Option<String>,
    #[serde(flatten)]
    settings: &'a EvolveSettings,
}

#[derive(Serialize, Deserialize)]
struct EvolveState {
    base: Chromosome,
    pool: Vec<Chromosome>,
    /// The fittest against this base, with the games that have confirmed it.
    champion: Option<Entrant>,
    generations_stuck: u32,
    games: u64,
    history: Vec<Generation>,
}

#[derive(Serialize, Deserialize)]
struct Generation {
    games: u64,
    median: f64,
    champion: f64,
    best: Chromosome,
    new_base: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let Args { genes, settings, common, .. } = args;
    let (base, around) = ((args.base != "random").then_some(&*args.base), args.around.as_deref());
    let label = |source| source_file(source).map_or_else(|| Ok(source.to_owned()), params_label);
    let origin = Origin {
        base: base.map(label).transpose()?,
        around: around.map(label).transpose()?,
        settings,
    };
    let (run, saved) = TuningRun::open("evolve", common, genes, origin)?;
    let mut state = saved.map_or_else(|| EvolveState::new(&run, base, around, settings), Ok)?;
    run.check_state(
        state.pool.len() == settings.population as usize
            && state.chromosomes().all(|values| run.genes.admit(values)),
    )?;

    let progress = Progress::new(
        u64::from(settings.generations).saturating_sub(state.history.len() as u64),
        "generations",
    );
    run.save(&state, state.best(), &state.history())?;
    while state.history.len() < settings.generations as usize {
        state.breed_generation(&run, settings)?;
        run.save(&state, state.best(), &state.history())?;
        progress.advance(1, || format!("{} games", state.games));
    }
    progress.finish();
    run.conclude(state.best(), state.games);
    Ok(())
}

/// The file that `--base` or `--around` names.
fn source_file(source: &str) -> Option<&Path> {
    (source != "defaults").then_some(Path::new(source))
}

impl EvolveState {
    fn new(
        run: &TuningRun,
        base: Option<&str>,
        around: Option<&str>,
        settings: &EvolveSettings,
    ) -> Result<Self> {
        let (genes, mut rng) = (&run.genes, rng_for(!run.seed, 0));
        let values =
            |source| Params::load_or_default(source_file(source)).map(|params| genes.read(&params));
        let base = base.map_or_else(|| Ok(breeding::random(genes, &mut rng)), values)?;
        let pool = match around.map(values).transpose()? {
            Some(centre) => breeding::scatter(genes, &centre, settings, &mut rng),
            None => (0..settings.population).map(|_| breeding::random(genes, &mut rng)).collect(),
        };
        Ok(Self { base, pool, champion: None, generations_stuck: 0, games: 0, history: Vec::new() })
    }

    fn chromosomes(&self) -> impl Iterator<Item = &Chromosome> {
        let champion = self.champion.iter().map(|champion| &champion.chromosome);
        let past = self.history.iter().map(|generation| &generation.best);
        self.pool.iter().chain([&self.base]).chain(champion).chain(past)
    }

    /// The champion, once it clearly beats the base.
    fn best(&self) -> &Chromosome {
        self.champion
            .as_ref()
            .filter(|champion| champion.beats_base())
            .map_or(&self.base, |champion| &champion.chromosome)
    }

    fn breed_generation(&mut self, run: &TuningRun, settings: &EvolveSettings) -> Result<()> {
        let number = self.history.len() as u64 + 1;
        let mut race = Race::new(run, &self.base, number, settings.games.div_ceil(2));
        let ranked = race.rank(std::mem::take(&mut self.pool))?;
        let (champion, is_new) = race.crown(&ranked, self.champion.take())?;
        self.games += race.games;
        self.generations_stuck = if is_new { 0 } else { self.generations_stuck + 1 };

        let outgrown = ranked[ranked.len() * 3 / 4].fitness() >= OUTGROWN;
        let start_over = outgrown || self.generations_stuck >= settings.patience;
        let (median, fitness) = (ranked[ranked.len() / 2].fitness(), champion.fitness());
        let mut rng = rng_for(!run.seed, number);
        self.pool = breeding::offspring(&run.genes, &champion.chromosome, &ranked, &mut rng);
        self.champion = Some(champion);

        let best = self.best().clone();
        let new_base = start_over && best != self.base;
        if start_over {
            self.pool = breeding::scatter(&run.genes, &best, settings, &mut rng);
            (self.base, self.generations_stuck) = (best.clone(), 0);
            // A champion that leads, though not yet clearly, may go on proving itself.
            self.champion.take_if(|champion| new_base || champion.fitness() <= 0.5);
        }
        self.history.push(Generation {
            games: self.games,
            median,
            champion: fitness,
            best,
            new_base,
        });
        Ok(())
    }

    fn history(&self) -> RunHistory<'_> {
        let rows = || self.history.iter();
        RunHistory {
            step: "generation",
            scores: vec![
                ("champion".to_owned(), rows().map(|row| row.champion).collect()),
                ("median".to_owned(), rows().map(|row| row.median).collect()),
            ],
            games: rows().map(|row| row.games).collect(),
            chromosomes: rows().map(|row| &row.best[..]).collect(),
            base_changes: Some(rows().map(|row| row.new_base).collect()),
        }
    }
}
