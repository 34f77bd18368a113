//! The registers of a running machine, which behave as their block says.
//!
//! ```
//! use regdef::machine::Machine;
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     index low { bits = 32, offset = 0 }
//!     reg W[0..4] { bits = 32, encoding = n, write = zero, constant = n == 3 }
//!     reg X[0..4] { bits = 64, parts(low = W[n]), constant = n == 3 }
//!     reg PC { bits = 64, reset = 0x1000, writable = !3 }
//!     class Word { regs = W }
//! }
//!
//! let mut cpu = Machine::<Cpu>::new();
//! cpu.write(Reg::X0, -1);
//! cpu.write_encoded(Class::Word, 0, 1);
//! cpu.write(Reg::X3, 7);
//! cpu.write(Reg::PC, cpu.read::<u64>(Reg::PC) + 7);
//! assert_eq!([Reg::X0, Reg::X3, Reg::PC].map(|reg| cpu.read::<u64>(reg)), [1, 0, 0x1004]);
//! ```

// `access` has the reads and writes. Each tries one load or store in `windows`, and leaves the rest to
// `general`, which copies `bits` through the `spans` of a register. So does `state`.
mod access;
mod bits;
mod dump;
mod general;
mod places;
#[cfg(feature = "serde")]
mod saved;
mod spans;
pub(crate) mod state;
mod storage;
mod values;
mod windows;

#[cfg(feature = "serde")]
pub(crate) use general::CHUNK_BYTES;
pub use places::{Place, place};
pub use storage::{Inline, Scale, StorageError, size};
pub use values::{Number, Value};

use crate::queries::internals::Tables;
use crate::selections::Selection;
use crate::tables::HasTables;
use crate::views::is_view;
use crate::{Enumerated, Register, RegisterFile};
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

/// The value of every register of `F`, in the bytes `B`.
///
/// It starts at the [reset values](crate::behaviour::reset). A write leaves constant and read-only
/// bits alone, and does to the bits above what the register's `write` says. Nothing fails: a value
/// is cut or extended to the width that is wanted.
///
/// | Made by | Its bytes are | Scalable registers have |
/// |---|---|---|
/// | [`new`](Self::new), also in a `const` | inline | their least size |
/// | `on_heap`, with the feature `alloc` | in a `Box` | any [`Scale`] |
/// | [`in_storage`](Self::in_storage) | yours | any [`Scale`] |
#[derive(Clone)]
#[repr(C)]
pub struct Machine<F: RegisterFile, B = Inline<F>> {
    bytes: B,
    scale: Scale,
    file: PhantomData<F>,
}

impl<F: RegisterFile> Machine<F> {
    /// A machine that has just been reset.
    pub const fn new() -> Self {
        Self { bytes: Inline::AT_RESET, scale: Scale::ONE, file: PhantomData }
    }
}

impl<F: RegisterFile> Default for Machine<F> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(feature = "alloc")]
impl<F: RegisterFile> Machine<F, alloc::boxed::Box<[u8]>> {
    /// A machine that has just been reset, and whose bytes are never on the stack.
    ///
    /// # Panics
    ///
    /// If its [`size`] is too large to allocate.
    pub fn on_heap(scale: Scale) -> Self {
        Self::reset_in(alloc::vec![0; size::<F>(scale)].into(), scale)
    }
}

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Machine<F, B> {
    /// A machine that has just been reset, in the first [`size`] of `bytes`: an array, a slice, or
    /// the memory of a JIT.
    ///
    /// # Errors
    ///
    /// If there are fewer.
    pub fn in_storage(bytes: B, scale: Scale) -> Result<Self, StorageError> {
        StorageError::check(size::<F>(scale), bytes.as_ref().len())?;
        Ok(Self::reset_in(bytes, scale))
    }

    fn reset_in(bytes: B, scale: Scale) -> Self {
        let mut machine = Self { bytes, scale, file: PhantomData };
        machine.reset();
        machine
    }

    /// Gives every register its reset value. Hidden bits become 0.
    pub fn reset(&mut self) {
        let bytes = self.as_bytes_mut();
        bytes.fill(0);
        Tables::<F>::behaviour().ones().set_in(bytes);
        let mut scaled = Tables::<F>::behaviour().scaled.row(0);
        while let Some([id]) = scaled.take() {
            self.multiply_by_scale(F::Reg::all()[id as usize]);
        }
    }

    /// How many times their least size its scalable registers have.
    #[inline]
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The width of `reg` at this machine's scale.
    pub fn bits(&self, reg: F::Reg) -> usize {
        bits_at(reg, self.scale)
    }

    /// The register that `reg` now stands for, if any. One that is not [selected](crate::selections)
    /// stands for itself.
    pub fn selected(&self, reg: F::Reg) -> Option<F::Reg> {
        let Some(selection) = Selection::of(reg) else { return Some(reg) };
        F::Reg::from_id(Tables::<F>::selections().selected(selection.row, self.bytes.as_ref()))
    }

    /// The [`outermost`] registers whose values differ in `other`. At another scale, every scalable one does.
    pub fn differences<'a, C: AsRef<[u8]> + AsMut<[u8]>>(
        &'a self,
        other: &'a Machine<F, C>,
    ) -> impl Iterator<Item = F::Reg> + Clone {
        outermost::<F>().filter(|reg| !self.hex(*reg).bytes().eq(other.hex(*reg).bytes()))
    }

    /// All the bits, at the [`place`] of each register. Places may change between versions.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes.as_ref()[..size::<F>(self.scale)]
    }

    /// All the bits, to change with no regard to any rule: see [`as_bytes`](Self::as_bytes).
    #[inline]
    pub fn as_bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes.as_mut()[..size::<F>(self.scale)]
    }
}

/// The width of `reg` at `scale`.
pub(crate) fn bits_at<R: Register>(reg: R, scale: Scale) -> usize {
    spans::for_each(reg, scale, &mut |_| {})
}

/// The registers that have all the bits between them, but for constants: each `reg` that is neither
/// a part of another, a view, nor selected. A saved state has these.
pub fn outermost<F: RegisterFile>() -> impl Iterator<Item = F::Reg> + Clone {
    outermost_or_selected::<F>().filter(|reg| Selection::of(*reg).is_none())
}

fn outermost_or_selected<F: RegisterFile>() -> impl Iterator<Item = F::Reg> + Clone {
    let is_outermost =
        |reg: &F::Reg| Tables::<F>::behaviour().is_outermost(reg.id()) && !is_view(*reg);
    F::Reg::all().iter().copied().filter(is_outermost).filter(|reg| !reg.is_constant())
}

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> PartialEq for Machine<F, B> {
    fn eq(&self, other: &Self) -> bool {
        self.scale == other.scale && self.as_bytes() == other.as_bytes()
    }
}

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Eq for Machine<F, B> {}

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Hash for Machine<F, B> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_bytes().hash(hasher);
    }
}
