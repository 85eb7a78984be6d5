//! The score sheet: the game's moves, players and clocks, kept as PGN so that it can be resumed.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::chess::{Color, Game, Move, Position};
use crate::console::side_name;
use crate::files::{Kind, Output};
use crate::pgn::{self, Annotated, PgnEntry, PgnGame};

const ENGINE: &str = "Farsight";

#[derive(Clone, Copy, Debug)]
pub struct TimeControl {
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    fn parse(text: &str, base_unit: f64) -> Option<Self> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        Some(Self {
            base: seconds(base, base_unit).filter(|base| !base.is_zero())?,
            increment: seconds(increment, 1.0)?,
        })
    }
}

/// At most a month, which keeps all sums of times in range.
fn seconds(text: &str, unit: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()? * unit)
        .ok()
        .filter(|time| time.as_secs() <= 31 * 24 * 3600)
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text, 60.0).ok_or("the form is MINUTES or MINUTES+SECONDS, such as 5+3")
    }
}

pub struct Sheet {
    pub record: PgnGame,
    pub path: PathBuf,
    pub human: Color,
    pub control: Option<TimeControl>,
}

impl Sheet {
    pub fn new(
        start: Position,
        human: Color,
        control: Option<TimeControl>,
        elo: Option<u16>,
        path: Option<PathBuf>,
    ) -> Result<Self> {
        let now = chrono::Local::now();
        let path =
            path.unwrap_or_else(|| now.format("farsight-%Y%m%d-%H%M%S.pgn").to_string().into());
        ensure!(
            !path.exists(),
            "{} exists; go on with it by --resume, or choose another name",
            path.display()
        );
        let mut record = PgnGame::new("Casual game", start, [], None);
        record.set_tag("Date", &now.format("%Y.%m.%d").to_string());
        record.set_tag(side_name(human), "Player");
        if let Some(TimeControl { base, increment }) = control {
            record.set_tag(
                "TimeControl",
                &format!("{}+{}", base.as_secs_f64(), increment.as_secs_f64()),
            );
        }
        if let Some(elo) = elo {
            record.set_tag(&format!("{}Elo", side_name(!human)), &elo.to_string());
        }
        Ok(Self { record, path, human, control })
    }

    pub fn resume(path: &Path) -> Result<Self> {
        let read = || {
            let record = only_game(path)?;
            let human =
                Color::ALL.into_iter().find(|&side| record.tag(side_name(!side)) == Some(ENGINE));
            let control = record.tag("TimeControl").and_then(|text| TimeControl::parse(text, 1.0));
            anyhow::Ok(Self {
                human: human.context("neither of its players is Farsight")?,
                record,
                path: path.to_owned(),
                control,
            })
        };
        read().with_context(|| format!("cannot resume {}", path.display()))
    }

    pub fn save(&self) -> Result<()> {
        Output::check(&self.path, Kind::Pgn, None::<&Path>)?.write(self.record.to_string())
    }

    /// The engine's rating, unless it plays at full strength.
    pub fn elo(&self) -> Option<u16> {
        self.record.tag(&format!("{}Elo", side_name(!self.human)))?.parse().ok()
    }

    pub fn game(&self) -> Game {
        let mut game = Game::new(self.record.start.clone());
        self.record.moves.iter().for_each(|entry| game.play_or_pass(entry.mv));
        game
    }

    /// A side's moves, each with its place in the game.
    fn moves_of(&self, side: Color) -> impl Iterator<Item = (usize, &Annotated)> {
        self.record
            .moves
            .iter()
            .enumerate()
            .skip(usize::from(side != self.record.start.turn()))
            .step_by(2)
    }

    /// A side's time as its last move left it.
    pub fn clock(&self, side: Color) -> Option<Duration> {
        let noted = self.moves_of(side).filter_map(|(_, entry)| entry.command("clk")).last();
        let parse = |text: &str| {
            text.rsplit(':').zip([1.0, 60.0, 3600.0]).map(|(part, unit)| seconds(part, unit)).sum()
        };
        self.control.map(|control| noted.and_then(parse).unwrap_or(control.base))
    }

    pub fn add(&mut self, mv: Move, spent: Duration) {
        let clock = self.clock(self.game().position().turn()).zip(self.control);
        let left = clock.map(|(before, control)| before.saturating_sub(spent) + control.increment);
        let comments =
            left.map(|left| format!("[%clk {}]", clock_face(left)).into()).into_iter().collect();
        self.record.moves.push(Annotated { comments, ..mv.into() });
    }

    /// Takes back the person's last move and the reply. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let last = self.moves_of(self.human).last().map(|(ply, _)| ply);
        last.inspect(|&ply| self.record.moves.truncate(ply)).is_some()
    }
}

/// Saving writes the game alone, so a file that holds more is refused.
fn only_game(path: &Path) -> Result<PgnGame> {
    ensure!(path.metadata()?.is_file(), "it is not a file");
    let mut reader = pgn::Reader::open(path, &pgn::ReadArgs::default())?;
    match (reader.next_entry()?, reader.next_entry()?) {
        (Some(PgnEntry::Game(game)), None) => Ok(*game),
        (Some(PgnEntry::Refused { reason, .. }), _) => bail!(reason),
        (_, None) => bail!("it holds no game"),
        _ => bail!("it holds several games or a note, and saving would lose them"),
    }
}

pub fn clock_face(time: Duration) -> String {
    let seconds = time.as_secs();
    format!(
        "{}:{:02}:{:02}.{}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        time.subsec_millis() / 100
    )
}
