//! Runs other programs, and keeps what they made from run to run.

use anyhow::{Context, Result, bail};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// This package's folder.
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A folder under this package's `target`, which is made if need be.
pub fn scratch(name: impl AsRef<Path>) -> Result<PathBuf> {
    let folder = Path::new(ROOT).join("target").join(name);
    std::fs::create_dir_all(&folder)
        .with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

pub fn read(path: &Path) -> Result<String> {
    let bytes = read_bytes(path)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// The cargo that runs this program.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Runs `command` with no input, whether or not it succeeds.
pub fn attempt(command: &mut Command) -> Result<Output> {
    command.stdin(Stdio::null()).output().with_context(|| {
        let program = command.get_program().display();
        format!("cannot run `{program}`: benches/programs/README.md lists the packages to install")
    })
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Result<Output> {
    let output = attempt(command)?;
    if !output.status.success() {
        // LLVM's verifier prints a whole function before the fault, and a crash report after it.
        let errors = String::from_utf8_lossy(&output.stderr);
        let errors = &errors[errors.find("*** Bad machine code").unwrap_or(0)..];
        let first = Vec::from_iter(
            errors.lines().take_while(|line| !line.starts_with("PLEASE submit")).take(20),
        )
        .join("\n");
        bail!("{command:?} failed ({}):\n{first}", output.status);
    }
    Ok(output)
}

/// The standard output of a command that must succeed.
pub fn stdout(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(command)?.stdout).into_owned())
}

/// Has `command` make `output` with `-o`, unless it has already from the same `inputs`.
pub fn make(output: &Path, inputs: &[&Path], command: &mut Command) -> Result<()> {
    command.arg("-o").arg(output);
    cached(output, &format!("{command:?}"), inputs, || run(command).map(drop))
}

/// Has `action` make `output`, unless it has already with the same `recipe` and `inputs`.
pub fn cached(
    output: &Path,
    recipe: &str,
    inputs: &[&Path],
    action: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    recipe.hash(&mut hasher);
    for input in inputs {
        read_bytes(input)?.hash(&mut hasher);
    }
    let key = hasher.finish().to_string();
    let stamp = PathBuf::from(format!("{}.key", output.display()));
    if output.exists() && read(&stamp).is_ok_and(|known| known == key) {
        return Ok(());
    }
    // An action that is interrupted must not leave the old key with a new output.
    write(&stamp, "")?;
    action()?;
    write(&stamp, key)
}

/// Does `work` for each item, on every core.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = std::sync::Mutex::new(items.iter().enumerate());
    let take = || next.lock().unwrap().next();
    let worker = || Vec::from_iter(std::iter::from_fn(take).map(|(at, item)| (at, work(item))));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut results = std::thread::scope(|scope| {
        let workers = Vec::from_iter((0..cores).map(|_| scope.spawn(worker)));
        Vec::from_iter(workers.into_iter().flat_map(|worker| worker.join().unwrap()))
    });
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The files of `folder` that have `extension`, in order.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|its| its == extension));
    files.sort();
    Ok(files)
}

/// A file's name without its folder and extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
