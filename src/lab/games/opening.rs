//! Openings made from a seed: a few random moves, kept if a short search finds them playable.

use std::ops::RangeInclusive;

use rand::prelude::*;
use shakmaty::{Setup, fen::Fen};

use crate::chess::{Bitboard, Color, Game, Move, Position, Role, Square};
use crate::random::SeededRng;
use crate::request::Limits;
use crate::search::Search;

const ENDING_MEN: RangeInclusive<usize> = 4..=10;
/// Large leads are welcome in an ending, since fortresses hide among them.
const ENDING_LEAD: i32 = 2500;

/// A start that no search has judged yet, and the lead that it may show.
pub struct UnjudgedStart {
    pub position: Position,
    pub max_lead: i32,
}

#[derive(Clone, Debug)]
pub struct OpeningRecipe {
    /// Random plies to play, or one more, so that either side may be left to move.
    pub plies: usize,
    /// How many openings in a hundred begin from a Chess960 start.
    pub chess960_percent: u32,
    /// Whether a random move is drawn by its piece first, as `weighted_move` does.
    pub weighted: bool,
    /// The nodes of the search that judges an opening, and the lead it may find for either side.
    pub nodes: u64,
    pub lead: RangeInclusive<i32>,
}

impl OpeningRecipe {
    /// Varied, and not yet decided.
    pub const PLAYABLE: Self =
        Self { plies: 8, chess960_percent: 0, weighted: false, nodes: 1000, lead: 0..=400 };

    pub fn draw(&self, rng: &mut SeededRng, search: &mut Search) -> Position {
        loop {
            if let Some(opening) = self.try_from(&self.first_position(rng), rng, search) {
                return opening;
            }
        }
    }

    pub fn try_from(
        &self,
        start: &Position,
        rng: &mut SeededRng,
        search: &mut Search,
    ) -> Option<Position> {
        self.judge(self.play_randomly(start, rng)?, search)
    }

    /// An ending that the search does not find over already.
    pub fn draw_ending(&self, rng: &mut SeededRng, search: &mut Search) -> Position {
        let recipe = Self { lead: 0..=ENDING_LEAD, ..self.clone() };
        let men = rng.random_range(ENDING_MEN);
        loop {
            if let Some(ending) = recipe.judge(random_ending(men, rng), search) {
                return ending;
            }
        }
    }

    /// An opening or an ending that has a legal move.
    pub fn candidate(&self, is_ending: bool, rng: &mut SeededRng) -> UnjudgedStart {
        loop {
            let (position, max_lead) = match is_ending {
                true => (Some(random_ending(rng.random_range(ENDING_MEN), rng)), ENDING_LEAD),
                false => (self.play_randomly(&self.first_position(rng), rng), *self.lead.end()),
            };
            if let Some(position) = position.filter(|position| position.count_moves() > 0) {
                return UnjudgedStart { position, max_lead };
            }
        }
    }

    fn first_position(&self, rng: &mut SeededRng) -> Position {
        match rng.random_ratio(self.chess960_percent, 100) {
            true => Position::chess960(rng.random_range(0..960)),
            false => Position::default(),
        }
    }

    fn play_randomly(&self, start: &Position, rng: &mut SeededRng) -> Option<Position> {
        let mut position = start.clone();
        for _ in 0..self.plies + usize::from(rng.random::<bool>()) {
            let mv = match self.weighted {
                true => weighted_move(&position, rng)?,
                false => *position.legal_moves().choose(rng)?,
            };
            position = position.play(mv);
        }
        Some(position)
    }

    fn judge(&self, position: Position, search: &mut Search) -> Option<Position> {
        let game = Game::new(position);
        let (_, score) = search.analyse(&game, &Limits::soft_nodes(self.nodes)).best()?;
        self.lead.contains(&score.get().abs()).then(|| game.position().clone())
    }
}

/// Among all legal moves, pawn moves and aimless ones by king, queen and rook would abound. Drawing
/// the piece first gives openings that are nearer to real ones.
fn weighted_move(position: &Position, rng: &mut SeededRng) -> Option<Move> {
    const WEIGHTS: [f32; 6] = [12.0, 7.0, 6.0, 1.0, 2.0, 0.5];
    let (moves, role) = (position.legal_moves(), |mv: &Move| position.mover(*mv).role_index());
    let mut counts = [0.0; 6];
    moves.iter().for_each(|mv| counts[role(mv)] += 1.0);
    moves.choose_weighted(rng, |mv| WEIGHTS[role(mv)] / counts[role(mv)]).ok().copied()
}

/// The kings and other men on random squares, with enough of them to mate.
pub fn random_ending(men: usize, rng: &mut SeededRng) -> Position {
    use Role::{Bishop, Knight, Pawn, Queen, Rook};
    const ROLES: [Role; 12] =
        [Pawn, Pawn, Pawn, Pawn, Pawn, Knight, Knight, Bishop, Bishop, Rook, Rook, Queen];
    loop {
        let mut setup = Setup { turn: Color::from_white(rng.random()), ..Setup::empty() };
        let squares: Vec<_> = Square::ALL.sample(rng, men).copied().collect();
        for (index, square) in squares.into_iter().enumerate() {
            let piece = match Color::ALL.get(index) {
                Some(color) => color.king(),
                None => ROLES[rng.random_range(0..ROLES.len())].of(Color::from_white(rng.random())),
            };
            setup.board.set_piece_at(square, piece);
        }
        if setup.board.pawns().is_disjoint(Bitboard::BACKRANKS)
            && let Ok(fen) = Fen::try_from_setup(setup)
            && let Ok(position) = Position::from_fen(&fen.to_string())
            && !position.is_dead()
            && !position.in_check()
        {
            return position;
        }
    }
}
