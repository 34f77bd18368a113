//! Writes a command's result to standard output, or to what `-o` names.
//!
//! Nothing that was there is lost by accident: a file is replaced all at once, a descriptor such as
//! `/dev/stdout` is written where it stands, and the input is never the output.

mod destination;

use crate::args::Output;
use crate::failure::{Failure, Result};
use destination::Destination;
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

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
    /// The path to write, unless the result goes to standard output.
    fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !is_dash(path))
    }

    /// Fails if writing would change `input`, which is a path or `-` for standard input.
    pub fn check_is_not(&self, input: &Path) -> Result<()> {
        let read = if is_dash(input) { stream_identity(Handle::stdin()) } else { identity(input) };
        let written = self.file().map_or_else(|| stream_identity(Handle::stdout()), identity);
        if read.is_none() || read != written {
            return Ok(());
        }
        let name = self.file().filter(|_| is_dash(input)).unwrap_or(input);
        let message = format!("`{}` is both the input and the output", name.display());
        Err(Failure::new(message).help("give `-o` another file"))
    }

    pub fn write(&self, text: &str) -> Result<()> {
        let Some(path) = self.file() else { return print(io::stdout().lock(), text.as_bytes()) };
        let written = Destination::of(path).and_then(|destination| match destination {
            Destination::Stream(mut stream) => unless_closed(stream.write_all(text.as_bytes())),
            Destination::File(file) => replace(&file, text),
        });
        written.map_err(|error| Failure::io("write", path, &error))
    }
}

fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// Which regular file `path` is. A terminal may well be both read and written.
fn identity(path: &Path) -> Option<Handle> {
    // A handle opens its file, and opening a named pipe would wait for its other end.
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Which regular file a standard stream is redirected to.
fn stream_identity(stream: io::Result<Handle>) -> Option<Handle> {
    stream.ok().filter(|stream| stream.as_file().metadata().is_ok_and(|it| it.is_file()))
}

/// Writes a file beside `path` and renames it, so that `path` is never left half written.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let permissions = fs::metadata(path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(|old| old.readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    // tempfile's own files are private to their owner. This one gets what the umask allows.
    let mut new = tempfile::Builder::new()
        .prefix(".regdef-")
        .make_in(destination::folder_of(path), |name| File::create_new(name))?;
    let file = new.as_file_mut();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    Ok(new.into_temp_path().persist(path)?)
}
