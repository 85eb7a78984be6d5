//! A move in sixteen bits.

use std::num::NonZeroU16;

use shakmaty::{CastlingSide, Role, Square};

/// Bits 0-5 hold the origin, 6-11 the destination and 12-14 the [`MoveKind`]. Game files store
/// these bits, so the layout is fixed. Castling is written as the king taking its own rook.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Normal = 1,
    Castle,
    EnPassant,
    ToKnight,
    ToBishop,
    ToRook,
    ToQueen,
}

impl MoveKind {
    pub const PROMOTIONS: [Self; 4] = [Self::ToQueen, Self::ToKnight, Self::ToRook, Self::ToBishop];
}

impl Move {
    pub const fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        let bits = from as u16 | (to as u16) << 6 | (kind as u16) << 12;
        Self(NonZeroU16::new(bits).expect("no kind is zero"))
    }

    /// Any bits but zero give a move, which only `Position::is_legal` can vouch for.
    pub fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    pub const fn bits(self) -> u16 {
        self.0.get()
    }

    pub const fn from(self) -> Square {
        Square::new(self.bits() as u32 & 63)
    }

    pub const fn to(self) -> Square {
        Square::new(self.bits() as u32 >> 6 & 63)
    }

    pub const fn is(self, kind: MoveKind) -> bool {
        self.bits() >> 12 == kind as u16
    }

    pub const fn promotion(self) -> Option<Role> {
        match self.bits() >> 12 {
            4 => Some(Role::Knight),
            5 => Some(Role::Bishop),
            6 => Some(Role::Rook),
            7 => Some(Role::Queen),
            _ => None,
        }
    }

    pub fn is_underpromotion(self) -> bool {
        self.promotion().is_some_and(|role| role != Role::Queen)
    }

    /// Where the king and the rook land, if this move castles.
    pub fn castling_squares(self) -> (Square, Square) {
        let side = CastlingSide::from_king_side(self.to() > self.from());
        let on = |file| Square::from_coords(file, self.from().rank());
        (on(side.king_to_file()), on(side.rook_to_file()))
    }
}
