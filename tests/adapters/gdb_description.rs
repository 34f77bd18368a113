//! What the `gdb` items make GDB see. `tests/gdb/` shows the targets to GDB itself.

use crate::support;
use regdef::gdb::{Description, DescriptionError};
use regdef::machine::Scale;
use regdef::{FileMode, RegisterFile};
use regdef_compiler::runtime::Loaded;
use regdef_targets::{aarch64, amdgpu, arm, cortex_m, r600, riscv, riscv32, x86_64, x86_64_system};

fn describe(items: &str, scale: u32) -> Result<Description<Loaded>, DescriptionError<Loaded>> {
    support::load(&format!("struct Cpu; {items}"));
    Description::new(Scale::new(scale).unwrap(), FileMode::DEFAULT)
}

/// The lines within `<target>`, without their indentation.
fn body(items: &str, scale: u32) -> Vec<String> {
    let xml = describe(items, scale).unwrap().to_string();
    let lines = xml.lines().filter(|line| line.starts_with(' '));
    lines.map(|line| line.trim().replace('"', "'")).collect()
}

fn names<F: RegisterFile>(mode: F::Mode) -> Vec<String> {
    let description = Description::<F>::new(Scale::ONE, mode).unwrap();
    description.entries().map(|entry| entry.name().to_string()).collect()
}

#[test]
fn features_come_in_the_order_of_their_first_items() {
    let items = r#"
        gdb { feature = "z", regs = R.rev(), name = "x{n}", group = "general" }
        gdb { feature = "a", regs = Flag }
        gdb { feature = "z", regs = PC, types(code_ptr), osabi = "none" }
        gdb { architecture = "toy" }
        reg R[0..2] { bits = 16 } reg Flag { bits = 1, asm = "f" } reg PC { bits = 12 }
    "#;
    let wanted = [
        "<architecture>toy</architecture>",
        "<osabi>none</osabi>",
        "<feature name='z'>",
        "<reg name='x1' bitsize='16' regnum='0' group='general'/>",
        "<reg name='x0' bitsize='16' regnum='1' group='general'/>",
        "<reg name='pc' bitsize='16' regnum='2' type='code_ptr'/>",
        "</feature>",
        "<feature name='a'>",
        "<reg name='f' bitsize='8' regnum='3'/>",
        "</feature>",
    ];
    assert_eq!(body(items, 1), wanted);
}

#[test]
fn types_fill_their_registers() {
    let items = r#"
        reg V[0..2] { bits = 64 } reg Odd { bits = 24 }
        gdb { feature = "f", regs = V, types(ieee_single, uint64) }
        gdb { feature = "f", regs = Odd }
    "#;
    let wanted = [
        "<feature name='f'>",
        "<vector id='v0_ieee_single' type='ieee_single' count='2'/>",
        "<union id='v0_union'>",
        "<field name='v2_float' type='v0_ieee_single'/>",
        "<field name='uint64' type='uint64'/>",
        "</union>",
        "<vector id='odd_uint8' type='uint8' count='3'/>",
        "<reg name='v0' bitsize='64' regnum='0' type='v0_union'/>",
        "<reg name='v1' bitsize='64' regnum='1' type='v0_union'/>",
        "<reg name='odd' bitsize='24' regnum='2' type='odd_uint8'/>",
        "</feature>",
    ];
    assert_eq!(body(items, 1), wanted);
}

#[test]
fn a_scalable_register_is_a_vector_at_every_scale() {
    let items = r#"reg Z { bits = 64, scalable } gdb { feature = "f", regs = Z, types(uint64) }"#;
    for scale in [1, 3] {
        let wanted = [
            format!("<vector id='z_uint64' type='uint64' count='{scale}'/>"),
            format!("<reg name='z' bitsize='{}' regnum='0' type='z_uint64'/>", 64 * scale),
        ];
        assert_eq!(body(items, scale)[1..3], wanted);
    }
}

#[test]
fn fields_are_counted_from_the_offset_and_follow_the_mode() {
    let items = r#"
        mode Chip { Old, New }
        reg S { bits = 64 }
        reg S_Level { view = S.bits(34..37) }
        reg In_Place { view = S.masked(1 << 40) }
        reg Later { view = S.bits(41), exists = match Chip { Old => false, New => true } }
        gdb { feature = "f", regs = S, offset = 32, bits = 16, fields = [S_Level, In_Place, Later] }
    "#;
    let wanted = [
        "<flags id='s_flags' size='2'>",
        "<field name='Level' start='2' end='4'/>",
        "<field name='In_Place' start='8' end='8'/>",
        "</flags>",
        "<reg name='s' bitsize='16' regnum='0' type='s_flags'/>",
    ];
    assert_eq!(body(items, 1)[1..6], wanted);
}

