//! Tells from a file's first bytes what it holds, so that it is not replaced by something else.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Games,
    Network,
    Checkpoint,
    People,
    Params,
    TuningRun,
    Pgn,
    Epd,
    Book,
    Table,
    Picture,
    Page,
    Findings,
}

impl Kind {
    /// None for anything that Farsight neither reads nor writes.
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        match head.get(..8) {
            Some(b"FARSGAME") => Some(Self::Games),
            Some(b"FARSNNUE") => Some(Self::Network),
            Some(b"FARSCKPT" | b"FARSLERN") => Some(Self::Checkpoint),
            Some(b"FARSHUMN") => Some(Self::People),
            _ if is_book(head) => Some(Self::Book),
            _ => Self::of_text(&encoding_rs::UTF_8.decode(head).0),
        }
    }

    fn of_text(text: &str) -> Option<Self> {
        let lines = || {
            let lines = text.split(['\n', '\r']).map(str::trim);
            lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
        };
        let first = lines().next()?;
        let is_version = |line: &str| line.replace(' ', "").starts_with("version=");
        let is_column = |name: &str| ["moves", "games"].contains(&name.trim_matches(['"', ' ']));
        let is_board = |word: &str| word.split('/').count() == 8 && word.contains('K');
        let is_tag = |line: &str| line.starts_with('[') && line.ends_with("\"]");
        let is_first_move = |line: &str| {
            let first_word =
                line.strip_prefix("1.").and_then(|rest| rest.split_whitespace().next());
            first_word.is_some_and(|word| word.ends_with(['3', '4']))
        };
        Some(match () {
            _ if first.starts_with("<svg") => Self::Picture,
            _ if first.to_lowercase().starts_with("<!doctype html") => Self::Page,
            _ if first == "{" && lines().nth(2).is_some_and(|it| it.starts_with("\"games\"")) => {
                Self::Findings
            }
            _ if is_version(first) && lines().any(|line| line == "[settings]") => Self::TuningRun,
            _ if lines().any(|line| is_tag(line) || is_first_move(line)) => Self::Pgn,
            _ if lines().any(is_version) => Self::Params,
            _ if first.split_whitespace().next().is_some_and(is_board) => Self::Epd,
            _ if first.to_lowercase().split(['\t', ',', ';']).any(is_column) => Self::Table,
            _ => return None,
        })
    }
}

/// A Polyglot book has no signature. Its entries take 16 bytes: a key, by which they are sorted,
/// and a move, whose top bit is clear.
fn is_book(head: &[u8]) -> bool {
    let (entries, rest) = head.as_chunks::<16>();
    head.contains(&0)
        && rest.is_empty()
        && entries.is_sorted_by_key(|entry| &entry[..8])
        && entries.iter().all(|entry| entry[8] < 0x80)
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Games => "self-play games",
            Self::Network => "a network",
            Self::Checkpoint => "a training checkpoint",
            Self::People => "a model of people",
            Self::Params => "parameters",
            Self::TuningRun => "a tuning run",
            Self::Pgn => "PGN games",
            Self::Epd => "positions",
            Self::Book => "an opening book",
            Self::Table => "a table",
            Self::Picture => "a picture",
            Self::Page => "a web page",
            Self::Findings => "a review's findings",
        })
    }
}
