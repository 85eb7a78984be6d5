//! `farsight review`: games reviewed as a coach would, on a page and in a short summary.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::players::{Roster, side_of};
use super::side_name;
use crate::chess::{ByColor, Color};
use crate::coach::{Brief, Evidence, Teacher, Timing};
use crate::files::{Kind, Output};
use crate::human::{Model, Rating};
use crate::parallel;
use crate::pgn::{self, PgnEntry, PgnGame};
use crate::progress::{Progress, Threads};
use crate::report::{self, Dossier, Reviewed};
use crate::tablebase::Probing;

/// A year of daily games, and more. A page with as many is still quick to open.
const MAX_GAMES: usize = 1000;
/// Over three times the longest game on record.
const MAX_PLIES: usize = 2000;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The games, which may be compressed; - is standard input
    #[arg(value_name = "PGN")]
    games: PathBuf,
    /// The page to write
    #[arg(long, value_name = "HTML")]
    out: Option<PathBuf>,
    /// Review this player's games and moves only, and sum them up
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Compare with people of this rating [default: the file's, or else the one that the moves give]
    #[arg(long, value_parser = super::rating())]
    elo: Option<Rating>,
    /// Nodes to search in each position
    #[arg(long, default_value_t = 40_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Folders of Syzygy endgame tables, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
    /// Also write all findings as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also write the missed chances as puzzles: in Lichess's columns if the name ends in .csv, and
    /// otherwise as PGN
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,
    #[command(flatten)]
    reading: pgn::ReadArgs,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args) -> Result<()> {
    let is_csv = args
        .puzzles
        .as_deref()
        .and_then(Path::extension)
        .is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    let check = |path: &Option<PathBuf>, kind| {
        path.as_deref().map(|it| Output::check(it, kind, [&args.games])).transpose()
    };
    let (page, json) = (check(&args.out, Kind::Page)?, check(&args.json, Kind::Findings)?);
    let puzzles = check(&args.puzzles, if is_csv { Kind::Table } else { Kind::Pgn })?;
    let outputs = Vec::from_iter([&page, &json, &puzzles].into_iter().flatten());
    let clashes =
        (0..outputs.len()).any(|at| outputs[..at].iter().any(|it| it.clashes_with(outputs[at])));
    ensure!(!clashes, "--out, --json and --puzzles need different files");

    let probing = args.syzygy.as_deref().map(Probing::for_command).transpose()?;
    let (games, skipped) = read_games(args)?;
    let reviewed = review_all(games, args, probing)?;
    let dossier = Dossier::new(&reviewed, args.player.is_some(), skipped);
    page.iter().try_for_each(|it| it.write(report::page(&dossier)?))?;
    json.iter().try_for_each(|it| it.write(serde_json::to_string_pretty(&dossier)? + "\n"))?;
    puzzles.iter().try_for_each(|it| {
        it.write(if is_csv {
            report::puzzles_csv(&reviewed)?
        } else {
            report::puzzles_pgn(&reviewed)
        })
    })?;

    let mut summary = report::summary(&dossier);
    if puzzles.is_some() {
        summary += &format!(
            "Puzzles found: {}\n",
            reviewed.iter().map(|it| it.review.puzzles.len()).sum::<usize>()
        );
    }
    summary += &match &args.out {
        Some(path) => format!("The review is in {}.", path.display()),
        None => "For boards and all the lessons, add --out report.html.".to_owned(),
    };
    // It must not get into a file that goes to standard output.
    match outputs.iter().find(|it| it.is_stream()) {
        Some(output) => output.say(summary),
        None => crate::progress::say!("{summary}"),
    }
    Ok(())
}

/// The games to review, and why each broken one was skipped.
fn read_games(args: &Args) -> Result<(Vec<PgnGame>, Vec<String>)> {
    let (mut reader, name) = (pgn::Reader::open(&args.games, &args.reading)?, args.games.display());
    let (mut games, mut skipped, mut roster, mut read) =
        (Vec::new(), Vec::new(), Roster::default(), 0);
    while let Some(entry) = reader.next_entry()? {
        let refusal = match entry {
            PgnEntry::Game(game) => {
                read += 1;
                args.player.iter().for_each(|wanted| roster.note(&game, wanted));
                let is_wanted = args.player.as_ref().is_none_or(|it| side_of(&game, it).is_some());
                let is_too_long = is_wanted && game.moves.len() > MAX_PLIES;
                games.extend((is_wanted && !is_too_long).then_some(*game));
                is_too_long
                    .then(|| format!("game {read} is longer than the limit of {MAX_PLIES} plies"))
            }
            PgnEntry::Refused { reason, .. } => Some(reason),
            PgnEntry::Note(_) | PgnEntry::Overflow(_) => None,
        };
        if let Some(reason) = refusal {
            eprintln!("{name}, {reason}; that game is skipped");
            skipped.extend((skipped.len() < MAX_GAMES).then_some(reason));
        }
        ensure!(
            games.len() <= MAX_GAMES,
            "a review takes {MAX_GAMES} games at most; split {name}, or choose a --player"
        );
    }
    ensure!(read > 0, "{name} holds no PGN game that can be read");
    args.player.iter().try_for_each(|wanted| roster.check(wanted))?;
    ensure!(!games.is_empty(), "no game is left to review");
    Ok((games, skipped))
}

fn review_all(games: Vec<PgnGame>, args: &Args, probing: Option<Probing>) -> Result<Vec<Reviewed>> {
    let pupil = |game: &PgnGame| side_of(game, args.player.as_deref()?);
    let tagged = |game: &PgnGame, side| {
        let elo = game.tag(&format!("{}Elo", side_name(side)))?.trim().parse().ok();
        elo.filter(|&elo| elo > 0).map(Rating::new)
    };
    // A player without a rating is compared with the one that all the games give together.
    let mut evidence = Evidence::default();
    let unrated =
        |game: &PgnGame| pupil(game).filter(|&side| args.elo.or(tagged(game, side)).is_none());
    for (game, side) in games.iter().filter_map(|game| Some((game, unrated(game)?))) {
        evidence += Timing::of(game).evidence(&Model::embedded(), &game.game(), side);
    }

    let progress = Progress::new(games.iter().map(|game| game.moves.len() as u64).sum(), "moves");
    let new_teacher = || Ok(Teacher::new(args.nodes)?.with_tables(probing.clone()));
    let work = |teacher: &mut Teacher, job| {
        let record: &PgnGame = &games[job as usize];
        let rating = |side: Color| {
            args.elo.or(tagged(record, side)).or(pupil(record).map(|_| evidence.estimate().rating))
        };
        let brief = Brief {
            timing: Timing::of(record),
            ratings: ByColor::new_with(rating),
            pupil: pupil(record),
            wants_habits: args.player.is_some() && games.len() > 1,
            wants_puzzles: args.puzzles.is_some(),
        };
        let review = teacher.review(&record.game(), &brief, || progress.advance(1, String::new));
        Ok(Reviewed { record: record.clone(), brief, review })
    };
    let (mut reviewed, threads) = (Vec::new(), args.threads.count().min(games.len()));
    parallel::in_order(0..games.len() as u64, threads, new_teacher, work, |one| {
        probing.iter().flat_map(|it| it.tables.take_notices()).for_each(|it| progress.warn(&it));
        reviewed.push(one);
        Ok(true)
    })?;
    progress.finish();
    Ok(reviewed)
}