#[test]
fn text_stays_text() {
    let items = r#"
        reg R { bits = 8, asm = "\"/><x é='&amp;" }
        reg Über { view = R.bits(0) }
        gdb { architecture = "</a>", osabi = "]]>", feature = "'&", regs = R, group = "\"", fields = Über }
    "#;
    let name = "&#34;/&#62;&#60;x &#233;=&#39;&#38;amp;";
    let wanted = [
        "<architecture>&#60;/a&#62;</architecture>",
        "<osabi>]]&#62;</osabi>",
        "<feature name='&#39;&#38;'>",
        &format!("<flags id='{name}_flags' size='1'>"),
        "<field name='&#220;ber' start='0' end='0'/>",
        "</flags>",
        &format!("<reg name='{name}' bitsize='8' regnum='0' type='{name}_flags' group='&#34;'/>"),
        "</feature>",
    ];
    assert_eq!(body(items, 1), wanted);
}

#[test]
fn what_cannot_be_described_is_an_error() {
    let error = |items: &str, scale| describe(items, scale).err().map(|error| error.to_string());
    let wide = r#"reg Z { bits = 1024, scalable } gdb { feature = "f", regs = Z }"#;
    assert_eq!(error(wide, 512), None);
    assert_eq!(error(wide, 513).unwrap(), "`Z` has 65664 bytes, but GDB can show at most 65536");

    let absent = r#"reg R { bits = 8, exists = false } gdb { feature = "f", regs = R }"#;
    assert_eq!(describe(absent, 1), Err(DescriptionError::NothingInMode));
    let unnamed = r#"reg R { bits = 8 } gdb { architecture = "arm" }"#;
    assert_eq!(describe(unnamed, 1), Err(DescriptionError::NotDeclared));
}

#[test]
fn a_target_without_items_says_what_to_add() {
    fn check<F: RegisterFile>() {
        let error = Description::<F>::new(Scale::ONE, F::Mode::DEFAULT).err().unwrap();
        assert!(error.to_string().contains("add items such as `gdb {"), "{error}");
    }
    check::<aarch64::AArch64>();
    check::<amdgpu::Amdgpu>();
    check::<arm::Arm>();
    check::<r600::R600>();
    check::<riscv::RiscV>();
    check::<x86_64::X86_64>();
}

#[test]
fn an_extension_adds_to_the_features_of_its_base() {
    mod base {
        regdef::register_file! {
            #[extensible]
            pub struct Base;
            reg R[0..2] { bits = 8 }
            reg F { bits = 8 }
            gdb { feature = "core", regs = R }
            gdb { feature = "float", regs = F }
        }
    }
    regdef::register_file! {
        struct Grown: base::Base;
        reg R[2..3] { bits = 8 }
        reg PC { bits = 8 }
        gdb { feature = "core", regs = PC }
    }
    assert_eq!(names::<Grown>(Mode::DEFAULT), ["r0", "r1", "r2", "pc", "f"]);
}

#[test]
fn the_targets_show_what_their_modes_have() {
    let embedded = riscv32::Mode::DEFAULT.with_base(riscv32::Base::E);
    assert_eq!(names::<riscv32::RiscV32>(embedded)[15..18], ["a5", "pc", "ft0"]);
    assert_eq!(names::<riscv32::RiscV32>(FileMode::DEFAULT)[31..34], ["t6", "pc", "ft0"]);

    let bare = cortex_m::Mode::DEFAULT.with_fpu(cortex_m::Fpu::Absent);
    let wanted = ["xpsr", "msp", "psp", "primask", "basepri", "faultmask", "control"];
    assert_eq!(names::<cortex_m::CortexM>(bare)[16..], wanted);
    let xml = Description::<cortex_m::CortexM>::new(Scale::ONE, bare).unwrap().to_string();
    assert!(!xml.contains("vfp"), "{xml}");

    let has_r16 = |gprs| {
        let mode = x86_64_system::Mode::DEFAULT.with_gprs(gprs);
        names::<x86_64_system::X86_64System>(mode).contains(&"r16".into())
    };
    assert_eq!([x86_64_system::Gprs::Base, x86_64_system::Gprs::Apx].map(has_r16), [false, true]);
}
