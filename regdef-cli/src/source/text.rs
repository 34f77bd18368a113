//! Reads a source as rustc would.

use super::position::Position;
use crate::failure::{Failure, Result};
use regdef_compiler::diagnostics::did_you_mean;
use regdef_targets::SOURCES;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Far more than any block within the compiler's limits. It ends the reading of an endless stream.
const MAX_BYTES: u64 = 256 << 20;

/// The text of a Rust file.
pub struct Source {
    /// What messages call it.
    pub path: String,
    /// It has no byte-order mark, and its lines end in a line feed alone.
    pub text: String,
    pub position: Position,
}

/// The names of the shipped targets.
pub fn target_names() -> Vec<&'static str> {
    SOURCES.iter().map(|(name, _)| *name).collect()
}

impl Source {
    /// Reads a shipped target, standard input or a file. `./arm` is a file, and `arm` the target.
    pub fn read(path: &Path) -> Result<Self> {
        if let Some((name, text)) = SOURCES.iter().find(|(name, _)| path.as_os_str() == *name) {
            let path = format!("{name}/registers.rs");
            return Self::decode(path, Position::of_target(name), text.as_bytes());
        }
        let is_stdin = path == Path::new("-");
        let bytes = if is_stdin {
            read_all(io::stdin())
        } else if path.is_dir() {
            Err(io::ErrorKind::IsADirectory.into())
        } else {
            File::open(path).and_then(read_all)
        };
        let bytes = bytes.map_err(|error| {
            let targets = target_names();
            let help = did_you_mean(&path.to_string_lossy(), targets.iter().copied());
            Failure::io("read", path, &error).help(help.unwrap_or_else(|| {
                format!("give a Rust file, or a shipped target: {}", super::quoted(targets))
            }))
        })?;
        if is_stdin {
            return Self::decode("<stdin>".into(), Position::default(), &bytes);
        }
        Self::decode(path.display().to_string(), Position::of_file(path), &bytes)
    }

    fn decode(path: String, position: Position, bytes: &[u8]) -> Result<Self> {
        let not_utf8 = |found: &str| {
            Failure::new(format!("`{path}` {found}")).help("save it as UTF-8, which Rust requires")
        };
        // A byte-order mark, or else the high bytes of the first two characters.
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..] = bytes {
            return Err(not_utf8("is UTF-16"));
        }
        let text = str::from_utf8(bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|byte| *byte == b'\n').count();
            not_utf8(&format!("is not UTF-8: line {line} has a byte of another encoding"))
        })?;
        // To rustc such a file is one line, which its first comment would swallow.
        if text.trim_end().contains('\r') && !text.contains('\n') {
            let failure =
                Failure::new(format!("`{path}` ends its lines with a carriage return alone"));
            return Err(failure.help("save it with LF or CRLF line ends, which Rust requires"));
        }
        let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        // A script's first line need not be made of Rust's tokens. `#![..]` is an attribute.
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text.replace_range(..2, "//");
        }
        Ok(Self { path, text, position })
    }

    /// The file and line of a token.
    pub fn place(&self, token: proc_macro2::Span) -> String {
        format!("{}:{}", self.path, token.start().line)
    }

    /// The error to give if this is the wrong kind of file altogether.
    pub(super) fn other_language(&self) -> Option<Failure> {
        let starts_like_tablegen = |line: &str| line.starts_with("include \"");
        let is_in = |language| Failure::new(format!("`{}` is {language}, not Rust", self.path));
        if self.path.ends_with(".td") || self.text.lines().any(starts_like_tablegen) {
            let help = "run `llvm-tblgen --dump-json` on it, and `regdef import` on the result";
            Some(is_in("TableGen").help(help))
        } else if self.text.strip_prefix('{').is_some_and(|rest| rest.trim().starts_with('"')) {
            let help = "if `llvm-tblgen --dump-json` wrote it, `regdef import` turns it into Rust";
            Some(is_in("JSON").help(help))
        } else {
            None
        }
    }
}

fn read_all(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}
