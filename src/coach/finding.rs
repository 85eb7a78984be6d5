//! All that the coach has to say of one poor move.

use super::audience::Audience;
use super::reason::Reason;
use super::verdict::{Mark, Verdict};
use crate::chess::{Game, Move};

#[derive(Clone, Debug)]
pub struct Finding {
    /// The move's place in the game, from 0.
    pub ply: usize,
    pub played: Move,
    pub mark: Mark,
    pub verdict: Verdict,
    pub reason: Reason,
    /// For mistakes and blunders in a full review: who avoids it, and a verdict on every legal move.
    pub audience: Option<Audience>,
    pub alternatives: Vec<Verdict>,
}

impl Finding {
    /// One for each move of a game that has earned a mark, with its reason.
    pub fn all(game: &Game, verdicts: &[Verdict]) -> Vec<Self> {
        let finding = |(ply, verdict): (usize, &Verdict)| {
            let (played, mark) = verdict.played.zip(verdict.mark())?;
            let reason = Reason::new(verdict, played, game.until(ply).recent());
            Some(Self {
                ply,
                played,
                mark,
                verdict: verdict.clone(),
                reason,
                audience: None,
                alternatives: Vec::new(),
            })
        };
        verdicts.iter().enumerate().filter_map(finding).collect()
    }

    /// How much there is to learn: what the move cost, times the chance of having avoided it. A
    /// fault that can be put in words teaches more.
    pub fn weight(&self) -> f32 {
        let cost = self.verdict.loss().max(self.mark.least_loss());
        let plainness = if self.reason.prize.is_some() { 1.0 } else { 0.5 };
        cost * plainness * self.audience.as_ref().map_or(0.0, |audience| audience.own)
    }

    /// Such as `3.Nc3?? (from +0.4 to -8.9). Better was 3.Qxe5+.`
    pub fn headline(&self) -> String {
        let Verdict { position, better, best, actual, model, .. } = &self.verdict;
        let [played, better] = [self.played, better[0]].map(|mv| position.numbered(&[mv]));
        let [best, actual] = [best, actual].map(|&score| model.in_pawns(score));
        format!("{played}{} (from {best} to {actual}). Better was {better}.", self.mark.sign())
    }

    pub fn explanation(&self) -> String {
        self.reason.words(&self.verdict)
    }
}
