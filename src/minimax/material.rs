//! Chess for plain minimax, judged by material alone so that a reader can check every value.

use super::TreeGame;
use crate::chess::{self, Color, Outcome};

impl TreeGame for chess::Game {
    fn turn(&self) -> Color {
        self.position().turn()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.ending().map(chess::Ending::outcome)
    }

    fn successors(&self) -> Vec<(String, Self)> {
        let mode = self.position().castling_mode();
        let after = |mv: chess::Move| {
            let mut next = self.clone();
            next.play(mv);
            (mv.uci(mode).to_string(), next)
        };
        self.position().legal_moves().into_iter().map(after).collect()
    }

    fn estimate(&self) -> i32 {
        self.position().points(Color::White) - self.position().points(Color::Black)
    }
}
