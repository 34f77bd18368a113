use crate::probes::{assert_converts, assert_shares, reset, writable};
use regdef::roles::Role;
use regdef::views::View;
use regdef::{UnitSet, behaviour};
use regdef_targets::riscv;
use regdef_targets::riscv_system::Reg::{self, *};
use regdef_targets::riscv_system::{Class, Set};

const ALL: u128 = u64::MAX as u128;

/// The masks of `mstatus` on RV64, from `encoding.h` of riscv-opcodes.
pub const FIELDS: [(Reg, u128); 27] = [
    (MSTATUS_SIE, 0x2),
    (MSTATUS_MIE, 0x8),
    (MSTATUS_SPIE, 0x20),
    (MSTATUS_UBE, 0x40),
    (MSTATUS_MPIE, 0x80),
    (MSTATUS_SPP, 0x100),
    (MSTATUS_VS, 0x600),
    (MSTATUS_MPP, 0x1800),
    (MSTATUS_FS, 0x6000),
    (MSTATUS_XS, 0x1_8000),
    (MSTATUS_MPRV, 0x2_0000),
    (MSTATUS_SUM, 0x4_0000),
    (MSTATUS_MXR, 0x8_0000),
    (MSTATUS_TVM, 0x10_0000),
    (MSTATUS_TW, 0x20_0000),
    (MSTATUS_TSR, 0x40_0000),
    (MSTATUS_SPELP, 0x80_0000),
    (MSTATUS_SDT, 0x100_0000),
    (MSTATUS_UXL, 0x3_0000_0000),
    (MSTATUS_SXL, 0xc_0000_0000),
    (MSTATUS_SBE, 0x10_0000_0000),
    (MSTATUS_MBE, 0x20_0000_0000),
    (MSTATUS_GVA, 0x40_0000_0000),
    (MSTATUS_MPV, 0x80_0000_0000),
    (MSTATUS_MPELP, 0x200_0000_0000),
    (MSTATUS_MDT, 0x400_0000_0000),
    (MSTATUS_SD, 0x8000_0000_0000_0000),
];

/// The fields for which `is_wanted`, by their short names.
fn fields(is_wanted: impl Fn(Reg) -> bool) -> String {
    let wanted = FIELDS.iter().filter(|(field, _)| is_wanted(*field));
    let names: Vec<_> = wanted.map(|(field, _)| field.to_string()).collect();
    names.join(" ").replace("mstatus.", "")
}

#[test]
fn each_field_of_mstatus_is_in_its_place() {
    for (field, mask) in FIELDS {
        assert_shares(MSTATUS, mask, field, mask >> mask.trailing_zeros());
    }
    assert_eq!(MSTATUS.aliases().count(), FIELDS.len() + 1);
}

#[test]
fn sstatus_shows_the_supervisors_fields_in_place() {
    let shown = fields(|field| field.overlaps(SSTATUS));
    assert_eq!(shown, "sie spie ube spp vs fs xs sum mxr spelp sdt uxl sd");
    let masks = FIELDS.iter().filter(|(field, _)| field.overlaps(SSTATUS));
    let mask = masks.map(|(_, mask)| mask).sum();
    assert_shares(MSTATUS, mask, SSTATUS, mask);
}

#[test]
fn a_program_changes_only_the_fields_that_this_hart_has() {
    let changed = fields(|field| writable(field) != 0);
    assert_eq!(changed, "sie mie spie mpie spp vs mpp fs mprv sum mxr tvm tw tsr");
    let masks = FIELDS.iter().map(|(field, mask)| writable(*field) << mask.trailing_zeros());
    assert_eq!(writable(MSTATUS), masks.sum());
}

#[test]
fn the_hart_starts_in_machine_mode_with_interrupts_off() {
    assert_eq!([PRIV, PC, MSTATUS_UXL, MSTATUS_SXL].map(reset), [3, 0, 2, 2]);
    assert_eq!(fields(|field| reset(field) != 0), "uxl sxl");
    let letters: u128 = "DFIQSUV".bytes().map(|letter| 1 << (letter - b'A')).sum();
    assert_eq!((reset(MISA), writable(MISA)), (2 << 62 | letters, 0));
}

#[test]
fn the_supervisor_sees_its_own_interrupts_and_raises_only_some() {
    assert_shares(MIE, 0x2222, SIE, 0x2222);
    assert_shares(MIP, 0x2222, SIP, 0x2222);
    assert_eq!([MIE, SIE, MIP, SIP].map(writable), [0x2aaa, 0x2222, 0x2222, 0x2002]);
}

