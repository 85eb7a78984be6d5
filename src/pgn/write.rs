//! Writes a game as PGN. Whatever a tag or a comment holds stays inside it.

use std::fmt;

use super::PgnGame;
use crate::chess::{Color, Move, Outcome, Position};

const LINE_WIDTH: usize = 80;

impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let result = self.outcome.map_or("*", Outcome::pgn);
        for (name, value) in &self.tags {
            let value = if name == "Result" { result } else { value };
            let escaped =
                value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
            writeln!(f, "[{name} \"{escaped}\"]")?;
        }
        let mut column = if self.tags.is_empty() { 0 } else { LINE_WIDTH };
        for word in self.movetext().iter().map(String::as_str).chain([result]) {
            // At the start of a line, a bracket looks like a tag and a percent sign like an escape.
            let length = word.chars().count();
            if column > 0 && column + length >= LINE_WIDTH && !word.starts_with(['[', '%']) {
                writeln!(f)?;
                column = 0;
            }
            write!(f, "{}{word}", if column > 0 { " " } else { "" })?;
            column += usize::from(column > 0) + length;
        }
        writeln!(f, "\n")
    }
}

impl PgnGame {
    fn movetext(&self) -> Vec<String> {
        let mut words: Vec<_> =
            self.intro.iter().flat_map(|comment| comment_words(comment)).collect();
        let (mut position, mut interrupted) = (self.start.clone(), true);
        for entry in &self.moves {
            words.extend(
                (interrupted || position.turn().is_white())
                    .then(|| move_number(position.ply_number())),
            );
            words.push(entry.mv.map_or_else(|| "--".to_owned(), |mv| position.san(mv)));
            words.extend(entry.glyphs.iter().map(|glyph| format!("${glyph}")));
            words.extend(entry.comments.iter().flat_map(|comment| comment_words(comment)));
            for variation in &entry.variations {
                words.extend(
                    ["(".to_owned()]
                        .into_iter()
                        .chain(variation.iter().cloned())
                        .chain([")".to_owned()]),
                );
            }
            interrupted = !entry.comments.is_empty() || !entry.variations.is_empty();
            position = position.play_or_pass(entry.mv);
        }
        words
    }
}

/// `1.` for ply 0, `1...` for ply 1, and so on.
pub(super) fn move_number(ply: u32) -> String {
    format!("{}{}", ply / 2 + 1, if ply.is_multiple_of(2) { "." } else { "..." })
}

/// A command such as `[%eval 0.30]` stays one word, so that no line break falls inside it.
pub(super) fn comment_words(comment: &str) -> Vec<String> {
    let mut words = vec!["{".to_owned()];
    for word in comment.replace('}', ")").split_whitespace() {
        match words.last_mut().filter(|last| last.starts_with("[%") && !last.ends_with(']')) {
            Some(command) => command.extend([" ", word]),
            None => words.push(word.to_owned()),
        }
    }
    words.push("}".to_owned());
    words
}

/// Legal moves from `start`, with their numbers.
pub fn numbered_line(start: &Position, moves: &[Move]) -> Vec<String> {
    PgnGame::new("", start.clone(), moves.iter().copied(), None).movetext()
}

/// The command that viewers draw their graphs from. It takes the mover's side and writes White's.
pub fn eval_comment(mover: Color, centipawns: i32, mate_in: Option<i32>) -> String {
    let sign = mover.fold_wb(1, -1);
    match mate_in {
        Some(moves) => format!("[%eval #{}]", sign * moves),
        None => format!("[%eval {:.2}]", f64::from(sign * centipawns) / 100.0),
    }
}
