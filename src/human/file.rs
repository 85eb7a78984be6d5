//! The file of a model of people, which `docs/formats.md` describes.

use std::array::from_fn;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};

use super::attention::ATTENTION_FEATURES;
use super::choice::{ChoiceNetwork, ChoiceUnit, DIRECT_FEATURES};
use super::features::POSITION_ROWS;
use super::model::Model;
use super::policy::{BIASES, Embedding, GROUP, Policy, ROWS};
use super::situation::DIALS;
use super::theory::{Precedent, Theory};
use crate::files::{self, Format, take};

const FORMAT: Format = Format { name: "model of people", signature: *b"FARSHUMN", version: 3 };
const MAX_FILE_BYTES: u64 = 256 << 20;
pub const MAX_WIDTH: usize = 1024;

impl Model {
    /// It is read on first use, so the full-strength engine never pays for it.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Model>> = LazyLock::new(|| {
            let model = Model::from_bytes(include_bytes!("people.model"));
            Arc::new(model.expect("the embedded model is valid"))
        });
        Arc::clone(&EMBEDDED)
    }

    pub fn load_or_embedded(path: Option<&Path>) -> Result<Arc<Self>> {
        let Some(path) = path else { return Ok(Self::embedded()) };
        let model = files::read(path, MAX_FILE_BYTES).and_then(|bytes| Self::from_bytes(&bytes));
        model.map(Arc::new).with_context(|| format!("cannot use the model {}", path.display()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let positions = self.theory.0.chunk_by(|a, b| a.0.key == b.0.key);
        let sizes = [
            self.policy.width(),
            self.choice.units.len(),
            positions.clone().count(),
            self.second_policy.width(),
        ];
        let mut body = sizes.map(|size| (size as u32).to_le_bytes()).concat();
        let small = [&self.attention[..], &self.outlook, &self.choice.direct];
        let units = bytemuck::cast_slice(&self.choice.units);
        body.extend(small.into_iter().flatten().chain(units).flat_map(|it| it.to_le_bytes()));
        for row in self.policy.weights().iter().chain(self.second_policy.weights()).flatten() {
            let step = row.iter().fold(f32::MIN_POSITIVE, |most, it| it.abs().max(most)) / 127.0;
            body.extend(step.to_le_bytes());
            body.extend(row.map(|weight| (weight / step).round() as i8 as u8));
        }
        for precedents in positions {
            body.extend(precedents[0].0.key.to_le_bytes());
            body.extend((precedents.len() as u16).to_le_bytes());
            for (Precedent { mv, class, .. }, games) in precedents {
                body.extend(
                    mv.to_le_bytes().into_iter().chain([*class]).chain(games.to_le_bytes()),
                );
            }
        }
        FORMAT.seal(body)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (version, body) = (FORMAT.check_header(bytes)?, &mut FORMAT.unseal(bytes)?);
        if version == 1 {
            return from_version_1(body);
        }
        let mut size = || take(body).map(|word| u32::from_le_bytes(word) as usize);
        let (width, units, positions) = (size()?, size()?, size()?);
        let second_width = if version > 2 { size()? } else { 0 };
        let is_sound = |width: usize| width <= MAX_WIDTH && width.is_multiple_of(GROUP);
        ensure!(
            width > 0 && is_sound(width) && is_sound(second_width) && units <= MAX_WIDTH,
            "its header is corrupt"
        );

        let (attention, outlook, direct) = (floats(body)?, floats(body)?, floats(body)?);
        let unit = |_| Ok(ChoiceUnit { inputs: floats(body)?, output: floats::<1>(body)?[0] });
        let choice = ChoiceNetwork { direct, units: (0..units).map(unit).collect::<Result<_>>()? };
        let (policy, second_policy) = (read_policy(body, width)?, read_policy(body, second_width)?);
        let theory = read_theory(body, positions)?;
        ensure!(body.is_empty(), "its size does not match its header");
        Ok(Self { policy, second_policy, attention, choice, theory, outlook })
    }
}

fn floats<const N: usize>(body: &mut &[u8]) -> Result<[f32; N]> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        *number = f32::from_le_bytes(take(body)?);
        ensure!(number.abs() < 1000.0, "a weight is out of range");
    }
    Ok(numbers)
}

fn read_policy(body: &mut &[u8], width: usize) -> Result<Policy> {
    let mut row = || -> Result<Embedding> {
        let ([step], steps) = (floats(body)?, take(body)?);
        Ok(steps.map(|count| step * f32::from(count as i8)))
    };
    let group = |_| (0..ROWS).map(|_| row()).collect();
    Ok(Policy::new((0..width / GROUP).map(group).collect::<Result<_>>()?))
}

fn read_theory(body: &mut &[u8], positions: usize) -> Result<Theory> {
    let mut precedents = Vec::new();
    for _ in 0..positions {
        let key = u64::from_le_bytes(take(body)?);
        for _ in 0..u16::from_le_bytes(take(body)?) {
            let (mv, [class]) = (u16::from_le_bytes(take(body)?), take(body)?);
            precedents.push((Precedent { key, mv, class }, u16::from_le_bytes(take(body)?)));
        }
    }
    Ok(Theory(precedents))
}

