//! The full-strength engine.

use std::sync::Arc;
use std::{fmt, io};

use parking_lot::Mutex;

use super::{ChessGame, Error, SearchInfo, SearchLimits};
use crate::eval::Evaluation;
use crate::parallel;
use crate::params::Params;
use crate::request::Event;
use crate::search::Search;

/// Searches for the strongest move. It remembers what it found, so use one engine for a whole game.
///
/// ```
/// use farsight::{ChessGame, Engine, SearchLimits};
///
/// let (mut engine, mut depths) = (Engine::new()?, Vec::new());
/// engine.set_hash_mib(64)?;
/// let limits = SearchLimits::new().depth(4);
/// engine.search_reporting(&ChessGame::new(), &limits, |info| depths.push(info.depth()));
/// assert_eq!(depths, [1, 2, 3, 4]);
/// # Ok::<(), farsight::Error>(())
/// ```
pub struct Engine {
    search: Search,
    params: Arc<Params>,
}

impl Engine {
    /// An engine with one thread and a transposition table of 16 MiB.
    pub fn new() -> Result<Self, Error> {
        let params = Arc::default();
        let search = Search::new(Evaluation::default(), Arc::clone(&params), 16);
        Ok(Self { search: search.map_err(no_memory)?, params })
    }

    /// Replaces the transposition table. If there is no memory for the new one, the old one stays.
    pub fn set_hash_mib(&mut self, mib: usize) -> Result<(), Error> {
        self.search.resize_tt(mib).map_err(no_memory)
    }

    /// Searches on this many threads, up to 1,024. If they are refused, the old number stays.
    pub fn set_threads(&mut self, count: usize) -> Result<(), Error> {
        if count > Search::MAX_THREADS {
            return Err(Error(format!("the limit is {} threads", Search::MAX_THREADS)));
        }
        self.search.set_threads(count).map_err(no_memory)
    }

    /// Forgets all that earlier searches found.
    pub fn new_game(&mut self) {
        self.search.clear();
    }

    /// Searches the game's position, and returns once a limit is reached.
    pub fn search(&mut self, game: &ChessGame, limits: &SearchLimits) -> SearchInfo {
        self.search_reporting(game, limits, |_| {})
    }

    /// Like [`search`](Self::search), and calls `report` after each iteration.
    ///
    /// # Panics
    ///
    /// If the system cannot start a thread. The search needs more stack than a caller may have.
    pub fn search_reporting(
        &mut self,
        game: &ChessGame,
        limits: &SearchLimits,
        report: impl FnMut(&SearchInfo) + Send,
    ) -> SearchInfo {
        let (Self { search, params }, signal, report) =
            (self, limits.stop.signal(), Mutex::new(report));
        let observer = |event: Event| {
            if let Event::Analysis(analysis) = event {
                report.lock()(&SearchInfo::new(game, analysis, &params.wdl));
            }
        };
        let run = || search.run(&game.inner, &limits.inner, &signal, &observer);
        let analysis = parallel::on_large_stack(run);
        SearchInfo::new(game, &analysis, &params.wdl)
    }
}

fn no_memory(error: io::Error) -> Error {
    Error(format!("there is not enough memory: {error}"))
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}
