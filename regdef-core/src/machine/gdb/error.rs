use super::MOST_BYTES;
use crate::RegisterFile;
use crate::machine::Scale;
use core::fmt;

/// Why a register file has no description for GDB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DescriptionError<F: RegisterFile> {
    /// No `gdb` item of the block names a register.
    NotDeclared,
    /// The mode lacks every register that the `gdb` items name.
    NothingInMode,
    /// A register has more than the 65,536 bytes that GDB can show.
    TooWide {
        /// The register.
        reg: F::Reg,
        /// Its size at the scale.
        bytes: usize,
    },
    /// No register is the program counter in the mode. Only the adapter to `gdbstub` needs one.
    NoProgramCounter,
}

impl<F: RegisterFile> fmt::Display for DescriptionError<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotDeclared => f.write_str(
                "the register file names no register for GDB; to its block or to an extension, add \
                 items such as `gdb { architecture = \"riscv:rv32\" }` and \
                 `gdb { feature = \"org.gnu.gdb.riscv.cpu\", regs = X | PC }`",
            ),
            Self::NothingInMode => {
                f.write_str("this mode has none of the registers that the `gdb` items name")
            }
            Self::TooWide { reg, bytes } => {
                write!(f, "`{reg:?}` has {bytes} bytes, but GDB can show at most {MOST_BYTES}")
            }
            Self::NoProgramCounter => f.write_str(
                "the register file has no program counter in this mode; add \
                 `roles { program_counter = PC }`",
            ),
        }
    }
}

impl<F: RegisterFile> core::error::Error for DescriptionError<F> {}

/// Why GDB's request for a register cannot be met. The machine is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AccessError {
    /// No register has this number.
    NoSuchRegister(usize),
    /// The bytes are too many or too few.
    Size {
        /// How many the description says.
        needed: usize,
        /// How many there are.
        given: usize,
    },
    /// The description is not for a machine of this scale.
    Scale {
        /// The description's.
        described: Scale,
        /// The machine's.
        given: Scale,
    },
}

impl AccessError {
    pub(crate) fn check_size(needed: usize, given: usize) -> Result<(), Self> {
        if needed == given { Ok(()) } else { Err(Self::Size { needed, given }) }
    }
}

impl fmt::Display for AccessError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchRegister(number) => write!(f, "no register has GDB's number {number}"),
            Self::Size { needed, given } => write!(f, "expected {needed} bytes, found {given}"),
            Self::Scale { described, given } => write!(
                f,
                "the description is for the scale {}, but the machine has {}",
                described.get(),
                given.get()
            ),
        }
    }
}

impl core::error::Error for AccessError {}
