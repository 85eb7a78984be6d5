//! `farsight analyse`: writes games back with evaluations, marks for mistakes, and better lines.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::review::Reviewer;
use crate::pgn::{self, GameText, PgnGame, eval_comment, numbered_line};
use crate::progress::{Progress, Threads};
use crate::{files, parallel};

/// Games are read this many at a time for each thread, so memory does not grow with the file.
const GAMES_PER_THREAD: usize = 32;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The games
    #[arg(value_name = "PGN")]
    games: PathBuf,
    /// The file to write, which may be the one read [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Nodes to search in each position
    #[arg(long, default_value_t = 200_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args) -> Result<()> {
    let (reader, mut unread) = (pgn::Reader::open(&args.games)?, 0);
    match &args.out {
        Some(path) => files::write_with(path, |file| analyse_all(reader, args, file, &mut unread))?,
        None => analyse_all(reader, args, &mut io::stdout(), &mut unread)?,
    }
    ensure!(unread == 0, "{unread} of the games could not be read, and were copied unchanged");
    Ok(())
}

fn analyse_all(
    mut reader: pgn::Reader,
    args: &Args,
    out: &mut impl Write,
    unread: &mut u64,
) -> Result<()> {
    let (progress, threads, mut games) =
        (Progress::new(reader.size(), "bytes"), args.threads.count(), 0);
    loop {
        let batch =
            std::iter::from_fn(|| reader.next_game().transpose()).take(threads * GAMES_PER_THREAD);
        let batch: Vec<GameText> = batch.collect::<Result<_>>()?;
        if batch.is_empty() {
            progress.finish();
            ensure!(games > 0, "{} holds no PGN game", args.games.display());
            return Ok(());
        }
        let work = |reviewer: &mut Reviewer, job| {
            let text = &batch[job as usize];
            Ok((text, text.parse().map(|game| annotate(game, reviewer, text.size(), &progress))))
        };
        parallel::in_order(
            0..batch.len() as u64,
            threads,
            || Reviewer::new(args.nodes),
            work,
            |(text, game)| {
                let written = game.map(|game| game.to_string()).unwrap_or_else(|error| {
                    progress.warn(&format!("{}: {error:#}", args.games.display()));
                    *unread += 1;
                    format!("{}\n\n", text.original.trim())
                });
                games += 1;
                progress.suspend(|| out.write_all(written.as_bytes()))?;
                Ok(true)
            },
        )?;
    }
}

fn annotate(
    mut game: PgnGame,
    reviewer: &mut Reviewer,
    bytes: u64,
    progress: &Progress,
) -> PgnGame {
    let bytes_each = bytes / game.moves.len().max(1) as u64;
    let verdicts = reviewer.review(&game, || progress.advance(bytes_each, String::new));
    for (entry, verdict) in game.moves.iter_mut().zip(verdicts) {
        entry.remove_command("eval");
        // The score is that of the position after the move, where the opponent is to play.
        let (position, reply) = (&verdict.position, -verdict.actual);
        if reply.mate_in() != Some(0) {
            entry.comments.insert(
                0,
                eval_comment(
                    !position.turn(),
                    reviewer.centipawns(position, reply),
                    reply.mate_in(),
                ),
            );
        }
        let Some((glyph, name)) = verdict.mark() else { continue };
        if !entry.glyphs.iter().any(|glyph| (1..=6).contains(glyph)) {
            entry.glyphs.insert(0, glyph);
        }
        let (remark, line) = (
            format!("{name}. {} was best.", position.san(verdict.better[0])),
            numbered_line(position, &verdict.better),
        );
        if !entry.variations.contains(&line) {
            entry.comments.push(remark);
            entry.variations.push(line);
        }
    }
    if game.tag("Annotator").is_none() {
        game.set_tag("Annotator", "Farsight");
    }
    game
}
