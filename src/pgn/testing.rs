//! Reads PGN from a string, for tests.

use std::io::Cursor;
use std::path::Path;

use super::{PgnEntry, PgnGame, ReadArgs, Reader};
use crate::files::TextReader;

pub fn entries_with(text: &str, args: &ReadArgs) -> Vec<PgnEntry> {
    let input = TextReader::new(Cursor::new(text.to_owned()), None).unwrap();
    let mut reader = Reader::new(input, Path::new("test"), args);
    std::iter::from_fn(|| reader.next_entry().unwrap()).collect()
}

pub fn entries(text: &str) -> Vec<PgnEntry> {
    entries_with(text, &ReadArgs::default())
}

pub fn only_game(text: &str) -> PgnGame {
    match &entries(text)[..] {
        [PgnEntry::Game(game)] => PgnGame::clone(game),
        other => panic!("{text} reads as {other:?}"),
    }
}
