//! Fits the choice: the player weighs a position as the person would, and the weights are those
//! under which the person's move is likeliest. The same positions show what a lead is worth.

use std::sync::Arc;

use anyhow::Result;
use bytemuck::Zeroable;
use multiversion::multiversion;
use rand::prelude::*;

use super::rated_game::Moment;
use super::rated_games::{ByBand, Portion, RatedGames};
use crate::eval::Evaluation;
use crate::human::choice::{
    ChoiceFeatures, ChoiceNetwork, ChoiceUnit, DIRECT_FEATURES, direct_features, features, highest,
};
use crate::human::outlook::{self, OutlookFeatures};
use crate::human::policy::{add_scaled, softmax};
use crate::human::{Human, Model, dot, logistic};
use crate::lab::support::adam::{Moments, step_size};
use crate::params::Params;
use crate::progress::say;
use crate::random::rng_for;
use crate::request::{Limits, Signal};

const UNITS: usize = 64;
const EPOCHS: usize = 8;
const BATCH: usize = 128;
const RATE: f32 = 0.006;
const DECAY: f32 = 0.03;
/// Moves that look less likely than this are left out, to save memory.
const LEAST_PROBABILITY: f32 = 0.0003;

struct ObservedChoice {
    options: Vec<ChoiceFeatures>,
    chosen: usize,
}

pub fn fit(
    table: &RatedGames,
    model: &mut Model,
    positions: ByBand<usize>,
    threads: usize,
) -> Result<()> {
    let so_far = Arc::new(model.clone());
    // Strong players' positions are dear to think about, and more of them teach more than depth.
    let mut params = Params::default();
    params.human.effort_1600 -= 50;
    params.human.effort_2200 -= 90;
    params.human.effort_2800 -= 160;
    let params = Arc::new(params);
    let human = || Ok(Human::new(Arc::clone(&so_far), &Evaluation::default(), Arc::clone(&params)));
    let observe = |human: &mut Human, Moment { game, persona, situation, played, result }| {
        let thoughts =
            human.think(&game, persona, situation, &Limits::default(), &Signal::new(false));
        let all = thoughts.moves.iter().zip(features(&game, &thoughts));
        let kept = all.filter(|(it, _)| it.is_weighed || it.probability >= LEAST_PROBABILITY);
        let (moves, options): (Vec<_>, Vec<_>) =
            kept.map(|(it, features)| (it.mv, features)).unzip();
        let chosen = moves.iter().position(|&mv| mv == played);
        let score = highest(&thoughts.moves, |it| it.careful.score);
        let lead = outlook::features(game.position(), score, persona.rating);
        Ok(Some((
            chosen.map(|chosen| ObservedChoice { chosen, options: options.to_vec() }),
            result.map(|it| (lead, it)),
        )))
    };
    let observed = table.examine(Portion::Choice, positions, threads, human, observe)?;
    let (choices, results): (Vec<_>, Vec<_>) = observed.into_iter().flatten().unzip();
    let (choices, results) = (
        Vec::from_iter(choices.into_iter().flatten()),
        Vec::from_iter(results.into_iter().flatten()),
    );
    say!("Choice: learning from {} moves", choices.len());
    model.choice = train(choices);
    model.outlook = fit_outlook(&results);
    Ok(())
}

/// Without results to learn from, a lead keeps a middling worth.
fn fit_outlook(results: &[(OutlookFeatures, f32)]) -> OutlookFeatures {
    let mut weights = super::most_likely(results, [1.0; _], |weights, (lead, result), gradient| {
        let slope = logistic(lead[0] + dot(weights, lead)) - result;
        gradient.iter_mut().zip(lead).for_each(|(sum, lead)| *sum += slope * lead);
    });
    weights[0] += 1.0;
    weights
}

fn train(mut choices: Vec<ObservedChoice>) -> ChoiceNetwork {
    let mut rng = rng_for(0, 0);
    let unit = |_| ChoiceUnit {
        inputs: [0.0; _].map(|_| rng.random_range(-0.15..0.15)),
        output: rng.random_range(-0.05..0.05),
    };
    let mut network = ChoiceNetwork { direct: [0.0; _], units: (0..UNITS).map(unit).collect() };
    // It begins by trusting the policy, whose log-probability is the first feature.
    network.direct[0] = 1.0;
    let (mut of_direct, mut of_units) =
        (Moments::new(DIRECT_FEATURES), Moments::new(size_of_val(&network.units[..]) / 4));
    let steps = EPOCHS * choices.len().div_ceil(BATCH);
    for _ in 0..EPOCHS {
        choices.shuffle(&mut rng);
        for batch in choices.chunks(BATCH) {
            let mut gradient =
                ChoiceNetwork { direct: [0.0; _], units: vec![ChoiceUnit::zeroed(); UNITS] };
            batch.iter().for_each(|choice| learn(&network, choice, &mut gradient));
            let rate = step_size(RATE, of_units.steps as f32 / steps as f32);
            of_direct.step(&mut network.direct, &gradient.direct, rate, 0.0);
            of_units.step(
                bytemuck::cast_slice_mut(&mut network.units),
                bytemuck::cast_slice(&gradient.units),
                rate,
                DECAY,
            );
        }
    }
    network
}

/// Adds the gradient of the chosen move's negative log-probability.
#[multiversion(targets("x86_64+avx2"))]
fn learn(network: &ChoiceNetwork, choice: &ObservedChoice, gradient: &mut ChoiceNetwork) {
    let mut slopes = Vec::with_capacity(choice.options.len());
    for features in &choice.options {
        slopes.push(network.logit(features));
    }
    softmax(&mut slopes);
    slopes[choice.chosen] -= 1.0;
    for (features, slope) in choice.options.iter().zip(slopes) {
        for (sum, feature) in gradient.direct.iter_mut().zip(direct_features(features)) {
            *sum += slope * feature;
        }
        for (unit, sums) in network.units.iter().zip(&mut gradient.units) {
            let activation = unit.activation(features);
            sums.output += slope * activation;
            add_scaled(
                &mut sums.inputs,
                features,
                f32::from(activation > 0.0) * slope * unit.output,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_that_no_sum_of_features_holds_is_learned() {
        // People take the move whose two features agree.
        let mut rng = rng_for(1, 0);
        let mut choice = |_| {
            let sign = if rng.random() { 1.0 } else { -1.0 };
            let option = |other: f32| {
                std::array::from_fn(|index| match index {
                    20 => sign,
                    21 => other,
                    _ => 0.0,
                })
            };
            ObservedChoice { options: vec![option(-sign), option(sign)], chosen: 1 }
        };
        let network = train((0..2000).map(&mut choice).collect());
        for ObservedChoice { options, .. } in (0..10).map(choice) {
            assert!(network.logit(&options[1]) > network.logit(&options[0]) + 2.0);
        }
    }
}
