//! `farsight bench`: a fixed set of searches. The node count is the search's signature: it is the
//! same on every machine, and changes only when play does.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::chess::{Game, Position};
use crate::eval::Evaluation;
use crate::request::Limits;
use crate::score::Depth;
use crate::search::{BENCH_POSITIONS, Search};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// How deep to search each position
    #[arg(default_value_t = 13, value_parser = clap::value_parser!(i32).range(1..=Depth::MAX.0.into()))]
    depth: i32,
}

pub fn run(args: &Args) -> Result<()> {
    let mut search = Search::new(Evaluation::default(), Arc::default(), 16)?;
    let (mut nodes, mut elapsed, mut out) = (0, Duration::ZERO, io::stdout());
    for fen in BENCH_POSITIONS.lines() {
        search.clear();
        let analysis =
            search.analyse(&Game::new(Position::from_fen(fen)?), &Limits::depth(Depth(args.depth)));
        writeln!(out, "{:>9}  {fen}", analysis.nodes)?;
        nodes += analysis.nodes;
        elapsed += analysis.elapsed;
    }
    Ok(writeln!(out, "{nodes} nodes {:.0} nps", nodes as f64 / elapsed.as_secs_f64())?)
}
