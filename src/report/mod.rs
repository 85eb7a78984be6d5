//! A review as people and programs get it: a page, JSON, a summary in words, and puzzles.

mod dossier;
mod lesson;
mod puzzles;
mod summary;

use anyhow::Result;
pub use dossier::Dossier;
pub use puzzles::{puzzles_csv, puzzles_pgn};
pub use summary::summary;

use crate::coach::{Brief, Review};
use crate::pgn::PgnGame;

pub struct Reviewed {
    pub record: PgnGame,
    pub brief: Brief,
    pub review: Review,
}

/// One file that needs no network. Its script draws the dossier, and sets all its words as text.
pub fn page(dossier: &Dossier) -> Result<String> {
    // In JSON a `<` stands only within strings. Escaped, it cannot end the element that holds them.
    let data = serde_json::to_string(dossier)?.replace('<', "\\u003c");
    let scripts = [
        include_str!("page/dom.js"),
        include_str!("page/board.js"),
        include_str!("page/graph.js"),
        include_str!("page/lessons.js"),
        include_str!("page/player.js"),
        include_str!("page/viewer.js"),
    ];
    Ok(format!(
        include_str!("page/page.html"),
        style = include_str!("page/page.css"),
        pieces = include_str!("page/pieces.svg"),
        script = scripts.concat(),
        data = data,
    ))
}
