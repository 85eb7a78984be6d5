//! The network's arithmetic for each instruction set. All of them give the same result.
//!
//! The compiler vectorises the accumulator updates well by itself. Only the output sum needs
//! intrinsics: its squared clipped ReLU (SCReLU) is a rounding multiplication that stays in 16
//! bits, and each unit is widened to 32 while it is weighed.

#![allow(unsafe_code)]

use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};

use super::{AccumulatorStack, SCALE, TILE};
use crate::chess::{Attacks, Position};

/// Units are clipped just short of 1.0, so that one still fits once it is shifted.
const CEILING: i16 = SCALE - 1;
/// The rounding multiplication drops 15 bits. With one factor shifted so, it divides by `SCALE`.
const SHIFT: u32 = 15 - SCALE.ilog2();

/// One tile of weights or sums.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; TILE]);

impl Block {
    #[inline(always)]
    fn combine(mut self, other: Self, operation: impl Fn(i16, i16) -> i16) -> Self {
        for lane in 0..TILE {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }
}

impl Add for Block {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.combine(other, i16::wrapping_add)
    }
}

impl Sub for Block {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.combine(other, i16::wrapping_sub)
    }
}

/// What a motif adds to one tile of the mover's accumulator, and of the opponent's. Eight bits
/// each keep the rows in the cache. A lane holds both weights, so that neither need be widened.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct MotifRow(Block);

impl MotifRow {
    /// Keeps a lane's low byte from borrowing from its high one.
    const BIAS: i16 = 128;

    pub fn new(ours: Block, theirs: Block) -> Self {
        Self(ours.combine(theirs, |low, high| high << 8 | (low + Self::BIAS)))
    }

    /// What these rows add to the mover's tile and to the opponent's.
    #[inline(always)]
    pub fn sum<'a>(rows: impl ExactSizeIterator<Item = &'a Self>) -> [Block; 2] {
        let mut both = Block([-Self::BIAS * rows.len() as i16; TILE]);
        let mut theirs = Block::zeroed();
        for &Self(row) in rows {
            both = both + row;
            theirs = theirs.combine(row, |sum, lane| sum.wrapping_add(lane >> 8));
        }
        [both.combine(theirs, |both, high| both.wrapping_sub(high << 8)), theirs]
    }
}

/// An evaluation routine that this processor is known to support.
#[derive(Clone, Copy)]
pub struct Kernel(unsafe fn(&mut AccumulatorStack, &Position, &mut Attacks) -> i32);

impl Kernel {
    const SCALAR: Self = Self(scalar);

    pub fn fastest() -> Self {
        Self::vectorised().next().unwrap_or(Self::SCALAR)
    }

    /// The vector kernels that this processor can run, fastest first.
    fn vectorised() -> impl Iterator<Item = Self> {
        let candidates: [(bool, Self); _] = [
            #[cfg(target_arch = "x86_64")]
            (x86::has_bmi() && is_x86_feature_detected!("avx512bw"), Self(x86::avx512)),
            #[cfg(target_arch = "x86_64")]
            (x86::has_bmi() && is_x86_feature_detected!("avx2"), Self(x86::avx2)),
            #[cfg(target_arch = "aarch64")]
            (std::arch::is_aarch64_feature_detected!("neon"), Self(arm::neon)),
        ];
        candidates.into_iter().filter_map(|(supported, kernel)| supported.then_some(kernel))
    }

    #[inline(always)]
    pub fn evaluate(
        self,
        stack: &mut AccumulatorStack,
        position: &Position,
        attacks: &mut Attacks,
    ) -> i32 {
        // SAFETY: a kernel needs only its instruction set, and `vectorised` has detected that.
        unsafe { self.0(stack, position, attacks) }
    }
}

fn scalar(stack: &mut AccumulatorStack, position: &Position, attacks: &mut Attacks) -> i32 {
    stack.evaluate_with(position, attacks, |segments| {
        segments.into_iter().flat_map(lanes::<i16>).fold(0, |total: i32, (sum, weight)| {
            let activation = i32::from(sum.clamp(0, CEILING));
            let square = (activation * activation + i32::from(SCALE) / 2) / i32::from(SCALE);
            total.wrapping_add(square * i32::from(weight))
        })
    })
}

