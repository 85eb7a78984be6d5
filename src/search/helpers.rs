//! The threads beside the first. They sleep between searches, so a `go` starts none.

use std::io;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::parallel;

#[derive(Default)]
pub struct Helpers(Option<ThreadPool>);

impl Helpers {
    pub fn start(count: usize) -> io::Result<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(count).stack_size(parallel::STACK_BYTES);
        (count > 0).then(|| builder.build()).transpose().map(Self).map_err(io::Error::other)
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    /// Runs each job on a helper while this thread runs `own`, and waits for them all. There must
    /// be no more jobs than helpers. A helper's panic goes on in this thread.
    pub fn run<R>(
        &self,
        jobs: impl Iterator<Item = impl FnOnce() + Send>,
        own: impl FnOnce() -> R,
    ) -> R {
        let Some(pool) = &self.0 else { return own() };
        pool.in_place_scope(|scope| {
            jobs.for_each(|job| scope.spawn(|_| job()));
            own()
        })
    }
}
