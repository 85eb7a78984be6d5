//! A rating from the moves alone. The model of people says how likely each move is at each rating,
//! and Bayes' rule turns that round.

use std::ops::AddAssign;

use crate::chess::{Color, Game};
use crate::human::{Model, Rating, Situation};

/// The likelihood is worked out at 400, 800 and so on up to 2800.
const KNOTS: usize = 7;
const KNOT_STEP: f32 = 400.0;
/// What is believed before any move is seen: the mean and the spread of players' ratings.
const PRIOR: (f32, f32) = (1650.0, 400.0);
/// A game's moves share a plan and a mood, so each tells less than an independent one would.
const MOVE_WEIGHT: f32 = 0.75;
/// A player's games share their openings too. However many there are, they count as no more than this.
const MOST_GAMES: f32 = 8.0;
/// Any move may be a slip of the hand, which says nothing of the rating.
const SLIP: f32 = 0.002;

/// The log-likelihood of a player's moves at each knot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    likelihoods: [f32; KNOTS],
    games: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub rating: Rating,
    /// The truth lies between these nine times in ten.
    pub interval: [Rating; 2],
}

impl Evidence {
    /// `situation` is given a ply, a move number and a supposed rating.
    pub fn of(
        model: &Model,
        game: &Game,
        side: Color,
        situation: impl Fn(usize, u32, Rating) -> Situation,
    ) -> Self {
        let mut likelihoods = [0.0; KNOTS];
        for (ply, turn) in game.last_turns(game.moves().len()).iter().rev().enumerate() {
            let position = &turn.position;
            let Some(played) = turn.played.filter(|_| position.turn() == side) else { continue };
            for (knot, sum) in likelihoods.iter_mut().enumerate() {
                let rating = Rating::new(KNOT_STEP as i32 * (knot as i32 + 1));
                let ranked = model.policy.rank(
                    position,
                    turn.recent,
                    situation(ply, position.move_number(), rating),
                );
                let (moves, mut chances): (Vec<_>, Vec<_>) = ranked.into_iter().unzip();
                model.theory.consult(position, rating, &moves, &mut chances);
                *sum += (moves.iter().position(|&mv| mv == played).map_or(0.0, |at| chances[at])
                    + SLIP)
                    .ln();
            }
        }
        Self { likelihoods, games: 1.0 }
    }

    pub fn estimate(&self) -> Estimate {
        let weight = MOVE_WEIGHT / (1.0 + (self.games - 1.0).max(0.0) / MOST_GAMES);
        let ratings = Vec::from_iter(Rating::RANGE.step_by(10).map(Rating::new));
        let belief = |rating: &Rating| {
            let elo = rating.get() as f32;
            weight * self.at(elo / KNOT_STEP - 1.0) - 0.5 * ((elo - PRIOR.0) / PRIOR.1).powi(2)
        };
        let mut chances = Vec::from_iter(ratings.iter().map(belief));
        crate::human::policy::softmax(&mut chances);
        let quantile = |share: f32| {
            let below =
                chances.iter().scan(0.0, |sum, chance| Some(std::mem::replace(sum, *sum + chance)));
            ratings[below.take_while(|&sum| sum < share).count().max(1) - 1]
        };
        Estimate { rating: quantile(0.5), interval: [quantile(0.05), quantile(0.95)] }
    }

    /// Between the knots, by a Catmull-Rom curve.
    fn at(&self, place: f32) -> f32 {
        let (knots, below) = (&self.likelihoods, (place as usize).min(KNOTS - 2));
        let slope = |at: usize| {
            let (before, after) = (at.saturating_sub(1), (at + 1).min(KNOTS - 1));
            (knots[after] - knots[before]) / (after - before) as f32
        };
        let (t, rise) = (place - below as f32, knots[below + 1] - knots[below]);
        let bend = (slope(below) - rise) * (1.0 - t) - (slope(below + 1) - rise) * t;
        knots[below] + t * rise + t * (1.0 - t) * bend
    }
}

impl AddAssign for Evidence {
    fn add_assign(&mut self, other: Self) {
        self.likelihoods.iter_mut().zip(other.likelihoods).for_each(|(sum, more)| *sum += more);
        self.games += other.games;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::eval::Evaluation;
    use crate::human::{Human, Persona};

    #[test]
    fn stronger_play_gets_a_higher_rating_and_more_games_a_narrower_interval() {
        let mut human = Human::new(Model::embedded(), &Evaluation::default(), Arc::default());
        let mut estimate = |elo, games| {
            let mut evidence = Evidence::default();
            for seed in 1..=games {
                let mut game = Game::default();
                while game.ending().is_none() && game.moves().len() < 50 {
                    game.play(human.play(&game, Persona::new(Rating::new(elo), seed)).unwrap());
                }
                evidence += Evidence::of(&human.model, &game, Color::White, |_, number, it| {
                    Situation::usual(it, number)
                });
            }
            evidence.estimate()
        };
        let (weak, strong, once) = (estimate(900, 5), estimate(1800, 5), estimate(900, 1));
        assert!(
            weak.interval[1] < strong.rating && weak.rating < strong.interval[0],
            "{weak:?} {strong:?}"
        );
        let width = |it: Estimate| it.interval[1].get() - it.interval[0].get();
        assert!(width(weak) < width(once));
    }
}
