//! `farsight review` and `grade`, and what `analyse` shares with them. `page/` drives the page.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;

/// North leaves the queen to be taken, and South does not take it.
const GAME: &str = "[White \"North, Ann\"]\n[Black \"South\"]\n[TimeControl \"60\"]\n\n\
    1. e4 e5 2. Qh5 {[%clk 0:00:50]} Nf6 3. Nc3 {[%clk 0:00:43]} Nc6 *\n\n";

fn folder_with(games: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), games).unwrap();
    folder
}

fn review(folder: &TempDir, arguments: &str) -> Value {
    succeed(
        ENGINE,
        folder.path(),
        &format!("review games.pgn --nodes 3000 --json all.json {arguments}"),
    );
    serde_json::from_slice(&fs::read(folder.path().join("all.json")).unwrap()).unwrap()
}

#[test]
fn a_review_finds_the_lesson_and_the_puzzle_and_skips_a_broken_game() {
    let folder = folder_with(&format!("1. e5 *\n\n{GAME}"));
    let all = review(&folder, "--out page.html --puzzles puzzles.csv --elo 1500");
    assert!(all["skipped"][0].as_str().unwrap().starts_with("line 1:") && all["version"] == 1);
    let game = &all["games"][0];
    let at =
        |ply: u32| game["findings"].as_array().unwrap().iter().find(|it| it["ply"] == ply).unwrap();
    assert_eq!(
        (&at(4)["motifs"], &at(4)["missed"], &at(5)["missed"]),
        (&json!(["hanging piece"]), &json!(false), &json!(true))
    );
    assert!(at(4)["audience"]["share"].as_f64() > Some(0.8) && game["moves"][4]["seconds"] == 7.0);

    let graded = succeed(ENGINE, folder.path(), "grade puzzles.csv");
    let row = Vec::from_iter(graded.lines().nth(1).unwrap().split(','));
    assert_eq!((row[2], row[3], row[11]), ("b1c3 f6h5", row[10], "hangingPiece"), "{graded}");
    assert!(row[3].parse::<i32>().unwrap() < 1400);
}

#[test]
fn the_estimate_of_a_rating_ignores_the_tags() {
    let estimate = |elo| {
        let games = format!("[WhiteElo \"{elo}\"]\n[BlackElo \"{elo}\"]\n{GAME}");
        review(&folder_with(&games), "")["games"][0]["white"]["estimated_rating"].as_i64().unwrap()
    };
    assert_eq!(estimate(600), estimate(2600));
}

#[test]
fn a_players_games_are_summed_up_and_an_unknown_name_lists_the_known() {
    let folder = folder_with(&GAME.repeat(2));
    let player = &review(&folder, "--player ann~north --elo 1500")["player"];
    assert_eq!((&player["games"], &player["blunders"]), (&json!(2), &json!(2)));
    assert!(player["practise"].to_string().contains("Leaving a piece hanging"), "{player}");
    for command in ["review games.pgn", "analyse games.pgn --out out.pgn"] {
        refuse(
            ENGINE,
            folder.path(),
            &format!("{command} --player East"),
            "\"North, Ann\", \"South\"",
        );
    }
}

#[test]
fn a_review_destroys_nothing_and_has_a_limit() {
    let folder = folder_with(&GAME.repeat(1001));
    refuse(ENGINE, folder.path(), "review games.pgn --puzzles games.pgn", "also an input");
    refuse(ENGINE, folder.path(), "review games.pgn --out same --json same", "different files");
    refuse(ENGINE, folder.path(), "review games.pgn --out page.html", "1000 games at most");
}

#[test]
fn analysis_can_keep_to_one_sides_mistakes() {
    let folder = folder_with(GAME);
    let text = succeed(
        ENGINE,
        folder.path(),
        "analyse games.pgn --nodes 3000 --side black --mistakes-only",
    );
    let text = text.replace('\n', " ");
    assert!(text.contains("It misses the win of the queen") && !text.contains("Nc3 $"), "{text}");
    assert_eq!(text.matches("[%eval").count(), text.matches("[%farsight").count());
}

#[test]
fn grading_keeps_every_row_and_names_the_bad_one() {
    let table = "Id;Moves;FEN\na;g8h8 d1d8;6k1/5ppp/8/8/8/8/8/3R2K1 b - -\nb;g8g1;6k1/8/8/8/8/8/8/3R2K1 b - -\n";
    let output = run_with_input(ENGINE, ".".as_ref(), "grade -", table);
    let (text, error) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    let rows = Vec::from_iter(text.lines());
    assert_eq!(rows[0], "Id;Moves;FEN;estimated_rating;motifs");
    assert!(rows[1].ends_with(";backRankMate mate") && rows[2].ends_with("b - -;;"), "{text}");
    assert!(
        !output.status.success() && error.contains("puzzle 2: \"g8g1\" is not legal"),
        "{error}"
    );
}
