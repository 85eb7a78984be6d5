//! The classical evaluation: a sum of counted features, each times a weight.
//!
//! The terms only count, into a [`Tally`]. The search adds the weights up as they come; fitting and
//! `farsight eval` keep the counts.

mod king;
mod pawns;
mod pieces;

use crate::chess::{Bitboard, ByColor, Changes, Color, Placed, Position, Role};
use crate::params::{EndgameParams, Params, Tapered, Weight, Weights, term};

trait Tally {
    /// Notes `count` of a feature, positive for White.
    fn note(&mut self, weight: Weight, count: i32);

    #[inline(always)]
    fn add(&mut self, side: Color, weight: Weight, count: usize) {
        self.note(weight, side.fold_wb(count as i32, -(count as i32)));
    }
}

struct Sum<'a> {
    weights: &'a Weights,
    total: Tapered,
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn note(&mut self, weight: Weight, count: i32) {
        self.total += self.weights[weight] * count;
    }
}

impl Tally for [i32; Weights::COUNT] {
    fn note(&mut self, weight: Weight, count: i32) {
        self[weight.0] += count;
    }
}

/// White's count less Black's, for each feature in which they differ.
pub fn features(position: &Position) -> impl Iterator<Item = (Weight, i32)> + use<> {
    let mut counts = [0; Weights::COUNT];
    position.placed().for_each(|placed| count_placement(placed, 1, &mut counts));
    count_relations(position, &mut counts);
    (0..).map(Weight).zip(counts).filter(|&(_, count)| count != 0)
}

/// Material and squares, which are kept up move by move.
#[inline(always)]
fn count_placement(Placed { piece, square }: Placed, sign: i32, tally: &mut impl Tally) {
    let count = piece.color().fold_wb(sign, -sign);
    let file = square.file().min(square.file().flip_horizontal()) as usize;
    let rank = piece.color().relative_rank(square.rank()) as usize;
    tally.note(term::SQUARE.at(piece.role_index() * 32 + rank * 4 + file), count);
    if piece.role() != Role::King {
        tally.note(term::MATERIAL.at(piece.role_index()), count);
    }
}

/// Everything that depends on more than one piece.
#[inline(always)]
fn count_relations(position: &Position, tally: &mut impl Tally) {
    tally.add(position.turn(), term::TEMPO.at(0), 1);
    let activity = ByColor::new_with(|side| pieces::count_activity(position, side, tally));
    for side in Color::ALL {
        pawns::count_structure(position, side, &activity[!side].attacks, tally);
        pieces::count_threats(position, side, &activity, tally);
        king::count_shelter(position, side, tally);
        king::count_attack(position, side, &activity, tally);
    }
}

/// How much the middlegame and the endgame value each count in a position.
#[derive(Clone, Copy, Debug)]
pub struct Blend {
    pub mg: i32,
    pub eg: i32,
}

impl Blend {
    const FULL_PHASE: i32 = 24;
    const FULL_SCALE: i32 = 128;
    /// What the two shares add up to, unless the ending is drawish.
    pub const WHOLE: i32 = Self::FULL_PHASE * Self::FULL_SCALE;

    /// `total` is White's lead, which tells whose winning chances to judge.
    pub fn new(position: &Position, total: Tapered, rules: &EndgameParams) -> Self {
        let leader = Color::from_white(total.eg > 0);
        let (strong, weak) = (force(position, leader), force(position, !leader));
        let phase = (strong + weak).min(Self::FULL_PHASE);
        let bishops = position.by_role(Role::Bishop);
        let scale = if position.pieces(leader, Role::Pawn).is_empty() && strong - weak <= 1 {
            rules.scale_no_pawns
        } else if (strong, weak, bishops.count()) == (1, 1, 2)
            && (bishops & Bitboard::DARK_SQUARES).count() == 1
        {
            rules.scale_opposite_bishops
        } else {
            Self::FULL_SCALE
        };
        Self { mg: phase * Self::FULL_SCALE, eg: (Self::FULL_PHASE - phase) * scale }
    }

    pub fn apply(self, value: Tapered) -> i32 {
        let weighted =
            i64::from(value.mg) * i64::from(self.mg) + i64::from(value.eg) * i64::from(self.eg);
        (weighted / i64::from(Self::WHOLE)) as i32
    }
}

/// A side's non-pawn material, counted in minor pieces: 12 at the start.
fn force(position: &Position, side: Color) -> i32 {
    let count = |role| position.pieces(side, role).count() as i32;
    count(Role::Knight) + count(Role::Bishop) + 2 * count(Role::Rook) + 4 * count(Role::Queen)
}

/// The placement total of each position along a line of play.
#[derive(Default)]
pub struct PlacementStack {
    current: Tapered,
    earlier: Vec<Tapered>,
}

impl PlacementStack {
    pub fn reset(&mut self, root: &Position, weights: &Weights) {
        let mut sum = Sum { weights, total: Tapered::default() };
        root.placed().for_each(|placed| count_placement(placed, 1, &mut sum));
        self.current = sum.total;
        self.earlier.clear();
    }

    #[inline(never)]
    pub fn push(&mut self, changes: &Changes, weights: &Weights) {
        let mut sum = Sum { weights, total: self.current };
        let moved = [
            (Some(changes.lifted), -1),
            (changes.also_lifted, -1),
            (Some(changes.landed), 1),
            (changes.also_landed, 1),
        ];
        for (placed, sign) in moved {
            if let Some(placed) = placed {
                count_placement(placed, sign, &mut sum);
            }
        }
        self.earlier.push(std::mem::replace(&mut self.current, sum.total));
    }

    pub fn pop(&mut self) {
        self.current = self.earlier.pop().unwrap_or_default();
    }

    #[inline(never)]
    pub fn evaluate(&self, position: &Position, params: &Params) -> i32 {
        let mut sum = Sum { weights: &params.weights, total: self.current };
        count_relations(position, &mut sum);
        let value = Blend::new(position, sum.total, &params.endgame).apply(sum.total);
        position.turn().fold_wb(value, -value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;

    #[test]
    fn the_features_add_up_to_the_value() {
        let (params, mut stack) = (Params::default(), PlacementStack::default());
        for position in random_positions(10) {
            let total = features(&position).fold(Tapered::default(), |sum, (weight, count)| {
                sum + params.weights[weight] * count
            });
            let for_white = Blend::new(&position, total, &params.endgame).apply(total);
            stack.reset(&position, &params.weights);
            assert_eq!(
                stack.evaluate(&position, &params),
                position.turn().fold_wb(for_white, -for_white)
            );
        }
    }
}
