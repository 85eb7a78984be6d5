//! `farsight-lab learn`: self-play and training in short rounds, for as long as it is left to run.
//!
//! Each round plays games with the newest network, and trains on them and on some earlier rounds'.
//! The trained weights follow the accidents of the latest games, so the network that plays and is
//! saved is a running average of them, polished on a few games of long searches.

mod folder;
mod gpu_args;
mod history;
mod mix;
mod polish;
mod rating;
mod state;
mod window;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::loss::Loss;
use super::optimiser::StepSize;
use super::shape_args::ShapeArgs;
use super::trainer::{GAMES_UNPACKED, Trainer};
use crate::eval::Evaluation;
use crate::eval::nnue::Network;
use crate::lab::games::gpu::GpuGames;
use crate::lab::games::player::Player;
use crate::lab::games::records::{Appender, Collection, Labeller};
use crate::lab::games::selfplay::Starts;
use crate::lab::games::{Runner, SelfPlay, Venue, Work};
use crate::lab::gpu::Card;
use crate::lab::support::{fraction, nodes, seed};
use crate::progress::say;
use crate::tablebase::Probing;
use folder::Folder;
use gpu_args::GpuArgs;
use history::Round;
use mix::Pass;
use state::LearnState;

/// A round is undone if it leaves the loss this many times what it was.
const BLOW_UP: f64 = 2.0;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder for network.nnue, progress.svg and the recent games; the same command resumes
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Start from this network instead of the embedded one
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Stop once a round ends after this many hours [default: never]
    #[arg(long, value_parser = hours)]
    hours: Option<f64>,
    /// Stop once the folder has seen this many rounds [default: never]
    #[arg(long)]
    rounds: Option<u64>,
    /// Folders of Syzygy tables, whose results then label the positions that they hold
    #[arg(long, value_name = "PATH")]
    syzygy: Option<String>,
    #[command(flatten)]
    shape: ShapeArgs,
    /// Games in a round
    #[arg(long, default_value_t = 8000, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    games: u64,
    /// No iteration starts after this many nodes
    #[arg(long, default_value_t = 200, value_parser = nodes())]
    nodes: u64,
    #[command(flatten)]
    starts: Starts,
    /// The rounds whose games are kept
    #[arg(long, default_value_t = 32, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    window: u64,
    /// How many rounds train on each game
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u64).range(1..=1000))]
    reuse: u64,
    /// Positions for each step
    #[arg(long, default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,
    /// The step size; it falls with the square root of the positions learned beyond 100 million
    #[arg(long, default_value_t = 0.0002, value_parser = fraction)]
    rate: f32,
    /// The running average reaches back over this share of the positions learned
    #[arg(long, default_value_t = 0.1, value_parser = fraction)]
    average: f32,
    /// The λ of TD(λ): how much each later score in the game counts against the one before it
    #[arg(long, default_value_t = 0.55, value_parser = fraction)]
    lambda: f32,
    /// How much the result counts in the target
    #[arg(long, default_value_t = 0.02, value_parser = fraction)]
    result_weight: f32,
    /// The same in endings
    #[arg(long, default_value_t = 0.15, value_parser = fraction)]
    ending_result_weight: f32,
    #[command(flatten)]
    polish: polish::Args,
    #[command(flatten)]
    rating: rating::Args,
    /// Fixes the games, together with the network that plays them
    #[arg(long, default_value_t = 1, value_parser = seed())]
    seed: u64,
    #[command(flatten)]
    venue: Venue,
    #[command(flatten)]
    gpu: GpuArgs,
}

impl Args {
    fn games_of(&self, network: &Network, nodes: u64) -> SelfPlay {
        self.starts.games(self.seed ^ u64::from(network.checksum()) ^ nodes << 32, nodes)
    }
}

fn hours(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&hours| hours >= 0.0).ok_or("it must be a number, 0 or more")
}

pub fn run(args: &Args) -> Result<()> {
    let started = Instant::now();
    let labeller = Labeller {
        lambda: args.lambda,
        result_weight: args.result_weight,
        ending_result_weight: args.ending_result_weight,
        tablebases: args.syzygy.as_deref().map(Probing::for_command).transpose()?,
    };
    let card = args.gpu.card()?;
    let folder =
        Folder::open(&args.out, args.from.as_deref(), |shape| args.shape.applied_to(shape))?;
    let mut state = folder.resume(args.seed)?;
    state.grow_to(args.shape.applied_to(state.shape())?, args.seed)?;
    say!(
        "From {:.1} million positions, with {}",
        state.header.positions as f64 / 1e6,
        state.shape()
    );

    let (network, trainer) = (state.network()?.into(), Trainer::new(args.venue.threads.count())?);
    let mut learner =
        Learner { args, folder, state, network, labeller, trainer, card, gpu_games: None };
    learner.polish()?;
    learner.folder.save(&learner.state, &learner.network)?;
    learner.gpu_games = learner.card.as_ref().map(|card| {
        let (network, at_once) = (Arc::clone(&learner.network), args.gpu.gpu_games as usize);
        let games = args.games_of(&network, args.nodes);
        GpuGames::start(card, &games, network, at_once, args.games as usize)
    });
    while args.rounds.is_none_or(|rounds| learner.state.header.round < rounds)
        && args.hours.is_none_or(|hours| started.elapsed().as_secs_f64() < 3600.0 * hours)
    {
        learner.round()?;
    }
    say!("The network is {}", learner.folder.network().display());
    Ok(())
}

