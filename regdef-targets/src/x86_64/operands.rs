//! The two dialects of assembly, and what a REX prefix does to a register field.
//!
//! ```
//! use regdef_targets::x86_64::operands::{Prefix, att, byte_register, forbids_rex, intel};
//! use regdef_targets::x86_64::{Class, Mode, Reg};
//!
//! assert_eq!(att(Class::GR8, Mode::DEFAULT).display(Reg::AH).to_string(), "%ah");
//! assert_eq!(intel(Class::GR8, Mode::DEFAULT).read("AH, 1").unwrap().reg, Reg::AH);
//!
//! assert_eq!(byte_register(4, Prefix::None), Some(Reg::AH));
//! assert_eq!(byte_register(4, Prefix::Rex), Some(Reg::SPL));
//! assert!(forbids_rex(Reg::AH));
//! ```
//!
//! [`att`] and [`intel`] also take the classes of an extension, such as `x86_64_system`. For the
//! rest, convert its registers with `to_base` and `from_base`.

use super::{Class, Gprs, Mode, Reg};
use regdef::operands::Syntax;
use regdef::{RegisterClass, RegisterFile};

/// The operands of `class` in AT&T syntax, which must have a `%`.
#[inline]
pub fn att<C: RegisterClass>(class: C, mode: <C::File as RegisterFile>::Mode) -> Syntax<C> {
    Syntax::new(class, mode).with_sigil()
}

/// The operands of `class` in Intel syntax, which must have no `%`.
#[inline]
pub fn intel<C: RegisterClass>(class: C, mode: <C::File as RegisterFile>::Mode) -> Syntax<C> {
    Syntax::new(class, mode)
}

/// What widens the register fields of an instruction that has no VEX or EVEX prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Prefix {
    /// Nothing: a field has three bits.
    None,
    /// REX, even with none of its bits set: a field has four.
    Rex,
    /// APX's REX2: a field has five. APX's EVEX numbers general-purpose registers in the same way.
    Rex2,
}

impl Prefix {
    /// Whether a field of an instruction with this prefix can name `reg`. None can name what needs
    /// VEX or EVEX, such as `ymm0` and `xmm16`, or what has no encoding, such as `rip`.
    pub const fn can_name(self, reg: Reg) -> bool {
        match least_prefix(reg) {
            None => false,
            Some(_) if forbids_rex(reg) => matches!(self, Self::None),
            Some(least) => self as u8 >= least as u8,
        }
    }
}

/// The byte register that a field names. `number` includes the bits that the prefix adds, and
/// there is none if it is too large for that prefix.
pub const fn byte_register(number: u32, prefix: Prefix) -> Option<Reg> {
    let reg = match (number, prefix) {
        (_, Prefix::None) => Class::GR8_NOREX.by_encoding(number),
        (4, _) => Some(Reg::SPL),
        (5, _) => Some(Reg::BPL),
        (6, _) => Some(Reg::SIL),
        (7, _) => Some(Reg::DIL),
        _ => Class::GR8.by_encoding_in(number, Mode::DEFAULT.with_gprs(Gprs::Apx)),
    };
    match reg {
        Some(reg) if prefix.can_name(reg) => Some(reg),
        _ => None,
    }
}

/// The shortest prefix that [can name](Prefix::can_name) `reg`, if any can.
///
/// An operand size of 64 bits may take a REX prefix too. That depends on the instruction.
pub const fn least_prefix(reg: Reg) -> Option<Prefix> {
    let is_beyond_legacy = Class::VR256X.contains(reg)
        || Class::VR512.contains(reg)
        || Class::VK64.contains(reg)
        || Class::VK16PAIR.contains(reg)
        || Class::TILE.contains(reg);
    match reg.encoding() {
        None => None,
        Some(_) if is_beyond_legacy => None,
        Some(16..) if Class::VR128X.contains(reg) => None,
        Some(16..) => Some(Prefix::Rex2),
        Some(8..) => Some(Prefix::Rex),
        Some(_) if Class::GR8.contains(reg) && !Class::GR8_NOREX.contains(reg) => Some(Prefix::Rex),
        Some(_) => Some(Prefix::None),
    }
}

/// Whether it takes REX or REX2 to name `reg`, as it does for `sil`, `r8` and `xmm8`.
pub const fn needs_rex(reg: Reg) -> bool {
    matches!(least_prefix(reg), Some(Prefix::Rex | Prefix::Rex2))
}

/// Whether `reg` is `ah`, `ch`, `dh` or `bh`, whose numbers REX and REX2 give to other registers.
pub const fn forbids_rex(reg: Reg) -> bool {
    Class::GR8_ABCD_H.contains(reg)
}
