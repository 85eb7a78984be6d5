//! One game between rated people, and the moments in it.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::chess::{Game, Move, Position};
use crate::human::{Persona, Rating, Situation};
use crate::request::TimeControl;
use crate::table;

pub const COLUMNS: [&str; 6] =
    ["white_elo", "black_elo", "moves", "clocks?", "time_control?", "result?"];
/// Games of unknown speed are mostly blitz and bullet.
const UNKNOWN_CONTROL: [u16; 2] = [240, 0];
const UNKNOWN_RESULT: u16 = 3;
/// With less time than this people only guess.
const LEAST_SECONDS: u16 = 30;

pub struct RatedGame {
    /// White's and then Black's.
    pub ratings: [Rating; 2],
    /// The seconds for the game, and for each move.
    control: [u16; 2],
    /// White's half points.
    result: u16,
    pub moves: Vec<Move>,
    /// The seconds left after each move, if known.
    clocks: Vec<u16>,
}

/// A person about to move.
pub struct Moment {
    pub game: Game,
    pub persona: Persona,
    pub situation: Situation,
    pub played: Move,
    /// The points that the person went on to score, if known.
    pub result: Option<f32>,
}

impl RatedGame {
    pub fn parse([white, black, moves, clocks, control, result]: [&str; 6]) -> Result<Self> {
        let seconds = |text: &str| text.parse::<f32>().map(|seconds| seconds as u16);
        let clocks = clocks.split_whitespace().map(seconds).collect::<Result<_, _>>();
        let control = TimeControl::in_seconds(control)
            .map(|control| [control.base, control.increment].map(|time| time.as_secs_f32() as u16));
        let result = ["0-1", "1/2-1/2", "1-0"].iter().position(|&known| known == result);
        Ok(Self {
            ratings: [Rating::new(table::rating(white)?), Rating::new(table::rating(black)?)],
            control: control.unwrap_or(UNKNOWN_CONTROL),
            result: result.map_or(UNKNOWN_RESULT, |half_points| half_points as u16),
            moves: table::moves(Position::default(), moves)?
                .into_iter()
                .take(u16::MAX.into())
                .collect(),
            clocks: clocks.context("a clock is not a number")?,
        })
    }

    pub fn to_words(&self) -> Vec<u16> {
        let ratings = self.ratings.map(|rating| rating.get() as u16);
        let moves = Vec::from_iter(self.moves.iter().map(|mv| mv.bits()));
        [&ratings[..], &self.control, &[self.result, moves.len() as u16], &moves, &self.clocks]
            .concat()
    }

    pub fn from_words(words: &[u16]) -> Self {
        let (moves, clocks) = words[6..].split_at(words[5].into());
        Self {
            ratings: [words[0], words[1]].map(|elo| Rating::new(elo.into())),
            control: [words[2], words[3]],
            result: words[4],
            moves: moves.iter().filter_map(|&bits| Move::from_bits(bits)).collect(),
            clocks: clocks.to_vec(),
        }
    }

    fn seconds_before(&self, ply: usize) -> Option<u16> {
        self.clocks.get(ply.checked_sub(2)?).copied()
    }

    pub fn is_unhurried(&self, ply: usize) -> bool {
        self.seconds_before(ply).is_none_or(|seconds| seconds >= LEAST_SECONDS)
    }

    pub fn situation(&self, ply: usize) -> Situation {
        let (time, number) =
            (|seconds: u16| Duration::from_secs(seconds.into()), ply as u32 / 2 + 1);
        let ([start, increment], mut situation) =
            (self.control.map(time), Situation::usual(self.ratings[ply % 2], number));
        situation.opponent = self.ratings[1 - ply % 2];
        match self.seconds_before(ply) {
            Some(seconds) => situation.with_clock(time(seconds), increment),
            None => situation.in_game_of(start, increment, number),
        }
    }

    pub fn until(&self, ply: usize) -> Game {
        let mut game = Game::default();
        self.moves[..ply].iter().for_each(|&mv| game.play(mv));
        game
    }

    pub fn moment(&self, ply: usize, seed: u64) -> Moment {
        let (game, situation) = (self.until(ply), self.situation(ply));
        let whites = (self.result != UNKNOWN_RESULT).then(|| f32::from(self.result) / 2.0);
        let result = whites.map(|points| game.position().turn().fold_wb(points, 1.0 - points));
        Moment {
            game,
            persona: Persona::new(situation.rating, seed),
            situation,
            played: self.moves[ply],
            result,
        }
    }
}
