//! `farsight-lab test-grades`: the coach's motifs and grades beside those of rated puzzles. The odd
//! puzzles of a table are for fitting and choosing, and the even ones for the report.

use std::path::PathBuf;

use anyhow::Result;

use super::puzzles::{self, Puzzle};
use super::{Subject, mean, percent};
use crate::coach::grade::{SIGNS, WEIGHTS, signs};
use crate::coach::{Line, Tactic, tactics};
use crate::human::{Human, dot};
use crate::parallel;
use crate::progress::{Progress, Threads, say};

const COMPARED: [Tactic; 6] = [
    Tactic::Fork,
    Tactic::Pin,
    Tactic::Skewer,
    Tactic::DiscoveredAttack,
    Tactic::HangingPiece,
    Tactic::BackRankMate,
];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Puzzles as Lichess publishes them, with the columns fen, moves, rating and themes
    #[arg(value_name = "CSV")]
    puzzles: PathBuf,
    /// Puzzles to grade; the motifs are compared on all
    #[arg(long, default_value_t = 2000)]
    count: usize,
    /// Take the other half of the table, and fit the grade's weights to it
    #[arg(long)]
    fit: bool,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args) -> Result<()> {
    let half = puzzles::load(&args.puzzles)?.into_iter().skip((!args.fit).into()).step_by(2);
    let (puzzles, new_human) = (Vec::from_iter(half), args.subject.load()?);
    report_motifs(&puzzles);

    let count = args.count.min(puzzles.len());
    let (mut graded, progress) = (Vec::new(), Progress::new(count as u64, "puzzles"));
    let work = |human: &mut Human, job| {
        let puzzle = &puzzles[job as usize * puzzles.len() / count];
        Ok((signs(human, &puzzle.game, &puzzle.solution), puzzle.rating as f32))
    };
    parallel::in_order(
        0..count as u64,
        args.threads.count(),
        || Ok(new_human()),
        work,
        |one| {
            graded.push(one);
            progress.advance(1, String::new);
            Ok(true)
        },
    )?;
    progress.finish();

    let weights = if args.fit { least_squares(&graded) } else { WEIGHTS.map(|it| it.0) };
    let pairs =
        Vec::from_iter(graded.iter().map(|(signs, rating)| [dot(&weights, signs), *rating]));
    let error = mean(pairs.iter().map(|[grade, rating]| (grade - rating).powi(2))).sqrt();
    say!(
        "Grades of {count} puzzles: correlation {:.3}, root mean square error {error:.0}",
        correlation(&pairs)
    );
    for (weight, (_, name)) in weights.iter().zip(WEIGHTS).filter(|_| args.fit) {
        say!("    ({weight:.1}, {name:?}),");
    }
    Ok(())
}

fn report_motifs(puzzles: &[Puzzle]) {
    let find =
        |it: &Puzzle| tactics(&Line::new(it.game.position(), it.game.recent(), &it.solution));
    let found = Vec::from_iter(puzzles.iter().map(find));
    say!("motif              puzzles  precision  recall  (of {} puzzles)", puzzles.len());
    for tactic in COMPARED {
        let both = puzzles.iter().zip(&found).map(|(puzzle, found)| {
            [
                found.iter().any(|it| it.tactic == tactic),
                puzzle.themes.split(' ').any(|it| it == tactic.theme()),
            ]
        });
        let agreeing =
            |given: usize| percent(both.clone().filter(|it| it[given]).map(|it| it[1 - given]));
        let count = both.clone().filter(|it| it[1]).count();
        say!("{:18}{count:8}{:10.1}%{:7.1}%", tactic.name(), agreeing(0), agreeing(1));
    }
}

/// In thousands of points, the weights are of the size that the fit's steps suit.
fn least_squares(graded: &[([f32; SIGNS], f32)]) -> [f32; SIGNS] {
    let weights = super::most_likely(graded, [0.1; SIGNS], |weights, (signs, rating), gradient| {
        let error = dot(weights, signs) - rating / 1000.0;
        gradient.iter_mut().zip(signs).for_each(|(sum, sign)| *sum += error * sign);
    });
    weights.map(|weight| 1000.0 * weight)
}

fn correlation(pairs: &[[f32; 2]]) -> f64 {
    let means = [0, 1].map(|side| mean(pairs.iter().map(|pair| pair[side])));
    let moment = |a: usize, b: usize| {
        mean(pairs.iter().map(|it| (f64::from(it[a]) - means[a]) * (f64::from(it[b]) - means[b])))
    };
    moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt()
}
