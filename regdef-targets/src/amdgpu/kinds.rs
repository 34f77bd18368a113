//! Which kind of register something is, and the classes of each kind.

use super::{Class, Flags, Reg, SubIdx, Subtarget};

/// A kind of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A scalar register: an SGPR, a TTMP or a special one.
    Sgpr,
    /// An ordinary vector register.
    Vgpr,
    /// An accumulator.
    Agpr,
    /// A VGPR or an AGPR.
    Vector,
}

impl Kind {
    #[inline]
    const fn flag(self) -> Flags {
        match self {
            Self::Sgpr => Flags::SGPR,
            Self::Vgpr => Flags::VGPR,
            Self::Agpr => Flags::AGPR,
            Self::Vector => Flags::VECTOR,
        }
    }

    /// The narrowest kind that `flags` claim.
    #[inline]
    const fn of(flags: Flags) -> Option<Self> {
        match () {
            () if flags.contains(Flags::SGPR) => Some(Self::Sgpr),
            () if flags.contains(Flags::VGPR) => Some(Self::Vgpr),
            () if flags.contains(Flags::AGPR) => Some(Self::Agpr),
            () if flags.contains(Flags::VECTOR) => Some(Self::Vector),
            () => None,
        }
    }
}

impl Reg {
    /// The narrowest kind of the register. `MODE` and the counters have none.
    #[inline]
    pub const fn kind(self) -> Option<Kind> {
        Kind::of(self.flags())
    }

    /// Whether the register is of `kind`.
    #[inline]
    pub const fn is(self, kind: Kind) -> bool {
        self.flags().contains(kind.flag())
    }

    /// Whether this is anything but a vector tuple that starts at an odd register.
    #[inline]
    pub const fn is_even_aligned(self) -> bool {
        match Class::widest(Kind::Vector, self.bits(), true) {
            Some(aligned) if self.is(Kind::Vector) => aligned.contains(self),
            _ => true,
        }
    }
}

/// The best class for each kind, for any or even alignment, and for each number of 16-bit halves.
static CLASSES: [[[Option<Class>; 65]; 2]; 4] = {
    #[inline]
    const fn rank(class: Option<Class>) -> usize {
        let Some(class) = class else { return 0 };
        class.members().len() + class.is_allocatable() as usize * Reg::count()
    }
    let mut table = [[[None; 65]; 2]; 4];
    let mut id = 0;
    while let Some(class) = Class::from_id(id) {
        if class.is_inferred() {
            break;
        }
        if let (Some(kind), 0) = (Kind::of(class.flags()), class.bits() % 16) {
            let is_aligned = class.flags().contains(Flags::ALIGN2);
            let best = &mut table[kind as usize][is_aligned as usize][class.bits() as usize / 16];
            if rank(Some(class)) > rank(*best) {
                *best = Some(class);
            }
        }
        id += 1;
    }
    table
};

impl Class {
    #[inline]
    const fn widest(kind: Kind, bits: u32, is_aligned: bool) -> Option<Self> {
        let classes = &CLASSES[kind as usize][is_aligned as usize];
        let halves = bits as usize / 16;
        if bits.is_multiple_of(16) && halves < classes.len() { classes[halves] } else { None }
    }

    /// The largest class of `kind` that is `bits` wide: an allocatable one, if there is any.
    ///
    /// Its tuples may start at odd registers. [`Subtarget::class`] knows whether they can.
    #[inline]
    pub const fn of(kind: Kind, bits: u32) -> Option<Self> {
        Self::widest(kind, bits, false)
    }

    /// The flags of the first and the last member. A class lists one kind, and then perhaps
    /// another.
    #[inline]
    const fn end_flags(self) -> [Flags; 2] {
        match (self.members().first(), self.members().last()) {
            (Some(first), Some(last)) => [first.flags(), last.flags()],
            _ => [Flags::empty(); 2],
        }
    }

