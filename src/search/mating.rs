//! The signs of a mating attack. An attacker who has given material for one stands far behind by
//! any static value, so without these its lines would be the first to be pruned.

use super::node::{Node, StaticEval, Step, settle};
use super::searcher::Searcher;
use crate::chess::{Bitboard, Move, Position};
use crate::score::{Depth, Score};

impl Searcher<'_> {
    /// Settles a node at which the mover has a mate in one.
    #[inline(never)]
    pub fn mate_in_one(&mut self, position: &Position) -> Step {
        self.map_attacks(position);
        let mates =
            position.may_have_plain_mate(self.attacks(position)) && position.has_plain_mate();
        settle(mates.then(|| Score::mating_at(self.ply.next())))
    }

    /// Whether the mover's large lead may be a sacrifice that it has taken, since mate threatens.
    #[inline(always)]
    pub fn is_lead_in_peril(&self, node: &Node, static_eval: StaticEval) -> bool {
        node.depth >= Depth(2)
            && static_eval.estimate >= node.window.beta + self.params.peril_lead
            && node.position.faces_plain_mate()
    }

    /// Whether the move that led to `child` threatens mate, for a mover who needs as much.
    #[inline(always)]
    pub fn is_mating_threat(&self, node: &Node, child: &Position) -> bool {
        let is_behind = |static_eval: StaticEval| {
            static_eval.corrected + self.params.mating_threat_deficit < node.window.alpha
        };
        node.depth >= Depth(3)
            && node.static_eval.is_some_and(is_behind)
            && child.faces_plain_mate()
    }

    /// Whether the moved piece gives a check with few replies.
    #[inline(always)]
    pub fn is_forcing(&self, position: &Position, mv: Move, checking: &[Bitboard; 6]) -> bool {
        checking[position.mover(mv).role_index()].contains(mv.to())
            && count_escapes(&position.play(mv)) <= self.params.forcing_replies
    }
}

/// The legal replies to a check. Without a check they are not counted, and are taken to be many.
#[inline(always)]
pub fn count_escapes(position: &Position) -> i32 {
    if position.in_check() { position.count_moves() as i32 } else { i32::MAX }
}
