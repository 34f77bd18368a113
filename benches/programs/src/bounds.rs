//! The most instructions that each pinned program may run with regdef's allocation.

use crate::report::grouped;
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A recorded bound is this many thousandths above the count. The counts are exact, but another
/// release of LLVM or of the C library shifts them a little.
const MARGIN: u64 = 5;

/// By program and target.
pub struct Bounds(BTreeMap<String, u64>);

fn path() -> PathBuf {
    Path::new(tools::ROOT).join("bounds.json")
}

impl Bounds {
    pub fn load() -> Result<Self> {
        let bounds = serde_json::from_str(&tools::read(&path())?);
        Ok(Self(bounds.with_context(|| format!("cannot read {}", path().display()))?))
    }

    pub fn check(&self, job: &str, executed: u64) -> Result<()> {
        let bound = *self.0.get(job).context("it has no bound: run it with --record")?;
        let [count, most] = [executed, bound].map(grouped);
        ensure!(executed <= bound, "it ran {count} instructions, and its bound is {most}");
        Ok(())
    }

    pub fn record(&mut self, job: &str, executed: u64) -> Result<()> {
        self.0.insert(job.into(), (executed + executed * MARGIN / 1000).next_multiple_of(1000));
        tools::write(&path(), serde_json::to_string_pretty(&self.0)? + "\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_must_have_a_bound_and_keep_to_it() {
        let bounds = Bounds(BTreeMap::from([("lua on arm".into(), 1000)]));
        assert!(bounds.check("lua on arm", 1000).is_ok());
        assert!(bounds.check("lua on arm", 1001).is_err());
        assert!(bounds.check("lua on aarch64", 0).is_err());
    }
}
