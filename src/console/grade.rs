//! `farsight grade`: prints a table of puzzles with a rating and the motifs added to each.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use csv::StringRecord;

use crate::coach::{Line, grade::grade, tactics};
use crate::eval::Evaluation;
use crate::human::{Human, Model};
use crate::parallel;
use crate::progress::{Progress, Threads};
use crate::table::{self, Table};

const ADDED: [&str; 2] = ["estimated_rating", "motifs"];
/// Rows are graded this many at a time, so memory does not grow with the table.
const BATCH: usize = 256;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A table with the columns fen and moves, where the first move is the opponent's, as in
    /// Lichess's puzzles; - is standard input
    #[arg(value_name = "CSV")]
    puzzles: PathBuf,
    #[command(flatten)]
    threads: Threads,
}

/// A row's cells, its FEN and its moves.
type PuzzleRow = (StringRecord, [String; 2]);

pub fn run(args: &Args) -> Result<()> {
    let unreadable = || format!("cannot read the puzzles in {}", args.puzzles.display());
    let table = Table::open(&args.puzzles, ["fen", "moves"]).with_context(unreadable)?;
    let mut header = Vec::from_iter(table.header.iter().map(str::to_owned));
    let columns = header.len();
    // A table that was graded before gets new values in its old columns.
    let places = ADDED.map(|name| {
        header.iter().position(|it| it == name).unwrap_or_else(|| {
            header.push(name.to_owned());
            header.len() - 1
        })
    });
    let mut out = csv::WriterBuilder::new()
        .delimiter(table.separator)
        .flexible(true)
        .from_writer(io::stdout());
    out.write_record(&header)?;

    let (progress, mut done, mut failed) = (Progress::new(0, "puzzles"), 0, 0);
    let mut flush = |batch: &mut Vec<PuzzleRow>| {
        let new_human =
            || Ok(Human::new(Model::embedded(), &Evaluation::default(), Arc::default()));
        let work =
            |human: &mut Human, job| Ok((job as usize, assess(human, &batch[job as usize].1)));
        parallel::in_order(
            0..batch.len() as u64,
            args.threads.count(),
            new_human,
            work,
            |(job, added)| {
                done += 1;
                let added = added.unwrap_or_else(|error| {
                    progress.warn(&format!("puzzle {done}: {error:#}"));
                    failed += 1;
                    Default::default()
                });
                let row = &batch[job].0;
                let mut all = Vec::from_iter(row.iter().take(columns));
                all.resize(header.len(), "");
                all.extend(row.iter().skip(columns));
                places.iter().zip(&added).for_each(|(&place, value)| all[place] = value);
                progress.advance(1, String::new);
                progress.suspend(|| out.write_record(all))?;
                Ok(true)
            },
        )?;
        batch.clear();
        anyhow::Ok(out.flush()?)
    };
    let mut batch = Vec::new();
    let read = table.for_each(|named, cells| {
        batch.push((cells.clone(), named.map(str::to_owned)));
        if batch.len() == BATCH { flush(&mut batch) } else { Ok(()) }
    });
    flush(&mut batch)?;
    progress.finish();
    read.with_context(unreadable)?;
    ensure!(
        failed == 0,
        "{failed} of the puzzles could not be read, and were copied without a grade"
    );
    Ok(())
}

fn assess(human: &mut Human, [fen, moves]: &[String; 2]) -> Result<[String; 2]> {
    let (game, solution) = table::puzzle(fen, moves)?;
    let found = tactics(&Line::new(game.position(), game.recent(), &solution));
    let themes = Vec::from_iter(found.iter().map(|instance| instance.tactic.theme()));
    Ok([grade(human, &game, &solution).to_string(), themes.join(" ")])
}
