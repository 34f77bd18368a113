//! The data of a convention.
//!
//! Each struct has a hidden field, so that it is written with `..` and can gain more.

use super::registers::LISTS;
use super::{Cut, DataModel, Rule};
use crate::existence::units_in;
use crate::{RegisterFile, UnitSet};

/// How functions call one another. Write one as changes to [`Convention::new`], or to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Convention<F: RegisterFile> {
    /// What errors call it.
    pub name: &'static str,
    /// The types that it can pass.
    pub types: DataModel,
    /// How arguments are passed.
    pub arguments: Passing<F>,
    /// How a result is passed.
    pub results: Passing<F>,
    /// The register for the address of a result in memory. With none, it is the first argument.
    pub result_address: Option<F::Reg>,
    /// The register in which the callee gives that address back, if it must.
    pub returned_address: Option<F::Reg>,
    /// How variadic calls differ, or `None` if there are none.
    pub variadic: Option<Variadic<F>>,
    /// The shape of the stack.
    pub stack: Stack,
    /// What a function must restore if it changes it, each at the width that is kept. A frame has
    /// them in this order from its lowest address, but for the [`Record`].
    pub saved: &'static [F::Reg],
    /// What a call leaves as it was with no need to save it, such as the stack pointer. These are
    /// never allocated.
    pub fixed: &'static [F::Reg],
    /// What else is never allocated.
    pub reserved: &'static [F::Reg],
    #[doc(hidden)]
    pub __rest: (),
}

impl<F: RegisterFile> Convention<F> {
    /// A convention that passes everything on a stack of bytes, and keeps no register.
    pub const fn new(name: &'static str, types: DataModel) -> Self {
        Self {
            name,
            types,
            arguments: Passing::WORDS,
            results: Passing::WORDS,
            result_address: None,
            returned_address: None,
            variadic: None,
            stack: Stack::new(1, 1),
            saved: &[],
            fixed: &[],
            reserved: &[],
            __rest: (),
        }
    }

    /// The storage that a callee leaves as it found it: [`saved`](Self::saved) and
    /// [`fixed`](Self::fixed). To learn what survives a call, ask [`clobbers`](Self::clobbers).
    pub fn preserved_units(&self) -> UnitSet<F> {
        self.saved.iter().chain(self.fixed).copied().collect()
    }

    /// The storage that is never allocated: [`reserved`](Self::reserved) and
    /// [`fixed`](Self::fixed).
    pub fn reserved_units(&self) -> UnitSet<F> {
        self.reserved.iter().chain(self.fixed).copied().collect()
    }

    /// The storage of `mode` that a call may change, with the return address. A register survives
    /// unless it overlaps this. It looks at every register, so keep the answer.
    ///
    /// What is preserved is this convention's own, whichever a mode may pick for a target's sets.
    pub fn clobbers(&self, mode: F::Mode) -> UnitSet<F> {
        self.preserved_units().clobbered_units_in(&[mode]) & units_in(mode)
    }
}

/// The registers and the rules for arguments, or for results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passing<F: RegisterFile> {
    /// The rules, in the order in which they are tried.
    pub rules: &'static [Rule],
    /// The integer registers.
    pub integers: Bank<F>,
    /// The registers for floats and vectors.
    pub floats: Bank<F>,
    /// The float registers of 32 bytes.
    pub floats32: &'static [F::Reg],
    /// Those of 64 bytes.
    pub floats64: &'static [F::Reg],
    /// The registers for an `f80`, under [`Cut::Eightbytes`].
    pub extended: &'static [F::Reg],
    /// Whether that cut gives a float register to the upper half of an `f80`, where a union has an
    /// integer over the lower. If not, the union goes in memory.
    pub splits_f80: bool,
    /// Whether a register of one bank uses up the one at its place in the other.
    pub shares_positions: bool,
    /// A narrower integer is extended to this size, as its type is signed or not.
    pub extend_to: u32,
    /// Whether a `u32` is extended as if it were signed.
    pub sign_extends_u32: bool,
    #[doc(hidden)]
    pub __rest: (),
}

impl<F: RegisterFile> Passing<F> {
    /// One rule, [`Cut::Words`], with no registers and no extension.
    pub const WORDS: Self = Self {
        rules: &[Rule::new(Cut::Words)],
        integers: Bank::EMPTY,
        floats: Bank::EMPTY,
        floats32: &[],
        floats64: &[],
        extended: &[],
        splits_f80: false,
        shares_positions: false,
        extend_to: 0,
        sign_extends_u32: false,
        __rest: (),
    };

