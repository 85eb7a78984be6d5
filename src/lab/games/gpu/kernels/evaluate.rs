//! The network on the card. A game's own thread says which rows have changed, and then a thread for
//! every eight units adds them up.

use bytemuck::{Pod, Zeroable};

use crate::chess::{Attacks, Bitboard, Color, Piece, Position, Role};
use crate::eval::nnue::{MotifList, Perspective, SCALE, Shape};
use crate::lab::gpu::{GpuKernel, Span, regroup, unrolled};
use crate::score::Score;

/// Marks a row that is to be taken away.
const LIFTED: u16 = 1 << 15;
/// One whole board is taken away at most, and one added.
const MAX_ROWS: usize = 64;
/// Hardly any position has more.
const MAX_MOTIFS: usize = 57;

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
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EvalRequest {
    pub is_open: u16,
    output_bucket: u16,
    /// The mover's accumulator, and the opponent's.
    accumulators: [u16; 2],
    row_counts: [u16; 2],
    motif_count: u16,
    rows: [[u16; MAX_ROWS]; 2],
    motifs: [u16; MAX_MOTIFS],
}

impl EvalRequest {
    /// Each perspective keeps one accumulator, as in the engine's refresh cache. `board` finds it.
    #[inline(always)]
    pub fn open<'a>(
        &mut self,
        position: &Position,
        attacks: &mut Attacks,
        shape: &Shape,
        board: impl Fn(Perspective) -> &'a mut Board,
    ) {
        let now = Board::of(position);
        for (index, side) in [position.turn(), !position.turn()].into_iter().enumerate() {
            let (perspective, mut count) = (shape.perspective(side, position.king(side)), 0);
            let before = std::mem::replace(board(perspective), now);
            for square in Bitboard((0..4).fold(0, |all, bit| all | before.0[bit] ^ now.0[bit])) {
                for (board, mark) in [(before, LIFTED), (now, 0)] {
                    if let Some(piece) = board.piece_at(square as u32) {
                        self.rows[index][count % MAX_ROWS] =
                            perspective.row(piece.on(square)) as u16 | mark;
                        count += 1;
                    }
                }
            }
            self.accumulators[index] = perspective.index() as u16;
            self.row_counts[index] = count as u16;
        }
        regroup();
        let mut list = MotifList::new();
        let motifs = list.find(position, attacks);
        self.motifs.iter_mut().zip(motifs).for_each(|(slot, &motif)| *slot = motif);
        self.motif_count = motifs.len().min(MAX_MOTIFS) as u16;
        self.output_bucket = shape.output_bucket(position.occupied().count()) as u16;
        self.is_open = 1;
    }
}

/// Answers the open requests, with two threads for each chunk of a row.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Evaluate {
    /// In the order of a network's file.
    pub weights: Span<Chunk>,
    pub output_biases: Span<i32>,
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
        let (game, chunk, side) = (thread / 2 / self.chunks, thread / 2 % self.chunks, thread % 2);
        let request = self.requests.get(game);
        if request.is_open == 0 {
            return;
        }
        let row = |row: u32| *self.weights.get(row * self.chunks + chunk);
        let accumulator = game * self.perspectives + u32::from(request.accumulators[side as usize]);
        let kept = self.accumulators.own(accumulator * self.chunks + chunk);
        let mut sums = *kept;
        let count = usize::from(request.row_counts[side as usize]).min(MAX_ROWS);
        unrolled(&request.rows[side as usize][..count], |changed| {
            sums.add(row((changed & !LIFTED).into()), 1 - 2 * i32::from(changed / LIFTED));
        });
        *kept = sums;

        sums.add(row(self.bias_row), 1);
        if chunk < self.motif_chunks {
            unrolled(
                &request.motifs[..usize::from(request.motif_count).min(MAX_MOTIFS)],
                |motif| {
                    let row = (2 * u32::from(motif) + side) * self.motif_chunks;
                    sums.add(*self.weights.get(self.rows * self.chunks + row + chunk), 1);
                },
            );
        }

        let (bucket, one) = (u32::from(request.output_bucket), i32::from(SCALE));
        let weights = row(self.bias_row + 1 + 2 * bucket + side);
        let mut output = if chunk + side == 0 { *self.output_biases.get(bucket) } else { 0 };
        for unit in 0..Chunk::UNITS {
            let activation = sums.unit(unit).clamp(0, one - 1);
            output += ((activation * activation + one / 2) >> SCALE.ilog2()) * weights.unit(unit);
        }
        let value = output as f32 * (Score::LOGISTIC_SCALE / (one * one) as f32);
        self.values.add_as_group(game, value, thread);
    }
}
