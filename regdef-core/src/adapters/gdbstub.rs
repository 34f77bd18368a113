//! Serves the registers of a [`Machine`] to GDB, through the crate `gdbstub`.
//!
//! Your `Target` takes [`Arch`] as its architecture and keeps an [`Adapter`], to which it hands
//! each request that is about registers. Memory and execution stay yours.
//!
//! ```
//! use regdef::adapters::gdbstub::{Adapter, RegId};
//! use regdef::machine::{Machine, Scale};
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     reg R[0..4] { bits = 16 }
//!     roles { program_counter = R3 }
//!     gdb { feature = "org.example.cpu", regs = R }
//! }
//!
//! let adapter = Adapter::<Cpu>::new(Scale::ONE, Mode::DEFAULT).unwrap();
//! let mut cpu = Machine::new();
//! assert!(adapter.write_register::<_, ()>(&mut cpu, RegId(3), &[0x34, 0x12]).is_ok());
//! assert_eq!(cpu.read::<u16>(adapter.program_counter()), 0x1234);
//! ```

use crate::RegisterFile;
use crate::existence::exists_in;
use crate::gdb::{AccessError, Description, DescriptionError};
use crate::machine::{Machine, Number, Scale};
use crate::roles::Role;
use crate::selections::has_selected_bits;
use ::gdbstub::arch;
use ::gdbstub::target::TargetError;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::marker::PhantomData;
use core::num::NonZeroUsize;

/// What GDB is answered when it asks for something that is not there: `EINVAL`.
const INVALID: u8 = 22;

/// The architecture of any register file whose addresses are `U`: `u16`, `u32`, `u64` or `u128`.
#[derive(Debug)]
pub struct Arch<U>(PhantomData<U>);

macro_rules! archs {
    ($($address:ty),*) => {$(
        impl arch::Arch for Arch<$address> {
            type Usize = $address;
            type Registers = Registers<$address>;
            type BreakpointKind = usize;
            type RegId = RegId;
        }
    )*};
}
archs!(u16, u32, u64, u128);

/// The number of a register in a [`Description`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegId(pub usize);

impl arch::RegId for RegId {
    /// Takes any number, since only an [`Adapter`] knows the mode and the scale.
    fn from_raw_id(number: usize) -> Option<(Self, Option<NonZeroUsize>)> {
        Some((Self(number), None))
    }

    fn to_raw_id(&self) -> Option<usize> {
        Some(self.0)
    }
}

/// The bytes of all registers, on their way between GDB and an [`Adapter`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registers<U> {
    bytes: Vec<u8>,
    pc: U,
}

impl<U: Copy + Debug + Default + PartialEq> arch::Registers for Registers<U> {
    type ProgramCounter = U;

    /// The value that [`Adapter::read_registers`] found. Bytes from GDB do not change it: write
    /// them to the machine, and read that.
    fn pc(&self) -> U {
        self.pc
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.bytes.iter().copied().map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        self.bytes = bytes.into();
        Ok(())
    }
}

/// GDB is told of the error, and the session goes on.
impl<E> From<AccessError> for TargetError<E> {
    fn from(_: AccessError) -> Self {
        Self::Errno(INVALID)
    }
}

/// Answers GDB's requests about the registers of `F`, in one mode and at one scale.
///
/// Each method does the work of the one of that name in `gdbstub`'s traits. A number, a size or a
/// machine that does not fit the description is an error that changes nothing and ends no session.
#[derive(Clone, Debug)]
pub struct Adapter<F: RegisterFile> {
    description: Description<F>,
    xml: String,
    program_counter: F::Reg,
}

impl<F: RegisterFile> Adapter<F> {
    /// The adapter for machines of that `scale`, which shows the registers that `mode` has.
    ///
    /// # Errors
    ///
    /// If the file has no [`Description`], or no program counter.
    pub fn new(scale: Scale, mode: F::Mode) -> Result<Self, DescriptionError<F>> {
        let description = Description::new(scale, mode)?;
        let program_counter = Role::ProgramCounter
            .reg_in(mode)
            .filter(|reg| exists_in(*reg, mode))
            .ok_or(DescriptionError::NoProgramCounter)?;
        Ok(Self { description, xml: description.to_string(), program_counter })
    }

    /// What GDB is told.
    pub fn description(&self) -> Description<F> {
        self.description
    }

