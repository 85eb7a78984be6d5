//! A review's puzzles, as PGN or in the columns of Lichess's puzzle table.

use anyhow::Result;

use super::Reviewed;
use crate::coach::Exercise;
use crate::pgn::PgnGame;

const COLUMNS: [&str; 10] = [
    "PuzzleId",
    "FEN",
    "Moves",
    "Rating",
    "RatingDeviation",
    "Popularity",
    "NbPlays",
    "Themes",
    "GameUrl",
    "OpeningTags",
];
/// About how far a grade lies from the rating that solvers would give.
const RATING_DEVIATION: &str = "320";

/// Each puzzle with its game, and a name made of their places.
fn all(reviewed: &[Reviewed]) -> impl Iterator<Item = (String, &PgnGame, &Exercise)> {
    (1..).zip(reviewed).flat_map(|(number, one): (u32, _)| {
        one.review
            .puzzles
            .iter()
            .map(move |it| (format!("g{number}p{}", it.ply + 1), &one.record, it))
    })
}

fn themes(puzzle: &Exercise) -> String {
    Vec::from_iter(puzzle.tactics.iter().map(|tactic| tactic.theme())).join(" ")
}

pub fn puzzles_pgn(reviewed: &[Reviewed]) -> String {
    let write = |(name, source, puzzle): (String, &PgnGame, &Exercise)| {
        let start = source.game().until(puzzle.ply).position().clone();
        let mut game =
            PgnGame::new(&format!("Puzzle {name}"), start, puzzle.solution.clone(), None);
        for tag in ["Site", "Date", "White", "Black"] {
            game.set_tag(
                tag,
                source.tag(tag).unwrap_or(if tag == "Date" { "????.??.??" } else { "?" }),
            );
        }
        game.set_tag("PuzzleRating", &puzzle.rating.to_string());
        game.set_tag("PuzzleThemes", &themes(puzzle));
        game.to_string()
    };
    all(reviewed).map(write).collect()
}

/// A row begins with the opponent's last move, so a chance on a game's first move has none.
pub fn puzzles_csv(reviewed: &[Reviewed]) -> Result<String> {
    let mut out = csv::Writer::from_writer(Vec::new());
    out.write_record(COLUMNS)?;
    for (name, source, puzzle) in all(reviewed) {
        let Some(last) = puzzle.ply.checked_sub(1).and_then(|ply| source.moves[ply].mv) else {
            continue;
        };
        let start = source.game().until(puzzle.ply - 1).position().clone();
        let moves = [last].into_iter().chain(puzzle.solution.clone());
        let moves =
            Vec::from_iter(moves.map(|mv| mv.uci(start.castling_mode()).to_string())).join(" ");
        // Nothing but an address is copied, so no cell can be taken for a formula.
        let address =
            source.tag("Site").filter(|it| it.starts_with("https://")).unwrap_or_default();
        let (fen, rating) = (start.fen(), puzzle.rating.to_string());
        out.write_record([
            &name,
            &fen,
            &moves,
            &rating,
            RATING_DEVIATION,
            "0",
            "0",
            &themes(puzzle),
            address,
            "",
        ])?;
    }
    Ok(String::from_utf8(out.into_inner()?)?)
}
