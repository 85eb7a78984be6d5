//! Imports run one way: a module uses only those on lower floors.

use std::fs;
use std::path::Path;

const FLOORS: [&[&str]; 10] = [
    &["files", "parallel", "progress"],
    &["chess", "score"],
    &["params"],
    &["book", "epd", "eval", "minimax", "pgn", "tablebase"],
    &["search"],
    &["human"],
    &["coach", "engine"],
    &["console", "lab", "uci"],
    &["cli"],
    &["fuzz"],
];

fn sources(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap_or_default(),
    }
}

#[test]
fn modules_import_only_from_below() {
    let floor = |module: &str| {
        FLOORS
            .iter()
            .position(|modules| modules.contains(&module))
            .unwrap_or_else(|| panic!("{module} has no floor"))
    };
    let declared = include_str!("../src/lib.rs")
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    for module in declared {
        let text = sources(&Path::new("src").join(module));
        assert!(!text.is_empty());
        for path in text.split("crate::").skip(1) {
            let names = match path.strip_prefix('{') {
                Some(list) => list.split('}').next().unwrap(),
                None => path.split(|c: char| !c.is_alphanumeric()).next().unwrap(),
            };
            for used in names.split(',').map(str::trim) {
                assert!(used == module || floor(used) < floor(module), "{module} imports {used}");
            }
        }
    }
}
