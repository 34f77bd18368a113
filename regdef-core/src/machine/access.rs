//! Reads and writes, by register and by encoding.
//!
//! All of it is inlined, and its tables are constants. So for a register or a class that is known
//! when the caller is compiled, only the loads and stores are left.

use super::{Machine, Number, Scale, Value};
use crate::behaviour::Write;
use crate::collections::bytes::{load, store};
use crate::queries::internals::Tables;
use crate::tables::{Access, HasTables, Mask, Reach, Window};
use crate::{Enumerated, FileMode, RegisterClass, RegisterFile};

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Machine<F, B> {
    /// The value of `reg`, cut to `T` or extended with zeros.
    #[inline(always)]
    pub fn read<T: Number>(&self, reg: F::Reg) -> T {
        let word = self.read_window(Tables::<F>::windows().of(reg.id()));
        T::__from_word(word.unwrap_or_else(|| self.load_word(reg)))
    }

    /// Fills `bytes` with the value of `reg`, lowest first, cut or extended with zeros.
    #[inline]
    pub fn read_bytes(&self, reg: F::Reg, bytes: &mut [u8]) {
        self.load(reg, 0, bytes);
    }

    /// Writes `value`, cut or extended, to all of `reg`, as an instruction does.
    ///
    /// Bits that cannot be written stay, and those above follow the register's `write`. Above a
    /// tuple's members, each member's does.
    #[inline(always)]
    pub fn write(&mut self, reg: F::Reg, value: impl Value) {
        if self.write_window(Tables::<F>::windows().of(reg.id()), value.__word()).is_none() {
            self.store(reg, value, None);
        }
    }

    /// Like [`write`](Self::write), but clears the bits above `reg` whatever its `write` says, as an
    /// x86 instruction with a VEX prefix does.
    #[inline]
    pub fn write_zero_extended(&mut self, reg: F::Reg, value: impl Value) {
        self.store(reg, value, Some(Write::Zero));
    }

    /// Writes `value`, cut or extended, to `reg`, as a debugger or the hardware itself does.
    ///
    /// Read-only bits change too, and nothing above does. Only constants stay.
    #[inline(always)]
    pub fn write_raw(&mut self, reg: F::Reg, value: impl Value) {
        let window = Tables::<F>::windows().of(reg.id());
        let changed = window.mask(Mask::Variable);
        let bits = value.__word() << window.shift();
        if !self.has_all_bits(window) || self.merge(window, changed, bits & changed).is_none() {
            self.store_raw(reg, value);
        }
    }

    /// [`read`](Self::read)s the member of `class` that has this encoding in the default mode. If
    /// none has, the value is 0.
    #[inline(always)]
    pub fn read_encoded<T: Number>(&self, class: F::Class, encoding: u32) -> T {
        self.read_encoded_in(class, encoding, F::Mode::DEFAULT)
    }

    /// Like [`read_encoded`](Self::read_encoded), by the encodings of `mode`.
    #[inline(always)]
    pub fn read_encoded_in<T: Number>(&self, class: F::Class, encoding: u32, mode: F::Mode) -> T {
        let word = match in_bank::<F>(class, encoding, mode, Access::Read) {
            InBank::Run(window) => self.read_window(window),
            InBank::Odd(window) => self.read_window(window),
            InBank::No => None,
        };
        T::__from_word(word.unwrap_or_else(|| self.decode_and_read(class, encoding, mode)))
    }

    /// [`write`](Self::write)s the member of `class` that has this encoding in the default mode. If
    /// none has, nothing happens.
    #[inline(always)]
    pub fn write_encoded(&mut self, class: F::Class, encoding: u32, value: impl Value) {
        self.write_encoded_in(class, encoding, value, F::Mode::DEFAULT);
    }

    /// Like [`write_encoded`](Self::write_encoded), by the encodings of `mode`.
    #[inline(always)]
    pub fn write_encoded_in(
        &mut self,
        class: F::Class,
        encoding: u32,
        value: impl Value,
        mode: F::Mode,
    ) {
        let written = match in_bank::<F>(class, encoding, mode, Access::Write) {
            InBank::Run(window) => self.write_window(window, value.__word()),
            InBank::Odd(window) => self.write_window(window, value.__word()),
            InBank::No => None,
        };
        if written.is_none() {
            self.decode_and_write(class, encoding, value, mode);
        }
    }

    #[cold]
    fn decode_and_read(&self, class: F::Class, encoding: u32, mode: F::Mode) -> u128 {
        class.by_encoding_in(encoding, mode).map_or(0, |reg| self.read(reg))
    }

    #[cold]
    fn decode_and_write(
        &mut self,
        class: F::Class,
        encoding: u32,
        value: impl Value,
        mode: F::Mode,
    ) {
        if let Some(reg) = class.by_encoding_in(encoding, mode) {
            self.write(reg, value);
        }
    }

    /// Whether the register has no hidden bits in this machine, which a window would lack.
    #[inline(always)]
    fn has_all_bits(&self, window: Window) -> bool {
        !window.is_scalable() || self.scale == Scale::ONE
    }

    /// The register's value, if its window gives that.
    #[inline(always)]
    fn read_window(&self, window: Window) -> Option<u128> {
        let bytes = self.bytes.as_ref();
        if !self.has_all_bits(window) {
            return None;
        }
        if let Some(value) = load(bytes, window.offset, window.exact_size()) {
            return Some(value);
        }
        let word = load(bytes, window.offset, window.size())?;
        Some((word & window.mask(Mask::Present)) >> window.shift())
    }

    /// Writes the register, if all that this changes lies in its window.
    #[inline(always)]
    fn write_window(&mut self, window: Window, value: u128) -> Option<()> {
        if store(self.bytes.as_mut(), window.offset, window.store_size(), value).is_some() {
            return Some(());
        }
        if !(window.reaches(Reach::Window)
            || window.reaches(Reach::Hidden) && self.scale == Scale::ONE)
        {
            return None;
        }
        let bits = value << window.shift();
        let is_negative = window.write() == Write::Sign as u32 && bits >> window.top() & 1 != 0;
        let writable = window.mask(Mask::Writable);
        let above = window.mask(Mask::Above);
        let ones = if is_negative || window.write() == Write::Ones as u32 { above } else { 0 };
        self.merge(window, writable | above, bits & writable | ones)
    }

    /// Replaces the `changed` bits of `window` with `bits`, if there is such a window.
    #[inline(always)]
    fn merge(&mut self, window: Window, changed: u128, bits: u128) -> Option<()> {
        let bytes = self.bytes.as_mut();
        let old = load(bytes, window.offset, window.size())?;
        store(bytes, window.offset, window.size(), old & !changed | bits)
    }
}

/// How the bank of a class has one of its members. Each way gets its own code, since only the
/// offset of a member of the run is unknown when that is compiled.
enum InBank {
    Run(Window),
    Odd(Window),
    No,
}

#[inline(always)]
fn in_bank<F: RegisterFile>(
    class: F::Class,
    encoding: u32,
    mode: F::Mode,
    access: Access,
) -> InBank {
    if class.is_inferred() {
        return InBank::No;
    }
    let bank = Tables::<F>::decoding().bank(class.id(), mode.id(), access);
    let nth = encoding.wrapping_sub(bank.first);
    if nth < bank.count {
        let mut window = Tables::<F>::windows().of(bank.first_reg as u16);
        window.offset += nth as usize * bank.stride as usize;
        InBank::Run(window)
    } else if bank.odd_reg != 0 && encoding == bank.odd {
        InBank::Odd(Tables::<F>::windows().of(bank.odd_reg as u16 - 1))
    } else {
        InBank::No
    }
}
