//! The line of a mate that was found too late to be searched again. A fail high leaves no
//! variation, but its proof is still in the TT.

use super::tt::TtView;
use crate::chess::{Key, Move, Position};
use crate::request::PvLine;
use crate::score::{Ply, Score};

/// The search is over its limit by then, so this must take no time to speak of.
const MAX_STEPS: u32 = 500;

/// Makes a winning line end in the mate that its score promises, and returns whether it does.
pub fn complete_mate(tt: &TtView, root: &Position, line: &mut PvLine) -> bool {
    if Score::mating_at(Ply::ROOT.plus(line.moves.len() as i32)) == line.score {
        return true;
    }
    let mut trail = Trail { tt, mate: line.score, moves: Vec::new(), keys: Vec::new(), steps: 0 };
    let is_whole = trail.follow(root, line.moves[0]);
    if is_whole {
        line.moves = trail.moves;
    }
    is_whole
}

/// A line in the making.
struct Trail<'a> {
    tt: &'a TtView<'a>,
    mate: Score,
    moves: Vec<Move>,
    /// The positions in which the attacker has moved.
    keys: Vec<Key>,
    steps: u32,
}

impl Trail<'_> {
    /// Adds the attacker's move, and then a way from there to the mate. A way that goes round in a
    /// circle, or runs past the fifty-move rule, is none.
    fn follow(&mut self, position: &Position, mv: Move) -> bool {
        let (after, length) = (position.play(mv), self.moves.len());
        self.keys.truncate(length / 2);
        if self.keys.contains(&position.key())
            || position.fifty_moves_passed()
            || after.fifty_moves_passed()
        {
            return false;
        }
        self.keys.push(position.key());
        self.moves.push(mv);
        let (replies, ply) = (after.legal_moves(), Ply::ROOT.plus(length as i32 + 1));
        if Score::mating_at(ply) <= self.mate || self.steps == MAX_STEPS {
            return Score::mating_at(ply) == self.mate && replies.is_empty() && after.in_check();
        }
        self.steps += 1;
        replies.into_iter().any(|reply| {
            let next = after.play(reply);
            self.moves.truncate(length + 1);
            self.moves.push(reply);
            let stored = || self.tt.probe(next.key(), ply.next())?.mv;
            let answer = next.mate_in_one().or_else(stored).filter(|&mv| next.is_legal(mv));
            answer.is_some_and(|mv| self.follow(&next, mv))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{game, position, uci};
    use crate::score::{Bound, Depth};
    use crate::search::tt::{TranspositionTable, TtEntry};

    #[test]
    fn a_line_neither_goes_round_in_a_circle_nor_passes_the_fifty_move_rule() {
        let (rook, table) = ("k7/8/2K5/8/8/8/8/7R w - -", TranspositionTable::new(1).unwrap());
        let tt = table.view();
        for (moves, answer) in [("h1h7 a8b8", "h7g7"), ("h1h7 a8b8 h7g7 b8a8", "g7h7")] {
            let reached = game(rook, moves);
            let mv = Some(uci(reached.position(), answer));
            let (score, bound, depth) = (Score::DRAW, Bound::Lower, Depth::ONE);
            let entry = TtEntry { mv, score, bound, depth, eval: None, tt_pv: false };
            tt.store(reached.position().key(), Ply::ROOT, entry);
        }
        for (clock, plies, is_whole) in [(0, 5, true), (0, 9, false), (95, 5, true), (96, 5, false)]
        {
            let root = position(&format!("{rook} {clock} 90"));
            let mate = Score::mating_at(Ply::ROOT.plus(plies));
            let mut line = PvLine::new(mate, Bound::Lower, vec![uci(&root, "h1h7")]);
            assert_eq!(complete_mate(&tt, &root, &mut line), is_whole, "{clock} {plies}");
            assert_eq!(line.moves.len() as i32, if is_whole { plies } else { 1 });
        }
    }
}
