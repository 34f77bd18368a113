//! Turns a register file into TableGen.

use regdef_compiler::Compiled;
use regdef_compiler::runtime::Mode;

/// A TableGen file.
pub struct Exported {
    /// Its text.
    pub source: String,
    /// What could not be carried over.
    pub warnings: Vec<String>,
}

/// Writes `compiled`, which must be the loaded file, as it is in `mode`.
pub fn export(_compiled: &Compiled, _mode: Mode) -> Result<Exported, String> {
    Err("`export` is not written yet".into())
}
