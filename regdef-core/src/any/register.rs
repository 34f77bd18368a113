//! The handle of a register.

use super::forward::{Answer, Argument, Own, forward, handle};
use super::{AnyClass, AnyFile, AnyMode, AnySubIdx};
use crate::behaviour::{self, Write};
use crate::operands::Text;
use crate::queries::iter::{BitRanges, Units};
use crate::queries::nesting;
use crate::tables::{Row, Runs};
use crate::views::{Slices, View};
use crate::{Enumerated, Register, RegisterFile, existence};
use bitflags::Flags;
use core::fmt;

handle! {
    /// A register of any file. `Debug` writes its name, and `Display` its spelling.
    AnyReg: Register as Reg, Enumerated::from_id
}

forward! {
    AnyReg: Register, regs: RegQueries;
    pub fn bits() -> u32;
    pub fn is_constant() -> bool;
    pub fn is_scalable() -> bool;
    pub fn cost() -> u32;
    pub fn cost_in(mode: AnyMode) -> u32;
    pub fn encoding() -> Option<u32>;
    pub fn encoding_in(mode: AnyMode) -> Option<u32>;
    pub fn dwarf() -> Option<u32>;
    pub fn dwarf_in(mode: AnyMode) -> Option<u32>;
    pub fn sub_reg(idx: AnySubIdx) -> Option<AnyReg>;
    pub fn sub_reg_index(part: AnyReg) -> Option<AnySubIdx>;
    pub fn has_sub_reg(part: AnyReg) -> bool;
    pub fn whole() -> Option<AnyReg>;
    pub fn matching_super_reg(idx: AnySubIdx, class: AnyClass) -> Option<AnyReg>;
    pub fn overlaps(other: AnyReg) -> bool;
    pub fn units() -> Units, else Units::new(Runs::EMPTY);
    pub fn storage() -> BitRanges, else BitRanges::new(Runs::EMPTY);
    pub fn exists_in(mode: AnyMode) -> bool = existence::exists_in;
    pub fn write() -> Write = behaviour::write, else Write::Keep;
    pub fn is_tuple() -> bool = behaviour::is_tuple;
    fn flag_bits() -> u64 = flag_bits;
    fn owner_and_slices() -> Option<(AnyReg, Slices)> = owner_and_slices;
    fn is_a_whole_of(reg: AnyReg) -> bool = nesting::is_a_whole_of;
}

fn flag_bits<R: Register>(reg: R) -> u64 {
    reg.flags().bits()
}

fn owner_and_slices<R: Register>(reg: R) -> Option<(R, Slices)> {
    View::of(reg).map(|view| (view.owner(), view.slices()))
}

impl AnyReg {
    /// See [`Register::minimal_class`].
    #[inline]
    pub fn minimal_class(self) -> Option<AnyClass> {
        self.file.class((self.file.0.minimal_class)(self.id))
    }

    /// See [`Register::base_class`].
    #[inline]
    pub fn base_class(self) -> Option<AnyClass> {
        self.file.class((self.file.0.base_class)(self.id))
    }

    /// The names of its flags.
    pub fn flag_names(self) -> impl Iterator<Item = &'static str> + Clone {
        self.file.flag_names(self.flag_bits())
    }

    /// The view that it is, if it is one.
    pub fn view(self) -> Option<View<Self>> {
        self.owner_and_slices().map(|(owner, slices)| View::new(owner, slices))
    }

    /// See [`Register::display_in`].
    pub fn display_in(self, mode: AnyMode) -> Text {
        let spellings = &(self.file.0.spellings)().texts;
        let spelling = spellings.get(self.id.into(), mode.id).filter(|_| mode.file == self.file);
        spelling.map_or_else(|| self.name(), Text)
    }

    /// See [`Register::sub_regs`].
    #[inline]
    pub fn sub_regs(self) -> impl Iterator<Item = (AnySubIdx, Self)> + Clone {
        self.at_each((self.file.0.sub_indices)(self.id))
    }

    /// See [`Register::parts`].
    #[inline]
    pub fn parts(self) -> impl Iterator<Item = (AnySubIdx, Self)> + Clone {
        self.at_each((self.file.0.part_indices)(self.id))
    }

    /// See [`Register::super_regs`].
    #[inline]
    pub fn super_regs(self) -> impl Iterator<Item = Self> + Clone {
        self.aliases().filter(move |other| other.has_sub_reg(self))
    }

    /// See [`Register::wholes`].
    #[inline]
    pub fn wholes(self) -> impl Iterator<Item = Self> + Clone {
        let only = self.whole();
        let aliases = only.is_none().then(|| self.aliases()).into_iter().flatten();
        only.into_iter().chain(aliases.filter(move |other| other.is_a_whole_of(self)))
    }

    /// See [`Register::aliases`].
    #[inline]
    pub fn aliases(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        (self.file.0.aliases)(self.id).map(move |id| Self { id, ..self })
    }

    #[inline]
    fn at_each(self, indices: Row) -> impl Iterator<Item = (AnySubIdx, Self)> + Clone {
        let indices = indices.iter().map(move |id| AnySubIdx { file: self.file, id: id as u16 });
        indices.filter_map(move |idx| Some((idx, self.sub_reg(idx)?)))
    }
}

impl fmt::Display for AnyReg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.display_in(self.file.default_mode()).fmt(f)
    }
}
