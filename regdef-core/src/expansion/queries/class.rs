/// The queries on a register class.
#[doc(hidden)]
#[macro_export]
macro_rules! __class_queries {
    ([$($qualifier:tt)*] $Tables:ty, $File:ty, $Reg:ty, $Class:ty, $SubIdx:ty, $ValueType:ty, $Flags:ty, $Mode:ty) => {
        /// The registers, in the order written.
        #[inline]
        $($qualifier)* fn members(self) -> &'static [$Reg] {
            <$Tables>::members().members(self.id()).of(<$Tables>::member_cells())
        }

        /// The allocation order, in the default mode.
        #[inline]
        $($qualifier)* fn order(self) -> &'static [$Reg] {
            self.order_in(<$Mode>::DEFAULT)
        }

        /// The allocation order, in `mode`. It has only registers that the mode has, and may leave
        /// other members out too.
        #[inline]
        $($qualifier)* fn order_in(self, mode: $Mode) -> &'static [$Reg] {
            <$Tables>::members().order(self.id(), mode.id()).of(<$Tables>::member_cells())
        }

        /// The first register in the allocation order that does not overlap `taken`, in the default
        /// mode.
        #[inline]
        $($qualifier)* fn first_free(self, taken: &$crate::UnitSet<$File>) -> Option<$Reg> {
            self.first_free_in(taken, <$Mode>::DEFAULT)
        }

        /// The first register in the allocation order of `mode` that does not overlap `taken`: the
        /// storage that is live or reserved.
        #[inline]
        $($qualifier)* fn first_free_in(self, taken: &$crate::UnitSet<$File>, mode: $Mode) -> Option<$Reg> {
            <$Reg>::from_id(taken.first_free_id(<$Tables>::units(), <$Tables>::members(), self.id(), mode.id()))
        }

        /// The registers in the allocation order that do not overlap `taken`, in the default mode.
        #[inline]
        $($qualifier)* fn free_regs(self, taken: &$crate::UnitSet<$File>) -> $crate::iter::FreeRegs<'_, $File> {
            self.free_regs_in(taken, <$Mode>::DEFAULT)
        }

        /// The registers in the allocation order of `mode` that do not overlap `taken`.
        #[inline]
        $($qualifier)* fn free_regs_in(
            self,
            taken: &$crate::UnitSet<$File>,
            mode: $Mode,
        ) -> $crate::iter::FreeRegs<'_, $File> {
            $crate::iter::FreeRegs::new(self.order_in(mode), taken)
        }

        /// What a value of this class adds to pressure: the weight of its heaviest member, which
        /// counts what that member blocks as well as what it occupies.
        #[inline]
        $($qualifier)* fn weight(self) -> u32 {
            <$Tables>::pressure().weight(self.id())
        }

        /// The pressure sets that a value of this class counts against: those that hold all the
        /// weight of every member. An allocatable class with members has at least one.
        #[inline]
        $($qualifier)* fn pressure_sets(self) -> $crate::iter::PressureSets<$File> {
            $crate::iter::PressureSets::new(<$Tables>::pressure().sets_of(self.id()))
        }

        /// Whether `reg` is a member.
        #[inline]
        $($qualifier)* fn contains(self, reg: $Reg) -> bool {
            <$Tables>::membership().contains(self.id(), reg.id())
        }

        /// The position of `reg` in [`members`](Self::members).
        #[inline]
        $($qualifier)* fn position(self, reg: $Reg) -> Option<usize> {
            if self.contains(reg) { <$Tables>::members().position(self.id(), reg.id()) } else { None }
        }

        /// The first member with this encoding, in the default mode.
        #[inline(always)]
        $($qualifier)* fn by_encoding(self, encoding: u32) -> Option<$Reg> {
            self.by_encoding_in(encoding, <$Mode>::DEFAULT)
        }

        /// The first member with this encoding, of those that `mode` has.
        #[inline(always)]
        $($qualifier)* fn by_encoding_in(self, encoding: u32, mode: $Mode) -> Option<$Reg> {
            if let Some(id) = <$Tables>::decoding().by_encoding(self.id(), encoding, mode.id())
                && (!self.is_inferred() || id == $crate::__private::tables::NONE || <$Tables>::membership().contains(self.id(), id))
            {
                return <$Reg>::from_id(id);
            }
            let encodings = <$Tables>::encodings();
            let existing = <$Tables>::existence().in_mode(mode.id());
            let membership = <$Tables>::membership();
            let members = <$Tables>::members();
            <$Reg>::from_id(encodings.find_in_class(encoding, existing, self.id(), membership, members))
        }

        /// The member that is `reg`, or else has `reg` as its lowest part. Of several, the first
        /// declared. `regdef::banks::in_class` also finds a member that is narrower.
        #[inline]
        $($qualifier)* fn starting_at(self, reg: $Reg) -> Option<$Reg> {
            let indices = <$Tables>::indices();
            let membership = <$Tables>::membership();
            let sub_regs = <$Tables>::sub_regs();
            let super_regs = <$Tables>::super_regs();
            <$Reg>::from_id(indices.starting_at(self.id(), reg.id(), reg.bits(), sub_regs, super_regs, membership))
        }

        /// Reads the spelling of a member, in any mode. Of several with that spelling, the first.
        ///
        /// An assembler wants `regdef::operands::Syntax::read`, which is strict and takes a line.
        ///
        /// # Errors
        ///
        /// If `text` spells no member. The error's `kind` says why.
        #[inline]
        $($qualifier)* fn parse(self, text: &str) -> Result<$Reg, $crate::ParseError> {
            let within = $crate::__private::Within::new(self.id(), <$Tables>::membership(), <$Tables>::members());
            $crate::__parse!($Tables, $Reg, text, None, Some($crate::__private::Allowed::Class(within)))
        }

        /// Reads the spelling that `mode` gives a member that it has.
        ///
        /// # Errors
        ///
        /// If `text` spells no member in `mode`. The error's `kind` says why.
        #[inline]
        $($qualifier)* fn parse_in(self, text: &str, mode: $Mode) -> Result<$Reg, $crate::ParseError> {
            let within = $crate::__private::Within::new(self.id(), <$Tables>::membership(), <$Tables>::members());
            $crate::__parse!($Tables, $Reg, text, Some(mode.id()), Some($crate::__private::Allowed::Class(within)))
        }

        /// The width in bits of a value of this class.
        #[inline]
        $($qualifier)* fn bits(self) -> u32 {
            <$Tables>::classes().bits.get(<$Tables>::classes().profile(self.id()))
        }

        /// The size in bits of a spill slot.
        #[inline]
        $($qualifier)* fn spill_bits(self) -> u32 {
            <$Tables>::classes().spill_bits.get(<$Tables>::classes().profile(self.id()))
        }

        /// The alignment in bits of a spill slot.
        #[inline]
        $($qualifier)* fn align(self) -> u32 {
            <$Tables>::classes().align.get(<$Tables>::classes().profile(self.id()))
        }

        /// The types of value that the class holds, in the order written.
        #[inline]
        $($qualifier)* fn types(self) -> &'static [$ValueType] {
            <$Tables>::classes().types(self.id()).of(<$Tables>::type_cells())
        }

        /// The class's flags.
        #[inline]
        $($qualifier)* fn flags(self) -> $Flags {
            let profile = <$Tables>::classes().profile(self.id());
            <$Flags>::from_bits_retain(<$Tables>::classes().flags.wide(profile))
        }

        /// The cost of a copy between members, or `None` if they cannot be copied.
        #[inline]
        $($qualifier)* fn copy_cost(self) -> Option<u32> {
            <$Tables>::classes().copy_costs.get(<$Tables>::classes().profile(self.id())).checked_sub(1)
        }

        /// The allocation priority. It is 0 unless declared.
        #[inline]
        $($qualifier)* fn priority(self) -> u32 {
            <$Tables>::classes().priorities.get(<$Tables>::classes().profile(self.id()))
        }

        /// Whether an allocator may hand out members of this class.
        #[inline]
        $($qualifier)* fn is_allocatable(self) -> bool {
            <$Tables>::classes().allocatable.get(<$Tables>::classes().profile(self.id())) != 0
        }

        /// Whether the class was inferred, and not declared.
        #[inline]
        $($qualifier)* fn is_inferred(self) -> bool {
            self.id() as u32 >= <$Tables>::classes().declared_count.only()
        }

        /// Why an inferred class exists, or `None` for a declared one.
        #[inline]
        $($qualifier)* fn derivation(self) -> Option<$crate::Derivation<$File>> {
            use $crate::__private::tables::DerivationKind;
            let ids = <$Tables>::classes().derivation(self.id());
            match (ids.kind, Self::from_id(ids.class), <$SubIdx>::from_id(ids.index), Self::from_id(ids.other)) {
                (DerivationKind::Common, Some(class), _, Some(other)) => {
                    Some($crate::Derivation::Common { class, other })
                }
                (DerivationKind::WithSubReg, Some(class), Some(idx), _) => {
                    Some($crate::Derivation::WithSubReg { class, idx })
                }
                (DerivationKind::WithSubRegIn, Some(class), Some(idx), Some(part_class)) => {
                    Some($crate::Derivation::WithSubRegIn { class, idx, part_class })
                }
                _ => None,
            }
        }

        /// The lanes that any member occupies.
        #[inline]
        $($qualifier)* fn lanes(self) -> $crate::LaneMask<$File> {
            $crate::LaneMask::from_table(<$Tables>::lanes().of_class(self.id()))
        }

        /// Whether `other` is a sub-class: its members are this class's, its spill size is at least
        /// as large, and its alignment is a multiple of this class's. Every class is its own
        /// sub-class.
        #[inline]
        $($qualifier)* fn has_sub_class(self, other: Self) -> bool {
            <$Tables>::lattice().has_sub_class(self.id(), other.id(), <$Tables>::classes())
        }

        /// Every sub-class, this one included, in order of id.
        #[inline]
        $($qualifier)* fn sub_classes(self) -> $crate::iter::RelatedClasses<$Class> {
            $crate::iter::RelatedClasses::below(self)
        }

        /// Every class that has this one as a sub-class, this one included, in order of id.
        #[inline]
        $($qualifier)* fn super_classes(self) -> $crate::iter::RelatedClasses<$Class> {
            $crate::iter::RelatedClasses::above(self)
        }

        /// The largest sub-class of both, or `None` if they share no register. It is allocatable if
        /// both are.
        #[inline]
        $($qualifier)* fn common_sub_class(self, other: Self) -> Option<Self> {
            Self::from_id(<$Tables>::lattice().common(self.id(), other.id()))
        }

        /// This class if it is allocatable, or else its largest allocatable sub-class that has
        /// members.
        #[inline]
        $($qualifier)* fn allocatable_sub_class(self) -> Option<Self> {
            Self::from_id(<$Tables>::classes().allocatable_sub_class(self.id()))
        }

        /// The sub-class of exactly those members that have a sub-register at `idx`.
        #[inline]
        $($qualifier)* fn sub_class_with(self, idx: $SubIdx) -> Option<Self> {
            Self::from_id(<$Tables>::lattice().sub_class_with(self.id(), idx.id()))
        }

        /// The smallest class that holds the sub-register at `idx` of every member that has one.
        #[inline]
        $($qualifier)* fn sub_reg_class(self, idx: $SubIdx) -> Option<Self> {
            Self::from_id(<$Tables>::lattice().sub_reg_class(self.id(), idx.id()))
        }

        /// The sub-class of exactly those members whose sub-register at `idx` is in `part_class`.
        #[inline]
        $($qualifier)* fn matching_super_class(self, part_class: Self, idx: $SubIdx) -> Option<Self> {
            let lattice = <$Tables>::lattice();
            Self::from_id(lattice.matching_super_class(self.id(), part_class.id(), idx.id()))
        }

        /// The narrowest class of registers that hold a member of this class and one of `other`,
        /// placed so that the part of the first at `idx` is the part of the second at `other_idx`.
        ///
        /// This is what a coalescer asks to remove a copy between those two parts.
        #[inline]
        $($qualifier)* fn common_super_class(
            self,
            idx: $SubIdx,
            other: Self,
            other_idx: $SubIdx,
        ) -> Option<$crate::CommonSuperClass<$File>> {
            use $crate::__private::tables::ClassPart;
            let holder = <$Tables>::lattice().common_super_class(
                ClassPart { class: self.id(), index: idx.id() },
                ClassPart { class: other.id(), index: other_idx.id() },
                <$Tables>::indices(),
                <$Tables>::classes(),
            );
            let idx = <$SubIdx>::from_id(holder.a_at);
            let other_idx = <$SubIdx>::from_id(holder.b_at);
            match Self::from_id(holder.class) {
                Some(class) => Some($crate::CommonSuperClass { class, idx, other_idx }),
                None => None,
            }
        }
    };
}
