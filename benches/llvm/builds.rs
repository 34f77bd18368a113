//! Build time and memory: of the AMDGPU target, of its users, and as a file grows.

use crate::peer::{self, ROOT};
use crate::rebuild;
use crate::timing::Spread;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROUNDS: usize = 5;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
    /// The part of `seconds` that rustc spent expanding macros, if it was asked.
    expansion: f64,
}

/// Runs a command under GNU time.
fn cost(folder: &Path, arguments: &[&str]) -> Cost {
    let mut command = Command::new("time");
    // rustc tells the time of each pass only to nightly, or to the crates named here.
    command
        .current_dir(folder)
        .env("RUSTC_BOOTSTRAP", "regdef_targets,user")
        .env("CARGO_TARGET_DIR", peer::scratch("builds"));
    let (_, report) = peer::output(command.args(["-f", "%e %M"]).args(arguments));
    let numbers: Vec<f64> =
        report.lines().last().unwrap().split(' ').map(|number| number.parse().unwrap()).collect();
    let pass = report.lines().find(|line| line.ends_with("macro_expand_crate"));
    let expansion =
        pass.and_then(|line| line.strip_prefix("time:")?.split(';').next()?.trim().parse().ok());
    Cost {
        seconds: numbers[0],
        megabytes: numbers[1] / 1e3,
        expansion: expansion.unwrap_or(f64::NAN),
    }
}

/// A new program that depends on regdef, and on any target.
fn program(target: Option<&str>, main: &str) -> PathBuf {
    let mut dependencies = format!("regdef.path = '{ROOT}'\n");
    if let Some(target) = target {
        dependencies += &format!(
            "regdef-targets = {{ path = '{ROOT}/regdef-targets', features = ['{target}'] }}"
        );
    }
    package("user", &dependencies, main)
}

/// Writes and builds a program with no profile settings.
fn package(name: &str, dependencies: &str, main: &str) -> PathBuf {
    let folder = peer::scratch(name);
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n[dependencies]\n{dependencies}"
    );
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/main.rs"), main).unwrap();
    cost(&folder, &["cargo", "build"]);
    folder
}

/// Some builds of `package` alone, from nothing.
fn rebuild(folder: &Path, package: &str) -> Vec<Cost> {
    let build = |_| {
        cost(folder, &["cargo", "clean", "-p", package]);
        cost(folder, &["cargo", "rustc", "-p", package, "--", "-Ztime-passes"])
    };
    (0..ROUNDS).map(build).collect()
}

fn tablegen() -> Vec<Cost> {
    let mut json = Vec::new();
    lzma_rs::xz_decompress(
        &mut &include_bytes!("../../tests/parity/llvm-22/amdgpu.json.xz")[..],
        &mut json,
    )
    .unwrap();
    fs::write(
        peer::scratch("amdgpu.td"),
        rebuild::tablegen(&serde_json::from_slice(&json).unwrap()),
    )
    .unwrap();
    let include = format!("-I{}", peer::llvm_config(&["--includedir"])[0]);
    let command =
        ["llvm-tblgen-22", &include, "-gen-register-info", "amdgpu.td", "-o", "amdgpu.inc"];
    (0..ROUNDS).map(|_| cost(&peer::scratch(""), &command)).collect()
}

/// A program that asks `query` of a register that the optimiser cannot see.
fn user_of(target: &str, query: &str) -> PathBuf {
    let reg = "Reg::from_id(std::env::args().count() as u16).unwrap()";
    program(
        Some(target),
        &format!(
            "use regdef_targets::{target}::*;\nfn main() {{ let reg = {reg}; std::hint::black_box({query}); }}"
        ),
    )
}

/// The code and data of the program that was built last, in kilobytes.
fn linked_kilobytes() -> f64 {
    let (sizes, _) = peer::output(Command::new("size").arg(peer::scratch("builds/debug/user")));
    sizes.lines().nth(1).unwrap().split_whitespace().nth(3).unwrap().parse::<f64>().unwrap() / 1e3
}

