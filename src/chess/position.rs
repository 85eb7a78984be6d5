//! The position, and how a move changes it.

use std::hint::select_unpredictable;

use shakmaty::{Bitboard, Board, Color, Role, Setup, Square};

use super::{Key, Move, MoveKind, Piece, Placed, attacks};

/// A FEN's move number is cut to this, which leaves room to count on.
const MAX_MOVE_NUMBER: u32 = 1_000_000;
const PAWN_KEY: usize = 2;

/// A legal position. Playing a move makes a new one, so nothing is ever taken back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    squares: [Option<Piece>; 64],
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    /// The rooks that may still castle.
    castling_rooks: Bitboard,
    checkers: Bitboard,
    /// The mover's pieces that stand alone between their king and an enemy slider.
    pinned: Bitboard,
    key: Key,
    /// For each colour, the key of all its men but the pawns; and then that of all pawns.
    partial_keys: [Key; 3],
    turn: Color,
    /// Set only when the capture is legal, since only then does it tell positions apart.
    en_passant: Option<Square>,
    /// The square that a pawn has just stepped over, capture or not. Opening books need it.
    passed_square: Option<Square>,
    halfmove_clock: u16,
    /// Plies since the last capture, pawn move or pass: how far back a repetition can lie.
    reversible_plies: u32,
    plies_played: u32,
}

/// The pieces that a move lifts off the board and sets down.
#[derive(Clone, Copy, Debug)]
pub struct Changes {
    pub lifted: Placed,
    pub landed: Placed,
    /// The captured piece, or the castling rook.
    pub also_lifted: Option<Placed>,
    /// The castling rook.
    pub also_landed: Option<Placed>,
}

impl Default for Position {
    fn default() -> Self {
        Self::from_legal_setup(&Setup::initial())
    }
}

impl Position {
    /// A Chess960 start, by its Scharnagl number below 960.
    pub fn chess960(number: u32) -> Self {
        let board = Board::chess960(number);
        Self::from_legal_setup(&Setup { castling_rights: board.rooks(), board, ..Setup::initial() })
    }

    pub(super) fn from_legal_setup(setup: &Setup) -> Self {
        let black_to_move = setup.turn.is_black();
        let mut position = Self {
            squares: [None; 64],
            by_role: [Bitboard::EMPTY; 6],
            by_color: [Bitboard::EMPTY; 2],
            castling_rooks: setup.castling_rights,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            key: Key::castling(setup.castling_rights),
            partial_keys: [Key::default(); 3],
            turn: setup.turn,
            en_passant: None,
            passed_square: None,
            halfmove_clock: u16::try_from(setup.halfmoves).unwrap_or(u16::MAX),
            reversible_plies: 0,
            plies_played: 2 * (setup.fullmoves.get().min(MAX_MOVE_NUMBER) - 1)
                + u32::from(black_to_move),
        };
        if black_to_move {
            position.key ^= Key::BLACK_TO_MOVE;
        }
        for (square, piece) in setup.board.iter() {
            position.set_down(Piece::new(piece.color, piece.role).on(square));
        }
        position.find_checks_and_pins();
        if let Some(square) = setup.ep_square {
            position.offer_en_passant(square);
        }
        position
    }

