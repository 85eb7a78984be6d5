//! How long a person would sit over a move. It changes only when the move is played, never which.

use std::time::Duration;

use rand::RngExt;

use crate::chess::Position;
use crate::request::Clock;

/// People spread their time over about this many moves, and play the first few from memory.
const MOVES_AHEAD: u32 = 35;
const OPENING_MOVES: u32 = 10;

/// The more the moves' `chances` are spread, the harder the choice: a recapture comes at once.
pub fn thinking_time(
    clock: Clock,
    position: &Position,
    chances: &[f32],
    rng: &mut impl rand::Rng,
) -> Duration {
    let usual = clock.remaining
        / clock.moves_to_go.map_or(MOVES_AHEAD, |moves| moves.min(MOVES_AHEAD) + 1)
        + clock.increment / 2;
    let familiarity = position.move_number().min(OPENING_MOVES) as f32 / OPENING_MOVES as f32;
    // Squaring makes most moves quick and a few long.
    let mood = rng.random_range(0.5..1.5f32).powi(2);
    let doubt = 1.0 - chances.iter().map(|chance| chance * chance).sum::<f32>();
    usual.mul_f32((0.15 + 1.3 * doubt.max(0.0)) * familiarity * mood)
}
