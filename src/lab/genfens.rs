//! OpenBench's `genfens N seed S book None|FILE`: openings for its data generation.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use rand::prelude::*;

use super::games::opening::{Recipe, rng_for};
use super::games::player::Player;
use crate::chess::Position;

/// Tries for one opening, before the book is judged to hold only finished or lopsided games.
const MAX_TRIES: usize = 2000;
/// The lines of a book that one process draws its openings from. OpenBench's books hold millions,
/// and it starts a process on each core.
const SAMPLE_LINES: usize = 10_000;
/// A position lies within this much of the start of its line.
const KEPT_BYTES: usize = 256;

pub fn run(command: &str) -> Result<()> {
    let words: Vec<_> = command.split_whitespace().collect();
    let ["genfens", count, "seed", seed, "book", first, ref rest @ ..] = words[..] else {
        bail!("the form is: genfens N seed S book None|FILE")
    };
    let count: u64 =
        count.parse().with_context(|| format!("{count:?} is not a number of openings"))?;
    let seed = seed
        .parse()
        .or_else(|_| seed.parse().map(i64::cast_unsigned))
        .with_context(|| format!("{seed:?} is not a 64-bit seed"))?;
    let (starts, recipe) = match first {
        "None" => (vec![Position::default()], Recipe::PLAYABLE),
        _ => (read_book(&book_path(first, rest), seed)?, Recipe { plies: 3, ..Recipe::PLAYABLE }),
    };

    let (mut search, mut rng) = (Player::default().search(recipe.nodes)?, rng_for(seed, 0));
    for _ in 0..count {
        let opening = (0..MAX_TRIES)
            .find_map(|_| recipe.try_from(starts.choose(&mut rng)?, &mut rng, &mut search));
        writeln!(
            io::stdout(),
            "info string genfens {}",
            opening.context("the book leads to no playable position")?.fen()
        )?;
    }
    Ok(())
}

/// A path may hold blanks, and other words may follow it: it is as many words as name a file.
fn book_path(first: &str, rest: &[&str]) -> PathBuf {
    let joined = |count| PathBuf::from([&[first], &rest[..count]].concat().join(" "));
    (1..=rest.len()).map(joined).rfind(|path| path.is_file()).unwrap_or_else(|| first.into())
}

fn read_book(path: &Path, seed: u64) -> Result<Vec<Position>> {
    let read = || {
        ensure!(path.metadata()?.is_file(), "it is not a file");
        let (bytes, _) = niffler::get_reader(Box::new(File::open(path)?))?;
        let lines = sample(DecodeReaderBytes::new(bytes), SAMPLE_LINES, &mut rng_for(seed, 1))?;
        ensure!(!lines.is_empty(), "there are none");
        let parse = |(number, line): &(u64, Vec<u8>)| {
            position(&String::from_utf8_lossy(line)).with_context(|| format!("line {number}"))
        };
        lines.iter().map(parse).collect::<Result<_>>()
    };
    read().with_context(|| format!("cannot read the positions in {}", path.display()))
}

/// Reservoir sampling: `count` lines and their numbers, each as likely as any other, in one pass.
fn sample(text: impl Read, count: usize, rng: &mut impl Rng) -> io::Result<Vec<(u64, Vec<u8>)>> {
    let (mut text, mut line) = (BufReader::with_capacity(1 << 16, text), Vec::new());
    let (mut kept, mut number, mut seen) = (Vec::new(), 0, 0);
    while read_line(&mut text, &mut line)? {
        number += 1;
        if line.iter().find(|byte| byte.is_ascii_graphic()).is_none_or(|byte| b"#;".contains(byte))
        {
            continue;
        }
        seen += 1;
        if kept.len() < count {
            kept.push((number, line.clone()));
        } else if let Some(slot) = kept.get_mut(rng.random_range(0..seen)) {
            *slot = (number, line.clone());
        }
    }
    Ok(kept)
}

/// Reads the start of a line that ends in LF, CRLF or CR. Returns whether there was one.
fn read_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    loop {
        let bytes = text.fill_buf()?;
        if bytes.is_empty() {
            return Ok(!line.is_empty());
        }
        let length = bytes.iter().take_while(|&&byte| byte != b'\n' && byte != b'\r').count();
        line.extend(&bytes[..length.min(KEPT_BYTES - line.len())]);
        let ending = bytes.get(length).copied();
        text.consume(length + usize::from(ending.is_some()));
        if ending == Some(b'\r') && text.fill_buf()?.starts_with(b"\n") {
            text.consume(1);
        }
        if ending.is_some() {
            return Ok(true);
        }
    }
}

/// Four fields and the counters, if any. EPD's operations are left out.
fn position(line: &str) -> Result<Position> {
    let line = line.replace('\u{feff}', " ");
    let mut words = line.split([';', '#']).next().unwrap_or_default().split_whitespace();
    let mut fields: Vec<_> = words.by_ref().take(4).collect();
    fields.extend(words.take(2).take_while(|word| word.parse::<u32>().is_ok()));
    Ok(Position::from_fen(&fields.join(" "))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_bounded_and_comes_evenly_from_the_whole_book() {
        let book: String = (1..=20_000).map(|number| format!("{number}\r\n")).collect();
        let lines = sample(book.as_bytes(), 400, &mut rng_for(1, 1)).unwrap();
        assert_eq!(lines.len(), 400);
        assert!(lines.iter().all(|(number, line)| number.to_string().as_bytes() == line));
        for quarter in 0..4 {
            let drawn = lines.iter().filter(|(number, _)| (number - 1) / 5000 == quarter);
            assert!((70..130).contains(&drawn.count()));
        }
    }

    #[test]
    fn a_book_is_read_however_it_was_saved_and_a_bad_line_is_named() {
        let (file, board) = (tempfile::NamedTempFile::new().unwrap(), "4k3/8/8/8/8/8/8/4K2R w K -");
        let read = |bytes: Vec<u8>| {
            std::fs::write(file.path(), bytes).unwrap();
            read_book(file.path(), 1).map(|book| book.iter().map(Position::fen).collect::<Vec<_>>())
        };
        let remark = "x".repeat(100_000);
        let text = format!("\u{feff}# a book\r\n{board} c0 {remark};\n\r {board}\t7 30");
        for bytes in [text.clone().into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
        {
            assert_eq!(read(bytes).unwrap(), [format!("{board} 0 1"), format!("{board} 7 30")]);
        }
        assert!(format!("{:#}", read((text + "\nbanana").into()).unwrap_err()).contains("line 5"));
    }
}
