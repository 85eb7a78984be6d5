//! A network's file, which `docs/formats.md` describes.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};

use super::{KingBuckets, NEWER_MOTIFS, Network, Shape, packing};
use crate::files::{self, Format, take};

pub const FORMAT: Format = Format { name: "network", signature: *b"FARSNNUE", version: 4 };
const MAX_FILE_BYTES: u64 = 256 << 20;

impl Network {
    /// The network built into the program.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!(env!("FARSIGHT_NETWORK"));
            Arc::new(Network::from_bytes(bytes).expect("the embedded network is valid"))
        });
        Arc::clone(&EMBEDDED)
    }

    pub fn load(path: &Path) -> Result<Arc<Self>> {
        files::read(path, MAX_FILE_BYTES)
            .and_then(|bytes| Self::from_bytes(&bytes))
            .map(Arc::new)
            .with_context(|| format!("cannot use the network {}", path.display()))
    }

    pub fn load_or_embedded(path: Option<&Path>) -> Result<Arc<Self>> {
        path.map_or_else(|| Ok(Self::embedded()), Self::load)
    }

    /// Tells one network from another. Stored runs hold it, so it covers just what version 1 has.
    pub fn checksum(&self) -> u32 {
        let plain = |weights: &[i16]| {
            let [movers, opponents] = newer_weights(self.shape());
            let older = weights[..movers.start].iter().chain(&weights[movers.end..opponents.start]);
            older.flat_map(|it| it.to_le_bytes()).collect()
        };
        crc32fast::hash(&self.body_with(&[], plain))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Shape { motif_units, king_buckets, .. } = self.shape();
        let (units, positions) = (*motif_units as u32, self.positions());
        let since_version_2 = [&units.to_le_bytes()[..], &king_buckets.0, &positions.to_le_bytes()];
        FORMAT.seal(self.body_with(&since_version_2.concat(), |it| packing::pack(self.shape(), it)))
    }

    fn body_with(&self, more_header: &[u8], store: impl Fn(&[i16]) -> Vec<u8>) -> Vec<u8> {
        let (shape, (weights, biases)) = (self.shape(), self.numbers());
        let sizes = [shape.width, shape.output_buckets].map(|size| (size as u32).to_le_bytes());
        let mut bytes = [sizes.as_flattened(), more_header, &store(&weights)].concat();
        bytes.extend(biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (version, body) = (FORMAT.check_header(bytes)?, &mut FORMAT.unseal(bytes)?);
        let size = |body: &mut &[u8]| take(body).map(|word| u32::from_le_bytes(word) as usize);
        let (mut shape, mut positions) = (Shape::plain(size(body)?, size(body)?), 0);
        if version >= 2 {
            (shape.motif_units, shape.king_buckets) = (size(body)?, KingBuckets(take(body)?));
            positions = u64::from_le_bytes(take(body)?);
        }
        let shape = shape.checked().context("its header is corrupt")?;
        let missing = if version < 4 { newer_weights(&shape).to_vec() } else { Vec::new() };
        let stored = shape.weights() - missing.iter().map(Range::len).sum::<usize>();
        ensure!(
            body.len() == 2 * stored + 4 * shape.output_buckets,
            "its size does not match its header"
        );
        let (weights, biases) = body.split_at(2 * stored);
        let biases = biases.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect();
        let mut weights = match version {
            ..3 => weights.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)).collect(),
            _ => packing::unpack(&shape, weights),
        };
        for gap in missing {
            weights.splice(gap.start..gap.start, vec![0; gap.len()]);
        }
        Self::new(shape, positions, &weights, biases)
    }
}

