//! What the search and the human opponent are both asked, and what both answer.

mod limits;
mod report;
mod signal;
mod time_budget;
mod time_control;

pub use limits::{Clock, Limits};
pub use report::{Analysis, Event, PvLine};
pub use signal::Signal;
pub use time_budget::{Stability, TimeBudget};
pub use time_control::{TimeControl, read_clock_face};
