//! Reads each line of real disassemblies with no class, through a handle. The judge is `llvm-objdump`,
//! which colours each operand that is a register.

#[path = "../examples/wholes/line.rs"]
mod line;
#[path = "../scripts/tool.rs"]
mod tool;

use std::collections::BTreeSet;
use std::ops::Range;

const REGISTER_COLOUR: &str = "0;36";

/// `coloured` without its colours, and where each register lies in that.
fn uncoloured(coloured: &str) -> (String, Vec<Range<usize>>) {
    let mut pieces = coloured.split("\x1b[");
    let mut plain = String::from(pieces.next().unwrap());
    let mut registers = Vec::new();
    for (colour, text) in pieces.map(|piece| piece.split_once('m').unwrap()) {
        if colour == REGISTER_COLOUR && !text.is_empty() {
            registers.push(plain.len()..plain.len() + text.len());
        }
        plain += text;
    }
    (plain, registers)
}

/// Asserts that each coloured register of `library` is read, and that each system register is. Gives
/// what was read although it has no colour.
fn read_all(target: &str, library: &str, options: &[&str]) -> String {
    let file = regdef_targets::by_name(target).unwrap();
    let arguments =
        [&["-d", "--no-show-raw-insn", "--disassembler-color=on", library], options].concat();
    let (listing, errors) = tool::run("llvm-objdump-22", &arguments, "");
    assert_eq!(errors, "");
    let mut count = 0;
    let mut further = BTreeSet::new();
    let mut seen = BTreeSet::new();
    for coloured in listing.lines() {
        let (line, registers) = uncoloured(coloured);
        let operands = line::operands(&line);
        count += registers.len();
        let mnemonic = line.split_whitespace().nth(1).unwrap_or_default();
        if !seen.insert((mnemonic.to_string(), operands.to_string())) {
            continue;
        }
        let start = line.rfind(operands).unwrap();
        let found = Vec::from_iter(file.mentions(operands, file.default_mode()));
        let spans =
            Vec::from_iter(found.iter().map(|it| start + it.span.start..start + it.span.end));
        for register in &registers {
            let is_read =
                spans.iter().any(|span| span.start <= register.start && register.end <= span.end);
            assert!(is_read, "`{}` is unread in `{line}`", &line[register.clone()]);
        }
        if ["mrs", "msr"].contains(&mnemonic) && target.starts_with("aarch64") {
            assert_eq!(found.len(), 2, "{line}");
        }
        for (span, mention) in spans.into_iter().zip(found) {
            assert!(mention.reg.wholes().next().is_some(), "{line}");
            if !registers.iter().any(|register| span.contains(&register.start)) {
                further.insert(line[span].to_lowercase());
            }
        }
    }
    println!("{target}: {count} registers");
    assert!(count > 100_000, "{count}");
    Vec::from_iter(further).join(" ")
}

#[test]
fn every_register_of_x86_64s_libc_is_read_in_both_dialects() {
    let libc = "/usr/x86_64-linux-gnu/lib/libc.so.6";
    for dialect in ["--x86-asm-syntax=att", "--x86-asm-syntax=intel"] {
        println!("{}", read_all("x86_64_system", libc, &[dialect]));
    }
}

#[test]
fn every_register_of_aarch64s_libc_is_read() {
    println!("{}", read_all("aarch64_system", "/usr/aarch64-linux-gnu/lib/libc.so.6", &[]));
}

#[test]
fn every_register_of_riscvs_libc_is_read() {
    println!("{}", read_all("riscv_system", "/usr/riscv64-linux-gnu/lib/libc.so.6", &[]));
}

#[test]
fn every_target_is_found_by_its_name() {
    for (name, _) in regdef_targets::SOURCES {
        let file = regdef_targets::by_name(&name.to_uppercase()).unwrap();
        assert_eq!(format!("{file:?}").to_lowercase().replace('_', ""), name.replace('_', ""));
    }
    assert_eq!(regdef_targets::by_name("z80"), None);
}
