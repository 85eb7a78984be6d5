//! What a move lost, and the mark that it earns.

use crate::chess::{Move, Position};
use crate::eval::wdl::WinModel;
use crate::pgn::Glyph;
use crate::score::Score;

/// A mark's glyph and its name.
pub type Mark = (Glyph, &'static str);

const INACCURACY: Mark = (Glyph::DUBIOUS, "Inaccuracy");
const MISTAKE: Mark = (Glyph::MISTAKE, "Mistake");
const BLUNDER: Mark = (Glyph::BLUNDER, "Blunder");
/// The least loss for each mark, the worst first.
pub(super) const MARKS: [(f32, Mark); 3] = [(0.25, BLUNDER), (0.15, MISTAKE), (0.08, INACCURACY)];

/// A mate in this many moves is one that a player can be asked to see.
const SHORT_MATE: i32 = 5;
/// A mate in this many should be played even when a slower one is as sure.
const PLAIN_MATE: i32 = 2;

pub struct Verdict {
    /// The position before the move.
    pub position: Position,
    pub played: Option<Move>,
    /// The best line there.
    pub better: Vec<Move>,
    /// The mover's score with the best move, and with the one played. Both count their mates from
    /// `position`.
    pub best: Score,
    pub actual: Score,
    /// The model behind `UCI_ShowWDL`, for that position.
    pub model: WinModel,
}

impl Verdict {
    /// From 0 to 1. Going from a large lead to a larger one costs next to nothing.
    pub fn loss(&self) -> f32 {
        let expectation = |score: Score| {
            (1.0 + self.model.win_chance(score) - self.model.win_chance(-score)) / 2.0
        };
        let loss = (expectation(self.best) - expectation(self.actual)).max(0.0);
        if self.has_better() { loss as f32 } else { 0.0 }
    }

    /// A short mate, missed or allowed, counts even where the result was not in doubt.
    pub fn mark(&self) -> Option<Mark> {
        let by_loss =
            MARKS.into_iter().find(|&(least, _)| self.loss() >= least).map(|(_, mark)| mark);
        match (mates_in(self.best), mates_in(self.actual)) {
            _ if self.played.is_none() || !self.has_better() => None,
            _ if by_loss == Some(BLUNDER) => by_loss,
            _ if self.allows_short_mate() => Some(MISTAKE),
            (Some(..=SHORT_MATE), None) => Some(MISTAKE),
            (Some(best), Some(actual)) if best <= PLAIN_MATE && actual > best => Some(INACCURACY),
            (Some(best @ ..=SHORT_MATE), Some(actual)) if actual > best + PLAIN_MATE => {
                Some(INACCURACY)
            }
            _ => by_loss,
        }
    }

    /// A mate that would have come hardly later anyway is not the move's fault.
    pub(super) fn allows_short_mate(&self) -> bool {
        let is_sooner =
            |moves| mates_in(-self.best).is_none_or(|anyway| anyway > moves + PLAIN_MATE);
        self.has_better()
            && mates_in(-self.actual).is_some_and(|moves| moves <= SHORT_MATE && is_sooner(moves))
    }

    fn has_better(&self) -> bool {
        self.better.first().is_some_and(|&best| self.played != Some(best))
    }
}

/// The moves that the side with this score needs to give mate.
fn mates_in(score: Score) -> Option<i32> {
    score.mate_in().filter(|_| score > Score::DRAW)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::uci;
    use crate::params::Params;
    use crate::score::Ply;

    fn verdict(best: Score, actual: Score) -> Verdict {
        let position = Position::default();
        let (played, better) = (Some(uci(&position, "f2f3")), vec![uci(&position, "e2e4")]);
        let model = WinModel::at(&position, &Params::default().wdl);
        Verdict { position, played, better, best, actual, model }
    }

    #[test]
    fn the_loss_is_that_of_the_chances_shown_in_uci() {
        for (best, actual) in [(0, -90), (300, 120), (-40, -700)] {
            let verdict = verdict(Score::from_eval(best), Score::from_eval(actual));
            let [best, actual] = [verdict.best, verdict.actual]
                .map(|score| verdict.model.per_mille(score))
                .map(|[wins, draws, _]| (wins as f32 + draws as f32 / 2.0) / 1000.0);
            assert!((verdict.loss() - (best - actual)).abs() < 0.002);
        }
    }

    #[test]
    fn short_mates_are_marked_however_large_the_lead() {
        let mating = |moves: i32| Score::mating_at(Ply::ROOT.plus(2 * moves - 1));
        let mated = |moves: i32| Score::mated_at(Ply::ROOT.plus(2 * moves));
        let huge = Score::from_eval(9000);
        for (best, actual, mark) in [
            (mating(5), huge, Some(MISTAKE)),
            (mating(1), Score::tablebase_win_at(Ply::ROOT), Some(MISTAKE)),
            (mating(1), mating(2), Some(INACCURACY)),
            (mating(3), mating(9), Some(INACCURACY)),
            (mating(1), Score::DRAW, Some(BLUNDER)),
            (-huge, mated(1), Some(MISTAKE)),
            (mated(12), mated(1), Some(MISTAKE)),
            (mating(1), mating(1), None),
            (mating(4), mating(5), None),
            (mating(14), huge, None),
            (-huge, mated(14), None),
            (mated(2), mated(1), None),
            (huge, Score::from_eval(5000), None),
        ] {
            assert_eq!(verdict(best, actual).mark(), mark, "from {best:?} to {actual:?}");
        }
    }
}
