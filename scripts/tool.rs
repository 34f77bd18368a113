//! Runs a program for the scripts that record its answers.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

/// The output and the errors of `tool`. A refusal is an answer too, but a crash is not.
pub fn run(tool: &str, arguments: &[&str], input: &str) -> (String, String) {
    let mut child = Command::new(tool)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {tool}: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    });
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.code().is_some(), "{tool} {arguments:?} crashed:\n{errors}");
    (out, errors)
}
