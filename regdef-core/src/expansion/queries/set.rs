/// The queries on a named set.
#[doc(hidden)]
#[macro_export]
macro_rules! __set_queries {
    ([$($qualifier:tt)*] $Tables:ty, $File:ty, $Reg:ty, $Class:ty, $SubIdx:ty, $ValueType:ty, $Flags:ty, $Mode:ty) => {
        /// Every register that is written, in that order, whether or not a mode has it. Of a `match`,
        /// those of the default mode's arm.
        #[inline]
        $($qualifier)* fn members(self) -> &'static [$Reg] {
            <$Tables>::members().set(self.id(), None).of(<$Tables>::member_cells())
        }

        /// The registers that are written for `mode` and that it has, in the order written.
        #[inline]
        $($qualifier)* fn members_in(self, mode: $Mode) -> &'static [$Reg] {
            <$Tables>::members().set(self.id(), Some(mode.id())).of(<$Tables>::member_cells())
        }

        /// Whether `reg` itself is among the [`members`](Self::members).
        #[inline]
        $($qualifier)* fn contains(self, reg: $Reg) -> bool {
            <$Tables>::members().set_contains(self.id(), reg.id(), None)
        }

        /// Whether `reg` itself is among the [members in `mode`](Self::members_in).
        #[inline]
        $($qualifier)* fn contains_in(self, reg: $Reg, mode: $Mode) -> bool {
            <$Tables>::members().set_contains(self.id(), reg.id(), Some(mode.id()))
        }
    };
}
