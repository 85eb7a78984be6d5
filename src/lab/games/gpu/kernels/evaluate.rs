//! The network on the card. A game's own thread says which rows have changed, and then many threads
//! add them up.

use bytemuck::{Pod, Zeroable};

use crate::chess::{Attacks, Bitboard, Color, Piece, Position, Role};
use crate::eval::nnue::{MotifList, Perspective, SCALE, Shape, TILE};
use crate::lab::gpu::{GROUP, GpuKernel, Span, regroup, unrolled};
use crate::score::Score;

/// Marks a row that is to be taken away.
const LIFTED: u16 = 1 << 15;
/// One whole board is taken away at most, and one added.
const MAX_ROWS: usize = 64;
const TILE_CHUNKS: u32 = (TILE / Chunk::UNITS) as u32;
/// A group of threads takes four tiles, which share the work of finding each row. An accumulator is
/// padded to a multiple of this.
pub const GROUP_CHUNKS: u32 = 4 * TILE_CHUNKS;
const ONE: i32 = SCALE as i32;

/// Eight units, two to a number: the first, plus 2¹⁶ times the second. Sums keep that form.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Chunk(pub [i32; 4]);

impl Chunk {
    pub const UNITS: usize = 8;

    #[inline(always)]
    fn add(&mut self, other: Self, sign: i32) {
        for pair in 0..4 {
            self.0[pair] = self.0[pair].wrapping_add(other.0[pair].wrapping_mul(sign));
        }
    }

    #[inline(always)]
    fn unit(self, index: usize) -> i32 {
        let pair = self.0[index / 2];
        if index.is_multiple_of(2) {
            (pair as i16).into()
        } else {
            pair.wrapping_add(1 << 15) >> 16
        }
    }
}

/// The board that an accumulator stands for: the white pieces, and the three bits of each role.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Board([u64; 4]);

impl Board {
    #[inline(always)]
    fn of(position: &Position) -> Self {
        let [pawns, knights, bishops, rooks, queens, kings] =
            Role::ALL.map(|role| position.by_role(role).0);
        let white = position.by_color(Color::White).0;
        Self([white, pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings])
    }

    #[inline(always)]
    fn piece_at(self, square: u32) -> Option<Piece> {
        let code = (0..4).fold(0, |code, bit| code | (self.0[bit] >> square & 1) << bit);
        Piece::ALL.get((code as usize).wrapping_sub(2)).copied()
    }
}

/// A position that waits for its value.
#[repr(C, align(32))]
pub struct EvalRequest {
    output_bucket: u8,
    motif_count: u8,
    /// The mover's accumulator, and the opponent's.
    accumulators: [u8; 2],
    row_counts: [u8; 2],
    rows: [[u16; 2]; MAX_ROWS],
    motifs: MotifList,
}

impl EvalRequest {
    /// Each perspective keeps one accumulator, as in the engine's refresh cache. `board` finds it.
    #[inline(always)]
    pub fn open<'a>(
        &mut self,
        position: &Position,
        attacks: &mut Attacks,
        needs_value: bool,
        shape: &Shape,
        board: impl Fn(Perspective) -> &'a mut Board,
    ) {
        if needs_value {
            let now = Board::of(position);
            for (index, side) in [position.turn(), !position.turn()].into_iter().enumerate() {
                let perspective = shape.perspective(side, position.king(side));
                let before = std::mem::replace(board(perspective), now);
                self.list_rows(index, perspective, before, now);
            }
        }
        regroup();
        self.motif_count = self.motifs.find(position, attacks).len() as u8;
        self.output_bucket = shape.output_bucket(position.occupied().count()) as u8;
    }

    #[inline(always)]
    fn list_rows(&mut self, side: usize, perspective: Perspective, before: Board, now: Board) {
        let mut count = 0;
        for square in Bitboard((0..4).fold(0, |all, bit| all | before.0[bit] ^ now.0[bit])) {
            for (board, mark) in [(before, LIFTED), (now, 0)] {
                if let Some(piece) = board.piece_at(square as u32) {
                    self.rows[count % MAX_ROWS][side] =
                        perspective.row(piece.on(square)) as u16 | mark;
                    count += 1;
                }
            }
        }
        (self.accumulators[side], self.row_counts[side]) = (perspective.index() as u8, count as u8);
    }
}