/// Where the weights of the newer motifs lie among all.
fn newer_weights(shape: &Shape) -> [Range<usize>; 2] {
    let first = |motif: usize| shape.rows() * shape.width + 2 * motif * shape.motif_units;
    NEWER_MOTIFS.map(|motifs| first(motifs.start)..first(motifs.end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;
    use crate::eval::nnue::AccumulatorStack;

    /// A file with this header, whose weights follow no pattern.
    fn stored(header: &[&[u8]], weights: u32) -> Vec<u8> {
        let weight = |index: u32| (crc32fast::hash(&index.to_le_bytes()) % 101) as i16 - 48;
        let weights = (0..weights).flat_map(|index| weight(index).to_le_bytes());
        let biases = [50_000, -90_000].into_iter().flat_map(i32::to_le_bytes);
        files::with_checksum(header.concat().into_iter().chain(weights).chain(biases).collect())
    }

    /// Users' networks were trained on these very inputs. Any change to them needs a new version.
    fn assert_values(network: Network, values: &str) {
        let mut stack = AccumulatorStack::new(Arc::new(network));
        for row in values.lines() {
            let (value, fen) = row.split_once(' ').unwrap();
            stack.reset(&position(fen));
            assert_eq!(stack.evaluate(&position(fen)).to_string(), value, "{fen}");
        }
    }

    #[test]
    fn a_file_of_version_1_keeps_its_meaning_and_its_checksum() {
        let header = [&b"FARSNNUE"[..], &[1, 0, 0, 0, 64, 0, 0, 0, 2, 0, 0, 0]];
        let bytes = stored(&header, (768 + 1 + 4) * 64 + 2314 * 128);
        let network = Network::from_bytes(&bytes).unwrap();
        assert_eq!(network.checksum(), crc32fast::hash(&bytes[12..bytes.len() - 4]));
        assert_values(network, include_str!("../../../engine-tests/stored-v1/network-values.txt"));
    }

    #[test]
    fn a_file_of_version_2_keeps_its_meaning_when_it_is_written_anew() {
        let sizes = [2, 192, 2, 128].map(u32::to_le_bytes);
        let kings: [u8; 32] = std::array::from_fn(|square| square as u8 % 3);
        let header = [&b"FARSNNUE"[..], sizes.as_flattened(), &kings, &(1u64 << 33).to_le_bytes()];
        let bytes = stored(&header, (3 * 768 + 1 + 4) * 192 + 2314 * 2 * 128);
        let network = Network::from_bytes(&bytes).unwrap();
        assert_eq!(network.positions(), 1 << 33);
        let values = include_str!("../../../engine-tests/stored-v2/network-values.txt");
        assert_values(Network::from_bytes(&network.to_bytes()).unwrap(), values);
        assert_values(network, values);
    }

    #[test]
    fn a_file_of_version_3_holds_what_the_manual_says() {
        let sizes = [3, 64, 1, 0].map(u32::to_le_bytes);
        let kings: [u8; 32] = std::array::from_fn(|square| square as u8 % 4);
        let (bucket, count) = (768 * 64, (4 * 768 + 1 + 2) * 64);
        let mut planes = vec![0; 2 * count];
        // The first weight of each king bucket: 300, -1, 5 and -2.
        for (place, number) in (0..).step_by(bucket).zip([600_u16, 1, 10, 3]) {
            [planes[place], planes[count + place]] = number.to_le_bytes();
        }
        let parts = [&b"FARSNNUE"[..], sizes.as_flattened(), &kings, &[0; 8], &planes, &[0; 4]];
        let bytes = files::with_checksum(parts.concat());
        let network = Network::from_bytes(&bytes).unwrap();
        let firsts = network.numbers().0.into_iter().step_by(bucket);
        assert_eq!(Vec::from_iter(firsts), [300, 299, 305, 303, 0]);
    }

    #[test]
    fn a_file_of_version_4_keeps_its_meaning_and_is_written_back_as_it_was() {
        let sizes = [4, 64, 1, 64].map(u32::to_le_bytes);
        let count = (768 + 1 + 2) * 64 + 2480 * 2 * 64;
        let low = (0..count).map(|index: u32| (crc32fast::hash(&index.to_le_bytes()) % 97) as u8);
        let planes = [low.collect(), vec![0; count as usize]].concat();
        let parts = [&b"FARSNNUE"[..], sizes.as_flattened(), &[0; 32], &[0; 8], &planes, &[0; 4]];
        let bytes = files::with_checksum(parts.concat());
        let network = Network::from_bytes(&bytes).unwrap();
        assert!(network.to_bytes() == bytes);
        assert_values(network, include_str!("../../../engine-tests/stored-v4/network-values.txt"));
    }

    #[test]
    fn damaged_files_name_the_cause() {
        let good = Network::arbitrary(Shape::plain(64, 1)).to_bytes();
        let changed = |offset: usize| {
            let mut bytes = good.clone();
            bytes[offset] += 1;
            bytes
        };
        for (bytes, cause) in [
            (Vec::new(), "not a Farsight network"),
            (changed(0), "not a Farsight network"),
            (changed(8), "version 5"),
            (FORMAT.seal([0; 52]), "header is corrupt"),
            (FORMAT.seal(good[12..100].to_vec()), "size does not match"),
            (FORMAT.seal([64, 0, 0, 0, 1, 0, 0, 0]), "truncated"),
            (good[..10].to_vec(), "truncated"),
            (good[..good.len() - 1].to_vec(), "truncated"),
            ([&good[..], b"x"].concat(), "checksum"),
            ([&good[..100], &[!good[100]], &good[101..]].concat(), "checksum"),
        ] {
            let error = Network::from_bytes(&bytes).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
