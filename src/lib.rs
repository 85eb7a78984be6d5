//! Farsight is a UCI chess engine. Its interfaces are the two programs, `farsight` and
//! `farsight-lab`; `docs/architecture.md` is the guide to this source.

mod book;
mod chess;
#[doc(hidden)]
pub mod cli;
mod coach;
mod console;
mod engine;
mod epd;
mod eval;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod human;
mod lab;
mod minimax;
mod parallel;
mod params;
mod pgn;
mod progress;
mod score;
mod search;
mod tablebase;
mod uci;
