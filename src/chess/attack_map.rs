//! The squares that one side attacks, as the evaluations see them.

use shakmaty::{Bitboard, Role};

#[derive(Default)]
pub struct AttackMap {
    pub by_role: [Bitboard; 6],
    pub all: Bitboard,
    pub twice: Bitboard,
}

impl AttackMap {
    #[inline(always)]
    pub fn add(&mut self, role: Role, squares: Bitboard) {
        self.by_role[role as usize - 1] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }

    #[inline(always)]
    pub fn by(&self, role: Role) -> Bitboard {
        self.by_role[role as usize - 1]
    }
}
