//! Cuts a PGN file into games, and tidies each for pgn-reader.
//!
//! That parser knows no encodings or line numbers, ends a game at any blank line, and skips a move
//! that it cannot read without a word. So the cutting is done here, and such moves are caught.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shakmaty::san::SanPlus;

use crate::files;

/// Far above any annotated game.
const MAX_GAME_BYTES: usize = 16 << 20;
const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

/// One game, not yet parsed.
#[derive(Debug, Default)]
pub struct GameText {
    /// As the file has it.
    pub original: String,
    pub(super) tidy: String,
    pub(super) first_line: u64,
    /// The first word that looks like a move and is none.
    pub(super) garbled: Option<String>,
    pub(super) in_comment: bool,
    has_tags: bool,
    has_movetext: bool,
    has_moves: bool,
    ended: bool,
}

pub struct Reader {
    input: BufReader<Box<dyn Read + Send>>,
    path: PathBuf,
    size: u64,
    lines_read: u64,
    /// The line that began the next game.
    held: Option<String>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let size = file.metadata()?.len();
        Ok(Self::new(file, size, path.to_owned()))
    }

    pub(super) fn new(input: impl Read + Send + 'static, size: u64, path: PathBuf) -> Self {
        let decoded =
            encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        Self { input: BufReader::new(Box::new(decoded)), path, size, lines_read: 0, held: None }
    }

    /// The file's size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Text between games that holds no tag and no move, such as a title, is passed over.
    pub fn next_game(&mut self) -> Result<Option<GameText>> {
        let mut game = GameText::default();
        while let Some(line) = self
            .next_line(game.original.len())
            .with_context(|| format!("cannot read {}", self.path.display()))?
        {
            if game.ends_before(line.trim()) {
                if game.has_tags || game.has_moves {
                    self.held = Some(line);
                    break;
                }
                game = GameText::default();
            }
            game.add(&line, self.lines_read);
        }
        Ok((game.has_tags || game.has_moves).then_some(game))
    }

    /// Lines may end in LF, CRLF or CR.
    fn next_line(&mut self, game_bytes: usize) -> Result<Option<String>> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        let (mut bytes, mut input) = (Vec::new(), self.input.by_ref().bytes());
        let end = loop {
            match input.next().transpose()? {
                end @ (None | Some(b'\n' | b'\r')) => break end,
                Some(byte) => bytes.push(byte),
            }
            ensure!(
                game_bytes + bytes.len() < MAX_GAME_BYTES,
                "the game at line {} is over the limit of {} MiB",
                self.lines_read + 1,
                MAX_GAME_BYTES >> 20
            );
        };
        if end == Some(b'\r') && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        self.lines_read += 1;
        Ok((end.is_some() || !bytes.is_empty()).then(|| files::decode(&bytes).into_owned()))
    }
}

impl GameText {
    /// About how much of the file this is.
    pub fn size(&self) -> u64 {
        self.original.len() as u64
    }

    fn ends_before(&self, line: &str) -> bool {
        if self.in_comment {
            // An unclosed comment must not swallow the rest of the file.
            return line.starts_with("[Event \"");
        }
        let second_event = line.starts_with("[Event ") && self.tidy.contains("[Event ");
        second_event
            || self.has_movetext && line.starts_with('[')
            || self.ended && line.starts_with(char::is_alphanumeric)
    }

    fn add(&mut self, line: &str, number: u64) {
        self.original.extend([line, "\n"]);
        let spaced = line.replace(|c: char| c.is_whitespace() || c.is_control(), " ");
        let mut rest = spaced.trim();
        if rest.is_empty() || line.starts_with('%') && !self.in_comment {
            return;
        }
        if self.tidy.is_empty() {
            self.first_line = number;
        }
        if rest.starts_with('[') && !self.has_movetext {
            self.has_tags = true;
            let straight = if rest.contains('"') {
                rest.to_owned()
            } else {
                rest.replace(['“', '”'], "\"")
            };
            self.tidy.extend([&straight, "\n"]);
            return;
        }
        self.has_movetext = true;
        while !rest.is_empty() {
            rest = if self.in_comment { self.add_comment(rest) } else { self.add_moves(rest) };
        }
        self.tidy.push(' ');
    }

    /// Returns what follows the comment on this line.
    fn add_comment<'a>(&mut self, text: &'a str) -> &'a str {
        let (comment, rest) = text.split_at(text.find('}').map_or(text.len(), |end| end + 1));
        self.tidy.push_str(comment);
        self.in_comment = !comment.ends_with('}');
        rest
    }

    /// Returns the comment that follows the moves on this line.
    fn add_moves<'a>(&mut self, text: &'a str) -> &'a str {
        let (moves, rest) = text.split_at(text.find(['{', ';']).unwrap_or(text.len()));
        let moves: String = moves.replace("e.p.", " ").chars().filter_map(plain).collect();
        for word in moves.split([' ', '.', '(', ')', '!', '?', '$']).filter(|word| !word.is_empty())
        {
            self.ended = RESULTS.contains(&word);
            let names_square =
                word.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
            match word.trim_start_matches(|c: char| c.is_ascii_digit()).parse::<SanPlus>() {
                Ok(_) => self.has_moves = true,
                Err(_) if names_square && self.garbled.is_none() => {
                    self.garbled = Some(word.to_owned())
                }
                Err(_) => {}
            }
        }
        self.tidy.push_str(&moves);
        if let Some(comment) = rest.strip_prefix(';') {
            self.tidy.extend(["{", &comment.replace('}', ")"), "}"]);
            return "";
        }
        self.in_comment = !rest.is_empty();
        rest
    }
}

/// What word processors and figurine fonts put in place of PGN's own characters.
fn plain(c: char) -> Option<char> {
    Some(match c {
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        '♙' | '♟' | '\u{200b}' | '\u{feff}' => return None,
        '‐'..='―' | '−' => '-',
        '…' => '.',
        '×' => 'x',
        other => other,
    })
}
