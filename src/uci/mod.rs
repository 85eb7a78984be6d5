//! The Universal Chess Interface. No other module knows the protocol's text.

mod go;
pub mod guard;
pub mod input;
mod options;
mod output;
pub mod position;

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use anyhow::Result;
pub use output::notice;

use crate::chess::Game;
use crate::engine::{EngineHandle, Report, Settings};
use guard::Command;
use options::{Effect, Options};

/// How long `quit` waits for earlier commands. Clients kill an engine that takes a second.
const QUIT_PATIENCE: Duration = Duration::from_millis(400);

/// Speaks UCI on standard input and output until `quit` or the end of input.
pub fn run() -> Result<()> {
    output::exit_when_closed();
    let mut session = Session::start()?;
    for line in input::lines(io::stdin().lock()) {
        if session.obey(line.and_then(|line| guard::parse(&line))).is_break() {
            session.quit();
            return Ok(());
        }
    }
    session.engine.finish();
    Ok(())
}

struct Session {
    engine: EngineHandle,
    options: Options,
    /// None after a refused `position`, so that no move is ever played from a wrong one.
    game: Option<Game>,
}

impl Session {
    fn start() -> Result<Self> {
        let settings = Settings::default();
        let engine = EngineHandle::start(settings.clone(), output::report)?;
        Ok(Self { engine, options: Options::new(settings), game: Some(Game::default()) })
    }

    /// Never waits for a search. `Break` means quit.
    fn obey(&mut self, command: Result<Command, Fault>) -> ControlFlow<()> {
        match command {
            Ok(Command::Uci) => output::greet(self.options.declarations()),
            Ok(Command::IsReady) if self.engine.is_busy() => {
                output::report(self.options.settings(), Report::Ready)
            }
            Ok(Command::IsReady) => self.engine.sync(),
            Ok(Command::SetOption { name, value }) => match self.options.set(&name, &value) {
                Ok(Effect::Configure) => self.engine.configure(self.options.settings().clone()),
                Ok(Effect::ClearHash) => self.engine.clear(),
                Ok(Effect::Nothing) => {}
                Err(error) => notice(format!("{error:#}")),
            },
            Ok(Command::Debug(on)) => {
                self.options.set_debug(on);
                self.engine.configure(self.options.settings().clone());
            }
            Ok(Command::NewGame) => self.engine.new_game(),
            Ok(Command::Position(text)) => {
                match position::read(&text, self.options.settings().castling) {
                    Ok(game) => self.game = Some(game),
                    Err(error) => return self.obey(Err(Fault::Position(format!("{error:#}")))),
                }
            }
            Ok(Command::Go(clauses)) => go::start(
                &mut self.engine,
                clauses,
                self.game.clone(),
                self.options.settings().castling,
            ),
            Ok(Command::Stop) => self.engine.stop(),
            Ok(Command::PonderHit) => self.engine.ponder_hit(),
            Ok(Command::Quit) => return Break(()),
            Ok(Command::Nothing) => {}
            Err(Fault::Ignored(reason)) => notice(reason),
            Err(Fault::Position(reason)) => {
                notice(format!("position refused: {reason}"));
                self.game = None;
            }
        }
        Continue(())
    }

    /// Every `isready` is answered, even one that waits behind a slow command.
    fn quit(self) {
        for _ in 0..self.engine.quit(QUIT_PATIENCE) {
            output::report(self.options.settings(), Report::Ready);
        }
    }
}

/// Why a line was not obeyed.
#[derive(Debug, PartialEq)]
pub enum Fault {
    Ignored(String),
    /// The line was meant to set the position, so the old one must go too.
    Position(String),
}

/// A user's text for a notice: quoted, escaped, and cut to a readable length.
fn quote(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
