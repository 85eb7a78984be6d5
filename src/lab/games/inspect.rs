//! `farsight-lab inspect`: what game files hold.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::records::{Collection, Labeller, Record};
use crate::chess::Color;
use crate::eval::wdl::WinModel;
use crate::files::{Kind, Output};
use crate::params::Params;
use crate::pgn::{PgnGame, eval_comment};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Game files from `selfplay`
    #[arg(required = true, value_name = "GAMES")]
    games: Vec<PathBuf>,
    /// Also write the games as PGN
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write only this many games as PGN
    #[arg(long, requires = "pgn")]
    first: Option<usize>,
}

/// Counts in bins of equal width. The outer bins take all that lies beyond them.
struct Histogram {
    lowest: i32,
    width: i32,
    counts: [u64; 13],
}

impl Histogram {
    fn add(&mut self, value: i32) {
        self.counts[(value - self.lowest).div_euclid(self.width).clamp(0, 12) as usize] += 1;
    }

    fn write(&self, title: &str, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n{title}")?;
        let tallest = self.counts.into_iter().fold(1, u64::max);
        for (bin, count) in (0..).zip(self.counts) {
            let from = self.lowest + bin * self.width;
            let label = match bin {
                0 => format!("below {}", from + self.width),
                12 => format!("{from} and up"),
                _ => format!("{from} to {}", from + self.width - 1),
            };
            writeln!(
                out,
                "{label:>14} {count:>11} {}",
                "#".repeat((50 * count).div_ceil(tallest) as usize)
            )?;
        }
        Ok(())
    }
}

pub fn run(args: &Args) -> Result<()> {
    let output = args.pgn.as_ref().map(|path| Output::check(path, Kind::Pgn, &args.games));
    let output = output.transpose()?;
    let games = Collection::load(&args.games)?;
    let (mut results, mut positions, mut samples) = ([0u64; 3], 0, 0u64);
    let mut scores = Histogram { lowest: -1300, width: 200, counts: [0; _] };
    let mut lengths = Histogram { lowest: 0, width: 25, counts: [0; _] };
    for record in games.iter() {
        let record = record?;
        results[usize::from(record.outcome.half_points(Color::White))] += 1;
        positions += record.plies.len();
        Labeller::default().for_each_sample(&record, |_, _| samples += 1);
        record.plies.iter().for_each(|(_, score)| scores.add(score.get()));
        lengths.add(record.plies.len() as i32);
    }

    let mut out = Vec::new();
    let [black, drawn, white] =
        results.map(|count| 100.0 * count as f64 / games.len().max(1) as f64);
    writeln!(
        out,
        "{} games, {positions} positions, {samples} of them fit for training",
        games.len()
    )?;
    writeln!(out, "White won {white:.1}%, {drawn:.1}% were drawn, Black won {black:.1}%")?;
    scores.write("Positions by the mover's score", &mut out)?;
    lengths.write("Games by their plies", &mut out)?;

    let Some(output) = output else { return Ok(io::stdout().write_all(&out)?) };
    output.say(String::from_utf8(out)?.trim_end());
    output.write_with(|out| {
        let params = Params::default();
        for record in games.iter().take(args.first.unwrap_or(usize::MAX)) {
            write!(out, "{}", to_pgn(&record?, &params))?;
        }
        Ok(())
    })
}

fn to_pgn(record: &Record, params: &Params) -> PgnGame {
    let moves = record.plies.iter().map(|&(mv, _)| mv);
    let mut game = PgnGame::new("Self-play", record.start.clone(), moves, Some(record.outcome));
    record.replay(|ply, position, _, score| {
        let centipawns = WinModel::at(position, &params.wdl).centipawns(score);
        game.moves[ply]
            .comments
            .push(eval_comment(position.turn(), centipawns, score.mate_in()).into());
    });
    game
}