struct Learner<'a> {
    args: &'a Args,
    folder: Folder,
    state: LearnState,
    /// The state's average, polished.
    network: Arc<Network>,
    labeller: Labeller,
    trainer: Trainer,
    card: Option<Card>,
    gpu_games: Option<GpuGames>,
}

impl Learner<'_> {
    fn round(&mut self) -> Result<()> {
        let (args, number, started) = (self.args, self.state.header.round, Instant::now());
        self.play()?;
        let polish_games = self.play_for_polish()?;
        let playing = started.elapsed();

        let due = Vec::from_iter(window::due(number, args.window, args.reuse));
        let games = self.folder.window.games(&due, args.venue.threads.count())?;
        let fresh = Vec::from_iter(self.folder.window.places_of(number, &games));
        let positions = self.trainer.count(&games, &fresh)?
            + self.trainer.count(&polish_games, &Vec::from_iter(0..polish_games.len()))?;
        // Some of the new games judge the round.
        let judges = games.read(&fresh[..fresh.len().min(GAMES_UNPACKED)])?;
        let probe = self.trainer.unpack(&judges, &self.labeller, &self.state.shape());
        let loss = self.trainer.loss(&self.state.average, &probe).mean();
        let before = self.state.optimiser.clone();
        let training_loss = self.train(&games)?.mean();
        // A loss that is not a number fails this test too.
        if self.trainer.loss(&self.state.optimiser.weights, &probe).mean() <= BLOW_UP * loss {
            self.state.accept(positions, args.average);
        } else {
            eprintln!("Round {} is undone, since its loss blew up; the rate is halved", number + 1);
            self.state.undo(before);
        }
        self.polish()?;
        let training = started.elapsed() - playing;
        for notice in self.labeller.tablebases.iter().flat_map(|it| it.tables.take_notices()) {
            eprintln!("{notice}");
        }

        let players = [&self.network, self.folder.start()].map(player);
        let elo = args.rating.after_round(number + 1, &players, args.venue.threads.count())?;
        let round = Round { positions: self.network.positions(), loss, training_loss, elo };
        say!(
            "round {}: {round}; played {:.0} s, trained {:.0} s",
            number + 1,
            playing.as_secs_f64(),
            training.as_secs_f64()
        );
        self.state.header.history.push(round);
        self.folder.save(&self.state, &self.network)?;
        let polish_window = args.polish.polish_window;
        self.folder.polish_window.drop_before((number + 1).saturating_sub(polish_window))?;
        self.folder.window.drop_before((number + 1).saturating_sub(args.window))
    }

    /// Plays those games of this round that a killed run has not played already.
    fn play(&self) -> Result<()> {
        let (args, round) = (self.args, self.state.header.round);
        let (mut file, mut jobs) = self.folder.window.append_to(round, args.games)?;
        let Some(games) = &self.gpu_games else {
            return self.self_play(args.nodes, jobs, &mut file, "shards");
        };
        games.play_with(Arc::clone(&self.network));
        jobs.try_for_each(|_| file.append(&games.next()?))
    }

    /// The same for the games of long searches, which the card does not play.
    fn play_for_polish(&self) -> Result<Collection> {
        let (args, window) = (&self.args.polish, &self.folder.polish_window);
        if args.polish_games > 0 {
            let (mut file, jobs) = window.append_to(self.state.header.round, args.polish_games)?;
            self.self_play(args.polish_nodes, jobs, &mut file, "polish-shards")?;
        }
        window.games(&[self.state.header.round], 1)
    }

    fn self_play(
        &self,
        nodes: u64,
        jobs: Range<u64>,
        file: &mut Appender,
        shards: &str,
    ) -> Result<()> {
        let (args, network) = (self.args, &self.network);
        let runner = Runner::new(player(network), &args.venue, &args.out.join(shards));
        runner.run(&Work::SelfPlay(args.games_of(network, nodes)), jobs, |game| file.append(&game))
    }

    /// Only whole rounds count, so that a run that was killed comes to the same network.
    fn polish(&mut self) -> Result<()> {
        let Self { args, state, labeller, trainer, card, .. } = self;
        let done = state.header.round;
        let rounds = Vec::from_iter(done.saturating_sub(args.polish.polish_window)..done);
        let games = self.folder.polish_window.games(&rounds, args.venue.threads.count())?;
        let weights = polish::polished(&state.average, &games, labeller, trainer, card.as_ref())?;
        self.network = weights.quantise(state.header.positions)?.into();
        Ok(())
    }

    fn train(&mut self, games: &Collection) -> Result<Loss> {
        let args = self.args;
        // Large steps on the few games of a new window would wipe out what earlier ones taught.
        let filled =
            (games.len() as f32 / (args.games * args.reuse.min(args.window)) as f32).min(1.0);
        let step = StepSize { rate: filled * self.state.rate(args.rate), decay: 0.0 };

        let Self { state, trainer, labeller, card, .. } = self;
        let pass = Pass::new(games, labeller, state.shape(), args.seed ^ state.header.round);
        pass.train(trainer, card.as_ref(), &mut state.optimiser, args.batch as usize, |_| step)
    }
}

fn player(network: &Arc<Network>) -> Player {
    Player { evaluation: Evaluation::Neural(Arc::clone(network)), ..Player::default() }
}
