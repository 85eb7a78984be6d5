//! Where a game begins: an opening, odds, Chess960 or any position.

use anyhow::{Context, Result};
use shakmaty::{EnPassantMode, Position as _, fen::Fen};

use crate::chess::{Color, File, Game, Position, Rank, Square};
use crate::console::typed::play_line;

const OPENINGS: [(&str, &str); 22] = [
    ("Alekhine", "e4 Nf6"),
    ("Caro-Kann", "e4 c6"),
    ("Catalan", "d4 Nf6 c4 e6 g3"),
    ("Dutch", "d4 f5"),
    ("English", "c4"),
    ("French", "e4 e6"),
    ("Grünfeld", "d4 Nf6 c4 g6 Nc3 d5"),
    ("Italian", "e4 e5 Nf3 Nc6 Bc4"),
    ("King's Gambit", "e4 e5 f4"),
    ("King's Indian", "d4 Nf6 c4 g6 Nc3 Bg7"),
    ("London", "d4 d5 Bf4"),
    ("Najdorf", "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6"),
    ("Nimzo-Indian", "d4 Nf6 c4 e6 Nc3 Bb4"),
    ("Petrov", "e4 e5 Nf3 Nf6"),
    ("Pirc", "e4 d6 d4 Nf6 Nc3 g6"),
    ("Queen's Gambit", "d4 d5 c4"),
    ("Ruy Lopez", "e4 e5 Nf3 Nc6 Bb5"),
    ("Scandinavian", "e4 d5"),
    ("Scotch", "e4 e5 Nf3 Nc6 d4"),
    ("Sicilian", "e4 c5"),
    ("Slav", "d4 d5 c4 c6"),
    ("Vienna", "e4 e5 Nc3"),
];

#[derive(Debug, clap::Args)]
#[group(id = "setup")]
pub struct Args {
    /// The position to start from
    #[arg(long, conflicts_with_all = ["chess960", "odds", "give_odds"])]
    fen: Option<String>,
    /// An opening's name, such as Sicilian, or its moves, such as "e4 c5 Nf3"
    #[arg(long, value_name = "NAME_OR_MOVES")]
    opening: Option<String>,
    /// Play Chess960, from a random start or the one with this number
    #[arg(long, value_name = "NUMBER", value_parser = clap::value_parser!(u32).range(..960), conflicts_with_all = ["odds", "give_odds"])]
    chess960: Option<Option<u32>>,
    /// Farsight plays without these pieces, separated by commas
    #[arg(long, value_name = "PIECES", value_delimiter = ',', ignore_case = true)]
    odds: Vec<Odds>,
    /// You play without these pieces
    #[arg(long, value_name = "PIECES", value_delimiter = ',', ignore_case = true)]
    give_odds: Vec<Odds>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Odds {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
}

impl Odds {
    /// The rank of such pieces, and their files in the order in which custom takes them away.
    fn squares(self) -> (Rank, &'static [File]) {
        use File::{A, B, C, D, E, F, G, H};
        match self {
            Self::Pawn => (Rank::Second, &[F, C, B, G, A, H, D, E]),
            Self::Knight => (Rank::First, &[B, G]),
            Self::Bishop => (Rank::First, &[C, F]),
            Self::Rook => (Rank::First, &[A, H]),
            Self::Queen => (Rank::First, &[D]),
        }
    }
}

impl Args {
    pub fn game(&self, human: Color) -> Result<Game> {
        let start = match self.chess960 {
            Some(number) => {
                Position::chess960(number.unwrap_or_else(|| rand::random_range(0..960)))
            }
            None => crate::console::read_fen(self.fen.as_slice())?,
        };
        let start = without(&without(&start, !human, &self.odds)?, human, &self.give_odds)?;
        let (mut game, wanted) = (Game::new(start), self.opening.as_deref().unwrap_or_default());
        let named = OPENINGS.iter().find(|(name, _)| letters(wanted) == letters(name));
        play_line(&mut game, named.map_or(wanted, |(_, moves)| moves)).with_context(|| {
            format!(
                "--opening takes moves or one of these names: {}",
                OPENINGS.map(|it| it.0).join(", ")
            )
        })?;
        Ok(game)
    }
}

/// What is left of a name however it is spelled.
fn letters(name: &str) -> String {
    let name = name.to_lowercase().replace("ue", "u").replace('ü', "u");
    let words = name
        .split_whitespace()
        .filter(|word| !["the", "defence", "defense", "opening", "game", "system"].contains(word));
    words.flat_map(str::chars).filter(|c| c.is_alphanumeric()).collect()
}

fn without(position: &Position, side: Color, pieces: &[Odds]) -> Result<Position> {
    let mut setup = position.to_shakmaty().to_setup(EnPassantMode::Legal);
    for piece in pieces {
        let (rank, files) = piece.squares();
        let mut squares =
            files.iter().map(|&file| Square::from_coords(file, side.relative_rank(rank)));
        let removed = squares.find(|&square| setup.board.remove_piece_at(square).is_some());
        let name = || format!("{piece:?}").to_lowercase();
        setup
            .castling_rights
            .discard(removed.with_context(|| format!("there is no {} left to take away", name()))?);
    }
    Ok(Position::from_fen(
        &Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()).to_string(),
    )?)
}
