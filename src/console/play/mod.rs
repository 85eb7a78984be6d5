//! `farsight play`: a game in the terminal. It is saved after every move, so nothing can lose it.

mod adviser;
mod board;
mod keyboard;
mod lessons;
mod opponent;
mod setup;
mod sheet;
mod table;

use std::path::PathBuf;

use anyhow::Result;

use super::side_name;
use crate::chess::{Color, Game};
use crate::progress::say;
use crate::request::TimeControl;
use keyboard::{Keyboard, Typed};
use sheet::{Sheet, unused_name};
use table::{Customs, Sitting};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Your colour
    #[arg(long, alias = "color", default_value = "white", ignore_case = true)]
    colour: Side,
    /// Farsight's rating, from 400 to 2800 [default: full strength]
    #[arg(long, value_parser = clap::value_parser!(u16).range(400..=2800))]
    elo: Option<u16>,
    /// Minutes for the game and seconds for each move, such as 5+3 [default: no clock]
    #[arg(long, value_parser = TimeControl::in_minutes)]
    clock: Option<TimeControl>,
    #[command(flatten)]
    setup: setup::Args,
    #[command(flatten)]
    customs: Customs,
    /// Where to save the game [default: farsight-DATE-TIME.pgn]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["colour", "elo", "clock", "setup", "save"])]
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
    let mut sheet = match &args.resume {
        Some(path) => Sheet::resume(path)?,
        None => {
            Sheet::new(&args.setup.game(human)?, human, args.clock, args.elo, args.save.clone())?
        }
    };
    let keyboard = Keyboard::open()?;
    loop {
        sheet.save()?;
        say!("You play {}. Type a move such as e4 or Nf3, or help.", side_name(sheet.human));
        sheet = Sitting::new(sheet, args.customs, &keyboard)?.play();
        sheet.save().inspect_err(|_| say!("{}", sheet.record))?;
        if sheet.record.outcome.is_none() {
            say!("\nThe game is saved. To go on: farsight play --resume {}", sheet.path.display());
            return Ok(());
        }
        lessons::give(&mut sheet)?;
        say!("\nThe game is saved in {}, with these remarks.", sheet.path.display());
        let answer = keyboard.ask("Type rematch to play again with the other colour: ", None);
        let is_yes = |line: &str| ["rematch", "yes", "y"].contains(&line.to_lowercase().as_str());
        if !matches!(answer, Typed::Line(line) if is_yes(&line)) {
            say!("");
            return Ok(());
        }
        sheet = rematch(args, &sheet)?;
    }
}

fn rematch(args: &Args, last: &Sheet) -> Result<Sheet> {
    let opening = match args.resume {
        Some(_) => Game::new(last.record.start.clone()),
        None => args.setup.game(!last.human)?,
    };
    Sheet::new(
        &opening,
        !last.human,
        last.control,
        last.elo(),
        args.save.as_deref().map(unused_name),
    )
}
