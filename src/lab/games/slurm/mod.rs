//! Plays jobs as Slurm job arrays, over a folder that all nodes share.
//!
//! A batch describes the work and the player. Each shard reads it, plays its slice of the jobs, and
//! writes one file of results, all at once. The files alone say what is done: a shard that has
//! none when its array has ended, for whatever reason, is simply run again.

mod array;
mod batch;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, ensure};
use array::{Array, Status};
use batch::Batch;
pub use batch::{ShardArgs, run_shard, unfinished_seed};

use super::Work;
use super::player::Player;

/// Submissions in a row that may finish no shard before the run gives up.
const MAX_FRUITLESS: u32 = 3;
/// How long the file of a shard that succeeded may take to appear. NFS caches a folder for 60 s.
const LATE_FILE_PATIENCE: Duration = Duration::from_secs(90);

#[derive(Clone, Debug, clap::Args)]
pub struct Cluster {
    /// With --slurm: the games, or pairs of games, in each job
    #[arg(long, default_value_t = 200, requires = "slurm", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    shard_size: u64,
    /// With --slurm: the most jobs in one array; at most the cluster's MaxArraySize and MaxSubmitJobs
    #[arg(long, default_value_t = 1000, requires = "slurm", value_parser = clap::value_parser!(u64).range(1..=20_000))]
    array_size: u64,
    /// With --slurm: an argument for sbatch, such as --sbatch=--partition=short; may be repeated
    #[arg(long, value_name = "ARG", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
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
            let end = jobs.end.min(jobs.start.saturating_add(self.array_size * self.shard_size));
            let batch = Batch::write(parent, work, player, jobs.start..end, self.shard_size)?;
            self.finish(&batch)?;
            for shard in batch.shards() {
                batch.results(shard)?.into_iter().try_for_each(&mut take)?;
            }
            // Leftovers would do no harm.
            let _ = match end == jobs.end {
                true => batch.remove_work().and_then(|()| fs::remove_dir(parent)),
                false => batch.remove(),
            };
            jobs.start = end;
        }
        Ok(())
    }

    /// Submits the shards that have no results until none is left.
    fn finish(&self, batch: &Batch) -> Result<()> {
        let (mut missing, mut fruitless) = (BTreeSet::from_iter(batch.shards()), 0);
        batch.strike_finished(&mut missing);
        while !missing.is_empty() {
            let before = missing.len();
            let array = Array::submit(batch.folder(), &missing, &self.sbatch)?;
            watch(&array, batch, &mut missing)?;
            let Some(&shard) = missing.first() else {
                array.dismiss();
                break;
            };
            fruitless = if missing.len() == before { fruitless + 1 } else { 0 };
            ensure!(
                fruitless < MAX_FRUITLESS,
                "{} shards keep failing; their logs are in {}. {}",
                missing.len(),
                batch.folder().display(),
                batch.last_words(shard)
            );
            eprintln!("{} shards did not finish, and are run again", missing.len());
        }
        Ok(())
    }
}

/// Waits until no shard is missing, or no more can come. Looking in the folder is cheap, so it is
/// done often. Slurm's controller serves the whole cluster, so it is asked seldom.
fn watch(array: &Array, batch: &Batch, missing: &mut BTreeSet<u64>) -> Result<()> {
    let seconds = Duration::from_secs;
    let (start, mut ended) = (Instant::now(), None);
    let (mut next_query, mut next_note) = (seconds(3), seconds(60));
    while !missing.is_empty() {
        thread::sleep((start.elapsed() / 50).clamp(Duration::from_millis(100), seconds(5)));
        let waited = start.elapsed();
        let status = (waited >= next_query).then(|| array.status()).transpose()?;
        // After the query, so that a shard which ends in between is not taken for lost.
        batch.strike_finished(missing);
        let Some(status) = status else { continue };
        next_query = waited + (waited / 4).clamp(seconds(3), seconds(30));
        let news = match status {
            Status::Queued(news) => news,
            Status::Ended { succeeded } if succeeded.is_disjoint(missing) => break,
            Status::Ended { .. } | Status::Forgotten => {
                if waited > *ended.get_or_insert(waited) + LATE_FILE_PATIENCE {
                    break;
                }
                "ended, but its files have not appeared".to_owned()
            }
        };
        if waited >= next_note {
            eprintln!("waiting for {} shards of job {}: {news}", missing.len(), array.id());
            next_note = waited + seconds(60);
        }
    }
    Ok(())
}
