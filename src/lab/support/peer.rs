//! Another engine, spoken to in UCI. It may judge a measurement or stand beside Farsight in one,
//! but nothing is ever fitted to what it says.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossbeam_channel::Receiver;

use crate::chess::{CastlingMode, Move, Position};

/// An engine that is silent for this long has hung, or is no engine.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Peer {
    program: PathBuf,
    child: Child,
    input: ChildStdin,
    output: Receiver<(String, Instant)>,
    /// The ratings that its `UCI_Elo` takes, if it has one.
    ratings: Option<(i32, i32)>,
}

/// What a search said: its move, and the latest centipawns for each first move of a line.
pub struct Answer {
    pub best: Move,
    pub scores: Vec<(Move, i32)>,
}

impl Peer {
    pub fn start(program: &Path) -> Result<Self> {
        let started = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.with_context(|| format!("cannot start {}", program.display()))?;
        let (input, lines) =
            child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
        let (sender, output) = crossbeam_channel::bounded(1024);
        thread::spawn(move || {
            BufReader::new(lines)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send((line, Instant::now())))
        });
        let mut peer = Self { program: program.to_owned(), child, input, output, ratings: None };
        let greeting = peer.ask("uci", "uciok")?;
        let elo = greeting.iter().find(|line| line.starts_with("option name UCI_Elo "));
        peer.ratings =
            elo.and_then(|line| number_after(line, "min").zip(number_after(line, "max")));
        peer.set("Hash", 1)?;
        Ok(peer)
    }

    pub fn set(&mut self, option: &str, value: usize) -> Result<()> {
        self.ask(&format!("setoption name {option} value {value}\nisready"), "readyok").map(drop)
    }

    /// Its nodes a second in a fresh search that lasts this long, as of its last report. Engines
    /// round their own times, so the reports are timed here.
    pub fn nodes_a_second(&mut self, fen: &str, time: Duration) -> Result<f64> {
        self.ask(&format!("ucinewgame\nposition fen {fen}\nisready"), "readyok")?;
        let sent = Instant::now();
        let said = self.listen(&format!("go movetime {}", time.as_millis()), "bestmove")?;
        let speed = |(line, heard): &(String, Instant)| {
            Some(f64::from(number_after(line, "nodes")?) / (*heard - sent).as_secs_f64())
        };
        let speed = said.iter().rev().find_map(speed).filter(|&speed| speed > 0.0);
        speed.with_context(|| format!("{} reported no nodes", self.program.display()))
    }

    /// Limits its strength to the nearest rating that it has.
    pub fn set_rating(&mut self, elo: i32) -> Result<()> {
        let (least, most) =
            self.ratings.with_context(|| format!("{} has no UCI_Elo", self.program.display()))?;
        let elo = elo.max(least).min(most);
        self.ask(&format!("setoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value {elo}\nisready"), "readyok").map(drop)
    }

    /// Searches the given moves with a line for each, or all moves if none is given.
    pub fn search(&mut self, position: &Position, depth: u8, moves: &[Move]) -> Result<Answer> {
        let only: String =
            moves.iter().map(|mv| format!(" {}", mv.uci(CastlingMode::Standard))).collect();
        let (lines, keyword) =
            (moves.len().max(1), if moves.is_empty() { "" } else { " searchmoves" });
        let commands = format!(
            "setoption name MultiPV value {lines}\nposition fen {}\ngo depth {depth}{keyword}{only}",
            position.fen()
        );
        let said = self.ask(&commands, "bestmove")?;
        let mv = |line, key| position.parse_uci(word_after(line, key)?, CastlingMode::Standard);
        let mate = |line| number_after(line, "mate").map(|moves| moves.signum() * 10_000);
        let scores = said
            .iter()
            .rev()
            .filter_map(|line| mv(line, "pv").zip(number_after(line, "cp").or(mate(line))));
        let best = said.last().and_then(|line| mv(line, "bestmove"));
        let best = best.with_context(|| {
            format!("{} gave no legal move in {}", self.program.display(), position.fen())
        })?;
        Ok(Answer { best, scores: scores.collect() })
    }

    /// The lines that it answers, up to the first that begins with `last`.
    fn ask(&mut self, commands: &str, last: &str) -> Result<Vec<String>> {
        Ok(self.listen(commands, last)?.into_iter().map(|(line, _)| line).collect())
    }

    /// The same, each with the time at which it came.
    fn listen(&mut self, commands: &str, last: &str) -> Result<Vec<(String, Instant)>> {
        let silent = || format!("{} did not answer with {last}", self.program.display());
        self.input.write_all(format!("{commands}\n").as_bytes()).with_context(silent)?;
        let mut lines: Vec<(String, Instant)> = Vec::new();
        while !lines.last().is_some_and(|(line, _)| line.starts_with(last)) {
            lines.push(self.output.recv_timeout(PATIENCE).ok().with_context(silent)?);
        }
        Ok(lines)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn word_after<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_whitespace().skip_while(|&word| word != key).nth(1)
}

fn number_after(line: &str, key: &str) -> Option<i32> {
    word_after(line, key)?.parse().ok()
}
