//! `farsight threats`: what each side can win by exchanges, read without a search.

use std::io::{self, Write};

use anyhow::Result;

use crate::human::threats::threats;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The position [default: the start]
    fen: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let (position, mut out) = (super::read_fen(&args.fen)?, io::stdout());
    // A side that is in check cannot be asked what happens if it does nothing.
    let passed = (!position.in_check()).then(|| (position.pass(), "threatens"));
    for (position, verb) in [(position, "to move can play")].into_iter().chain(passed) {
        let found: Vec<_> =
            threats(&position).iter().map(|threat| threat.describe(&position)).collect();
        let list = if found.is_empty() {
            "nothing that wins material".to_owned()
        } else {
            found.join("\n  ")
        };
        writeln!(out, "{} {verb}:\n  {list}", super::side_name(position.turn()))?;
    }
    Ok(())
}
