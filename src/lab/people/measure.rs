//! `farsight-lab test-human`: the human opponent beside people, on the held-out games.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use super::referee::Referee;
use super::table::{BANDS, Moment, RatedGames};
use super::{Subject, percent};
use crate::chess::{Move, Position};
use crate::human::threats::{VALUES, material_threats};
use crate::human::{Human, Persona};
use crate::lab::support::peer::Peer;
use crate::progress::{Threads, say};

/// A move that gives away this much of the expected result is a blunder.
const BLUNDER: f32 = 0.2;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Rated games, as for fit-human
    #[arg(value_name = "TSV")]
    games: PathBuf,
    /// Positions from each rating band, separated by commas; the last number serves the rest
    #[arg(long, value_delimiter = ',', default_value = "2000")]
    positions: Vec<usize>,
    /// The depth of the searches that judge the moves, and of the rival's
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=30))]
    depth: u8,
    /// A UCI engine to judge the moves instead of Farsight
    #[arg(long, value_name = "PROGRAM")]
    referee: Option<PathBuf>,
    /// A UCI engine to put in the table too, with its UCI_Elo at the mover's rating
    #[arg(long, value_name = "PROGRAM")]
    rival: Option<PathBuf>,
    /// Measure on the games of the fit, as is right for setting parameters
    #[arg(long)]
    fitted: bool,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    threads: Threads,
}

struct Bench {
    human: Human,
    referee: Referee,
    rival: Option<Peer>,
}

/// What came of one position.
struct Finding {
    /// The person's, Farsight's, and the rival's if there is one.
    moves: Vec<Judged>,
    milliseconds: f64,
    threats_agree: bool,
}

struct Judged {
    matches: bool,
    loss: f32,
    recaptures: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (new_human, table) = (args.subject.load()?, RatedGames::load(&args.games)?);
    let new_bench = || {
        let rival = args.rival.as_deref().map(Peer::start).transpose()?;
        Ok(Bench {
            human: new_human(),
            referee: Referee::new(args.referee.as_deref(), args.depth)?,
            rival,
        })
    };
    let examine = |bench: &mut Bench, moment| bench.examine(&moment, args.depth).map(Some);
    let counts = std::array::from_fn(|band| args.positions[band.min(args.positions.len() - 1)]);
    let bands = table.examine(!args.fitted, counts, args.threads.count(), new_bench, examine)?;

    say!("band        player     match  mean loss  blunders  recaptures  (in percent)");
    for ((_, band), findings) in BANDS.iter().zip(&bands) {
        let players =
            ["people", "Farsight", "rival"].into_iter().take(2 + usize::from(args.rival.is_some()));
        for (index, player) in players.enumerate() {
            let share = |figure: fn(&Judged) -> f32| {
                percent(findings.iter().map(|finding| figure(&finding.moves[index])))
            };
            say!(
                "{band:12}{player:9}{:>7.1}{:>11.2}{:>10.2}{:>12.1}",
                share(|mv| mv.matches.into()),
                share(|mv| mv.loss),
                share(|mv| (mv.loss >= BLUNDER).into()),
                share(|mv| mv.recaptures.into()),
            );
        }
        let times = || findings.iter().map(|finding| finding.milliseconds);
        say!(
            "  {} positions; {:.1} ms a move, {:.1} at most; the threats agree with a capture search in {:.1}%",
            findings.len(),
            percent(times()) / 100.0,
            times().fold(0.0, f64::max),
            percent(findings.iter().map(|finding| finding.threats_agree)),
        );
    }
    Ok(())
}

impl Bench {
    fn examine(
        &mut self,
        Moment { game, rating, played, seed }: &Moment,
        depth: u8,
    ) -> Result<Finding> {
        let (persona, position, started) =
            (Persona::new(*rating, *seed), game.position(), Instant::now());
        let mut moves = vec![*played, self.human.play(game, persona).context("there is no move")?];
        let milliseconds = 1000.0 * started.elapsed().as_secs_f64();
        if let Some(rival) = &mut self.rival {
            rival.set_rating(rating.get())?;
            moves.push(rival.search(position, depth, &[])?.best);
        }
        let losses = self.referee.losses(game, &moves)?;
        let taken_on = game.recent().taken_on();
        let judge = |(mv, loss): (Move, f32)| Judged {
            matches: mv == *played,
            loss,
            recaptures: taken_on == Some(mv.to()),
        };
        let mut moves: Vec<_> = moves.into_iter().zip(losses).map(judge).collect();
        // Farsight's guess at the person's move is the one that it leaves least to chance.
        moves[1].matches =
            self.human.play(game, Persona { variety: 0, ..persona }) == Some(*played);
        let threats_agree =
            material_threats(position).is_empty() == (capture_search(position, 0, 1) == 0);
        Ok(Finding { moves, milliseconds, threats_agree })
    }
}

/// The material that the mover wins when both sides may try every capture, within a window.
fn capture_search(position: &Position, alpha: i32, beta: i32) -> i32 {
    let mut best = 0;
    position.for_each_noisy_move(|mv| {
        let (gain, floor) = (position.immediate_gain(mv, &VALUES), alpha.max(best));
        if best < beta && gain > floor {
            best = best.max(gain - capture_search(&position.play(mv), gain - beta, gain - floor));
        }
    });
    best
}
