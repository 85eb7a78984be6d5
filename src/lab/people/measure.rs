//! `farsight-lab test-human`: the human opponent beside people, on the held-out games.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use super::rated_game::Moment;
use super::rated_games::{BANDS, Portion, RatedGames, by_band};
use super::referee::Referee;
use super::{Subject, mean, openings, percent};
use crate::chess::{Move, Position};
use crate::human::threats::{VALUES, material_threats};
use crate::human::{Human, Persona, draw};
use crate::lab::support::peer::Peer;
use crate::progress::{Threads, say};
use crate::request::{Limits, Signal};

/// A move that gives away this much of the expected result is a blunder.
const BLUNDER: f32 = 0.2;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Rated games, as for fit-human
    #[arg(value_name = "TSV", required = true)]
    games: Vec<PathBuf>,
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
    /// Measure on the validation games, as is right for choosing a model or parameters
    #[arg(long)]
    validation: bool,
    /// Measure on the games of the fit
    #[arg(long, conflicts_with = "validation")]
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
struct Comparison {
    /// The person's, Farsight's, and the rival's if there is one.
    moves: Vec<Judged>,
    /// The chance that was given to each move, and whether the person played it.
    forecasts: Vec<(f32, bool)>,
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
    let portion = match (args.fitted, args.validation) {
        (true, _) => Portion::Policy,
        (_, true) => Portion::Validation,
        _ => Portion::Test,
    };
    let (counts, threads) = (by_band(&args.positions), args.threads.count());
    let bands = table.examine(portion, counts, threads, new_bench, examine)?;

    say!("band        player     match  mean loss  blunders  recaptures  (in percent)");
    for ((_, band), comparisons) in BANDS.iter().zip(&bands) {
        let players =
            ["people", "Farsight", "rival"].into_iter().take(2 + usize::from(args.rival.is_some()));
        for (index, player) in players.enumerate() {
            let share = |figure: fn(&Judged) -> f32| {
                percent(comparisons.iter().map(|comparison| figure(&comparison.moves[index])))
            };
            say!(
                "{band:12}{player:9}{:>7.1}{:>11.2}{:>10.2}{:>12.1}",
                share(|mv| mv.matches.into()),
                share(|mv| mv.loss),
                share(|mv| (mv.loss >= BLUNDER).into()),
                share(|mv| mv.recaptures.into()),
            );
        }
        let times = || comparisons.iter().map(|comparison| comparison.milliseconds);
        say!(
            "  {} positions; {:.1} ms a move, {:.1} at most; the threats agree with a capture search in {:.1}%",
            comparisons.len(),
            mean(times()),
            times().fold(0.0, f64::max),
            percent(comparisons.iter().map(|comparison| comparison.threats_agree)),
        );
    }
    report_calibration(&bands);
    openings::report(&table, &mut new_human(), portion)
}

fn report_calibration(bands: &[Vec<Comparison>]) {
    say!("Of the moves given a chance within 5 points of each mark, people played:");
    for mark in [0.1, 0.3, 0.5, 0.7, 0.9] {
        let forecasts = bands.iter().flatten().flat_map(|comparison| &comparison.forecasts);
        let (chances, played): (Vec<f32>, Vec<bool>) =
            forecasts.filter(|(chance, _)| (chance - mark).abs() < 0.05).copied().unzip();
        let count = chances.len();
        say!("  {:.1}% of {count} that were given {:.1}%", percent(played), percent(chances));
    }
}

impl Bench {
    fn examine(
        &mut self,
        &Moment { ref game, persona, situation, played, .. }: &Moment,
        depth: u8,
    ) -> Result<Comparison> {
        let (position, started) = (game.position(), Instant::now());
        let thoughts =
            self.human.think(game, persona, situation, &Limits::default(), &Signal::new(false));
        let chances = self.human.chances(game, &thoughts, persona);
        let milliseconds = 1000.0 * started.elapsed().as_secs_f64();
        let pick = |chances: &[f32]| {
            draw(chances, &mut persona.rng(position)).map(|index| thoughts.moves[index].mv)
        };
        let mut moves = vec![played, pick(&chances).context("there is no move")?];
        if let Some(rival) = &mut self.rival {
            rival.set_rating(persona.rating.get())?;
            moves.push(rival.search(position, depth, &[])?.best);
        }
        let losses = self.referee.losses(game, &moves)?;
        let taken_on = game.recent().taken_on();
        let judge = |(mv, loss): (Move, f32)| Judged {
            matches: mv == played,
            loss,
            recaptures: taken_on == Some(mv.to()),
        };
        let mut moves: Vec<_> = moves.into_iter().zip(losses).map(judge).collect();
        // Farsight's guess at the person's move is the one that it leaves least to chance.
        moves[1].matches =
            pick(&self.human.chances(game, &thoughts, Persona { variety: 0, ..persona }))
                == Some(played);
        let forecasts =
            chances.into_iter().zip(thoughts.moves.iter().map(|it| it.mv == played)).collect();
        let threats_agree =
            material_threats(position).is_empty() == (capture_search(position, 0, 1) == 0);
        Ok(Comparison { moves, forecasts, milliseconds, threats_agree })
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
