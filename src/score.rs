//! What a position is worth, and the two distances that a search counts in.

use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

/// Lets plain integers be added to and taken from a wrapped one.
macro_rules! offset_by_integers {
    ($name:ident) => {
        impl Add<i32> for $name {
            type Output = Self;
            fn add(self, amount: i32) -> Self {
                Self(self.0 + amount)
            }
        }
        impl Sub<i32> for $name {
            type Output = Self;
            fn sub(self, amount: i32) -> Self {
                Self(self.0 - amount)
            }
        }
        impl AddAssign<i32> for $name {
            fn add_assign(&mut self, amount: i32) {
                self.0 += amount;
            }
        }
        impl SubAssign<i32> for $name {
            fn sub_assign(&mut self, amount: i32) {
                self.0 -= amount;
            }
        }
    };
}

/// How many plies a node lies below the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ply(u8);

impl Ply {
    pub const ROOT: Self = Self(0);
    pub const MAX: Self = Self(160);

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn get(self) -> i32 {
        self.0 as i32
    }

    pub const fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// This many plies further on, within the limit.
    pub fn plus(self, plies: i32) -> Self {
        Self((self.get() + plies).clamp(0, Self::MAX.get()) as u8)
    }

    pub const fn previous(self) -> Self {
        Self(self.0 - 1)
    }
}

/// How many plies remain to be searched in full. At zero and below, only noisy moves are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(pub i32);

impl Depth {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const MAX: Self = Self(128);
}

offset_by_integers!(Depth);

/// A value for the side to move. A pawn is worth about 100; mates count from the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

/// A score whose mate counts from the node that stored it, so that it holds on any path there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtScore(pub i16);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITY: Self = Self(31_000);
    /// The lead that multiplies the odds of winning by e. Fitting and training both use it, which
    /// keeps the two evaluations and the search's margins on one scale.
    pub const LOGISTIC_SCALE: f32 = 200.0;

    const MATE: i32 = 30_000;
    const TABLEBASE_WIN: i32 = 25_000;
    const MAX_EVAL: i32 = 20_000;

    /// An estimate, kept clear of the proven results.
    pub fn from_eval(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_EVAL, Self::MAX_EVAL))
    }

    pub const fn mated_at(ply: Ply) -> Self {
        Self(ply.get() - Self::MATE)
    }

    pub const fn mating_at(ply: Ply) -> Self {
        Self(Self::MATE - ply.get())
    }

    pub const fn tablebase_win_at(ply: Ply) -> Self {
        Self(Self::TABLEBASE_WIN - ply.get())
    }

    pub const fn get(self) -> i32 {
        self.0
    }

    /// Whether this is a proven win or loss, to which margins mean nothing.
    pub const fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_EVAL
    }

    pub const fn is_loss(self) -> bool {
        self.0 < -Self::MAX_EVAL
    }

    /// Moves until mate, negative for the side being mated.
    pub fn mate_in(self) -> Option<i32> {
        self.plies_to_mate().map(|plies| self.0.signum() * ((plies + 1) / 2))
    }

    /// How far from the root the mate lies, whichever side gives it.
    pub(crate) fn plies_to_mate(self) -> Option<i32> {
        (self.0.abs() > Self::TABLEBASE_WIN).then(|| Self::MATE - self.0.abs())
    }

    /// The result to be expected, from 0 to 1.
    pub fn expectation(self) -> f32 {
        expectation(self.0 as f32)
    }

    /// Halfway to `other`, unless either is proven.
    pub fn halfway_to(self, other: Self) -> Self {
        if self.is_decisive() || other.is_decisive() { self } else { Self((self.0 + other.0) / 2) }
    }

    pub fn to_tt(self, ply: Ply) -> TtScore {
        TtScore(self.sooner_by(ply.get()).0 as i16)
    }

    pub fn from_tt(stored: TtScore, ply: Ply) -> Self {
        Self(stored.0.into()).sooner_by(-ply.get())
    }

    fn sooner_by(self, plies: i32) -> Self {
        if self.is_decisive() { self + self.0.signum() * plies } else { self }
    }
}

/// What a score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Nothing,
    /// The true score is this or more.
    Lower,
    /// The true score is this or less.
    Upper,
    Exact,
}

impl Bound {
    pub fn from_bits(bits: u64) -> Self {
        match bits & 3 {
            0 => Self::Nothing,
            1 => Self::Lower,
            2 => Self::Upper,
            _ => Self::Exact,
        }
    }

    /// Whether `score`, with this bound, proves that the truth lies on its side of `mark`.
    #[inline(always)]
    pub fn proves(self, score: Score, mark: Score) -> bool {
        let needed = if score >= mark { Self::Lower } else { Self::Upper };
        self as u8 & needed as u8 != 0
    }
}

/// The result to be expected, from 0 to 1, with a lead in units of score.
pub fn expectation(lead: f32) -> f32 {
    1.0 / (1.0 + (-lead / Score::LOGISTIC_SCALE).exp())
}

offset_by_integers!(Score);

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sub for Score {
    type Output = i32;

    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_count_in_moves() {
        assert_eq!(Score::mating_at(Ply(1)).mate_in(), Some(1));
        assert_eq!(Score::mating_at(Ply(5)).mate_in(), Some(3));
        assert_eq!(Score::mated_at(Ply(4)).mate_in(), Some(-2));
        assert_eq!(Score::tablebase_win_at(Ply(0)).mate_in(), None);
        assert_eq!(Score::from_eval(i32::MAX).mate_in(), None);
    }

    #[test]
    fn a_stored_mate_keeps_its_distance_from_the_node() {
        let moved = |score: Score| Score::from_tt(score.to_tt(Ply(3)), Ply(7));
        assert_eq!(moved(Score::mating_at(Ply(6))), Score::mating_at(Ply(10)));
        assert_eq!(moved(Score::mated_at(Ply(5))), Score::mated_at(Ply(9)));
        assert_eq!(moved(Score::from_eval(-50)), Score::from_eval(-50));
    }
}
