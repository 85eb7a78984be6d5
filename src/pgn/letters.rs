//! The letters of the pieces, in any language.

use std::str::FromStr;

use crate::chess::Role;

const OFFICERS: [Role; 5] = [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight];
const FIGURINES: [[char; 2]; 5] = [['♔', '♚'], ['♕', '♛'], ['♖', '♜'], ['♗', '♝'], ['♘', '♞']];

/// What a language calls the king, the queen, the rook, the bishop and the knight.
#[derive(Clone, Debug)]
pub struct PieceLetters {
    initials: [char; 5],
    /// What follows each initial, which is nothing in most languages.
    endings: [String; 5],
}

impl Default for PieceLetters {
    fn default() -> Self {
        Self { initials: ['K', 'Q', 'R', 'B', 'N'], endings: Default::default() }
    }
}

impl FromStr for PieceLetters {
    type Err = &'static str;

    /// A capital begins each name, since Russian's king is `Кр`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = if text.chars().count() == 5 { text.to_uppercase() } else { text.to_owned() };
        let mut names: Vec<(char, String)> = Vec::new();
        for letter in text.chars() {
            match names.last_mut() {
                Some((_, ending)) if letter.is_lowercase() => ending.push(letter),
                _ => names.push((letter, String::new())),
            }
        }
        let sound = (0..names.len())
            .all(|at| names[at].0.is_uppercase() && !names[..at].contains(&names[at]));
        let names: [_; 5] = names.try_into().ok().filter(|_| sound).ok_or(
            "give five different letters for king, queen, rook, bishop and knight, such as KDTLS",
        )?;
        Ok(Self {
            initials: names.each_ref().map(|name| name.0),
            endings: names.map(|name| name.1),
        })
    }
}

impl PieceLetters {
    /// The piece whose name or figurine begins the text, and what follows it.
    #[inline]
    pub fn piece<'a>(&self, text: &'a str) -> Option<(Role, &'a str)> {
        let mut chars = text.chars();
        let (first, rest) = (chars.next().filter(|c| !c.is_ascii_lowercase())?, chars.as_str());
        let mut found = None;
        for (index, ending) in self.endings.iter().enumerate() {
            if self.initials[index] == first && ending.is_empty() {
                found = Some(index);
            } else if self.initials[index] == first && rest.starts_with(ending) {
                return Some((OFFICERS[index], &rest[ending.len()..]));
            }
        }
        let index = found.or_else(|| FIGURINES.iter().position(|both| both.contains(&first)))?;
        Some((OFFICERS[index], rest))
    }

    /// The same for a name of one letter that is written small.
    pub fn small_piece<'a>(&self, text: &'a str) -> Option<(Role, &'a str)> {
        let first = text.chars().next().filter(char::is_ascii_lowercase)?.to_ascii_uppercase();
        let index = self.initials.iter().position(|&initial| initial == first)?;
        Some((OFFICERS[index], &text[1..]))
    }
}
