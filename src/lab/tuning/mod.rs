//! Tuning parameters: by fits to games, and by play with a genetic algorithm or SPSA.
//!
//! A run by play goes in steps, each fixed by the seed, the step's number and the state before it.
//! The state is saved after each, so a run that is killed resumes and ends with the same bytes.

pub mod evolve;
pub mod fit;
pub mod fit_wdl;
mod history;
pub mod list;
pub mod spsa;
pub mod trial;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::games::duel::{Duels, Pairing};
use super::games::genes::{Chromosome, Genes};
use super::games::pace::Pace;
use super::games::player::PlayerArgs;
use super::games::{Runner, Venue};
use crate::eval::Evaluation;
use crate::files;
use crate::params::Params;
use crate::progress::say;
use history::RunHistory;

const VERSION: i64 = 1;

/// The arguments of every run by play.
#[derive(Debug, clap::Args)]
struct Common {
    /// The folder for the run's results; the same command resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Fixes the whole run, on any number of threads or machines
    #[arg(long, default_value_t = 1, value_parser = crate::lab::support::seed())]
    seed: u64,
    #[command(flatten)]
    pace: Pace,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    venue: Venue,
}

/// What was asked for. It leaves out the defaults and the embedded network, which change from
/// release to release, so that a later one can go on with the run.
#[derive(Serialize)]
struct Identity<'a, Settings> {
    tuner: &'a str,
    genes: &'a str,
    seed: u64,
    #[serde(flatten)]
    pace: Pace,
    classical: bool,
    network: Option<String>,
    params: Option<String>,
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Serialize, Deserialize)]
struct Saved<Settings, State> {
    version: i64,
    /// By name, since a group may grow.
    genes: Genes,
    settings: Settings,
    state: State,
}

/// Names a file by its contents, so that it may move but not change during a run.
fn file_label(checksum: u32) -> String {
    format!("file with checksum {checksum:08x}")
}

fn params_label(path: &Path) -> Result<String> {
    Params::load(path, &drop)?;
    Ok(file_label(crc32fast::hash(&fs::read(path)?)))
}

/// A run's folder, and the means to play its games.
struct TuningRun {
    folder: PathBuf,
    identity: toml::Table,
    genes: Genes,
    seed: u64,
    pace: Pace,
    runner: Runner,
    _lock: File,
}

impl TuningRun {
    /// Also returns the saved state, if the folder holds this very run.
    fn open<State: DeserializeOwned>(
        tuner: &str,
        common: &Common,
        gene_words: &str,
        settings: impl Serialize,
    ) -> Result<(Self, Option<State>)> {
        let Common { out: folder, seed, pace, .. } = common;
        let genes = Genes::parse(gene_words).context("cannot use --genes")?;
        genes.check_pace(*pace)?;
        ensure!(
            common.player.network.is_none() || !genes.need_classical(),
            "these genes have no effect on a network"
        );
        let classical = common.player.classical || genes.need_classical();
        let player = PlayerArgs { classical, ..common.player.clone() }.load()?;
        let network = match (&common.player.network, &player.evaluation) {
            (Some(_), Evaluation::Neural(network)) => Some(file_label(network.checksum())),
            _ => None,
        };
        let identity = toml::Table::try_from(Identity {
            tuner,
            genes: gene_words,
            seed: *seed,
            pace: *pace,
            classical,
            network,
            params: common.player.params.as_deref().map(params_label).transpose()?,
            settings,
        })?;

        let lock = crate::lab::support::lock_folder(folder)?;
        let (saved_genes, state) = Self::load(folder, &identity)?.unzip();
        let genes = saved_genes.unwrap_or(genes);
        genes.notices().for_each(|notice| eprintln!("{notice}"));
        let runner = Runner::new(player, &common.venue, &folder.join("shards"));
        Ok((
            Self {
                folder: folder.clone(),
                identity,
                genes,
                seed: *seed,
                pace: *pace,
                runner,
                _lock: lock,
            },
            state,
        ))
    }

    fn load<State: DeserializeOwned>(
        folder: &Path,
        identity: &toml::Table,
    ) -> Result<Option<(Genes, State)>> {
        let path = folder.join("state.toml");
        if !path.exists() {
            ensure!(
                !folder.join("best.toml").exists(),
                "{} holds a best.toml that this run would overwrite",
                folder.display()
            );
            return Ok(None);
        }
        let saved: Saved<toml::Table, toml::Value> = files::read_versioned(&path, VERSION)?;
        files::check_same_settings(folder, &saved.settings, identity)?;
        let state =
            saved.state.try_into().with_context(|| format!("{} is corrupt", path.display()))?;
        Ok(Some((saved.genes, state)))
    }

    /// Refuses a saved state that this run cannot have written.
    fn check_state(&self, is_sound: bool) -> Result<()> {
        ensure!(
            is_sound,
            "{} is corrupt: it does not fit its settings",
            self.folder.join("state.toml").display()
        );
        Ok(())
    }

    fn params(&self) -> &Params {
        &self.runner.player.params
    }

    fn play(&self, chromosomes: Vec<Chromosome>, pairings: Vec<Pairing>) -> Result<Vec<u8>> {
        self.runner.duel(Duels {
            seed: self.seed,
            pace: self.pace,
            genes: self.genes.clone(),
            chromosomes,
            pairings,
        })
    }

    fn save_state(&self, state: &impl Serialize) -> Result<()> {
        let saved =
            Saved { version: VERSION, genes: self.genes.clone(), settings: &self.identity, state };
        files::write(&self.folder.join("state.toml"), toml::to_string(&saved)?)
    }

    /// The state goes first. The other files follow from it, and are written again on resuming.
    fn save(&self, state: &impl Serialize, best: &[i32], history: &RunHistory) -> Result<()> {
        self.save_state(state)?;
        files::write(&self.folder.join("best.toml"), self.genes.to_toml(best, self.params()))?;
        files::write(&self.folder.join("history.csv"), history.csv(&self.genes))?;
        files::write(&self.folder.join("history.svg"), history.svg(&self.genes)?)
    }

    fn conclude(&self, best: &[i32], games: u64) {
        say!("After {games} games, {} holds:", self.folder.join("best.toml").display());
        self.genes.iter().zip(best).for_each(|(gene, value)| say!("  {} = {value}", gene.name()));
    }
}
