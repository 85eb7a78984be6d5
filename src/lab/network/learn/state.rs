//! All that a run of `learn` carries from round to round, and its checkpoint.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::history::Round;
use crate::eval::nnue::{Network, Shape};
use crate::files::Format;
use crate::lab::network::checkpoint::{CheckpointReader, CheckpointWriter};
use crate::lab::network::optimiser::Optimiser;
use crate::lab::network::weights::FloatWeights;

pub const FORMAT: Format =
    Format { name: "checkpoint of `learn`", signature: *b"FARSLERN", version: 2 };

/// From this many positions on, the rate falls: each new one counts for less against the others.
const FULL_RATE_POSITIONS: f32 = 1e8;
/// An average over a time in which new units took over much work would lack that work. So it
/// reaches back over this share at most of the positions since the network grew.
const SHARE_SINCE_GROWTH: f32 = 0.4;

#[derive(Serialize, Deserialize)]
pub struct LearnHeader {
    shape: Shape,
    /// The rounds that are done.
    pub round: u64,
    pub positions: u64,
    /// The positions at which this run last made the network larger.
    grown_at: Option<u64>,
    /// The share of the rate that is used. It is below 1 for some time after a round was undone.
    damping: f32,
    pub history: Vec<Round>,
}

pub struct LearnState {
    pub header: LearnHeader,
    pub optimiser: Optimiser,
    pub average: FloatWeights,
}

impl LearnState {
    pub fn new(network: &Network, round: u64, seed: u64) -> Result<Self> {
        let (shape, positions) = (*network.shape(), network.positions());
        let header = LearnHeader {
            shape,
            round,
            positions,
            grown_at: None,
            damping: 1.0,
            history: Vec::new(),
        };
        let mut state = Self::blank(header, seed);
        state.inherit(network).map(|()| state)
    }

    pub fn shape(&self) -> Shape {
        self.header.shape
    }

    pub fn network(&self) -> Result<Network> {
        self.average.quantise(self.header.positions)
    }

    pub fn grow_to(&mut self, shape: Shape, seed: u64) -> Result<()> {
        if shape == self.shape() {
            return Ok(());
        }
        let network = self.network()?;
        self.average = FloatWeights::random(shape, seed);
        (self.header.shape, self.header.grown_at) = (shape, Some(self.header.positions));
        self.inherit(&network)
    }

    pub fn rate(&self, full: f32) -> f32 {
        let learned = (self.header.positions as f32 / FULL_RATE_POSITIONS).max(1.0);
        full * self.header.damping / learned.sqrt()
    }

    /// Ends a round that had this many new positions. The average reaches back over `share` of all.
    pub fn accept(&mut self, positions: u64, share: f32) {
        let header = &mut self.header;
        let since_growth =
            header.grown_at.map(|grown_at| header.positions.saturating_sub(grown_at));
        let reach = since_growth.map_or(f32::MAX, |since| SHARE_SINCE_GROWTH * since as f32);
        let reach = reach.min(share * header.positions as f32);
        let fresh = positions as f32;
        self.average.blend(&self.optimiser.weights, fresh / (fresh + reach).max(1.0));
        header.positions = header.positions.saturating_add(positions);
        header.damping = (header.damping * 1.02).min(1.0);
        header.round += 1;
    }

    /// Ends a round as if it had not trained.
    pub fn undo(&mut self, before: Optimiser) {
        self.optimiser = before;
        self.header.damping /= 2.0;
        self.header.round += 1;
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(CheckpointWriter::new(&self.header)?
            .optimiser(&self.optimiser)
            .weights(&self.average)
            .seal(&FORMAT))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (header, mut reader) = CheckpointReader::open::<LearnHeader>(&FORMAT, 2, bytes)?;
        header.shape.checked()?;
        let mut state = Self::blank(header, 0);
        reader.weights_and_moments(&mut state.optimiser)?;
        reader.warmth(&mut state.optimiser)?;
        reader.weights(&mut state.average)?;
        reader.finish().map(|()| state)
    }

    fn blank(header: LearnHeader, seed: u64) -> Self {
        let average = FloatWeights::random(header.shape, seed);
        Self { header, optimiser: Optimiser::new(average.clone()), average }
    }

    fn inherit(&mut self, network: &Network) -> Result<()> {
        self.average.inherit(network)?;
        self.optimiser = Optimiser::new(self.average.clone());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_average_moves_by_the_new_positions_share_of_its_reach() {
        let mut state = LearnState::new(&Network::arbitrary(Shape::plain(64, 1)), 0, 1).unwrap();
        state.header.positions = 3000;
        let before = state.average[(0, 0)].0[0];
        state.optimiser.weights[(0, 0)].0[0] += 1.0;
        state.accept(100, 0.1);
        assert!((state.average[(0, 0)].0[0] - before - 0.25).abs() < 1e-6);
        assert_eq!(state.network().unwrap().positions(), 3100);
    }

    /// With so many rows for the motifs and for what they share.
    fn stored(version: u8, motif_rows: u32) -> Vec<u8> {
        let header = include_str!("../../../../engine-tests/stored-v2/learn-header.toml");
        let (length, rows) = ((header.len() as u32).to_le_bytes(), 771 + 206 + 1 + motif_rows);
        let numbers = (0..(4 * 64 + 1) * rows).flat_map(|number| (number as f32).to_le_bytes());
        let start = [&b"FARSLERN"[..], &[version, 0, 0, 0], &length, header.as_bytes()].concat();
        crate::files::with_checksum(start.into_iter().chain(numbers).collect())
    }

    #[test]
    fn a_checkpoint_of_version_1_opens_with_no_weights_for_the_newer_motifs() {
        let LearnState { average, .. } =
            LearnState::from_bytes(&stored(1, 2 * 2314 + 696)).unwrap();
        let first_weight = |motif| average[(0, average.layout.motif_row(motif))].0[0];
        assert_eq!([1157, 1240].map(first_weight), [0.0, first_weight(1156) + 128.0]);
    }

    #[test]
    fn a_checkpoint_of_version_2_opens_and_is_written_back_as_it_was() {
        let bytes = stored(2, 2 * 2480 + 832);
        assert!(LearnState::from_bytes(&bytes).unwrap().to_bytes().unwrap() == bytes);
    }
}
