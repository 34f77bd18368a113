//! A machine as GDB sees it: the target description that a block's `gdb` items make, and the bytes
//! of each register in the remote protocol.
//!
//! ```
//! use regdef::gdb::Description;
//! use regdef::machine::{Machine, Scale};
//!
//! regdef::register_file! {
//!     struct Rv;
//!     reg X[0..32] { bits = 32 }
//!     reg PC { bits = 32, reset = 0x1000 }
//!
//!     gdb { architecture = "riscv:rv32" }
//!     gdb { feature = "org.gnu.gdb.riscv.cpu", regs = X }
//!     gdb { feature = "org.gnu.gdb.riscv.cpu", regs = PC, types(code_ptr) }
//! }
//!
//! let description = Description::<Rv>::new(Scale::ONE, Mode::DEFAULT).unwrap();
//! let xml = description.to_string();
//! assert!(xml.contains(r#"<reg name="pc" bitsize="32" regnum="32" type="code_ptr"/>"#));
//!
//! let mut bytes = [0; 4];
//! description.entry(32).unwrap().read(&Machine::new(), &mut bytes).unwrap();
//! assert_eq!(bytes, [0, 0x10, 0, 0]);
//! ```

mod entry;
mod error;
mod xml;

pub use entry::Entry;
pub use error::{AccessError, DescriptionError};

use crate::existence::exists_in;
use crate::machine::Scale;
use crate::queries::internals::Tables;
use crate::tables::HasTables;
use crate::{Enumerated, RegisterFile};

/// The most elements that GDB lets a vector have, and so the most bytes that any register can.
const MOST_BYTES: usize = 65_536;

/// What GDB is told of `F` in one mode and at one scale. `Display` writes the XML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description<F: RegisterFile> {
    mode: F::Mode,
    scale: Scale,
}

impl<F: RegisterFile> Description<F> {
    /// The description of the registers that `mode` has, with the scalable ones at `scale`.
    ///
    /// # Errors
    ///
    /// If the block's `gdb` items name no such register, or one is too wide for GDB.
    pub fn new(scale: Scale, mode: F::Mode) -> Result<Self, DescriptionError<F>> {
        let description = Self { mode, scale };
        if Tables::<F>::gdb().count.only() == 0 {
            Err(DescriptionError::NotDeclared)
        } else if description.entries().next().is_none() {
            Err(DescriptionError::NothingInMode)
        } else if let Some(entry) = description.entries().find(|entry| entry.size() > MOST_BYTES) {
            Err(DescriptionError::TooWide { reg: entry.reg(), bytes: entry.size() })
        } else {
            Ok(description)
        }
    }

    /// The mode whose registers it has.
    pub fn mode(self) -> F::Mode {
        self.mode
    }

    /// The scale of the machines that it describes.
    pub fn scale(self) -> Scale {
        self.scale
    }

    /// The registers, by GDB's numbers from 0. A `g` packet is their bytes in this order.
    pub fn entries(self) -> impl Iterator<Item = Entry<F>> + Clone {
        let table = Tables::<F>::gdb();
        let existing = (0..table.count.only() as usize).filter_map(move |row| {
            let reg = F::Reg::from_id(table.regs.get(row) as u16)?;
            exists_in(reg, self.mode).then_some((row, reg))
        });
        existing.enumerate().map(move |(number, (row, reg))| Entry::new(self, number, row, reg))
    }

    /// The register that has this number in `p` and `P` packets.
    ///
    /// # Errors
    ///
    /// If none has.
    pub fn entry(self, number: usize) -> Result<Entry<F>, AccessError> {
        self.entries().nth(number).ok_or(AccessError::NoSuchRegister(number))
    }

    /// How many bytes all the registers have together.
    pub fn size(self) -> usize {
        self.entries().fold(0, |size, entry| size.saturating_add(entry.size()))
    }
}
