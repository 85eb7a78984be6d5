//! What the options change.

use std::fs;

use super::start;
use crate::harness::*;

/// The first moves of a game against itself, with these options set.
fn opening(engine: &mut Uci, options: &[&str]) -> String {
    options.iter().for_each(|option| engine.send(format!("setoption name {option}")));
    (0..20).fold(String::new(), |moves, _| {
        match engine.search(&format!("position startpos moves {moves}\ngo depth 3")).1.as_str() {
            "(none)" => moves,
            mv => format!("{moves} {mv}"),
        }
    })
}

#[test]
fn elo_and_skill_level_choose_the_player() {
    let play = |options: &[&str]| opening(&mut start(), &[&["Seed value 5"], options].concat());
    let limited = "UCI_LimitStrength value true";
    let (full, novice) = (play(&[]), play(&[limited, "UCI_Elo value 640"]));
    assert_ne!(novice, full);
    assert_ne!(novice, play(&[limited, "UCI_Elo value 2400"]));
    assert_eq!(play(&["UCI_Elo value 640"]), full);
    assert_eq!(play(&["Skill Level value 2"]), novice);
    assert_eq!(play(&["Skill Level value 15", limited, "UCI_Elo value 640"]), novice);
}

#[test]
fn without_a_seed_games_differ_even_unannounced() {
    let mut engine = start();
    let mut play = || opening(&mut engine, &["Skill Level value 2"]);
    let first = play();
    assert!((0..5).any(|_| play() != first));
}

#[test]
fn clear_hash_forgets_the_last_search() {
    let mut engine = start();
    let mut search = |commands: &str| {
        let (info, _) = engine.search(&format!("{commands}\ngo depth 7"));
        info.split(" nps").next().unwrap().to_owned()
    };
    let fresh = search("");
    for _ in 0..2 {
        assert_ne!(search(""), fresh);
        assert_eq!(search("setoption name Clear Hash"), fresh);
    }
}

#[test]
fn a_table_that_fails_in_use_gets_one_notice_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let (cut, gone) = (folder.path().join("KRvK.rtbw"), folder.path().join("KQvK.rtbw"));
    for path in [&cut, &gone] {
        fs::write(path, [&[0x71, 0xe8, 0x23, 0x5d][..], &[0; 76]].concat()).unwrap();
    }
    let mut engine = Uci::start(folder.path());
    assert!(engine.sync("setoption name SyzygyPath value .").contains("found 2"));
    fs::write(cut, []).unwrap();
    fs::remove_file(gone).unwrap();
    for (piece, notices) in [('R', 1), ('R', 0), ('Q', 1)] {
        engine.send(format!("position fen 8/8/8/4k3/8/8/8/K{piece}6 w - -\ngo depth 3"));
        let output = engine.until("bestmove").join("\n");
        let notice = format!("cannot read the table K{piece}vK.rtbw");
        assert_eq!(output.matches(&notice).count(), notices, "{output}");
        assert!(!output.contains("(none)"));
    }
}

#[test]
fn a_draw_by_the_tables_is_certain() {
    let folder = tempfile::tempdir().unwrap();
    // A whole table in which every position has the same value, a draw.
    let table = [0x71, 0xe8, 0x23, 0x5d, 0x31, 0, 0x66, 0x44, 0xee, 0, 0x80, 2, 0x80, 2];
    fs::write(folder.path().join("KRvK.rtbw"), [&table[..], &[0; 66]].concat()).unwrap();
    let mut engine = Uci::start(folder.path());
    engine.sync("setoption name SyzygyPath value .\nsetoption name UCI_ShowWDL value true");
    let (info, _) = engine.search("position fen 8/8/8/4k3/8/8/8/KR6 w - -\ngo depth 3");
    assert!(info.contains("score cp 0 wdl 0 1000 0"), "{info}");
}
