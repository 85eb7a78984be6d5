//! The AdamW optimiser, with a step size that falls along a cosine.

use std::f32::consts::PI;

use super::moments::{FIRST_DECAY, SECOND_DECAY, direction};

/// The share of the peak step size that is left at the end.
const FINAL_SHARE: f32 = 0.01;

/// The step size once this share of a run is done.
pub fn step_size(peak: f32, done: f32) -> f32 {
    peak * (FINAL_SHARE + (1.0 - FINAL_SHARE) * (0.5 + 0.5 * (PI * done).cos()))
}

/// Moving averages of each weight's gradient and of its square.
#[derive(Clone, Debug, PartialEq)]
pub struct Moments {
    pub first: Vec<f32>,
    pub second: Vec<f32>,
    pub steps: u64,
}

impl Moments {
    pub fn new(weights: usize) -> Self {
        Self { first: vec![0.0; weights], second: vec![0.0; weights], steps: 0 }
    }

    /// Moves each weight against its gradient, and towards zero by `decay` times the step size.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32, decay: f32) {
        self.steps += 1;
        // Both averages start at zero, and are too small until they have warmed up.
        let warmth = |decay: f32| 1.0 - decay.powf(self.steps as f32);
        let (stride, kept) =
            (rate * warmth(SECOND_DECAY).sqrt() / warmth(FIRST_DECAY), 1.0 - rate * decay);

        let moments = self.first.iter_mut().zip(&mut self.second);
        for ((weight, &slope), (first, second)) in weights.iter_mut().zip(gradient).zip(moments) {
            *weight = kept * *weight - stride * direction(first, second, slope);
        }
    }
}
