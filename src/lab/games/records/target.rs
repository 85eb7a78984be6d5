//! What an evaluation should predict for a position.

/// The mover's expected result, from 0 to 1, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub least: f32,
    pub most: f32,
}

impl Target {
    pub fn exactly(expectation: f32) -> Self {
        Self { least: expectation, most: expectation }
    }

    pub fn nearest_to(self, expectation: f32) -> f32 {
        expectation.max(self.least).min(self.most)
    }
}
