//! What is on the player's mind from the turns before: the moves that they planned, those that they
//! passed over, and the pieces that they have been playing with. The policy sees only the board.

use super::policy::Policy;
use super::situation::Situation;
use super::threats::{MATE_GAIN, VALUES, threats};
use crate::chess::{Game, Move, Position, Recent, Role, Turn};

/// A move was planned before the reply; was passed over last turn, or earlier; was impossible last
/// turn; moves a piece that moved lately; threatens to win material; threatens mate.
pub const MEMORY_FEATURES: usize = 7;
pub type MemoryFeatures = [f32; MEMORY_FEATURES];

const TURNS_REMEMBERED: usize = 8;

type Ranking = Vec<(Move, f32)>;

pub struct Memory<'a> {
    game: &'a Game,
    /// What would have come next had the opponent passed.
    plans: Ranking,
    /// The player's earlier turns, the latest first, and how the moves looked then.
    earlier: Vec<(Turn, Ranking)>,
}

impl<'a> Memory<'a> {
    pub fn new(game: &'a Game, policy: &Policy, situation: Situation) -> Self {
        let rank = |position: &Position, recent| policy.rank(position, recent, situation);
        let turns = game.last_turns(TURNS_REMEMBERED);
        let reply = turns.first().filter(|turn| !turn.position.in_check());
        let plans = reply.map(|Turn { position, recent, .. }| {
            rank(&position.pass(), Recent::after(*recent, position, None))
        });
        let own = turns.iter().skip(1).step_by(2);
        let earlier = own.map(|turn| (turn.clone(), rank(&turn.position, turn.recent))).collect();
        Self { game, plans: plans.unwrap_or_default(), earlier }
    }

    pub fn features(&self, mv: Move) -> MemoryFeatures {
        let lure = |ranking: &Ranking| {
            ranking.iter().find(|(other, _)| *other == mv).map(|(_, chance)| chance.sqrt())
        };
        let passed_over = |(turn, ranking): &(Turn, Ranking)| {
            lure(ranking).filter(|_| turn.played != Some(mv)).unwrap_or(0.0)
        };
        let (last, earlier) = self.earlier.split_at(self.earlier.len().min(1));
        let arrived = |turn: &Turn| turn.played.is_some_and(|played| played.to() == mv.from());
        let after = self.game.position().play(mv);
        let threat = (!after.in_check()).then(|| threats(&after.pass()).first().copied()).flatten();
        let gain = threat.map_or(0, |threat| threat.gain);
        [
            lure(&self.plans).unwrap_or(0.0),
            last.iter().map(passed_over).sum(),
            earlier.iter().map(passed_over).sum(),
            last.iter().any(|(_, ranking)| lure(ranking).is_none()).into(),
            earlier.iter().any(|(turn, _)| arrived(turn)).into(),
            ((gain % MATE_GAIN) as f32 / VALUES.of(Role::Queen) as f32).sqrt(),
            (gain == MATE_GAIN).into(),
        ]
    }
}
