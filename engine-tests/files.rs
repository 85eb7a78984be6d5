//! People's files: read however they come, and never destroyed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::harness::*;

const GAME: &str = "[Event \"A\"]\n\n1. d4 d5 2. c4 e6 *\n\n";

/// A folder with one file of each kind that is to hand.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (from, name) in [
        ("engine-tests/stored-v1/selfplay.games", "a.games"),
        ("engine-tests/stored-v1/selfplay.games", "b.games"),
        ("engine-tests/stored-v1/params.toml", "params.toml"),
        ("engine-tests/stored-v1/spsa/state.toml", "state.toml"),
        ("engine-tests/stored-v1/spsa/history.csv", "history.csv"),
        ("src/eval/nnue/farsight.nnue", "a.nnue"),
        ("src/human/people.model", "people.model"),
        ("openings/book.bin", "book.bin"),
        ("openings/balanced.epd", "a.epd"),
    ] {
        fs::write(folder.path().join(name), fs::read(from).unwrap()).unwrap();
    }
    fs::write(folder.path().join("a.pgn"), GAME).unwrap();
    fs::hard_link(folder.path().join("a.pgn"), folder.path().join("linked")).unwrap();
    folder
}

fn contents(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn an_output_that_would_destroy_something_is_refused_before_the_work() {
    let folder = folder();
    let before = contents(folder.path());
    for (program, arguments, reason) in [
        (LAB, "fit-wdl a.games --out ./a.games", "also an input"),
        (LAB, "fit a.games --params params.toml --out params.toml", "also an input"),
        (LAB, "book a.pgn --out linked", "also an input"),
        (LAB, "fit-human a.epd --model people.model --out people.model", "also an input"),
        (LAB, "inspect --pgn a.games b.games", "holds self-play games"),
        (LAB, "fit a.games --out state.toml", "holds a tuning run"),
        (LAB, "fit-wdl a.games --out book.bin", "holds an opening book"),
        (LAB, "fit-wdl a.games --out a.pgn", "holds PGN games"),
        (LAB, "fit-human absent.tsv --out a.nnue", "holds a network"),
        (LAB, "book a.pgn --out a.epd", "holds positions"),
        (LAB, "book a.pgn --out history.csv", "holds a table"),
        (LAB, "book a.pgn --out book.gz", "only PGN and EPD"),
        (LAB, "openings balanced --count 999999 --out params.toml", "holds parameters"),
        (LAB, "openings balanced --count 999999 --out new --pgn ./new", "the same file"),
        (LAB, "openings balanced --count 999999 --out absent/new", "cannot write absent"),
        (LAB, "openings balanced --count 999999 --out .", "cannot write ."),
        (ENGINE, "analyse a.pgn --out people.model", "holds a model of people"),
        (ENGINE, "analyse a.epd --out a.epd", "holds positions"),
        (ENGINE, "analyse a.pgn --syzygy . --out a.pgn", "no Syzygy tables"),
        (ENGINE, "tree quadripawn --svg a.pgn", "holds PGN games"),
    ] {
        refuse(program, folder.path(), arguments, reason);
    }
    assert!(contents(folder.path()) == before);
    succeed(LAB, folder.path(), "book a.pgn --out book.bin");
    succeed(LAB, folder.path(), "fit-wdl a.games --out params.toml");
}

#[test]
fn a_file_that_is_not_pgn_is_never_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    for (bytes, reason) in [
        ([GAME.as_bytes(), b"\0\x01\xff"].concat(), "not text"),
        (b"Caf\xe9 at eight\r\n".to_vec(), "holds no PGN game"),
        (b"1. e4 is what R\xe9ti did not play\r\n".to_vec(), "left as it was"),
    ] {
        fs::write(folder.path().join("odd"), &bytes).unwrap();
        refuse(ENGINE, folder.path(), "analyse odd --out odd --nodes 50", reason);
        assert_eq!(fs::read(folder.path().join("odd")).unwrap(), bytes);
    }
}

#[test]
fn compressed_and_piped_games_give_the_same_and_stay_compressed() {
    let folder = folder();
    let (path, plain) = (folder.path(), succeed(ENGINE, folder.path(), "analyse a.pgn --nodes 50"));
    assert_eq!(run_with_input(ENGINE, path, "analyse - --nodes 50", GAME).stdout, plain.as_bytes());
    for end in ["zst", "gz", "bz2", "xz"] {
        succeed(ENGINE, path, &format!("analyse a.pgn --nodes 20 --out a.{end}"));
        fs::rename(path.join(format!("a.{end}")), path.join("packed")).unwrap();
        succeed(ENGINE, path, "analyse packed --nodes 50 --out packed");
        let (unpacked, format) = niffler::from_path(path.join("packed")).unwrap();
        assert_ne!(format, niffler::Format::No);
        assert_eq!(io::read_to_string(unpacked).unwrap(), plain);
    }
}

#[cfg(unix)]
#[test]
fn a_redirected_output_is_appended_to_unless_it_is_the_input() {
    let folder = folder();
    let append = |arguments: &str, name: &str| {
        let file =
            File::options().append(true).create(true).open(folder.path().join(name)).unwrap();
        command(ENGINE, folder.path(), arguments).stdout(file).output().unwrap().status.success()
    };
    assert!([0, 1].iter().all(|_| append("analyse a.pgn --nodes 50 --out /dev/stdout", "log")));
    assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap().matches("[Event").count(), 2);
    assert!(!append("analyse a.pgn --nodes 50", "a.pgn"));
    assert_eq!(fs::read_to_string(folder.path().join("a.pgn")).unwrap(), GAME);
}

#[test]
fn a_killed_run_leaves_the_old_file_and_no_draft() {
    let folder = folder();
    let before = contents(folder.path());
    let mut child = command(ENGINE, folder.path(), "analyse - --out a.pgn").spawn().unwrap();
    // No pipe holds this much, so the program is at work by the time it is all written.
    child.stdin.as_mut().unwrap().write_all(GAME.repeat(20_000).as_bytes()).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(contents(folder.path()) == before);
}

#[test]
fn a_book_takes_side_lines_when_asked_and_goes_on_past_a_bad_game() {
    let folder = tempfile::tempdir().unwrap();
    let text = "1. e4 (1. d4 d5 (1... f5 2. g3) 2. c4) e5 0-1\n1. e5 *\n1. Sf3 *\n";
    fs::write(folder.path().join("a.pgn"), text).unwrap();
    for (flags, summary) in [
        ("", "1 moves from 1 games, 2 games skipped"),
        ("--variations", "6 moves from 1 games"),
        ("--variations --plies 2", "4 moves from 1 games"),
        ("--pieces KDTLS", "2 moves from 2 games, 1 games skipped"),
    ] {
        let said = succeed(LAB, folder.path(), &format!("book a.pgn --out book.bin {flags}"));
        assert!(said.starts_with(summary), "{flags}: {said}");
    }
}
