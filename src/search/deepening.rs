//! Iterative deepening: the root is searched a ply deeper each time, until a limit is reached.
//! Each iteration leaves the moves and the window that make the next one cheap.

use std::cmp::Reverse;

use super::mate_hunt::{Hunter, MateHunt};
use super::mating_line::complete_mate;
use super::node::{Root, Task, Window};
use super::picker::MovePicker;
use super::searcher::Searcher;
use crate::request::{Analysis, Event, PvLine, Stability};
use crate::score::{Bound, Depth, Ply, Score};

/// Enough to settle most mates in three at once.
const LEAST_SOLVER_NODES: u64 = 10_000;

impl<'a> Searcher<'a> {
    /// The result, and whether the observer has seen it as it is. With tablebases there is a
    /// `hunter`.
    pub fn deepen(&mut self, hunter: Option<Hunter<'a>>) -> (Analysis, bool) {
        let mut hunt = hunter.map(|hunter| MateHunt::beside(self, hunter));
        self.root.efforts = self.context.moves.iter().map(|&mv| (mv, 0)).collect();
        let (mut analysis, mut solver) = (self.first_guess(), self.mate_solver());
        let last = self.context.limits.depth.unwrap_or(Depth::MAX).clamp(Depth::ONE, Depth::MAX);
        for depth in (1..=last.0).map(Depth) {
            let nodes_before = self.nodes;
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
            analysis = Analysis { lines, depth, seldepth: self.seldepth, ..analysis };
            self.share_nodes();
            if let Some(observer) = self.observer {
                let presented = self.context.present(analysis.clone());
                observer(Event::Analysis(&presented));
                if self.is_enough(&presented) {
                    break;
                }
            }
            // The solver gets as many nodes as the iteration, and all once no depth is left.
            let nodes = if depth == Depth::MAX { u64::MAX } else { self.nodes - nodes_before };
            if self.solve_mate(&mut solver, nodes.max(LEAST_SOLVER_NODES), &mut analysis) {
                return (analysis, false);
            }
        }
        (analysis, true)
    }

    /// The answer if not even the first iteration finishes: the moves in their likely order.
    pub fn first_guess(&mut self) -> Analysis {
        let position = self.context.game.position();
        let entry = self.context.tt.probe(position.key(), Ply::ROOT);
        let score = self.evaluate(position, entry).estimate;
        let mut picker = MovePicker::all(entry.and_then(|entry| entry.mv));
        let mut moves: Vec<_> = std::iter::from_fn(|| picker.next(self, position)).collect();
        moves.retain(|mv| self.context.moves.contains(mv));
        moves.sort_by_key(|&mv| Reverse(self.context.verdicts.rank(mv)));
        let lines = moves.into_iter().map(|mv| PvLine::new(score, Bound::Exact, vec![mv]));
        Analysis {
            lines: lines.take(self.context.limits.extra_lines + 1).collect(),
            ..Analysis::default()
        }
    }

    /// Finds as many lines as the last iteration had, each without the moves of those before it.
    pub fn iterate(&mut self, depth: Depth, previous: &[PvLine]) -> Option<Vec<PvLine>> {
        (self.root.depth, self.seldepth) = (depth, Ply::ROOT);
        self.seek_mate_if_decided(previous[0].score);
        previous.clone_into(&mut self.root.previous);
        let mut left = self.context.moves.to_vec();
        for expected in previous {
            self.root.choose_among(self.context.verdicts.best_of(&left));
            let line = self.aspiration_search(expected.score)?;
            left.retain(|&mv| mv != line.moves[0]);
            self.root.found.push(line);
        }
        let mut lines = std::mem::take(&mut self.root.found);
        self.context.sort(&mut lines);
        Some(lines)
    }

    /// Aspiration windows: a narrow window round the expected score cuts off more. It is widened
    /// until the score fits.
    fn aspiration_search(&mut self, expected: Score) -> Option<PvLine> {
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
                self.context.game.position(),
                Task { window, depth, cut_node: false },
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
                return self.root.leader.take().map(|line| PvLine { bound: Bound::Exact, ..line });
            }
        }
    }

    /// When a limit breaks an iteration off, a move that has already beaten the old best is played,
    /// and a quicker mate is shown. A `stop` gets the last whole iteration.
    fn salvage(&mut self, analysis: &mut Analysis) {
        let (Some(mut leader), [old]) = (self.root.leader.take(), &mut analysis.lines[..]) else {
            return;
        };
        if self.observer.is_none() || self.context.signal.is_stopped() {
            return;
        }
        let mates = |line: &PvLine| line.is_mate() && !line.score.is_loss();
        let (tt, root) = (&self.context.tt, self.context.game.position());
        let is_whole_mate = mates(&leader) && complete_mate(tt, root, &mut leader);
        if mates(&leader) && !is_whole_mate {
            // A mate is claimed only with its line, so this one counts as a huge lead.
            leader.score = Score::from_eval(leader.score.get());
        }
        let is_news = match is_whole_mate || mates(old) {
            true => leader.score > old.score,
            false => leader.moves[0] != old.moves[0],
        };
        if is_news {
            *old = leader;
            (analysis.depth, analysis.seldepth) = (self.root.depth, self.seldepth);
        }
    }

    /// Whether to leave it at this iteration.
    fn is_enough(&mut self, analysis: &Analysis) -> bool {
        let (limits, best) = (self.context.limits, &analysis.lines[0]);
        let mate_found = best
            .score
            .mate_in()
            .zip(limits.mate)
            .is_some_and(|(found, wanted)| (1..=wanted).contains(&found));
        let nodes_used = limits.soft_nodes.is_some_and(|nodes| analysis.nodes >= nodes);
        self.root.pondered_enough = self.is_time_to_move(analysis);
        mate_found || nodes_used || self.root.pondered_enough && !self.context.signal.is_pondering()
    }

    fn is_time_to_move(&mut self, analysis: &Analysis) -> bool {
        let (root, best) = (&mut self.root, &analysis.lines[0]);
        let usual = root.usual_score.unwrap_or(best.score);
        root.usual_score = Some(best.score.halfway_to(usual));
        let is_steady = (usual - best.score).abs() <= self.context.params.clock.steady_margin;
        root.steady_iterations = if is_steady { root.steady_iterations + 1 } else { 0 };
        let effort =
            root.efforts.iter().find(|(mv, _)| *mv == best.moves[0]).map_or(0, |&(_, nodes)| nodes);
        let stability = Stability {
            node_share: effort as f64 / self.nodes.max(1) as f64,
            stable_iterations: root.stable_iterations,
            score_drop: usual - best.score,
            best_move_changes: root.best_move_changes,
            steady_iterations: root.steady_iterations,
            move_number: self.context.game.position().move_number(),
        };
        root.best_move_changes /= 2.0;
        let Some(soft) = self.budget.soft(&stability, &self.context.params.clock) else {
            return false;
        };
        // A forced move gets a few plies, for a score and a move to ponder on.
        let forced = self.context.moves.len() == 1 && analysis.depth >= Depth(5);
        let mate_confirmed =
            best.score.mate_in().is_some_and(|moves| analysis.depth.0 >= 4 * moves.abs() + 8);
        analysis.elapsed >= soft || forced || mate_confirmed
    }
}
