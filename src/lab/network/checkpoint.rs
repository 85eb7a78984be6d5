//! What the checkpoints of `train` and `learn` share: a TOML header, and then arrays of numbers.
//! `docs/formats.md` describes them.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::layout::Layout;
use super::optimiser::Optimiser;
use super::weights::FloatWeights;
use crate::files::Format;

pub const MAX_FILE_BYTES: u64 = 4 << 30;

pub struct CheckpointWriter(Vec<u8>);

impl CheckpointWriter {
    pub fn new(header: &impl Serialize) -> Result<Self> {
        let header = toml::to_string(header)?;
        Ok(Self([&(header.len() as u32).to_le_bytes(), header.as_bytes()].concat()))
    }

    pub fn optimiser(self, optimiser: &Optimiser) -> Self {
        let Optimiser { weights, first_moments, second_moments, warmth } = optimiser;
        let mut writer = self.weights(weights).weights(first_moments).weights(second_moments);
        writer.numbers(warmth);
        writer
    }

    pub fn weights(mut self, weights: &FloatWeights) -> Self {
        weights.layout.checkpoint_order().for_each(|place| self.numbers(&weights[place].0));
        self
    }

    pub fn seal(self, format: &Format) -> Vec<u8> {
        format.seal(self.0)
    }

    fn numbers(&mut self, numbers: &[f32]) {
        self.0.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
}

pub struct CheckpointReader<'a> {
    rest: &'a [u8],
    /// If not, their rows are left as they are.
    has_newer_motifs: bool,
}

impl<'a> CheckpointReader<'a> {
    /// The format has the newer motifs from `first_whole_version` on.
    pub fn open<Header: DeserializeOwned>(
        format: &Format,
        first_whole_version: u32,
        bytes: &'a [u8],
    ) -> Result<(Header, Self)> {
        let (&length, rest) =
            format.unseal(bytes)?.split_first_chunk().context("it is truncated")?;
        let parts = rest.split_at_checked(u32::from_le_bytes(length) as usize);
        let (header, rest) = parts.context("its header is corrupt")?;
        let has_newer_motifs = format.check_header(bytes)? >= first_whole_version;
        let header = toml::from_slice(header).context("its header is corrupt")?;
        Ok((header, Self { rest, has_newer_motifs }))
    }

    /// Fills all but the warmth.
    pub fn weights_and_moments(&mut self, optimiser: &mut Optimiser) -> Result<()> {
        let Optimiser { weights, first_moments, second_moments, .. } = optimiser;
        [weights, first_moments, second_moments].into_iter().try_for_each(|it| self.weights(it))
    }

    pub fn weights(&mut self, weights: &mut FloatWeights) -> Result<()> {
        let stored = self.stored_rows(&weights.layout);
        let mut places = weights.layout.checkpoint_order().filter(|&(_, row)| stored[row]);
        places.try_for_each(|place| self.numbers(&mut weights[place].0))
    }

    pub fn warmth(&mut self, optimiser: &mut Optimiser) -> Result<()> {
        let stored = self.stored_rows(&optimiser.weights.layout);
        let mut rows = (0..stored.len()).filter(|&row| stored[row]);
        rows.try_for_each(|row| self.numbers(&mut optimiser.warmth[row..=row]))
    }

    pub fn stored_rows(&self, layout: &Layout) -> Vec<bool> {
        layout.newer_rows().into_iter().map(|newer| self.has_newer_motifs || !newer).collect()
    }

    fn numbers(&mut self, numbers: &mut [f32]) -> Result<()> {
        let bytes = self.rest.split_off(..size_of_val(numbers)).context(WRONG_SIZE)?;
        for (number, &word) in numbers.iter_mut().zip(bytes.as_chunks().0) {
            *number = f32::from_le_bytes(word);
            ensure!(number.is_finite(), "it holds a weight that is not a number");
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        ensure!(self.rest.is_empty(), WRONG_SIZE);
        Ok(())
    }
}

const WRONG_SIZE: &str = "its size does not match its header";
