//! The command line of `farsight`.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::console::{analyse, bench, explain, grade, perft, play, predict, review, threats, tree};
use crate::uci;

/// A chess engine. With no command it speaks UCI, for Cute Chess, Arena and the like.
#[derive(Parser)]
#[command(name = "farsight", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<EngineCommand>,
}

#[derive(Subcommand)]
enum EngineCommand {
    /// Play a game in the terminal
    Play(play::Args),
    /// Annotate games with evaluations, mistakes and better lines
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    /// Review games as a coach would, on a page to open in a browser
    Review(review::Args),
    /// Show how likely a person of some rating is to play each move
    Predict(predict::Args),
    /// Add a rating and the motifs to each puzzle of a table
    Grade(grade::Args),
    /// Show a plain minimax search as a tree
    Tree(tree::Args),
    /// Search fixed positions, and print the node count and the speed
    Bench(bench::Args),
    /// Count the move paths from a position
    Perft(perft::Args),
    /// Show the static value of a position, term by term
    Eval(explain::Args),
    /// Show what each side can win by exchanges
    Threats(threats::Args),
}

pub fn main() -> ExitCode {
    // OpenBench passes `"genfens ..." "quit"`: one command in each argument.
    #[cfg(feature = "lab")]
    if let Some(Ok(command)) = std::env::args_os().nth(1).map(|first| first.into_string())
        && command.starts_with("genfens")
    {
        return super::exit_code(crate::lab::openings::genfens::run(&command));
    }
    super::exit_code(match Arguments::parse().command {
        None => uci::run(),
        Some(EngineCommand::Play(args)) => play::run(&args),
        Some(EngineCommand::Analyse(args)) => analyse::run(&args),
        Some(EngineCommand::Review(args)) => review::run(&args),
        Some(EngineCommand::Predict(args)) => predict::run(&args),
        Some(EngineCommand::Grade(args)) => grade::run(&args),
        Some(EngineCommand::Tree(args)) => tree::run(&args),
        Some(EngineCommand::Bench(args)) => bench::run(&args),
        Some(EngineCommand::Perft(args)) => perft::run(&args),
        Some(EngineCommand::Eval(args)) => explain::run(&args),
        Some(EngineCommand::Threats(args)) => threats::run(&args),
    })
}
