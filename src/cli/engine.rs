//! The command line of `farsight`.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::console::{analyse, bench, explain, perft, play, threats, tree};
use crate::lab::genfens;
use crate::uci;

/// A chess engine. With no command it speaks UCI, for Cute Chess, Arena and the like.
#[derive(Parser)]
#[command(name = "farsight", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game in the terminal
    Play(play::Args),
    /// Annotate games with evaluations, mistakes and better lines
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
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
    let first = std::env::args_os().nth(1).unwrap_or_default();
    if let Some(command) = first.to_str().filter(|command| command.starts_with("genfens")) {
        return super::exit_code(genfens::run(command));
    }
    super::exit_code(match Arguments::parse().command {
        None => uci::run(),
        Some(Command::Play(args)) => play::run(&args),
        Some(Command::Analyse(args)) => analyse::run(&args),
        Some(Command::Tree(args)) => tree::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Perft(args)) => perft::run(&args),
        Some(Command::Eval(args)) => explain::run(&args),
        Some(Command::Threats(args)) => threats::run(&args),
    })
}