/// Version 1 knows one dial, the rating, and has no hidden units of choice, no theory and no outlook.
fn from_version_1(body: &[u8]) -> Result<Model> {
    const GROUPS: usize = 2;
    const STORED_ROWS: usize = ROWS - 2 * (DIALS - 1);
    let count = ATTENTION_FEATURES + DIRECT_FEATURES + STORED_ROWS * GROUPS * GROUP;
    ensure!(body.len() == 2 * count, "it has the wrong number of weights");
    let mut weights =
        body.as_chunks().0.iter().map(|&it| f32::from(i16::from_le_bytes(it)) / 2048.0);
    let mut next = |_| weights.next().unwrap_or_default();
    let (attention, direct) = (from_fn(&mut next), from_fn(&mut next));
    let mut groups = vec![vec![[0.0; GROUP]; ROWS]; GROUPS];
    let is_stored =
        |row: &usize| *row < BIASES || (row - BIASES) % POSITION_ROWS <= POSITION_ROWS - DIALS;
    for row in (0..ROWS).filter(is_stored) {
        groups.iter_mut().for_each(|rows| rows[row] = from_fn(&mut next));
    }
    let (choice, outlook) = (ChoiceNetwork { direct, units: Vec::new() }, [1.0, 0.0, 0.0]);
    Ok(Model { policy: Policy::new(groups), attention, choice, outlook, ..Model::default() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{game, random_games};
    use crate::chess::{CastlingMode, Game, Position};
    use crate::eval::Evaluation;
    use crate::human::{Human, Persona, Rating, Situation};

    /// Users' models were fitted to these very features. Any change to them needs a new version.
    #[test]
    fn a_file_of_version_1_keeps_its_meaning() {
        let weight = |index: u32| (crc32fast::hash(&index.to_le_bytes()) % 801) as i16 - 400;
        let weights = (0..17 + 24 + 10_541 * 96).flat_map(|index| weight(index).to_le_bytes());
        let bytes =
            files::with_checksum(b"FARSHUMN\x01\0\0\0".iter().copied().chain(weights).collect());
        let model = Model::from_bytes(&bytes).unwrap();
        let firsts = [model.attention[0], model.choice.direct[0], model.policy.weights()[0][0][0]];
        assert_eq!(firsts, [0, 17, 41].map(|index| f32::from(weight(index)) / 2048.0));

        let mut favourites = Vec::new();
        for (start, moves) in random_games(4) {
            let mut game = Game::new(start);
            for plies in moves.chunks(15).take(3) {
                plies.iter().for_each(|&mv| game.play(mv));
                let (mv, chance) = model.policy.rank(
                    game.position(),
                    game.recent(),
                    Situation::usual(Rating::new(1300), 1),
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

    #[test]
    fn a_file_of_version_2_keeps_its_meaning_and_version_3_only_adds_the_second_policy() {
        let noise = |index: u32| crc32fast::hash(&index.to_le_bytes());
        let mut bytes = b"FARSHUMN".to_vec();
        bytes.extend([2, 48, 2, 1].map(u32::to_le_bytes).as_flattened());
        bytes.extend(
            (0..17 + 3 + 24 + 2 * 49)
                .flat_map(|at| ((noise(at) % 65) as f32 / 64.0 - 0.5).to_le_bytes()),
        );
        for row in 0..10_547 {
            bytes.extend((1.0f32 / 512.0).to_le_bytes());
            bytes.extend(
                [127]
                    .into_iter()
                    .chain((1..48).map(|unit| (noise(48 * row + unit) % 101) as i8 - 50))
                    .map(|it: i8| it as u8),
            );
        }
        // After 1.e4, one move: 1...c5, by 300 players rated 1400 to 1599.
        bytes.extend(0x823c_9b50_fd11_4196u64.to_le_bytes());
        bytes.extend([1, 0, 0xb2, 0x18, 7, 44, 1]);
        let model = Model::from_bytes(&files::with_checksum(bytes.clone())).unwrap();
        let (policy, theory) = bytes[24 + 4 * 142..].split_at(10_547 * 52);
        let third = [
            b"FARSHUMN\x03\0\0\0",
            &bytes[12..24],
            &[48, 0, 0, 0],
            &bytes[24..][..4 * 142],
            policy,
            policy,
            theory,
        ];
        let (third, doubled) = (
            files::with_checksum(third.concat()),
            Model { second_policy: model.policy.clone(), ..model.clone() },
        );
        assert!(doubled.to_bytes() == third && Model::from_bytes(&third).unwrap() == doubled);

        let mut human = Human::new(Arc::new(model), &Evaluation::Classical, Arc::default());
        let favourites = ["e2e4", "a2a3 h7h5 d2d4"].map(|moves| {
            let game = game(&Position::default().fen(), moves);
            let (mv, chance) =
                human.probabilities(&game, Persona::new(Rating::new(1500), 0), None)[0];
            format!("{mv:?} {chance:.2}")
        });
        assert_eq!(favourites, ["c7c5 1.00", "e7e5 0.10"]);
    }

    #[test]
    fn a_damaged_file_is_refused() {
        let body = |sizes: [u32; 4]| FORMAT.seal(sizes.map(u32::to_le_bytes).concat());
        for (bytes, cause) in [
            (body([48, 0, 0, 0]), "truncated"),
            (body([50, 0, 0, 0]), "header is corrupt"),
            (body([48, 0, 0, 50]), "header is corrupt"),
            (body([48, u32::MAX, 0, 0]), "header is corrupt"),
            (b"FARSHUMN\x04\0\0\0".to_vec(), "version 4"),
        ] {
            let error = Model::from_bytes(&bytes).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
