//! `farsight-lab speed`: the nodes a second of several engines, as ratios.
//!
//! A machine's speed drifts within seconds. So the engines take short turns at each position, and
//! only the turns at one position are compared.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::support::peer::Peer;
use super::support::statistics::mean_and_margin;
use crate::progress::{Progress, say};
use crate::search::BENCH_POSITIONS;

const HASH_MIB: usize = 16;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The UCI engine to measure
    engine: PathBuf,
    /// The engines to compare it with
    #[arg(required = true)]
    peers: Vec<PathBuf>,
    /// Passes over the positions of the bench
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The length of a turn
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u64).range(10..=10_000))]
    milliseconds: u64,
    /// Threads of the first engine; the others get one
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
}

pub fn run(args: &Args) -> Result<()> {
    let programs: Vec<_> = [&args.engine].into_iter().chain(&args.peers).collect();
    let mut engines = programs.iter().map(|path| Peer::start(path)).collect::<Result<Vec<_>>>()?;
    for (index, engine) in engines.iter_mut().enumerate() {
        engine.set("Hash", HASH_MIB)?;
        engine.set("Threads", if index == 0 { args.threads.into() } else { 1 })?;
    }

    let fens = Vec::from_iter(BENCH_POSITIONS.lines()).repeat(args.rounds.into());
    let (time, count) = (Duration::from_millis(args.milliseconds), engines.len());
    let progress = Progress::new(fens.len() as u64, "positions");
    let mut log_speeds = vec![Vec::new(); count];
    for (first, fen) in fens.into_iter().enumerate() {
        for index in (first..first + count).map(|turn| turn % count) {
            log_speeds[index].push(engines[index].nodes_a_second(fen, time)?.ln());
        }
        progress.advance(1, String::new);
    }
    progress.finish();

    say!("{:>14}  {:<21}  engine", "nodes a second", "the first's ratio");
    for (index, (program, speeds)) in programs.iter().zip(&log_speeds).enumerate() {
        let leads: Vec<_> = log_speeds[0].iter().zip(speeds).map(|(a, b)| a - b).collect();
        let (lead, margin) = mean_and_margin(&leads);
        let [ratio, low, high] = [lead, lead - margin, lead + margin].map(f64::exp);
        let ratio = (index > 0).then(|| format!("{ratio:.2} ({low:.2} to {high:.2})"));
        let speed = mean_and_margin(speeds).0.exp();
        say!("{speed:>14.0}  {:<21}  {}", ratio.unwrap_or_default(), program.display());
    }
    Ok(())
}
