//! Finds what the path after `-o` leads to.
//!
//! Links are followed one at a time, since `fs::canonicalize` goes wrong at both ends. It fails if
//! the last link's target does not exist yet. And it goes too far with `/dev/stdout`: past
//! `/proc/self/fd/1`, to the name of the log that the shell has open, which must not be replaced.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

pub enum Destination {
    /// A regular file, which may not exist yet. The path is no link, so links stay links.
    File(PathBuf),
    /// A descriptor, device or pipe, which is written where it stands.
    Stream(File),
}

impl Destination {
    pub fn of(given: &Path) -> io::Result<Self> {
        let mut path = given.to_owned();
        for _ in 0..=MAX_LINKS {
            let folder = fs::canonicalize(folder_of(&path))?;
            #[cfg(unix)]
            if let Some(stream) = descriptor::open(&folder, &path)? {
                return Ok(Self::Stream(stream));
            }
            if !path.is_symlink() {
                return Self::at_end(given, path);
            }
            path = folder.join(fs::read_link(&path)?);
        }
        Err(io::Error::other(format!("its links form a loop, or a chain of more than {MAX_LINKS}")))
    }

    /// What lies at `end`, to which the links of `given` lead.
    fn at_end(given: &Path, end: PathBuf) -> io::Result<Self> {
        // Asking about `given` lets the system refuse a link that it would not follow itself.
        match fs::metadata(given) {
            // Renaming over a device or a pipe would remove it.
            Ok(found) if !found.is_file() => File::create(given).map(Self::Stream),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(Self::File(end)),
        }
    }
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(unix)]
mod descriptor {
    use std::fs::{self, File};
    use std::io;
    use std::os::fd::{BorrowedFd, RawFd};
    use std::path::Path;

    /// The descriptor that `path` names, if it names one. `folder` holds it, and has no links.
    pub fn open(folder: &Path, path: &Path) -> io::Result<Option<File>> {
        let is_in_proc = folder.starts_with("/proc") && folder.ends_with("fd");
        let number = path.file_name().and_then(|name| name.to_str()?.parse::<RawFd>().ok());
        let Some(number) = number.filter(|_| is_in_proc || folder == Path::new("/dev/fd")) else {
            return Ok(None);
        };
        if is_in_proc && !folder.starts_with(fs::canonicalize("/proc/self")?) {
            // Another process's position cannot be shared, but its file can be added to.
            return File::options().append(true).open(path).map(Some);
        }
        // Only an open descriptor has an entry.
        fs::symlink_metadata(path)?;
        // Opening the entry would give a position of its own on Linux, and whoever wrote to the
        // descriptor next would overwrite the result. A duplicate shares the position.
        // SAFETY: the descriptor is open, and no other thread runs that could close it.
        let descriptor = unsafe { BorrowedFd::borrow_raw(number) };
        Ok(Some(descriptor.try_clone_to_owned()?.into()))
    }
}
