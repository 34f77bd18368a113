//! Writes the values of a machine or a state for people.

use super::general::CHUNK_BYTES;
use super::{Machine, Scale, bits, bits_at, outermost, outermost_or_selected};
use crate::queries::nesting::share_bits;
use crate::views::is_view;
use crate::{Register, RegisterFile};
use core::fmt;

/// Gives each [`outermost`] register that is not 0: `{X0: 0x2a, PC: 0x1000}`.
impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> fmt::Debug for Machine<F, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug(self.as_bytes(), self.scale, outermost::<F>(), f)
    }
}

/// Writes a map of those of `regs` that are not 0 in `storage`.
pub(super) fn debug<R: Register>(
    storage: &[u8],
    scale: Scale,
    regs: impl Iterator<Item = R>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let values = regs.map(|reg| (reg, Hex { storage, scale, reg }));
    f.debug_map().entries(values.filter(|(_, value)| !value.is_zero())).finish()
}

/// Gives each [`outermost`] or selected register a line, with all its bytes and then its views:
/// `af 0x01b0 zf=0x1 cf=0x1`.
impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> fmt::Display for Machine<F, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for reg in outermost_or_selected::<F>() {
            write!(f, "{reg} 0x")?;
            self.hex(reg).bytes().try_for_each(|byte| write!(f, "{byte:02x}"))?;
            for view in reg.aliases().filter(|alias| is_view(*alias) && share_bits(reg, *alias)) {
                write!(f, " {view}={:?}", self.hex(view))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Machine<F, B> {
    pub(crate) fn hex(&self, reg: F::Reg) -> Hex<'_, F::Reg> {
        Hex { storage: self.as_bytes(), scale: self.scale, reg }
    }
}

/// A register's value, written as `0x2a`.
pub(crate) struct Hex<'a, R> {
    storage: &'a [u8],
    scale: Scale,
    reg: R,
}

impl<R: Register> Hex<'_, R> {
    /// From the highest.
    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        let len = bits_at(self.reg, self.scale).div_ceil(8);
        (0..len).step_by(CHUNK_BYTES).rev().flat_map(move |start| {
            let mut chunk = [0; CHUNK_BYTES];
            bits::read(self.storage, self.reg, self.scale, start, &mut chunk);
            chunk.into_iter().take(len - start).rev()
        })
    }

    fn is_zero(&self) -> bool {
        self.bytes().all(|byte| byte == 0)
    }
}

impl<R: Register> fmt::Debug for Hex<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = self.bytes().skip_while(|byte| *byte == 0);
        write!(f, "{:#x}", bytes.next().unwrap_or(0))?;
        bytes.try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
