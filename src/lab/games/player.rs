//! Who plays the lab's games: an evaluation and a set of parameters.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::eval::Evaluation;
use crate::eval::nnue::Network;
use crate::params::Params;
use crate::search::Search;

#[derive(Clone, Debug, clap::Args)]
pub struct PlayerArgs {
    /// Use the classical evaluation
    #[arg(long, conflicts_with = "network")]
    pub classical: bool,
    /// Use this network instead of the embedded one
    #[arg(long, value_name = "FILE")]
    pub network: Option<PathBuf>,
    /// Use this parameter file instead of the defaults
    #[arg(long, value_name = "FILE")]
    pub params: Option<PathBuf>,
}

#[derive(Clone, Default)]
pub struct Player {
    pub evaluation: Evaluation,
    pub params: Arc<Params>,
}

impl PlayerArgs {
    pub fn load(&self) -> Result<Player> {
        let evaluation = match self.classical {
            true => Evaluation::Classical,
            false => Evaluation::Neural(Network::load_or_embedded(self.network.as_deref())?),
        };
        Ok(Player {
            evaluation,
            params: Arc::new(Params::load_or_default(self.params.as_deref())?),
        })
    }
}

impl Player {
    /// Tells one player from another.
    pub fn checksum(&self) -> u32 {
        let mut bytes = self.params.to_toml(|_| true).into_bytes();
        if let Evaluation::Neural(network) = &self.evaluation {
            bytes.extend(network.checksum().to_le_bytes());
        }
        crc32fast::hash(&bytes)
    }

    /// A search whose table suits this many nodes a move. A small one is quick to clear and stays
    /// in the cache.
    pub fn search(&self, nodes: u64) -> Result<Search> {
        let mib = (nodes / 4000).clamp(1, 64) as usize;
        Search::new(self.evaluation.clone(), Arc::clone(&self.params), mib)
            .context("cannot allocate a hash table")
    }
}
