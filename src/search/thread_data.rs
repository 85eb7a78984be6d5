//! What one thread keeps from search to search.

use std::io;
use std::sync::Arc;

use memmap2::MmapMut;

use super::history::History;
use super::stack::PvTable;
use crate::chess::Attacks;
use crate::eval::{Evaluation, Evaluator};
use crate::memory::HugeBox;
use crate::params::Params;

/// Several times all that one thread allocates.
const HEADROOM_BYTES: usize = 16 << 20;

pub struct ThreadData {
    pub history: HugeBox<History>,
    pub evaluator: Evaluator,
    /// For every value of a `Ply`, the attack maps that were last needed there.
    pub attacks: Box<[Attacks; 256]>,
    pub pv_table: PvTable,
}

impl ThreadData {
    pub fn new(evaluation: &Evaluation, params: &Arc<Params>) -> io::Result<Self> {
        // An allocation that fails ends the process, so the room is tried out first.
        drop(MmapMut::map_anon(HEADROOM_BYTES)?);
        Ok(Self {
            history: HugeBox::zeroed()?,
            evaluator: Evaluator::new(evaluation, Arc::clone(params)),
            attacks: Box::new([Attacks::default(); _]),
            pv_table: PvTable::new(),
        })
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
    }
}
