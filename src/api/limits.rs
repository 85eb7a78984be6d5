//! What a search is asked to do.

use std::time::Duration;

use super::StopHandle;
use crate::request::{Clock, Limits};
use crate::score::Depth;

/// When a search ends: at the first limit that it reaches. With none, it runs until it is stopped
/// or has reached its greatest depth.
///
/// ```
/// use farsight::{ChessGame, Engine, SearchLimits};
///
/// let limits = SearchLimits::new().depth(5).time(std::time::Duration::from_secs(60)).variations(3);
/// let found = Engine::new()?.search(&ChessGame::new(), &limits);
/// assert_eq!((found.depth(), found.variations().len()), (5, 3));
/// # Ok::<(), farsight::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SearchLimits {
    pub(super) inner: Limits,
    pub(super) stop: StopHandle,
}

impl SearchLimits {
    /// No limit yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Search this many plies deep, from 1 to 128.
    pub fn depth(mut self, plies: u32) -> Self {
        self.inner.depth = Some(plies.try_into().map_or(Depth::MAX, Depth));
        self
    }

    /// Visit this many positions.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.inner.nodes = Some(nodes);
        self
    }

    /// Think for this long.
    pub fn time(mut self, time: Duration) -> Self {
        self.inner.move_time = Some(time);
        self
    }

    /// Spend a fitting share of the mover's clock, which gains `increment` after each move.
    pub fn clock(mut self, remaining: Duration, increment: Duration) -> Self {
        // The search multiplies these, which must not overflow.
        let [remaining, increment] =
            [remaining, increment].map(|it| it.min(Duration::from_secs(1 << 32)));
        self.inner.clock = Some(Clock { remaining, increment, moves_to_go: None });
        self
    }

    /// Find a variation for each of this many best moves, and not for the best alone (MultiPV).
    pub fn variations(mut self, count: usize) -> Self {
        self.inner.extra_lines = count.saturating_sub(1);
        self
    }

    /// End when this handle is stopped.
    pub fn stopped_by(mut self, handle: &StopHandle) -> Self {
        self.stop = handle.clone();
        self
    }
}
