//! The score sheet: the game's moves, players and clocks, kept as PGN so that it can be resumed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::chess::{Color, Game, Move};
use crate::console::side_name;
use crate::files::{Kind, Output};
use crate::pgn::{self, Annotated, PgnEntry, PgnGame};
use crate::request::{TimeControl, read_clock_face};

const ENGINE: &str = "Farsight";

pub struct Sheet {
    pub record: PgnGame,
    pub path: PathBuf,
    pub human: Color,
    pub control: Option<TimeControl>,
}

impl Sheet {
    pub fn new(
        opening: &Game,
        human: Color,
        control: Option<TimeControl>,
        elo: Option<u16>,
        path: Option<PathBuf>,
    ) -> Result<Self> {
        let now = chrono::Local::now();
        let dated = || unused_name(now.format("farsight-%Y%m%d-%H%M%S.pgn").to_string().as_ref());
        let path = path.unwrap_or_else(dated);
        ensure!(
            !path.exists(),
            "{} exists; go on with it by --resume, or choose another name",
            path.display()
        );
        let moves = opening.moves().iter().flatten().copied();
        let mut record = PgnGame::new("Casual game", opening.start().clone(), moves, None);
        record.set_tag("Date", &now.format("%Y.%m.%d").to_string());
        record.set_tag(side_name(human), "Player");
        if let Some(control) = control {
            record.set_tag("TimeControl", &control.to_string());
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
            let control = record.tag("TimeControl").and_then(TimeControl::in_seconds);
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
        self.control.map(|control| noted.and_then(read_clock_face).unwrap_or(control.base))
    }

    pub fn add(&mut self, mv: Move, spent: Duration) {
        let clock = self.clock(self.record.game().position().turn()).zip(self.control);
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

/// `game.pgn` if no file has that name, or else the first of `game-2.pgn` and so on that is free.
pub fn unused_name(path: &Path) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}.pgn"));
        path.with_file_name(name)
    };
    std::iter::once(path.to_owned())
        .chain((2..).map(numbered))
        .find(|it| !it.exists())
        .unwrap_or_default()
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
