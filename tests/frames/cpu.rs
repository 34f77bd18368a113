//! Writes a frame's steps as assembly, and builds and runs programs.

use regdef::UnitSet;
use regdef::calls::{Convention, FrameStep};
use regdef::moves::{Mover, Slot, Spare, Transfer};
use regdef::prelude::*;
use regdef::roles::Role;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Cpu<F: RegisterFile> {
    pub name: &'static str,
    pub convention: Convention<F>,
    pub mover: Mover<F>,
    pub clang_flags: &'static [&'static str],
    /// The commands that run a program, each with the scale of its vectors.
    pub emulators: &'static [(&'static str, u32)],
    /// What a file of assembly starts with.
    pub preamble: &'static str,
    /// `{dst}` becomes `{base}` plus `$`. This and the next two may change registers that pass nothing.
    pub add: &'static str,
    /// Rounds the stack pointer down to a multiple of `$`.
    pub realign: &'static str,
    /// Lowers it by `$` times the scale.
    pub grow_scalable: Option<&'static str>,
    pub call: &'static str,
    pub jump: &'static str,
    pub ret: &'static str,
    /// Whether its system unwinds by ARM's own tables, and not by DWARF's.
    pub has_ehabi: bool,
}

impl<F: RegisterFile> Cpu<F> {
    pub fn mode(&self) -> F::Mode {
        self.mover.mode()
    }

    pub fn role(&self, role: Role) -> Option<F::Reg> {
        role.reg_in(self.mode())
    }

    pub fn stack_pointer(&self) -> F::Reg {
        self.role(Role::StackPointer).unwrap()
    }

    /// The registers of the first integer arguments.
    pub fn arguments(&self) -> &'static [F::Reg] {
        let bank = self.convention.arguments.integers;
        if bank.bytes8.is_empty() { bank.bytes4 } else { bank.bytes8 }
    }

    pub fn add(&self, dst: F::Reg, base: F::Reg, offset: i64) -> String {
        let text = self.add.replace("{dst}", &dst.to_string()).replace("{base}", &base.to_string());
        line(&text, offset)
    }

    pub fn transfer(&self, transfer: Transfer<F>, scratch: UnitSet<F>) -> String {
        let steps = self.mover.plan(&[transfer], &Spare::NONE.with_scratch(scratch)).unwrap();
        steps.iter().map(|step| format!("{step}\n")).collect()
    }

    /// The saves get no scratch register, so they must be near however large the frame is.
    pub fn step(&self, step: FrameStep<F>) -> String {
        let pointer = self.stack_pointer();
        let slot = |reg: F::Reg, offset: i32| Slot::new(offset as u32, reg.bits() / 8);
        match step {
            FrameStep::Grow(bytes) => self.add(pointer, pointer, -i64::from(bytes)),
            FrameStep::Shrink(bytes) => self.add(pointer, pointer, bytes.into()),
            FrameStep::GrowScalable(bytes) => line(self.grow_scalable.unwrap(), bytes),
            FrameStep::Realign(align) => line(self.realign, align),
            FrameStep::SetFramePointer { reg, offset } => self.add(reg, pointer, offset.into()),
            FrameStep::ResetStackPointer { reg, offset } => self.add(pointer, reg, offset.into()),
            FrameStep::Save { reg, offset } => {
                self.transfer(Transfer::new(slot(reg, offset), reg), UnitSet::EMPTY)
            }
            FrameStep::Restore { reg, offset } => {
                self.transfer(Transfer::new(reg, slot(reg, offset)), UnitSet::EMPTY)
            }
            FrameStep::Probe { .. } => unreachable!("Linux asks for no probes"),
            FrameStep::Return => format!("{}\n", self.ret),
            FrameStep::Unwind(_) => String::new(),
            other => unreachable!("{other:?}"),
        }
    }

    /// Links `code` with `driver`, and gives the folder that has the `program`.
    pub fn build(&self, purpose: &str, code: &str, driver: &str) -> PathBuf {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("frames");
        let folder = folder.join(format!("{}-{purpose}", self.name));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("code.s"), format!("{}\n.text\n{code}", self.preamble)).unwrap();
        fs::write(folder.join("driver.c"), driver).unwrap();
        let flags =
            ["-O0", "-static", "-fuse-ld=lld", "-fno-omit-frame-pointer", "-funwind-tables"];
        let files = ["-Werror", "driver.c", "code.s", "-o", "program"];
        tool(&folder, "clang-22", &[self.clang_flags, &flags, &files].concat());
        folder
    }
}

/// `text`, with `filling` for each `$`.
pub fn line(text: &str, filling: impl ToString) -> String {
    text.replace('$', &filling.to_string()) + "\n"
}

/// Runs a tool of LLVM's, which must succeed, and gives what it prints.
pub fn tool(folder: &Path, name: &str, arguments: &[&str]) -> String {
    let output = Command::new(name).args(arguments).current_dir(folder).output();
    let output = output.unwrap_or_else(|error| panic!("this test needs {name}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn run(folder: &Path, emulator: &str, scale: u32) -> Output {
    let line = format!("ulimit -c 0; exec timeout 60 {emulator} ./program {scale}");
    let output = Command::new("sh").args(["-c", &line]).current_dir(folder).output().unwrap();
    assert_ne!(output.status.code(), Some(127), "this test needs qemu-user");
    output
}
