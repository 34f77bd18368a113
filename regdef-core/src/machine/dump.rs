//! Writes a machine's values for people.

use super::general::CHUNK_BYTES;
use super::{Machine, outermost};
use crate::views::is_view;
use crate::{Register, RegisterFile};
use core::fmt;

/// Gives each [`outermost`] register that is not 0: `{X0: 0x2a, PC: 0x1000}`.
impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> fmt::Debug for Machine<F, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = outermost::<F>().map(|reg| (reg, self.hex(reg)));
        f.debug_map().entries(values.filter(|(_, value)| !value.is_zero())).finish()
    }
}

/// Gives each [`outermost`] register a line, with all its bytes and then its views:
/// `af 0x01b0 zf=0x1 cf=0x1`.
impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> fmt::Display for Machine<F, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for reg in outermost::<F>() {
            write!(f, "{reg} 0x")?;
            self.hex(reg).bytes().try_for_each(|byte| write!(f, "{byte:02x}"))?;
            for view in reg.aliases().filter(|alias| is_view(*alias)) {
                write!(f, " {view}={:?}", self.hex(view))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Machine<F, B> {
    pub(crate) fn hex(&self, reg: F::Reg) -> Hex<'_, F, B> {
        Hex { machine: self, reg }
    }
}

/// A register's value, written as `0x2a`.
pub(crate) struct Hex<'a, F: RegisterFile, B> {
    machine: &'a Machine<F, B>,
    reg: F::Reg,
}

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Hex<'_, F, B> {
    /// From the highest.
    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        let len = self.machine.bits(self.reg).div_ceil(8);
        (0..len).step_by(CHUNK_BYTES).rev().flat_map(move |start| {
            let mut chunk = [0; CHUNK_BYTES];
            self.machine.load(self.reg, start, &mut chunk);
            chunk.into_iter().take(len - start).rev()
        })
    }

    fn is_zero(&self) -> bool {
        self.bytes().all(|byte| byte == 0)
    }
}

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> fmt::Debug for Hex<'_, F, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = self.bytes().skip_while(|byte| *byte == 0);
        write!(f, "{:#x}", bytes.next().unwrap_or(0))?;
        bytes.try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
