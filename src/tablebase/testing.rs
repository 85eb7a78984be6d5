//! Tables for tests, which answer by a rule and need no files.

use std::sync::Arc;

use shakmaty_syzygy::{Dtz, MaybeRounded, SyzygyError, Wdl};

use super::source::Source;
use super::{ProbeRules, Probing, Tablebases};
use crate::chess::Position;

struct Fake<Rule> {
    max_pieces: usize,
    dtz: Rule,
}

impl<Rule: Fn(&Position) -> i32 + Send + Sync> Source for Fake<Rule> {
    fn max_pieces(&self) -> usize {
        self.max_pieces
    }

    fn wdl(&self, position: &Position) -> Result<Wdl, SyzygyError> {
        self.dtz(position).map(Wdl::from_dtz_after_zeroing)
    }

    fn dtz(&self, position: &Position) -> Result<MaybeRounded<Dtz>, SyzygyError> {
        Ok(MaybeRounded::Precise(Dtz((self.dtz)(position))))
    }
}

/// `dtz` is positive if the mover wins, negative if it loses, and zero in a draw.
pub fn fake(max_pieces: usize, dtz: impl Fn(&Position) -> i32 + Send + Sync + 'static) -> Probing {
    let tables = Arc::new(Tablebases::new(Fake { max_pieces, dtz }));
    Probing { tables, rules: ProbeRules::default() }
}

/// The side with more material wins. As in real tables, the distance is shortest when that side
/// leaves a piece to be taken.
pub fn by_material(position: &Position) -> i32 {
    let lead = position.points(position.turn()) - position.points(!position.turn());
    let can_capture = position.legal_moves().into_iter().any(|mv| position.victim(mv).is_some());
    lead.signum() * if can_capture { 1 } else { 20 }
}
