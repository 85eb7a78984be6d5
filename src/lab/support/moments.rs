//! Adam's arithmetic for one weight.

pub const FIRST_DECAY: f32 = 0.9;
pub const SECOND_DECAY: f32 = 0.999;

/// Adds a slope to a weight's two moments, and returns their ratio.
#[inline(always)]
pub fn direction(first: &mut f32, second: &mut f32, slope: f32) -> f32 {
    // The trace added keeps idle weights out of the subnormal numbers, which are slow.
    *first = FIRST_DECAY * *first + (1.0 - FIRST_DECAY) * slope + 1e-24;
    *second = SECOND_DECAY * *second + (1.0 - SECOND_DECAY) * slope * slope + 1e-18;
    *first / second.sqrt()
}
