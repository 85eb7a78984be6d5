//! Cuts PGN text into tokens. Only blanks, commas and the dots of move numbers are left out.

use std::ops::Range;

use memchr::{memchr, memchr2};

use super::result::GameResult;

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '«', '»'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// `[White "Réti"]`, or the rest of a line that begins as a tag does.
    Tag,
    /// `{ ... }`
    Comment,
    UnclosedComment,
    /// The rest of a line, from `;` or from a `%` that begins it.
    LineComment,
    Open,
    Close,
    /// `12.`, `12...` or `12`
    Number,
    Result,
    /// Anything else: a move, a sign, or a word that has no place in a game.
    Word,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    fn begins_line(&self) -> bool {
        self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n'
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        self.at += length_while(&self.text[self.at..], &SKIPPED, |c| is_blank(c) || c == '…');
        let rest = &self.text[self.at..];
        let (kind, length) = match rest.as_bytes().first()? {
            b'a'..=b'z' | b'A'..=b'Z' => (TokenKind::Word, word_length(rest)),
            b'{' => comment(rest),
            b';' => (TokenKind::LineComment, first_line(rest).len()),
            b'%' if self.begins_line() => (TokenKind::LineComment, first_line(rest).len()),
            b'(' => (TokenKind::Open, 1),
            b')' => (TokenKind::Close, 1),
            b'[' => tag_length(rest)
                .map_or((TokenKind::Word, word_length(rest)), |n| (TokenKind::Tag, n)),
            _ => number_or_result(rest).unwrap_or_else(|| (TokenKind::Word, word_length(rest))),
        };
        self.at += length;
        Some(Token { kind, span: self.at - length..self.at })
    }
}

pub fn is_blank(c: char) -> bool {
    c <= ' ' || !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
}

pub fn first_line(text: &str) -> &str {
    &text[..memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

/// A table of the ASCII bytes for which an expression holds. Looking a byte up is what makes the
/// lexer quick.
macro_rules! ascii_set {
    ($byte:ident => $holds:expr) => {{
        let (mut set, mut $byte) = ([false; 256], 0_u8);
        while $byte < 128 {
            set[$byte as usize] = $holds;
            $byte += 1;
        }
        set
    }};
}

static SKIPPED: [bool; 256] = ascii_set!(b => b <= b' ' || b == b'.' || b == b',');
static SPACES: [bool; 256] = ascii_set!(b => b <= b' ' && b != b'\n');
static IN_WORD: [bool; 256] = ascii_set!(b => b > b' ' && !matches!(b, b'{' | b'(' | b')' | b';' | b'$' | b'[' | b',' | b'*'));
static IN_NAME: [bool; 256] = ascii_set!(b => b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-' | b'+' | b'#' | b'=' | b':' | b'.'));

/// The bytes that the first characters take, while they are in the ASCII set or pass the test.
#[inline(always)]
fn length_while(text: &str, ascii: &[bool; 256], other: fn(char) -> bool) -> usize {
    let mut length = 0;
    while let Some(&byte) = text.as_bytes().get(length) {
        length += match byte {
            _ if ascii[usize::from(byte)] => 1,
            0..128 => break,
            _ => match text[length..].chars().next() {
                Some(c) if other(c) => c.len_utf8(),
                _ => break,
            },
        };
    }
    length
}

#[inline(always)]
fn word_length(text: &str) -> usize {
    let first = text.ceil_char_boundary(1);
    let length = first + length_while(&text[first..], &IN_WORD, |c| !is_blank(c));
    // `e8(Q)` is a promotion, and no variation is a single capital.
    match text.as_bytes()[length - 1..] {
        [b'1' | b'8', b'(', b'A'..=b'Z', b')', ..] => {
            length + 3 + length_while(&text[length + 3..], &IN_WORD, |c| !is_blank(c))
        }
        _ => length,
    }
}

fn number_or_result(text: &str) -> Option<(TokenKind, usize)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    // A zero begins `0-0`, and only a move number may have zeros before it.
    let is_number = text.bytes().take(digits).any(|digit| digit != b'0');
    if is_number && text[digits..].starts_with('.') {
        return Some((TokenKind::Number, digits + 1));
    }
    let result = GameResult::at_start(text).map(|(_, length)| (TokenKind::Result, length));
    result.or(is_number.then_some((TokenKind::Number, digits)))
}

/// A comment whose `}` is missing must not swallow the games after it. It is taken to end before
/// an `Event` tag, unless the next brace closes it.
fn comment(text: &str) -> (TokenKind, usize) {
    let mut from = 1;
    loop {
        let brace =
            memchr2(b'{', b'}', &text.as_bytes()[from..]).map_or(text.len(), |at| from + at);
        if text[brace..].starts_with('}') {
            return (TokenKind::Comment, brace + 1);
        }
        match text[from..brace].find("\n[Event ") {
            Some(at) => return (TokenKind::UnclosedComment, from + at),
            None if brace == text.len() => return (TokenKind::UnclosedComment, brace),
            None => from = brace + 1,
        }
    }
}

/// The name of the tag that begins this text, and what follows it.
pub fn tag_name(text: &str) -> (&str, &str) {
    let text = after_spaces(&text[1..]);
    let (name, rest) = text.split_at(length_while(text, &IN_NAME, char::is_alphanumeric));
    (name, after_spaces(rest))
}

#[inline]
fn after_spaces(text: &str) -> &str {
    &text[length_while(text, &SPACES, is_blank)..]
}

fn tag_length(text: &str) -> Option<usize> {
    let (name, rest) = tag_name(text);
    let is_quoted = rest.starts_with('"') || rest.starts_with(CURLY_QUOTES);
    let is_named =
        name.starts_with(if is_quoted { char::is_alphanumeric } else { char::is_uppercase });
    match is_named.then(|| tag_value(rest))? {
        Some((_, after)) => Some(text.len() - after.len()),
        None => is_quoted.then(|| first_line(text).len()),
    }
}

/// The value that begins this text, still escaped, and what follows the tag's bracket.
pub fn tag_value(text: &str) -> Option<(&str, &str)> {
    let after_bracket = |at: usize| after_spaces(&text[at..]).strip_prefix(']');
    let ends_at = |quote: usize| Some((&text[1..quote], after_bracket(quote + 1)?));
    if !text.starts_with('"') {
        let bracket = text.find([']', '[', '\n']).filter(|&at| at > 0)?;
        let is_quote = |c| is_blank(c) || c == '"' || CURLY_QUOTES.contains(&c);
        return Some((text[..bracket].trim_matches(is_quote), after_bracket(bracket)?));
    }
    let (bytes, mut at) = (text.as_bytes(), 1);
    while !matches!(bytes.get(at), None | Some(b'"' | b'\n')) {
        at += if matches!(bytes[at..], [b'\\', b'\\' | b'"', ..]) { 2 } else { 1 };
    }
    // Many programs escape nothing. Then the value ends at the first quote before a bracket.
    let mut quotes = text.match_indices(['"', '\n']).skip(1).take_while(|&(_, c)| c == "\"");
    Some(at)
        .filter(|&at| bytes.get(at) == Some(&b'"'))
        .and_then(ends_at)
        .or_else(|| quotes.find_map(|(at, _)| ends_at(at)))
}
