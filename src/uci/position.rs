//! The `position` command. It is taken whole or not at all.

use anyhow::{Context, Result, bail, ensure};

use super::{notice, quote};
use crate::chess::{CastlingMode, Game, Position};

pub fn read(text: &str, castling: CastlingMode) -> Result<Game> {
    let mut words = text.split_whitespace();
    let head: Vec<_> =
        words.by_ref().take_while(|word| !word.eq_ignore_ascii_case("moves")).collect();
    let start = match &head[..] {
        [word] if word.eq_ignore_ascii_case("startpos") => Position::default(),
        [word, fields @ ..] if word.eq_ignore_ascii_case("fen") => {
            let fen = fields.join(" ");
            let (position, repairs) = Position::from_fen_with_repairs(&fen)
                .with_context(|| format!("FEN {}", quote(&fen)))?;
            repairs.into_iter().for_each(notice);
            position
        }
        _ => bail!("the form is: position startpos|fen FEN [moves MOVE...]"),
    };

    let mut game = Game::new(start);
    for (number, word) in (1..).zip(words) {
        ensure!(
            number <= Game::MAX_PLIES,
            "the game is longer than the limit of {} plies",
            Game::MAX_PLIES
        );
        if word == "0000" {
            ensure!(!game.position().in_check(), "move {number} passes while in check");
            game.play_or_pass(None);
        } else {
            let mv = game.position().parse_uci(word, castling);
            game.play(mv.with_context(|| {
                format!("move {number}, {}, is not legal in {}", quote(word), game.position().fen())
            })?);
        }
    }
    Ok(game)
}
