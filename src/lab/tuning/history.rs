//! A run's steps, as a table and as a plot.

use std::fmt::Write;

use anyhow::Result;

use crate::lab::games::genes::Genes;
use crate::lab::support::plot::{self, Panel};

pub struct RunHistory<'a> {
    /// What a step is called.
    pub step: &'a str,
    /// The scores of each step, from 0 to 1, by name.
    pub scores: Vec<(String, Vec<f64>)>,
    pub games: Vec<u64>,
    pub chromosomes: Vec<&'a [i32]>,
    /// For each step, whether the base changed after it, if the tuner has a base.
    pub base_changes: Option<Vec<bool>>,
}

impl RunHistory<'_> {
    pub fn csv(&self, genes: &Genes) -> String {
        let scores = self.scores.iter().map(|(name, _)| name.as_str());
        let header = [self.step, "games"]
            .into_iter()
            .chain(scores)
            .chain(self.base_changes.as_ref().map(|_| "new_base"));
        let mut text =
            header.chain(genes.iter().map(|gene| gene.name())).collect::<Vec<_>>().join(",");
        for (row, chromosome) in self.chromosomes.iter().enumerate() {
            let scores = self.scores.iter().map(|(_, values)| format!("{:.3}", values[row]));
            let changed =
                self.base_changes.iter().map(|changes| u8::from(changes[row]).to_string());
            let cells: Vec<_> =
                scores.chain(changed).chain(chromosome.iter().map(i32::to_string)).collect();
            let _ = write!(text, "\n{},{},{}", row + 1, self.games[row], cells.join(","));
        }
        text + "\n"
    }

    pub fn svg(&self, genes: &Genes) -> Result<String> {
        let path = |index: usize| {
            plot::numbered(
                self.chromosomes
                    .iter()
                    .map(|values| values.get(index).copied().unwrap_or(0).into()),
            )
        };
        let paths = genes
            .iter()
            .enumerate()
            .map(|(index, gene)| (gene.name().to_owned(), path(index)))
            .collect();
        let mut panels = vec![Panel { title: "Genes".to_owned(), lines: paths }];
        if !self.scores.is_empty() {
            let title = "Fitness: score against the base (dashed: the base changes)".to_owned();
            let line = |(name, scores): (String, Vec<f64>)| (name, plot::numbered(scores));
            panels
                .insert(0, Panel { title, lines: self.scores.iter().cloned().map(line).collect() });
        }
        let changes =
            (1..).zip(self.base_changes.iter().flatten()).filter(|&(_, &changed)| changed);
        let marks: Vec<_> = changes
            .map(|(step, _)| f64::from(step) + 0.5)
            .filter(|&at| at < self.games.len() as f64)
            .collect();
        plot::draw(self.step, &panels, &marks)
    }
}
