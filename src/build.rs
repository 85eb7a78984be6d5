//! Chooses the network to embed: the shipped one, or the file that `EVALFILE` names.

use std::{env, path};

fn main() {
    let chosen = env::var("EVALFILE").ok().filter(|file| !file.is_empty());
    let file = path::absolute(chosen.as_deref().unwrap_or("src/eval/nnue/farsight.nnue"));
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!(
        "cargo::rustc-env=FARSIGHT_NETWORK={}",
        file.expect("the path is not empty").display()
    );
}
