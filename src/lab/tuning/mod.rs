//! Tuning parameters by play: a genetic algorithm, and SPSA.
//!
//! A run goes in steps, each fixed by the seed, the step's number and the state before it. The
//! state is saved after each, so a run that is killed resumes and ends with the same bytes.

pub mod evolve;
pub mod spsa;

use std::fmt::Write;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::games::duel::{Duels, Pairing};
use super::games::genes::{Chromosome, Genes};
use super::games::player::PlayerArgs;
use super::games::{Runner, Venue};
use super::plot::Panel;
use crate::files;
use crate::params::Params;
use crate::progress::say;

const VERSION: i64 = 1;

/// The arguments that both tuners take.
#[derive(Debug, clap::Args)]
struct Common {
    /// The folder for best.toml and the run's records; the same command resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Fixes the whole run, on any number of threads or machines
    #[arg(long, default_value_t = 1, value_parser = super::seed())]
    seed: u64,
    /// No iteration of a move's search starts after this many nodes
    #[arg(long, default_value_t = 1000, value_parser = super::nodes())]
    nodes: u64,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    venue: Venue,
}

/// All that a run's result depends on.
#[derive(Serialize, Deserialize)]
struct Identity<Settings> {
    tuner: String,
    genes: Genes,
    seed: u64,
    nodes: u64,
    network_and_params_checksum: u32,
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Serialize, Deserialize)]
struct Saved<Settings, State> {
    version: i64,
    settings: Settings,
    state: State,
}

/// A run's folder, and the means to play its games.
struct Run {
    folder: PathBuf,
    identity: toml::Table,
    genes: Genes,
    seed: u64,
    nodes: u64,
    runner: Runner,
    _lock: File,
}

impl Run {
    /// Also returns the saved state, if the folder holds this very run.
    fn open<State: DeserializeOwned>(
        tuner: &str,
        common: &Common,
        genes: &Genes,
        settings: impl Serialize,
    ) -> Result<(Self, Option<State>)> {
        let Common { out: folder, seed, nodes, .. } = common;
        ensure!(
            common.player.network.is_none() || !genes.need_classical(),
            "these genes have no effect on a network"
        );
        let player = PlayerArgs {
            classical: common.player.classical || genes.need_classical(),
            ..common.player.clone()
        }
        .load()?;
        let identity = toml::Table::try_from(Identity {
            tuner: tuner.to_owned(),
            genes: genes.clone(),
            seed: *seed,
            nodes: *nodes,
            network_and_params_checksum: player.checksum(),
            settings,
        })?;

        files::create_folder(folder)?;
        let lock = File::create(folder.join("lock"))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        ensure!(
            !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)),
            "another run is using {}",
            folder.display()
        );
        let state = Self::load(folder, &identity)?;
        let runner = Runner::new(player, &common.venue, &folder.join("shards"));
        Ok((
            Self {
                folder: folder.clone(),
                identity,
                genes: genes.clone(),
                seed: *seed,
                nodes: *nodes,
                runner,
                _lock: lock,
            },
            state,
        ))
    }

    fn load<State: DeserializeOwned>(
        folder: &Path,
        identity: &toml::Table,
    ) -> Result<Option<State>> {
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
        saved.state.try_into().with_context(|| format!("{} is corrupt", path.display()))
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
            nodes: self.nodes,
            genes: self.genes.clone(),
            chromosomes,
            pairings,
        })
    }

    /// The state goes first. The other files follow from it, and are written again on resuming.
    fn save(&self, state: &impl Serialize, best: &[i32], history: &History) -> Result<()> {
        let saved = Saved { version: VERSION, settings: &self.identity, state };
        files::write(&self.folder.join("state.toml"), toml::to_string(&saved)?)?;
        files::write(&self.folder.join("best.toml"), self.genes.to_toml(best, self.params()))?;
        files::write(&self.folder.join("history.csv"), history.csv(&self.genes))?;
        files::write(&self.folder.join("history.svg"), history.svg(&self.genes))
    }

    fn conclude(&self, best: &[i32], games: u64) {
        say!("After {games} games, {} holds:", self.folder.join("best.toml").display());
        self.genes.iter().zip(best).for_each(|(gene, value)| say!("  {} = {value}", gene.name()));
    }
}

/// A run's steps, for its table and its plot.
struct History<'a> {
    /// What a step is called.
    step: &'a str,
    /// The scores of each step, from 0 to 1, by name.
    scores: Vec<(String, Vec<f64>)>,
    games: Vec<u64>,
    chromosomes: Vec<&'a [i32]>,
    /// For each step, whether the base changed after it, if the tuner has a base.
    base_changes: Option<Vec<bool>>,
}

impl History<'_> {
    fn csv(&self, genes: &Genes) -> String {
        let scores = self.scores.iter().map(|(name, _)| name.as_str());
        let header = [self.step, "games"]
            .into_iter()
            .chain(scores)
            .chain(self.base_changes.as_ref().map(|_| "new_base"));
        let mut text =
            header.chain(genes.iter().map(|gene| gene.name())).collect::<Vec<_>>().join(",");
        for (row, chromosome) in self.chromosomes.iter().enumerate() {
            let scores = self.scores.iter().map(|(_, values)| format!("{:.3}", values[row]));
            let changed =
                self.base_changes.iter().map(|changes| u8::from(changes[row]).to_string());
            let cells: Vec<_> =
                scores.chain(changed).chain(chromosome.iter().map(i32::to_string)).collect();
            let _ = write!(text, "\n{},{},{}", row + 1, self.games[row], cells.join(","));
        }
        text + "\n"
    }

    fn svg(&self, genes: &Genes) -> String {
        let path = |index: usize| {
            self.chromosomes
                .iter()
                .map(|values| values.get(index).copied().unwrap_or(0).into())
                .collect()
        };
        let paths = genes
            .iter()
            .enumerate()
            .map(|(index, gene)| (gene.name().to_owned(), path(index)))
            .collect();
        let mut panels = vec![Panel { title: "Genes".to_owned(), lines: paths }];
        if !self.scores.is_empty() {
            let title = "Fitness: score against the base (dashed: the base changes)".to_owned();
            panels.insert(0, Panel { title, lines: self.scores.clone() });
        }
        let changes =
            (1..).zip(self.base_changes.iter().flatten()).filter(|&(_, &changed)| changed);
        let marks: Vec<_> = changes
            .map(|(step, _)| f64::from(step) + 0.5)
            .filter(|&at| at < self.games.len() as f64)
            .collect();
        super::plot::draw(self.step, &panels, &marks)
    }
}
