/// The queries on a named set.
#[doc(hidden)]
#[macro_export]
macro_rules! __set_queries {
    ($then:ident [$($qualifier:tt)*] $Tables:ty, $File:ty, $Reg:ty, $Class:ty, $SubIdx:ty, $ValueType:ty, $Flags:ty, $Mode:ty) => { $crate::$then! {
        /// The registers in the order written, in the default mode.
        #[inline]
        $($qualifier)* fn members(self) -> &'static [$Reg] {
            self.members_in(<$Mode>::DEFAULT)
        }

        /// The registers in the order written, in `mode`.
        #[inline]
        $($qualifier)* fn members_in(self, mode: $Mode) -> &'static [$Reg] {
            <$Tables>::members().set(self.id(), mode.id()).of(<$Tables>::member_cells())
        }

        /// Whether `reg` itself is listed, in the default mode.
        #[inline]
        $($qualifier)* fn contains(self, reg: $Reg) -> bool {
            self.contains_in(reg, <$Mode>::DEFAULT)
        }

        /// Whether `reg` itself is listed, in `mode`.
        #[inline]
        $($qualifier)* fn contains_in(self, reg: $Reg, mode: $Mode) -> bool {
            <$Tables>::members().set_contains(self.id(), reg.id(), mode.id())
        }
    } };
}
