//! Whether a player notices a forcing move: a capture, a promotion or a check.
//!
//! The chance is a logistic function of the features below. A careless look at the lines misses
//! every such move that is not nearly sure to be noticed.

use super::profile::RatingProfile;
use super::rating::Rating;
use super::{dot, logistic};
use crate::chess::{Move, Position, Recent, Role, attacks};

pub const ATTENTION_FEATURES: usize = 17;
/// The features of rating and of depth come first.
pub const MAIN_FEATURES: usize = 4;
pub type AttentionFeatures = [f32; ATTENTION_FEATURES];

pub const ATTENTION_FEATURE_NAMES: [&str; ATTENTION_FEATURES] = [
    "always",
    "rating",
    "plies deep",
    "plies deep times rating",
    "distance",
    "diagonal",
    "backwards",
    "guard pinned or drawn away",
    "line opened",
    "crowded board",
    "against the king",
    "against the queen",
    "takes no piece",
    "several attackers",
    "attacker just moved",
    "takes what just moved",
    "far from the last move",
];

/// A move somewhere in a line that began at `root`.
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    pub root: &'a Position,
    pub position: &'a Position,
    pub recent: Recent,
    pub ply: usize,
    pub mv: Move,
}

impl Sighting<'_> {
    /// Whether it takes back, or takes a queen, on the board as it stands.
    fn is_obvious_capture(&self) -> bool {
        let takes_back = self.recent.taken_on() == Some(self.mv.to());
        self.ply == 0 && (takes_back || self.position.victim(self.mv) == Some(Role::Queen))
    }

    /// None for a move that is not forcing, and for an answer to a check: those are always seen.
    pub fn features(&self, rating: Rating) -> Option<AttentionFeatures> {
        let Self { root, position, recent, ply, mv } = *self;
        let checks = position.play(mv).in_check();
        if position.in_check() || !checks && !position.is_noisy(mv) {
            return None;
        }
        let (us, from, to) = (position.turn(), mv.from(), mv.to());
        let on_target =
            |board: &Position, side| board.attackers(to, board.occupied()) & board.by_color(side);
        let guards = on_target(position, !us);
        let unguarded = guards.count() < on_target(root, !us).count()
            && root.piece_at(to) == position.piece_at(to)
            || guards.intersects(position.pass().pinned());
        // The mind's eye fades quickly at first, and then more slowly.
        let depth = (ply as f32).sqrt();
        let flag = f32::from;
        Some([
            1.0,
            rating.centred(),
            depth,
            depth * rating.centred(),
            from.distance(to) as f32 / 4.0,
            flag(from.file().distance(to.file()) == from.rank().distance(to.rank())),
            flag(us.relative_rank(to.rank()) < us.relative_rank(from.rank())),
            flag(unguarded),
            flag(attacks::between(from, to).intersects(root.occupied())),
            position.occupied().count() as f32 / 16.0 - 1.0,
            flag(checks),
            flag(position.victim(mv) == Some(Role::Queen)),
            flag(
                position.victim(mv).is_none_or(|victim| victim == Role::Pawn)
                    && mv.promotion().is_none(),
            ),
            flag(on_target(position, us).more_than_one()),
            flag(recent.before.is_some_and(|own| own.to() == from)),
            flag(recent.last.is_some_and(|last| last.to() == to)),
            recent.last.map_or(2, |last| last.to().distance(to)) as f32 / 4.0,
        ])
    }
}

pub fn chance_to_notice(weights: &AttentionFeatures, features: &AttentionFeatures) -> f32 {
    logistic(dot(weights, features))
}

/// One player's attention while choosing one move.
#[derive(Clone, Copy)]
pub struct Attention<'a> {
    pub weights: &'a AttentionFeatures,
    pub rating: Rating,
    pub profile: RatingProfile,
    /// Otherwise nothing is missed.
    pub careless: bool,
}

impl Attention<'_> {
    pub fn notices(&self, sighting: Sighting) -> bool {
        !self.careless || self.chance(sighting) >= self.profile.sure_to_notice
    }

    /// How likely a person is to notice the move.
    pub fn chance(&self, sighting: Sighting) -> f32 {
        let Some(features) = sighting.features(self.rating) else { return 1.0 };
        let bonus = f32::from(sighting.is_obvious_capture()) * self.profile.obvious_capture_bonus;
        logistic(dot(self.weights, &features) + self.profile.alertness + bonus)
    }
}
