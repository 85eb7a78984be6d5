//! A line of play laid out on the board, and the material that it wins.

use crate::chess::{Color, Move, Position, Recent, Role, Square, role_name};
use crate::human::threats::{VALUES, material_threats};

/// Further on, a line is too uncertain to quote, and too long to learn from.
const PLIES_TRUSTED: usize = 11;

pub struct Line {
    /// Before each move, and after the last.
    pub positions: Vec<Position>,
    pub moves: Vec<Move>,
    /// What led to its start.
    pub recent: Recent,
}

/// What changes hands in a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spoils {
    /// The pieces that the winner takes, and those that it gives, without like-for-like trades.
    pub taken: Vec<Role>,
    pub given: Vec<Role>,
    /// The piece that the winner promotes to, if it keeps one.
    pub promoted: Option<Role>,
    /// In pawns.
    pub points: i32,
    /// The plies after which that is plain.
    pub plies: usize,
}

impl Line {
    pub fn new(start: &Position, recent: Recent, moves: &[Move]) -> Self {
        let mut positions = vec![start.clone()];
        for (ply, &mv) in moves.iter().enumerate() {
            positions.push(positions[ply].play(mv));
        }
        Self { positions, moves: moves.to_vec(), recent }
    }

    pub fn is_mate(&self) -> bool {
        let end = &self.positions[self.moves.len()];
        end.in_check() && end.count_moves() == 0
    }

    /// The plies of the side that moves first.
    pub fn own_plies(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.moves.len()).step_by(2)
    }

    pub fn name(&self, ply: usize) -> String {
        self.positions[ply].numbered(&self.moves[ply..=ply])
    }

    /// The ply at which the piece that stands on `square` before ply `from` is taken.
    pub fn capture_of(&self, mut square: Square, from: usize) -> Option<usize> {
        (from..self.moves.len()).find(|&ply| {
            let mv = self.moves[ply];
            let is_taken = mv.to() == square && self.positions[ply].victim(mv).is_some();
            if mv.from() == square {
                square = mv.to();
            }
            is_taken
        })
    }

    /// What `winner` gains and keeps, in pawns. A line may break off in the middle of an exchange,
    /// so its end counts only where the other side has nothing to take back.
    pub fn gain(&self, winner: Color) -> i32 {
        self.settled_end(winner).map_or(0, |end| self.balance(winner, end))
    }

    /// None unless `winner` comes out ahead.
    pub fn spoils(&self, winner: Color) -> Option<Spoils> {
        let end = self.settled_end(winner)?;
        // The shortest stretch that shows most of the gain. From there on the winner must have as
        // much whenever its own turn is over, but for a later pawn or two that hardly dent it.
        let most = (self.balance(winner, end) + 1) / 2;
        let shows = |&plies: &usize| {
            let points = self.balance(winner, plies);
            let keeps = |ply: usize| {
                self.positions[ply].turn() == winner && ply < end
                    || self.balance(winner, ply) >= points - points / 4
            };
            points >= most.max(1) && self.is_settled(winner, plies) && (plies..=end).all(keeps)
        };
        let plies = (1..=end).find(shows)?;
        let points = self.balance(winner, plies);

        let (mut taken, mut given, mut promoted) = (Vec::new(), Vec::new(), None);
        for role in [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn] {
            let lost = |side| {
                [0, plies].map(|ply| self.positions[ply].pieces(side, role).count() as isize)
            };
            let ([ours, ours_left], [theirs, theirs_left]) = (lost(winner), lost(!winner));
            // What the other side promotes to cannot be told as pieces taken and given.
            (theirs_left <= theirs).then_some(())?;
            promoted = promoted.or((ours_left > ours).then_some(role));
            let net = (theirs - theirs_left) - (ours - ours_left).max(0);
            let list = if net > 0 { &mut taken } else { &mut given };
            list.extend(std::iter::repeat_n(role, net.unsigned_abs()));
        }
        // A knight for a bishop is a trade too.
        let minor =
            |roles: &[Role]| roles.iter().position(|it| matches!(it, Role::Knight | Role::Bishop));
        while let Some((ours, theirs)) = minor(&given).zip(minor(&taken)) {
            given.remove(ours);
            taken.remove(theirs);
        }
        Some(Spoils { taken, given, promoted, points, plies })
    }

    fn balance(&self, side: Color, ply: usize) -> i32 {
        let lead = |position: &Position| position.points(side) - position.points(!side);
        lead(&self.positions[ply]) - lead(&self.positions[0])
    }

    fn settled_end(&self, winner: Color) -> Option<usize> {
        (1..=self.moves.len().min(PLIES_TRUSTED)).rfind(|&ply| self.is_settled(winner, ply))
    }

    /// Whether the other side takes nothing next: in the line, or by the board where that ends.
    fn is_settled(&self, winner: Color, ply: usize) -> bool {
        let position = &self.positions[ply];
        match self.moves.get(ply) {
            _ if position.turn() == winner => {
                !self.positions[ply - 1].is_noisy(self.moves[ply - 1]) || !self.takes_back(ply)
            }
            Some(&next) => !position.is_noisy(next) && !self.positions[ply + 1].in_check(),
            None => material_threats(position).is_empty(),
        }
    }

    /// Whether the move at this ply goes on with an exchange.
    fn takes_back(&self, ply: usize) -> bool {
        let (position, square) = (&self.positions[ply], self.moves[ply - 1].to());
        let by_the_board =
            || material_threats(position).iter().any(|threat| threat.mv.to() == square);
        self.moves.get(ply).map_or_else(by_the_board, |mv| mv.to() == square)
    }
}

impl Spoils {
    /// Such as "a rook and a pawn for a knight".
    pub fn words(&self) -> String {
        match self.given.is_empty() {
            true => list(&self.taken),
            false => format!("{} for {}", list(&self.taken), list(&self.given)),
        }
    }
}

fn list(roles: &[Role]) -> String {
    let name = |same: &[Role]| match (same.len(), role_name(same[0])) {
        (1, "queen") => "the queen".to_owned(),
        (1, name) => format!("a {name}"),
        (count @ ..=4, name) => format!("{} {name}s", ["two", "three", "four"][count - 2]),
        (count, name) => format!("{count} {name}s"),
    };
    let mut names = Vec::from_iter(roles.chunk_by(|a, b| a == b).map(name));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

/// A piece's worth as a target: the king outweighs all.
pub fn worth(role: Role) -> i32 {
    if role == Role::King { i32::MAX } else { VALUES.of(role) }
}
