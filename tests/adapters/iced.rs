//! x86-64 against the tables of iced-x86, which has no APX.

use iced_x86::Register as Iced;
use regdef_targets::x86_64::Reg;

/// The registers of both, matched by iced-x86's names.
fn shared() -> Vec<(Reg, Iced)> {
    let is_ours = |it: &Iced| {
        // MPX and the 486's test registers are gone from the architecture.
        *it != Iced::None
            && !it.is_bnd()
            && !it.is_tr()
            && !format!("{it:?}").starts_with("DontUse")
    };
    let shared: Vec<_> = Iced::values().filter(is_ours).map(|it| (ours(it), it)).collect();
    assert_eq!(shared.len(), 236);
    shared
}

fn ours(theirs: Iced) -> Reg {
    format!("{theirs:?}").parse().unwrap_or_else(|error| panic!("{theirs:?}: {error}"))
}

#[test]
fn sizes_agree() {
    for (reg, theirs) in shared() {
        assert_eq!(reg.bits() as usize, 8 * theirs.size(), "{reg}");
    }
}

#[test]
fn numbers_agree() {
    for (reg, theirs) in shared() {
        let number = match theirs.number() {
            // iced-x86 counts `ah` to `bh`, and then `spl` from 8. The hardware reuses 4 to 7.
            number if theirs.is_gpr8() && number >= 8 => Some(number as u32 - 4),
            // It counts `rip` after `eip`, though no field of an instruction holds either.
            _ if theirs.is_ip() => None,
            number => Some(number as u32),
        };
        assert_eq!(reg.encoding(), number, "{reg}");
    }
}

#[test]
fn full_registers_and_overlap_agree() {
    // iced-x86 does not know that these are two names of one register.
    let synonyms = [[Reg::DR4, Reg::DR6], [Reg::DR5, Reg::DR7]];
    let shared = shared();
    for &(reg, theirs) in &shared {
        let full = reg.super_regs().filter(|whole| shared.iter().any(|it| it.0 == *whole));
        let full = full.max_by_key(|whole| whole.bits()).unwrap_or(reg);
        assert_eq!(full, ours(theirs.full_register()), "{reg}");

        for &(other, their_other) in &shared {
            let are_two_bytes = theirs.is_gpr8() && their_other.is_gpr8() && reg != other;
            let overlap = theirs.full_register() == their_other.full_register() && !are_two_bytes;
            let are_synonyms = synonyms.contains(&[reg.min(other), reg.max(other)]);
            assert_eq!(reg.overlaps(other), overlap || are_synonyms, "{reg} and {other}");
        }
    }
}
