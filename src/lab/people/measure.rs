//! `farsight-lab test-human`: the human opponent beside people, on the held-out games.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::table::{BANDS, Moment, Table};
use crate::chess::{Game, Move, Position};
use crate::human::threats::{VALUES, material_threats};
use crate::human::{Human, Model, Persona};
use crate::lab::games::player::PlayerArgs;
use crate::progress::Threads;
use crate::score::Score;
use crate::search::{Limits, Search, Signal};

/// A move that gives away this much of the expected result is a blunder.
const BLUNDER: f32 = 0.2;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Rated games, as for fit-human
    #[arg(value_name = "TSV")]
    games: PathBuf,
    /// Use this model instead of the embedded one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Positions from each rating band
    #[arg(long, default_value_t = 2000)]
    positions: usize,
    /// Nodes for the search that judges each move
    #[arg(long, default_value_t = 3000, value_parser = crate::lab::nodes())]
    nodes: u64,
    /// Measure on the games of the fit, as is right for setting parameters
    #[arg(long)]
    fitted: bool,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    threads: Threads,
}

/// Pairs hold the person's figure and then the player's.
struct Finding {
    matched: bool,
    losses: [f32; 2],
    recaptured: [bool; 2],
    milliseconds: f32,
    threats_agree: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (model, player, table) = (
        Model::load_or_embedded(args.model.as_deref())?,
        args.player.load()?,
        Table::load(&args.games)?,
    );
    let state = || {
        Ok((
            Human::new(Arc::clone(&model), &player.evaluation, Arc::clone(&player.params)),
            player.search(args.nodes)?,
        ))
    };
    let bands = table.examine(
        !args.fitted,
        args.positions,
        args.threads.count(),
        state,
        |(human, judge), moment| examine(human, judge, args.nodes, &moment),
    )?;

    println!("In percent, but for the time. Pairs are people / Farsight.");
    println!(
        "{:11}{:>10}{:>7}{:>14}{:>14}{:>14}{:>7}{:>9}",
        "band", "positions", "match", "mean loss", "blunders", "recaptures", "ms", "threats"
    );
    for ((_, name), findings) in BANDS.iter().zip(&bands) {
        let mean = |figure: &dyn Fn(&Finding) -> f32| {
            findings.iter().map(figure).sum::<f32>() / findings.len().max(1) as f32
        };
        let pair = |figure: &dyn Fn(&Finding, usize) -> f32| {
            [0, 1]
                .map(|who| format!("{:.2}", 100.0 * mean(&|finding| figure(finding, who))))
                .join("/")
        };
        println!(
            "{name:11}{:>10}{:>7.1}{:>14}{:>14}{:>14}{:>7.1}{:>9.1}",
            findings.len(),
            100.0 * mean(&|finding| finding.matched.into()),
            pair(&|finding, who| finding.losses[who]),
            pair(&|finding, who| (finding.losses[who] >= BLUNDER).into()),
            pair(&|finding, who| finding.recaptured[who].into()),
            mean(&|finding| finding.milliseconds),
            100.0 * mean(&|finding| finding.threats_agree.into()),
        );
    }
    Ok(())
}

fn examine(human: &mut Human, judge: &mut Search, nodes: u64, moment: &Moment) -> Option<Finding> {
    let (game, persona, started) =
        (&moment.game, Persona::new(moment.rating, moment.seed), Instant::now());
    let mut choose = |persona| {
        Some(
            human.decide(game, persona, &Limits::default(), &Signal::new(false)).analysis.best()?.0,
        )
    };
    let moves = [moment.played, choose(persona)?];
    let milliseconds = 1000.0 * started.elapsed().as_secs_f32();
    let recaptures = |mv: Move| {
        game.recent().captured && game.recent().last.is_some_and(|last| last.to() == mv.to())
    };
    let read = !material_threats(game.position()).is_empty();
    Some(Finding {
        matched: choose(Persona { variety: 0, ..persona })? == moment.played,
        losses: losses(judge, game, moves, nodes)?,
        recaptured: moves.map(recaptures),
        milliseconds,
        threats_agree: read == (capture_search(game.position(), 0, 1) > 0),
    })
}

/// How much of the expected result each move gives away. Both are searched beside the best one, to
/// the same depth.
fn losses(judge: &mut Search, game: &Game, moves: [Move; 2], nodes: u64) -> Option<[f32; 2]> {
    judge.clear();
    let first = judge.analyse(game, &Limits::soft_nodes(nodes));
    let only_moves = Some([first.best()?.0].into_iter().chain(moves).collect());
    let lines = judge
        .analyse(
            game,
            &Limits {
                only_moves,
                extra_lines: 2,
                soft_nodes: Some(4 * nodes),
                ..Limits::depth(first.depth)
            },
        )
        .lines;
    let score =
        |mv| lines.iter().find(|line| line.moves[0] == mv).map_or(Score::DRAW, |line| line.score);
    Some(moves.map(|mv| lines[0].score.expectation() - score(mv).expectation()))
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