    pub fn turn(&self) -> Color {
        self.turn
    }

    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.squares[square as usize]
    }

    pub fn by_role(&self, role: Role) -> Bitboard {
        self.by_role[role as usize - 1]
    }

    pub fn by_color(&self, color: Color) -> Bitboard {
        self.by_color[color as usize]
    }

    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// Every piece on the board, from a1 to h8.
    pub fn placed(&self) -> impl Iterator<Item = Placed> {
        self.occupied().into_iter().filter_map(|square| Some(self.piece_at(square)?.on(square)))
    }

    pub fn king(&self, color: Color) -> Square {
        Square::new(self.pieces(color, Role::King).0.trailing_zeros() & 63)
    }

    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    pub fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    /// A side's knights, bishops, rooks and queens.
    pub fn non_pawn_pieces(&self, color: Color) -> Bitboard {
        self.by_color(color) & !(self.by_role(Role::Pawn) | self.by_role(Role::King))
    }

    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    pub fn passed_square(&self) -> Option<Square> {
        self.passed_square
    }

    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    pub fn key(&self) -> Key {
        self.key
    }

    pub fn pawn_key(&self) -> Key {
        self.partial_keys[PAWN_KEY]
    }

    pub fn non_pawn_key(&self, color: Color) -> Key {
        self.partial_keys[color as usize]
    }

    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    pub fn reversible_plies(&self) -> usize {
        self.reversible_plies as usize
    }

    /// 0 before White's first move, 1 before Black's, and so on.
    pub fn ply_number(&self) -> u32 {
        self.plies_played
    }

    pub fn move_number(&self) -> u32 {
        self.plies_played / 2 + 1
    }

    /// The pieces of both colours that attack `square`, if only `occupied` blocks their way.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn_attacks(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | attacks::pawn_attacks(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::knight_attacks(square) & self.by_role(Role::Knight)
            | attacks::king_attacks(square) & self.by_role(Role::King)
            | attacks::bishop_attacks(square, occupied) & self.diagonal_sliders()
            | attacks::rook_attacks(square, occupied) & self.straight_sliders()
    }

    /// The squares that the piece on this one attacks.
    #[inline(always)]
    pub fn attacks_from(&self, square: Square) -> Bitboard {
        self.piece_at(square).map_or(Bitboard::EMPTY, |piece| {
            attacks::attacks(square, piece.role().of(piece.color()), self.occupied())
        })
    }

    /// Whether no series of legal moves can end in mate, judging by the material alone.
    pub fn is_dead(&self) -> bool {
        let [pawn, knight, bishop, rook, queen, _] = self.by_role;
        let on_one_shade =
            bishop.is_subset(Bitboard::DARK_SQUARES) || bishop.is_subset(Bitboard::LIGHT_SQUARES);
        (pawn | rook | queen).is_empty()
            && (!(knight | bishop).more_than_one() || knight.is_empty() && on_one_shade)
    }

    /// A side's material at the customary 1, 3, 3, 5 and 9.
    pub fn points(&self, side: Color) -> i32 {
        Role::ALL
            .into_iter()
            .zip([1, 3, 3, 5, 9])
            .map(|(role, value)| self.pieces(side, role).count() as i32 * value)
            .sum()
    }

    /// Whether the fifty-move rule applies. A mate on the hundredth ply takes precedence.
    pub fn fifty_moves_passed(&self) -> bool {
        self.halfmove_clock >= 100 && (!self.in_check() || self.count_moves() > 0)
    }

    /// The piece that makes a legal move.
    pub fn mover(&self, mv: Move) -> Piece {
        self.piece_at(mv.from()).expect("a legal move starts at a piece")
    }

    pub fn victim(&self, mv: Move) -> Option<Role> {
        if mv.is(MoveKind::EnPassant) {
            return Some(Role::Pawn);
        }
        self.piece_at(mv.to()).filter(|_| !mv.is(MoveKind::Castle)).map(Piece::role)
    }

    /// Whether a move changes the material: a capture or a promotion.
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.by_color(!self.turn).contains(mv.to())
            | (mv.bits() >> 12 >= MoveKind::EnPassant as u16)
    }

    #[inline(always)]
    pub fn changes(&self, mv: Move) -> Changes {
        let (piece, to) = (self.mover(mv), mv.to());
        let mut changes = Changes {
            lifted: piece.on(mv.from()),
            landed: piece.on(to),
            also_lifted: self.piece_at(to).map(|other| other.on(to)),
            also_landed: None,
        };
        if mv.is(MoveKind::Normal) {
            return changes;
        }
        if let Some(role) = mv.promotion() {
            changes.landed.piece = Piece::new(self.turn, role);
        } else if mv.is(MoveKind::Castle) {
            let (king_to, rook_to) = mv.castling_squares();
            changes.landed.square = king_to;
            changes.also_landed = Some(Piece::new(self.turn, Role::Rook).on(rook_to));
        } else {
            let passed = Square::from_coords(to.file(), mv.from().rank());
            changes.also_lifted = Some(Piece::new(!self.turn, Role::Pawn).on(passed));
        }
        changes
    }

    /// The key after a move, unless it promotes or touches castling or en passant.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> Key {
        let (mover, victim) = (self.piece_at(mv.from()), self.piece_at(mv.to()));
        self.key
            ^ Key::BLACK_TO_MOVE
            ^ Key::square(mover, mv.from())
            ^ Key::square(mover, mv.to())
            ^ Key::square(victim, mv.to())
    }

    /// The position after a legal move.
    #[must_use]
    pub fn play(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.apply(&self.changes(mv));
        next
    }

    /// Plays the legal move that makes these changes.
    #[inline(always)]
    pub fn apply(&mut self, changes: &Changes) {
        let Changes { lifted, landed, also_lifted, also_landed } = *changes;
        self.lift(lifted);
        if let Some(placed) = also_lifted {
            self.lift(placed);
        }
        self.set_down(landed);
        if let Some(rook) = also_landed {
            self.set_down(rook);
        }
        self.revoke_castling(lifted, landed.square);
        self.hand_over_turn();

        let pawn_moved = lifted.piece.role_index() == 0;
        let is_reversible = !pawn_moved & (also_lifted.is_some() == also_landed.is_some());
        self.halfmove_clock *= u16::from(is_reversible);
        self.reversible_plies *= u32::from(is_reversible);
        let (from, to) = (lifted.square as u32, landed.square as u32);
        if pawn_moved & (from ^ to == 16) {
            self.offer_en_passant(Square::new((from + to) / 2));
        }
    }

    /// The position with the turn handed to the other side. The mover must not be in check.
    #[must_use]
    pub fn pass(&self) -> Self {
        let mut next = self.clone();
        next.hand_over_turn();
        next.reversible_plies = 0;
        next
    }

    #[must_use]
    pub fn play_or_pass(&self, mv: Option<Move>) -> Self {
        mv.map_or_else(|| self.pass(), |mv| self.play(mv))
    }

    #[inline(always)]
    fn lift(&mut self, placed: Placed) {
        self.squares[placed.square as usize] = None;
        self.toggle(placed);
    }

    #[inline(always)]
    fn set_down(&mut self, placed: Placed) {
        self.squares[placed.square as usize] = Some(placed.piece);
        self.toggle(placed);
    }

    #[inline(always)]
    fn toggle(&mut self, placed: Placed) {
        let (Placed { piece, square }, key) = (placed, Key::piece(placed));
        self.by_role[piece.role_index()].toggle(square);
        self.by_color[piece.color() as usize].toggle(square);
        self.key ^= key;
        let part = select_unpredictable(piece.role_index() == 0, PAWN_KEY, piece.color() as usize);
        self.partial_keys[part] ^= key;
    }

    #[inline(always)]
    fn revoke_castling(&mut self, mover: Placed, to: Square) {
        let is_king = mover.piece.role() == Role::King;
        let home = select_unpredictable(is_king, self.turn.backrank().into(), Bitboard::EMPTY);
        let touched = home.with(mover.square).with(to);
        let lost = self.castling_rooks & touched;
        self.castling_rooks ^= lost;
        self.key ^= Key::castling(lost);
    }

    #[inline(always)]
    fn hand_over_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= Key::en_passant(square);
        }
        self.passed_square = None;
        self.turn = !self.turn;
        self.key ^= Key::BLACK_TO_MOVE;
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.reversible_plies += 1;
        self.plies_played += 1;
        self.find_checks_and_pins();
    }

    #[inline(never)]
    fn offer_en_passant(&mut self, square: Square) {
        self.passed_square = Some(square);
        if self.en_passant_capturers(square).any() {
            self.en_passant = Some(square);
            self.key ^= Key::en_passant(square);
        }
    }

    #[inline(always)]
    fn find_checks_and_pins(&mut self) {
        let (king, them) = (self.king(self.turn), self.by_color(!self.turn));
        self.pinned = Bitboard::EMPTY;
        self.checkers = them
            & (attacks::pawn_attacks(self.turn, king) & self.by_role(Role::Pawn)
                | attacks::knight_attacks(king) & self.by_role(Role::Knight));
        let in_line = attacks::bishop_attacks(king, them) & self.diagonal_sliders()
            | attacks::rook_attacks(king, them) & self.straight_sliders();
        for slider in in_line & them {
            let blockers = attacks::between(king, slider) & self.by_color(self.turn);
            if blockers.is_empty() {
                self.checkers.add(slider);
            } else if !blockers.more_than_one() {
                self.pinned |= blockers;
            }
        }
    }
}
