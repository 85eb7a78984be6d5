//! How far a network's outputs are from their targets.

use crate::lab::games::records::Target;

/// The loss is the squared error and this much cross-entropy. The squared error alone is flat
/// where the network is sure, so it could never unlearn a fortress that it takes for a win.
pub const CROSS_ENTROPY: f32 = 0.03;

/// Squared errors, added up.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    sum: f64,
    pub samples: u64,
}

impl Loss {
    pub fn mean(self) -> f64 {
        self.sum / self.samples.max(1) as f64
    }

    /// Counts one output, and returns the slope of the loss against it.
    pub fn judge(&mut self, output: f32, target: Target) -> f32 {
        let predicted = 1.0 / (1.0 + (-output).exp());
        let error = predicted - target.nearest_to(predicted);
        self.add(Self { sum: f64::from(error * error), samples: 1 });
        error * (2.0 * predicted * (1.0 - predicted) + CROSS_ENTROPY)
    }

    pub fn add(&mut self, other: Self) {
        (self.sum, self.samples) = (self.sum + other.sum, self.samples + other.samples);
    }
}
