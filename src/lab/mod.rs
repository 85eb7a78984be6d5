//! Making the engine better: games, networks, parameters, the model of people and openings.

pub mod games;
mod gpu;
pub mod network;
pub mod openings;
pub mod people;
pub mod speed;
mod support;
pub mod tuning;
