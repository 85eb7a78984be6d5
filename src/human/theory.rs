//! Opening theory as people know it: how often players of each rating chose each move in the
//! positions that come up again and again.

use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position as _};

use super::rating::Rating;
use crate::chess::{Move, Position};

/// Players are counted in classes of this many rating points.
const CLASS_POINTS: i32 = 200;
/// First the players of about the same level are consulted, and then those of nearly the same. For
/// each: how many points away a player still counts, and how many games the earlier belief is worth.
const CIRCLES: [(f32, f32); 2] = [(400.0, 8.0), (130.0, 16.0)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Precedent {
    /// The position's Polyglot key, which no release changes.
    pub key: u64,
    pub mv: u16,
    pub class: u8,
}

impl Precedent {
    pub fn new(position: &Position, mv: Move, rating: Rating) -> Self {
        Self {
            key: polyglot_key(position),
            mv: mv.bits(),
            class: (rating.get() / CLASS_POINTS) as u8,
        }
    }
}

/// Each precedent with its number of games, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Theory(pub Vec<(Precedent, u16)>);

impl Theory {
    /// Moves the `chances` of these moves towards what people did, the further the more games
    /// there are.
    pub fn consult(
        &self,
        position: &Position,
        rating: Rating,
        moves: &[Move],
        chances: &mut [f32],
    ) {
        let key = polyglot_key(position);
        let from = self.0.partition_point(|(precedent, _)| precedent.key < key);
        let known = self.0[from..].iter().take_while(|(precedent, _)| precedent.key == key);
        for (reach, belief) in CIRCLES {
            chances.iter_mut().for_each(|chance| *chance *= belief);
            for (Precedent { mv, class, .. }, games) in known.clone() {
                let away =
                    (i32::from(*class) * CLASS_POINTS + CLASS_POINTS / 2 - rating.get()) as f32;
                if let Some(index) = moves.iter().position(|other| other.bits() == *mv) {
                    chances[index] += f32::from(*games) * (-0.5 * (away / reach).powi(2)).exp();
                }
            }
            super::normalise(chances);
        }
    }
}

fn polyglot_key(position: &Position) -> u64 {
    position.to_shakmaty().zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::uci;

    #[test]
    fn many_games_of_the_same_rating_count_most() {
        let start = Position::default();
        let moves = ["e2e4", "d2d4"].map(|text| uci(&start, text));
        let first = |games: [u16; 2], elo, position: &Position| {
            let by = |index: usize, elo| {
                (Precedent::new(&start, moves[index], Rating::new(elo)), games[index])
            };
            let mut chances = [0.5; 2];
            Theory(vec![by(0, 1100), by(1, 2100)]).consult(
                position,
                Rating::new(elo),
                &moves,
                &mut chances,
            );
            chances[0]
        };
        assert!(first([900, 900], 1100, &start) > 0.95 && first([900, 900], 2100, &start) < 0.05);
        assert!((0.5..0.65).contains(&first([1, 0], 1100, &start)));
        assert_eq!(first([900, 0], 1100, &start.pass()), 0.5);
    }
}
