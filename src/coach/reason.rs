//! Why a move was bad. A wrong reason is worse than none, so only what the engine's lines show on
//! the board is claimed.

use std::ops::RangeInclusive;

use super::line::{Line, Spoils};
use super::tactics::{Instance, Tactic, tactics};
use super::verdict::{Verdict, mates_in};
use crate::chess::{Move, Recent, role_name};

/// Material explains a move's fault only if the score falls by about this much for each pawn of it.
/// Beyond a piece, it explains any larger fall.
const SCORE_PER_PAWN: RangeInclusive<i32> = 45..=300;
const PIECE_POINTS: i32 = 3;
/// A motif that comes later in a line than this ply is not what the move overlooked.
const LAST_MOTIF_PLY: usize = 2;
/// The plies shown of a line in which nothing is won.
const PLAIN_PLIES: usize = 4;
/// A longer mate is a matter of technique, and its line teaches nothing.
const LONGEST_MATE: i32 = 7;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prize {
    /// In this many moves.
    Mate(i32),
    Material(Spoils),
}

#[derive(Clone, Debug)]
pub struct Reason {
    /// Whether the prize was the mover's to take. Otherwise the move gave it to the opponent.
    pub is_missed: bool,
    /// None if no material changes hands soon.
    pub prize: Option<Prize>,
    /// From the position before the move: it begins with the better move if the prize was missed,
    /// and otherwise with the move played.
    pub line: Vec<Move>,
    pub tactics: Vec<Instance>,
}

impl Reason {
    pub fn new(verdict: &Verdict, played: Move, recent: Recent) -> Self {
        let (position, us) = (&verdict.position, verdict.position.turn());
        let taken = Line::new(position, recent, &[&[played], &verdict.refutation[..]].concat());
        let better = Line::new(position, recent, &verdict.better);
        let mate = |score, line: &Line| {
            let moves = mates_in(score).filter(|&moves| moves <= LONGEST_MATE)?;
            line.is_mate().then_some((Prize::Mate(moves), line.moves.len()))
        };
        let material = |line: &Line, winner, without_it: i32| {
            let spoils = line.spoils(winner)?;
            let (at_stake, plies) = (spoils.points - without_it.max(0), spoils.plies);
            let per_pawn = (verdict.best - verdict.actual).checked_div(at_stake.max(0))?;
            let explains = SCORE_PER_PAWN.contains(&per_pawn)
                || at_stake >= PIECE_POINTS && per_pawn > *SCORE_PER_PAWN.end();
            explains.then_some((at_stake, (Prize::Material(spoils), plies)))
        };
        let (lost, unwon) =
            (material(&taken, !us, better.gain(!us)), material(&better, us, taken.gain(us)));
        let points = |found: &Option<(i32, _)>| found.as_ref().map_or(0, |it| it.0);
        let (is_missed, found) = match (mate(-verdict.actual, &taken), mate(verdict.best, &better))
        {
            (Some(allowed), _) => (false, Some(allowed)),
            (_, Some(missed)) => (true, Some(missed)),
            // What a move throws away hurts more than what it leaves untaken.
            _ if points(&unwon) > 2 * points(&lost) => (true, unwon.map(|it| it.1)),
            _ => (false, lost.map(|it| it.1)),
        };

        let (prize, plies) = found.unzip();
        let whole = if is_missed { &better.moves } else { &taken.moves };
        let line = whole[..whole.len().min(plies.unwrap_or(PLAIN_PLIES))].to_vec();
        let winners = match is_missed {
            true => Line::new(position, recent, &line),
            false => {
                Line::new(&taken.positions[1], recent.after(position, Some(played)), &line[1..])
            }
        };
        let mut tactics = if prize.is_some() { tactics(&winners) } else { Vec::new() };
        // On the way to a mate, all else is by the by.
        tactics.retain(|it| match winners.is_mate() {
            true => it.tactic <= Tactic::Mate,
            false => it.ply <= LAST_MOTIF_PLY || it.tactic == Tactic::Promotion,
        });
        Self { is_missed, prize, line, tactics }
    }

    pub fn tactic(&self) -> Option<Tactic> {
        self.tactics.first().map(|instance| instance.tactic)
    }