    /// The narrowest kind of all members, or `None` if some are scalar and some are not.
    #[inline]
    pub const fn kind(self) -> Option<Kind> {
        let [first, last] = self.end_flags();
        Kind::of(first.intersection(last))
    }

    /// Whether every member is of `kind`.
    #[inline]
    pub const fn is(self, kind: Kind) -> bool {
        let [first, last] = self.end_flags();
        first.intersection(last).contains(kind.flag())
    }

    /// Whether some member is of `kind`.
    #[inline]
    pub const fn has(self, kind: Kind) -> bool {
        let [first, last] = self.end_flags();
        first.union(last).contains(kind.flag())
    }

    /// The class of `kind` that is as wide as this one. Between vector kinds, it is even-aligned if
    /// this one is.
    ///
    /// A scalar class says nothing of that. To move its values to vector registers, give its width
    /// to [`Subtarget::class`].
    #[inline]
    pub const fn equivalent(self, kind: Kind) -> Option<Self> {
        let is_aligned = self.flags().contains(Flags::ALIGN2) && !matches!(kind, Kind::Sgpr);
        Self::widest(kind, self.bits(), is_aligned)
    }

    /// Whether no member is a vector tuple that starts at an odd register.
    #[inline]
    pub fn is_even_aligned(self) -> bool {
        let tuples = Self::of(Kind::Vector, self.bits()).filter(|_| self.bits() > 32);
        let ours = tuples.and_then(|tuples| tuples.common_sub_class(self));
        ours.is_none_or(|ours| ours.flags().contains(Flags::ALIGN2))
    }

    /// The largest even-aligned sub-class, or `None` if every member is odd.
    #[inline]
    pub fn even_aligned(self) -> Option<Self> {
        if self.is_even_aligned() {
            Some(self)
        } else if self.is(Kind::Vector) {
            self.common_sub_class(Self::widest(Kind::Vector, self.bits(), true)?)
        } else {
            let aligned = self.sub_classes().filter(|class| class.is_even_aligned());
            aligned.min_by_key(|class| core::cmp::Reverse(class.members().len()))
        }
    }

    /// This class, if the part at `idx` of each member is in `part_class`: an operand of
    /// `part_class` can then name that part, whichever member is allocated.
    #[inline]
    pub const fn compatible_with_part(self, part_class: Self, idx: SubIdx) -> Option<Self> {
        match self.matching_super_class(part_class, idx) {
            Some(matching) if matching.members().len() == self.members().len() => Some(self),
            _ => None,
        }
    }
}

impl Subtarget {
    /// Like [`Class::of`], but even-aligned where that is needed, and `None` for AGPRs where there
    /// are none.
    #[inline]
    pub fn class(self, kind: Kind, bits: u32) -> Option<Class> {
        let class = match kind {
            Kind::Agpr if !self.has_agprs() => return None,
            Kind::Vector if !self.has_agprs() => Class::of(Kind::Vgpr, bits)?,
            _ => Class::of(kind, bits)?,
        };
        if self.needs_even_alignment() { class.even_aligned() } else { Some(class) }
    }

    /// Whether the tuples of `class` start where this subtarget needs them to.
    #[inline]
    pub fn is_properly_aligned(self, class: Class) -> bool {
        !self.needs_even_alignment() || class.is_even_aligned()
    }

    /// The largest class that a value of `class` can move to, once no instruction constrains it.
    ///
    /// Where there are AGPRs, a whole class of either vector kind grows to hold both. Any other
    /// class stays as it is.
    #[inline]
    pub fn largest_legal_super_class(self, class: Class) -> Class {
        let is_whole = |kind| class.equivalent(kind) == Some(class);
        let can_grow = self.has_agprs() && (is_whole(Kind::Vgpr) || is_whole(Kind::Agpr));
        class.equivalent(Kind::Vector).filter(|_| can_grow).unwrap_or(class)
    }
}
