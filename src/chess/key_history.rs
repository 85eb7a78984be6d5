//! Repetitions, found by comparing keys.

use std::collections::HashSet;

use super::{Key, Position};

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
