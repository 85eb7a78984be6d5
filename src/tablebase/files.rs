//! Finds the table files. Each is added on its own, so that a bad one loses only itself.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use shakmaty::Chess;
use shakmaty_syzygy::{Syzygy, Tablebase};

use super::{ProbeRules, Probing, Tablebases};

impl Tablebases {
    /// Opens the tables in a list of folders, separated as in `PATH`. `notice` hears of each
    /// folder and file that cannot be used, and of how many were found.
    pub fn open(folders: &str, notice: &dyn Fn(String)) -> Self {
        // The files are read and not mapped: a mapped file that fails ends the process.
        let (mut tables, mut found) = (Tablebase::new(), 0);
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty())
        {
            let entries = fs::read_dir(&folder).inspect_err(|error| {
                notice(format!("cannot read the tablebase folder {}: {error}", folder.display()))
            });
            for path in entries.into_iter().flatten().flatten().map(|entry| entry.path()) {
                match add(&mut tables, &path) {
                    Ok(added) => found += usize::from(added),
                    Err(error) => notice(format!("skipped the table {}: {error}", path.display())),
                }
            }
        }
        notice(format!("found {found} tablebase files, of up to {} pieces", tables.max_pieces()));
        Self::new(tables)
    }
}

impl Probing {
    /// The tables that a command was given. Unlike a UCI client, it can be told no.
    pub fn for_command(folders: &str) -> Result<Self> {
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty())
        {
            let files =
                folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
            let is_table =
                |path: PathBuf| path.extension().is_some_and(|end| end == "rtbw" || end == "rtbz");
            let has_tables = files.flatten().any(|file| is_table(file.path()));
            ensure!(has_tables, "{} holds no Syzygy tables", folder.display());
        }
        let tables = Tablebases::open(folders, &|notice| eprintln!("{notice}"));
        Ok(Self { tables: Arc::new(tables), rules: ProbeRules::default() })
    }
}

/// Returns whether the file is a table at all.
fn add(tables: &mut Tablebase<Chess>, path: &Path) -> Result<bool> {
    let Some(kind) = [Chess::TBW, Chess::TBZ]
        .into_iter()
        .find(|kind| path.extension() == Some(kind.ext.as_ref()))
    else {
        return Ok(false);
    };
    ensure!(path.is_file(), "it is not a file");
    let mut magic = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut magic)?;
    ensure!(magic == kind.magic, "it does not begin as a Syzygy table does");
    tables.add_file(path)?;
    Ok(true)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn each_bad_file_and_folder_gets_a_notice_and_the_rest_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let table = |length: usize| [&Chess::TBW.magic[..], &vec![0; length - 4]].concat();
        for (name, bytes) in [
            ("KQvK.rtbw", table(80)),
            ("KRRvK.rtbw", table(70)),
            ("KPvK.rtbw", vec![0; 80]),
            ("notes.txt", vec![]),
        ] {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        let folders = std::env::join_paths([&folder.path().join("absent"), folder.path()]).unwrap();
        let notices = RefCell::new(String::new());
        Tablebases::open(folders.to_str().unwrap(), &|notice| {
            notices.borrow_mut().push_str(&notice)
        });
        for wanted in [
            "absent",
            "KRRvK.rtbw: unexpected file size",
            "KPvK.rtbw: it does not begin",
            "found 1 tablebase files, of up to 3",
        ] {
            assert!(notices.borrow().contains(wanted), "{wanted} is not in {notices:?}");
        }
    }
}
