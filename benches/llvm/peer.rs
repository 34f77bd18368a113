//! Runs LLVM's side, and other programs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PACKAGES: &str = "apt-get install g++ time llvm-22 llvm-22-dev libzstd-dev zlib1g-dev";

/// A path for the benchmark's own files, which stay from run to run.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// The standard output and standard error of a command that must succeed.
pub fn output(command: &mut Command) -> (String, String) {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}\ntry: {PACKAGES}"));
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    assert!(output.status.success(), "{command:?} failed:\n{}", text(&output.stderr));
    (text(&output.stdout), text(&output.stderr))
}

pub fn llvm_config(arguments: &[&str]) -> Vec<String> {
    let (answer, _) = output(Command::new("llvm-config-22").args(arguments));
    answer.split_whitespace().map(Into::into).collect()
}

/// LLVM's nanoseconds a call for each query, on a triple, CPU and features.
pub fn query_times(subtarget: [&str; 3]) -> HashMap<String, f64> {
    // Built on each run, so that an edit of the source is never measured with an old program.
    static BUILD: Once = Once::new();
    let program = scratch("llvm-queries");
    BUILD.call_once(|| {
        output(
            Command::new("g++")
                .args(llvm_config(&["--cxxflags"]))
                .args(["-O2", "-DNDEBUG", &format!("{ROOT}/benches/llvm/queries.cpp"), "-o"])
                .arg(&program)
                .args(llvm_config(&["--ldflags"]))
                .arg("-Wl,--start-group")
                .args(llvm_config(&["--link-static", "--libs", "all-targets"]))
                .args(["-Wl,--end-group", "-lz", "-lzstd"]),
        );
    });
    let (report, _) = output(Command::new(program).args(subtarget));
    let pairs = report.lines().filter_map(|line| line.split_once(' '));
    pairs.map(|(name, time)| (name.into(), time.trim().parse().unwrap())).collect()
}
