//! `farsight-lab learn`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::harness::*;

const LEARN: &str = "learn --from small/network.nnue --games 12 --nodes 20 --batch 512 --window 3 \
    --reuse 2 --polish-games 2 --polish-nodes 60 --polish-window 4 \
    --match-every 4 --match-pairs 2 --match-nodes 20";

/// A folder with a small network to start from.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    succeed(LAB, folder.path(), "selfplay --seed 1 --nodes 20 --games 60 --out games");
    succeed(LAB, folder.path(), "train games --width 64 --epochs 3 --batch 128 --out small");
    folder
}

/// How many positions a network says that it has learned from.
fn positions(network: &Path) -> u64 {
    u64::from_le_bytes(fs::read(network).unwrap()[56..64].try_into().unwrap())
}

/// The notices of a run that must succeed.
fn notices(folder: &Path, arguments: &str) -> String {
    let output = run_with_input(LAB, folder, arguments, "");
    let notices = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{arguments}: {notices}");
    notices
}

#[test]
fn a_run_on_the_emulated_card_learns_from_whole_games_and_goes_on_without_it() {
    let folder = folder();
    let (folder, learn) = (folder.path(), format!("{LEARN} --rate 0.003 --out run"));
    succeed(LAB, folder, &format!("{learn} --emulate-gpu --gpu-games 8 --rounds 2"));
    let games = succeed(LAB, folder, "inspect run/window/000001.games run/window/000002.games");
    assert!(games.starts_with("24 games"), "{games}");
    let [start, learned] = ["run/start.nnue", "run/network.nnue"].map(|it| folder.join(it));
    assert!(positions(&learned) > positions(&start) + 500);
    assert!(fs::read(&learned).unwrap()[64..90_000] != fs::read(&start).unwrap()[64..90_000]);
    assert!(succeed(LAB, folder, &format!("{learn} --rounds 3")).contains("round 3"));

    let refused = run_with_input(LAB, folder, &format!("{learn} --gpu missing.ptx"), "");
    assert!(String::from_utf8(refused.stderr).unwrap().contains("cannot load missing.ptx"));
}

#[test]
fn a_killed_run_ends_with_the_same_bytes_and_its_network_alone_can_go_on() {
    let folder = folder();
    let (folder, learn) =
        (folder.path(), format!("{LEARN} --width 128 --king-buckets 2 --rounds 5"));
    let log = succeed(LAB, folder, &format!("{learn} --out whole --threads 1"));
    assert_eq!((log.matches("round ").count(), log.matches(" Elo").count()), (5, 1), "{log}");
    assert_eq!(fs::read_dir(folder.join("whole/window")).unwrap().count(), 3);
    assert_eq!(fs::read_dir(folder.join("whole/polish")).unwrap().count(), 4);

    kill_when(folder, &format!("{learn} --out cut --threads 3"), || {
        folder.join("cut/window/000002.games").exists()
    });
    succeed(LAB, folder, &format!("{learn} --out cut --threads 2"));
    for file in ["network.nnue", "progress.csv", "progress.svg"] {
        let read = |run: &str| fs::read(folder.join(run).join(file)).unwrap();
        assert!(read("cut") == read("whole"), "{file}");
    }

    let elsewhere = LEARN.replace("small/", "whole/");
    refuse(LAB, folder, &format!("{elsewhere} --out cut"), "began with another network");
    succeed(LAB, folder, &format!("{elsewhere} --out next --rounds 1"));
    let learned =
        ["small", "whole", "next"].map(|run| positions(&folder.join(run).join("network.nnue")));
    assert!(0 < learned[0] && learned[0] < learned[1] && learned[1] < learned[2]);
    let option = "setoption name EvalFile value next/network.nnue";
    assert_eq!(Uci::start(folder).sync(option), "readyok");
}

#[test]
fn a_damaged_file_loses_only_itself() {
    let folder = folder();
    let (folder, network) = (folder.path(), folder.path().join("run/network.nnue"));
    succeed(LAB, folder, &format!("{LEARN} --out run --rounds 2"));
    let before = positions(&network);
    for file in ["run/checkpoint", "run/window/000002.games"] {
        let mut bytes = fs::read(folder.join(file)).unwrap();
        bytes[100] ^= 1;
        fs::write(folder.join(file), bytes).unwrap();
    }
    let notices = notices(folder, &format!("{LEARN} --out run --rounds 3"));
    assert!(notices.contains("from the network alone") && notices.contains("000002.games"));
    assert!(positions(&network) > before);
}

#[test]
fn a_round_whose_loss_blows_up_is_undone() {
    let folder = folder();
    let read = |run: &str| fs::read(folder.path().join(run).join("network.nnue")).unwrap();
    let unpolished = LEARN.replace("--polish-games 2", "--polish-games 0");
    let notices = notices(folder.path(), &format!("{unpolished} --out run --rounds 2 --rate 1"));
    assert!(notices.contains("Round 2 is undone"), "{notices}");
    assert!(read("run") == read("small"));
}

#[test]
fn other_work_is_never_overwritten() {
    let folder = folder();
    let folder = folder.path();
    refuse(LAB, folder, &format!("{LEARN} --out small"), "that `learn` did not make");
    refuse(LAB, folder, "learn --width 64 --out run", "it needs a --width of");
    let train = "train games --width 64 --epochs 3 --batch 128 --out small";
    refuse(LAB, folder, &format!("{train} --from ./small/network.nnue"), "would be overwritten");
    succeed(LAB, folder, "selfplay --seed 1 --nodes 20 --games 1 --out games");
    refuse(LAB, folder, train, "a finished run on other games");

    kill_when(folder, &format!("{LEARN} --out run"), || {
        let started = folder.join("run/network.nnue").exists();
        if started {
            refuse(LAB, folder, &format!("{LEARN} --out run"), "another run");
            refuse(LAB, folder, "train games --out run", "another run");
        }
        started
    });
}
