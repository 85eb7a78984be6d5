//! The state of a training run between two epochs.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Recipe;
use crate::files::{self, Format};
use crate::lab::network::checkpoint::{CheckpointReader, CheckpointWriter, MAX_FILE_BYTES};
use crate::lab::network::optimiser::Optimiser;
use crate::lab::network::weights::FloatWeights;
use crate::lab::support::moments::SECOND_DECAY;

pub const FORMAT: Format = Format { name: "checkpoint", signature: *b"FARSCKPT", version: 3 };

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    pub training: f64,
    pub held_out: f64,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainHeader {
    /// Only version 1 has this, in place of each row's warmth.
    steps: Option<u64>,
    /// Tells the run's games from others. Version 1 does not record it.
    pub games_checksum: Option<u32>,
    /// The positions of one epoch.
    #[serde(default)]
    pub positions: u64,
    pub recipe: Recipe,
    pub epochs: Vec<Losses>,
}

pub struct Checkpoint {
    pub header: TrainHeader,
    pub optimiser: Optimiser,
}

impl Checkpoint {
    pub fn fresh(recipe: &Recipe) -> Result<Self> {
        let (recipe, epochs) = (recipe.clone(), Vec::new());
        let optimiser = Optimiser::new(FloatWeights::random(recipe.shape()?, recipe.seed));
        let header =
            TrainHeader { steps: None, games_checksum: None, positions: 0, recipe, epochs };
        Ok(Self { header, optimiser })
    }

    pub fn load(path: &Path) -> Result<Self> {
        files::read(path, MAX_FILE_BYTES)
            .and_then(|bytes| Self::from_bytes(&bytes))
            .with_context(|| format!("cannot resume from {}", path.display()))
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(CheckpointWriter::new(&self.header)?.optimiser(&self.optimiser).seal(&FORMAT))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (mut header, mut reader) = CheckpointReader::open::<TrainHeader>(&FORMAT, 3, bytes)?;
        let mut optimiser = Self::fresh(&header.recipe)?.optimiser;
        reader.weights_and_moments(&mut optimiser)?;
        match header.steps.take() {
            Some(steps) => {
                let warmth = 1.0 - SECOND_DECAY.powf(steps as f32);
                let stored = reader.stored_rows(&optimiser.weights.layout).into_iter();
                optimiser.warmth = stored.map(|stored| if stored { warmth } else { 0.0 }).collect();
            }
            None => reader.warmth(&mut optimiser)?,
        }
        reader.finish().map(|()| Self { header, optimiser })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(version: u8, header: &str, numbers: impl Iterator<Item = u32>) -> Vec<u8> {
        let length = (header.len() as u32).to_le_bytes();
        let start = [&b"FARSCKPT"[..], &[version, 0, 0, 0], &length, header.as_bytes()].concat();
        let numbers = numbers.flat_map(|number| (number as f32).to_le_bytes());
        files::with_checksum(start.into_iter().chain(numbers).collect())
    }

    #[test]
    fn a_file_of_version_1_opens() {
        const NUMBERS: u32 = 404_224;
        let header = include_str!("../../../../engine-tests/stored-v1/checkpoint-header.toml");
        let Checkpoint { header, optimiser } =
            Checkpoint::from_bytes(&stored(1, header, 0..3 * NUMBERS)).unwrap();
        assert_eq!((header.recipe.width, header.epochs.len()), (64, 1));
        let Optimiser { weights, first_moments, second_moments, .. } = &optimiser;
        assert_eq!(
            [first_moments[(0, 0)].0[0], second_moments[(0, 0)].0[0]],
            [NUMBERS as f32, 2.0 * NUMBERS as f32]
        );
        // The rows, the motifs, the output biases, and what the pieces and then the motifs share.
        let layout = &weights.layout;
        let firsts = [layout.motif_row(0), layout.output_bias_row, 785, layout.motif_row(2480)];
        assert_eq!(
            firsts.map(|row| weights[(0, row)].0[0] / 64.0),
            [785.0, 5413.0, 5414.0, 5620.0]
        );
    }

    /// With so many rows for the motifs and for what they share.
    fn stored_since_version_2(version: u8, motif_rows: u32) -> Vec<u8> {
        let header = include_str!("../../../../engine-tests/stored-v2/checkpoint-header.toml");
        let (wide, narrow) = (2 * 768 + 1 + 16 + 206 + 768, motif_rows + 1);
        stored(version, header, 0..3 * (128 * wide + 64 * narrow) + wide + narrow)
    }

    #[test]
    fn a_file_of_version_2_opens_with_no_weights_for_the_newer_motifs() {
        let bytes = stored_since_version_2(2, 2 * 2314 + 696);
        let Optimiser { weights, warmth, .. } = Checkpoint::from_bytes(&bytes).unwrap().optimiser;
        // The mover's last older motif and its first newer one, and the opponent's first.
        let rows = [1156, 1157, 1240].map(|motif| weights.layout.motif_row(motif));
        let [last, newer, next] = rows.map(|row| (weights[(0, row)].0[0], warmth[row]));
        assert_eq!((newer, next), ((0.0, 0.0), (last.0 + 128.0, last.1 + 2.0)));
    }

    #[test]
    fn a_file_of_version_3_opens_and_is_written_back_as_it_was() {
        let bytes = stored_since_version_2(3, 2 * 2480 + 832);
        assert!(Checkpoint::from_bytes(&bytes).unwrap().to_bytes().unwrap() == bytes);
    }
}
