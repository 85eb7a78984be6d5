//! `farsight predict`: how likely a person is to play each move, and what it would bring.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde_json::json;

use crate::chess::Game;
use crate::coach::{Prospect, Reviewer, prospects};
use crate::eval::Evaluation;
use crate::human::{Human, Model, Persona, Rating};
use crate::request::TimeControl;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The position [default: the start]
    fen: Vec<String>,
    /// Moves to play from there first, such as "e4 e5" or "e2e4 e7e5"
    #[arg(long, num_args = 1..)]
    moves: Vec<String>,
    /// The mover's rating, from 400 to 2800
    #[arg(long, default_value = "1500", value_parser = super::rating())]
    elo: Rating,
    /// The opponent's rating [default: the same]
    #[arg(long, value_parser = super::rating())]
    opponent_elo: Option<Rating>,
    /// The mover's minutes left and increment, such as 0.5+2 [default: as in a ten-minute game]
    #[arg(long, value_parser = TimeControl::in_minutes)]
    clock: Option<TimeControl>,
    /// Nodes behind each move's score
    #[arg(long, default_value_t = 15_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Use this model of people instead of the embedded one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut game = Game::new(super::read_fen(&args.fen)?);
    super::typed::play_line(&mut game, &args.moves.join(" "))?;
    let model = Model::load_or_embedded(args.model.as_deref())?;
    let mut human = Human::new(model, &Evaluation::default(), Arc::default());
    let persona = Persona { opponent: args.opponent_elo, ..Persona::new(args.elo, 0) };
    let (mut reviewer, position) = (Reviewer::new(args.nodes)?, game.position());
    let clock = args.clock.map(|control| control.with_remaining(control.base));
    let prospects = prospects(&mut reviewer, &mut human, &game, persona, clock);

    let (model, mut out) = (reviewer.win_model(position), io::stdout().lock());
    if args.json {
        let entry = |it: &Prospect| {
            json!({
                "uci": it.mv.uci(position.castling_mode()).to_string(),
                "san": position.san(it.mv),
                "probability": it.probability,
                "centipawns": it.score.mate_in().is_none().then(|| model.centipawns(it.score)),
                "mate": it.score.mate_in(),
                "expected_result": it.expected,
            })
        };
        let moves = Vec::from_iter(prospects.iter().map(entry));
        let all =
            json!({"version": 1, "fen": position.fen(), "elo": args.elo.get(), "moves": moves});
        return Ok(writeln!(out, "{all:#}")?);
    }
    if prospects.is_empty() {
        let ending = if position.in_check() { "checkmate" } else { "stalemate" };
        return Ok(writeln!(out, "There is no move: it is {ending}.")?);
    }
    writeln!(out, "{} to move, rated {}\n", super::side_name(position.turn()), args.elo.get())?;
    writeln!(out, "move      chance   score  against a person")?;
    for Prospect { mv, probability, score, expected } in prospects {
        let (san, score) = (position.san(mv), model.in_pawns(score));
        writeln!(out, "{san:8}{:7.1}%{score:>8}{:7.0}%", 100.0 * probability, 100.0 * expected)?;
    }
    Ok(())
}
