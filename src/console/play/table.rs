//! The turns of a game: the person's, the engine's, and the clock between them.

use std::io::{self, BufRead, Write};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use std::{process, thread};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender, select_biased, unbounded};

use super::sheet::{Sheet, clock_face};
use super::{board, typed};
use crate::chess::{Color, Ending, Game, Move, Outcome};
use crate::console::side_name;
use crate::engine::{EngineHandle, Go, Report, Settings};
use crate::pgn::numbered_line;
use crate::progress::say;
use crate::request::{Clock, Limits};

/// How long the engine thinks without a clock, and for a hint.
const THINKING_TIME: Duration = Duration::from_millis(500);
const HELP: &str = "\
Moves:   e4, Nf3, nf3, g1f3, exd5, O-O, 0-0-0, e8Q
hint     show the best move
undo     take back your last move
flip     turn the board round
resign   give up the game
quit     leave; the game is saved and can be resumed (so does Ctrl-C)";

enum Progression {
    Moved(Move),
    /// Something changed that calls for the board again.
    Again,
    Over(Outcome, String),
    Left,
}

pub struct Sitting {
    sheet: Sheet,
    engine: EngineHandle,
    settings: Settings,
    bottom: Color,
    lines: Receiver<String>,
    answers: Receiver<Option<Move>>,
    interrupts: Receiver<()>,
    /// While this lives, Ctrl-C leaves the game. Afterwards it ends the program.
    _interrupt: Arc<Sender<()>>,
}

