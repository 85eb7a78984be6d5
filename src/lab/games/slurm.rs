//! Plays jobs as Slurm job arrays, over a folder that all nodes share.
//!
//! A batch is one file, which describes the work and the player. Each shard reads it, plays its
//! slice of the jobs, and writes one file of results, all at once. So a shard that has no sound
//! file afterwards, for whatever reason, is simply run again.

use std::fs;
use std::ops::Range;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Work;
use super::player::{Player, PlayerArgs};
use crate::eval::Evaluation;
use crate::files;

const VERSION: i64 = 1;
/// Slurm's usual limit on the size of an array.
const MAX_SHARDS: u64 = 1000;
/// Submissions in a row that may finish no shard before the run gives up.
const MAX_FRUITLESS: u32 = 3;
const MAX_FILE_BYTES: u64 = 1 << 30;
/// Paths reach the script as arguments, so that no character in them means anything to the shell.
const SCRIPT: &str = "#!/bin/sh\nexec \"$1\" shard \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n";

#[derive(Clone, Debug, clap::Args)]
pub struct Cluster {
    /// With --slurm: the games, or pairs of games, in each job
    #[arg(long, default_value_t = 200, requires = "slurm", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    shard_size: u64,
    /// With --slurm: an argument for sbatch, such as --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "ARG", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub struct ShardArgs {
    /// The batch's folder
    folder: PathBuf,
    /// The shard's number
    shard: u64,
}

#[derive(Serialize, Deserialize)]
struct Batch {
    version: i64,
    jobs: Range<u64>,
    shard_size: u64,
    classical: bool,
    /// Keeps one player's results from being taken for another's.
    player_checksum: u32,
    work: Work,
}

impl Batch {
    fn shards(&self) -> Range<u64> {
        0..(self.jobs.end - self.jobs.start).div_ceil(self.shard_size)
    }

    fn jobs_of(&self, shard: u64) -> Range<u64> {
        let first = self.jobs.start.saturating_add(shard.saturating_mul(self.shard_size));
        first..self.jobs.end.min(first.saturating_add(self.shard_size))
    }

    /// Writes the batch into a folder named after it, where a resumed run finds its results.
    fn write(&self, parent: &Path, player: &Player) -> Result<PathBuf> {
        let text = toml::to_string(self)?;
        let folder =
            path::absolute(parent.join(format!("{:08x}", crc32fast::hash(text.as_bytes()))))?;
        files::create_folder(&folder)?;
        files::write(&folder.join("params.toml"), player.params.to_toml(|_| true))?;
        if let Evaluation::Neural(network) = &player.evaluation {
            files::write(&folder.join("network.nnue"), network.to_bytes())?;
        }
        files::write(&folder.join("shard.sh"), SCRIPT)?;
        files::write(&folder.join("batch.toml"), text)?;
        Ok(folder)
    }
}

impl Cluster {
    pub(super) fn run(
        &self,
        parent: &Path,
        work: &Work,
        player: &Player,
        mut jobs: Range<u64>,
        mut take: impl FnMut(Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        while !jobs.is_empty() {
            let end = jobs.end.min(jobs.start.saturating_add(MAX_SHARDS * self.shard_size));
            let batch = Batch {
                version: VERSION,
                jobs: jobs.start..end,
                shard_size: self.shard_size,
                classical: matches!(player.evaluation, Evaluation::Classical),
                player_checksum: player.checksum(),
                work: work.clone(),
            };
            let folder = batch.write(parent, player)?;
            self.finish(&batch, &folder)?;
            for shard in batch.shards() {
                read_results(&folder, shard)?.into_iter().try_for_each(&mut take)?;
            }
            // Leftovers would do no harm.
            let _ = fs::remove_dir_all(&folder).and_then(|()| fs::remove_dir(parent));
            jobs.start = end;
        }
        Ok(())
    }

    /// Submits the shards that have no results until none is left.
    fn finish(&self, batch: &Batch, folder: &Path) -> Result<()> {
        let (mut missing, mut fruitless, mut complaint) = (Vec::from_iter(batch.shards()), 0, None);
        loop {
            let before = missing.len();
            missing.retain(|&shard| read_results(folder, shard).is_err());
            if missing.is_empty() {
                return Ok(());
            }
            if let Some(complaint) = &complaint {
                fruitless = if missing.len() == before { fruitless + 1 } else { 0 };
                ensure!(
                    fruitless < MAX_FRUITLESS,
                    "{} shards keep failing; their logs are in {}. {complaint}",
                    missing.len(),
                    folder.display()
                );
                eprintln!("{} shards did not finish, and are run again", missing.len());
            }
            complaint = Some(self.submit(folder, &missing)?);
        }
    }

    /// Waits for the array to end, and returns what sbatch had to say.
    fn submit(&self, folder: &Path, shards: &[u64]) -> Result<String> {
        let array = shards.iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        let output = Command::new("sbatch")
            .args(["--wait", "--job-name=farsight", "--output=%a.log", &format!("--array={array}")])
            .args(&self.sbatch)
            .arg("--chdir")
            .args([folder, &folder.join("shard.sh"), &std::env::current_exe()?, folder])
            .output()
            .context("cannot run sbatch, which --slurm needs")?;
        Ok(String::from_utf8_lossy(&output.stderr).trim().to_owned())
    }
}

/// `farsight-lab shard`: what each Slurm job runs.
pub fn run_shard(ShardArgs { folder, shard }: &ShardArgs) -> Result<()> {
    let batch: Batch = files::read_versioned(&folder.join("batch.toml"), VERSION)?;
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
    files::write(&results_path(folder, *shard), files::with_checksum(bytes))
}

fn results_path(folder: &Path, shard: u64) -> PathBuf {
    folder.join(format!("{shard}.results"))
}

fn read_results(folder: &Path, shard: u64) -> Result<Vec<Vec<u8>>> {
    let bytes = files::read(&results_path(folder, shard), MAX_FILE_BYTES)?;
    let (mut rest, mut results) = (files::checked(&bytes)?, Vec::new());
    while let Some((&length, tail)) = rest.split_first_chunk() {
        let Some((result, tail)) = tail.split_at_checked(u32::from_le_bytes(length) as usize)
        else {
            bail!("a result is cut short")
        };
        results.push(result.to_vec());
        rest = tail;
    }
    Ok(results)
}
