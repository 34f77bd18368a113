//! Builds a freestanding program with Clang, and runs trials on it.

use crate::memory::{self, BASE};
use crate::source::{Source, definitions};
use crate::suite::{Program, Suite, clang, folder};
use crate::trial::Observed;
use regdef::calls::{Convention, Signature};
use regdef::prelude::*;
use regdef::roles::Role;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

pub struct Cpu<F: RegisterFile> {
    pub clang_flags: &'static [&'static str],
    /// The command that runs a program.
    pub emulator: &'static str,
    /// What `driver.s` needs.
    pub macros: &'static str,
    pub registers: Vec<Registers<F>>,
}

/// Some registers to observe. In their instructions, `REG` and `AT` stand for one and its offset.
pub struct Registers<F: RegisterFile> {
    pub regs: Vec<F::Reg>,
    pub load: &'static str,
    pub store: &'static str,
    /// Changes one. `CODE` stands for its encoding.
    pub spoil: &'static str,
}

impl<F: RegisterFile> Registers<F> {
    /// A statement that changes `reg`, and tells the compiler so by the instruction's last operand.
    fn spoiler(&self, reg: F::Reg) -> String {
        let code = reg.encoding().unwrap().to_string();
        let instruction = self.spoil.replace("REG", &reg.to_string()).replace("CODE", &code);
        let operand = instruction.rsplit([' ', '%']).next().unwrap().trim_end_matches(".16b");
        format!("__asm__ volatile(\"{instruction}\" ::: \"{operand}\");\n")
    }
}

impl<F: RegisterFile> Cpu<F> {
    /// Checks `convention`, and that the check refuses each of `mistakes`.
    pub fn check(&self, name: &str, convention: &Convention<F>, mistakes: &[Convention<F>]) {
        let observed = Observed::new(self.registers.iter().flat_map(|it| it.regs.clone()));
        let suite = Suite::new(name, convention, observed);
        let folder = folder(name);
        fs::write(folder.join("cases.c"), self.cases(convention, &suite.signatures)).unwrap();
        fs::write(folder.join("driver.s"), self.assembly(&suite.observed)).unwrap();
        fs::write(folder.join("driver.c"), definitions() + include_str!("driver.c")).unwrap();
        let flags = ["-O1", "-ffreestanding", "-fomit-frame-pointer", "-fno-stack-protector", "-c"];
        clang(&folder, &[self.clang_flags, &flags, &["cases.c", "driver.c"]].concat());
        let machine =
            Vec::from_iter(self.clang_flags.iter().map(|it| {
                it.replace("apple-macos-elf", "linux").replace("windows-msvc-elf", "linux")
            }));
        let mut link = Vec::from_iter(machine.iter().map(String::as_str));
        let place = format!("-Wl,--section-start=.memory={BASE:#x}");
        link.extend(["-nostdlib", "-static", "-fuse-ld=lld", &place, "-o", "program"]);
        clang(&folder, &[&link[..], &["cases.o", "driver.o", "driver.s"]].concat());
        suite.check(&Built { folder, emulator: self.emulator }, mistakes);
    }

    fn cases(&self, convention: &Convention<F>, signatures: &[Signature<'static>]) -> String {
        let mut source = Source::new(convention.types);
        let mut names = vec!["spoil".to_string()];
        for (n, signature) in signatures.iter().enumerate() {
            source.callee(&format!("callee{n}"), signature);
            source.caller(&format!("caller{n}"), signature);
            names.extend([format!("callee{n}"), format!("caller{n}")]);
        }
        let reserved = convention.reserved_units();
        let spoilers = self.registers.iter().flat_map(|group| {
            let regs = group.regs.iter().filter(|reg| !reserved.overlaps(**reg));
            regs.map(|reg| group.spoiler(*reg))
        });
        format!(
            "{}extern void *probe_address;\n{}ABI void spoil(void) {{\n{}}}\nvoid *const cases[] = {{{}}};\n",
            definitions(),
            source.text,
            spoilers.collect::<String>(),
            names.join(", "),
        )
    }

    fn assembly(&self, observed: &Observed<F>) -> String {
        let lines = |pick: fn(&Registers<F>) -> &str| -> String {
            let templates = self.registers.iter().flat_map(|it| it.regs.iter().map(|_| pick(it)));
            let line = |(template, (reg, slot)): (&str, &(F::Reg, std::ops::Range<usize>))| {
                template.replace("REG", &reg.to_string()).replace("AT", &slot.start.to_string())
                    + "\n"
            };
            templates.zip(&observed.0).map(line).collect()
        };
        let offsets = memory::OFFSETS.iter().map(|(name, at)| format!(".set {name}, {at}\n"));
        format!(
            ".set BASE, {BASE}\n{}{}.macro load_regs\n{}.endm\n.macro store_regs\n{}.endm\n{}",
            offsets.collect::<String>(),
            self.macros,
            lines(|it| it.load),
            lines(|it| it.store),
            include_str!("driver.s"),
        )
    }
}

/// The members of `class` that a program can load: not `pointer`, a constant or the stack pointer.
pub fn all_but<C: RegisterClass>(
    class: C,
    pointer: <C::File as RegisterFile>::Reg,
) -> Vec<<C::File as RegisterFile>::Reg> {
    let special = [Some(pointer), Role::StackPointer.reg(), Role::ProgramCounter.reg()];
    let members = class
        .members()
        .iter()
        .copied()
        .filter(|reg| regdef::existence::exists_in(*reg, FileMode::DEFAULT));
    members.filter(|reg| !reg.is_constant() && !special.contains(&Some(*reg))).collect()
}

struct Built {
    folder: PathBuf,
    emulator: &'static str,
}

impl Program for Built {
    const CALLS: bool = true;

    fn run(&self, input: &[u8]) -> Vec<u8> {
        let path = self.folder.join("input");
        fs::write(&path, input).unwrap();
        // A mistake may crash the program, and its core is of no use.
        let line = format!("ulimit -c 0; exec {} ./program", self.emulator);
        let mut command = Command::new("sh");
        command.args(["-c", &line]).current_dir(&self.folder).stdin(File::open(&path).unwrap());
        let output = command.output().unwrap();
        assert_ne!(output.status.code(), Some(127), "this test needs qemu-user");
        fs::remove_file(path).unwrap();
        output.stdout
    }
}
