//! One finding, as the dossier holds it.

use serde::Serialize;

use crate::chess::{CastlingMode, Move, MoveKind, Position, move_number};
use crate::coach::{Finding, Line, Mark, Verdict};

/// The plies of the better line that can be stepped through.
const BETTER_PLIES: usize = 6;

pub fn hundredths(value: f32) -> f64 {
    (f64::from(value) * 100.0).round() / 100.0
}

#[derive(Serialize)]
pub struct MoveEntry {
    /// Such as `12.` or `12...`.
    number: String,
    san: String,
    /// None for a pass.
    uci: Option<String>,
    /// The board after the move, as in a FEN.
    board: String,
}

impl MoveEntry {
    pub fn new(position: &Position, mv: Option<Move>) -> Self {
        Self {
            number: move_number(position.ply_number()),
            san: mv.map_or("--".to_owned(), |mv| position.san(mv)),
            uci: mv.map(|mv| uci(position, mv)),
            board: position.play_or_pass(mv).fen().split(' ').take(1).collect(),
        }
    }

    fn line(position: &Position, moves: &[Move]) -> Vec<Self> {
        let line = Line::new(position, Default::default(), moves);
        line.positions.iter().zip(moves).map(|(it, &mv)| Self::new(it, Some(mv))).collect()
    }
}

fn uci(position: &Position, mv: Move) -> String {
    let mode =
        if mv.is(MoveKind::Castle) { position.castling_mode() } else { CastlingMode::Standard };
    mv.uci(mode).to_string()
}

#[derive(Serialize)]
pub struct FindingEntry {
    pub ply: usize,
    side: &'static str,
    mark: &'static str,
    pub headline: String,
    /// The share of the expected result that it gave away.
    cost: f64,
    pub reason: String,
    motifs: Vec<&'static str>,
    missed: bool,
    better: Vec<MoveEntry>,
    /// The move played and its answer.
    refutation: Vec<MoveEntry>,
    pub audience: Option<AudienceEntry>,
    alternatives: Vec<AlternativeEntry>,
}

#[derive(Serialize)]
pub struct AudienceEntry {
    rating: i32,
    share: f64,
    by_rating: Vec<f64>,
    pub words: String,
}

#[derive(Serialize)]
struct AlternativeEntry {
    san: String,
    uci: String,
    cost: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<&'static str>,
    /// The best answer to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<String>,
}

fn mark_name(mark: Mark) -> &'static str {
    ["inaccuracy", "mistake", "blunder"][mark as usize]
}

impl FindingEntry {
    pub fn new(finding: &Finding) -> Self {
        let (verdict, reason, position) =
            (&finding.verdict, &finding.reason, &finding.verdict.position);
        let shown = |moves: &[Move], is_reason: bool| {
            let plies = if is_reason { reason.line.len() } else { BETTER_PLIES };
            MoveEntry::line(position, &moves[..moves.len().min(plies)])
        };
        let alternative = |it: &Verdict| {
            let (mv, mark) = (it.played?, it.mark().map(mark_name));
            let reply = mark.and(it.refutation.first()).map(|&reply| position.play(mv).san(reply));
            Some(AlternativeEntry {
                san: position.san(mv),
                uci: uci(position, mv),
                cost: hundredths(it.loss()),
                mark,
                reply,
            })
        };
        Self {
            ply: finding.ply,
            side: position.turn().fold_wb("white", "black"),
            mark: mark_name(finding.mark),
            headline: finding.headline(),
            cost: hundredths(verdict.loss()),
            reason: finding.explanation(),
            motifs: reason.tactics.iter().map(|it| it.tactic.name()).collect(),
            missed: reason.is_missed,
            better: shown(&verdict.better, reason.is_missed),
            refutation: shown(
                &[&[finding.played], &verdict.refutation[..]].concat(),
                !reason.is_missed,
            ),
            audience: finding.audience.as_ref().map(|it| AudienceEntry {
                rating: it.rating.get(),
                share: hundredths(it.own),
                by_rating: it.by_rating.map(hundredths).into(),
                words: it.words(),
            }),
            alternatives: finding.alternatives.iter().filter_map(alternative).collect(),
        }
    }
}
