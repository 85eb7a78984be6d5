//! Seeded random numbers, which are the same on every machine.

use rand::SeedableRng;

pub type SeededRng = rand_chacha::ChaCha8Rng;

/// One seed gives many independent streams: one for each job of a run, say.
pub fn rng_for(seed: u64, stream: u64) -> SeededRng {
    let mut rng = SeededRng::seed_from_u64(seed);
    rng.set_stream(stream);
    rng
}
