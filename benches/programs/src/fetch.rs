//! Gets packages from the registries, through their own clients.

use crate::tools;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::path::PathBuf;
use std::process::Command;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
}

/// The folder where cargo has unpacked a crate. Nothing of it is built.
pub fn from_crates(name: &str, version: &str) -> Result<PathBuf> {
    let folder = tools::scratch(format!("fetched/{name}-{version}"))?;
    let manifest = folder.join("Cargo.toml");
    let text = format!(
        "[package]\nname = 'fetch'\nedition = '2024'\n[lib]\npath = 'none.rs'\n[workspace]\n\
         [dependencies]\n{name} = {{ version = '={version}', default-features = false }}\n"
    );
    tools::write(&manifest, text)?;
    let arguments = ["metadata", "--format-version=1", "--filter-platform=host-tuple"];
    let json = tools::stdout(tools::cargo().args(arguments).arg("--manifest-path").arg(manifest))?;
    let Metadata { packages } = serde_json::from_str(&json)?;
    let package = packages.into_iter().find(|package| package.name == name);
    Ok(package
        .with_context(|| format!("cargo did not fetch {name}"))?
        .manifest_path
        .with_file_name(""))
}

/// The `file` of an npm package. None of its scripts is run.
pub fn from_npm(name: &str, version: &str, file: &str) -> Result<PathBuf> {
    let folder = tools::scratch(format!("fetched/{}-{version}", name.replace('/', "-")))?;
    let unpacked = folder.join("package");
    tools::cached(&unpacked, "npm", &[], || {
        let pack = ["pack", "--silent", "--ignore-scripts", &format!("{name}@{version}")];
        let archive = tools::stdout(Command::new("npm").args(pack).current_dir(&folder))?;
        tools::run(Command::new("tar").args(["-xzf", archive.trim()]).current_dir(&folder))
            .map(drop)
    })?;
    Ok(unpacked.join(file))
}