    /// One or two sentences, in which "it" is the move played.
    pub fn words(&self, verdict: &Verdict) -> String {
        let position = &verdict.position;
        let shown = match (self.is_missed, &self.line[..]) {
            (false, [played, rest @ ..]) => position.play(*played).numbered(rest),
            (_, whole) => position.numbered(whole),
        };
        let claim = match (&self.prize, self.is_missed) {
            (None, _) if shown.is_empty() => return "It ends the game in a draw.".to_owned(),
            (None, _) => return format!("The best answer to it is {shown}."),
            (Some(Prize::Mate(moves)), false) => format!("allows mate in {moves}"),
            (Some(Prize::Mate(moves)), true) => format!("misses mate in {moves}"),
            (Some(Prize::Material(Spoils { promoted: Some(role), .. })), missed) => {
                format!("{} a new {}", if missed { "misses" } else { "allows" }, role_name(*role))
            }
            (Some(Prize::Material(spoils)), false) => format!("loses {}", spoils.words()),
            (Some(Prize::Material(spoils)), true) => {
                format!("misses the win of {}", spoils.words())
            }
        };
        match self.tactics.first().filter(|it| it.tactic != Tactic::Mate) {
            Some(only) if !shown.contains(' ') => format!("It {claim}: {}", only.words),
            Some(first) => format!("It {claim}: {shown}. Here {}", first.words),
            None => format!("It {claim}: {shown}."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{game, random_games};
    use crate::chess::{Ending, Game, Position};
    use crate::coach::Reviewer;
    use crate::human::threats::VALUES;

    #[test]
    fn what_is_lost_or_missed_is_put_in_words() {
        for (moves, words) in [
            (
                "e2e4 e7e5 d1h5 g8f6 b1c3",
                "It loses the queen: 3...Nxh5 takes the queen on h5, which nothing guards.",
            ),
            ("e2e4 e7e5 d1h5 b8c6 f1c4 g8f6", "It allows mate in 1: 4.Qxf7#."),
            (
                "e2e4 e7e5 g1f3 d8h4 b1c3",
                "It misses the win of the queen: 3.Nxh4 takes the queen on h4, which nothing guards.",
            ),
        ] {
            let game = game(&Position::default().fen(), moves);
            let verdict = Reviewer::new(5000).unwrap().review(&game, || ()).pop().unwrap();
            let recent = game.until(game.moves().len() - 1).recent();
            assert_eq!(
                Reason::new(&verdict, verdict.played.unwrap(), recent).words(&verdict),
                words
            );
        }
    }

    #[test]
    fn every_stated_gain_and_mate_is_there_when_the_line_is_replayed() {
        let (mut reviewer, mut stated) = (Reviewer::new(400).unwrap(), [0; 2]);
        for (start, moves) in random_games(12) {
            let mut whole = Game::new(start);
            moves.iter().take(90).for_each(|&mv| whole.play(mv));
            for (ply, verdict) in
                reviewer.review(&whole, || ()).iter().enumerate().filter(|it| it.1.mark().is_some())
            {
                let mut game = whole.until(ply);
                let reason = Reason::new(verdict, moves[ply], game.recent());
                let (winner, words) =
                    (game.position().turn() ^ !reason.is_missed, reason.words(verdict));
                let lead =
                    |game: &Game| game.position().points(winner) - game.position().points(!winner);
                let (before, mut own_moves) = (lead(&game), 0);
                for &mv in &reason.line {
                    assert!(game.position().is_legal(mv));
                    own_moves += i32::from(game.position().turn() == winner);
                    game.play(mv);
                }
                match &reason.prize {
                    Some(Prize::Mate(moves)) => {
                        assert_eq!(
                            (game.ending(), own_moves),
                            (Some(Ending::Checkmate { winner }), *moves),
                            "{words}"
                        );
                        stated[0] += 1;
                    }
                    Some(Prize::Material(spoils)) => {
                        let pawns =
                            |roles: &[_]| roles.iter().map(|&it| VALUES.of(it) / 100).sum::<i32>();
                        assert!(
                            lead(&game) - before == spoils.points && spoils.points > 0,
                            "{words}"
                        );
                        assert!(
                            spoils.promoted.is_some()
                                || pawns(&spoils.taken) - pawns(&spoils.given) == spoils.points,
                            "{words}"
                        );
                        stated[1] += 1;
                    }
                    None => assert!(reason.tactics.is_empty()),
                }
            }
        }
        assert!(stated[0] > 10 && stated[1] > 50, "{stated:?}");
    }
}
