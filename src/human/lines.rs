//! The search of plausible lines.
//!
//! Each move has a chance of being considered, and a line is followed while the product of those
//! chances stays above a threshold. So forcing lines go deep and idle ones end early. A move that
//! the player does not notice is neither searched nor counted at the line's end.

use super::attention::{Attention, Sighting};
use super::policy::{Vector, plausible_moves};
use super::threats::material_threats;
use crate::chess::{Game, KeyHistory, Move, Position, Recent};
use crate::eval::Evaluator;
use crate::params::HumanParams;
use crate::score::{Ply, Score};

const MAX_PLIES: usize = 40;
/// The winning captures followed at the end of a line.
const THREATS_FOLLOWED: usize = 2;

/// A score for the mover, and the line that leads to it, last move first.
pub type Outlook = (Score, Vec<Move>);

/// A place in a line.
#[derive(Clone, Copy)]
struct Place<'a> {
    position: &'a Position,
    recent: Recent,
    ply: Ply,
    /// The chance that the player gets this far.
    interest: f32,
    alpha: Score,
    beta: Score,
}

pub struct LineSearch<'a> {
    pub game: &'a Game,
    pub policy: &'a [Vector],
    pub attention: Attention<'a>,
    pub params: &'a HumanParams,
    pub evaluator: &'a mut Evaluator,
    /// Given the node count, says whether to give up.
    pub must_stop: &'a dyn Fn(u64) -> bool,
    pub keys: KeyHistory,
    pub threshold: f32,
    pub nodes: u64,
}

impl LineSearch<'_> {
    /// What comes of a root move with this probability, exact down to `floor`. None if stopped.
    pub fn follow(&mut self, mv: Move, probability: f32, floor: Score) -> Option<Outlook> {
        let (position, recent) = (self.game.position(), self.game.recent());
        let root = Place {
            position,
            recent,
            ply: Ply::ROOT,
            interest: 1.0,
            alpha: floor,
            beta: Score::INFINITY,
        };
        // A move that is weighed at all gets a fair look, even an unlikely one.
        self.after(root, mv, probability.sqrt())
    }

    fn after(&mut self, place: Place, mv: Move, probability: f32) -> Option<Outlook> {
        let percent = |share: i32| share as f32 / 100.0;
        let considered = (probability * percent(self.params.interest_boost))
            .min(percent(self.params.interest_limit));
        let child = Place {
            position: &place.position.play(mv),
            recent: place.recent.after(place.position, Some(mv)),
            ply: place.ply.next(),
            interest: place.interest * considered,
            alpha: -place.beta,
            beta: -place.alpha,
        };
        self.keys.push(place.position.key());
        self.evaluator.push(&place.position.changes(mv));
        let outlook = self.visit(child);
        self.evaluator.pop();
        self.keys.pop();
        let (score, mut line) = outlook?;
        line.push(mv);
        Some((-score, line))
    }

    fn visit(&mut self, place: Place) -> Option<Outlook> {
        let position = place.position;
        self.nodes += 1;
        if (self.must_stop)(self.nodes) {
            return None;
        }
        let ended = match position.count_moves() {
            0 if position.in_check() => Some(Score::mated_at(place.ply)),
            0 => Some(Score::DRAW),
            // People do not count repetitions: going back to a position is going nowhere.
            _ if position.fifty_moves_passed()
                || position.is_dead()
                || self.keys.occurrences(position).next().is_some() =>
            {
                Some(Score::DRAW)
            }
            _ => (place.ply.index() >= MAX_PLIES).then(|| self.evaluator.evaluate(position)),
        };
        match ended {
            Some(score) => Some((score, Vec::new())),
            None if place.interest < self.threshold && !position.in_check() => self.settle(place),
            None => self.branch(place),
        }
    }

    fn branch(&mut self, mut place: Place) -> Option<Outlook> {
        let mut best = (-Score::INFINITY, Vec::new());
        let winning = material_threats(place.position);
        let moves =
            plausible_moves(self.policy, place.position, place.recent, self.attention.rating);
        let least =
            (self.threshold / place.interest).min(self.params.reply_per_mille as f32 / 1000.0);
        for (mv, probability) in moves {
            let worth_a_look = probability >= least || winning.iter().any(|threat| threat.mv == mv);
            // Someone who sees only mates ahead looks at everything.
            if (best.0.is_loss() || worth_a_look && self.notices(place, mv))
                && self.improve(&mut place, mv, probability, &mut best)?
            {
                break;
            }
        }
        Some(best)
    }

    /// The end of a line: the evaluation, or what a noticed threat wins.
    fn settle(&mut self, mut place: Place) -> Option<Outlook> {
        let mut best = (self.evaluator.evaluate(place.position), Vec::new());
        if best.0 < place.beta {
            place.alpha = place.alpha.max(best.0);
            let mut threats = material_threats(place.position);
            threats.retain(|threat| self.notices(place, threat.mv));
            for threat in threats.into_iter().take(THREATS_FOLLOWED) {
                if self.improve(&mut place, threat.mv, 0.0, &mut best)? {
                    break;
                }
            }
        }
        Some(best)
    }

    /// Searches a move, and returns whether it refutes the line.
    fn improve(
        &mut self,
        place: &mut Place,
        mv: Move,
        probability: f32,
        best: &mut Outlook,
    ) -> Option<bool> {
        let outlook = self.after(*place, mv, probability)?;
        if outlook.0 > best.0 {
            place.alpha = place.alpha.max(outlook.0);
            *best = outlook;
        }
        Some(best.0 >= place.beta)
    }

    fn notices(&self, Place { position, recent, ply, .. }: Place, mv: Move) -> bool {
        self.attention.notices(Sighting {
            root: self.game.position(),
            position,
            recent,
            ply: ply.index(),
            mv,
        })
    }
}
