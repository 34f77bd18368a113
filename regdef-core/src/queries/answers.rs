//! Small values that queries return.

use crate::queries::internals::Tables;
use crate::tables::HasTables;
use crate::{Register, RegisterFile};
use core::fmt;

/// A piece of storage. Two registers overlap exactly when they share one.
///
/// There is a unit for each register that has bits of its own, and one for each declared alias
/// pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit(pub(crate) u32);

impl Unit {
    /// The unit's number. A file's units are numbered from 0, without gaps.
    #[inline]
    pub const fn id(self) -> u32 {
        self.0
    }
}

/// Displays a register's spelling in one mode.
#[derive(Clone, Copy, Debug)]
pub struct Spelling<R> {
    reg: R,
    mode: u16,
}

impl<R> Spelling<R> {
    #[doc(hidden)]
    #[inline]
    pub const fn new(reg: R, mode: u16) -> Self {
        Self { reg, mode }
    }
}

impl<R: Register> fmt::Display for Spelling<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelled = Tables::<R::File>::spellings().write(self.reg.id(), self.mode, f);
        spelled.unwrap_or_else(|| fmt::Debug::fmt(&self.reg, f))
    }
}

/// Why an inferred class exists: the question to which it is the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Derivation<F: RegisterFile> {
    /// It is what two classes share.
    Common {
        /// One of the two.
        class: F::Class,
        /// The other.
        other: F::Class,
    },
    /// It holds the members of a class that have a sub-register at an index.
    WithSubReg {
        /// The class whose members are sifted.
        class: F::Class,
        /// The index that they must have.
        idx: F::SubIdx,
    },
    /// It holds the members of a class whose sub-register at an index is in another class.
    WithSubRegIn {
        /// The class whose members are sifted.
        class: F::Class,
        /// The index of the sub-register.
        idx: F::SubIdx,
        /// The class that the sub-register must be in.
        part_class: F::Class,
    },
}

impl<F: RegisterFile> fmt::Display for Derivation<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Common { class, other } => write!(f, "what {class:?} and {other:?} share"),
            Self::WithSubReg { class, idx } => {
                write!(f, "the members of {class:?} that have {idx:?}")
            }
            Self::WithSubRegIn { class, idx, part_class } => {
                write!(f, "the members of {class:?} whose {idx:?} is in {part_class:?}")
            }
        }
    }
}

/// The answer of [`common_super_class`](crate::RegisterClass::common_super_class).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CommonSuperClass<F: RegisterFile> {
    /// The class of the registers that hold both.
    pub class: F::Class,
    /// Where the receiver's member lies in them, or `None` if it is the whole register.
    pub idx: Option<F::SubIdx>,
    /// Where the other class's member lies in them, or `None` if it is the whole register.
    pub other_idx: Option<F::SubIdx>,
}

/// The error of converting a register to the type of a class that does not hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NotInClass<F: RegisterFile> {
    /// The register.
    pub reg: F::Reg,
    /// The class.
    pub class: F::Class,
}

impl<F: RegisterFile> fmt::Display for NotInClass<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not in class {:?}", self.reg, self.class)
    }
}

impl<F: RegisterFile> core::error::Error for NotInClass<F> {}
