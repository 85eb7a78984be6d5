//! Fits attention to the combinations that people found and missed.
//!
//! Farsight's search sifts the games for positions with one forcing move far better than all
//! others. A person plays it, the model says, by noticing each of their forcing moves in its line.

use anyhow::Result;

use super::table::{Moment, Table};
use crate::human::attention::{Sighting, Signs, chance_to_notice};
use crate::lab::games::player::Player;
use crate::search::{Limits, Search};

const GLANCE_NODES: u64 = 300;
const PROOF_NODES: u64 = 3000;
/// How much more of the expected result the move must be worth than the next best.
const LEAST_EDGE: f32 = 0.25;
const LINE_PLIES: usize = 5;

struct Combination {
    steps: Vec<Signs>,
    found: bool,
}

pub fn fit(table: &Table, positions: usize, threads: usize) -> Result<Signs> {
    let bands =
        table.examine(false, positions, threads, || Player::default().search(PROOF_NODES), sift)?;
    let combinations: Vec<_> = bands.into_iter().flatten().collect();
    println!(
        "Attention: people found {} of {} combinations",
        combinations.iter().filter(|one| one.found).count(),
        combinations.len()
    );
    Ok(super::most_likely(&combinations, add_slope))
}

fn sift(
    search: &mut Search,
    Moment { game: root, rating, played, .. }: Moment,
) -> Option<Combination> {
    let signs = |game: &crate::chess::Game, ply, mv| {
        Sighting {
            root: root.position(),
            position: game.position(),
            recent: game.recent(),
            ply,
            mv,
        }
        .signs(rating)
    };
    search.clear();
    signs(&root, 0, search.analyse(&root, &Limits::soft_nodes(GLANCE_NODES)).best()?.0)?;
    let lines =
        search.analyse(&root, &Limits { extra_lines: 1, ..Limits::soft_nodes(PROOF_NODES) }).lines;
    let [best, second] = &lines[..] else { return None };
    (best.score.expectation() - second.score.expectation() >= LEAST_EDGE).then_some(())?;
    signs(&root, 0, best.moves[0])?;

    let (mut game, mut steps) = (root.clone(), Vec::new());
    for (ply, &mv) in best.moves.iter().take(LINE_PLIES).enumerate() {
        if ply.is_multiple_of(2) {
            let Some(step) = signs(&game, ply, mv) else { break };
            steps.push(step);
            // Once the material is safely won, the rest need not have been foreseen.
            let ahead = |position: &crate::chess::Position| {
                position.points(root.position().turn()) - position.points(!root.position().turn())
            };
            let after_reply =
                best.moves.get(ply + 1).map(|&reply| game.position().play(mv).play(reply));
            if after_reply.is_none_or(|position| ahead(&position) >= ahead(root.position()) + 2) {
                break;
            }
        }
        game.play(mv);
    }
    Some(Combination { steps, found: played == best.moves[0] })
}

fn add_slope(weights: &Signs, combination: &Combination, gradient: &mut Signs) {
    let all_seen: f32 =
        combination.steps.iter().map(|signs| chance_to_notice(weights, signs)).product();
    let blame = if combination.found { -1.0 } else { all_seen / (1.0 - all_seen).max(1e-6) };
    for signs in &combination.steps {
        let slope = blame * (1.0 - chance_to_notice(weights, signs));
        gradient.iter_mut().zip(signs).for_each(|(sum, sign)| *sum += slope * sign);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::lab::games::opening::rng_for;

    #[test]
    fn the_weights_behind_the_findings_are_recovered() {
        let (mut truth, mut rng) = (Signs::default(), rng_for(1, 0));
        (truth[0], truth[2]) = (2.5, -1.0);
        let combination = |length: usize| {
            let step = |ply: usize| {
                std::array::from_fn(|sign| [1.0, 0.0, ply as f32].get(sign).copied().unwrap_or(0.0))
            };
            let steps: Vec<Signs> = (0..=length % 3).map(step).collect();
            Combination {
                found: steps
                    .iter()
                    .all(|signs| rng.random::<f32>() < chance_to_notice(&truth, signs)),
                steps,
            }
        };
        let fitted = crate::lab::people::most_likely(
            &(0..3000).map(combination).collect::<Vec<_>>(),
            add_slope,
        );
        assert!(
            fitted.iter().zip(truth).all(|(found, wanted)| (found - wanted).abs() < 0.25),
            "{fitted:?}"
        );
    }
}
