//! The search for the strongest move. `alphabeta.rs` is its outline.
//!
//! With several threads, all search the same root and help each other only through the
//! transposition table, or TT, and the correction history (Lazy SMP).
//! The first thread minds the limits and reports.

mod alphabeta;
mod announce;
mod correction_history;
mod deepening;
mod extensions;
pub mod gravity;
mod helpers;
mod history;
mod mate_hunt;
mod mate_limit;
mod mate_solver;
mod mating;
mod mating_line;
mod move_pruning;
mod node;
mod picker;
mod pruning;
mod queue;
mod quiescence;
mod reductions;
mod root;
mod searcher;
mod shared;
mod spare;
mod stack;
#[cfg(test)]
mod tests;
mod thread_data;
mod tt;
mod updates;
mod voting;

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::chess::Game;
use crate::eval::{Evaluation, Evaluator};
use crate::memory::HugeBox;
use crate::params::Params;
use crate::request::{Analysis, Event, Limits, Signal};
use crate::tablebase::Probing;
use correction_history::CorrectionHistory;
use helpers::Helpers;
use mate_hunt::Hunter;
use searcher::Searcher;
use shared::{SearchContext, Totals};
use thread_data::ThreadData;
use tt::TranspositionTable;

/// A FEN on each line, from Farsight's own games.
pub const BENCH_POSITIONS: &str = include_str!("bench.epd");

/// All that one player remembers from move to move.
pub struct Search {
    tt: TranspositionTable,
    /// The threads', and the hunters'.
    corrections: HugeBox<[CorrectionHistory; 2]>,
    threads: Vec<ThreadData>,
    helpers: Helpers,
    /// With tablebases, each thread has a second set: see `mate_hunt.rs`.
    hunters: Vec<ThreadData>,
    evaluation: Evaluation,
    params: Arc<Params>,
    probing: Option<Probing>,
}

impl Search {
    pub const MAX_THREADS: usize = 1024;

    pub fn new(evaluation: Evaluation, params: Arc<Params>, tt_mib: usize) -> io::Result<Self> {
        let mut search = Self {
            tt: TranspositionTable::new(tt_mib)?,
            corrections: HugeBox::zeroed()?,
            threads: Vec::new(),
            helpers: Helpers::default(),
            hunters: Vec::new(),
            evaluation,
            params,
            probing: None,
        };
        search.set_threads(1)?;
        Ok(search)
    }

    /// Keeps the old table if there is no memory for the new one.
    pub fn resize_tt(&mut self, mib: usize) -> io::Result<()> {
        if let Some(spare) =
            spare::spare_mib().map(|spare| spare + self.tt.mib()).filter(|&spare| spare < mib)
        {
            return Err(io::Error::other(format!("only {spare} MB are to spare")));
        }
        self.tt = TranspositionTable::new(mib)?;
        self.tt.clear(&self.helpers);
        Ok(())
    }

    /// Keeps the old threads if there is no memory for the new ones.
    pub fn set_threads(&mut self, count: usize) -> io::Result<()> {
        let more =
            (self.threads.len()..count).map(|_| ThreadData::new(&self.evaluation, &self.params));
        let more = more.collect::<io::Result<Vec<_>>>()?;
        self.helpers = Helpers::start(count.saturating_sub(1))?;
        self.threads.extend(more);
        self.threads.truncate(count.max(1));
        Ok(())
    }

    /// Changes how positions are judged, which outdates all that was remembered.
    pub fn set_judgement(&mut self, evaluation: Evaluation, params: Arc<Params>) {
        for data in &mut self.threads {
            data.evaluator = Evaluator::new(&evaluation, Arc::clone(&params));
        }
        (self.evaluation, self.params) = (evaluation, params);
        self.clear();
    }

    pub fn set_probing(&mut self, probing: Option<Probing>) {
        self.probing = probing;
    }

    /// Forgets everything, so that the next search is the same as a fresh engine's.
    pub fn clear(&mut self) {
        self.tt.clear(&self.helpers);
        self.threads.iter_mut().for_each(ThreadData::clear);
        bytemuck::write_zeroes(&mut *self.corrections);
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
        self.tt.start_search();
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
        let context = SearchContext {
            game,
            moves: &moves,
            verdicts: &verdicts,
            // Where distances guide the root, results further down add nothing.
            probing: self.probing.as_ref().filter(|_| !verdicts.by_distance()),
            limits,
            signal,
            tt: self.tt.view(),
            corrections: &self.corrections[0],
            params: &self.params,
            totals,
        };
        let (first, others) = self.threads.split_first_mut().expect("there is always one thread");
        let corrections = &self.corrections[1];
        let mut hunters = self.hunters.iter_mut().map(|data| Hunter { data, corrections });
        let first_hunter = hunters.next();

        let mut opinions = vec![Analysis::default(); others.len()];
        let jobs = others.iter_mut().zip(&mut opinions).map(|(data, opinion)| {
            let hunter = hunters.next();
            move || *opinion = Searcher::new(context, data, None).deepen(hunter).0
        });
        let (own, reported) = self.helpers.run(jobs, || {
            let _dismissal = Dismissal(totals);
            Searcher::new(context, first, Some(observer)).deepen(first_hunter)
        });
        let reported = reported && opinions.is_empty();
        let analysis = context.present(voting::elect(own, opinions));
        if !reported {
            observer(Event::Analysis(&analysis));
        }
        analysis
    }

    /// A thread for whose hunter there is no memory searches without one.
    fn hire_hunters(&mut self) {
        let count = if self.probing.is_some() { self.threads.len() } else { 0 };
        let hire = |_| ThreadData::new(&self.evaluation, &self.params).ok();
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
