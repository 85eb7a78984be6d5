//! Tables of text whose first line names the columns.

use anyhow::{Context, Result, ensure};

use crate::chess::{CastlingMode, Move, Position};

pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// Hands `parse` the cells of the named columns, row by row. A name that ends in `?` may be absent.
pub fn read<const N: usize, T>(
    text: &str,
    separator: char,
    names: [&str; N],
    parse: impl Fn([&str; N]) -> Result<T>,
) -> Result<Vec<T>> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = (1..).zip(text.split(line_end)).filter(|(_, line)| !line.trim().is_empty());
    let cells = |line| -> Vec<&str> {
        str::split(line, separator).map(|cell| cell.trim().trim_matches('"')).collect()
    };
    let header = cells(lines.next().context("it is empty")?.1);
    let places = names.map(|name| {
        header.iter().position(|column| column.eq_ignore_ascii_case(name.trim_end_matches('?')))
    });
    for (name, place) in names.iter().zip(places) {
        ensure!(
            place.is_some() || name.ends_with('?'),
            "its first line names no column {name} between {separator:?}s"
        );
    }
    let row = |(number, line): (u64, _)| {
        let cells = cells(line);
        let cell = |place: Option<usize>| {
            place.and_then(|place| cells.get(place).copied()).unwrap_or_default()
        };
        parse(places.map(cell)).with_context(|| format!("line {number}"))
    };
    lines.map(row).collect()
}

pub fn rating(cell: &str) -> Result<i32> {
    cell.parse().with_context(|| format!("{cell:?} is not a rating"))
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
            read(text, ',', ["a", "b?"], |[a, b]| Ok((rating(a)?, b.to_owned())))
                .map_err(|error| format!("{error:#}"))
        };
        assert_eq!(table("x,B,\"A\"\r\n0,one,1\r\n\r\n"), Ok(vec![(1, "one".to_owned())]));
        assert_eq!(table("a\r2\r"), Ok(vec![(2, String::new())]));
        assert!(table("a\n1\n\nx").unwrap_err().starts_with("line 4: \"x\" is not a rating"));
        assert!(table("b\n1").unwrap_err().contains("no column a"));
    }
}
