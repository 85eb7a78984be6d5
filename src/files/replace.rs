//! Replaces a file all at once, so that a kill or a full disk leaves the old one whole.
//!
//! The new contents go into a draft that has no name until it is complete. However the program
//! ends before that, the system takes the draft away.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use same_file::Handle;

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(bytes.as_ref())?))
}

/// Like [`write()`], for contents too large to hold in memory.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    if is_stdout(path) {
        return fill(Handle::stdout()?.as_file_mut());
    }
    if is_stream(path) {
        return fill(&mut File::options().append(true).open(path).with_context(cannot_write)?);
    }
    let mut draft = Draft::begin(path).with_context(cannot_write)?;
    fill(&mut draft.file).and_then(|()| Ok(draft.finish()?)).with_context(cannot_write)
}

pub(super) fn is_stdout(path: &Path) -> bool {
    super::is_dash(path) || ["/dev/stdout", "/dev/fd/1"].map(Path::new).contains(&path)
}

/// A device, a pipe, or a file that the shell has opened. It is appended to and never replaced.
pub(super) fn is_stream(path: &Path) -> bool {
    is_stdout(path)
        || ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|data| !data.is_file() && !data.is_dir())
}

pub(super) struct Draft {
    file: File,
    /// The file to replace, behind any symbolic link.
    target: PathBuf,
    old: Option<Metadata>,
}

impl Draft {
    pub fn begin(path: &Path) -> io::Result<Self> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if target.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // Renaming would also replace a file that is protected from writing.
        let old = match File::options().append(true).open(&target) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened?.metadata()?),
        };
        let folder = folder(&target);
        fs::metadata(folder)?;
        Ok(Self { file: tempfile::tempfile_in(folder)?, target, old })
    }

    fn finish(self) -> io::Result<()> {
        let name = |path: &Path| self.link(path).or_else(|_| self.copy(path));
        let named = tempfile::Builder::new().make_in(folder(&self.target), name)?;
        Ok(named.persist(&self.target)?)
    }

    #[cfg(target_os = "linux")]
    fn link(&self, path: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD, linkat};
        use std::os::fd::AsRawFd;

        self.inherit(&self.file)?;
        self.file.sync_all()?;
        let own_name = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        Ok(linkat(CWD, own_name, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// For systems and file systems that cannot give the draft itself a name.
    fn copy(&self, path: &Path) -> io::Result<()> {
        let (mut from, mut to) = (&self.file, File::create_new(path)?);
        let mut copy = || {
            self.inherit(&to)?;
            from.rewind()?;
            io::copy(&mut from, &mut to)?;
            to.sync_all()
        };
        copy().inspect_err(|_| drop(fs::remove_file(path)))
    }

    /// Gives a file the old one's mode, and its owner where that is allowed.
    fn inherit(&self, file: &File) -> io::Result<()> {
        let Some(old) = &self.old else { return Ok(()) };
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(file, None, Some(old.gid())));
        }
        if file.metadata()?.permissions() == old.permissions() {
            return Ok(());
        }
        file.set_permissions(old.permissions())
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_draft_shows_and_a_failed_write_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let (path, files) = (folder.path().join("kept"), || fs::read_dir(&folder).unwrap().count());
        write(&path, "old").unwrap();
        let fail = |file: &mut File| {
            file.write_all(b"new")?;
            assert!(files() == 1 || cfg!(windows));
            anyhow::bail!("the disk is full")
        };
        write_with(&path, fail).unwrap_err();
        assert_eq!((fs::read_to_string(&path).unwrap().as_str(), files()), ("old", 1));
    }

    #[cfg(unix)]
    #[test]
    fn a_replaced_file_keeps_its_mode_and_its_symbolic_link() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [path, link, copy] = ["own", "link", "copy"].map(|name| folder.path().join(name));
        write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&path, &link).unwrap();
        write(&link, "new").unwrap();
        let mut draft = Draft::begin(&path).unwrap();
        draft.file.write_all(b"new").and_then(|()| draft.copy(&copy)).unwrap();
        for path in [path, copy] {
            assert_eq!(fs::read(&path).unwrap(), b"new");
            assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
        }
        assert!(link.is_symlink());
    }
}
