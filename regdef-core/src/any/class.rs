//! The handle of a class.

use super::file::{ABSENT, name_in};
use super::forward::{Answer, Argument, Own, forward, handle};
use super::{AnyFile, AnyMode, AnyReg, AnySubIdx};
use crate::operands::Text;
use crate::tables::Row;
use crate::{Enumerated, ParseError, RegisterClass, RegisterFile};
use bitflags::Flags;

handle! {
    /// A register class of any file. `Debug` writes its name.
    AnyClass: RegisterClass as Class, Enumerated::from_id
}

forward! {
    AnyClass: RegisterClass, classes: ClassQueries;
    pub fn weight() -> u32;
    pub fn position(reg: AnyReg) -> Option<usize>;
    pub fn by_encoding(encoding: u32) -> Option<AnyReg>;
    pub fn by_encoding_in(encoding: u32, mode: AnyMode) -> Option<AnyReg>;
    pub fn starting_at(reg: AnyReg) -> Option<AnyReg>;
    pub fn parse(text: &str) -> Result<AnyReg, ParseError>, else Err(ABSENT);
    pub fn parse_in(text: &str, mode: AnyMode) -> Result<AnyReg, ParseError>, else Err(ABSENT);
    pub fn bits() -> u32;
    pub fn spill_bits() -> u32;
    pub fn align() -> u32;
    pub fn copy_cost() -> Option<u32>;
    pub fn priority() -> u32;
    pub fn is_allocatable() -> bool;
    pub fn is_inferred() -> bool;
    pub fn has_sub_class(other: AnyClass) -> bool;
    pub fn common_sub_class(other: AnyClass) -> Option<AnyClass>;
    pub fn allocatable_sub_class() -> Option<AnyClass>;
    pub fn sub_class_with(idx: AnySubIdx) -> Option<AnyClass>;
    pub fn sub_reg_class(idx: AnySubIdx) -> Option<AnyClass>;
    pub fn matching_super_class(part_class: AnyClass, idx: AnySubIdx) -> Option<AnyClass>;
    fn flag_bits() -> u64 = flag_bits;
}

fn flag_bits<C: RegisterClass>(class: C) -> u64 {
    class.flags().bits()
}

impl AnyClass {
    /// See [`RegisterClass::contains`].
    #[inline]
    pub fn contains(self, reg: AnyReg) -> bool {
        reg.file == self.file && (self.file.0.contains)(self.id, reg.id)
    }

    /// See [`RegisterClass::members`].
    #[inline]
    pub fn members(self) -> impl ExactSizeIterator<Item = AnyReg> + DoubleEndedIterator + Clone {
        self.file.regs_of((self.file.0.members)(self.id))
    }

    /// See [`RegisterClass::order`].
    #[inline]
    pub fn order(self) -> impl ExactSizeIterator<Item = AnyReg> + DoubleEndedIterator + Clone {
        self.order_in(self.file.default_mode())
    }

    /// See [`RegisterClass::order_in`].
    #[inline]
    pub fn order_in(
        self,
        mode: AnyMode,
    ) -> impl ExactSizeIterator<Item = AnyReg> + DoubleEndedIterator + Clone {
        let is_own = mode.file == self.file;
        self.file.regs_of(if is_own { (self.file.0.order)(self.id, mode.id) } else { Row::EMPTY })
    }

    /// The names of the types of value that it holds, in the order written.
    pub fn type_names(self) -> impl ExactSizeIterator<Item = Text> + Clone {
        (self.file.0.types)(self.id).iter().map(move |id| name_in((self.file.0.type_names)(), id))
    }

    /// The names of its flags.
    pub fn flag_names(self) -> impl Iterator<Item = &'static str> + Clone {
        self.file.flag_names(self.flag_bits())
    }

    /// See [`RegisterClass::sub_classes`].
    pub fn sub_classes(self) -> impl Iterator<Item = Self> + Clone {
        self.file.classes().filter(move |other| self.has_sub_class(*other))
    }

    /// See [`RegisterClass::super_classes`].
    pub fn super_classes(self) -> impl Iterator<Item = Self> + Clone {
        self.file.classes().filter(move |other| other.has_sub_class(self))
    }
}