#[test]
fn a_users_counter_is_the_machines() {
    let counter = |number| Class::CSR.by_encoding(number).unwrap();
    for k in (0..32).filter(|k| *k != 1) {
        assert_shares(counter(0xb00 + k), ALL, counter(0xc00 + k), ALL);
        assert_eq!(writable(counter(0xb00 + k)), ALL);
    }
    assert!(View::of(TIME).is_none());
}

#[test]
fn vcsr_holds_the_fixed_point_fields() {
    assert_eq!("vcsr".parse(), Ok(VXCSR));
    assert_shares(VXCSR, 0b001, VXSAT, 1);
    assert_shares(VXCSR, 0b110, VXRM, 3);
    assert_eq!(writable(VXCSR), 0b111);
}

#[test]
fn vstart_holds_only_the_index_of_an_element() {
    assert_eq!(writable(VSTART), 65_536 - 1);
}

#[test]
fn the_machine_keeps_its_own_calls_and_double_traps() {
    assert_eq!(writable(MEDELEG), ALL - (1 << 11) - (1 << 16));
}

#[test]
fn only_vsetvl_writes_a_csr_whose_number_says_read_only() {
    let read_only = Class::CSR.members().iter().filter(|csr| csr.encoding().unwrap() >> 10 == 3);
    let written: Vec<_> = read_only.filter(|csr| writable(**csr) != 0).collect();
    assert_eq!(written, [&VL, &VTYPE]);
}

#[test]
fn addresses_keep_their_alignment() {
    assert_eq!([PC, MEPC, SEPC].map(writable), [ALL - 1; 3]);
    assert_eq!([MTVEC, STVEC].map(writable), [ALL - 2; 2]);
    assert_eq!([PMPADDR63, PMPCFG14].map(writable), [(1 << 54) - 1, 0x9f9f_9f9f_9f9f_9f9f]);
}

#[test]
fn it_has_every_role() {
    let roles: Vec<_> = Role::ALL.iter().map(|role| role.reg()).collect();
    assert_eq!(roles, [X2, X8, X1, PC].map(Some));
}

#[test]
fn all_that_it_adds_is_reserved() {
    let reserved = UnitSet::from(Set::Reserved.members()).overlapping_regs();
    let base = UnitSet::from(riscv::Set::Reserved.members()).overlapping_regs();
    for &reg in Reg::all() {
        assert_eq!(reserved.contains(reg), reg.to_base().is_none_or(|it| base.contains(it)));
    }
}

#[test]
fn the_bases_registers_and_classes_are_unchanged() {
    assert_converts(Reg::try_from_base, |_, _| false);
    for &old in riscv::Reg::all() {
        let new = Reg::from_base(old);
        assert_eq!((new.to_base(), new.encoding()), (Some(old), old.encoding()));
        assert!(behaviour::writable(new).runs().eq(behaviour::writable(old).runs()), "{old:?}");
    }
    for &old in riscv::Class::all() {
        let members: Vec<_> = old.members().iter().map(|reg| Reg::from_base(*reg)).collect();
        assert_eq!(Class::from_base(old).members(), members, "{old:?}");
    }
}

mod board {
    use crate::probes::{reset, writable};

    regdef::register_file! {
        struct Board: regdef_targets::riscv_system::RiscVSystem(
            reset_vector = 0x8000_0000,
            extensions = 0x1100,
            mstatus_writable = 0x1888,
        );
        reg Csr[0x7c0..=0x7c0] { name = "MCUSTOM", bits = xlen, encoding = n }
    }

    #[test]
    fn an_extension_describes_its_own_hart() {
        assert_eq!([Reg::PC, Reg::MISA].map(reset), [0x8000_0000, 2 << 62 | 0x1100]);
        assert_eq!([Reg::MSTATUS, Reg::SSTATUS].map(writable), [0x1888, 0]);
        assert_eq!(Class::CSR.by_encoding(0x7c0), Some(Reg::MCUSTOM));
        assert!(Set::Reserved.contains(Reg::MCUSTOM));
    }
}

#[test]
fn only_the_fields_of_these_can_be_written() {
    let masks = [DCSR, MNSTATUS, TCONTROL, SCTRDEPTH, SCTRSTATUS].map(writable);
    assert_eq!(masks, [0xf_be37, 0x1a88, 0x88, 7, 0x8000_00ff]);
    assert_eq!(reset(DCSR), 0x4000_0003);
}
