/// The queries on a register.
#[doc(hidden)]
#[macro_export]
macro_rules! __register_queries {
    ([$($qualifier:tt)*] $Tables:ty, $File:ty, $Reg:ty, $Class:ty, $SubIdx:ty, $ValueType:ty, $Flags:ty, $Mode:ty) => {
        /// The width in bits. For a scalable register, the minimum width.
        #[inline]
        $($qualifier)* fn bits(self) -> u32 {
            <$Tables>::registers().bits(self.id())
        }

        /// The register's flags.
        #[inline]
        $($qualifier)* fn flags(self) -> $Flags {
            <$Flags>::from_bits_retain(<$Tables>::registers().flags(self.id()))
        }

        /// Whether its value never changes: it is declared `constant`, is a part of such a
        /// register, or is made only of such parts.
        #[inline]
        $($qualifier)* fn is_constant(self) -> bool {
            <$Tables>::registers().is_constant(self.id())
        }

        /// Whether the register, or a part of it, may be wider than [`bits`](Self::bits) says.
        #[inline]
        $($qualifier)* fn is_scalable(self) -> bool {
            <$Tables>::registers().is_scalable(self.id())
        }

        /// The extra cost of each use, in the default mode.
        #[inline]
        $($qualifier)* fn cost(self) -> u32 {
            self.cost_in(<$Mode>::DEFAULT)
        }

        /// The extra cost of each use, in `mode`. It is 0 unless declared.
        #[inline]
        $($qualifier)* fn cost_in(self, mode: $Mode) -> u32 {
            <$Tables>::registers().cost(self.id(), mode.id())
        }

        /// The hardware encoding, in the default mode.
        #[inline]
        $($qualifier)* fn encoding(self) -> Option<u32> {
            self.encoding_in(<$Mode>::DEFAULT)
        }

        /// The hardware encoding, in `mode`.
        #[inline]
        $($qualifier)* fn encoding_in(self, mode: $Mode) -> Option<u32> {
            <$Tables>::encodings().get(self.id(), mode.id())
        }

        /// The DWARF number, in the default mode.
        #[inline]
        $($qualifier)* fn dwarf(self) -> Option<u32> {
            self.dwarf_in(<$Mode>::DEFAULT)
        }

        /// The DWARF number, in `mode`.
        #[inline]
        $($qualifier)* fn dwarf_in(self, mode: $Mode) -> Option<u32> {
            <$Tables>::dwarf().get(self.id(), mode.id())
        }

        /// The widest register with this DWARF number, in the default mode.
        #[inline]
        $($qualifier)* fn from_dwarf(number: u32) -> Option<Self> {
            Self::from_dwarf_in(number, <$Mode>::DEFAULT)
        }

        /// The widest register with this DWARF number, of those that `mode` has.
        #[inline]
        $($qualifier)* fn from_dwarf_in(number: u32, mode: $Mode) -> Option<Self> {
            Self::from_id(match <$Tables>::decoding().by_dwarf(number, mode.id()) {
                Some(id) => id,
                None => <$Tables>::dwarf().find(number, <$Tables>::existence().in_mode(mode.id())),
            })
        }

        /// Displays the assembly spelling in `mode`, or the name if there is no spelling there.
        ///
        /// An assembler may want a tuple in another form: see `regdef::operands::Syntax::display`.
        #[inline]
        $($qualifier)* fn display_in(self, mode: $Mode) -> $crate::Spelling<$Reg> {
            $crate::Spelling::new(self, mode.id())
        }

        /// Reads the spelling that `mode` gives a register that it has. `FromStr` reads those of every
        /// mode.
        ///
        /// # Errors
        ///
        /// If `text` spells no register in `mode`. The error's `kind` says why.
        #[inline]
        $($qualifier)* fn parse_in(text: &str, mode: $Mode) -> Result<Self, $crate::ParseError> {
            $crate::__parse!($Tables, Self, text, Some(mode.id()), None)
        }

        /// The sub-register at `idx`.
        #[inline]
        $($qualifier)* fn sub_reg(self, idx: $SubIdx) -> Option<Self> {
            Self::from_id(<$Tables>::sub_regs().sub_reg(self.id(), idx.id()))
        }

        /// The index at which `part` lies in this register.
        #[inline]
        $($qualifier)* fn sub_reg_index(self, part: Self) -> Option<$SubIdx> {
            <$SubIdx>::from_id(<$Tables>::sub_regs().index_of(self.id(), part.id()))
        }

        /// Whether `part` is a sub-register. No register is its own.
        #[inline]
        $($qualifier)* fn has_sub_reg(self, part: Self) -> bool {
            match <$Tables>::units().holds(self.id(), part.id()) {
                Some(answer) => answer,
                None => self.sub_reg_index(part).is_some(),
            }
        }

        /// Every sub-register, at any depth, with its index.
        #[inline]
        $($qualifier)* fn sub_regs(self) -> $crate::iter::SubRegs<$Reg> {
            $crate::iter::SubRegs::new(self, <$Tables>::sub_regs().indices(self.id()))
        }

        /// The direct parts with their indices, in the order written.
        #[inline]
        $($qualifier)* fn parts(self) -> $crate::iter::SubRegs<$Reg> {
            $crate::iter::SubRegs::new(self, <$Tables>::sub_regs().part_indices(self.id()))
        }

        /// Every register that has this one as a sub-register, in order of id.
        #[inline]
        $($qualifier)* fn super_regs(self) -> $crate::iter::SuperRegs<$Reg> {
            $crate::iter::SuperRegs::new(self, self.aliases())
        }

        /// The whole register that has all of this one's bits, which is what a lifter keeps its state
        /// in: the widest `reg` that holds it or a view's owner, or else itself.
        ///
        /// A tuple is no whole register. Nor is a group of several scalable parts, since those have no
        /// fixed places in it. One that spans several gives `None`: see [`wholes`](Self::wholes).
        #[inline]
        $($qualifier)* fn whole(self) -> Option<Self> {
            Self::from_id(<$Tables>::behaviour().whole(self.id()))
        }

        /// The [whole](Self::whole) registers that have this one's bits, in order of id.
        #[inline]
        $($qualifier)* fn wholes(self) -> $crate::iter::Wholes<$Reg> {
            $crate::iter::Wholes::new(self, self.whole(), self.aliases())
        }

        /// The member of `class` that has this register at `idx`. Of several, the first declared.
        #[inline]
        $($qualifier)* fn matching_super_reg(self, idx: $SubIdx, class: $Class) -> Option<Self> {
            let sub_regs = <$Tables>::sub_regs();
            let membership = <$Tables>::membership();
            let super_regs = <$Tables>::super_regs();
            Self::from_id(super_regs.find(self.id(), idx.id(), class.id(), sub_regs, membership))
        }

        /// Whether the two share a unit. Every register overlaps itself.
        #[inline]
        $($qualifier)* fn overlaps(self, other: Self) -> bool {
            <$Tables>::units().overlaps(self.id(), other.id())
        }

        /// Every other register that overlaps this one, in order of id.
        #[inline]
        $($qualifier)* fn aliases(self) -> $crate::iter::Aliases<$Reg> {
            $crate::iter::Aliases::new(<$Tables>::aliases().of(self.id()))
        }

        /// The pieces of storage that make up the register, in ascending order.
        #[inline]
        $($qualifier)* fn units(self) -> $crate::iter::Units {
            $crate::iter::Units::new(<$Tables>::units().runs(self.id()))
        }

        /// Where the register's bits lie in one flat state that holds the whole file, as ranges of
        /// bit addresses, the register's lowest bit first. A scalable register has its minimum size
        /// there, and a view only the bits of its slices.
        #[inline]
        $($qualifier)* fn storage(self) -> $crate::iter::BitRanges {
            $crate::iter::BitRanges::new(<$Tables>::storage().stretches(self.id()))
        }

        /// The lanes that the register's bits occupy.
        #[inline]
        $($qualifier)* fn lanes(self) -> $crate::LaneMask<$File> {
            $crate::LaneMask::from_table(<$Tables>::lanes().of_reg(self.id()))
        }

        /// The class that holds this register and is a sub-class of every other that does.
        #[inline]
        $($qualifier)* fn minimal_class(self) -> Option<$Class> {
            <$Class>::from_id(<$Tables>::membership().minimal_class(self.id()))
        }

        /// The first declared class that holds this register.
        #[inline]
        $($qualifier)* fn base_class(self) -> Option<$Class> {
            <$Class>::from_id(<$Tables>::membership().base_class(self.id()))
        }
    };
}
