//! A game's result, as programs and score sheets write it.

use crate::chess::{Color, Outcome};

const DASHES: [char; 6] = ['-', '‐', '‑', '–', '—', '−'];
const HALVES: [&str; 5] = ["1/2", "½", "0.5", "0,5", "="];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameResult {
    pub outcome: Option<Outcome>,
    /// Whether it says more than PGN's own results can: that the game was not played.
    pub forfeit: bool,
}

impl GameResult {
    /// A result that is the whole text.
    pub fn parse(text: &str) -> Option<Self> {
        Self::at_start(text.trim()).filter(|&(_, length)| length == text.trim().len()).map(|r| r.0)
    }

    /// The result that begins the text, and its length.
    pub fn at_start(text: &str) -> Option<(Self, usize)> {
        let played = |outcome| Self { outcome, forfeit: false };
        let forfeit = |outcome| Self { outcome, forfeit: true };
        let [white, black] = [Color::White, Color::Black].map(|side| Some(Outcome::Win(side)));
        let draw = played(Some(Outcome::Draw));
        let ends = |rest: &str| rest.chars().next().is_none_or(|c| !c.is_alphanumeric());
        if text.starts_with('*') {
            return Some((played(None), 1));
        }
        let (first, rest) = points(text)?;
        let joint = rest.trim_start_matches(' ');
        let second = joint.strip_prefix(DASHES).or_else(|| joint.strip_prefix(':'));
        let (result, rest) = match (first, second.and_then(|s| points(s.trim_start_matches(' ')))) {
            ("1", Some(("0", rest))) => (played(white), rest),
            ("0", Some(("1", rest))) => (played(black), rest),
            ("+", Some(("-", rest))) if joint.starts_with(':') => (forfeit(white), rest),
            ("-", Some(("+", rest))) if joint.starts_with(':') => (forfeit(black), rest),
            ("-", Some(("-", rest))) if joint.starts_with(':') => (forfeit(None), rest),
            (_, Some((second, rest))) if first == second && HALVES.contains(&first) => (draw, rest),
            ("1/2" | "½", None) => (draw, rest),
            _ => return None,
        };
        ends(rest).then_some((result, text.len() - rest.len()))
    }
}

/// One player's points, and the text after them.
fn points(text: &str) -> Option<(&'static str, &str)> {
    let mut spellings = HALVES.into_iter().chain(["1", "0", "+", "-"]);
    spellings.find_map(|points| Some((points, text.strip_prefix(points)?)))
}
