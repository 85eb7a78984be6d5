//! Plain minimax, for teaching: no tricks, and the whole tree kept as a value.
//!
//! A leaf's value is its static one. An inner node's is dynamic: the best of its children's for the
//! side to move, which is the greatest for White and the least for Black.

mod material;
mod quadripawn;

pub use quadripawn::Quadripawn;

use crate::chess::{Color, Outcome};

/// The value of a won game, beyond any other.
pub const WIN: i32 = 1000;

/// A game for two in which nothing is hidden.
pub trait TreeGame: Sized {
    fn turn(&self) -> Color;
    /// None until the game is over.
    fn outcome(&self) -> Option<Outcome>;
    /// Each move's name, and the game after it.
    fn successors(&self) -> Vec<(String, Self)>;
    /// A guess at an unfinished game's value for White, without looking ahead.
    fn estimate(&self) -> i32;
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Tree {
    /// The move that led here; none at the root.
    #[serde(rename = "move")]
    pub mv: Option<String>,
    #[serde(rename = "static")]
    pub static_value: i32,
    #[serde(rename = "dynamic")]
    pub dynamic_value: i32,
    /// Set by [`Tree::prune`].
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skipped: bool,
    pub children: Vec<Self>,
    #[serde(skip)]
    pub turn: Color,
}

impl Tree {
    /// Looks `depth` plies ahead. Gives up as soon as the tree has more than `max_nodes`.
    pub fn grow(game: &impl TreeGame, depth: u8, mut max_nodes: usize) -> Option<Self> {
        Self::grow_within(game, None, depth, &mut max_nodes)
    }

    fn grow_within(
        game: &impl TreeGame,
        mv: Option<String>,
        depth: u8,
        room: &mut usize,
    ) -> Option<Self> {
        *room = room.checked_sub(1)?;
        let (turn, outcome) = (game.turn(), game.outcome());
        let static_value = outcome.map_or_else(
            || game.estimate(),
            |outcome| WIN * (i32::from(outcome.half_points(Color::White)) - 1),
        );
        let successors =
            if depth > 0 && outcome.is_none() { game.successors() } else { Vec::new() };
        let grow = |(mv, next)| Self::grow_within(&next, Some(mv), depth - 1, room);
        let children: Vec<_> = successors.into_iter().map(grow).collect::<Option<_>>()?;

        let values = children.iter().map(|child| child.dynamic_value);
        let backed_up = if turn.is_white() { values.max() } else { values.min() };
        Some(Self {
            mv,
            static_value,
            dynamic_value: backed_up.unwrap_or(static_value),
            skipped: false,
            children,
            turn,
        })
    }

    /// The first move that keeps the dynamic value, but one that wins at once before all others.
    pub fn choice(&self) -> Option<&Self> {
        let keeping =
            self.children.iter().filter(|child| child.dynamic_value == self.dynamic_value);
        keeping.min_by_key(|child| child.static_value != self.turn.fold_wb(WIN, -WIN))
    }

    /// Runs alpha-beta over the tree, marks the nodes that it never visits, and returns its value.
    pub fn prune(&mut self) -> i32 {
        self.alpha_beta(i32::MIN, i32::MAX)
    }

    /// White is already sure of `alpha` elsewhere, and Black of `beta`. Once they meet, one side
    /// will steer clear of this node, and its other moves no longer matter.
    fn alpha_beta(&mut self, mut alpha: i32, mut beta: i32) -> i32 {
        if self.children.is_empty() {
            return self.static_value;
        }
        for child in &mut self.children {
            match self.turn {
                _ if alpha >= beta => child.skip(),
                Color::White => alpha = alpha.max(child.alpha_beta(alpha, beta)),
                Color::Black => beta = beta.min(child.alpha_beta(alpha, beta)),
            }
        }
        self.turn.fold_wb(alpha, beta)
    }

    fn skip(&mut self) {
        self.skipped = true;
        self.children.iter_mut().for_each(Self::skip);
    }

    pub fn count(&self, counts: &impl Fn(&Self) -> bool) -> usize {
        usize::from(counts(self))
            + self.children.iter().map(|child| child.count(counts)).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;

    #[test]
    fn quadripawn_at_depth_two() {
        fn values(tree: &Tree) -> Vec<(&str, i32)> {
            tree.children
                .iter()
                .map(|child| (child.mv.as_deref().unwrap(), child.dynamic_value))
                .collect()
        }
        let tree = Tree::grow(&Quadripawn::default(), 2, 100).unwrap();
        assert_eq!(values(&tree), [("a1a2", 0), ("b1b2", -1)]);
        assert_eq!(values(&tree.children[0]), [("b3b2", 1), ("b3a2", 0), ("c3c2", 2)]);
        assert_eq!(values(&tree.children[1]), [("c3c2", -1), ("c3b2", 0)]);
        assert_eq!(tree.choice().unwrap().mv.as_deref(), Some("a1a2"));
        assert_eq!(Tree::grow(&Quadripawn::default(), 2, 7), None);
    }

    #[test]
    fn pruning_never_changes_the_roots_value() {
        let chess = random_positions(8)
            .step_by(29)
            .filter_map(|position| Tree::grow(&crate::chess::Game::new(position), 3, 8000));
        let quadripawn =
            (0..10).filter_map(|depth| Tree::grow(&Quadripawn::default(), depth, 1000));
        let mut skipped = 0;
        for mut tree in chess.chain(quadripawn) {
            assert_eq!(tree.prune(), tree.dynamic_value);
            skipped += tree.count(&|node| node.skipped);
        }
        assert!(skipped > 10_000);
    }
}
