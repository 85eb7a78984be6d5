//! What each move is likely to bring against a person, who may miss its point.

use super::Reviewer;
use crate::chess::{Game, Move, Outcome};
use crate::human::{Human, Persona};
use crate::request::Clock;
use crate::score::Score;

/// Replies are followed from the likeliest down, until they cover this share.
const REPLIES_COVERED: f32 = 0.93;
/// The position after a reply gets this share of a move's nodes.
const REPLY_SHARE: f32 = 0.2;

pub struct Prospect {
    pub mv: Move,
    /// The chance that the person plays it.
    pub probability: f32,
    /// With best play by both sides.
    pub score: Score,
    /// The points to expect, from 0 to 1, once the opponent has replied as people do.
    pub expected: f32,
}

/// Every legal move, the likeliest first.
pub fn prospects(
    reviewer: &mut Reviewer,
    human: &mut Human,
    game: &Game,
    persona: Persona,
    clock: Option<Clock>,
) -> Vec<Prospect> {
    let opponent = Persona {
        rating: persona.opponent.unwrap_or(persona.rating),
        opponent: Some(persona.rating),
        ..persona
    };
    let mover = game.position().turn();
    let points = |outcome: Outcome| f32::from(outcome.half_points(mover)) / 2.0;
    let mut prospects = Vec::new();
    for (mv, probability) in human.probabilities(game, persona, clock) {
        let (score, after) = (reviewer.after(game, mv, 1.0).0, game.after(mv));
        let (mut covered, mut sum) = (0.0, 0.0);
        if let Some(ending) = after.ending() {
            (covered, sum) = (1.0, points(ending.outcome()));
        }
        for (reply, chance) in human.probabilities(&after, opponent, None) {
            if covered >= REPLIES_COVERED {
                break;
            }
            let (lead, end) = (-reviewer.after(&after, reply, REPLY_SHARE).0, after.after(reply));
            let estimate = || human.model.expected_result(end.position(), lead, persona.rating);
            sum += chance * end.ending().map_or_else(estimate, |ending| points(ending.outcome()));
            covered += chance;
        }
        prospects.push(Prospect { mv, probability, score, expected: sum / covered });
    }
    prospects
}
