//! How another thread talks to a running search. Each search has its own signal, so a late `stop`
//! can never hit the next one.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

#[derive(Debug)]
pub struct Signal {
    stopped: AtomicBool,
    created: Instant,
    /// Unset while the search runs on the opponent's time.
    clock_started: OnceLock<Instant>,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Signal {
    pub fn new(pondering: bool) -> Self {
        let created = Instant::now();
        let clock_started = if pondering { OnceLock::new() } else { created.into() };
        Self {
            stopped: false.into(),
            created,
            clock_started,
            lock: Mutex::new(()),
            changed: Condvar::new(),
        }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.wake();
    }

    /// The opponent played the expected move: the clock runs from now.
    pub fn ponder_hit(&self) {
        self.clock_started.get_or_init(Instant::now);
        self.wake();
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        self.clock_started.get().is_none()
    }

    pub fn elapsed(&self) -> Duration {
        self.created.elapsed()
    }

    /// Parks the thread until the search is stopped or `held` turns false.
    pub fn wait_while(&self, held: impl Fn(&Self) -> bool) {
        self.changed.wait_while(&mut self.lock.lock(), |()| !self.is_stopped() && held(self));
    }

    /// Parks the thread until the search is stopped or its clock has run this long.
    pub fn wait_on_clock(&self, time: Duration) {
        self.wait_while(Self::is_pondering);
        let left = time.saturating_sub(self.on_clock().unwrap_or_default());
        self.changed.wait_while_for(&mut self.lock.lock(), |()| !self.is_stopped(), left);
    }

    /// The time spent on the mover's own clock, once that runs.
    pub fn on_clock(&self) -> Option<Duration> {
        self.clock_started.get().map(Instant::elapsed)
    }

    pub fn stop_flag(&self) -> &AtomicBool {
        &self.stopped
    }

    /// Taking the lock keeps the wake-up from falling between a waiter's test and its sleep.
    fn wake(&self) {
        let _guard = self.lock.lock();
        self.changed.notify_all();
    }
}
