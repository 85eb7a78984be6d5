//! Tables of text whose first line names the columns, separated by tabs, commas or semicolons.

use anyhow::{Context, Result, ensure};
use csv::{ReaderBuilder, Trim};

use crate::chess::{CastlingMode, Move, Position};

pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// Hands `parse` the cells of the named columns, row by row. A name that ends in `?` may be absent.
pub fn read<const N: usize, T>(
    text: &str,
    names: [&str; N],
    parse: impl Fn([&str; N]) -> Result<T>,
) -> Result<Vec<T>> {
    let separator = text.bytes().find(|byte| b"\t,;".contains(byte)).unwrap_or(b',');
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let header = reader.headers()?;
    ensure!(!header.is_empty(), "it is empty");
    let places = names.map(|name| {
        header.iter().position(|column| column.eq_ignore_ascii_case(name.trim_end_matches('?')))
    });
    for (name, place) in names.iter().zip(places) {
        ensure!(place.is_some() || name.ends_with('?'), "its first line names no column {name}");
    }
    let mut rows = Vec::new();
    for (number, cells) in (2_u64..).zip(reader.records()) {
        let cells = cells?;
        if cells.iter().any(|cell| !cell.is_empty()) {
            let cell = |place: Option<usize>| cells.get(place?);
            let row = parse(places.map(|place| cell(place).unwrap_or_default()));
            rows.push(row.with_context(|| format!("row {number}"))?);
        }
    }
    Ok(rows)
}

/// Spreadsheets write 1500 as `1500.0` too. A fraction may be a misread `1.500`, so it is refused.
pub fn rating(cell: &str) -> Result<i32> {
    let whole = cell.parse::<f32>().ok().filter(|number| number.fract() == 0.0 && *number >= 10.0);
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
        let table = |text| {
            read(text, ["a", "b?"], |[a, b]| Ok((rating(a)?, b.to_owned())))
                .map_err(|error| format!("{error:#}"))
        };
        assert_eq!(
            table("x,B,\"A\"\r\n\"0,5\",one,900\r\n,,\r\n"),
            Ok(vec![(900, "one".to_owned())])
        );
        assert_eq!(table("x;a\r1;1500.0\r"), Ok(vec![(1500, String::new())]));
        assert!(
            table("a\n900\n1.000").unwrap_err().starts_with("row 3: \"1.000\" is not a rating")
        );
        assert!(table("b\n1").unwrap_err().contains("no column a"));
    }
}
