//! The accumulators along a line of play, brought up to date only when a value is wanted.

use std::sync::Arc;

use super::kernels::{Block, Kernel, MotifRow, Segment};
use super::refresh_cache::RefreshCache;
use super::shape::Perspective;
use super::{MotifList, Network, SCALE, TILE};
use crate::chess::{Attacks, Changes, Color, Piece, Position, Role, both_sides};
use crate::score::{Ply, Score};

const CAPACITY: usize = Ply::MAX.index() + 1;

pub struct AccumulatorStack {
    network: Arc<Network>,
    kernel: Kernel,
    /// Two accumulators for each step of the line.
    accumulators: Vec<Block>,
    /// The motif units of the mover and of the opponent, with the motifs added.
    with_motifs: [Vec<Block>; 2],
    motifs: Box<MotifList>,
    cache: RefreshCache,
    /// One for every value of `top`, so that indexing needs no test.
    steps: Box<[PlyState; 256]>,
    top: u8,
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
        let motif_blocks = network.shape().motif_units / TILE;
        Self {
            kernel,
            accumulators: bytemuck::zeroed_vec(2 * CAPACITY * network.blocks_per_row()),
            with_motifs: std::array::from_fn(|_| bytemuck::zeroed_vec(motif_blocks)),
            motifs: Box::new(MotifList::new()),
            cache: RefreshCache::new(&network),
            network,
            steps: Box::new([PlyState::default(); _]),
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
        self.steps[usize::from(self.top)] = PlyState { changes: Some(*changes), ready: [false; 2] };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    pub fn evaluate(&mut self, position: &Position) -> i32 {
        self.evaluate_mapping(position, &mut Attacks::default())
    }

    /// The same, and the position's attack maps, which it finds on the way.
    #[inline(always)]
    pub fn evaluate_mapping(&mut self, position: &Position, attacks: &mut Attacks) -> i32 {
        self.kernel.evaluate(self, position, attacks)
    }

    /// The whole evaluation. Each kernel has its own copy, compiled for its instruction set.
    #[inline(always)]
    pub(super) fn evaluate_with(
        &mut self,
        position: &Position,
        attacks: &mut Attacks,
        weigh: impl Fn([Segment; 4]) -> i32,
    ) -> i32 {
        for side in both_sides() {
            self.catch_up(position, side);
        }
        let (network, blocks) = (&*self.network, self.network.blocks_per_row());
        let accumulator = |side| &self.accumulators[slot(self.top, side) * blocks..][..blocks];
        let (ours, theirs) = (accumulator(position.turn()), accumulator(!position.turn()));

        // A move may change any motif, so they are added up afresh.
        let motifs = self.motifs.find(position, attacks);
        for (tile, rows) in network.motifs.iter().enumerate() {
            let added = MotifRow::sum(motifs.iter().map(|&motif| &rows[usize::from(motif)]));
            self.with_motifs[0][tile] = ours[tile] + added[0];
            self.with_motifs[1][tile] = theirs[tile] + added[1];
        }

        let bucket = network.shape().output_bucket(position.occupied().count());
        let (for_ours, for_theirs) = network.output_weights(bucket);
        let rest = network.motifs.len();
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
        while !self.steps[usize::from(ready)].ready[side as usize] {
            match &self.steps[usize::from(ready)].changes {
                Some(changes) if !self.needs_refresh(changes, side) => ready -= 1,
                _ => return self.refresh(position, side, perspective),
            }
        }
        for step in ready..self.top {
            self.update(step + 1, side, perspective);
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
        self.steps[usize::from(self.top)].ready[side as usize] = true;
    }

    /// Derives a step's accumulator from that of the step before. The loops are written out,
    /// since an iterator's method may be compiled apart, without the kernel's instruction set.
    #[inline(always)]
    fn update(&mut self, step: u8, side: Color, perspective: Perspective) {
        let state = &mut self.steps[usize::from(step)];
        state.ready[side as usize] = true;
        let Some(changes) = &state.changes else { return };
        let blocks = self.network.blocks_per_row();
        let both = &mut self.accumulators[slot(step - 1, side) * blocks..][..3 * blocks];
        let (before, after) = both.split_at_mut(2 * blocks);
        let (before, after) = (&before[..blocks], &mut after[..blocks]);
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
                if let Some(rook) = changes.also_landed.map(row) {
                    for i in 0..blocks {
                        after[i] = after[i] + rook[i];
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn slot(step: u8, side: Color) -> usize {
    2 * usize::from(step) + side as usize
}
