//! Tables of text with a line that names the columns, separated by tabs, commas or semicolons.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

use crate::chess::{CastlingMode, Game, Move, Position};
use crate::files::TextReader;

const MAX_ROW_BYTES: usize = 4 << 20;
/// A title or a few lines about the table may stand above its header.
const HEADER_LINES: usize = 20;

/// A table that is read a row at a time. A column whose name ends in `?` may be absent.
pub struct Table<const N: usize> {
    pub header: StringRecord,
    pub separator: u8,
    columns: Columns<N>,
    rows: csv::StringRecordsIntoIter<Blocks>,
}

impl<const N: usize> Table<N> {
    pub fn open(path: &Path, names: [&str; N]) -> Result<Self> {
        Self::new(TextReader::open(path, None)?, names)
    }

    pub fn new(mut reader: TextReader, names: [&str; N]) -> Result<Self> {
        let mut text = String::new();
        let more = reader.read_block(&mut text)?;
        let columns = Columns::find(&text, names)?;
        let (at, separator) = (columns.start, columns.separator);
        let mut rows = records(Blocks { reader, text, at, more, in_row: 0 }, separator);
        let header = rows.next().transpose()?.unwrap_or_default();
        Ok(Self { header, separator, columns, rows })
    }

    /// Hands `take` each row: the cells of the named columns, and all its cells.
    pub fn for_each(
        self,
        mut take: impl FnMut([&str; N], &StringRecord) -> Result<()>,
    ) -> Result<()> {
        for (number, cells) in (self.columns.line + 1..).zip(self.rows) {
            let cells = cells?;
            if cells.iter().any(|cell| !cell.is_empty() && cell != "```") {
                let cell = |place: Option<usize>| cells.get(place?);
                let named = self.columns.places.map(|place| cell(place).unwrap_or_default());
                take(named, &cells).with_context(|| format!("row {number}"))?;
            }
        }
        Ok(())
    }
}

fn records<R: Read>(text: R, separator: u8) -> csv::StringRecordsIntoIter<R> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    builder.from_reader(text).into_records()
}

/// The text from the header on.
struct Blocks {
    reader: TextReader,
    text: String,
    at: usize,
    more: bool,
    /// The bytes read since a line last ended.
    in_row: usize,
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.at == self.text.len() && self.more {
            (self.at, self.text) = (0, String::new());
            self.more = self.reader.read_block(&mut self.text).map_err(io::Error::other)?;
            self.in_row = if self.text.contains('\n') { 0 } else { self.in_row + self.text.len() };
            if self.in_row > MAX_ROW_BYTES {
                return Err(io::Error::other("a row is longer than the limit of 4 MiB"));
            }
        }
        let count = (&self.text.as_bytes()[self.at..]).read(buffer)?;
        self.at += count;
        Ok(count)
    }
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
                let cells =
                    records(row.as_bytes(), separator).next().transpose()?.unwrap_or_default();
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

/// The game once the opponent has made the first of the moves, and the rest as the solution.
pub fn puzzle(fen: &str, cell: &str) -> Result<(Game, Vec<Move>)> {
    let start = Position::from_fen(fen).with_context(|| format!("cannot use the FEN {fen:?}"))?;
    let mut solution = moves(start.clone(), cell)?;
    ensure!(solution.len() >= 2, "it has no solution after the opponent's move");
    Ok((Game::new(start).after(solution.remove(0)), solution))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_found_by_name_and_faults_by_line() {
        let table = |text: &str| {
            let (reader, mut rows) =
                (TextReader::new(io::Cursor::new(text.to_owned()), None), Vec::new());
            let take = |[a, b]: [&str; 2], _: &StringRecord| {
                rating(a).map(|a| rows.push((a, b.to_owned())))
            };
            let read =
                Table::new(reader.unwrap(), ["a", "b?"]).and_then(|table| table.for_each(take));
            read.map(|()| rows).map_err(|error| format!("{error:#}"))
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
