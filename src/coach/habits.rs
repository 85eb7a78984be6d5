//! The kinds of mistake that a player makes more often than people of the same rating do in the
//! very same positions.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::time::Duration;

use super::reason::Reason;
use super::tactics::Tactic;
use crate::chess::{Color, Position};

const TIME_TROUBLE: Duration = Duration::from_secs(60);
const OPENING_MOVES: u32 = 12;
/// With this many knights, bishops, rooks and queens or fewer, it is an ending.
const ENDING_PIECES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Allowed(Tactic),
    Missed(Tactic),
    /// Material lost or missed by no named motif.
    Exchanges,
    Positional,
    Opening,
    Middlegame,
    Ending,
    TimeTrouble,
    TimeInHand,
}

impl Topic {
    /// The topics that a mistake counts under: its motif, its phase, and the time left if known.
    pub fn all_of(reason: &Reason, position: &Position, left: Option<Duration>) -> Vec<Self> {
        let motif = match reason.tactic() {
            Some(tactic) if reason.is_missed => Self::Missed(tactic),
            Some(tactic) => Self::Allowed(tactic),
            None if reason.prize.is_some() => Self::Exchanges,
            None => Self::Positional,
        };
        let pieces = Color::ALL.map(|side| position.non_pawn_pieces(side).count());
        let phase = match pieces[0] + pieces[1] {
            ..=ENDING_PIECES => Self::Ending,
            _ if position.move_number() <= OPENING_MOVES => Self::Opening,
            _ => Self::Middlegame,
        };
        let time =
            left.map(|left| if left < TIME_TROUBLE { Self::TimeTrouble } else { Self::TimeInHand });
        [motif, phase].into_iter().chain(time).collect()
    }

    pub fn group(self) -> &'static str {
        match self {
            Self::Opening | Self::Middlegame | Self::Ending => "phase",
            Self::TimeTrouble | Self::TimeInHand => "time",
            _ => "motif",
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Allowed(Tactic::HangingPiece) => "Leaving a piece hanging",
            Self::Allowed(tactic) => return format!("Allowing a {}", tactic.name()),
            Self::Missed(tactic) => return format!("Missing a {}", tactic.name()),
            Self::Exchanges => "Other losses of material",
            Self::Positional => "Mistakes that lose no material",
            Self::Opening => "Mistakes in the opening",
            Self::Middlegame => "Mistakes in the middlegame",
            Self::Ending => "Mistakes in the ending",
            Self::TimeTrouble => "Mistakes with under a minute left",
            Self::TimeInHand => "Mistakes with a minute or more",
        }
        .to_owned()
    }

    pub fn advice(self) -> String {
        match self {
            Self::Allowed(Tactic::HangingPiece) => {
                "Before each move, check which of your pieces it leaves unguarded."
            }
            Self::Allowed(Tactic::Mate | Tactic::BackRankMate) => {
                "Before each move, look at every check against your king."
            }
            Self::Allowed(tactic) => {
                return format!(
                    "Before each move, ask whether your opponent's answer could be a {}.",
                    tactic.name()
                );
            }
            Self::Missed(Tactic::HangingPiece) => {
                "After each move of your opponent's, look at what it left unguarded."
            }
            Self::Missed(tactic) => {
                return format!("Solve puzzles with the theme \"{}\".", tactic.name());
            }
            Self::Exchanges => {
                "Count the attackers and the guards before you take, or let a piece be taken."
            }
            Self::Positional => {
                "Replay these positions, and compare your plan with the better move's."
            }
            Self::Opening => "Look up your openings as far as the move where you went wrong.",
            Self::Middlegame => {
                "In sharp positions, list all checks, captures and threats before you choose."
            }
            Self::Ending => {
                "Play your own endings out against Farsight until you win or hold them."
            }
            Self::TimeTrouble => "Play the first twenty moves faster, to keep time for the end.",
            Self::TimeInHand => "Use your time: you went wrong with plenty left.",
        }
        .to_owned()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct MistakeCount {
    pub made: f32,
    /// What people of the same rating would have made.
    pub usual: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Habits(pub BTreeMap<Topic, MistakeCount>);

impl Habits {
    pub fn count(&mut self, topics: impl IntoIterator<Item = Topic>, more: MistakeCount) {
        for topic in topics {
            let tally = self.0.entry(topic).or_default();
            *tally = MistakeCount { made: tally.made + more.made, usual: tally.usual + more.usual };
        }
    }

    /// The topics with the most to gain, first those in which the player most surely falls behind
    /// others. A single mistake is no habit.
    pub fn to_practise(&self, count: usize) -> Vec<(Topic, MistakeCount)> {
        let excess = |tally: &MistakeCount| (tally.made - tally.usual) / (tally.usual + 1.0).sqrt();
        let mut topics =
            Vec::from_iter(self.0.clone().into_iter().filter(|(_, it)| it.made >= 2.0));
        topics.sort_by(|a, b| excess(&b.1).total_cmp(&excess(&a.1)));
        topics.truncate(count);
        topics
    }
}

impl AddAssign<&Self> for Habits {
    fn add_assign(&mut self, other: &Self) {
        other.0.iter().for_each(|(&topic, &tally)| self.count([topic], tally));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_others_do_as_often_is_not_the_first_thing_to_practise() {
        let (mut habits, fork) = (Habits::default(), Topic::Allowed(Tactic::Fork));
        habits.count([Topic::Middlegame], MistakeCount { made: 30.0, usual: 29.0 });
        habits.count([fork], MistakeCount { made: 6.0, usual: 1.5 });
        habits.count([Topic::Ending], MistakeCount { made: 1.0, usual: 0.0 });
        let topics = Vec::from_iter(habits.to_practise(3).into_iter().map(|it| it.0));
        assert_eq!(topics, [fork, Topic::Middlegame]);
    }
}
