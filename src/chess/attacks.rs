//! The squares that a piece attacks.
//!
//! Sliders use kindergarten bitboards. Magic bitboards take fewer instructions, but their table is
//! eighty times as large, and the network's rows keep pushing it out of the cache.

pub use shakmaty::attacks::{between, king_attacks, knight_attacks, pawn_attacks, ray};
use shakmaty::{Bitboard, File, Piece, Role, Square};

const A_FILE: u64 = Bitboard::from_file(File::A).0;
/// Multiplying by these gathers the six inner squares of a line in the top six bits: the first for
/// a line with one square on each file, and the second, which is c2 to h7, for the a-file.
const GATHER_FILES: u64 = A_FILE << 1;
const GATHER_RANKS: u64 = 0x0080_4020_1008_0400;

/// The diagonal, the antidiagonal and the rank through each square.
static LINES: [[u64; 3]; 64] = {
    let (mut lines, mut index) = ([[0; 3]; 64], 0);
    while index < 64 * 64 {
        let (from, to) = (index / 64, index % 64);
        let (files, ranks) = (to as i32 % 8 - from as i32 % 8, to as i32 / 8 - from as i32 / 8);
        let square = ((from != to) as u64) << to;
        lines[from][0] |= if files == ranks { square } else { 0 };
        lines[from][1] |= if files == -ranks { square } else { 0 };
        lines[from][2] |= if ranks == 0 { square } else { 0 };
        index += 1;
    }
    lines
};

/// By a slider's place on its line and by the gathered blockers: the whole files that it reaches,
/// and the squares that it reaches on the a-file.
static REACH: [[[u64; 64]; 8]; 2] = {
    let (mut reach, mut index) = ([[[0; 64]; 8]; 2], 0);
    while index < 8 * 64 {
        let (place, inner) = (index / 64, index % 64);
        let on_rank = Bitboard((inner as u64) << 1);
        let on_file = on_rank.flip_diagonal();
        let across = shakmaty::attacks::rook_attacks(Square::ALL[place], on_rank).0 & 0xff;
        let up = shakmaty::attacks::rook_attacks(Square::ALL[8 * place], on_file).0 & A_FILE;
        reach[0][place][inner] = across * A_FILE;
        reach[1][place][gather(on_file.0, GATHER_RANKS)] = up;
        index += 1;
    }
    reach
};

#[inline(always)]
const fn gather(blockers: u64, factor: u64) -> usize {
    (blockers.wrapping_mul(factor) >> 58) as usize
}

#[inline(always)]
fn slide(square: Square, line: u64, occupied: Bitboard) -> Bitboard {
    Bitboard(line & REACH[0][square as usize % 8][gather(occupied.0 & line, GATHER_FILES)])
}

#[inline(always)]
pub fn bishop_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    let [diagonal, antidiagonal, _] = LINES[square as usize];
    slide(square, diagonal, occupied) | slide(square, antidiagonal, occupied)
}

#[inline(always)]
pub fn rook_attacks(square: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (square as usize % 8, square as usize / 8);
    let on_file = REACH[1][rank][gather(occupied.0 >> file & A_FILE, GATHER_RANKS)] << file;
    slide(square, LINES[square as usize][2], occupied) | on_file
}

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
    let [diagonal, antidiagonal, rank] = LINES[square as usize];
    [Bitboard(diagonal | antidiagonal), (Bitboard(rank) | square.file()).without(square)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;

    #[test]
    fn sliders_attack_what_magic_bitboards_say() {
        use shakmaty::attacks as oracle;
        let boards = random_positions(30).map(|position| position.occupied());
        for occupied in boards.chain([Bitboard::EMPTY, Bitboard::FULL]) {
            for square in Square::ALL {
                assert_eq!(
                    bishop_attacks(square, occupied),
                    oracle::bishop_attacks(square, occupied)
                );
                assert_eq!(rook_attacks(square, occupied), oracle::rook_attacks(square, occupied));
            }
        }
    }
}
