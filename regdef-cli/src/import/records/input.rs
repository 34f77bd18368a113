//! Reads the input, and says what it is if it is not TableGen's JSON.

use super::{Records, encoding};
use crate::import::error::{Result, with_help};
use serde_json::error::Category;
use std::fmt;
use std::io::{BufReader, Cursor, Read};

/// How much of a file is looked at to tell its kind.
const START_BYTES: u64 = 1 << 16;

const HOW: &str = "run `llvm-tblgen -I LLVM/include --dump-json Target.td -o target.json`, and \
                   import `target.json`";

/// Reads the whole of `input`, holding only what is kept.
pub fn read(input: impl Read) -> Result<Records> {
    let unreadable = |error: &dyn fmt::Display| format!("cannot read the input: {error}");
    let mut input = encoding::utf8(input).map_err(|error| unreadable(&error))?;
    let mut start = Vec::new();
    input.by_ref().take(START_BYTES).read_to_end(&mut start).map_err(|error| unreadable(&error))?;
    if let Some(cause) = why_not_json(&String::from_utf8_lossy(&start)) {
        return Err(with_help(cause, HOW));
    }

    let input = BufReader::new(Cursor::new(start).chain(input));
    serde_json::from_reader(input).map_err(|error| match error.classify() {
        Category::Io => unreadable(&error),
        Category::Eof => with_help(
            "the JSON stops before its end",
            "check that `llvm-tblgen` finished, and that the whole file was copied",
        ),
        Category::Syntax => with_help(&format!("this is not valid JSON: {error}"), HOW),
        Category::Data => with_help("this JSON is not a dump of TableGen's records", HOW),
    })
}

/// Tells what a file is that cannot be JSON, by how it starts.
fn why_not_json(start: &str) -> Option<&'static str> {
    let starts_line = |word| start.lines().any(|line| line.trim_start().starts_with(word));
    match start.trim_start().chars().next() {
        Some('{' | '[') => None,
        None => Some("the input is empty"),
        _ if start.starts_with("------------- Classes") => {
            Some("this is `llvm-tblgen`'s plain list of records, not its JSON")
        }
        _ if start.contains("register_file!") => Some("this is a Rust file, not JSON"),
        _ if ["include ", "def ", "class ", "let ", "foreach "].into_iter().any(starts_line) => {
            Some("this is TableGen source, not JSON")
        }
        _ => Some("this is not JSON"),
    }
}
