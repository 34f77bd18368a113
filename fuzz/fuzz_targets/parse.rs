//! Any text parses to a register or an error, and the ways of parsing agree.
//!
//! An input is the bytes that pick an operand's syntax, and then the text.

#![no_main]

#[path = "../../tests/support/readers.rs"]
mod readers;

use regdef::operands::Syntax;
use regdef::prelude::*;
use regdef_targets::{amdgpu::Amdgpu, arm::Arm, r600::R600, riscv::RiscV};

fn check<F: RegisterFile>(pick: usize, text: &str) {
    let class = F::Class::all()[pick % F::Class::count()];
    let mode = F::Mode::all()[pick % F::Mode::all().len()];
    let anywhere = text.parse::<F::Reg>();
    match anywhere {
        Ok(reg) => assert_eq!(
            reg.to_string()
                .parse::<F::Reg>()
                .map(|again| again.to_string())
                .unwrap_or(format!("{reg:?}")),
            reg.to_string()
        ),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    assert!(anywhere.is_ok() || F::Reg::parse_in(text, mode).is_err());
    for member in class.parse(text).into_iter().chain(class.parse_in(text, mode)) {
        // Only a class knows its own forms, such as `{d0, d1}`.
        let has_forms = Syntax::new(class, mode).names().next().is_some();
        assert!(class.contains(member) && (anywhere.is_ok() || has_forms));
    }
    assert!(F::Reg::from_name(text).is_none_or(|reg| reg.bits() > 0));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((picks, text)) = input.split_first_chunk() else { return };
    let Ok(text) = str::from_utf8(text) else { return };
    readers::check(*picks, text);
    let pick = text.bytes().map(usize::from).sum();
    check::<Amdgpu>(pick, text);
    check::<Arm>(pick, text);
    check::<R600>(pick, text);
    check::<RiscV>(pick, text);
});
