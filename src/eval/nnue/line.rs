//! The accumulators along a line of play, brought up to date only when a value is wanted.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::kernels::{Block, Kernel, LANES};
use super::{MOTIF_UNITS, Network, SCALE, Shape, View, for_each_motif};
use crate::chess::{Changes, Color, Position, Role};
use crate::score::{Ply, Score};

const CAPACITY: usize = Ply::MAX.index() + 1;

pub struct Line {
    network: Arc<Network>,
    kernel: Kernel,
    /// Two accumulators for each step of the line.
    accumulators: Vec<Block>,
    /// The mover's accumulator and the opponent's, with the motifs added.
    hidden: Vec<Block>,
    steps: Box<[Step; CAPACITY]>,
    top: usize,
}

#[derive(Clone, Copy, Default)]
struct Step {
    /// The move that led here; none at the root.
    changes: Option<Changes>,
    /// For each colour, whether its accumulator is up to date.
    ready: [bool; 2],
}

impl Line {
    pub fn new(network: Arc<Network>) -> Self {
        Self::with_kernel(network, Kernel::fastest())
    }

    pub(super) fn with_kernel(network: Arc<Network>, kernel: Kernel) -> Self {
        let accumulators = bytemuck::zeroed_vec(2 * CAPACITY * network.blocks_per_row());
        let hidden = bytemuck::zeroed_vec(2 * network.blocks_per_row());
        Self {
            network,
            kernel,
            accumulators,
            hidden,
            steps: Box::new([Step::default(); CAPACITY]),
            top: 0,
        }
    }

    pub fn reset(&mut self, root: &Position) {
        (self.top, self.steps[0]) = (0, Step::default());
        // Every later position is then a few updates away from a ready accumulator.
        self.evaluate(root);
    }

    #[inline(always)]
    pub fn push(&mut self, changes: &Changes) {
        self.top += 1;
        self.steps[self.top] = Step { changes: Some(*changes), ready: [false; 2] };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.kernel.evaluate(self, position)
    }

    /// The whole evaluation. Each kernel has its own copy, compiled for its instruction set.
    #[inline(always)]
    pub(super) fn evaluate_with(
        &mut self,
        position: &Position,
        weigh: impl Fn(&[Block], &[Block]) -> i32,
    ) -> i32 {
        self.catch_up(position, Color::White);
        self.catch_up(position, Color::Black);
        self.fill_hidden(position);
        let bucket = self.network.shape().bucket(position.occupied().count());
        let weighed = weigh(&self.hidden, self.network.output_weights(bucket));
        let output = i64::from(weighed) + i64::from(self.network.output_biases[bucket]);
        (output * Score::LOGISTIC_SCALE as i64 / i64::from(SCALE).pow(2)) as i32
    }

    /// A move may change any motif, so they are added up afresh.
    #[inline(always)]
    fn fill_hidden(&mut self, position: &Position) {
        const MOTIF_BLOCKS: usize = MOTIF_UNITS / LANES;
        let (rows, mut sums) = (&*self.network.motifs, [Block::zeroed(); 2 * MOTIF_BLOCKS]);
        for_each_motif(
            position,
            #[inline(always)]
            |motif| {
                for (index, sum) in sums.iter_mut().enumerate() {
                    *sum = *sum + rows[motif].block(index);
                }
            },
        );
        let blocks = self.network.blocks_per_row();
        let accumulator = |side| &self.accumulators[slot(self.top, side) * blocks..][..blocks];
        let (mover, opponent) = (accumulator(position.turn()), accumulator(!position.turn()));
        let (ours, theirs) = self.hidden[..2 * blocks].split_at_mut(blocks);
        for i in 0..MOTIF_BLOCKS {
            ours[i] = mover[i] + sums[i];
            theirs[i] = opponent[i] + sums[MOTIF_BLOCKS + i];
        }
        for i in MOTIF_BLOCKS..blocks {
            (ours[i], theirs[i]) = (mover[i], opponent[i]);
        }
    }

    #[inline(always)]
    fn catch_up(&mut self, position: &Position, side: Color) {
        let view = View::new(side, position.king(side));
        let mut ready = self.top;
        while !self.steps[ready].ready[side as usize] {
            match &self.steps[ready].changes {
                Some(changes) if !turns_view(changes, side) => ready -= 1,
                _ => return self.refresh(position, side, view),
            }
        }
        for step in ready + 1..self.top + 1 {
            self.update(step, side, view);
        }
    }

    #[inline(always)]
    fn refresh(&mut self, position: &Position, side: Color, view: View) {
        let blocks = self.network.blocks_per_row();
        let accumulator = &mut self.accumulators[slot(self.top, side) * blocks..][..blocks];
        accumulator.copy_from_slice(self.network.row(Shape::BIAS_ROW));
        for placed in position.placed() {
            for (sum, &weights) in accumulator.iter_mut().zip(self.network.row(view.input(placed)))
            {
                *sum = *sum + weights;
            }
        }
        self.steps[self.top].ready[side as usize] = true;
    }

    /// Derives a step's accumulator from that of the step before. The loops are written out,
    /// since an iterator's method may be compiled apart, without the kernel's instruction set.
    #[inline(always)]
    fn update(&mut self, step: usize, side: Color, view: View) {
        let Some(changes) = self.steps[step].changes else { return };
        let blocks = self.network.blocks_per_row();
        let (earlier, later) = self.accumulators.split_at_mut(slot(step, side) * blocks);
        let (before, after) =
            (&earlier[slot(step - 1, side) * blocks..][..blocks], &mut later[..blocks]);
        let row = |placed| self.network.row(view.input(placed));
        let (lifted, landed) = (row(changes.lifted), row(changes.landed));
        match changes.also_lifted.map(row) {
            None => {
                for i in 0..blocks {
                    after[i] = before[i] - lifted[i] + landed[i];
                }
            }
            Some(also) => {
                for i in 0..blocks {
                    after[i] = before[i] - lifted[i] + landed[i] - also[i];
                }
            }
        }
        if let Some(rook) = changes.also_landed.map(row) {
            for i in 0..blocks {
                after[i] = after[i] + rook[i];
            }
        }
        self.steps[step].ready[side as usize] = true;
    }
}

#[inline(always)]
fn slot(step: usize, side: Color) -> usize {
    2 * step + side as usize
}

/// Whether a side's king crosses the middle of the board, which changes all of that side's inputs.
#[inline(always)]
fn turns_view(changes: &Changes, side: Color) -> bool {
    let Changes { lifted, landed, .. } = changes;
    (lifted.piece.role(), lifted.piece.color()) == (Role::King, side)
        && View::new(side, lifted.square) != View::new(side, landed.square)
}
