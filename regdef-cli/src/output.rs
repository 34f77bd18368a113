//! Writes results to standard output, or to a file all at once.

use crate::args::Output;
use crate::failure::{Failure, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub fn print(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    unless_closed(stdout.write_all(bytes).and_then(|()| stdout.flush()))
        .map_err(|error| Failure::new(format!("cannot write to standard output: {error}")))
}

fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

impl Output {
    fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// Fails if writing would destroy `input`.
    pub fn check_is_not(&self, input: &Path) -> Result<()> {
        match (self.file().map(fs::canonicalize), fs::canonicalize(input)) {
            (Some(Ok(output)), Ok(resolved)) if output == resolved && output.is_file() => {
                let message = format!("`{}` is both the input and the output", input.display());
                Err(Failure::new(message).help("give `-o` another file"))
            }
            _ => Ok(()),
        }
    }

    pub fn write(&self, text: &str) -> Result<()> {
        match self.file() {
            Some(path) => replace(path, text).map_err(|error| Failure::io("write", path, &error)),
            None => print(io::stdout().lock(), text.as_bytes()),
        }
    }
}

/// Writes a file beside `path` and renames it, so that `path` is never left half written.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        // Renaming over a device or a pipe would remove it.
        Some(old) if !old.is_file() => return unless_closed(fs::write(path, text)),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    // A link stays a link: its target is what changes.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let (temporary, mut file) = create_beside(&path)?;
    let written = existing
        .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(text.as_bytes()))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&temporary, &path)).inspect_err(|_| {
        let _ = fs::remove_file(&temporary);
    })
}

fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0;
    loop {
        let temporary =
            path.with_file_name(format!(".regdef-{}-{attempt}.tmp", std::process::id()));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|file| (temporary, file)),
        }
    }
}
