//! The tactical motifs in a line, for the side that moves first. Each is read off the board, and
//! counts only if the line goes on to profit by it.

use super::line::{Line, worth};
use crate::chess::{Bitboard, Color, Position, Role, Square, attacks, pawn_pushes, role_name};
use crate::human::threats::VALUES;

/// A motif by which material is won or mate is given.
///
/// ```
/// assert_eq!(farsight::Tactic::BackRankMate.name(), "back-rank mate");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Tactic {
    /// Mate of a king that its own men shut in on its first rank.
    BackRankMate,
    /// Any mate.
    Mate,
    /// A piece that nothing guards is taken.
    HangingPiece,
    /// One piece attacks two.
    Fork,
    /// A piece must step aside, and a cheaper one behind it falls.
    Skewer,
    /// A move uncovers another piece's attack.
    DiscoveredAttack,
    /// A piece cannot leave the line to its king or queen.
    Pin,
    /// A guard is taken or drawn away.
    RemovedGuard,
    /// An attacked piece has no safe square.
    TrappedPiece,
    /// A pawn promotes.
    Promotion,
}

impl Tactic {
    /// Its name in plain words.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// Its name among the themes of Lichess's puzzles.
    pub(crate) fn theme(self) -> &'static str {
        self.names()[1]
    }

    fn names(self) -> [&'static str; 2] {
        match self {
            Self::BackRankMate => ["back-rank mate", "backRankMate"],
            Self::Mate => ["mate", "mate"],
            Self::HangingPiece => ["hanging piece", "hangingPiece"],
            Self::Fork => ["fork", "fork"],
            Self::Skewer => ["skewer", "skewer"],
            Self::DiscoveredAttack => ["discovered attack", "discoveredAttack"],
            Self::Pin => ["pin", "pin"],
            Self::RemovedGuard => ["removed guard", "removedGuard"],
            Self::TrappedPiece => ["trapped piece", "trappedPiece"],
            Self::Promotion => ["promotion", "promotion"],
        }
    }
}

/// A motif, the ply at which it appears, and a sentence that shows it.
#[derive(Clone, Debug)]
pub struct Instance {
    pub tactic: Tactic,
    pub ply: usize,
    pub words: String,
}

/// Looks at one move of a line, and says what it does if it has the motif.
type Detector = fn(&Line, usize) -> Option<String>;

const DETECTORS: [(Tactic, Detector); 10] = [
    (Tactic::BackRankMate, back_rank_mate),
    (Tactic::Mate, |line, ply| is_mating_move(line, ply).then(|| "is mate".to_owned())),
    (Tactic::HangingPiece, hanging_piece),
    (Tactic::Fork, fork),
    (Tactic::Skewer, skewer),
    (Tactic::DiscoveredAttack, discovered_attack),
    (Tactic::Pin, pin),
    (Tactic::RemovedGuard, removed_guard),
    (Tactic::TrappedPiece, trapped_piece),
    (Tactic::Promotion, promotion),
];

/// The first instance of each motif, the earliest first.
pub fn tactics(line: &Line) -> Vec<Instance> {
    let first = |(tactic, detect): (Tactic, Detector)| {
        let (ply, words) = line.own_plies().find_map(|ply| Some((ply, detect(line, ply)?)))?;
        Some(Instance { tactic, ply, words: format!("{} {words}.", line.name(ply)) })
    };
    let mut found = Vec::from_iter(DETECTORS.into_iter().filter_map(first));
    found.sort_by_key(|instance| instance.ply);
    found
}

fn is_mating_move(line: &Line, ply: usize) -> bool {
    ply + 1 == line.moves.len() && line.is_mate()
}

fn back_rank_mate(line: &Line, ply: usize) -> Option<String> {
    let (end, loser) = (&line.positions[ply + 1], line.positions[ply + 1].turn());
    let (king, rank) = (end.king(loser), Bitboard::from(loser.backrank()));
    let ahead = attacks::king_attacks(king) & pawn_pushes(loser, rank);
    let is_shut_in = rank.contains(king) && ahead.is_subset(end.by_color(loser));
    let by_own_men_alone =
        ahead.into_iter().all(|square| attackers(end, square, !loser).is_empty());
    (is_mating_move(line, ply) && is_shut_in && by_own_men_alone && end.checkers().intersects(rank))
        .then(|| "is mate on the back rank, where the king's own men shut it in".to_owned())
}

