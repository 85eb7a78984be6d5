//! Looks positions up. A table that fails answers nothing, and the failure is kept for a notice.

use std::collections::HashSet;

use parking_lot::Mutex;
use shakmaty::Chess;
use shakmaty_syzygy::{Dtz, MaybeRounded, Metric, ProbeError, Syzygy, SyzygyError, Tablebase, Wdl};

use crate::chess::Position;

/// Syzygy files, or a test's stand-in for them.
pub trait Source: Send + Sync {
    fn max_pieces(&self) -> usize;
    /// The result (WDL), supposing that the halfmove clock is zero.
    fn wdl(&self, position: &Position) -> Result<Wdl, SyzygyError>;
    /// The distance to zeroing (DTZ): the plies until the next capture, pawn move or mate.
    fn dtz(&self, position: &Position) -> Result<MaybeRounded<Dtz>, SyzygyError>;
}

impl Source for Tablebase<Chess> {
    fn max_pieces(&self) -> usize {
        self.max_pieces()
    }

    fn wdl(&self, position: &Position) -> Result<Wdl, SyzygyError> {
        self.probe_wdl_after_zeroing(&position.to_shakmaty())
    }

    fn dtz(&self, position: &Position) -> Result<MaybeRounded<Dtz>, SyzygyError> {
        self.probe_dtz(&position.to_shakmaty())
    }
}

pub struct Tablebases {
    source: Box<dyn Source>,
    failures: Mutex<Failures>,
}

#[derive(Default)]
struct Failures {
    files: HashSet<String>,
    notices: Vec<String>,
}

impl Tablebases {
    pub(super) fn new(source: impl Source + 'static) -> Self {
        Self { source: Box::new(source), failures: Mutex::default() }
    }

    /// A notice for each file that has failed for the first time since the last call.
    pub fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.failures.lock().notices)
    }

    pub(super) fn max_pieces(&self) -> usize {
        self.source.max_pieces()
    }

    pub(super) fn wdl(&self, position: &Position) -> Option<Wdl> {
        self.source.wdl(position).map_err(|error| self.note(error)).ok()
    }

    pub(super) fn dtz(&self, position: &Position) -> Option<MaybeRounded<Dtz>> {
        self.source.dtz(position).map_err(|error| self.note(error)).ok()
    }

    /// A table that was never there is no failure: few people have them all.
    fn note(&self, error: SyzygyError) {
        let SyzygyError::ProbeFailed { metric, material, error } = error else { return };
        let kind = if metric == Metric::Wdl { Chess::TBW } else { Chess::TBZ };
        let (file, mut failures) = (format!("{material}.{}", kind.ext), self.failures.lock());
        if failures.files.insert(file.clone()) {
            let cause = match *error {
                ProbeError::Read { error } => error.to_string(),
                _ => "it is cut short or corrupt".to_owned(),
            };
            failures.notices.push(format!("cannot read the table {file}: {cause}"));
        }
    }
}
