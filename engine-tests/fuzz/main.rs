//! Runs one of `farsight::fuzz`'s targets under libFuzzer. The folder that it runs in names the
//! target, and holds its corpus.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use farsight::fuzz::{TARGETS, FuzzTarget};

static TARGET: LazyLock<FuzzTarget> = LazyLock::new(|| {
    let folder = env::current_dir().expect("there is a folder");
    let target = TARGETS.into_iter().find(|target| folder.ends_with(target.name));
    target.expect("the folder is named after a target")
});

libfuzzer_sys::fuzz_target!(
    init: fs::write("corpus/seed", (TARGET.seed)()).expect("the corpus can be written to"),
    |bytes: &[u8]| {
        (TARGET.feed)(bytes, Path::new("scratch"));
    }
);
