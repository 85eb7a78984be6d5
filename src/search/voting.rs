//! Thread voting: which thread's result to play.

use crate::chess::Move;
use crate::request::Analysis;
use crate::score::Score;

/// What a vote weighs beyond its lead over the lowest score.
const BASE_WEIGHT: i32 = 12;

/// A proven result outranks any estimate, and the quickest is the truest. Otherwise each thread
/// votes for its move, by how far it saw and how much it found. Sets of lines are not compared.
pub fn elect(own: Analysis, helpers: Vec<Analysis>) -> Analysis {
    if own.lines.len() != 1 || helpers.is_empty() {
        return own;
    }
    // The last of equals wins.
    let mut voters: Vec<_> = helpers.into_iter().filter(|it| it.depth.0 > 0).chain([own]).collect();
    let choice =
        |voter: &Analysis| -> (Move, Score) { (voter.lines[0].moves[0], voter.lines[0].score) };
    let lowest = voters.iter().map(|voter| choice(voter).1).min().unwrap_or_default();
    let weight =
        |voter: &Analysis| i64::from((choice(voter).1 - lowest + BASE_WEIGHT) * voter.depth.0);
    let standing = |voter: &Analysis| {
        let (mv, score) = choice(voter);
        let votes: i64 = voters.iter().filter(|other| choice(other).0 == mv).map(weight).sum();
        (score.is_decisive().then(|| score.get().abs()), votes, voter.depth)
    };
    let winner =
        (0..voters.len()).max_by_key(|&index| standing(&voters[index])).unwrap_or_default();
    voters.swap_remove(winner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::PvLine;
    use crate::score::{Bound, Depth, Ply};

    /// The move and depth that win, of each thread's move, score and depth.
    fn winner(opinions: &[(u16, Score, i32)]) -> (u16, i32) {
        let mut threads = opinions.iter().map(|&(mv, score, depth)| Analysis {
            lines: vec![PvLine::new(score, Bound::Exact, vec![Move::from_bits(mv).unwrap()])],
            depth: Depth(depth),
            ..Analysis::default()
        });
        let elected = elect(threads.next().unwrap(), threads.collect());
        (elected.lines[0].moves[0].bits(), elected.depth.0)
    }

    #[test]
    fn the_majority_wins_unless_one_thread_sees_far_more_or_proves_a_mate() {
        let (cp, mate) = (Score::from_eval, |plies| Score::mating_at(Ply::ROOT.plus(plies)));
        assert_eq!(winner(&[(1, cp(22), 12), (2, cp(20), 11), (2, cp(20), 12)]), (2, 12));
        assert_eq!(winner(&[(1, cp(20), 12), (1, cp(20), 12), (2, cp(90), 11)]), (2, 11));
        assert_eq!(winner(&[(1, cp(900), 30), (1, cp(900), 30), (2, mate(9), 5)]), (2, 5));
        assert_eq!(winner(&[(1, mate(11), 30), (1, mate(11), 30), (2, mate(9), 5)]), (2, 5));
        assert_eq!(winner(&[(1, cp(0), 3), (2, cp(500), 0)]), (1, 3));
    }
}
