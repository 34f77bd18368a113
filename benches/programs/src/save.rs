//! Saves functions in the allocator's text form.

use crate::{Options, tools};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// The names that have been saved in this run.
static SAVED: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub struct Saver<'a> {
    folder: PathBuf,
    wanted: &'a [String],
}

impl<'a> Saver<'a> {
    /// One for the program whose files are in `folder`.
    pub fn new(folder: &Path, options: &'a Options) -> Self {
        Self { folder: folder.join("saved"), wanted: &options.save }
    }

    /// Whether `--save` names `function`.
    pub fn wants(&self, function: &str) -> bool {
        self.wanted.iter().any(|name| name == function)
    }

    pub fn save(&self, function: &str, listing: &str) -> Result<PathBuf> {
        let path =
            tools::scratch(&self.folder)?.join(format!("{}.txt", function.replace('/', "_")));
        tools::write(&path, listing)?;
        if self.wants(function) {
            println!("Saved {}", path.display());
            SAVED.lock().unwrap().push(function.into());
        }
        Ok(path)
    }
}

/// Fails if `--save` names a function that no program had.
pub fn check_all_found(options: &Options) -> Result<()> {
    let saved = SAVED.lock().unwrap();
    for name in &options.save {
        ensure!(
            saved.contains(name),
            "no function called {name} was allocated, so it was not saved"
        );
    }
    Ok(())
}
