//! One register as GDB sees it, and its bytes.

use super::{AccessError, Description};
use crate::existence::exists_in;
use crate::machine::{self, Machine};
use crate::queries::internals::Tables;
use crate::tables::{GdbType, HasTables, Row};
use crate::{Enumerated, RegisterFile};
use core::fmt::{self, Write};
use core::iter;

/// One register of a [`Description`]: all or some of the bytes of a register of `F`, and zeros
/// where GDB wants more than that has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<F: RegisterFile> {
    description: Description<F>,
    number: usize,
    /// Its place in the table, which also has the entries of other modes.
    row: usize,
    reg: F::Reg,
}

/// Some bits of an entry that GDB shows by name.
pub(super) struct Field {
    pub name: Text,
    pub first_bit: u32,
    pub last_bit: u32,
}

impl<F: RegisterFile> Entry<F> {
    pub(super) fn new(description: Description<F>, number: usize, row: usize, reg: F::Reg) -> Self {
        Self { description, number, row, reg }
    }

    /// Its number in `p` and `P` packets.
    pub fn number(self) -> usize {
        self.number
    }

    /// The register that has its bits.
    pub fn reg(self) -> F::Reg {
        self.reg
    }

    /// What GDB calls it.
    pub fn name(self) -> impl fmt::Display + Copy {
        Name { given: Text::of::<F>(Tables::<F>::gdb().names.get(self.row)), reg: self.reg }
    }

    /// The byte of the register, counted from the lowest, at which it starts.
    pub fn offset(self) -> usize {
        Tables::<F>::gdb().offsets.get(self.profile()) as usize
    }

    /// How many bytes it has.
    pub fn size(self) -> usize {
        if self.is_scalable() {
            machine::bits_at(self.reg, self.description.scale).div_ceil(8)
        } else {
            Tables::<F>::gdb().sizes.get(self.profile()) as usize
        }
    }

    pub(super) fn is_scalable(self) -> bool {
        Tables::<F>::gdb().sizes.get(self.profile()) == 0
    }

    /// Fills `bytes` with its value in `machine`, in the byte order that GDB expects.
    ///
    /// # Errors
    ///
    /// Unless they are [`size`](Self::size) many, and the machine has the description's scale.
    pub fn read<B: AsRef<[u8]> + AsMut<[u8]>>(
        self,
        machine: &Machine<F, B>,
        bytes: &mut [u8],
    ) -> Result<(), AccessError> {
        self.check(machine.scale(), bytes)?;
        machine.load(self.reg, self.offset(), bytes);
        if is_big_endian::<F>() {
            bytes.reverse();
        }
        Ok(())
    }

    /// Sets it in `machine` to the `bytes` that GDB sent, as [`Machine::write_raw`] does. The other
    /// bits of the register stay.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn write<B: AsRef<[u8]> + AsMut<[u8]>>(
        self,
        machine: &mut Machine<F, B>,
        bytes: &[u8],
    ) -> Result<(), AccessError> {
        self.check(machine.scale(), bytes)?;
        if is_big_endian::<F>() {
            // There is no room to turn them round.
            for (at, byte) in (self.offset()..).zip(bytes.iter().rev()) {
                machine.store_bytes(self.reg, at, &[*byte]);
            }
        } else {
            machine.store_bytes(self.reg, self.offset(), bytes);
        }
        Ok(())
    }

    fn check(self, scale: machine::Scale, bytes: &[u8]) -> Result<(), AccessError> {
        let described = self.description.scale;
        if scale != described {
            return Err(AccessError::Scale { described, given: scale });
        }
        AccessError::check_size(self.size(), bytes.len())
    }

    /// Entries of one profile differ only in name, register and, if scalable, size.
    pub(super) fn profile(self) -> usize {
        Tables::<F>::gdb().profiles.get(self.row) as usize
    }

    pub(super) fn feature(self) -> Option<Text> {
        Text::of::<F>(Tables::<F>::gdb().features.get(self.profile()))
    }

    pub(super) fn group(self) -> Option<Text> {
        Text::of::<F>(Tables::<F>::gdb().groups.get(self.profile()))
    }

    /// Those of its types that fill it. All do, unless only a part of the register is scalable.
    pub(super) fn types(self) -> impl Iterator<Item = GdbType> + Clone {
        let row = Tables::<F>::gdb().types.row(self.profile());
        let size = self.size();
        let types = (0..row.len).filter_map(move |at| GdbType::ALL.get(row.get(at) as usize));
        types.copied().filter(move |it| it.bytes.is_none_or(|it| size.is_multiple_of(it as usize)))
    }

    /// Those of its fields that the mode has.
    pub(super) fn fields(self) -> impl Iterator<Item = Field> {
        let mut row = Tables::<F>::gdb().fields.row(self.profile());
        iter::from_fn(move || row.take()).filter_map(move |[reg, name, first_bit, last_bit]| {
            let field = Field { name: Text::of::<F>(name)?, first_bit, last_bit };
            exists_in(F::Reg::from_id(reg as u16)?, self.description.mode).then_some(field)
        })
    }
}

fn is_big_endian<F: RegisterFile>() -> bool {
    Tables::<F>::gdb().big_endian.only() != 0
}

/// One of the table's texts.
#[derive(Clone, Copy)]
pub(super) struct Text {
    /// Equal texts have equal cells.
    pub cell: u32,
    code_points: Row,
}

impl Text {
    pub fn of<F: RegisterFile>(cell: u32) -> Option<Self> {
        Some(Self {
            cell,
            code_points: Tables::<F>::gdb().texts.row(cell.checked_sub(1)? as usize),
        })
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code_points = (0..self.code_points.len).map(|at| self.code_points.get(at));
        code_points.filter_map(char::from_u32).try_for_each(|letter| f.write_char(letter))
    }
}

#[derive(Clone, Copy)]
struct Name<R> {
    given: Option<Text>,
    reg: R,
}

impl<R: fmt::Display> fmt::Display for Name<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.given {
            Some(name) => write!(f, "{name}"),
            None => write!(f, "{}", self.reg),
        }
    }
}
