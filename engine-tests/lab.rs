//! The commands of `farsight-lab`.

mod learn;

use std::fs;

use crate::harness::*;

pub const EVOLVE: &str =
    "evolve --base random --population 4 --games 4 --generations 4 --patience 1 --nodes 30";
pub const SPSA: &str =
    "spsa --genes knight,tempo_mg --iterations 4 --pairs 6 --nodes 30 --rate 0.5";

#[test]
fn killed_selfplay_goes_on_with_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, play) = (folder.path(), "selfplay --seed 1 --nodes 50");
    kill_when(folder, &format!("{play} --out cut"), || {
        fs::metadata(folder.join("cut")).is_ok_and(|file| file.len() > 2000)
    });
    let summary = succeed(LAB, folder, "inspect cut --pgn cut.pgn");
    let games: usize = summary.split(' ').next().unwrap().parse().unwrap();
    assert_eq!(
        fs::read_to_string(folder.join("cut.pgn")).unwrap().matches("[Event ").count(),
        games
    );

    succeed(LAB, folder, &format!("{play} --out cut --games 5 --threads 3"));
    succeed(LAB, folder, &format!("{play} --out whole --games {} --threads 1", games + 5));
    assert_eq!(fs::read(folder.join("cut")).unwrap(), fs::read(folder.join("whole")).unwrap());
    refuse(LAB, folder, "selfplay --out cut.pgn", "cut.pgn: it is not a Farsight game file");
}

#[test]
fn training_learns_resumes_and_gives_what_the_engine_loads() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, train) =
        (folder.path(), "train games --width 64 --epochs 4 --batch 256 --threads 2");
    succeed(LAB, folder, "selfplay --seed 1 --nodes 30 --games 120 --out games");
    let log = succeed(LAB, folder, &format!("{train} --out whole"));
    let losses: Vec<f64> =
        log.lines().filter_map(|line| line.split([' ', ',']).nth(3)?.parse().ok()).collect();
    assert!(losses.len() == 4 && losses[3] < losses[0] / 2.0, "{log}");

    kill_when(folder, &format!("{train} --out cut"), || folder.join("cut/checkpoint").exists());
    succeed(LAB, folder, &format!("{train} --out cut"));
    for file in ["network.nnue", "loss.svg"] {
        assert_eq!(
            fs::read(folder.join("cut").join(file)).unwrap(),
            fs::read(folder.join("whole").join(file)).unwrap()
        );
    }
    refuse(LAB, folder, &format!("{train} --out cut --rate 0.5"), "rate is 0.004, not 0.5");
    fs::write(
        folder.join("cut/checkpoint"),
        &fs::read(folder.join("whole/checkpoint")).unwrap()[..999],
    )
    .unwrap();
    refuse(LAB, folder, &format!("{train} --out cut"), "checkpoint: it is truncated");

    let heir = |keep: &str| {
        let train = "train games --epochs 1 --batch 256 --from whole/network.nnue";
        succeed(LAB, folder, &format!("{train} --keep {keep} --out {keep}"));
        fs::read(folder.join(keep).join("network.nnue")).unwrap()
    };
    let parent = fs::read(folder.join("whole/network.nnue")).unwrap();
    assert!(heir("1") == parent && heir("0.5") != parent);

    succeed(LAB, folder, "fit games --epochs 2 --out fitted.toml");
    let mut engine = Uci::start(folder);
    let mut signatures = vec![engine.signature()];
    for option in [
        "EvalFile value whole/network.nnue",
        "Evaluation value classical",
        "ParamsFile value fitted.toml",
    ] {
        assert_eq!(engine.sync(&format!("setoption name {option}")), "readyok");
        let signature = engine.signature();
        assert!(!signatures.contains(&signature), "{option} changed nothing");
        signatures.push(signature);
    }
}

