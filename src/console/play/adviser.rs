//! Hints and warnings, at full strength whatever the opponent's rating.

use anyhow::Result;

use crate::chess::{Game, Key, Move, role_name};
use crate::coach::Reviewer;

const NODES: u64 = 150_000;

pub struct Adviser {
    reviewer: Reviewer,
    /// The hint that has been begun, and its position.
    hinted: Option<(Key, Move)>,
    warned: Option<(Key, Move)>,
}

impl Adviser {
    pub fn new() -> Result<Self> {
        Ok(Self { reviewer: Reviewer::new(NODES)?, hinted: None, warned: None })
    }

    /// First the piece to move, and from then on the move.
    pub fn hint(&mut self, game: &Game) -> String {
        let position = game.position();
        if let Some((_, mv)) = self.hinted.filter(|&(key, _)| key == position.key()) {
            return format!("Try {}.", position.san(mv));
        }
        let mv = self.reviewer.afresh().best_line(game, 1.0).1[0];
        self.hinted = Some((position.key(), mv));
        let piece = role_name(position.mover(mv).role());
        format!("Look at your {piece} on {}. Type hint again for the move.", mv.from())
    }

    /// A blunder is warned of once.
    pub fn warning(&mut self, game: &Game, mv: Move) -> Option<String> {
        let attempt = Some((game.position().key(), mv));
        let is_new = std::mem::replace(&mut self.warned, attempt) != attempt;
        (is_new && self.reviewer.compare(game, &[mv])[0].is_blunder()).then(|| {
            format!("Careful: {} is a blunder. Type it again to play it.", game.position().san(mv))
        })
    }
}
