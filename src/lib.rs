//! Farsight is a UCI chess engine. This library offers its search, its model of how people
//! play and its coach, on the types of [`shakmaty`]. Leave out the two programs and their dependencies with
//! `default-features = false`.
//!
//! ```
//! use farsight::{ChessGame, Engine, Person, SearchLimits};
//!
//! let mut game = ChessGame::new();
//! let found = Engine::new()?.search(&game, &SearchLimits::new().depth(8));
//! game.play(found.best_move().expect("the game is not over"))?;
//!
//! let reply = Person::new(1500).choose(&game).expect("the game is not over");
//! game.play(reply)?;
//! # Ok::<(), farsight::Error>(())
//! ```
//!
//! `docs/architecture.md` is the guide to the source.

#![deny(missing_docs)]
// Much of what the modules offer is there for the programs.
#![cfg_attr(not(feature = "lab"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "cli")]
mod book;
mod chess;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod coach;
#[cfg(feature = "cli")]
mod console;
mod cpu;
#[cfg(feature = "cli")]
mod engine;
#[cfg(feature = "cli")]
mod epd;
mod eval;
mod files;
#[cfg(all(feature = "lab", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzz;
mod human;
#[cfg(feature = "lab")]
mod lab;
mod memory;
#[cfg(feature = "cli")]
mod minimax;
mod parallel;
mod params;
#[cfg(feature = "cli")]
mod pgn;
#[cfg(feature = "cli")]
mod progress;
mod random;
#[cfg(feature = "cli")]
mod report;
mod request;
mod score;
mod search;
#[cfg(feature = "cli")]
mod table;
mod tablebase;
#[cfg(feature = "cli")]
mod uci;

pub use api::{
    ChessGame, Coach, Engine, Error, Mistake, Person, SearchInfo, SearchLimits, StopHandle,
    Variation,
};
pub use coach::Tactic;
pub use shakmaty;
