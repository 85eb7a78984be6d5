//! The rules of chess and Chess960.
//!
//! shakmaty supplies the vocabulary, the simpler attack tables and the text formats. The position
//! and the move are our own, because the search needs them small and quick to copy.

mod attack_map;
pub mod attacks;
mod fen;
mod forks;
mod game;
mod key_history;
mod keys;
mod mate;
mod movegen;
mod moves;
mod notation;
mod perft;
mod piece;
mod position;
mod see;
#[cfg(test)]
pub mod testing;
mod threats;

pub use attack_map::{AttackMap, Attacks, Blockers, both_sides};
pub use forks::Forks;
pub use game::{Ending, Game, Outcome, Recent, Turn};
pub use key_history::KeyHistory;
pub use keys::{Key, scramble};
pub use movegen::{MAX_MOVES, MoveList, fill_ahead, pawn_attacks, pawn_pushes};
pub use moves::{Move, MoveKind};
pub use notation::move_number;
pub use perft::{MAX_PERFT_DEPTH, divide};
pub use piece::{Piece, Placed, ROLE_NAMES, role_name};
pub use position::{Changes, Position};
pub use see::PieceValues;
pub use shakmaty::{Bitboard, ByColor, CastlingMode, Color, File, Rank, Role, Square};
pub use threats::Threats;
