//! The trainer's unit of arithmetic.

use bytemuck::{Pod, Zeroable};

use crate::eval::nnue::TILE;

/// One number for each unit of a slice.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile(pub [f32; TILE]);

impl Tile {
    pub const ZERO: Self = Self([0.0; TILE]);

    /// Kept out of line, or the compiler shapes the loops before it to suit this one.
    #[inline(never)]
    pub fn total(&self) -> f32 {
        let eighths = self.0.as_chunks::<8>().0.iter();
        eighths
            .fold([0.0; 8], |sums, more| std::array::from_fn(|lane| sums[lane] + more[lane]))
            .iter()
            .sum()
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for lane in 0..TILE {
            self.0[lane] += other.0[lane];
        }
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: &Self, factor: f32) {
        for lane in 0..TILE {
            self.0[lane] += factor * other.0[lane];
        }
    }

    #[inline(always)]
    pub fn clamp(&mut self, low: f32, high: f32) {
        for number in &mut self.0 {
            *number = number.clamp(low, high);
        }
    }
}