/// A file of about six times `count` registers.
fn growing(count: usize) -> Vec<Cost> {
    let main = format!(
        "regdef::register_file! {{
            struct File;
            index sub[0..16] {{ bits = 32, offset = 32 * n }}
            reg V[0..{count}] {{ bits = 32, encoding = n }}
            class C1 {{ regs = V }}
            for size in [2, 3, 4, 8, 16] {{
                tuple T~size {{ of = V, size = size, index = sub, prefix = \"v\" }}
                class C~size {{ regs = T~size }}
                class Even~size {{ regs = T~size.step_by(2) }}
            }}
        }}
        fn main() {{ println!(\"{{}}\", Reg::V0); }}"
    );
    rebuild(&program(None, &main), "user")
}

/// The README's first example and a program that derives `Serialize`, each built from nothing with
/// all its dependencies, in turn.
fn first_builds() -> (Vec<Cost>, Vec<Cost>) {
    let readme = include_str!("../../README.md");
    let ours = program(None, readme.split("```").nth(1).unwrap().strip_prefix("rust").unwrap());
    let serde = "serde = { version = '1', features = ['derive'] }";
    let theirs =
        package("with-serde", serde, "#[derive(serde::Serialize)] pub struct A(u8); fn main() {}");
    let build = |folder: &Path| {
        cost(folder, &["cargo", "clean"]);
        cost(folder, &["cargo", "build"])
    };
    (0..ROUNDS).map(|_| (build(&ours), build(&theirs))).unzip()
}

fn heading(title: &str, [one, other]: [&str; 2]) {
    println!("\n{title:<30}{one:>28}{other:>28}{:>7}", "ratio");
}

fn row(name: &str, [one, other]: [&[Cost]; 2], [of_one, of_other]: [fn(&Cost) -> f64; 2]) {
    let one = Spread::from_iter(one.iter().map(of_one));
    let other = Spread::from_iter(other.iter().map(of_other));
    println!("{name:<30}{one:>28.2}{other:>28.2}{:>7.2}", one.median / other.median);
}

pub fn run() {
    let seconds: fn(&Cost) -> f64 = |cost| cost.seconds;
    let expansion: fn(&Cost) -> f64 = |cost| cost.expansion;
    let megabytes: fn(&Cost) -> f64 = |cost| cost.megabytes;

    let (ours, serde) = first_builds();
    heading("A small crate's first build", ["regdef", "serde"]);
    row("cargo build, s", [&ours, &serde], [seconds; 2]);

    let sub_reg = "reg.sub_reg(SubIdx::all()[0])";
    let folder = user_of("amdgpu", sub_reg);
    let with_sub_reg = linked_kilobytes();
    let amdgpu_user = rebuild(&folder, "user");
    let llvm = tablegen();
    let ours = rebuild(&folder, "regdef-targets");
    heading("Building AMDGPU", ["LLVM", "regdef"]);
    row("expansion, s", [&llvm, &ours], [seconds, expansion]);
    row("cargo build, s", [&llvm, &ours], [seconds; 2]);
    row("peak memory, MB", [&llvm, &ours], [megabytes; 2]);

    user_of("amdgpu", "reg");
    println!("a program links for sub_reg, KB {:>22.0}", with_sub_reg - linked_kilobytes());

    heading("A program that uses a target", ["AMDGPU", "ARM"]);
    row("cargo build, s", [&amdgpu_user, &rebuild(&user_of("arm", sub_reg), "user")], [seconds; 2]);

    let (large, small) = (growing(5_000), growing(500));
    heading("Registers", ["30,000", "3,000"]);
    row("expansion, s", [&large, &small], [expansion; 2]);
    row("cargo build, s", [&large, &small], [seconds; 2]);
    row("peak memory, MB", [&large, &small], [megabytes; 2]);
}
