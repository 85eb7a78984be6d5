//! How hard a puzzle is, as a rating on the scale of Lichess's puzzles.

use super::line::Line;
use crate::chess::{Game, Move};
use crate::human::thought::CandidateMove;
use crate::human::threats::VALUES;
use crate::human::{Human, Persona, Rating};
use crate::request::{Limits, Signal};

pub const SIGNS: usize = 16;

/// The rating points for each sign of difficulty, as `farsight-lab test-grades` fits them. A
/// surprise is the square root of the negative logarithm of a chance.
pub const WEIGHTS: [(f32, &str); SIGNS] = [
    (754.6, "always"),
    (529.2, "a novice's surprise at the whole solution"),
    (168.4, "an expert's surprise at the whole solution"),
    (-111.4, "an expert's surprise at the hardest move"),
    (-206.5, "an expert's surprise at the first move"),
    (113.6, "an expert's surprise at the whole solution, at first sight"),
    (21.0, "an expert's surprise at the opponent's replies"),
    (-0.6, "the logarithm of the number of moves"),
    (7.1, "a single move"),
    (-118.1, "ends in mate"),
    (68.1, "moves that neither take nor check"),
    (-89.2, "sacrifices"),
    (-129.1, "begins with a check"),
    (65.9, "moves that a careless expert thinks worse than another"),
    (84.7, "the first move is still not plainly best after an expert's look"),
    (82.9, "the men on the board, in sixteens"),
];
const SOLVERS: [i32; 2] = [1100, 1900];
/// Longer solutions are no harder for it, and would only take time.
const MOVES_LOOKED_AT: usize = 6;

/// The solver is to move in `game`, and plays the first, third and so on of the `solution`.
pub fn grade(human: &mut Human, game: &Game, solution: &[Move]) -> i32 {
    let points: f32 =
        signs(human, game, solution).iter().zip(WEIGHTS).map(|(sign, it)| sign * it.0).sum();
    (points.round() as i32).clamp(400, 3200)
}

pub fn signs(human: &mut Human, start: &Game, solution: &[Move]) -> [f32; SIGNS] {
    let cost = |chance: f32| -chance.clamp(0.001, 1.0).ln();
    let (mut game, mut costs) = (start.clone(), [Vec::new(), Vec::new()]);
    let [mut at_sight, mut replies, mut quiet, mut sacrifices, mut hidden, mut unclear] = [0.0; 6];
    for (ply, &mv) in solution.iter().take(2 * MOVES_LOOKED_AT - 1).enumerate() {
        let (position, after) = (game.position(), game.position().play(mv));
        let personas = SOLVERS.map(|elo| Persona::new(Rating::new(elo), 0));
        if ply % 2 == 1 {
            let ranked = human.model.policy.rank(
                position,
                game.recent(),
                personas[1].situation(position, None),
            );
            replies += ranked.iter().filter(|it| it.0 == mv).map(|it| cost(it.1)).sum::<f32>();
        }
        for (solver, persona) in personas.into_iter().enumerate().filter(|_| ply % 2 == 0) {
            let situation = persona.situation(position, None);
            let thoughts =
                human.think(&game, persona, situation, &Limits::default(), &Signal::new(false));
            let solves = |it: &CandidateMove| it.mv == mv || it.careful.score.mate_in() == Some(1);
            let chances = human.chances(&game, &thoughts, persona).into_iter().zip(&thoughts.moves);
            costs[solver].push(cost(chances.filter(|it| solves(it.1)).map(|it| it.0).sum()));
            let (right, wrong): (Vec<_>, Vec<_>) = thoughts.moves.iter().partition(|it| solves(it));
            if let Some(right) = right.first().filter(|_| solver == 1) {
                let rival = |score: fn(&CandidateMove) -> _| {
                    wrong.iter().filter(|it| it.is_weighed).map(|it| score(it)).max()
                };
                at_sight += cost(right.probability);
                hidden += f32::from(rival(|it| it.careless.score) > Some(right.careless.score));
                unclear += f32::from(
                    ply == 0 && rival(|it| it.careful.score + 100) > Some(right.careful.score),
                );
                quiet += f32::from(!position.is_noisy(mv) && !after.in_check());
                sacrifices += f32::from(!position.see(mv, -100, &VALUES));
            }
        }
        game.play(mv);
    }
    let (line, [novice, expert]) = (Line::new(start.position(), start.recent(), solution), &costs);
    [
        1.0,
        novice.iter().sum::<f32>().sqrt(),
        expert.iter().sum::<f32>().sqrt(),
        expert.iter().copied().fold(0.0, f32::max).sqrt(),
        expert[0].sqrt(),
        at_sight.sqrt(),
        replies.sqrt(),
        (expert.len() as f32).ln(),
        (expert.len() == 1).into(),
        line.is_mate().into(),
        quiet.sqrt(),
        sacrifices.sqrt(),
        line.positions[1].in_check().into(),
        hidden.sqrt(),
        unclear,
        start.position().occupied().count() as f32 / 16.0,
    ]
}
