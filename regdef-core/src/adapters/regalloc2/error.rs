use crate::RegisterFile;
use ::regalloc2::RegClass;
use core::fmt;

/// Why regalloc2 cannot allocate from some classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error<F: RegisterFile> {
    /// No class was given.
    NoClass,
    /// The class is declared not to be allocatable.
    NotAllocatable(F::Class),
    /// The members of the class cannot be copied, but regalloc2 inserts moves.
    NotCopyable(F::Class),
    /// Every member of the class is reserved, read-only, or not in the mode or its order.
    NothingToAllocate(F::Class),
    /// A class has more registers to use than a `PReg` can number.
    TooManyRegisters {
        /// The class.
        class: F::Class,
        /// How many are to be allocated, with the scratch register.
        count: usize,
        /// 64, or 63 for `RegClass::Int`, whose last number is `PReg::invalid()`.
        limit: usize,
    },
    /// Two registers to use overlap, or are the same register in two classes.
    Overlap(F::Reg, F::Reg),
    /// The scratch register is read-only, is not in the mode, or is not in the class given for its `RegClass`.
    UnfitScratch(RegClass, F::Reg),
}

impl<F: RegisterFile> fmt::Display for Error<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoClass => f.write_str("regalloc2 needs at least one class"),
            Self::NotAllocatable(class) => write!(f, "the class `{class:?}` is not allocatable"),
            Self::NotCopyable(class) => {
                write!(f, "members of `{class:?}` cannot be copied, but regalloc2 inserts moves")
            }
            Self::NothingToAllocate(class) => {
                write!(f, "every member of `{class:?}` is reserved, constant or not in its order")
            }
            Self::TooManyRegisters { class, count, limit } => write!(
                f,
                "`{class:?}` has {count} registers to use, but regalloc2 can number only {limit}"
            ),
            Self::Overlap(a, b) if a == b => {
                write!(
                    f,
                    "`{a:?}` is in two classes, but regalloc2 would take it for two registers"
                )
            }
            Self::Overlap(a, b) => {
                write!(f, "`{a:?}` overlaps `{b:?}`, but regalloc2 would use both at once")
            }
            Self::UnfitScratch(kind, reg) => {
                write!(
                    f,
                    "the scratch register `{reg:?}` is no writable member of the {kind:?} class"
                )
            }
        }
    }
}

impl<F: RegisterFile> core::error::Error for Error<F> {}
