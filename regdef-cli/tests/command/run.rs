//! Runs the command.

use std::io::Write;
use std::process::{Command, Output, Stdio};

/// The folder of the sample files, in which the command runs.
pub const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files");

/// What one run did.
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The command, with no setting of this machine that would colour its output.
pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_regdef"));
    command.args(args).current_dir(FILES).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

pub fn regdef(args: &[&str]) -> Run {
    command(args).output().unwrap().into()
}

/// Runs it with `input` on standard input.
pub fn piped(input: impl AsRef<[u8]>, args: &[&str]) -> Run {
    let mut child = command(args).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    child.wait_with_output().unwrap().into()
}

/// A sample file, with the same line ends however it was checked out.
pub fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{FILES}/{name}")).unwrap().replace("\r\n", "\n")
}

/// Command lines and what they print, as in a terminal. No argument may hold a space.
pub fn transcript(lines: &[&str]) -> String {
    let entry = |line: &&str| {
        let Run { status, stdout, stderr } = regdef(&line.split_whitespace().collect::<Vec<_>>());
        let stderr: String =
            stderr.lines().map(|line| format!("! {line}").trim_end().to_owned() + "\n").collect();
        format!("$ regdef {line}\n{stderr}{stdout}[exit {}]\n", status.unwrap())
    };
    lines.iter().map(entry).collect::<Vec<_>>().join("\n")
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    /// The output of a run that must succeed.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// Asserts that the input was refused, with a message that holds `words`.
    #[track_caller]
    pub fn assert_refused(self, words: &str) {
        assert_eq!((self.status, &*self.stdout), (Some(1), ""), "{}", self.stderr);
        assert!(self.stderr.contains(words), "{}", self.stderr);
    }
}
