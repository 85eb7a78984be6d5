//! All that was learned from people's games. `docs/formats.md` describes the file.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};

use super::attention::{SIGNS, Signs};
use super::choice::{MOTIVES, Motives};
use super::policy::{ROWS, Vector, WIDTH};
use crate::files::{self, Format};

const FORMAT: Format = Format { name: "model of people", signature: *b"FARSHUMN", version: 1 };
const MAX_FILE_BYTES: u64 = 16 << 20;
/// Every weight is stored as a 16-bit count of this step.
const STEP: f32 = 1.0 / 2048.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub attention: Signs,
    pub choice: Motives,
    pub policy: Vec<Vector>,
}

impl Model {
    /// It is read on first use, so the full-strength engine never pays for it.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Model>> = LazyLock::new(|| {
            Arc::new(
                Model::from_bytes(include_bytes!("people.model"))
                    .expect("the embedded model is valid"),
            )
        });
        Arc::clone(&EMBEDDED)
    }

    pub fn load_or_embedded(path: Option<&Path>) -> Result<Arc<Self>> {
        let Some(path) = path else { return Ok(Self::embedded()) };
        let model = files::read(path, MAX_FILE_BYTES).and_then(|bytes| Self::from_bytes(&bytes));
        model.map(Arc::new).with_context(|| format!("cannot use the model {}", path.display()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.attention.iter().chain(&self.choice).chain(self.policy.as_flattened());
        let body = weights.flat_map(|weight| ((weight / STEP).round() as i16).to_le_bytes());
        FORMAT.seal(body)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let body = FORMAT.unseal(bytes)?;
        ensure!(
            body.len() == 2 * (SIGNS + MOTIVES + ROWS * WIDTH),
            "it has the wrong number of weights"
        );
        let mut weights =
            body.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) * STEP);
        let mut next = |_| weights.next().unwrap_or_default();
        let (attention, choice) = (std::array::from_fn(&mut next), std::array::from_fn(&mut next));
        Ok(Self {
            attention,
            choice,
            policy: (0..ROWS).map(|_| std::array::from_fn(&mut next)).collect(),
        })
    }
}
