//! Lines from a client, in whatever encoding and of whatever length.

use std::io::{BufRead, Read};

use super::Fault;
use crate::files::decode;

/// Room for the `position` line of the longest game, several times over.
const MAX_LINE_BYTES: u64 = 4 << 20;

/// Ends at the end of input, or when it can no longer be read.
pub fn lines(mut input: impl BufRead) -> impl Iterator<Item = Result<String, Fault>> {
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let length = input
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut bytes)
            .ok()
            .filter(|&length| length > 0)?;
        if (length as u64) < MAX_LINE_BYTES || bytes.ends_with(b"\n") {
            return Some(Ok(decode(&bytes).into_owned()));
        }
        input.skip_until(b'\n').ok()?;
        let reason = format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
        let is_position = bytes.trim_ascii_start().starts_with(b"position");
        Some(Err(if is_position { Fault::Position(reason) } else { Fault::Ignored(reason) }))
    })
}
