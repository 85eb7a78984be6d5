//! Finds a player in games by a name as people type it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::side_name;
use crate::chess::Color;
use crate::pgn::PgnGame;

const NAMES_KEPT: usize = 10_000;
const NAMES_SHOWN: usize = 20;

/// The side that `white` or `black` names, or that the named player has. Capitals, commas and the
/// order of the words make no difference, and a part of a name, such as the surname, is enough.
pub fn side_of(game: &PgnGame, wanted: &str) -> Option<Color> {
    let wanted = words(wanted);
    let fit = |side: Color| {
        let name = words(game.tag(side_name(side)).unwrap_or_default());
        let is_part = !wanted.is_empty() && wanted.iter().all(|word| name.contains(word));
        (is_part || wanted == words(side_name(side)))
            .then_some((name.len() != wanted.len(), side.is_black()))
    };
    Color::ALL.into_iter().filter_map(fit).min().map(|(_, is_black)| Color::from_black(is_black))
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c == ',' || c == '.');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The names in a file, for someone who has asked for one that is not there.
#[derive(Default)]
pub struct Roster {
    games_by_name: BTreeMap<String, u64>,
    is_found: bool,
}

impl Roster {
    pub fn note(&mut self, game: &PgnGame, wanted: &str) {
        self.is_found |= side_of(game, wanted).is_some();
        for name in Color::ALL.into_iter().filter_map(|side| game.tag(side_name(side))) {
            if self.games_by_name.len() < NAMES_KEPT {
                *self.games_by_name.entry(name.to_owned()).or_default() += 1;
            }
        }
    }

    pub fn check(&self, wanted: &str) -> Result<()> {
        let mut names = Vec::from_iter(&self.games_by_name);
        names.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
        let mut list =
            Vec::from_iter(names.iter().take(NAMES_SHOWN).map(|(name, _)| format!("{name:?}")));
        list.extend(
            (names.len() > NAMES_SHOWN).then(|| format!("and {} more", names.len() - NAMES_SHOWN)),
        );
        ensure!(
            self.is_found || !list.is_empty(),
            "the games name no players; choose white or black"
        );
        ensure!(
            self.is_found,
            "no player is named {wanted:?}. The players are {}",
            list.join(", ")
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pgn::testing::only_game;

    #[test]
    fn a_name_is_found_however_it_is_typed() {
        let game = only_game("[White \"North, Ann Lee\"]\n[Black \"Ann\"]\n\n*");
        for (wanted, side) in [
            ("ann lee north", Some(Color::White)),
            ("NORTH", Some(Color::White)),
            ("Ann", Some(Color::Black)),
            ("black", Some(Color::Black)),
            ("An", None),
            ("", None),
        ] {
            assert_eq!(side_of(&game, wanted), side, "{wanted}");
        }
    }
}
