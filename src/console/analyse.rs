//! `farsight analyse`: writes games back with evaluations, marks for mistakes, and better lines.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::players::{Roster, side_of};
use crate::coach::{self, Finding, Remarks, Reviewer};
use crate::files::{Kind, Output};
use crate::parallel;
use crate::pgn::{self, PgnEntry, note_lines};
use crate::progress::{Progress, Threads};
use crate::tablebase::Probing;

/// Games are read this many at a time for each thread, so memory does not grow with the file.
const GAMES_PER_THREAD: usize = 32;
const BATCH_BYTES: u64 = 4 << 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The games, which may be compressed; - is standard input
    #[arg(value_name = "PGN")]
    games: PathBuf,
    /// The file to write, which may be the one read [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Nodes to search in each position
    #[arg(long, default_value_t = 200_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Folders of Syzygy endgame tables, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
    /// Remark on the moves of one side only: white, black, or a player's name
    #[arg(long, value_name = "SIDE", visible_alias = "player")]
    side: Option<String>,
    /// Remark on mistakes and blunders only, and add no score to the other moves
    #[arg(long)]
    mistakes_only: bool,
    #[command(flatten)]
    reading: pgn::ReadArgs,
    #[command(flatten)]
    threads: Threads,
}

/// How many games there were of each fate.
#[derive(Default)]
struct GameCounts {
    annotated: u64,
    refused: u64,
    roster: Roster,
}

pub fn run(args: &Args) -> Result<()> {
    let (name, path) = (args.games.display(), args.out.as_deref().unwrap_or(Path::new("-")));
    let reader = pgn::Reader::open(&args.games, &args.reading)?;
    let output = Output::check(path, Kind::Pgn, None::<&Path>)?;
    let in_place = output.is(&args.games);
    ensure!(!(in_place && output.is_stream()), "{name} is both read and appended to; use --out");
    let probing = args.syzygy.as_deref().map(Probing::for_command).transpose()?;

    let mut tally = GameCounts::default();
    output.write_with(|out| {
        analyse_all(reader, args, probing, out, &mut tally)?;
        ensure!(tally.annotated + tally.refused > 0, "{name} holds no PGN game");
        ensure!(tally.annotated > 0 || !in_place, "no game could be read, so it is left as it was");
        args.side.iter().try_for_each(|wanted| tally.roster.check(wanted))
    })?;
    let refused = tally.refused;
    ensure!(refused == 0, "{refused} of the games could not be read, and were copied unchanged");
    Ok(())
}

fn analyse_all(
    mut reader: pgn::Reader,
    args: &Args,
    probing: Option<Probing>,
    out: &mut dyn Write,
    tally: &mut GameCounts,
) -> Result<()> {
    let (progress, threads) =
        (Progress::new(reader.size().unwrap_or(0), "bytes"), args.threads.count());
    // Notes wait for the first game, so that a file that is not PGN gives no output.
    let mut unwritten = String::new();
    loop {
        let batch = next_batch(&mut reader, threads * GAMES_PER_THREAD)?;
        if batch.is_empty() {
            progress.finish();
            if let Some(name) = reader.guessed_encoding().map(|encoding| encoding.name()) {
                eprintln!("note: the text was read as {name}; --encoding overrules that guess");
            }
            return Ok(());
        }
        let new_reviewer = || Ok(Reviewer::new(args.nodes)?.with_tables(probing.clone()));
        let work = |reviewer: &mut Reviewer, job| {
            let (entry, bytes) = &batch[job as usize];
            Ok((entry, rewrite(entry, args, reviewer, *bytes, &progress)))
        };
        let take = |(entry, text): (&PgnEntry, String)| {
            if let PgnEntry::Game(game) = entry {
                tally.annotated += 1;
                args.side.iter().for_each(|wanted| tally.roster.note(game, wanted));
            }
            if let PgnEntry::Refused { reason, .. } = entry {
                progress.warn(&format!("{}, {reason}", args.games.display()));
                tally.refused += 1;
            }
            for notice in probing.iter().flat_map(|probing| probing.tables.take_notices()) {
                progress.warn(&notice);
            }
            unwritten += &text;
            if tally.annotated + tally.refused > 0 || unwritten.len() as u64 > BATCH_BYTES {
                let text = std::mem::take(&mut unwritten);
                progress.suspend(|| out.write_all(text.as_bytes()).and_then(|()| out.flush()))?;
            }
            Ok(true)
        };
        parallel::in_order(
            0..batch.len() as u64,
            threads.min(batch.len()),
            new_reviewer,
            work,
            take,
        )?;
    }
}

/// Entries with the bytes that each takes in the file.
fn next_batch(reader: &mut pgn::Reader, games: usize) -> Result<Vec<(PgnEntry, u64)>> {
    let (mut batch, mut games_left, end) = (Vec::new(), games, reader.bytes_read() + BATCH_BYTES);
    while games_left > 0 && reader.bytes_read() < end {
        let before = reader.bytes_read();
        let Some(entry) = reader.next_entry()? else { break };
        games_left -= usize::from(matches!(entry, PgnEntry::Game(_)));
        batch.push((entry, reader.bytes_read() - before));
    }
    Ok(batch)
}

fn rewrite(
    entry: &PgnEntry,
    args: &Args,
    reviewer: &mut Reviewer,
    bytes: u64,
    progress: &Progress,
) -> String {
    match entry {
        PgnEntry::Game(game) => {
            let (mut game, bytes_each) = (game.clone(), bytes / game.moves.len().max(1) as u64);
            let side = args.side.as_deref().map(|wanted| side_of(&game, wanted));
            if side != Some(None) {
                let line = game.game();
                let verdicts = reviewer.review(&line, || progress.advance(bytes_each, String::new));
                let wanted = Remarks { side: side.flatten(), mistakes_only: args.mistakes_only };
                coach::annotate(&mut game, &verdicts, &Finding::all(&line, &verdicts), wanted);
            }
            game.to_string()
        }
        PgnEntry::Note(note) => note_lines(note),
        PgnEntry::Refused { text, .. } | PgnEntry::Overflow(text) => text.clone(),
    }
}
