//! Readers of command-line values.

use clap::builder::RangedU64ValueParser;

/// Reads a command-line value from 0 to 1.
pub fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("it must be a number from 0 to 1")
}

/// Seeds are stored in TOML, whose integers are signed.
pub fn seed() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(0..=i64::MAX as u64)
}

pub fn nodes() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(1..=1_000_000_000)
}
