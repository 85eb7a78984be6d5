//! Where new chromosomes come from. It is all in integers, which every machine computes alike.

use rand::RngExt;

use super::EvolveSettings;
use super::race::Entrant;
use crate::lab::games::genes::{Chromosome, Gene, Genes};
use crate::random::SeededRng;

/// One gene in this many mutates, by up to this fraction of its range.
const MUTATION_ODDS: u32 = 10;
const MUTATION_FRACTION: i32 = 20;
/// In half of all new chromosomes, the pieces grow or shrink together by up to this percentage.
const PAWN_DRIFT: i32 = 35;

pub fn random(genes: &Genes, rng: &mut SeededRng) -> Chromosome {
    genes.iter().map(|gene| rng.random_range(gene.range())).collect()
}

/// `centre` itself, and random chromosomes at several distances from it, since nobody knows how
/// far off it still is.
pub fn scatter(
    genes: &Genes,
    centre: &Chromosome,
    settings: &EvolveSettings,
    rng: &mut SeededRng,
) -> Vec<Chromosome> {
    let stray = |number: u32| {
        let values = genes.iter().zip(centre).map(|(gene, value)| {
            let reach = ((gene.span() as f32 * settings.spread) as i32 >> (number % 4)).max(1);
            gene.clamp(value + rng.random_range(-reach..=reach))
        });
        drift(genes, values.collect(), rng)
    };
    std::iter::once(centre.clone()).chain((1..settings.population).map(stray)).collect()
}

/// The next pool. The champion and the fittest survive unchanged. One child is the mean of all the
/// parents, in which their luck cancels out; the others have two parents.
pub fn offspring(
    genes: &Genes,
    champion: &Chromosome,
    ranked: &[Entrant],
    rng: &mut SeededRng,
) -> Vec<Chromosome> {
    let parents: Vec<_> =
        ranked[..(ranked.len() / 3).max(2)].iter().map(|entrant| &entrant.chromosome).collect();
    let mean = (0..champion.len())
        .map(|gene| parents.iter().map(|parent| parent[gene]).sum::<i32>() / parents.len() as i32);
    let mut pool = vec![champion.clone(), parents[0].clone(), mean.collect()];
    pool.dedup();
    while pool.len() < ranked.len() {
        let count = parents.len() as u32;
        let mother = rng.random_range(0..count);
        let father = (mother + rng.random_range(1..count)) % count;
        pool.push(cross(genes, [mother, father].map(|index| parents[index as usize]), rng));
    }
    pool
}

/// Each gene falls between the parents' values or a little beyond, so the pool can still travel.
fn cross(genes: &Genes, [mother, father]: [&Chromosome; 2], rng: &mut SeededRng) -> Chromosome {
    let inherited = genes.iter().zip(mother.iter().zip(father)).map(|(gene, (&a, &b))| {
        let (beyond, slight) = ((a - b).abs() / 4, (gene.span() / MUTATION_FRACTION).max(1));
        let mutation =
            if rng.random_ratio(1, MUTATION_ODDS) { rng.random_range(-slight..=slight) } else { 0 };
        gene.clamp(rng.random_range(a.min(b) - beyond..=a.max(b) + beyond) + mutation)
    });
    drift(genes, inherited.collect(), rng)
}

/// The pawn is locked, so trying another value for it means scaling all the pieces the other way.
/// Without this a pool settles on pieces that are right beside each other and wrong beside the
/// pawn.
fn drift(genes: &Genes, mut chromosome: Chromosome, rng: &mut SeededRng) -> Chromosome {
    let percent =
        100 + i32::from(rng.random::<bool>()) * rng.random_range(-PAWN_DRIFT..=PAWN_DRIFT);
    for (gene, value) in genes.iter().zip(&mut chromosome) {
        if matches!(gene, Gene::Piece(_)) {
            *value = gene.clamp(*value * percent / 100);
        }
    }
    chromosome
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::rng_for;

    #[test]
    fn breeding_climbs_to_a_known_optimum_and_keeps_its_champion() {
        let (genes, optimum, mut rng) =
            (Genes::parse("material").unwrap(), [1200, 100, 700, 400], rng_for(1, 0));
        let distance = |chromosome: &Chromosome| {
            chromosome.iter().zip(optimum).map(|(a, b)| (a - b).abs()).sum::<i32>()
        };
        let mut pool: Vec<_> = (0..24).map(|_| random(&genes, &mut rng)).collect();
        for _ in 0..40 {
            pool.sort_by_key(distance);
            let ranked: Vec<_> = pool.iter().cloned().map(Entrant::new).collect();
            pool = offspring(&genes, &pool[0], &ranked, &mut rng);
            assert_eq!((pool.len(), &pool[0]), (24, &ranked[0].chromosome));
        }
        assert!(distance(&pool[0]) < 60, "{:?}", pool[0]);
    }
}
