//! How a file stores a network's weights. It takes as many bytes as plain numbers would, but a third
//! fewer once it is compressed, as it is in a crate, an archive or a repository.
//!
//! King buckets differ little, so each is stored as its difference from a near one. The sign goes
//! into the lowest bit, which leaves most high bytes zero, and those are stored together.

use std::ops::Range;

use super::Shape;
use crate::chess::Placed;

pub fn pack(shape: &Shape, weights: &[i16]) -> Vec<u8> {
    let mut numbers = weights.to_vec();
    for (bucket, near) in differences(shape) {
        for (number, near) in numbers[bucket].iter_mut().zip(&weights[near]) {
            *number = number.wrapping_sub(*near);
        }
    }
    let bytes = || numbers.iter().map(|number| (number << 1 ^ number >> 15).to_le_bytes());
    bytes().map(|[low, _]| low).chain(bytes().map(|[_, high]| high)).collect()
}

pub fn unpack(shape: &Shape, bytes: &[u8]) -> Vec<i16> {
    let number = |(&low, &high): (&u8, &u8)| {
        let number = u16::from_le_bytes([low, high]);
        (number >> 1) as i16 ^ -((number & 1) as i16)
    };
    let (low, high) = bytes.split_at(bytes.len() / 2);
    let mut weights = Vec::from_iter(low.iter().zip(high).map(number));
    for (bucket, near) in differences(shape) {
        let [bucket, near] = weights.get_disjoint_mut([bucket, near]).expect("they do not overlap");
        bucket.iter_mut().zip(near).for_each(|(weight, near)| *weight = weight.wrapping_add(*near));
    }
    weights
}

/// The weights of each king bucket but the first, and those of the earlier one that it split from.
fn differences(shape: &Shape) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let size = Placed::COUNT * shape.width;
    let weights = move |bucket: usize| bucket * size..(bucket + 1) * size;
    (1..shape.king_buckets.count()).map(move |it| (weights(it), weights(it & (it - 1))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::KingBuckets;

    #[test]
    fn every_weight_comes_back() {
        let shape =
            Shape { king_buckets: KingBuckets::standard(8).unwrap(), ..Shape::plain(64, 1) };
        let weight = |index: usize| crc32fast::hash(&index.to_le_bytes()) as i16;
        let weights = Vec::from_iter((0..shape.weights()).map(weight));
        assert!(unpack(&shape, &pack(&shape, &weights)) == weights);
    }
}
