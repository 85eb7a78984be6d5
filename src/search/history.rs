//! How often each move has refuted others lately, which predicts how good it is here.

use bytemuck::Zeroable;

use crate::chess::{Bitboard, Move, Placed, Position};

/// A running record that never leaves `-LIMIT..=LIMIT`: the nearer it is, the less a step adds.
#[derive(Clone, Copy, Zeroable)]
pub struct Record<const LIMIT: i32>(i16);

impl<const LIMIT: i32> Record<LIMIT> {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub fn add(&mut self, step: i32) {
        let step = step.clamp(-LIMIT, LIMIT);
        self.0 = (self.get() + step - self.get() * step.abs() / LIMIT) as i16;
    }
}

type Merit = Record<8192>;

/// A move as a later one remembers it: the piece and where it went. The default is no move.
#[derive(Clone, Copy, Default)]
pub struct Context(u16);

impl Context {
    const COUNT: usize = Placed::COUNT + 1;

    pub fn new(arrival: Placed) -> Self {
        Self(arrival.index() as u16 + 1)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The circumstances under which quiet moves are remembered.
#[derive(Clone, Copy)]
pub struct Situation {
    /// The squares that the opponent attacks.
    pub threatened: Bitboard,
    /// The moves one, two and four plies ago.
    pub earlier: [Context; 3],
}

#[derive(Zeroable)]
pub struct History {
    /// By mover, by whether the origin and the destination are attacked, and by those squares.
    quiet: [[Merit; 64 * 64]; 8],
    /// By an earlier move and this one.
    continuation: [[Merit; Placed::COUNT]; Context::COUNT],
    /// By this move and its victim.
    noisy: [[Merit; 8]; Placed::COUNT],
}

impl History {
    /// Scores quiet moves. The rows are looked up once for all of them.
    #[inline(always)]
    pub fn quiet(&self, position: &Position, situation: &Situation) -> impl Fn(Move) -> i32 {
        let [one, two, four] = situation.earlier.map(|context| &self.continuation[context.index()]);
        move |mv| {
            let ((kind, squares), arrival) =
                (quiet_index(position, situation, mv), arrival(position, mv));
            self.quiet[kind][squares].get()
                + one[arrival].get()
                + two[arrival].get()
                + four[arrival].get() / 2
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[arrival(position, mv)][victim_index(position, mv)].get()
    }

    #[inline(always)]
    pub fn reward_quiet(
        &mut self,
        position: &Position,
        situation: &Situation,
        mv: Move,
        step: i32,
    ) {
        let (kind, squares) = quiet_index(position, situation, mv);
        self.quiet[kind][squares].add(step);
        for context in situation.earlier {
            self.continuation[context.index()][arrival(position, mv)].add(step);
        }
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, position: &Position, mv: Move, step: i32) {
        self.noisy[arrival(position, mv)][victim_index(position, mv)].add(step);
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

#[inline(always)]
fn quiet_index(position: &Position, situation: &Situation, mv: Move) -> (usize, usize) {
    let attacked = |square| usize::from(situation.threatened.contains(square));
    (
        4 * position.turn() as usize + 2 * attacked(mv.from()) + attacked(mv.to()),
        usize::from(mv.bits()) % 4096,
    )
}
