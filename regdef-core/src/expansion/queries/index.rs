/// The queries on a sub-register index.
#[doc(hidden)]
#[macro_export]
macro_rules! __index_queries {
    ([$($qualifier:tt)*] $Tables:ty, $File:ty, $Reg:ty, $Class:ty, $SubIdx:ty, $ValueType:ty, $Flags:ty, $Mode:ty) => {
        /// The width in bits of the part. For a scalable index, the minimum width.
        #[inline]
        $($qualifier)* fn bits(self) -> u32 {
            <$Tables>::indices().bits.of(self.id())
        }

        /// The position of the part's lowest bit in the whole, or `None` if the part is scattered.
        #[inline]
        $($qualifier)* fn offset(self) -> Option<u32> {
            <$Tables>::indices().offset(self.id())
        }

        /// The bit positions of the whole that the part occupies, the part's lowest bit first.
        #[inline]
        $($qualifier)* fn ranges(self) -> $crate::iter::BitRanges {
            $crate::iter::BitRanges::new(<$Tables>::indices().ranges(self.id()))
        }

        /// The lanes of the whole that the part occupies.
        #[inline]
        $($qualifier)* fn lanes(self) -> $crate::LaneMask<$File> {
            $crate::LaneMask::from_table(<$Tables>::lanes().of_index(self.id()))
        }

        /// Whether the part may be wider than [`bits`](Self::bits) says.
        #[inline]
        $($qualifier)* fn is_scalable(self) -> bool {
            <$Tables>::indices().scalable.of(self.id()) != 0
        }

        /// Whether the index was inferred, and not declared.
        #[inline]
        $($qualifier)* fn is_inferred(self) -> bool {
            <$Tables>::indices().is_inferred(self.id())
        }

        /// The index that reaches in one step what this one and then `inner` reach in two.
        ///
        /// It is `None` if no register has such a part of a part, or if those that do disagree on
        /// its index, which takes two declared indices at one place.
        #[inline]
        $($qualifier)* fn compose(self, inner: Self) -> Option<Self> {
            Self::from_id(<$Tables>::indices().compose(self.id(), inner.id()))
        }

        /// The index of `bits` bits at `offset`. Of several, the first declared.
        #[inline]
        $($qualifier)* fn at(offset: u32, bits: u32) -> Option<Self> {
            Self::from_id(<$Tables>::indices().at(offset, bits))
        }
    };
}
