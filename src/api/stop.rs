//! Stopping a search from another thread.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::request::Signal;

/// Stops the searches whose [`SearchLimits`](crate::SearchLimits) hold it. Its clones are the same
/// handle. Once stopped it stays so, so make a new one for the next search.
///
/// ```
/// use farsight::{ChessGame, Engine, SearchLimits, StopHandle};
///
/// let (mut engine, handle) = (Engine::new()?, StopHandle::new());
/// let limits = SearchLimits::new().stopped_by(&handle);
/// let thinker = std::thread::spawn(move || engine.search(&ChessGame::new(), &limits));
/// std::thread::sleep(std::time::Duration::from_millis(50));
/// handle.stop();
/// assert!(thinker.join().unwrap().best_move().is_some());
/// # Ok::<(), farsight::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<Mutex<Watched>>);

#[derive(Debug, Default)]
struct Watched {
    stopped: bool,
    searches: Vec<Weak<Signal>>,
}

impl StopHandle {
    /// A handle that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes each such search return its best move so far, even one that has yet to begin.
    pub fn stop(&self) {
        let mut watched = self.0.lock();
        watched.stopped = true;
        watched.searches.iter().filter_map(Weak::upgrade).for_each(|signal| signal.stop());
    }

    /// The signal for a search that begins now.
    pub(super) fn signal(&self) -> Arc<Signal> {
        let (signal, mut watched) = (Arc::new(Signal::new(false)), self.0.lock());
        if watched.stopped {
            signal.stop();
        }
        watched.searches.retain(|search| search.strong_count() > 0);
        watched.searches.push(Arc::downgrade(&signal));
        signal
    }
}
