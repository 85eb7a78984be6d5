//! The signs that annotators put after a move.

/// A numeric annotation glyph (NAG), which PGN writes as `$4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph(pub u8);

/// Each glyph's number and its spellings.
#[rustfmt::skip]
pub(super) const SIGNS: [(u8, &[&str]); 26] = [
    (1, &["!"]), (2, &["?"]), (3, &["!!", "‼"]), (4, &["??", "⁇"]),
    (5, &["!?", "⁉"]), (6, &["?!", "⁈"]), (7, &["□"]),
    (10, &["="]), (13, &["∞", "~"]),
    (14, &["+=", "+/=", "⩲"]), (15, &["=+", "=/+", "⩱"]),
    (16, &["+/-", "±"]), (17, &["-/+", "∓"]),
    (18, &["+-"]), (19, &["-+"]), (20, &["+--"]), (21, &["--+"]),
    (22, &["⨀", "⊙"]), (32, &["⟳"]), (36, &["↑"]), (40, &["→"]),
    (44, &["=∞", "=/∞", "∞=", "∞/=", "=/~", "~/=", "©"]), (132, &["⇆", "⇄"]),
    (140, &["∆", "Δ"]), (142, &["⌓"]), (146, &["N", "TN"]),
];

impl Glyph {
    pub const MISTAKE: Self = Self(2);
    pub const BLUNDER: Self = Self(4);
    pub const DUBIOUS: Self = Self(6);

    /// Whether it says how good the move is, as `!` and `?` do.
    pub fn judges_move(self) -> bool {
        matches!(self.0, 1..=9)
    }

    /// The glyphs of a run of signs such as `!?±`, if it holds nothing else.
    fn read_all(mut text: &str) -> Option<Vec<Self>> {
        let mut glyphs = Vec::new();
        while !text.is_empty() {
            let signs =
                SIGNS.iter().flat_map(|&(n, signs)| signs.iter().map(move |sign| (n, sign)));
            let (number, sign) =
                signs.filter(|(_, sign)| text.starts_with(**sign)).max_by_key(|(_, s)| s.len())?;
            glyphs.push(Self(number));
            text = &text[sign.len()..];
        }
        Some(glyphs)
    }
}

/// The glyphs in what follows a move. The board already says what `+`, `#` and `e.p.` do.
#[inline]
pub fn signs(text: &str, gives_check: bool) -> Option<Vec<Glyph>> {
    if matches!(text, "" | "+") {
        return Some(Vec::new());
    }
    let text = text.trim_end_matches('.');
    let text = ["e.p.", "e.p", "ep"].iter().find_map(|ep| text.strip_prefix(ep)).unwrap_or(text);
    // The plus of `Qh4+=` is a check if the move gives one, and otherwise part of the sign.
    let checks = if gives_check { ["+", "#", "++", ""] } else { ["", "+", "#", "++"] };
    let check_first = checks.iter().find_map(|check| Glyph::read_all(text.strip_prefix(check)?));
    check_first.or_else(|| Glyph::read_all(text.strip_suffix(['+', '#'])?))
}

/// What follows a `$`.
pub fn numbered_glyph(text: &str) -> Option<Vec<Glyph>> {
    let (number, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some([vec![Glyph(number.parse().ok()?)], Glyph::read_all(rest)?].concat())
}
