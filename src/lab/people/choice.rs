//! Fits the choice: the player weighs a position at the person's rating, and the weights are those
//! under which the person's move is likeliest.

use std::sync::Arc;

use anyhow::Result;

use super::table::{Moment, RatedGames};
use crate::eval::Evaluation;
use crate::human::choice::{ChoiceFeatures, features, logits};
use crate::human::policy::softmax;
use crate::human::{Human, Model, Persona};
use crate::progress::say;
use crate::request::{Limits, Signal};

struct ObservedChoice {
    options: Vec<ChoiceFeatures>,
    chosen: usize,
}

pub fn fit(
    table: &RatedGames,
    model: Arc<Model>,
    positions: usize,
    threads: usize,
) -> Result<ChoiceFeatures> {
    let human = || Ok(Human::new(Arc::clone(&model), &Evaluation::default(), Arc::default()));
    let observe = |human: &mut Human, Moment { game, rating, played, seed }| {
        let weighed = human
            .think(
                &game,
                Persona { variety: 0, ..Persona::new(rating, seed) },
                &Limits::default(),
                &Signal::new(false),
            )
            .weighed;
        let chosen = weighed.iter().position(|option| option.line[0] == played);
        Ok(chosen.map(|chosen| ObservedChoice { chosen, options: features(&weighed, rating) }))
    };
    let choices: Vec<_> = table
        .examine(false, [positions; _], threads, human, observe)?
        .into_iter()
        .flatten()
        .collect();
    say!("Choice: {} moves that the player had weighed too", choices.len());
    Ok(super::most_likely(&choices, [1.0; _], add_slope))
}

fn add_slope(weights: &ChoiceFeatures, choice: &ObservedChoice, gradient: &mut ChoiceFeatures) {
    let mut chances = logits(weights, &choice.options);
    softmax(&mut chances);
    chances[choice.chosen] -= 1.0;
    for (features, slope) in choice.options.iter().zip(chances) {
        gradient.iter_mut().zip(features).for_each(|(sum, feature)| *sum += slope * feature);
    }
}
