//! The bytes of each side's tables.

use crate::peer;
use std::process::Command;

#[path = "../../tests/support/targets.rs"]
mod targets;

/// The data that LLVM's libraries hold for a target's registers: every data symbol of the two
/// objects that include TableGen's register tables, less the instruction and subtarget tables that
/// share one of them.
fn llvm_bytes(library: &str, register_info: &str) -> u64 {
    let folder = &peer::llvm_config(&["--libdir"])[0];
    let mut bytes = 0;
    for (suffix, object) in [("Desc", "MCTargetDesc"), ("CodeGen", register_info)] {
        let archive = format!("{folder}/libLLVM{library}{suffix}.a");
        let (symbols, _) = peer::output(Command::new("nm").args([
            "--print-file-name",
            "--print-size",
            "--demangle",
            &archive,
        ]));
        for line in symbols
            .lines()
            .filter(|line| line.contains(&format!("{object}.cpp.o:")) && !line.contains("R600"))
        {
            let [_, size, "r" | "R" | "d" | "D", name] =
                line.splitn(4, ' ').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            let is_about_registers = suffix == "CodeGen"
                || ["Reg", "(anonymous namespace)", "Dwarf", "Lane"]
                    .iter()
                    .any(|part| name.contains(part));
            bytes +=
                if is_about_registers { u64::from_str_radix(size, 16).unwrap_or(0) } else { 0 };
        }
    }
    bytes
}

/// The tables that only machines, operands, debuggers and conventions read, and the arrays that
/// speed up decoding.
const FURTHER: [&str; 8] =
    ["behaviour", "decoding", "existence", "gdb", "operands", "roles", "views", "windows"];

fn table_sizes(target: &str) -> Vec<(&'static str, usize)> {
    regdef_compiler::compile_layers(&targets::layers(target)).ok().unwrap().table_sizes()
}

pub fn run() {
    println!("\n{:<22} {:>9} {:>9} {:>9}", "Tables, bytes", "core", "further", "all");
    for (target, _) in regdef_targets::SOURCES {
        let sizes = table_sizes(target);
        let all: usize = sizes.iter().map(|(_, size)| size).sum();
        let further = sizes.iter().filter(|(table, _)| FURTHER.contains(table));
        let further: usize = further.map(|(_, size)| size).sum();
        println!("{target:<22} {:>9} {further:>9} {all:>9}", all - further);
    }

    println!("\n{:<22} {:>9} {:>9} {:>7}", "Tables, bytes", "LLVM", "regdef", "ratio");
    for (target, library, register_info) in
        [("amdgpu", "AMDGPU", "SIRegisterInfo"), ("arm", "ARM", "ARMBaseRegisterInfo")]
    {
        let sizes = table_sizes(target);
        let theirs = llvm_bytes(library, register_info);
        let ours = sizes.iter().map(|(_, size)| size).sum::<usize>();
        println!("{target:<22} {theirs:>9} {ours:>9} {:>7.1}", theirs as f64 / ours as f64);
        for (table, size) in sizes {
            println!("  {table:<30} {size:>9}");
        }
    }
}