/// A run of hidden units before their activation, and their output weights.
pub type Segment<'a> = (&'a [Block], &'a [Block]);

/// A register of sums and one of weights at a time.
#[inline(always)]
fn lanes<Register: Pod>((sums, weights): Segment) -> impl Iterator<Item = (Register, Register)> {
    let registers = |blocks| bytemuck::cast_slice::<Block, Register>(blocks).iter().copied();
    registers(sums).zip(registers(weights))
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{AccumulatorStack, Attacks, CEILING, Position, SHIFT, lanes};

    /// The bit instructions that came with AVX2, which speed up the motifs.
    pub fn has_bmi() -> bool {
        is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2")]
    pub fn avx2(stack: &mut AccumulatorStack, position: &Position, attacks: &mut Attacks) -> i32 {
        stack.evaluate_with(position, attacks, |segments| {
            let (zero, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(CEILING));
            let mut total = zero;
            for segment in segments {
                for (sum, weight) in lanes(segment) {
                    let activation = _mm256_min_epi16(_mm256_max_epi16(sum, zero), ceiling);
                    let shifted = _mm256_slli_epi16::<{ SHIFT as i32 }>(activation);
                    let square = _mm256_mulhrs_epi16(shifted, activation);
                    total = _mm256_add_epi32(total, _mm256_madd_epi16(square, weight));
                }
            }
            bytemuck::cast::<_, [i32; 8]>(total).into_iter().fold(0, i32::wrapping_add)
        })
    }

    #[target_feature(enable = "avx512bw,bmi1,bmi2")]
    pub fn avx512(stack: &mut AccumulatorStack, position: &Position, attacks: &mut Attacks) -> i32 {
        stack.evaluate_with(position, attacks, |segments| {
            let (zero, ceiling) = (_mm512_setzero_si512(), _mm512_set1_epi16(CEILING));
            let mut total = zero;
            for segment in segments {
                for (sum, weight) in lanes(segment) {
                    let activation = _mm512_min_epi16(_mm512_max_epi16(sum, zero), ceiling);
                    let shifted = _mm512_slli_epi16::<SHIFT>(activation);
                    let square = _mm512_mulhrs_epi16(shifted, activation);
                    total = _mm512_add_epi32(total, _mm512_madd_epi16(square, weight));
                }
            }
            _mm512_reduce_add_epi32(total)
        })
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use super::{AccumulatorStack, Attacks, CEILING, Position, SHIFT, lanes};

    #[target_feature(enable = "neon")]
    pub fn neon(stack: &mut AccumulatorStack, position: &Position, attacks: &mut Attacks) -> i32 {
        stack.evaluate_with(position, attacks, |segments| {
            let (zero, ceiling) = (vdupq_n_s16(0), vdupq_n_s16(CEILING));
            let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
            for segment in segments {
                for (sum, weight) in lanes(segment) {
                    let activation = vminq_s16(vmaxq_s16(sum, zero), ceiling);
                    let shifted = vshlq_n_s16::<{ SHIFT as i32 }>(activation);
                    let square = vqrdmulhq_s16(shifted, activation);
                    low = vmlal_s16(low, vget_low_s16(square), vget_low_s16(weight));
                    high = vmlal_high_s16(high, square, weight);
                }
            }
            vaddvq_s32(vaddq_s32(low, high))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_games;
    use crate::eval::nnue::Network;

    #[test]
    fn every_kernel_of_this_machine_equals_the_scalar_one() {
        let values = |kernel| {
            let (mut stack, mut values) =
                (AccumulatorStack::with_kernel(Network::embedded(), kernel), Vec::new());
            for (mut position, moves) in random_games(20) {
                stack.reset(&position);
                for &mv in moves.iter().take(150) {
                    stack.push(&position.changes(mv));
                    position = position.play(mv);
                    values.push(stack.evaluate(&position));
                }
            }
            values
        };
        let expected = values(Kernel::SCALAR);
        assert!(expected.iter().any(|&value| value != expected[0]));
        for kernel in Kernel::vectorised() {
            assert_eq!(values(kernel), expected);
        }
    }
}
