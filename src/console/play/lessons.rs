//! What the coach says when a game is over. It is saved with the game too.

use anyhow::Result;

use super::sheet::Sheet;
use crate::chess::ByColor;
use crate::coach::{self, Brief, Finding, Remarks, Teacher, Timing};
use crate::human::Rating;
use crate::progress::{Progress, say};

const NODES: u64 = 60_000;
const LESSONS: usize = 3;

pub fn give(sheet: &mut Sheet) -> Result<()> {
    // People mostly choose an opponent of about their own strength.
    let rating = sheet.elo().map(|elo| Rating::new(elo.into()));
    let brief = Brief {
        timing: Timing::of(&sheet.record),
        ratings: ByColor::new_with(|_| rating),
        ..Brief::default()
    };
    let progress = Progress::new(sheet.record.moves.len() as u64, "moves");
    let step = || progress.advance(1, || "reviewing".to_owned());
    let review = Teacher::new(NODES)?.review(&sheet.record.game(), &brief, step);
    progress.finish();

    for (side, whose) in [(sheet.human, "Your"), (!sheet.human, "Farsight's")] {
        let describe = |finding: &Finding| {
            let who = finding
                .audience
                .iter()
                .filter(|_| side == sheet.human)
                .map(|it| format!("\n    {}", it.words()));
            format!(
                "  {}\n    {}{}",
                finding.headline(),
                finding.explanation(),
                String::from_iter(who)
            )
        };
        let lessons = Vec::from_iter(review.lessons(side).into_iter().take(LESSONS).map(describe));
        let list =
            if lessons.is_empty() { "  none that mattered".to_owned() } else { lessons.join("\n") };
        say!("\n{whose} worst moves:\n{list}");
    }
    for feat in review.feats.iter().filter(|feat| feat.side == sheet.human).take(LESSONS) {
        say!("\nWell done: {}", feat.words);
    }
    coach::annotate(&mut sheet.record, &review.verdicts, &review.findings, Remarks::default());
    sheet.save()
}
