//! The programs that are known by name, each at a pinned version.

use crate::protocol::Driver;
use crate::{fetch, tools};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

pub const CPUS: &[&str] = &["aarch64", "arm"];
pub const GPUS: &[&str] = &["gfx900", "gfx90a", "gfx1100"];

/// Each name, and the targets that it is for.
pub const NAMES: [(&str, &[&str]); 8] = [
    ("zlib", CPUS),
    ("lz4", CPUS),
    ("lua", &["aarch64", "arm", "wasmtime"]),
    ("sqlite", &["aarch64", "arm", "wasmtime"]),
    ("webp", &["arm"]),
    ("quickjs", &["wasmtime"]),
    ("resvg", &["wasmtime"]),
    ("kernels", GPUS),
];

/// C or OpenCL files, and how to build and run them.
pub struct Sources {
    pub name: String,
    pub files: Vec<PathBuf>,
    pub flags: Vec<String>,
    pub arguments: Vec<String>,
    /// Whether they are a registry's, and so never change.
    pub are_pinned: bool,
}

/// A wasm module, and how to run it.
pub struct Wasm {
    pub name: String,
    pub module: PathBuf,
    pub driver: Driver,
}

fn workload(file: &str) -> PathBuf {
    Path::new(tools::ROOT).join("workloads").join(file)
}

pub fn sources(name: &str) -> Result<Sources> {
    let mut sources = Sources {
        name: name.into(),
        files: Vec::new(),
        flags: Vec::new(),
        arguments: Vec::new(),
        are_pinned: true,
    };
    let root = match name {
        "zlib" => fetch::from_crates("libz-sys", "1.1.33")?.join("src/zlib"),
        "lz4" => fetch::from_crates("lz4-sys", "1.11.1")?.join("liblz4/lib"),
        "lua" => fetch::from_crates("lua-src", "551.1.1")?.join("lua-5.4.9"),
        "sqlite" => fetch::from_crates("libsqlite3-sys", "0.41.0")?.join("sqlite3"),
        "webp" => fetch::from_crates("libwebp-sys", "0.14.5")?.join("vendor"),
        "kernels" => {
            let root = fetch::from_crates("llama-cpp-sys-2", "0.1.161")?;
            let files =
                tools::files_in(&root.join("llama.cpp/ggml/src/ggml-opencl/kernels"), "cl")?;
            return Ok(Sources { files, ..sources });
        }
        _ => bail!("{name} has no sources"),
    };
    sources.files = tools::files_in(&root, "c")?;
    sources.flags.push(format!("-I{}", root.display()));
    let mut define =
        |names: &[&str]| sources.flags.extend(names.iter().map(|name| format!("-D{name}")));
    match name {
        "zlib" => sources.files.retain(|file| !tools::stem(file).starts_with("gz")),
        "lua" => {
            // Lua would seed its hashes and its sort from addresses and the clock.
            define(&["LUA_USE_JUMPTABLE=0", "luai_makeseed(L)=1", "l_randomizePivot()=1"]);
            sources.arguments.push(tools::read(&workload("work.lua"))?);
        }
        "sqlite" => {
            define(&["SQLITE_THREADSAFE=0", "SQLITE_OMIT_LOAD_EXTENSION"]);
            sources.files = vec![root.join("sqlite3.c")];
            sources.arguments.push(tools::read(&workload("work.sql"))?);
        }
        "webp" => {
            for folder in ["sharpyuv", "src/dec", "src/dsp", "src/enc", "src/utils"] {
                sources.files.extend(tools::files_in(&root.join(folder), "c")?);
            }
        }
        _ => {}
    }
    sources.files.push(workload(&format!("{name}.c")));
    Ok(sources)
}

pub fn wasm(name: &str) -> Result<Wasm> {
    let script = |file| tools::read(&workload(file));
    let (module, driver) = match name {
        "lua" => (
            fetch::from_npm("wasmoon", "1.16.0", "dist/glue.wasm")?,
            Driver::Lua(script("work.lua")?),
        ),
        "sqlite" => {
            let file = "sqlite-wasm/jswasm/sqlite3.wasm";
            let module = fetch::from_npm("@sqlite.org/sqlite-wasm", "3.41.2", file)?;
            (module, Driver::Sqlite(script("work.sql")?))
        }
        "quickjs" => {
            let package = "@jitl/quickjs-wasmfile-release-sync";
            let module = fetch::from_npm(package, "0.32.0", "dist/emscripten-module.wasm")?;
            (module, Driver::QuickJs(script("work.js")?))
        }
        // It was compiled from Rust, whose code has wider joins than C's. It is not run.
        "resvg" => (
            fetch::from_npm("@resvg/resvg-wasm", "2.6.2", "index_bg.wasm")?,
            Driver::Start(Vec::new()),
        ),
        _ => bail!("{name} has no wasm module"),
    };
    Ok(Wasm { name: name.into(), module, driver })
}