fn hanging_piece(line: &Line, ply: usize) -> Option<String> {
    let (position, mv) = (&line.positions[ply], line.moves[ply]);
    let (victim, us) = (position.victim(mv).filter(|_| ply == 0)?, position.turn());
    let is_trade = line.recent.taken_on() == Some(mv.to())
        && line.recent.victim.map(worth) >= Some(worth(victim));
    let lead = |ply: usize| line.positions[ply].points(us) - line.positions[ply].points(!us);
    let is_kept = line.moves.len() < 3 || lead(3) >= lead(1);
    (victim != Role::Pawn
        && !is_trade
        && is_kept
        && attackers(&line.positions[1], mv.to(), !us).is_empty())
    .then(|| format!("takes {}, which nothing guards", named(position, mv.to())))
}

fn fork(line: &Line, ply: usize) -> Option<String> {
    let (after, square) = (&line.positions[ply + 1], line.moves[ply].to());
    let (role, them) = (role_at(after, square).filter(|&it| it != Role::King)?, after.turn());
    let is_target = |&target: &Square| {
        role_at(after, target).is_some_and(|it| it != Role::Pawn && worth(it) > worth(role))
            || is_unguarded(after, target) && !after.attacks_from(target).contains(square)
    };
    let pieces = after.by_color(them) & !after.by_role(Role::Pawn);
    let mut targets =
        Vec::from_iter((after.attacks_from(square) & pieces).into_iter().filter(is_target));
    targets.sort_by_key(|&it| std::cmp::Reverse(role_at(after, it)));
    let pays = targets.iter().any(|&target| line.capture_of(target, ply + 1).is_some());
    (targets.len() >= 2 && pays && !is_in_danger(after, square))
        .then(|| format!("forks {} and {}", named(after, targets[0]), named(after, targets[1])))
}

fn skewer(line: &Line, ply: usize) -> Option<String> {
    let (&[flight, capture], after) =
        (line.moves.get(ply + 1..)?.first_chunk()?, &line.positions[ply + 1]);
    let (front, back, before_capture) = (flight.from(), capture.to(), &line.positions[ply + 2]);
    let holds = attacks::between(capture.from(), back).contains(front)
        && flight.to() != back
        && role_at(after, front).map(worth) > Some(worth(before_capture.victim(capture)?))
        && is_in_danger(before_capture, back)
        && !is_mating_move(line, ply + 2);
    let how = if capture.from() == line.moves[ply].to() { "skewers" } else { "leaves a skewer on" };
    holds.then(|| {
        format!("{how} {}, and {} behind it falls", named(after, front), named(after, back))
    })
}

fn discovered_attack(line: &Line, ply: usize) -> Option<String> {
    let (mv, after) = (line.moves[ply], &line.positions[ply + 1]);
    let uncovers = |slider: Square, target: Square| {
        (slider != mv.to()
            && attacks::between(slider, target).contains(mv.from())
            && after.attacks_from(slider).contains(target))
        .then(|| {
            format!("uncovers an attack by {} on {}", named(after, slider), named(after, target))
        })
    };
    let check =
        after.checkers().into_iter().find_map(|slider| uncovers(slider, after.king(after.turn())));
    check.or_else(|| {
        let &[reply, capture] = line.moves.get(ply + 1..)?.first_chunk()?;
        line.positions[ply + 2].victim(capture).filter(|_| reply.to() != capture.to())?;
        uncovers(capture.from(), capture.to())
    })
}

