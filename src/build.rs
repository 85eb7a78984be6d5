//! Chooses the network to embed: the shipped one, or the file that `EVALFILE` names.

use std::{env, path};

fn main() {
    let chosen = env::var("EVALFILE").ok().filter(|file| !file.is_empty());
    // The shipped one is named from the file that includes it, so a moved checkout still builds.
    let file = chosen.map_or(Ok("farsight.nnue".into()), path::absolute);
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!(
        "cargo::rustc-env=FARSIGHT_NETWORK={}",
        file.expect("the path is not empty").display()
    );
}
