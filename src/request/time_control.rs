//! The time for a game.

use std::fmt;
use std::time::Duration;

use super::limits::Clock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// Reads `300+3` or `300`, in seconds, as PGN has it.
    pub fn in_seconds(text: &str) -> Option<Self> {
        Self::parse(text, 1.0)
    }

    /// Reads `5+3` or `5`, as players say it.
    pub fn in_minutes(text: &str) -> Result<Self, &'static str> {
        Self::parse(text, 60.0).ok_or("the form is MINUTES or MINUTES+SECONDS, such as 5+3")
    }

    fn parse(text: &str, base_unit: f64) -> Option<Self> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        Some(Self {
            base: seconds(base, base_unit).filter(|base| !base.is_zero())?,
            increment: seconds(increment, 1.0)?,
        })
    }

    pub fn with_remaining(self, remaining: Duration) -> Clock {
        Clock { remaining, increment: self.increment, moves_to_go: None }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}+{}", self.base.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// Reads `1:05:30.2` or `5:30`.
pub fn read_clock_face(text: &str) -> Option<Duration> {
    text.rsplit(':').zip([1.0, 60.0, 3600.0]).map(|(part, unit)| seconds(part, unit)).sum()
}

/// At most a month, which keeps all sums of times in range.
fn seconds(text: &str, unit: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()? * unit)
        .ok()
        .filter(|time| time.as_secs() <= 31 * 24 * 3600)
}
