//! Checks that generated code compiles in the strictest crate, under a renamed dependency, in a
//! module and in a function, and among names that could shadow its own.

#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code, deprecated, unused_imports, unused_mut)]
#![deny(warnings, missing_docs, missing_debug_implementations, unreachable_pub, unused_results)]
#![deny(clippy::pedantic)]

macro_rules! gpu {
    () => {
        registers::register_file! {
            /// A small GPU.
            pub struct Gpu;

            flags { SCALAR, VECTOR }
            mode Wave { W64, W32 }                          // the first value is the default

            index lo16 { bits = 16, offset = 0 }
            index hi16 { bits = 16, offset = 16 }
            index sub[0..4] { bits = 32, offset = 32 * n }  // sub0, sub1, sub2, sub3

            reg SGPR[0..16] { bits = 32, asm = "s{n}", encoding = n, dwarf = 32 + n }
            reg VLo[0..32] { name = "VGPR{n}_LO16", bits = 16, asm = "v{n}.l" }
            reg VHi[0..32] { name = "VGPR{n}_HI16", bits = 16, asm = "v{n}.h" }
            reg VGPR[0..32] {
                parts(lo16 = VLo[n], hi16 = VHi[n]),
                asm = "v{n}",
                encoding = 256 + n,
                dwarf = match Wave { W32 => 1536 + n, W64 => 2560 + n },
            }
            reg VCC_LO { bits = 32, encoding = 106 }
            reg VCC_HI { bits = 32, encoding = 107 }
            reg VCC { parts(sub0 = VCC_LO, sub1 = VCC_HI) }

            // SGPR0_SGPR1 is "s[0:1]", SGPR2_SGPR3 is "s[2:3]", ...
            tuple SPairs { of = SGPR, size = 2, stride = 2, prefix = "s", index = sub }

            class SReg_32 { regs = SGPR | VCC_LO | VCC_HI, types(i32, f32), flags(SCALAR) }
            class SReg_64 { regs = SPairs | VCC, types(i64), align = 32, flags(SCALAR) }
            class VGPR_32 { regs = VGPR, flags(VECTOR) }

            for size in [2, 3, 4] {
                let width = 32 * size;
                tuple V~width { of = VGPR, size = size, prefix = "v", index = sub }
                class VReg_~width { regs = V~width, flags(VECTOR) }
                class VReg_~width~_Align2 { regs = V~width.step_by(2), flags(VECTOR) }
            }

            set CalleeSaved { regs = SGPR[8..] | VGPR[16..24] }
        }
    };
}

gpu!();

/// Queries run at compile time.
pub const PAIR: Option<Reg> = Reg::VGPR0_VGPR1_VGPR2_VGPR3.sub_reg(SubIdx::sub2_sub3);

/// A block whose items are private, and mostly unused.
#[must_use]
pub fn count_in_a_function() -> usize {
    gpu!();
    Reg::count()
}

/// A base, and extensions of it: in a module, and in a function.
pub mod base {
    registers::register_file! {
        /// A processor.
        #[extensible]
        #[non_exhaustive]
        #[derive(core::fmt::Debug)]
        pub struct Cpu;

        param width = 64;
        reg R[0..4] { bits = width }
        reg Carry { view = R3.bits(0) }
        class Gpr { regs = R }
        /// Where it is saved.
        data Reg::offset: u32 { R => 8 * n + crate::FIRST_OFFSET, _ => 0 }
    }

    /// The same, but narrower.
    pub mod small {
        registers::register_file! {
            /// A small processor.
            #[extensible]
            pub struct Cpu: super::Cpu(width = 32);
        }
    }

    /// The offset of a register in an extension that is private, and mostly unused.
    #[must_use]
    pub fn offset_in_a_function() -> u32 {
        registers::register_file! {
            #[extensible]
            struct Tiny: small::Cpu(width = 8);
        }
        Reg::from_base(small::Reg::R2).offset()
    }
}

/// What a column of [`base`] names.
pub const FIRST_OFFSET: u32 = 100;

/// A block among, and with, names that generated code might also use.
#[expect(non_upper_case_globals, non_camel_case_types, dead_code)]
pub mod hostile {
    const i: u8 = 0;
    const f: u8 = 0;
    const reg: u8 = 0;
    struct Option;
    struct Some;
    struct u16;
    mod core {}

    registers::register_file! {
        pub struct Result;
        flags { None, r#type }
        mode Gen { Ok, Err }
        mode Cmp { Yes }
        reg r#in { bits = 8, asm = "</b>[`x`]\n<http://a>" }
        reg ALL { bits = 8, also = "\u{202e}" }
        reg Err { bits = 8 }
        reg Error { bits = 8 }
        class Tables { regs = r#in | ALL, types(u16, bool) }
        class From { regs = Error }
        class other { regs = Error }
        data Reg::r#type: u8 { _ => i }
    }
}

#[test]
fn the_block_answers() {
    assert_eq!(PAIR.unwrap().to_string(), "v[2:3]");
    assert_eq!("s[2:3]".parse(), Ok(Reg::SGPR2_SGPR3));
    assert_eq!(Reg::VGPR1.dwarf_in(Mode::DEFAULT.with_wave(Wave::W32)), Some(1537));
    assert_eq!((base::offset_in_a_function(), hostile::Reg::ALL.r#type()), (116, 0));
    assert_eq!(count_in_a_function(), Reg::count());
    assert_eq!(hostile::Mode::DEFAULT.with_gen(hostile::Gen::Err).r#gen(), hostile::Gen::Err);
    assert_eq!(format!("{:?}", hostile::Reg::r#in), "in");
}

#[test]
fn flags_are_a_set_of_bits() {
    let scalar = Class::SReg_32.flags();
    let vector = Class::VGPR_32.flags();
    assert_eq!((scalar | vector, scalar & vector, !scalar), (Flags::all(), Flags::empty(), vector));
    assert_eq!((Flags::all() - scalar, Flags::all() ^ vector), (Flags::VECTOR, Flags::SCALAR));
    assert_eq!((Flags::from_bits(2), Flags::from_bits(4)), (Flags::from_name("VECTOR"), None));
    assert_eq!(Flags::all().into_iter().collect::<Flags>(), Flags::from_bits_truncate(7));
    assert_eq!(
        format!("{:?} {:?}", Flags::all(), Flags::empty()),
        "Flags(SCALAR | VECTOR) Flags(0x0)"
    );
    let mut flags = scalar;
    flags.set(vector, true);
    flags.toggle(scalar);
    assert!(flags.contains(vector) && !flags.intersects(scalar) && !flags.is_all());
}
