//! Checks `regdef import` and `regdef export` against LLVM 22's `llvm-tblgen`.
//!
//! Run them with `cargo test -p regdef-cli --test tablegen`. `LLVM_TBLGEN` and `LLVM_INCLUDE` name
//! the program and its include folder, if they are not where Debian puts them.

mod differential;
mod facts;
mod imports;
mod look_ups;
#[rustfmt::skip]
#[path = "../../../tests/support/machine.rs"]
mod machine;
#[rustfmt::skip]
#[path = "../../../tests/support/random.rs"]
mod random;
mod rebuild;
mod tools;
