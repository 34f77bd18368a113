//! Builds compiled functions and their C into one freestanding program, and runs it.

use crate::backend::ir::{Function, Ty};
use crate::backend::{Bytes, number};
use crate::random::Callee;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Cpu {
    pub name: &'static str,
    pub clang_flags: &'static [&'static str],
    /// The command that runs a program.
    pub emulator: &'static str,
    /// Has `_start`, what `driver.h` declares, and the macro `guard`.
    pub runtime: &'static str,
}

/// One call of a function.
pub struct Trial<'a> {
    pub function: &'a Function,
    pub arguments: Vec<Bytes>,
}

pub struct Outcome {
    pub result: u64,
    pub changed_saved: bool,
}

pub struct Program<'a> {
    pub assembly: &'a str,
    pub word: Ty,
    pub callees: &'a [Callee],
    pub trials: &'a [Trial<'a>],
}

/// Where the sources and the program stay.
pub fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compiled").join(name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Runs a tool of LLVM's, which must succeed.
pub fn tool(folder: &Path, name: &str, arguments: &[&str]) {
    let output = Command::new(name).args(arguments).current_dir(folder).output();
    let output = output.unwrap_or_else(|error| panic!("this test needs {name}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// What each callee gives, as `driver.h` has it. The interpreter cuts it to size.
pub fn callee_result(_: &str, arguments: &[Bytes]) -> Bytes {
    const PRIME: u32 = 16_777_619;
    let absorb = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(PRIME);
    let mut hash = arguments.concat().into_iter().fold(0, absorb);
    let squeeze = |at| {
        hash = hash.wrapping_add(1).wrapping_mul(PRIME);
        let byte = (hash >> 24) as u8;
        if at % 4 == 3 { byte & 0x8f | 0x40 } else { byte }
    };
    (0..Ty::V128.bytes()).map(squeeze).collect()
}

impl Program<'_> {
    /// The outcome of each trial, up to one that crashes or hangs.
    pub fn run(&self, cpu: &Cpu, folder: &Path) -> Vec<Outcome> {
        let guards: String = self.functions().map(guard).collect();
        fs::write(folder.join("code.s"), [cpu.runtime, &guards, self.assembly].concat()).unwrap();
        fs::write(folder.join("driver.c"), self.driver()).unwrap();
        let flags = ["-O0", "-ffreestanding", "-nostdlib", "-static", "-fuse-ld=lld", "-Werror"];
        let files = ["driver.c", "code.s", "-o", "program"];
        tool(folder, "clang-22", &[cpu.clang_flags, &flags, &files].concat());

        let line = format!("ulimit -c 0; exec timeout 60 {} ./program", cpu.emulator);
        let output = Command::new("sh").args(["-c", &line]).current_dir(folder).output().unwrap();
        assert_ne!(output.status.code(), Some(127), "this test needs qemu-user");
        let outcome = |record: &[u8]| Outcome {
            result: number(&record[..8]),
            changed_saved: number(&record[8..]) != 0,
        };
        output.stdout.chunks_exact(16).map(outcome).collect()
    }

    fn functions(&self) -> impl Iterator<Item = &Function> {
        let groups = self.trials.chunk_by(|one, next| one.function.name == next.function.name);
        groups.map(|trials| trials[0].function)
    }

    fn driver(&self) -> String {
        let mut text = include_str!("driver.h").to_string();
        text.extend(self.callees.iter().map(callee));
        for function in self.functions() {
            let params = list(params(function).iter().map(|ty| format!("{ty:?}")));
            text += &format!("{:?} guarded_{}({params});\n", self.word, function.name);
        }
        format!("{text}void run(void) {{\n{}}}\n", String::from_iter(self.trials.iter().map(call)))
    }
}

fn guard(function: &Function) -> String {
    format!(".globl guarded_{0}\nguarded_{0}: guard {0}\n", function.name)
}

fn callee(Callee { name, params, result }: &Callee) -> String {
    let declared = list(params.iter().enumerate().map(|(nth, ty)| format!("{ty:?} a{nth}")));
    let absorbed =
        String::from_iter((0..params.len()).map(|n| format!("absorb(&a{n}, sizeof a{n}); ")));
    format!(
        "{result:?} {name}({declared}) {{ {absorbed}{result:?} r; squeeze(&r, sizeof r); return r; }}\n"
    )
}

fn call(Trial { function, arguments }: &Trial) -> String {
    let value = |(ty, bytes): (Ty, &Bytes)| {
        let escaped = String::from_iter(bytes.iter().map(|byte| format!("\\{byte:o}")));
        format!("VALUE({ty:?}, \"{escaped}\")")
    };
    let values = list(params(function).into_iter().zip(arguments).map(value));
    format!("begin(); end(guarded_{}({values}));\n", function.name)
}

pub fn params(function: &Function) -> Vec<Ty> {
    function.types_of(&function.params(Function::ENTRY))
}

fn list(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}
