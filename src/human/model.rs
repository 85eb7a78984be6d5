//! All that was learned from people's games. `docs/formats.md` describes the file.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};

use super::attention::{ATTENTION_FEATURES, AttentionFeatures};
use super::choice::{CHOICE_FEATURES, ChoiceFeatures};
use super::policy::{Embedding, ROWS, WIDTH};
use crate::files::{self, Format};

const FORMAT: Format = Format { name: "model of people", signature: *b"FARSHUMN", version: 1 };
const MAX_FILE_BYTES: u64 = 16 << 20;
/// Every weight is stored as a 16-bit count of this step.
const STEP: f32 = 1.0 / 2048.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub attention: AttentionFeatures,
    pub choice: ChoiceFeatures,
    pub policy: Vec<Embedding>,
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
            body.len() == 2 * (ATTENTION_FEATURES + CHOICE_FEATURES + ROWS * WIDTH),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_games;
    use crate::chess::{CastlingMode, Game};
    use crate::human::Rating;
    use crate::human::policy::plausible_moves;

    /// Users' models were fitted to these very features. Any change to them needs a new version.
    #[test]
    fn a_file_of_version_1_keeps_its_meaning() {
        let weight = |index: u32| (crc32fast::hash(&index.to_le_bytes()) % 801) as i16 - 400;
        let weights = (0..17 + 24 + 10_541 * 96).flat_map(|index| weight(index).to_le_bytes());
        let bytes =
            files::with_checksum(b"FARSHUMN\x01\0\0\0".iter().copied().chain(weights).collect());
        let model = Model::from_bytes(&bytes).unwrap();
        let firsts = [model.attention[0], model.choice[0], model.policy[0][0]];
        assert_eq!(firsts, [0, 17, 41].map(|index| f32::from(weight(index)) / 2048.0));

        let mut favourites = Vec::new();
        for (start, moves) in random_games(4) {
            let mut game = Game::new(start);
            for plies in moves.chunks(15).take(3) {
                plies.iter().for_each(|&mv| game.play(mv));
                let (mv, chance) = plausible_moves(
                    &model.policy,
                    game.position(),
                    game.recent(),
                    Rating::new(1300),
                )[0];
                favourites.push(format!("{} {chance:.2}", mv.uci(CastlingMode::Chess960)));
            }
        }
        assert_eq!(
            favourites.join(", "),
            "d8b8 0.14, b3a3 0.21, f6f5 0.24, d4d5 0.29, c2e1 0.86, e1d2 0.10, \
             d8e7 0.32, b3b4 0.15, d5e4 0.26, g8h8 0.15, a5c5 0.17, a8b8 0.14"
        );
    }
}
