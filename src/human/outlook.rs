//! The result that a person can expect from a position. People turn a lead into a win far less
//! surely than an engine does, and the weaker they are the less so.

use super::rating::Rating;
use crate::chess::Position;
use crate::score::Score;

pub const OUTLOOK_FEATURES: usize = 3;
pub type OutlookFeatures = [f32; OUTLOOK_FEATURES];

/// The lead, as it is and times the rating and the emptiness of the board. Each further pawn of a
/// large lead adds less.
pub fn features(position: &Position, score: Score, rating: Rating) -> OutlookFeatures {
    let lead = (score.get().clamp(-4000, 4000) as f32 / 400.0).asinh();
    [lead, lead * rating.centred(), lead * (1.0 - position.occupied().count() as f32 / 20.0)]
}
