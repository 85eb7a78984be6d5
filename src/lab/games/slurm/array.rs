//! One job array, by Slurm's own programs: `sbatch`, `squeue` and `scancel`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

/// Submits the array, prints its `id` or `id;cluster`, and cancels it if the input then ends
/// without a line. The input ends however the lab does, even by a signal that it cannot catch.
const KEEPER: &str = r#"
trap '' HUP INT PIPE TERM
said=$(sbatch "$@") || exit
job=${said##*[[:space:]]}
echo "$job"
exec >/dev/null 2>&1
case $job in *\;*) export SLURM_CLUSTERS="${job#*;}" ;; esac
read -r _ || scancel "${job%;*}"
"#;

/// A job in any other state holds a place in the queue.
const FINAL_STATES: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

#[derive(Debug, PartialEq)]
pub enum Status {
    /// Some job may yet run. The text says how it stands.
    Queued(String),
    Ended {
        succeeded: BTreeSet<u64>,
    },
    /// It ended so long ago that Slurm no longer knows how.
    Forgotten,
}

/// Is cancelled when dropped, unless it was dismissed.
pub struct Array {
    id: String,
    cluster: Option<String>,
    keeper: Child,
}

impl Array {
    /// Submits these shards of the batch in `folder`.
    pub fn submit(folder: &Path, shards: &BTreeSet<u64>, arguments: &[String]) -> Result<Self> {
        let mut command = slurm_command("sh");
        command
            .args(["-c", KEEPER, "farsight-lab", "--job-name=farsight", "--output=%a.log"])
            // These would withhold the job's id.
            .args(arguments.iter().filter(|word| !["-Q", "--quiet"].contains(&word.as_str())))
            .args(["--parsable", &format!("--array={}", index_list(shards)), "--chdir"])
            .args([folder, &folder.join("shard.sh"), &env::current_exe()?, folder])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut keeper = command.spawn().context("cannot run sbatch, which --slurm needs")?;

        let mut complaint = Vec::new();
        io::copy(&mut keeper.stderr.take().expect("it is piped"), &mut complaint)?;
        let complaint = String::from_utf8_lossy(&complaint);
        let job = io::read_to_string(keeper.stdout.take().expect("it is piped"))?;
        let mut fields = job.trim().split(';').map(str::to_owned);
        let array = Self { id: fields.next().unwrap_or_default(), cluster: fields.next(), keeper };
        ensure!(
            array.id.parse::<u64>().is_ok(),
            "sbatch did not accept an array of {} jobs{}:\n{}",
            shards.len(),
            if is_about_size(&complaint) { " (try a smaller --array-size)" } else { "" },
            complaint.trim()
        );
        eprint!("{complaint}");
        Ok(array)
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn status(&self) -> Result<Status> {
        let output = slurm_command("squeue")
            .args(["--noheader", "--array", "--states=all", "--format=%K %T %r"])
            .arg(format!("--jobs={}", self.id))
            .args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")))
            .output()
            .context("cannot run squeue, which --slurm needs")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        Ok(if output.status.success() {
            read_queue(&String::from_utf8_lossy(&output.stdout))
        } else if complaint.contains("Invalid job id") {
            Status::Forgotten
        } else {
            // Jobs outlive a controller that is down or overloaded.
            Status::Queued(complaint.trim().to_owned())
        })
    }

    /// Lets the jobs end by themselves. They get a moment to leave the queue, where they would
    /// count against the user's limit when the next array comes.
    pub fn dismiss(mut self) {
        self.keeper.stdin.iter_mut().for_each(|input| drop(input.write_all(b"\n")));
        for pause in [100, 200, 400, 800, 1600, 3200].map(Duration::from_millis) {
            if !matches!(self.status(), Ok(Status::Queued(_))) {
                break;
            }
            thread::sleep(pause);
        }
    }
}

impl Drop for Array {
    /// Waiting closes the keeper's input.
    fn drop(&mut self) {
        let _ = self.keeper.wait();
    }
}

/// The user's own filters for `squeue` and `scancel` could hide the array from them.
fn slurm_command(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        if ["SQUEUE_", "SCANCEL_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

fn is_about_size(complaint: &str) -> bool {
    ["job array", "MaxSubmit"].iter().any(|words| complaint.contains(words))
}

/// As `--array` takes them: `0-3,7`.
fn index_list(shards: &BTreeSet<u64>) -> String {
    let shards = Vec::from_iter(shards.iter().copied());
    let runs = shards.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

/// Reads lines of a shard's number, its state and the reason for it.
fn read_queue(listing: &str) -> Status {
    let lines = listing.lines().filter(|line| !line.starts_with("CLUSTER:"));
    let (mut succeeded, mut known) = (BTreeSet::new(), false);
    for line in lines {
        let [shard, state, reason] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { continue };
        match state {
            "COMPLETED" => succeeded.extend(shard.parse::<u64>()),
            "PENDING" => return Status::Queued(format!("pending ({reason})")),
            _ if !FINAL_STATES.contains(&state) => return Status::Queued(state.to_lowercase()),
            _ => {}
        }
        known = true;
    }
    if known { Status::Ended { succeeded } } else { Status::Forgotten }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_shards_are_written_as_a_range() {
        assert_eq!(index_list(&[0, 1, 2, 3, 7, 9, 10].into()), "0-3,7,9-10");
    }

    #[test]
    fn an_array_has_ended_only_when_all_its_jobs_have() {
        let ended = "CLUSTER: north\n0 COMPLETED None\n1 TIMEOUT TimeLimit\nN/A CANCELLED None\n";
        assert_eq!(read_queue(ended), Status::Ended { succeeded: [0].into() });
        assert_eq!(read_queue("CLUSTER: north\n"), Status::Forgotten);
        for (line, news) in [
            ("2 PENDING launch failed requeued held", "pending (launch failed requeued held)"),
            ("2 SUSPENDED None", "suspended"),
        ] {
            assert_eq!(read_queue(&format!("{ended}{line}")), Status::Queued(news.to_owned()));
        }
    }
}