impl Sitting {
    pub fn new(sheet: Sheet) -> Result<Self> {
        let ((line, lines), (answer, answers), (interrupt, interrupts)) =
            (unbounded(), unbounded(), unbounded());
        let read =
            move || {
                io::stdin().lock().split(b'\n').map_while(Result::ok).try_for_each(|bytes| {
                    line.send(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
                })
            };
        thread::Builder::new().spawn(read)?;
        let interrupt = Arc::new(interrupt);
        let while_playing: Weak<Sender<()>> = Arc::downgrade(&interrupt);
        ctrlc::set_handler(move || {
            let _ = while_playing.upgrade().unwrap_or_else(|| process::exit(130)).send(());
        })?;

        let settings = Settings::at_rating(sheet.elo());
        let engine = EngineHandle::start(settings.clone(), move |_, report| {
            if let Report::BestMove { mv, .. } = report {
                let _ = answer.send(mv);
            }
        })?;
        Ok(Self {
            bottom: sheet.human,
            sheet,
            engine,
            settings,
            lines,
            answers,
            interrupts,
            _interrupt: interrupt,
        })
    }

    /// Plays until the game ends or the person leaves.
    pub fn play(mut self) -> Sheet {
        let (mut started, mut plies) = (Instant::now(), self.sheet.record.moves.len());
        while self.sheet.record.outcome.is_none() {
            let game = self.sheet.game();
            if std::mem::replace(&mut plies, self.sheet.record.moves.len()) != plies {
                started = Instant::now();
            }
            match self.take_turn(&game, started) {
                Progression::Moved(mv) => self.sheet.add(mv, started.elapsed()),
                Progression::Again => {}
                Progression::Over(outcome, reason) => {
                    say!("\n{reason} {}", outcome.pgn());
                    self.sheet.record.outcome = Some(outcome);
                }
                Progression::Left => break,
            }
            if let Err(error) = self.sheet.save() {
                eprintln!("warning: {error:#}");
            }
        }
        self.sheet
    }

    fn take_turn(&mut self, game: &Game, started: Instant) -> Progression {
        let mover = game.position().turn();
        if let Some(ending) = game.ending() {
            self.show(game);
            return Progression::Over(ending.outcome(), explain(ending));
        }
        let deadline = self.sheet.clock(mover).map(|left| started + left);
        let turn = if mover == self.sheet.human {
            self.persons_turn(game, deadline)
        } else {
            Some(self.engines_turn(game))
        };
        match turn {
            Some(turn) if deadline.is_none_or(|deadline| Instant::now() < deadline) => turn,
            _ if game.position().cannot_mate(!mover) => Progression::Over(
                Outcome::Draw,
                format!("{} is out of time, but cannot be mated.", side_name(mover)),
            ),
            _ => Progression::Over(
                Outcome::Win(!mover),
                format!("{} is out of time.", side_name(mover)),
            ),
        }
    }

    /// None if the person's time runs out.
    fn persons_turn(&mut self, game: &Game, deadline: Option<Instant>) -> Option<Progression> {
        self.show(game);
        loop {
            let warning = if game.position().in_check() { "Check. " } else { "" };
            let _ =
                write!(io::stdout(), "{warning}Your move: ").and_then(|()| io::stdout().flush());
            let flag = deadline.map_or_else(crossbeam_channel::never, crossbeam_channel::at);
            let line = select_biased! {
                recv(self.interrupts) -> _ => None,
                recv(flag) -> _ => return None,
                recv(self.lines) -> line => line.ok(),
            };
            if let Some(turn) =
                line.map_or(Some(Progression::Left), |line| self.obey(game, line.trim()))
            {
                return Some(turn);
            }
        }
    }

    /// None if it is still the person's turn.
    fn obey(&mut self, game: &Game, line: &str) -> Option<Progression> {
        let human = self.sheet.human;
        match line.to_lowercase().as_str() {
            "" => {}
            "help" | "?" => say!("{HELP}"),
            "hint" => match self.hint(game) {
                Some(mv) => say!("Try {}.", game.position().san(mv)),
                None => return Some(Progression::Left),
            },
            "undo" if self.sheet.undo() => return Some(Progression::Again),
            "undo" => say!("You have made no move yet."),
            "flip" => {
                self.bottom = !self.bottom;
                return Some(Progression::Again);
            }
            "resign" => {
                return Some(Progression::Over(
                    Outcome::Win(!human),
                    format!("{} resigns.", side_name(human)),
                ));
            }
            "quit" | "exit" => return Some(Progression::Left),
            _ => {
                return typed::read_move(game.position(), line)
                    .inspect_err(|reason| say!("{reason}"))
                    .ok()
                    .map(Progression::Moved);
            }
        }
        None
    }

    fn engines_turn(&mut self, game: &Game) -> Progression {
        let clock = self.sheet.clock(game.position().turn()).zip(self.sheet.control);
        let clock = clock.map(|(remaining, control)| Clock {
            remaining,
            increment: control.increment,
            moves_to_go: None,
        });
        let Some(mv) = self.ask(game, clock) else { return Progression::Left };
        say!("\nFarsight plays {}", numbered_line(game.position(), &[mv]).join(" "));
        Progression::Moved(mv)
    }

    /// A hint is given at full strength, whatever the rating.
    fn hint(&mut self, game: &Game) -> Option<Move> {
        self.engine.configure(Settings::default());
        let hint = self.ask(game, None);
        self.engine.configure(self.settings.clone());
        hint
    }

    /// None if the person interrupts.
    fn ask(&mut self, game: &Game, clock: Option<Clock>) -> Option<Move> {
        let limits = Limits {
            clock,
            move_time: clock.is_none().then_some(THINKING_TIME),
            ..Limits::default()
        };
        self.engine.go(Go { game: Some(game.clone()), limits, ponder: false, infinite: false });
        select_biased! {
            recv(self.interrupts) -> _ => None,
            recv(self.answers) -> answer => answer.ok().flatten(),
        }
    }

    fn show(&self, game: &Game) {
        let last_move = self.sheet.record.moves.last().and_then(|entry| entry.mv);
        say!("\n{}", board::draw(game.position(), last_move, self.bottom, board::wants_colour()));
        if let [Some(white), Some(black)] = Color::ALL.map(|side| self.sheet.clock(side)) {
            say!("\n   White {}  Black {}", clock_face(white), clock_face(black));
        }
        say!("");
    }
}

fn explain(ending: Ending) -> String {
    match ending {
        Ending::Checkmate { winner } => format!("Checkmate: {} wins.", side_name(winner)),
        Ending::Stalemate => "Stalemate.".to_owned(),
        Ending::Repetition => "A draw by threefold repetition.".to_owned(),
        Ending::FiftyMoves => "A draw by the fifty-move rule.".to_owned(),
        Ending::DeadPosition => "A draw: neither side has enough to mate.".to_owned(),
    }
}
