//! The coach.

use std::fmt;

use shakmaty::Move;

use super::Error;
use super::game::{ChessGame, export_line};
use crate::chess::ByColor;
use crate::coach::{Brief, Finding, Tactic, Teacher};
use crate::human::Rating;

/// Finds the mistakes in a game, says why they were mistakes, and who would have avoided them.
///
/// ```
/// use farsight::shakmaty::san::San;
/// use farsight::{ChessGame, Coach, Tactic};
///
/// let mut game = ChessGame::new();
/// for text in ["e4", "e5", "Qh5", "Nf6", "Nc3"] {
///     game.play(text.parse::<San>()?.to_move(game.position())?)?;
/// }
/// let mistake = Coach::new(5000)?.review(&game).pop().expect("3.Nc3 loses the queen");
/// assert_eq!((mistake.ply(), mistake.tactics()), (4, vec![Tactic::HangingPiece]));
/// assert!(mistake.reason().contains("loses the queen") && mistake.share_avoiding(1500) > 0.8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Coach(Teacher);

/// A move that gave away 15% of the expected result or more, or missed or allowed a short mate.
///
/// ```
/// use farsight::shakmaty::san::San;
/// use farsight::{ChessGame, Coach};
///
/// let mut game = ChessGame::new();
/// for text in ["f3", "e5", "g4"] {
///     game.play(text.parse::<San>()?.to_move(game.position())?)?;
/// }
/// let mistake = Coach::new(5000)?.review(&game).pop().expect("2.g4 allows mate");
/// assert_eq!(mistake.refutation()[0].to(), "h4".parse()?);
/// assert!(mistake.cost() > 0.1 && mistake.better()[0] != mistake.played());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mistake {
    finding: Finding,
    better: Vec<Move>,
    /// The move played, and then its refutation.
    line: Vec<Move>,
}

impl Coach {
    /// A coach that searches each position for this many nodes. 40,000 suit club players.
    pub fn new(nodes: u64) -> Result<Self, Error> {
        Teacher::new(nodes).map(Self).map_err(|error| Error(error.to_string()))
    }

    /// Both sides' mistakes, in the order of the game.
    ///
    /// # Panics
    ///
    /// If the system cannot start a thread. The search needs more stack than a caller may have.
    pub fn review(&mut self, game: &ChessGame) -> Vec<Mistake> {
        let brief =
            Brief { ratings: ByColor::new_with(|_| Some(Rating::new(1600))), ..Brief::default() };
        let review = crate::parallel::on_large_stack(|| self.0.review(&game.inner, &brief, || ()));
        let mistake = |finding: Finding| {
            let (verdict, start) = (&finding.verdict, finding.verdict.position.to_shakmaty());
            let line = export_line(&start, &[&[finding.played], &verdict.refutation[..]].concat());
            Mistake { better: export_line(&start, &verdict.better), line, finding }
        };
        review.findings.into_iter().filter(|it| it.verdict.is_mistake()).map(mistake).collect()
    }
}

impl fmt::Debug for Coach {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Coach").finish_non_exhaustive()
    }
}

impl Mistake {
    /// How many moves of both sides were played before it.
    pub fn ply(&self) -> usize {
        self.finding.ply
    }

    /// The move.
    pub fn played(&self) -> Move {
        self.line[0]
    }

    /// The share of the expected result that it gave away, from 0 to 1.
    pub fn cost(&self) -> f32 {
        self.finding.verdict.loss()
    }

    /// The better move, and the play that is expected to follow it.
    pub fn better(&self) -> &[Move] {
        &self.better
    }

    /// The best play after the mistake. There is none if it gave stalemate.
    pub fn refutation(&self) -> &[Move] {
        &self.line[1..]
    }

    /// What it loses or misses, in English. The wording may change from release to release.
    pub fn reason(&self) -> String {
        self.finding.explanation()
    }

    /// The motifs that it allowed or missed, the first to appear first.
    pub fn tactics(&self) -> Vec<Tactic> {
        self.finding.reason.tactics.iter().map(|instance| instance.tactic).collect()
    }

    /// The share of players of this rating who would have done clearly better, from 0 to 1.
    pub fn share_avoiding(&self, rating: u16) -> f32 {
        self.finding.audience.as_ref().map_or(0.0, |it| it.at(Rating::new(rating.into())))
    }
}
