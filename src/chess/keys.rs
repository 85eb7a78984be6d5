//! Zobrist keys, and repetitions found by comparing them.

use std::collections::HashSet;
use std::ops::{BitXor, BitXorAssign};

use shakmaty::{Bitboard, Square};

use super::{Piece, Placed, Position};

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

/// The keys of the positions that led to the present one, oldest first.
#[derive(Clone, Debug, Default)]
pub struct KeyHistory(Vec<Key>);

impl KeyHistory {
    pub fn push(&mut self, key: Key) {
        self.0.push(key);
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }

    /// The positions that have stood on the board twice, `position` included, and could again.
    pub fn seen_twice(&self, position: &Position) -> Vec<Key> {
        let recent = self.0.iter().rev().take(position.reversible_plies());
        let mut seen = HashSet::from([position.key()]);
        recent.copied().filter(|&key| !seen.insert(key)).collect()
    }

    /// Whether `next`, a move on from `position`, has stood on the board before.
    pub fn occurs_after(&self, position: &Position, next: &Position) -> bool {
        self.0.iter().rev().take(position.reversible_plies()).any(|&key| key == next.key())
    }

    /// Whether the mover has a move that brings back a position of the last `plies` plies. That
    /// needs the opponent's moves since then to cancel out, which is rare and quick to see.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, plies: usize) -> bool {
        let reach = position.reversible_plies().min(plies).min(self.0.len());
        let [.., last] = self.0[..] else { return false };
        let mut their_moves = position.key() ^ last ^ Key::BLACK_TO_MOVE;
        let ago = |plies: usize| self.0[self.0.len() - plies];
        (1..reach.div_ceil(2)).map(|moves| 2 * moves + 1).any(|plies| {
            their_moves ^= ago(plies - 1) ^ ago(plies) ^ Key::BLACK_TO_MOVE;
            their_moves == Key::default() && leads_to(position, ago(plies))
        })
    }

    /// How many plies ago `position` stood on the board before, nearest first.
    pub fn occurrences(&self, position: &Position) -> impl Iterator<Item = usize> {
        let reach = position.reversible_plies().min(self.0.len());
        let key = position.key();
        (2..reach / 2 + 1)
            .map(|moves| 2 * moves)
            .filter(move |ago| self.0[self.0.len() - ago] == key)
    }
}

#[cold]
fn leads_to(position: &Position, key: Key) -> bool {
    position.legal_moves().into_iter().any(|mv| position.likely_key_after(mv) == key)
}

#[cfg(test)]
mod tests {
    use crate::chess::testing::game;

    #[test]
    fn a_repetition_is_seen_one_move_ahead_and_only_within_reach() {
        let can_repeat = |moves, plies| {
            let game = game("k7/8/8/8/8/8/8/1R5K w - -", moves);
            game.history().can_repeat(game.position(), plies)
        };
        assert!(can_repeat("b1c1 a8a7 c1b1", 3) && !can_repeat("b1c1 a8a7 c1b1", 2));
        assert!(can_repeat("b1c1 a8a7 c1d1 a7b7 d1c1 b7b8 c1e1 b8b7 e1c1", 9));
        assert!(!can_repeat("b1c1 a8a7 c1d1", 3) && !can_repeat("b1c1 a8a7 c1d1 a7a6 d1b1", 5));
    }
}
