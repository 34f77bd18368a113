//! Where a machine's bytes can be.

use crate::scale;
use regdef::machine::{self, Machine, Scale};
use regdef_targets::aarch64_system::{AArch64System, Reg};

#[test]
fn a_constant_machine_has_the_reset_values() {
    static AT_RESET: Machine<AArch64System> = Machine::new();
    assert_eq!(AT_RESET.read::<u64>(Reg::PSTATE), 0x3c5);
    assert_eq!(AT_RESET.as_bytes(), Machine::<AArch64System, _>::on_heap(Scale::ONE).as_bytes());
}

#[test]
fn a_machine_on_the_heap_never_passes_through_the_stack() {
    regdef::register_file! {
        struct Large;
        reg M[0..16] { bits = 8 << 16, reset = n }
    }
    let work = || {
        let mut machine = Machine::<Large, _>::on_heap(Scale::ONE);
        machine.write(Reg::M3, -1);
        let saved = serde_json::to_string(&machine.clone()).unwrap();
        let opened: Machine<Large, Box<[u8]>> = serde_json::from_str(&saved).unwrap();
        (opened.as_bytes().len(), [Reg::M3, Reg::M15].map(|reg| opened.read::<u8>(reg)))
    };
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap();
    assert_eq!(thread.join().unwrap(), (1 << 20, [0xff, 15]));
}

#[test]
fn borrowed_bytes_are_reset_and_those_to_spare_are_left_alone() {
    let size = machine::size::<AArch64System>(scale(2));
    let mut bytes = vec![0xee; size + 1];
    let mut cpu = Machine::<AArch64System, _>::in_storage(&mut bytes[..], scale(2)).unwrap();
    assert_eq!(cpu.as_bytes(), Machine::<AArch64System, _>::on_heap(scale(2)).as_bytes());
    cpu.write(Reg::ZA, -1);
    assert_eq!(bytes[size], 0xee);

    let error = Machine::<AArch64System, _>::in_storage([0; 8], scale(2)).unwrap_err();
    assert_eq!(error.to_string(), format!("the machine takes {size} bytes, but is given 8"));
}

#[test]
fn a_scale_is_from_1_to_1024() {
    let scales = [0, 1, 1024, 1025, 1 << 16 | 1].map(|times| Scale::new(times).map(Scale::get));
    assert_eq!(scales, [None, Some(1), Some(1024), None, None]);
}
