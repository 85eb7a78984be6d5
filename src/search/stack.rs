//! What the search keeps for each ply of the line it is in.

use std::ops::{Index, IndexMut};

use super::history::{PieceTo, QuietMove};
use crate::chess::{Move, Square};
use crate::score::{Ply, Score};

/// Blank frames below the root, so that looking back needs no test.
const LOOK_BACK: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The corrected evaluation; none in check.
    pub eval: Option<Score>,
    /// The move being searched from this ply.
    pub played: PieceTo,
    pub null_move: bool,
    /// That move, if it is a quiet one of the main search.
    pub quiet: Option<QuietMove>,
    pub is_first_move: bool,
    /// The plies by which its search is reduced.
    pub reduction: u8,
    /// Where that move captures, if it does.
    pub captured_on: Option<Square>,
    /// The move that a singularity test leaves out.
    pub excluded: Option<Move>,
    /// The quiet move that last refuted a sibling.
    pub killer: Option<Move>,
    /// How many nodes at this ply have reached beta since their grandparent began.
    pub cutoffs: u8,
}

/// There is a frame for every value of a [`Ply`], so that indexing needs no test either.
pub struct SearchStack([Frame; LOOK_BACK + 256]);

impl SearchStack {
    pub fn new() -> Self {
        Self([Frame::default(); _])
    }

    /// The frame up to four plies before `ply`.
    #[inline(always)]
    pub fn before(&self, ply: Ply, plies: usize) -> &Frame {
        &self.0[LOOK_BACK + ply.index() - plies]
    }
}

impl Index<Ply> for SearchStack {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: Ply) -> &Frame {
        self.before(ply, 0)
    }
}

impl IndexMut<Ply> for SearchStack {
    #[inline(always)]
    fn index_mut(&mut self, ply: Ply) -> &mut Frame {
        &mut self.0[LOOK_BACK + ply.index()]
    }
}

/// The principal variation from each ply.
pub struct PvTable(Vec<Vec<Move>>);

impl PvTable {
    pub fn new() -> Self {
        Self(vec![Vec::new(); Ply::MAX.index() + 2])
    }

    pub fn clear(&mut self, ply: Ply) {
        self.0[ply.index()].clear();
    }

    /// Makes the variation at `ply` this move and then the child's variation.
    pub fn adopt(&mut self, ply: Ply, mv: Move) {
        if let [ours, child, ..] = &mut self.0[ply.index()..] {
            ours.clear();
            ours.push(mv);
            ours.extend_from_slice(child);
        }
    }

    pub fn at_root(&self) -> &[Move] {
        &self.0[0]
    }
}
