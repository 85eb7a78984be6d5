//! Iterative deepening: the root is searched a ply deeper each time, until a limit is reached.
//! Each iteration leaves the moves and the window that make the next one cheap.

use std::cmp::Reverse;

use super::clock::Signs;
use super::mate_hunt::MateHunt;
use super::node::{Bound, Root, Task, Window};
use super::picker::MovePicker;
use super::searcher::Searcher;
use super::worker::Worker;
use super::{Analysis, Event, Line};
use crate::score::{Depth, Ply, Score};

impl<'a> Searcher<'a> {
    /// The result, and whether the observer has seen it as it is. With tablebases there is a
    /// second worker, the `hunter`.
    pub fn deepen(&mut self, hunter: Option<&'a mut Worker>) -> (Analysis, bool) {
        let mut hunt = hunter.map(|worker| MateHunt::beside(self, worker));
        self.root.efforts = self.shared.moves.iter().map(|&mv| (mv, 0)).collect();
        let mut analysis = self.first_guess();
        let last = self.shared.limits.depth.unwrap_or(Depth::MAX).clamp(Depth::ONE, Depth::MAX);
        for depth in (1..=last.0).map(Depth) {
            let lines = match &mut hunt {
                Some(hunt) => hunt.iterate(self, depth, &analysis.lines),
                None => self.iterate(depth, &analysis.lines),
            };
            let Some(lines) = lines else {
                self.salvage(&mut analysis);
                self.share_nodes();
                return (analysis, false);
            };
            let same_move = lines[0].moves[0] == analysis.lines[0].moves[0];
            self.root.stable_iterations =
                if same_move { self.root.stable_iterations + 1 } else { 0 };
            analysis = Analysis { lines, depth, deepest_ply: self.deepest_ply, ..analysis };
            self.share_nodes();
            if let Some(observer) = self.observer {
                let presented = self.shared.present(analysis.clone());
                observer(Event::Analysis(&presented));
                if self.is_enough(&presented) {
                    break;
                }
            }
        }
        (analysis, true)
    }

    /// The answer if not even the first iteration finishes: the moves in their likely order.
    pub fn first_guess(&mut self) -> Analysis {
        let position = self.shared.game.position();
        let entry = self.shared.table.probe(position.key(), Ply::ROOT);
        let score = self.appraise(position, entry).estimate;
        let mut picker = MovePicker::all(entry.and_then(|entry| entry.mv));
        let mut moves: Vec<_> = std::iter::from_fn(|| picker.next(self, position)).collect();
        moves.retain(|mv| self.shared.moves.contains(mv));
        moves.sort_by_key(|&mv| Reverse(self.shared.verdicts.rank(mv)));
        let lines = moves.into_iter().map(|mv| Line::new(score, Bound::Exact, vec![mv]));
        Analysis {
            lines: lines.take(self.shared.limits.extra_lines + 1).collect(),
            ..Analysis::default()
        }
    }

    /// Finds as many lines as the last iteration had, each without the moves of those before it.
    pub fn iterate(&mut self, depth: Depth, previous: &[Line]) -> Option<Vec<Line>> {
        (self.root.depth, self.deepest_ply) = (depth, Ply::ROOT);
        previous.clone_into(&mut self.root.previous);
        let mut left = self.shared.moves.to_vec();
        for expected in previous {
            self.root.choose_among(self.shared.verdicts.best_of(&left));
            let line = self.aspire(expected.score)?;
            left.retain(|&mv| mv != line.moves[0]);
            self.root.found.push(line);
        }
        let mut lines = std::mem::take(&mut self.root.found);
        self.shared.sort(&mut lines);
        Some(lines)
    }

    /// Searches in a narrow window round the expected score, and widens it until the score fits.
    fn aspire(&mut self, expected: Score) -> Option<Line> {
        let widest = Window::full();
        let mut margin = self.params.aspiration_margin + expected.get().abs() / 16;
        let mut window = widest;
        if self.root.depth.0 >= self.params.aspiration_depth {
            window = Window {
                alpha: widest.alpha.max(expected - margin),
                beta: widest.beta.min(expected + margin),
            };
        }
        let mut depth = self.root.depth;
        loop {
            let score = self.search::<Root>(
                self.shared.game.position(),
                Task { window, depth, expect_cutoff: false },
            );
            if self.aborted {
                return None;
            }
            margin += margin / 2;
            if score <= window.alpha {
                self.fail_low(score);
                window = Window {
                    alpha: widest.alpha.max(score - margin),
                    beta: window.beta.halfway_to(window.alpha).max(window.alpha + 1),
                };
                depth = self.root.depth;
            } else if score >= window.beta {
                window.beta = widest.beta.min(score + margin);
                // A move that surprises for the better needs less proof, unless it is a mate.
                if !score.is_decisive() {
                    depth = (depth - 1).max(self.root.depth - 3).max(Depth::ONE);
                }
            } else {
                return self.root.leader.take().map(|line| Line { bound: Bound::Exact, ..line });
            }
        }
    }

    /// When a limit breaks an iteration off, a move that has already beaten the old best is played.
    /// A `stop` gets the last whole iteration.
    fn salvage(&mut self, analysis: &mut Analysis) {
        if let (Some(leader), [old]) = (self.root.leader.take(), &mut analysis.lines[..])
            && leader.moves[0] != old.moves[0]
            && self.observer.is_some()
            && !self.shared.signal.is_stopped()
        {
            *old = leader;
            (analysis.depth, analysis.deepest_ply) = (self.root.depth, self.deepest_ply);
        }
    }

    /// Whether to leave it at this iteration.
    fn is_enough(&mut self, analysis: &Analysis) -> bool {
        let (limits, best) = (self.shared.limits, &analysis.lines[0]);
        let mate_found = best
            .score
            .mate_in()
            .zip(limits.mate)
            .is_some_and(|(found, wanted)| (1..=wanted).contains(&found));
        let nodes_used = limits.soft_nodes.is_some_and(|nodes| analysis.nodes >= nodes);
        self.root.pondered_enough = self.is_time_to_move(analysis);
        mate_found || nodes_used || self.root.pondered_enough && !self.shared.signal.is_pondering()
    }

    fn is_time_to_move(&mut self, analysis: &Analysis) -> bool {
        let (root, best) = (&mut self.root, &analysis.lines[0]);
        let usual = root.usual_score.unwrap_or(best.score);
        root.usual_score = Some(best.score.halfway_to(usual));
        let effort =
            root.efforts.iter().find(|(mv, _)| *mv == best.moves[0]).map_or(0, |&(_, nodes)| nodes);
        let signs = Signs {
            node_share: effort as f64 / self.nodes.max(1) as f64,
            stable_iterations: root.stable_iterations,
            score_drop: usual - best.score,
        };
        let Some(soft) = self.budget.soft(&signs, &self.shared.params.clock) else { return false };
        // A forced move gets a few plies, for a score and a move to ponder on.
        let forced = self.shared.moves.len() == 1 && analysis.depth >= Depth(5);
        let mate_confirmed =
            best.score.mate_in().is_some_and(|moves| analysis.depth.0 >= 4 * moves.abs() + 8);
        analysis.elapsed >= soft || forced || mate_confirmed
    }
}
