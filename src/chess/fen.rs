//! Positions to and from FEN, and to shakmaty's types.

use std::num::NonZeroU32;

use shakmaty::fen::{Fen, ParseFenError};
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, Castles, CastlingMode, Chess, Color, PositionError,
    PositionErrorKinds, Setup,
};

use super::Position;

#[derive(Debug, thiserror::Error)]
pub enum FenError {
    #[error("a FEN has 4 to 6 fields, not {0}")]
    FieldCount(usize),
    #[error("{0}")]
    Unreadable(ParseFenError),
    #[error("{0}")]
    Impossible(&'static str),
}

/// A detail of a FEN that contradicts its board, and was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Repair {
    #[error("dropped a castling right whose king or rook is not at home")]
    Castling,
    #[error("dropped an en passant square that no pawn has just passed")]
    EnPassant,
}

/// Move lists and the evaluations have room for this many, of whatever roles.
const MAX_PIECES_A_SIDE: usize = 16;

const FAULTS: [(PositionErrorKinds, &str); 4] = [
    (PositionErrorKinds::MISSING_KING, "a king is missing"),
    (PositionErrorKinds::TOO_MANY_KINGS, "a side has more than one king"),
    (PositionErrorKinds::PAWNS_ON_BACKRANK, "a pawn stands on the first or last rank"),
    (PositionErrorKinds::OPPOSITE_CHECK, "the side that is not to move is in check"),
];

impl Position {
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        Self::from_fen_with_repairs(fen).map(|(position, _)| position)
    }

    /// Reads a FEN of four to six fields, with castling rights as `KQkq` or as file letters.
    pub fn from_fen_with_repairs(fen: &str) -> Result<(Self, Vec<Repair>), FenError> {
        // Word processors turn a lone hyphen into a dash.
        let fen = fen.replace(['–', '—', '−'], "-");
        let fields: Vec<&str> = fen.split_whitespace().collect();
        if !(4..=6).contains(&fields.len()) {
            return Err(FenError::FieldCount(fields.len()));
        }
        let fen: Fen = fields.join(" ").parse().map_err(FenError::Unreadable)?;
        let mut setup = fen.into_setup();
        if setup.pockets.is_some() || setup.remaining_checks.is_some() {
            return Err(FenError::Impossible("the FEN belongs to a chess variant"));
        }
        let repairs = repair(&mut setup);
        validate(setup.clone())?;
        Ok((Self::from_legal_setup(&setup), repairs))
    }

    pub fn fen(&self) -> String {
        Fen::try_from_setup(self.to_setup()).unwrap_or_else(|lossy| lossy.ignore()).to_string()
    }

    /// `Chess960` if a castling right needs that variant's rules.
    pub fn castling_mode(&self) -> CastlingMode {
        CastlingMode::detect(&self.to_setup())
    }

    /// Whether a side lacks the material to mate, even with its opponent's help.
    pub fn cannot_mate(&self, side: Color) -> bool {
        shakmaty::Position::has_insufficient_material(&self.to_shakmaty(), side)
    }

    pub fn to_shakmaty(&self) -> Chess {
        validate(Setup { ep_square: self.passed_square(), ..self.to_setup() })
            .expect("every Position is legal")
    }

    pub(super) fn to_setup(&self) -> Setup {
        let by_role = ByRole::new_with(|role| self.by_role(role));
        let by_color = ByColor::new_with(|color| self.by_color(color));
        Setup {
            board: Board::try_from_bitboards(by_role, by_color)
                .expect("no two pieces share a square"),
            turn: self.turn(),
            castling_rights: self.castling_rooks(),
            ep_square: self.en_passant(),
            halfmoves: self.halfmove_clock().into(),
            fullmoves: NonZeroU32::new(self.move_number()).unwrap_or(NonZeroU32::MIN),
            ..Setup::empty()
        }
    }
}

fn repair(setup: &mut Setup) -> Vec<Repair> {
    let mut repairs = Vec::new();
    setup.promoted = Bitboard::EMPTY;
    if let Err(castles) = Castles::from_setup(setup, CastlingMode::Chess960) {
        setup.castling_rights = castles.castling_rights();
        repairs.push(Repair::Castling);
    }
    let faults = setup.clone().position::<Chess>(CastlingMode::Chess960).err();
    if faults.is_some_and(|error| error.kinds().contains(PositionErrorKinds::INVALID_EP_SQUARE)) {
        setup.ep_square = None;
        repairs.push(Repair::EnPassant);
    }
    repairs
}

/// Checks and material that no game could lead to are let through: they can still be played.
fn validate(setup: Setup) -> Result<Chess, FenError> {
    if Color::ALL.into_iter().any(|side| setup.board.by_color(side).count() > MAX_PIECES_A_SIDE) {
        return Err(FenError::Impossible("a side has more than 16 pieces"));
    }
    let explain = |error: PositionError<Chess>| {
        let fault = FAULTS.iter().find(|(kind, _)| error.kinds().intersects(*kind));
        FenError::Impossible(fault.map_or("the position is not legal", |(_, reason)| reason))
    };
    setup
        .position(CastlingMode::Chess960)
        .or_else(PositionError::ignore_impossible_check)
        .or_else(PositionError::ignore_too_much_material)
        .map_err(explain)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, random_positions};

    #[test]
    fn fens_round_trip() {
        for original in random_positions(20) {
            assert_eq!(position(&original.fen()).to_setup(), original.to_setup());
        }
    }

    #[test]
    fn dashes_are_read_as_hyphens() {
        assert_eq!(position("4k3/8/8/8/8/8/8/4K2R w – —"), position("4k3/8/8/8/8/8/8/4K2R w - -"));
    }

    #[test]
    fn impossible_positions_name_their_fault() {
        for (fen, reason) in [
            ("8/8/8/8/8/8/4P3/4K3 w - -", "king is missing"),
            ("4k2P/8/8/8/8/8/8/4K3 b - -", "first or last rank"),
            ("4k3/8/8/8/8/8/4R3/4K3 w - -", "not to move is in check"),
            ("4k3/8/8/8/8/N7/PPPPPPPP/RNBQKBNR w - -", "more than 16"),
            ("4k3/8/8/8/8/8/8/4K3", "4 to 6 fields"),
            ("4k3/8/8/8/8/8/8/4K3[Q] w - -", "variant"),
        ] {
            let error = Position::from_fen(fen).unwrap_err().to_string();
            assert!(error.contains(reason), "{fen}: {error}");
        }
    }

    #[test]
    fn handicap_material_is_accepted() {
        for fen in [
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RQBQKBNR w KQkq - 0 1",
            "4k3/8/8/8/8/PPPPPPP1/PPPPPPPP/4K3 w - - 0 1",
        ] {
            assert_eq!(position(fen).fen(), fen);
        }
    }

    #[test]
    fn false_rights_are_dropped_and_true_ones_kept() {
        let (position, repairs) =
            Position::from_fen_with_repairs("4k3/8/8/8/8/8/8/4K2R w KQk c6").unwrap();
        assert_eq!(repairs, [Repair::Castling, Repair::EnPassant]);
        assert_eq!(position.fen(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
    }
}
