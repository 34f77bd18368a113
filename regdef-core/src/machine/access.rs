//! Reads and writes, by register and by encoding.
//!
//! All of it is inlined, and its tables are constants. So for a register or a class that is known
//! when the caller is compiled, only the loads and stores are left.
//!
//! `read` and `write` have only the plainest case in line, and reach the others through a pointer. That
//! is inlined too once the register is known. Until then it keeps a loop over a few constant registers
//! small enough to be unrolled.

use super::windows::{self, Member};
use super::{Machine, Number, Scale, Value};
use crate::behaviour::Write;
use crate::collections::bytes::{load, store};
use crate::queries::internals::Tables;
use crate::tables::{Access, HasTables, Mask, Reach, Window};
use crate::{Enumerated, FileMode, RegisterClass, RegisterFile};

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Machine<F, B> {
    /// The value of `reg`, cut or extended to `T`: see [`Number`].
    #[inline(always)]
    pub fn read<T: Number>(&self, reg: F::Reg) -> T {
        let (window, size) = (Tables::<F>::windows().of(reg.id()), size_of::<T>() as u32);
        if self.stays(reg, window)
            && window.exact_size() == size
            && let Some(word) = load(self.bytes.as_ref(), window.offset, size)
        {
            return T::__from_word(word, 8 * size);
        }
        let ways: [fn(&Self, F::Reg) -> T; 2] = [Self::load_number, Self::read_any_window];
        ways[usize::from(window.size() != 0)](self, reg)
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
        let (window, size) = (Tables::<F>::windows().of(reg.id()), size_of_val(&value) as u32);
        if self.stays(reg, window)
            && window.store_size() == size
            && store(self.bytes.as_mut(), window.offset, size, value.__word(8 * size)).is_some()
        {
            return;
        }
        let ways: [fn(&mut Self, F::Reg, _, _); 2] = [Self::store, Self::write_any_window];
        ways[usize::from(window.size() != 0)](self, reg, value, None);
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
        let window = self.window(reg.id()).filter(|window| self.has_all_bits(*window));
        let written = match window {
            Some(window) => {
                let changed = window.mask(Mask::Variable);
                self.merge(window, changed, value.__word(window.bits()) << window.shift() & changed)
            }
            None => None,
        };
        if written.is_none() {
            self.store_raw(reg, value);
        }
    }

    /// [`read`](Self::read)s the member of `class` that has this encoding in the default mode. If
    /// none has, the value is 0.
    #[inline(always)]
    pub fn read_encoded<T: Number>(&self, class: F::Class, encoding: u32) -> T {
        self.read_member(class, encoding, None)
    }

    /// Like [`read_encoded`](Self::read_encoded), by the encodings of `mode`.
    #[inline(always)]
    pub fn read_encoded_in<T: Number>(&self, class: F::Class, encoding: u32, mode: F::Mode) -> T {
        self.read_member(class, encoding, Some(mode))
    }

    /// [`write`](Self::write)s the member of `class` that has this encoding in the default mode. If
    /// none has, nothing happens.
    #[inline(always)]
    pub fn write_encoded(&mut self, class: F::Class, encoding: u32, value: impl Value) {
        self.write_member(class, encoding, value, None);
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
        self.write_member(class, encoding, value, Some(mode));
    }

    #[inline(always)]
    fn read_member<T: Number>(&self, class: F::Class, encoding: u32, mode: Option<F::Mode>) -> T {
        let number =
            match windows::of_member::<F>(self.bytes.as_ref(), class, encoding, mode, Access::Read)
            {
                Member::InBank(window) => self.read_window(window),
                Member::InGrid(window) => self.read_window(window),
                Member::Odd(reg) => self.try_read(reg),
                Member::Unknown => None,
            };
        number.unwrap_or_else(|| {
            self.decode_and_read(class, encoding, mode.unwrap_or(F::Mode::DEFAULT))
        })
    }

    #[inline(always)]
    fn write_member(
        &mut self,
        class: F::Class,
        encoding: u32,
        value: impl Value,
        mode: Option<F::Mode>,
    ) {
        let written = match windows::of_member::<F>(
            self.bytes.as_ref(),
            class,
            encoding,
            mode,
            Access::Write,
        ) {
            Member::InBank(window) => self.write_window(window, value),
            Member::InGrid(window) => self.write_window(window, value),
            Member::Odd(reg) => self.try_write(reg, value),
            Member::Unknown => None,
        };
        if written.is_none() {
            self.decode_and_write(class, encoding, value, mode.unwrap_or(F::Mode::DEFAULT));
        }
    }

    #[cold]
    fn decode_and_read<T: Number>(&self, class: F::Class, encoding: u32, mode: F::Mode) -> T {
        class
            .by_encoding_in(encoding, mode)
            .map_or(T::__from_word(0, u128::BITS), |reg| self.read(reg))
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

    /// Whether `window` is all of `reg`, whatever the state.
    #[inline(always)]
    fn stays(&self, reg: F::Reg, window: Window) -> bool {
        Tables::<F>::windows().selection(reg.id()).is_none() && self.has_all_bits(window)
    }

    #[inline(always)]
    fn read_any_window<T: Number>(&self, reg: F::Reg) -> T {
        self.try_read(reg.id()).unwrap_or_else(|| self.load_number(reg))
    }

    #[inline(always)]
    fn write_any_window(&mut self, reg: F::Reg, value: impl Value, rule: Option<Write>) {
        if self.try_write(reg.id(), value).is_none() {
            self.store(reg, value, rule);
        }
    }

    #[inline(always)]
    fn window(&self, reg: u16) -> Option<Window> {
        windows::of::<F>(self.bytes.as_ref(), reg)
    }

    #[inline(always)]
    fn try_read<T: Number>(&self, reg: u16) -> Option<T> {
        self.read_window(self.window(reg)?)
    }

    #[inline(always)]
    fn try_write(&mut self, reg: u16, value: impl Value) -> Option<()> {
        self.write_window(self.window(reg)?, value)
    }

    /// Whether the register has no hidden bits in this machine, which a window would lack.
    #[inline(always)]
    fn has_all_bits(&self, window: Window) -> bool {
        !window.is_scalable() || self.scale == Scale::ONE
    }

    /// The register's value, if its window gives that.
    #[inline(always)]
    fn read_window<T: Number>(&self, window: Window) -> Option<T> {
        let bytes = self.bytes.as_ref();
        if !self.has_all_bits(window) {
            return None;
        }
        if let Some(value) = load(bytes, window.offset, window.exact_size()) {
            return Some(T::__from_word(value, window.bits()));
        }
        let word = load(bytes, window.offset, window.size())?;
        Some(T::__from_word((word & window.mask(Mask::Present)) >> window.shift(), window.bits()))
    }

    /// Writes the register, if all that this changes lies in its window.
    #[inline(always)]
    fn write_window(&mut self, window: Window, value: impl Value) -> Option<()> {
        let value = value.__word(window.bits());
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
