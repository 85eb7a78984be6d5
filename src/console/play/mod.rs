//! `farsight play`: a game in the terminal. It is saved after every move, so nothing can lose it.

mod board;
mod sheet;
mod table;
mod typed;

use std::path::PathBuf;

use anyhow::Result;

use super::side_name;
use crate::chess::Color;
use crate::coach::{Reviewer, Verdict};
use crate::pgn::numbered_line;
use crate::progress::{Progress, say};
use crate::score::Score;
use sheet::{Sheet, TimeControl};
use table::Sitting;

const REVIEW_NODES: u64 = 100_000;
const WORST_MOVES: usize = 3;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Your colour
    #[arg(long, alias = "color", default_value = "white", ignore_case = true)]
    colour: Side,
    /// Farsight's rating, from 400 to 2800 [default: full strength]
    #[arg(long, value_parser = clap::value_parser!(u16).range(400..=2800))]
    elo: Option<u16>,
    /// Minutes for the game and seconds for each move, such as 5+3 [default: no clock]
    #[arg(long)]
    clock: Option<TimeControl>,
    /// The position to start from
    #[arg(long)]
    fen: Option<String>,
    /// Where to save the game [default: farsight-DATE-TIME.pgn]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["colour", "elo", "clock", "fen", "save"])]
    resume: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

pub fn run(args: &Args) -> Result<()> {
    let human = match args.colour {
        Side::White => Color::White,
        Side::Black => Color::Black,
        Side::Random => Color::from_white(rand::random()),
    };
    let sheet = match &args.resume {
        Some(path) => Sheet::resume(path)?,
        None => Sheet::new(
            super::read_fen(args.fen.as_slice())?,
            human,
            args.clock,
            args.elo,
            args.save.clone(),
        )?,
    };
    sheet.save()?;
    say!("You play {}. Type a move such as e4 or Nf3, or help.", side_name(sheet.human));
    let sheet = Sitting::new(sheet)?.play();
    if let Err(error) = sheet.save() {
        say!("{}", sheet.record);
        return Err(error);
    }
    if sheet.record.outcome.is_none() {
        say!("\nThe game is saved. To go on: farsight play --resume {}", sheet.path.display());
        return Ok(());
    }
    say!("The game is saved in {}.", sheet.path.display());
    review(&sheet)
}

fn review(sheet: &Sheet) -> Result<()> {
    let (mut reviewer, progress) =
        (Reviewer::new(REVIEW_NODES)?, Progress::new(sheet.record.moves.len() as u64, "moves"));
    let mut verdicts =
        reviewer.review(&sheet.record, || progress.advance(1, || "reviewing".to_owned()));
    progress.finish();
    verdicts.sort_by(|a, b| b.loss().total_cmp(&a.loss()));
    for (side, who) in [(sheet.human, "Your"), (!sheet.human, "Farsight's")] {
        let own = verdicts.iter().filter(|verdict| verdict.position.turn() == side);
        let worst: Vec<_> =
            own.filter_map(|verdict| describe(verdict, &reviewer)).take(WORST_MOVES).collect();
        say!(
            "\n{who} worst moves:\n{}",
            if worst.is_empty() { "  none that mattered".to_owned() } else { worst.join("\n") }
        );
    }
    Ok(())
}

fn describe(verdict: &Verdict, reviewer: &Reviewer) -> Option<String> {
    let (position, (_, mark)) = (&verdict.position, verdict.mark()?);
    let value = |score: Score| match score.mate_in() {
        Some(_) if score > Score::DRAW => "a forced mate".to_owned(),
        Some(_) => "being mated".to_owned(),
        None => format!("{:+.1}", f64::from(reviewer.centipawns(position, score)) / 100.0),
    };
    let [played, better] = [&[verdict.played?], &verdict.better[..]]
        .map(|moves| numbered_line(position, moves).join(" "));
    Some(format!(
        "  {played:<12} {mark}: from {} to {}. Better was {better}",
        value(verdict.best),
        value(verdict.actual)
    ))
}
