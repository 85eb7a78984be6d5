//! Zobrist keys.

use std::ops::{BitXor, BitXorAssign};

use shakmaty::{Bitboard, Square};

use super::{Piece, Placed};

/// The exclusive-or of one fixed random number for each fact about a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

/// An empty square has a key of zero.
static PIECES: [Key; Placed::COUNT + 64] = {
    let mut keys = [Key(0); _];
    keys.split_at_mut(Placed::COUNT).0.copy_from_slice(&random_keys::<{ Placed::COUNT }>(1));
    keys
};
static CASTLING_ROOKS: [Key; 64] = random_keys(2);
static EN_PASSANT: [Key; 64] = random_keys(3);

/// A number that looks random for each input: SplitMix64, which can run at compile time.
pub const fn scramble(input: u64) -> u64 {
    let mut x = input.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

const fn random_keys<const N: usize>(stream: u64) -> [Key; N] {
    let mut keys = [Key(0); N];
    let mut i = 0;
    while i < N {
        keys[i] = Key(scramble(stream << 32 | i as u64));
        i += 1;
    }
    keys
}

impl Key {
    pub(super) const BLACK_TO_MOVE: Self = random_keys::<1>(4)[0];

    pub(super) fn piece(placed: Placed) -> Self {
        PIECES[placed.index()]
    }

    pub(super) fn square(piece: Option<Piece>, square: Square) -> Self {
        PIECES[64 * Piece::index_or_empty(piece) + square as usize]
    }

    pub(super) fn castling(rooks: Bitboard) -> Self {
        rooks.into_iter().fold(Self(0), |key, rook| key ^ CASTLING_ROOKS[rook as usize])
    }

    pub(super) fn en_passant(square: Square) -> Self {
        EN_PASSANT[square as usize]
    }
}

impl BitXor for Key {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for Key {
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}
