//! Opens values that were saved before their registers were selected, or grew with the square of the scale.

use super::values::Bits;
use super::{Machine, bits, bits_at, spans};
use crate::collections::bytes::copy_bits;
use crate::queries::internals::Tables;
use crate::queries::nesting::whole_and_subs;
use crate::tables::HasTables;
use crate::tables::fill_bits;
use crate::{Enumerated, Register, RegisterFile};

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Machine<F, B> {
    /// Keeps `bytes` of `reg` in its stand-in, from its byte `first` on, since what selects it
    /// may be still to come. Tells whether it has room for them.
    pub(crate) fn set_aside(&mut self, reg: F::Reg, first: usize, bytes: &[u8]) -> bool {
        for span in
            spans::visible(reg).filter_map(|it| it.within(8 * first..8 * (first + bytes.len())))
        {
            bits::put(self.bytes.as_mut(), span, 8 * first, Bits { bytes, rest: false });
        }
        let within = (reg.bits() as usize).saturating_sub(8 * first);
        (within..8 * bytes.len()).all(|at| !Bits { bytes, rest: false }.get(at))
    }

    /// Gives each value that was set aside to the register that is selected. A 0 was never written,
    /// and so leaves that register's own value. The error is one whose value would be lost.
    pub(crate) fn take_in_selected(&mut self) -> Result<(), F::Reg> {
        let row = Tables::<F>::selections().regs.row(0);
        let regs = (0..row.len).map(|at| F::Reg::all()[row.get(at) as usize]);
        let bytes = |reg: F::Reg| 0..reg.bits().div_ceil(8) as usize;
        let is_saved = |machine: &Self, reg| bytes(reg).any(|at| machine.aside(reg, at) != 0);
        for reg in regs.clone() {
            if is_saved(self, reg) {
                bytes(reg).for_each(|at| self.store_bytes(reg, at, &[self.aside(reg, at)]));
            }
        }
        for reg in regs {
            let is_held = |at| {
                let mut byte = [0];
                self.load(reg, at, &mut byte);
                byte == [self.aside(reg, at)]
            };
            if is_saved(self, reg) && !bytes(reg).all(is_held) {
                return Err(reg);
            }
            for span in spans::visible(reg) {
                fill_bits(self.bytes.as_mut(), span.address, span.addresses().end, false);
            }
        }
        Ok(())
    }

    fn aside(&self, reg: F::Reg, at: usize) -> u8 {
        let mut byte = [0];
        for span in spans::visible(reg).filter_map(|it| it.within(8 * at..8 * at + 8)) {
            copy_bits(&mut byte, span.position % 8, self.bytes.as_ref(), span.address, span.len);
        }
        byte[0]
    }

    /// If `reg` is made of tiles that grow with the square of the scale: the bytes of one as it would be
    /// if it grew with the scale itself, and as it is.
    pub(crate) fn tile_bytes(&self, reg: F::Reg) -> Option<[usize; 2]> {
        let mut tiles = whole_and_subs(reg).filter(|it| it.parts().len() == 0);
        let tile = tiles.next().filter(|it| it.bits().is_multiple_of(8))?;
        let is_tile =
            |it: F::Reg| it.bits() == tile.bits() && Tables::<F>::storage().is_squared(it.id());
        let linear = tile.bits() as usize * self.scale.get() as usize;
        (is_tile(tile) && tiles.all(is_tile)).then(|| [linear / 8, bits_at(tile, self.scale) / 8])
    }
}
