//! Staged move ordering. The TT move comes first, then good captures by their victim (MVV) and
//! capture history, then quiet moves by history and as killers, then captures that fail SEE. Most
//! nodes end after a move or two, so each kind is generated only when its turn comes.

use super::history::QuietContext;
use super::queue::MoveQueue;
use super::searcher::Searcher;
use crate::chess::{Move, MoveList, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
    Done,
}

pub struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    waiting: MoveQueue,
    /// The noisy moves that were put off, and how many of them have been handed out since.
    put_off: MoveList,
    caught_up: usize,
    wants_quiet: bool,
    /// If set, only noisy moves are wanted, and only those whose exchange gains this much.
    required_gain: Option<i32>,
    quiet_context: Option<QuietContext>,
}

impl MovePicker {
    #[inline(always)]
    pub fn all(tt_move: Option<Move>) -> Self {
        Self {
            stage: Stage::TableMove,
            tt_move,
            waiting: MoveQueue::new(),
            put_off: MoveList::new(),
            caught_up: 0,
            wants_quiet: true,
            required_gain: None,
            quiet_context: None,
        }
    }

    /// Leaves out all but the noisy moves that gain this much.
    #[inline(always)]
    pub fn require_gain(&mut self, gain: i32) {
        (self.required_gain, self.wants_quiet) = (Some(gain), false);
    }

    pub fn skip_quiet_moves(&mut self) {
        self.wants_quiet = false;
    }

    /// Whether the last move handed out has passed SEE.
    pub fn is_at_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    /// Found on first use, since a node that a capture refutes never needs it.
    #[inline(always)]
    pub fn quiet_context(&mut self, searcher: &Searcher, position: &Position) -> &QuietContext {
        self.quiet_context.get_or_insert_with(|| searcher.quiet_context(position))
    }

    #[inline(always)]
    pub fn next(&mut self, searcher: &Searcher, position: &Position) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateNoisy;
            if let Some(mv) = self.tt_move.filter(|&mv| self.wants_quiet || position.is_noisy(mv)) {
                searcher.prefetch(position, mv);
                if position.is_legal(mv) {
                    return Some(mv);
                }
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.generate_noisy(searcher, position);
            self.stage = Stage::GoodNoisy;
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(searcher, position) {
                return Some(mv);
            }
            if self.required_gain.is_some() {
                self.stage = Stage::Done;
                return None;
            }
            if self.wants_quiet {
                self.generate_quiet(searcher, position);
            }
            self.stage = Stage::Quiet;
        }
        if self.stage == Stage::Quiet {
            if let Some(mv) = self.wants_quiet.then(|| self.waiting.pop()).flatten() {
                searcher.prefetch(position, mv);
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        let &mv = self.put_off.get(self.caught_up).filter(|_| self.stage == Stage::BadNoisy)?;
        self.caught_up += 1;
        Some(mv)
    }

    fn generate_noisy(&mut self, searcher: &Searcher, position: &Position) {
        let mut moves = MoveList::new();
        position.for_each_noisy_move(
            #[inline(always)]
            |mv| self.add_unless_tried(&mut moves, mv),
        );
        self.waiting.fill(
            &moves,
            #[inline(always)]
            |mv| {
                searcher.prefetch(position, mv);
                searcher.params.mvv_weight * position.immediate_gain(mv, &searcher.values)
                    + searcher.data.histories.moves.noisy(position, mv)
            },
        );
    }

    fn generate_quiet(&mut self, searcher: &Searcher, position: &Position) {
        let [last_move, _] = searcher.last_moves();
        searcher.data.histories.moves.prefetch(position.turn(), last_move);
        let (quiet_context, killer) =
            (*self.quiet_context(searcher, position), searcher.stack[searcher.ply].killer);
        let mut moves = MoveList::new();
        position.for_each_quiet_move(
            &quiet_context.threats,
            #[inline(always)]
            |mv| self.add_unless_tried(&mut moves, mv),
        );
        let (params, dangers) = (&searcher.params, quiet_context.threats.outranking());
        self.waiting.fill(
            &moves,
            #[inline(always)]
            |mv| {
                let role = position.mover(mv).role_index();
                let danger = dangers[role];
                let escape =
                    i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
                let checks = i32::from(quiet_context.checking[role].contains(mv.to()));
                let safe = i32::from(!quiet_context.threats.all.contains(mv.to()));
                let rank = searcher.data.histories.moves.quiet(quiet_context.of(position, mv))
                    + params.escape_bonus * escape
                    + params.killer_bonus * i32::from(Some(mv) == killer)
                    + checks * (params.check_bonus + params.safe_check_bonus * safe);
                rank / 2
            },
        );
    }

    #[inline(always)]
    fn add_unless_tried(&self, moves: &mut MoveList, mv: Move) {
        if Some(mv) != self.tt_move {
            moves.push(mv);
        }
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, searcher: &Searcher, position: &Position) -> Option<Move> {
        loop {
            let mv = self.waiting.pop()?;
            let by_history = || {
                -searcher.data.histories.moves.noisy(position, mv)
                    / searcher.params.see_capture_history
            };
            let needed = self.required_gain.unwrap_or_else(by_history);
            if !mv.is_underpromotion() && position.see(mv, needed, &searcher.values) {
                return Some(mv);
            }
            self.put_off.push(mv);
        }
    }
}