fn pin(line: &Line, ply: usize) -> Option<String> {
    let (after, arrived) = (&line.positions[ply + 1], line.moves[ply].to());
    let (them, king) = (after.turn(), after.king(after.turn()));
    let to_king = after.pinned().into_iter().find_map(|pinned| {
        let (ray, role) = (attacks::ray(king, pinned), role_at(after, pinned)?);
        let pinner = (attackers(after, pinned, !them) & ray).first()?;
        let is_spared = |target: Square| {
            role_at(after, target).map(worth) > Some(worth(role)) || is_unguarded(after, target)
        };
        let spared = (after.attacks_from(pinned) & after.by_color(!them) & !ray)
            .into_iter()
            .find(|&it| is_spared(it));
        let is_doomed = line.capture_of(pinned, ply + 1).is_some()
            && is_in_danger(after, pinned)
            && (role_at(after, pinner).map(worth) < Some(worth(role))
                || role != Role::Pawn && is_unguarded(after, pinned));
        let by =
            format!("{} is pinned to the king by {}", named(after, pinned), named(after, pinner));
        match spared {
            Some(target) if target == arrived => {
                Some(format!("works because {by}, and cannot take"))
            }
            _ if is_doomed && pinner == arrived => {
                Some(format!("pins {} to the king", named(after, pinned)))
            }
            _ if is_doomed => Some(format!("comes while {by}")),
            _ => None,
        }
    });
    to_king.or_else(|| pile_on(line, ply))
}

/// A pawn attacks a piece that a cheaper one pins to the king or the queen, and wins it.
fn pile_on(line: &Line, ply: usize) -> Option<String> {
    let (after, pawn) = (&line.positions[ply + 1], line.moves[ply].to());
    let them = after.turn();
    role_at(after, pawn).filter(|&it| it == Role::Pawn)?;
    (after.attacks_from(pawn) & after.non_pawn_pieces(them)).into_iter().find_map(|pinned| {
        line.capture_of(pinned, ply + 1).filter(|&at| line.moves[at].to() == pinned)?;
        let pins = |slider: Square, back: Square| {
            attacks::between(slider, back) & after.occupied() == pinned.into()
                && role_at(after, slider).map(worth) < role_at(after, back).map(worth)
        };
        let sliders =
            attackers(after, pinned, !them) & (after.diagonal_sliders() | after.straight_sliders());
        let mut behind = after.pieces(them, Role::Queen).with(after.king(them)).into_iter();
        let back = behind.find(|&back| sliders.into_iter().any(|slider| pins(slider, back)))?;
        Some(format!("attacks {}, which is pinned to {}", named(after, pinned), named(after, back)))
    })
}

fn removed_guard(line: &Line, ply: usize) -> Option<String> {
    let &[first, reply, capture] = line.moves.get(ply..)?.first_chunk()?;
    let (before, then, target) = (&line.positions[ply], &line.positions[ply + 2], capture.to());
    then.victim(capture)
        .filter(|_| before.piece_at(target) == then.piece_at(target) && first.to() != target)?;
    let guard = attackers(before, target, !before.turn()).single_square()?;
    let is_bare = attackers(&line.positions[ply + 3], target, !before.turn()).is_empty();
    let (guard_name, target_name) = (named(before, guard), named(before, target));
    match is_bare {
        true if first.to() == guard => {
            Some(format!("takes {guard_name}, the only guard of {target_name}"))
        }
        true if reply.from() == guard
            && (reply.to() == first.to()
                || line.positions[ply + 1].attacks_from(first.to()).contains(guard)) =>
        {
            Some(format!("draws {guard_name} away from guarding {target_name}"))
        }
        _ => None,
    }
}

fn trapped_piece(line: &Line, ply: usize) -> Option<String> {
    let after = &line.positions[ply + 1];
    let is_trapped = |&square: &Square| {
        let mut flights = after.legal_moves().into_iter().filter(|mv| mv.from() == square);
        is_in_danger(after, square)
            && line.capture_of(square, ply + 1).is_some()
            && flights.all(|mv| !after.see(mv, 0, &VALUES))
    };
    let pieces = after.non_pawn_pieces(after.turn())
        & !after.pinned()
        & after.attacks_from(line.moves[ply].to());
    let trapped = pieces.into_iter().filter(|_| !after.in_check()).find(is_trapped)?;
    Some(format!("attacks {}, which has no safe square", named(after, trapped)))
}

