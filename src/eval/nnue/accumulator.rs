//! The accumulators along a line of play, brought up to date only when a value is wanted.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::kernels::{Block, Kernel, LANES, MotifRow, Segment};
use super::refresh_cache::RefreshCache;
use super::shape::Perspective;
use super::{Network, SCALE, TILE, for_each_motif};
use crate::chess::{Changes, Color, Piece, Position, Role};
use crate::score::{Ply, Score};

const CAPACITY: usize = Ply::MAX.index() + 1;
const TILE_BLOCKS: usize = TILE / LANES;
/// More than any board of 32 pieces has.
const MAX_MOTIFS: usize = 256;

/// One tile of the mover's units, and then of the opponent's.
type TileSums = [Block; 2 * TILE_BLOCKS];

pub struct AccumulatorStack {
    network: Arc<Network>,
    kernel: Kernel,
    /// Two accumulators for each step of the line.
    accumulators: Vec<Block>,
    /// The motif units of the mover and of the opponent, with the motifs added.
    with_motifs: [Vec<Block>; 2],
    /// Room to list the motifs on a board.
    motifs: Box<[u16; MAX_MOTIFS]>,
    cache: RefreshCache,
    steps: Box<[PlyState; CAPACITY]>,
    top: usize,
}

#[derive(Clone, Copy, Default)]
struct PlyState {
    /// The move that led here; none at the root.
    changes: Option<Changes>,
    /// For each colour, whether its accumulator is up to date.
    ready: [bool; 2],
}

impl AccumulatorStack {
    pub fn new(network: Arc<Network>) -> Self {
        Self::with_kernel(network, Kernel::fastest())
    }

    pub(super) fn with_kernel(network: Arc<Network>, kernel: Kernel) -> Self {
        let motif_blocks = network.shape().motif_units / LANES;
        Self {
            kernel,
            accumulators: bytemuck::zeroed_vec(2 * CAPACITY * network.blocks_per_row()),
            with_motifs: std::array::from_fn(|_| bytemuck::zeroed_vec(motif_blocks)),
            motifs: bytemuck::zeroed_box(),
            cache: RefreshCache::new(&network),
            network,
            steps: Box::new([PlyState::default(); CAPACITY]),
            top: 0,
        }
    }

    pub fn reset(&mut self, root: &Position) {
        (self.top, self.steps[0]) = (0, PlyState::default());
        // Every later position is then a few updates away from a ready accumulator.
        self.evaluate(root);
    }

    #[inline(always)]
    pub fn push(&mut self, changes: &Changes) {
        self.top += 1;
        self.steps[self.top] = PlyState { changes: Some(*changes), ready: [false; 2] };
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
        weigh: impl Fn([Segment; 4]) -> i32,
    ) -> i32 {
        self.catch_up(position, Color::White);
        self.catch_up(position, Color::Black);
        let (network, blocks) = (&*self.network, self.network.blocks_per_row());
        let accumulator = |side| &self.accumulators[slot(self.top, side) * blocks..][..blocks];
        let (ours, theirs) = (accumulator(position.turn()), accumulator(!position.turn()));
        add_motifs(network, position, [ours, theirs], &mut self.motifs, &mut self.with_motifs);

        let bucket = network.shape().output_bucket(position.occupied().count());
        let (for_ours, for_theirs) = network.output_weights(bucket);
        let rest = network.shape().motif_units / LANES;
        let weighed = weigh([
            (&self.with_motifs[0], for_ours),
            (&self.with_motifs[1], for_theirs),
            (&ours[rest..], &for_ours[rest..]),
            (&theirs[rest..], &for_theirs[rest..]),
        ]);
        let output = i64::from(weighed) + i64::from(network.output_biases[bucket]);
        (output * Score::LOGISTIC_SCALE as i64 / i64::from(SCALE).pow(2)) as i32
    }

    #[inline(always)]
    fn catch_up(&mut self, position: &Position, side: Color) {
        let perspective = self.network.shape().perspective(side, position.king(side));
        let mut ready = self.top;
        while !self.steps[ready].ready[side as usize] {
            match &self.steps[ready].changes {
                Some(changes) if !self.needs_refresh(changes, side) => ready -= 1,
                _ => return self.refresh(position, side, perspective),
            }
        }
        for step in ready + 1..self.top + 1 {
            self.update(step, side, perspective);
        }
    }

    /// Whether a side's king changes its bucket or its wing, and with that all of its inputs.
    #[inline(always)]
    fn needs_refresh(&self, changes: &Changes, side: Color) -> bool {
        let (Changes { lifted, landed, .. }, shape) = (changes, self.network.shape());
        lifted.piece == Piece::new(side, Role::King)
            && shape.perspective(side, lifted.square) != shape.perspective(side, landed.square)
    }

    #[inline(always)]
    fn refresh(&mut self, position: &Position, side: Color, perspective: Perspective) {
        let fresh = self.cache.accumulator(&self.network, position, perspective);
        self.accumulators[slot(self.top, side) * fresh.len()..][..fresh.len()]
            .copy_from_slice(fresh);
        self.steps[self.top].ready[side as usize] = true;
    }

    /// Derives a step's accumulator from that of the step before. The loops are written out,
    /// since an iterator's method may be compiled apart, without the kernel's instruction set.
    #[inline(always)]
    fn update(&mut self, step: usize, side: Color, perspective: Perspective) {
        let Some(changes) = self.steps[step].changes else { return };
        let blocks = self.network.blocks_per_row();
        let (earlier, later) = self.accumulators.split_at_mut(slot(step, side) * blocks);
        let (before, after) =
            (&earlier[slot(step - 1, side) * blocks..][..blocks], &mut later[..blocks]);
        let row = |placed| self.network.row(perspective.row(placed));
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

/// A move may change any motif, so they are added up afresh.
#[inline(always)]
fn add_motifs(
    network: &Network,
    position: &Position,
    accumulators: [&[Block]; 2],
    found: &mut [u16; MAX_MOTIFS],
    with_motifs: &mut [Vec<Block>; 2],
) {
    let [first, others @ ..] = &network.motifs[..] else { return };
    let mut finish = |tile: usize, sums: TileSums| {
        for (index, sum) in sums.into_iter().enumerate() {
            let (side, block) = (index / TILE_BLOCKS, tile * TILE_BLOCKS + index % TILE_BLOCKS);
            with_motifs[side][block] = accumulators[side][block] + sum;
        }
    };
    // The first tile's rows are added as the motifs are found, which hides the wait for them.
    let (mut sums, mut count) = (TileSums::zeroed(), 0u8);
    for_each_motif(
        position,
        #[inline(always)]
        |motif| {
            add_row(&mut sums, &first[motif]);
            (found[usize::from(count)], count) = (motif as u16, count.wrapping_add(1));
        },
    );
    finish(0, sums);
    for (tile, rows) in (1..).zip(others) {
        let mut sums = TileSums::zeroed();
        for &motif in &found[..count.into()] {
            add_row(&mut sums, &rows[usize::from(motif)]);
        }
        finish(tile, sums);
    }
}

#[inline(always)]
fn add_row(sums: &mut TileSums, row: &MotifRow) {
    for (index, sum) in sums.iter_mut().enumerate() {
        *sum = *sum + row.block(index);
    }
}
