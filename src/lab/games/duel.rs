//! Games between two sets of parameters.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::genes::{Chromosome, Genes};
use super::opening::OpeningRecipe;
use super::pace::Pace;
use super::player::Player;
use super::referee;
use crate::chess::{Color, Position};
use crate::random::rng_for;
use crate::search::Search;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Duels {
    pub seed: u64,
    #[serde(flatten)]
    pub pace: Pace,
    pub genes: Genes,
    pub chromosomes: Vec<Chromosome>,
    pub pairings: Vec<Pairing>,
}

/// Two of the chromosomes play an opening with both colours, which cancels its bias.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pairing {
    pub sides: [usize; 2],
    pub opening: u64,
}

impl Duels {
    /// The first side's half points, out of 4.
    pub(super) fn play(&self, player: &Player, searches: &mut [Search; 2], job: u64) -> Result<u8> {
        let pairing = self.pairings.get(job as usize).context("there is no such pairing")?;
        searches[0].set_judgement(player.evaluation.clone(), Arc::clone(&player.params));
        let start = OpeningRecipe::PLAYABLE
            .draw(&mut rng_for(self.seed, pairing.opening), &mut searches[0]);
        for (search, side) in searches.iter_mut().zip(pairing.sides) {
            let chromosome = self.chromosomes.get(side).context("there is no such chromosome")?;
            search.set_judgement(
                player.evaluation.clone(),
                Arc::new(self.genes.express(chromosome, &player.params)),
            );
        }

        Ok(play_pair(&start, searches, self.pace))
    }
}

/// The first search's half points, out of 4, from playing an opening with both colours.
pub fn play_pair(start: &Position, searches: &mut [Search; 2], pace: Pace) -> u8 {
    let half_points = Color::ALL.map(|first| {
        searches.iter_mut().for_each(Search::clear);
        let mut limits = [pace.limits(), pace.limits()];
        let record = referee::play(start.clone(), referee::DECIDED, |game| {
            let mover = usize::from(game.position().turn() != first);
            let analysis = searches[mover].analyse(game, &limits[mover]);
            // The search looks at the clock only now and then, so it may overstep by a hair.
            if let Some(clock) = &mut limits[mover].clock {
                clock.remaining =
                    clock.remaining.saturating_sub(analysis.elapsed) + clock.increment;
            }
            analysis.best()
        });
        record.outcome.half_points(first)
    });
    half_points.iter().sum()
}
