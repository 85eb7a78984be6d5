//! The engine over UCI.

mod book;
mod options;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use rand::prelude::*;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use crate::harness::*;

const MATE_IN_1: &str = "position fen 6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - -";

fn start() -> Uci {
    Uci::start(Path::new("."))
}

#[test]
fn the_readme_lists_every_option() {
    let (mut engine, readme) = (start(), include_str!("../README.md"));
    engine.send(b"\xef\xbb\xbfuci\r");
    let lines = engine.until("uciok");
    let names: Vec<_> = lines
        .iter()
        .filter_map(|line| line.strip_prefix("option name ")?.split(" type").next())
        .collect();
    assert!(lines[0].starts_with("id name Farsight") && names.contains(&"Hash"));
    for name in names.into_iter().filter(|name| name.starts_with(char::is_uppercase)) {
        assert!(readme.contains(&format!("`{name}`")), "{name} is not in the README");
    }
}

#[test]
fn a_refused_position_is_never_played_from() {
    let mut engine = start();
    for (command, cause) in [
        ("startpos moves e2e4 e2e4", "move 2"),
        ("fen 8/8/8/8/8/8/8/K7 w - -", "king is missing"),
        ("", "the form is"),
    ] {
        assert_eq!(engine.search(&format!("{MATE_IN_1}\ngo depth 2")).1, "d1d8");
        assert!(engine.sync(&format!("position {command}")).contains(cause));
        assert_eq!(engine.search("go depth 2").1, "(none)");
    }
}

