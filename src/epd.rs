//! Files of positions, one to a line, as EPD or as FEN.

use anyhow::{Context, Result, ensure};

use crate::chess::Position;
use crate::files::TextReader;

const MAX_LINE_BYTES: usize = 4 << 20;

/// Visits each line that should hold a position, with its number, in constant memory.
pub fn for_each_line(
    mut input: TextReader,
    mut visit: impl FnMut(u64, &str) -> Result<()>,
) -> Result<()> {
    let (mut text, mut number, mut any, mut more) = (String::new(), 0, false, true);
    while more {
        more = input.read_block(&mut text)?;
        let end = if more { text.rfind('\n').map_or(0, |at| at + 1) } else { text.len() };
        for line in text[..end].lines().map(|line| line.trim_start_matches(is_blank)) {
            number += 1;
            if !line.is_empty() && !line.starts_with([';', '#']) {
                any = true;
                visit(number, line)?;
            }
        }
        text.drain(..end);
        let (next, limit) = (number + 1, MAX_LINE_BYTES >> 20);
        ensure!(text.len() <= MAX_LINE_BYTES, "line {next} is over the limit of {limit} MiB");
    }
    ensure!(any, "there are none");
    Ok(())
}

/// Four fields and the counters, if any. EPD's operations and comments are left out.
pub fn position(number: u64, line: &str) -> Result<Position> {
    let line = line.split([';', '#']).next().unwrap_or_default();
    let mut words = line.split(is_blank).filter(|word| !word.is_empty());
    let mut fields: Vec<_> = words.by_ref().take(4).collect();
    fields.extend(words.take(2).take_while(|word| word.parse::<u32>().is_ok()));
    Position::from_fen(&fields.join(" ")).with_context(|| format!("line {number}"))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<Position>> {
        let input = TextReader::new(std::io::Cursor::new(text.to_owned()), None)?;
        let mut positions = Vec::new();
        for_each_line(input, |number, line| position(number, line).map(|it| positions.push(it)))?;
        Ok(positions)
    }

    #[test]
    fn epd_and_fen_lines_are_read_and_a_bad_one_is_named() {
        let board = "4k3/8/8/8/8/8/8/4K2R w K -";
        let text = format!("# a suite\r\n{board} bm Rh8+; id \"1\";\n\n {board}\t7 30 ;D1 15\n");
        let fens: Vec<_> = parse(&text).unwrap().iter().map(Position::fen).collect();
        assert_eq!(fens, [format!("{board} 0 1"), format!("{board} 7 30")]);
        assert_eq!(parse(&(text + "banana")).unwrap_err().to_string(), "line 5");
    }
}