    /// The register that has the role of the program counter.
    pub fn program_counter(&self) -> F::Reg {
        self.program_counter
    }

    /// A size for `GdbStubBuilder::packet_buffer_size`, with which GDB can send all registers at
    /// once.
    pub fn packet_size(&self) -> usize {
        /// `gdbstub`'s default, which is far more than the frame around the digits.
        const USUAL: usize = 4096;
        self.description.size().saturating_mul(2).saturating_add(USUAL)
    }

    /// For `TargetDescriptionXmlOverride`.
    pub fn target_description_xml<E>(
        &self,
        annex: &[u8],
        offset: u64,
        length: usize,
        buf: &mut [u8],
    ) -> Result<usize, TargetError<E>> {
        if annex != b"target.xml" {
            return Err(TargetError::Errno(INVALID));
        }
        let rest =
            usize::try_from(offset).ok().and_then(|offset| self.xml.as_bytes().get(offset..));
        let rest = rest.unwrap_or_default();
        let len = rest.len().min(length).min(buf.len());
        buf[..len].copy_from_slice(&rest[..len]);
        Ok(len)
    }

    /// For `SingleRegisterAccess`.
    pub fn read_register<B: AsRef<[u8]> + AsMut<[u8]>, E>(
        &self,
        machine: &Machine<F, B>,
        RegId(number): RegId,
        buf: &mut [u8],
    ) -> Result<usize, TargetError<E>> {
        let entry = self.description.entry(number)?;
        let len = entry.size().min(buf.len());
        entry.read(machine, &mut buf[..len])?;
        Ok(len)
    }

    /// For `SingleRegisterAccess`.
    pub fn write_register<B: AsRef<[u8]> + AsMut<[u8]>, E>(
        &self,
        machine: &mut Machine<F, B>,
        RegId(number): RegId,
        value: &[u8],
    ) -> Result<(), TargetError<E>> {
        Ok(self.description.entry(number)?.write(machine, value)?)
    }

    /// For `SingleThreadBase` and `MultiThreadBase`.
    pub fn read_registers<B: AsRef<[u8]> + AsMut<[u8]>, U: Number, E>(
        &self,
        machine: &Machine<F, B>,
        regs: &mut Registers<U>,
    ) -> Result<(), TargetError<E>> {
        *regs =
            Registers { bytes: self.read_all(machine)?, pc: machine.read(self.program_counter) };
        Ok(())
    }

    /// For `SingleThreadBase` and `MultiThreadBase`.
    ///
    /// It writes only the bits that differ from the machine's. GDB takes a register and a view of
    /// it for two, and would otherwise undo its change to one with its old copy of the other.
    /// Selected registers come last, since what selects them may change too.
    pub fn write_registers<B: AsRef<[u8]> + AsMut<[u8]>, U, E>(
        &self,
        machine: &mut Machine<F, B>,
        regs: &Registers<U>,
    ) -> Result<(), TargetError<E>> {
        let before = self.read_all(machine)?;
        AccessError::check_size(before.len(), regs.bytes.len())?;
        let (mut start, mut selected) = (0, Vec::new());
        for entry in self.description.entries() {
            let place = start..start + entry.size();
            start = place.end;
            let (old, new) = (&before[place.clone()], &regs.bytes[place]);
            if has_selected_bits(entry.reg()) {
                selected.extend((old != new).then_some((entry, new)));
                continue;
            }
            let mut value = vec![0; entry.size()];
            entry.read(machine, &mut value)?;
            for (byte, (old, new)) in value.iter_mut().zip(old.iter().zip(new)) {
                let changed = old ^ new;
                *byte = *byte & !changed | new & changed;
            }
            entry.write(machine, &value)?;
        }
        for (entry, value) in selected {
            entry.write(machine, value)?;
        }
        Ok(())
    }

    fn read_all<B: AsRef<[u8]> + AsMut<[u8]>>(
        &self,
        machine: &Machine<F, B>,
    ) -> Result<Vec<u8>, AccessError> {
        let mut bytes = Vec::new();
        for entry in self.description.entries() {
            let start = bytes.len();
            bytes.resize(start + entry.size(), 0);
            entry.read(machine, &mut bytes[start..])?;
        }
        Ok(bytes)
    }
}
