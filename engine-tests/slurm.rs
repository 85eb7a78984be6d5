//! The lab on a real Slurm. `make test-slurm` runs these where `sbatch` works.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::*;
use crate::lab::{EVOLVE, SPSA};

/// Cancels one waiting or running job of the array with this name. Returns whether there was one.
fn cancel_a_job(name: &str) -> bool {
    let queue = Command::new("squeue")
        .args(["--noheader", "--array", "--format=%i", "--states=PENDING", "--name", name])
        .output()
        .unwrap();
    let job = String::from_utf8(queue.stdout).unwrap().lines().last().map(str::to_owned);
    job.is_some_and(|job| Command::new("scancel").arg(job).status().unwrap().success())
}

#[test]
#[ignore = "needs Slurm"]
fn a_cluster_run_with_a_cancelled_job_equals_a_local_one() {
    // The nodes must see this folder, and its name must mean nothing to a shell.
    let folder = tempfile::Builder::new()
        .prefix("a $b 'c' %d ")
        .tempdir_in(env!("CARGO_TARGET_TMPDIR"))
        .unwrap();
    let (folder, name) = (folder.path(), format!("farsight-test-{}", std::process::id()));
    let evolve = EVOLVE.replace("--generations 4", "--generations 1");
    let spsa = SPSA.replace("--iterations 4", "--iterations 1");
    for (index, (run, result)) in [
        (&*evolve, "/best.toml"),
        (&*spsa, "/best.toml"),
        ("selfplay --seed 1 --nodes 50 --games 6", ""),
    ]
    .into_iter()
    .enumerate()
    {
        succeed(LAB, folder, &format!("{run} --out local{index}"));
        let arguments =
            format!("{run} --out cluster{index} --slurm --shard-size 2 --sbatch=--job-name={name}");
        let mut child = command(LAB, folder, &arguments).spawn().unwrap();
        while !cancel_a_job(&name) {
            assert!(child.try_wait().unwrap().is_none(), "{run} ended before a job was cancelled");
        }
        let output = child.wait_with_output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && log.contains("are run again"), "{log}");
        let read = |place: &str| {
            fs::read(folder.join(Path::new(&format!("{place}{index}{result}")))).unwrap()
        };
        assert_eq!(read("cluster"), read("local"));
    }
}
