//! Judges moves by how much of the expected result they gave away (`reviewer`, `verdict`), says why
//! (`line`, `tactics`, `reason`), and says who would have seen it (`audience`). `teacher` puts these
//! together for a game.

#[cfg(feature = "cli")]
mod annotate;
mod audience;
mod finding;
pub mod grade;
mod habits;
mod line;
mod prospects;
mod puzzle;
mod reason;
mod reviewer;
mod strength;
mod tactics;
mod teacher;
mod timing;
mod verdict;

#[cfg(feature = "cli")]
pub use annotate::{Remarks, annotate};
pub use audience::AUDIENCE_RATINGS;
pub use finding::Finding;
pub use habits::{Habits, MistakeCount, Topic};
pub use line::Line;
pub use prospects::{Prospect, prospects};
pub use puzzle::Exercise;
pub use reviewer::Reviewer;
pub use strength::{Estimate, Evidence};
pub use tactics::{Tactic, tactics};
pub use teacher::{Brief, Review, Teacher};
pub use timing::Timing;
pub use verdict::{Mark, Verdict};
