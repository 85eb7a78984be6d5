//! What a glance at the board shows: the attacked squares, and the pieces in danger.

use crate::chess::{Bitboard, Color, Position, Role};

/// Both are indexed by colour.
pub struct Safety {
    attacked: [Bitboard; 2],
    loose: [Bitboard; 2],
}

impl Safety {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let reach = [position.threats_by(Color::Black), position.threats_by(Color::White)];
        let loose = |side: Color| {
            let (ours, theirs) = (reach[side as usize], reach[!side as usize]);
            let outranked = Role::ALL.into_iter().fold(Bitboard::EMPTY, |all, role| {
                all | theirs.outranking()[role as usize - 1] & position.by_role(role)
            });
            (outranked | theirs.all & !ours.all)
                & position.by_color(side)
                & !position.by_role(Role::King)
        };
        Self {
            attacked: [reach[0].all, reach[1].all],
            loose: [loose(Color::Black), loose(Color::White)],
        }
    }

    pub fn attacked(&self, by: Color) -> Bitboard {
        self.attacked[by as usize]
    }

    /// A side's pieces that are attacked by a cheaper one, or attacked and unguarded.
    pub fn loose(&self, side: Color) -> Bitboard {
        self.loose[side as usize]
    }
}
