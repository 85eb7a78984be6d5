//! The neural evaluation: an efficiently updatable network (NNUE).
//!
//! Each side sees the board as 768 inputs (whose piece, which role, which square), turned so that
//! it plays up the board with its king on the left half. Where that king stands chooses a king
//! bucket, and each bucket has its own weights for those inputs. They are summed into an
//! accumulator for each side. The motifs on the board, such as threats and passed pawns, are added
//! to its first units. The sums are clipped and squared (SCReLU), and weighed into the value by an
//! output bucket, which the number of pieces chooses.

mod accumulator;
pub mod file;
mod kernels;
mod motifs;
mod network;
mod packing;
mod refresh_cache;
mod shape;
mod survey;

pub use accumulator::AccumulatorStack;
pub use motifs::{MOTIF_SIZES, MOTIFS, NEWER_MOTIFS};
pub use network::Network;
pub use shape::{KingBuckets, MAX_MOTIF_WEIGHT, Perspective, SCALE, Shape, TILE};
pub use survey::MotifList;
