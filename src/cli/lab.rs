//! The command line of `farsight-lab`.

use std::process::ExitCode;

use clap::Parser;

use crate::lab::games::{inspect, selfplay, slurm};
use crate::lab::network::{learn, train};
use crate::lab::openings::{make_book, suite};
use crate::lab::tuning::{evolve, fit, fit_wdl, list, spsa, trial};
use crate::lab::{people, speed};

/// Makes Farsight's parameters, networks and openings from its own games.
#[derive(Parser)]
#[command(name = "farsight-lab", version)]
enum LabCommand {
    /// Improve a network without end, by playing games and training on them
    Learn(learn::Args),
    /// Play games against itself and append them to a game file
    Selfplay(selfplay::Args),
    /// Show what game files hold, or export them as PGN
    Inspect(inspect::Args),
    /// Train a network on games
    Train(train::Args),
    /// Fit the classical evaluation to games
    Fit(fit::Args),
    /// Fit the chances of a win, a draw and a loss to games
    FitWdl(fit_wdl::Args),
    /// Fit the human opponent to rated games
    FitHuman(people::Args),
    /// Compare the human opponent with people
    TestHuman(people::measure::Args),
    /// Set the human opponent rated puzzles
    TestPuzzles(people::puzzles::Args),
    /// Compare the coach's grades and motifs with those of rated puzzles
    TestGrades(people::grades::Args),
    /// Compare the coach's estimates of ratings with the true ones
    TestRatings(people::ratings::Args),
    /// Breed parameters with a genetic algorithm
    Evolve(evolve::Args),
    /// Tune parameters with SPSA
    Spsa(spsa::Args),
    /// Measure what changed parameters gain, together or one by one
    Trial(trial::Args),
    /// List the parameters with their defaults and ranges
    Params(list::Args),
    /// Make a suite of openings for matches
    Openings(suite::Args),
    /// Build a Polyglot opening book from PGN files
    Book(make_book::Args),
    /// Compare the nodes a second of UCI engines
    Speed(speed::Args),
    /// Play one shard of a Slurm batch
    #[command(hide = true)]
    Shard(slurm::ShardArgs),
}

pub fn main() -> ExitCode {
    super::exit_code(match LabCommand::parse() {
        LabCommand::Learn(args) => learn::run(&args),
        LabCommand::Selfplay(args) => selfplay::run(&args),
        LabCommand::Inspect(args) => inspect::run(&args),
        LabCommand::Train(args) => train::run(&args),
        LabCommand::Fit(args) => fit::run(&args),
        LabCommand::FitWdl(args) => fit_wdl::run(&args),
        LabCommand::FitHuman(args) => people::run(&args),
        LabCommand::TestHuman(args) => people::measure::run(&args),
        LabCommand::TestPuzzles(args) => people::puzzles::run(&args),
        LabCommand::TestGrades(args) => people::grades::run(&args),
        LabCommand::TestRatings(args) => people::ratings::run(&args),
        LabCommand::Evolve(args) => evolve::run(&args),
        LabCommand::Spsa(args) => spsa::run(&args),
        LabCommand::Trial(args) => trial::run(&args),
        LabCommand::Params(args) => list::run(&args),
        LabCommand::Openings(args) => suite::run(&args),
        LabCommand::Book(args) => make_book::run(&args),
        LabCommand::Speed(args) => speed::run(&args),
        LabCommand::Shard(args) => slurm::run_shard(&args),
    })
}
