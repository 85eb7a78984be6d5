//! The material that forces mate against a bare king.

use crate::chess::{Bitboard, Color, Position, Role};

/// Where the hunted king can be mated.
#[derive(Clone, Copy)]
pub enum Trap {
    AnyEdge,
    /// Bishop and knight mate only in a corner of the bishop's shade.
    DarkCorner,
    LightCorner,
}

/// Whether one side has only its king, and the other the material to force mate.
pub fn is_known_win(position: &Position) -> bool {
    hunt(position).is_some()
}

/// The side that has only its king, if there is one.
#[inline]
pub fn bare_side(position: &Position) -> Option<Color> {
    Color::ALL.into_iter().find(|&side| !position.by_color(side).more_than_one())
}

/// The side that can force mate, if one can, and where.
#[inline]
pub fn hunt(position: &Position) -> Option<(Color, Trap)> {
    let bare = bare_side(position)?;
    let bishops = position.by_role(Role::Bishop);
    let (dark, light) =
        (bishops.intersects(Bitboard::DARK_SQUARES), bishops.intersects(Bitboard::LIGHT_SQUARES));
    let trap = if position.straight_sliders().any() || dark && light {
        Trap::AnyEdge
    } else if bishops.is_empty() || position.by_role(Role::Knight).is_empty() {
        return None;
    } else if dark {
        Trap::DarkCorner
    } else {
        Trap::LightCorner
    };
    Some((!bare, trap))
}
