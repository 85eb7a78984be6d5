//! A static reading of the board's tactics: what the mover can win, on all squares at once.
//!
//! Each capture or promotion is followed on its own square, both sides taking with their cheapest
//! piece that legally can. That accounts for x-rays and pins. No alternatives are searched.

use crate::chess::{Move, PieceValues, Position, Role, Square, attacks};

/// People count material this way.
pub const VALUES: PieceValues = PieceValues::new(100, 300, 500, 900);
pub const MATE_GAIN: i32 = 10_000;
/// To miss a threat of this size is an oversight worth the name.
pub const NOTABLE_GAIN: i32 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threat {
    pub mv: Move,
    pub gain: i32,
    pub kind: ThreatKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreatKind {
    Exchange,
    /// The piece that would take back is also the guard of this square.
    Overload(Square),
    Mate,
}

impl Threat {
    pub fn describe(&self, position: &Position) -> String {
        let (san, pawns) = (position.san(self.mv), self.gain / VALUES.of(Role::Pawn));
        match self.kind {
            ThreatKind::Mate => format!("{san}, mate"),
            ThreatKind::Exchange => format!("{san}, winning {pawns}"),
            ThreatKind::Overload(square) => {
                format!("{san}, winning {pawns}: the defender also guards {square}")
            }
        }
    }
}

/// Every move that wins material or mates, the largest gain first.
pub fn threats(position: &Position) -> Vec<Threat> {
    sorted(position.legal_moves().into_iter().filter_map(|mv| threat(position, mv)).collect())
}

/// The same among captures and promotions alone, which is much quicker.
pub fn material_threats(position: &Position) -> Vec<Threat> {
    let mut found = Vec::new();
    position.for_each_noisy_move(|mv| found.extend(threat(position, mv)));
    sorted(found)
}

fn sorted(mut threats: Vec<Threat>) -> Vec<Threat> {
    threats.sort_by_key(|threat| -threat.gain);
    threats
}

fn threat(position: &Position, mv: Move) -> Option<Threat> {
    let after = position.play(mv);
    if after.in_check() && after.count_moves() == 0 {
        return Some(Threat { mv, gain: MATE_GAIN, kind: ThreatKind::Mate });
    }
    if !position.is_noisy(mv) || mv.is_underpromotion() {
        return None;
    }
    let taken = position.immediate_gain(mv, &VALUES);
    let plain = Threat { mv, gain: taken - exchange(&after, mv.to()), kind: ThreatKind::Exchange };
    let best = overload(&after, mv, taken).filter(|other| other.gain > plain.gain).unwrap_or(plain);
    (best.gain > 0).then_some(best)
}

/// What a capture gains if the only piece that can take back must leave another unguarded.
fn overload(after: &Position, mv: Move, taken: i32) -> Option<Threat> {
    let guard = (after.attackers(mv.to(), after.occupied()) & after.by_color(after.turn()))
        .single_square()?;
    let recapture = cheapest_capture(after, mv.to())?;
    let piece = after.mover(recapture);
    let guarded = attacks::attacks(guard, piece.role().of(piece.color()), after.occupied())
        & after.by_color(after.turn());
    let deflected = after.play(recapture);
    let (gain, square) =
        guarded.into_iter().map(|square| (exchange(&deflected, square), square)).max()?;
    // The guard may also stay where it is, and let the first capture stand.
    let gain = taken.min(taken - after.immediate_gain(recapture, &VALUES) + gain);
    Some(Threat { mv, gain, kind: ThreatKind::Overload(square) })
}

/// What the mover gains by capturing on a square, or nothing if that does not pay.
fn exchange(position: &Position, square: Square) -> i32 {
    let capture = cheapest_capture(position, square);
    capture.map_or(0, |mv| {
        (position.immediate_gain(mv, &VALUES) - exchange(&position.play(mv), square)).max(0)
    })
}

fn cheapest_capture(position: &Position, square: Square) -> Option<Move> {
    (position.attackers(square, position.occupied()) & position.by_color(position.turn()))
        .first()?;
    let mut cheapest: Option<(Role, Move)> = None;
    position.for_each_noisy_move(|mv| {
        let role = position.mover(mv).role();
        if mv.to() == square
            && !mv.is_underpromotion()
            && cheapest.is_none_or(|(other, _)| role < other)
        {
            cheapest = Some((role, mv));
        }
    });
    cheapest.map(|(_, mv)| mv)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, uci};

    #[test]
    fn each_motif_is_read() {
        use ThreatKind::{Exchange, Mate, Overload};
        for (fen, wanted) in [
            ("4k3/8/4p3/3n4/8/8/3R4/5K2 w - -", None),
            ("3r2k1/6pp/8/3n4/8/8/3R4/3R1K2 w - -", Some(("d2d5", 300, Exchange))), // x-ray
            ("4k3/8/4p3/3n4/8/8/3R4/4RK2 w - -", Some(("d2d5", 300, Exchange))),    // pinned guard
            ("8/1P5k/8/8/8/8/8/5K2 w - -", Some(("b7b8q", 800, Exchange))),
            ("6k1/5ppp/8/8/8/8/8/3R2K1 w - -", Some(("d1d8", MATE_GAIN, Mate))),
            ("7k/2n1r1p1/8/8/4n3/8/6B1/2R3K1 w - -", Some(("g2e4", 300, Overload(Square::C7)))),
        ] {
            let board = position(fen);
            let wanted = wanted.map(|(mv, gain, kind)| Threat { mv: uci(&board, mv), gain, kind });
            assert_eq!(threats(&board).first().copied(), wanted, "{fen}");
        }
    }
}
