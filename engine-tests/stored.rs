//! Files that users stored must open in every later release. Those in `stored-v1` were written in
//! version 1 of their formats, and are never written again.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::harness::*;

/// A folder with copies of these stored files.
fn copies(names: &[&str]) -> TempDir {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("engine-tests/stored-v1");
    let folder = tempfile::tempdir().unwrap();
    for name in names {
        let copy = folder.path().join(name);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(stored.join(name), copy).unwrap();
    }
    folder
}

#[test]
fn a_file_with_every_parameter_loads() {
    let folder = copies(&["params.toml"]);
    assert_eq!(
        Uci::start(folder.path()).sync("setoption name ParamsFile value params.toml"),
        "info string the parameter credulity_percent is retired, and has no effect\nreadyok"
    );
}

#[test]
fn games_are_read_and_added_to() {
    let folder = copies(&["selfplay.games"]);
    let summary = succeed(LAB, folder.path(), "inspect selfplay.games");
    for part in
        ["4 games, 494 positions", "White won 50.0%, 0.0% were drawn", "100 to 299          76"]
    {
        assert!(summary.contains(part), "{summary}");
    }
    succeed(LAB, folder.path(), "selfplay --out selfplay.games --games 1 --nodes 30");
    assert!(succeed(LAB, folder.path(), "inspect selfplay.games").starts_with("5 games"));
}

#[test]
fn tuning_runs_go_on_where_they_stopped() {
    for (tuner, settings) in [
        ("spsa", "--genes search --iterations 3 --pairs 6 --rate 0.5"),
        ("evolve", "--params params.toml --population 4 --games 4 --generations 3"),
    ] {
        let [state, history] = ["state.toml", "history.csv"].map(|name| format!("{tuner}/{name}"));
        let folder = copies(&[&state, &history, "params.toml"]);
        let read = || fs::read_to_string(folder.path().join(&history)).unwrap();
        let (before, command) = (read(), format!("{tuner} {settings} --nodes 30 --out {tuner}"));
        succeed(LAB, folder.path(), &command);
        assert_eq!(read().strip_prefix(&before).unwrap().lines().count(), 1);
    }
}
