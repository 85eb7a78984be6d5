//! Measures fitness, spending games where they decide something.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::TuningRun;
use crate::lab::games::duel::Pairing;
use crate::lab::games::genes::Chromosome;

/// A chromosome and its games against the base.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entrant {
    pub chromosome: Chromosome,
    half_points: u32,
    pairs: u32,
}

impl Entrant {
    pub fn new(chromosome: Chromosome) -> Self {
        Self { chromosome, half_points: 0, pairs: 0 }
    }

    /// Its score from 0 to 1.
    pub fn fitness(&self) -> f64 {
        f64::from(self.half_points) / f64::from(4 * self.pairs.max(1))
    }

    /// Whether its lead over the base is too large to be luck.
    pub fn beats_base(&self) -> bool {
        self.fitness() - 1.5 * self.doubt() > 0.5
    }

    /// The standard error of its fitness: a pair's score varies by about 0.3.
    fn doubt(&self) -> f64 {
        0.3 / f64::from(self.pairs.max(1)).sqrt()
    }
}

/// The games of one generation.
pub struct Race<'a> {
    run: &'a TuningRun,
    base: &'a Chromosome,
    /// The most pairs that an entrant plays to be ranked.
    pairs: u32,
    next_opening: u64,
    pub games: u64,
}

impl<'a> Race<'a> {
    pub fn new(run: &'a TuningRun, base: &'a Chromosome, generation: u64, pairs: u32) -> Self {
        Self { run, base, pairs, next_opening: generation << 32, games: 0 }
    }

    /// The pool, fittest first. It plays in three rounds, and after each the chromosomes that are
    /// clearly behind the leader drop out.
    pub fn rank(&mut self, pool: Vec<Chromosome>) -> Result<Vec<Entrant>> {
        let mut entrants: Vec<_> = pool.into_iter().map(Entrant::new).collect();
        let (mut running, mut played) = (entrants.len(), 0);
        for total in [self.pairs.div_ceil(4), self.pairs.div_ceil(2), self.pairs] {
            self.play(&mut entrants[..running], total - played)?;
            entrants[..running].sort_by_key(|entrant| std::cmp::Reverse(entrant.half_points));
            let bar = entrants[0].fitness() - 2.5 * entrants[0].doubt();
            (running, played) =
                (entrants[..running].partition_point(|entrant| entrant.fitness() >= bar), total);
        }
        Ok(entrants)
    }

    /// The winner of many is mostly the luckiest, so it must prove itself on fresh openings, beside
    /// the champion. Returns the fitter of the two, and whether that is a new one.
    pub fn crown(
        &mut self,
        ranked: &[Entrant],
        champion: Option<Entrant>,
    ) -> Result<(Entrant, bool)> {
        let is_challenger = |entrant: &&Entrant| {
            champion.as_ref().is_none_or(|old| old.chromosome != entrant.chromosome)
        };
        let challenger = ranked
            .iter()
            .find(is_challenger)
            .map(|entrant| Entrant::new(entrant.chromosome.clone()));
        let defended = champion.is_some();
        let mut finalists: Vec<_> = champion.into_iter().chain(challenger).collect();
        self.play(&mut finalists, 2 * self.pairs)?;
        let cautious = |entrant: &Entrant| entrant.fitness() - entrant.doubt();
        let deposed = finalists
            .get(1)
            .is_some_and(|challenger| cautious(challenger) > cautious(&finalists[0]));
        Ok((finalists.swap_remove(usize::from(deposed)), deposed || !defended))
    }

    /// Every entrant plays the same fresh openings.
    fn play(&mut self, entrants: &mut [Entrant], pairs: u32) -> Result<()> {
        let (base, openings) =
            (entrants.len(), self.next_opening..self.next_opening + u64::from(pairs));
        let pairings = (0..base).flat_map(|side| {
            openings.clone().map(move |opening| Pairing { sides: [side, base], opening })
        });
        let chromosomes = entrants.iter().map(|entrant| &entrant.chromosome).chain([self.base]);
        let results = self.run.play(chromosomes.cloned().collect(), pairings.collect())?;
        for (entrant, results) in entrants.iter_mut().zip(results.chunks(pairs.max(1) as usize)) {
            entrant.half_points += results.iter().copied().map(u32::from).sum::<u32>();
            entrant.pairs += pairs;
        }
        self.games += 2 * results.len() as u64;
        self.next_opening = openings.end;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slight_lead_counts_only_after_many_games() {
        let leading =
            |pairs| Entrant { chromosome: Vec::new(), half_points: 21 * pairs / 10, pairs };
        assert!(!leading(100).beats_base() && leading(1000).beats_base());
    }
}