fn promotion(line: &Line, ply: usize) -> Option<String> {
    line.moves[ply].promotion().map(|role| format!("makes a {}", role_name(role)))
}

fn role_at(position: &Position, square: Square) -> Option<Role> {
    position.piece_at(square).map(|piece| piece.role())
}

fn named(position: &Position, square: Square) -> String {
    format!("the {} on {square}", role_at(position, square).map_or("square", role_name))
}

fn attackers(position: &Position, square: Square, side: Color) -> Bitboard {
    position.attackers(square, position.occupied()) & position.by_color(side)
}

/// A guard that stands behind the attacker counts too.
fn is_unguarded(position: &Position, square: Square) -> bool {
    let Some(owner) = position.piece_at(square).map(|piece| piece.color()) else { return false };
    let occupied = position.occupied() & !attackers(position, square, !owner);
    position.attackers(square, occupied).is_disjoint(position.by_color(owner))
}

/// Whether a piece is attacked by a cheaper one, or attacked and unguarded.
fn is_in_danger(position: &Position, square: Square) -> bool {
    let Some(piece) = position.piece_at(square) else { return false };
    let enemies = attackers(position, square, !piece.color());
    let is_cheaper = |enemy| role_at(position, enemy).map(worth) < Some(worth(piece.role()));
    enemies.any() && is_unguarded(position, square) || enemies.into_iter().any(is_cheaper)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{game, position};

    #[test]
    fn each_motif_is_named_with_its_pieces_and_a_plain_trade_has_none() {
        for (fen, moves, words) in [
            ("6k1/5ppp/8/8/8/8/8/3R2K1 w - -", "d1d8", "1.Rd8# is mate on the back rank"),
            (
                "4k3/8/8/3n4/8/8/8/3RK3 w - -",
                "d1d5",
                "1.Rxd5 takes the knight on d5, which nothing",
            ),
            (
                "r3k3/8/8/3N4/8/8/8/4K3 w - -",
                "d5c7 e8d7 c7a8",
                "1.Nc7+ forks the king on e8 and the rook on a8.",
            ),
            (
                "q7/8/8/k7/8/8/8/1R4K1 w - -",
                "b1a1 a5b5 a1a8",
                "1.Ra1+ skewers the king on a5, and the queen on a8",
            ),
            (
                "3q2k1/7p/8/8/8/3B4/8/3R2K1 w - -",
                "d3h7 g8h7 d1d8",
                "1.Bxh7+ uncovers an attack by the rook on d1 on the queen on d8.",
            ),
            (
                "4k3/3q4/8/8/P7/8/8/5BK1 w - -",
                "f1b5 d7b5 a4b5",
                "1.Bb5 pins the queen on d7 to the king.",
            ),
            (
                "4k3/1p6/2n5/1B6/3P4/8/8/4K3 w - -",
                "d4d5 e8e7 d5c6",
                "1.d5 attacks the knight on c6, which is pinned to the king",
            ),
            (
                "6k1/6p1/5n2/3b2B1/8/8/8/3R2K1 w - -",
                "g5f6 g7f6 d1d5",
                "1.Bxf6 takes the knight on f6, the only guard of the bishop on d5.",
            ),
            (
                "6k1/8/8/8/8/1P6/b1P5/1K6 w - -",
                "b1b2 g8g7 b2a2",
                "1.Kb2 attacks the bishop on a2, which has no safe square.",
            ),
            ("6k1/P7/8/8/8/8/8/6K1 w - -", "a7a8q", "1.a8=Q+ makes a queen."),
            ("3rk3/8/8/8/8/8/8/3RK3 w - -", "d1d8 e8d8", ""),
        ] {
            let moves = Vec::from_iter(game(fen, moves).moves().iter().flatten().copied());
            let found = tactics(&Line::new(&position(fen), Default::default(), &moves));
            let first = found.first().map_or("", |instance| &instance.words);
            assert!(
                first.starts_with(words) && first.is_empty() == words.is_empty(),
                "{fen}: {found:?}"
            );
        }
    }
}
