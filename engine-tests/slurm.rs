//! The lab on a real Slurm. `make test-slurm` runs these where `sbatch` works.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::harness::*;
use crate::lab::{EVOLVE, SPSA};

const SELFPLAY: &str = "selfplay --seed 1 --nodes 50 --games 6";

/// A folder and a job name of one test's own.
struct Site {
    folder: tempfile::TempDir,
    name: String,
}

impl Site {
    /// The lab's `sbatch` notes its `--array`, runs `before`, and then calls the real one.
    fn new(test: &str, before: &str) -> Self {
        // The nodes must see this folder, and its name must mean nothing to a shell.
        let folder = tempfile::Builder::new()
            .prefix("a $b 'c' %d ")
            .tempdir_in(env!("CARGO_TARGET_TMPDIR"))
            .unwrap();
        let note = r#"printf '%s\n' "$@" | sed -n 's/^--array=//p' >>submitted"#;
        let script =
            format!("#!/bin/bash\n{note}\n{before}\nPATH=${{PATH#*:}} exec sbatch \"$@\"\n");
        let sbatch = folder.path().join("sbatch");
        fs::write(&sbatch, script).unwrap();
        fs::set_permissions(&sbatch, fs::Permissions::from_mode(0o755)).unwrap();
        Self { folder, name: format!("farsight-{test}-{}", std::process::id()) }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn start(&self, run: &str) -> Child {
        let arguments = format!("{run} --slurm --shard-size 2 --sbatch=--job-name={}", self.name);
        let path = format!("{}:{}", self.folder.path().display(), env::var("PATH").unwrap());
        command(LAB, self.folder.path(), &arguments).env("PATH", path).spawn().unwrap()
    }

    fn submitted(&self) -> Vec<String> {
        fs::read_to_string(self.path("submitted")).unwrap().lines().map(str::to_owned).collect()
    }

    /// The jobs that are waiting or running, in order.
    fn queue(&self) -> Vec<String> {
        let listing = slurm("squeue", &["--noheader", "--array", "--format=%i", "-n", &self.name]);
        let mut jobs: Vec<_> = listing.lines().map(str::to_owned).collect();
        jobs.sort();
        jobs
    }

    /// The queue, once it holds this many jobs.
    fn await_jobs(&self, count: usize) -> Vec<String> {
        wait_until(|| self.queue().len() == count);
        self.queue()
    }

    /// Lets a run into `cluster` end, and compares `result` in it with a local run's.
    fn equals_local(&self, child: Child, run: &str, result: &str) -> String {
        let (success, log) = finish(child);
        assert!(success, "{log}");
        succeed(LAB, self.folder.path(), &format!("{run} --out local"));
        let read = |place: &str| fs::read(self.path(&format!("{place}{result}"))).unwrap();
        assert_eq!(read("cluster"), read("local"));
        log
    }
}

fn slurm(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn finish(child: Child) -> (bool, String) {
    let output = child.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

fn wait_until(holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain");
        thread::sleep(Duration::from_millis(200));
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Holds a test's first array in the queue, so that the test decides what runs.
const HOLD_FIRST: &str = r#"(($(wc -l <submitted) > 1)) || set -- --hold "$@""#;

#[test]
#[ignore = "needs Slurm"]
fn a_run_with_a_cancelled_job_equals_a_local_one() {
    let evolve = EVOLVE.replace("--generations 4", "--generations 1");
    let spsa = SPSA.replace("--iterations 4", "--iterations 1");
    for (run, result) in [(&*evolve, "/best.toml"), (&*spsa, "/best.toml"), (SELFPLAY, "")] {
        let site = Site::new("cancelled", HOLD_FIRST);
        let child = site.start(&format!("{run} --out cluster"));
        wait_until(|| !site.queue().is_empty());
        let jobs = site.queue();
        slurm("scancel", &[&jobs[0]]);
        jobs[1..].iter().for_each(|job| drop(slurm("scontrol", &["release", job])));
        assert!(site.equals_local(child, run, result).contains("1 shards did not finish"));
        assert_eq!(site.submitted()[1], "0");
    }
}

#[test]
#[ignore = "needs Slurm"]
fn a_late_file_is_waited_for() {
    // The jobs get a copy of the batch, so their results land where the lab does not look.
    let divert = r#"mkdir late; cp -r "${!#}" late/batch; set -- "${@:1:$#-1}" "$PWD/late/batch""#;
    let site = Site::new("late", divert);
    let child = site.start(&format!("{SELFPLAY} --out cluster"));
    wait_until(|| site.path("late/4-6.results").exists());
    site.await_jobs(0);
    thread::sleep(Duration::from_secs(12));
    let work = entries(&site.path("cluster.shards")).next().unwrap();
    for file in entries(&site.path("late")).filter(|path| path.is_file()) {
        fs::rename(&file, work.join(file.file_name().unwrap())).unwrap();
    }
    site.equals_local(child, SELFPLAY, "");
    assert_eq!(site.submitted(), ["0-2"]);
}

#[test]
#[ignore = "needs Slurm"]
fn a_killed_lab_cancels_its_array_and_the_same_command_keeps_its_shards() {
    for signal in ["-INT", "-KILL"] {
        let (site, run) = (Site::new("killed", HOLD_FIRST), format!("{SELFPLAY} --out cluster"));
        let child = site.start(&run);
        slurm("scontrol", &["release", &site.await_jobs(3)[1]]);
        site.await_jobs(2);
        slurm("sh", &["-c", "kill $0 $1", signal, &child.id().to_string()]);
        assert!(!finish(child).0);
        site.await_jobs(0);
        // A seed that was not given is the killed run's.
        site.equals_local(site.start(&run.replace("--seed 1", "")), SELFPLAY, "");
        assert_eq!(site.submitted(), ["0-2", "0,2"]);
        assert!(!site.path("cluster.shards").exists());
    }
}

#[test]
#[ignore = "needs Slurm"]
fn no_array_is_larger_than_asked() {
    let site = Site::new("small", "");
    let child = site.start(&format!("{SELFPLAY} --out cluster --array-size 2"));
    site.equals_local(child, SELFPLAY, "");
    assert_eq!(site.submitted(), ["0-1", "0"]);
}

#[test]
#[ignore = "needs Slurm"]
fn a_refusal_ends_the_run_with_sbatchs_message() {
    let site = Site::new("refused", "");
    let (success, log) =
        finish(site.start(&format!("{SELFPLAY} --out cluster --sbatch=--partition=no;where")));
    assert!(!success && log.contains("invalid partition specified: no;where"), "{log}");
    assert_eq!(site.submitted().len(), 1);
}

#[test]
#[ignore = "needs Slurm"]
fn shards_that_keep_failing_end_the_run_with_their_message() {
    let site = Site::new("failing", r#"echo junk >"${!#}/network.nnue""#);
    let (success, log) = finish(site.start(&format!("{SELFPLAY} --out cluster")));
    assert!(!success && log.contains("keep failing") && log.contains("network.nnue"), "{log}");
    assert_eq!(site.submitted().len(), 3);
}

#[test]
#[ignore = "needs Slurm"]
fn a_network_learned_on_the_cluster_equals_a_local_one() {
    let run = "learn --rounds 2 --games 4 --nodes 50 --polish-games 2 --polish-nodes 100 --reuse 1 \
        --rate 0.002 --average 0";
    let site = Site::new("learn", "");
    site.equals_local(site.start(&format!("{run} --out cluster")), run, "/network.nnue");
    assert_eq!(site.submitted().len(), 4);
}