#[test]
fn binary_junk_does_no_harm() {
    let (mut engine, mut rng) = (start(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    for prefix in [
        "",
        "position fen ",
        "position startpos moves ",
        "setoption name ",
        "setoption name EvalFile value ",
    ]
    .repeat(50)
    {
        engine.send(
            prefix
                .bytes()
                .chain((0..rng.random_range(0..80)).map(|_| rng.random::<u8>()))
                .collect::<Vec<_>>(),
        );
    }
    assert_eq!(engine.signature(), start().signature());
}

#[test]
fn a_finished_search_is_held_while_pondering_or_infinite() {
    let mut engine = start();
    for (go, release) in [
        ("go ponder depth 3", "ponderhit"),
        ("go ponder wtime 1 btime 1", "stop"),
        ("go infinite depth 3", "stop"),
    ] {
        engine.send(format!("{MATE_IN_1}\n{go}"));
        engine.until("info depth 3");
        std::thread::sleep(Duration::from_millis(50));
        assert!(!engine.sync("").contains("bestmove"));
        assert_eq!(engine.search(release).1, "d1d8");
    }
}

#[test]
fn castling_is_spelled_by_the_variant() {
    let (mut engine, go) = (start(), "position fen 8/8/8/8/8/8/R7/R3K2k w Q -\ngo mate 1");
    assert_eq!(engine.search(go).1, "e1c1");
    assert_eq!(engine.search(&format!("setoption name uci_chess960 value TRUE\n{go}")).1, "e1a1");
}

#[test]
fn the_end_of_input_lets_only_a_bounded_search_finish() {
    for (input, wanted) in [
        ("go depth 9\n", "info depth 9 "),
        ("go infinite\n", "bestmove"),
        ("go perft 4", "Nodes searched: 197281"),
    ] {
        let output = run_with_input(ENGINE, Path::new("."), "", input);
        assert!(
            output.status.success() && String::from_utf8_lossy(&output.stdout).contains(wanted),
            "{input}"
        );
    }
}

#[test]
fn a_closed_output_ends_the_engine() {
    let mut child = command(ENGINE, Path::new("."), "").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    std::io::Write::write_all(&mut input, b"go infinite\n").unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_file_or_value_leaves_the_old_one_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let network = include_bytes!("../src/eval/nnue/farsight.nnue");
    fs::write(folder.path().join("cut.nnue"), &network[..5000]).unwrap();
    fs::write(folder.path().join("good.toml"), "version = 1\nreverse_futility_margin = 190")
        .unwrap();
    fs::write(folder.path().join("bad.toml"), "version = 1\nrazor_depth = 1\nnonsense = 2")
        .unwrap();

    let mut engine = Uci::start(folder.path());
    let original = engine.signature();
    engine.sync("setoption name ParamsFile value good.toml");
    let changed = engine.signature();
    assert_ne!(changed, original);
    for (option, cause) in [
        ("EvalFile value cut.nnue", "cut.nnue: it is truncated"),
        ("EvalFile value .", "not a file"),
        ("ParamsFile value bad.toml", "bad.toml: line 3"),
        ("BookFile value good.toml", "not a Polyglot book"),
        ("Evaluation value psychic", "neural or classical"),
        ("Hash value 0", "from 1 to"),
    ] {
        let notice = engine.sync(&format!("setoption name {option}"));
        assert!(notice.contains(cause), "{notice}");
        assert_eq!(engine.signature(), changed);
    }
    engine.sync("setoption name ParamsFile value <empty>");
    assert_eq!(engine.signature(), original);
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_memory_gives_notices_and_still_a_move() {
    let script = format!("-c ulimit~-v~600000;exec~\"$0\" {}", ENGINE.replace(' ', "~"));
    let commands =
        "setoption name Hash value 4096\nsetoption name Threads value 1024\ngo depth 3\n";
    let output = run_with_input("sh", Path::new("."), &script, commands).stdout;
    let output = String::from_utf8(output).unwrap();
    for expected in ["cannot allocate a Hash", "no memory for 1024 Threads", "bestmove"] {
        assert!(output.contains(expected), "{output}");
    }
}

#[test]
fn ponderhit_starts_the_clock() {
    let (mut engine, time) = (start(), Duration::from_millis(300));
    engine.send("setoption name Move Overhead value 0\ngo ponder movetime 300");
    engine.until("info depth 1 ");
    std::thread::sleep(2 * time);
    let hit = Instant::now();
    engine.search("ponderhit");
    assert!(hit.elapsed() >= time);
}

#[test]
fn searchmoves_limits_the_root() {
    let mut engine = start();
    for (moves, answers) in [("g1f1 h2h3", "g1f1 h2h3"), ("e2e4 f2f3", "f2f3"), ("e2e4", "(none)")]
    {
        let (_, mv) = engine.search(&format!("{MATE_IN_1}\ngo searchmoves {moves} depth 4"));
        assert!(answers.contains(&mv), "{moves}: {mv}");
    }
}

#[test]
fn every_isready_before_quit_is_answered_once() {
    let input = "isready\nsetoption name Hash value 256\nisready\nisready\nquit\nisready\n";
    let output = run_with_input(ENGINE, Path::new("."), "", input);
    assert_eq!(String::from_utf8(output.stdout).unwrap().matches("readyok").count(), 3);
}

#[test]
fn a_storm_of_commands_gets_one_legal_move_for_each_go() {
    storm(1500);
}

#[test]
#[ignore = "takes minutes"]
fn so_does_a_long_storm() {
    // One step in eight is a pause, so this sends over 100,000 commands.
    storm(120_000);
}

fn storm(steps: usize) {
    let (mut engine, mut rng) = (start(), rand_chacha::ChaCha8Rng::seed_from_u64(2));
    let (mut position, mut asked) = (Chess::default(), Vec::new());
    for _ in 0..steps {
        match rng.random_range(0..8) {
            0 | 1 => {
                let limits = [
                    "infinite",
                    "ponder wtime 50 btime 50",
                    "depth 4",
                    "nodes 900",
                    "movetime 2",
                    "wtime 30 btime 30",
                ];
                engine.send(format!("go {}", limits.choose(&mut rng).unwrap()));
                asked.push(position.clone());
            }
            2 => {
                position = Chess::default();
                let mut moves = String::new();
                for _ in 0..3 {
                    let mv = *position.legal_moves().choose(&mut rng).unwrap();
                    moves += &format!(" {}", UciMove::from_standard(mv));
                    position.play_unchecked(mv);
                }
                engine.send(format!("position startpos moves{moves}"));
            }
            3 => engine.send(format!(
                "setoption name {} value {}",
                ["Threads", "Hash", "MultiPV"].choose(&mut rng).unwrap(),
                rng.random_range(1..=8)
            )),
            4 => std::thread::sleep(Duration::from_millis(rng.random_range(0..8))),
            _ => engine
                .send(["stop", "ponderhit", "ucinewgame", "isready"].choose(&mut rng).unwrap()),
        }
    }
    engine.send("stop\ngo perft 1");
    let lines = engine.until("Nodes searched");
    let answers: Vec<_> =
        lines.iter().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect();
    assert_eq!(answers.len(), asked.len());
    for (answer, position) in answers.into_iter().zip(asked) {
        assert!(answer.parse::<UciMove>().unwrap().to_move(&position).is_ok(), "{answer}");
    }
}
