//! The search for the strongest move. `alphabeta.rs` is its outline.
//!
//! With several threads, all search the same root and help each other only through the
//! transposition table (Lazy SMP). The first thread minds the limits and reports.

mod alphabeta;
mod clock;
mod correction;
mod deepening;
mod history;
mod learning;
mod limits;
mod mate_hunt;
mod mating;
mod memory;
mod node;
mod picker;
mod pruning;
mod queue;
mod quiescence;
mod report;
mod root;
mod searcher;
mod selectivity;
mod shared;
mod signal;
mod spare;
mod stack;
mod table;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, thread};

pub use limits::{Clock, Limits};
pub use node::Bound;
pub use report::{Analysis, Event, Line};
pub use signal::Signal;

use crate::chess::Game;
use crate::eval::{Evaluation, Evaluator};
use crate::parallel;
use crate::params::Params;
use crate::tablebase::Probing;
use searcher::Searcher;
use shared::{Shared, Totals};
use table::Table;
use worker::Worker;

/// All that one player remembers from move to move.
pub struct Search {
    table: Table,
    workers: Vec<Worker>,
    /// With tablebases, each thread has a second worker: see `mate_hunt.rs`.
    hunters: Vec<Worker>,
    evaluation: Evaluation,
    params: Arc<Params>,
    probing: Option<Probing>,
}

impl Search {
    pub fn new(evaluation: Evaluation, params: Arc<Params>, table_mib: usize) -> io::Result<Self> {
        let mut search = Self {
            table: Table::new(table_mib)?,
            workers: Vec::new(),
            hunters: Vec::new(),
            evaluation,
            params,
            probing: None,
        };
        search.set_threads(1)?;
        Ok(search)
    }

    /// Keeps the old table if there is no memory for the new one.
    pub fn resize_table(&mut self, mib: usize) -> io::Result<()> {
        if let Some(spare) =
            spare::spare_mib().map(|spare| spare + self.table.mib()).filter(|&spare| spare < mib)
        {
            return Err(io::Error::other(format!("only {spare} MB are to spare")));
        }
        self.table = Table::new(mib)?;
        self.table.clear();
        Ok(())
    }

    /// Keeps the old threads if there is no memory for the new ones.
    pub fn set_threads(&mut self, count: usize) -> io::Result<()> {
        let more = (self.workers.len()..count).map(|_| Worker::new(&self.evaluation, &self.params));
        let more = more.collect::<io::Result<Vec<_>>>()?;
        self.workers.extend(more);
        self.workers.truncate(count.max(1));
        Ok(())
    }

    /// Changes how positions are judged, which outdates all that was remembered.
    pub fn set_judgement(&mut self, evaluation: Evaluation, params: Arc<Params>) {
        for worker in &mut self.workers {
            worker.evaluator = Evaluator::new(&evaluation, Arc::clone(&params));
        }
        (self.evaluation, self.params) = (evaluation, params);
        self.clear();
    }

    pub fn set_probing(&mut self, probing: Option<Probing>) {
        self.probing = probing;
    }

    /// Forgets everything, so that the next search is the same as a fresh engine's.
    pub fn clear(&mut self) {
        self.table.clear();
        self.workers.iter_mut().for_each(Worker::clear);
        self.hunters.clear();
    }

    /// Searches to the limits, with nobody to stop it or to watch.
    pub fn analyse(&mut self, game: &Game, limits: &Limits) -> Analysis {
        self.run(game, limits, &Signal::new(false), &|_| {})
    }

    /// Searches until a limit is reached or the signal stops it. The last event holds the result.
    pub fn run(
        &mut self,
        game: &Game,
        limits: &Limits,
        signal: &Signal,
        observer: &(dyn Fn(Event) + Sync),
    ) -> Analysis {
        self.table.start_search();
        let moves = limits.root_moves(game.position());
        if moves.is_empty() {
            return Analysis::default();
        }
        self.hire_hunters();
        let verdicts = self
            .probing
            .as_ref()
            .map(|probing| probing.judge_root(game, &moves))
            .unwrap_or_default();
        let totals =
            &Totals { tablebase_hits: (verdicts.len() as u64).into(), ..Totals::default() };
        let shared = Shared {
            game,
            moves: &moves,
            verdicts: &verdicts,
            // Where distances guide the root, results further down add nothing.
            probing: self.probing.as_ref().filter(|_| !verdicts.by_distance()),
            limits,
            signal,
            table: self.table.view(),
            params: &self.params,
            totals,
        };
        let (first, helpers) = self.workers.split_first_mut().expect("there is always one worker");
        let mut hunters = self.hunters.iter_mut();
        let first_hunter = hunters.next();

        let (analysis, reported) = thread::scope(|scope| {
            // A helper that cannot be started costs only speed.
            let start = |worker| {
                let hunter = hunters.next();
                let help = move || Searcher::new(shared, worker, None).deepen(hunter).0;
                parallel::thread().spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = helpers.iter_mut().filter_map(start).collect();
            let dismissal = Dismissal(totals);
            let (mut best, reported) =
                Searcher::new(shared, first, Some(observer)).deepen(first_hunter);
            drop(dismissal);
            let reported = reported && helpers.is_empty();
            for helper in helpers {
                let other = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                if other.outranks(&best) {
                    best = other;
                }
            }
            (best, reported)
        });
        let analysis = shared.present(analysis);
        if !reported {
            observer(Event::Analysis(&analysis));
        }
        analysis
    }

    /// A thread for whose hunter there is no memory searches without one.
    fn hire_hunters(&mut self) {
        let count = if self.probing.is_some() { self.workers.len() } else { 0 };
        let hire = |_| Worker::new(&self.evaluation, &self.params).ok();
        self.hunters.truncate(count);
        self.hunters.extend((self.hunters.len()..count).map_while(hire));
    }
}

/// Stops the helpers when the first thread is done, even if it panics.
struct Dismissal<'a>(&'a Totals);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.finished.store(true, Relaxed);
    }
}
