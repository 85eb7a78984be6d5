//! The files of a run of `learn`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::history;
use super::state::{FORMAT, LearnState};
use super::window::ReplayWindow;
use crate::eval::nnue::{Network, Shape};
use crate::files;
use crate::lab::network::checkpoint::MAX_FILE_BYTES;
use crate::lab::support::lock_folder;

pub struct Folder {
    path: PathBuf,
    /// The network that the run began with, against which it measures itself.
    start: Arc<Network>,
    pub window: ReplayWindow,
    pub polish_window: ReplayWindow,
    _lock: File,
}

impl Folder {
    /// A new run begins with `from`, unless `check` refuses its shape.
    pub fn open(
        path: &Path,
        from: Option<&Path>,
        check: impl Fn(Shape) -> Result<Shape>,
    ) -> Result<Self> {
        let mut start = Network::load_or_embedded(from)?;
        let (_lock, kept) = (lock_folder(path)?, path.join("start.nnue"));
        if kept.exists() {
            let asked = std::mem::replace(&mut start, Network::load(&kept)?);
            // The embedded network is replaced by newer ones, so only --from must still agree.
            ensure!(
                from.is_none() || asked.to_bytes() == start.to_bytes(),
                "{} holds a run that began with another network; leave out --from to go on with it, \
                 or choose another folder",
                path.display()
            );
        } else {
            let foreign =
                ["network.nnue", "checkpoint"].into_iter().find(|it| path.join(it).exists());
            if let Some(name) = foreign {
                anyhow::bail!(
                    "{} holds a {name} that `learn` did not make; choose another folder",
                    path.display()
                );
            }
            LearnState::new(&start, 0, 0)?.grow_to(check(*start.shape())?, 0)?;
            files::write(&kept, start.to_bytes())?;
        }
        Ok(Self {
            path: path.to_owned(),
            start,
            window: ReplayWindow::open(path.join("window"))?,
            polish_window: ReplayWindow::open(path.join("polish"))?,
            _lock,
        })
    }

    pub fn start(&self) -> &Arc<Network> {
        &self.start
    }

    pub fn network(&self) -> PathBuf {
        self.path.join("network.nnue")
    }

    /// Goes on from the checkpoint; if that is lost, from the newest network; else from the start.
    pub fn resume(&self, seed: u64) -> Result<LearnState> {
        let path = self.path.join("checkpoint");
        if path.exists() {
            let cannot = || format!("cannot resume from {}", path.display());
            let bytes = files::read(&path, MAX_FILE_BYTES).with_context(cannot)?;
            match LearnState::from_bytes(&bytes).with_context(cannot) {
                Ok(state) => return Ok(state),
                // A sound file of another kind or version is somebody's work.
                Err(error)
                    if files::checked(&bytes).is_ok() && FORMAT.check_header(&bytes).is_err() =>
                {
                    return Err(error);
                }
                Err(error) => eprintln!("{error:#}; going on from the network alone"),
            }
        }
        match self.network().exists() {
            true => {
                LearnState::new(&*Network::load(&self.network())?, self.window.next_round()?, seed)
            }
            false => LearnState::new(&self.start, 0, seed),
        }
    }

    pub fn save(&self, state: &LearnState, network: &Network) -> Result<()> {
        files::write(&self.path.join("checkpoint"), state.to_bytes()?)?;
        files::write(&self.network(), network.to_bytes())?;
        let rounds = &state.header.history;
        files::write(&self.path.join("progress.csv"), history::table(rounds))?;
        files::write(
            &self.path.join("progress.svg"),
            history::plot(self.start.positions(), rounds)?,
        )
    }
}
