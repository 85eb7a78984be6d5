//! Finds the games in a PGN file of any size, and the notes between them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::letters::PieceLetters;
use super::lexer::{self, Lexer, Token, TokenKind, first_line};
use super::spelling::looks_like_move;
use super::{PgnGame, parse};
use crate::files::{self, Encoding, TextReader};

/// Far above any annotated game.
const MAX_GAME_BYTES: usize = 16 << 20;
/// How far ahead a line is looked at, to tell a note from a game without tags.
const LOOKAHEAD_BYTES: usize = 4096;

/// How a PGN file is written, where the file itself does not say.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ReadArgs {
    /// The letters for king, queen, rook, bishop and knight, such as KDTLS [default: KQRBN]
    #[arg(long, value_name = "LETTERS")]
    pub pieces: Option<PieceLetters>,
    /// The encoding of the PGN, such as windows-1250 [default: guessed]
    #[arg(long, value_name = "NAME", value_parser = files::parse_encoding)]
    pub encoding: Option<Encoding>,
}

/// A stretch of a file. Together the entries hold all of it.
#[derive(Debug, PartialEq)]
pub enum PgnEntry {
    Game(Box<PgnGame>),
    /// Text between games, such as a title.
    Note(String),
    /// A game that cannot be read, as the file has it. The reason names the line.
    Refused {
        text: String,
        reason: String,
    },
    /// More text of a game that was refused for its size.
    Overflow(String),
}

pub struct Reader {
    input: TextReader,
    path: PathBuf,
    letters: PieceLetters,
    /// The text at hand, of which all from `at` on is still to be read.
    text: String,
    at: usize,
    /// Whether the input has more than that.
    more: bool,
    line: usize,
    bytes_read: u64,
    overflowing: bool,
    tokens: Vec<Token>,
}

impl Reader {
    pub fn open(path: &Path, args: &ReadArgs) -> Result<Self> {
        let input = TextReader::open(path, args.encoding);
        Ok(Self::new(input.with_context(|| format!("cannot read {}", path.display()))?, path, args))
    }

    pub fn new(input: TextReader, path: &Path, args: &ReadArgs) -> Self {
        Self {
            input,
            path: path.to_owned(),
            letters: args.pieces.clone().unwrap_or_default(),
            text: String::new(),
            at: 0,
            more: true,
            line: 1,
            bytes_read: 0,
            overflowing: false,
            tokens: Vec::new(),
        }
    }

    /// About what [`Self::bytes_read`] will come to, if that is known.
    pub fn size(&self) -> Option<u64> {
        self.input.size()
    }

