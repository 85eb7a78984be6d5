//! Tables of text with a line that names the columns, separated by tabs, commas or semicolons.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

use crate::chess::{CastlingMode, Move, Position};
use crate::files::TextReader;

const MAX_BYTES: u64 = 4 << 30;
/// A title or a few lines about the table may stand above its header.
const HEADER_LINES: usize = 20;

pub fn load(path: &Path) -> Result<String> {
    TextReader::open(path, None)?.read_all(MAX_BYTES)
}

/// Hands `parse` the cells of the named columns, row by row. A name that ends in `?` may be absent.
pub fn read<const N: usize, T>(
    text: &str,
    names: [&str; N],
    parse: impl Fn([&str; N]) -> Result<T>,
) -> Result<Vec<T>> {
    let Columns { line, start, separator, places } = Columns::find(text, names)?;
    let mut rows = Vec::new();
    for (number, cells) in (line..).zip(records(&text[start..], separator)).skip(1) {
        let cells = cells?;
        if cells.iter().any(|cell| !cell.is_empty() && cell != "```") {
            let cell = |node: Option<usize>| cells.get(node?);
            let row = parse(places.map(|node| cell(node).unwrap_or_default()));
            rows.push(row.with_context(|| format!("row {number}"))?);
        }
    }
    Ok(rows)
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    builder.from_reader(text.as_bytes()).into_records()
}

struct Columns<const N: usize> {
    line: u64,
    /// Where it begins in the text.
    start: usize,
    separator: u8,
    places: [Option<usize>; N],
}

impl<const N: usize> Columns<N> {
    /// `White Elo` and `WhiteElo` both name the column `white_elo`.
    fn find(text: &str, names: [&str; N]) -> Result<Self> {
        ensure!(!text.trim().is_empty(), "it is empty");
        let bare = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        let (mut start, mut fewest_missing) = (0, names.to_vec());
        for (line, row) in (1..).zip(text.split_inclusive('\n').take(HEADER_LINES)) {
            for separator in *b"\t,;" {
                let cells = records(row, separator).next().transpose()?.unwrap_or_default();
                let node = |name: &str| cells.iter().position(|cell| bare(cell) == bare(name));
                let mut missing = names.to_vec();
                missing.retain(|name| !name.ends_with('?') && node(name).is_none());
                if missing.is_empty() {
                    return Ok(Self { line, start, separator, places: names.map(node) });
                }
                fewest_missing = std::cmp::min_by_key(fewest_missing, missing, Vec::len);
            }
            start += row.len();
        }
        bail!("its header names no column {}", fewest_missing[0])
    }
}

/// Spreadsheets also write 1500 as `1500.0`, `1,500`, `1.500` or `1 500`.
pub fn rating(cell: &str) -> Result<i32> {
    let digits: String = match cell.chars().collect::<Vec<_>>()[..] {
        [thousands, ',' | '.' | '\'' | ' ' | '\u{a0}' | '\u{202f}', a, b, c] => {
            [thousands, a, b, c].iter().collect()
        }
        _ => cell.replace(',', "."),
    };
    let whole =
        digits.parse::<f32>().ok().filter(|number| number.fract() == 0.0 && *number >= 10.0);
    whole.map(|number| number as i32).with_context(|| format!("{cell:?} is not a rating"))
}

/// Legal moves in UCI notation.
pub fn moves(mut position: Position, cell: &str) -> Result<Vec<Move>> {
    let play = |text| {
        let mv = position
            .parse_uci(text, CastlingMode::Standard)
            .with_context(|| format!("{text:?} is not legal"))?;
        position = position.play(mv);
        Ok(mv)
    };
    cell.split_whitespace().map(play).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_found_by_name_and_faults_by_line() {
        let table = |text: &str| {
            read(text, ["a", "b?"], |[a, b]| Ok((rating(a)?, b.to_owned())))
                .map_err(|error| format!("{error:#}"))
        };
        assert_eq!(
            table("x,B,\"A\"\r\n\"0,5\",one,900\r\n,,\r\n"),
            Ok(vec![(900, "one".to_owned())])
        );
        for rating in ["1500.0", "1500,0", "1.500", "1,500", "1\u{a0}500"] {
            let text = format!("```\nClub, 2026\n\nx;A_\n1;{rating}\n```\n");
            assert_eq!(table(&text), Ok(vec![(1500, String::new())]));
        }
        assert!(
            table("Title\na\n900\n1.5").unwrap_err().starts_with("row 4: \"1.5\" is not a rating")
        );
        assert!(table("b\n1").unwrap_err().contains("no column a"));
    }
}
