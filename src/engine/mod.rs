//! The engine as its users see it: typed requests in, reports out, and no call that waits for a
//! search. A worker thread takes the requests in order.

mod settings;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
pub use settings::Settings;

use crate::chess::{Game, Move, Position};
use crate::parallel;
use crate::request::{Event, Limits, Signal};
use worker::Worker;

/// A request for a move. Each gets exactly one [`Report::BestMove`].
pub struct Go {
    /// None if the last position was refused.
    pub game: Option<Game>,
    pub limits: Limits,
    /// Hold the answer until `ponder_hit` or `stop`.
    pub ponder: bool,
    /// Hold the answer until `stop`.
    pub infinite: bool,
}

enum Request {
    Configure(Box<Settings>),
    Clear,
    Sync,
    Go(Box<Go>, Arc<Signal>),
    Perft(Box<Position>, u8, Arc<Signal>),
}

pub enum Report<'a> {
    Ready,
    Notice(&'a str),
    Search {
        root: &'a Position,
        event: Event<'a>,
    },
    /// The root is checkmate or stalemate.
    GameOver {
        mated: bool,
    },
    BestMove {
        mv: Option<Move>,
        reply: Option<Move>,
    },
    PerftMove {
        mv: Move,
        paths: u64,
    },
    PerftTotal(u64),
}

/// Hears each report, on the worker's thread, with the settings under which it was made.
type Listener = Box<dyn Fn(&Settings, Report) + Send + Sync>;

pub struct EngineHandle {
    requests: Sender<Request>,
    /// Carries nothing, and is disconnected when the worker has finished.
    worker_alive: Receiver<()>,
    unanswered_syncs: Arc<Mutex<usize>>,
    /// The latest task's signal, and whether only that can end it. Earlier tasks are stopped.
    latest: Option<(Arc<Signal>, bool)>,
}

impl EngineHandle {
    pub fn start(
        settings: Settings,
        listener: impl Fn(&Settings, Report) + Send + Sync + 'static,
    ) -> Result<Self> {
        let (requests, inbox) = crossbeam_channel::unbounded();
        let mut worker =
            Worker::new(settings, Box::new(listener)).context("cannot allocate the hash table")?;
        let unanswered_syncs = worker.unanswered_syncs();
        let (alive, worker_alive) = crossbeam_channel::bounded(0);
        let serve = move || {
            inbox.into_iter().for_each(|request| worker.serve(request));
            drop(alive);
        };
        parallel::thread().spawn(serve).context("cannot start a thread")?;
        Ok(Self { requests, worker_alive, unanswered_syncs, latest: None })
    }

    /// Takes effect once a running search has ended.
    pub fn configure(&self, settings: Settings) {
        self.send(Request::Configure(Box::new(settings)));
    }

    pub fn new_game(&self) {
        self.stop();
        self.clear();
    }

    /// Forgets what earlier searches found, once a running one has ended.
    pub fn clear(&self) {
        self.send(Request::Clear);
    }

    /// Asks for a [`Report::Ready`] once all earlier requests are done.
    pub fn sync(&self) {
        *self.unanswered_syncs.lock() += 1;
        self.send(Request::Sync);
    }

    pub fn go(&mut self, go: Go) {
        let signal = self.next_signal(go.ponder, go.infinite);
        self.send(Request::Go(Box::new(go), signal));
    }

    pub fn perft(&mut self, position: Position, depth: u8) {
        let signal = self.next_signal(false, false);
        self.send(Request::Perft(Box::new(position), depth, signal));
    }

    pub fn stop(&self) {
        self.latest.iter().for_each(|(signal, _)| signal.stop());
    }

    pub fn ponder_hit(&self) {
        self.latest.iter().for_each(|(signal, _)| signal.ponder_hit());
    }

    /// Whether a task is under way that has not been told to stop.
    pub fn is_busy(&self) -> bool {
        self.latest.as_ref().is_some_and(|(signal, _)| !signal.is_stopped())
    }

    /// Waits for the worker to finish. A task that would never end by itself is stopped.
    pub fn finish(self) {
        if self.latest.as_ref().is_some_and(|(signal, endless)| *endless || signal.is_pondering()) {
            self.stop();
        }
        drop(self.requests);
        let _ = self.worker_alive.recv();
    }

    /// Stops the worker, and waits for it no longer than `patience`. Returns how many calls of
    /// [`Self::sync`] it has not answered, and now never will.
    pub fn quit(self, patience: Duration) -> usize {
        self.stop();
        drop(self.requests);
        let _ = self.worker_alive.recv_timeout(patience);
        std::mem::take(&mut self.unanswered_syncs.lock())
    }

    fn next_signal(&mut self, pondering: bool, endless: bool) -> Arc<Signal> {
        self.stop();
        let signal = Arc::new(Signal::new(pondering));
        self.latest = Some((Arc::clone(&signal), endless));
        signal
    }

    fn send(&self, request: Request) {
        self.requests.send(request).expect("the worker lives as long as the engine");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quitting_hands_back_the_syncs_behind_a_slow_request() {
        let (release, held) = crossbeam_channel::bounded::<()>(0);
        let listener = move |_: &Settings, _: Report| held.recv().unwrap_or_default();
        let mut engine = EngineHandle::start(Settings::default(), listener).unwrap();
        engine.perft(Position::default(), 0);
        engine.sync();
        engine.sync();
        assert_eq!(engine.quit(Duration::ZERO), 2);
        drop(release);
    }
}
