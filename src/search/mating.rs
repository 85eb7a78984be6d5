//! The signs of a mating attack. An attacker who has given material for one stands far behind by
//! any static value, so without these its lines would be the first to be pruned.

use super::node::{Node, StaticEval, Step, settle};
use super::searcher::Searcher;
use crate::chess::{Bitboard, Move, Position};
use crate::score::{Depth, Score};

impl Searcher<'_> {
    /// Once the game is decided, the winner has material to spare and the loser is often in
    /// zugzwang. So no null move is trusted, margins of material prune little, and checks go far.
    pub fn seek_mate_if_decided(&mut self, expected: Score) {
        self.params.clone_from(&self.context.params.search);
        let params = &mut self.params;
        if self.root.depth.0 < params.mate_seeking_depth
            || expected.get().abs() < params.mate_seeking_lead
        {
            return;
        }
        let never = 2 * Depth::MAX.0;
        (params.null_move_depth, params.probcut_depth) = (never, never);
        (params.reverse_futility_depth, params.razor_depth, params.futility_depth) = (2, 0, 0);
        params.see_quiet_margin *= 4;
        params.see_noisy_margin *= 2;
        params.check_extension_replies += 1;
        params.forcing_replies += 2;
        params.check_bonus += 10_000;
    }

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
