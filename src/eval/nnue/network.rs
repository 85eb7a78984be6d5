//! A quantised network and its file format, which `docs/formats.md` describes.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail, ensure};

use super::kernels::{Block, LANES, MotifRow};
use super::{INPUTS, MAX_MOTIF_WEIGHT, MOTIF_UNITS, MOTIFS};
use crate::files::{self, Format};

pub const FORMAT: Format = Format { name: "network", signature: *b"FARSNNUE", version: 1 };
const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    width: usize,
    buckets: usize,
}

impl Shape {
    pub fn new(width: usize, buckets: usize) -> Result<Self> {
        ensure!(
            (MOTIF_UNITS..=4096).contains(&width) && width.is_multiple_of(MOTIF_UNITS),
            "the width must be a multiple of {MOTIF_UNITS} up to 4096, not {width}"
        );
        ensure!((1..=16).contains(&buckets), "there must be 1 to 16 buckets, not {buckets}");
        Ok(Self { width, buckets })
    }

    /// The size of one side's accumulator.
    pub fn width(self) -> usize {
        self.width
    }

    /// The number of sets of output weights.
    pub fn buckets(self) -> usize {
        self.buckets
    }

    /// The set for a board with this many pieces, kings included.
    #[inline(always)]
    pub fn bucket(self, pieces: usize) -> usize {
        (pieces - 1) * self.buckets / 32
    }

    /// The rows of `width` numbers: one for each input, the biases, and two for each bucket.
    pub fn rows(self) -> usize {
        Self::output_row(self.buckets)
    }

    /// Where the motifs' weights begin, which follow the rows.
    pub fn first_motif_weight(self) -> usize {
        self.rows() * self.width
    }

    pub fn weights(self) -> usize {
        self.first_motif_weight() + MOTIFS * 2 * MOTIF_UNITS
    }

    pub const BIAS_ROW: usize = INPUTS;

    /// The row that weighs the mover's accumulator. The opponent's comes next.
    #[inline(always)]
    pub fn output_row(bucket: usize) -> usize {
        Self::BIAS_ROW + 1 + 2 * bucket
    }
}

#[derive(PartialEq)]
pub struct Network {
    shape: Shape,
    blocks: Vec<Block>,
    pub(super) motifs: Box<[MotifRow; MOTIFS]>,
    pub(super) output_biases: Vec<i32>,
}

impl Network {
    /// `weights` holds the rows of `shape` one after another, and then those of the motifs.
    pub fn new(shape: Shape, weights: &[i16], output_biases: Vec<i32>) -> Result<Self> {
        assert_eq!((weights.len(), output_biases.len()), (shape.weights(), shape.buckets));
        let (rows, motif_weights) = weights.split_at(shape.first_motif_weight());
        let in_range = |weight: &i16| (-MAX_MOTIF_WEIGHT..=MAX_MOTIF_WEIGHT).contains(weight);
        ensure!(motif_weights.iter().all(in_range), "a motif's weight is out of range");
        let blocks = rows.as_chunks().0.iter().map(|&lanes| Block(lanes)).collect();
        let mut motifs: Box<[MotifRow; MOTIFS]> = bytemuck::zeroed_box();
        for (row, weights) in motifs.iter_mut().zip(motif_weights.as_chunks().0) {
            row.0 = weights.map(|weight| weight as i8);
        }
        Ok(Self { shape, blocks, motifs, output_biases })
    }

