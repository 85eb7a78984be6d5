//! `farsight perft`: counts move paths, to test the move generator.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::Result;

use crate::chess::{MAX_PERFT_DEPTH, divide};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The length of the paths, in plies
    #[arg(default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=MAX_PERFT_DEPTH.into()))]
    depth: u8,
    /// The position [default: the start]
    fen: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let position = super::read_fen(&args.fen)?;
    let (started, mut total, mut out) = (Instant::now(), 0, io::stdout());
    for (mv, paths) in divide(&position, args.depth, &|| false) {
        writeln!(out, "{}: {paths}", mv.uci(position.castling_mode()))?;
        total += paths;
    }
    let seconds = started.elapsed().as_secs_f64();
    writeln!(out, "\nNodes searched: {total}")?;
    eprintln!("{seconds:.3} s, {:.0} million a second", total as f64 / seconds / 1e6);
    Ok(())
}
