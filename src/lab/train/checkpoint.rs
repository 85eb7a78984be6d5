//! The state of a training run between two epochs. `docs/formats.md` describes the file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Recipe;
use super::learner::Learner;
use crate::files::{self, Format};

pub const FORMAT: Format = Format { name: "checkpoint", signature: *b"FARSCKPT", version: 1 };
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    pub training: f64,
    pub held_out: f64,
}

#[derive(Debug, PartialEq)]
pub struct Checkpoint {
    pub recipe: Recipe,
    pub epochs: Vec<Losses>,
    pub learner: Learner,
}

#[derive(Serialize, Deserialize)]
struct Header {
    steps: u64,
    recipe: Recipe,
    epochs: Vec<Losses>,
}

impl Checkpoint {
    pub fn fresh(recipe: &Recipe) -> Result<Self> {
        Ok(Self {
            recipe: recipe.clone(),
            epochs: Vec::new(),
            learner: Learner::new(recipe.shape()?, recipe.seed),
        })
    }

    pub fn load(path: &Path) -> Result<Self> {
        files::read(path, MAX_FILE_BYTES)
            .and_then(|bytes| Self::from_bytes(&bytes))
            .with_context(|| format!("cannot resume from {}", path.display()))
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Learner { numbers, moments, .. } = &self.learner;
        let header = toml::to_string(&Header {
            steps: moments.steps,
            recipe: self.recipe.clone(),
            epochs: self.epochs.clone(),
        })?;
        let arrays = [numbers, &moments.first, &moments.second].into_iter().flatten();
        let length = (header.len() as u32).to_le_bytes().into_iter();
        Ok(FORMAT.seal(
            length.chain(header.bytes()).chain(arrays.flat_map(|number| number.to_le_bytes())),
        ))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (&length, rest) =
            FORMAT.unseal(bytes)?.split_first_chunk().context("it is truncated")?;
        let parts = rest.split_at_checked(u32::from_le_bytes(length) as usize);
        let (header, body) = parts.context("its header is corrupt")?;
        let Header { steps, recipe, epochs } =
            toml::from_slice(header).context("its header is corrupt")?;
        let mut checkpoint = Self { epochs, ..Self::fresh(&recipe)? };
        let Learner { numbers, moments, .. } = &mut checkpoint.learner;
        ensure!(body.len() == 3 * 4 * numbers.len(), "its size does not match its header");
        moments.steps = steps;
        for (number, &word) in [numbers, &mut moments.first, &mut moments.second]
            .into_iter()
            .flatten()
            .zip(body.as_chunks().0)
        {
            *number = f32::from_le_bytes(word);
            ensure!(number.is_finite(), "it holds a weight that is not a number");
        }
        Ok(checkpoint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_version_1_opens() {
        let header = include_str!("../../../engine-tests/stored-v1/checkpoint-header.toml");
        let start =
            [&b"FARSCKPT\x01\0\0\0"[..], &(header.len() as u32).to_le_bytes(), header.as_bytes()];
        let numbers = [1.0f32, 2.0, 3.0].map(|number| number.to_le_bytes().repeat(404_224));
        let bytes = files::with_checksum([start.concat(), numbers.concat()].concat());
        let Checkpoint { recipe, epochs, learner } = Checkpoint::from_bytes(&bytes).unwrap();
        assert_eq!((recipe.width, epochs.len()), (64, 1));
        assert_eq!(
            [learner.numbers[0], learner.moments.first[0], learner.moments.second[0]],
            [1.0, 2.0, 3.0]
        );
    }
}
