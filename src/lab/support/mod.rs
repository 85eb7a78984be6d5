//! What several of the lab's commands need.

pub mod adam;
mod args;
mod lock;
pub mod moments;
pub mod peer;
pub mod plot;
pub mod statistics;

pub use args::{fraction, nodes, seed};
pub use lock::{lock, lock_folder};