    /// The network built into the program.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!(env!("FARSIGHT_NETWORK"));
            Arc::new(Network::from_bytes(bytes).expect("the embedded network is valid"))
        });
        Arc::clone(&EMBEDDED)
    }

    pub fn load_or_embedded(path: Option<&Path>) -> Result<Arc<Self>> {
        let Some(path) = path else { return Ok(Self::embedded()) };
        files::read(path, MAX_FILE_BYTES)
            .and_then(|bytes| Self::from_bytes(&bytes))
            .map(Arc::new)
            .with_context(|| format!("cannot use the network {}", path.display()))
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The weights and the output biases, as `new` takes them.
    pub fn numbers(&self) -> (Vec<i16>, &[i32]) {
        let rows = self.blocks.iter().flat_map(|block| block.0);
        let motifs = self.motifs.iter().flat_map(|row| row.0).map(i16::from);
        (rows.chain(motifs).collect(), &self.output_biases)
    }

    /// Tells one network from another.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.body())
    }

    #[inline(always)]
    pub(super) fn blocks_per_row(&self) -> usize {
        self.shape.width / LANES
    }

    #[inline(always)]
    pub(super) fn row(&self, index: usize) -> &[Block] {
        &self.blocks[index * self.blocks_per_row()..][..self.blocks_per_row()]
    }

    /// A bucket's weights for the mover's accumulator, and then for the opponent's.
    #[inline(always)]
    pub(super) fn output_weights(&self, bucket: usize) -> &[Block] {
        &self.blocks[Shape::output_row(bucket) * self.blocks_per_row()..]
            [..2 * self.blocks_per_row()]
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(self.body())
    }

    fn body(&self) -> Vec<u8> {
        let shape = [self.shape.width, self.shape.buckets].map(|size| (size as u32).to_le_bytes());
        let (weights, biases) = self.numbers();
        let mut bytes = shape.concat();
        bytes.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let body = FORMAT.unseal(bytes)?;
        let [width, buckets, ..] = *body.as_chunks().0 else { bail!("it is truncated") };
        let [width, buckets] = [width, buckets].map(|word| u32::from_le_bytes(word) as usize);
        let shape = Shape::new(width, buckets).context("its header is corrupt")?;
        let parts = body[8..].split_at_checked(2 * shape.weights());
        let parts = parts.filter(|(_, biases)| biases.len() == 4 * buckets);
        let (weights, biases) = parts.context("its size does not match its header")?;
        let weights: Vec<i16> =
            weights.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        Self::new(
            shape,
            &weights,
            biases.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect(),
        )
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Network({:?})", self.shape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;
    use crate::eval::nnue::Line;

    #[test]
    fn a_network_survives_its_file() {
        let network = Network::embedded();
        assert_eq!(Network::from_bytes(&network.to_bytes()).unwrap(), *network);
    }

    /// Users' networks were trained on these very inputs. Any change to them needs a new version.
    #[test]
    fn a_file_of_version_1_keeps_its_meaning() {
        let header = [&b"FARSNNUE"[..], &[1, 0, 0, 0, 64, 0, 0, 0, 2, 0, 0, 0]].concat();
        let weight = |index: u32| (crc32fast::hash(&index.to_le_bytes()) % 101) as i16 - 48;
        let weights = (0..(768 + 1 + 4) * 64 + 2314 * 128).flat_map(|i| weight(i).to_le_bytes());
        let biases = [50_000, -90_000].into_iter().flat_map(i32::to_le_bytes);
        let bytes = files::with_checksum(header.into_iter().chain(weights).chain(biases).collect());
        let mut line = Line::new(Arc::new(Network::from_bytes(&bytes).unwrap()));
        for row in include_str!("../../../engine-tests/stored-v1/network-values.txt").lines() {
            let (value, fen) = row.split_once(' ').unwrap();
            line.reset(&position(fen));
            assert_eq!(line.evaluate(&position(fen)).to_string(), value, "{fen}");
        }
    }

    #[test]
    fn damaged_files_name_the_cause() {
        let good = Network::embedded().to_bytes();
        let changed = |offset: usize| {
            let mut bytes = good.clone();
            bytes[offset] += 1;
            bytes
        };
        for (bytes, cause) in [
            (Vec::new(), "not a Farsight network"),
            (changed(0), "not a Farsight network"),
            (changed(8), "version 2"),
            (FORMAT.seal([0; 8]), "header is corrupt"),
            (FORMAT.seal([64, 0, 0, 0, 1, 0, 0, 0]), "size does not match"),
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
