//! From the player's thoughts to the chance of each move.

use super::choice::{self, highest};
use super::policy::softmax;
use super::thought::{CandidateMove, HOPELESS, Thoughts};
use super::{Human, Persona, Rating};
use crate::chess::Game;

const SHORT_GAME_PLIES: u32 = 20;

impl Human {
    /// The chance that each of the moves is played.
    pub fn chances(&self, game: &Game, thoughts: &Thoughts, persona: Persona) -> Vec<f32> {
        let (position, profile) = (game.position(), persona.profile(&self.params.human));
        let fitted = self.fitted_chances(game, thoughts, persona.rating, profile.doubt);
        let best = highest(&thoughts.moves, |it| it.careful.score);
        let losses =
            Vec::from_iter(thoughts.moves.iter().map(|it| (best - it.careful.score).max(0)));
        let temperature = (persona.chance() * profile.temperature).max(1e-6);
        let tempered = |logits: Vec<f32>| {
            let mut chances = Vec::from_iter(logits.into_iter().map(|logit| logit / temperature));
            softmax(&mut chances);
            chances
        };
        let aversion = |loss: i32| {
            profile.aversion * (loss.min(HOPELESS) - profile.tolerated_loss).max(0) as f32
        };
        let mut logits = penalised(&fitted, &losses, aversion);
        share_among_others(&fitted, &mut logits, 1.0 - profile.firmness);
        let mut chances = tempered(logits);
        if super::faces_bare_king(position) {
            // In the drill any step towards mate outweighs taste, and a quicker mate all the more.
            let params = &self.params.human;
            let aversion =
                if best.is_decisive() { params.drill_mate_aversion } else { params.drill_aversion };
            let drill =
                tempered(penalised(&fitted, &losses, |loss| (loss * aversion) as f32 / 100.0));
            let share = if persona.variety == 0 {
                profile.drill_share.round()
            } else {
                profile.drill_share
            };
            blend(&mut chances, drill, share);
        }
        // A beginner now and then moves without a thought. Too few of their games exist to show it.
        let any = vec![1.0 / fitted.len() as f32; fitted.len()];
        blend(&mut chances, any, (profile.random_move_share * persona.chance()).min(1.0));
        chances
    }

    /// What people do who have seen as much.
    fn fitted_chances(
        &self,
        game: &Game,
        thoughts: &Thoughts,
        rating: Rating,
        doubt: f32,
    ) -> Vec<f32> {
        let features = choice::features(game, thoughts);
        let mut fitted = Vec::from_iter(features.iter().map(|it| self.model.choice.logit(it)));
        softmax(&mut fitted);
        doubt_the_favourite(&mut fitted, doubt);
        let moves = Vec::from_iter(thoughts.moves.iter().map(|it| it.mv));
        // Collections leave out most very short games. So early mates are far rarer in them than in
        // life, and of a position with a mate they hold mainly the games in which it was missed.
        let mates = |it: &CandidateMove| it.careful.score.mate_in() == Some(1);
        if thoughts.moves.iter().any(mates) {
            let odds =
                1.0 + SHORT_GAME_PLIES.saturating_sub(game.position().ply_number()) as f32 / 3.0;
            let of_mates = fitted.iter_mut().zip(&thoughts.moves).filter(|(_, it)| mates(it));
            of_mates.for_each(|(chance, _)| *chance *= odds);
        } else {
            self.model.theory.consult(game.position(), rating, &moves, &mut fitted);
        }
        fitted
    }
}

/// In games that it has not seen, the network is too sure of a clear favourite. This takes a `share`
/// off the log-odds of a move that is likelier than all the others together.
fn doubt_the_favourite(chances: &mut [f32], share: f32) {
    if let Some(favourite) = chances.iter_mut().find(|chance| **chance > 0.5) {
        *favourite *= ((1.0 - *favourite).max(1e-6) / *favourite).powf(share);
    }
    super::normalise(chances);
}

/// The logarithms of the chances, less a penalty for what each move falls short of the best.
fn penalised(chances: &[f32], losses: &[i32], penalty: impl Fn(i32) -> f32) -> Vec<f32> {
    chances
        .iter()
        .zip(losses)
        .map(|(chance, &loss)| chance.max(1e-12).ln() - penalty(loss))
        .collect()
}

/// The fit knows how often people play the favourite. But they see what this player does not, so
/// their other moves are better than a draw among the rest would be. With a `share` of 1 the
/// favourite keeps its fitted chance, and the penalties only move chances among the others.
fn share_among_others(fitted: &[f32], logits: &mut [f32], share: f32) {
    let Some(favourite) = (0..fitted.len()).max_by(|&a, &b| fitted[a].total_cmp(&fitted[b])) else {
        return;
    };
    let others = || (0..fitted.len()).filter(|&index| index != favourite);
    let before: f32 = others().map(|index| fitted[index].max(1e-12)).sum();
    let after: f32 = others().map(|index| logits[index].exp()).sum();
    others().for_each(|index| logits[index] += share * (before / after.max(1e-30)).ln());
    logits[favourite] += share * (fitted[favourite].ln() - logits[favourite]);
}

fn blend(chances: &mut [f32], others: Vec<f32>, share: f32) {
    chances.iter_mut().zip(others).for_each(|(chance, other)| *chance += share * (other - *chance));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_favourite_is_doubted() {
        let (mut clear, mut open) = ([0.1, 0.9], [0.25, 0.25, 0.5]);
        doubt_the_favourite(&mut clear, 0.5);
        doubt_the_favourite(&mut open, 0.5);
        assert!((clear[1] - 0.75).abs() < 1e-6 && open == [0.25, 0.25, 0.5], "{clear:?} {open:?}");
    }

    #[test]
    fn what_a_shunned_move_loses_goes_to_the_other_outsiders() {
        let fitted = [0.1, 0.8, 0.1];
        let mut chances = penalised(&fitted, &[0, 1, 3], |loss| (loss as f32 + 1.0).ln());
        share_among_others(&fitted, &mut chances, 1.0);
        softmax(&mut chances);
        assert_eq!(
            Vec::from_iter(chances.iter().map(|it| (100.0 * it).round())),
            [16.0, 80.0, 4.0]
        );
    }
}
