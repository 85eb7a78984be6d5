//! `farsight play`.

use std::fs;

use tempfile::TempDir;

use crate::harness::*;

fn play(folder: &TempDir, arguments: &str, input: &str) -> String {
    let output = run_with_input(ENGINE, folder.path(), &format!("play {arguments}"), input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn saved(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap().replace('\n', " ")
}

#[test]
fn a_game_is_saved_resumed_and_reviewed() {
    let folder = &tempfile::tempdir().unwrap();
    let screen = play(
        folder,
        "--save game.pgn --clock 0.05+30 --colour black",
        "undo\nQh1\nna6\ntakeback\n",
    );
    assert!(screen.contains("no move yet") && screen.contains("--resume game.pgn"), "{screen}");
    let game = saved(folder, "game.pgn");
    assert!(
        game.contains("[%clk 0:00:") && game.ends_with("*  ") && !game.contains("Na6"),
        "{game}"
    );
    refuse(ENGINE, folder.path(), "play --save game.pgn", "exists");

    let screen = play(folder, "--resume game.pgn", "resign\n");
    assert!(screen.contains("You play Black") && screen.contains("Your worst moves"), "{screen}");
    assert!(saved(folder, "game.pgn").contains("[Result \"1-0\"]"));
}

#[test]
fn hints_come_in_stages_and_a_blunder_gets_one_warning_and_then_a_lesson() {
    let folder = &tempfile::tempdir().unwrap();
    let input = "hint\nhint\nhint\nmoves\ndraw\n3. Qxh7\nQxh7\nresign\n";
    let screen = play(folder, "--save game.pgn --warn --opening e4~e5~Qh5~Nf6", input);
    for (text, count) in [
        ("Look at your queen on h5", 1),
        ("Try Qxe5+.", 2),
        ("1.e4 e5 2.Qh5 Nf6", 1),
        ("rather play on", 1),
        ("Careful: Qxh7 is a blunder", 1),
        ("It loses the queen", 1),
    ] {
        assert_eq!(screen.matches(text).count(), count, "{text} in {screen}");
    }
    assert!(saved(folder, "game.pgn").contains("It loses the queen"));
}

#[test]
fn a_rematch_swaps_the_colours_and_keeps_the_odds_and_the_first_game() {
    let folder = &tempfile::tempdir().unwrap();
    let screen = play(folder, "--save game.pgn --odds rook,Queen", "fen\nresign\nrematch\n");
    assert!(screen.contains("1nb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQk -"), "{screen}");
    assert!(saved(folder, "game.pgn").contains("0-1"));
    assert!(saved(folder, "game-2.pgn").contains("PPPPPPPP/1NB1KBNR w Kkq -"));
}

#[test]
fn a_game_starts_from_a_named_opening_or_from_chess960() {
    let folder = &tempfile::tempdir().unwrap();
    assert!(
        play(folder, "--save a.pgn --opening the~french~defence", "moves\n").contains("1.e4 e6")
    );
    assert!(play(folder, "--save b.pgn --chess960 0", "fen\n").contains("bbqnnrkr/"));
    refuse(ENGINE, folder.path(), "play --opening Frensh", "Najdorf");
    refuse(ENGINE, folder.path(), "play --odds queen,queen", "no queen left");
}

#[test]
fn a_strong_opponent_resigns_a_lost_game_unless_told_to_play_on() {
    let (folder, moves) = (&tempfile::tempdir().unwrap(), "Ra2\nRa3\nRa4\nRa5\n");
    let lost = "--elo 2000 --clock 60 --no-tempo --fen 7k/7p/8/8/8/8/8/RQK5~w~-~-";
    assert!(play(folder, &format!("--save a.pgn {lost}"), moves).contains("Black resigns."));
    assert!(!play(folder, &format!("--save b.pgn --play-on {lost}"), moves).contains("resigns"));
}