#[test]
fn a_tuning_run_ends_with_the_same_bytes_after_a_kill_and_on_other_threads() {
    for tuner in [EVOLVE, SPSA] {
        let folder = tempfile::tempdir().unwrap();
        let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap_or_default();
        succeed(LAB, folder.path(), &format!("{tuner} --out whole --threads 1"));
        assert_eq!(read("whole/history.csv").lines().count(), 5);

        kill_when(folder.path(), &format!("{tuner} --out cut --threads 3"), || {
            read("cut/history.csv").lines().count() > 1
        });
        refuse(LAB, folder.path(), &format!("{tuner} --out cut --seed 2"), "seed is 1, not 2");
        fs::write(folder.path().join("other.toml"), "version = 1\ntempo_eg = 1").unwrap();
        refuse(
            LAB,
            folder.path(),
            &format!("{tuner} --out cut --params other.toml"),
            "params is unset",
        );
        succeed(LAB, folder.path(), &format!("{tuner} --out cut --threads 2"));
        for file in ["best.toml", "history.csv", "history.svg", "state.toml"] {
            assert_eq!(read(&format!("cut/{file}")), read(&format!("whole/{file}")));
        }
        assert_eq!(
            Uci::start(folder.path()).sync("setoption name ParamsFile value whole/best.toml"),
            "readyok"
        );
        let damaged = read("cut/state.toml")
            .replace("base = [", "base = [7, ")
            .replace("values = [", "values = [7.0, ");
        fs::write(folder.path().join("cut/state.toml"), damaged).unwrap();
        refuse(LAB, folder.path(), &format!("{tuner} --out cut"), "state.toml is corrupt");
    }
}

#[test]
fn spsa_raises_a_queen_that_is_worth_too_little() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("cheap.toml"),
        "version = 1\nmaterial_queen_mg = 330\nmaterial_queen_eg = 400",
    )
    .unwrap();
    let log = succeed(
        LAB,
        folder.path(),
        "spsa --genes queen --params cheap.toml --iterations 3 --pairs 16 --nodes 30 --nudge 0.2 --rate 0.05 --out run",
    );
    assert!(log.trim().rsplit(' ').next().unwrap().parse::<i32>().unwrap() > 450, "{log}");
}

#[test]
fn an_opening_suite_is_fixed_by_its_seed() {
    let folder = tempfile::tempdir().unwrap();
    let [one, two] = [1, 2].map(|threads| {
        succeed(
            LAB,
            folder.path(),
            &format!("openings unbalanced --count 3 --threads {threads} --out suite.epd"),
        );
        fs::read_to_string(folder.path().join("suite.epd")).unwrap()
    });
    assert_eq!((one.lines().count(), &one), (3, &two));
}

#[test]
fn a_trial_on_the_clock_goes_on_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("try.toml"), "version = 1\nmoves_ahead = 40\nlmp_base = 1\n")
        .unwrap();
    let trial = |rest: &str| {
        succeed(LAB, folder.path(), &format!("trial try.toml --apart --clock 0.01 {rest}"))
    };
    trial("--out resumed --pairs 2");
    let whole = trial("--out whole --pairs 4");
    assert!(whole.starts_with("After 8 games") && whole.contains(" to 40"), "{whole}");
    assert_eq!(trial("--out resumed --pairs 4"), whole);
    refuse(LAB, folder.path(), "trial try.toml --out nodes", "no effect without --clock");
}

#[test]
fn a_model_of_people_is_fitted_measured_and_played() {
    let folder = tempfile::tempdir().unwrap();
    let game = "1500,1600,1-0,a2a3 h7h6 b2b3 g7g6 c2c3 f7f6 d2d3 e7e6 e2e3 d7d6 f2f3 c7c6\n";
    fs::write(
        folder.path().join("games.csv"),
        format!("white_elo,black_elo,result,moves\n{}", game.repeat(40)),
    )
    .unwrap();
    succeed(
        LAB,
        folder.path(),
        "fit-human games.csv --out odd.model --width 48 --second-width 48 --positions 20",
    );
    let report = succeed(LAB, folder.path(), "test-human games.csv --model odd.model --depth 2");
    assert!(report.contains("1200-1599   Farsight   100.0"), "{report}");
    let mut engine = Uci::start(folder.path());
    engine.sync("setoption name UCI_LimitStrength value true\nsetoption name Variety value 0\nsetoption name HumanFile value odd.model");
    assert_eq!(engine.search("position startpos\ngo depth 9").1, "a2a3");
}

#[test]
fn the_speed_of_an_engine_is_given_beside_its_peers() {
    let table = succeed(
        LAB,
        ".".as_ref(),
        &format!("speed {0} {0} --rounds 1 --milliseconds 10", ENGINE.replace(' ', "~")),
    );
    assert!(table.lines().count() == 3 && table.matches(" to ").count() == 1, "{table}");
}
