//! Lines from a client, in UTF-8 or Latin-1 and of whatever length.

use std::io::{BufRead, Read};

use encoding_rs::{UTF_8, WINDOWS_1252};

use super::Fault;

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
            // Cute Chess writes Latin-1, and one line is too little to guess an encoding from.
            let encoding = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
            return Some(Ok(encoding.decode(&bytes).0.into_owned()));
        }
        input.skip_until(b'\n').ok()?;
        let reason = format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
        let is_position = bytes.trim_ascii_start().starts_with(b"position");
        Some(Err(if is_position { Fault::Position(reason) } else { Fault::Ignored(reason) }))
    })
}
