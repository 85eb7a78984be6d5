//! What several of the lab's commands need.

pub mod adam;
mod args;
mod lock;
pub mod plot;

pub use args::{fraction, nodes, seed};
pub use lock::{lock, lock_folder};
