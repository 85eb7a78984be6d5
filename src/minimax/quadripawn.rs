//! Quadripawn: two pawns a side on a board of three by three.
//!
//! A pawn steps forward to an empty square or takes diagonally. A side wins by reaching the far
//! rank, by taking both enemy pawns, or by leaving the opponent no move.

use super::TreeGame;
use crate::chess::{
    Bitboard, ByColor, Color, File, Outcome, Rank, Square, pawn_attacks, pawn_pushes,
};

/// Played in the a1 corner of a chess board.
#[derive(Clone, Copy, Debug)]
pub struct Quadripawn {
    pawns: ByColor<Bitboard>,
    turn: Color,
}

impl Default for Quadripawn {
    fn default() -> Self {
        let on = |file: File, rank| Bitboard::from(Square::from_coords(file, rank));
        let white = on(File::A, Rank::First) | on(File::B, Rank::First);
        let black = on(File::B, Rank::Third) | on(File::C, Rank::Third);
        Self { pawns: ByColor { white, black }, turn: Color::White }
    }
}

impl Quadripawn {
    fn steps(&self, side: Color, from: Bitboard) -> Bitboard {
        pawn_pushes(side, from) & !(self.pawns.white | self.pawns.black)
    }

    fn victims(&self, from: Bitboard) -> Bitboard {
        pawn_attacks(self.turn, from) & self.pawns[!self.turn]
    }
}

impl TreeGame for Quadripawn {
    fn turn(&self) -> Color {
        self.turn
    }

    /// Every way to win leaves the loser to move.
    fn outcome(&self) -> Option<Outcome> {
        let (own, other) = (self.pawns[self.turn], !self.turn);
        let overrun = self.pawns[other].intersects(other.fold_wb(Rank::Third, Rank::First));
        let stuck = (self.steps(self.turn, own) | self.victims(own)).is_empty();
        (overrun || stuck).then_some(Outcome::Win(other))
    }

    fn successors(&self) -> Vec<(String, Self)> {
        let moves = self.pawns[self.turn].into_iter().flat_map(|from| {
            let targets =
                self.steps(self.turn, from.into()).into_iter().chain(self.victims(from.into()));
            targets.map(move |to| (from, to))
        });
        let after = |(from, to): (Square, Square)| {
            let mut pawns = self.pawns.map(|pawns| pawns.without(from).without(to));
            pawns[self.turn].add(to);
            (format!("{from}{to}"), Self { pawns, turn: !self.turn })
        };
        moves.map(after).collect()
    }

    /// A point for each unblocked pawn on the middle rank, and for each pawn the mover can take.
    fn estimate(&self) -> i32 {
        let runners = |side| self.steps(side, self.pawns[side] & Rank::Second).count() as i32;
        let captures = self.victims(self.pawns[self.turn]).count() as i32;
        runners(Color::White) - runners(Color::Black) + self.turn.fold_wb(captures, -captures)
    }
}
