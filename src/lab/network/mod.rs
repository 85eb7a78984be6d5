//! Making networks. `learn` plays and trains without end, and `train` fits one set of games. The
//! other files are the trainer that both use.

mod backprop;
pub mod checkpoint;
mod factoriser;
mod gpu;
mod layout;
pub mod learn;
mod loss;
pub mod optimiser;
mod sample;
mod shape_args;
mod tile;
pub mod train;
mod trainer;
pub mod weights;
