//! Mobility, good squares for the pieces, and threats.

use super::Tally;
use super::pawns::attack_span;
use crate::chess::{
    AttackMap, Bitboard, Blockers, ByColor, Color, Position, Role, attacks, pawn_attacks,
    pawn_pushes,
};
use crate::params::term;

pub struct Activity {
    pub attacks: AttackMap,
    /// How many pieces other than pawns attack a square next to the enemy king.
    pub king_attackers: usize,
}

/// Counts what each piece does on its own, and gathers the squares attacked on the way.
#[inline(always)]
pub fn count_activity(position: &Position, side: Color, tally: &mut impl Tally) -> Activity {
    let pawns = position.pieces(side, Role::Pawn);
    let blocked_pawns = pawns & pawn_pushes(!side, position.occupied());
    let useful = !(pawn_attacks(!side, position.pieces(!side, Role::Pawn))
        | blocked_pawns
        | position.king(side));
    let king_zone = attacks::king_attacks(position.king(!side));
    // A queen does not shut in the piece behind it: the two work as a battery.
    let blockers = position.occupied() ^ position.pieces(side, Role::Queen);
    let mut king_attackers = 0;
    let attacks = AttackMap::new(
        position,
        side,
        Blockers([blockers; 3]),
        #[inline(always)]
        |role, _, squares| {
            let mobility = match role {
                Role::Knight => &term::KNIGHT_MOBILITY,
                Role::Bishop => &term::BISHOP_MOBILITY,
                Role::Rook => &term::ROOK_MOBILITY,
                _ => &term::QUEEN_MOBILITY,
            };
            king_attackers += usize::from(squares.intersects(king_zone));
            tally.add(side, mobility.at((squares & useful).count()), 1);
            tally.add(side, term::KING_ATTACK.at(role as usize - 1), (squares & king_zone).count());
        },
    );
    count_posts(position, side, tally);
    Activity { attacks, king_attackers }
}

#[inline(always)]
fn count_posts(position: &Position, side: Color, tally: &mut impl Tally) {
    let [pawns, knights, bishops] =
        [Role::Pawn, Role::Knight, Role::Bishop].map(|role| position.pieces(side, role));
    let outposts = side.fold_wb(Bitboard::NORTH, Bitboard::SOUTH)
        & pawn_attacks(side, pawns)
        & !attack_span(position, !side);
    tally.add(side, term::OUTPOST.at(0), (knights & outposts).count());
    tally.add(side, term::OUTPOST.at(1), (bishops & outposts).count());
    let sheltered = pawn_pushes(!side, position.by_role(Role::Pawn));
    tally.add(side, term::MINOR_BEHIND_PAWN.at(0), ((knights | bishops) & sheltered).count());

    tally.add(side, term::BISHOP_PAIR.at(0), bishops.more_than_one().into());
    for shade in [Bitboard::DARK_SQUARES, Bitboard::LIGHT_SQUARES] {
        tally.add(
            side,
            term::BISHOP_PAWNS.at(0),
            (bishops & shade).count() * (pawns & shade).count(),
        );
    }
    for rook in position.pieces(side, Role::Rook) {
        let on_file = position.by_role(Role::Pawn) & rook.file();
        tally.add(side, term::ROOK_FILE.at(on_file.count()), on_file.is_disjoint(pawns).into());
    }
}

#[inline(always)]
pub fn count_threats(
    position: &Position,
    side: Color,
    activity: &ByColor<Activity>,
    tally: &mut impl Tally,
) {
    let (ours, theirs) = (&activity[side].attacks, &activity[!side].attacks);
    let by_minor = ours.by(Role::Knight) | ours.by(Role::Bishop);
    for (index, &role) in Role::ALL[..5].iter().enumerate() {
        let victims = position.pieces(!side, role) & ours.all;
        tally.add(side, term::PAWN_THREAT.at(index), (victims & ours.by(Role::Pawn)).count());
        tally.add(side, term::MINOR_THREAT.at(index), (victims & by_minor).count());
        tally.add(side, term::ROOK_THREAT.at(index), (victims & ours.by(Role::Rook)).count());
        tally.add(side, term::HANGING.at(index), (victims & !theirs.all).count());
    }
    let safe = !position.occupied()
        & !theirs.by(Role::Pawn)
        & (ours.all | !theirs.all)
        & !Bitboard::BACKRANKS;
    let pushed = pawn_pushes(side, position.pieces(side, Role::Pawn)) & safe;
    tally.add(
        side,
        term::PUSH_THREAT.at(0),
        (pawn_attacks(side, pushed) & position.non_pawn_pieces(!side)).count(),
    );
}
