//! The history heuristic: how often each move has refuted others lately predicts how good it is
//! here.

use bytemuck::Zeroable;

use super::gravity::with_gravity;
use crate::chess::{Bitboard, Color, Move, Piece, Placed, Position, Threats};
use crate::memory::prefetch;

#[derive(Clone, Copy, Zeroable)]
struct MoveHistoryEntry(i16);

impl MoveHistoryEntry {
    const LIMIT: i32 = 8192;

    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    fn add(&mut self, step: i32) {
        self.0 = with_gravity(self.0, step, Self::LIMIT);
    }
}

/// A move as a later one remembers it: the piece and where it went. The default is no move.
#[derive(Clone, Copy, Default)]
pub struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = Placed::COUNT + 1;

    pub fn new(arrival: Placed) -> Self {
        Self(arrival.index() as u16 + 1)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The circumstances under which quiet moves are ranked and remembered.
#[derive(Clone, Copy)]
pub struct QuietContext {
    /// The squares that the opponent attacks.
    pub threats: Threats,
    /// For each role, the squares from which it would give check.
    pub checking: [Bitboard; 6],
    /// The moves one, two and four plies ago.
    pub earlier: [PieceTo; 3],
}

/// Where the records of one quiet move lie.
#[derive(Clone, Copy)]
pub struct QuietMove {
    /// The mover, and then the origin and the destination, each with whether it is attacked. In
    /// this order the moves of one piece share a few cache lines.
    path: u16,
    arrival: u16,
    earlier: [PieceTo; 3],
}

impl QuietContext {
    #[inline(always)]
    pub fn of(&self, piece: Piece, mv: Move) -> QuietMove {
        let end = |square| 2 * square as u16 + u16::from(self.threats.all.contains(square));
        let path = (piece.color() as u16 * 128 + end(mv.from())) * 128 + end(mv.to());
        QuietMove { path, arrival: piece.on(mv.to()).index() as u16, earlier: self.earlier }
    }
}

#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct History {
    /// Butterfly history, by a quiet move's squares and by the threats on them.
    butterfly: [MoveHistoryEntry; 2 * 128 * 128],
    /// Continuation history, by an earlier move and this one. One ply back, it is countermove
    /// history.
    continuation: [[MoveHistoryEntry; Placed::COUNT]; PieceTo::COUNT],
    /// Capture history, by this move and its victim.
    capture: [[MoveHistoryEntry; 8]; Placed::COUNT],
}

impl History {
    /// Fetches the continuation history of one side's answers to a move.
    #[inline(always)]
    pub fn prefetch(&self, side: Color, last: PieceTo) {
        for piece in self.continuation[last.index()].as_chunks::<128>().0 {
            prefetch(&piece[64 * side as usize]);
            prefetch(&piece[64 * side as usize + 32]);
        }
    }

    #[inline(always)]
    pub fn quiet(&self, mv: QuietMove) -> i32 {
        let after = |context: PieceTo| self.continuation[context.index()][usize::from(mv.arrival)];
        let [one, two, four] = mv.earlier;
        self.butterfly[usize::from(mv.path)].get()
            + after(one).get()
            + after(two).get()
            + after(four).get() / 2
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.capture[arrival(position, mv)][victim_index(position, mv)].get()
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, mv: QuietMove, step: i32) {
        self.reward_butterfly(mv, step);
        self.reward_continuation(mv, step);
    }

    /// Rewards a quiet move only as a sequel to those before it.
    #[inline(always)]
    pub fn reward_continuation(&mut self, mv: QuietMove, step: i32) {
        for context in mv.earlier {
            self.continuation[context.index()][usize::from(mv.arrival)].add(step);
        }
    }

    /// Rewards a quiet move whatever came before it.
    #[inline(always)]
    pub fn reward_butterfly(&mut self, mv: QuietMove, step: i32) {
        self.butterfly[usize::from(mv.path)].add(step);
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, position: &Position, mv: Move, step: i32) {
        self.capture[arrival(position, mv)][victim_index(position, mv)].add(step);
    }
}

#[inline(always)]
fn arrival(position: &Position, mv: Move) -> usize {
    position.mover(mv).on(mv.to()).index()
}

#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.piece_at(mv.to()).map_or(0, |piece| piece.role_index())
}
