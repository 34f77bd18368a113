//! The recorded releases.

use serde::de::DeserializeOwned;
use std::fs;
use std::path::{Path, PathBuf};

/// One mistake can rename thousands of registers.
const BREAKS_SHOWN: usize = 30;

pub struct Release {
    folder: PathBuf,
}

impl Release {
    /// Fails if `find_breaks` finds any for some release.
    pub fn check_each(find_breaks: impl Fn(&Self) -> Vec<String>) {
        let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/releases");
        for entry in fs::read_dir(releases).unwrap().map(Result::unwrap) {
            let breaks = find_breaks(&Self { folder: entry.path() });
            assert!(
                breaks.is_empty(),
                "release {} is broken ({} in all); see \"What we promise\" in \
                 docs/contributing.md\n{}",
                entry.file_name().display(),
                breaks.len(),
                breaks[..breaks.len().min(BREAKS_SHOWN)].join("\n"),
            );
        }
    }

    /// The part of the changelog that is about later versions.
    pub fn changes_since(&self) -> &'static str {
        let heading = format!("\n## {}\n", self.folder.file_name().unwrap().display());
        let found = include_str!("../../CHANGELOG.md").split_once(&heading);
        found.unwrap_or_else(|| panic!("CHANGELOG.md should have the heading {heading:?}")).0
    }

    pub fn read(&self, name: &str) -> String {
        let packed = fs::read(self.folder.join(format!("{name}.xz"))).unwrap();
        let mut bytes = Vec::new();
        lzma_rs::xz_decompress(&mut packed.as_slice(), &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    pub fn read_json<T: DeserializeOwned>(&self, name: &str) -> T {
        serde_json::from_str(&self.read(name)).unwrap()
    }
}
