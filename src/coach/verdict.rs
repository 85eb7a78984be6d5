//! What a move lost, and the mark that it earns.

use crate::chess::{Move, Position};
use crate::eval::wdl::WinModel;
use crate::score::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The least loss that earns it.
    pub fn least_loss(self) -> f32 {
        [0.08, 0.15, 0.25][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

/// A mate in this many moves is one that a player can be asked to see.
const SHORT_MATE: i32 = 5;
/// A mate in this many should be played even when a slower one is as sure.
const PLAIN_MATE: i32 = 2;

#[derive(Clone, Debug)]
pub struct Verdict {
    /// The position before the move.
    pub position: Position,
    pub played: Option<Move>,
    /// The best line there.
    pub better: Vec<Move>,
    /// The best play after the move that was played.
    pub refutation: Vec<Move>,
    /// The mover's score with the best move, and with the one played. Both count their mates from
    /// `position`.
    pub best: Score,
    pub actual: Score,
    /// The win model for that position.
    pub model: WinModel,
}

impl Verdict {
    /// From 0 to 1. Going from a large lead to a larger one costs next to nothing.
    pub fn loss(&self) -> f32 {
        let loss = self.model.expectation(self.best) - self.model.expectation(self.actual);
        if self.has_better() { loss.max(0.0) } else { 0.0 }
    }

    /// The score after the move as people read it, from White's side.
    pub fn whites_score_after(&self) -> String {
        let reply = a_ply_later(self.actual);
        let is_over = reply.mate_in() == Some(0);
        if is_over {
            "mate".to_owned()
        } else {
            self.model.in_pawns(self.position.turn().fold_wb(-reply, reply))
        }
    }

    /// Whether it is a mistake or a blunder.
    pub fn is_mistake(&self) -> bool {
        self.mark() >= Some(Mark::Mistake)
    }

    pub fn is_blunder(&self) -> bool {
        self.mark() == Some(Mark::Blunder)
    }

    /// A short mate, missed or allowed, counts even where the result was not in doubt.
    pub fn mark(&self) -> Option<Mark> {
        let by_loss = Mark::ALL.into_iter().rfind(|mark| self.loss() >= mark.least_loss());
        match (mates_in(self.best), mates_in(self.actual)) {
            _ if self.played.is_none() || !self.has_better() => None,
            _ if by_loss == Some(Mark::Blunder) => by_loss,
            _ if self.allows_short_mate() => Some(Mark::Mistake),
            (Some(..=SHORT_MATE), None) => Some(Mark::Mistake),
            (Some(best), Some(actual)) if best <= PLAIN_MATE && actual > best => {
                Some(Mark::Inaccuracy)
            }
            (Some(best @ ..=SHORT_MATE), Some(actual)) if actual > best + PLAIN_MATE => {
                Some(Mark::Inaccuracy)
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
pub(super) fn mates_in(score: Score) -> Option<i32> {
    score.mate_in().filter(|_| score > Score::DRAW)
}

/// A position's score for the side that moved into it, to whom a mate is one ply further off.
pub(super) fn a_ply_earlier(score: Score) -> Score {
    if score.is_decisive() { -score + score.get().signum() } else { -score }
}

/// The inverse of [`a_ply_earlier`].
pub(super) fn a_ply_later(score: Score) -> Score {
    if score.is_decisive() { -score - score.get().signum() } else { -score }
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
        Verdict { position, played, better, refutation: Vec::new(), best, actual, model }
    }

    #[test]
    fn with_the_engines_spread_the_loss_is_that_of_the_chances_shown_in_uci() {
        let mut wdl = Params::default().wdl;
        (wdl.coach_spread_bare, wdl.coach_spread_full) = (wdl.spread_bare, wdl.spread_full);
        let model = WinModel::at(&Position::default(), &wdl);
        for (best, actual) in [(0, -90), (300, 120), (-40, -700)] {
            let verdict =
                Verdict { model, ..verdict(Score::from_eval(best), Score::from_eval(actual)) };
            let [best, actual] = [verdict.best, verdict.actual]
                .map(|score| model.per_mille(score))
                .map(|[wins, draws, _]| (wins as f32 + draws as f32 / 2.0) / 1000.0);
            assert!((verdict.loss() - (best - actual)).abs() < 0.002);
        }
    }

    /// The engine would lose most such games after the pawn, and nearly all before the queen.
    #[test]
    fn a_pawn_is_no_blunder_and_a_queen_is_marked_even_when_two_pawns_down() {
        let mark = |best, actual| verdict(Score::from_eval(best), Score::from_eval(actual)).mark();
        assert_eq!(mark(0, -100), Some(Mark::Mistake));
        assert_eq!(mark(-180, -1100), Some(Mark::Mistake));
    }

    #[test]
    fn short_mates_are_marked_however_large_the_lead() {
        let mating = |moves: i32| Score::mating_at(Ply::ROOT.plus(2 * moves - 1));
        let mated = |moves: i32| Score::mated_at(Ply::ROOT.plus(2 * moves));
        let huge = Score::from_eval(9000);
        for (best, actual, mark) in [
            (mating(5), huge, Some(Mark::Mistake)),
            (mating(1), Score::tablebase_win_at(Ply::ROOT), Some(Mark::Mistake)),
            (mating(1), mating(2), Some(Mark::Inaccuracy)),
            (mating(3), mating(9), Some(Mark::Inaccuracy)),
            (mating(1), Score::DRAW, Some(Mark::Blunder)),
            (-huge, mated(1), Some(Mark::Mistake)),
            (mated(12), mated(1), Some(Mark::Mistake)),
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
