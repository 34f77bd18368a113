//! Runs a script on a map in headless Chromium.

use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Chromium must reach for no network of its own accord.
const FLAGS: [&str; 10] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1400,900",
    "--virtual-time-budget=60000",
    "--dump-dom",
];

pub fn regdef(args: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_regdef"));
    succeed(command.args(args).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files")))
}

/// Opens the map of `source`, which flags may follow, at `fragment`, and gives what `steps` return.
/// They are the body of an async function that can use `helpers.js`. Any error or request of the
/// page fails the test.
pub fn visit(source: &str, fragment: &str, steps: &str) -> Value {
    let helpers = include_str!("helpers.js");
    let script = format!("<script>{{ {helpers} report(async () => {{ {steps} }}); }}</script>");
    let args: Vec<_> = ["map", "-o", "-"].into_iter().chain(source.split(' ')).collect();
    let page = regdef(&args).replacen("</head>", &(script + "</head>"), 1);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.html");
    fs::write(&path, page).unwrap();

    let mut command = Command::new(find_chromium());
    command.args(FLAGS).args(is_root(&path).then_some("--no-sandbox"));
    command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let dom = succeed(command.arg(format!("file://{}#{fragment}", path.display())));
    let report =
        dom.split_once("<body><output>").and_then(|(_, rest)| rest.split_once("</output>"));
    let mut report: Value = serde_json::from_str(report.expect("the steps should end").0).unwrap();
    assert_eq!(report["problems"], json!([]));
    report["found"].take()
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn find_chromium() -> PathBuf {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let mut paths =
        names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    paths.find(|path| path.is_file()).expect("this test needs `chromium` on PATH")
}

/// Chromium's sandbox refuses to run as root. A file that we just made tells who we are.
#[cfg(unix)]
fn is_root(own_file: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&fs::metadata(own_file).unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}
