//! Games in Portable Game Notation. All that a file says of a game survives reading and writing.

mod parse;
mod reader;
mod write;

pub use reader::{GameText, Reader};
pub use write::{eval_comment, numbered_line};

use crate::chess::{Move, Outcome, Position};

#[derive(Clone, Debug, Default)]
pub struct PgnGame {
    tags: Vec<(String, String)>,
    pub start: Position,
    /// The comments before the first move.
    pub intro: Vec<String>,
    pub moves: Vec<Annotated>,
    /// None while the game goes on.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, Default)]
pub struct Annotated {
    /// None for a pass.
    pub mv: Option<Move>,
    /// Numeric annotation glyphs: 2 is `?`, 4 is `??` and 6 is `?!`.
    pub glyphs: Vec<u8>,
    pub comments: Vec<String>,
    /// The lines that could have been played instead, as words ready to be written.
    pub variations: Vec<Vec<String>>,
}

impl From<Move> for Annotated {
    fn from(mv: Move) -> Self {
        Self { mv: Some(mv), ..Self::default() }
    }
}

impl Annotated {
    /// The argument of a command such as `[%clk 0:05:00]` in the comments.
    pub fn command(&self, name: &str) -> Option<&str> {
        self.comments
            .iter()
            .find_map(|comment| split_command(comment, name))
            .map(|[_, argument, _]| argument.trim())
    }

    pub fn remove_command(&mut self, name: &str) {
        for comment in &mut self.comments {
            if let Some([before, _, after]) = split_command(comment, name) {
                *comment = format!("{before}{after}");
            }
        }
        self.comments.retain(|comment| !comment.trim().is_empty());
    }
}

/// The text before a command, its argument, and the text after it.
fn split_command<'a>(comment: &'a str, name: &str) -> Option<[&'a str; 3]> {
    let (before, rest) = comment.split_once(&format!("[%{name} "))?;
    rest.split_once(']').map(|(argument, after)| [before, argument, after])
}

impl PgnGame {
    /// A game of Farsight's against itself, until the tags say otherwise.
    pub fn new(
        event: &str,
        start: Position,
        moves: impl IntoIterator<Item = Move>,
        outcome: Option<Outcome>,
    ) -> Self {
        let roster = [
            ("Event", event),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "-"),
            ("White", "Farsight"),
            ("Black", "Farsight"),
            ("Result", "*"),
        ];
        let tags = roster.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let mut game = Self {
            tags,
            start,
            intro: Vec::new(),
            moves: moves.into_iter().map(Annotated::from).collect(),
            outcome,
        };
        if game.start.castling_mode().is_chess960() {
            game.set_tag("Variant", "Chess960");
        }
        if game.start != Position::default() {
            game.set_tag("SetUp", "1");
            game.set_tag("FEN", &game.start.fen());
        }
        game
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags
            .iter()
            .find(|(other, _)| other.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    pub fn set_tag(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().find(|(other, _)| other.eq_ignore_ascii_case(name)) {
            Some((_, old)) => value.clone_into(old),
            None => self.tags.push((name.to_owned(), value.to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_games;

    fn read(bytes: &[u8]) -> Vec<anyhow::Result<PgnGame>> {
        let mut reader = Reader::new(std::io::Cursor::new(bytes.to_vec()), 0, "test".into());
        std::iter::from_fn(|| reader.next_game().unwrap()).map(|text| text.parse()).collect()
    }

    fn rewritten(bytes: &[u8]) -> String {
        read(bytes).into_iter().map(|game| game.unwrap().to_string()).collect()
    }

    #[test]
    fn random_games_survive_writing_and_reading() {
        for (start, moves) in random_games(20) {
            let written = PgnGame::new(
                "a \"quoted\" \\ name",
                start.clone(),
                moves.clone(),
                Some(Outcome::Draw),
            );
            let game = read(written.to_string().as_bytes()).remove(0).unwrap();
            assert_eq!(
                (&game.start, &game.tags[0], game.outcome),
                (&start, &written.tags[0], written.outcome)
            );
            assert_eq!(game.moves.iter().filter_map(|entry| entry.mv).collect::<Vec<_>>(), moves);
        }
    }

    #[test]
    fn annotations_survive() {
        let text = "[Result \"*\"]\n\n{ Intro } 1. e4 $1 { one } ( 1. d4 d5 ( 1... f5 $2 { two } ) 2. c4 ) 1... e5 2.\n-- Nf6 *\n\n";
        assert_eq!(rewritten(text.as_bytes()), text);
    }

    #[test]
    fn every_usual_spelling_gives_the_same_games() {
        let plain =
            "[White \"Réti\"]\n\n1. Nf3 d5 { a [b] } 2. c4 1-0\n\n[White \"B\"]\n\n1. e4 *\n\n";
        let utf16: Vec<u8> =
            format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1: Vec<u8> = plain.chars().map(|c| c as u8).collect();
        let edits = [
            ("\n", "\r\n"),
            ("\n", "\r"),
            ("\n\n", "\n"),
            ("d5 ", "d5\n\n"),
            ("a [", "a\n["),
            ("Nf3", "♘f3"),
            ("Nf3", "g1f3"),
            (" ", "\u{a0}"),
            (". ", "."),
            ("{ a [b] }", "; a [b]\n"),
            ("[White", "\u{feff}[White"),
        ];
        let edited = edits.map(|(old, new)| plain.replace(old, new).into_bytes());
        for bytes in edited.into_iter().chain([
            utf16,
            latin1,
            format!("My games\n\n{plain}\x1a").into_bytes(),
        ]) {
            assert_eq!(rewritten(&bytes), plain, "{}", String::from_utf8_lossy(&bytes));
        }
    }

    #[test]
    fn a_bad_game_names_its_fault_and_loses_only_itself() {
        for (bad, cause) in [
            ("1. e4 e5 2. Ke3 *", "2. Ke3 is not legal"),
            ("1. e4 Sf6 *", "\"Sf6\" is not a move"),
            ("[FEN \"8/8/8/8/8/8/8/8 w - -\"]\n*", "king is missing"),
            ("[Variant \"Atomic\"]\n1. e4 *", "Atomic"),
            ("[Event \"A\"]\n1. e4 { open\n", "comment"),
        ] {
            let games = read(format!("1. d4 *\n{bad}\n[Event \"B\"]\n1. c4 *").as_bytes());
            let error = format!("{:#}", games[1].as_ref().unwrap_err());
            assert!(error.contains(cause) && error.contains("line 2"), "{error}");
            assert!(games.len() == 3 && games[0].is_ok() && games[2].is_ok());
        }
    }
}