    pub fn guessed_encoding(&self) -> Option<Encoding> {
        self.input.guessed()
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// An error means that the file itself cannot be read any further.
    pub fn next_entry(&mut self) -> Result<Option<PgnEntry>> {
        loop {
            if self.more && self.text.len() - self.at < 2 * LOOKAHEAD_BYTES {
                self.refill()?;
            }
            let rest = &self.text[self.at..];
            if rest.is_empty() {
                return Ok(None);
            }
            let blanks = rest.len() - rest.trim_start_matches(lexer::is_blank).len();
            if self.overflowing {
                return Ok(Some(self.overflow()));
            } else if blanks > 0 {
                self.advance(self.at + blanks);
                continue;
            }
            let note = note_end(&self.text, self.at);
            let end = note.unwrap_or_else(|| cut_game(&self.text, self.at, &mut self.tokens));
            if end - self.at > MAX_GAME_BYTES {
                let limit = MAX_GAME_BYTES >> 20;
                let reason =
                    format!("line {}: the game is over the limit of {limit} MiB", self.line);
                self.overflowing = self.more && end == self.text.len();
                return Ok(Some(PgnEntry::Refused { text: self.advance(end).to_owned(), reason }));
            } else if self.more && end == self.text.len() {
                self.refill()?;
            } else if note.is_some() {
                return Ok(Some(PgnEntry::Note(self.advance(end).trim_end().to_owned())));
            } else {
                return Ok(Some(self.game(end)));
            }
        }
    }

    /// At least doubles what is at hand, so that a large game is cut only a few times.
    fn refill(&mut self) -> Result<()> {
        self.text.drain(..std::mem::take(&mut self.at));
        let wanted = (2 * self.text.len()).clamp(2 * LOOKAHEAD_BYTES, MAX_GAME_BYTES + 1);
        while self.more && self.text.len() < wanted {
            let more = self.input.read_block(&mut self.text);
            self.more = more.with_context(|| format!("cannot read {}", self.path.display()))?;
        }
        Ok(())
    }

    /// Moves on, and returns the text that was passed.
    fn advance(&mut self, end: usize) -> &str {
        let passed = &self.text[std::mem::replace(&mut self.at, end)..end];
        self.line += line_breaks(passed);
        self.bytes_read += passed.len() as u64;
        passed
    }

    fn game(&mut self, end: usize) -> PgnEntry {
        match parse::parse(&self.text, &self.tokens, &self.letters) {
            Ok(game) => {
                self.advance(end);
                PgnEntry::Game(Box::new(game))
            }
            Err(fault) => {
                let line = self.line + line_breaks(&self.text[self.at..fault.at]);
                let reason = format!("line {line}: {}", fault.reason);
                PgnEntry::Refused { text: self.advance(end).trim_end().to_owned() + "\n\n", reason }
            }
        }
    }

    /// A game that is too large to hold goes on until a line that begins with a tag.
    fn overflow(&mut self) -> PgnEntry {
        let lines = self.text[self.at..].match_indices('\n').map(|(at, _)| self.at + at + 1);
        let is_tag = |&at: &usize| {
            self.text[at..].starts_with('[')
                && Lexer::new(&self.text, at)
                    .next()
                    .is_some_and(|token| token.kind == TokenKind::Tag)
        };
        let next_game = std::iter::once(self.at).chain(lines).find(is_tag);
        self.overflowing = next_game.is_none();
        PgnEntry::Overflow(self.advance(next_game.unwrap_or(self.text.len())).to_owned())
    }
}

fn line_breaks(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// Where the note that begins here ends, or None if a game begins here. A note is a line or a
/// comment that begins with neither a tag nor moves.
fn note_end(text: &str, start: usize) -> Option<usize> {
    let word = |token: &Token| &text[token.span.clone()];
    let is_move = |token: &Token| token.kind == TokenKind::Word && looks_like_move(word(token));
    let begins_moves = |from: usize| {
        let mut tokens =
            Lexer::new(&text[..text.floor_char_boundary(from + LOOKAHEAD_BYTES)], from);
        tokens.next().zip(tokens.next()).is_some_and(|(first, second)| match first.kind {
            TokenKind::Number => is_move(&second),
            _ => {
                is_move(&first)
                    && (is_move(&second)
                        || !matches!(second.kind, TokenKind::Word | TokenKind::Tag))
            }
        })
    };
    let line_end = || start + first_line(&text[start..]).len();
    let Some(first) = Lexer::new(text, start).next() else { return Some(line_end()) };
    match first.kind {
        _ if first.span.start > start && first.span.start > line_end() => Some(line_end()),
        TokenKind::Tag => None,
        TokenKind::LineComment => Some(first.span.end),
        TokenKind::Comment => (!begins_moves(first.span.end)).then_some(first.span.end),
        // Its end may be in the next block.
        TokenKind::UnclosedComment if first.span.end == text.len() => None,
        _ if begins_moves(start) => None,
        _ => {
            let line: Vec<_> =
                Lexer::new(&text[..line_end()], start).take(LOOKAHEAD_BYTES).collect();
            if let Some(tag) =
                line.iter().find(|t| t.kind == TokenKind::Tag && word(t).contains('"'))
            {
                return Some(tag.span.start);
            }
            // Moves and a result are a game, which is better refused than passed over.
            let has_moves =
                line.windows(2).any(|two| two[0].kind == TokenKind::Number && is_move(&two[1]));
            (!has_moves || line.last()?.kind != TokenKind::Result).then(line_end)
        }
    }
}

/// Collects the tokens of the game that begins here, and returns where the next entry begins.
fn cut_game(text: &str, start: usize, tokens: &mut Vec<Token>) -> usize {
    let word = |token: &Token| &text[token.span.clone()];
    let (mut depth, mut has_moves, mut has_event, mut has_result) = (0_usize, false, false, false);
    let (mut first_tag, mut words) = (None, 0);
    tokens.clear();
    for token in Lexer::new(text, start) {
        let gap = || &text[tokens.last().map_or(start, |last| last.span.end)..token.span.start];
        let begins_next = match token.kind {
            // A comment on the result's line, such as "White resigns", is still the game's.
            TokenKind::Comment | TokenKind::LineComment if has_result => gap().contains('\n'),
            _ if has_result => true,
            TokenKind::Tag => {
                let name = lexer::tag_name(word(&token)).0;
                let repeats = first_tag == Some(name) || has_event && name == "Event";
                first_tag.get_or_insert(name);
                has_event |= name == "Event";
                has_moves || repeats
            }
            // Without tags or a result, only its numbering shows where a game begins.
            TokenKind::Number if depth == 0 && has_moves && word(&token) == "1." => {
                let is_blacks = text[token.span.end..].trim_start().starts_with(['.', '…']);
                !is_blacks && line_breaks(gap()) > usize::from(words < 2)
            }
            _ => false,
        };
        if begins_next {
            return token.span.start;
        }
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.saturating_sub(1),
            TokenKind::Result => has_result = depth == 0 && !is_in_tag(text, &token),
            TokenKind::Word => {
                words += usize::from(depth == 0);
                has_moves = has_moves || looks_like_move(word(&token));
            }
            TokenKind::UnclosedComment => has_moves = true,
            _ => {}
        }
        tokens.push(token);
    }
    text.len()
}

/// Whether a result is the value of a tag that has lost its beginning.
fn is_in_tag(text: &str, token: &Token) -> bool {
    text[token.span.end..].starts_with(['"', ']'])
}
