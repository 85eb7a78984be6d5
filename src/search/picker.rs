//! Staged move ordering. The TT move comes first, then good captures by their victim (MVV) and
//! capture history, then quiet moves by history and as killers, then captures that fail SEE. Most
//! nodes end after a move or two, so each kind is generated only when its turn comes.

use std::hint::select_unpredictable;

use super::history::QuietContext;
use super::queue::MoveQueue;
use super::searcher::Searcher;
use crate::chess::{Bitboard, Move, MoveList, Position};
use crate::params::SearchParams;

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
    /// The next quiet move.
    upcoming: Option<Move>,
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
            upcoming: None,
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
    pub fn quiet_context(&mut self, searcher: &mut Searcher, position: &Position) -> &QuietContext {
        match &mut self.quiet_context {
            Some(context) => context,
            unknown => unknown.insert(searcher.cpu.run(
                #[inline(always)]
                || searcher.quiet_context(position),
            )),
        }
    }

    #[inline(always)]
    pub fn next(&mut self, searcher: &mut Searcher, position: &Position) -> Option<Move> {
        searcher.cpu.run(
            #[inline(always)]
            move || self.advance(searcher, position),
        )
    }

    #[inline(always)]
    fn advance(&mut self, searcher: &mut Searcher, position: &Position) -> Option<Move> {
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
            searcher.map_attacks(position);
            searcher.cpu.run(
                #[inline(always)]
                || self.generate_noisy(searcher, position),
            );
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
                searcher.cpu.run(
                    #[inline(always)]
                    || self.generate_quiet(searcher, position),
                );
                self.look_ahead(searcher, position);
            }
            self.stage = Stage::Quiet;
        }
        if self.stage == Stage::Quiet {
            if self.wants_quiet
                && let Some(mv) = self.upcoming
            {
                self.look_ahead(searcher, position);
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        let &mv = self.put_off.get(self.caught_up).filter(|_| self.stage == Stage::BadNoisy)?;
        self.caught_up += 1;
        Some(mv)
    }

    #[inline(always)]
    fn generate_noisy(&mut self, searcher: &Searcher, position: &Position) {
        let mut moves = MoveList::new();
        position.for_each_noisy_move_in(
            searcher.attacks(position),
            #[inline(always)]
            |mv| moves.push(mv),
        );
        for &mv in &moves {
            searcher.prefetch(position, mv);
            let rank = searcher.params.mvv_weight * position.immediate_gain(mv, &searcher.values)
                + searcher.data.history.noisy(position, mv);
            self.waiting.push(mv, rank.min(MoveQueue::MAX_RANK));
        }
        self.waiting.close();
    }

    #[inline(always)]
    fn generate_quiet(&mut self, searcher: &mut Searcher, position: &Position) {
        let [last_move, _] = searcher.last_moves();
        searcher.data.history.prefetch(position.turn(), last_move);
        let context = *self.quiet_context(searcher, position);
        let (history, killer) = (&searcher.data.history, searcher.stack[searcher.ply].killer);
        let SearchParams { escape_bonus, killer_bonus, check_bonus, safe_check_bonus, .. } =
            searcher.params;
        let dangers = context.threats.outranking();
        self.waiting.clear();
        let mut moves = MoveList::new();
        position.for_each_quiet_move(
            &context.threats,
            #[inline(always)]
            |mv| moves.push(mv),
        );
        let killer = killer.map_or(0, Move::bits);
        for &mv in &moves {
            let piece = position.mover(mv);
            let (danger, checking) =
                (dangers[piece.role_index()], context.checking[piece.role_index()]);
            let bonus = |squares: Bitboard, square, bonus| {
                select_unpredictable(squares.contains(square), bonus, 0)
            };
            let rank = history.quiet(context.of(piece, mv))
                + bonus(danger, mv.from(), escape_bonus)
                - bonus(danger, mv.to(), escape_bonus)
                + bonus(checking, mv.to(), check_bonus)
                + bonus(checking & !context.threats.all, mv.to(), safe_check_bonus)
                + select_unpredictable(mv.bits() == killer, killer_bonus, 0);
            self.waiting.push(mv, rank / 2);
        }
        self.waiting.close();
    }

    /// Picks a quiet move one turn early, so that its TT entry arrives during the search before it.
    #[inline(always)]
    fn look_ahead(&mut self, searcher: &Searcher, position: &Position) {
        self.upcoming = self.pop();
        if let Some(mv) = self.upcoming {
            searcher.prefetch(position, mv);
        }
    }

    /// The next move that was not tried first, as the TT's.
    #[inline(always)]
    fn pop(&mut self) -> Option<Move> {
        loop {
            let mv = self.waiting.pop()?;
            if Some(mv) != self.tt_move {
                return Some(mv);
            }
        }
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, searcher: &Searcher, position: &Position) -> Option<Move> {
        loop {
            let mv = self.pop()?;
            let by_history =
                || -searcher.data.history.noisy(position, mv) / searcher.params.see_capture_history;
            let needed = self.required_gain.unwrap_or_else(by_history);
            if !mv.is_underpromotion() && searcher.see(position, mv, needed) {
                return Some(mv);
            }
            self.put_off.push(mv);
        }
    }
}
