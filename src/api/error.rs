//! What can go wrong.

/// Why a position or a move was refused, or memory could not be had.
///
/// ```
/// use farsight::shakmaty::{Move, Square};
///
/// let too_soon = Move::Castle { king: Square::E1, rook: Square::H1 };
/// let error = farsight::ChessGame::new().play(too_soon).unwrap_err();
/// assert_eq!(error.to_string(), "the move e1g1 is illegal");
/// ```
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(super) String);
