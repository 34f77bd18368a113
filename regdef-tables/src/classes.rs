use crate::{Lists, Row, optional, table};

/// How a class came to be, as [`ClassTable::derivations`] stores it.
#[derive(Clone, Copy, Debug)]
pub enum DerivationKind {
    /// It was declared.
    Declared,
    /// What two classes share.
    Common,
    /// The members of a class that have an index.
    WithSubReg,
    /// The members of a class whose part at an index lies in another class.
    WithSubRegIn,
}

/// How a class came to be, and from what. The ids that its kind does not use are 0.
#[derive(Clone, Copy, Debug)]
pub struct DerivationIds {
    /// The question that it answers.
    pub kind: DerivationKind,
    /// The class that is asked about.
    pub class: u16,
    /// The index.
    pub index: u16,
    /// The second class, or that of the parts.
    pub other: u16,
}

table! {
    /// What each class is. Classes that are alike share a profile.
    ClassTable {
        /// The number of declared classes, which come first.
        declared_count,
        /// Each class's profile.
        profile_of,
        /// Each profile's width.
        bits,
        /// Each profile's spill size.
        spill_bits,
        /// Each profile's alignment.
        align,
        /// Each profile's copy cost plus one, or 0 if it cannot be copied.
        copy_costs,
        /// Each profile's priority.
        priorities,
        /// For each profile, 1 if it is allocatable.
        allocatable,
        /// Each profile's flags, 64 bits wide.
        flags,
        /// Each profile's value types.
        types: Lists,
        /// For each class, 1 if it has no members.
        empty,
        /// Each class's largest allocatable sub-class, plus one.
        allocatable_sub_classes,
        /// Four cells a class: the fields of its [`DerivationIds`].
        derivations,
    }
}

impl ClassTable {
    /// The profile of `class`.
    #[inline(always)]
    pub const fn profile(&self, class: u16) -> usize {
        self.profile_of.of(class) as usize
    }

    /// The value types of `class`.
    #[inline]
    pub const fn types(&self, class: u16) -> Row {
        self.types.row(self.profile(class))
    }

    /// The largest allocatable sub-class of `class`.
    #[inline]
    pub const fn allocatable_sub_class(&self, class: u16) -> u16 {
        optional(self.allocatable_sub_classes.of(class))
    }

    /// Whether `sub` has no members and spills as a sub-class of `class` must.
    #[inline]
    pub const fn has_empty_sub_class(&self, class: u16, sub: u16) -> bool {
        let outer = self.profile(class);
        let inner = self.profile(sub);
        self.empty.of(sub) != 0
            && self.spill_bits.get(inner) >= self.spill_bits.get(outer)
            && matches!(self.align.get(inner).checked_rem(self.align.get(outer)), Some(0))
    }

    /// How `class` came to be.
    pub const fn derivation(&self, class: u16) -> DerivationIds {
        use DerivationKind::{Common, Declared, WithSubReg, WithSubRegIn};
        let cells = Row { cells: self.derivations, start: 4 * class as usize, len: 4 };
        let kind = [Declared, Common, WithSubReg, WithSubRegIn][cells.get(0) as usize % 4];
        DerivationIds {
            kind,
            class: cells.get(1) as u16,
            index: cells.get(2) as u16,
            other: cells.get(3) as u16,
        }
    }
}
