//! What the card runs to play its games.

pub mod evaluate;
mod picker;
pub mod play;
mod search;