/// The games that wait for a value in one step.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Queue {
    pub games: Span<u32>,
    /// Each step has a length of its own, so that none has to be reset in between.
    pub lengths: Span<u32>,
    pub step: u32,
}

impl Queue {
    #[inline(always)]
    pub fn join(self, game: u32) {
        *self.games.own(self.lengths.take_ticket(self.step)) = game;
    }

    #[inline(always)]
    fn game_at(self, place: u32) -> Option<u32> {
        (place < *self.lengths.get(self.step)).then(|| *self.games.get(place))
    }
}

/// Answers the requests in the queue, with some groups of threads for each. Half of a group adds
/// up a tile for the mover, and the other half for the opponent.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Evaluate {
    /// In the order of a network's file.
    pub weights: Span<Chunk>,
    pub output_biases: Span<i32>,
    pub queue: Queue,
    pub requests: Span<EvalRequest>,
    pub accumulators: Span<Chunk>,
    /// Each game's value, to which its threads add.
    pub values: Span<f32>,
    pub perspectives: u32,
    pub chunks: u32,
    pub motif_chunks: u32,
    pub bias_row: u32,
    pub rows: u32,
}

impl GpuKernel for Evaluate {
    const NAME: &str = "evaluate";

    #[inline(always)]
    fn run(&self, thread: u32) {
        let (group, groups) = (thread / GROUP, self.chunks.div_ceil(GROUP_CHUNKS));
        let Some(game) = self.queue.game_at(group / groups) else { return };
        let (request, side) = (self.requests.get(game), thread / TILE_CHUNKS % 2);
        let first = group % groups * GROUP_CHUNKS + thread % TILE_CHUNKS;

        let accumulator = game * self.perspectives + u32::from(request.accumulators[side as usize]);
        let kept =
            self.accumulators.spaced(accumulator * groups * GROUP_CHUNKS + first, TILE_CHUNKS);
        let mut sums = [*kept[0].get(0), *kept[1].get(0), *kept[2].get(0), *kept[3].get(0)];
        for changed in request.rows.iter().take(request.row_counts[side as usize].into()) {
            let (row, sign) = match changed[side as usize] {
                row @ LIFTED.. => (row - LIFTED, -1),
                row => (row, 1),
            };
            let weights = self.weights.spaced(u32::from(row) * self.chunks + first, TILE_CHUNKS);
            (0..4).for_each(|tile| sums[tile].add(*weights[tile].get(0), sign));
        }
        (0..4).for_each(|tile| *kept[tile].own(0) = sums[tile]);

        let bucket = u32::from(request.output_bucket);
        let output = if first + side == 0 { *self.output_biases.get(bucket) } else { 0 }
            + self.output(sums[0], request, side, first)
            + self.output(sums[1], request, side, first + TILE_CHUNKS)
            + self.output(sums[2], request, side, first + 2 * TILE_CHUNKS)
            + self.output(sums[3], request, side, first + 3 * TILE_CHUNKS);
        let value = output as f32 * (Score::LOGISTIC_SCALE / (ONE * ONE) as f32);
        self.values.add_as_group(game, value, thread);
    }
}

impl Evaluate {
    /// What one chunk of one side's accumulator adds to the output.
    #[inline(always)]
    fn output(&self, mut sums: Chunk, request: &EvalRequest, side: u32, chunk: u32) -> i32 {
        if chunk >= self.chunks {
            return 0;
        }
        let row = |row: u32| *self.weights.get(row * self.chunks + chunk);
        let weights = row(self.bias_row + 1 + 2 * u32::from(request.output_bucket) + side);
        sums.add(row(self.bias_row), 1);
        if chunk < self.motif_chunks {
            unrolled(request.motifs.first(request.motif_count), |motif| {
                let row = (2 * u32::from(motif) + side) * self.motif_chunks;
                sums.add(*self.weights.get(self.rows * self.chunks + row + chunk), 1);
            });
        }
        let term = |unit: usize| {
            let activation = sums.unit(unit).clamp(0, ONE - 1);
            ((activation * activation + ONE / 2) >> SCALE.ilog2()) * weights.unit(unit)
        };
        (0..Chunk::UNITS).map(term).sum()
    }
}
