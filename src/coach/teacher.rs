//! The review of a whole game: the engine judges the moves, and the model of people says who would
//! have done better.

use std::sync::Arc;

use anyhow::Result;

use super::audience::{AUDIENCE_RATINGS, Audience, in_twenty, round};
use super::finding::Finding;
use super::habits::{Habits, MistakeCount, Topic};
use super::puzzle::Exercise;
use super::reason::Reason;
use super::reviewer::Reviewer;
use super::strength::Evidence;
use super::timing::Timing;
use super::verdict::{Mark, Verdict};
use crate::chess::{ByColor, Color, Game, Move};
use crate::eval::Evaluation;
use crate::human::{Human, Model, Persona, Rating, draw};
use crate::tablebase::Probing;

/// Shares of a position's nodes: for a glance at another move, and for one that passes the glance.
const GLANCE: f32 = 0.05;
const CHECK: f32 = 0.4;
/// A good move is a feat if fewer players than this find it.
const RARE: f32 = 0.3;
/// The people who are sat in the player's chair, to see what is usual.
const STAND_INS: u64 = 3;

/// What is asked of a review, and what is known besides the moves.
#[derive(Clone, Default)]
pub struct Brief {
    pub timing: Timing,
    /// Whom to compare each side with. Without a rating, its moves give one.
    pub ratings: ByColor<Option<Rating>>,
    /// The side to teach, if not both.
    pub pupil: Option<Color>,
    pub wants_habits: bool,
    pub wants_puzzles: bool,
}

/// A good move that few at the player's rating find.
pub struct Feat {
    pub ply: usize,
    pub side: Color,
    pub share: f32,
    pub words: String,
}

pub struct Review {
    pub verdicts: Vec<Verdict>,
    pub findings: Vec<Finding>,
    /// The rarest first.
    pub feats: Vec<Feat>,
    pub evidence: ByColor<Evidence>,
    pub habits: Habits,
    pub puzzles: Vec<Exercise>,
}

impl Review {
    /// A side's mistakes, those that it has most to learn from first.
    pub fn lessons(&self, side: Color) -> Vec<&Finding> {
        let is_lesson = |it: &&Finding| it.audience.is_some() && it.verdict.position.turn() == side;
        let mut lessons = Vec::from_iter(self.findings.iter().filter(is_lesson));
        lessons.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
        lessons
    }

    /// From 0 to 1: a move that loses nothing counts in full, and a blunder about a third.
    pub fn accuracy(&self, side: Color) -> Option<f32> {
        let own = self.verdicts.iter().filter(|it| it.position.turn() == side);
        let marks = Vec::from_iter(own.map(|it| (-it.loss() / Mark::Blunder.least_loss()).exp()));
        (!marks.is_empty()).then(|| marks.iter().sum::<f32>() / marks.len() as f32)
    }
}

pub struct Teacher {
    reviewer: Reviewer,
    human: Human,
}

/// A side about to move, whom the review is for.
struct Seat<'a> {
    game: Game,
    ply: usize,
    rating: Rating,
    timing: &'a Timing,
    verdict: &'a Verdict,
}

impl Teacher {
    /// Searches each position for this many nodes.
    pub fn new(nodes: u64) -> Result<Self> {
        let human = Human::new(Model::embedded(), &Evaluation::default(), Arc::default());
        Ok(Self { reviewer: Reviewer::new(nodes)?, human })
    }

    pub fn with_tables(self, probing: Option<Probing>) -> Self {
        Self { reviewer: self.reviewer.with_tables(probing), ..self }
    }

