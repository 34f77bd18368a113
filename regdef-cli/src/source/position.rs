//! Which module of which crate a source is. That decides what `crate::` and `super::` mean in it.

use std::path::Path;

#[derive(Default)]
pub struct Position {
    /// Whether the crate is `regdef_targets`.
    pub is_shipped: bool,
    /// The path from the crate's root.
    pub modules: Vec<String>,
}

impl Position {
    pub fn of_target(name: &str) -> Self {
        Self { is_shipped: true, modules: vec![name.into(), "registers".into()] }
    }

    /// By Cargo's layout: `src/cpu/regs.rs` is `crate::cpu::regs`, since `src` has a `lib.rs` or
    /// `main.rs`. A file under no such folder is a crate's root.
    pub fn of_file(path: &Path) -> Self {
        let modules = path.canonicalize().ok().and_then(|path| modules(&path));
        Self { is_shipped: false, modules: modules.unwrap_or_default() }
    }
}

fn modules(file: &Path) -> Option<Vec<String>> {
    const ROOTS: [&str; 2] = ["lib.rs", "main.rs"];
    if ROOTS.iter().any(|root| file.ends_with(root)) || file.parent()?.ends_with("src/bin") {
        return None;
    }
    let has = |folder: &Path, name| folder.join(name).is_file();
    let is_root = |folder: &Path| ROOTS.iter().any(|root| has(folder, root));
    let root = file.ancestors().skip(1).find(|it| is_root(it) || has(it, &"Cargo.toml"))?;
    let inside = file.strip_prefix(root).ok().filter(|_| is_root(root))?.with_extension("");
    let names = inside.iter().map(|name| name.to_string_lossy().into_owned());
    Some(names.filter(|name| name != "mod").collect())
}
