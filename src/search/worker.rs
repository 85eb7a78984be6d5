//! What one thread keeps from search to search.

use std::io;
use std::sync::Arc;

use memmap2::MmapMut;

use super::correction::Corrections;
use super::history::History;
use super::stack::Variations;
use crate::eval::{Evaluation, Evaluator};
use crate::params::Params;

/// Several times all that one thread allocates.
const HEADROOM_BYTES: usize = 16 << 20;

pub struct Worker {
    pub history: Box<History>,
    pub corrections: Box<Corrections>,
    pub evaluator: Evaluator,
    pub variations: Variations,
}

impl Worker {
    pub fn new(evaluation: &Evaluation, params: &Arc<Params>) -> io::Result<Self> {
        // An allocation that fails ends the process, so the room is tried out first.
        drop(MmapMut::map_anon(HEADROOM_BYTES)?);
        Ok(Self {
            history: bytemuck::zeroed_box(),
            corrections: bytemuck::zeroed_box(),
            evaluator: Evaluator::new(evaluation, Arc::clone(params)),
            variations: Variations::new(),
        })
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
        bytemuck::write_zeroes(&mut *self.corrections);
    }
}
