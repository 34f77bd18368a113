//! Errors and warnings, as they appear on standard error.

use anstyle::{AnsiColor, Style};
use std::io::{self, Write};
use std::path::Path;

/// Why a command gave up. The exit status is 1.
#[derive(Debug)]
pub struct Failure {
    message: String,
    help: Option<String>,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    /// The failure to read or write `path`.
    pub fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        // The system's own words for the common causes differ from one system to the next.
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "no such file or directory".into(),
            io::ErrorKind::IsADirectory => "it is a directory".into(),
            _ => error.to_string(),
        };
        Self::new(format!("cannot {verb} `{}`: {cause}", path.display()))
    }

    /// Adds the next step.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn report(&self) {
        labelled("error", AnsiColor::BrightRed, &self.message);
        if let Some(help) = &self.help {
            labelled("help", AnsiColor::BrightCyan, help);
        }
    }
}

pub fn warn(message: &str) {
    labelled("warning", AnsiColor::Yellow, message);
}

fn labelled(label: &str, color: AnsiColor, message: &str) {
    let style = Style::new().bold().fg_color(Some(color.into()));
    tell(&format!("{style}{label}{style:#}: {message}"));
}

/// Writes a line to standard error, without its colours unless they are wanted there.
pub fn tell(text: &str) {
    // If standard error is closed, there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{text}");
}
