//! The line of a mate that was found too late to be searched again. A fail high leaves no
//! variation, but its proof is still in the TT.

use super::searcher::Searcher;
use crate::chess::{Move, Position};
use crate::request::PvLine;
use crate::score::{Ply, Score};

/// The search is over its limit by then, so this must take no time to speak of.
const MAX_STEPS: u32 = 500;

impl Searcher<'_> {
    /// Makes a winning line end in the mate that its score promises, and returns whether it does.
    pub fn complete_mate(&self, line: &mut PvLine) -> bool {
        if Score::mating_at(Ply::ROOT.plus(line.moves.len() as i32)) == line.score {
            return true;
        }
        let (root, mut moves, mut steps) = (self.context.game.position(), Vec::new(), MAX_STEPS);
        let is_whole = self.follow_proof(root, line.moves[0], line.score, &mut moves, &mut steps);
        if is_whole {
            line.moves = moves;
        }
        is_whole
    }

    /// Adds the attacker's move to `line`, and then a way from there to the mate.
    fn follow_proof(
        &self,
        position: &Position,
        mv: Move,
        mate: Score,
        line: &mut Vec<Move>,
        steps: &mut u32,
    ) -> bool {
        let (after, length) = (position.play(mv), line.len());
        let (replies, ply) = (after.legal_moves(), Ply::ROOT.plus(length as i32 + 1));
        line.push(mv);
        if Score::mating_at(ply) <= mate || *steps == 0 {
            return Score::mating_at(ply) == mate && replies.is_empty() && after.in_check();
        }
        *steps -= 1;
        replies.into_iter().any(|reply| {
            let next = after.play(reply);
            line.truncate(length + 1);
            line.push(reply);
            let stored = || self.context.tt.probe(next.key(), ply.next())?.mv;
            let answer = next.mate_in_one().or_else(stored).filter(|&mv| next.is_legal(mv));
            answer.is_some_and(|mv| self.follow_proof(&next, mv, mate, line, steps))
        })
    }
}
