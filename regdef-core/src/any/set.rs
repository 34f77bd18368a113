//! The handle of a named set.

use super::forward::{Answer, Argument, Own, forward, handle};
use super::{AnyFile, AnyMode, AnyReg};
use crate::tables::Row;
use crate::{Enumerated, NamedSet, RegisterFile};

handle! {
    /// A named set of any file. `Debug` writes its name.
    AnySet: NamedSet as Set, Enumerated::from_id
}

forward! {
    AnySet: NamedSet, sets: SetQueries;
    pub fn contains(reg: AnyReg) -> bool;
    pub fn contains_in(reg: AnyReg, mode: AnyMode) -> bool;
}

impl AnySet {
    /// See [`NamedSet::members`].
    #[inline]
    pub fn members(self) -> impl ExactSizeIterator<Item = AnyReg> + DoubleEndedIterator + Clone {
        self.file.regs_of((self.file.0.set_members)(self.id, None))
    }

    /// See [`NamedSet::members_in`].
    #[inline]
    pub fn members_in(
        self,
        mode: AnyMode,
    ) -> impl ExactSizeIterator<Item = AnyReg> + DoubleEndedIterator + Clone {
        let members = || (self.file.0.set_members)(self.id, Some(mode.id));
        self.file.regs_of(if mode.file == self.file { members() } else { Row::EMPTY })
    }
}
