//! The squares that a piece attacks.

pub use shakmaty::attacks::{between, king_attacks, knight_attacks, pawn_attacks, ray};
pub use shakmaty::attacks::{bishop_attacks, rook_attacks};
use shakmaty::{Bitboard, Piece, Role, Square};

#[inline(always)]
pub fn queen_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    bishop_attacks(square, occupied) | rook_attacks(square, occupied)
}

#[inline(always)]
pub fn attacks(square: Square, piece: Piece, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => pawn_attacks(piece.color, square),
        Role::Knight => knight_attacks(square),
        Role::Bishop => bishop_attacks(square, occupied),
        Role::Rook => rook_attacks(square, occupied),
        Role::Queen => queen_attacks(square, occupied),
        Role::King => king_attacks(square),
    }
}

/// The diagonals through a square, and its file and rank.
#[inline(always)]
pub fn lines_through(square: Square) -> [Bitboard; 2] {
    static LINES: [[Bitboard; 2]; 64] = {
        let (mut lines, mut index) = ([[Bitboard::EMPTY; 2]; 64], 0);
        while index < 64 {
            let square = Square::ALL[index];
            lines[index] =
                [bishop_attacks(square, Bitboard::EMPTY), rook_attacks(square, Bitboard::EMPTY)];
            index += 1;
        }
        lines
    };
    LINES[square as usize]
}
