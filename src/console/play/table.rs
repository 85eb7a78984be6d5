//! The turns of a game: the person's, the engine's, and the clock between them.

use std::time::Instant;

use anyhow::Result;

use super::adviser::Adviser;
use super::board;
use super::keyboard::{Keyboard, Typed};
use super::opponent::Opponent;
use super::sheet::{Sheet, clock_face};
use crate::chess::{Color, Ending, Game, Move, Outcome};
use crate::console::{side_name, typed};
use crate::human::Rating;
use crate::progress::say;

const HELP: &str = "\
Moves:   e4, Nf3, nf3, g1f3, 2. d4, exd5, O-O, 0-0-0, castle, e8Q
hint     show the piece to move, and then the move
undo     take back your last move (so does takeback)
draw     offer a draw, or take one that is offered
moves    show the game so far
fen      show the position as FEN
flip     turn the board round
resign   give up the game
quit     leave; the game is saved and can be resumed (so does Ctrl-C)";

/// How Farsight behaves at the board.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Customs {
    /// With a clock and a rating, move at once instead of thinking as long as a person would
    #[arg(long)]
    no_tempo: bool,
    /// Never resign or offer a draw, so that you can practise finishing
    #[arg(long)]
    play_on: bool,
    /// Warn you before you play a blunder
    #[arg(long)]
    warn: bool,
}

enum Progression {
    Moved(Move),
    /// Something changed that calls for the board again.
    Again,
    Over(Outcome, String),
    Left,
}

pub struct Sitting<'a> {
    sheet: Sheet,
    customs: Customs,
    keyboard: &'a Keyboard,
    opponent: Opponent,
    adviser: Adviser,
    bottom: Color,
    /// Whether Farsight offered a draw with its last move.
    draw_offered: bool,
}

impl<'a> Sitting<'a> {
    pub fn new(sheet: Sheet, customs: Customs, keyboard: &'a Keyboard) -> Result<Self> {
        let (opponent, adviser) = (Opponent::new(sheet.elo(), !customs.no_tempo)?, Adviser::new()?);
        Ok(Self {
            bottom: sheet.human,
            sheet,
            customs,
            keyboard,
            opponent,
            adviser,
            draw_offered: false,
        })
    }

    /// Plays until the game ends or the person leaves.
    pub fn play(mut self) -> Sheet {
        let _catcher = self.keyboard.catch_interrupts();
        let (mut started, mut plies) = (Instant::now(), self.sheet.record.moves.len());
        while self.sheet.record.outcome.is_none() {
            let game = self.sheet.record.game();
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
            let line = match self.keyboard.ask(&format!("{warning}Your move: "), deadline) {
                Typed::Line(line) => line,
                Typed::OutOfTime => return None,
                Typed::Gone => return Some(Progression::Left),
            };
            if let Some(turn) = self.obey(game, &line) {
                return Some(turn);
            }
        }
    }

    /// None if it is still the person's turn.
    fn obey(&mut self, game: &Game, line: &str) -> Option<Progression> {
        let (human, position) = (self.sheet.human, game.position());
        match line.to_lowercase().as_str() {
            "" => {}
            "help" | "?" => say!("{HELP}"),
            "hint" => say!("{}", self.adviser.hint(game)),
            "undo" | "takeback" | "take back" => match self.sheet.undo() {
                true => {
                    (self.draw_offered, self.opponent.manners) = Default::default();
                    return Some(Progression::Again);
                }
                false => say!("You have made no move yet."),
            },
            "draw" if self.draw_offered || self.opponent.manners.takes_draw(position) => {
                return Some(Progression::Over(Outcome::Draw, "A draw is agreed.".to_owned()));
            }
            "draw" => say!("Farsight would rather play on."),
            "moves" => say!("{}", moves_so_far(game)),
            "fen" => say!("{}", position.fen()),
            "flip" => {
                self.bottom = !self.bottom;
                return Some(Progression::Again);
            }
            "resign" => return Some(resignation(human)),
            "rematch" => say!("This game is not over. Finish it, or resign."),
            "quit" | "exit" => return Some(Progression::Left),
            _ => return self.try_move(game, line).map(Progression::Moved),
        }
        None
    }

    fn try_move(&mut self, game: &Game, text: &str) -> Option<Move> {
        let mv = typed::read_move(game.position(), text).inspect_err(|why| say!("{why}")).ok()?;
        let warning = self.customs.warn.then(|| self.adviser.warning(game, mv)).flatten();
        warning.inspect(|warning| say!("{warning}")).is_none().then_some(mv)
    }

    fn engines_turn(&mut self, game: &Game) -> Progression {
        let (position, own) = (game.position(), game.position().turn());
        let clock =
            self.sheet.control.zip(self.sheet.clock(own)).map(|(it, left)| it.with_remaining(left));
        let Some(mv) = self.opponent.choose(game, clock, &self.keyboard.interrupts) else {
            return Progression::Left;
        };
        // At full strength it plays every game out.
        let rating =
            self.sheet.elo().filter(|_| !self.customs.play_on).map(|it| Rating::new(it.into()));
        if rating.is_some_and(|it| self.opponent.manners.resigns(it, self.sheet.clock(!own))) {
            return resignation(own);
        }
        self.draw_offered = rating.is_some() && self.opponent.manners.offers_draw(position);
        let offer =
            if self.draw_offered { " and offers a draw. Type draw to take it." } else { "" };
        say!("\nFarsight plays {}{offer}", position.numbered(&[mv]));
        Progression::Moved(mv)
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

fn resignation(side: Color) -> Progression {
    Progression::Over(Outcome::Win(!side), format!("{} resigns.", side_name(side)))
}

/// A resumed game may hold a pass, after which the moves are numbered afresh.
fn moves_so_far(game: &Game) -> String {
    let (mut ply, mut lines) = (0, Vec::new());
    for stretch in game.moves().split(Option::is_none) {
        let moves = Vec::from_iter(stretch.iter().flatten().copied());
        lines.push(game.until(ply).position().numbered(&moves));
        ply += stretch.len() + 1;
    }
    if game.moves().is_empty() { "No move has been played.".to_owned() } else { lines.join(" -- ") }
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
