//! Fits the choice: the player weighs a position at the person's rating, and the weights are those
//! under which the person's move is likeliest.

use std::sync::Arc;

use anyhow::Result;

use super::table::{Moment, Table};
use crate::eval::Evaluation;
use crate::human::choice::{Motives, appeals, motives};
use crate::human::policy::softmax;
use crate::human::{Human, Model, Persona};
use crate::progress::say;
use crate::search::{Limits, Signal};

struct Choice {
    options: Vec<Motives>,
    chosen: usize,
}

pub fn fit(table: &Table, model: Arc<Model>, positions: usize, threads: usize) -> Result<Motives> {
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
        Ok(chosen.map(|chosen| Choice { chosen, options: motives(&weighed, rating) }))
    };
    let choices: Vec<_> = table
        .examine(false, [positions; _], threads, human, observe)?
        .into_iter()
        .flatten()
        .collect();
    say!("Choice: {} moves that the player had weighed too", choices.len());
    Ok(super::most_likely(&choices, [1.0; _], add_slope))
}

fn add_slope(weights: &Motives, choice: &Choice, gradient: &mut Motives) {
    let mut chances = appeals(weights, &choice.options);
    softmax(&mut chances);
    chances[choice.chosen] -= 1.0;
    for (motives, slope) in choice.options.iter().zip(chances) {
        gradient.iter_mut().zip(motives).for_each(|(sum, motive)| *sum += slope * motive);
    }
}
