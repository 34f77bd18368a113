//! Puts the allocator in the place of LLVM's.

mod allocate;
mod assembly;
mod convert;
pub mod cpu;
mod cpus;
mod execute;
mod facts;
pub mod gpu;
mod mir;
mod rewrite;
mod timing;

use std::path::Path;
use std::process::Command;

fn llc(input: &Path) -> Command {
    let mut llc = Command::new("llc-22");
    llc.arg("-O2").arg(input);
    llc
}
