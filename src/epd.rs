//! Files of positions, one to a line, as EPD or as FEN.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::chess::Position;
use crate::files;

const MAX_BYTES: u64 = 1 << 30;

pub fn load(path: &Path) -> Result<Vec<Position>> {
    let read = || parse(&files::decode(&files::read(path, MAX_BYTES)?));
    read().with_context(|| format!("cannot read the positions in {}", path.display()))
}

/// Operations after the position are ignored, and so are blank lines and comments.
fn parse(text: &str) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let position = line.split([';', '#']).next().unwrap_or_default();
        let words: Vec<_> = position
            .split(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}')
            .filter(|word| !word.is_empty())
            .collect();
        let counters =
            words.iter().skip(4).take(2).take_while(|word| word.parse::<u32>().is_ok()).count();
        if !words.is_empty() {
            let fen = words[..words.len().min(4 + counters)].join(" ");
            positions.push(Position::from_fen(&fen).with_context(|| format!("line {number}"))?);
        }
    }
    ensure!(!positions.is_empty(), "there are none");
    Ok(positions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn epd_and_fen_lines_are_read_and_a_bad_one_is_named() {
        let board = "4k3/8/8/8/8/8/8/4K2R w K -";
        let text = format!("# a suite\r\n{board} bm Rh8+; id \"1\";\n\n {board}\t7 30 ;D1 15\n");
        let fens: Vec<_> = parse(&text).unwrap().iter().map(Position::fen).collect();
        assert_eq!(fens, [format!("{board} 0 1"), format!("{board} 7 30")]);
        assert_eq!(parse(&(text + "banana")).unwrap_err().to_string(), "line 5");
    }
}
