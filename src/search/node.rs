//! What the steps of the search hand to each other.

use std::ops::{ControlFlow, Neg};

use arrayvec::ArrayVec;

use super::history::QuietMove;
use super::tt::TtEntry;
use crate::chess::{Move, Position};
use crate::score::{Bound, Depth, Score};

/// `Break` settles the node with a score; `Continue` hands on what the step learned.
pub type Step<T = ()> = ControlFlow<Score, T>;

/// Settles the node if there is a score to settle it with.
#[inline(always)]
pub fn settle(score: Option<Score>) -> Step {
    score.map_or(ControlFlow::Continue(()), ControlFlow::Break)
}

/// A node's score, whether a step settled it or all its moves were searched.
#[inline(always)]
pub fn score_of(step: Step<Score>) -> Score {
    let (ControlFlow::Break(score) | ControlFlow::Continue(score)) = step;
    score
}

/// Known at compile time, so that the many nodes off the principal variation pay nothing for it.
pub trait NodeKind {
    const ROOT: bool = false;
    const PV: bool = true;
}

pub struct Root;
/// A node whose exact score is wanted.
pub struct Pv;
/// A node that need only tell on which side of a bound its score lies.
pub struct NonPv;

impl NodeKind for Root {
    const ROOT: bool = true;
}

impl NodeKind for Pv {}

impl NodeKind for NonPv {
    const PV: bool = false;
}

/// Scores up to alpha and from beta on need not be exact.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub fn full() -> Self {
        Self { alpha: -Score::INFINITY, beta: Score::INFINITY }
    }

    /// Asks only whether the score is above `alpha`.
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Asks only whether the score is `beta` or more.
    pub fn reaching(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }
}

impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// What a parent asks of a node.
#[derive(Clone, Copy)]
pub struct Task {
    pub window: Window,
    pub depth: Depth,
    /// Whether the parent expects the node to reach beta: a cut node, and not an all node.
    pub cut_node: bool,
}

/// A node's static evaluation, in three degrees of refinement.
#[derive(Clone, Copy)]
pub struct StaticEval {
    /// As the evaluator gave it, and as the TT stores it.
    pub raw: Score,
    /// With the correction history added.
    pub corrected: Score,
    /// The size of that correction: the larger, the less any static value is to be trusted.
    pub correction_size: i32,
    /// The TT's score instead, where that is known to be nearer the truth.
    pub estimate: Score,
}

/// What is known of a node before its moves are searched.
pub struct Node<'a> {
    pub position: &'a Position,
    pub window: Window,
    pub depth: Depth,
    pub cut_node: bool,
    pub entry: Option<TtEntry>,
    /// The move to try first. It may be illegal.
    pub tt_move: Option<Move>,
    /// The move left out, if this search tests whether that move is singular.
    pub excluded: Option<Move>,
    /// None in check, where a static value means nothing.
    pub static_eval: Option<StaticEval>,
    /// Whether the mover stands better than on its last turn.
    pub improving: bool,
    /// By how much, or 0 if that is not known.
    pub improvement: i32,
    /// Whether the position is, or ever was, on a principal variation.
    pub tt_pv: bool,
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    /// None for a capture or a promotion.
    pub quiet: Option<QuietMove>,
    pub history: i32,
}

impl Candidate {
    pub fn is_noisy(&self) -> bool {
        self.quiet.is_none()
    }
}

/// The best of the moves searched so far.
pub struct Best {
    pub score: Score,
    /// Set only once a move has raised alpha.
    pub mv: Option<Move>,
    pub window: Window,
    pub moves_seen: i32,
    /// The first moves that were searched and did not raise alpha.
    pub failures: ArrayVec<Move, 32>,
}

impl Best {
    #[inline(always)]
    pub fn new(window: Window) -> Self {
        Self { score: -Score::INFINITY, mv: None, window, moves_seen: 0, failures: ArrayVec::new() }
    }

    /// Returns whether the move raised alpha.
    #[inline(always)]
    pub fn record(&mut self, mv: Move, score: Score) -> bool {
        self.score = self.score.max(score);
        let raised = score > self.window.alpha;
        if raised {
            (self.mv, self.window.alpha) = (Some(mv), score);
        } else {
            let _ = self.failures.try_push(mv);
        }
        raised
    }

    pub fn is_cutoff(&self) -> bool {
        self.score >= self.window.beta
    }

    pub fn bound(&self) -> Bound {
        match self.mv {
            _ if self.is_cutoff() => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        }
    }
}
