//! Turns the output of `llvm-tblgen --dump-json` into a Rust file.

/// The flags of `regdef import`.
#[derive(clap::Args)]
pub struct Options {}

/// A Rust file with a `register_file!` block.
pub struct Imported {
    /// Its text.
    pub source: String,
    /// What could not be carried over.
    pub warnings: Vec<String>,
}

/// Reads TableGen's records from `input`.
pub fn import(_input: impl std::io::Read, _options: &Options) -> Result<Imported, String> {
    Err("`import` is not written yet".into())
}
