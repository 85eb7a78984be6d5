//! The parameters that a tuner may change.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::pace::Pace;
use crate::chess::ROLE_NAMES;
use crate::params::{Group, Name, Params, Spec, Tapered, term};

/// A value for each gene.
pub type Chromosome = Vec<i32>;

/// From the knight to the queen.
const PIECES: &[&str] = ROLE_NAMES.split_at(5).0.split_at(1).1;
/// The pawn is the unit of all scores, so it is no gene.
const LOCKED: &str = "material_pawn_";

#[derive(Clone, Debug)]
pub enum Gene {
    /// Under the name that it was asked for by, which a resumed run's records must keep.
    Param(Name),
    /// A piece's value in hundredths of a pawn, which scales its middlegame and endgame weights.
    Piece(usize),
}

impl Gene {
    fn named(name: &str) -> Result<Self> {
        ensure!(
            !name.starts_with(LOCKED) && name != "pawn",
            "the pawn's value is locked as the unit"
        );
        let piece = PIECES.iter().position(|&piece| piece == name).map(Self::Piece);
        piece.or_else(|| Name::find(name).map(Self::Param)).with_context(|| {
            format!("{name:?} is not material, classical, search, clock, a piece, or a name from `farsight-lab params`")
        })
    }

    pub fn name(&self) -> &'static str {
        match *self {
            Self::Param(name) => name.text,
            Self::Piece(index) => PIECES[index],
        }
    }

    fn current_name(&self) -> &'static str {
        match *self {
            Self::Param(name) => name.current(),
            Self::Piece(_) => self.name(),
        }
    }

    /// None for a retired parameter.
    fn group(&self) -> Option<Group> {
        match self {
            Self::Param(name) => name.spec.map(|spec| spec.group),
            Self::Piece(_) => Some(Group::Classical),
        }
    }

    pub fn range(&self) -> RangeInclusive<i32> {
        match self {
            Self::Param(name) => name.range.clone(),
            Self::Piece(_) => 10..=1500,
        }
    }

    pub fn span(&self) -> i32 {
        self.range().end() - self.range().start()
    }

    pub fn clamp(&self, value: i32) -> i32 {
        value.clamp(*self.range().start(), *self.range().end())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Genes(Vec<Gene>);

impl Genes {
    /// Reads groups and names, separated by commas.
    pub fn parse(text: &str) -> Result<Self> {
        let mut genes: Vec<Gene> = Vec::new();
        for word in text.split([',', ' ']).filter(|word| !word.is_empty()) {
            let group = |group| {
                Spec::in_group(group)
                    .filter(|spec| !spec.name.starts_with(LOCKED))
                    .map(|spec| Gene::Param(Name::of(spec)))
                    .collect()
            };
            let named: Vec<_> = match word {
                "material" => (0..PIECES.len()).map(Gene::Piece).collect(),
                "classical" => group(Group::Classical),
                "search" => group(Group::Search),
                "clock" => group(Group::Clock),
                name => vec![Gene::named(name)?],
            };
            for gene in named {
                let idle = matches!(gene.group(), Some(Group::Human | Group::Wdl));
                ensure!(!idle, "{} has no effect on the lab's games", gene.name());
                ensure!(
                    genes.iter().all(|other| other.current_name() != gene.current_name()),
                    "{} is named twice",
                    gene.name()
                );
                genes.push(gene);
            }
        }
        ensure!(!genes.is_empty(), "no gene is named");
        Ok(Self(genes))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Gene> {
        self.0.iter()
    }

    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.iter().filter_map(|gene| match gene {
            Gene::Param(name) => name.notice(),
            Gene::Piece(_) => None,
        })
    }

    /// Whether these are a value in range for each gene.
    pub fn admit(&self, values: &[i32]) -> bool {
        values.len() == self.0.len()
            && self.iter().zip(values).all(|(gene, value)| gene.range().contains(value))
    }

    /// Whether some gene belongs to the classical evaluation, which must then play the games.
    pub fn need_classical(&self) -> bool {
        self.iter().any(|gene| gene.group() == Some(Group::Classical))
    }

    /// Refuses genes that games at this pace do not feel.
    pub fn check_pace(&self, pace: Pace) -> Result<()> {
        match self.iter().find(|gene| gene.group() == Some(Group::Clock) && pace.clock.is_none()) {
            Some(gene) => bail!("{} has no effect without --clock", gene.name()),
            None => Ok(()),
        }
    }

    pub fn read(&self, params: &Params) -> Chromosome {
        let worth = |role| {
            let Tapered { mg, eg } = params.weights[term::MATERIAL.at(role)];
            (mg + eg).max(1)
        };
        let value = |gene: &Gene| match *gene {
            Gene::Param(name) => name.get(params),
            Gene::Piece(index) => gene.clamp(100 * worth(index + 1) / worth(0)),
        };
        self.iter().map(value).collect()
    }

    /// `params` with these genes set.
    pub fn express(&self, chromosome: &[i32], params: &Params) -> Params {
        let (mut params, pawn) = (params.clone(), params.weights[term::MATERIAL.at(0)]);
        for (gene, &value) in self.iter().zip(chromosome) {
            match *gene {
                Gene::Param(name) => name.set(&mut params, value),
                Gene::Piece(index) => {
                    let weight = &mut params.weights[term::MATERIAL.at(index + 1)];
                    let (old_mg, old_eg) = (weight.mg.max(1), weight.eg.max(1));
                    let total = (pawn.mg + pawn.eg) * gene.clamp(value) / 100;
                    let mg =
                        (i64::from(total) * i64::from(old_mg) / i64::from(old_mg + old_eg)) as i32;
                    *weight = Tapered { mg, eg: total - mg };
                }
            }
        }
        params.clamped()
    }

    /// A parameter file with these genes, and with all else in `params` that is not a default.
    pub fn to_toml(&self, chromosome: &[i32], params: &Params) -> String {
        self.express(chromosome, params).to_toml(|spec| self.sets(spec))
    }

    pub fn sets(&self, spec: &Spec) -> bool {
        self.iter().any(|gene| match gene {
            Gene::Param(own) => own.current() == spec.name,
            Gene::Piece(_) => spec.name.starts_with(&format!("material_{}_", gene.name())),
        })
    }
}

impl TryFrom<String> for Genes {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}

impl From<Genes> for String {
    fn from(genes: Genes) -> Self {
        genes.iter().map(Gene::name).collect::<Vec<_>>().join(",")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chromosome_is_read_back_from_its_parameters() {
        let genes = Genes::parse("queen, razor_margin").unwrap();
        let params = genes.express(&[700, 99], &Params::default());
        assert_eq!(genes.read(&params), [700, 99]);
        assert!(genes.need_classical() && !Genes::parse("search").unwrap().need_classical());
    }

    #[test]
    fn the_defaults_own_chromosome_leaves_them_as_they_are() {
        let (genes, defaults) = (Genes::parse("material").unwrap(), Params::default());
        let again = genes.express(&genes.read(&defaults), &defaults);
        assert!(Spec::all().iter().all(|spec| (spec.get(&again) - spec.get(&defaults)).abs() <= 2));
    }

    #[test]
    fn a_stored_runs_old_and_retired_genes_keep_their_places() {
        let genes = Genes::parse("retired_for_tests,late_move_count").unwrap();
        assert!(genes.admit(&[3, 9]) && genes.notices().count() == 1);
        assert_eq!(genes.to_toml(&[3, 9], &Params::default()), "version = 1\n\nlmp_base = 9\n");
        assert_eq!(String::from(genes), "retired_for_tests,late_move_count");
    }

    #[test]
    fn senseless_lists_are_refused() {
        for (text, cause) in [
            ("", "no gene"),
            ("material,rook", "twice"),
            ("lmp_base,late_move_count", "twice"),
            ("pawn", "locked"),
            ("effort_400", "no effect"),
            ("rock", "\"rock\" is not"),
        ] {
            assert!(Genes::parse(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
