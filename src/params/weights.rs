//! The weights of the classical evaluation. Their values are in `classical.toml`.

use std::ops::{Add, AddAssign, Index, IndexMut, Mul, RangeInclusive};

use super::{Group, Slot, Spec};
use crate::chess::ROLE_NAMES;

/// A value for the middlegame and one for the endgame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tapered {
    pub mg: i32,
    pub eg: i32,
}

impl Add for Tapered {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { mg: self.mg + other.mg, eg: self.eg + other.eg }
    }
}

impl AddAssign for Tapered {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::iter::Sum for Tapered {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::default(), Add::add)
    }
}

impl Mul<i32> for Tapered {
    type Output = Self;

    fn mul(self, count: i32) -> Self {
        Self { mg: self.mg * count, eg: self.eg * count }
    }
}

/// What a term's weights are indexed by.
#[derive(Clone, Copy, Debug)]
enum TermShape {
    Single,
    /// Pawn to queen.
    Roles,
    /// A number below this one.
    Counts(usize),
    /// For pawn to king, the squares of files a to d; the other wing mirrors them.
    RoleSquares,
}

impl TermShape {
    const fn len(self) -> usize {
        match self {
            Self::Single => 1,
            Self::Roles => 5,
            Self::Counts(count) => count,
            Self::RoleSquares => 6 * 32,
        }
    }

    fn suffix(self, index: usize) -> String {
        match self {
            Self::Single => String::new(),
            Self::Roles => format!("_{}", ROLE_NAMES[index]),
            Self::Counts(_) => format!("_{index}"),
            Self::RoleSquares => {
                format!(
                    "_{}_{}{}",
                    ROLE_NAMES[index / 32],
                    ['a', 'b', 'c', 'd'][index % 4],
                    index % 32 / 4 + 1
                )
            }
        }
    }
}

/// A feature of a position, and the run of weights that price it.
#[derive(Clone, Debug)]
pub struct Term {
    name: &'static str,
    first: usize,
    shape: TermShape,
    range: RangeInclusive<i32>,
}

impl Term {
    /// The weight at `index`; the last one serves for all beyond it.
    #[inline(always)]
    pub fn at(&self, index: usize) -> Weight {
        Weight(self.first + index.min(self.shape.len() - 1))
    }

    pub fn name(&self) -> String {
        self.name.to_lowercase()
    }

    pub fn weights(&self) -> impl Iterator<Item = Weight> + use<> {
        (self.first..self.first + self.shape.len()).map(Weight)
    }
}

/// The place of one weight among [`Weights`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight(pub usize);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights([Tapered; Self::COUNT]);

impl Weights {
    pub const COUNT: usize = term::END;
    pub(super) const ZERO: Self = Self([Tapered { mg: 0, eg: 0 }; Self::COUNT]);
}

impl Index<Weight> for Weights {
    type Output = Tapered;

    fn index(&self, weight: Weight) -> &Tapered {
        &self.0[weight.0]
    }
}

impl IndexMut<Weight> for Weights {
    fn index_mut(&mut self, weight: Weight) -> &mut Tapered {
        &mut self.0[weight.0]
    }
}

pub(super) fn specs() -> impl Iterator<Item = Spec> {
    term::ALL.iter().flat_map(|term| {
        term.weights().enumerate().flat_map(|(index, weight)| {
            [("mg", Slot::Middlegame(weight)), ("eg", Slot::Endgame(weight))].map(
                |(phase, slot)| Spec {
                    aliases: &[],
                    name: format!("{}{}_{phase}", term.name(), term.shape.suffix(index)),
                    group: Group::Classical,
                    range: term.range.clone(),
                    slot,
                },
            )
        })
    })
}

/// Lays the terms out one after another.
macro_rules! terms {
    ($($(#[$doc:meta])* $name:ident: $shape:expr, $range:expr;)*) => {
        terms!(@from 0; $($(#[$doc])* $name: $shape, $range;)*);
        pub const ALL: &[Term] = &[$($name),*];
    };
    (@from $first:expr; $(#[$doc:meta])* $name:ident: $shape:expr, $range:expr; $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: Term = Term { name: stringify!($name), first: $first, shape: $shape, range: $range };
        terms!(@from $name.first + $name.shape.len(); $($rest)*);
    };
    (@from $first:expr;) => { pub(super) const END: usize = $first; };
}

/// Ranks count from 0 at the owner's side of the board.
pub mod term {
    use super::Term;
    use super::TermShape::{Counts, RoleSquares, Roles, Single};

    terms! {
        MATERIAL: Roles, 0..=2500;
        SQUARE: RoleSquares, -400..=400;
        /// Having the move.
        TEMPO: Single, -100..=100;

        DOUBLED_PAWN: Single, -200..=200;
        ISOLATED_PAWN: Single, -200..=200;
        /// A pawn with no other on the files beside it that could come to its defence.
        BACKWARD_PAWN: Single, -200..=200;
        /// By rank: a pawn that another defends, and one with another at its side.
        DEFENDED_PAWN: Counts(7), -400..=400;
        PHALANX_PAWN: Counts(7), -400..=400;
        /// By rank: a passed pawn, one with a piece in its way, and one whose path is clear and
        /// safe.
        PASSED_PAWN: Counts(7), -500..=500;
        BLOCKED_PASSER: Counts(7), -500..=500;
        FREE_PASSER: Counts(7), -500..=500;
        /// By rank, for each step from a king to the square ahead of a passed pawn.
        PASSER_OWN_KING: Counts(7), -100..=100;
        PASSER_ENEMY_KING: Counts(7), -100..=100;
        /// A passed pawn that a lone king cannot catch.
        UNSTOPPABLE_PASSER: Single, -100..=1000;

        /// By the number of squares reached that no enemy pawn attacks.
        KNIGHT_MOBILITY: Counts(9), -300..=300;
        BISHOP_MOBILITY: Counts(12), -300..=300;
        ROOK_MOBILITY: Counts(13), -300..=300;
        QUEEN_MOBILITY: Counts(20), -300..=300;
        BISHOP_PAIR: Single, -100..=300;
        /// For each of its own pawns on a bishop's shade.
        BISHOP_PAWNS: Single, -50..=50;
        /// A minor piece in the enemy's half that a pawn defends and no pawn can chase.
        OUTPOST: Counts(2), -200..=200;
        MINOR_BEHIND_PAWN: Single, -100..=100;
        /// A rook on a file with none of its own pawns, by the number of enemy pawns there.
        ROOK_FILE: Counts(2), -200..=200;

        /// By victim: attacked by a pawn, a minor piece or a rook, or attacked and undefended.
        PAWN_THREAT: Roles, -300..=300;
        MINOR_THREAT: Roles, -300..=300;
        ROOK_THREAT: Roles, -300..=300;
        HANGING: Roles, -300..=300;
        /// A piece that a safe pawn push would attack.
        PUSH_THREAT: Single, -100..=100;

        /// On each of the three files at the king: the ranks to the nearest own pawn ahead, and
        /// to the nearest enemy pawn. The last weight is for none near.
        KING_SHELTER: Counts(5), -300..=300;
        KING_STORM: Counts(6), -300..=300;
        /// By attacker, for each square next to the enemy king that it attacks.
        KING_ATTACK: Roles, -100..=100;
        /// By the number of pieces that attack such squares, while their queen is on the board.
        KING_ATTACKERS: Counts(5), -500..=500;
        /// By the number of those squares that only the king defends.
        KING_WEAK_SQUARES: Counts(5), -500..=500;
        /// By attacker, a check from a square where it cannot be taken.
        SAFE_CHECK: Roles, -300..=300;
    }
}
