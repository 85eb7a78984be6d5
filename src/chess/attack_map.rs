//! The squares that each side attacks. They are found once for a node, and its evaluation, move
//! generation, move ordering and SEE all read them.

use shakmaty::{Bitboard, Color, Role, Square};

use super::{Key, Position, attacks, pawn_attacks};

/// The squares that one side attacks.
#[derive(Clone, Copy, Default)]
pub struct AttackMap {
    pub by_role: [Bitboard; 6],
    pub all: Bitboard,
    pub twice: Bitboard,
}

/// For a side's bishops, rooks and queens, the pieces that end their lines.
#[derive(Clone, Copy)]
pub struct Blockers(pub [Bitboard; 3]);

impl Blockers {
    /// A piece is not shut in by its own queen, nor a rook by its twin: they form a battery. The
    /// side as a whole attacks no more squares for that.
    #[inline(always)]
    pub fn with_batteries(position: &Position, side: Color) -> Self {
        let without_queens = position.occupied() ^ position.pieces(side, Role::Queen);
        Self([
            without_queens,
            without_queens ^ position.pieces(side, Role::Rook),
            position.occupied(),
        ])
    }
}

impl AttackMap {
    /// `visit` is shown the squares of each knight, bishop, rook and queen on the way.
    #[inline(always)]
    pub fn new(
        position: &Position,
        side: Color,
        Blockers([for_bishops, for_rooks, for_queens]): Blockers,
        mut visit: impl FnMut(Role, Square, Bitboard),
    ) -> Self {
        let mut map = Self::default();
        map.add(Role::Pawn, pawn_attacks(side, position.pieces(side, Role::Pawn)));
        map.add(Role::King, attacks::king_attacks(position.king(side)));
        map.add_pieces(position, Role::Knight.of(side), Bitboard::EMPTY, &mut visit);
        map.add_pieces(position, Role::Bishop.of(side), for_bishops, &mut visit);
        map.add_pieces(position, Role::Rook.of(side), for_rooks, &mut visit);
        map.add_pieces(position, Role::Queen.of(side), for_queens, &mut visit);
        map
    }

    #[inline(always)]
    fn add_pieces(
        &mut self,
        position: &Position,
        piece: shakmaty::Piece,
        blockers: Bitboard,
        visit: &mut impl FnMut(Role, Square, Bitboard),
    ) {
        for square in position.pieces(piece.color, piece.role) {
            let squares = attacks::attacks(square, piece, blockers);
            self.add(piece.role, squares);
            visit(piece.role, square, squares);
        }
    }

    #[inline(always)]
    fn add(&mut self, role: Role, squares: Bitboard) {
        self.by_role[role as usize - 1] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }

    #[inline(always)]
    pub fn by(&self, role: Role) -> Bitboard {
        self.by_role[role as usize - 1]
    }

    #[inline(always)]
    pub fn by_sliders(&self) -> Bitboard {
        self.by(Role::Bishop) | self.by(Role::Rook) | self.by(Role::Queen)
    }
}

/// Both sides' maps, with batteries.
#[derive(Clone, Copy, Default)]
pub struct Attacks {
    /// The position that they are of.
    key: Key,
    maps: [AttackMap; 2],
}

impl Attacks {
    #[cfg(test)]
    pub fn of(position: &Position) -> Self {
        let mut attacks = Self::default();
        attacks.find(position, |_, _, _, _| {});
        attacks
    }

    #[inline(always)]
    pub fn are_of(&self, position: &Position) -> bool {
        self.key == position.key()
    }

    /// Makes these the maps of `position`, and shows `visit` each piece as [`AttackMap::new`] does.
    #[inline(always)]
    pub fn find(
        &mut self,
        position: &Position,
        mut visit: impl FnMut(Color, Role, Square, Bitboard),
    ) {
        self.key = position.key();
        for side in both_sides() {
            self.maps[side as usize] = AttackMap::new(
                position,
                side,
                Blockers::with_batteries(position, side),
                #[inline(always)]
                |role, square, squares| visit(side, role, square, squares),
            );
        }
    }

    #[inline(always)]
    pub fn by(&self, side: Color) -> &AttackMap {
        &self.maps[side as usize]
    }
}

/// Both colours, for a loop that the compiler must not unroll.
#[inline(always)]
pub fn both_sides() -> impl Iterator<Item = Color> {
    (0..std::hint::black_box(2)).map(|side: u8| Color::from_white(side == 1))
}
