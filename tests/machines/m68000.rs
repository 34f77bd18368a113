//! The 68000, whose `a7` is the user's stack pointer or the supervisor's.

use Reg::*;
use regdef::State;
use regdef::machine::{Machine, Scale, place};

regdef::register_file! {
    struct M68000;

    index byte { bits = 8, offset = 0 }
    index word { bits = 16, offset = 0 }

    /// It starts as the supervisor, with interrupts masked.
    reg SR { bits = 16, reset = 0x2700, writable = 0xa71f }
    reg CCR { view = SR.bits(0..8) }
    reg S { view = SR.bits(13) }

    reg DB[0..8] { bits = 8, encoding = n, asm = "d{n}.b" }
    reg DW[0..8] { bits = 16, parts(byte = DB[n]), asm = "d{n}.w" }
    reg D[0..8] { bits = 32, parts(word = DW[n]) }

    /// A word is extended to the whole of an address register.
    reg AW[0..8] { bits = 16, encoding = n, asm = "a{n}.w", write = sign }
    reg A[0..7] { bits = 32, parts(word = AW[n]) }
    reg A[7..8] { bits = 32, parts(word = AW7), also = "sp", selects = [USP, SSP], by = S }
    reg USP { bits = 32 }
    reg SSP { bits = 32 }
    reg PC { bits = 32 }

    class Address { regs = A }
    class AddressWord { regs = AW }
}

#[test]
fn a_trap_changes_the_stack() {
    let mut cpu = Machine::<M68000>::new();
    cpu.write_encoded(Class::Address, 7, 0x1000);
    cpu.write(SR, 0);
    cpu.write_encoded(Class::Address, 7, 0x8000);
    assert_eq!([A7, USP, SSP].map(|it| cpu.read::<u32>(it)), [0x8000, 0x8000, 0x1000]);
    cpu.write(S, true);
    assert_eq!(cpu.read::<u32>(A7), 0x1000);
}

#[test]
fn a_word_is_extended_in_the_selected_stack_pointer() {
    let mut cpu = Machine::<M68000>::new();
    for n in [6, 7] {
        cpu.write_encoded(Class::AddressWord, n, 0xfffe_u16);
    }
    assert_eq!([A6, A7, AW7, SSP, USP].map(|it| cpu.read::<i64>(it)), [-2, -2, -2, -2, 0]);
}

#[test]
fn a_dump_shows_the_selected_and_a_place_does_not() {
    let mut cpu = Machine::<M68000>::new();
    cpu.write(SSP, 0x1000);
    assert!(cpu.to_string().contains("a7 0x00001000\nusp 0x00000000\nssp 0x00001000\n"), "{cpu}");
    assert_eq!(format!("{cpu:?}"), "{SR: 0x2700, SSP: 0x1000}");
    assert_eq!([A7, AW7, SSP].map(|it| place(it, Scale::ONE).is_some()), [false, false, true]);
}

#[test]
fn a_plain_state_selects_too() {
    let mut state = State::<M68000>::new();
    state.set(A7, 0x8000).unwrap();
    state.set(S, 1).unwrap();
    state.set(AW7, 0x1000).unwrap();
    assert_eq!(format!("{state:?}"), "{SR: 0x2000, USP: 0x8000, SSP: 0x1000}");
}

#[test]
fn a_saved_state_has_both_stack_pointers_and_no_a7() {
    let mut cpu = Machine::<M68000>::new();
    cpu.write(A7, 0x1000);
    cpu.write(USP, 0x8000);
    let saved = serde_json::to_string(&cpu).unwrap();
    assert!(!saved.contains("A7"), "{saved}");
    assert!(serde_json::from_str::<Machine<M68000>>(&saved).unwrap() == cpu);
}

#[test]
fn a_value_saved_before_a7_was_selected_goes_to_the_one_in_use() {
    let open = |values: &str| {
        let saved = format!(r#"{{"format": 1, "scale": 1, "values": {{{values}}}}}"#);
        let cpu = serde_json::from_str::<Machine<M68000>>(&saved);
        cpu.map(|cpu| format!("{cpu:?}")).map_err(|error| error.to_string())
    };
    // What selects comes last, and the copy in `USP` is stale.
    let values =
        r#""A7": [32, "0x80"], "USP": [32, "0x84"], "SSP": [32, "0x10"], "SR": [16, "0x0"]"#;
    assert_eq!(open(values).unwrap(), "{USP: 0x80, SSP: 0x10}");
    assert_eq!(open(&values.replace("0x80", "0x0")).unwrap(), "{USP: 0x84, SSP: 0x10}");
    let too_wide = open(r#""A7": [32, "0x100000000"]"#).unwrap_err();
    assert!(too_wide.starts_with("`A7` cannot hold the value that was saved"), "{too_wide}");
}