    /// Every list of registers.
    #[inline(always)]
    pub(super) const fn lists(&self) -> [&'static [F::Reg]; LISTS] {
        let Self { integers, floats, floats32, floats64, extended, .. } = self;
        [
            integers.bytes1,
            integers.bytes2,
            integers.bytes4,
            integers.bytes8,
            integers.bytes16,
            extended,
            floats.bytes1,
            floats.bytes2,
            floats.bytes4,
            floats.bytes8,
            floats.bytes16,
            floats32,
            floats64,
        ]
    }
}

/// Registers by their size, each list in the order in which they are taken.
///
/// A piece is given a register from the narrowest list that is wide enough and not empty. The
/// lists may overlap in any way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bank<F: RegisterFile> {
    /// Those of 1 byte.
    pub bytes1: &'static [F::Reg],
    /// Those of 2 bytes.
    pub bytes2: &'static [F::Reg],
    /// Those of 4 bytes.
    pub bytes4: &'static [F::Reg],
    /// Those of 8 bytes.
    pub bytes8: &'static [F::Reg],
    /// Those of 16 bytes.
    pub bytes16: &'static [F::Reg],
    #[doc(hidden)]
    pub __rest: (),
}

impl<F: RegisterFile> Bank<F> {
    /// No registers.
    pub const EMPTY: Self =
        Self { bytes1: &[], bytes2: &[], bytes4: &[], bytes8: &[], bytes16: &[], __rest: () };

    /// The registers whose size has this logarithm.
    #[inline(always)]
    pub(super) fn list(&self, log: u32) -> Option<&'static [F::Reg]> {
        Some(*match log {
            0 => &self.bytes1,
            1 => &self.bytes2,
            2 => &self.bytes4,
            3 => &self.bytes8,
            4 => &self.bytes16,
            _ => return None,
        })
    }
}

/// The rules of a variadic call. It has the registers of any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variadic<F: RegisterFile> {
    /// The rules for named arguments, if they are not the usual ones.
    pub named: Option<&'static [Rule]>,
    /// The rules for the other arguments, if they are not the usual ones.
    pub unnamed: Option<&'static [Rule]>,
    /// The rules for the result, if they are not the usual ones.
    pub results: Option<&'static [Rule]>,
    /// The register in which the caller says how many float registers hold arguments.
    pub float_count: Option<F::Reg>,
    /// Whether an argument in a float register is also in the integer register that it
    /// [uses up](Passing::shares_positions).
    pub mirrors_floats: bool,
    #[doc(hidden)]
    pub __rest: (),
}

impl<F: RegisterFile> Variadic<F> {
    /// A variadic call is like any other.
    pub const USUAL: Self = Self {
        named: None,
        unnamed: None,
        results: None,
        float_count: None,
        mirrors_floats: false,
        __rest: (),
    };
}

/// The shape of the stack. Sizes and alignments are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stack {
    /// The alignment of the stack pointer just before a call.
    pub align: u32,
    /// An argument takes a whole number of slots of this size.
    pub slot: u32,
    /// An argument is aligned as its type is, but to no more than this.
    pub max_argument_align: u32,
    /// The least alignment of the copy of an argument that is passed by reference.
    pub copy_align: u32,
    /// What every caller leaves for the callee, before the first argument.
    pub shadow: u32,
    /// What the call instruction pushes on a stack that grows down: the return address, unless a
    /// register takes it.
    pub pushed: u32,
    /// Whether a callee's frame is above its caller's, as on a GPU. It then starts with the arguments,
    /// and nothing but a callee may write beyond the stack pointer.
    pub grows_up: bool,
    /// The frame record of a stack that grows down. With none, the frame pointer is saved like any
    /// other register, and points at the frame's lowest address.
    pub record: Option<Record>,
    /// Whether every function that calls must have a frame pointer.
    pub demands_record: bool,
    /// Whether a frame with no frame pointer must be opened in one move, as the unwind codes of
    /// Windows x64 need.
    pub opens_at_once: bool,
    /// The size of the guard beyond the stack, if a function must not skip it.
    pub guard_bytes: Option<u32>,
    #[doc(hidden)]
    pub __rest: (),
}

/// Where a frame record is. It is the caller's frame pointer, with the return address above that, at
/// the top of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Record {
    /// The frame pointer has its address, as on x86-64 and ARM.
    AtPointer,
    /// The frame pointer has the address that follows it, as on RISC-V.
    BelowPointer,
}

impl Stack {
    /// A stack that grows down, and on which a call puts only its arguments.
    pub const fn new(slot: u32, align: u32) -> Self {
        Self {
            align,
            slot,
            max_argument_align: align,
            copy_align: 1,
            shadow: 0,
            pushed: 0,
            grows_up: false,
            record: None,
            demands_record: false,
            opens_at_once: false,
            guard_bytes: None,
            __rest: (),
        }
    }
}