    /// `step` is called once for each move.
    pub fn review(&mut self, game: &Game, brief: &Brief, step: impl Fn()) -> Review {
        let (verdicts, timing) = (self.reviewer.review(game, step), &brief.timing);
        let evidence = ByColor::new_with(|side| timing.evidence(&self.human.model, game, side));
        let ratings = ByColor::new_with(|side| {
            brief.ratings[side].unwrap_or(evidence[side].estimate().rating)
        });
        let mut findings = Finding::all(game, &verdicts);
        let (mut feats, mut habits, mut puzzles) = (Vec::new(), Habits::default(), Vec::new());
        for (ply, verdict) in verdicts.iter().enumerate().rev() {
            let side = verdict.position.turn();
            if brief.pupil == Some(!side) || verdict.played.is_none() {
                continue;
            }
            let seat = Seat { game: game.until(ply), ply, rating: ratings[side], timing, verdict };
            let chances = self.chances(&seat, seat.rating);
            if let Some(finding) =
                findings.iter_mut().find(|it| it.ply == ply && verdict.is_mistake())
            {
                self.study(&seat, &chances, finding);
                let topics = Topic::all_of(&finding.reason, &verdict.position, timing.before(ply));
                habits.count(topics, MistakeCount { made: 1.0, usual: 0.0 });
                if brief.wants_puzzles {
                    puzzles.extend(Exercise::from_finding(
                        &mut self.reviewer,
                        &mut self.human,
                        &seat.game,
                        finding,
                    ));
                }
            }
            feats.extend(self.feat(&seat, &chances));
            if brief.wants_habits {
                self.count_usual_mistakes(&seat, &chances, &mut habits);
            }
        }
        feats.sort_by(|a, b| a.share.total_cmp(&b.share));
        puzzles.reverse();
        Review { verdicts, findings, feats, evidence, habits, puzzles }
    }

    fn chances(&mut self, seat: &Seat, rating: Rating) -> Vec<(Move, f32)> {
        let situation = seat.timing.situation(seat.ply, seat.game.position().move_number(), rating);
        self.human.probabilities_in(&seat.game, Persona::new(rating, 0), situation)
    }

    /// Judges every legal move, and adds up the chances of those that do clearly better. Where only
    /// one move is sound, a player who hangs a piece has still done worse than most.
    fn study(&mut self, seat: &Seat, chances: &[(Move, f32)], finding: &mut Finding) {
        let mut judge = |mv, share| self.reviewer.instead(&seat.game, seat.verdict, mv, share);
        let check = |&(mv, chance): &(Move, f32)| {
            let glanced = judge(mv, GLANCE);
            if glanced.is_blunder() && chance < 0.05 { glanced } else { judge(mv, CHECK) }
        };
        finding.alternatives = chances.iter().map(check).collect();
        let is_better = |it: &&Verdict| !it.is_mistake() || it.loss() < seat.verdict.loss() / 2.0;
        let better =
            Vec::from_iter(finding.alternatives.iter().filter(is_better).map(|it| it.played));
        let share = |chances: &[(Move, f32)]| {
            chances.iter().filter(|it| better.contains(&Some(it.0))).map(|it| it.1).sum()
        };
        let by_rating = AUDIENCE_RATINGS.map(|elo| share(&self.chances(seat, Rating::new(elo))));
        finding.audience = Some(Audience { by_rating, own: share(chances), rating: seat.rating });
    }

    /// The best move, where it is rare and every other would have been a mistake.
    fn feat(&mut self, seat: &Seat, chances: &[(Move, f32)]) -> Option<Feat> {
        let Verdict { position, played, better, best, model, .. } = seat.verdict;
        let &(mv, share) =
            chances.iter().find(|it| Some(it.0) == *played && it.0 == better[0] && it.1 < RARE)?;
        let other = self.reviewer.second_best(&seat.game, mv, 1.0)?;
        (model.expectation(*best) - model.expectation(other) >= Mark::Mistake.least_loss())
            .then_some(())?;
        let (name, who, elo) = (position.numbered(&[mv]), in_twenty(share), round(seat.rating));
        let words = format!("{name} was clearly best, and only {who} players rated {elo} find it.");
        Some(Feat { ply: seat.ply, side: position.turn(), share, words })
    }

    fn count_usual_mistakes(&mut self, seat: &Seat, chances: &[(Move, f32)], habits: &mut Habits) {
        let (position, (moves, chances)): (_, (Vec<_>, Vec<_>)) =
            (seat.game.position(), chances.iter().copied().unzip());
        let choice = |seed| draw(&chances, &mut Persona::new(seat.rating, seed).rng(position));
        let mut choices = Vec::from_iter((0..STAND_INS).filter_map(choice));
        choices.sort_unstable();
        for same in choices.chunk_by(|a, b| a == b) {
            let mv = moves[same[0]];
            let verdict = self.reviewer.instead(&seat.game, seat.verdict, mv, CHECK);
            if verdict.is_mistake() {
                let reason = Reason::new(&verdict, mv, seat.game.recent());
                let topics = Topic::all_of(&reason, position, seat.timing.before(seat.ply));
                habits.count(
                    topics,
                    MistakeCount { made: 0.0, usual: same.len() as f32 / STAND_INS as f32 },
                );
            }
        }
    }
}
