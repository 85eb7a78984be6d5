//! Fits attention to the combinations that people found and missed.
//!
//! Farsight's search sifts the games for positions with one forcing move far better than all
//! others. A person plays it, the model says, by noticing each of their forcing moves up to the
//! gain.

use anyhow::Result;

use super::rated_game::Moment;
use super::rated_games::{ByBand, Portion, RatedGames};
use crate::chess::Game;
use crate::human::attention::{AttentionFeatures, MAIN_FEATURES, Sighting, chance_to_notice};
use crate::lab::games::player::Player;
use crate::progress::say;
use crate::request::Limits;
use crate::search::Search;

const SIFTING_NODES: u64 = 300;
const PROOF_NODES: u64 = 3000;
/// How much more of the expected result the move must be worth than the next best.
const LEAST_EDGE: f32 = 0.3;
/// How often a move that was seen is still not played, mostly since the short search misjudged it.
const DECLINED: f32 = 0.04;
const LINE_MOVES: usize = 4;
/// The pull towards zero on the lesser signs: a weight of 0.2 is a typical one.
const SCEPTICISM: f32 = 25.0;

struct Combination {
    steps: Vec<AttentionFeatures>,
    found: bool,
}

pub fn fit(
    table: &RatedGames,
    positions: ByBand<usize>,
    threads: usize,
) -> Result<AttentionFeatures> {
    let bands = table.examine(
        Portion::Policy,
        positions,
        threads,
        || Player::default().search(PROOF_NODES),
        |search, moment| Ok(sift(search, moment)),
    )?;
    let combinations: Vec<_> = bands.into_iter().flatten().collect();
    say!(
        "Attention: people found {} of {} combinations, and {:.0}% of those longer than a move",
        combinations.iter().filter(|one| one.found).count(),
        combinations.len(),
        super::percent(combinations.iter().filter(|one| one.steps.len() > 1).map(|one| one.found))
    );
    // A guard is drawn away, or a line opened, only deep in a line. The games can hardly tell such
    // signs from depth itself, so all but rating and depth must earn their weight.
    let pull =
        std::array::from_fn(|feature| if feature < MAIN_FEATURES { 1.0 } else { SCEPTICISM });
    Ok(super::most_likely(&combinations, pull, add_slope))
}

fn sift(
    search: &mut Search,
    Moment { game: root, persona, played, .. }: Moment,
) -> Option<Combination> {
    let features = |game: &Game, ply, mv| {
        Sighting {
            root: root.position(),
            position: game.position(),
            recent: game.recent(),
            ply,
            mv,
        }
        .features(persona.rating)
    };
    search.clear();
    features(&root, 0, search.analyse(&root, &Limits::soft_nodes(SIFTING_NODES)).best()?.0)?;
    let lines =
        search.analyse(&root, &Limits { extra_lines: 1, ..Limits::soft_nodes(PROOF_NODES) }).lines;
    let [best, second] = &lines[..] else { return None };
    (best.score.expectation() - second.score.expectation() >= LEAST_EDGE).then_some(())?;

    let us = root.position().turn();
    let lead = |game: &Game| game.position().points(us) - game.position().points(!us);
    let (mut game, mut steps) = (root.clone(), Vec::new());
    for (pair, moves) in best.moves.chunks(2).take(LINE_MOVES).enumerate() {
        steps.push(features(&game, 2 * pair, moves[0])?);
        moves.iter().for_each(|&mv| game.play(mv));
        if lead(&game) > lead(&root) || game.position().count_moves() == 0 {
            // Whoever strikes at the square has noticed it, even with the wrong piece.
            return Some(Combination { steps, found: played.to() == best.moves[0].to() });
        }
        // A move that risks nothing gets played blind too, so it says nothing of what was foreseen.
        (pair > 0 || lead(&game) < lead(&root)).then_some(())?;
    }
    None
}

fn add_slope(
    weights: &AttentionFeatures,
    combination: &Combination,
    gradient: &mut AttentionFeatures,
) {
    let all_seen: f32 =
        combination.steps.iter().map(|features| chance_to_notice(weights, features)).product();
    let played = all_seen * (1.0 - DECLINED);
    let blame = if combination.found { -1.0 } else { played / (1.0 - played) };
    for features in &combination.steps {
        let slope = blame * (1.0 - chance_to_notice(weights, features));
        gradient.iter_mut().zip(features).for_each(|(sum, feature)| *sum += slope * feature);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::rng_for;

    #[test]
    fn the_weights_behind_the_findings_are_recovered() {
        let (mut truth, mut rng) = (AttentionFeatures::default(), rng_for(1, 0));
        (truth[0], truth[2]) = (2.5, -1.0);
        let combination = |length: usize| {
            let step = |ply: usize| {
                std::array::from_fn(|feature| {
                    [1.0, 0.0, ply as f32].get(feature).copied().unwrap_or(0.0)
                })
            };
            let steps: Vec<AttentionFeatures> = (0..=length % 3).map(step).collect();
            Combination {
                found: steps
                    .iter()
                    .all(|features| rng.random::<f32>() < chance_to_notice(&truth, features))
                    && rng.random::<f32>() >= DECLINED,
                steps,
            }
        };
        let fitted = crate::lab::people::most_likely(
            &(0..8000).map(combination).collect::<Vec<_>>(),
            [1.0; _],
            add_slope,
        );
        assert!(
            fitted.iter().zip(truth).all(|(found, wanted)| (found - wanted).abs() < 0.25),
            "{fitted:?}"
        );
    }
}
