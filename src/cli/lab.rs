//! The command line of `farsight-lab`.

use std::process::ExitCode;

use clap::Parser;

use crate::lab::{fit, selfplay, train};

/// Makes Farsight's parameters, networks and openings from its own games.
#[derive(Parser)]
#[command(name = "farsight-lab", version)]
enum Command {
    /// Play games against itself and append them to a game file
    Selfplay(selfplay::Args),
    /// Fit the classical evaluation to games
    Fit(fit::Args),
    /// Train a network on games
    Train(train::Args),
}

pub fn main() -> ExitCode {
    super::exit_code(match Command::parse() {
        Command::Selfplay(args) => selfplay::run(&args),
        Command::Fit(args) => fit::run(&args),
        Command::Train(args) => train::run(&args),
    })
}
