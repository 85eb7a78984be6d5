//! Judges moves by how much of the expected result they gave away.

mod annotate;
mod reviewer;
mod verdict;

pub use annotate::annotate;
pub use reviewer::Reviewer;
pub use verdict::Verdict;
