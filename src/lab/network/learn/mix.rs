//! Evens out what the games offer to learn from.

use rand::RngExt;

use crate::eval::is_known_win;
use crate::eval::nnue::Shape;
use crate::lab::games::opening::random_ending;
use crate::lab::games::records::Labeller;
use crate::lab::network::sample::Sample;
use crate::random::SeededRng;

/// The largest share of the samples that may have the same number of men.
const MOST_OF_ONE_COUNT: f64 = 0.045;
/// One tablebase position is added for this many from games.
const SAMPLES_PER_TABLEBASE_POSITION: usize = 50;

/// Long endings fill games with positions that are much alike, so those are thinned. Another pass
/// over the same games keeps other ones.
pub fn balance_by_men(samples: &mut Vec<Sample>, rng: &mut SeededRng) {
    let mut counts = [0.0; 33];
    samples.iter().for_each(|sample| counts[sample.pieces.len()] += 1.0);
    let most = MOST_OF_ONE_COUNT * samples.len() as f64;
    samples.retain(|sample| rng.random::<f64>() * counts[sample.pieces.len()] < most);
}

/// Games seldom reach the exceptions among the smallest endings, such as the wrong bishop. Random
/// positions do, and with tables they cost no search.
pub fn add_tablebase_positions(
    samples: &mut Vec<Sample>,
    labeller: &Labeller,
    shape: &Shape,
    rng: &mut SeededRng,
) {
    if labeller.tablebases.is_none() {
        return;
    }
    for _ in 0..samples.len() / SAMPLES_PER_TABLEBASE_POSITION {
        let position = random_ending(if rng.random_ratio(1, 10) { 3 } else { 4 }, rng);
        let quiet = position.legal_moves().iter().all(|&mv| !position.is_noisy(mv));
        if quiet && !is_known_win(&position) {
            samples
                .extend(labeller.probe(&position).map(|fact| Sample::new(shape, &position, fact)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::games::records::Target;
    use crate::random::rng_for;

    #[test]
    fn a_count_of_men_that_abounds_is_thinned_and_a_rare_one_is_kept() {
        let mut rng = rng_for(1, 0);
        let mut sample = |men| {
            Sample::new(&Shape::plain(64, 1), &random_ending(men, &mut rng), Target::exactly(0.5))
        };
        let mut samples = [vec![sample(5); 9700], vec![sample(9); 300]].concat();
        balance_by_men(&mut samples, &mut rng);
        let count = |men| samples.iter().filter(|sample| sample.pieces.len() == men).count();
        assert!((400..500).contains(&count(5)) && count(9) == 300);
    }
}
