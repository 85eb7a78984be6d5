//! The library's public face. All of it is promised for good, so it is small and its types are
//! opaque.

mod coach;
mod engine;
mod error;
mod game;
mod info;
mod limits;
mod person;
mod stop;

pub use coach::{Coach, Mistake};
pub use engine::Engine;
pub use error::Error;
pub use game::ChessGame;
pub use info::{SearchInfo, Variation};
pub use limits::SearchLimits;
pub use person::Person;
pub use stop::StopHandle;
