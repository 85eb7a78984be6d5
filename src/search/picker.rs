//! Hands out a node's moves, likeliest refutation first. Most nodes end after a move or two, so
//! each kind is generated only when its turn comes, and nothing is sorted in advance.

use arrayvec::ArrayVec;

use super::history::Situation;
use super::searcher::Searcher;
use crate::chess::{MAX_MOVES, Move, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
    Done,
}

/// A move under its rank, so that comparing two is comparing integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    #[inline(always)]
    fn new(mv: Move, rank: i32) -> Self {
        Self(rank.clamp(i16::MIN.into(), i16::MAX.into()) << 16 | i32::from(mv.bits()))
    }

    #[inline(always)]
    fn mv(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }
}

pub struct MovePicker {
    stage: Stage,
    table_move: Option<Move>,
    /// The noisy moves that were put off, the moves handed out, and from `next` on those waiting.
    moves: ArrayVec<Ranked, MAX_MOVES>,
    put_off: usize,
    next: usize,
    wants_quiet: bool,
    /// If set, only noisy moves are wanted, and only those whose exchange gains this much.
    required_gain: Option<i32>,
    situation: Option<Situation>,
}

impl MovePicker {
    #[inline(always)]
    pub fn all(table_move: Option<Move>) -> Self {
        Self {
            stage: Stage::TableMove,
            table_move,
            moves: ArrayVec::new(),
            put_off: 0,
            next: 0,
            wants_quiet: true,
            required_gain: None,
            situation: None,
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

    /// Whether the last move handed out has passed a static exchange.
    pub fn is_at_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    /// Found on first use, since a node that a capture refutes never needs it.
    #[inline(always)]
    pub fn situation(&mut self, searcher: &Searcher, position: &Position) -> Situation {
        *self.situation.get_or_insert_with(|| searcher.situation(position))
    }

    #[inline(always)]
    pub fn next(&mut self, searcher: &Searcher, position: &Position) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateNoisy;
            if let Some(mv) =
                self.table_move.filter(|&mv| self.wants_quiet || position.is_noisy(mv))
            {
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
            if let Some(ranked) = self.wants_quiet.then(|| self.take_best()).flatten() {
                return ranked.mv().inspect(|&mv| searcher.prefetch(position, mv));
            }
            (self.stage, self.next) = (Stage::BadNoisy, 0);
        }
        let ranked =
            self.moves[..self.put_off].get(self.next).filter(|_| self.stage == Stage::BadNoisy)?;
        self.next += 1;
        ranked.mv()
    }

    fn generate_noisy(&mut self, searcher: &Searcher, position: &Position) {
        position.for_each_noisy_move(
            #[inline(always)]
            |mv| {
                if Some(mv) != self.table_move {
                    searcher.prefetch(position, mv);
                    let gain = position.immediate_gain(mv, &searcher.values);
                    let rank = searcher.params.victim_weight * gain
                        + searcher.worker.history.noisy(position, mv);
                    self.moves.push(Ranked::new(mv, rank));
                }
            },
        );
    }

    fn generate_quiet(&mut self, searcher: &Searcher, position: &Position) {
        let (situation, killer) =
            (self.situation(searcher, position), searcher.stack[searcher.ply].killer);
        let (params, checking) = (&searcher.params, position.checking_squares());
        position.for_each_quiet_move(
            #[inline(always)]
            |mv| {
                if Some(mv) != self.table_move {
                    let piece = position.mover(mv);
                    let danger = situation.threats.outranking(piece.role());
                    let escape =
                        i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
                    let check = checking[piece.role_index()].contains(mv.to());
                    let safe_check = check & !situation.threats.all.contains(mv.to());
                    let rank = searcher.worker.history.quiet(situation.of(position, mv))
                        + params.escape_bonus * escape
                        + params.check_bonus * i32::from(check)
                        + params.safe_check_bonus * i32::from(safe_check)
                        + params.killer_bonus * i32::from(Some(mv) == killer);
                    self.moves.push(Ranked::new(mv, rank / 2));
                }
            },
        );
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, searcher: &Searcher, position: &Position) -> Option<Move> {
        loop {
            let ranked = self.take_best()?;
            let mv = ranked.mv()?;
            let by_history = || {
                -searcher.worker.history.noisy(position, mv)
                    / searcher.params.capture_history_per_loss
            };
            let needed = self.required_gain.unwrap_or_else(by_history);
            if !mv.is_underpromotion() && position.exchange_gains(mv, needed, &searcher.values) {
                return Some(mv);
            }
            self.moves[self.put_off] = ranked;
            self.put_off += 1;
        }
    }

    /// One pass without branches carries the best move to the front, and part-sorts the rest.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Ranked> {
        let (&mut mut best, rest) = self.moves[self.next..].split_first_mut()?;
        for other in rest {
            (best, *other) = (Ranked(best.0.max(other.0)), Ranked(best.0.min(other.0)));
        }
        self.next += 1;
        Some(best)
    }
}
