//! A piece in one byte, so that a board of them fills one cache line.

use shakmaty::{Color, Role, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Piece {
    BlackPawn, WhitePawn, BlackKnight, WhiteKnight, BlackBishop, WhiteBishop,
    BlackRook, WhiteRook, BlackQueen, WhiteQueen, BlackKing, WhiteKing,
}

impl Piece {
    pub const COUNT: usize = 12;

    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = [
        Self::BlackPawn, Self::WhitePawn, Self::BlackKnight, Self::WhiteKnight,
        Self::BlackBishop, Self::WhiteBishop, Self::BlackRook, Self::WhiteRook,
        Self::BlackQueen, Self::WhiteQueen, Self::BlackKing, Self::WhiteKing,
    ];

    pub const fn new(color: Color, role: Role) -> Self {
        Self::ALL[(role as usize - 1) * 2 + color as usize]
    }

    pub const fn color(self) -> Color {
        Color::from_white(self as u8 & 1 == 1)
    }

    pub const fn role(self) -> Role {
        Role::ALL[self.role_index()]
    }

    /// The role counted from 0 for a pawn to 5 for a king.
    pub const fn role_index(self) -> usize {
        self as usize / 2
    }

    /// An index for tables in which an empty square follows the pieces. It needs no branch.
    #[inline(always)]
    pub fn index_or_empty(piece: Option<Self>) -> usize {
        piece.map_or(Self::COUNT, |piece| piece as usize)
    }

    pub const fn on(self, square: Square) -> Placed {
        Placed { piece: self, square }
    }
}

pub const ROLE_NAMES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

pub fn role_name(role: Role) -> &'static str {
    ROLE_NAMES[role as usize - 1]
}

/// A piece on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub piece: Piece,
    pub square: Square,
}

impl Placed {
    pub const COUNT: usize = Piece::COUNT * 64;

    pub const fn index(self) -> usize {
        self.piece as usize * 64 + self.square as usize
    }
}
