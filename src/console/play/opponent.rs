//! Farsight's side of the board.

use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::{Receiver, select_biased, unbounded};
use parking_lot::Mutex;

use crate::chess::{Game, Move};
use crate::engine::{EngineHandle, Go, Report, Settings};
use crate::human::manners::Manners;
use crate::request::{Clock, Event, Limits};
use crate::score::Score;

/// How long the engine thinks without a clock.
const THINKING_TIME: Duration = Duration::from_millis(500);

pub struct Opponent {
    engine: EngineHandle,
    answers: Receiver<Option<(Move, Score)>>,
    pub manners: Manners,
}

impl Opponent {
    pub fn new(elo: Option<u16>, tempo: bool) -> Result<Self> {
        let (mut settings, (answer, answers)) = (Settings::at_rating(elo), unbounded());
        settings.persona.tempo = tempo;
        let score = Mutex::new(Score::DRAW);
        let engine = EngineHandle::start(settings, move |_, report| match report {
            Report::Search { event: Event::Analysis(analysis), .. } => {
                *score.lock() = analysis.lines[0].score
            }
            Report::BestMove { mv, .. } => drop(answer.send(mv.map(|mv| (mv, *score.lock())))),
            _ => {}
        })?;
        Ok(Self { engine, answers, manners: Manners::default() })
    }

    /// None if the person interrupts.
    pub fn choose(
        &mut self,
        game: &Game,
        clock: Option<Clock>,
        interrupts: &Receiver<()>,
    ) -> Option<Move> {
        let limits = Limits {
            clock,
            move_time: clock.is_none().then_some(THINKING_TIME),
            ..Limits::default()
        };
        self.engine.go(Go { game: Some(game.clone()), limits, ponder: false, infinite: false });
        let (mv, score) = select_biased! {
            recv(interrupts) -> _ => None,
            recv(self.answers) -> answer => answer.ok().flatten(),
        }?;
        self.manners.note(score);
        Some(mv)
    }
}
