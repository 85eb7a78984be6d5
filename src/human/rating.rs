//! A playing strength, on roughly Lichess's scale.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rating(i32);

impl Rating {
    pub const RANGE: RangeInclusive<i32> = 400..=2800;
    /// The `Skill Level` that stands for full strength.
    pub const TOP_LEVEL: i32 = 20;

    /// The nearest rating in range.
    pub fn new(elo: i32) -> Self {
        Self(elo.clamp(*Self::RANGE.start(), *Self::RANGE.end()))
    }

    /// The levels below the top one divide the range evenly.
    pub fn from_level(level: i32) -> Option<Self> {
        let step = (Self::RANGE.end() - Self::RANGE.start()) / Self::TOP_LEVEL;
        (level < Self::TOP_LEVEL).then(|| Self::new(Self::RANGE.start() + step * level))
    }

    pub fn get(self) -> i32 {
        self.0
    }

    /// From -2 to 2, as the fitted models take it.
    pub fn centred(self) -> f32 {
        (self.0 - 1600) as f32 / 600.0
    }
}
