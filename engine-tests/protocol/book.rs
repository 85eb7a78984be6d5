//! The opening book over UCI.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use crate::harness::*;

/// An engine that plays from a book of these games.
fn with_book(folder: &Path, games: &str) -> Uci {
    fs::write(folder.join("book.pgn"), games).unwrap();
    succeed(LAB, folder, "book book.pgn --out book.bin");
    let mut engine = Uci::start(folder);
    engine.sync("setoption name BookFile value book.bin\nsetoption name OwnBook value true");
    engine
}

#[test]
fn the_book_is_played_but_not_in_analysis() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("odd.pgn"),
        "1. h4 a5 2. Rh3 *\n1. h4 1-0\n1. a4 1/2-1/2\n1. g4 0-1",
    )
    .unwrap();
    assert!(
        succeed(LAB, folder.path(), "book odd.pgn --out odd.bin")
            .starts_with("4 moves from 4 games")
    );
    let mut engine = Uci::start(folder.path());
    engine.sync("setoption name BookFile value odd.bin\nsetoption name BookChoice value best");
    for (commands, book_move, played) in [
        ("", "h2h4", false),
        ("setoption name OwnBook value true", "h2h4", true),
        ("setoption name UCI_AnalyseMode value true", "h2h4", false),
        ("setoption name UCI_AnalyseMode value false", "h2h4", true),
        ("position startpos moves h2h4 a7a5", "h1h3", true),
        ("setoption name BookDepth value 1", "h1h3", false),
        ("position startpos\nsetoption name MultiPV value 2", "h2h4", false),
    ] {
        assert_eq!(
            engine.search(&format!("{commands}\ngo depth 8")).1 == book_move,
            played,
            "{commands}"
        );
    }
}

#[test]
fn the_book_leaves_a_threefold_to_the_search() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine =
        with_book(folder.path(), "1. e4 e5 2. Nf3 Ba3 3. Nxa3 Nc6 4. Nb1 Nb8 5. Na3 1/2-1/2");
    // White is a bishop up.
    let (opening, shuffle) = ("e2e4 e7e5 g1f3 f8a3 b1a3", "b8c6 a3b1 c6b8 b1a3");
    let mut answer =
        |moves: String| engine.search(&format!("position startpos moves {moves}\ngo depth 8"));
    assert_eq!(answer(format!("{opening} b8c6 a3b1 c6b8")).1, "b1a3");
    assert_ne!(answer(format!("{opening} {shuffle} b8c6 a3b1 c6b8")).1, "b1a3");
    // Nb1 would stand there for only the second time, but then Nb8 for the third.
    assert_ne!(answer(format!("{opening} g8f6 a3b1 f6g8 b1a3 {shuffle} b8c6")).1, "a3b1");
}

#[test]
fn the_book_follows_the_seed() {
    let folder = tempfile::tempdir().unwrap();
    let games: String = ('a'..='h').map(|file| format!("1. {file}3 1-0\n\n")).collect();
    let mut engine = with_book(folder.path(), &games);
    let mut variety = |seeds: Vec<u32>| {
        let go = |seed| engine.search(&format!("setoption name Seed value {seed}\ngo depth 1")).1;
        seeds.into_iter().map(go).collect::<HashSet<_>>().len()
    };
    assert_eq!(variety(vec![7; 20]), 1);
    assert!(variety(vec![0; 20]) > 1 && variety((1..20).collect()) > 1);
}
