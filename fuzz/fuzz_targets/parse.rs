//! Any text parses to a register or an error, and the ways of parsing agree.

#![no_main]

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
        assert!(class.contains(member) && anywhere.is_ok());
    }
    assert!(F::Reg::from_name(text).is_none_or(|reg| reg.bits() > 0));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let pick = text.bytes().map(usize::from).sum();
    check::<Amdgpu>(pick, text);
    check::<Arm>(pick, text);
    check::<R600>(pick, text);
    check::<RiscV>(pick, text);
});
