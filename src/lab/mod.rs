//! Making the engine better: self-play, fitting and training.

mod adam;
pub mod fit;
pub mod openings;
mod parallel;
pub mod player;
mod plot;
pub mod records;
mod referee;
pub mod selfplay;
pub mod train;

/// Reads a command-line value from 0 to 1.
fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("it must be a number from 0 to 1")
}
