//! Holds today's crates to what each release promised: its API, its targets' names, and the values
//! that it stored.
//!
//! A release is a folder in `releases/`, which `record` makes by running that release's own code.
//! `.ci/released` builds the examples and the manual that are kept there.

mod api;
mod names;
mod release;
mod stored;
#[path = "../support/mod.rs"]
mod support;

use release::Release;
use std::{env, fs, path::PathBuf};

#[test]
#[ignore = "the script `record` runs this, in a copy of the release"]
fn record() {
    let folder = PathBuf::from(env::var_os("RECORD_TO").expect("run tests/released/record"));
    fs::write(folder.join("names.json"), serde_json::to_vec(&names::current()).unwrap()).unwrap();
    fs::write(folder.join("stored.json"), serde_json::to_vec(&stored::samples()).unwrap()).unwrap();
}

#[test]
fn what_left_the_released_api_is_in_the_changelog() {
    // `tests/api` holds this listing to the code.
    let current = include_str!("../api/api.txt");
    Release::check_each(|release| {
        api::breaks(&release.read("api.txt"), current, release.changes_since())
    });
}

#[test]
fn the_released_targets_keep_their_names() {
    let current = names::current();
    Release::check_each(|release| names::breaks(&release.read_json("names.json"), &current));
}

#[test]
fn what_a_release_stored_opens() {
    Release::check_each(|release| stored::breaks(&release.read_json("stored.json")));
}
