//! The files of one job array, and the shard that each of its jobs plays.
//!
//! A piece of work has a folder named after it and its player. Results lie there under the numbers
//! of their jobs, so a later run finds them even if its arrays begin elsewhere. Each batch has a
//! folder within it, for its description and its logs.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::eval::Evaluation;
use crate::files;
use crate::lab::games::Work;
use crate::lab::games::player::{Player, PlayerArgs};

const VERSION: i64 = 1;
const MAX_FILE_BYTES: u64 = 1 << 30;
/// Paths reach the script as arguments, so that no character in them means anything to the shell.
const SCRIPT: &str = "#!/bin/sh\nexec \"$1\" shard \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n";

#[derive(Debug, clap::Args)]
pub struct ShardArgs {
    /// The batch's folder
    folder: PathBuf,
    /// The shard's number
    shard: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Batch {
    version: i64,
    jobs: Range<u64>,
    shard_size: u64,
    classical: bool,
    work: Work,
    #[serde(skip)]
    folder: PathBuf,
}

impl Batch {
    pub fn write(
        parent: &Path,
        work: &Work,
        player: &Player,
        jobs: Range<u64>,
        shard_size: u64,
    ) -> Result<Self> {
        let work_name =
            format!("{:08x}{:08x}", crc32fast::hash(&serde_json::to_vec(work)?), player.checksum());
        let name = format!("{}-{}-by-{shard_size}", jobs.start, jobs.end);
        let folder = path::absolute(parent.join(work_name).join(name))?;
        files::create_folder(&folder)?;
        files::write(&folder.join("params.toml"), player.params.to_toml(|_| true))?;
        if let Evaluation::Neural(network) = &player.evaluation {
            files::write(&folder.join("network.nnue"), network.to_bytes())?;
        }
        files::write(&folder.join("shard.sh"), SCRIPT)?;
        let classical = matches!(player.evaluation, Evaluation::Classical);
        let batch =
            Self { version: VERSION, jobs, shard_size, classical, work: work.clone(), folder };
        files::write(&batch.folder.join("batch.toml"), toml::to_string(&batch)?)?;
        Ok(batch)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn shards(&self) -> Range<u64> {
        0..(self.jobs.end - self.jobs.start).div_ceil(self.shard_size)
    }

    /// Removes the shards that have sound results. The folder is listed first, since NFS remembers
    /// for a while that a file which was asked for by name was not there.
    pub fn strike_finished(&self, shards: &mut BTreeSet<u64>) {
        let entries = fs::read_dir(self.work_folder()).into_iter().flatten().flatten();
        let present: HashSet<_> = entries.map(|entry| entry.path()).collect();
        shards.retain(|&shard| {
            !present.contains(&self.results_path(shard)) || self.results(shard).is_err()
        });
    }

    pub fn results(&self, shard: u64) -> Result<Vec<Vec<u8>>> {
        let bytes = files::read(&self.results_path(shard), MAX_FILE_BYTES)?;
        let (mut rest, mut results) = (files::checked(&bytes)?, Vec::new());
        while let Some((&length, tail)) = rest.split_first_chunk() {
            let (result, tail) = tail
                .split_at_checked(u32::from_le_bytes(length) as usize)
                .context("a result is cut short")?;
            results.push(result.to_vec());
            rest = tail;
        }
        Ok(results)
    }

    /// What a shard's log says of its failure.
    pub fn last_words(&self, shard: u64) -> String {
        match fs::read_to_string(self.folder.join(format!("{shard}.log"))) {
            Ok(log) => log.lines().next_back().unwrap_or_default().to_owned(),
            Err(_) => "There are none: do all nodes share that folder?".to_owned(),
        }
    }

    /// Removes the batch and its results.
    pub fn remove(&self) -> io::Result<()> {
        self.shards().try_for_each(|shard| fs::remove_file(self.results_path(shard)))?;
        fs::remove_dir_all(&self.folder)
    }

    /// Removes all batches of the same work, those of killed runs too.
    pub fn remove_work(&self) -> io::Result<()> {
        fs::remove_dir_all(self.work_folder())
    }

    fn work_folder(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    fn jobs_of(&self, shard: u64) -> Range<u64> {
        let first = self.jobs.start.saturating_add(shard.saturating_mul(self.shard_size));
        first..self.jobs.end.min(first.saturating_add(self.shard_size))
    }

    fn results_path(&self, shard: u64) -> PathBuf {
        let Range { start, end } = self.jobs_of(shard);
        self.work_folder().join(format!("{start}-{end}.results"))
    }
}

/// The seed of a killed run of self-play whose shards lie in `parent`.
pub fn unfinished_seed(parent: &Path) -> Option<u64> {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    entries(parent.to_owned()).flat_map(|work| entries(work.path())).find_map(|batch| {
        match files::read_versioned(&batch.path().join("batch.toml"), VERSION) {
            Ok(Batch { work: Work::SelfPlay(games), .. }) => Some(games.seed),
            _ => None,
        }
    })
}

/// `farsight-lab shard`: what each Slurm job runs.
pub fn run_shard(ShardArgs { folder, shard }: &ShardArgs) -> Result<()> {
    let batch = Batch {
        folder: path::absolute(folder)?,
        ..files::read_versioned(&folder.join("batch.toml"), VERSION)?
    };
    let network = (!batch.classical).then(|| folder.join("network.nnue"));
    let player = PlayerArgs {
        classical: batch.classical,
        network,
        params: Some(folder.join("params.toml")),
    }
    .load()?;
    let mut bytes = Vec::new();
    batch.work.run_here(&player, batch.jobs_of(*shard), 1, |result| {
        bytes.extend((result.len() as u32).to_le_bytes().into_iter().chain(result));
        Ok(())
    })?;
    files::write(&batch.results_path(*shard), files::with_checksum(bytes))
}
